/* illiac grade */
#include <inttypes.h>

#include "base/array.h"
#include "base/file.h"
#include "base/host.h"
#include "base/unicode.h"
#include "cli/grade/export.h"
#include "cli/program.h"

enum { WIDEST_NAME = 48 };

static const struct cli_option options[] = {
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
} exports[] = {{"csv", cli_format_marks_csv}, {"gradescope", cli_format_gradescope}};

static void show_progress(size_t done, size_t total)
{
    cli_progress("Marking", done, total);
}

/* A newline in a file's name must not start what looks like another student's line. */
static void print_line(struct cli *cli, const char *text, size_t width)
{
    const size_t start = cli->out.length;
    const size_t used = i4_utf8_width(text, strlen(text));
    cli_print(cli, "%s%*s", text, used < width ? (int)(width - used) : 0, "");
    for (size_t at = start; at < cli->out.length; at++)
        if (cli->out.bytes[at] == '\n' || cli->out.bytes[at] == '\t')
            cli->out.bytes[at] = '?';
}

static void show_mark(struct cli *cli, const struct i4_lab *lab, const struct i4_mark *mark,
                      size_t width)
{
    const bool passes = mark->verdict == I4_VERDICT_PASS;
    print_line(cli, mark->submission->name, width);
    cli_print_styled(cli, passes ? CLI_GOOD : CLI_BAD, "  %-11s", i4_verdict_name(mark->verdict));
    cli_print(cli, " %*zu/%" PRIu64 "  ", lab->trials < 10 ? 1 : 3, mark->passed, lab->trials);
    if (passes)
        cli_print_styled(cli, CLI_DIM, "%" PRIu64 " clocks, %" PRIu64 " steps", mark->stats.clocks,
                         mark->stats.steps);
    print_line(cli, i4_text_string(&mark->message), 0);
    cli_print(cli, "\n");
}

static void show_marks(struct cli *cli, const struct i4_batch *batch)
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
    cli_print_styled(cli, CLI_BOLD, "%s", lab->title ? lab->title : lab->path);
    cli_print(cli, " on %s: %" PRIu32 " PEs, %s\n", lab->config.name, lab->config.pes,
              lab->config.network);
    for (size_t i = 0; i < batch->count; i++)
        show_mark(cli, lab, &batch->marks[i], width);
    /* One file is a student's own check, and the carets are wanted. */
    if (batch->count == 1) {
        cli_print(cli, "%s", i4_text_string(&batch->marks->details));
        return;
    }
    cli_print_styled(cli, CLI_BOLD, "%zu marked", batch->count);
    const char *separator = ":";
    for (size_t verdict = I4_VERDICTS; verdict-- > 0;) {
        if (counts[verdict] == 0)
            continue;
        cli_print(cli, "%s %zu %s", separator, counts[verdict],
                  i4_verdict_name((enum i4_verdict)verdict));
        separator = ",";
    }
    cli_print(cli, "\n");
}

/* Returns how many of the exports go to standard output, or -1 if one is refused. */
static int check_exports(struct cli *cli, const struct i4_batch *batch)
{
    const char *csv = cli_value(cli, "csv");
    const char *gradescope = cli_value(cli, "gradescope");
    if (csv && gradescope && (strcmp(csv, gradescope) == 0 || i4_path_is_same(csv, gradescope))) {
        cli_refuse(cli, "--csv and --gradescope both name %s", csv);
        return -1;
    }
    int piped = 0;
    for (size_t i = 0; i < I4_COUNT(exports); i++) {
        const char *path = cli_value(cli, exports[i].option);
        if (!path)
            continue;
        bool is_input = i4_file_ids_have(&batch->lab->files, path);
        for (size_t j = 0; j < batch->submissions->count; j++)
            is_input |= i4_path_is_same(path, batch->submissions->items[j].path);
        piped += strcmp(path, "-") == 0;
        if (is_input || piped + cli->json > 1) {
            cli_refuse(cli, "--%s: %s is %s", exports[i].option,
                       is_input ? path : "standard output",
                       is_input ? "a submission or a file of the lab" : "already taken");
            return -1;
        }
    }
    return piped;
}

