/* The X-Net: a wrapped grid with links to all eight neighbours. */
#include "net/topologies/topology.h"

enum { PORTS = 8 };

/* Down and right, in the order in which a route prefers them. */
static const struct {
    int moves[2];
    const char *name;
} directions[PORTS] = {
    {{1, 1}, "SE"}, {{1, -1}, "SW"}, {{-1, 1}, "NE"}, {{-1, -1}, "NW"},
    {{0, 1}, "E"},  {{0, -1}, "W"},  {{1, 0}, "S"},   {{-1, 0}, "N"},
};

static uint32_t port_of(int down, int right)
{
    static const uint8_t ports[3][3] = {{3, 7, 2}, {5, 0, 4}, {1, 6, 0}};
    return ports[down + 1][right + 1];
}

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    shape->ports = PORTS;
    shape->grid =
        (struct i4_grid_shape){.dimensions = 2, .sizes = {size->of[0], size->of[1]}, .wraps = true};
    return i4_shape_count(shape, (uint64_t)size->of[0] * size->of[1], error);
}

/* On a side of two, backward is the same link as forward; on a side of one there is no link. */
static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    const uint32_t *sizes = shape->grid.sizes;
    const int *moves = directions[port].moves;
    for (int axis = 0; axis < 2; axis++)
        if (moves[axis] && sizes[axis] <= (moves[axis] < 0 ? 2U : 1U))
            return I4_NO_NODE;
    return i4_wrap((int64_t)(node / sizes[1]) + moves[0], sizes[0]) * sizes[1] +
           i4_wrap((int64_t)(node % sizes[1]) + moves[1], sizes[1]);
}

/* Every step moves along both axes while it can. So on each axis a route goes forward for as long
 * as it can still arrive in time, then backward, and may have one step left over. */
struct plan {
    uint32_t length;
    uint32_t forward[2]; /* the steps before it turns back */
    uint32_t moving[2];  /* the steps before it stops */
};

static inline struct plan plan_route(const uint32_t *sizes, uint32_t node, uint32_t to)
{
    const uint32_t ahead[2] = {i4_ring_ahead(node / sizes[1], to / sizes[1], sizes[0]),
                               i4_ring_ahead(node % sizes[1], to % sizes[1], sizes[1])};
    struct plan plan = {.length = I4_MAX(I4_MIN(ahead[0], sizes[0] - ahead[0]),
                                         I4_MIN(ahead[1], sizes[1] - ahead[1]))};
    for (int axis = 0; axis < 2; axis++) {
        if (sizes[axis] == 1)
            continue;
        /* Going forward all the way would overshoot by this; a step back undoes two of it. */
        const uint32_t excess = (plan.length + sizes[axis] - ahead[axis]) % sizes[axis];
        plan.moving[axis] = plan.length - excess % 2;
        plan.forward[axis] = plan.moving[axis] - excess / 2;
    }
    return plan;
}

static int move_at(const struct plan *plan, int axis, uint32_t step)
{
    return step < plan->forward[axis] ? 1 : step < plan->moving[axis] ? -1 : 0;
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    const struct plan plan = plan_route(shape->grid.sizes, node, terminal);
    return port_of(move_at(&plan, 0, 0), move_at(&plan, 1, 0));
}

static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return plan_route(shape->grid.sizes, node, terminal).length;
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)shape;
    (void)node;
    snprintf(out, I4_PORT_NAME_SIZE, "%s", directions[port].name);
}

/* A place or a move, along the longer side and across it. */
struct point {
    int32_t along, across;
};

/* The links of one direction are numbered track by track, where a track runs once along the longer
 * side. A leg is at most half that long, so it lies on at most two tracks. */
static void load_leg(const struct i4_loads *loads, size_t base, struct point sides,
                     struct point *at, struct point move, uint32_t length)
{
    while (length > 0) {
        const int32_t place = move.along < 0 ? sides.along - 1 - at->along : at->along;
        const int32_t run = (int32_t)I4_MIN(length, (uint32_t)(sides.along - place));
        const uint32_t track = i4_wrap(at->across - move.across * place, (uint32_t)sides.across);
        const size_t first = base + (size_t)track * (size_t)sides.along + (size_t)place;
        i4_loads_add_run(*loads, first, first + (size_t)run);
        at->along = (int32_t)i4_wrap(at->along + move.along * run, (uint32_t)sides.along);
        at->across = (int32_t)i4_wrap(at->across + move.across * run, (uint32_t)sides.across);
        length -= (uint32_t)run;
    }
}

