#include "sim/sweep.h"

#include "base/pool.h"
#include "base/scope.h"
#include "sim/search.h"

struct sweep {
    struct i4_task *tasks;
    size_t count;
    const atomic_bool *interrupt;
    atomic_uint_least64_t cycles_done;
    double cycles_expected;
};

static bool run_task(struct i4_task *task, const struct i4_monitor *monitor, struct i4_error *error)
{
    struct i4_sim_outcome *outcome = &task->outcome;
    if (task->kind == I4_TASK_SEARCH)
        return i4_search_run(task->model, task->traffic, task->bound, monitor, outcome,
                             &task->limit, error);
    if (task->kind == I4_TASK_TRACE)
        return i4_trace_run(task->model, task->trace, task->job, monitor, outcome, error);
    if (!i4_load_run(task->model, task->traffic, task->load, monitor, outcome, error))
        return false;
    outcome->saturated |= task->load > task->bound && outcome->deadlock.count == 0 &&
                          task->model->settings.switching != I4_SWITCHING_DROP;
    return true;
}

/* From the end, where the searches and the high loads are, so that short tasks fill in last. */
static bool run_job(void *context, size_t index, struct i4_error *error)
{
    struct sweep *sweep = context;
    struct i4_task *task = &sweep->tasks[sweep->count - 1 - index];
    const struct i4_monitor monitor = {sweep->interrupt, &sweep->cycles_done, task->watcher};
    const bool done = run_task(task, &monitor, error);
    task->is_done = done && !task->outcome.interrupted;
    return done;
}

static double share_done(void *context)
{
    struct sweep *sweep = context;
    return (double)atomic_load(&sweep->cycles_done) / sweep->cycles_expected;
}

static double expected_cycles(const struct i4_task *task)
{
    enum { RUNS_IN_SEARCH = I4_SEARCH_HALVINGS + 1 + 4 * I4_SEARCH_STRETCH };
    const struct i4_sim_settings *settings = &task->model->settings;
    if (task->kind == I4_TASK_TRACE)
        return task->trace->packets[task->trace->count - 1].cycle;
    return ((double)settings->warmup + settings->cycles) *
           (task->kind == I4_TASK_SEARCH ? RUNS_IN_SEARCH : 1);
}

bool i4_sweep_run(struct i4_task *tasks, size_t count, unsigned threads, struct i4_error *error)
{
    struct sweep sweep = {tasks, count, i4_catch_interrupt(), .cycles_expected = 1};
    for (size_t i = 0; i < count; i++)
        sweep.cycles_expected += expected_cycles(&tasks[i]);
    return i4_pool_run(&(struct i4_jobs){count, threads, &sweep, run_job, "simulating", share_done},
                       error);
}
