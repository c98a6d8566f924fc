/* illiac net collective */
#include "sim/collective.h"

#include <stdlib.h>

#include "commands/net/net.h"
#include "commands/sim/sim.h"

enum { MAX_SIZES = 32 };

static const struct i4_option options[] = {
    {"algorithm", "A[,A…]",
     "linear, tree (default), ring, recursive-doubling; on dragonflies aware-ring, llf, "
     "llf-forest, glf",
     0},
    {"flits", "F[,F…]", "of each rank's block, or of the vector that is reduced (default 16)", 0},
    {"root", "RANK", "that gives or gets the data (default 0)", 0},
    {"overhead", "CYCLES", "a sender is busy this long for each message (default 0)", 0},
    {"segment", "FLITS", "pipeline longer blocks in pieces of at most this length", 0},
    {0},
};

struct comparison {
    struct i4_sim_request sim;
    struct i4_collective collective;
    struct i4_choices algorithms;
    uint32_t sizes[MAX_SIZES];
    size_t size_count;
    uint32_t overhead;
    struct i4_job jobs[I4_SIM_MAX_CHOICES]; /* for each placement */
    struct i4_recorder recorder;
    struct i4_monitor monitor;
    json_t *results;
};

struct trial {
    const struct i4_model *model;
    size_t placement; /* its place in the list */
    struct i4_collective collective;
};

/* ---- Options ---- */

static bool read_sizes(struct i4_request *request, struct comparison *comparison)
{
    const char *text = i4_option_value(request, "flits");
    for (text = text ? text : "16"; text;) {
        char number[2 * I4_NUMBER_SIZE] = "";
        const size_t length = strcspn(text, ",");
        uint64_t size = 0;
        struct i4_error error;
        memcpy(number, text, I4_MIN(length, sizeof number - 1));
        if (!i4_count_parse(number, 1, I4_COLLECTIVE_MAX_FLITS, &size, &error) ||
            (comparison->size_count == MAX_SIZES &&
             !i4_fail(&error, "give at most %d sizes", MAX_SIZES))) {
            i4_error_prefix(&error, "--flits");
            return i4_sim_fail(request, &error);
        }
        comparison->sizes[comparison->size_count++] = (uint32_t)size;
        text = text[length] ? text + length + 1 + strspn(text + length + 1, " ") : NULL;
    }
    return true;
}

static bool read_collective(struct i4_request *request, struct comparison *comparison)
{
    struct i4_error error;
    unsigned operation = 0;
    uint64_t root = 0;
    uint64_t overhead = 0;
    uint64_t segment = 0;
    if (!i4_sim_choose(i4_operation_names, "operation", request->arguments[1], &operation, &error))
        return i4_sim_fail(request, &error);
    if (!i4_sim_choices(request, "algorithm", i4_algorithm_names, "algorithm",
                        operation == I4_OPERATION_ALLTOALL ? I4_ALGORITHM_LINEAR
                                                           : I4_ALGORITHM_TREE,
                        &comparison->algorithms) ||
        !read_sizes(request, comparison) ||
        !i4_option_count(request, "root", 0, UINT32_MAX, &root) ||
        !i4_option_count(request, "overhead", 0, I4_SIM_MAX_CYCLES, &overhead) ||
        !i4_option_count(request, "segment", 1, I4_COLLECTIVE_MAX_FLITS, &segment))
        return false;
    comparison->collective = (struct i4_collective){
        (enum i4_operation)operation, .root = (uint32_t)root, .segment = (uint32_t)segment};
    comparison->overhead = (uint32_t)overhead;
    if (operation != I4_OPERATION_BARRIER)
        return true;
    comparison->sizes[0] = 1;
    return i4_sim_exclude(request, (const char *const[]){"flits", "segment", NULL}, "a barrier");
}

static bool open_comparison(struct i4_request *request, struct comparison *comparison)
{
    struct i4_sim_request *sim = &comparison->sim;
    struct i4_error error;
    uint64_t seed = 1;
    if (!i4_option_count(request, "seed", 0, UINT64_MAX, &seed) ||
        !i4_sim_open(request, request->arguments[0], seed, sim) ||
        !read_collective(request, comparison))
        return false;
    for (size_t i = 0; i < sim->placements.count; i++)
        if (!i4_job_open(&comparison->jobs[i], sim->network, sim->ranks,
                         (enum i4_placement)sim->placements.items[i], seed, &error))
            return i4_sim_fail(request, &error);
    return true;
}

/* ---- Running ---- */

static size_t count_trials(const struct comparison *comparison)
{
    return comparison->size_count * comparison->algorithms.count * comparison->sim.routings.count *
           comparison->sim.placements.count;
}

