/* Array ops on whole lines. The lanes past the last PE may take any value. */
#ifndef I4_ENGINE_INTERP_WORK_H
#define I4_ENGINE_INTERP_WORK_H

#include "engine/interp/arithmetic.h"
#include "engine/interp/tile.h"

/* The words of a tile, which may be scattered, or one word for every PE. */
struct operand {
    bool is_scalar, is_scattered;
    const uint64_t *words;
    const int32_t *offsets;
    vec scalar;
};

KERNEL vec part(struct operand x, size_t pe)
{
#define WORD(lane) x.words[x.offsets[pe + (lane)]]
    return x.is_scalar ? x.scalar : x.is_scattered ? GATHER(WORD) : load(x.words + pe);
#undef WORD
}

/* A run's last vector overlaps the one before, so that nothing is written past its end. */
KERNEL void copy_runs(uint64_t *out, const uint64_t *words, const int32_t *runs)
{
    for (; runs[0] > 0; out += runs[0], runs += 2) {
        const size_t length = (size_t)runs[0];
        const uint64_t *from = words + runs[1];
        if (length < LANES) {
            UNROLLED
            for (size_t pe = 0; pe < LANES - 1; pe++)
                out[I4_MIN(pe, length - 1)] = from[I4_MIN(pe, length - 1)];
            continue;
        }
        _Pragma("GCC unroll 4") for (size_t pe = 0; pe < length - LANES; pe += LANES)
        {
            store(out + pe, load(from + pe));
            __asm__(""); /* a call to memcpy would be slower */
        }
        store(out + length - LANES, load(from + length - LANES));
    }
}

#if LANES > 2
KERNEL void follow_picks(uint64_t *out, const uint64_t *words, const int32_t *record, bool pair)
{
    const int32_t *offsets = record + offsetof(struct i4_picks, offsets) / sizeof *record;
    vec picks;
    memcpy(&picks, record, sizeof picks);
#define PICKED(second) (words + offsets[pe / LANES * 2 + (second)])
    if (pair)
        EACH_VECTOR(store(out + pe, pick_two(PICKED(0), PICKED(1), picks)));
    else
        EACH_VECTOR(store(out + pe, pick_one(PICKED(0), picks)));
#undef PICKED
}
#endif

static void follow_record(uint64_t *out, const uint64_t *words, const int32_t *pool, int32_t entry)
{
    const int32_t *record = pool + entry / I4_PLAN_KINDS;
    const struct operand scattered = {.is_scattered = true, .words = words, .offsets = record};
    if (i4_plan_kind(entry) == I4_PLAN_RUNS)
        copy_runs(out, words, record);
#if LANES > 2
    else if (i4_plan_kind(entry) != I4_PLAN_WORDS)
        follow_picks(out, words, record, i4_plan_kind(entry) == I4_PLAN_PAIR);
#endif
    else
        EACH_VECTOR(store(out + pe, part(scattered, pe)));
}

/* Line x as the plan z delivers it. Words that are not adjacent are collected in `out`, or in
 * worker->routed if `out` is that same line. */
KERNEL const uint64_t *follow_plan(struct i4_worker *w, const struct i4_op *op, uint64_t *out)
{
    const int32_t *pool = w->fast->plans.pool;
    const int32_t entry = pool[op->z + w->tile];
    const uint64_t *words = place_of(w, op->x);
    if (i4_plan_kind(entry) == I4_PLAN_RUN)
        return words + entry / I4_PLAN_KINDS;
    out = out == words ? w->routed : out;
    follow_record(out, words, pool, entry);
    return out;
}

KERNEL struct operand fetch(struct i4_worker *w, const struct i4_op *op, enum i4_op_access access,
                            uint64_t *out)
{
    if (access == I4_FROM_SCALAR)
        return (struct operand){.is_scalar = true, .scalar = splat(op->x)};
    return (struct operand){.words = access == I4_FROM_LINE  ? place_of(w, op->x)
                                     : access == I4_FROM_RGA ? w->rga
                                                             : follow_plan(w, op, out)};
}

/* The words that an op takes between two looks for a NaN. They fit the registers of any host. */
enum { GROUP = 8 * LANES };

/* Whether the host's own arithmetic could lose a NaN among these words. A sum is the cheapest test,
 * and is wrong only in the safe direction. */
