/* Adding micro-ops, and deciding their order.
 *
 * An op is lowered for every vector of a tile before the next op is. Run in that order, RGA alone
 * would fill all 16 registers of AVX2. So each micro-op gets a sort key, `order`, and a strip of
 * four vectors goes through many ops before the next strip begins:
 *
 *     added:   ADRN v0 … v15, MLRN v0 … v15, STA v0 … v15
 *     run:     ADRN v0-3, MLRN v0-3, STA v0-3;   ADRN v4-7, MLRN v4-7, STA v4-7;   …
 *
 * One such sweep over the strips is a stage. A new stage begins at a barrier, and whenever a
 * micro-op needs a result from a later strip, as a route may. Micro-ops on words run as early in
 * their stage as their arguments allow. */
#include <stdlib.h>

#include "base/array.h"
#include "engine/jit/target.h"

/* The words' place, and then the strips'. */
enum { ORDERS_PER_STAGE = 1 + I4_TILE_VECTORS / I4_STRIP_VECTORS };

// clang-format off
enum {
    T__, T_W = I4_WORD, T_V = I4_VECTOR, T_K = I4_MASK,
    T_WM = T_W | I4_MAY_BE_MEMORY, T_WI = T_W | I4_MAY_BE_IMMEDIATE, T_WA = T_WM | T_WI,
    T_VM = T_V | I4_MAY_BE_MEMORY,
    COMMUTES = I4_UOP_COMMUTES, OPTIONAL = I4_UOP_OPTIONAL, READS = I4_UOP_READS,
    BARRIER = I4_UOP_BARRIER, FLOATING = I4_UOP_FLOATING,
};
// clang-format on

