/* illiac net collective */
#include <stdlib.h>

#include "base/array.h"
#include "cli/sim/sim.h"
#include "sim/collective.h"

static const struct cli_option options[] = {
    {"algorithm", "A[,A…]",
     "linear, tree (default), ring; on dragonflies aware-ring, llf, llf-forest, glf", 0},
    {"flits", "F", "of each rank's block, or of the vector that is reduced (default 16)", 0},
    {"root", "RANK", "that gives or gets the data (default 0)", 0},
    {0},
};

/* The columns of the CSV. */
static const char *const keys[] = {"algorithm", "routing", "placement",    "cycles",
                                   "messages",  "flits",   "global_flits", "flit_hops",
                                   "verified",  "deadlock"};

struct trial {
    const struct i4_model *model;
    const struct i4_job *job;
    unsigned placement;
    struct i4_collective collective;
};

static json_t *json_result(struct trial trial, const struct i4_schedule *schedule,
                           const struct i4_outcome *outcome, bool verified)
{
    json_t *result = json_pack(
        "{ss ss ss sI sI sI so so sb sb}", "algorithm",
        i4_algorithm_names[trial.collective.algorithm], "routing",
        i4_routing_names[trial.model->settings.routing], "placement",
        i4_placement_names[trial.placement], "cycles", (json_int_t)outcome->cycles, "messages",
        (json_int_t)schedule->count, "flits", (json_int_t)schedule->flits, "global_flits",
        cli_json_count(outcome->global_flits), "flit_hops", cli_json_count(outcome->flit_hops),
        "verified", verified, "deadlock", outcome->deadlock.count > 0);
    const struct i4_sim_units units = i4_sim_units(trial.job->network);
    if (units.flit_bytes)
        json_object_set_new(result, "time_us", json_real(outcome->cycles * units.microseconds));
    if (outcome->deadlock.count > 0)
        json_object_set_new(result, "deadlock_cycle", cli_sim_json_deadlock(&outcome->deadlock));
    return result;
}

static enum cli_exit run_trial(struct cli *cli, struct trial trial, json_t *results)
{
    const struct i4_monitor monitor = {.interrupt = cli_catch_interrupt()};
    struct i4_schedule schedule;
    struct i4_outcome outcome = {0};
    struct i4_error error;
    bool verified = false;
    enum cli_exit status = CLI_INTERRUPTED;
    if (!i4_schedule_open(&schedule, trial.job, trial.collective, &error) ||
        !i4_schedule_run(&schedule, trial.model, &monitor, &outcome, &verified, &error)) {
        status = cli_fail(cli, &error);
    } else if (!outcome.interrupted) {
        json_array_append_new(results, json_result(trial, &schedule, &outcome, verified));
        status = outcome.deadlock.count ? CLI_FAULT : verified ? CLI_OK : CLI_WRONG;
    }
    free(outcome.deadlock.channels);
    i4_schedule_close(&schedule);
    return status;
}

static enum cli_exit run_trials(struct cli *cli, const struct cli_sim_request *request,
                                struct i4_collective collective,
                                const struct cli_choices *algorithms, json_t *results)
{
    const size_t placements = request->placements.count;
    const size_t series = request->routings.count * placements;
    const size_t count = algorithms->count * series;
    enum cli_exit worst = CLI_OK;
    for (size_t i = 0; i < count && worst != CLI_REFUSED && worst != CLI_INTERRUPTED; i++) {
        cli_progress("simulating", i, count);
        collective.algorithm = (enum i4_algorithm)algorithms->items[i / series];
        const struct trial trial = {request->models[i % series / placements],
                                    &request->jobs[i % placements],
                                    request->placements.items[i % placements], collective};
        const enum cli_exit status = run_trial(cli, trial, results);
        worst = status == CLI_REFUSED || status > worst ? status : worst;
    }
    cli_progress("simulating", count, count);
    return worst;
}

static void print_result(struct cli *cli, json_t *result)
{
    cli_print(cli, "%-12s%-12s%-12s%10.0f%10.0f%14.0f", cli_sim_string(result, "algorithm"),
              cli_sim_string(result, "routing"), cli_sim_string(result, "placement"),
              cli_sim_number(result, "cycles"), cli_sim_number(result, "messages"),
              cli_sim_number(result, "global_flits"));
    if (json_object_get(result, "time_us"))
        cli_print(cli, "%10.2f", cli_sim_number(result, "time_us"));
    if (json_is_true(json_object_get(result, "verified")))
        cli_print_styled(cli, CLI_GOOD, "  verified\n");
    else
        cli_print_styled(cli, CLI_BAD, "  NOT verified\n");
    if (json_object_get(result, "deadlock_cycle"))
        cli_sim_print_deadlock(cli, result);
}

