/* Dilation, congestion and expansion. */
#include <inttypes.h>
#include <stdlib.h>

#include "net/embed.h"

struct measure {
    const struct i4_network *guest;
    const struct i4_network *host;
    struct i4_embedding *embedding;
    uint32_t *loads; /* by host node and port; a two-way link counts at one of its ends */
};

static void for_each_link(struct measure *measure,
                          void (*visit)(struct measure *measure, uint32_t from, uint32_t to))
{
    const struct i4_network *guest = measure->guest;
    const struct i4_shape *shape = i4_network_shape(guest);
    for (uint32_t node = 0; node < shape->nodes; node++) {
        for (uint32_t port = 0; port < i4_network_ports(guest, node); port++) {
            const uint32_t end = i4_network_neighbour(guest, node, port);
            if (end != I4_NO_NODE &&
                (end > node ||
                 (shape->one_way && i4_network_back_port(guest, node, port) == I4_NO_PORT)))
                visit(measure, node, end);
        }
    }
}

static void stretch(struct measure *measure, uint32_t from, uint32_t to)
{
    struct i4_embedding *embedding = measure->embedding;
    const uint32_t hops = i4_network_hops(
        measure->host, i4_network_node(measure->host, embedding->map[from]), embedding->map[to]);
    embedding->links++;
    embedding->hops += hops;
    if (hops > embedding->dilation) {
        embedding->dilation = hops;
        embedding->longest[0] = from;
        embedding->longest[1] = to;
    }
}

static void load_by_walking(struct measure *measure, uint32_t from, uint32_t to)
{
    const struct i4_network *host = measure->host;
    const size_t ports = i4_network_shape(host)->ports;
    const uint32_t terminal = measure->embedding->map[to];
    uint32_t node = i4_network_node(host, measure->embedding->map[from]);
    for (uint32_t port; (port = i4_network_next_port(host, node, terminal)) != I4_NO_PORT;) {
        measure->loads[node * ports + port]++;
        node = i4_network_neighbour(host, node, port);
    }
}

/* Moves the load of each two-way link to its lower end. */
static void join_directions(const struct i4_network *host, uint32_t *loads)
{
    const struct i4_shape *shape = i4_network_shape(host);
    uint32_t *load = loads;
    for (uint32_t node = 0; node < shape->nodes; node++) {
        for (uint32_t port = 0; port < shape->ports; port++, load++) {
            const uint32_t next = *load ? i4_network_neighbour(host, node, port) : I4_NO_NODE;
            const uint32_t back = next < node ? i4_network_back_port(host, node, port) : I4_NO_PORT;
            if (back == I4_NO_PORT)
                continue;
            loads[(size_t)next * shape->ports + back] += *load;
            *load = 0;
        }
    }
}

/* Routes on a grid are long, so a leg only marks where it starts and stops, at the upward ports. */
static void load_by_legs(struct measure *measure, uint32_t from, uint32_t to)
{
    const struct i4_shape *shape = i4_network_shape(measure->host);
    uint32_t node = measure->embedding->map[from];
    const uint32_t end = measure->embedding->map[to];
    for (uint32_t i = shape->grid.dimensions, stride = 1; i-- > 0; stride *= shape->grid.sizes[i]) {
        const uint32_t size = shape->grid.sizes[i];
        const uint32_t origin = node - node / stride % size * stride;
        const uint32_t turn = origin + end / stride % size * stride;
        if (turn == node)
            continue;
        const uint32_t port = i4_network_next_port(measure->host, node, turn);
        const bool down = size == 2 && !shape->one_way ? turn < node : port % 2;
        const uint32_t first = down ? turn : node;
        const uint32_t last = down ? node : turn;
        uint32_t *loads = measure->loads + (port - port % 2);
        loads[(size_t)first * shape->ports]++;
        loads[(size_t)last * shape->ports]--;
        loads[(size_t)origin * shape->ports] += last < first;
        node = turn;
    }
}

static void add_up_legs(const struct i4_shape *shape, uint32_t *loads)
{
    for (uint32_t i = shape->grid.dimensions, stride = 1; i-- > 0; stride *= shape->grid.sizes[i]) {
        const size_t port = 2 * (size_t)(shape->grid.dimensions - 1 - i);
        for (size_t node = 0; node < shape->nodes; node++)
            if (node / stride % shape->grid.sizes[i] > 0)
                loads[node * shape->ports + port] += loads[(node - stride) * shape->ports + port];
    }
}

static void find_busiest(const struct measure *measure)
{
    const struct i4_shape *shape = i4_network_shape(measure->host);
    struct i4_embedding *embedding = measure->embedding;
    const uint32_t *load = measure->loads;
    for (uint32_t node = 0; node < shape->nodes; node++) {
        for (uint32_t port = 0; port < shape->ports; port++, load++) {
            if (*load <= embedding->congestion)
                continue;
            embedding->congestion = *load;
            embedding->busiest[0] = node;
            embedding->busiest[1] = i4_network_neighbour(measure->host, node, port);
        }
    }
}

bool i4_embedding_measure(const struct i4_network *guest, const struct i4_network *host,
                          struct i4_embedding *embedding, struct i4_error *error)
{
    const struct i4_shape *shape = i4_network_shape(host);
    struct measure measure = {.guest = guest, .host = host, .embedding = embedding};
    *embedding = (struct i4_embedding){
        .method = embedding->method,
        .map = embedding->map,
        .expansion = (double)shape->terminals / i4_network_shape(guest)->nodes,
    };
    for_each_link(&measure, stretch);
    if (!shape->grid.plain && embedding->hops > I4_MAX_EMBEDDED_HOPS)
        return i4_fail(error,
                       "the guest's links take %" PRIu64 " hops on %s, past the limit of %d (2^27)",
                       embedding->hops, i4_network_spec(host), I4_MAX_EMBEDDED_HOPS);
    measure.loads = calloc((size_t)shape->nodes * shape->ports + 1, sizeof *measure.loads);
    if (!measure.loads)
        return i4_fail_memory(error);
    for_each_link(&measure, shape->grid.plain ? load_by_legs : load_by_walking);
    if (shape->grid.plain)
        add_up_legs(shape, measure.loads);
    else
        join_directions(host, measure.loads);
    find_busiest(&measure);
    free(measure.loads);
    return true;
}
