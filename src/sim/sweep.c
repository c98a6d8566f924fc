#include "sim/sweep.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "sim/search.h"

enum { PROGRESS_NANOSECONDS = 100000000, NANOSECONDS = 1000000000 };

struct pool {
    const struct i4_sweep *sweep;
    atomic_uint_least64_t cycles_done;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t worker_ended;
    size_t taken;
    unsigned ended;
    bool failed;
    struct i4_error error;
};

static bool run_load(const struct i4_task *task, double load, const struct i4_monitor *monitor,
                     struct i4_outcome *outcome, struct i4_error *error)
{
    if (!i4_load_run(task->model, task->traffic, load, monitor, outcome, error))
        return false;
    outcome->saturated |= load > task->bound &&
                          task->model->settings.switching != I4_SWITCHING_DROP &&
                          outcome->deadlock.count == 0;
    return true;
}

static bool run_task(struct i4_task *task, const struct i4_monitor *monitor, struct i4_error *error)
{
    if (task->kind == I4_TASK_SEARCH)
        return i4_search_run(task->model, task->traffic, task->bound, monitor, &task->outcome,
                             &task->limit, error);
    if (task->kind == I4_TASK_TRACE)
        return i4_trace_run(task->model, task->trace, task->job, monitor, &task->outcome, error);
    return run_load(task, task->load, monitor, &task->outcome, error);
}

/* From the end, where the searches and the high loads are, so that short tasks fill in last. */
static struct i4_task *take_task(struct pool *pool)
{
    const struct i4_sweep *sweep = pool->sweep;
    pthread_mutex_lock(&pool->lock);
    const bool stops = pool->failed || pool->taken == sweep->count ||
                       (sweep->interrupt && atomic_load(sweep->interrupt));
    struct i4_task *task = stops ? NULL : &sweep->tasks[sweep->count - ++pool->taken];
    pthread_mutex_unlock(&pool->lock);
    return task;
}

static void *work(void *context)
{
    struct pool *pool = context;
    const struct i4_monitor monitor = {.interrupt = pool->sweep->interrupt,
                                       .cycles_done = &pool->cycles_done};
    struct i4_error error = {0};
    bool done = true;
    for (struct i4_task *task = NULL; done && (task = take_task(pool));) {
        done = run_task(task, &monitor, &error);
        task->is_done = done && !task->outcome.interrupted;
    }
    pthread_mutex_lock(&pool->lock);
    if (!done && !pool->failed) {
        pool->failed = true;
        pool->error = error;
    }
    pool->ended++;
    pthread_cond_signal(&pool->worker_ended);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static double expected_cycles(const struct i4_sweep *sweep)
{
    double cycles = 1;
    for (size_t i = 0; i < sweep->count; i++) {
        const struct i4_task *task = &sweep->tasks[i];
        const struct i4_sim_settings *settings = &task->model->settings;
        if (task->kind == I4_TASK_TRACE)
            cycles += task->trace->packets[task->trace->count - 1].cycle;
        else
            cycles +=
                ((double)settings->warmup + settings->cycles) *
                (task->kind == I4_TASK_SEARCH ? I4_SEARCH_HALVINGS + 1 + 3 * I4_SEARCH_STRETCH : 1);
    }
    return cycles;
}

static void show_progress_until_ended(struct pool *pool, unsigned workers)
{
    const double expected = expected_cycles(pool->sweep);
    pthread_mutex_lock(&pool->lock);
    while (pool->ended < workers) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + PROGRESS_NANOSECONDS) / NANOSECONDS;
        until.tv_nsec = (until.tv_nsec + PROGRESS_NANOSECONDS) % NANOSECONDS;
        if (pthread_cond_timedwait(&pool->worker_ended, &pool->lock, &until) != 0)
            pool->sweep->progress(
                (unsigned)fmin(99, 100 * (double)atomic_load(&pool->cycles_done) / expected));
    }
    pthread_mutex_unlock(&pool->lock);
    pool->sweep->progress(100);
}

bool i4_sweep_run(const struct i4_sweep *sweep, struct i4_error *error)
{
    struct pool pool = {.sweep = sweep,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .worker_ended = PTHREAD_COND_INITIALIZER};
    pthread_t threads[I4_SWEEP_MAX_THREADS];
    unsigned workers = 0;
    while (workers < sweep->threads && workers < sweep->count && workers < I4_SWEEP_MAX_THREADS &&
           pthread_create(&threads[workers], NULL, work, &pool) == 0)
        workers++;
    if (workers == 0) /* the host has no thread to give */
        work(&pool);
    else if (sweep->progress)
        show_progress_until_ended(&pool, workers);
    for (unsigned i = 0; i < workers; i++)
        pthread_join(threads[i], NULL);
    pthread_cond_destroy(&pool.worker_ended);
    pthread_mutex_destroy(&pool.lock);
    if (pool.failed)
        *error = pool.error;
    return !pool.failed;
}
