#include "grade/mark.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "net/function.h"

enum { DIAGNOSTICS_KEPT = 10, MAX_STAGES = 64 };

/* Reaching a limit of the assembler takes much longer than reaching the limit on steps. */
enum { ASSEMBLY_WEIGHT = 4 };

const char *i4_verdict_name(enum i4_verdict verdict)
{
    static const char *const names[] = {"error", "fault", "limit", "wrong", "over-budget", "pass"};
    return names[verdict];
}

/* 0.7 × 3 / 5 is 0.42, although floats make it 0.41999999999999993. */
static double nearest_decimal(double value)
{
    const double decimal = round(value * 1e9) / 1e9;
    return fabs(decimal - value) <= 4 * DBL_EPSILON * value ? decimal : value;
}

static double share_of(double whole, const struct i4_lab *lab, const struct i4_mark *mark)
{
    const double earned = (double)mark->passed + lab->over_budget * (double)mark->over_budget;
    const double trials = (double)i4_lab_trial_count(lab);
    return earned == trials ? whole : nearest_decimal(whole * earned / trials);
}

double i4_mark_score(const struct i4_lab *lab, const struct i4_mark *mark)
{
    return share_of(1, lab, mark);
}

double i4_mark_points(const struct i4_lab *lab, const struct i4_mark *mark)
{
    return share_of(lab->points, lab, mark);
}

struct i4_outcome i4_trial_judge(const struct i4_lab *part, const struct i4_binding *binding,
                                 size_t trial, const struct i4_machine *machine, enum i4_stop stop)
{
    struct i4_outcome outcome = {.verdict = I4_VERDICT_PASS, .stats = i4_machine_stats(machine)};
    if (stop != I4_STOP_HALT) {
        outcome.verdict = stop == I4_STOP_FAULT ? I4_VERDICT_FAULT : I4_VERDICT_LIMIT;
        i4_trial_explain_stop(machine, stop, &outcome.message);
    } else if (!i4_compare_outputs(part, binding, trial, machine, &outcome.mismatch)) {
        outcome.verdict = I4_VERDICT_WRONG;
        i4_compare_explain(part, binding, trial, machine, &outcome.mismatch, &outcome.message);
    } else if (i4_trial_explain_budget(part, &outcome.stats, &outcome.message)) {
        outcome.verdict = I4_VERDICT_OVER_BUDGET;
    }
    return outcome;
}

/* One submission on its way through the trials. */
struct attempt {
    const struct i4_marking *marking;
    struct i4_confinement *confinement;
    struct i4_mark *mark;
    size_t done; /* trials */
};

/* A class's mistakes are counted by this text. */
static void name_mistake(struct i4_text *out, const struct i4_lab *part,
                         const struct i4_outcome *outcome)
{
    const char *message = i4_text_string(&outcome->message);
    const char *pattern = strstr(message, "; ");
    const char *line = strstr(message, "line ");
    if (outcome->verdict == I4_VERDICT_WRONG)
        i4_text_printf(out, "%s: %s", part->places[outcome->mismatch.place].text,
                       pattern ? pattern + 2 : "wrong values");
    else if (outcome->verdict == I4_VERDICT_OVER_BUDGET)
        i4_text_printf(out, "right, but outside the budget for %.*s", (int)strcspn(message, " "),
                       message);
    else if (outcome->verdict == I4_VERDICT_FAULT && line)
        i4_text_append(out, message, (size_t)(line - message) - strlen(" at "));
    else if (outcome->verdict == I4_VERDICT_LIMIT && line)
        i4_text_add(out, "the program does not halt");
    else
        i4_text_add(out, line && strstr(line, ": ") ? strstr(line, ": ") + 2 : message);
    const char *count = strstr(i4_text_string(out), " (the first of ");
    if (count)
        i4_text_truncate(out, (size_t)(count - out->bytes));
}

/* Takes over the outcome's message. */
static void record(struct attempt *attempt, const struct i4_lab *part, struct i4_outcome outcome)
{
    struct i4_mark *mark = attempt->mark;
    const size_t trial = attempt->done++;
    mark->passed += outcome.verdict == I4_VERDICT_PASS;
    mark->over_budget += outcome.verdict == I4_VERDICT_OVER_BUDGET;
    if (outcome.verdict < mark->verdict || trial == 0 ||
        (mark->verdict == I4_VERDICT_PASS && outcome.stats.clocks > mark->stats.clocks)) {
        mark->verdict = outcome.verdict;
        mark->trial = trial;
        mark->stats = outcome.stats;
        mark->mismatch = outcome.mismatch;
        i4_text_truncate(&mark->message, 0);
        if (outcome.verdict != I4_VERDICT_PASS &&
            (outcome.verdict != I4_VERDICT_ERROR || trial > 0))
            i4_text_printf(&mark->message, "trial %zu: ", trial + 1);
        i4_text_add(&mark->message, i4_text_string(&outcome.message));
        i4_text_truncate(&mark->mistake, 0);
        name_mistake(&mark->mistake, part, &outcome);
    }
    mark->message.failed |= outcome.message.failed || mark->mistake.failed;
    if (mark->outcomes)
        mark->outcomes[mark->outcome_count++] = outcome;
    else
        i4_text_free(&outcome.message);
}

static void add_first_error(struct i4_text *out, const struct attempt *attempt,
                            const struct i4_diagnostics *diagnostics)
{
    const struct i4_diagnostic *item = diagnostics->items;
    while (item->severity != I4_SEVERITY_ERROR)
        item++;
    if (strcmp(item->file, attempt->mark->path) != 0)
        i4_text_printf(out, "%s, ", item->file);
    i4_text_printf(out, "line %" PRIu32 ": %s", item->line, item->message);
    if (!attempt->confinement->student->folder && strstr(item->message, "only your own files"))
        i4_text_add(out, "; in a shared folder, NAME.asm owns NAME.inc and NAME.mac");
    if (diagnostics->errors > 1)
        i4_text_printf(out, " (the first of %zu errors)", diagnostics->errors);
}