static enum cli_exit write_exports(struct cli *cli, const struct i4_batch *batch)
{
    enum cli_exit status = CLI_OK;
    cli_flush(cli);
    for (size_t i = 0; i < I4_COUNT(exports); i++) {
        const char *path = cli_value(cli, exports[i].option);
        struct i4_text text = {0};
        struct i4_error error;
        if (!path)
            continue;
        exports[i].format(batch, &text);
        if (!i4_file_write(path, &text, &error))
            status = cli_refuse(cli, "--%s: %s", exports[i].option, error.message);
        i4_text_free(&text);
    }
    return status;
}

static enum cli_exit mark_all(struct cli *cli, struct i4_batch *batch)
{
    struct i4_error error;
    const int piped = check_exports(cli, batch);
    if (piped < 0)
        return CLI_REFUSED;
    cli_flush(cli);
    if (!i4_batch_mark(batch, &cli->diagnostics, &error))
        return cli_fail(cli, &error);
    if (cli->json) {
        cli_answer(cli, "machine", cli_json_config(&batch->lab->config));
        cli_answer(cli, "results", cli_json_marks(batch));
    } else if (!piped) {
        show_marks(cli, batch);
    }
    /* A part of the marks must not replace a whole set. */
    return atomic_load(batch->lab->interrupt) ? CLI_INTERRUPTED : write_exports(cli, batch);
}

static enum cli_exit open_lab(struct cli *cli, struct i4_lab *lab)
{
    struct i4_error error;
    if (!i4_lab_read(lab, cli->arguments[0], &cli->diagnostics, &error))
        return cli_fail(cli, &error);
    if (!cli_count(cli, "seed", 0, UINT64_MAX, &lab->seed))
        return CLI_REFUSED;
    lab->interrupt = cli_catch_interrupt();
    if (i4_lab_prepare(lab, &cli->diagnostics, &error))
        return CLI_OK;
    return atomic_load(lab->interrupt) ? CLI_INTERRUPTED : cli_fail(cli, &error);
}

static enum cli_exit grade(struct cli *cli)
{
    uint64_t jobs = i4_host_cores(I4_MAX_JOBS);
    struct i4_lab lab = {0};
    struct i4_submissions submissions = {0};
    struct i4_error error;
    if (!cli_count(cli, "jobs", 1, I4_MAX_JOBS, &jobs))
        return CLI_REFUSED;
    struct i4_batch batch = {
        .lab = &lab, .submissions = &submissions, .jobs = jobs, .progress = show_progress};
    enum cli_exit status = open_lab(cli, &lab);
    const struct i4_search search = {cli->arguments + 1, cli->argument_count - 1,
                                     cli_value(cli, "student-folders"), &lab.files};
    if (status == CLI_OK)
        status = i4_submissions_find(&submissions, &search, &cli->diagnostics, &error)
                     ? mark_all(cli, &batch)
                     : cli_fail(cli, &error);
    i4_batch_free(&batch);
    i4_submissions_free(&submissions);
    i4_lab_free(&lab);
    return status;
}

const struct cli_command cli_grade_command = {
    .name = "grade",
    .arguments = "LAB.json FILE-OR-FOLDER...",
    .summary = "mark submissions against a lab's reference solution",
    .details = "In a folder, each .asm file is one student's, and so is each subfolder.\n"
               "The verdicts are pass, over-budget, wrong, limit, fault and error. The exit\n"
               "status is 0 once marking has finished, whatever the marks.",
    .example = "illiac grade lab.json hand-in --csv marks.csv",
    .least_arguments = 2,
    .most_arguments = CLI_MANY,
    .options = {options},
    .run = grade,
};
