/* "OUTER of INNER": each node of OUTER becomes a copy of INNER, whose node 0 carries the outer
 * links. Node = outer node × INNER's size + inner node. A node has INNER's ports, and node 0 of a
 * copy has OUTER's after them. */
#include "base/random.h"
#include "net/topologies/topology.h"

enum { OUTER, INNER };

static bool open_part(struct i4_network *network, const char *spec, size_t length, unsigned part,
                      struct i4_error *error)
{
    char text[I4_SPEC_SIZE];
    snprintf(text, sizeof text, "%.*s", (int)length, spec);
    struct i4_network *opened = network->shape.parts[part] = i4_network_new(text, NULL, error);
    if (!opened)
        return false;
    i4_network_add_notes(opened, &network->notes);
    const struct i4_shape *shape = &opened->shape;
    bool plain = i4_network_has_links(opened) && shape->kind != I4_NET_TOKEN_RING &&
                 !shape->long_routes && shape->terminals == shape->nodes;
    for (uint32_t node = 0; plain && shape->stored && node < shape->nodes; node++)
        plain = i4_network_node(opened, node) == node;
    return (plain && shape->concentration == 1) ||
           i4_fail(error,
                   "each part of a hybrid must be a direct network with terminal i at node i, and "
                   "%s is not",
                   opened->spec);
}

static bool read_parts(struct i4_network *network, const char *spec, struct i4_error *error)
{
    const char *joint = i4_spec_find_of(spec);
    if (!joint)
        return i4_fail(error, "name its two parts, as in 'hypercube:8 of mesh:2x2'");
    const char *rest = joint + strlen(" of ");
    if (!open_part(network, spec, (size_t)(joint - spec), OUTER, error) ||
        !open_part(network, rest, strlen(rest), INNER, error))
        return false;
    struct i4_shape *shape = &network->shape;
    const struct i4_shape *outer = &shape->parts[OUTER]->shape;
    const struct i4_shape *inner = &shape->parts[INNER]->shape;
    shape->ports = inner->ports + outer->ports;
    shape->one_way = inner->one_way || outer->one_way;
    shape->digest = outer->digest ? i4_random_mix(outer->digest) + inner->digest : inner->digest;
    /* Neither part's spec is longer than it was typed, so both fit. */
    const int length =
        snprintf(network->spec, sizeof network->spec, "%s", shape->parts[OUTER]->spec);
    snprintf(network->spec + length, sizeof network->spec - (size_t)length, " of %.*s",
             I4_SPEC_SIZE - length - (int)sizeof " of ", shape->parts[INNER]->spec);
    return i4_shape_count(shape, (uint64_t)outer->nodes * inner->nodes, error);
}

static uint32_t inner_size(const struct i4_shape *shape)
{
    return shape->parts[INNER]->shape.nodes;
}

/* A port, as the part that has it numbers it. */
struct part_port {
    const struct i4_network *part;
    uint32_t node;
    uint32_t port;
    uint32_t first_port; /* the part's port 0 in the hybrid */
};

static struct part_port find_port(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    const uint32_t inner_ports = shape->parts[INNER]->shape.ports;
    if (port < inner_ports)
        return (struct part_port){shape->parts[INNER], node % inner_size(shape), port, 0};
    return (struct part_port){shape->parts[OUTER], node / inner_size(shape), port - inner_ports,
                              inner_ports};
}

static uint32_t ports(const struct i4_shape *shape, uint32_t node)
{
    const uint32_t size = inner_size(shape);
    if (node % size != 0)
        return i4_network_ports(shape->parts[INNER], node % size);
    return shape->parts[INNER]->shape.ports + i4_network_ports(shape->parts[OUTER], node / size);
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    const struct part_port at = find_port(shape, node, port);
    const uint32_t next = i4_network_neighbour(at.part, at.node, at.port);
    if (next == I4_NO_NODE)
        return next;
    return at.part == shape->parts[INNER] ? node - at.node + next : next * inner_size(shape);
}

static uint32_t back_port(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    const struct part_port at = find_port(shape, node, port);
    const uint32_t back = i4_network_back_port(at.part, at.node, at.port);
    return back == I4_NO_PORT ? back : at.first_port + back;
}

static uint32_t delay(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    const struct part_port at = find_port(shape, node, port);
    return i4_network_link_delay(at.part, at.node, at.port);
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    const struct part_port at = find_port(shape, node, port);
    char name[I4_PORT_NAME_SIZE];
    snprintf(out, I4_PORT_NAME_SIZE, "%s %.25s", at.part == shape->parts[INNER] ? "inner" : "outer",
             i4_network_port_name(at.part, at.node, at.port, name));
}

static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    const uint32_t size = inner_size(shape);
    const bool same_copy = node / size == terminal / size;
    if (same_copy || node % size != 0)
        return i4_network_next_port(shape->parts[INNER], node % size,
                                    same_copy ? terminal % size : 0);
    return shape->parts[INNER]->shape.ports +
           i4_network_next_port(shape->parts[OUTER], node / size, terminal / size);
}

static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    const uint32_t size = inner_size(shape);
    if (node / size == terminal / size)
        return i4_network_hops(shape->parts[INNER], node % size, terminal % size);
    return i4_network_hops(shape->parts[INNER], node % size, 0) +
           i4_network_hops(shape->parts[OUTER], node / size, terminal / size) +
           i4_network_hops(shape->parts[INNER], 0, terminal % size);
}

static void details(const struct i4_shape *shape, struct i4_facts *facts)
{
    i4_facts_add(facts, "clusters", shape->parts[OUTER]->shape.nodes,
                 "of %" PRIu32 " node%s; node 0 of each has the outer links", inner_size(shape),
                 i4_plural(inner_size(shape)));
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .ports = ports,
    .back_port = back_port,
    .hops = hops,
    .port_name = port_name,
    .delay = delay,
};

const struct i4_topology i4_topology_hybrid = {
    .description = {"OUTER of INNER", "", "hybrid: each node of OUTER is a copy of INNER",
                    "to node 0 of the cluster, across the outer network, and on from node 0",
                    "hypercube:8 of mesh:2x2"},
    .family = I4_FAMILY_DIRECT,
    .read = read_parts,
    .wiring = &wiring,
    .details = details,
};
