/* illiac net collective */
#include <stdlib.h>

#include "base/array.h"
#include "commands/sim/sim.h"
#include "sim/collective.h"

static const struct i4_option options[] = {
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
        (json_int_t)schedule->count, "flits", (json_int_t)schedule->units, "global_flits",
        i4_json_count(outcome->global_flits), "flit_hops", i4_json_count(outcome->flit_hops),
        "verified", verified, "deadlock", outcome->deadlock.count > 0);
    const struct i4_sim_units units = i4_sim_units(trial.job->network);
    if (units.flit_bytes)
        json_object_set_new(result, "time_us",
                            json_real((double)outcome->cycles * units.microseconds));
    if (outcome->deadlock.count > 0)
        json_object_set_new(result, "deadlock_cycle", i4_sim_json_deadlock(&outcome->deadlock));
    return result;
}

static enum i4_exit run_trial(struct i4_request *request, struct trial trial, json_t *results)
{
    const struct i4_monitor monitor = {.interrupt = i4_catch_interrupt()};
    struct i4_schedule schedule;
    struct i4_outcome outcome = {0};
    struct i4_error error;
    bool verified = false;
    enum i4_exit status = I4_EXIT_INTERRUPTED;
    if (!i4_schedule_open(&schedule, trial.job, trial.collective, &error) ||
        !i4_schedule_run(&schedule, trial.model, 0, &monitor, &outcome, &verified, &error)) {
        status = i4_request_fail(request, &error);
    } else if (!outcome.interrupted) {
        json_array_append_new(results, json_result(trial, &schedule, &outcome, verified));
        status = outcome.deadlock.count ? I4_EXIT_FAULT : verified ? I4_EXIT_OK : I4_EXIT_WRONG;
    }
    free(outcome.deadlock.channels);
    i4_schedule_close(&schedule);
    return status;
}

static enum i4_exit run_trials(struct i4_request *request, const struct i4_sim_request *sim,
                               struct i4_collective collective, const struct i4_choices *algorithms,
                               json_t *results)
{
    const size_t placements = sim->placements.count;
    const size_t series = sim->routings.count * placements;
    const size_t count = algorithms->count * series;
    enum i4_exit worst = I4_EXIT_OK;
    for (size_t i = 0; i < count && worst != I4_EXIT_REFUSED && worst != I4_EXIT_INTERRUPTED; i++) {
        i4_progress("simulating", i, count);
        collective.algorithm = (enum i4_algorithm)algorithms->items[i / series];
        const struct trial trial = {sim->models[i % series / placements],
                                    &sim->jobs[i % placements],
                                    sim->placements.items[i % placements], collective};
        const enum i4_exit status = run_trial(request, trial, results);
        worst = status == I4_EXIT_REFUSED || status > worst ? status : worst;
    }
    i4_progress("simulating", count, count);
    return worst;
}

static void print_result(struct i4_request *request, json_t *result, int width)
{
    i4_print(request, "%-*s%-12s%-12s%10.0f%10.0f%14.0f", width, i4_sim_string(result, "algorithm"),
             i4_sim_string(result, "routing"), i4_sim_string(result, "placement"),
             i4_sim_number(result, "cycles"), i4_sim_number(result, "messages"),
             i4_sim_number(result, "global_flits"));
    if (json_object_get(result, "time_us"))
        i4_print(request, "%10.2f", i4_sim_number(result, "time_us"));
    if (json_is_true(json_object_get(result, "verified")))
        i4_print_styled(request, I4_STYLE_GOOD, "  verified\n");
    else
        i4_print_styled(request, I4_STYLE_BAD, "  NOT verified\n");
    if (json_object_get(result, "deadlock_cycle"))
        i4_sim_print_deadlock(request, result);
}

