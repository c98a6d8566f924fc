/* A network written out in a table, and the searches that find its figures there. Those that
 * return a bool fail only if memory runs out. */
#ifndef I4_NET_GRAPH_H
#define I4_NET_GRAPH_H

#include "net/network.h"

struct i4_graph {
    const struct i4_network *network;
    uint32_t nodes;
    uint32_t ports;
    uint32_t width; /* a node's slots: its ports, and then the one-way links that come in */
    uint32_t *ends; /* the node at the far end of each slot, or I4_NO_NODE */
    uint32_t kinds; /* every node is like one of the first `kinds` */
};

static inline const uint32_t *i4_graph_row(const struct i4_graph *graph, uint32_t node)
{
    return graph->ends + (size_t)node * graph->width;
}

/* ---- graph.c ---- */

bool i4_graph_init(struct i4_graph *graph, const struct i4_network *network);
void i4_graph_free(struct i4_graph *graph);

uint32_t i4_graph_degree(const struct i4_graph *graph, uint32_t node);

bool i4_graph_distances(const struct i4_graph *graph, uint32_t *diameter, double *mean);

/* Not for a graph with one-way links. */
bool i4_graph_connectivity(const struct i4_graph *graph, uint32_t *links);

/* Whether colour refinement tells apart any of the first `count` nodes. Nodes that it tells apart
 * do see different networks. */
bool i4_graph_has_unlike_nodes(const struct i4_graph *graph, uint32_t count, uint32_t diameter,
                               bool *unlike);

/* ---- bisection.c ---- */

enum { I4_MAX_EXACTLY_BISECTED = 24 };

/* The links between the lower-numbered half and the rest. */
uint64_t i4_graph_plain_cut(const struct i4_graph *graph);

/* The fewest links that a search finds between two halves: the true bisection if there are at most
 * I4_MAX_EXACTLY_BISECTED nodes. */
bool i4_graph_bisect(const struct i4_graph *graph, uint64_t *links);

#endif
