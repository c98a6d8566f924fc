/* Running a fabric in slices, so that an interrupt or a deadlock ends it soon. */
#ifndef I4_SIM_RUN_H
#define I4_SIM_RUN_H

#include <stdatomic.h>

#include "sim/fabric.h"
#include "sim/tally.h"

/* How a caller follows a run. Any member may be NULL. */
struct i4_monitor {
    const atomic_bool *interrupt;
    atomic_uint_least64_t *cycles_done; /* added to, in runs of a pattern */
    struct i4_watcher watcher;
};

/* Counts cycles as done, and gives whether the run is to stop. */
bool i4_monitor_report(const struct i4_monitor *monitor, uint32_t cycles);

static inline bool i4_outcome_is_cut_short(const struct i4_sim_outcome *outcome)
{
    return outcome->interrupted || outcome->deadlock.count > 0;
}

/* Runs the cycles before `until`, unless the outcome says that the run was cut short, and keeps its
 * `cycles` and `flit_hops` up to date. Fails only if memory runs out. */
bool i4_run_until(struct i4_fabric *fabric, uint32_t until, const struct i4_monitor *monitor,
                  struct i4_sim_outcome *outcome, struct i4_error *error);

#endif
