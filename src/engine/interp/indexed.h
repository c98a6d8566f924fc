/* Array ops in which each PE has an address of its own: *X, #X and GET. */
#ifndef I4_ENGINE_INTERP_INDEXED_H
#define I4_ENGINE_INTERP_INDEXED_H

#include "engine/interp/work.h"

KERNEL size_t row_at(const uint64_t *indices, uint64_t first, size_t pe)
{
    return (size_t)((indices[pe] + first) % I4_ADDRESS_SPACE);
}

/* All PEs name one row when RGX counts a loop. */
KERNEL bool is_uniform(const uint64_t *indices)
{
    if ((indices[0] ^ indices[1]) | (indices[0] ^ indices[I4_TILE - 1]))
        return false;
    vec differences = splat(0);
    EACH_VECTOR(differences |= load(indices + pe) ^ indices[0]);
    return or_of_lanes(differences) == 0;
}

KERNEL void probe_rows(struct i4_worker *w, const struct i4_op *op)
{
    const uint64_t *indices = line_at(w, op->z);
    const uint64_t last = w->rows - 1;
    uint64_t outside = 0;
    EACH_VECTOR(outside |=
                sign_bits(last - ((load(indices + pe) + op->y) & (I4_ADDRESS_SPACE - 1U))) << pe);
    w->found |= outside & *w->modes;
}

KERNEL void probe_partners(struct i4_worker *w)
{
    const uint64_t *partners = line_at(w, I4_RGS);
    const vec last = splat(w->machine->config.pes - 1);
    uint64_t outside = 0;
    EACH_VECTOR(outside |= compare(I4_OP_ILG, load(partners + pe), last) << pe);
    w->found |= outside & *w->modes;
}

/* Only an enabled PE is sure to name a row, and only once the probes have passed, which x says. */
KERNEL void gather_rows(struct i4_worker *w, const struct i4_op *op)
{
    const uint64_t *indices = line_at(w, op->z);
    const uint64_t *memory = line_at(w, I4_LINE_ROWS);
    const uint64_t first = op->y;
    const size_t rows = w->rows;
    const size_t stride = w->stride;
    uint64_t *buffer = writable(w, op, I4_LINE_BUFFER);
#define WORD(lane) (memory + pe)[row_at(indices, first, pe + (lane)) * stride + (lane)]
    if (is_uniform(indices) && row_at(indices, first, 0) < rows)
        copy_tile(buffer, memory + row_at(indices, first, 0) * stride);
    else if (op->x && *w->modes == UINT64_MAX)
        EACH_VECTOR(store(buffer + pe, GATHER(WORD)));
    else
        for (size_t pe = 0; pe < I4_TILE; pe++)
            buffer[pe] = row_at(indices, first, pe) < rows ? WORD(0) : 0;
#undef WORD
}

KERNEL void scatter_word(struct i4_worker *w, uint64_t *column, size_t row, size_t stride,
                         uint64_t word)
{
    column[row * stride] = word;
    w->stored[row] = true;
}

KERNEL void scatter_rows(struct i4_worker *w, const struct i4_op *op, unsigned code,
                         enum i4_op_access access)
{
    const uint64_t mask = *w->modes;
    if (!mask)
        return;
    if (w->rga != w->rga_home && (op->live & I4_USE_RGA))
        move_rga_home(w);
    const struct operand x = fetch(w, op, access, NULL);
    const uint64_t *indices = line_at(w, op->z);
    uint64_t *memory = line_at(w, I4_LINE_ROWS);
    const uint64_t first = op->y;
    const size_t stride = w->stride;
    w->has_stored = true;
    if (is_uniform(indices)) {
        uint64_t *row = memory + row_at(indices, first, 0) * stride;
        w->stored[row_at(indices, first, 0)] = true;
        apply_masked(row, row, code, x, mask);
    } else if (mask == UINT64_MAX) {
        UNROLLED
        for (size_t pe = 0; pe < I4_TILE; pe++)
            scatter_word(w, memory + pe, row_at(indices, first, pe), stride, x.words[pe]);
    } else {
        for (uint64_t left = mask; left; left &= left - 1) {
            const size_t pe = (size_t)__builtin_ctzll(left);
            scatter_word(w, memory + pe, row_at(indices, first, pe), stride, x.words[pe]);
        }
    }
}

/* Only an enabled PE is sure to name a partner. */
KERNEL void get_from_partners(struct i4_worker *w, const struct i4_op *op)
{
    const uint64_t *words = line_start(w, op->x);
    const uint64_t *partners = line_at(w, I4_RGS);
    uint64_t *rgr = writable(w, op, op->y);
#define WORD(lane) words[partners[pe + (lane)]]
    if (*w->modes == UINT64_MAX) {
        EACH_VECTOR(store(rgr + pe, GATHER(WORD)));
        return;
    }
    for (uint64_t left = *w->modes; left; left &= left - 1) {
        const size_t pe = (size_t)__builtin_ctzll(left);
        rgr[pe] = WORD(0);
    }
#undef WORD
}

#endif
