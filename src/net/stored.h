/* A network whose links are stored, not computed: one from a file, a Slim Fly, or any network with
 * failed links or a routing table. Only src/net includes this.
 *
 * The ports of all the nodes lie in one array. A breadth-first search from each node then fills two
 * tables of N × N entries, with the distance to every other node and the first port on the way. */
#ifndef I4_NET_STORED_H
#define I4_NET_STORED_H

#include "net/topologies/topology.h"

struct i4_stored_port {
    uint32_t neighbour; /* or I4_NO_NODE */
    uint32_t back_port;
    uint32_t delay;
};

/* In `next_ports`, marks an entry of the user's routing table. */
enum { I4_ROUTE_GIVEN = 0x8000 };

struct i4_stored_graph {
    uint32_t *first_ports; /* of each node, and one more */
    struct i4_stored_port *ports;
    uint32_t *terminal_nodes;
    uint32_t *first_terminals; /* of each node, or I4_NO_NODE */
    uint16_t *distances;       /* [from × nodes + to] */
    uint16_t *next_ports;      /* the same */
    struct i4_network *intact; /* the network that this is a changed copy of, or NULL */
};

/* One direction of a link. */
struct i4_listed_link {
    uint32_t from;
    uint32_t to;
    uint32_t delay;
    bool implied; /* by the link the other way; a link that is listed replaces it */
};

/* A zeroed one is empty. */
struct i4_link_list {
    struct i4_listed_link *links;
    size_t count;
    size_t capacity;
    uint32_t nodes;
    uint32_t *terminal_nodes; /* NULL gives each node `concentration` terminals */
    size_t terminals;
    size_t terminal_capacity;
};

/* Refuses a node past the limit. */
bool i4_link_list_add_node(struct i4_link_list *list, uint32_t node, struct i4_error *error);

/* Adds both directions. Refuses a self-loop, and whatever is past the limits. */
bool i4_link_list_add(struct i4_link_list *list, uint32_t from, uint32_t to, uint32_t delay,
                      uint32_t back_delay, struct i4_error *error);
void i4_link_list_free(struct i4_link_list *list);

/* Fills in the shape, and finds the routes. A node's ports lead to its neighbours in ascending
 * order. Refuses a node with no link, and a graph that is not connected. */
bool i4_stored_build(struct i4_shape *shape, struct i4_link_list *list,
                     struct i4_diagnostics *notes, struct i4_error *error);

/* Chooses again among equally short routes, so as to load the links evenly. */
bool i4_stored_balance_routes(const struct i4_shape *shape, struct i4_error *error);

/* Turns a network into a stored copy of itself with the same port numbers, unless it is such a copy
 * already. Change its ports, and then find its routes. */
bool i4_stored_convert(struct i4_network *network, struct i4_error *error);
bool i4_stored_find_routes(struct i4_shape *shape, struct i4_error *error);

void i4_stored_free(struct i4_stored_graph *graph);

void i4_stored_formulas(const struct i4_shape *shape, struct i4_facts *facts);

extern const struct i4_wiring i4_stored_wiring;

static inline struct i4_stored_port *i4_stored_port(const struct i4_shape *shape, uint32_t node,
                                                    uint32_t port)
{
    return &shape->stored->ports[shape->stored->first_ports[node] + port];
}

static inline size_t i4_stored_entry(const struct i4_shape *shape, uint32_t from, uint32_t to)
{
    return (size_t)from * shape->nodes + to;
}

#endif