/* Gives the length of the route. */
static uint32_t load_route(const struct i4_network *network, const struct i4_loads *loads,
                           uint32_t node, uint32_t to)
{
    const struct i4_shape *shape = &network->shape;
    const uint32_t *sizes = shape->grid.sizes;
    const int longer = sizes[1] >= sizes[0];
    const struct point sides = {(int32_t)sizes[longer], (int32_t)sizes[!longer]};
    const uint32_t start[2] = {node / sizes[1], node % sizes[1]};
    struct point at = {(int32_t)start[longer], (int32_t)start[!longer]};
    const struct plan plan = plan_route(sizes, node, to);
    for (uint32_t step = 0, end; step < plan.length; step = end) {
        const int moves[2] = {move_at(&plan, 0, step), move_at(&plan, 1, step)};
        end = plan.length;
        for (int axis = 0; axis < 2; axis++)
            if (moves[axis])
                end = I4_MIN(end, moves[axis] > 0 ? plan.forward[axis] : plan.moving[axis]);
        load_leg(loads, (size_t)port_of(moves[0], moves[1]) * shape->nodes, sides, &at,
                 (struct point){moves[longer], moves[!longer]}, end - step);
    }
    return plan.length;
}

/* Whether every word goes as far down and as far right as the others. If so, *first is where
 * that takes node 0. */
static bool move_alike(const uint32_t *sizes, const struct i4_words *words, uint32_t *first)
{
    const struct i4_node_divisor width = i4_node_divisor_of(sizes[1]);
    for (struct i4_word_batch batch = {0}; i4_word_batch_next(words, &batch);) {
        for (size_t i = 0; i < batch.count; i++) {
            const uint32_t from = batch.sources[i];
            const uint32_t to = batch.destinations[i];
            const uint32_t move =
                i4_ring_ahead(i4_quotient(from, width), i4_quotient(to, width), sizes[0]) *
                    sizes[1] +
                i4_ring_ahead(i4_remainder(from, width), i4_remainder(to, width), sizes[1]);
            if (batch.first + i > 0 && move != *first)
                return false;
            *first = move;
        }
    }
    return true;
}

/* Words that move alike from different nodes are never at one node at the same step. */
bool i4_xnet_steps(struct i4_network *network, const struct i4_words *words, uint32_t *steps)
{
    uint32_t move = 0;
    if (!(words->distinct_sources || words->distinct_destinations) ||
        !move_alike(network->shape.grid.sizes, words, &move))
        return i4_tally_routes(network, words, load_route, true, steps);
    *steps = hops(&network->shape, 0, move);
    return true;
}

/* Only a shift by whole rows moves every word alike. */
bool i4_xnet_shift_steps(const struct i4_shape *shape, uint32_t distance, uint64_t *steps)
{
    *steps = hops(shape, 0, distance);
    return distance % shape->grid.sizes[1] == 0;
}

void i4_xnet_formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const uint32_t longer = I4_MAX(shape->grid.sizes[0], shape->grid.sizes[1]);
    const uint32_t shorter = shape->nodes / longer;
    const uint32_t diameter = longer / 2;
    i4_facts_set(facts, I4_FACT_SYMMETRIC, true, "a shift takes any node to any other");
    i4_facts_set(facts, I4_FACT_DIAMETER, diameter, "half the longer side: ⌊%" PRIu32 "/2⌋",
                 longer);
    if (shorter < 3)
        return;
    i4_facts_set(facts, I4_FACT_DEGREE, PORTS, "four straight links and four diagonal");
    i4_facts_set(facts, I4_FACT_BISECTION, 6 * shorter + (longer % 2 ? 2 : 0),
                 "two cuts across the longer side, each of 3 × %" PRIu32 " links%s", shorter,
                 longer % 2 ? ", and 2 for a step in one" : "");
    facts->of[I4_FACT_BISECTION].exact = false;
}

const struct i4_wiring i4_xnet_wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .hops = hops,
    .port_name = port_name,
};

const struct i4_topology i4_topology_xnet = {
    .description = {"xnet", "AxB", "X-Net: a torus with eight neighbours",
                    "the first of SE, SW, NE, NW, E, W, S, N that lies on a shortest path",
                    "xnet:4x4"},
    .family = I4_FAMILY_DIRECT,
    .fit = i4_fit_rows,
    .build = build,
    .wiring = &i4_xnet_wiring,
    .steps = i4_xnet_steps,
    .shift_steps = i4_xnet_shift_steps,
    .formulas = i4_xnet_formulas,
};
