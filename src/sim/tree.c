#include "sim/tree.h"

#include <stdlib.h>

#include "base/number.h"

/* ---- Orders ---- */

static const struct i4_dragonfly_shape *shape_of(const struct i4_rank_order *order)
{
    return &i4_network_shape(i4_network_intact(order->job->network))->dragonfly;
}

static void order_by_group(struct i4_rank_order *order, uint32_t root)
{
    const struct i4_dragonfly_shape *shape = shape_of(order);
    const uint32_t home = order->job->terminals[root];
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->groups; i++) {
        const uint32_t first = (home / shape->terminals + i) % shape->groups * shape->terminals;
        const uint32_t before = count;
        for (uint32_t j = 0; j < shape->terminals; j++) {
            const uint32_t place = (j + (i == 0 ? home : 0)) % shape->terminals;
            if (order->job->rank_at[first + place] != UINT32_MAX)
                order->ranks[count++] = order->job->rank_at[first + place];
        }
        if (count > before)
            order->starts[++order->groups] = count;
    }
}

bool i4_rank_order_open(struct i4_rank_order *order, const struct i4_job *job, uint32_t root,
                        bool by_group)
{
    const size_t size = (size_t)job->ranks + 1;
    *order = (struct i4_rank_order){job, .ranks = calloc(5 * size, sizeof *order->ranks)};
    if (!order->ranks)
        return false;
    order->starts = order->ranks + size;
    order->scratch = order->ranks + 2 * size;
    for (uint32_t i = 0; i < job->ranks; i++)
        order->ranks[i] = (root + i) % job->ranks;
    if (by_group)
        order_by_group(order, root);
    return true;
}

void i4_rank_order_close(struct i4_rank_order *order)
{
    free(order->ranks);
}

static uint32_t leader(const struct i4_rank_order *order, uint32_t group)
{
    return order->ranks[order->starts[group]];
}

static uint32_t router_of(const struct i4_rank_order *order, uint32_t rank)
{
    return i4_network_node(order->job->network, order->job->terminals[rank]);
}

/* Whether the route from a rank to another group starts with a global link. */
static bool is_at_gateway(const struct i4_rank_order *order, uint32_t rank, uint32_t group)
{
    const uint32_t target = order->job->terminals[leader(order, group)];
    return i4_network_next_port(i4_network_intact(order->job->network), router_of(order, rank),
                                target) >= shape_of(order)->local_ports;
}

/* The ring visits each router once, so that no local link carries it twice. If it enters and leaves
 * at the same router, one rank of that router waits to be the last. */
static void follow_gateways_in(struct i4_rank_order *order, uint32_t group)
{
    enum { ENTRY, MIDDLE, EXIT, STAGES };
    uint32_t *ranks = order->ranks + order->starts[group];
    const uint32_t count = order->starts[group + 1] - order->starts[group];
    const uint32_t previous = (group + order->groups - 1) % order->groups;
    uint32_t *stages = order->scratch;
    uint32_t *sorted = order->scratch + count;
    bool has_entry = false;
    for (uint32_t i = 0; i < count; i++) {
        const bool exits = is_at_gateway(order, ranks[i], (group + 1) % order->groups);
        const bool enters = is_at_gateway(order, ranks[i], previous) && !(exits && has_entry);
        stages[i] = enters ? ENTRY : exits ? EXIT : MIDDLE;
        has_entry |= enters;
    }
    for (uint32_t stage = 0, done = 0; stage < STAGES; stage++)
        for (uint32_t i = 0; i < count; i++)
            if (stages[i] == stage)
                sorted[done++] = ranks[i];
    memcpy(ranks, sorted, count * sizeof *ranks);
}

void i4_rank_order_follow_gateways(struct i4_rank_order *order)
{
    for (uint32_t group = 0; order->groups > 1 && group < order->groups; group++)
        follow_gateways_in(order, group);
}

