/* A run under a traffic pattern at a steady load. */
#ifndef I4_SIM_LOAD_H
#define I4_SIM_LOAD_H

#include "sim/run.h"
#include "sim/traffic.h"

/* Runs the model's warm-up, and measures what arrives in the cycles after it. The load is from 0
 * to 1. Fails if memory runs out, or if the packets do not fit the buffers. */
bool i4_load_run(const struct i4_model *model, const struct i4_traffic *traffic, double load,
                 const struct i4_monitor *monitor, struct i4_sim_outcome *outcome,
                 struct i4_error *error);

#endif
