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

/* What a word has left to go at a port is less than twice that port's length, so it follows from
 * the low bits of the whole distance, and a sign. A word's signs are bits of a byte: one is read,
 * perhaps several times, while the other is written for the next port. */
struct pass {
    uint32_t mask; /* of a node's number */
    uint32_t move;
    uint32_t reach; /* twice the port's length */
    uint32_t bit;
    uint8_t *signs;
};

I4_VECTORISED static uint32_t load_port(const void *context, struct i4_word_batch batch,
                                        const struct i4_loads *loads)
{
    const struct pass pass = *(const struct pass *)context;
    uint8_t *restrict signs = pass.signs + batch.first;
    uint32_t nodes[I4_BATCH];
    uint32_t taken[I4_BATCH];
    uint32_t longest = 0;
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t sign = signs[i] & pass.bit;
        const uint32_t low = (batch.destinations[i] - batch.sources[i]) & (pass.reach - 1);
        const uint32_t ahead = low - (pass.reach & -(sign >> pass.bit / 2));
        const uint32_t moves = fewest_moves(ahead, pass.mask);
        taken[i] = fewest_moves(ahead - pass.move, pass.mask) < moves;
        nodes[i] = (batch.destinations[i] - ahead) & pass.mask;
        const uint32_t left = (ahead - (pass.move & -taken[i])) & pass.mask;
        signs[i] = (uint8_t)(sign | i4_choose(left > pass.mask / 2, 3 - pass.bit, 0));
        longest = I4_MAX(longest, moves);
    }
    i4_loads_add_each(loads, batch.count, nodes, taken);
    return longest;
}

/* Moves commute, so a route uses its ports in their order, and each at most once. All the words can
 * therefore be taken through one port after another. The first finds the longest route, and words
 * from different nodes share no link if none takes more than one. */
static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    const struct i4_shape *shape = &network->shape;
    uint8_t *signs = i4_network_table(network, words->count);
    bool counted = signs != NULL;
    for (uint32_t port = 0; counted && port < shape->ports; port++) {
        const struct pass pass = {shape->nodes - 1, neighbour(shape, 0, port),
                                  shape->nodes >> (port + 1) / 2, 1 + port % 2, signs};
        counted = i4_tally_words(network, words,
                                 (struct i4_tally){shape->nodes, false, load_port, &pass}, steps);
        if (*steps <= 1 && words->distinct_sources)
            break;
    }
    return counted;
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
                    "the longest link that lies on a shortest path, + before -", "pm2i:8"},
    .family = I4_FAMILY_SINGLE_STAGE,
    .fit = i4_fit_power_of_two,
    .build = build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .shift_steps = shift_steps,
    .formulas = formulas,
};
