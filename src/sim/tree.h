/* The spanning tree over a job's ranks that an algorithm for collectives uses. */
#ifndef I4_SIM_TREE_H
#define I4_SIM_TREE_H

#include "sim/collective.h"

struct i4_edge {
    uint32_t parent;
    uint32_t child;
};

/* Writes the ranks - 1 edges: the one into a rank before those out of it, and these in the order of
 * sending. A ring's are a chain. False for want of memory. */
bool i4_tree_span(const struct i4_job *job, enum i4_algorithm algorithm, uint32_t root,
                  struct i4_edge *edges);

#endif
