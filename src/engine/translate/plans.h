/* A plan tells each tile how to read a line as a fixed pattern would have delivered it. */
#ifndef I4_ENGINE_PLANS_H
#define I4_ENGINE_PLANS_H

#include "machine/router.h"

/* A plan has an entry for each tile: one of these, plus I4_PLAN_KINDS times a number. For a run the
 * number is the distance to the words, which may be negative. Else it is where a record lies in the
 * pool. */
enum i4_plan_kind {
    I4_PLAN_RUN,    /* the tile reads adjacent words */
    I4_PLAN_SINGLE, /* each of its vectors is one vector of the line, with the lanes rearranged */
    I4_PLAN_PAIR,   /* each is picked from two */
    I4_PLAN_RUNS,   /* the record has a length and an offset for each of a few runs */
    I4_PLAN_WORDS,  /* the record has an offset for each PE */
    I4_PLAN_KINDS = 8,
};

static inline enum i4_plan_kind i4_plan_kind(int32_t entry)
{
    return (enum i4_plan_kind)((uint32_t)entry % I4_PLAN_KINDS);
}

/* The record of SINGLE and PAIR. All the vectors pick their lanes alike. Offsets count from the
 * tile's first PE, so that tiles can share a record. */
enum { I4_MAX_LANES = 8, I4_MAX_VECTORS = 16 };

struct i4_picks {
    int32_t lanes[2 * I4_MAX_LANES]; /* as 64-bit words; the second vector's follow the first's */
    int32_t offsets[I4_MAX_VECTORS][2];
};

struct i4_known_pattern {
    uint32_t plan;  /* its place in the pool, or 0 */
    uint32_t steps; /* plus one, or 0 */
};

struct i4_plans {
    struct i4_known_pattern *known; /* by the pattern's number */
    int32_t *pool;
    size_t used;
    size_t capacity;
    size_t budget; /* what shifts may still add; at 0, new ones get no plan */
    unsigned lanes;
};

/* The routes of which there are too many to keep a plan for each. */
static inline bool i4_is_shift(enum i4_opcode opcode)
{
    return opcode == I4_OP_RTL || opcode == I4_OP_GRID;
}

/* A plan's reach is a power of two, or else I4_ALL_TILES: each tile reads only within its own
 * aligned group of that many tiles. With a reach of 1, all tiles also read alike. It is kept in the
 * word before the plan. */
enum { I4_ALL_TILES = INT32_MAX };

static inline size_t i4_plan_reach(const struct i4_plans *plans, size_t plan)
{
    return (size_t)plans->pool[plan - 1];
}

/* The PE that `pe` reads, both of the first tile. */
unsigned i4_plan_source(const struct i4_plans *plans, size_t plan, unsigned pe);

/* These fail only when out of memory, which they record in the machine. */

/* Starts afresh. The first time, *plans is zeroed but for `lanes`. */
bool i4_plans_reset(struct i4_plans *plans, struct i4_machine *machine);
void i4_plans_free(struct i4_plans *plans);

/* Makes the pattern's plan if it has none, and finds its steps too if `costed`. Returns NULL on
 * failure. A ROUTE's function must have been read. */
const struct i4_known_pattern *i4_plans_find(struct i4_plans *plans, struct i4_machine *machine,
                                             struct i4_pattern pattern, bool costed);

#endif
