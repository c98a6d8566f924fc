/* Searching for the load at which a network saturates. */
#ifndef I4_SIM_SEARCH_H
#define I4_SIM_SEARCH_H

#include "sim/load.h"

enum {
    I4_SEARCH_HALVINGS = 7, /* of the range: to under 0.8% of the bound */
    I4_SEARCH_STRETCH = 8,  /* a confirming run is this many times as long */
};

/* Gives the long run at the highest load that was confirmed (0 if none was), or else the run that
 * deadlocked. The network saturates between that load and *limit, which is the lowest load that a
 * run found saturated, or else the bound. `bound` may be NaN. */
bool i4_search_run(const struct i4_model *model, const struct i4_traffic *traffic, double bound,
                   const struct i4_monitor *monitor, struct i4_sim_outcome *outcome, double *limit,
                   struct i4_error *error);

#endif
