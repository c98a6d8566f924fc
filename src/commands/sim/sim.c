/* illiac net sim */
#include <math.h>
#include <stdlib.h>

#include "commands/net/net.h"
#include "commands/sim/plan.h"
#include "sim/bound.h"
#include "sim/sweep.h"
#include "sim/theory.h"

static const struct i4_option options[] = {
    {"traffic", "PATTERN",
     "uniform (default), uniform-all, bitcomp, tornado, neighbor, permutation[:SEED], "
     "hotspot[:RANK[,SHARE]], next-group, a function such as transpose, matrix:FILE, or a file of "
     "cycle,source,destination,flits rows",
     0},
    {"load", "L[,L…]", "flits a cycle from each terminal; FROM:TO:STEP is a range", 0},
    {"burst", "PACKETS", "send in bursts of this mean length (default 1)", 0},
    {"saturation", NULL, "search for the highest load that is carried", 0},
    {"message", "SRC,DST", "follow one packet through the idle network", 0},
    {"warmup", "CYCLES", "before the measurement (default 1000)", 0},
    {"cycles", "CYCLES", "of the measurement (default 4000)", 0},
    {"jobs", "J", "runs at a time (default: one for each processor)", 0},
    {"shard", "I/N", "do the I-th of N parts, from 1; 'net merge' joins their --json answers", 0},
    {"histogram", "OUT.svg", "draw how the latencies are distributed", 0},
    {0},
};

/* This shard's part of the plan. */
struct shard {
    struct i4_sweep_plan plan;
    struct i4_task *tasks;
    size_t count;
    struct i4_recorder recorder;
};

/* ---- Tasks ---- */

static size_t run_number(const struct i4_sweep_plan *plan, size_t task)
{
    return (size_t)(plan->shard - 1 + task * plan->shards);
}

static const struct i4_series *series_of(const struct i4_sweep_plan *plan, size_t number)
{
    const size_t loads = plan->has_trace ? 1 : plan->load_count;
    const size_t points = loads * plan->series_count;
    return &plan->series[number < points ? number / loads : number - points];
}

static struct i4_task task_at(const struct i4_sweep_plan *plan, size_t number)
{
    const struct i4_series *series = series_of(plan, number);
    struct i4_task task = {I4_TASK_SEARCH, &series->model,       &series->placed->traffic,
                           series->trace,  &series->placed->job, .bound = NAN};
    if (plan->has_trace) {
        task.kind = I4_TASK_TRACE;
    } else if (number < plan->load_count * plan->series_count) {
        task.kind = I4_TASK_LOAD;
        task.load = plan->loads[number % plan->load_count];
    }
    return task;
}

static bool list_tasks(struct shard *shard, struct i4_error *error)
{
    const struct i4_sweep_plan *plan = &shard->plan;
    shard->tasks = calloc(plan->runs / (size_t)plan->shards + 1, sizeof *shard->tasks);
    if (!shard->tasks)
        return i4_fail_memory(error);
    for (; run_number(plan, shard->count) < plan->runs; shard->count++) {
        struct i4_task *task = &shard->tasks[shard->count];
        *task = task_at(plan, run_number(plan, shard->count));
        if (shard->count > 0 && task[-1].model == task->model)
            task->bound = task[-1].bound;
        else if (!plan->has_trace && !i4_cancelled() &&
                 !i4_bound_find(task->model, task->traffic, &task->bound, error))
            return false;
    }
    return true;
}

/* ---- The answer ---- */

static json_t *json_point(const struct i4_request *request, const struct shard *shard, size_t index)
{
    const struct i4_task *task = &shard->tasks[index];
    const struct i4_sim_outcome *outcome = &task->outcome;
    const size_t number = run_number(&shard->plan, index);
    json_t *point = i4_sim_json_outcome(
        task->model, series_of(&shard->plan, number)->placed->placement, task->bound, outcome);
    const struct i4_theory theory = task->trace
                                        ? (struct i4_theory){0}
                                        : i4_theory_find(task->model, task->traffic, task->load);
    if (theory.formula) {
        const bool is_search = task->kind == I4_TASK_SEARCH;
        json_object_set_new(point, "formula", json_string(theory.formula));
        json_object_set_new(point, "theory", json_real(is_search ? theory.limit : theory.accepted));
    }
    if (!isnan(task->bound) && i4_bound_ignores_local_links(task->model))
        json_object_set_new(point, "bound_ignores_local_links", json_true());
    if (task->kind == I4_TASK_SEARCH) {
        const bool is_known = outcome->deadlock.count == 0;
        json_object_set_new(point, "carried", is_known ? json_real(outcome->offered) : json_null());
        json_object_set_new(point, "carried_limit",
                            is_known ? json_real(task->limit) : json_null());
    }
    if (i4_option_value(request, "histogram"))
        json_object_set_new(point, "histogram", i4_sim_json_histogram(&outcome->histogram));
    if (i4_option_value(request, "shard"))
        json_object_set_new(point, "task", i4_json_count(number));
    return point;
}

