/* Running a collective's schedule on the network, and checking its result. */
#ifndef I4_SIM_COLLECTIVE_H
#define I4_SIM_COLLECTIVE_H

#include "sim/run.h"
#include "sim/schedule.h"

enum { I4_COLLECTIVE_MAX_FLITS = 1000000000 /* in all */ };

/* The schedule's units are flits. A sender is busy for `overhead` cycles before each message, which
 * carries the data that the sender has by then. *verified says whether every rank ends with what
 * the operation promises it. */
bool i4_schedule_run(const struct i4_schedule *schedule, const struct i4_model *model,
                     uint32_t overhead, const struct i4_monitor *monitor,
                     struct i4_sim_outcome *outcome, bool *verified, struct i4_error *error);

/* Refuses a schedule that has too many flits to run. */
bool i4_schedule_check_size(const struct i4_schedule *schedule, struct i4_error *error);

#endif
