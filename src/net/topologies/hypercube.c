/* The binary hypercube, and the CM-2, which is one with 16 PEs at a node. */
#include "net/topologies/topology.h"

enum { CM2_PES_AT_NODE = 16 };

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    if (!i4_shape_power_of_two(shape, size->of[0], error))
        return false;
    shape->concentration = shape->kind == I4_NET_CM2 ? CM2_PES_AT_NODE : 1;
    if (shape->terminals < shape->concentration)
        return i4_fail(error, "one node has %d PEs, so that is the least size", CM2_PES_AT_NODE);
    shape->nodes = shape->terminals / shape->concentration;
    shape->ports = shape->grid.dimensions = shape->order = i4_log2_ceil(shape->nodes);
    for (unsigned i = 0; i < shape->order; i++)
        shape->grid.sizes[i] = 2;
    return true;
}

static void fit_cm2(const struct i4_fit *fit, struct i4_size *size)
{
    size->of[0] = 1U << i4_log2_ceil(I4_MAX(fit->pes, CM2_PES_AT_NODE));
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    (void)shape;
    return node ^ 1U << port;
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return (uint32_t)__builtin_ctz(node ^ terminal / shape->concentration);
}

static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return i4_ones(node ^ terminal / shape->concentration);
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)shape;
    (void)node;
    snprintf(out, I4_PORT_NAME_SIZE, "cube%" PRIu32, port);
}

/* At dimension i a word has its destination's bits below i and its source's from i up. The words
 * at a node then are at least those on the link in and those on the link out, so while nodes are
 * not crowded, one count of them rules out two dimensions. */
static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    const unsigned inside = i4_log2_ceil(network->shape.concentration);
    const struct i4_flips flips = i4_words_flips(words, inside);
    struct i4_bit_key key = {network->shape.nodes, 0, inside, inside, 0};
    uint32_t crowd = 0;
    *steps = flips.max_bits;
    for (uint32_t left = flips.any; left; left &= left - 1) {
        const uint32_t bit = left & -left;
        const uint32_t later = i4_ones(left) - 1;
        if (i4_words_bound(words, inside + i4_ones(flips.any ^ left), inside + later) <= *steps)
            continue;
        if (later > 0 && crowd <= *steps) {
            key.settled = 2 * bit - 1;
            key.moving = 0;
            if (!i4_tally_bits(network, words, key, &crowd))
                return false;
            if (crowd <= *steps) {
                left &= left - 1;
                continue;
            }
        }
        key.settled = bit - 1;
        key.moving = bit;
        if (!i4_tally_bits(network, words, key, steps))
            return false;
    }
    return true;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t n = shape->order;
    const uint32_t half = shape->nodes / 2;
    i4_facts_set(facts, I4_FACT_LINKS, n * half, "nN/2 = %" PRIu32 " × %" PRIu32, n, half);
    i4_facts_set(facts, I4_FACT_DEGREE, n, "n = log₂ N");
    i4_facts_set(facts, I4_FACT_DIAMETER, n, "n: every bit differs");
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, (double)n * half / (shape->nodes - 1),
                 "(nN/2) / (N - 1)");
    i4_facts_set(facts, I4_FACT_BISECTION, half, "N/2: the links of one dimension");
    i4_facts_set(facts, I4_FACT_SYMMETRIC, true, "an XOR takes any node to any other");
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .hops = hops,
    .port_name = port_name,
};

const struct i4_topology i4_topology_hypercube = {
    .description = {"hypercube", "N", "binary hypercube", "E-cube: the lowest differing bit first",
                    "hypercube:16"},
    .family = I4_FAMILY_DIRECT,
    .fit = i4_fit_power_of_two,
    .build = build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .shift_steps = i4_grid_shift_steps,
    .formulas = formulas,
};

const struct i4_topology i4_topology_cm2 = {
    .description = {"cm2", "N", "Connection Machine CM-2: a hypercube with 16 PEs at each node",
                    "E-cube: the lowest differing bit first", "cm2:128"},
    .family = I4_FAMILY_MACHINE,
    .fit = fit_cm2,
    .build = build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .formulas = formulas,
};
