/* Interconnection networks. Most are implicit: neighbours and routes are computed, not stored.
 *
 * PEs sit at *terminals*. Links join *nodes* (routers), and leave them by numbered *ports*. On most
 * networks terminal i is node i; fat trees, dragonflies and the CM-2 have several at a node. */
#ifndef I4_NET_NETWORK_H
#define I4_NET_NETWORK_H

#include "base/diagnostics.h"
#include "net/multistage/multistage.h"

#define I4_NO_NODE UINT32_MAX
#define I4_NO_PORT UINT32_MAX

enum { I4_MAX_TERMINALS = 1 << 24, I4_MAX_DIMENSIONS = 24, I4_SPEC_SIZE = 1024 };

/* The limits of a network from a file, and of one with failed links or a routing table. */
enum { I4_MAX_STORED_NODES = 4096, I4_MAX_STORED_LINKS = 1 << 17, I4_MAX_LINK_DELAY = 10000 };

struct i4_network;

enum i4_family {
    I4_FAMILY_DIRECT,
    I4_FAMILY_SINGLE_STAGE,
    I4_FAMILY_SWITCHED,
    I4_FAMILY_MULTISTAGE, /* has no nodes or ports here: see net/multistage/multistage.h */
    I4_FAMILY_DRAGONFLY,
    I4_FAMILY_MACHINE,
};

enum i4_net_kind {
#define TOPOLOGY(kind, name) I4_NET_##kind,
#include "net/topologies/topologies.def"
#undef TOPOLOGY
    I4_NET_KINDS
};

/* Nodes numbered like the digits of a number: the last dimension varies fastest.
 *   line, ring, uring, mesh, torus, dawning: ports 2i and 2i + 1 go up and down dimension
 *       `dimensions` - 1 - i. A ring of two has only the upward port, and so has a
 *       one-way ring (uring, utorus, token-ring).
 *   hypercube, cm2: every size is 2, and port i flips bit i.
 *   hyperx, xnet, mp1, illiac: rows and columns, for drawing; their links are not a plain grid's.
 */
struct i4_grid_shape {
    unsigned dimensions; /* 0 on other networks */
    uint32_t sizes[I4_MAX_DIMENSIONS];
    bool wraps;
    bool plain; /* of the first sort above */
};

/* Node = level × `width` + place, with the leaves at level 0. Ports below `arity` lead down (a
 * leaf's are unused: its terminals are there), and the next `arity` lead up. */
struct i4_fat_tree_shape {
    uint32_t arity;
    uint32_t levels;
    uint32_t width;
};

/* Node = group × `routers` + place. Ports below `local_ports` stay in the group; the next
 * `global_ports` leave it, or are unused. */
struct i4_dragonfly_shape {
    uint32_t groups;
    uint32_t routers; /* in a group */
    uint32_t leaves; /* the first routers of a group, which have terminals: all but on dragonfly+ */
    uint32_t terminals; /* in a group */
    uint32_t local_ports;
    uint32_t global_ports;
    uint32_t bundle;         /* neighbouring global links that go to the same group */
    uint32_t links_per_pair; /* of groups; 0 if there is only one group */
    uint32_t radix;
};

struct i4_shape {
    enum i4_net_kind kind;
    enum i4_family family;
    const char *name; /* the spec's part before the colon */
    uint32_t terminals;
    uint32_t inputs;  /* the first terminals, which can send: all, except on crossbar:PxB */
    uint32_t outputs; /* those that can receive */
    uint32_t nodes;
    uint32_t ports;         /* the most that a node has */
    uint32_t concentration; /* terminals at each node that has any; in a file, the most */
    bool one_way;           /* some link has no way back */
    bool long_routes;       /* a route may be longer than a shortest path */
    uint32_t order;         /* log₂ nodes; of ccc, the K of node = corner × K + place */
    struct i4_grid_shape grid;
    struct i4_fat_tree_shape fat_tree;
    struct i4_dragonfly_shape dragonfly;
    struct i4_multistage multistage; /* on mp1, the router */
    struct i4_network *parts[2];     /* of a hybrid: the outer and the inner network */
    struct i4_stored_graph *stored;  /* or NULL, if the links are computed */
    uint64_t digest; /* of what is stored: links, delays, terminals and the user's routes; or 0 */
};

/* The machine that a spec without a size is fitted to. */
struct i4_fit {
    uint32_t pes;
    uint32_t width;
};

/* The smallest divisor of `nodes` that is at least its square root. */
uint32_t i4_default_width(uint32_t nodes);

/* Words that move at the same time, word i from sources[i] to destinations[i]. */
struct i4_transfer {
    size_t count;
    const uint32_t *sources;
    const uint32_t *destinations;
    bool addressed; /* GET or SEND, which some machines give to a router of their own */
};

/* Reads "name:size", "file:PATH" or "A of B". With `fit`, which may be NULL, a bare name is sized
 * to that machine, and a network with too few terminals for it is refused. Returns NULL and fills
 * *error on failure. */
struct i4_network *i4_network_new(const char *spec, const struct i4_fit *fit,
                                  struct i4_error *error);
void i4_network_free(struct i4_network *network);

/* The length of the first spec in a list such as "ring/file:nets/a.txt/mesh". A slash in a path
 * ends the spec only after a name with a suffix, and before the name of a network. */
size_t i4_network_spec_length(const char *list);

/* Takes down links such as "5-6,0-1", both ways. The network becomes a plain graph of kind
 * I4_NET_FILE with the same node and port numbers, and its routes avoid those links. A network that
 * is then disconnected is refused. After a failure it can only be freed. */
bool i4_network_fail(struct i4_network *network, const char *links, struct i4_error *error);

