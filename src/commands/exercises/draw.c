/* illiac net draw */
#include <inttypes.h>

#include "base/file.h"
#include "commands/exercises/subject.h"
#include "draw/diagram.h"

/* A longer list is left to the key. */
enum { MAX_CAPTION = 60 };

static bool choose_format(struct i4_request *request, const char *path, bool *dot)
{
    const char *format = i4_option_value(request, "format");
    const bool piped = strcmp(path, "-") == 0;
    *dot = format ? strcmp(format, "dot") == 0
                  : i4_path_has_suffix(path, ".dot") || i4_path_has_suffix(path, ".gv");
    if (format && !*dot && strcmp(format, "svg") != 0)
        i4_refuse(request, "--format is svg or dot, not '%s'", format);
    else if (!format && !*dot && !piped && !i4_path_has_suffix(path, ".svg"))
        i4_refuse(request, "name the figure .svg or .dot, or give --format: '%s' is neither", path);
    else
        return true;
    return false;
}

static bool choose_pass(struct i4_request *request, const struct i4_subject *subject,
                        struct i4_diagram *figure)
{
    if (!i4_option_value(request, "pass"))
        return true;
    if (!subject->plan) {
        i4_refuse(request, "--pass needs a multistage network and PAIRS");
        return false;
    }
    uint64_t pass = 0;
    const bool good = i4_option_count(request, "pass", 1, subject->plan->pass_count, &pass);
    figure->pass = (uint32_t)pass;
    return good;
}

static void write_caption(const struct i4_request *request, const struct i4_subject *subject,
                          const struct i4_diagram *figure, struct i4_text *caption)
{
    const char *pairs = request->argument_count > 1 ? request->arguments[1] : NULL;
    const bool blank = i4_option_value(request, "blank");
    if (i4_option_value(request, "title")) {
        i4_text_add(caption, i4_option_value(request, "title"));
        return;
    }
    if (subject->has_control &&
        (!blank || i4_option_value(request, "control") || i4_option_value(request, "partial")))
        i4_text_printf(caption, "%s %s",
                       subject->control.kind == I4_SIGNALS_STAGE ? "stage control"
                                                                 : "partial control",
                       subject->control.word);
    if (pairs && strcmp(pairs, "-") != 0 && (blank || strlen(pairs) <= MAX_CAPTION))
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

/* What --set accepts for a switch of this network, which may be NULL. */
static json_t *json_states(const struct i4_multistage *net)
{
    json_t *states = json_array();
    for (unsigned state = 1; net && !i4_multistage_is_wide(net) && state < I4_SWITCH_STATES;
         state++)
        if (i4_switch_has_state(net, state))
            json_array_append_new(states, json_string(i4_switch_state_name(state)));
    return states;
}

static enum i4_exit draw(struct i4_request *request, const struct i4_subject *subject,
                         const char *path, bool dot)
{
    struct i4_diagram figure = {
        .network = subject->network,
        .stages = subject->stages,
        .failed = subject->failed.items,
        .failed_count = subject->failed.count,
    };
    if (!i4_option_value(request, "blank")) {
        figure.pairs = subject->pairs.count ? &subject->pairs : NULL;
        figure.plan = subject->plan;
        figure.states = subject->states;
        figure.outputs = subject->outputs;
        if (!choose_pass(request, subject, &figure))
            return I4_EXIT_REFUSED;
    }
    struct i4_text caption = {0};
    struct i4_text contents = {0};
    struct i4_error error;
    write_caption(request, subject, &figure, &caption);
    figure.caption = i4_text_string(&caption);
    const bool written = (!caption.failed || i4_fail_memory(&error)) &&
                         (dot ? i4_diagram_dot : i4_diagram_svg)(&figure, &contents, &error) &&
                         i4_file_write(path, &contents, &error);
    i4_text_free(&caption);
    i4_text_free(&contents);
    if (!written)
        return i4_request_fail(request, &error);
    i4_answer_set(request, "file", i4_json_text(path));
    i4_answer_set(request, "states", json_states(subject->stages));
    i4_answer_set(request, "format", json_string(dot ? "dot" : "svg"));
    return I4_EXIT_OK;
}

static bool fits(struct i4_request *request, const struct i4_subject *subject, bool dot)
{
    struct i4_error error;
    if (i4_diagram_check_size(subject->network, subject->pairs.count, dot, &error))
        return true;
    i4_request_fail(request, &error);
    return false;
}

static enum i4_exit run(struct i4_request *request)
{
    const char *path = i4_option_value(request, "output");
    if (!path)
        return i4_refuse(request,
                         "give -o and a file, such as figure.svg, or - for standard output");
    struct i4_subject subject = {0};
    enum i4_exit status = I4_EXIT_REFUSED;
    bool dot;
    if (choose_format(request, path, &dot) && i4_subject_open(request, &subject) &&
        i4_subject_read_pairs(request, &subject) && fits(request, &subject, dot) &&
        i4_subject_set_switches(request, &subject)) {
        if (subject.states && subject.pairs.count)
            i4_refuse(request,
                      "PAIRS set the switches themselves: give them or settings, not both");
        else if (!subject.pairs.count || i4_option_value(request, "blank") ||
                 i4_subject_plan(request, &subject))
            status = draw(request, &subject, path, dot);
    }
    i4_subject_close(&subject);
    return status;
}

static const struct i4_option options[] = {
    {"output", "OUT", "where the figure goes: a .svg or .dot file, or -", 'o'},
    {"format", "svg|dot", "the format, whatever the file is called", 0},
    {"blank", NULL, "leave out paths and settings, for an exercise sheet", 0},
    {"pass", "K", "draw one pass of a blocked transfer, from 1", 0},
    {"title", "TEXT", "what follows the network's name above the figure", 0},
    {0},
};

const struct i4_command i4_net_draw_command = {
    .name = "draw",
    .arguments = "NET [PAIRS]",
    .summary = "draw a network, with the paths of a transfer, as SVG or DOT",
    .example = "illiac net draw omega:8 '(0 6 4 7 3)(1 5)' -o omega.svg",
    .min_arguments = 1,
    .max_arguments = 2,
    .options = {options, i4_transfer_options, i4_setting_options},
    .run = run,
};
