/* The marks as text: a line for each file or, for a download, for each student. */
#include <inttypes.h>

#include "base/array.h"
#include "base/unicode.h"
#include "commands/grade/grade.h"

enum { MAX_NAME_WIDTH = 48, MAX_PAIRS_SHOWN = 50 };

/* A newline in a file's name must not start what looks like another student's line. */
static void print_line(struct i4_request *request, const char *text, size_t width)
{
    const size_t start = request->out.length;
    const size_t used = i4_utf8_width(text, strlen(text));
    i4_print(request, "%s%*s", text, used < width ? (int)(width - used) : 0, "");
    for (size_t at = start; at < request->out.length; at++)
        if (request->out.bytes[at] == '\n' || request->out.bytes[at] == '\t')
            request->out.bytes[at] = '?';
}

static size_t column_width(const json_t *list, const char *key)
{
    size_t width = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = i4_json_string_of(json_array_get(list, i), key);
        const size_t used = i4_utf8_width(text, strlen(text));
        width = used > width && used <= MAX_NAME_WIDTH ? used : width;
    }
    return width;
}

static void print_verdict(struct i4_request *request, const json_t *entry)
{
    const char *verdict = i4_json_string_of(entry, "verdict");
    i4_print_styled(request, strcmp(verdict, "pass") == 0 ? I4_STYLE_GOOD : I4_STYLE_BAD, "  %-11s",
                    verdict);
}

static void print_message(struct i4_request *request, const json_t *entry, const json_t *result)
{
    const json_t *stats = json_object_get(result, "stats");
    if (strcmp(i4_json_string_of(entry, "verdict"), "pass") == 0)
        i4_print_styled(request, I4_STYLE_DIM, "%" PRIu64 " clocks, %" PRIu64 " steps",
                        i4_json_count_of(stats, "clocks"), i4_json_count_of(stats, "steps"));
    print_line(request, i4_json_string_of(entry, "message"), 0);
}

static void print_results(struct i4_request *request, const json_t *results)
{
    const size_t width = column_width(results, "file");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const uint64_t trials = i4_json_count_of(result, "trials");
        print_line(request, i4_json_string_of(result, "file"), width);
        print_verdict(request, result);
        i4_print(request, " %*" PRIu64 "/%" PRIu64 "  ", trials < 10 ? 1 : 3,
                 i4_json_count_of(result, "passed"), trials);
        print_message(request, result, result);
        i4_print(request, "\n");
    }
}

static void print_students(struct i4_request *request, const json_t *answer)
{
    const json_t *students = json_object_get(answer, "students");
    const size_t name_width = column_width(students, "student");
    const size_t id_width = column_width(students, "id");
    for (size_t i = 0; i < json_array_size(students); i++) {
        const json_t *student = json_array_get(students, i);
        const json_t *result = i4_result_of(answer, student);
        print_line(request, i4_json_string_of(student, "id"), id_width ? id_width + 2 : 0);
        print_line(request, i4_json_string_of(student, "student"), name_width);
        print_verdict(request, student);
        if (result)
            i4_print(request, " %5.4g  ", i4_json_float_of(student, "points"));
        else
            i4_print(request, " %5s  ", "-");
        i4_print(request, "%s", json_is_true(json_object_get(student, "late")) ? "late; " : "");
        print_message(request, student, result);
        i4_print(request, "\n");
    }
}

static void print_totals(struct i4_request *request, const json_t *list, const char *noun)
{
    static const char *const verdicts[] = {"pass",  "over-budget", "wrong",      "limit",
                                           "fault", "error",       "unreadable", "missing"};
    const char *separator = ":";
    i4_print_styled(request, I4_STYLE_BOLD, "%zu %s", json_array_size(list), noun);
    for (size_t v = 0; v < I4_COUNT(verdicts); v++) {
        size_t count = 0;
        for (size_t i = 0; i < json_array_size(list); i++)
            count +=
                strcmp(i4_json_string_of(json_array_get(list, i), "verdict"), verdicts[v]) == 0;
        if (count == 0)
            continue;
        i4_print(request, "%s %zu %s", separator, count, verdicts[v]);
        separator = ",";
    }
    i4_print(request, "\n");
}

static void print_similar(struct i4_request *request, const json_t *similar)
{
    const json_t *pairs = json_object_get(similar, "pairs");
    const size_t count = json_array_size(pairs);
    const uint64_t compared = i4_json_count_of(similar, "compared");
    i4_print_styled(request, I4_STYLE_BOLD, "%zu similar pair%s", count, i4_plural(count));
    i4_print(request, ", among %" PRIu64 " program%s long enough to compare\n", compared,
             i4_plural(compared));
    for (size_t i = 0; i < count && i < MAX_PAIRS_SHOWN; i++) {
        const json_t *pair = json_array_get(pairs, i);
        i4_print(request, "%3.0f%%", 100 * i4_json_float_of(pair, "similarity"));
        for (size_t side = 0; side < 2; side++) {
            const char *name =
                json_string_value(json_array_get(json_object_get(pair, "students"), side));
            i4_print(request, "%s", side ? " and " : "  ");
            print_line(request, name ? name : "", 0);
        }
        i4_print(request, "\n");
    }
    if (count > MAX_PAIRS_SHOWN)
        i4_print(request, "--report and --json have all the pairs\n");
}

void i4_render_marks(struct i4_request *request, const json_t *answer)
{
    const json_t *machine = json_object_get(answer, "machine");
    const json_t *results = json_object_get(answer, "results");
    const json_t *first = json_array_get(results, 0);
    const bool by_student = json_is_true(json_object_get(answer, "by_student"));
    if (!results)
        return;
    i4_print_styled(request, I4_STYLE_BOLD, "%s",
                    i4_json_string_of(json_object_get(answer, "lab"), "title"));
    i4_print(request, " on %s: %" PRIu64 " PEs, %s\n", i4_json_string_of(machine, "name"),
             i4_json_count_of(machine, "pes"), i4_json_string_of(machine, "network"));
    if (by_student) {
        const json_t *students = json_object_get(answer, "students");
        print_students(request, answer);
        print_totals(request, students, json_array_size(students) == 1 ? "student" : "students");
    } else {
        print_results(request, results);
        /* One file is a student's own check, and the carets are wanted. */
        if (json_array_size(results) != 1)
            print_totals(request, results, "marked");
        else
            i4_print(request, "%s", i4_json_string_of(first, "details"));
        if (json_array_size(results) == 1 && json_object_get(first, "replay"))
            i4_print(request, "To step through that trial: %s\n",
                     i4_json_string_of(first, "replay"));
    }
    if (json_object_get(answer, "similar"))
        print_similar(request, json_object_get(answer, "similar"));
}
