/* illiac grade */
#include <inttypes.h>

#include "base/array.h"
#include "base/file.h"
#include "base/unicode.h"
#include "commands/grade/export.h"
#include "commands/program.h"
#include "host/system.h"

enum { WIDEST_NAME = 48 };

static const struct i4_option options[] = {
    {"csv", "OUT", "write the marks for a spreadsheet", 0},
    {"gradescope", "OUT", "write Gradescope's results.json", 0},
    {"jobs", "J", "submissions to mark at once (default: the cores available)", 'j'},
    {"seed", "S", "draw the inputs from this seed, in place of the lab's", 0},
    {"student-folders", NULL, "each folder named is one student's, and not a class's", 0},
    {0},
};

static const struct {
    const char *option;
    void (*format)(const struct i4_batch *batch, struct i4_text *out);
} exports[] = {{"csv", i4_format_marks_csv}, {"gradescope", i4_format_gradescope}};

static void show_progress(size_t done, size_t total)
{
    i4_progress("Marking", done, total);
}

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

static void show_mark(struct i4_request *request, const struct i4_lab *lab,
                      const struct i4_mark *mark, size_t width)
{
    const bool passes = mark->verdict == I4_VERDICT_PASS;
    print_line(request, mark->submission->name, width);
    i4_print_styled(request, passes ? I4_STYLE_GOOD : I4_STYLE_BAD, "  %-11s",
                    i4_verdict_name(mark->verdict));
    i4_print(request, " %*zu/%" PRIu64 "  ", lab->trials < 10 ? 1 : 3, mark->passed, lab->trials);
    if (passes)
        i4_print_styled(request, I4_STYLE_DIM, "%" PRIu64 " clocks, %" PRIu64 " steps",
                        mark->stats.clocks, mark->stats.steps);
    print_line(request, i4_text_string(&mark->message), 0);
    i4_print(request, "\n");
}

static void show_marks(struct i4_request *request, const struct i4_batch *batch)
{
    const struct i4_lab *lab = batch->lab;
    size_t counts[I4_VERDICTS] = {0};
    size_t width = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const char *name = batch->marks[i].submission->name;
        const size_t used = i4_utf8_width(name, strlen(name));
        width = used > width && used <= WIDEST_NAME ? used : width;
        counts[batch->marks[i].verdict]++;
    }
    i4_print_styled(request, I4_STYLE_BOLD, "%s", lab->title ? lab->title : lab->path);
    i4_print(request, " on %s: %" PRIu32 " PEs, %s\n", lab->config.name, lab->config.pes,
             lab->config.network);
    for (size_t i = 0; i < batch->count; i++)
        show_mark(request, lab, &batch->marks[i], width);
    /* One file is a student's own check, and the carets are wanted. */
    if (batch->count == 1) {
        i4_print(request, "%s", i4_text_string(&batch->marks->details));
        return;
    }
    i4_print_styled(request, I4_STYLE_BOLD, "%zu marked", batch->count);
    const char *separator = ":";
    for (size_t verdict = I4_VERDICTS; verdict-- > 0;) {
        if (counts[verdict] == 0)
            continue;
        i4_print(request, "%s %zu %s", separator, counts[verdict],
                 i4_verdict_name((enum i4_verdict)verdict));
        separator = ",";
    }
    i4_print(request, "\n");
}

/* Returns how many of the exports go to standard output, or -1 if one is refused. */
static int check_exports(struct i4_request *request, const struct i4_batch *batch)
{
    const char *csv = i4_option_value(request, "csv");
    const char *gradescope = i4_option_value(request, "gradescope");
    if (csv && gradescope && (strcmp(csv, gradescope) == 0 || i4_path_is_same(csv, gradescope))) {
        i4_refuse(request, "--csv and --gradescope both name %s", csv);
        return -1;
    }
    int piped = 0;
    for (size_t i = 0; i < I4_COUNT(exports); i++) {
        const char *path = i4_option_value(request, exports[i].option);
        if (!path)
            continue;
        bool is_input = i4_file_ids_have(&batch->lab->files, path);
        for (size_t j = 0; j < batch->submissions->count; j++)
            is_input |= i4_path_is_same(path, batch->submissions->items[j].path);
        piped += strcmp(path, "-") == 0;
        if (is_input || piped + request->json > 1) {
            i4_refuse(request, "--%s: %s is %s", exports[i].option,
                      is_input ? path : "standard output",
                      is_input ? "a submission or a file of the lab" : "already taken");
            return -1;
        }
    }
    return piped;
}

