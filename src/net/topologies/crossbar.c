/* The crossbar. Any terminal reaches any other in one step; words meet only at an output. */
#include "net/topologies/topology.h"

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    const struct i4_bit_key output = {
        .links = network->shape.terminals, .settled = UINT32_MAX, .moving = UINT32_MAX};
    if (!words->distinct_destinations)
        return i4_tally_bits(network, words, output, steps);
    *steps = i4_words_move(words);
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
