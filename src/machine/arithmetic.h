/* What one PE computes, apart from masks and the iteration over PEs. */
#ifndef I4_MACHINE_ARITHMETIC_H
#define I4_MACHINE_ARITHMETIC_H

#include <math.h>

#include "base/number.h"
#include "isa/effects.h"

#define I4_SIGN_BIT (UINT64_C(1) << 63)

#define I4_QUIET_BIT (UINT64_C(1) << 51)

enum { I4_RGX_MASK = 0xFFFF };

/* Of two NaNs the host keeps one by their order, which a compiler may change. RGA's is chosen
 * here, so that a run can be replayed on either engine. */
static inline uint64_t i4_float_result(uint64_t a, double result)
{
    return isnan(i4_word_float(a)) ? a | I4_QUIET_BIT : i4_float_word(result);
}

static inline uint64_t i4_word_shift_left(uint64_t word, uint64_t count)
{
    return count < 64 ? word << count : 0;
}

static inline uint64_t i4_word_shift_right(uint64_t word, uint64_t count)
{
    return count < 64 ? word >> count : 0;
}

static inline uint64_t i4_word_fix(double value)
{
    if (isnan(value))
        return 0;
    if (value >= 0x1p63)
        return INT64_MAX;
    return value <= -0x1p63 ? I4_SIGN_BIT : (uint64_t)(int64_t)value;
}

/* The divisor is not zero. C leaves −2⁶³ / −1 undefined, so −1 is a special case. */
static inline uint64_t i4_word_divide(uint64_t a, uint64_t x)
{
    return x == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)x);
}

static inline uint64_t i4_word_remainder(uint64_t a, uint64_t x)
{
    return x == UINT64_MAX ? 0 : (uint64_t)((int64_t)a % (int64_t)x);
}

/* The result, from the old RGA and the operand. */
static inline uint64_t i4_pe_compute(enum i4_opcode opcode, uint64_t a, uint64_t x)
{
    const double real_a = i4_word_float(a);
    const double real_x = i4_word_float(x);
    switch (opcode) {
    case I4_OP_ADRN:
        return i4_float_result(a, real_a + real_x);
    case I4_OP_SBRN:
        return i4_float_result(a, real_a - real_x);
    case I4_OP_MLRN:
        return i4_float_result(a, real_a * real_x);
    case I4_OP_DVRN:
        return i4_float_result(a, real_a / real_x);
    case I4_OP_SQRT:
        return i4_float_word(sqrt(real_a));
    case I4_OP_MAX:
        return real_x > real_a || isnan(real_x) ? x : a;
    case I4_OP_MIN:
        return real_x < real_a || isnan(real_x) ? x : a;
    case I4_OP_CHSA:
        return a ^ I4_SIGN_BIT;
    case I4_OP_SAP:
        return a & ~I4_SIGN_BIT;
    case I4_OP_SAN:
        return a | I4_SIGN_BIT;
    case I4_OP_FLT:
        return i4_float_word((double)(int64_t)a);
    case I4_OP_FIX:
        return i4_word_fix(real_a);
    case I4_OP_ADD:
        return a + x;
    case I4_OP_SUB:
        return a - x;
    case I4_OP_MUL:
        return a * x;
    case I4_OP_DIV:
        return i4_word_divide(a, x);
    case I4_OP_MOD:
        return i4_word_remainder(a, x);
    case I4_OP_IMAX:
        return (int64_t)x > (int64_t)a ? x : a;
    case I4_OP_IMIN:
        return (int64_t)x < (int64_t)a ? x : a;
    case I4_OP_IABS:
        return (int64_t)a < 0 ? 0 - a : a;
    case I4_OP_INEG:
        return 0 - a;
    case I4_OP_AND:
        return a & x;
    case I4_OP_OR:
        return a | x;
    case I4_OP_EOR:
        return a ^ x;
    case I4_OP_CLRA:
        return 0;
    case I4_OP_COMPA:
        return ~a;
    case I4_OP_SHAL:
        return i4_word_shift_left(a, x);
    case I4_OP_SHAR:
        return i4_word_shift_right(a, x);
    default: /* a load */
        return x;
    }
}

/* A test into J has the code of the same test into I, plus this. */
enum { I4_TEST_INTO_J = I4_OP_JAG - I4_OP_IAG };

static inline enum i4_opcode i4_opcode_test_into_i(enum i4_opcode test)
{
    return i4_opcode_writes(test, I4_STATE_J) ? test - I4_TEST_INTO_J : test;
}

/* The outcome of a test into I. */
static inline bool i4_pe_test(enum i4_opcode opcode, uint64_t a, uint64_t rgx, uint64_t x)
{
    switch (opcode) {
    case I4_OP_IAG:
        return i4_word_float(a) > i4_word_float(x);
    case I4_OP_IAL:
        return i4_word_float(a) < i4_word_float(x);
    case I4_OP_IAE:
        return i4_word_float(a) == i4_word_float(x);
    case I4_OP_ILG:
        return a > x;
    case I4_OP_ILL:
        return a < x;
    case I4_OP_IEQ:
        return a == x;
    case I4_OP_ING:
        return (int64_t)a > (int64_t)x;
    case I4_OP_INL:
        return (int64_t)a < (int64_t)x;
    case I4_OP_IXG:
        return rgx > (x & I4_RGX_MASK);
    case I4_OP_IXL:
        return rgx < (x & I4_RGX_MASK);
    case I4_OP_IXE:
        return rgx == (x & I4_RGX_MASK);
    case I4_OP_ILZ:
        return a == 0;
    default: /* ISN */
        return a >> 63;
    }
}

#endif
