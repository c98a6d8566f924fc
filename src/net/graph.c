#include "net/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/random.h"

bool i4_graph_init(struct i4_graph *graph, const struct i4_network *network)
{
    const struct i4_shape *shape = i4_network_shape(network);
    *graph = (struct i4_graph){.network = network,
                               .nodes = shape->nodes,
                               .ports = shape->ports,
                               .width = shape->one_way ? 2 * shape->ports : shape->ports,
                               .kinds = shape->nodes};
    const size_t size = (size_t)graph->nodes * graph->width * sizeof *graph->ends;
    graph->ends = malloc(size);
    if (!graph->ends)
        return false;
    memset(graph->ends, 0xFF, size);
    for (uint32_t node = 0; node < graph->nodes; node++) {
        for (uint32_t port = 0; port < graph->ports; port++) {
            const uint32_t end = i4_network_neighbour(network, node, port);
            graph->ends[(size_t)node * graph->width + port] = end;
            /* The one-way links of one port form a permutation, so each has a slot of its own. */
            if (shape->one_way && end != I4_NO_NODE &&
                i4_network_back_port(network, node, port) == I4_NO_PORT)
                graph->ends[(size_t)end * graph->width + graph->ports + port] = node;
        }
    }
    return true;
}

void i4_graph_free(struct i4_graph *graph)
{
    free(graph->ends);
    graph->ends = NULL;
}

uint32_t i4_graph_degree(const struct i4_graph *graph, uint32_t node)
{
    uint32_t degree = 0;
    for (uint32_t slot = 0; slot < graph->width; slot++)
        degree += i4_graph_row(graph, node)[slot] != I4_NO_NODE;
    return degree;
}

/* ---- Distances, from 64 sources at a time, with a bit for each ---- */

struct wave {
    uint64_t seen, front, next;
};

/* Gives the number of pairs that this step joins. */
static uint64_t advance(const struct i4_graph *graph, struct wave *waves)
{
    for (uint32_t node = 0; node < graph->nodes; node++) {
        const uint64_t front = waves[node].front;
        const uint32_t *row = i4_graph_row(graph, node);
        for (uint32_t port = 0; front && port < graph->ports; port++)
            if (row[port] != I4_NO_NODE)
                waves[row[port]].next |= front;
    }
    uint64_t pairs = 0;
    for (struct wave *wave = waves; wave < waves + graph->nodes; wave++) {
        wave->front = wave->next & ~wave->seen;
        wave->seen |= wave->front;
        pairs += wave->front ? (uint64_t)__builtin_popcountll(wave->front) : 0;
    }
    return pairs;
}

bool i4_graph_distances(const struct i4_graph *graph, uint32_t *diameter, double *mean)
{
    struct wave *waves = malloc(graph->nodes * sizeof *waves);
    if (!waves)
        return false;
    uint64_t sum = 0;
    *diameter = 0;
    for (uint32_t first = 0; first < graph->kinds; first += 64) {
        memset(waves, 0, graph->nodes * sizeof *waves);
        for (uint32_t i = 0; i < 64 && first + i < graph->kinds; i++)
            waves[first + i].seen = waves[first + i].front = (uint64_t)1 << i;
        uint64_t pairs;
        for (uint32_t distance = 1; (pairs = advance(graph, waves)) > 0; distance++) {
            sum += pairs * distance;
            *diameter = I4_MAX(*diameter, distance);
        }
    }
    *mean = (double)sum / ((double)graph->kinds * (graph->nodes - 1));
    free(waves);
    return true;
}

/* ---- Connectivity, by flows ---- */

struct visit {
    uint32_t round; /* the search that came by last */
    uint32_t from;
    uint32_t port;
};

struct flows {
    const struct i4_graph *graph;
    int8_t *along; /* each slot: -1, 0 or 1 */
    struct visit *visits;
    uint32_t *queue;
    uint32_t round;
};

