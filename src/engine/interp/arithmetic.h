/* What a vector of PEs computes: machine/arithmetic.h, several lanes at a time. */
#ifndef I4_ENGINE_INTERP_ARITHMETIC_H
#define I4_ENGINE_INTERP_ARITHMETIC_H

#include "engine/interp/vector.h"

KERNEL signed_vec is_nan(vec a)
{
    const float_vec same = (float_vec)a;
    return (float_vec)a != same;
}

KERNEL signed_vec is_finite(vec a)
{
    return (float_vec)(a & ~I4_SIGN_BIT) < (float_vec)splat(i4_float_word(INFINITY));
}

/* `sign` is all zeros or all ones. */
KERNEL vec with_sign(vec a, vec sign)
{
    return (a ^ sign) - sign;
}

KERNEL vec sign_of(vec a)
{
    return (vec)((signed_vec)a >> 63);
}

KERNEL vec to_integer(vec a)
{
    const signed_vec fits = (float_vec)(a & ~I4_SIGN_BIT) < 0x1p63;
    const vec whole = (vec) __builtin_convertvector((float_vec)(a & (vec)fits), signed_vec);
    const vec limit = (sign_of(a) ^ INT64_MAX) & ~(vec)is_nan(a);
    return choose(fits, whole, limit);
}

/* The host's own maximum and minimum keep their second operand unless the first is beyond it. */
KERNEL vec extreme(vec a, vec x, bool greater)
{
    const float_vec old = (float_vec)a;
    const float_vec other = (float_vec)x;
#if LANES == 8
    const __mmask8 numbers = _mm512_cmp_pd_mask(other, other, _CMP_ORD_Q);
    return (vec)(greater ? _mm512_mask_max_pd(other, numbers, other, old)
                         : _mm512_mask_min_pd(other, numbers, other, old));
#else
    return choose((greater ? other > old : other < old) | is_nan(x), x, a);
#endif
}

KERNEL vec multiply_high(vec a, vec x)
{
    const vec first = multiply_halves(a >> 32, x) + (multiply_halves(a, x) >> 32);
    const vec second = multiply_halves(a, x >> 32) + (first & UINT32_MAX);
    return multiply_halves(a >> 32, x >> 32) + (first >> 32) + (second >> 32);
}

KERNEL vec divide_by_scalar(vec a, const struct i4_word_divisor *divisor, bool remainder)
{
    const vec dividend = with_sign(a, sign_of(a));
    const vec quotient =
        (divisor->multiplier ? multiply_high(dividend, splat(divisor->multiplier)) : dividend) >>
        divisor->shift;
    return remainder ? with_sign(dividend - quotient * divisor->magnitude, sign_of(a))
                     : with_sign(quotient, sign_of(a ^ divisor->word));
}

/* A divisor of zero can only be a disabled PE's, so any result will do. */
#if LANES == 8

/* A floating quotient is good to 50 bits, a second one divides what the first left over, and then
 * the remainder is at most one divisor out. */
KERNEL vec divide(vec a, vec x, bool remainder)
{
    const vec dividend = with_sign(a, sign_of(a));
    const vec divisor = with_sign(x, sign_of(x)) - (vec)(x == 0);
    const float_vec inverse = 1.0 / __builtin_convertvector(divisor, float_vec);
    vec quotient =
        __builtin_convertvector(__builtin_convertvector(dividend, float_vec) * inverse, vec);
    vec left = dividend - quotient * divisor;
    const vec more = (vec) __builtin_convertvector(
        __builtin_convertvector((signed_vec)left, float_vec) * inverse, signed_vec);
    left -= more * divisor;
    const vec under = sign_of(left);
    left += divisor & under;
    const vec over = (vec)(left >= divisor);
    left -= divisor & over;
    quotient += more + under - over;
    return remainder ? with_sign(left, sign_of(a)) : with_sign(quotient, sign_of(a ^ x));
}

#else

