/* Cube-connected cycles: each corner of a K-cube is a ring of K nodes, and the node at place i has
 * the corner's link in dimension i. */
#include "net/topologies/topology.h"

enum { ACROSS, UP, DOWN, PORTS };
enum { MAX_ORDER = 19 };

static void fit_order(const struct i4_fit *fit, struct i4_size *size)
{
    for (size->of[0] = 1; size->of[0] << size->of[0] < fit->pes;)
        size->of[0]++;
}

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    shape->order = size->of[0];
    shape->ports = PORTS;
    if (shape->order > MAX_ORDER)
        return i4_fail(error,
                       "its size is the order K, for K × 2^K nodes, and the limit of 2^24 "
                       "terminals allows K up to %d",
                       MAX_ORDER);
    return i4_shape_count(shape, shape->order << shape->order, error);
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    const uint32_t k = shape->order;
    const uint32_t place = node % k;
    if (port == ACROSS)
        return (node / k ^ 1U << place) * k + place;
    if (port >= k)
        return I4_NO_NODE;
    return node - place + (place + (port == UP ? 1 : k - 1)) % k;
}

/* A destination as a node sees it, with its own corner and place taken as 0. */
struct offset {
    uint32_t flips;
    uint32_t place;
};

static uint32_t rotate_right(uint32_t bits, uint32_t by, uint32_t k)
{
    return (bits >> by | bits << (k - by)) & ((1U << k) - 1);
}

static struct offset offset_between(uint32_t k, uint32_t node, uint32_t to)
{
    return (struct offset){rotate_right(node / k ^ to / k, node % k, k),
                           i4_ring_ahead(node % k, to % k, k)};
}

static inline struct offset after_move(uint32_t k, struct offset offset, uint32_t port)
{
    if (port == ACROSS)
        return (struct offset){offset.flips ^ 1, offset.place};
    const uint32_t by = port == UP ? 1 : k - 1;
    return (struct offset){rotate_right(offset.flips, by, k), i4_ring_ahead(by, offset.place, k)};
}

/* The walk round the ring must stop at each place whose bit differs. Unless it goes right round, it
 * leaves out one gap between stops, and covers the rest twice but for the stretch between its
 * ends. */
static uint32_t distance(uint32_t k, struct offset offset)
{
    uint32_t best = k + offset.place;
    uint32_t low = 0;
    for (uint32_t stops = (offset.flips | 1U << offset.place | 1U << k) & ~1U; stops;
         stops &= stops - 1) {
        const uint32_t high = (uint32_t)__builtin_ctz(stops);
        const uint32_t between = offset.place <= low ? offset.place : k - offset.place;
        best = I4_MIN(best, 2 * (k - (high - low)) - between);
        low = high;
    }
    return best + i4_ones(offset.flips);
}

static uint32_t first_port(uint32_t k, struct offset offset)
{
    if (offset.flips & 1)
        return ACROSS;
    return distance(k, after_move(k, offset, UP)) < distance(k, offset) ? UP : DOWN;
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return first_port(shape->order, offset_between(shape->order, node, terminal));
}

static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return distance(shape->order, offset_between(shape->order, node, terminal));
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    if (port == ACROSS)
        snprintf(out, I4_PORT_NAME_SIZE, "cube%" PRIu32, node % shape->order);
    else
        snprintf(out, I4_PORT_NAME_SIZE, port == UP ? "+1" : "-1");
}

/* The network's table remembers first_port + 1 for each offset. */
static uint32_t load_route(const struct i4_network *network, const struct i4_loads *loads,
                           uint32_t node, uint32_t to)
{
    const uint32_t k = network->shape.order;
    uint8_t *known = network->table;
    struct offset offset = offset_between(k, node, to);
    uint32_t corner = node / k;
    uint32_t place = node % k;
    uint32_t length = 0;
    for (; offset.flips || offset.place; length++) {
        uint8_t *entry = &known[offset.place << k | offset.flips];
        if (!*entry)
            *entry = (uint8_t)(first_port(k, offset) + 1);
        const uint32_t port = *entry - 1U;
        i4_loads_add(*loads, ((size_t)corner * k + place) * PORTS + port, 1);
        offset = after_move(k, offset, port);
        if (port == ACROSS)
            corner ^= 1U << place;
        else
            place = i4_ring_ahead(port == UP ? k - 1 : 1, place, k);
    }
    return length;
}

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    return i4_network_table(network, network->shape.nodes) &&
           i4_tally_routes(network, words, load_route, false, steps);
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t k = shape->order;
    const uint32_t diameter = 2 * k - 2 + k / 2;
    i4_facts_set(facts, I4_FACT_SYMMETRIC, true,
                 "an XOR and a rotation take any node to any other");
    if (k < 3)
        return;
    i4_facts_set(facts, I4_FACT_DEGREE, 3, "two links in the ring and one across the cube");
    i4_facts_set(facts, I4_FACT_BISECTION, 1U << (k - 1), "2^(K - 1): the links of one dimension");
    if (k > 3)
        i4_facts_set(facts, I4_FACT_DIAMETER, diameter, "2K - 2 + ⌊K/2⌋, with K = %" PRIu32, k);
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .hops = hops,
    .port_name = port_name,
};

const struct i4_topology i4_topology_ccc = {
    .description = {"ccc", "K", "cube-connected cycles; node = corner × K + place",
                    "the first of cube, +1, -1 that lies on a shortest path", "ccc:3"},
    .family = I4_FAMILY_DIRECT,
    .fit = fit_order,
    .build = build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .formulas = formulas,
};
