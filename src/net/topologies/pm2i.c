/* PM2I: links to ±2^i, modulo N. Port 0 is ±N/2; then come + and - of each lower power. */
#include "net/topologies/topology.h"

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    if (!i4_shape_power_of_two(shape, size->of[0], error))
        return false;
    shape->ports = shape->order ? 2 * shape->order - 1 : 0;
    return true;
}

static bool subtracts(uint32_t port)
{
    return port > 0 && port % 2 == 0;
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    const uint32_t length = shape->nodes / 2 >> (port + 1) / 2;
    return (subtracts(port) ? node - length : node + length) & (shape->nodes - 1);
}

/* The non-adjacent form writes a number with the fewest digits ±1, and 3x XOR x marks them. */
static inline uint32_t fewest_moves(uint32_t ahead, uint32_t mask)
{
    return i4_ones((3 * ahead ^ ahead) >> 1 & mask);
}

static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return fewest_moves(terminal - node, shape->nodes - 1);
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    const uint32_t distance = hops(shape, node, terminal);
    uint32_t port = 0;
    while (hops(shape, neighbour(shape, node, port), terminal) >= distance)
        port++;
    return port;
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)node;
    snprintf(out, I4_PORT_NAME_SIZE, "pm2%c%" PRIu32, subtracts(port) ? '-' : '+',
             shape->order - 1 - (port + 1) / 2);
}

/* Moves commute, so a route uses its ports in their order, and each at most once. All the words can
 * therefore be taken through one port after another. */
static bool transfer_steps(struct i4_network *network, const struct i4_transfer *transfer,
                           uint64_t *steps)
{
    const struct i4_shape *shape = &network->shape;
    const struct i4_transfer words = *transfer;
    const uint32_t mask = shape->nodes - 1;
    uint32_t *ahead = i4_network_table(network, 2 * words.count * sizeof *ahead);
    if (!ahead || !i4_loads_reserve(&network->loads, shape->nodes))
        return false;
    uint32_t *taken = ahead + words.count;
    const struct i4_loads loads = network->loads;
    uint32_t most = 0;
    for (size_t i = 0; i < words.count; i++) {
        ahead[i] = words.destinations[i] - words.sources[i];
        most = i4_max(most, fewest_moves(ahead[i], mask));
    }
    for (uint32_t port = 0; port < shape->ports; port++) {
        const uint32_t move = neighbour(shape, 0, port);
        uint32_t *end = taken;
        for (size_t i = 0; i < words.count; i++) {
            taken[i] = fewest_moves(ahead[i] - move, mask) < fewest_moves(ahead[i], mask);
            ahead[i] -= taken[i] ? move : 0;
        }
        for (size_t i = 0; i < words.count; i++) {
            const uint32_t moved = taken[i];
            *end = (words.destinations[i] - ahead[i]) & mask;
            end += moved;
        }
        for (const uint32_t *node = taken; node < end; node++)
            i4_loads_add(loads, *node, 1);
        most = i4_max(most, i4_loads_take_most(loads));
    }
    *steps = most;
    return true;
}

static bool shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps)
{
    *steps = hops(shape, 0, distance);
    return true;
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t diameter = (shape->order + 1) / 2;
    i4_facts_set(facts, I4_FACT_DEGREE, shape->ports, "2n - 1, since +N/2 and -N/2 are one link");
    i4_facts_set(facts, I4_FACT_DIAMETER, diameter, "⌈n/2⌉, with n = %" PRIu32, shape->order);
    i4_facts_set(facts, I4_FACT_SYMMETRIC, true, "a shift takes any node to any other");
    i4_facts_set(facts, I4_FACT_BISECTION, shape->nodes, "N: the links between odd and even nodes");
    facts->of[I4_FACT_BISECTION].exact = false;
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .hops = hops,
    .port_name = port_name,
};

const struct i4_topology i4_topology_pm2i = {
    .description = {"pm2i", "N", "PM2I (barrel shifter): ±2^i, modulo N",
                    "the longest link that lies on a shortest path, + before -"},
    .family = I4_FAMILY_SINGLE_STAGE,
    .fit = i4_fit_power_of_two,
    .build = build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .shift_steps = shift_steps,
    .formulas = formulas,
};
