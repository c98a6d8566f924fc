/* The star, with node 0 in the middle. */
#include "net/topologies/topology.h"

static uint32_t ports(const struct i4_shape *shape, uint32_t node)
{
    return node ? 1 : shape->ports;
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    (void)shape;
    return node ? 0 : port + 1;
}

static uint32_t back_port(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    (void)shape;
    (void)port;
    return node ? node - 1 : 0;
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    (void)shape;
    return node ? 0 : terminal - 1;
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)shape;
    (void)port;
    snprintf(out, I4_PORT_NAME_SIZE, node ? "in" : "out");
}

static inline uint32_t links_between(uint32_t from, uint32_t to)
{
    return i4_choose(from != to, (uint32_t)(from != 0) + (to != 0), 0);
}

/* The links inward, and then those outward. */
static uint32_t load_words(const void *context, struct i4_word_batch batch,
                           const struct i4_loads *loads)
{
    const struct i4_shape *shape = context;
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t from = batch.sources[i];
        const uint32_t to = batch.destinations[i];
        i4_loads_add(*loads, from, from != to && from != 0);
        i4_loads_add(*loads, (size_t)shape->nodes + to, from != to && to != 0);
    }
    return 0;
}

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    const struct i4_tally tally = {2 * (size_t)network->shape.nodes, false, load_words,
                                   &network->shape};
    for (struct i4_word_batch batch = {0}; *steps < 2 && i4_word_batch_next(words, &batch);)
        for (size_t i = 0; i < batch.count; i++)
            *steps = I4_MAX(*steps, links_between(batch.sources[i], batch.destinations[i]));
    return (words->distinct_sources && words->distinct_destinations) ||
           i4_tally_words(network, words, tally, steps);
}

static bool shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps)
{
    (void)distance;
    *steps = I4_MIN(shape->nodes - 1, 2);
    return true;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t n = shape->nodes;
    const uint32_t half = n / 2;
    if (n == 2)
        return;
    i4_facts_set(facts, I4_FACT_LINKS, n - 1, "N - 1");
    i4_facts_set(facts, I4_FACT_DEGREE, n - 1, "N - 1, in the middle");
    i4_facts_set(facts, I4_FACT_DIAMETER, 2, "in to the middle and out again");
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, 2.0 * (n - 1) / n, "2(N - 1)/N");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, 1, "every link is needed");
    i4_facts_set(facts, I4_FACT_BISECTION, half, "⌊N/2⌋: the links of the half without the middle");
    i4_facts_set(facts, I4_FACT_SYMMETRIC, false, "the middle has more links than the rest");
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .ports = ports,
    .back_port = back_port,
    .port_name = port_name,
};

const struct i4_topology i4_topology_star = {
    .description = {"star", "N", "star, with node 0 in the middle", "the only path", "star:9"},
    .family = I4_FAMILY_DIRECT,
    .build = i4_complete_build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .shift_steps = shift_steps,
    .formulas = formulas,
};
