/* --net a/b/c: the same program on each of several networks. */
#include "commands/run/run.h"
#include "machine/router.h"

/* The first machine is the program's own. */
struct comparison {
    const char *specs[I4_MAX_COMPARED_NETWORKS];
    struct i4_machine *machines[I4_MAX_COMPARED_NETWORKS];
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
        if (comparison->machines[i])
            i4_network_add_notes(i4_router_network(comparison->machines[i]->router),
                                 &request->diagnostics);
        status = comparison->machines[i] ? I4_EXIT_OK : i4_request_fail(request, &error);
    }
    return status;
}

static void add_run(struct i4_request *request, const struct i4_machine *machine, enum i4_stop stop)
{
    const json_t *baseline = json_object_get(request->answer, "baseline");
    json_t *run = json_pack("{so ss so so}", "network", i4_json_text(machine->config.network),
                            "status", i4_stop_name(stop), "machine",
                            i4_json_config(&machine->config), "stats", i4_json_stats(machine));
    if (baseline && stop == I4_STOP_HALT)
        i4_json_add_speedup(run, baseline, machine->config.pes);
    json_array_append_new(json_object_get(request->answer, "networks"), run);
}

/* A network changes only the costs, so only the first run shows or saves any. */
static enum i4_exit compare(struct i4_request *request, const struct i4_session_program *program,
                            const struct comparison *comparison)
{
    const enum i4_exit status = i4_run_once(request);
    if (status == I4_EXIT_REFUSED || status == I4_EXIT_INTERRUPTED || !request->has_results)
        return status;
    i4_answer_set(request, "networks", json_array());
    add_run(request, program->machine,
            status == I4_EXIT_FAULT   ? I4_STOP_FAULT
            : status == I4_EXIT_LIMIT ? I4_STOP_BUDGET
                                      : I4_STOP_HALT);
    for (struct i4_machine *const *other = comparison->machines + 1;
         other < comparison->machines + comparison->count && *other; other++) {
        const enum i4_stop stop = i4_run_quietly(*other, program->max_steps);
        if (stop == I4_STOP_INTERRUPTED || stop == I4_STOP_MEMORY) {
            i4_answer_set(request, "status", json_string(i4_stop_name(stop)));
            return i4_run_report_stop(request, *other, stop);
        }
        add_run(request, *other, stop);
    }
    return status;
}

static enum i4_exit run_list(struct i4_request *request, char *list)
{
    struct i4_session_program *program = &((struct i4_run_state *)request->state)->program;
    struct comparison comparison = {0};
    for (char *rest = list; rest; comparison.count++) {
        if (comparison.count == I4_MAX_COMPARED_NETWORKS)
            return i4_refuse(request, "--net: too many networks: the limit is %d",
                             I4_MAX_COMPARED_NETWORKS);
        comparison.specs[comparison.count] = rest;
        char *end = rest + i4_network_spec_length(rest);
        rest = *end ? end + 1 : NULL;
        *end = '\0';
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

bool i4_run_names_networks(const struct i4_request *request)
{
    const char *list = i4_option_value(request, "net");
    return list && list[i4_network_spec_length(list)];
}

enum i4_exit i4_run_networks(struct i4_request *request)
{
    struct i4_run_state *state = request->state;
    i4_text_add(&state->networks, i4_option_value(request, "net"));
    return state->networks.failed ? i4_refuse(request, "out of memory")
                                  : run_list(request, state->networks.bytes);
}
