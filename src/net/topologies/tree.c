/* The binary tree in heap order. The bits of node i's label, i + 1, spell the way down to it. */
#include "net/topologies/topology.h"

enum { UP, LEFT, RIGHT, PORTS };

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    shape->ports = PORTS;
    return i4_shape_count(shape, size->of[0], error);
}

/* The number of bits in a label is one more than its depth. */
static uint32_t bits_in(uint32_t label)
{
    return i4_log2_ceil((uint64_t)label + 1);
}

static uint32_t common_ancestor(uint32_t a, uint32_t b)
{
    const uint32_t bits = I4_MIN(bits_in(a), bits_in(b));
    a >>= bits_in(a) - bits;
    b >>= bits_in(b) - bits;
    return a >> bits_in(a ^ b);
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    if (port == UP)
        return node ? (node - 1) / 2 : I4_NO_NODE;
    return 2 * node + port < shape->nodes ? 2 * node + port : I4_NO_NODE;
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    (void)shape;
    if (common_ancestor(node + 1, terminal + 1) != node + 1)
        return UP;
    return LEFT + ((terminal + 1) >> (bits_in(terminal + 1) - bits_in(node + 1) - 1) & 1);
}

static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    (void)shape;
    return bits_in(node + 1) + bits_in(terminal + 1) -
           2 * bits_in(common_ancestor(node + 1, terminal + 1));
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)shape;
    (void)node;
    snprintf(out, I4_PORT_NAME_SIZE, port == UP ? "up" : port == LEFT ? "left" : "right");
}

/* The label itself, or its lowest ancestor that is no greater than `last`. */
static uint32_t lift(uint32_t label, uint32_t last)
{
    while (label > last)
        label /= 2;
    return label;
}

/* A word counts from its end up to the ancestor where it turns, so the sum over a subtree is the
 * load on the link above it. In a permutation, the link above three nodes or fewer has no more
 * words than the longest route has links, so three quarters of the nodes need no counters. */
static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    const uint32_t nodes = network->shape.nodes;
    const uint32_t counted =
        words->distinct_sources && words->distinct_destinations ? nodes / 4 + 1 : nodes;
    struct {
        uint32_t up, down;
    } *loads = i4_network_table(network, ((size_t)counted + 1) * sizeof *loads);
    if (!loads)
        return false;
    uint32_t max = 0;
    uint32_t last = 0;
    for (struct i4_word_batch batch = {0}; i4_word_batch_next(words, &batch);) {
        for (size_t i = 0; i < batch.count; i++) {
            const uint32_t from = batch.sources[i] + 1;
            const uint32_t to = batch.destinations[i] + 1;
            const uint32_t turn = common_ancestor(from, to);
            loads[lift(from, counted)].up++;
            loads[lift(turn, counted)].up--;
            loads[lift(to, counted)].down++;
            loads[lift(turn, counted)].down--;
            max = I4_MAX(max, bits_in(from) + bits_in(to) - 2 * bits_in(turn));
            last = I4_MAX(last, I4_MAX(from, to));
        }
    }
    for (uint32_t label = I4_MIN(last, counted); label > 1; label--) {
        max = I4_MAX(max, I4_MAX(loads[label].up, loads[label].down));
        loads[label / 2].up += loads[label].up;
        loads[label / 2].down += loads[label].down;
        loads[label].up = loads[label].down = 0;
    }
    *steps = max;
    return true;
}

static uint32_t subtree_size(uint32_t nodes, uint32_t label)
{
    if (label > nodes)
        return 0;
    const uint32_t below = bits_in(nodes) - bits_in(label);
    const uint32_t first_leaf = label << below;
    return (1U << below) - 1 +
           (first_leaf > nodes ? 0 : I4_MIN(nodes - first_leaf + 1, 1U << below));
}

/* The fewest links above whole subtrees that part `wanted` nodes from the root of a subtree. */
static uint32_t links_to_part(uint32_t nodes, uint32_t label, uint32_t wanted)
{
    uint32_t links = 0;
    while (wanted > 0) {
        const uint32_t left = subtree_size(nodes, 2 * label);
        const uint32_t right = subtree_size(nodes, 2 * label + 1);
        const uint32_t taken = left <= wanted ? left : right <= wanted ? right : 0;
        links += taken > 0;
        wanted -= taken;
        if (wanted == (taken == left ? right : left) && wanted > 0)
            return links + 1;
        label = 2 * label + (taken == left);
    }
    return links;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t n = shape->nodes;
    if (n < 5)
        return;
    const uint32_t left = bits_in(n) - 1;
    const uint32_t right = bits_in(subtree_size(n, 3));
    uint64_t crossings = 0;
    for (uint32_t label = 2; label <= n; label++)
        crossings += (uint64_t)subtree_size(n, label) * (n - subtree_size(n, label));
    i4_facts_set(facts, I4_FACT_LINKS, n - 1, "N - 1");
    i4_facts_set(facts, I4_FACT_DEGREE, 3, "a parent and two children");
    i4_facts_set(facts, I4_FACT_DIAMETER, left + right,
                 "%" PRIu32 " up to the root and %" PRIu32 " down", left, right);
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, 2 * (double)crossings / ((double)n * (n - 1)),
                 "2 Σ s(N - s) / N(N - 1), over the sizes s of the subtrees");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, 1, "every link is needed");
    i4_facts_set(facts, I4_FACT_BISECTION, links_to_part(n, 1, n / 2),
                 "the links above subtrees that add up to ⌊N/2⌋ nodes");
    facts->of[I4_FACT_BISECTION].exact = false;
    i4_facts_set(facts, I4_FACT_SYMMETRIC, false, "the leaves have fewer links");
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .hops = hops,
    .port_name = port_name,
};

const struct i4_topology i4_topology_tree = {
    .description = {"tree", "N", "binary tree, in heap order from 0", "the only path", "tree:15"},
    .family = I4_FAMILY_DIRECT,
    .build = build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .formulas = formulas,
};
