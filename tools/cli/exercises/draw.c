/* illiac net draw */
#include <inttypes.h>

#include "base/file.h"
#include "cli/exercises/subject.h"
#include "draw/diagram.h"

/* A longer list is left to the key. */
enum { MOST_CAPTION = 60 };

static bool choose_format(struct cli *cli, const char *path, bool *dot)
{
    const char *format = cli_value(cli, "format");
    const bool piped = strcmp(path, "-") == 0;
    *dot = format ? strcmp(format, "dot") == 0
                  : i4_path_has_suffix(path, ".dot") || i4_path_has_suffix(path, ".gv");
    if (format && !*dot && strcmp(format, "svg") != 0)
        cli_refuse(cli, "--format is svg or dot, not '%s'", format);
    else if (!format && !*dot && !piped && !i4_path_has_suffix(path, ".svg"))
        cli_refuse(cli, "name the figure .svg or .dot, or give --format: '%s' is neither", path);
    else if (piped && cli->json)
        cli_refuse(cli, "the figure and --json cannot both go to standard output");
    else
        return true;
    return false;
}

static bool choose_pass(struct cli *cli, const struct cli_subject *subject,
                        struct i4_diagram *figure)
{
    if (!cli_value(cli, "pass"))
        return true;
    if (!subject->plan) {
        cli_refuse(cli, "--pass needs a multistage network and PAIRS");
        return false;
    }
    uint64_t pass = 0;
    const bool good = cli_count(cli, "pass", 1, subject->plan->pass_count, &pass);
    figure->pass = (uint32_t)pass;
    return good;
}

static void write_caption(const struct cli *cli, const struct cli_subject *subject,
                          const struct i4_diagram *figure, struct i4_text *caption)
{
    const char *pairs = cli->argument_count > 1 ? cli->arguments[1] : NULL;
    const bool blank = cli_value(cli, "blank");
    if (cli_value(cli, "title")) {
        i4_text_add(caption, cli_value(cli, "title"));
        return;
    }
    if (subject->has_control && (!blank || cli_value(cli, "control") || cli_value(cli, "partial")))
        i4_text_printf(caption, "%s %s",
                       subject->control.kind == I4_SIGNALS_STAGE ? "stage control"
                                                                 : "partial control",
                       subject->control.word);
    if (pairs && strcmp(pairs, "-") != 0 && (blank || strlen(pairs) <= MOST_CAPTION))
        i4_text_add(caption, pairs);
    else if (pairs)
        i4_text_printf(caption, "%zu pair%s", subject->pairs.count,
                       i4_plural(subject->pairs.count));
    if (!figure->plan)
        return;
    if (figure->pass)
        i4_text_printf(caption, ", pass %" PRIu32 " of %" PRIu32, figure->pass,
                       figure->plan->pass_count);
    else if (figure->plan->blocked)
        i4_text_add(caption,
                    figure->plan->conflicts.count ? ", blocked (! marks a conflict)" : ", blocked");
}

static enum cli_exit draw(struct cli *cli, const struct cli_subject *subject, const char *path,
                          bool dot)
{
    struct i4_diagram figure = {
        .network = subject->network,
        .stages = subject->stages,
        .failed = subject->failed.items,
        .failed_count = subject->failed.count,
    };
    if (!cli_value(cli, "blank")) {
        figure.pairs = subject->pairs.count ? &subject->pairs : NULL;
        figure.plan = subject->plan;
        figure.states = subject->states;
        figure.outputs = subject->outputs;
        if (!choose_pass(cli, subject, &figure))
            return CLI_REFUSED;
    }
    struct i4_text caption = {0};
    struct i4_text contents = {0};
    struct i4_error error;
    write_caption(cli, subject, &figure, &caption);
    figure.caption = i4_text_string(&caption);
    const bool written = (!caption.failed || i4_fail_memory(&error)) &&
                         (dot ? i4_diagram_dot : i4_diagram_svg)(&figure, &contents, &error) &&
                         i4_file_write(path, &contents, &error);
    i4_text_free(&caption);
    i4_text_free(&contents);
    if (!written)
        return cli_fail(cli, &error);
    cli_answer(cli, "file", cli_json_text(path));
    cli_answer(cli, "format", json_string(dot ? "dot" : "svg"));
    return CLI_OK;
}

static bool fits(struct cli *cli, const struct cli_subject *subject, bool dot)
{
    struct i4_error error;
    if (i4_diagram_check_size(subject->network, subject->pairs.count, dot, &error))
        return true;
    cli_fail(cli, &error);
    return false;
}

static enum cli_exit run(struct cli *cli)
{
    const char *path = cli_value(cli, "output");
    if (!path)
        return cli_refuse(cli, "give -o and a file, such as figure.svg, or - for standard output");
    struct cli_subject subject = {0};
    enum cli_exit status = CLI_REFUSED;
    bool dot;
    if (choose_format(cli, path, &dot) && cli_subject_open(cli, &subject) &&
        cli_subject_read_pairs(cli, &subject) && fits(cli, &subject, dot) &&
        cli_subject_set_switches(cli, &subject)) {
        if (subject.states && subject.pairs.count)
            cli_refuse(cli, "PAIRS set the switches themselves: give them or settings, not both");
        else if (!subject.pairs.count || cli_value(cli, "blank") || cli_subject_plan(cli, &subject))
            status = draw(cli, &subject, path, dot);
    }
    cli_subject_close(&subject);
    return status;
}

static const struct cli_option options[] = {
    {"output", "FILE", "where the figure goes: a .svg or .dot file, or -", 'o'},
    {"format", "svg|dot", "the format, whatever the file is called", 0},
    {"blank", NULL, "leave out paths and settings, for an exercise sheet", 0},
    {"pass", "K", "draw one pass of a blocked transfer, from 1", 0},
    {"title", "TEXT", "what follows the network's name above the figure", 0},
    {0},
};

const struct cli_command cli_net_draw_command = {
    .name = "draw",
    .arguments = "NET [PAIRS]",
    .summary = "draw a network, with the paths of a transfer, as SVG or DOT",
    .example = "illiac net draw omega:8 '(0 6 4 7 3)(1 5)' -o omega.svg",
    .least_arguments = 1,
    .most_arguments = 2,
    .options = {options, cli_transfer_options, cli_setting_options},
    .run = run,
};
