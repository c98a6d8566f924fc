/* The crossbar. Any terminal reaches any other in one step; words meet only at an output. With P
 * inputs and B outputs, it joins processors to memory banks. */
#include "net/topologies/topology.h"

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    shape->inputs = size->of[0];
    shape->outputs = size->of[size->count - 1];
    const struct i4_size square = {.count = 1, .of = {I4_MAX(shape->inputs, shape->outputs)}};
    return i4_complete_build(shape, &square, error);
}

/* If the sides differ, input i and output i are not one terminal, so no word stays. */
static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    const bool square = network->shape.inputs == network->shape.outputs;
    const struct i4_bit_key output = {.links = network->shape.terminals,
                                      .settled = UINT32_MAX,
                                      .moving = square ? UINT32_MAX : 0};
    if (!words->distinct_destinations)
        return i4_tally_bits(network, words, output, steps);
    *steps = !square || i4_words_move(words);
    return true;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t half = shape->terminals / 2;
    i4_topology_complete.formulas(shape, facts);
    i4_facts_set(facts, I4_FACT_LINKS, shape->terminals, "one from each node to the switch");
    i4_facts_set(facts, I4_FACT_DEGREE, 1, "a node's link to the switch");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, 1, "a node's link to the switch");
    i4_facts_set(facts, I4_FACT_BISECTION, half, "⌊N/2⌋: the links of one half");
    if (shape->inputs == shape->outputs)
        return;
    const uint32_t half_of_both = (shape->inputs + shape->outputs) / 2;
    i4_facts_set(facts, I4_FACT_LINKS, shape->inputs + shape->outputs, "P + B");
    i4_facts_set(facts, I4_FACT_BISECTION, half_of_both, "⌊(P + B)/2⌋: the links of one half");
    i4_facts_set(facts, I4_FACT_SYMMETRIC, false, "processors send, and banks receive");
}

static void details(const struct i4_shape *shape, struct i4_facts *facts)
{
    if (shape->inputs != shape->outputs) {
        i4_facts_add(facts, "inputs", shape->inputs, "P, the processors");
        i4_facts_add(facts, "outputs", shape->outputs, "B, the memory banks");
    }
    i4_facts_add(facts, "crosspoints", (uint64_t)shape->inputs * shape->outputs,
                 "the cost: %" PRIu32 " × %" PRIu32, shape->inputs, shape->outputs);
    facts->blocking = "non-blocking";
    snprintf(facts->blocking_reason, sizeof facts->blocking_reason,
             "each pair has a crosspoint of its own");
}

const struct i4_topology i4_topology_crossbar = {
    .description = {"crossbar", "P[xB]", "crossbar switch, of P×P or of P processors and B banks",
                    "through one crosspoint", "crossbar:8"},
    .family = I4_FAMILY_SWITCHED,
    .build = build,
    .wiring = &i4_complete_wiring,
    .steps = transfer_steps,
    .shift_steps = i4_shift_in_one_step,
    .formulas = formulas,
    .details = details,
};
