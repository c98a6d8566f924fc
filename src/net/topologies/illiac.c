/* The ILLIAC spiral: links to ±WIDTH and ±1, modulo N. */
#include <stdlib.h>

#include "net/topologies/topology.h"

enum { SOUTH, NORTH, EAST, WEST, PORTS };

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    shape->ports = PORTS;
    return i4_shape_rows(shape, size, error);
}

static int32_t offset_of(const struct i4_shape *shape, uint32_t port)
{
    const int32_t length = port < EAST ? (int32_t)shape->grid.sizes[1] : 1;
    return port % 2 ? -length : length;
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    /* In a small or narrow array, a link may repeat an earlier one or lead nowhere. */
    const uint32_t ring = port < EAST ? shape->grid.sizes[0] : shape->nodes;
    if (ring <= 1 + port % 2 || (port >= EAST && shape->grid.sizes[1] == 1))
        return I4_NO_NODE;
    const uint32_t length = port < EAST ? shape->grid.sizes[1] : 1;
    return i4_ring_ahead(port % 2 ? length : shape->nodes - length, node, shape->nodes);
}

struct moves {
    int32_t rows; /* of ±WIDTH, which come first */
    int32_t ones;
};

static inline int32_t shorter_way(uint32_t ahead, uint32_t size)
{
    return (int32_t)ahead - (int32_t)i4_choose(2 * ahead > size, size, 0);
}

/* Either stop in the row short of the goal and go on by +1, or in the next and come back by -1. Of
 * equally short ways, the order of the links prefers the most +WIDTH, then the most -WIDTH. */
static inline struct moves plan_moves(uint32_t height, uint32_t width, uint32_t rows, uint32_t ones)
{
    const int32_t under = shorter_way(rows, height);
    const int32_t over = shorter_way(rows + 1, height);
    const int32_t saving = abs(under) - abs(over) + 2 * (int32_t)ones - (int32_t)width;
    const int32_t preferred = (over > 0) & (over > under);
    const int32_t back = -(saving + preferred > 0);
    return (struct moves){under + (back & (over - under)), (int32_t)ones - (back & (int32_t)width)};
}

static struct moves plan_route(const struct i4_shape *shape, uint32_t node, uint32_t to)
{
    const uint32_t width = shape->grid.sizes[1];
    const uint32_t ahead = i4_ring_ahead(node, to, shape->nodes);
    return plan_moves(shape->grid.sizes[0], width, ahead / width, ahead % width);
}

static uint32_t length_of(struct moves moves)
{
    return (uint32_t)(abs(moves.rows) + abs(moves.ones));
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    const struct moves moves = plan_route(shape, node, terminal);
    if (moves.rows)
        return moves.rows > 0 ? SOUTH : NORTH;
    return moves.ones > 0 ? EAST : WEST;
}

static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return length_of(plan_route(shape, node, terminal));
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)node;
    snprintf(out, I4_PORT_NAME_SIZE, "%+" PRId32, offset_of(shape, port));
}

struct spiral {
    uint32_t nodes;
    uint32_t height;
    struct i4_node_divisor width;
};

static inline struct moves plan_word(struct spiral spiral, uint32_t from, uint32_t to)
{
    const uint32_t ahead = i4_ring_ahead(from, to, spiral.nodes);
    return plan_moves(spiral.height, spiral.width.value, i4_quotient(ahead, spiral.width),
                      i4_remainder(ahead, spiral.width));
}

I4_VECTORISED static uint32_t longest_route(struct spiral spiral, struct i4_word_batch batch,
                                            uint32_t longest)
{
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t length =
            length_of(plan_word(spiral, batch.sources[i], batch.destinations[i]));
        longest = I4_MAX(longest, length);
    }
    return longest;
}

