/* The fat tree as a k-ary n-tree. Write a switch's place in base K: the links between levels l and
 * l + 1 join places that differ at most in digit l. */
#include "net/topologies/topology.h"

enum { FITTED_ARITY = 4 };

static void fit_levels(const struct i4_fit *fit, struct i4_size *size)
{
    size->count = 2;
    size->of[0] = FITTED_ARITY;
    size->of[1] = I4_MAX(1, (i4_log2_ceil(fit->pes) + 1) / 2);
}

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    const uint32_t arity = size->of[0];
    if (arity < 2)
        return i4_fail(error, "K, the links down from a switch, must be at least 2");
    shape->terminals = 1;
    for (uint32_t level = 0; level < size->of[1]; level++)
        if (!i4_shape_count(shape, (uint64_t)shape->terminals * arity, error))
            return false;
    shape->fat_tree = (struct i4_fat_tree_shape){arity, size->of[1], shape->terminals / arity};
    shape->nodes = shape->fat_tree.levels * shape->fat_tree.width;
    shape->concentration = arity;
    shape->ports = 2 * arity;
    return true;
}

static uint32_t digit_weight(const struct i4_fat_tree_shape *tree, uint32_t digit)
{
    uint32_t weight = 1;
    while (digit-- > 0)
        weight *= tree->arity;
    return weight;
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    const struct i4_fat_tree_shape *tree = &shape->fat_tree;
    const uint32_t level = node / tree->width;
    const bool up = port >= tree->arity;
    if (level == (up ? tree->levels - 1 : 0))
        return I4_NO_NODE;
    const uint32_t weight = digit_weight(tree, up ? level : level - 1);
    node += (port % tree->arity - node / weight % tree->arity) * weight;
    return up ? node + tree->width : node - tree->width;
}

/* Climbing by the digits of the destination gives each terminal a way down of its own. */
static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    const struct i4_fat_tree_shape *tree = &shape->fat_tree;
    const uint32_t weight = digit_weight(tree, node / tree->width);
    const bool below = node % tree->width / weight == terminal / tree->arity / weight;
    return (below ? 0 : tree->arity) + terminal / weight % tree->arity;
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)node;
    snprintf(out, I4_PORT_NAME_SIZE, "%s %" PRIu32, port < shape->fat_tree.arity ? "down" : "up",
             port % shape->fat_tree.arity);
}

/* A word climbs out of each block of terminals that holds its source but not its destination, by
 * the link that its destination's place in such a block picks. */
I4_VECTORISED static uint32_t load_level(const void *context, struct i4_word_batch batch,
                                         const struct i4_loads *loads)
{
    const struct i4_node_divisor block = *(const struct i4_node_divisor *)context;
    uint32_t links[I4_BATCH];
    uint32_t climbs[I4_BATCH];
    for (size_t i = 0; i < batch.count; i++) {
        links[i] = i4_quotient(batch.sources[i], block) * block.value +
                   i4_remainder(batch.destinations[i], block);
        climbs[i] = links[i] != batch.destinations[i];
    }
    i4_loads_add_each(loads, batch.count, links, climbs);
    return 0;
}

/* All the words for one terminal come down the same way. */
static uint32_t load_descents(const void *context, struct i4_word_batch batch,
                              const struct i4_loads *loads)
{
    const struct i4_node_divisor leaf = *(const struct i4_node_divisor *)context;
    for (size_t i = 0; i < batch.count; i++)
        i4_loads_add(*loads, batch.destinations[i],
                     i4_quotient(batch.sources[i], leaf) !=
                         i4_quotient(batch.destinations[i], leaf));
    return 0;
}

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    const uint32_t arity = network->shape.fat_tree.arity;
    struct i4_node_divisor block = i4_node_divisor_of(arity);
    struct i4_tally tally = {network->shape.terminals, false, load_descents, &block};
    if (!words->distinct_destinations && !i4_tally_words(network, words, tally, steps))
        return false;
    tally.load = load_level;
    for (uint32_t level = 1, load = 1; load > 0 && level < network->shape.fat_tree.levels;
         level++) {
        load = 0;
        if (!i4_tally_words(network, words, tally, &load))
            return false;
        if (load > 0)
            *steps = I4_MAX(*steps, I4_MAX(load, 2 * level));
        block = i4_node_divisor_of(block.value * arity);
    }
    return true;
}

/* No two words of a shift share a link, and some word crosses the top. */
static bool shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps)
{
    (void)distance;
    *steps = 2 * ((uint64_t)shape->fat_tree.levels - 1);
    return true;
}

/* A path between two switches must span the levels of their lowest and highest differing digits.
 * Gives the sum of the distances from one switch at level `from` to all those at level `to`. */
static double distances_between(const struct i4_fat_tree_shape *tree, uint32_t from, uint32_t to)
{
    const uint32_t direct = I4_MAX(from, to) - I4_MIN(from, to);
    const double others = tree->arity - 1;
    double sum = direct;
    for (uint32_t low = 0; low + 1 < tree->levels; low++) {
        for (uint32_t high = low; high + 1 < tree->levels; high++) {
            const double places =
                low == high ? others : others * others * digit_weight(tree, high - low - 1);
            const uint32_t span =
                I4_MAX(high + 1, I4_MAX(from, to)) - I4_MIN(low, I4_MIN(from, to));
            sum += places * (2 * span - direct);
        }
    }
    return sum;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const struct i4_fat_tree_shape *tree = &shape->fat_tree;
    const bool middle = tree->levels > 2;
    double sum = 0;
    for (uint32_t from = 0; from < tree->levels; from++)
        for (uint32_t to = 0; to < tree->levels; to++)
            sum += distances_between(tree, from, to);
    i4_facts_set(facts, I4_FACT_LINKS, (tree->levels - 1) * shape->terminals,
                 "(LEVELS - 1) × K^LEVELS, between switches");
    i4_facts_set(facts, I4_FACT_DEGREE, middle ? shape->ports : tree->arity,
                 middle ? "K up and K down" : "K, to the other level");
    i4_facts_set(facts, I4_FACT_DIAMETER, 2 * (tree->levels - 1), "2(LEVELS - 1): up and down");
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, sum / tree->levels / (shape->nodes - 1),
                 "over all switches, by their levels and differing digits");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, tree->arity, "K: a leaf's links up");
    i4_facts_set(facts, I4_FACT_SYMMETRIC, !middle,
                 middle ? "the middle levels have more links" : "a complete bipartite graph");
    if (tree->arity % 2)
        return;
    i4_facts_set(facts, I4_FACT_BISECTION, shape->terminals / 2.0,
                 "K^LEVELS / 2: half the links to the top level");
    facts->of[I4_FACT_BISECTION].exact = !middle;
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .port_name = port_name,
};

const struct i4_topology i4_topology_fattree = {
    .description = {"fattree", "K,LEVELS", "fat tree (k-ary n-tree) of K^LEVELS terminals",
                    "up by the destination's digits, lowest first, then the only way down",
                    "fattree:2,3"},
    .family = I4_FAMILY_SWITCHED,
    .fit = fit_levels,
    .build = build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .shift_steps = shift_steps,
    .formulas = formulas,
};
