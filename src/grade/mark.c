#include "grade/mark.h"

#include <inttypes.h>
#include <stdlib.h>

#include "grade/confine.h"
#include "net/function.h"

enum { DIAGNOSTICS_KEPT = 10, MAX_STAGES = 64 };

const char *i4_verdict_name(enum i4_verdict verdict)
{
    static const char *const names[] = {"error", "fault", "limit", "wrong", "over-budget", "pass"};
    return names[verdict];
}

/* A want of the host's memory is no fault of the student's, and must not become a mark. */
static bool refuse(struct i4_mark *mark, const struct i4_error *cause)
{
    mark->verdict = I4_VERDICT_ERROR;
    if (mark->message.length == 0)
        i4_text_add(&mark->message, cause->message);
    return cause->kind != I4_ERROR_MEMORY;
}

static void quote_diagnostics(struct i4_mark *mark, const struct i4_diagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->count; i++) {
        const struct i4_diagnostic *item = &diagnostics->items[i];
        if (i < DIAGNOSTICS_KEPT)
            i4_diagnostic_format(item, false, &mark->details);
        if (item->severity != I4_SEVERITY_ERROR || mark->message.length > 0)
            continue;
        if (strcmp(item->file, mark->submission->path) != 0)
            i4_text_printf(&mark->message, "%s, ", item->file);
        i4_text_printf(&mark->message, "line %" PRIu32 ": %s", item->line, item->message);
        if (!mark->submission->own_folder && strstr(item->message, "only your own files"))
            i4_text_add(&mark->message,
                        "; in a shared folder, NAME.asm owns NAME.inc and NAME.mac");
        if (diagnostics->errors > 1)
            i4_text_printf(&mark->message, " (the first of %zu errors)", diagnostics->errors);
    }
}

/* Shared memory is mapped whole, so it counts whether or not it is written. */
static bool check_size(const struct i4_lab *lab, const struct i4_program *program,
                       struct i4_error *error)
{
    uint64_t words = program->shared_words;
    for (uint32_t i = 0; i < program->segment_count; i++)
        words += program->segments[i].count + lab->config.pes;
    return words * sizeof(uint64_t) <= lab->setup.max_bytes ||
           i4_fail(error, "it declares more than the %" PRIu64 " MB of memory allowed",
                   lab->setup.max_bytes >> 20);
}

/* A step takes time in proportion to its function's stages, which the step limit does not see. */
static bool check_routes(const struct i4_program *program, struct i4_error *error)
{
    bool *seen = calloc(program->string_count + 1, sizeof *seen);
    bool good = seen || i4_fail_memory(error);
    for (uint32_t pc = 0; good && pc < program->length; pc++) {
        const uint64_t text = program->code[pc].operands->value;
        if (program->code[pc].opcode != I4_OP_ROUTE || seen[text])
            continue;
        struct i4_function *function =
            i4_function_new(program->strings[text], program->config.pes, error);
        seen[text] = true;
        good = function && (i4_function_stages(function) <= MAX_STAGES ||
                            i4_fail(error,
                                    "line %" PRIu32
                                    ": in a submission a ROUTE may compose at most %d functions",
                                    program->origins[pc].outer_line, MAX_STAGES));
        i4_function_free(function);
    }
    free(seen);
    return good;
}

static void record(const struct i4_lab *lab, const struct i4_binding *binding, size_t trial,
                   const struct i4_machine *machine, enum i4_stop stop, struct i4_mark *mark)
{
    const struct i4_stats stats = i4_machine_stats(machine);
    struct i4_mismatch mismatch = {0};
    struct i4_text why = {0};
    enum i4_verdict verdict = stop == I4_STOP_FAULT ? I4_VERDICT_FAULT : I4_VERDICT_LIMIT;
    if (stop == I4_STOP_HALT)
        verdict = !i4_compare_outputs(lab, binding, trial, machine, &mismatch) ? I4_VERDICT_WRONG
                  : i4_trial_explain_budget(lab, &stats, &why) ? I4_VERDICT_OVER_BUDGET
                                                               : I4_VERDICT_PASS;
    mark->has_run = true;
    mark->passed += verdict == I4_VERDICT_PASS;
    if (verdict < mark->verdict || trial == 0 ||
        (mark->verdict == I4_VERDICT_PASS && stats.clocks > mark->stats.clocks)) {
        mark->verdict = verdict;
        mark->trial = trial;
        mark->stats = stats;
        mark->mismatch = mismatch;
        if (stop != I4_STOP_HALT)
            i4_trial_explain_stop(machine, stop, &why);
        if (verdict == I4_VERDICT_WRONG)
            i4_compare_explain(lab, binding, trial, machine, &mismatch, &why);
        i4_text_truncate(&mark->message, 0);
        if (verdict != I4_VERDICT_PASS)
            i4_text_printf(&mark->message, "trial %zu: %s", trial + 1, i4_text_string(&why));
    }
    mark->message.failed |= why.failed;
    i4_text_free(&why);
}

static bool run_trials(const struct i4_lab *lab, const struct i4_program *program,
                       struct i4_mark *mark, struct i4_error *error)
{
    struct i4_binding binding;
    for (size_t trial = 0; trial < lab->trials; trial++) {
        struct i4_machine *machine = i4_trial_machine(lab, program, error);
        if (!machine || (trial == 0 && !i4_trial_bind(lab, machine, &binding, error))) {
            i4_machine_free(machine);
            return refuse(mark, error);
        }
        const enum i4_stop stop = i4_trial_run(lab, &binding, trial, machine, lab->max_steps);
        const bool good = machine->out_of_memory        ? i4_fail_memory(error)
                          : stop == I4_STOP_INTERRUPTED ? i4_fail(error, "interrupted")
                                                        : true;
        if (good)
            record(lab, &binding, trial, machine, stop, mark);
        i4_machine_free(machine);
        if (!good)
            return false;
    }
    return true;
}

bool i4_mark_submission(const struct i4_lab *lab, const struct i4_submission *submission,
                        struct i4_mark *mark, struct i4_error *error)
{
    struct i4_diagnostics diagnostics = {0};
    struct i4_program *program = NULL;
    mark->submission = submission;
    if (submission->refusal)
        i4_fail(error, "%s", submission->refusal);
    else
        program = i4_confine_assemble(lab, submission, &mark->included, &diagnostics, error);
    quote_diagnostics(mark, &diagnostics);
    i4_diagnostics_free(&diagnostics);
    const bool good = program && check_size(lab, program, error) && check_routes(program, error)
                          ? run_trials(lab, program, mark, error)
                          : refuse(mark, error);
    i4_program_free(program);
    return mark->message.failed || mark->details.failed ? i4_fail_memory(error) : good;
}

void i4_mark_free(struct i4_mark *mark)
{
    i4_text_free(&mark->message);
    i4_text_free(&mark->details);
    free(mark->included.items);
    *mark = (struct i4_mark){0};
}
