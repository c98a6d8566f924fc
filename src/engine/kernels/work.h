/* Array ops on whole lines. The lanes past the last PE may take any value. */
#ifndef I4_ENGINE_KERNELS_WORK_H
#define I4_ENGINE_KERNELS_WORK_H

#include "engine/kernels/arithmetic.h"
#include "engine/kernels/frame.h"

struct operand {
    const uint64_t *words;
    vec scalar;
    struct tile routed;
};

KERNEL vec gather_near(const uint64_t *words, const int32_t *offsets)
{
#define WORD(lane) words[offsets[lane]]
    return GATHER(WORD);
#undef WORD
}

/* It reads all before the op writes any, so one tile can route a line onto itself. */
KERNEL void follow_plan(const struct frame *f, struct tile *routed)
{
    const int32_t *pool = f->worker->fast->plans.pool;
    const uint32_t entry = (uint32_t)pool[f->op->z + f->worker->tile];
    const uint64_t *words = place_of(f, f->op->x);
    const int32_t *record = pool + entry / I4_PLAN_KINDS;
    if (entry % I4_PLAN_KINDS == I4_PLAN_RUN) {
        words += (ptrdiff_t)(entry / I4_PLAN_KINDS) - (ptrdiff_t)(f->worker->tile * I4_TILE);
        EACH_VECTOR(set(routed, i, load(words + i * LANES)));
        return;
    }
    const int32_t *offsets = record + offsetof(struct i4_picks, offsets) / sizeof *record;
    const vec picks = load(record);
    if (entry % I4_PLAN_KINDS == I4_PLAN_SINGLE) {
        EACH_VECTOR(set(routed, i, pick_one(words + offsets[2 * i], picks)));
    } else if (entry % I4_PLAN_KINDS == I4_PLAN_PAIR) {
        EACH_VECTOR(
            set(routed, i, pick_two(words + offsets[2 * i], words + offsets[2 * i + 1], picks)));
    } else {
        for (size_t pe = 0; pe < I4_TILE; pe += LANES)
            store(buffer_of(f) + pe, gather_near(words, record + pe));
        EACH_VECTOR(set(routed, i, load(buffer_of(f) + i * LANES)));
    }
}

KERNEL void fetch(const struct frame *f, enum i4_access access, struct operand *x)
{
    if (access == I4_FROM_LINE)
        x->words = place_of(f, f->op->x);
    if (access == I4_FROM_SCALAR)
        x->scalar = splat(f->op->x);
    if (access == I4_FROM_ROUTE) {
        x->routed.overflow = buffer_of(f);
        follow_plan(f, &x->routed);
    }
}

KERNEL vec part(const struct frame *f, enum i4_access access, const struct operand *x, size_t i)
{
    if (access == I4_FROM_LINE)
        return load(x->words + i * LANES);
    if (access == I4_FROM_SCALAR)
        return x->scalar;
    return get(access == I4_FROM_RGA ? &f->rga : &x->routed, i);
}

/* A tile is wholly enabled or wholly disabled under most masks that ranges and sparse sets make. */
KERNEL void apply(struct frame *f, unsigned code, enum i4_access access, const struct operand *x)
{
    struct tile *a = &f->rga;
    if (all_enabled(f))
        EACH_VECTOR(set(a, i, combine(code, get(a, i), part(f, access, x, i))));
    else if (f->enabled)
        EACH_VECTOR(set(a, i,
                        blend(f->worker->modes, i, combine(code, get(a, i), part(f, access, x, i)),
                              get(a, i))));
}

KERNEL void compute(struct frame *f, unsigned code, enum i4_access access)
{
    struct operand x;
    fetch(f, access, &x);
    apply(f, code, access, &x);
}

KERNEL void broadcast(struct frame *f)
{
    struct operand x;
    x.scalar = splat(line_start(f, f->op->x)[f->op->y]);
    apply(f, I4_OP_LDA, I4_FROM_SCALAR, &x);
}

