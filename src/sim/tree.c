#include "sim/tree.h"

#include <stdlib.h>

#include "base/number.h"

struct builder {
    const struct i4_job *job;
    struct i4_edge *edges; /* the next to write */
    uint32_t *order;       /* of the ranks, the root first */
    uint32_t *starts;      /* in `order`, of each group that has ranks, and one more */
    uint32_t groups;
    uint32_t *delegates; /* for each group, the place in `order` of the rank that serves it */
    uint32_t *duties;    /* for each rank of the root's group, the groups that it serves */
    uint32_t *list;
};

/* These three join a list of ranks to its first. */
typedef void spread(struct builder *builder, const uint32_t *ranks, uint32_t count);

static void spread_linear(struct builder *builder, const uint32_t *ranks, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        *builder->edges++ = (struct i4_edge){ranks[0], ranks[i]};
}

static void spread_chain(struct builder *builder, const uint32_t *ranks, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        *builder->edges++ = (struct i4_edge){ranks[i - 1], ranks[i]};
}

static void spread_binomial(struct builder *builder, const uint32_t *ranks, uint32_t count)
{
    for (uint32_t span = (1U << i4_log2_ceil(count)) / 2; span > 0; span /= 2)
        for (uint32_t i = 0; i + span < count; i += 2 * span)
            *builder->edges++ = (struct i4_edge){ranks[i], ranks[i + span]};
}

static const struct i4_dragonfly_shape *shape_of(const struct builder *builder)
{
    return &i4_network_shape(builder->job->network)->dragonfly;
}

static void order_by_group(struct builder *builder, uint32_t root)
{
    const struct i4_dragonfly_shape *shape = shape_of(builder);
    const uint32_t home = builder->job->terminals[root];
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->groups; i++) {
        const uint32_t first = (home / shape->terminals + i) % shape->groups * shape->terminals;
        const uint32_t before = count;
        for (uint32_t j = 0; j < shape->terminals; j++) {
            const uint32_t place = (j + (i == 0 ? home : 0)) % shape->terminals;
            if (builder->job->rank_at[first + place] != UINT32_MAX)
                builder->order[count++] = builder->job->rank_at[first + place];
        }
        if (count > before)
            builder->starts[++builder->groups] = count;
    }
}

static uint32_t leader(const struct builder *builder, uint32_t group)
{
    return builder->order[builder->starts[group]];
}

/* The least busy rank of the root's group; of equals, one whose route leaves the group at once. */
static uint32_t choose_delegate(const struct builder *builder, uint32_t group)
{
    const struct i4_job *job = builder->job;
    const uint32_t target = job->terminals[leader(builder, group)];
    uint32_t best = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < builder->starts[1]; i++) {
        const uint32_t node = i4_network_node(job->network, job->terminals[builder->order[i]]);
        const bool is_far =
            i4_network_next_port(job->network, node, target) < shape_of(builder)->local_ports;
        const uint32_t cost = 2 * builder->duties[i] + is_far;
        if (cost < least) {
            best = i;
            least = cost;
        }
    }
    return best;
}

static void serve_groups(struct builder *builder, spread *join, uint32_t first, uint32_t end)
{
    for (uint32_t group = first; group < end; group++)
        join(builder, builder->order + builder->starts[group],
             builder->starts[group + 1] - builder->starts[group]);
}

static void span_local_first(struct builder *builder, spread *join)
{
    serve_groups(builder, join, 0, 1);
    for (uint32_t group = 1; group < builder->groups; group++) {
        builder->delegates[group] = choose_delegate(builder, group);
        builder->duties[builder->delegates[group]]++;
    }
    for (uint32_t i = 0; i < builder->starts[1]; i++) {
        uint32_t count = 0;
        builder->list[count++] = builder->order[i];
        for (uint32_t group = 1; count <= builder->duties[i]; group++)
            if (builder->delegates[group] == i)
                builder->list[count++] = leader(builder, group);
        join(builder, builder->list, count);
    }
    serve_groups(builder, join, 1, builder->groups);
}

static void span_global_first(struct builder *builder)
{
    for (uint32_t group = 0; group < builder->groups; group++)
        builder->list[group] = leader(builder, group);
    spread_binomial(builder, builder->list, builder->groups);
    serve_groups(builder, spread_binomial, 0, builder->groups);
}

bool i4_tree_span(const struct i4_job *job, enum i4_algorithm algorithm, uint32_t root,
                  struct i4_edge *edges)
{
    const size_t size = (size_t)job->ranks + 1;
    uint32_t *room = calloc(5 * size, sizeof *room);
    if (!room)
        return false;
    struct builder builder = {
        job, edges, room, room + size, 0, room + 2 * size, room + 3 * size, room + 4 * size,
    };
    if (algorithm >= I4_ALGORITHM_AWARE_RING)
        order_by_group(&builder, root);
    else
        for (uint32_t i = 0; i < job->ranks; i++)
            builder.order[i] = (root + i) % job->ranks;
    if (algorithm == I4_ALGORITHM_LINEAR)
        spread_linear(&builder, builder.order, job->ranks);
    else if (algorithm == I4_ALGORITHM_TREE)
        spread_binomial(&builder, builder.order, job->ranks);
    else if (algorithm == I4_ALGORITHM_RING || algorithm == I4_ALGORITHM_AWARE_RING)
        spread_chain(&builder, builder.order, job->ranks);
    else if (algorithm == I4_ALGORITHM_GLF)
        span_global_first(&builder);
    else
        span_local_first(&builder, algorithm == I4_ALGORITHM_LLF ? spread_linear : spread_binomial);
    free(room);
    return true;
}
