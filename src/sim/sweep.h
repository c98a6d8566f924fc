/* Many runs, shared among threads. Each has a seed and a fabric of its own, so the results do not
 * depend on how many threads there are. */
#ifndef I4_SIM_SWEEP_H
#define I4_SIM_SWEEP_H

#include "sim/load.h"
#include "sim/trace.h"

enum { I4_SWEEP_MAX_THREADS = 1024 };

enum i4_task_kind {
    I4_TASK_LOAD,   /* one run at `load` */
    I4_TASK_SEARCH, /* for the highest load that is not saturated */
    I4_TASK_TRACE,
};

struct i4_task {
    enum i4_task_kind kind;
    const struct i4_model *model;
    const struct i4_traffic *traffic; /* or these two: */
    const struct i4_trace *trace;
    const struct i4_job *job;
    double load;
    double bound; /* or NaN; a load above it is saturated, however short the run */
    struct i4_watcher watcher;

    struct i4_sim_outcome outcome;
    double limit; /* of a search: see search.h */
    bool is_done;
};

/* 0 threads is one for each core. Tasks that are cancelled are not `is_done`. The caller frees each
 * outcome's deadlock, even if this fails. */
bool i4_sweep_run(struct i4_task *tasks, size_t count, unsigned threads, struct i4_error *error);

#endif