KERNEL void update(uint64_t *words, unsigned code, vec x, const uint64_t *mask, size_t i)
{
    const vec old = load(words + i * LANES);
    store(words + i * LANES, blend(mask, i, combine(code, old, x), old));
}

/* Writes line y: in every PE for LDB, and else under the mask. */
KERNEL void put(struct frame *f, unsigned code, enum i4_access access)
{
    const uint64_t line = f->op->y;
    uint64_t *words = code == I4_OP_STA ? line_at(f, line) : place_of(f, line);
    struct operand x;
    if (code != I4_OP_LDB && !f->enabled)
        return;
    fetch(f, access, &x);
    if (code == I4_OP_STA)
        note_store(f->worker, line - I4_LINE_ROWS);
    if (code == I4_OP_LDB || all_enabled(f))
        EACH_VECTOR(store(words + i * LANES,
                          combine(code, load(words + i * LANES), part(f, access, &x, i))));
    else
        EACH_VECTOR(update(words, code, part(f, access, &x, i), f->worker->modes, i));
}

KERNEL void test(struct frame *f, unsigned code, enum i4_access access)
{
    const uint64_t *rgx = line_at(f, I4_RGX);
    uint64_t bits = 0;
    struct operand x;
    fetch(f, access, &x);
    EACH_VECTOR(bits |= compare(code, code >= I4_OP_IXG ? load(rgx + i * LANES) : get(&f->rga, i),
                                part(f, access, &x, i))
                        << (i * LANES));
    f->worker->modes[f->op->y] = bits & f->worker->present;
}

KERNEL void swap_vector(struct frame *f, uint64_t *rgb, size_t i)
{
    const vec a = get(&f->rga, i);
    set(&f->rga, i, blend(f->worker->modes, i, load(rgb + i * LANES), a));
    store(rgb + i * LANES, a);
}

KERNEL void swap(struct frame *f)
{
    uint64_t *rgb = place_of(f, f->op->y);
    EACH_VECTOR(swap_vector(f, rgb, i));
}

KERNEL void hold_rga(struct frame *f, uint64_t line)
{
    const uint64_t *words = line_at(f, line);
    EACH_VECTOR(set(&f->rga, i, load(words + i * LANES)));
}

KERNEL void rest_rga(const struct frame *f)
{
    EACH_VECTOR(store(f->base + i * LANES, get(&f->rga, i)));
}

KERNEL void number_pes(const struct frame *f)
{
    const vec first = lane_numbers() + f->worker->tile * I4_TILE;
    EACH_VECTOR(store(buffer_of(f) + i * LANES, first + i * LANES));
}

KERNEL void or_enabled(const struct frame *f)
{
    const uint64_t *words = place_of(f, f->op->x);
    vec all = splat(0);
    EACH_VECTOR(all |= blend(f->worker->modes, i, load(words + i * LANES), splat(0)));
    f->worker->found |= or_of_lanes(all);
}

KERNEL void probe_divisors(const struct frame *f)
{
    const uint64_t *words = place_of(f, f->op->x);
    uint64_t zeros = 0;
    EACH_VECTOR(zeros |= compare(I4_OP_IEQ, load(words + i * LANES), splat(0)) << (i * LANES));
    f->worker->found |= zeros & f->enabled;
}

KERNEL uint64_t find_traps(uint64_t opcode, vec a, vec x)
{
    const vec result = opcode == I4_OP_ADRN   ? float_add(a, x)
                       : opcode == I4_OP_SBRN ? float_subtract(a, x)
                       : opcode == I4_OP_MLRN ? float_multiply(a, x)
                       : opcode == I4_OP_DVRN ? float_divide(a, x)
                                              : (vec)square_root((float_vec)a);
    return bits_of(is_finite(a) & is_finite(x) & ~is_finite(result));
}

KERNEL void probe_trap(const struct frame *f)
{
    const uint64_t *words = place_of(f, f->op->x);
    uint64_t traps = 0;
    EACH_VECTOR(traps |= find_traps(f->op->y, get(&f->rga, i), load(words + i * LANES))
                         << (i * LANES));
    f->worker->found |= traps & f->enabled;
}

#endif