/* Each takes the least busy member; of equals, one whose route leaves the group at once. */
void i4_rank_order_choose_delegates(const struct i4_rank_order *order, uint32_t group,
                                    uint32_t *delegates)
{
    uint32_t *groups_served = order->scratch;
    for (uint32_t i = order->starts[group]; i < order->starts[group + 1]; i++)
        groups_served[i] = 0;
    for (uint32_t other = 0; other < order->groups; other++) {
        if (other == group)
            continue;
        uint32_t best_cost = UINT32_MAX;
        for (uint32_t i = order->starts[group]; i < order->starts[group + 1]; i++) {
            const uint32_t cost =
                2 * groups_served[i] + !is_at_gateway(order, order->ranks[i], other);
            if (cost < best_cost) {
                delegates[other] = i;
                best_cost = cost;
            }
        }
        groups_served[delegates[other]]++;
    }
}

/* ---- Trees ---- */

struct i4_edge *i4_tree_join(enum i4_algorithm algorithm, const uint32_t *ranks, uint32_t count,
                             struct i4_edge *edges)
{
    const bool is_star = algorithm == I4_ALGORITHM_LINEAR || algorithm == I4_ALGORITHM_LLF;
    if (is_star || algorithm == I4_ALGORITHM_RING || algorithm == I4_ALGORITHM_AWARE_RING) {
        for (uint32_t i = 1; i < count; i++)
            *edges++ = (struct i4_edge){ranks[is_star ? 0 : i - 1], ranks[i]};
        return edges;
    }
    for (uint32_t span = (1U << i4_log2_ceil(count)) / 2; span > 0; span /= 2)
        for (uint32_t i = 0; i + span < count; i += 2 * span)
            *edges++ = (struct i4_edge){ranks[i], ranks[i + span]};
    return edges;
}

static struct i4_edge *join_groups(const struct i4_rank_order *order, enum i4_algorithm algorithm,
                                   uint32_t first, uint32_t end, struct i4_edge *edges)
{
    for (uint32_t group = first; group < end; group++)
        edges = i4_tree_join(algorithm, order->ranks + order->starts[group],
                             order->starts[group + 1] - order->starts[group], edges);
    return edges;
}

static void span_local_first(const struct i4_rank_order *order, enum i4_algorithm algorithm,
                             struct i4_edge *edges)
{
    uint32_t *delegates = order->scratch + order->job->ranks;
    uint32_t *list = delegates + order->job->ranks;
    edges = join_groups(order, algorithm, 0, 1, edges);
    i4_rank_order_choose_delegates(order, 0, delegates);
    for (uint32_t i = 0; i < order->starts[1]; i++) {
        uint32_t count = 0;
        list[count++] = order->ranks[i];
        for (uint32_t group = 1; group < order->groups; group++)
            if (delegates[group] == i)
                list[count++] = leader(order, group);
        edges = i4_tree_join(algorithm, list, count, edges);
    }
    join_groups(order, algorithm, 1, order->groups, edges);
}

static void span_global_first(const struct i4_rank_order *order, struct i4_edge *edges)
{
    for (uint32_t group = 0; group < order->groups; group++)
        order->scratch[group] = leader(order, group);
    edges = i4_tree_join(I4_ALGORITHM_GLF, order->scratch, order->groups, edges);
    join_groups(order, I4_ALGORITHM_GLF, 0, order->groups, edges);
}

void i4_tree_span(const struct i4_rank_order *order, enum i4_algorithm algorithm,
                  struct i4_edge *edges)
{
    if (algorithm == I4_ALGORITHM_GLF)
        span_global_first(order, edges);
    else if (algorithm == I4_ALGORITHM_LLF || algorithm == I4_ALGORITHM_LLF_FOREST)
        span_local_first(order, algorithm, edges);
    else
        i4_tree_join(algorithm, order->ranks, order->job->ranks, edges);
}
