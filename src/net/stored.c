#include "net/stored.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/random.h"

enum { UNREACHED = UINT16_MAX };

/* ---- Building ---- */

bool i4_link_list_add_node(struct i4_link_list *list, uint32_t node, struct i4_error *error)
{
    if (node >= I4_MAX_STORED_NODES)
        return i4_fail(error, "node %" PRIu32 " is past the limit of %d nodes, numbered from 0",
                       node, I4_MAX_STORED_NODES);
    list->nodes = I4_MAX(list->nodes, node + 1);
    return true;
}

static bool fail_link_limit(struct i4_error *error)
{
    return i4_fail(error, "it has more than the limit of %d (2^17) links", I4_MAX_STORED_LINKS);
}

bool i4_link_list_add(struct i4_link_list *list, uint32_t from, uint32_t to, uint32_t delay,
                      uint32_t back_delay, struct i4_error *error)
{
    if (!i4_link_list_add_node(list, from, error) || !i4_link_list_add_node(list, to, error))
        return false;
    if (from == to)
        return i4_fail(error, "node %" PRIu32 " is linked to itself (a self-loop)", from);
    /* Each link may be listed in both directions. */
    if (list->count == 4 * (size_t)I4_MAX_STORED_LINKS)
        return fail_link_limit(error);
    if (!I4_RESERVE(list->links, list->capacity, list->count + 2))
        return i4_fail_memory(error);
    list->links[list->count++] = (struct i4_listed_link){from, to, delay, false};
    list->links[list->count++] = (struct i4_listed_link){to, from, back_delay, true};
    return true;
}

void i4_link_list_free(struct i4_link_list *list)
{
    free(list->links);
    free(list->terminal_nodes);
}

static uint32_t sort_key(const struct i4_listed_link *link)
{
    return (link->from * I4_MAX_STORED_NODES + link->to) * 2 + link->implied;
}

static int compare_links(const void *a, const void *b)
{
    return (sort_key(a) > sort_key(b)) - (sort_key(a) < sort_key(b));
}

/* Sorts the list, and keeps one entry for each direction of each link. */
static bool merge_links(struct i4_link_list *list, struct i4_diagnostics *notes,
                        struct i4_error *error)
{
    if (list->count == 0)
        return true;
    qsort(list->links, list->count, sizeof *list->links, compare_links);
    size_t kept = 1;
    size_t repeats = 0;
    for (size_t i = 1; i < list->count; i++) {
        const struct i4_listed_link link = list->links[i];
        const struct i4_listed_link *last = &list->links[kept - 1];
        if (link.from != last->from || link.to != last->to)
            list->links[kept++] = link;
        else if (!link.implied && link.delay != last->delay)
            return i4_fail(error, "link %" PRIu32 "-%" PRIu32 " is given with two delays",
                           link.from, link.to);
        else if (!link.implied && repeats++ == 0)
            i4_diagnostics_add(notes, I4_SEVERITY_WARNING, (struct i4_location){0},
                               "link %" PRIu32 "-%" PRIu32 " is given twice; a repeated link "
                               "counts once, because parallel links are not modelled",
                               link.from, link.to);
    }
    list->count = kept;
    return kept <= 2 * (size_t)I4_MAX_STORED_LINKS || fail_link_limit(error);
}

/* On failure the shape has whatever was allocated. */
static bool allocate(struct i4_shape *shape, size_t ports)
{
    struct i4_stored_graph *graph = shape->stored = calloc(1, sizeof *graph);
    if (!graph)
        return false;
    const size_t entries = (size_t)shape->nodes * shape->nodes;
    graph->first_ports = calloc((size_t)shape->nodes + 1, sizeof *graph->first_ports);
    graph->ports = calloc(ports + 1, sizeof *graph->ports);
    graph->terminal_nodes = calloc(shape->terminals, sizeof *graph->terminal_nodes);
    graph->first_terminals = calloc(shape->nodes, sizeof *graph->first_terminals);
    graph->distances = calloc(entries, sizeof *graph->distances);
    graph->next_ports = calloc(entries, sizeof *graph->next_ports);
    return graph->first_ports && graph->ports && graph->terminal_nodes && graph->first_terminals &&
           graph->distances && graph->next_ports;
}

