/* The order in which an algorithm for collectives takes a job's ranks, and its tree over them. */
#ifndef I4_SIM_TREE_H
#define I4_SIM_TREE_H

#include "sim/schedule.h"

struct i4_edge {
    uint32_t parent;
    uint32_t child;
};

struct i4_rank_order {
    const struct i4_job *job;
    uint32_t *ranks;  /* the root first */
    uint32_t *starts; /* in `ranks`, of each group that has any, and one more */
    uint32_t groups;
    uint32_t *scratch; /* three items for each rank */
};

/* Orders the ranks by number, or by the groups of a dragonfly. False if memory runs out. The order
 * is to be closed either way. */
bool i4_rank_order_open(struct i4_rank_order *order, const struct i4_job *job, uint32_t root,
                        bool by_group);
void i4_rank_order_close(struct i4_rank_order *order);

/* Reorders each group so that a ring enters and leaves it at the routers with the global links.
 * The root need not stay first. */
void i4_rank_order_follow_gateways(struct i4_rank_order *order);

/* Sets delegates[g] to the place in `ranks` of the member of `group` that talks to group g. */
void i4_rank_order_choose_delegates(const struct i4_rank_order *order, uint32_t group,
                                    uint32_t *delegates);

/* Both write count - 1 edges: the one into a rank before those out of it, and these in the order of
 * sending. The first joins a list of ranks to its first by a star, a chain or a binomial tree. The
 * second spans the whole job. */
struct i4_edge *i4_tree_join(enum i4_algorithm algorithm, const uint32_t *ranks, uint32_t count,
                             struct i4_edge *edges);
void i4_tree_span(const struct i4_rank_order *order, enum i4_algorithm algorithm,
                  struct i4_edge *edges);

#endif
