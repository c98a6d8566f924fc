/* illiac net sim */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "commands/sim/sim.h"
#include "host/system.h"
#include "net/function.h"
#include "sim/bound.h"
#include "sim/sweep.h"

enum { MAX_LOADS = 1000, MAX_TRACE_BYTES = 256 << 20, PLACEMENTS = I4_PLACEMENT_RANDOM + 1 };

static const struct i4_option options[] = {
    {"traffic", "PATTERN",
     "uniform (default), bitcomp, tornado, neighbor, hotspot[:RANK[,SHARE]], next-group, a "
     "function such as transpose, or a file of cycle,source,destination,flits rows",
     0},
    {"load", "L[,L…]", "flits a cycle from each terminal; FROM:TO:STEP is a range", 0},
    {"saturation", NULL, "search for the highest load that is carried", 0},
    {"message", "SRC,DST", "follow one packet through the idle network", 0},
    {"warmup", "CYCLES", "before the measurement (default 1000)", 0},
    {"cycles", "CYCLES", "of the measurement (default 4000)", 0},
    {"jobs", "J", "runs at a time (default: one for each processor)", 0},
    {"shard", "I/N", "do the I-th of N parts, from 1; 'net merge' joins their --json answers", 0},
    {0},
};

struct sweep {
    const struct i4_sim_request *sim;
    const char *pattern;
    struct i4_trace trace; /* empty, unless the pattern names one */
    struct i4_traffic traffics[PLACEMENTS];
    double loads[MAX_LOADS];
    size_t load_count;
    bool searches;
    uint64_t threads;
    uint64_t shard; /* from 1 */
    uint64_t shards;
    size_t whole_count; /* the tasks of all the shards */
    struct i4_task *tasks;
    size_t count;
};

/* ---- Options ---- */

static bool read_load(const char **text, double *load)
{
    char *end = NULL;
    *load = strtod(*text, &end);
    *text = end;
    return *load > 0 && *load <= 1;
}

/* One load or one range. */
static bool add_loads(struct sweep *sweep, const char **text, struct i4_error *error)
{
    const char *start = *text;
    double from = 0;
    bool is_valid = read_load(text, &from);
    double to = from;
    double step = 1;
    const bool is_range = is_valid && **text == ':';
    if (is_range) {
        ++*text;
        is_valid =
            read_load(text, &to) && to >= from && *(*text)++ == ':' && read_load(text, &step);
    }
    if (!is_valid || (**text != ',' && **text != '\0'))
        return i4_fail(error,
                       "'%.*s' is not a load above 0 and at most 1, or a range such as 0.1:0.5:0.1",
                       (int)strcspn(start, ","), start);
    const double steps = floor((to - from) / step + 1e-9);
    if (steps >= (double)(MAX_LOADS - sweep->load_count))
        return i4_fail(error, "a sweep may have at most %d loads", MAX_LOADS);
    sweep->loads[sweep->load_count++] = from;
    for (unsigned i = 1; i <= (unsigned)steps; i++) /* 0.1 + 2 × 0.1 is to be 0.3 */
        sweep->loads[sweep->load_count++] = fmin(to, round((from + i * step) * 1e12) / 1e12);
    return true;
}

static bool read_loads(struct i4_request *request, struct sweep *sweep)
{
    sweep->searches = i4_option_value(request, "saturation") != NULL;
    for (const char *text = i4_option_value(request, "load"); text;
         text = *text ? text + 1 : NULL) {
        struct i4_error error;
        if (!add_loads(sweep, &text, &error)) {
            i4_error_prefix(&error, "--load");
            return i4_sim_fail(request, &error);
        }
    }
    if (sweep->load_count == 0 && !sweep->searches)
        i4_refuse(request, "say what to run: --load 0.1,0.2, --saturation, --message SRC,DST, or "
                           "--traffic with a trace file");
    return sweep->load_count > 0 || sweep->searches;
}

static bool read_shard(struct i4_request *request, struct sweep *sweep)
{
    const char *text = i4_option_value(request, "shard");
    sweep->shard = sweep->shards = 1;
    if (!text)
        return true;
    const char *slash = strchr(text, '/');
    char index[I4_NUMBER_SIZE] = "";
    struct i4_error error;
    if (slash && (size_t)(slash - text) < sizeof index)
        memcpy(index, text, (size_t)(slash - text));
    if (slash && i4_count_parse(slash + 1, 1, I4_SIM_MAX_SHARDS, &sweep->shards, &error) &&
        i4_count_parse(index, 1, sweep->shards, &sweep->shard, &error))
        return true;
    i4_refuse(request, "--shard: '%s' is not I/N, with I from 1 to N and N at most %d", text,
              I4_SIM_MAX_SHARDS);
    return false;
}

