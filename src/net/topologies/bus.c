/* The bus. Any terminal reaches any other in one step, but one word moves at a time. */
#include "net/topologies/topology.h"

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    (void)network;
    uint32_t moving = 0;
    for (struct i4_word_batch batch = {0}; i4_word_batch_next(words, &batch);)
        for (size_t i = 0; i < batch.count; i++)
            moving += batch.sources[i] != batch.destinations[i];
    *steps = moving;
    return true;
}

static bool shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps)
{
    (void)distance;
    *steps = shape->terminals;
    return true;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    i4_topology_complete.formulas(shape, facts);
    i4_facts_set(facts, I4_FACT_LINKS, 1, "the bus itself");
    i4_facts_set(facts, I4_FACT_DEGREE, 1, "a node's tap on the bus");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, 1, "the bus itself");
    i4_facts_set(facts, I4_FACT_BISECTION, 1, "the bus itself");
}

const struct i4_topology i4_topology_bus = {
    .description = {"bus", "N", "shared bus", "over the bus, one word at a time", "bus:8"},
    .family = I4_FAMILY_SWITCHED,
    .build = i4_complete_build,
    .wiring = &i4_complete_wiring,
    .steps = transfer_steps,
    .shift_steps = shift_steps,
    .formulas = formulas,
};
