/* illiac run */
#include <inttypes.h>
#include <stdlib.h>

#include "commands/grade/replay.h"
#include "commands/run/run.h"
#include "host/system.h"

enum { FIRST_SLICE = 1024 };

const char *i4_stop_name(enum i4_stop stop)
{
    static const char *const names[] = {
        [I4_STOP_HALT] = "halted",  [I4_STOP_BUDGET] = "limit",
        [I4_STOP_FAULT] = "fault",  [I4_STOP_INTERRUPTED] = "interrupted",
        [I4_STOP_MEMORY] = "error",
    };
    return names[stop];
}

enum i4_exit i4_run_report_stop(struct i4_request *request, const struct i4_machine *machine,
                                enum i4_stop stop)
{
    const uint32_t pc = machine->control.pc;
    const uint64_t steps = machine->counters.steps;
    const bool has_line = pc < machine->program->length;
    const struct i4_location at =
        has_line ? i4_program_locate(machine->program, pc) : (struct i4_location){0};
    struct i4_diagnostics *list = &request->diagnostics;
    struct i4_error error;
    enum i4_exit status = I4_EXIT_REFUSED;
    const size_t earlier = list->count;
    if (stop == I4_STOP_HALT)
        return I4_EXIT_OK;
    if (stop == I4_STOP_INTERRUPTED && request->output_failed)
        return I4_EXIT_INTERRUPTED;
    if (stop == I4_STOP_FAULT) {
        i4_diagnostics_add(list, I4_SEVERITY_ERROR, at, "%s fault at step %" PRIu64 ": %s",
                           i4_fault_name(machine->fault.kind), steps + 1, machine->fault.message);
        i4_answer_set(request, "fault", i4_json_fault(machine));
        status = I4_EXIT_FAULT;
    } else if (stop == I4_STOP_BUDGET) {
        i4_diagnostics_add(list, I4_SEVERITY_ERROR, at,
                           "stopped before this line at the limit of %" PRIu64
                           " steps; --max-steps sets it",
                           steps);
        status = I4_EXIT_LIMIT;
    } else if (stop == I4_STOP_INTERRUPTED) {
        i4_diagnostics_add(list, I4_SEVERITY_NOTE, at,
                           "interrupted before this line, after %" PRIu64 " steps", steps);
        status = I4_EXIT_INTERRUPTED;
    } else {
        i4_setup_explain_memory(machine, &error);
        i4_diagnostics_add(list, I4_SEVERITY_ERROR, at, "%s", error.message);
    }
    if (has_line)
        i4_program_note_caller(machine->program, pc, list);
    request->late_diagnostics = list->count - earlier;
    return status;
}

static bool saves_to_standard_output(const struct i4_request *request)
{
    for (size_t i = 0; i < request->given_count; i++)
        if (strcmp(request->given[i].option->name, "save") == 0 &&
            strcmp(strchr(request->given[i].value, '='), "=-") == 0)
            return true;
    return false;
}

static void answer_output(struct i4_request *request, const struct i4_machine *machine)
{
    i4_answer_set(request, "output", i4_json_text(i4_text_string(&machine->output)));
    if (machine->output.length >= I4_MAX_OUTPUT)
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                           "the output is cut short: the limit for PRINT is 16 MB");
}

static enum i4_stop run_observed(struct i4_observer *observer, uint64_t steps)
{
    enum i4_stop stop = I4_STOP_BUDGET;
    for (uint64_t step = 0; step < steps && stop == I4_STOP_BUDGET; step++)
        stop = i4_observer_step(observer);
    i4_observer_flush(observer);
    return stop;
}

/* A front end that has no second thread can cancel only from its progress hook. So with a hook, the
 * run is cut into slices that take some milliseconds each. */
enum i4_stop i4_run_quietly(struct i4_machine *machine, uint64_t max_steps)
{
    const double slice_seconds = 0.02;
    machine->interrupt = i4_catch_interrupt();
    for (uint64_t slice = i4_scope()->client->progress ? FIRST_SLICE : max_steps;;) {
        const double start = i4_host_seconds();
        const uint64_t steps = I4_MIN(slice, max_steps);
        const enum i4_stop stop = i4_machine_run(machine, steps);
        max_steps -= steps;
        if (stop != I4_STOP_BUDGET || max_steps == 0)
            return stop;
        i4_progress("Running", machine->counters.steps, 0);
        slice *= i4_host_seconds() - start < slice_seconds ? 2 : 1;
    }
}

enum i4_exit i4_run_answer(struct i4_request *request, enum i4_stop stop)
{
    struct i4_run_state *state = request->state;
    const struct i4_machine *machine = state->program.machine;
    i4_answer_set(request, "status", json_string(i4_stop_name(stop)));
    i4_answer_set(request, "machine", i4_json_config(&machine->config));
    answer_output(request, machine);
    /* A run that the host cut short has no result worth replacing a file with. */
    const bool host_failed = request->out.failed || (stop == I4_STOP_MEMORY &&
                                                     machine->touched_bytes <= machine->max_bytes);
    const enum i4_exit delivered =
        host_failed ? I4_EXIT_REFUSED : i4_request_deliver(request, machine);
    i4_answer_set(request, "stats", i4_json_stats(machine));
    const enum i4_exit status = i4_run_report_stop(request, machine, stop);
    i4_replay_judge(request, &state->program, stop);
    if (delivered == I4_EXIT_INTERRUPTED)
        i4_answer_set(request, "status", json_string("interrupted"));
    return delivered == I4_EXIT_OK ? status : delivered;
}

