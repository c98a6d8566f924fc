/* What a PE computes, as micro-ops; and the OPTIONAL micro-ops, in terms of those that every target
 * has. */
#include "engine/jit/target.h"
#include "machine/arithmetic.h"

static i4_ref constant(struct i4_builder *b, uint64_t word)
{
    return i4_uop_splat(b, i4_uop_const(b, word));
}

static i4_ref with(struct i4_builder *b, enum i4_uop_code code, i4_ref x, uint64_t word)
{
    return i4_uop_vector(b, code, x, constant(b, word));
}

/* Whether every lane is the same constant, which is then put in *word. */
static bool is_uniform(const struct i4_builder *b, i4_ref ref, uint64_t *word)
{
    const uint64_t *lanes = i4_uop_const_lanes(b, ref);
    if (!lanes || memcmp(lanes, lanes + 1, (b->target->lanes - 1) * sizeof *lanes) != 0)
        return false;
    *word = lanes[0];
    return true;
}

static i4_ref negative(struct i4_builder *b, i4_ref x)
{
    return i4_uop_vector(b, I4_U_VSUB, constant(b, 0), x);
}

/* The mask of the lanes whose sign bit is set. */
static i4_ref signs(struct i4_builder *b, i4_ref x)
{
    return b->target->masks ? i4_uop_vector(b, I4_U_VGREATER, constant(b, 0), x) : x;
}

i4_ref i4_uop_blend(struct i4_builder *b, i4_ref mask, i4_ref chosen, i4_ref other)
{
    return chosen == other
               ? chosen
               : i4_uop_add(b, (struct i4_uop){I4_U_BLEND, .args = {other, chosen, mask}});
}

/* ---- Optional micro-ops ---- */

static i4_ref multiply(struct i4_builder *b, i4_ref x, i4_ref y)
{
    uint64_t word = UINT64_MAX;
    const bool is_constant = is_uniform(b, y, &word);
    i4_ref cross = i4_uop_vector(b, I4_U_VMUL32, with(b, I4_U_VSHR, x, 32), y);
    if (word > UINT32_MAX) {
        const i4_ref high = is_constant ? constant(b, word >> 32) : with(b, I4_U_VSHR, y, 32);
        cross = i4_uop_vector(b, I4_U_VADD, cross, i4_uop_vector(b, I4_U_VMUL32, x, high));
    }
    const i4_ref upper = with(b, I4_U_VSHL, cross, 32);
    return i4_uop_vector(b, I4_U_VADD, upper, i4_uop_vector(b, I4_U_VMUL32, x, y));
}

/* Each half becomes the fraction of a large float. Taking the large parts away is exact, so only
 * the last addition rounds. */
static i4_ref to_float(struct i4_builder *b, i4_ref x)
{
    const i4_ref low = with(b, I4_U_VOR, with(b, I4_U_VAND, x, UINT32_MAX), i4_float_word(0x1p52));
    const i4_ref high =
        with(b, I4_U_VXOR, with(b, I4_U_VSHR, x, 32), i4_float_word(0x1p84 + 0x1p63));
    return i4_uop_vector(b, I4_U_FADD,
                         with(b, I4_U_FSUB, high, i4_float_word(0x1p84 + 0x1p63 + 0x1p52)), low);
}

/* The significand, at the top of a word, is shifted down by what the exponent lacks of 63. */
static i4_ref to_integer(struct i4_builder *b, i4_ref x)
{
    const i4_ref exponent = with(b, I4_U_VSHR, with(b, I4_U_VAND, x, ~I4_SIGN_BIT), 52);
    const i4_ref count = i4_uop_vector(b, I4_U_VSUB, constant(b, 1023 + 63), exponent);
    const i4_ref top = with(b, I4_U_VOR, with(b, I4_U_VSHL, x, 11), I4_SIGN_BIT);
    const i4_ref magnitude = i4_uop_vector(b, I4_U_VSHR, top, count);
    const i4_ref negated = negative(b, magnitude);
    return i4_uop_blend(b, signs(b, x), negated, magnitude);
}

