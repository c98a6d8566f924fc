/* --sweep NAME=v1,v2,…: one run for each number of PEs, or for each value of a constant. A value
 * with which the program cannot run is reported, and the others go on. The places that are dumped
 * and saved are those of the last run that halted. */
#include <stdlib.h>

#include "commands/run/run.h"

enum { MAX_VALUES = 256 };

struct sweep {
    struct i4_request *request;
    struct i4_run_state *state;
    const char *name;
    bool is_pes;
    const char *values[MAX_VALUES];
    size_t count;
    json_t *runs;
    json_t *base; /* the run that the others are measured against */
    struct i4_session_program last;
    enum i4_exit status;
};

/* Cuts `text` into the name and the values. */
static bool parse(struct sweep *sweep, char *text, struct i4_error *error)
{
    char *rest = strchr(text, '=');
    if (!rest || rest == text)
        return i4_fail(error, "write NAME=v1,v2,…, such as pes=1,4,16,64, not '%s'", text);
    *rest = '\0';
    sweep->name = text;
    sweep->is_pes = i4_strcasecmp(text, "pes") == 0;
    while (rest) {
        uint64_t pes = 0;
        char *value = rest + 1 + strspn(rest + 1, " ");
        rest = strchr(value, ',');
        if (rest)
            *rest = '\0';
        if (sweep->count == MAX_VALUES)
            return i4_fail(error, "too many values: the limit is %d", MAX_VALUES);
        if (!*value)
            return i4_fail(error, "value %zu is empty", sweep->count + 1);
        /* A value above the limit is accepted here. Its run fails later, and the others go on. */
        struct i4_error unused;
        if (sweep->is_pes && !i4_count_parse(value, I4_MAX_PES, INT64_MAX, &pes, &unused) &&
            !i4_count_parse(value, 1, I4_MAX_PES, &pes, error))
            return false;
        sweep->values[sweep->count++] = value;
    }
    return true;
}

/* A constant's value may also be an expression. */
static json_t *json_of_value(const char *text)
{
    uint64_t count = 0;
    struct i4_error error;
    char *end = NULL;
    if (i4_count_parse(text, 0, INT64_MAX, &count, &error))
        return i4_json_count(count);
    const double real = i4_float_read(text, &end);
    return *end ? i4_json_text(text) : i4_json_float(real);
}

static enum i4_exit open_program(struct sweep *sweep, const char *value)
{
    struct i4_session_program *program = &sweep->state->program;
    struct i4_text define = {0};
    struct i4_error error;
    program->is_only_machine = true;
    enum i4_exit status = i4_request_configure(sweep->request, program);
    if (status != I4_EXIT_OK)
        return status;
    i4_text_printf(&define, "%s=%s", sweep->name, value);
    const bool is_set = define.failed ? i4_fail_memory(&error)
                        : sweep->is_pes
                            ? i4_setup_set(&program->setup, "pes", value, &error)
                            : i4_setup_set(&program->setup, "define", define.bytes, &error);
    i4_text_free(&define);
    status = is_set ? i4_request_assemble(sweep->request, program)
                    : i4_request_fail(sweep->request, &error);
    return status == I4_EXIT_OK ? i4_request_start_program(sweep->request, program) : status;
}

/* A constant may be the size of the problem, so the baseline then runs again for each value. */
static enum i4_exit run_program(struct sweep *sweep, json_t *run)
{
    struct i4_run_state *state = sweep->state;
    const struct i4_machine *machine = state->program.machine;
    if (i4_option_value(sweep->request, "baseline") && (!sweep->base || !sweep->is_pes)) {
        const enum i4_exit status = i4_baseline_run(sweep->request);
        if (status != I4_EXIT_OK)
            return status;
        sweep->base = i4_json_run(state->baseline.machine);
        json_object_set_new(sweep->is_pes ? sweep->request->answer : run, "baseline", sweep->base);
    }
    const enum i4_stop stop = i4_run_quietly(state->program.machine, state->program.max_steps);
    json_object_set_new(run, "status", json_string(i4_stop_name(stop)));
    json_object_set_new(run, "machine", i4_json_config(&machine->config));
    json_object_set_new(run, "stats", i4_json_stats(machine));
    if (stop != I4_STOP_HALT || i4_json_lost_memory())
        return i4_run_report_stop(sweep->request, machine, stop);
    sweep->base = sweep->base ? sweep->base : run;
    i4_json_add_speedup(run, sweep->base, machine->config.pes);
    return I4_EXIT_OK;
}

