/* On a host with AVX-512, what runs often is compiled to the host's own code. The handlers run all
 * the rest, and everything once the host has refused memory for code, so nothing here can fail. */
#ifndef I4_ENGINE_JIT_JIT_H
#define I4_ENGINE_JIT_JIT_H

#include "engine/fast.h"

/* ---- region.c: the blocks that run most, compiled together ---- */

/* These two return NULL when out of memory. `eager` is for tests: all is compiled at once. */
struct i4_region *i4_region_new(bool eager);
void i4_region_free(struct i4_region *region);

/* Notes that handlers have run some steps. That may give blocks code, or take it away. */
void i4_region_warm(struct i4_fast *fast, uint64_t steps);

/* Does what i4_path.run does, from a block that has code. */
void i4_region_run(const struct i4_fast *fast);

/* ---- phases.c: phases that recur, whatever their varying operands ---- */

struct i4_phases *i4_phases_new(bool eager);
void i4_phases_free(struct i4_phases *phases);

/* Compiled code for the phase, or else the handlers'. */
i4_sweep i4_phases_find(struct i4_fast *fast, const struct i4_phase *phase);

/* Drops all the code if there is much. Call it after each batch, when none is in use. */
void i4_phases_make_room(struct i4_phases *phases);

/* Drops all the code. */
void i4_phases_clear(struct i4_phases *phases);

#endif
