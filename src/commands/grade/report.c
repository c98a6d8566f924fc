/* One HTML page about a class. It has no script, and loads nothing. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/xml.h"
#include "commands/grade/grade.h"

enum { MAX_MISTAKES = 10, MARK_BANDS = 11 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; max-width: 62em; margin: 2em "
    "auto; padding: 0 1em }\n"
    "h2 { margin: 1.6em 0 .4em; font-size: 1.15em }\n"
    "table { border-collapse: collapse; width: 100% }\n"
    "td, th { text-align: left; vertical-align: top; padding: .2em .8em .2em 0; border-bottom: 1px "
    "solid #ddd }\n"
    "td:last-child { overflow-wrap: anywhere; width: 50% }\n"
    ".n { text-align: right; font-variant-numeric: tabular-nums }\n"
    ".bar { height: 1em; margin-top: .2em; background: #2b6cb0; print-color-adjust: exact }\n"
    "</style>\n";

static void add_element(struct i4_text *out, const char *tag, const char *text)
{
    i4_text_printf(out, "<%s>", tag);
    i4_xml_add_text(out, text);
    i4_text_printf(out, "</%s>", tag);
}

struct bar {
    const char *label;
    size_t count;
};

static void add_bars(struct i4_text *out, const char *title, const struct bar *bars, size_t count)
{
    size_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = I4_MAX(largest, bars[i].count);
    if (largest == 0)
        return;
    add_element(out, "h2", title);
    i4_text_add(out, "\n<table>\n");
    for (size_t i = 0; i < count; i++) {
        i4_text_add(out, "<tr>");
        add_element(out, "td", bars[i].label);
        i4_text_printf(out, "<td class=n>%zu<td><div class=bar style=\"width: %.1f%%\"></div>\n",
                       bars[i].count, 100.0 * (double)bars[i].count / (double)largest);
    }
    i4_text_add(out, "</table>\n");
}

static void add_spread(struct i4_text *out, const json_t *answer, const json_t *students)
{
    char labels[MARK_BANDS][24];
    struct bar bars[MARK_BANDS];
    size_t marked = 0;
    double total = 0;
    for (size_t band = 0; band < MARK_BANDS; band++) {
        snprintf(labels[band], sizeof labels[band], "%zu to %zu%%", 100 - 10 * band,
                 109 - 10 * band);
        bars[band] = (struct bar){band ? labels[band] : "full marks", 0};
    }
    for (size_t i = 0; i < json_array_size(students); i++) {
        const json_t *student = json_array_get(students, i);
        if (!i4_result_of(answer, student))
            continue;
        marked++;
        total += i4_json_float_of(student, "points");
        bars[MARK_BANDS - 1 - (size_t)(10 * i4_json_float_of(student, "score") + 1e-9)].count++;
    }
    i4_text_printf(out, "<p>%zu student%s, %zu with a mark.", json_array_size(students),
                   i4_plural(json_array_size(students)), marked);
    if (marked > 0)
        i4_text_printf(out, " The mean is %.3g of %.6g points.", total / (double)marked,
                       i4_json_float_of(json_object_get(answer, "lab"), "points"));
    i4_text_add(out, "\n");
    add_bars(out, "Marks", bars, MARK_BANDS);
}

static int compare_labels(const void *left, const void *right)
{
    return strcmp(((const struct bar *)left)->label, ((const struct bar *)right)->label);
}

static int compare_counts(const void *left, const void *right)
{
    const struct bar *a = left;
    const struct bar *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : compare_labels(a, b);
}

static void add_mistakes(struct i4_text *out, const json_t *answer, const json_t *students)
{
    struct bar *bars = calloc(json_array_size(students) + 1, sizeof *bars);
    size_t count = 0;
    out->failed |= !bars;
    if (!bars)
        return;
    for (size_t i = 0; i < json_array_size(students); i++) {
        const char *mistake =
            i4_json_string_of(i4_result_of(answer, json_array_get(students, i)), "mistake");
        if (*mistake)
            bars[count++] = (struct bar){mistake, 1};
    }
    qsort(bars, count, sizeof *bars, compare_labels);
    size_t kinds = 0;
    for (size_t i = 0; i < count; i++) {
        if (kinds > 0 && compare_labels(&bars[kinds - 1], &bars[i]) == 0)
            bars[kinds - 1].count++;
        else
            bars[kinds++] = bars[i];
    }
    qsort(bars, kinds, sizeof *bars, compare_counts);
    add_bars(out, "The most common mistakes", bars, I4_MIN(kinds, (size_t)MAX_MISTAKES));
    free(bars);
}

static bool has_verdict(const json_t *student, const char *verdict)
{
    return strcmp(i4_json_string_of(student, "verdict"), verdict) == 0;
}

static void add_clocks(struct i4_text *out, const json_t *answer, const json_t *students)
{
    static const double limits[] = {1, 1.25, 1.5, 2, 4};
    struct bar bars[] = {
        {"fewer than the reference", 0}, {"the same", 0},      {"up to 1.25 times", 0},
        {"up to 1.5 times", 0},          {"up to 2 times", 0}, {"up to 4 times", 0},
        {"more than 4 times", 0}};
    for (size_t i = 0; i < json_array_size(students); i++) {
        const json_t *student = json_array_get(students, i);
        const json_t *result = i4_result_of(answer, student);
        const double clocks = i4_json_float_of(json_object_get(result, "stats"), "clocks");
        const double reference = i4_json_float_of(result, "reference_clocks");
        size_t band = clocks >= reference;
        for (size_t j = 0; j < I4_COUNT(limits); j++)
            band += clocks > limits[j] * reference;
        bars[band].count += has_verdict(student, "pass") || has_verdict(student, "over-budget");
    }
    add_bars(out, "Clocks of the right answers", bars, I4_COUNT(bars));
}

static bool needs_attention(const json_t *student)
{
    return i4_json_float_of(student, "score") < 0.5 || *i4_json_string_of(student, "doubt");
}

static void add_student(struct i4_text *out, const json_t *student)
{
    const char *doubt = i4_json_string_of(student, "doubt");
    i4_text_add(out, "<tr>");
    add_element(out, "td", i4_json_string_of(student, "student"));
    add_element(out, "td", i4_json_string_of(student, "id"));
    add_element(out, "td", i4_json_string_of(student, "verdict"));
    i4_text_add(out, "<td class=n>");
    if (json_is_number(json_object_get(student, "points")))
        i4_text_printf(out, "%.4g", i4_json_float_of(student, "points"));
    i4_text_printf(out, "<td>%s",
                   json_is_true(json_object_get(student, "late")) ? "<b>late</b> " : "");
    if (*doubt)
        i4_text_printf(out, "<b>%s</b> ", doubt);
    i4_xml_add_text(out, i4_json_string_of(student, "message"));
    i4_text_add(out, "\n");
}

/* Those who need attention, or else the others. Those without a mark come first. */
static void add_students(struct i4_text *out, const char *title, const json_t *students,
                         bool attention)
{
    size_t count = 0;
    for (int has_mark = 0; has_mark < 2; has_mark++) {
        for (size_t i = 0; i < json_array_size(students); i++) {
            const json_t *student = json_array_get(students, i);
            if (needs_attention(student) != attention ||
                json_is_number(json_object_get(student, "points")) != has_mark)
                continue;
            if (count++ == 0)
                i4_text_printf(out,
                               "<h2>%s</h2>\n<table>\n<tr><th>Student<th>ID<th>Verdict<th "
                               "class=n>Points<th>Notes\n",
                               title);
            add_student(out, student);
        }
    }
    i4_text_add(out, count ? "</table>\n" : "");
}

