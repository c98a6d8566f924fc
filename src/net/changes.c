/* A user's changes to a network: failed links, and a routing table. Either one first turns the
 * network into a stored copy (stored.h). */
#include "base/file.h"
#include "base/random.h"
#include "net/graph_file.h"
#include "net/notation.h"

enum { MAX_TABLE_BYTES = 64 << 20 };

/* ---- Failed links ---- */

/* Returns whether there was a link to cut. */
static bool cut(struct i4_network *network, uint32_t from, uint32_t to)
{
    const struct i4_network *intact = i4_network_intact(network);
    bool found = false;
    for (uint32_t port = 0; port < i4_network_ports(network, from); port++) {
        if (i4_network_neighbour(intact, from, port) != to)
            continue;
        i4_stored_port(&network->shape, from, port)->neighbour = I4_NO_NODE;
        found = true;
    }
    return found;
}

static bool cut_next(struct i4_network *network, const char **at, struct i4_error *error)
{
    uint32_t ends[2] = {0, 0};
    if (!i4_notation_node(at, network->shape.nodes, &ends[0], error))
        return false;
    if (!i4_notation_accept(at, "->") && !i4_notation_accept(at, "-"))
        return i4_fail_expected(error, *at, "'-', as in 5-6,0-1,");
    if (!i4_notation_node(at, network->shape.nodes, &ends[1], error))
        return false;
    const bool forward = cut(network, ends[0], ends[1]);
    return cut(network, ends[1], ends[0]) || forward ||
           i4_fail(error, "%s has no link between %" PRIu32 " and %" PRIu32, network->spec, ends[0],
                   ends[1]);
}

bool i4_network_fail(struct i4_network *network, const char *links, struct i4_error *error)
{
    struct i4_text plain = {0};
    bool good = i4_stored_convert(network, error) && i4_notation_normalise(links, &plain, error);
    for (const char *at = plain.bytes; good && *at; at += strspn(at, " ,;"))
        good = cut_next(network, &at, error);
    i4_text_free(&plain);
    return good && i4_stored_find_routes(&network->shape, error);
}

/* ---- A routing table ---- */

static bool set_route(void *context, const uint32_t *row, size_t count, struct i4_error *error)
{
    struct i4_network *network = context;
    struct i4_shape *shape = &network->shape;
    if (count != 3)
        return i4_fail(error, "a route is three numbers: a node, a destination and the next node");
    for (size_t i = 0; i < 3; i++)
        if (row[i] >= shape->nodes)
            return i4_fail(error, "%s has no node %" PRIu32, network->spec, row[i]);
    const uint32_t node = row[0];
    const uint32_t end = row[1];
    const uint32_t next = row[2];
    if (node == end)
        return next == node ||
               i4_fail(error, "node %" PRIu32 " is the destination, so it has no next node", node);
    const uint32_t port = i4_network_port_to(network, node, next);
    if (port == I4_NO_PORT)
        return i4_fail(error, "no link leads from %" PRIu32 " to %" PRIu32, node, next);
    uint16_t *entry = &shape->stored->next_ports[i4_stored_entry(shape, node, end)];
    if (*entry & I4_ROUTE_GIVEN && *entry != (port | I4_ROUTE_GIVEN))
        return i4_fail(error, "node %" PRIu32 " already has a route to %" PRIu32, node, end);
    *entry = (uint16_t)(port | I4_ROUTE_GIVEN);
    shape->digest += i4_random_mix(i4_stored_entry(shape, node, end) * shape->nodes + next);
    return true;
}

static const struct i4_row_form route_form = {
    {{"node", "router", "at", "current"},
     {"destination", "dest", "dst", "target"},
     {"next", "next_hop", "next hop", "via"}},
    3,
    set_route,
};

static uint32_t next_node(const struct i4_network *network, uint32_t node, uint32_t terminal)
{
    return i4_network_neighbour(network, node, i4_network_next_port(network, node, terminal));
}

static bool fail_loop(const struct i4_network *network, uint32_t first, uint32_t terminal,
                      struct i4_error *error)
{
    enum { MAX_SHOWN = 12 };
    char loop[16 * MAX_SHOWN] = "";
    uint32_t node = first;
    for (int shown = 0; shown < MAX_SHOWN && (shown == 0 || node != first); shown++) {
        snprintf(loop + strlen(loop), sizeof loop - strlen(loop), "%" PRIu32 " → ", node);
        node = next_node(network, node, terminal);
    }
    return i4_fail(error, "the route to node %" PRIu32 " has a loop: %s%s%" PRIu32,
                   i4_network_node(network, terminal), loop, node == first ? "" : "… → ", first);
}

/* Walks from each node until it meets an earlier walk, so each node is visited once. A walk that
 * meets itself is a loop. */
static bool check_walks(const struct i4_network *network, uint32_t terminal, struct i4_error *error)
{
    uint16_t walks[I4_MAX_STORED_NODES] = {0};
    walks[i4_network_node(network, terminal)] = UINT16_MAX;
    for (uint32_t start = 0; start < network->shape.nodes; start++) {
        uint32_t node = start;
        for (; !walks[node]; node = next_node(network, node, terminal))
            walks[node] = (uint16_t)(start + 1);
        if (walks[node] == start + 1)
            return fail_loop(network, node, terminal, error);
    }
    return true;
}

/* Only on fat trees and dragonflies does the usual route differ among a node's terminals. */
static bool refuse_loops(const struct i4_network *network, struct i4_error *error)
{
    const struct i4_shape *usual = &i4_network_intact(network)->shape;
    const bool by_terminal = usual->kind == I4_NET_FATTREE || usual->family == I4_FAMILY_DRAGONFLY;
    for (uint32_t terminal = 0; terminal < usual->terminals; terminal++) {
        const uint32_t node = i4_network_node(network, terminal);
        if ((by_terminal || terminal == i4_network_first_terminal(network, node)) &&
            !check_walks(network, terminal, error))
            return false;
    }
    return true;
}

bool i4_network_set_routes(struct i4_network *network, const char *path, struct i4_error *error)
{
    struct i4_graph_file file = {.name = path, .notes = &network->notes, .error = error};
    const bool read = i4_stored_convert(network, error) &&
                      i4_stored_find_routes(&network->shape, error) &&
                      i4_file_read(path, MAX_TABLE_BYTES, "a routing table", &file.contents, error);
    const bool set = read && i4_graph_file_decode(&file) &&
                     i4_graph_file_rows(&file, &route_form, network) &&
                     refuse_loops(network, error);
    if (read && !set && error->kind == I4_ERROR_INPUT)
        i4_error_prefix(error, "%s", path);
    network->shape.long_routes = true;
    i4_text_free(&file.contents);
    return set;
}
