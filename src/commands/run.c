/* illiac run */
#include <inttypes.h>
#include <stdlib.h>

#include "commands/grade/replay.h"
#include "commands/observe.h"

/* Without --dump, a name with more words than this is only mentioned. */
enum { MAX_WORDS_SHOWN = 1024, MAX_NETWORKS = 32 };

/* It lasts until the words of the machine have been printed. */
struct run {
    struct i4_session_program program;
    struct i4_observer *observer;
};

static const char *stop_name(enum i4_stop stop)
{
    static const char *const names[] = {
        [I4_STOP_HALT] = "halted",  [I4_STOP_BUDGET] = "limit",
        [I4_STOP_FAULT] = "fault",  [I4_STOP_INTERRUPTED] = "interrupted",
        [I4_STOP_MEMORY] = "error",
    };
    return names[stop];
}

/* Says why and where a run ended, unless it simply halted. */
static enum i4_exit report_stop(struct i4_request *request, const struct i4_machine *machine,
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

/* The part of a name that the program wrote, if it has no size of its own; else all of it. */
static bool written_part(const struct i4_machine *machine, const struct i4_symbol *symbol,
                         struct i4_symbol *part)
{
    const bool shared = symbol->space == I4_SPACE_SHARED;
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (uint32_t at = symbol->address; at < symbol->address + symbol->size; at++) {
        if ((shared ? machine->page_flags[at / I4_SHARED_PAGE] : machine->row_flags[at]) &
            I4_ROW_WRITTEN) {
            first = I4_MIN(first, at);
            last = at;
        }
    }
    *part = *symbol;
    if (symbol->implicit && first <= last) {
        part->address = first;
        part->size = last - first + 1;
    }
    return first <= last;
}

static void show_written(struct i4_request *request, const struct i4_machine *machine)
{
    const struct i4_program *program = machine->program;
    struct i4_text title = {0};
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const struct i4_symbol *symbol = &program->symbols[i];
        struct i4_symbol part;
        if (symbol->space == I4_SPACE_CODE || !written_part(machine, symbol, &part))
            continue;
        const struct i4_place place = i4_place_of(machine, &part);
        i4_text_truncate(&title, 0);
        i4_text_add(&title, symbol->name);
        if (part.address != symbol->address)
            i4_text_printf(&title, "+%" PRIu32, part.address - symbol->address);
        if (place.words <= MAX_WORDS_SHOWN)
            i4_show_place(request, machine, i4_text_string(&title), &place);
        else
            i4_print(request, "%s: %zu words; --dump or --save gives them\n",
                     i4_text_string(&title), place.words);
    }
    if (title.length == 0 && machine->output.length == 0 && machine->control.status == I4_HALTED)
        i4_print_styled(request, I4_STYLE_DIM,
                        "The program wrote no named row; --dump RGA shows a register.\n");
    request->out.failed |= title.failed;
    i4_text_free(&title);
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

static enum i4_exit run_once(struct i4_request *request)
{
    struct run *run = request->state;
    struct i4_machine *machine = run->program.machine;
    run->observer = i4_observer_new(request, machine);
    if (!run->observer)
        return i4_refuse(request, "out of memory");
    i4_request_flush(request);
    machine->interrupt = i4_catch_interrupt();
    const enum i4_stop stop = i4_observer_is_wanted(request)
                                  ? run_observed(run->observer, run->program.max_steps)
                                  : i4_machine_run(machine, run->program.max_steps);
    i4_answer_set(request, "status", json_string(stop_name(stop)));
    i4_answer_set(request, "machine", i4_json_config(&machine->config));
    answer_output(request, machine);
    /* A run that the host cut short has no result worth replacing a file with. */
    const bool host_failed = request->out.failed || (stop == I4_STOP_MEMORY &&
                                                     machine->touched_bytes <= machine->max_bytes);
    const enum i4_exit delivered =
        host_failed ? I4_EXIT_REFUSED : i4_request_deliver(request, machine);
    i4_answer_set(request, "stats", i4_json_stats(machine));
    i4_observer_answer(run->observer);
    const enum i4_exit status = report_stop(request, machine, stop);
    i4_replay_judge(request, &run->program, stop);
    if (delivered == I4_EXIT_INTERRUPTED)
        i4_answer_set(request, "status", json_string("interrupted"));
    return delivered == I4_EXIT_OK ? status : delivered;
}

static void add_comparison(struct i4_request *request, const struct i4_machine *machine)
{
    json_array_append_new(json_object_get(request->answer, "networks"),
                          json_pack("{so so}", "network", i4_json_text(machine->config.network),
                                    "stats", i4_json_stats(machine)));
}

static void show_networks(struct i4_request *request, const json_t *networks)
{
    i4_print_styled(request, I4_STYLE_BOLD, "%-24s %12s %12s %17s\n", "network", "route steps",
                    "clocks", "speed-up at most");
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *stats = json_object_get(json_array_get(networks, i), "stats");
        i4_print(request, "%-24s", i4_json_string_of(json_array_get(networks, i), "network"));
        if (json_is_null(json_object_get(stats, "route_steps")))
            i4_print(request, " %12s", "not costed");
        else
            i4_print(request, " %12" PRIu64, i4_json_count_of(stats, "route_steps"));
        i4_print(request, " %12" PRIu64 " %17.2f\n", i4_json_count_of(stats, "clocks"),
                 i4_json_float_of(stats, "speedup"));
    }
}