/* A pattern's name comes first, so that no file in the folder can change what a command means. */
static bool tell_trace(const char *pattern, uint32_t ranks, bool *is_trace, struct i4_error *error)
{
    *is_trace = !i4_traffic_is_named(pattern) &&
                (strcmp(pattern, "-") == 0 || strpbrk(pattern, "./") || access(pattern, F_OK) == 0);
    if (!*is_trace)
        return true;
    struct i4_function *function = i4_function_new(pattern, ranks, error);
    *is_trace = function == NULL;
    i4_function_free(function);
    return !*is_trace || error->kind != I4_ERROR_MEMORY;
}

static bool read_trace(struct i4_request *request, struct sweep *sweep)
{
    static const char *const unused[] = {"load", "warmup", "cycles", "packet", NULL};
    struct i4_text text = {0};
    struct i4_error error;
    const bool done = i4_file_read(sweep->pattern, MAX_TRACE_BYTES, "a trace", &text, &error) &&
                      i4_trace_parse(&sweep->trace, sweep->pattern, &text,
                                     sweep->sim->jobs[0].ranks, &request->diagnostics, &error);
    i4_text_free(&text);
    if (!done)
        return i4_sim_fail(request, &error);
    for (const char *const *option = unused; *option; option++)
        if (i4_option_value(request, *option))
            i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0},
                               "--%s is ignored: a trace sets its own packets and times", *option);
    return i4_sim_exclude(request, (const char *const[]){"saturation", NULL}, "a trace");
}

static bool read_traffic(struct i4_request *request, struct sweep *sweep)
{
    const struct i4_sim_request *sim = sweep->sim;
    sweep->pattern =
        i4_option_value(request, "traffic") ? i4_option_value(request, "traffic") : "uniform";
    struct i4_error error;
    bool is_trace = false;
    if (!tell_trace(sweep->pattern, sim->jobs[0].ranks, &is_trace, &error))
        return i4_sim_fail(request, &error);
    if (is_trace)
        return read_trace(request, sweep);
    for (size_t i = 0; i < sim->placements.count; i++)
        if (!i4_traffic_open(&sweep->traffics[i], &sim->jobs[i], sweep->pattern, sim->settings.seed,
                             &error))
            return i4_sim_fail(request, &error);
    return read_loads(request, sweep);
}

/* ---- Tasks ---- */

/* The whole sweep is each series' loads in turn, and then each series' search. */
static struct i4_task task_at(const struct sweep *sweep, size_t number)
{
    const struct i4_sim_request *sim = sweep->sim;
    const size_t runs = sweep->trace.count ? 1 : sweep->load_count;
    const size_t all_runs = runs * sim->routings.count * sim->placements.count;
    const bool is_search = runs == 0 || number >= all_runs;
    const size_t series = is_search ? number - all_runs : number / runs;
    const size_t placement = series % sim->placements.count;
    return (struct i4_task){
        .kind = is_search            ? I4_TASK_SEARCH
                : sweep->trace.count ? I4_TASK_TRACE
                                     : I4_TASK_LOAD,
        .model = sim->models[series / sim->placements.count],
        .traffic = &sweep->traffics[placement],
        .trace = &sweep->trace,
        .job = &sim->jobs[placement],
        .load = is_search ? 0 : sweep->loads[number % runs],
        .bound = NAN,
    };
}

static size_t task_number(const struct sweep *sweep, size_t index)
{
    return sweep->shard - 1 + index * sweep->shards;
}

static bool find_bound(struct sweep *sweep, struct i4_task *task, struct i4_error *error)
{
    for (const struct i4_task *known = task; known != sweep->tasks;) {
        known--;
        if (known->model == task->model && known->job == task->job) {
            task->bound = known->bound;
            return true;
        }
    }
    return task->kind == I4_TASK_TRACE ||
           i4_bound_find(task->model, task->traffic, &task->bound, error);
}

static bool list_tasks(struct sweep *sweep, struct i4_error *error)
{
    const struct i4_sim_request *sim = sweep->sim;
    sweep->whole_count = (sweep->trace.count ? 1 : sweep->load_count + sweep->searches) *
                         sim->routings.count * sim->placements.count;
    sweep->tasks = calloc(sweep->whole_count + 1, sizeof *sweep->tasks);
    if (!sweep->tasks)
        return i4_fail_memory(error);
    for (; task_number(sweep, sweep->count) < sweep->whole_count; sweep->count++) {
        sweep->tasks[sweep->count] = task_at(sweep, task_number(sweep, sweep->count));
        if (!find_bound(sweep, &sweep->tasks[sweep->count], error))
            return false;
    }
    return true;
}

/* ---- The answer ---- */

static json_t *json_names(const struct i4_choices *choices, const char *const *names)
{
    json_t *list = json_array();
    for (size_t i = 0; i < choices->count; i++)
        json_array_append_new(list, json_string(names[choices->items[i]]));
    return list;
}

