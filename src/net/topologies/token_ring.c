/* The token ring: a one-way ring on which only the holder of the token sends. */
#include "net/topologies/topology.h"

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    return i4_topology_uring.build(shape, size, error);
}

/* One word sets out in each step, as on a bus, and each must still go round to its destination. */
static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    return i4_topology_bus.steps(network, words, steps) &&
           i4_topology_uring.steps(network, words, steps);
}

static bool shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps)
{
    return i4_topology_bus.shift_steps(shape, distance, steps);
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    i4_topology_uring.formulas(shape, facts);
}

const struct i4_topology i4_topology_token_ring = {
    .description = {"token-ring", "N", "token ring: a one-way ring with one sender at a time",
                    "upward, the only way", "token-ring:8"},
    .family = I4_FAMILY_DIRECT,
    .build = build,
    .wiring = &i4_grid_wiring,
    .steps = transfer_steps,
    .shift_steps = shift_steps,
    .formulas = formulas,
};
