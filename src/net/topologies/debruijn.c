/* Shuffle-exchange as other textbooks count it: a step is a shuffle with or without an exchange
 * after it. That is the binary de Bruijn graph, and all its links are one-way. */
#include "net/topologies/topology.h"

enum { SHUFFLE, SHUFFLE_AND_EXCHANGE, PORTS };

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    shape->ports = PORTS;
    shape->one_way = true;
    return i4_shape_power_of_two(shape, size->of[0], error);
}

static uint32_t after(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    return ((node << 1 | node << 1 >> shape->order) ^ port) & (shape->nodes - 1);
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    return after(shape, node, port) == node ? I4_NO_NODE : after(shape, node, port);
}

static uint32_t back_port(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    (void)shape;
    (void)node;
    (void)port;
    return I4_NO_PORT;
}

/* Each step shifts in one bit, so it takes as many as the two numbers fail to overlap by. */
static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    uint32_t steps = 0;
    while ((node & (shape->nodes - 1) >> steps) != terminal >> steps)
        steps++;
    return steps;
}

static uint32_t port_for(const struct i4_shape *shape, uint32_t node, uint32_t terminal,
                         uint32_t left)
{
    return (after(shape, node, SHUFFLE) ^ terminal << 1 >> left) & 1;
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return port_for(shape, node, terminal, hops(shape, node, terminal));
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)shape;
    (void)node;
    snprintf(out, I4_PORT_NAME_SIZE, port == SHUFFLE ? "shuffle" : "exchange(shuffle)");
}

static uint32_t load_route(const struct i4_network *network, const struct i4_loads *loads,
                           uint32_t node, uint32_t to)
{
    const struct i4_shape *shape = &network->shape;
    const uint32_t length = hops(shape, node, to);
    for (uint32_t left = length; left > 0; left--) {
        const uint32_t port = port_for(shape, node, to, left);
        i4_loads_add(*loads, (size_t)node * PORTS + port, 1);
        node = after(shape, node, port);
    }
    return length;
}

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    return i4_tally_routes(network, words, load_route, false, steps);
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    i4_facts_set(facts, I4_FACT_LINKS, 2 * shape->nodes - 2, "2N - 2, all one-way");
    i4_facts_set(facts, I4_FACT_DIAMETER, shape->order, "n: a step shifts in one bit");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, 1, "only one link leaves node 0");
    if (shape->nodes == 2)
        return;
    i4_facts_set(facts, I4_FACT_DEGREE, 4, "two links in and two out");
    i4_facts_set(facts, I4_FACT_SYMMETRIC, false, "a shuffle leaves 0 and N - 1 where they are");
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .back_port = back_port,
    .hops = hops,
    .port_name = port_name,
};

const struct i4_topology i4_topology_debruijn = {
    .description = {"debruijn", "N",
                    "de Bruijn graph: shuffle-exchange with a shuffle and its exchange as one step",
                    "the only shortest path", "debruijn:8"},
    .family = I4_FAMILY_SINGLE_STAGE,
    .fit = i4_fit_power_of_two,
    .build = build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .formulas = formulas,
};
