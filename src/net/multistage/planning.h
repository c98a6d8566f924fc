/* The parts of making a plan. Unless they take an error, they fail only if memory runs out. */
#ifndef I4_NET_MULTISTAGE_PLANNING_H
#define I4_NET_MULTISTAGE_PLANNING_H

#include "net/multistage/plan.h"

#define I4_NO_PAIR UINT32_MAX

/* Lists the indices 0 to count - 1 by ascending key, in a stable order. Those with key k start at
 * starts[k], of which there are key_count + 1. */
void i4_sort_by_key(const uint32_t *keys, size_t count, uint32_t key_count, uint32_t *order,
                    uint32_t *starts);

/* Changes `routes` to avoid the failed links, and each other if a way is found. */
bool i4_plan_reroute(struct i4_plan *plan, const struct i4_plan_options *options,
                     struct i4_error *error);

/* Fills in steps, blocked, conflicts and contested. `by_word` lists the pairs, with those of a word
 * together. */
bool i4_plan_find_clashes(struct i4_plan *plan, const uint32_t *by_word);

/* These fill in passes and pass_count, and keep to `routes`. The second is for a Clos network with
 * no failed link, and takes exactly `steps` passes if no terminal has two words. */
bool i4_plan_split_first_fit(struct i4_plan *plan, const uint32_t *by_word);
bool i4_plan_split_clos(struct i4_plan *plan, const uint32_t *by_word);

/* Gives each edge a colour below `degree`, the most edges at one vertex, so that edges with a
 * common source or destination differ. There is at least one edge. */
bool i4_colour_edges(const struct i4_stage_pairs *edges, uint32_t vertices, uint32_t degree,
                     uint32_t *colours);

bool i4_clos_route(const struct i4_multistage *net, const struct i4_stage_pairs *pairs,
                   uint64_t *routes);

/* Searches for fewer passes if the transfer is small, and sets `fewest` if there are none. */
bool i4_plan_improve_split(struct i4_plan *plan);

#endif