static struct trial trial_at(const struct comparison *comparison, size_t number)
{
    const struct i4_sim_request *sim = &comparison->sim;
    struct trial trial = {.placement = number % sim->placements.count,
                          .collective = comparison->collective};
    number /= sim->placements.count;
    trial.model = sim->models[number % sim->routings.count];
    number /= sim->routings.count;
    trial.collective.algorithm =
        (enum i4_algorithm)comparison->algorithms.items[number % comparison->algorithms.count];
    trial.collective.length = comparison->sizes[number / comparison->algorithms.count];
    return trial;
}

static json_t *json_result(const struct comparison *comparison, struct trial trial,
                           const struct i4_schedule *schedule, const struct i4_sim_outcome *outcome,
                           bool verified)
{
    const struct i4_sim_settings *settings = &trial.model->settings;
    json_t *result = json_pack(
        "{ss ss ss si si so so so so so sb sb}", "algorithm",
        i4_algorithm_names[trial.collective.algorithm], "routing",
        i4_routing_names[settings->routing], "placement",
        i4_placement_names[comparison->sim.placements.items[trial.placement]], "vcs",
        (int)settings->vcs, "block_flits", (int)trial.collective.length, "cycles",
        i4_json_count(outcome->cycles), "messages", i4_json_count(schedule->count), "flits",
        i4_json_count(schedule->units), "global_flits", i4_json_count(outcome->global_flits),
        "flit_hops", i4_json_count(outcome->flit_hops), "verified", verified, "deadlock",
        outcome->deadlock.count > 0);
    const struct i4_sim_units units = i4_sim_units(comparison->sim.network);
    if (units.flit_bytes)
        json_object_set_new(result, "time_us",
                            json_real((double)outcome->cycles * units.microseconds));
    if (outcome->deadlock.count > 0)
        json_object_set_new(result, "deadlock_cycle", i4_sim_json_deadlock(&outcome->deadlock));
    return result;
}

static enum i4_exit run_trial(struct i4_request *request, const struct comparison *comparison,
                              struct trial trial)
{
    struct i4_schedule schedule;
    struct i4_sim_outcome outcome = {0};
    struct i4_error error;
    bool verified = false;
    enum i4_exit status = I4_EXIT_INTERRUPTED;
    if (!i4_schedule_open(&schedule, &comparison->jobs[trial.placement], trial.collective,
                          &error) ||
        !i4_schedule_run(&schedule, trial.model, comparison->overhead, &comparison->monitor,
                         &outcome, &verified, &error)) {
        status = i4_request_fail(request, &error);
    } else if (!outcome.interrupted) {
        json_array_append_new(comparison->results,
                              json_result(comparison, trial, &schedule, &outcome, verified));
        status = outcome.deadlock.count ? I4_EXIT_FAULT : verified ? I4_EXIT_OK : I4_EXIT_WRONG;
        if (!i4_sim_save_detail(request, &comparison->recorder, &outcome))
            status = I4_EXIT_REFUSED;
    }
    free(outcome.deadlock.channels);
    i4_schedule_close(&schedule);
    return status;
}

static enum i4_exit run_trials(struct i4_request *request, struct comparison *comparison)
{
    const size_t count = count_trials(comparison);
    if (!i4_sim_open_detail(request, comparison->sim.models[0], count, &comparison->recorder,
                            &comparison->monitor.watcher))
        return I4_EXIT_REFUSED;
    comparison->monitor.interrupt = i4_catch_interrupt();
    enum i4_exit worst = I4_EXIT_OK;
    for (size_t i = 0; i < count && worst != I4_EXIT_REFUSED && worst != I4_EXIT_INTERRUPTED; i++) {
        i4_progress("simulating", i, count);
        const enum i4_exit status = run_trial(request, comparison, trial_at(comparison, i));
        worst = status == I4_EXIT_REFUSED || status > worst ? status : worst;
    }
    i4_progress("simulating", count, count);
    return worst;
}

static json_t *json_settings(const struct comparison *comparison)
{
    const struct i4_collective *collective = &comparison->collective;
    json_t *settings = i4_sim_json_settings(&comparison->sim);
    json_t *sizes = json_array();
    for (size_t i = 0; i < comparison->size_count; i++)
        json_array_append_new(sizes, json_integer(comparison->sizes[i]));
    json_object_set_new(settings, "operation",
                        json_string(i4_operation_names[collective->operation]));
    json_object_set_new(settings, "flits", json_integer(comparison->sizes[0]));
    json_object_set_new(settings, "sizes", sizes);
    json_object_set_new(settings, "root", json_integer(collective->root));
    json_object_set_new(settings, "overhead", json_integer(comparison->overhead));
    json_object_set_new(settings, "segment",
                        collective->segment ? json_integer(collective->segment) : json_null());
    return settings;
}

