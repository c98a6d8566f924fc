/* Interconnection networks. They are implicit: neighbours and routes are computed, not stored. */
#ifndef I4_NET_NETWORK_H
#define I4_NET_NETWORK_H

#include "base/error.h"

struct i4_network;

/* The machine that a spec without a size is fitted to. */
struct i4_fit {
    uint32_t pes;
    uint32_t width;
};

/* Words that move at the same time, word i from sources[i] to destinations[i]. */
struct i4_transfer {
    size_t count;
    const uint32_t *sources;
    const uint32_t *destinations;
    bool addressed; /* GET or SEND, which some machines give to a router of their own */
};

/* Reads "name:size". With `fit`, a bare name is sized to that machine, and a network with too few
 * terminals for it is refused. Returns NULL and fills *error on failure. */
struct i4_network *i4_network_new(const char *spec, const struct i4_fit *fit,
                                  struct i4_error *error);
void i4_network_free(struct i4_network *network);

/* The full spec, which gives the same network again with the same fit. */
const char *i4_network_spec(const struct i4_network *network);

/* The steps that a transfer takes. The network keeps its working tables, so one thread at a time.
 * Fails only for want of memory. */
bool i4_network_steps(struct i4_network *network, const struct i4_transfer *transfer,
                      uint64_t *steps);

#endif
