/* Splits array ops into phases, for an array of several tiles. Each tile can then run through a
 * whole phase while its words are in the cache. Tiles run in any order, so a phase must not both
 * write a line and read it across tiles:
 *
 *     LDA  X            phase 1
 *     STA  Y
 *     ADRN Y, routed    phase 2: all of Y has been written. RGA is loaded from Y again
 *     STA  Y            phase 3: all of Y has been read. RGA has waited in its own line
 *
 * One pass finds each op's last conflict. A second puts each cut between the two ops, where the
 * fewest registers are live. */
#ifndef I4_ENGINE_SPLITTER_H
#define I4_ENGINE_SPLITTER_H

#include "engine/fast.h"

/* The most ops to split at once, and the most that the splitter adds to a phase. */
enum { I4_SPLITTER_CAPACITY = 2 * I4_BLOCK_STEPS * I4_OPS_PER_STEP, I4_OPS_PER_PHASE = 3 };

/* The phase lasts until this returns. */
typedef void i4_phase_taker(struct i4_fast *fast, const struct i4_phase *phase);

/* Returns NULL when out of memory; free() frees it. */
struct i4_splitter *i4_splitter_new(const struct i4_machine *machine);

/* Drops the dead ops, and hands on the rest; `ops` is used up. If the engine has a queue their
 * operands are all known, and else those that vary are not. Gives the depth of the mask stack after
 * them. */
size_t i4_split(struct i4_fast *fast, struct i4_op *ops, size_t count, size_t mask_depth,
                i4_phase_taker *take);

#endif