/* The same for a file with rows "node destination next". Pairs that it leaves out take a shortest
 * path. A loop is refused. Links must be failed first. */
bool i4_network_set_routes(struct i4_network *network, const char *path, struct i4_error *error);

/* The network as it was before those two, or else itself. */
const struct i4_network *i4_network_intact(const struct i4_network *network);

/* Adds the notes and warnings about the files that were read, such as a header that was skipped. */
void i4_network_add_notes(const struct i4_network *network, struct i4_diagnostics *diagnostics);

/* The full spec, which gives the same network again with the same fit. */
const char *i4_network_spec(const struct i4_network *network);

const struct i4_shape *i4_network_shape(const struct i4_network *network);

/* NULL unless the network is of the multistage family. */
const struct i4_multistage *i4_network_multistage(const struct i4_network *network);

/* Whether fixed links join its nodes: it is not a bus, a crossbar or a multistage network. */
bool i4_network_has_links(const struct i4_network *network);

/* What a kind of network is, in words. */
struct i4_net_description {
    const char *name;
    const char *size; /* as a spec writes it, such as "AxB" */
    const char *title;
    const char *route;
    const char *example; /* a small spec, or NULL */
};

const struct i4_net_description *i4_network_describe(enum i4_net_kind kind);

/* Reads a number below `count`, written as 13, 0b1101 or 0xD. */
bool i4_number_parse(const char *text, uint32_t count, uint32_t *number, struct i4_error *error);

/* The same for one of the network's terminals. */
bool i4_network_parse_terminal(const struct i4_network *network, const char *text,
                               uint32_t *terminal, struct i4_error *error);

/* Refuses a source or a destination that crossbar:PxB does not have. */
bool i4_network_check_pair(const struct i4_network *network, uint32_t source, uint32_t destination,
                           struct i4_error *error);

/* ---- The graph. These cannot fail, and threads may share a network for them. They are not for
 * multistage networks. On a bus and a crossbar every terminal is every other's neighbour. ---- */

uint32_t i4_network_node(const struct i4_network *network, uint32_t terminal);

/* The node's lowest terminal, or I4_NO_NODE if it has none. */
uint32_t i4_network_first_terminal(const struct i4_network *network, uint32_t node);

/* A node's ports are those below this. Some may be unused. */
uint32_t i4_network_ports(const struct i4_network *network, uint32_t node);

/* I4_NO_NODE if the port is unused. Only dragonflies have parallel links. */
uint32_t i4_network_neighbour(const struct i4_network *network, uint32_t node, uint32_t port);

/* The neighbour's port for the same link, or I4_NO_PORT if the link is one-way. */
uint32_t i4_network_back_port(const struct i4_network *network, uint32_t node, uint32_t port);

/* The cycles that the network's file gives the link in this direction, or 0. */
uint32_t i4_network_link_delay(const struct i4_network *network, uint32_t node, uint32_t port);

/* The first port that leads to `to`, or I4_NO_PORT. */
uint32_t i4_network_port_to(const struct i4_network *network, uint32_t node, uint32_t to);

/* The port by which the network's one route goes on from any node to a terminal; I4_NO_PORT at the
 * terminal's own node. */
uint32_t i4_network_next_port(const struct i4_network *network, uint32_t node, uint32_t terminal);

/* The links on that route. It is a shortest one, unless the shape has `long_routes`
 * (net/search.h has the graph's distances). */
uint32_t i4_network_hops(const struct i4_network *network, uint32_t node, uint32_t terminal);

/* The links on a shortest path between two nodes. Only for a network whose shape has `stored`. */
uint32_t i4_network_distance(const struct i4_network *network, uint32_t from, uint32_t to);

/* Writes the first `capacity` nodes of the route between two terminals, both ends included, and
 * gives the number that the whole route has. */
size_t i4_network_route(const struct i4_network *network, uint32_t source, uint32_t destination,
                        uint32_t *nodes, size_t capacity);

enum { I4_PORT_NAME_SIZE = 32 };

/* A link as a textbook calls it: "+8", "cube2", "shuffle", "global". Returns out. */
char *i4_network_port_name(const struct i4_network *network, uint32_t node, uint32_t port,
                           char out[I4_PORT_NAME_SIZE]);

/* ---- Dragonflies ---- */

struct i4_port {
    uint32_t node;
    uint32_t port;
};

/* Where link `index` (below links_per_pair) from one group to another starts. */
struct i4_port i4_dragonfly_global_link(const struct i4_network *network, uint32_t from_group,
                                        uint32_t to_group, uint32_t index);

/* The first port on the way to another router of the same group. */
uint32_t i4_dragonfly_local_port(const struct i4_network *network, uint32_t node, uint32_t to);

/* ---- Costs ---- */

/* The steps that a transfer takes. The network keeps its working tables, so one thread at a time.
 * Fails only if memory runs out. */
bool i4_network_steps(struct i4_network *network, const struct i4_transfer *transfer,
                      uint64_t *steps);

/* A one-to-one map of the first `count` terminals onto themselves. */
struct i4_permutation {
    uint32_t count;

    /* Replaces each of some consecutive terminals by its image. */
    void (*apply)(const void *context, uint32_t *points, size_t count);
    const void *context;
};

/* The same for a permutation. It is never listed, and needs small tables or none. */
bool i4_network_permutation_steps(struct i4_network *network,
                                  const struct i4_permutation *permutation, uint64_t *steps);

/* The steps of the transfer i -> (i + distance) mod `pes` among the first `pes` terminals, where
 * distance < pes, without tables or lists. False if no closed form is known. */
bool i4_network_shift_steps(const struct i4_network *network, uint32_t pes, uint32_t distance,
                            uint64_t *steps);

#endif
