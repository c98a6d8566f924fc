#include "base/pool.h"

#include <math.h>

#include "base/scope.h"
#include "host/system.h"
#include "host/threads.h"

enum { PROGRESS_MILLISECONDS = 50 };

struct pool {
    const struct i4_jobs *jobs;
    const struct i4_scope *scope;
    struct i4_lock *lock; /* guards the rest */
    size_t started;
    size_t done;
    unsigned workers_ended;
    bool failed;
    struct i4_error error;
};

/* Runs the next job. The lock is held before and after. False if there was none. */
static bool run_next(struct pool *pool)
{
    if (pool->failed || pool->started == pool->jobs->count || i4_cancelled())
        return false;
    const size_t index = pool->started++;
    struct i4_error error;
    i4_lock_release(pool->lock);
    const bool good = pool->jobs->run(pool->jobs->context, index, &error);
    i4_lock_acquire(pool->lock);
    if (!good && !pool->failed)
        pool->error = error;
    pool->failed |= !good;
    pool->done++;
    return true;
}

static void work(void *context)
{
    struct pool *pool = context;
    struct i4_scope scope = *pool->scope;
    scope.client = NULL;
    i4_scope_enter(&scope);
    i4_lock_acquire(pool->lock);
    while (run_next(pool))
        ;
    pool->workers_ended++;
    i4_lock_wake_all(pool->lock);
    i4_lock_release(pool->lock);
    i4_scope_leave(&scope);
}

/* The lock is held before and after, but not while the caller's hook runs. */
static void report(struct pool *pool, bool has_ended)
{
    const struct i4_jobs *jobs = pool->jobs;
    if (!jobs->label)
        return;
    const uint64_t total = jobs->share_done ? 100 : jobs->count;
    const uint64_t done =
        jobs->share_done ? (uint64_t)fmin(99, 100 * jobs->share_done(jobs->context)) : pool->done;
    i4_lock_release(pool->lock);
    i4_progress(jobs->label, has_ended ? total : done, total);
    i4_lock_acquire(pool->lock);
}

/* The calling thread only reports progress, unless the host gives no thread. */
bool i4_pool_run(const struct i4_jobs *jobs, struct i4_error *error)
{
    struct pool pool = {.jobs = jobs, .scope = i4_scope(), .lock = i4_lock_new()};
    struct i4_thread *threads[I4_MAX_POOL_THREADS];
    const unsigned wanted = jobs->threads ? jobs->threads : i4_host_cores(I4_MAX_POOL_THREADS);
    unsigned workers = 0;
    if (!pool.lock)
        return i4_fail_memory(error);
    i4_catch_interrupt();
    while (workers < wanted && workers < jobs->count && workers < I4_MAX_POOL_THREADS &&
           (threads[workers] = i4_thread_start(work, &pool)))
        workers++;
    i4_lock_acquire(pool.lock);
    while (workers == 0 && run_next(&pool))
        report(&pool, false);
    while (pool.workers_ended < workers) {
        i4_lock_wait(pool.lock, PROGRESS_MILLISECONDS);
        if (pool.workers_ended < workers)
            report(&pool, false);
    }
    report(&pool, true);
    i4_lock_release(pool.lock);
    while (workers > 0)
        i4_thread_join(threads[--workers]);
    i4_lock_free(pool.lock);
    if (pool.failed)
        *error = pool.error;
    return !pool.failed;
}