static void print_results(struct i4_request *request, json_t *settings, json_t *results)
{
    int width = 12;
    for (size_t i = 0; i < json_array_size(results); i++)
        width =
            I4_MAX(width, 2 + (int)strlen(i4_sim_string(json_array_get(results, i), "algorithm")));
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_sim_string(settings, "network"));
    i4_print(request, ", %s of %.0f flits among %.0f ranks\n", i4_sim_string(settings, "operation"),
             i4_sim_number(settings, "flits"), i4_sim_number(settings, "ranks"));
    i4_sim_print_routers(request, settings);
    i4_print_styled(request, I4_STYLE_BOLD, "\n%-*s%-12s%-12s%10s%10s%14s%s\n", width, "algorithm",
                    "routing", "placement", "cycles", "messages", "global flits",
                    json_object_get(settings, "cycle_us") ? "        µs" : "");
    for (size_t i = 0; i < json_array_size(results); i++)
        print_result(request, json_array_get(results, i), width);
}

static void add_csv(json_t *answer, struct i4_text *csv)
{
    json_t *results = json_object_get(answer, "results");
    for (size_t i = 0; i < I4_COUNT(keys); i++)
        i4_text_printf(csv, "%s%c", keys[i], i + 1 < I4_COUNT(keys) ? ',' : '\n');
    for (size_t row = 0; row < json_array_size(results); row++) {
        for (size_t i = 0; i < I4_COUNT(keys); i++) {
            i4_sim_add_cell(json_object_get(json_array_get(results, row), keys[i]), csv);
            i4_text_add(csv, i + 1 < I4_COUNT(keys) ? "," : "\n");
        }
    }
}

static enum i4_exit compare(struct i4_request *request, const struct i4_sim_request *sim)
{
    struct i4_choices algorithms;
    struct i4_error error;
    unsigned operation = 0;
    uint64_t flits = 16;
    uint64_t root = 0;
    if (!i4_sim_choose(i4_operation_names, "operation", request->arguments[1], &operation, &error))
        return i4_request_fail(request, &error);
    if (!i4_sim_choices(request, "algorithm", i4_algorithm_names, "algorithm", I4_ALGORITHM_TREE,
                        &algorithms) ||
        !i4_option_count(request, "flits", 1, I4_COLLECTIVE_MAX_FLITS, &flits) ||
        !i4_option_count(request, "root", 0, UINT32_MAX, &root))
        return I4_EXIT_REFUSED;
    const struct i4_collective collective = {(enum i4_operation)operation, I4_ALGORITHM_TREE,
                                             (uint32_t)flits, (uint32_t)root, 0};
    json_t *results = json_array();
    const enum i4_exit status = run_trials(request, sim, collective, &algorithms, results);
    if (status == I4_EXIT_REFUSED) {
        json_decref(results);
        return status;
    }
    json_t *settings = i4_sim_json_settings(sim);
    json_object_set_new(settings, "operation", json_string(i4_operation_names[operation]));
    json_object_set_new(settings, "flits", i4_json_count(flits));
    json_object_set_new(settings, "root", i4_json_count(root));
    print_results(request, settings, results);
    if (json_array_size(results) == 1)
        json_object_update(request->answer, json_array_get(results, 0));
    if (status == I4_EXIT_FAULT)
        i4_answer_set(request, "status", json_string("deadlock"));
    i4_answer_set(request, "settings", settings);
    i4_answer_set(request, "results", results);
    return i4_sim_save(request, "csv", add_csv) &&
                   i4_sim_save(request, "plot", i4_sim_plot_collectives)
               ? status
               : I4_EXIT_REFUSED;
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_sim_request sim = {0};
    const enum i4_exit status =
        i4_sim_open(request, &sim) ? compare(request, &sim) : I4_EXIT_REFUSED;
    i4_sim_close(&sim);
    return status;
}

const struct i4_command i4_net_collective_command = {
    .name = "collective",
    .arguments = "NET OPERATION",
    .summary = "time a broadcast, a reduction or another collective",
    .details = "OPERATION is broadcast, scatter, gather, allgather, reduce or allreduce. The data\n"
               "is followed, and the result is verified if every rank ends with what it should.",
    .example = "illiac net collective dragonfly:2,4,2 broadcast --algorithm tree,glf --flits 16",
    .min_arguments = 2,
    .max_arguments = 2,
    .options = {options, i4_sim_router_options, i4_sim_job_options, i4_sim_output_options},
    .run = run,
};
