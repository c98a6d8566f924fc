/* Finding a deadlock, even while other packets still move. No timeout is involved: packets that
 * are only slow are never taken for one. */
#ifndef I4_SIM_DEADLOCK_H
#define I4_SIM_DEADLOCK_H

#include "base/error.h"

struct i4_fabric;

struct i4_waiting_channel {
    uint32_t from; /* routers */
    uint32_t to;
    uint32_t vc;
    uint32_t source; /* of the first packet in its buffer */
    uint32_t destination;
};

/* Each channel waits for the next, and the last for the first. `count` is 0 if there is none. */
struct i4_deadlock {
    struct i4_waiting_channel *channels;
    size_t count;
};

/* Looks between two cycles. Fails only if memory runs out. The caller frees `channels`. */
bool i4_deadlock_find(const struct i4_fabric *fabric, struct i4_deadlock *deadlock,
                      struct i4_error *error);

#endif