static void print_results(struct cli *cli, json_t *settings, json_t *results)
{
    cli_print_styled(cli, CLI_BOLD, "%s", cli_sim_string(settings, "network"));
    cli_print(cli, ", %s of %.0f flits among %.0f ranks\n", cli_sim_string(settings, "operation"),
              cli_sim_number(settings, "flits"), cli_sim_number(settings, "ranks"));
    cli_sim_print_routers(cli, settings);
    cli_print_styled(cli, CLI_BOLD, "\n%-12s%-12s%-12s%10s%10s%14s%s\n", "algorithm", "routing",
                     "placement", "cycles", "messages", "global flits",
                     json_object_get(settings, "cycle_us") ? "        µs" : "");
    for (size_t i = 0; i < json_array_size(results); i++)
        print_result(cli, json_array_get(results, i));
}

static void add_csv(json_t *answer, struct i4_text *csv)
{
    json_t *results = json_object_get(answer, "results");
    for (size_t i = 0; i < I4_COUNT(keys); i++)
        i4_text_printf(csv, "%s%c", keys[i], i + 1 < I4_COUNT(keys) ? ',' : '\n');
    for (size_t row = 0; row < json_array_size(results); row++) {
        for (size_t i = 0; i < I4_COUNT(keys); i++) {
            cli_sim_add_cell(json_object_get(json_array_get(results, row), keys[i]), csv);
            i4_text_add(csv, i + 1 < I4_COUNT(keys) ? "," : "\n");
        }
    }
}

static enum cli_exit compare(struct cli *cli, const struct cli_sim_request *request)
{
    struct cli_choices algorithms;
    struct i4_error error;
    unsigned operation = 0;
    uint64_t flits = 16;
    uint64_t root = 0;
    if (!i4_sim_choose(i4_operation_names, "operation", cli->arguments[1], &operation, &error))
        return cli_fail(cli, &error);
    if (!cli_sim_choices(cli, "algorithm", i4_algorithm_names, "algorithm", I4_ALGORITHM_TREE,
                         &algorithms) ||
        !cli_count(cli, "flits", 1, I4_COLLECTIVE_MAX_FLITS, &flits) ||
        !cli_count(cli, "root", 0, UINT32_MAX, &root))
        return CLI_REFUSED;
    const struct i4_collective collective = {(enum i4_operation)operation, I4_ALGORITHM_TREE,
                                             (uint32_t)flits, (uint32_t)root};
    json_t *results = json_array();
    const enum cli_exit status = run_trials(cli, request, collective, &algorithms, results);
    if (status == CLI_REFUSED) {
        json_decref(results);
        return status;
    }
    json_t *settings = cli_sim_json_settings(request);
    json_object_set_new(settings, "operation", json_string(i4_operation_names[operation]));
    json_object_set_new(settings, "flits", cli_json_count(flits));
    json_object_set_new(settings, "root", cli_json_count(root));
    print_results(cli, settings, results);
    if (json_array_size(results) == 1)
        json_object_update(cli->answer, json_array_get(results, 0));
    if (status == CLI_FAULT)
        cli_answer(cli, "status", json_string("deadlock"));
    cli_answer(cli, "settings", settings);
    cli_answer(cli, "results", results);
    return cli_sim_save(cli, "csv", add_csv) && cli_sim_save(cli, "plot", cli_sim_plot_collectives)
               ? status
               : CLI_REFUSED;
}

static enum cli_exit run(struct cli *cli)
{
    struct cli_sim_request request = {0};
    const enum cli_exit status = cli_sim_open(cli, &request) ? compare(cli, &request) : CLI_REFUSED;
    cli_sim_close(&request);
    return status;
}

const struct cli_command cli_net_collective_command = {
    .name = "collective",
    .arguments = "NET OPERATION",
    .summary = "time a broadcast, a reduction or another collective",
    .details = "OPERATION is broadcast, scatter, gather, allgather, reduce or allreduce. The data\n"
               "is followed, and the result is verified if every rank ends with what it should.",
    .example = "illiac net collective dragonfly:2,4,2 broadcast --algorithm tree,glf --flits 16",
    .least_arguments = 2,
    .most_arguments = 2,
    .options = {options, cli_sim_router_options, cli_sim_job_options, cli_sim_output_options},
    .run = run,
};