KERNEL vec divide(vec a, vec x, bool remainder)
{
    for (int lane = 0; lane < LANES; lane++) {
        const uint64_t divisor = x[lane] ? x[lane] : 1;
        a[lane] =
            remainder ? i4_word_remainder(a[lane], divisor) : i4_word_divide(a[lane], divisor);
    }
    return a;
}

#endif

/* The new value of a register, from the old one and the operand. The code is always a constant, so
 * only its own case is left. */
KERNEL vec combine(unsigned code, vec a, vec x)
{
    switch (code) {
    case I4_OP_ADRN:
        return float_add(a, x);
    case I4_OP_SBRN:
        return float_subtract(a, x);
    case I4_OP_MLRN:
        return float_multiply(a, x);
    case I4_OP_DVRN:
        return float_divide(a, x);
    case I4_OP_SQRT:
        return (vec)square_root((float_vec)a);
    case I4_OP_MAX:
    case I4_OP_MIN:
        return extreme(a, x, code == I4_OP_MAX);
    case I4_OP_FLT:
        return (vec) __builtin_convertvector((signed_vec)a, float_vec);
    case I4_OP_FIX:
        return to_integer(a);
    case I4_OP_ADD:
        return a + x;
    case I4_OP_SUB:
        return a - x;
    case I4_OP_MUL:
        return a * x;
    case I4_OP_DIV:
    case I4_OP_MOD:
        return divide(a, x, code == I4_OP_MOD);
    case I4_OP_IMAX:
        return choose((signed_vec)sign_of(sign_if_less(a, x)), x, a);
    case I4_OP_IMIN:
        return choose((signed_vec)sign_of(sign_if_less(x, a)), x, a);
    case I4_OP_IABS:
        return with_sign(a, sign_of(a));
    case I4_OP_INEG:
        return 0 - a;
    case I4_OP_AND:
        return a & x;
    case I4_OP_OR:
        return a | x;
    case I4_OP_EOR:
        return a ^ x;
    case I4_OP_SHAL:
        return x[0] < 64 ? a << x[0] : splat(0);
    case I4_OP_SHAR:
        return x[0] < 64 ? a >> x[0] : splat(0);
    case I4_OP_LDX:
        return x & (uint64_t)I4_RGX_MASK;
    case I4_OP_XI:
        return (a + x) & (uint64_t)I4_RGX_MASK;
    case I4_OP_XD:
        return (a - x) & (uint64_t)I4_RGX_MASK;
    default: /* a load or a store */
        return x;
    }
}

/* A bit for each lane. `a` is RGX for the tests on RGX. */
KERNEL uint64_t compare(unsigned code, vec a, vec x)
{
    switch (code) {
    case I4_OP_IAG:
        return sign_bits((vec)((float_vec)a > (float_vec)x));
    case I4_OP_IAL:
        return sign_bits((vec)((float_vec)a < (float_vec)x));
    case I4_OP_IAE:
        return sign_bits((vec)((float_vec)a == (float_vec)x));
    case I4_OP_ILG:
        return sign_bits(sign_if_less(x ^ I4_SIGN_BIT, a ^ I4_SIGN_BIT));
    case I4_OP_ILL:
        return sign_bits(sign_if_less(a ^ I4_SIGN_BIT, x ^ I4_SIGN_BIT));
    case I4_OP_ING:
        return sign_bits(sign_if_less(x, a));
    case I4_OP_INL:
        return sign_bits(sign_if_less(a, x));
    case I4_OP_IXG:
        return sign_bits((x & (uint64_t)I4_RGX_MASK) - a);
    case I4_OP_IXL:
        return sign_bits(a - (x & (uint64_t)I4_RGX_MASK));
    case I4_OP_IXE:
        return sign_bits((a ^ (x & (uint64_t)I4_RGX_MASK)) - 1);
    default: /* IEQ */
        return sign_bits(sign_if_equal(a, x));
    }
}

#endif
