/* Array ops on the mode bits, of which a tile has one word each. */
#ifndef I4_ENGINE_INTERP_MASKS_H
#define I4_ENGINE_INTERP_MASKS_H

#include "engine/interp/tile.h"

KERNEL uint64_t flip(const struct i4_op *op, unsigned which, uint64_t bits)
{
    return bits ^ (0 - (uint64_t)(op->flips / which % 2));
}

KERNEL uint64_t condition(const struct i4_op *op, const uint64_t *modes)
{
    return flip(op, I4_FLIP_RESULT,
                flip(op, I4_FLIP_FIRST, modes[op->x]) & flip(op, I4_FLIP_SECOND, modes[op->y]));
}

/* A pattern has PE 0 in its top bit, and a mask in its lowest. */
KERNEL uint64_t reverse_bits(uint64_t word)
{
    word = (word & 0x5555555555555555U) << 1 | (word >> 1 & 0x5555555555555555U);
    word = (word & 0x3333333333333333U) << 2 | (word >> 2 & 0x3333333333333333U);
    word = (word & 0x0F0F0F0F0F0F0F0FU) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0FU);
    return __builtin_bswap64(word);
}

/* A baseline x86-64 compiler would call a library routine. */
KERNEL uint64_t count_bits(uint64_t word)
{
#if X86 && !defined(__POPCNT__)
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    return ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56;
#else
    return (uint64_t)__builtin_popcountll(word);
#endif
}

KERNEL void count_work(struct i4_worker *w, const struct i4_op *op)
{
    if (op->work == 0)
        return;
    const uint64_t enabled = count_bits(*w->modes);
    w->enabled += enabled * op->work;
    w->serial_clocks += enabled * op->work_cost;
}

/* `mask` is 0 for E. */
KERNEL void set_mode(struct i4_worker *w, const struct i4_op *op, uint64_t mask, uint64_t bits)
{
    count_work(w, op);
    w->modes[mask] = bits & w->present;
}

/* The bits of a tile's PEs whose numbers lie from `first` to `last`. */
KERNEL uint64_t enable_range(size_t tile, int64_t first, int64_t last)
{
    const int64_t low = (int64_t)tile * I4_TILE;
    const int64_t high = low + I4_TILE - 1;
    first = I4_MAX(first, low);
    last = I4_MIN(last, high);
    return first > last ? 0 : (UINT64_MAX << (first - low)) & (UINT64_MAX >> (high - last));
}

KERNEL uint64_t match_addresses(const struct i4_worker *w, const struct i4_op *op)
{
    return flip(op, I4_FLIP_RESULT, (w->tile & op->x) == op->y ? op->z : 0);
}

KERNEL void where(struct i4_worker *w, const struct i4_op *op)
{
    *w->top = *w->modes;
    w->top += w->mask_words;
    set_mode(w, op, 0, *w->modes & condition(op, w->modes));
}

KERNEL void end_where(struct i4_worker *w, const struct i4_op *op)
{
    w->top -= w->mask_words;
    set_mode(w, op, 0, *w->top);
}

/* The answer of SETC, COUNT or FIRST. */
KERNEL uint64_t reduce_condition(const struct i4_worker *w, const struct i4_op *op,
                                 enum i4_opcode opcode)
{
    const uint64_t *modes = w->machine->modes[I4_E];
    const size_t last = w->mask_words - 1;
    uint64_t answer = 0;
    for (size_t word = 0; word <= last; word++) {
        const uint64_t bits =
            condition(op, modes + word) & (word < last ? UINT64_MAX : w->last_present);
        if (opcode == I4_OP_FIRST && bits)
            return (uint64_t)word * I4_TILE + (uint64_t)__builtin_ctzll(bits);
        answer = opcode == I4_OP_SETC ? answer | bits : answer + count_bits(bits);
    }
    return opcode == I4_OP_FIRST  ? UINT64_MAX
           : opcode == I4_OP_SETC ? reverse_bits(answer)
                                  : answer;
}

#endif