KERNEL bool may_lose_nan(unsigned code, const uint64_t *a)
{
    if (KEEPS_FIRST_NAN ||
        (code != I4_OP_ADRN && code != I4_OP_SBRN && code != I4_OP_MLRN && code != I4_OP_DVRN))
        return false;
#define PAIR(i)                                                                                    \
    ((float_vec)load(a + (size_t)(i)*LANES) + (float_vec)load(a + (size_t)(i)*LANES + LANES))
    return __builtin_expect(
        sign_bits((vec)is_nan((vec)((PAIR(0) + PAIR(2)) + (PAIR(4) + PAIR(6))))) != 0, 0);
#undef PAIR
}

/* out = a op x. If `masked`, the PEs outside `mask` take a. */
KERNEL void apply_where(uint64_t *out, const uint64_t *a, unsigned code, struct operand x,
                        bool masked, uint64_t mask)
{
#pragma GCC unroll 1
    for (size_t first = 0; first < I4_TILE; first += GROUP) {
        if (may_lose_nan(code, a + first)) {
            _Pragma("GCC unroll 1") for (size_t pe = first; pe < first + GROUP; pe += LANES)
            {
                const vec old = load(a + pe);
                const vec result =
                    choose(is_nan(old), old | I4_QUIET_BIT, combine(code, old, part(x, pe)));
                store(out + pe, masked ? blend(mask, pe, result, old) : result);
            }
            continue;
        }
        UNROLLED
        for (size_t pe = 0; pe < GROUP; pe += LANES) {
            const vec old = load(a + first + pe);
            const vec result = combine(code, old, part(x, first + pe));
            store(out + first + pe, masked ? blend(mask >> first, pe, result, old) : result);
        }
    }
}

KERNEL void apply_masked(uint64_t *out, const uint64_t *a, unsigned code, struct operand x,
                         uint64_t mask)
{
    apply_where(out, a, code, x, true, mask);
}

KERNEL void apply(uint64_t *out, const uint64_t *a, unsigned code, struct operand x)
{
    apply_where(out, a, code, x, false, 0);
}

/* Where a new RGA goes. */
KERNEL uint64_t *result_place(struct i4_worker *w, const struct i4_op *op)
{
    return op[1].traits & I4_COPIES_RGA ? place_of(w, op[1].y) : w->rga_home;
}

/* A tile is wholly enabled or wholly disabled under most masks that ranges and sparse sets make. */
KERNEL void update_rga(struct i4_worker *w, uint64_t *out, unsigned code, struct operand x)
{
    if (all_enabled(w))
        apply(out, w->rga, code, x);
    else if (*w->modes)
        apply_masked(out, w->rga, code, x, *w->modes);
    else
        return;
    w->rga = out;
}

/* With two lanes, most routes within a tile go word by word. Doing that as part of the op saves a
 * pass over the tile. */
KERNEL bool compute_scattered(struct i4_worker *w, const struct i4_op *op, unsigned code,
                              uint64_t *out)
{
    const int32_t *pool = w->fast->plans.pool;
    const int32_t entry = pool[op->z + w->tile];
    const uint64_t *words = place_of(w, op->x);
    if (i4_plan_kind(entry) != I4_PLAN_WORDS || out == words || !all_enabled(w))
        return false;
    apply(out, w->rga, code,
          (struct operand){
              .is_scattered = true, .words = words, .offsets = pool + entry / I4_PLAN_KINDS});
    w->rga = out;
    return true;
}

KERNEL void compute(struct i4_worker *w, const struct i4_op *op, unsigned code,
                    enum i4_op_access access)
{
    uint64_t *out = result_place(w, op);
    if (LANES > 2 || access != I4_FROM_ROUTE || !compute_scattered(w, op, code, out))
        update_rga(w, out, code, fetch(w, op, access, w->routed));
}

KERNEL void load_rga(struct i4_worker *w, const struct i4_op *op, unsigned code,
                     enum i4_op_access access)
{
    if (!all_enabled(w)) {
        compute(w, op, code, access);
        return;
    }
    w->rga = fetch(w, op, access, result_place(w, op)).words;
    if (w->rga == w->routed)
        move_rga_home(w);
}

/* The JIT calls these too, and so they leave their result at worker->rga_home. */
KERNEL void divide_rga(struct i4_worker *w, const struct i4_op *op, unsigned code,
                       enum i4_op_access access)
{
    if (access != I4_FROM_SCALAR) {
        update_rga(w, w->rga_home, code, fetch(w, op, access, w->routed));
        return;
    }
    if (w->divisor.word != op->x)
        w->divisor = i4_word_divisor_of(op->x);
    const struct i4_word_divisor divisor = w->divisor;
    const uint64_t *a = w->rga;
    uint64_t *results = all_enabled(w) ? w->rga_home : w->routed;
    for (size_t pe = 0; pe < I4_TILE && *w->modes; pe += LANES)
        store(results + pe, divide_by_scalar(load(a + pe), &divisor, code == I4_OP_MOD));
    if (all_enabled(w))
        w->rga = results;
    else
        update_rga(w, w->rga_home, I4_OP_LDA, (struct operand){.words = results});
}