void i4_stored_free(struct i4_stored_graph *graph)
{
    if (!graph)
        return;
    free(graph->first_ports);
    free(graph->ports);
    free(graph->terminal_nodes);
    free(graph->first_terminals);
    free(graph->distances);
    free(graph->next_ports);
    i4_network_free(graph->intact);
    free(graph);
}

/* Finds each node's first terminal, and the most that a node has. */
static void index_terminals(struct i4_shape *shape)
{
    struct i4_stored_graph *graph = shape->stored;
    uint32_t *counts = graph->first_terminals;
    shape->concentration = 1;
    for (uint32_t terminal = 0; terminal < shape->terminals; terminal++) {
        const uint32_t count = ++counts[graph->terminal_nodes[terminal]];
        shape->concentration = I4_MAX(shape->concentration, count);
    }
    memset(graph->first_terminals, 0xFF, shape->nodes * sizeof *graph->first_terminals);
    for (uint32_t terminal = shape->terminals; terminal-- > 0;)
        graph->first_terminals[graph->terminal_nodes[terminal]] = terminal;
}

static bool fill_ports(struct i4_shape *shape, const struct i4_link_list *list,
                       struct i4_error *error)
{
    struct i4_stored_graph *graph = shape->stored;
    uint32_t *counts = graph->first_ports + 1;
    /* The links are sorted, so those into a node come in the order of its own ports. */
    for (size_t i = 0; i < list->count; i++) {
        const struct i4_listed_link *link = &list->links[i];
        graph->ports[i] = (struct i4_stored_port){link->to, counts[link->to]++, link->delay};
    }
    for (uint32_t node = 0; node < shape->nodes; node++) {
        if (counts[node] == 0 && shape->nodes > 1)
            return i4_fail(
                error, "node %" PRIu32 " has no link; number the nodes from 0, with no gaps", node);
        shape->ports = I4_MAX(shape->ports, counts[node]);
        counts[node] += graph->first_ports[node];
    }
    return true;
}

bool i4_stored_build(struct i4_shape *shape, struct i4_link_list *list,
                     struct i4_diagnostics *notes, struct i4_error *error)
{
    const uint32_t nodes = list->nodes;
    if (nodes == 0)
        return i4_fail(error, "it has no links");
    const uint64_t terminals =
        list->terminal_nodes ? list->terminals : (uint64_t)nodes * shape->concentration;
    if (!merge_links(list, notes, error) || !i4_shape_count(shape, terminals, error))
        return false;
    shape->nodes = nodes;
    if (!allocate(shape, list->count))
        return i4_fail_memory(error);
    for (uint32_t terminal = 0; terminal < shape->terminals; terminal++)
        shape->stored->terminal_nodes[terminal] =
            list->terminal_nodes ? list->terminal_nodes[terminal] : terminal / shape->concentration;
    index_terminals(shape);
    return fill_ports(shape, list, error) && i4_stored_find_routes(shape, error);
}

static void copy_graph(struct i4_shape *shape, const struct i4_network *network)
{
    struct i4_stored_graph *graph = shape->stored;
    for (uint32_t node = 0; node < shape->nodes; node++) {
        const uint32_t ports = i4_network_ports(network, node);
        graph->first_ports[node + 1] = graph->first_ports[node] + ports;
        for (uint32_t port = 0; port < ports; port++)
            *i4_stored_port(shape, node, port) =
                (struct i4_stored_port){i4_network_neighbour(network, node, port),
                                        i4_network_back_port(network, node, port),
                                        i4_network_link_delay(network, node, port)};
    }
    for (uint32_t terminal = 0; terminal < shape->terminals; terminal++)
        graph->terminal_nodes[terminal] = i4_network_node(network, terminal);
    index_terminals(shape);
}