static i4_ref expand(struct i4_builder *b, enum i4_uop_code code, i4_ref x, i4_ref y)
{
    switch (code) {
    case I4_U_VMUL:
        return multiply(b, x, y);
    case I4_U_VMAX:
        return i4_uop_blend(b, i4_uop_vector(b, I4_U_VGREATER, x, y), x, y);
    case I4_U_VMIN:
        return i4_uop_blend(b, i4_uop_vector(b, I4_U_VGREATER, x, y), y, x);
    case I4_U_VABS:
        y = negative(b, x);
        return i4_uop_blend(b, signs(b, x), y, x);
    case I4_U_VABOVE:
        x = with(b, I4_U_VXOR, x, I4_SIGN_BIT);
        return i4_uop_vector(b, I4_U_VGREATER, x, with(b, I4_U_VXOR, y, I4_SIGN_BIT));
    case I4_U_TO_FLOAT:
        return to_float(b, x);
    default:
        I4_ASSERT(code == I4_U_TO_INTEGER);
        return to_integer(b, x);
    }
}

static i4_ref shift_by(struct i4_builder *b, enum i4_uop_code code, i4_ref x, uint64_t count)
{
    if (count == 0 || count >= 64)
        return count == 0 ? x : constant(b, 0);
    return i4_uop_add(b, (struct i4_uop){(uint8_t)code, .args = {x}, .imm = (int64_t)count});
}

i4_ref i4_uop_vector(struct i4_builder *b, enum i4_uop_code code, i4_ref x, i4_ref y)
{
    uint64_t word = 0;
    const bool is_constant = is_uniform(b, y, &word);
    if (is_constant && code == I4_U_VMUL && word != 0 && (word & (word - 1)) == 0)
        return with(b, I4_U_VSHL, x, i4_log2_ceil(word));
    if (is_constant && (code == I4_U_VSHL || code == I4_U_VSHR))
        return shift_by(b, code == I4_U_VSHL ? I4_U_VSHL_BY : I4_U_VSHR_BY, x, word);
    if ((i4_uop_infos[code].flags & I4_UOP_OPTIONAL) && !b->target->has(code))
        return expand(b, code, x, y);
    return i4_uop_add(b, (struct i4_uop){(uint8_t)code, .args = {x, y}});
}

i4_ref i4_uop_mask_of(struct i4_builder *b, i4_ref word)
{
    const unsigned first = b->vector * b->target->lanes;
    const bool is_constant = i4_uop_is_const(b, word);
    struct i4_lanes lanes = {{0}};
    if (b->target->has(I4_U_TO_MASK))
        return i4_uop_vector(b, I4_U_TO_MASK, i4_uop_word_with(b, I4_U_SHR, word, first), 0);
    for (unsigned lane = 0; lane < b->target->lanes; lane++)
        lanes.words[lane] =
            is_constant ? i4_uop_value(b, word) >> (first + lane) << 63 : 63 - first - lane;
    const i4_ref vector = i4_uop_lanes(b, lanes);
    return is_constant ? vector : i4_uop_vector(b, I4_U_VSHL, i4_uop_splat(b, word), vector);
}

/* ---- Shuffles ---- */

/* A vector whose low half has what lane 0 wants, and whose high half has what lane 2 wants. */
static i4_ref gather_halves(struct i4_builder *b, const i4_ref *sources, const unsigned *lanes)
{
    const unsigned halves = lanes[0] / 2 | (2 + lanes[2] / 2) << 4;
    if (sources[0] == sources[2] && halves == 0x30)
        return sources[0];
    return i4_uop_add(
        b, (struct i4_uop){I4_U_HALVES, .args = {sources[0], sources[2]}, .imm = halves});
}

static i4_ref shuffle_by_halves(struct i4_builder *b, const i4_ref *sources, const unsigned *lanes)
{
    const i4_ref even = gather_halves(b, sources, lanes);
    const i4_ref odd = gather_halves(b, sources + 1, lanes + 1);
    unsigned picks = 0;
    for (unsigned lane = 0; lane < 4; lane++)
        picks |= lanes[lane] % 2 << lane;
    if (even == odd && picks == 0xA)
        return even;
    return i4_uop_add(b, (struct i4_uop){I4_U_PAIRS, .args = {even, odd}, .imm = picks});
}

