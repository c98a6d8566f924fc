/* Array ops in which each PE has an address of its own: *X, #X and GET. */
#ifndef I4_ENGINE_KERNELS_INDEXED_H
#define I4_ENGINE_KERNELS_INDEXED_H

#include "engine/kernels/work.h"

/* Row y plus line z, for vector i. */
PRIMITIVE vec rows_at(const uint64_t *indices, uint64_t first, size_t i)
{
    return (load(indices + i * LANES) + first) & (uint64_t)(I4_ADDRESS_SPACE - 1);
}

KERNEL void probe_rows(const struct frame *f)
{
    const uint64_t *indices = line_at(f, f->op->z);
    const vec last = splat(f->worker->rows - 1);
    uint64_t outside = 0;
    EACH_VECTOR(outside |= compare(I4_OP_ING, rows_at(indices, f->op->y, i), last) << (i * LANES));
    f->worker->found |= outside & f->enabled;
}

KERNEL void probe_partners(const struct frame *f)
{
    const uint64_t *partners = line_at(f, I4_RGS);
    const vec last = splat(f->worker->fast->machine->config.pes - 1);
    uint64_t outside = 0;
    EACH_VECTOR(outside |= compare(I4_OP_ILG, load(partners + i * LANES), last) << (i * LANES));
    f->worker->found |= outside & f->enabled;
}

/* The row that all the PEs of a tile name, as they do when RGX counts a loop; else none. */
PRIMITIVE uint64_t common_row(const struct frame *f)
{
    const uint64_t *indices = line_at(f, f->op->z);
    if (indices[0] != indices[1])
        return I4_ADDRESS_SPACE;
    uint64_t same = 0;
    EACH_VECTOR(same |= compare(I4_OP_IEQ, load(indices + i * LANES), splat(indices[0]))
                        << (i * LANES));
    return f->worker->present & ~same ? I4_ADDRESS_SPACE
                                      : (indices[0] + f->op->y) % I4_ADDRESS_SPACE;
}

/* A PE that names no row reads its word of row 0, and then drops it. */
KERNEL void gather(const struct frame *f)
{
    struct i4_worker *worker = f->worker;
    const uint64_t *indices = line_at(f, f->op->z);
    const uint64_t *memory = line_at(f, I4_LINE_ROWS);
    const uint64_t first = f->op->y;
    const uint64_t row = common_row(f);
    if (row < worker->rows) {
        EACH_VECTOR(
            store(worker->buffer + i * LANES, load(memory + row * worker->stride + i * LANES)));
        return;
    }
    const signed_vec rows = (signed_vec)splat(worker->rows);
    const vec stride = splat(worker->stride);
    for (size_t i = 0; i < VECTORS; i++) {
        const vec named = rows_at(indices, first, i);
        store(worker->offsets + i * LANES,
              (named & (vec)((signed_vec)named < rows)) * stride + lane_numbers() + i * LANES);
    }
    for (size_t i = 0; i < VECTORS; i++)
        store(worker->buffer + i * LANES, GATHER(memory, worker->offsets + i * LANES) &
                                              (vec)((signed_vec)rows_at(indices, first, i) < rows));
}

KERNEL void scatter(const struct frame *f)
{
    const uint64_t *words = line_or_buffer(f, f->op->x);
    const uint64_t *indices = line_at(f, f->op->z);
    uint64_t *memory = line_at(f, I4_LINE_ROWS);
    const size_t stride = f->worker->stride;
    const uint64_t first = f->op->y;
    const uint64_t common = f->enabled ? common_row(f) : I4_ADDRESS_SPACE;
    if (common < I4_ADDRESS_SPACE) {
        note_store(f->worker, common);
        EACH_VECTOR(
            update(memory + common * stride, I4_OP_STA, load(words + i * LANES), f->enabled, i));
        return;
    }
    for (uint64_t left = f->enabled; left; left &= left - 1) {
        const size_t pe = (size_t)__builtin_ctzll(left);
        const uint64_t row = (indices[pe] + first) % I4_ADDRESS_SPACE;
        memory[row * stride + pe] = words[pe];
        note_store(f->worker, row);
    }
}

/* A disabled PE may name no partner, so it is made to read PE 0. */
KERNEL void get_from_partners(const struct frame *f)
{
    const uint64_t *words = line_start(f, f->op->x);
    const uint64_t *partners = line_at(f, I4_RGS);
    uint64_t *rgr = line_at(f, I4_RGR);
    uint64_t *offsets = f->worker->offsets;
    if (f->enabled == UINT64_MAX) {
        for (size_t i = 0; i < VECTORS; i++)
            store(rgr + i * LANES, GATHER(words, partners + i * LANES));
    } else if (f->enabled) {
        EACH_VECTOR(
            store(offsets + i * LANES, blend(f->enabled, i, load(partners + i * LANES), splat(0))));
        for (size_t i = 0; i < VECTORS; i++)
            update(rgr, I4_OP_LDR, GATHER(words, offsets + i * LANES), f->enabled, i);
    }
}

#endif