KERNEL void broadcast(struct i4_worker *w, const struct i4_op *op)
{
    const struct operand x = {.is_scalar = true, .scalar = splat(line_start(w, op->x)[op->y])};
    update_rga(w, result_place(w, op), I4_OP_LDA, x);
}

/* Writes line y: in every PE for LDB, and else under the mask. */
KERNEL void put(struct i4_worker *w, const struct i4_op *op, unsigned code,
                enum i4_op_access access)
{
    const bool whole = code == I4_OP_LDB || all_enabled(w);
    const bool copies = code == I4_OP_LDB || code == I4_OP_LDS || code == I4_OP_STA;
    if (!whole && !*w->modes)
        return;
    if (code == I4_OP_STA)
        i4_worker_note_store(w, op->y - I4_LINE_ROWS);
    if (copies && access == I4_FROM_RGA && w->rga == place_of(w, op->y))
        return;
    uint64_t *words = writable(w, op, op->y);
    const struct operand x = fetch(w, op, access, whole && copies ? words : w->routed);
    if (!whole)
        apply_masked(words, words, code, x, *w->modes);
    else if (!copies || x.words != words)
        apply(words, words, code, x);
}

KERNEL void test(struct i4_worker *w, const struct i4_op *op, unsigned code,
                 enum i4_op_access access)
{
    const uint64_t *a = op->pins & I4_USE_RGA ? w->rga : line_at(w, I4_RGX);
    const struct operand x = fetch(w, op, access, w->routed);
    uint64_t bits = 0;
    EACH_VECTOR(bits |= compare(code, load(a + pe), part(x, pe)) << pe);
    w->modes[op->y] = bits & w->present;
}

KERNEL void swap(struct i4_worker *w, const struct i4_op *op)
{
    const uint64_t *a = w->rga;
    const uint64_t mask = *w->modes;
    uint64_t *out = w->rga_home;
    uint64_t *rgb = place_of(w, op->y);
    UNROLLED
    for (size_t pe = 0; pe < I4_TILE; pe += LANES) {
        const vec old = load(a + pe);
        store(out + pe, blend(mask, pe, load(rgb + pe), old));
        store(rgb + pe, old);
    }
    w->rga = out;
}

KERNEL void number_pes(struct i4_worker *w, const struct i4_op *op)
{
    uint64_t *buffer = writable(w, op, I4_LINE_BUFFER);
    const vec first = lane_numbers() + (uint64_t)w->tile * I4_TILE;
    EACH_VECTOR(store(buffer + pe, first + (uint64_t)pe));
}

KERNEL void or_enabled(struct i4_worker *w, const struct i4_op *op)
{
    const uint64_t *words = place_of(w, op->x);
    vec all = splat(0);
    EACH_VECTOR(all |= blend(*w->modes, pe, load(words + pe), splat(0)));
    w->found |= or_of_lanes(all);
}

KERNEL void probe_divisors(struct i4_worker *w, const struct i4_op *op)
{
    const uint64_t *words = place_of(w, op->x);
    uint64_t zeros = 0;
    EACH_VECTOR(zeros |= compare(I4_OP_IEQ, load(words + pe), splat(0)) << pe);
    w->found |= zeros & *w->modes;
}

KERNEL uint64_t find_traps(uint64_t opcode, vec a, vec x)
{
    const vec result = opcode == I4_OP_ADRN   ? float_add(a, x)
                       : opcode == I4_OP_SBRN ? float_subtract(a, x)
                       : opcode == I4_OP_MLRN ? float_multiply(a, x)
                       : opcode == I4_OP_DVRN ? float_divide(a, x)
                                              : (vec)square_root((float_vec)a);
    return sign_bits((vec)is_finite(a) & (vec)is_finite(x) & ~(vec)is_finite(result));
}

KERNEL void probe_trap(struct i4_worker *w, const struct i4_op *op)
{
    const uint64_t *words = place_of(w, op->x);
    uint64_t traps = 0;
    for (size_t pe = 0; pe < I4_TILE; pe += LANES)
        traps |= find_traps(op->y, load(w->rga + pe), load(words + pe)) << pe;
    w->found |= traps & *w->modes;
}

#endif
