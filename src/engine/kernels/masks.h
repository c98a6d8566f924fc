/* Array ops on the mode bits, of which a tile has one word each. */
#ifndef I4_ENGINE_KERNELS_MASKS_H
#define I4_ENGINE_KERNELS_MASKS_H

#include "engine/kernels/frame.h"

KERNEL uint64_t condition(const struct frame *f)
{
    return condition_at(f->op, f->worker->modes);
}

KERNEL void tally(const struct frame *f)
{
    const uint64_t enabled = (uint64_t)__builtin_popcountll(f->enabled);
    f->worker->enabled += enabled * f->op->work;
    f->worker->serial_clocks += enabled * f->op->work_cost;
}

KERNEL void set_enabled(struct frame *f, uint64_t bits)
{
    tally(f);
    *f->worker->modes = bits;
    hold_mask(f, bits);
}

/* The mask at z, which may be E. */
KERNEL void set_mode(struct frame *f, uint64_t bits)
{
    tally(f);
    f->worker->modes[f->op->z] = bits & f->worker->present;
    hold_mask(f, *f->worker->modes);
}

KERNEL void enable_range(struct frame *f)
{
    const int64_t low = (int64_t)f->worker->tile * I4_TILE;
    const int64_t high = low + I4_TILE - 1;
    const int64_t first = (int64_t)f->op->x > low ? (int64_t)f->op->x : low;
    const int64_t last = (int64_t)f->op->y < high ? (int64_t)f->op->y : high;
    const uint64_t bits =
        first > last ? 0 : (UINT64_MAX << (first - low)) & (UINT64_MAX >> (high - last));
    set_enabled(f, bits & f->worker->present);
}

KERNEL void match_addresses(struct frame *f)
{
    const uint64_t bits = (f->worker->tile & f->op->x) == f->op->y ? f->op->z : 0;
    set_enabled(f, flip(f->op, I4_FLIP_RESULT, bits) & f->worker->present);
}

KERNEL void where(struct frame *f)
{
    struct i4_worker *worker = f->worker;
    *worker->top = f->enabled;
    worker->top += worker->mask_words;
    set_enabled(f, f->enabled & condition(f));
}

KERNEL void elsewhere(struct frame *f)
{
    set_enabled(f, *(f->worker->top - f->worker->mask_words) & ~f->enabled);
}

KERNEL void end_where(struct frame *f)
{
    f->worker->top -= f->worker->mask_words;
    set_enabled(f, *f->worker->top);
}

#endif
