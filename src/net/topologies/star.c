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

static bool transfer_steps(struct i4_network *network, const struct i4_transfer *transfer,
                           uint64_t *steps)
{
    const size_t nodes = network->shape.nodes;
    if (!i4_loads_reserve(&network->loads, 2 * nodes))
        return false;
    const struct i4_loads loads = network->loads;
    uint32_t longest = 0;
    for (size_t i = 0; i < transfer->count; i++) {
        const uint32_t from = transfer->sources[i];
        const uint32_t to = transfer->destinations[i];
        const uint32_t inward = from != to && from != 0;
        const uint32_t outward = from != to && to != 0;
        i4_loads_add(loads, from, inward);
        i4_loads_add(loads, nodes + to, outward);
        longest = i4_max(longest, inward + outward);
    }
    *steps = i4_max(longest, i4_loads_take_most(loads));
    return true;
}

static bool shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps)
{
    (void)distance;
    *steps = i4_min(shape->nodes - 1, 2);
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
    .description = {"star", "N", "star, with node 0 in the middle", "the only path"},
    .family = I4_FAMILY_DIRECT,
    .build = i4_complete_build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .shift_steps = shift_steps,
    .formulas = formulas,
};
