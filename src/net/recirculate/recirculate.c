#include "net/recirculate/recirculate.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"

/* Whether each port is one permutation of all the nodes, which one instruction can apply. */
static bool is_single_stage(const struct i4_shape *shape)
{
    const bool is_ring = shape->kind == I4_NET_RING || shape->kind == I4_NET_URING;
    const bool is_torus =
        shape->kind == I4_NET_TORUS || shape->kind == I4_NET_UTORUS || shape->kind == I4_NET_XNET;
    return shape->family == I4_FAMILY_SINGLE_STAGE || shape->kind == I4_NET_HYPERCUBE || is_ring ||
           (is_torus && shape->grid.dimensions == 2);
}

/* A word takes a pass for each hop, and a pass moves at most one word from each node. On a
 * hypercube, each bit that any word flips needs a pass. */
static uint32_t find_lower_bound(const struct i4_network *network, const struct i4_pairs *pairs)
{
    const struct i4_shape *shape = i4_network_shape(network);
    uint32_t bound = 0;
    uint32_t total = 0;
    uint32_t flips = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const uint32_t hops = i4_network_hops(network, pairs->sources[i], pairs->destinations[i]);
        bound = I4_MAX(bound, hops);
        total += hops;
        flips |= pairs->sources[i] ^ pairs->destinations[i];
    }
    if (shape->kind == I4_NET_HYPERCUBE)
        bound = (uint32_t)__builtin_popcount(flips);
    return pairs->multicast ? bound : I4_MAX(bound, (total + shape->nodes - 1) / shape->nodes);
}

bool i4_recirculation_find(const struct i4_network *network, const struct i4_pairs *pairs,
                           struct i4_recirculation *schedule, struct i4_error *error)
{
    *schedule = (struct i4_recirculation){.network = network, .pairs = pairs};
    if (!is_single_stage(i4_network_shape(network)))
        return i4_fail(error,
                       "it needs a whole single-stage network: hypercube, pm2i, illiac, "
                       "shuffle-exchange, debruijn, ring, uring, or a flat torus, utorus or xnet");
    if (i4_network_shape(network)->nodes > I4_RECIRCULATE_MAX || pairs->count > I4_RECIRCULATE_MAX)
        return i4_fail(error, "the limit is %d nodes, and as many pairs", I4_RECIRCULATE_MAX);
    if (!i4_recirculation_schedule_greedily(schedule))
        return i4_fail_memory(error);
    schedule->lower_bound = find_lower_bound(network, pairs);
    return i4_recirculation_shorten(schedule) || i4_fail_memory(error);
}

void i4_recirculation_free(struct i4_recirculation *schedule)
{
    free(schedule->ports);
    free(schedule->moves);
}

bool *i4_recirculation_add_pass(struct i4_recirculation *schedule, uint32_t port)
{
    const size_t count = schedule->pairs->count;
    const size_t passes = (size_t)schedule->passes + 1;
    if (!I4_RESERVE(schedule->ports, schedule->port_capacity, passes) ||
        !I4_RESERVE(schedule->moves, schedule->move_capacity, passes * count))
        return NULL;
    schedule->ports[schedule->passes] = port;
    return memset(schedule->moves + schedule->passes++ * count, 0, count * sizeof(bool));
}

void i4_recirculation_step(const struct i4_recirculation *schedule, uint32_t pass, uint32_t *nodes)
{
    const size_t count = schedule->pairs->count;
    for (size_t pair = 0; pair < count; pair++)
        if (schedule->moves[pass * count + pair])
            nodes[pair] =
                i4_network_neighbour(schedule->network, nodes[pair], schedule->ports[pass]);
}

char *i4_recirculation_function(const struct i4_recirculation *schedule, uint32_t pass,
                                char out[I4_PORT_NAME_SIZE])
{
    char name[I4_PORT_NAME_SIZE];
    i4_network_port_name(schedule->network, 0, schedule->ports[pass], name);
    const bool is_shift = (name[0] == '+' || name[0] == '-') && i4_is_digit(name[1]);
    snprintf(out, I4_PORT_NAME_SIZE, "%s%.24s", is_shift ? "shift" : "", name);
    return out;
}

bool i4_mask_pattern(const bool *members, uint32_t nodes, char out[I4_MASK_PATTERN_SIZE])
{
    const unsigned bits = i4_log2_ceil(nodes);
    uint32_t in_all = UINT32_MAX;
    uint32_t in_any = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        in_all &= members[node] ? node : UINT32_MAX;
        in_any |= members[node] ? node : 0;
    }
    const uint32_t fixed = ~(in_all ^ in_any);
    for (uint32_t node = 0; node < nodes; node++)
        if (members[node] != ((node & fixed) == in_all))
            return false;
    for (unsigned bit = 0; bit < bits; bit++)
        out[bits - 1 - bit] = "01XX"[(in_all >> bit & 1) + 2 * (~fixed >> bit & 1)];
    out[bits] = '\0';
    return bits > 0;
}