static enum i4_exit compare(struct i4_request *request, struct comparison *comparison)
{
    const enum i4_exit status = run_trials(request, comparison);
    json_t *results = comparison->results;
    if (status == I4_EXIT_REFUSED)
        return status;
    if (count_trials(comparison) == 1)
        json_object_update(request->answer, json_array_get(results, 0));
    if (status == I4_EXIT_FAULT)
        i4_answer_set(request, "status", json_string("deadlock"));
    i4_answer_set(request, "settings", json_settings(comparison));
    i4_answer_set(request, "results", json_incref(results));
    if (json_array_size(results) == 0) /* an interrupt has left nothing for the files */
        return status;
    const bool has_table = i4_request_save(request, "csv", i4_sim_collectives_csv);
    return i4_request_save(request, "plot", i4_sim_plot_collectives) && has_table ? status
                                                                                  : I4_EXIT_REFUSED;
}

static enum i4_exit run(struct i4_request *request)
{
    struct comparison comparison = {.results = json_array()};
    const enum i4_exit status =
        open_comparison(request, &comparison) ? compare(request, &comparison) : I4_EXIT_REFUSED;
    for (size_t i = 0; i < I4_SIM_MAX_CHOICES; i++)
        i4_job_close(&comparison.jobs[i]);
    json_decref(comparison.results);
    i4_recorder_close(&comparison.recorder);
    i4_sim_close(&comparison.sim);
    return status;
}

/* ---- Text ---- */

static void print_result(struct i4_request *request, const json_t *result, int width)
{
    i4_print(request, "%-*s%-12s%-12s%10.0f%10.0f%14.0f", width,
             i4_json_string_of(result, "algorithm"), i4_json_string_of(result, "routing"),
             i4_json_string_of(result, "placement"), i4_sim_number(result, "cycles"),
             i4_sim_number(result, "messages"), i4_sim_number(result, "global_flits"));
    if (json_object_get(result, "time_us"))
        i4_print(request, "%10.2f", i4_sim_number(result, "time_us"));
    if (i4_sim_flag(result, "verified"))
        i4_print_styled(request, I4_STYLE_GOOD, "  verified\n");
    else
        i4_print_styled(request, I4_STYLE_BAD, "  NOT verified\n");
    if (json_object_get(result, "deadlock_cycle"))
        i4_sim_print_deadlock(request, result);
}

static void print_heading(struct i4_request *request, const json_t *settings, bool has_sizes)
{
    const char *operation = i4_json_string_of(settings, "operation");
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(settings, "network"));
    i4_print(request, ", %s", operation);
    if (!has_sizes && strcmp(operation, i4_operation_names[I4_OPERATION_BARRIER]) != 0)
        i4_print(request, " of %.0f flits", i4_sim_number(settings, "flits"));
    i4_print(request, " among %.0f ranks", i4_sim_number(settings, "ranks"));
    if (i4_sim_number(settings, "segment") > 0)
        i4_print(request, ", in segments of %.0f", i4_sim_number(settings, "segment"));
    if (i4_sim_number(settings, "overhead") > 0)
        i4_print(request, ", overhead %.0f", i4_sim_number(settings, "overhead"));
    i4_print(request, "\n");
    i4_sim_print_routers(request, settings);
}

static void render(struct i4_request *request, const json_t *answer)
{
    const json_t *settings = json_object_get(answer, "settings");
    const json_t *results = json_object_get(answer, "results");
    const bool has_sizes = json_array_size(json_object_get(settings, "sizes")) > 1;
    size_t width = 12;
    for (size_t i = 0; i < json_array_size(results); i++)
        width =
            I4_MAX(width, 2 + strlen(i4_json_string_of(json_array_get(results, i), "algorithm")));
    print_heading(request, settings, has_sizes);
    i4_print_styled(request, I4_STYLE_BOLD, "\n%s%-*s%-12s%-12s%10s%10s%14s%s\n",
                    has_sizes ? "     flits  " : "", (int)width, "algorithm", "routing",
                    "placement", "cycles", "messages", "global flits",
                    json_object_get(settings, "cycle_us") ? "        µs" : "");
    for (size_t i = 0; i < json_array_size(results); i++) {
        if (has_sizes)
            i4_print(request, "%10.0f  ", i4_sim_number(json_array_get(results, i), "block_flits"));
        print_result(request, json_array_get(results, i), (int)width);
    }
}

const struct i4_command i4_net_collective_command = {
    .name = "collective",
    .arguments = "NET OPERATION",
    .summary = "time a broadcast, a reduction or another collective",
    .details = "OPERATION is broadcast, scatter, gather, allgather, reduce, allreduce, alltoall\n"
               "or barrier. The data is followed, and the result is verified if every rank ends\n"
               "with what it should.",
    .example = "illiac net collective dragonfly:2,4,2 broadcast --algorithm tree,glf --flits 16",
    .min_arguments = 2,
    .max_arguments = 2,
    .options = {options, i4_network_options, i4_sim_router_options, i4_sim_job_options,
                i4_sim_output_options, i4_sim_detail_options},
    .run = run,
    .render = render,
};
