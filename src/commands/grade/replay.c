#include "commands/grade/replay.h"

#include <inttypes.h>
#include <stdlib.h>

#include "commands/grade/grade.h"

struct i4_replay {
    struct i4_lab lab;
    const struct i4_lab *part;
    size_t number; /* of the trial, from 1 */
    size_t trial;  /* within the part, from 0 */
};

enum i4_exit i4_request_open_lab(struct i4_request *request, const char *path, struct i4_lab *lab)
{
    struct i4_error error;
    lab->encoding = i4_option_value(request, "encoding");
    if (!i4_lab_read(lab, path, &request->diagnostics, &error))
        return i4_request_fail(request, &error);
    if (!i4_option_count(request, "seed", 0, UINT64_MAX, &lab->seed))
        return I4_EXIT_REFUSED;
    return i4_lab_prepare(lab, &request->diagnostics, &error) ? I4_EXIT_OK
                                                              : i4_request_fail(request, &error);
}

void i4_add_shell_word(struct i4_text *out, const char *word)
{
    bool is_plain = *word;
    for (const char *at = word; *at; at++)
        is_plain &= (unsigned char)*at >= 0x80 || i4_is_alnum(*at) || strchr("-_./+", *at);
    i4_text_printf(out, "%s%s", is_plain ? "" : "'", word[0] == '-' && word[1] ? "./" : "");
    for (const char *at = word; *at; at++)
        if (*at == '\'')
            i4_text_add(out, "'\\''");
        else
            i4_text_append(out, at, 1);
    i4_text_add(out, is_plain ? "" : "'");
}

static bool load_trial(void *context, struct i4_machine *machine, struct i4_error *error)
{
    const struct i4_replay *replay = context;
    struct i4_binding binding;
    if (machine->config.pes != replay->part->config.pes)
        return i4_fail(error, "trial %zu is for %" PRIu32 " PEs, so their number cannot be changed",
                       replay->number, replay->part->config.pes);
    if (!i4_trial_bind(replay->part, machine, &binding, error))
        return false;
    i4_trial_load(replay->part, &binding, replay->trial, machine);
    return true;
}

static bool copy_list(struct i4_setup *setup, const char *key, const struct i4_strings *list,
                      struct i4_error *error)
{
    for (size_t i = 0; i < list->count; i++)
        if (!i4_setup_set(setup, key, list->items[i], error))
            return false;
    return true;
}

enum i4_exit i4_replay_configure(struct i4_request *request, struct i4_session_program *program)
{
    const char *path = i4_option_value(request, "lab");
    uint64_t number = 1;
    struct i4_error error;
    if (!path && (i4_option_value(request, "trial") || i4_option_value(request, "seed")))
        return i4_refuse(request, "--trial and --seed need --lab");
    if (!path)
        return I4_EXIT_OK;
    struct i4_replay *replay = program->replay = calloc(1, sizeof *replay);
    const enum i4_exit status = replay ? i4_request_open_lab(request, path, &replay->lab)
                                       : i4_refuse(request, "out of memory");
    if (status != I4_EXIT_OK || !replay)
        return status;
    if (!i4_option_count(request, "trial", 1, i4_lab_trial_count(&replay->lab), &number))
        return I4_EXIT_REFUSED;
    replay->number = (size_t)number;
    replay->trial = replay->number - 1;
    replay->part = i4_lab_part(&replay->lab, &replay->trial);
    const struct i4_setup *model = &replay->part->setup;
    struct i4_setup *setup = &program->setup;
    setup->assembler.layers = model->assembler.layers;
    setup->assembler.encoding = model->assembler.encoding;
    setup->load_trial = load_trial;
    setup->trial_context = replay;
    program->max_steps = replay->part->max_steps;
    return copy_list(setup, "define", &model->defines, &error) &&
                   copy_list(setup, "place", &model->place_names, &error) &&
                   copy_list(setup, "shape", &model->shapes, &error)
               ? I4_EXIT_OK
               : i4_request_fail(request, &error);
}

void i4_replay_judge(struct i4_request *request, const struct i4_session_program *program,
                     enum i4_stop stop)
{
    const struct i4_replay *replay = program->replay;
    struct i4_binding binding;
    struct i4_error error;
    if (!replay || stop == I4_STOP_INTERRUPTED ||
        !i4_trial_bind(replay->part, program->machine, &binding, &error))
        return;
    struct i4_outcome outcome = {.verdict = I4_VERDICT_ERROR};
    if (i4_trial_check_rules(replay->part, program->program, &error))
        outcome = i4_trial_judge(replay->part, &binding, replay->trial, program->machine, stop);
    else
        i4_text_add(&outcome.message, error.message);
    const char *message = i4_text_string(&outcome.message);
    i4_answer_set(request, "trial",
                  json_pack("{so ss so}", "number", i4_json_count(replay->number), "verdict",
                            i4_verdict_name(outcome.verdict), "message", i4_json_text(message)));
    i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE,
                       (struct i4_location){.file = replay->lab.path}, "trial %zu: %s%s%s",
                       replay->number, i4_verdict_name(outcome.verdict), *message ? ": " : "",
                       message);
    request->diagnostics.failed |= outcome.message.failed;
    i4_text_free(&outcome.message);
}

void i4_replay_free(struct i4_replay *replay)
{
    if (replay)
        i4_lab_free(&replay->lab);
    free(replay);
}
