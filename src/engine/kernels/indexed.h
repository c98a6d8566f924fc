/* Array ops in which each PE has an address of its own: *X, #X and GET. */
#ifndef I4_ENGINE_KERNELS_INDEXED_H
#define I4_ENGINE_KERNELS_INDEXED_H

#include "engine/kernels/work.h"

KERNEL vec rows_at(const uint64_t *indices, uint64_t first, size_t i)
{
    return (load(indices + i * LANES) + first) & (uint64_t)(I4_ADDRESS_SPACE - 1);
}

/* The lanes in which row y plus line z lies outside memory. */
KERNEL uint64_t find_outside(const struct frame *f)
{
    const uint64_t *indices = line_at(f, f->op->z);
    const vec last = splat(f->worker->rows - 1);
    uint64_t outside = 0;
    EACH_VECTOR(outside |= compare(I4_OP_ING, rows_at(indices, f->op->y, i), last) << (i * LANES));
    return outside;
}

/* The bits that all of a tile's rows have, and those that any has, bound them cheaply. The bounds
 * meet when RGX counts a loop. */
struct bounds {
    uint64_t least, most;
};

KERNEL struct bounds bound_rows(const struct frame *f)
{
    const uint64_t *indices = line_at(f, f->op->z);
    const uint64_t first = f->op->y;
    vec bits = splat(0);
    EACH_VECTOR(bits |= rows_at(indices, first, i) | ~rows_at(indices, first, i) << 32);
    const uint64_t all = or_of_lanes(bits);
    return (struct bounds){~all >> 32, all & UINT32_MAX};
}

KERNEL void probe_rows(const struct frame *f)
{
    f->worker->found |= find_outside(f) & f->enabled;
}

KERNEL void probe_partners(const struct frame *f)
{
    const uint64_t *partners = line_at(f, I4_RGS);
    const vec last = splat(f->worker->machine->config.pes - 1);
    uint64_t outside = 0;
    EACH_VECTOR(outside |= compare(I4_OP_ILG, load(partners + i * LANES), last) << (i * LANES));
    f->worker->found |= outside & f->enabled;
}

/* A PE that names no row reads 0. */
KERNEL void gather_rows(const struct frame *f)
{
    const uint64_t *indices = line_at(f, f->op->z);
    const uint64_t *memory = line_at(f, I4_LINE_ROWS);
    const uint64_t first = f->op->y;
    const uint64_t rows = f->worker->rows;
    const size_t stride = f->worker->stride;
    const struct bounds bounds = bound_rows(f);
    uint64_t *buffer = buffer_of(f);
#define ROW(lane) ((indices[pe + (lane)] + first) % I4_ADDRESS_SPACE)
#define WORD(lane) (memory + pe)[ROW(lane) * stride + (lane)]
    if (bounds.most >= rows && find_outside(f))
        for (size_t pe = 0; pe < I4_TILE; pe++)
            buffer[pe] = ROW(0) < rows ? WORD(0) : 0;
    else if (bounds.least == bounds.most)
        EACH_VECTOR(store(buffer + i * LANES, load(memory + bounds.most * stride + i * LANES)));
    else
        for (size_t pe = 0; pe < I4_TILE; pe += LANES)
            store(buffer + pe, GATHER(WORD));
#undef WORD
#undef ROW
}

KERNEL void scatter_rows(const struct frame *f)
{
    const uint64_t *words = place_of(f, f->op->x);
    const uint64_t *indices = line_at(f, f->op->z);
    uint64_t *memory = line_at(f, I4_LINE_ROWS);
    const size_t stride = f->worker->stride;
    const uint64_t first = f->op->y;
    const struct bounds bounds = bound_rows(f);
    if (!f->enabled)
        return;
    if (bounds.least == bounds.most) {
        note_store(f->worker, bounds.most);
        EACH_VECTOR(update(memory + bounds.most * stride, I4_OP_STA, load(words + i * LANES),
                           f->worker->modes, i));
        return;
    }
    for (uint64_t left = f->enabled; left; left &= left - 1) {
        const size_t pe = (size_t)__builtin_ctzll(left);
        const uint64_t row = (indices[pe] + first) % I4_ADDRESS_SPACE;
        memory[row * stride + pe] = words[pe];
        note_store(f->worker, row);
    }
}

/* Only an enabled PE is sure to name a partner. */
KERNEL void get_from_partners(const struct frame *f)
{
    const uint64_t *words = line_start(f, f->op->x);
    const uint64_t *partners = line_at(f, I4_RGS);
    uint64_t *rgr = place_of(f, f->op->y);
#define WORD(lane) words[partners[pe + (lane)]]
    if (f->enabled == UINT64_MAX) {
        for (size_t pe = 0; pe < I4_TILE; pe += LANES)
            store(rgr + pe, GATHER(WORD));
        return;
    }
    for (uint64_t left = f->enabled; left; left &= left - 1) {
        const size_t pe = (size_t)__builtin_ctzll(left);
        rgr[pe] = WORD(0);
    }
#undef WORD
}

#endif
