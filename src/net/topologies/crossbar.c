/* The crossbar. Any terminal reaches any other in one step; words meet only at an output. */
#include "net/topologies/topology.h"

static bool transfer_steps(struct i4_network *network, const struct i4_transfer *transfer,
                           uint64_t *steps)
{
    if (!i4_loads_reserve(&network->loads, network->shape.terminals))
        return false;
    const struct i4_loads loads = network->loads;
    for (size_t i = 0; i < transfer->count; i++)
        i4_loads_add(loads, transfer->destinations[i],
                     transfer->sources[i] != transfer->destinations[i]);
    *steps = i4_loads_take_most(loads);
    return true;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint64_t n = shape->terminals;
    const uint32_t half = shape->terminals / 2;
    i4_topology_complete.formulas(shape, facts);
    i4_facts_set(facts, I4_FACT_LINKS, (double)n,
                 "one from each node to the switch, which has N² = %" PRIu64 " crosspoints", n * n);
    i4_facts_set(facts, I4_FACT_DEGREE, 1, "a node's link to the switch");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, 1, "a node's link to the switch");
    i4_facts_set(facts, I4_FACT_BISECTION, half, "⌊N/2⌋: the links of one half");
}

const struct i4_topology i4_topology_crossbar = {
    .description = {"crossbar", "N", "crossbar switch", "through one crosspoint"},
    .family = I4_FAMILY_SWITCHED,
    .build = i4_complete_build,
    .wiring = &i4_complete_wiring,
    .steps = transfer_steps,
    .shift_steps = i4_shift_in_one_step,
    .formulas = formulas,
};
