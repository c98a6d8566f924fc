/* How a transfer crosses a multistage network: its routes, who collides where, and its passes. */
#ifndef I4_NET_MULTISTAGE_PLAN_H
#define I4_NET_MULTISTAGE_PLAN_H

#include "net/multistage/multistage.h"

/* The most terminals, and the most pairs, of a plan; and of one that is rerouted. */
enum { I4_PLAN_MAX = 1 << 20, I4_REROUTE_MAX = 1024 };

/* The link that leaves a switch by one port. */
struct i4_stage_link {
    unsigned column;
    uint32_t row;
    unsigned port;
};

struct i4_plan_options {
    bool multicast; /* the pairs of one source are one word, where the switches can copy it */
    bool reroute;   /* a word may leave its own route to avoid another */
    const struct i4_stage_link *failed; /* any of these implies `reroute` */
    size_t failed_count;
};

/* Two pairs, by index, that want different things of a switch. On the data manipulator it is the
 * cell that both enter, and column `columns` is the outputs. */
struct i4_clash {
    unsigned column;
    uint32_t row;
    uint32_t pairs[2];
};

/* One for each such switch, by column and then by row. */
struct i4_clashes {
    struct i4_clash *items;
    size_t count;
    size_t capacity;
};

struct i4_plan {
    struct i4_multistage net;
    struct i4_stage_pairs pairs; /* borrowed */
    bool multicast;
    uint64_t *routes; /* of each pair, if all set out at once */
    uint64_t steps;   /* the most words on one line */
    bool blocked;
    bool gave_up; /* rerouting found no way through, but ran out of time to rule one out */
    struct i4_clashes conflicts; /* two paths first want one output */
    struct i4_clashes contested; /* the first pair wants it straight, the second crossed */

    uint32_t pass_count;
    bool fewest;           /* no split has fewer passes; otherwise pass_count is an upper bound */
    uint32_t *passes;      /* of each pair, from 0 */
    uint64_t *pass_routes; /* of each pair in its pass; only Beneš makes them differ */
    uint32_t *order;       /* pass p is order[starts[p]] to order[starts[p + 1] - 1] */
    uint32_t *starts;
};

/* `options` may be NULL. The pairs' arrays must outlive the plan. Returns NULL and fills *error
 * past the limits, if failed links cut a pair off, or if memory runs out. */
struct i4_plan *i4_plan_new(const struct i4_multistage *net, const struct i4_stage_pairs *pairs,
                            const struct i4_plan_options *options, struct i4_error *error);
void i4_plan_free(struct i4_plan *plan);

/* This and the next are not for wide switches.
 *
 * Stores the state of each switch in a pass, at states[column * rows + row]. */
void i4_plan_states(const struct i4_plan *plan, uint32_t pass, uint8_t *states);

struct i4_setting {
    unsigned column;
    uint32_t row;
    unsigned state;
};

/* Lists the switches in use in a pass, by column and then by row, and returns how many. The list
 * needs room for `columns` entries for each pair of the pass. */
size_t i4_plan_settings(const struct i4_plan *plan, uint32_t pass, struct i4_setting *settings);

/* Pairs with the same word may share a line. */
static inline uint32_t i4_plan_word(const struct i4_plan *plan, uint32_t pair)
{
    return plan->multicast ? plan->pairs.sources[pair] : pair;
}

#endif