/* Each column is a ring in each direction. */
I4_VECTORISED static void plan_columns(const void *context, struct i4_word_batch batch,
                                       struct i4_arcs *restrict arcs)
{
    const struct spiral spiral = *(const struct spiral *)context;
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t from = batch.sources[i];
        const int32_t rows = plan_word(spiral, from, batch.destinations[i]).rows;
        const uint32_t length = (uint32_t)abs(rows);
        arcs->rings[i] = 2 * i4_remainder(from, spiral.width) + (rows < 0);
        arcs->firsts[i] = i4_ring_ahead(i4_choose(rows < 0, length, 0),
                                        i4_quotient(from, spiral.width), spiral.height);
        arcs->lengths[i] = length;
    }
}

/* So is the whole spiral. */
I4_VECTORISED static void plan_spiral(const void *context, struct i4_word_batch batch,
                                      struct i4_arcs *restrict arcs)
{
    const struct spiral spiral = *(const struct spiral *)context;
    for (size_t i = 0; i < batch.count; i++) {
        const uint32_t to = batch.destinations[i];
        const int32_t ones = plan_word(spiral, batch.sources[i], to).ones;
        const uint32_t length = (uint32_t)abs(ones);
        arcs->rings[i] = ones < 0;
        arcs->firsts[i] = i4_ring_ahead(i4_choose(ones > 0, length, 0), to, spiral.nodes);
        arcs->lengths[i] = length;
    }
}

static bool transfer_steps(struct i4_network *network, const struct i4_words *words,
                           uint32_t *steps)
{
    const struct i4_shape *shape = &network->shape;
    const struct spiral spiral = {shape->nodes, shape->grid.sizes[0],
                                  i4_node_divisor_of(shape->grid.sizes[1])};
    const struct i4_rings columns = {2 * spiral.width.value, spiral.height, plan_columns, &spiral};
    const struct i4_rings whole = {2, spiral.nodes, plan_spiral, &spiral};
    for (struct i4_word_batch batch = {0}; i4_word_batch_next(words, &batch);)
        *steps = longest_route(spiral, batch, *steps);
    return (words->distinct_sources || i4_tally_rings(network, words, columns, steps)) &&
           (words->distinct_destinations || i4_tally_rings(network, words, whole, steps));
}

static bool shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps)
{
    *steps = hops(shape, 0, distance);
    return true;
}

/* With an even width no smaller than the height, no cut beats the one between columns. Either every
 * column is split, at 2 links each; or each side has a whole column, and the spiral changes sides
 * twice a row; or one side lies within r rows and c split columns, at 2(r + c) links with
 * rc ≥ N/2. */
static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t height = shape->grid.sizes[0];
    const uint32_t width = shape->grid.sizes[1];
    i4_facts_set(facts, I4_FACT_SYMMETRIC, true, "a shift takes any node to any other");
    if (height == 1 || width == 1) {
        i4_facts_set(facts, I4_FACT_BISECTION, I4_MIN(shape->nodes - 1, 2), "it is a ring");
        return;
    }
    if (height > 2)
        i4_facts_set(facts, I4_FACT_DEGREE, PORTS, "±1 and ±%" PRIu32, width);
    if (height == width)
        i4_facts_set(facts, I4_FACT_DIAMETER, width - 1, "√N - 1 = %" PRIu32 " - 1", width);
    if (height > width)
        i4_facts_set(facts, I4_FACT_BISECTION, 2 * width + 2,
                     "2 × WIDTH + 2: two cuts between rows");
    else
        i4_facts_set(facts, I4_FACT_BISECTION, 2 * height + 2 * (width % 2),
                     "2 links in each of %" PRIu32 " rows%s", height,
                     width % 2 ? ", and 2 in the middle column" : "");
    facts->of[I4_FACT_BISECTION].exact = height <= width && width % 2 == 0 && height > 2;
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .hops = hops,
    .port_name = port_name,
};

const struct i4_topology i4_topology_illiac = {
    .description = {"illiac", "N[,WIDTH]", "ILLIAC spiral: ±1 and ±WIDTH, modulo N",
                    "the first of +WIDTH, -WIDTH, +1, -1 that lies on a shortest path",
                    "illiac:64"},
    .family = I4_FAMILY_SINGLE_STAGE,
    .build = build,
    .wiring = &wiring,
    .steps = transfer_steps,
    .shift_steps = shift_steps,
    .formulas = formulas,
};