/* The program on each of several networks. The first machine is the program's own. */
struct comparison {
    const char *specs[MAX_NETWORKS];
    struct i4_machine *machines[MAX_NETWORKS];
    size_t count;
};

/* All are loaded before the first runs, since its --save may replace a file of --load. */
static enum i4_exit start_all(struct i4_request *request, struct i4_session_program *program,
                              struct comparison *comparison)
{
    struct i4_error error;
    if (!i4_setup_change_network(program->program, comparison->specs[0], &error))
        return i4_request_fail(request, &error);
    enum i4_exit status = i4_request_start_program(request, program);
    for (size_t i = 1; i < comparison->count && status == I4_EXIT_OK; i++) {
        struct i4_diagnostics repeated = {0};
        if (i4_setup_change_network(program->program, comparison->specs[i], &error))
            comparison->machines[i] =
                i4_setup_machine(&program->setup, program->program, &repeated, &error);
        i4_diagnostics_free(&repeated);
        status = comparison->machines[i] ? I4_EXIT_OK : i4_request_fail(request, &error);
    }
    return status;
}

/* A network changes only the costs, so only the first run shows or saves any. */
static enum i4_exit compare(struct i4_request *request, struct i4_session_program *program,
                            const struct comparison *comparison)
{
    const enum i4_exit status = run_once(request);
    if (status == I4_EXIT_REFUSED || status == I4_EXIT_INTERRUPTED)
        return status;
    i4_answer_set(request, "networks", json_array());
    add_comparison(request, program->machine);
    for (struct i4_machine *const *other = comparison->machines + 1;
         other < comparison->machines + comparison->count && *other; other++) {
        (*other)->interrupt = program->machine->interrupt;
        const enum i4_stop stop = i4_machine_run(*other, program->max_steps);
        if (stop == I4_STOP_INTERRUPTED || stop == I4_STOP_MEMORY) {
            i4_answer_set(request, "status", json_string(stop_name(stop)));
            return report_stop(request, *other, stop);
        }
        add_comparison(request, *other);
    }
    return status;
}

static enum i4_exit run_on_networks(struct i4_request *request, struct i4_session_program *program,
                                    char *list)
{
    struct comparison comparison = {0};
    for (char *rest = list; rest; comparison.count++) {
        if (comparison.count == MAX_NETWORKS)
            return i4_refuse(request, "--net: too many networks: the limit is %d", MAX_NETWORKS);
        comparison.specs[comparison.count] = rest;
        rest = strchr(rest, '/');
        if (rest)
            *rest++ = '\0';
    }
    for (size_t i = 0; i < request->given_count; i++)
        if (strcmp(request->given[i].option->name, "net") == 0)
            request->given[i].value = list;
    enum i4_exit status = i4_request_configure(request, program);
    if (status == I4_EXIT_OK)
        status = i4_request_assemble(request, program);
    if (status == I4_EXIT_OK)
        status = start_all(request, program, &comparison);
    if (status == I4_EXIT_OK)
        status = compare(request, program, &comparison);
    for (size_t i = 1; i < comparison.count; i++)
        i4_machine_free(comparison.machines[i]);
    return status;
}

static void free_run(void *state)
{
    struct run *run = state;
    i4_observer_free(run->observer);
    i4_request_close_program(&run->program);
    free(run);
}

static enum i4_exit run(struct i4_request *request)
{
    struct run *run = calloc(1, sizeof *run);
    if (!run)
        return i4_refuse(request, "out of memory");
    request->state = run;
    request->free_state = free_run;
    const char *networks = i4_option_value(request, "net");
    if (networks && strchr(networks, '/')) {
        char *list = strdup(networks);
        const enum i4_exit status = list ? run_on_networks(request, &run->program, list)
                                         : i4_refuse(request, "out of memory");
        free(list);
        return status;
    }
    run->program.is_only_machine = true;
    const enum i4_exit status = i4_request_open_program(request, &run->program);
    return status == I4_EXIT_OK ? run_once(request) : status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    const struct run *run = request->state;
    const json_t *networks = json_object_get(answer, "networks");
    i4_print(request, "%s", i4_json_string_of(answer, "output"));
    if (!networks && !i4_option_value(request, "dump") && !saves_to_standard_output(request))
        show_written(request, run->program.machine);
    i4_show_dumps(request, run->program.machine);
    i4_observer_render(run->observer, answer);
    if (networks)
        show_networks(request, networks);
}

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
    .options = {i4_machine_options, i4_data_options, i4_observe_options},
    .run = run,
    .render = render,
};
