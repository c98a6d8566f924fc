/* The looping algorithm, which routes a Beneš network. */
#ifndef I4_NET_MULTISTAGE_LOOPING_H
#define I4_NET_MULTISTAGE_LOOPING_H

#include "net/multistage/multistage.h"

/* Routes the first `count` pairs of `order`, or of the pairs themselves if it is NULL, and stores
 * each route at its pair's index. The first word of every loop takes the upper half. Time and
 * memory follow `count`, not N. Fails only if memory runs out. */
bool i4_looping_route(const struct i4_multistage *net, const struct i4_stage_pairs *pairs,
                      const uint32_t *order, size_t count, uint64_t *routes);

#endif
