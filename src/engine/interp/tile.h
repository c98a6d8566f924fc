/* How the interpreter runs array ops. Each op has a handler, a function that does it on one tile,
 * and a loop calls the handlers in turn.
 *
 * RGA is a pointer, worker->rga, to whichever words equal it now. A load only moves the pointer,
 * and a result goes straight to the line that the next op stores it in. So this takes one pass over
 * the tile, not three:
 *
 *     LDA  X     RGA points at row X
 *     ADRN Y     writes X + Y to row Z, and RGA points there
 *     STA  Z     has nothing to copy
 *
 * Before an op overwrites the words that RGA points at, it copies them to worker->rga_home. */
#ifndef I4_ENGINE_INTERP_TILE_H
#define I4_ENGINE_INTERP_TILE_H

#include "engine/interp/vector.h"

/* Does something for each vector of a tile, where `pe` is the vector's first PE. */
#define EACH_VECTOR(statement)                                                                     \
    do {                                                                                           \
        UNROLLED                                                                                   \
        for (size_t pe = 0; pe < I4_TILE; pe += LANES)                                             \
            (statement);                                                                           \
    } while (0)

KERNEL uint64_t *line_at(const struct i4_worker *w, uint64_t line)
{
    return w->base + (size_t)line * w->stride;
}

/* The same for a line that may be local, and so negative. */
KERNEL uint64_t *place_of(struct i4_worker *w, uint64_t line)
{
    return (int64_t)line < 0 ? w->locals + (size_t)~line * I4_TILE : line_at(w, line);
}

/* The word of PE 0. */
KERNEL const uint64_t *line_start(const struct i4_worker *w, uint64_t line)
{
    return line_at(w, line) - w->tile * I4_TILE;
}

KERNEL void copy_tile(uint64_t *to, const uint64_t *from)
{
    EACH_VECTOR(store(to + pe, load(from + pe)));
}

static __attribute__((noinline)) void move_rga_home(struct i4_worker *w)
{
    copy_tile(w->rga_home, w->rga);
    w->rga = w->rga_home;
}

/* The words of a line that the op is about to change. */
KERNEL uint64_t *writable(struct i4_worker *w, const struct i4_op *op, uint64_t line)
{
    uint64_t *words = place_of(w, line);
    if (w->rga == words && (op->live & I4_USE_RGA))
        move_rga_home(w);
    return words;
}

KERNEL bool all_enabled(const struct i4_worker *w)
{
    return __builtin_expect(*w->modes == w->present, 1);
}

#endif
