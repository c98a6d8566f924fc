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

static void describe_switches(const struct i4_multistage *net, struct i4_facts *facts)
{
    const uint32_t n = net->radix;
    const uint32_t m = net->middle;
    const uint32_t r = net->size / n;
    if (net->kind == I4_MULTISTAGE_CLOS) {
        i4_facts_add(facts, "stages", net->columns, "input, middle and output switches");
        i4_facts_add(facts, "switches", facts->switches,
                     "%" PRIu32 " of %" PRIu32 "×%" PRIu32 ", %" PRIu32 " of %" PRIu32 "×%" PRIu32
                     ", %" PRIu32 " of %" PRIu32 "×%" PRIu32,
                     r, n, m, m, r, r, r, m, n);
        return;
    }
    if (net->kind == I4_MULTISTAGE_DELTA)
        i4_facts_add(facts, "stages", net->columns, "log N to the base K = %" PRIu32, n);
    else
        i4_facts_add(facts, "stages", net->columns, "%s, with n = log₂ N = %u",
                     net->kind == I4_MULTISTAGE_BENES ? "2n - 1" : "n", net->bits);
    if (net->kind == I4_MULTISTAGE_ADM)
        i4_facts_add(facts, "switches", facts->switches, "%u stages × %" PRIu32 " cells",
                     net->columns, r);
    else
        i4_facts_add(facts, "switches", facts->switches,
                     "%u stages × %" PRIu32 " switches of %" PRIu32 "×%" PRIu32, net->columns, r, n,
                     n);
}

/* Clos's condition: a new word may find N - 1 middle switches taken by the others of its input
 * switch, and N - 1 more by those of its output switch. */
static void judge_clos(const struct i4_multistage *net, struct i4_facts *facts)
{
    const uint32_t n = net->radix;
    const bool one_switch = net->size == n;
    const uint32_t strict = one_switch ? n : 2 * n - 1;
    facts->blocking = net->middle >= strict ? "non-blocking"
                      : net->middle >= n    ? "rearrangeable"
                                            : "blocking";
    snprintf(facts->blocking_reason, sizeof facts->blocking_reason,
             "M = %" PRIu32 "; it is rearrangeable from M = N = %" PRIu32
             ", and strictly non-blocking from M = %s = %" PRIu32,
             net->middle, n, one_switch ? "N" : "2N - 1", strict);
}

static void judge_blocking(const struct i4_multistage *net, struct i4_facts *facts)
{
    if (net->kind == I4_MULTISTAGE_CLOS) {
        judge_clos(net, facts);
        return;
    }
    const char *reason = "some permutations need more than one pass";
    facts->blocking = "blocking";
    if (net->columns == 1) {
        facts->blocking = "non-blocking";
        reason = "a single stage joins every input to every output";
    } else if (net->kind == I4_MULTISTAGE_BENES ||
               (net->kind == I4_MULTISTAGE_ADM && net->size == 4)) {
        facts->blocking = "rearrangeable";
        reason = "every permutation passes, but a new word may make others change their paths";
    }
    snprintf(facts->blocking_reason, sizeof facts->blocking_reason, "%s", reason);
}

/* A natural cut, with half of the inputs and half of the outputs on each side. Cutting the links of
 * those terminals themselves always works. */
static void bisect(const struct i4_multistage *net, struct i4_facts *facts)
{
    const uint32_t half = net->size / 2;
    const uint32_t outer = net->size / net->radix;
    const uint32_t clos_cut = 2 * (outer / 2 * net->middle + half % net->radix);
    if (net->kind == I4_MULTISTAGE_CLOS && clos_cut < 2 * half)
        i4_facts_set(facts, I4_FACT_BISECTION, clos_cut,
                     "the links of half of the input and output switches");
    else if (!i4_multistage_has_choice(net, 0) && net->radix % 2 == 0 && net->columns > 1)
        i4_facts_set(facts, I4_FACT_BISECTION, half, "N/2: half of the links after one stage");
    else
        i4_facts_set(facts, I4_FACT_BISECTION, 2 * half,
                     "2⌊N/2⌋: the links of half of the inputs and outputs");
    facts->of[I4_FACT_BISECTION].exact = false;
}

void i4_stages_formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const struct i4_multistage *net = &shape->multistage;
    uint64_t links = 0;
    uint64_t crosspoints = 0;
    for (unsigned column = 0; column < net->columns; column++) {
        const uint64_t rows = i4_multistage_rows(net, column);
        const uint64_t outputs = rows * i4_multistage_ports(net, column);
        facts->switches += rows;
        links += column + 1 < net->columns ? outputs : 0;
        crosspoints += outputs * i4_multistage_inputs(net, column);
    }
    facts->stages = net->columns;
    describe_switches(net, facts);
    i4_facts_add(facts, "crosspoints", crosspoints,
                 "the cost: inputs × outputs of each switch; a crossbar has N² = %" PRIu64,
                 (uint64_t)net->size * net->size);
    i4_facts_set(facts, I4_FACT_LINKS, (double)links, "between one stage and the next");
    i4_facts_set(facts, I4_FACT_DIAMETER, net->columns, "the switches on every path");
    bisect(net, facts);
    judge_blocking(net, facts);
}

#define MULTISTAGE                                                                                 \
    .family = I4_FAMILY_MULTISTAGE, .fit = fit_inputs, .build = build, .steps = transfer_steps,    \
    .formulas = i4_stages_formulas

const struct i4_topology i4_topology_cube = {
    .description = {"cube", "N", "multistage cube: STARAN's flip network, the indirect n-cube",
                    "destination tags, lowest bit first", "cube:8"},
    .shift_steps = i4_shift_in_one_step,
    MULTISTAGE,
};

const struct i4_topology i4_topology_omega = {
    .description = {"omega", "N", "Omega network", "destination tags, highest bit first",
                    "omega:8"},
    .shift_steps = i4_shift_in_one_step,
    MULTISTAGE,
};

const struct i4_topology i4_topology_baseline = {
    .description = {"baseline", "N", "baseline network", "destination tags, highest bit first",
                    "baseline:8"},
    MULTISTAGE,
};

const struct i4_topology i4_topology_benes = {
    .description = {"benes", "N", "Beneš network", "the looping algorithm", "benes:8"},
    .shift_steps = i4_shift_in_one_step,
    MULTISTAGE,
};

const struct i4_topology i4_topology_adm = {
    .description = {"adm", "N", "data manipulator: stage i goes straight or ±2^i",
                    "destination tags, highest bit first", "adm:8"},
    MULTISTAGE,
};
