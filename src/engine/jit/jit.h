/* The JIT compiles what runs often to the host's own code. The interpreter runs all the rest, and
 * everything once the host has refused memory for code, so nothing here can fail. uop.h describes
 * the compiler, and docs/engine.md follows a block through it. */
#ifndef I4_ENGINE_JIT_JIT_H
#define I4_ENGINE_JIT_JIT_H

#include "engine/fast.h"

extern const struct i4_target i4_avx512_target, i4_avx2_target;

/* ---- region.c: the blocks that run most, compiled together ---- */

/* These two return NULL when out of memory. `eager` is for tests: all is compiled at once. */
struct i4_region *i4_region_new(bool eager);
void i4_region_free(struct i4_region *region);

/* Drops all the code, which no block may still name. */
void i4_region_clear(struct i4_region *region);

/* Notes that the interpreter has run some steps. That may give blocks code, or take it away. */
void i4_region_warm(struct i4_fast *fast, uint64_t steps);

/* Does what i4_interpret does, from a block that has code. */
void i4_region_run(const struct i4_fast *fast);

/* ---- phases.c: phases that recur, whatever their varying operands ---- */

struct i4_phases *i4_phases_new(bool eager);
void i4_phases_free(struct i4_phases *phases);

/* The phase's compiled code, or NULL. */
i4_compiled *i4_phases_find(struct i4_fast *fast, const struct i4_phase *phase);

/* How many shapes have code. */
size_t i4_phases_compiled(const struct i4_phases *phases);

/* Drops the coldest code if there is much. Call it after each batch, when none is in use. */
void i4_phases_make_room(struct i4_phases *phases);

/* Drops all the code. */
void i4_phases_clear(struct i4_phases *phases);

#endif
