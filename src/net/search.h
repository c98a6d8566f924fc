/* Distances in a network's graph, by breadth-first search. Not for multistage networks. */
#ifndef I4_NET_SEARCH_H
#define I4_NET_SEARCH_H

#include "net/network.h"

/* Only the deepest fat trees have more nodes than this. */
enum { I4_MAX_SEARCHED_NODES = I4_MAX_TERMINALS };

struct i4_reach {
    uint32_t *distances; /* of each node from the source */
    uint32_t *nodes;     /* all of them, the nearest first, and ascending at each distance */
    uint32_t farthest;   /* the greatest distance */
};

/* On failure *reach is empty. */
bool i4_reach_find(const struct i4_network *network, uint32_t source, struct i4_reach *reach,
                   struct i4_error *error);
void i4_reach_free(struct i4_reach *reach);

#endif
