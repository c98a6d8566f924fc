/* The rows of the multistage networks, whose wiring is in src/net/multistage. */
#include <stdlib.h>

#include "net/topologies/topology.h"

static void fit_inputs(const struct i4_fit *fit, struct i4_size *size)
{
    size->of[0] = 1U << i4_log2_ceil(I4_MAX(fit->pes, 2));
}

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    enum i4_multistage_kind kind = I4_MULTISTAGE_CUBE;
    while (strcmp(i4_multistage_name(kind), shape->name) != 0)
        kind++;
    if (!i4_shape_power_of_two(shape, size->of[0], error))
        return false;
    shape->nodes = 0;
    return i4_multistage_init(&shape->multistage, kind, size->of[0], error);
}

/* After `done` columns, a word's line is fixed by the bits of its destination that are settled and
 * the bits of its source that are left. */
static struct i4_bit_key line_after(const struct i4_multistage *net, unsigned done, unsigned shift)
{
    const uint32_t low = (1U << done) - 1;
    return (struct i4_bit_key){
        .links = net->size,
        .settled = net->kind == I4_MULTISTAGE_CUBE ? low : low << (net->bits - done),
        .source_shift = shift + (net->kind == I4_MULTISTAGE_BASELINE ? done : 0),
        .destination_shift = shift,
    };
}

/* For each number of columns, the most words that a line after them could have. */
static void bound_lines(const struct i4_multistage *net, const struct i4_words *words,
                        unsigned shift, uint32_t *bounds)
{
    const uint32_t flips =
        net->kind == I4_MULTISTAGE_BASELINE ? net->size - 1 : i4_words_flips(words, shift).any;
    for (unsigned done = 0; done <= net->bits; done++) {
        const uint32_t settled = line_after(net, done, shift).settled;
        /* Looping halves the words of each switch, so no inner line beats the busiest terminal. */
        const bool looped = net->kind == I4_MULTISTAGE_BENES && done % net->bits != 0;
        bounds[done] = looped ? 0
                              : i4_words_bound(words, shift + i4_ones(flips & settled),
                                               shift + i4_ones(flips & ~settled));
    }
}

/* The most words on one line, where 2^shift terminals share an input and an output. A load at most
 * doubles from one column to the next, so each count tightens the bounds on the others. */
bool i4_stages_steps(struct i4_network *network, const struct i4_words *words, unsigned shift,
                     uint32_t *steps)
{
    const struct i4_multistage *net = &network->shape.multistage;
    uint32_t bounds[I4_MULTISTAGE_MAX_BITS + 1] = {0};
    bound_lines(net, words, shift, bounds);
    for (*steps = 1;;) {
        unsigned loosest = 0;
        for (unsigned done = 1; done <= net->bits; done++)
            loosest = bounds[done] > bounds[loosest] ? done : loosest;
        if (bounds[loosest] <= *steps)
            return true;
        uint32_t load = 0;
        if (!i4_tally_bits(network, words, line_after(net, loosest, shift), &load))
            return false;
        *steps = I4_MAX(*steps, load);
        for (unsigned done = 0; done <= net->bits; done++) {
            const uint64_t bound = (uint64_t)load << abs((int)done - (int)loosest);
            bounds[done] = (uint32_t)I4_MIN(bounds[done], bound);
        }
    }
}

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    return i4_stages_steps(network, words, 0, steps);
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const struct i4_multistage *net = &shape->multistage;
    uint64_t links = 0;
    for (unsigned column = 0; column + 1 < net->columns; column++)
        links += (uint64_t)net->rows * i4_multistage_ports(net, column);
    facts->stages = net->columns;
    facts->switches = (uint64_t)net->columns * net->rows;
    i4_facts_set(facts, I4_FACT_LINKS, (double)links, "between one stage and the next");
}

#define MULTISTAGE                                                                                 \
    .family = I4_FAMILY_MULTISTAGE, .fit = fit_inputs, .build = build, .steps = transfer_steps,    \
    .formulas = formulas

const struct i4_topology i4_topology_cube = {
    .description = {"cube", "N", "multistage cube: STARAN's flip network, the indirect n-cube",
                    "destination tags, lowest bit first"},
    .shift_steps = i4_shift_in_one_step,
    MULTISTAGE,
};

const struct i4_topology i4_topology_omega = {
    .description = {"omega", "N", "Omega network", "destination tags, highest bit first"},
    .shift_steps = i4_shift_in_one_step,
    MULTISTAGE,
};

const struct i4_topology i4_topology_baseline = {
    .description = {"baseline", "N", "baseline network", "destination tags, highest bit first"},
    MULTISTAGE,
};

const struct i4_topology i4_topology_benes = {
    .description = {"benes", "N", "Beneš network", "the looping algorithm"},
    .shift_steps = i4_shift_in_one_step,
    MULTISTAGE,
};

const struct i4_topology i4_topology_adm = {
    .description = {"adm", "N", "data manipulator: stage i goes straight or ±2^i",
                    "destination tags, highest bit first"},
    MULTISTAGE,
};