const struct i4_uop_info i4_uop_infos[I4_UOP_CODES] = {
    [I4_U_NONE] = {.name = "NONE", .flags = FLOATING},
#define I4_UOP(name, result, a, b, c, d, flags)                                                    \
    [I4_U_##name] = {#name, T_##result, {T_##a, T_##b, T_##c, T_##d}, flags},
#include "engine/jit/uops.def"
};

bool i4_builder_init(struct i4_builder *b, const struct i4_fast *fast)
{
    *b = (struct i4_builder){.target = fast->target, .listing = fast->listing, .count = 1};
    b->code.label_count = 1;
    if (!I4_RESERVE(b->uops, b->capacity, 1))
        return false;
    b->uops[0] = (struct i4_uop){0};
    return true;
}

void i4_builder_free(struct i4_builder *b)
{
    free(b->uops);
    free(b->vectors);
    free(b->code.bytes);
    free(b->code.labels);
    free(b->code.patches);
    free(b->code.constants);
}

void i4_uop_barrier(struct i4_builder *b)
{
    b->stage++;
}

static uint32_t strip_order(const struct i4_builder *b)
{
    return b->stage * ORDERS_PER_STAGE + 1 + b->vector / I4_STRIP_VECTORS;
}

bool i4_uop_is_at_hand(const struct i4_builder *b, i4_ref ref)
{
    const uint32_t order = b->uops[ref].order;
    return order >= b->stage * ORDERS_PER_STAGE && order <= strip_order(b);
}

static uint32_t choose_order(struct i4_builder *b, const struct i4_uop *uop)
{
    const struct i4_uop_info *info = &i4_uop_infos[uop->code];
    uint32_t ready = 0;
    if (info->flags & FLOATING)
        return 0;
    for (size_t i = 0; i < I4_UOP_ARGS && info->args[i]; i++)
        ready = I4_MAX(ready, b->uops[uop->args[i]].order);
    if (info->flags & BARRIER)
        i4_uop_barrier(b);
    if ((info->flags & BARRIER) || info->result == I4_WORD)
        return I4_MAX(ready, b->stage * ORDERS_PER_STAGE);
    if (ready > strip_order(b))
        i4_uop_barrier(b);
    return strip_order(b);
}

static i4_ref append(struct i4_builder *b, const struct i4_uop *uop)
{
    if (!I4_RESERVE(b->uops, b->capacity, b->count + 1)) {
        b->code.failed = true;
        return 0;
    }
    b->uops[b->count] = *uop;
    return (i4_ref)b->count++;
}

/* The slot of `recent` for a hash. It may name any micro-op, or none. */
static i4_ref *recent_slot(struct i4_builder *b, uint64_t hash)
{
    i4_ref *slot = &b->recent[(hash * 0x9E3779B97F4A7C15U >> 40) % I4_RECENT_UOPS];
    *slot = *slot < b->count ? *slot : 0;
    return slot;
}

/* A vector is shared only within a strip, where that costs no spill. */
static bool may_share(const struct i4_builder *b, i4_ref ref, const struct i4_uop *uop)
{
    const struct i4_uop *old = &b->uops[ref];
    if (old->code != uop->code || old->imm != uop->imm || old->detail != uop->detail ||
        memcmp(old->args, uop->args, sizeof uop->args) != 0)
        return false;
    return old->order == uop->order ||
           (i4_uop_infos[uop->code].result == I4_WORD && ref > b->scope);
}

i4_ref i4_uop_add(struct i4_builder *b, struct i4_uop uop)
{
    const struct i4_uop_info *info = &i4_uop_infos[uop.code];
    uop.order = choose_order(b, &uop);
    uop.is_live = info->flags & BARRIER;
    if (!info->result || (info->flags & (READS | BARRIER)))
        return append(b, &uop);
    i4_ref *slot = recent_slot(b, (uint64_t)uop.imm * 0x100000001B3U + uop.code +
                                      ((uint64_t)uop.args[0] << 8) + ((uint64_t)uop.args[1] << 28));
    if (!may_share(b, *slot, &uop))
        *slot = append(b, &uop);
    return *slot;
}

i4_ref i4_uop_const(struct i4_builder *b, uint64_t word)
{
    return i4_uop_add(b, (struct i4_uop){I4_U_CONST, .imm = (int64_t)word});
}

i4_ref i4_uop_pinned(struct i4_builder *b, enum i4_global global)
{
    return i4_uop_add(b, (struct i4_uop){I4_U_PINNED, .imm = global});
}

i4_ref i4_uop_lanes(struct i4_builder *b, struct i4_lanes lanes)
{
    uint64_t hash = 0;
    for (unsigned lane = 0; lane < b->target->lanes; lane++)
        hash = (hash ^ hash >> 31) * 0x100000001B3U + (lanes.words[lane] ^ lanes.words[lane] >> 37);
    i4_ref *slot = recent_slot(b, hash);
    const uint64_t *old = i4_uop_const_lanes(b, *slot);
    if (old && memcmp(old, lanes.words, b->target->lanes * sizeof *old) == 0)
        return *slot;
    if (!I4_RESERVE(b->vectors, b->vector_capacity, b->vector_count + 1)) {
        b->code.failed = true;
        return 0;
    }
    b->vectors[b->vector_count] = lanes; // NOLINT(clang-analyzer-core.NullDereference): reserved
    return *slot = append(b, &(struct i4_uop){I4_U_VCONST, .imm = (int64_t)b->vector_count++});
}

i4_ref i4_uop_splat(struct i4_builder *b, i4_ref word)
{
    if (!i4_uop_is_const(b, word))
        return i4_uop_add(b, (struct i4_uop){I4_U_SPLAT, .args = {word}});
    struct i4_lanes lanes;
    for (unsigned lane = 0; lane < I4_MAX_LANES; lane++)
        lanes.words[lane] = i4_uop_value(b, word);
    return i4_uop_lanes(b, lanes);
}

static uint64_t fold(enum i4_uop_code code, uint64_t x, uint64_t y)
{
    switch (code) {
    case I4_U_ADD:
        return x + y;
    case I4_U_SUB:
        return x - y;
    case I4_U_MUL:
        return x * y;
    case I4_U_AND:
        return x & y;
    case I4_U_OR:
        return x | y;
    case I4_U_XOR:
        return x ^ y;
    case I4_U_SHL:
        return x << y % 64;
    case I4_U_SHR:
        return x >> y % 64;
    case I4_U_SAR:
        return (uint64_t)((int64_t)x >> y % 64);
    default:
        I4_ASSERT(code == I4_U_POPCOUNT);
        return (uint64_t)__builtin_popcountll(x);
    }
}

i4_ref i4_uop_word_with(struct i4_builder *b, enum i4_uop_code code, i4_ref x, uint64_t word)
{
    const struct i4_uop first = b->uops[x];
    const bool multiplies = code == I4_U_MUL || code == I4_U_AND;
    if (first.code == I4_U_CONST)
        return i4_uop_const(b, fold(code, (uint64_t)first.imm, word));
    if (code == I4_U_POPCOUNT)
        return i4_uop_add(b, (struct i4_uop){(uint8_t)code, .args = {x}});
    if (word == 0)
        return multiplies ? i4_uop_const(b, 0) : x;
    if (code == I4_U_AND && word == UINT64_MAX)
        return x;
    if (code == I4_U_MUL && (word & (word - 1)) == 0)
        return i4_uop_word_with(b, I4_U_SHL, x, i4_log2_ceil(word));
    if (first.code == code && (i4_uop_infos[code].flags & COMMUTES) &&
        i4_uop_is_const(b, first.args[1]))
        return i4_uop_word_with(b, code, first.args[0],
                                fold(code, i4_uop_value(b, first.args[1]), word));
    return i4_uop_add(b, (struct i4_uop){(uint8_t)code, .args = {x, i4_uop_const(b, word)}});
}

i4_ref i4_uop_word(struct i4_builder *b, enum i4_uop_code code, i4_ref x, i4_ref y)
{
    if (i4_uop_is_const(b, y))
        return i4_uop_word_with(b, code, x, i4_uop_value(b, y));
    if (i4_uop_is_const(b, x) && (i4_uop_infos[code].flags & COMMUTES))
        return i4_uop_word_with(b, code, y, i4_uop_value(b, x));
    if (x == y && (code == I4_U_AND || code == I4_U_OR))
        return x;
    return i4_uop_add(b, (struct i4_uop){(uint8_t)code, .args = {x, y}});
}

/* 1 if it is sure to hold, 0 if it is sure not to, and else -1. */
static int decide(const struct i4_builder *b, struct i4_uop_test test)
{
    const uint64_t x = i4_uop_value(b, test.x);
    const uint64_t y = i4_uop_value(b, test.y);
    if (!i4_uop_is_const(b, test.x) || !i4_uop_is_const(b, test.y))
        return -1;
    const bool holds[] = {x == y, (int64_t)x < (int64_t)y, (int64_t)y < (int64_t)x, x < y};
    return holds[test.condition / 2] != test.condition % 2;
}

i4_ref i4_uop_select(struct i4_builder *b, struct i4_uop_test test, i4_ref chosen, i4_ref other)
{
    const int holds = decide(b, test);
    if (holds >= 0)
        return holds ? chosen : other;
    return i4_uop_add(b, (struct i4_uop){I4_U_SELECT, (uint8_t)test.condition,
                                         .args = {other, chosen, test.x, test.y}});
}

/* The constant part of an address goes into the instruction, as far as 32 bits allow. */
i4_ref i4_uop_access(struct i4_builder *b, enum i4_uop_code code, unsigned size, i4_ref address,
                     size_t offset, i4_ref value)
{
    enum { MAX_OFFSET = 1 << 30 };
    const struct i4_uop sum = b->uops[address];
    int64_t near = (int64_t)offset;
    I4_ASSERT(offset < MAX_OFFSET);
    if (sum.code == I4_U_CONST) {
        near += (int64_t)((uint64_t)sum.imm % MAX_OFFSET);
        address = i4_uop_const(b, (uint64_t)sum.imm / MAX_OFFSET * MAX_OFFSET);
    } else if (sum.code == I4_U_ADD && i4_uop_is_const(b, sum.args[1]) &&
               i4_uop_value(b, sum.args[1]) + MAX_OFFSET < (uint64_t)2 * MAX_OFFSET) {
        near += b->uops[sum.args[1]].imm;
        address = sum.args[0];
    }
    return i4_uop_add(b, (struct i4_uop){(uint8_t)code, (uint8_t)size,
                                         .in_lines = size > sizeof(uint64_t),
                                         .args = {address, value}, .imm = near});
}

uint32_t i4_uop_new_label(struct i4_builder *b)
{
    struct i4_machine_code *code = &b->code;
    if (I4_RESERVE(code->labels, code->label_capacity, code->label_count + 1))
        return (uint32_t)code->label_count++;
    code->failed = true;
    return 0;
}

void i4_uop_bind_label(struct i4_builder *b, uint32_t label, enum i4_label_use use)
{
    b->scope = i4_uop_add(b, (struct i4_uop){I4_U_LABEL, (uint8_t)use, .imm = label});
}

void i4_uop_branch(struct i4_builder *b, enum i4_uop_code code, struct i4_uop_test test,
                   uint32_t label)
{
    if (decide(b, test) != 0)
        i4_uop_add(b, (struct i4_uop){(uint8_t)code, (uint8_t)test.condition,
                                      .args = {test.x, test.y}, .imm = label});
}