static enum i4_exit write_exports(struct i4_request *request, const struct i4_batch *batch)
{
    enum i4_exit status = I4_EXIT_OK;
    i4_request_flush(request);
    for (size_t i = 0; i < I4_COUNT(exports); i++) {
        const char *path = i4_option_value(request, exports[i].option);
        struct i4_text text = {0};
        struct i4_error error;
        if (!path)
            continue;
        exports[i].format(batch, &text);
        if (!i4_file_write(path, &text, &error))
            status = i4_refuse(request, "--%s: %s", exports[i].option, error.message);
        i4_text_free(&text);
    }
    return status;
}

static enum i4_exit mark_all(struct i4_request *request, struct i4_batch *batch)
{
    struct i4_error error;
    const int piped = check_exports(request, batch);
    if (piped < 0)
        return I4_EXIT_REFUSED;
    i4_request_flush(request);
    if (!i4_batch_mark(batch, &request->diagnostics, &error))
        return i4_request_fail(request, &error);
    if (request->json) {
        i4_answer_set(request, "machine", i4_json_config(&batch->lab->config));
        i4_answer_set(request, "results", i4_json_marks(batch));
    } else if (!piped) {
        show_marks(request, batch);
    }
    /* A part of the marks must not replace a whole set. */
    return atomic_load(batch->lab->interrupt) ? I4_EXIT_INTERRUPTED : write_exports(request, batch);
}

static enum i4_exit open_lab(struct i4_request *request, struct i4_lab *lab)
{
    struct i4_error error;
    if (!i4_lab_read(lab, request->arguments[0], &request->diagnostics, &error))
        return i4_request_fail(request, &error);
    if (!i4_option_count(request, "seed", 0, UINT64_MAX, &lab->seed))
        return I4_EXIT_REFUSED;
    lab->interrupt = i4_catch_interrupt();
    if (i4_lab_prepare(lab, &request->diagnostics, &error))
        return I4_EXIT_OK;
    return atomic_load(lab->interrupt) ? I4_EXIT_INTERRUPTED : i4_request_fail(request, &error);
}

static enum i4_exit grade(struct i4_request *request)
{
    uint64_t jobs = i4_host_cores(I4_MAX_JOBS);
    struct i4_lab lab = {0};
    struct i4_submissions submissions = {0};
    struct i4_error error;
    if (!i4_option_count(request, "jobs", 1, I4_MAX_JOBS, &jobs))
        return I4_EXIT_REFUSED;
    struct i4_batch batch = {
        .lab = &lab, .submissions = &submissions, .jobs = jobs, .progress = show_progress};
    enum i4_exit status = open_lab(request, &lab);
    const struct i4_search search = {request->arguments + 1, request->argument_count - 1,
                                     i4_option_value(request, "student-folders"), &lab.files};
    if (status == I4_EXIT_OK)
        status = i4_submissions_find(&submissions, &search, &request->diagnostics, &error)
                     ? mark_all(request, &batch)
                     : i4_request_fail(request, &error);
    i4_batch_free(&batch);
    i4_submissions_free(&submissions);
    i4_lab_free(&lab);
    return status;
}

const struct i4_command i4_grade_command = {
    .name = "grade",
    .arguments = "LAB.json FILE-OR-FOLDER...",
    .summary = "mark submissions against a lab's reference solution",
    .details = "In a folder, each .asm file is one student's, and so is each subfolder.\n"
               "The verdicts are pass, over-budget, wrong, limit, fault and error. The exit\n"
               "status is 0 once marking has finished, whatever the marks.",
    .example = "illiac grade lab.json hand-in --csv marks.csv",
    .min_arguments = 2,
    .max_arguments = I4_MANY_ARGUMENTS,
    .options = {options},
    .run = grade,
};
