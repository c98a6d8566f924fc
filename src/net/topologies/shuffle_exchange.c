/* Shuffle-exchange. A step is one exchange, or one shuffle; shuffle links are one-way. */
#include "net/topologies/topology.h"

enum { EXCHANGE, SHUFFLE, PORTS };

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    shape->ports = PORTS;
    shape->one_way = size->of[0] > 2;
    return i4_shape_power_of_two(shape, size->of[0], error);
}

static uint32_t shuffled(const struct i4_shape *shape, uint32_t node)
{
    return (node << 1 | node << 1 >> shape->order) & (shape->nodes - 1);
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    const uint32_t to = port == EXCHANGE ? node ^ 1 : shuffled(shape, node);
    return to == node || to >= shape->nodes ? I4_NO_NODE : to;
}

static uint32_t back_port(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    (void)shape;
    (void)node;
    return port == EXCHANGE ? EXCHANGE : I4_NO_PORT;
}

/* A path is fixed by its shuffles and by the exchange, or none, before each and after the last. */
struct plan {
    uint32_t length;
    uint32_t shuffles;
    uint32_t exchanges; /* from bit n - 1 down, in the order in which they fall due */
};

/* k shuffles bring k + 1 bits to the bottom, where they can be exchanged; the others must be right
 * already. Of equally short paths, the order of the links prefers the earliest exchanges. */
static struct plan plan_route(const struct i4_shape *shape, uint32_t node, uint32_t to)
{
    const uint32_t n = shape->order;
    const uint32_t order_due = (node >> 1 | node << n >> 1) & (shape->nodes - 1);
    struct plan best = {.length = node == to ? 0 : UINT32_MAX};
    for (uint32_t k = 0; k + 1 < 2 * n && k <= best.length; k++) {
        to = (to >> 1 | to << (n - 1)) & (shape->nodes - 1);
        const uint32_t exchanges = order_due ^ to;
        if (k + 1 < n && (exchanges & ((shape->nodes >> (k + 1)) - 1)))
            continue;
        const uint32_t length = k + i4_ones(exchanges);
        if (length < best.length || (length == best.length && exchanges > best.exchanges))
            best = (struct plan){length, k, exchanges};
    }
    return best;
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return plan_route(shape, node, terminal).exchanges & shape->nodes / 2 ? EXCHANGE : SHUFFLE;
}

static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return plan_route(shape, node, terminal).length;
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)shape;
    (void)node;
    snprintf(out, I4_PORT_NAME_SIZE, port == EXCHANGE ? "exchange" : "shuffle");
}

static uint32_t load_route(const struct i4_network *network, const struct i4_loads *loads,
                           uint32_t node, uint32_t to)
{
    const struct i4_shape *shape = &network->shape;
    const struct plan plan = plan_route(shape, node, to);
    for (uint32_t k = 0, due = shape->nodes / 2; k <= plan.shuffles; k++, due /= 2) {
        const uint32_t exchange = (plan.exchanges & due) != 0;
        i4_loads_add(*loads, (size_t)node * PORTS + EXCHANGE, exchange);
        node ^= exchange;
        i4_loads_add(*loads, (size_t)node * PORTS + SHUFFLE, k < plan.shuffles);
        node = shuffled(shape, node);
    }
    return plan.length;
}

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    return i4_tally_routes(network, words, load_route, false, steps);
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t exchanges = shape->nodes / 2;
    if (shape->nodes < 4)
        return;
    i4_facts_set(facts, I4_FACT_LINKS, exchanges + shape->nodes - 2,
                 "N/2 exchanges and N - 2 one-way shuffles");
    i4_facts_set(facts, I4_FACT_DEGREE, 3, "an exchange, a shuffle in and a shuffle out");
    i4_facts_set(facts, I4_FACT_DIAMETER, 2 * shape->order - 1,
                 "2n - 1: n exchanges and n - 1 shuffles from 0 to N - 1");
    i4_facts_set(facts, I4_FACT_CONNECTIVITY, 1, "node 0 has only its exchange");
    i4_facts_set(facts, I4_FACT_SYMMETRIC, false, "nodes 0 and N - 1 have no shuffle link");
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .back_port = back_port,
    .hops = hops,
    .port_name = port_name,
};

const struct i4_topology i4_topology_shuffle_exchange = {
    .description = {"shuffle-exchange", "N",
                    "shuffle-exchange; a step is one shuffle (one way) or one exchange",
                    "an exchange if that lies on a shortest path, else a shuffle",
                    "shuffle-exchange:8"},
    .family = I4_FAMILY_SINGLE_STAGE,
    .fit = i4_fit_power_of_two,
    .build = build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .formulas = formulas,
};
