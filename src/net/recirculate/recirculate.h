/* A single-stage network under central control, which is how a SIMD machine routes. In each pass
 * the control unit chooses one interconnection function, and every unmasked node sends one word by
 * it. A word may wait in a node's memory, and a multicast word is copied there.
 *
 * A function is a port number: port p of every node is the same function. */
#ifndef I4_NET_RECIRCULATE_H
#define I4_NET_RECIRCULATE_H

#include "base/text.h"
#include "net/pairs.h"

enum {
    I4_RECIRCULATE_MAX = 1024,        /* nodes, and pairs */
    I4_RECIRCULATE_MAX_PROGRAM = 256, /* nodes, and passes */
};

struct i4_recirculation {
    const struct i4_network *network; /* both are borrowed */
    const struct i4_pairs *pairs;
    uint32_t passes;
    uint32_t *ports; /* the function of each pass */
    bool *moves;     /* whether a pair's word moves, at [pass × pairs + pair] */
    size_t port_capacity;
    size_t move_capacity;
    uint32_t lower_bound; /* equal to `passes` if no schedule is shorter */
};

/* ---- recirculate.c ---- */

/* Finds a short schedule. Free it either way. */
bool i4_recirculation_find(const struct i4_network *network, const struct i4_pairs *pairs,
                           struct i4_recirculation *schedule, struct i4_error *error);
void i4_recirculation_free(struct i4_recirculation *schedule);

/* Adds a pass in which nothing moves yet, and returns its `moves`; or NULL if memory ran out. */
bool *i4_recirculation_add_pass(struct i4_recirculation *schedule, uint32_t port);

/* Takes `nodes`, the place of each pair's word, through one pass. */
void i4_recirculation_step(const struct i4_recirculation *schedule, uint32_t pass, uint32_t *nodes);

/* "cube2", "pm2-1", "shift+8" or "shuffle", as ROUTE takes it; on a grid, the direction. */
char *i4_recirculation_function(const struct i4_recirculation *schedule, uint32_t pass,
                                char out[I4_PORT_NAME_SIZE]);

enum { I4_MASK_PATTERN_SIZE = 16 };

/* Writes a set of nodes as an address mask such as "1X0", if it is one. */
bool i4_mask_pattern(const bool *members, uint32_t nodes, char out[I4_MASK_PATTERN_SIZE]);

/* ---- greedy.c, search.c: both fail only if memory runs out ---- */

/* Fills an empty schedule with the best of several quick ones. */
bool i4_recirculation_schedule_greedily(struct i4_recirculation *schedule);

/* On a small network, looks for shorter schedules, and raises lower_bound if there is none. */
bool i4_recirculation_shorten(struct i4_recirculation *schedule);

/* ---- program.c ---- */

/* Adds an assembly program that carries out the schedule. It sends row WORD and fills row RESULT.
 * Refuses a schedule past I4_RECIRCULATE_MAX_PROGRAM, or with two words for one node. */
bool i4_recirculation_program(const struct i4_recirculation *schedule, struct i4_text *out,
                              struct i4_error *error);

#endif