bool i4_stored_convert(struct i4_network *network, struct i4_error *error)
{
    const struct i4_shape *old = &network->shape;
    if (old->stored && old->stored->intact)
        return true;
    if (!i4_network_has_links(network) || old->nodes == 0 || old->kind == I4_NET_TOKEN_RING)
        return i4_fail(error, "it is for networks of routers and links, not %s", network->spec);
    if (old->nodes > I4_MAX_STORED_NODES)
        return i4_fail(error, "it is for at most %d nodes, and %s has %" PRIu32,
                       I4_MAX_STORED_NODES, network->spec, old->nodes);
    size_t ports = 0;
    for (uint32_t node = 0; node < old->nodes; node++)
        ports += i4_network_ports(network, node);
    if (ports > 2 * (size_t)I4_MAX_STORED_LINKS)
        return fail_link_limit(error);
    struct i4_shape shape = {.kind = I4_NET_FILE,
                             .family = I4_FAMILY_DIRECT,
                             .name = old->name,
                             .terminals = old->terminals,
                             .inputs = old->terminals,
                             .outputs = old->terminals,
                             .nodes = old->nodes,
                             .ports = old->ports,
                             .one_way = old->one_way};
    struct i4_network *intact = allocate(&shape, ports) ? malloc(sizeof *intact) : NULL;
    if (!intact) {
        i4_stored_free(shape.stored);
        return i4_fail_memory(error);
    }
    copy_graph(&shape, network);
    *intact = *network;
    intact->notes = (struct i4_diagnostics){0};
    shape.stored->intact = intact;
    *network =
        (struct i4_network){.topology = &i4_topology_file, .shape = shape, .notes = network->notes};
    memcpy(network->spec, intact->spec, sizeof network->spec);
    return true;
}

/* ---- Routes ---- */

/* Nodes are queued in the order of the source's ports, so each inherits the lowest port that lies
 * on a shortest path to it. Returns how many nodes were reached. */
static uint32_t search_from(const struct i4_shape *shape, uint32_t source, uint16_t *queue)
{
    const struct i4_stored_graph *graph = shape->stored;
    uint16_t *distances = graph->distances + i4_stored_entry(shape, source, 0);
    uint16_t *next_ports = graph->next_ports + i4_stored_entry(shape, source, 0);
    uint32_t tail = 0;
    memset(distances, 0xFF, shape->nodes * sizeof *distances);
    distances[source] = 0;
    queue[tail++] = (uint16_t)source;
    for (uint32_t head = 0; head < tail && tail < shape->nodes; head++) {
        const uint32_t node = queue[head];
        const uint32_t first = graph->first_ports[node];
        for (uint32_t i = first; i < graph->first_ports[node + 1]; i++) {
            const uint32_t next = graph->ports[i].neighbour;
            if (next == I4_NO_NODE || distances[next] != UNREACHED)
                continue;
            distances[next] = (uint16_t)(distances[node] + 1);
            next_ports[next] = node == source ? (uint16_t)(i - first) : next_ports[node];
            queue[tail++] = (uint16_t)next;
        }
    }
    return tail;
}

static uint64_t digest_of(const struct i4_shape *shape)
{
    const struct i4_stored_graph *graph = shape->stored;
    uint64_t digest = 1;
    for (uint32_t node = 0; node < shape->nodes; node++)
        digest = i4_random_mix(digest + graph->first_ports[node + 1]);
    for (uint32_t i = 0; i < graph->first_ports[shape->nodes]; i++)
        digest = i4_random_mix(digest + graph->ports[i].neighbour +
                               ((uint64_t)graph->ports[i].delay << 32));
    for (uint32_t terminal = 0; terminal < shape->terminals; terminal++)
        digest = i4_random_mix(digest + graph->terminal_nodes[terminal]);
    return digest;
}

