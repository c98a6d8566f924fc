/* The channel-load bound: the load at which the busiest channel would be full. No router, however
 * good, carries more from every sender under the same routing. */
#ifndef I4_SIM_BOUND_H
#define I4_SIM_BOUND_H

#include "sim/model.h"
#include "sim/traffic.h"

/* Following every route takes at most this many steps: terminals × routers, or terminals². */
enum { I4_BOUND_MAX_STEPS = 1 << 24 };

/* Sets *bound, which is at most 1, or NaN if the network is too large to work it out. Fails only
 * if memory runs out. */
bool i4_bound_find(const struct i4_model *model, const struct i4_traffic *traffic, double *bound,
                   struct i4_error *error);

/* On a large dragonfly, and for its detours, only the global links and the terminals are counted.
 */
bool i4_bound_ignores_local_links(const struct i4_model *model);

#endif