/* Gives the number of tasks that were done. */
static size_t fill_answer(struct i4_request *request, const struct shard *shard)
{
    const struct i4_sweep_plan *plan = &shard->plan;
    json_t *points = json_array();
    json_t *searches = json_array();
    size_t done = 0;
    for (size_t i = 0; i < shard->count; i++) {
        if (shard->tasks[i].is_done)
            json_array_append_new(shard->tasks[i].kind == I4_TASK_SEARCH ? searches : points,
                                  json_point(request, shard, i));
        done += shard->tasks[i].is_done;
    }
    i4_answer_set(request, "version", json_integer(I4_SIM_FORMAT));
    i4_answer_set(request, "settings", i4_sweep_plan_json(plan));
    if (i4_option_value(request, "shard"))
        i4_answer_set(request, "shard",
                      json_pack("{si si si}", "index", (int)plan->shard, "count", (int)plan->shards,
                                "tasks", (int)plan->runs));
    i4_answer_set(request, "points", points);
    i4_answer_set(request, "saturation", searches);
    return done;
}

/* Old files are kept if an interrupt has left nothing to put in their place. */
static enum i4_exit finish(struct i4_request *request, const struct shard *shard)
{
    const size_t done = fill_answer(request, shard);
    enum i4_exit status = I4_EXIT_OK;
    if (done > 0 || shard->count == 0) {
        status = i4_sim_finish_sweep(request);
        if (!i4_request_save(request, "histogram", i4_sim_plot_histograms) ||
            !i4_sim_save_detail(request, &shard->recorder, &shard->tasks[0].outcome))
            status = I4_EXIT_REFUSED;
    }
    if (done == shard->count || status == I4_EXIT_REFUSED)
        return status;
    i4_answer_set(request, "status", json_string("interrupted"));
    return I4_EXIT_INTERRUPTED;
}

static enum i4_exit run_shard(struct i4_request *request, struct shard *shard)
{
    uint64_t threads = 0;
    struct i4_error error;
    if (!i4_option_count(request, "jobs", 1, I4_SWEEP_MAX_THREADS, &threads) ||
        !i4_sweep_plan_read(request, &shard->plan))
        return I4_EXIT_REFUSED;
    if (!list_tasks(shard, &error))
        return i4_request_fail(request, &error);
    const struct i4_model *model = &shard->plan.series[0].model;
    if (!shard->plan.has_trace && model->settings.switching != I4_SWITCHING_DROP)
        shard->recorder.first_cycle = model->settings.warmup;
    if (!i4_sim_open_detail(request, model, shard->plan.searches ? SIZE_MAX : shard->count,
                            &shard->recorder, &shard->tasks[0].watcher))
        return I4_EXIT_REFUSED;
    if (!i4_sweep_run(shard->tasks, shard->count, (unsigned)threads, &error))
        return i4_request_fail(request, &error);
    return finish(request, shard);
}

static enum i4_exit run(struct i4_request *request)
{
    if (i4_option_value(request, "message"))
        return i4_sim_message(request);
    struct shard *shard = calloc(1, sizeof *shard);
    if (!shard)
        return i4_refuse(request, "out of memory");
    const enum i4_exit status = run_shard(request, shard);
    for (size_t i = 0; i < shard->count; i++)
        free(shard->tasks[i].outcome.deadlock.channels);
    free(shard->tasks);
    i4_recorder_close(&shard->recorder);
    i4_sweep_plan_close(&shard->plan);
    free(shard);
    return status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    if (json_object_get(answer, "points"))
        i4_sim_render_sweep(request, answer);
    else
        i4_sim_render_message(request, answer);
}

const struct i4_command i4_net_sim_command = {
    .name = "sim",
    .arguments = "NET…",
    .summary = "simulate networks under load, flit by flit",
    .details = "Every network, routing rule, placement and seed that is listed is run at every\n"
               "load. Latency is in cycles, from a packet's creation to the arrival of its last\n"
               "flit.",
    .example = "illiac net sim dragonfly:2,4,2 --routing min,ugal-g --traffic next-group "
               "--load 0.05:0.4:0.05",
    .min_arguments = 1,
    .max_arguments = I4_SIM_MAX_NETWORKS,
    .options = {options, i4_network_options, i4_sim_router_options, i4_sim_job_options,
                i4_sim_output_options, i4_sim_detail_options},
    .run = run,
    .render = render,
};