static void push_along_visits(struct flows *flows, uint32_t source, uint32_t node)
{
    const struct i4_graph *graph = flows->graph;
    while (node != source) {
        const struct visit visit = flows->visits[node];
        flows->along[(size_t)visit.from * graph->width + visit.port]++;
        flows->along[(size_t)node * graph->width +
                     i4_network_back_port(graph->network, visit.from, visit.port)]--;
        node = visit.from;
    }
}

/* Sends one more unit from a node to any with a lower number, if there is room. */
static bool augment(struct flows *flows, uint32_t source)
{
    const struct i4_graph *graph = flows->graph;
    flows->visits[source].round = ++flows->round;
    flows->queue[0] = source;
    for (uint32_t head = 0, tail = 1; head < tail; head++) {
        const uint32_t node = flows->queue[head];
        const int8_t *along = flows->along + (size_t)node * graph->width;
        const uint32_t ports = i4_network_ports(graph->network, node);
        for (uint32_t port = 0; port < ports; port++) {
            const uint32_t next = i4_graph_row(graph, node)[port];
            if (next == I4_NO_NODE || along[port] > 0 || flows->visits[next].round == flows->round)
                continue;
            flows->visits[next] = (struct visit){flows->round, node, port};
            flows->queue[tail++] = next;
            if (next < source) {
                push_along_visits(flows, source, next);
                return true;
            }
        }
    }
    return false;
}

/* Any cut separates some node from all those below it. Earlier flows begin and end on the lower
 * side of such a cut, so they take none of its capacity and need not be undone. */
bool i4_graph_connectivity(const struct i4_graph *graph, uint32_t *links)
{
    struct flows flows = {.graph = graph,
                          .along = calloc(graph->nodes, graph->width),
                          .visits = calloc(graph->nodes, sizeof *flows.visits),
                          .queue = calloc(graph->nodes, sizeof *flows.queue)};
    const bool allocated = flows.along && flows.visits && flows.queue;
    *links = i4_graph_degree(graph, 0);
    for (uint32_t node = 1; allocated && node < graph->nodes; node++) {
        uint32_t sent = 0;
        while (sent < *links && augment(&flows, node))
            sent++;
        *links = sent;
    }
    free(flows.along);
    free(flows.visits);
    free(flows.queue);
    return allocated;
}

/* ---- Symmetry ---- */

/* Marks one node, and lets each colour take in its neighbours' for some rounds. The result depends
 * on what the marked node sees, and not on how the nodes are numbered. */
static uint64_t view_from(const struct i4_graph *graph, uint32_t marked, uint32_t rounds,
                          uint64_t *colours)
{
    uint64_t *next = colours + graph->nodes;
    uint64_t view = 0;
    for (uint32_t node = 0; node < graph->nodes; node++)
        colours[node] = i4_random_mix(1U + (node == marked));
    while (rounds-- > 0) {
        for (uint32_t node = 0; node < graph->nodes; node++) {
            const uint32_t *row = i4_graph_row(graph, node);
            uint64_t sum = i4_random_mix(colours[node]);
            for (uint32_t port = 0; port < graph->ports; port++)
                sum += row[port] == I4_NO_NODE ? 0 : colours[row[port]];
            next[node] = i4_random_mix(sum);
            view += next[node];
        }
        memcpy(colours, next, graph->nodes * sizeof *colours);
    }
    return view;
}

bool i4_graph_has_unlike_nodes(const struct i4_graph *graph, uint32_t count, uint32_t diameter,
                               bool *unlike)
{
    uint64_t *colours = calloc(graph->nodes, 2 * sizeof *colours);
    if (!colours)
        return false;
    const uint32_t rounds = 2 * diameter + 2;
    const uint64_t first = view_from(graph, 0, rounds, colours);
    *unlike = false;
    for (uint32_t node = 1; node < count && !*unlike; node++)
        *unlike = view_from(graph, node, rounds, colours) != first;
    free(colours);
    return true;
}