/* Replaces the diagnostics of a failed run, from `mark` on, by one warning. */
static void report_failure(const struct sweep *sweep, const char *value, json_t *run, size_t mark)
{
    struct i4_diagnostics *list = &sweep->request->diagnostics;
    size_t first = mark;
    while (first < list->count && list->items[first].severity != I4_SEVERITY_ERROR)
        first++;
    const struct i4_diagnostic cause =
        first < list->count ? list->items[first] : (struct i4_diagnostic){.message = ""};
    json_object_set_new(run, "message", i4_json_text(cause.message));
    i4_diagnostics_truncate(list, mark);
    i4_diagnostics_add(list, I4_SEVERITY_WARNING,
                       (struct i4_location){.file = cause.file, .line = cause.line},
                       "no result for %s=%s: %s", sweep->name, value, cause.message);
}

/* Only the first run that halts keeps its warnings and notes, which the others would repeat. */
static void run_value(struct sweep *sweep, const char *value)
{
    struct i4_diagnostics *list = &sweep->request->diagnostics;
    struct i4_session_program *program = &sweep->state->program;
    const size_t mark = list->count;
    json_t *run = json_pack("{so ss sn sn sn sn}", "value", json_of_value(value), "status", "error",
                            "machine", "stats", "speedup_measured", "efficiency");
    json_array_append(sweep->runs, run);
    enum i4_exit status = open_program(sweep, value);
    if (status == I4_EXIT_OK)
        status = run_program(sweep, run);
    if (status == I4_EXIT_OK) {
        if (sweep->last.machine)
            i4_diagnostics_truncate(list, mark);
        if (sweep->state->baseline.machine)
            i4_baseline_compare(sweep->request);
        i4_request_close_program(&sweep->last);
        sweep->last = *program;
        *program = (struct i4_session_program){0};
    } else if (status == I4_EXIT_INTERRUPTED) {
        json_array_remove(sweep->runs, json_array_size(sweep->runs) - 1);
    } else {
        report_failure(sweep, value, run, mark);
    }
    if (status >= I4_EXIT_FAULT)
        sweep->status = status;
    i4_request_close_program(program);
    json_decref(run);
}

/* With no result at all, the first value's errors are shown in full. */
static enum i4_exit explain_failure(struct sweep *sweep)
{
    json_object_clear(sweep->request->answer);
    sweep->base = NULL;
    i4_diagnostics_truncate(&sweep->request->diagnostics, 0);
    enum i4_exit status = open_program(sweep, sweep->values[0]);
    if (status == I4_EXIT_OK)
        status = i4_baseline_run(sweep->request);
    return status == I4_EXIT_OK ? i4_refuse(sweep->request, "out of memory") : status;
}

static enum i4_exit run_all(struct sweep *sweep)
{
    struct i4_request *request = sweep->request;
    i4_answer_set(request, "sweep", i4_json_text(sweep->is_pes ? "pes" : sweep->name));
    json_object_set(request->answer, "runs", sweep->runs);
    for (size_t i = 0; i < sweep->count && sweep->status != I4_EXIT_INTERRUPTED; i++) {
        i4_progress("Running", i, sweep->count);
        if (i4_cancelled())
            sweep->status = I4_EXIT_INTERRUPTED;
        else if (!i4_json_lost_memory())
            run_value(sweep, sweep->values[i]);
    }
    i4_progress("Running", sweep->count, sweep->count);
    request->late_diagnostics = 0;
    if (!sweep->last.machine)
        return sweep->status != I4_EXIT_OK ? sweep->status : explain_failure(sweep);
    sweep->state->program = sweep->last;
    const enum i4_exit status = i4_run_answer(request, I4_STOP_HALT);
    if (sweep->status != I4_EXIT_OK)
        json_object_del(request->answer, "status");
    return status == I4_EXIT_OK ? sweep->status : status;
}

static bool check_options(struct i4_request *request, const struct sweep *sweep)
{
    static const char *const others[] = {"trace", "profile", "check", "lab", "pes"};
    struct i4_session_program options = {0};
    for (size_t i = 0; i < sizeof others / sizeof *others - !sweep->is_pes; i++)
        if (i4_option_value(request, others[i])) {
            i4_refuse(request, "--%s cannot go with --sweep %s", others[i], sweep->name);
            return false;
        }
    const bool good = i4_request_configure(request, &options) == I4_EXIT_OK &&
                      i4_run_check_rereading(request, &options.setup, "sweep");
    i4_request_close_program(&options);
    return good;
}

enum i4_exit i4_run_sweep(struct i4_request *request)
{
    struct sweep sweep = {.request = request, .state = request->state, .runs = json_array()};
    struct i4_text text = {0};
    struct i4_error error;
    enum i4_exit status = I4_EXIT_REFUSED;
    i4_text_add(&text, i4_option_value(request, "sweep"));
    if (text.failed)
        i4_refuse(request, "out of memory");
    else if (!parse(&sweep, text.bytes, &error))
        i4_refuse(request, "--sweep: %s", error.message);
    else if (check_options(request, &sweep))
        status = run_all(&sweep);
    json_decref(sweep.runs);
    i4_text_free(&text);
    return status;
}