bool i4_stored_find_routes(struct i4_shape *shape, struct i4_error *error)
{
    uint16_t queue[I4_MAX_STORED_NODES];
    for (uint32_t source = 0; source < shape->nodes; source++) {
        if (search_from(shape, source, queue) == shape->nodes)
            continue;
        uint32_t node = 0;
        while (shape->stored->distances[i4_stored_entry(shape, source, node)] != UNREACHED)
            node++;
        return i4_fail(error,
                       "the network is disconnected: no path leads from node %" PRIu32
                       " to node %" PRIu32,
                       source, node);
    }
    shape->digest = digest_of(shape);
    return true;
}

static void sort_by_distance(const uint16_t *distances, uint32_t nodes, uint16_t *order)
{
    uint16_t starts[I4_MAX_STORED_NODES + 1] = {0};
    for (uint32_t node = 0; node < nodes; node++)
        starts[distances[node] + 1]++;
    for (uint32_t distance = 1; distance < nodes; distance++)
        starts[distance] += starts[distance - 1];
    for (uint32_t node = 0; node < nodes; node++)
        order[starts[distances[node]]++] = (uint16_t)node;
}

/* The routes to one node, while the table is balanced. */
struct route_tree {
    uint32_t end;
    uint16_t order[I4_MAX_STORED_NODES + 1]; /* of the nodes, the nearest first */
    uint32_t ports[I4_MAX_STORED_NODES];     /* that each takes, as a place in graph->ports */
    uint32_t routes[I4_MAX_STORED_NODES];    /* that leave by it */
    uint64_t costs[I4_MAX_STORED_NODES];     /* of its route */
};

/* Adds each route to the load of its links, or with `sign` -1 takes it away. */
static void count_routes(const struct i4_shape *shape, struct route_tree *tree, int64_t sign,
                         int64_t *loads)
{
    const struct i4_stored_graph *graph = shape->stored;
    for (uint32_t node = 0; node < shape->nodes; node++)
        tree->routes[node] = graph->first_terminals[node] != I4_NO_NODE;
    for (uint32_t i = shape->nodes; i-- > 1;) {
        const uint32_t node = tree->order[i];
        tree->routes[graph->ports[tree->ports[node]].neighbour] += tree->routes[node];
        loads[tree->ports[node]] += sign * tree->routes[node];
    }
}

/* Of its shortest paths, each node takes the one with the least sum of squared loads. */
static void choose_routes(const struct i4_shape *shape, struct route_tree *tree,
                          const uint16_t *distances, const int64_t *loads)
{
    const struct i4_stored_graph *graph = shape->stored;
    tree->costs[tree->end] = 0;
    for (uint32_t i = 1; i < shape->nodes; i++) {
        const uint32_t node = tree->order[i];
        tree->costs[node] = UINT64_MAX;
        for (uint32_t port = graph->first_ports[node]; port < graph->first_ports[node + 1];
             port++) {
            const uint32_t next = graph->ports[port].neighbour;
            const uint64_t cost = tree->costs[next] + (uint64_t)(loads[port] * loads[port]);
            if (distances[next] < distances[node] && cost < tree->costs[node]) {
                tree->costs[node] = cost;
                tree->ports[node] = port;
            }
        }
    }
}

static void reroute(const struct i4_shape *shape, struct route_tree *tree, bool is_counted,
                    int64_t *loads)
{
    const struct i4_stored_graph *graph = shape->stored;
    /* Links go both ways, so the distances from a node are also those to it. */
    const uint16_t *distances = graph->distances + i4_stored_entry(shape, tree->end, 0);
    sort_by_distance(distances, shape->nodes, tree->order);
    if (is_counted) {
        for (uint32_t node = 0; node < shape->nodes; node++)
            tree->ports[node] = graph->first_ports[node] +
                                graph->next_ports[i4_stored_entry(shape, node, tree->end)];
        count_routes(shape, tree, -1, loads);
    }
    choose_routes(shape, tree, distances, loads);
    count_routes(shape, tree, 1, loads);
    for (uint32_t i = 1; i < shape->nodes; i++)
        graph->next_ports[i4_stored_entry(shape, tree->order[i], tree->end)] =
            (uint16_t)(tree->ports[tree->order[i]] - graph->first_ports[tree->order[i]]);
}