/* Fails the part's trials. Running out of memory or being cancelled must not affect the mark. */
static bool refuse(struct attempt *attempt, const struct i4_lab *part,
                   const struct i4_diagnostics *diagnostics, const struct i4_error *cause)
{
    if (cause->kind == I4_ERROR_MEMORY || cause->kind == I4_ERROR_INTERRUPTED)
        return false;
    for (size_t trial = 0; trial < part->trials; trial++) {
        struct i4_outcome outcome = {.verdict = I4_VERDICT_ERROR};
        if (diagnostics && diagnostics->errors > 0)
            add_first_error(&outcome.message, attempt, diagnostics);
        else
            i4_text_add(&outcome.message, cause->message);
        record(attempt, part, outcome);
    }
    return true;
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

static bool run_trials(struct attempt *attempt, const struct i4_lab *part,
                       const struct i4_program *program, struct i4_error *error)
{
    const double all_steps =
        (double)part->max_steps * (double)i4_lab_trial_count(attempt->marking->lab);
    struct i4_binding binding;
    for (size_t trial = 0; trial < part->trials; trial++) {
        struct i4_machine *machine = i4_trial_machine(part, program, error);
        if (!machine || (trial == 0 && !i4_trial_bind(part, machine, &binding, error))) {
            i4_machine_free(machine);
            return trial == 0 && refuse(attempt, part, NULL, error);
        }
        const enum i4_stop stop = i4_trial_run(part, &binding, trial, machine, part->max_steps);
        const bool good = !machine->out_of_memory || i4_fail_memory(error);
        if (stop == I4_STOP_INTERRUPTED)
            i4_error_set(error, I4_ERROR_INTERRUPTED, "interrupted");
        else if (good)
            record(attempt, part, i4_trial_judge(part, &binding, trial, machine, stop));
        attempt->mark->has_run = true;
        attempt->mark->effort += (double)machine->counters.steps / all_steps;
        i4_machine_free(machine);
        if (!good || stop == I4_STOP_INTERRUPTED)
            return false;
    }
    return true;
}

/* What the first assembly shows. A failure that no line is blamed for is the file's as a whole. */
static bool describe(struct attempt *attempt, const struct i4_program *program,
                     const struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    const struct i4_lab *lab = attempt->marking->lab;
    const struct i4_submission *submission = attempt->mark->submission;
    struct i4_mark *mark = attempt->mark;
    mark->has_code = program && program->length > 0;
    mark->is_unreadable = program ? submission->size == 0
                                  : diagnostics->errors == 0 &&
                                        i4_file_role(mark->path) != I4_ROLE_IMAGE &&
                                        attempt->confinement->failure.kind == I4_ERROR_NONE;
    mark->effort += (double)attempt->confinement->bytes / (double)lab->max_file_bytes;
    return !program || !attempt->marking->keeps_fingerprints ||
           i4_fingerprint_make(lab, program, &mark->fingerprint) || i4_fail_memory(error);
}

static bool mark_part(struct attempt *attempt, const struct i4_lab *part, struct i4_error *error)
{
    struct i4_mark *mark = attempt->mark;
    struct i4_diagnostics diagnostics = {0};
    struct i4_program *program =
        i4_confine_assemble(attempt->confinement, part, mark->submission, &diagnostics, error);
    const bool is_first = attempt->done == 0;
    mark->effort += ASSEMBLY_WEIGHT * attempt->confinement->share_used /
                    (double)(1 + attempt->marking->lab->case_count);
    if (is_first || (!program && mark->verdict != I4_VERDICT_ERROR)) {
        i4_text_truncate(&mark->details, 0);
        for (size_t i = 0; i < diagnostics.count && i < DIAGNOSTICS_KEPT; i++)
            i4_diagnostic_format(&diagnostics.items[i], false, &mark->details);
    }
    const bool good = (!is_first || describe(attempt, program, &diagnostics, error)) &&
                      (program && i4_trial_check_rules(part, program, error) &&
                               check_size(part, program, error) && check_routes(program, error)
                           ? run_trials(attempt, part, program, error)
                           : refuse(attempt, part, &diagnostics, error));
    i4_diagnostics_free(&diagnostics);
    i4_program_free(program);
    return good;
}

bool i4_mark_submission(const struct i4_marking *marking, struct i4_confinement *confinement,
                        const struct i4_submission *submission, struct i4_mark *mark,
                        struct i4_error *error)
{
    const struct i4_lab *lab = marking->lab;
    struct attempt attempt = {marking, confinement, mark, 0};
    mark->submission = submission;
    mark->path = submission->path;
    if (marking->keeps_outcomes) {
        mark->outcomes = calloc(i4_lab_trial_count(lab), sizeof *mark->outcomes);
        if (!mark->outcomes)
            return i4_fail_memory(error);
    }
    bool good = mark_part(&attempt, lab, error);
    for (size_t i = 0; good && i < lab->case_count; i++)
        good = mark_part(&attempt, &lab->cases[i], error);
    return mark->message.failed || mark->details.failed ? i4_fail_memory(error) : good;
}

void i4_mark_free(struct i4_mark *mark)
{
    i4_text_free(&mark->message);
    i4_text_free(&mark->details);
    i4_text_free(&mark->mistake);
    for (size_t i = 0; i < mark->outcome_count; i++)
        i4_text_free(&mark->outcomes[i].message);
    free(mark->outcomes);
    free(mark->fingerprint.hashes);
    *mark = (struct i4_mark){0};
}