/* Each further source adds its lanes to the result so far. */
static i4_ref shuffle_by_picks(struct i4_builder *b, const i4_ref *sources, const unsigned *lanes)
{
    const unsigned count = b->target->lanes;
    struct i4_lanes picks = {{0}};
    i4_ref result = sources[0];
    unsigned done = 0;
    bool moves = false;
    for (unsigned lane = 0; lane < count; lane++) {
        picks.words[lane] = lanes[lane];
        done |= (unsigned)(sources[lane] == sources[0]) << lane;
        moves = moves || lanes[lane] != lane;
    }
    if (done + 1 == 1U << count)
        return moves ? i4_uop_vector(b, I4_U_PICK_ONE, i4_uop_lanes(b, picks), result) : result;
    while (done + 1 != 1U << count) {
        const i4_ref source = sources[__builtin_ctz(~done)];
        for (unsigned lane = 0; lane < count; lane++) {
            picks.words[lane] = sources[lane] == source ? count + lanes[lane] : picks.words[lane];
            done |= (unsigned)(sources[lane] == source) << lane;
        }
        result = i4_uop_add(
            b, (struct i4_uop){I4_U_PICK_TWO, .args = {result, i4_uop_lanes(b, picks), source}});
        for (unsigned lane = 0; lane < count; lane++)
            picks.words[lane] = lane;
    }
    return result;
}

i4_ref i4_uop_shuffle(struct i4_builder *b, const i4_ref *sources, const unsigned *lanes)
{
    return (b->target->has(I4_U_PICK_TWO) ? shuffle_by_picks : shuffle_by_halves)(b, sources,
                                                                                  lanes);
}

/* ---- Instructions ---- */

static i4_ref multiply_high(struct i4_builder *b, i4_ref x, uint64_t word)
{
    const i4_ref high = with(b, I4_U_VSHR, x, 32);
    const i4_ref carry = with(b, I4_U_VSHR, with(b, I4_U_VMUL32, x, word), 32);
    const i4_ref first = i4_uop_vector(b, I4_U_VADD, carry, with(b, I4_U_VMUL32, high, word));
    i4_ref second = with(b, I4_U_VMUL32, x, word >> 32);
    second = i4_uop_vector(b, I4_U_VADD, second, with(b, I4_U_VAND, first, UINT32_MAX));
    i4_ref sum = with(b, I4_U_VMUL32, high, word >> 32);
    sum = i4_uop_vector(b, I4_U_VADD, sum, with(b, I4_U_VSHR, first, 32));
    return i4_uop_vector(b, I4_U_VADD, sum, with(b, I4_U_VSHR, second, 32));
}

static i4_ref divide(struct i4_builder *b, i4_ref a, struct i4_word_divisor divisor, bool remainder)
{
    const i4_ref dividend = i4_uop_vector(b, I4_U_VABS, a, 0);
    const i4_ref scaled =
        divisor.multiplier ? multiply_high(b, dividend, divisor.multiplier) : dividend;
    i4_ref result = with(b, I4_U_VSHR, scaled, divisor.shift);
    if (remainder) {
        const bool is_short = divisor.magnitude <= UINT32_MAX;
        result = with(b, is_short ? I4_U_VMUL32 : I4_U_VMUL, result, divisor.magnitude);
        result = i4_uop_vector(b, I4_U_VSUB, dividend, result);
        result = is_short ? with(b, I4_U_VAND, result, UINT32_MAX) : result;
    }
    const i4_ref negated = negative(b, result);
    return remainder || (int64_t)divisor.word > 0 ? i4_uop_blend(b, signs(b, a), negated, result)
                                                  : i4_uop_blend(b, signs(b, a), result, negated);
}

static i4_ref extreme(struct i4_builder *b, enum i4_uop_code code, i4_ref a, i4_ref x)
{
    uint64_t word = 0;
    const i4_ref result = i4_uop_vector(b, code, x, a);
    if (is_uniform(b, x, &word) && !isnan(i4_word_float(word)))
        return result;
    return i4_uop_blend(b, i4_uop_vector(b, I4_U_UNORDERED, x, x), x, result);
}

static i4_ref fix(struct i4_builder *b, i4_ref a)
{
    const i4_ref nans = i4_uop_vector(b, I4_U_UNORDERED, a, a);
    i4_ref limit = with(b, I4_U_VADD, with(b, I4_U_VSHR, a, 63), INT64_MAX);
    limit = i4_uop_blend(b, nans, constant(b, 0), limit);
    const i4_ref whole = i4_uop_vector(b, I4_U_TO_INTEGER, a, 0);
    const i4_ref size = with(b, I4_U_VAND, a, ~I4_SIGN_BIT);
    return i4_uop_blend(b, with(b, I4_U_FLESS, size, i4_float_word(0x1p63)), whole, limit);
}

