#include "sim/run.h"

enum { SLICE = 128 };

bool i4_monitor_report(const struct i4_monitor *monitor, uint32_t cycles)
{
    if (monitor->cycles_done)
        atomic_fetch_add(monitor->cycles_done, cycles);
    return monitor->interrupt && atomic_load(monitor->interrupt);
}

bool i4_run_until(struct i4_fabric *fabric, uint32_t until, const struct i4_monitor *monitor,
                  struct i4_sim_outcome *outcome, struct i4_error *error)
{
    fabric->watcher = monitor->watcher;
    while (fabric->now < until && !i4_outcome_is_cut_short(outcome)) {
        const uint32_t start = fabric->now;
        const uint32_t slice_end = start - start % SLICE + SLICE;
        const bool ends_slice = slice_end <= until && !i4_fabric_is_still(fabric);
        if (!i4_fabric_run(fabric, ends_slice ? slice_end : until, error))
            return false;
        /* The search looks at every lane, so it is made only where there can be something. */
        const bool is_suspect = i4_model_may_deadlock(fabric->model) && ends_slice;
        if (fabric->packets_under_way > 0 && (is_suspect || i4_fabric_is_still(fabric)) &&
            !i4_deadlock_find(fabric, &outcome->deadlock, error))
            return false;
        outcome->interrupted = i4_monitor_report(monitor, fabric->now - start);
    }
    outcome->cycles = fabric->now;
    outcome->flit_hops = fabric->flit_hops;
    return true;
}
