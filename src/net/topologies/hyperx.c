/* HyperX, or the flattened butterfly: a grid in which every line of routers is a complete graph.
 * A router has size - 1 ports for each dimension, those of the last dimension first. */
#include "net/topologies/topology.h"

static bool build(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    shape->grid.dimensions = size->count;
    shape->concentration = I4_MAX(size->extra, 1);
    shape->terminals = shape->concentration;
    for (unsigned i = 0; i < size->count; i++) {
        shape->grid.sizes[i] = size->of[i];
        shape->ports += size->of[i] - 1;
        if (!i4_shape_count(shape, (uint64_t)shape->terminals * size->of[i], error))
            return false;
    }
    shape->nodes = shape->terminals / shape->concentration;
    return true;
}

struct axis {
    unsigned number; /* in the order of routing */
    uint32_t size;
    uint32_t stride;
    uint32_t first_port;
};

static struct axis first_axis(const struct i4_shape *shape)
{
    return (struct axis){0, shape->grid.sizes[shape->grid.dimensions - 1], 1, 0};
}

static struct axis next_axis(const struct i4_shape *shape, struct axis axis)
{
    return (struct axis){axis.number + 1,
                         shape->grid.sizes[shape->grid.dimensions - 2 - axis.number],
                         axis.stride * axis.size, axis.first_port + axis.size - 1};
}

static struct axis axis_of(const struct i4_shape *shape, uint32_t port)
{
    struct axis axis = first_axis(shape);
    while (port >= axis.first_port + axis.size - 1)
        axis = next_axis(shape, axis);
    return axis;
}

static uint32_t place_on(struct axis axis, uint32_t node)
{
    return node / axis.stride % axis.size;
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    const struct axis axis = axis_of(shape, port);
    const uint32_t place = place_on(axis, node);
    return node + (i4_clique_neighbour(place, port - axis.first_port) - place) * axis.stride;
}

/* The port that corrects the first coordinate in which two nodes differ. */
static uint32_t port_toward(const struct i4_shape *shape, uint32_t node, uint32_t to)
{
    struct axis axis = first_axis(shape);
    while (place_on(axis, node) == place_on(axis, to))
        axis = next_axis(shape, axis);
    return axis.first_port + i4_clique_port(place_on(axis, node), place_on(axis, to));
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    return port_toward(shape, node, terminal / shape->concentration);
}

static uint32_t back_port(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    return port_toward(shape, neighbour(shape, node, port), node);
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    const struct axis axis = axis_of(shape, port);
    const uint32_t place = place_on(axis, neighbour(shape, node, port));
    if (shape->grid.dimensions <= 3)
        snprintf(out, I4_PORT_NAME_SIZE, "%c=%" PRIu32, "XYZ"[axis.number], place);
    else
        snprintf(out, I4_PORT_NAME_SIZE, "D%u=%" PRIu32, axis.number, place);
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const double n = shape->nodes;
    uint32_t diameter = 0;
    uint32_t shortest = UINT32_MAX;
    double differing = 0; /* the coordinates in which two nodes differ, on average */
    for (unsigned i = 0; i < shape->grid.dimensions; i++) {
        const uint32_t size = shape->grid.sizes[i];
        diameter += size > 1;
        shortest = size > 1 ? I4_MIN(shortest, size) : shortest;
        differing += n - n / size;
    }
    i4_facts_set(facts, I4_FACT_DEGREE, shape->ports, "Σ (k - 1) over the sizes k");
    i4_facts_set(facts, I4_FACT_DIAMETER, diameter, "one hop for each dimension");
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, differing / (n - 1), "N/(N - 1) × Σ (k - 1)/k");
    i4_facts_set(facts, I4_FACT_SYMMETRIC, true, "a shift takes any node to any other");
    if (shortest % 2 == 0)
        i4_facts_set(facts, I4_FACT_BISECTION, n * shortest / 4,
                     "Nk/4: a cut across the shortest dimension, with k = %" PRIu32, shortest);
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .back_port = back_port,
    .port_name = port_name,
};

const struct i4_topology i4_topology_hyperx = {
    .description =
        {"hyperx", "AxB[xC…][,T]",
         "HyperX (flattened butterfly): complete in each dimension, T terminals a router",
         "X then Y, one hop each", "hyperx:4x4"},
    .family = I4_FAMILY_DIRECT,
    .fit = i4_fit_rows,
    .build = build,
    .wiring = &wiring,
    .formulas = formulas,
};
