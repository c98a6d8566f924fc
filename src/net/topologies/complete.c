/* The complete graph: a link between every two nodes. */
#include "net/topologies/topology.h"

bool i4_complete_build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    shape->ports = size->of[0] - 1;
    return i4_shape_count(shape, size->of[0], error);
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    (void)shape;
    return i4_clique_neighbour(node, port);
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    (void)shape;
    return i4_clique_port(node, terminal);
}

static uint32_t back_port(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    return i4_clique_port(neighbour(shape, node, port), node);
}

/* Only words with both ends in common share a link. */
static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    if (!words->distinct_sources && !words->distinct_destinations)
        return i4_walk_steps(network, words, steps);
    *steps = i4_words_move(words);
    return true;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t n = shape->nodes;
    const uint32_t half = n / 2;
    i4_facts_set(facts, I4_FACT_LINKS, (double)n * (n - 1) / 2, "N(N - 1)/2");
    i4_facts_set(facts, I4_FACT_DEGREE, n - 1, "N - 1");
    i4_facts_set(facts, I4_FACT_DIAMETER, 1, "all are neighbours");
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, 1, "all are neighbours");
    i4_facts_set(facts, I4_FACT_BISECTION, (double)half * (n - half),
                 "⌊N/2⌋ × ⌈N/2⌉ = %" PRIu32 " × %" PRIu32, half, n - half);
    i4_facts_set(facts, I4_FACT_SYMMETRIC, true, "any two nodes can change places");
}

const struct i4_wiring i4_complete_wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .back_port = back_port,
};

const struct i4_topology i4_topology_complete = {
    .description = {"complete", "N", "complete graph", "the direct link", "complete:6"},
    .family = I4_FAMILY_DIRECT,
    .build = i4_complete_build,
    .wiring = &i4_complete_wiring,
    .steps = transfer_steps,
    .shift_steps = i4_shift_in_one_step,
    .formulas = formulas,
};
