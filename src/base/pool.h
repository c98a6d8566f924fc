/* The thread pool, for jobs that are independent of each other: submissions, runs of a sweep. */
#ifndef I4_BASE_POOL_H
#define I4_BASE_POOL_H

#include "base/error.h"

enum { I4_MAX_POOL_THREADS = 256 };

struct i4_jobs {
    size_t count;
    unsigned threads; /* at most; 0 for one on each core */
    void *context;

    /* Does one job, on any thread. After a failure no further job is started. */
    bool (*run)(void *context, size_t index, struct i4_error *error);

    /* If it is set, progress is reported under this label. */
    const char *label;

    /* Optional, for a few long jobs: the share of all the work that is done, from 0 to 1. It is
     * called while they run. */
    double (*share_done)(void *context);
};

/* Starts the jobs in order, until all have started or the call is cancelled, and waits for those
 * that have started. Returns false with the error of the first job that failed. */
bool i4_pool_run(const struct i4_jobs *jobs, struct i4_error *error);

#endif