/* Shards belong together only if all of this is the same. */
static json_t *json_settings(const struct sweep *sweep)
{
    const struct i4_sim_request *sim = sweep->sim;
    const uint32_t vcs = sim->settings.vcs;
    json_t *object = i4_sim_json_settings(sim);
    json_object_set_new(object, "vcs", vcs ? json_integer(vcs) : json_null());
    json_object_set_new(object, "routings", json_names(&sim->routings, i4_routing_names));
    json_object_set_new(object, "placements", json_names(&sim->placements, i4_placement_names));
    json_object_set_new(object, "traffic", i4_json_text(sweep->pattern));
    if (sweep->trace.count) {
        json_object_set_new(object, "trace_packets", i4_json_count(sweep->trace.count));
        json_object_set_new(object, "trace_digest",
                            i4_json_word(i4_trace_digest(&sweep->trace), I4_TYPE_HEX));
        return object;
    }
    json_t *loads = json_array();
    for (size_t i = 0; i < sweep->load_count; i++)
        json_array_append_new(loads, json_real(sweep->loads[i]));
    json_object_set_new(object, "loads", loads);
    json_object_set_new(object, "saturation", json_boolean(sweep->searches));
    json_object_set_new(object, "warmup", json_integer(sim->settings.warmup));
    json_object_set_new(object, "cycles", json_integer(sim->settings.cycles));
    return object;
}

/* Gives whether every task was done. */
static bool fill_answer(struct i4_request *request, const struct sweep *sweep)
{
    const struct i4_sim_request *sim = sweep->sim;
    const bool is_shard = i4_option_value(request, "shard") != NULL;
    json_t *points = json_array();
    json_t *searches = json_array();
    size_t done = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        const struct i4_task *task = &sweep->tasks[i];
        if (!task->is_done)
            continue;
        const unsigned placement = sim->placements.items[task->job - sim->jobs];
        json_t *point = i4_sim_json_point(
            (struct i4_series){task->model, (enum i4_placement)placement, task->bound},
            &task->outcome);
        if (task->kind == I4_TASK_SEARCH)
            json_object_set_new(point, "carried",
                                task->outcome.deadlock.count ? json_null()
                                                             : json_real(task->outcome.offered));
        if (is_shard)
            json_object_set_new(point, "task", i4_json_count(task_number(sweep, i)));
        json_array_append_new(task->kind == I4_TASK_SEARCH ? searches : points, point);
        done++;
    }
    i4_answer_set(request, "version", json_integer(I4_SIM_FORMAT));
    i4_answer_set(request, "settings", json_settings(sweep));
    if (is_shard)
        i4_answer_set(request, "shard",
                      json_pack("{si si si}", "index", (int)sweep->shard, "count",
                                (int)sweep->shards, "tasks", (int)sweep->whole_count));
    i4_answer_set(request, "points", points);
    i4_answer_set(request, "saturation", searches);
    return done == sweep->count;
}

static void show_progress(unsigned percent)
{
    i4_progress("simulating", percent, 100);
}

static enum i4_exit run_sweep(struct i4_request *request, struct sweep *sweep)
{
    sweep->threads = i4_host_cores(I4_SWEEP_MAX_THREADS);
    if (!i4_option_count(request, "jobs", 1, I4_SWEEP_MAX_THREADS, &sweep->threads) ||
        !read_shard(request, sweep) || !read_traffic(request, sweep))
        return I4_EXIT_REFUSED;
    struct i4_error error;
    if (!list_tasks(sweep, &error))
        return i4_request_fail(request, &error);
    const struct i4_sweep work = {sweep->tasks, sweep->count, (unsigned)sweep->threads,
                                  i4_catch_interrupt(), show_progress};
    if (!i4_sweep_run(&work, &error))
        return i4_request_fail(request, &error);
    const bool is_whole = fill_answer(request, sweep);
    const enum i4_exit status = i4_sim_report(request);
    if (is_whole || status == I4_EXIT_REFUSED)
        return status;
    i4_print(request, "\nInterrupted: these are the runs that had finished.\n");
    i4_answer_set(request, "status", json_string("interrupted"));
    return I4_EXIT_INTERRUPTED;
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_sim_request sim = {0};
    struct sweep sweep = {.sim = &sim};
    enum i4_exit status = I4_EXIT_REFUSED;
    if (i4_sim_open(request, &sim))
        status = i4_option_value(request, "message") ? i4_sim_message(request, &sim)
                                                     : run_sweep(request, &sweep);
    for (size_t i = 0; i < sweep.count; i++)
        free(sweep.tasks[i].outcome.deadlock.channels);
    free(sweep.tasks);
    for (size_t i = 0; i < PLACEMENTS; i++)
        i4_traffic_close(&sweep.traffics[i]);
    i4_trace_free(&sweep.trace);
    i4_sim_close(&sim);
    return status;
}

const struct i4_command i4_net_sim_command = {
    .name = "sim",
    .arguments = "NET",
    .summary = "simulate a network under load, flit by flit",
    .details = "Every routing rule and placement that is listed is run at every load. Latency is\n"
               "in cycles, from a packet's creation to the arrival of its last flit.",
    .example = "illiac net sim dragonfly:2,4,2 --routing min,ugal-g --traffic next-group "
               "--load 0.05:0.4:0.05",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {options, i4_sim_router_options, i4_sim_job_options, i4_sim_output_options},
    .run = run,
};