enum i4_exit i4_run_once(struct i4_request *request)
{
    struct i4_run_state *state = request->state;
    struct i4_machine *machine = state->program.machine;
    const uint64_t max_steps = state->program.max_steps;
    enum i4_exit status = i4_baseline_run(request);
    if (status != I4_EXIT_OK)
        return status;
    state->observer = i4_observer_new(request, machine);
    if (!state->observer)
        return i4_refuse(request, "out of memory");
    i4_request_flush(request);
    machine->interrupt = i4_catch_interrupt();
    const enum i4_stop stop = i4_observer_is_wanted(request)
                                  ? run_observed(state->observer, max_steps)
                                  : i4_run_quietly(machine, max_steps);
    const bool is_measured = state->baseline.machine && stop == I4_STOP_HALT;
    if (is_measured)
        i4_baseline_compare(request);
    status = i4_run_answer(request, stop);
    i4_observer_answer(state->observer);
    if (state->baseline.machine)
        i4_answer_set(request, "baseline", i4_json_run(state->baseline.machine));
    if (is_measured)
        i4_json_add_speedup(request->answer, json_object_get(request->answer, "baseline"),
                            machine->config.pes);
    return status;
}

static void free_state(void *context)
{
    struct i4_run_state *state = context;
    i4_observer_free(state->observer);
    i4_request_close_program(&state->program);
    i4_request_close_program(&state->baseline);
    i4_text_free(&state->networks);
    free(state);
}

/* A comparison with no finished run leaves the old files alone. */
static enum i4_exit compare(struct i4_request *request, bool is_sweep)
{
    const enum i4_exit status = is_sweep ? i4_run_sweep(request) : i4_run_networks(request);
    if (!request->has_results || !json_object_get(request->answer, is_sweep ? "runs" : "networks"))
        return status;
    const bool has_csv = i4_request_save(request, "csv", i4_run_add_csv);
    return i4_request_save(request, "plot", i4_run_add_plot) && has_csv ? status : I4_EXIT_REFUSED;
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_run_state *state = calloc(1, sizeof *state);
    if (!state)
        return i4_refuse(request, "out of memory");
    request->state = state;
    request->free_state = free_state;
    const bool is_sweep = i4_option_value(request, "sweep");
    const bool has_networks = i4_run_names_networks(request);
    if (is_sweep && has_networks)
        return i4_refuse(request, "--sweep cannot go with several networks; run it once for each");
    if (is_sweep || has_networks)
        return compare(request, !has_networks);
    if (i4_option_value(request, "csv") || i4_option_value(request, "plot"))
        return i4_refuse(request, "--csv and --plot compare runs, so they need --sweep or --net "
                                  "A/B; --save writes a place");
    state->program.is_only_machine = true;
    const enum i4_exit status = i4_request_open_program(request, &state->program);
    return status == I4_EXIT_OK ? i4_run_once(request) : status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    const struct i4_run_state *state = request->state;
    const bool compares = json_object_get(answer, "networks") || json_object_get(answer, "runs") ||
                          json_object_get(answer, "baseline");
    if (!json_object_get(answer, "stats"))
        return;
    i4_print(request, "%s", i4_json_string_of(answer, "output"));
    if (!compares && !i4_option_value(request, "dump") && !saves_to_standard_output(request))
        i4_run_show_written(request, state->program.machine);
    i4_show_dumps(request, state->program.machine);
    i4_observer_render(request, answer, state->program.program);
    i4_run_show_comparison(request, answer);
}

static const struct i4_option compare_options[] = {
    {"baseline", "FILE", "also run this program, on one PE, and give the measured speed-up", 0},
    {"sweep", "NAME=V1,V2", "one run for each value of pes, or of a constant", 0},
    {"csv", "OUT.csv", "write the runs of --sweep or --net A/B as a table", 0},
    {"plot", "OUT.svg", "draw them as a chart", 0},
    {0},
};

const struct i4_command i4_run_command = {
    .name = "run",
    .arguments = "FILE",
    .summary = "run a source or an image",
    .details = "A PLACE is NAME[+k][:ROWS][:float|int|hex], a row number, or a register such as\n"
               "RGA, RGD or ACAR0. Without --dump, the named rows that were written are shown.\n"
               "--net ring/illiac/omega runs the program on each, and compares them in a table.",
    .example = "illiac run matrix_add.asm --load A=a.csv --load B=b.csv --dump C --stats",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {i4_machine_options, i4_data_options, i4_observe_options, compare_options},
    .run = run,
    .render = render,
};