/* Routes to one destination at a time, round the loads of the others. The first destinations see an
 * empty network, so all are routed again, unless that would take long. */
bool i4_stored_balance_routes(const struct i4_shape *shape, struct i4_error *error)
{
    const unsigned passes = shape->nodes <= I4_MAX_STORED_NODES / 4 ? 3 : 1;
    int64_t *loads = calloc((size_t)shape->stored->first_ports[shape->nodes] + 1, sizeof *loads);
    struct route_tree *tree = calloc(1, sizeof *tree);
    const bool has_memory = loads && tree;
    for (unsigned pass = 0; has_memory && pass < passes; pass++)
        for (tree->end = 0; tree->end < shape->nodes; tree->end++)
            if (shape->stored->first_terminals[tree->end] != I4_NO_NODE)
                reroute(shape, tree, pass > 0, loads);
    free(loads);
    free(tree);
    return has_memory || i4_fail_memory(error);
}

/* ---- The wiring ---- */

static uint32_t ports(const struct i4_shape *shape, uint32_t node)
{
    return shape->stored->first_ports[node + 1] - shape->stored->first_ports[node];
}

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    return i4_stored_port(shape, node, port)->neighbour;
}

static uint32_t back_port(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    return i4_stored_port(shape, node, port)->back_port;
}

static uint32_t delay(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    return i4_stored_port(shape, node, port)->delay;
}

static uint32_t distance(const struct i4_shape *shape, uint32_t from, uint32_t to)
{
    return shape->stored->distances[i4_stored_entry(shape, from, to)];
}

/* A changed network keeps its usual route wherever that is still a shortest one. */
static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    const struct i4_stored_graph *graph = shape->stored;
    const uint32_t end = graph->terminal_nodes[terminal];
    const uint32_t port = graph->next_ports[i4_stored_entry(shape, node, end)];
    if (!graph->intact || port & I4_ROUTE_GIVEN)
        return port & (I4_ROUTE_GIVEN - 1);
    const uint32_t usual = i4_network_next_port(graph->intact, node, terminal);
    const uint32_t next = neighbour(shape, node, usual);
    return next != I4_NO_NODE && distance(shape, next, end) < distance(shape, node, end) ? usual
                                                                                         : port;
}

static uint32_t hops(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    const uint32_t end = shape->stored->terminal_nodes[terminal];
    if (!shape->long_routes)
        return distance(shape, node, end);
    uint32_t count = 0;
    for (; node != end; count++)
        node = neighbour(shape, node, next_port(shape, node, terminal));
    return count;
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    if (shape->stored->intact)
        i4_network_port_name(shape->stored->intact, node, port, out);
    else
        snprintf(out, I4_PORT_NAME_SIZE, "port %" PRIu32, port);
}

const struct i4_wiring i4_stored_wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .ports = ports,
    .back_port = back_port,
    .hops = hops,
    .port_name = port_name,
    .delay = delay,
};

uint32_t i4_network_distance(const struct i4_network *network, uint32_t from, uint32_t to)
{
    return distance(&network->shape, from, to);
}

void i4_stored_formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const size_t entries = (size_t)shape->nodes * shape->nodes;
    uint64_t sum = 0;
    uint16_t diameter = 0;
    for (size_t i = 0; i < entries; i++) {
        sum += shape->stored->distances[i];
        diameter = I4_MAX(diameter, shape->stored->distances[i]);
    }
    i4_facts_set(facts, I4_FACT_DIAMETER, diameter, "by search from every node");
    i4_facts_set(facts, I4_FACT_MEAN_DISTANCE, (double)sum / (double)(entries - shape->nodes),
                 "by search from every node");
}