static void add_similar(struct i4_text *out, const json_t *similar)
{
    const json_t *pairs = json_object_get(similar, "pairs");
    i4_text_printf(
        out,
        "<h2>Similar programs</h2>\n<p>%sPrograms long enough to compare: %" PRIu64
        ". Pairs found: %zu. "
        "A pair is a reason to read both programs; it does not prove copying.\n<table>\n",
        json_is_true(json_object_get(similar, "too_short"))
            ? "This task is so short that honest answers will be alike. "
            : "",
        i4_json_count_of(similar, "compared"), json_array_size(pairs));
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        i4_text_printf(out, "<tr><td class=n>%.0f%%", 100 * i4_json_float_of(pair, "similarity"));
        for (size_t side = 0; side < 2; side++) {
            const char *name =
                json_string_value(json_array_get(json_object_get(pair, "students"), side));
            add_element(out, "td", name ? name : "");
        }
        i4_text_add(out, "\n");
    }
    i4_text_add(out, "</table>\n");
}

void i4_format_report(const json_t *answer, struct i4_text *out)
{
    const json_t *students = json_object_get(answer, "students");
    const char *title = i4_json_string_of(json_object_get(answer, "lab"), "title");
    i4_text_add(out, head);
    add_element(out, "title", title);
    add_element(out, "h1", title);
    add_spread(out, answer, students);
    add_mistakes(out, answer, students);
    add_clocks(out, answer, students);
    add_students(out, "Need attention: no mark, under half marks, or not matched", students, true);
    if (json_object_get(answer, "similar"))
        add_similar(out, json_object_get(answer, "similar"));
    add_students(out, "The other students", students, false);
    i4_text_add(out, "</html>\n");
}