/* Instructions that are one micro-op. */
static const uint8_t single_uops[I4_OPCODES] = {
    [I4_OP_ADRN] = I4_U_FADD, [I4_OP_SBRN] = I4_U_FSUB,  [I4_OP_MLRN] = I4_U_FMUL,
    [I4_OP_DVRN] = I4_U_FDIV, [I4_OP_SQRT] = I4_U_FSQRT, [I4_OP_FLT] = I4_U_TO_FLOAT,
    [I4_OP_ADD] = I4_U_VADD,  [I4_OP_SUB] = I4_U_VSUB,   [I4_OP_MUL] = I4_U_VMUL,
    [I4_OP_IMAX] = I4_U_VMAX, [I4_OP_IMIN] = I4_U_VMIN,  [I4_OP_IABS] = I4_U_VABS,
    [I4_OP_AND] = I4_U_VAND,  [I4_OP_OR] = I4_U_VOR,     [I4_OP_EOR] = I4_U_VXOR,
    [I4_OP_SHAL] = I4_U_VSHL, [I4_OP_SHAR] = I4_U_VSHR,
};

static i4_ref compute_on_constants(struct i4_builder *b, enum i4_opcode opcode, const uint64_t *a,
                                   const uint64_t *x)
{
    struct i4_lanes lanes = {{0}};
    for (unsigned lane = 0; lane < b->target->lanes; lane++)
        lanes.words[lane] = i4_pe_compute(opcode, a[lane], x[lane]);
    return i4_uop_lanes(b, lanes);
}

i4_ref i4_uop_compute(struct i4_builder *b, enum i4_opcode opcode, i4_ref a, i4_ref x)
{
    const enum i4_uop_code single = single_uops[opcode];
    const uint64_t *word = i4_uop_const_lanes(b, x);
    if (word && i4_uop_const_lanes(b, a) && i4_opcode_target(opcode) == I4_RGA)
        return compute_on_constants(b, opcode, i4_uop_const_lanes(b, a), word);
    if (single)
        return i4_uop_vector(b, single, a, i4_uop_infos[single].args[1] ? x : 0);
    switch (opcode) {
    case I4_OP_MAX:
    case I4_OP_MIN:
        return extreme(b, opcode == I4_OP_MAX ? I4_U_FMAX : I4_U_FMIN, a, x);
    case I4_OP_FIX:
        return fix(b, a);
    case I4_OP_INEG:
        return negative(b, a);
    case I4_OP_DIV:
    case I4_OP_MOD:
        I4_ASSERT(word || b->code.failed);
        return word ? divide(b, a, i4_word_divisor_of(*word), opcode == I4_OP_MOD) : 0;
    case I4_OP_XI:
    case I4_OP_XD:
        x = i4_uop_vector(b, opcode == I4_OP_XI ? I4_U_VADD : I4_U_VSUB, a, x);
        return with(b, I4_U_VAND, x, I4_RGX_MASK);
    case I4_OP_LDX:
        return with(b, I4_U_VAND, x, I4_RGX_MASK);
    default: /* a load or a store */
        return x;
    }
}

i4_ref i4_uop_compare(struct i4_builder *b, enum i4_opcode opcode, i4_ref a, i4_ref x)
{
    static const struct {
        uint8_t code;
        bool swaps;
    } tests[I4_OPCODES] = {
        [I4_OP_IAG] = {I4_U_FGREATER, false}, [I4_OP_IAL] = {I4_U_FLESS, false},
        [I4_OP_IAE] = {I4_U_FEQUAL, false},   [I4_OP_IEQ] = {I4_U_VEQUAL, false},
        [I4_OP_ILG] = {I4_U_VABOVE, false},   [I4_OP_ILL] = {I4_U_VABOVE, true},
        [I4_OP_ING] = {I4_U_VGREATER, false}, [I4_OP_INL] = {I4_U_VGREATER, true},
        [I4_OP_IXG] = {I4_U_VGREATER, false}, [I4_OP_IXL] = {I4_U_VGREATER, true},
        [I4_OP_IXE] = {I4_U_VEQUAL, false},
    };
    uint64_t word = 1;
    if (opcode == I4_OP_INL && is_uniform(b, x, &word) && word == 0)
        return signs(b, a);
    if (i4_opcode_source(opcode) == I4_RGX)
        x = with(b, I4_U_VAND, x, I4_RGX_MASK);
    return tests[opcode].swaps ? i4_uop_vector(b, tests[opcode].code, x, a)
                               : i4_uop_vector(b, tests[opcode].code, a, x);
}
