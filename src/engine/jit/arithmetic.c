/* Compiling what a PE computes: kernels/arithmetic.h, as host instructions. */
#include "machine/arithmetic.h"
#include "engine/jit/compiler.h"

enum shape { SEVERAL, RGA_WITH_X, X_WITH_RGA, OF_RGA, OF_X };

/* The host keeps its first operand's NaN, as i4_float_result does, and shifts as a PE does. An
 * instruction with no operand has 0 for x. */
static const struct single {
    enum shape shape;
    enum x86_opcode opcode;
} singles[I4_OP_SHAR + 1] = {
    [I4_OP_LDA] = {OF_X, V_LOAD},
    [I4_OP_ADRN] = {RGA_WITH_X, V_ADD_FLOAT},
    [I4_OP_SBRN] = {RGA_WITH_X, V_SUB_FLOAT},
    [I4_OP_MLRN] = {RGA_WITH_X, V_MUL_FLOAT},
    [I4_OP_DVRN] = {RGA_WITH_X, V_DIV_FLOAT},
    [I4_OP_SQRT] = {OF_RGA, V_SQRT},
    [I4_OP_FLT] = {OF_RGA, V_FLOAT},
    [I4_OP_ADD] = {RGA_WITH_X, V_ADD},
    [I4_OP_SUB] = {RGA_WITH_X, V_SUB},
    [I4_OP_MUL] = {RGA_WITH_X, V_MUL},
    [I4_OP_IMAX] = {RGA_WITH_X, V_MAX},
    [I4_OP_IMIN] = {RGA_WITH_X, V_MIN},
    [I4_OP_IABS] = {OF_RGA, V_ABS},
    [I4_OP_INEG] = {X_WITH_RGA, V_SUB},
    [I4_OP_AND] = {RGA_WITH_X, V_AND},
    [I4_OP_OR] = {RGA_WITH_X, V_OR},
    [I4_OP_EOR] = {RGA_WITH_X, V_XOR},
    [I4_OP_SHAL] = {RGA_WITH_X, V_SHL},
    [I4_OP_SHAR] = {RGA_WITH_X, V_SHR},
};

static void put_single(struct compiler *c, struct single single, unsigned target, unsigned a,
                       struct place x, unsigned mask)
{
    const unsigned source = single.shape == RGA_WITH_X ? a : single.shape == X_WITH_RGA ? x.reg : 0;
    PUT(c, single.opcode, .reg = target, .source = source, .mask = mask,
        .rm = single.shape == RGA_WITH_X || single.shape == OF_X ? x : reg(a));
}

static void compare(struct compiler *c, unsigned opcode, unsigned a, enum x86_predicate predicate,
                    unsigned x)
{
    PUT(c, opcode, .reg = SPARE_MASK, .source = a, .rm = reg(x), .immediate = predicate);
}

/* In the lanes where the last comparison held. */
static void where(struct compiler *c, unsigned opcode, unsigned target, unsigned a, unsigned x)
{
    PUT(c, opcode, .reg = target, .source = a, .rm = reg(x), .mask = SPARE_MASK);
}

/* The functions below give the register that has their result. */

/* The host's own maximum and minimum keep their second operand unless the first is beyond it. */
static unsigned extreme(struct compiler *c, unsigned a, struct place x, unsigned opcode)
{
    op2(c, V_LOAD, SPARE, x);
    compare(c, V_CMP_FLOAT, SPARE, ORDERED, SPARE);
    where(c, opcode, SPARE, SPARE, a);
    return SPARE;
}

/* The host gives −2⁶³ for whatever does not fit. SCALAR has 2⁶³ as a float. */
static unsigned to_integer(struct compiler *c, unsigned a)
{
    enum { INVERTED = 0x55 };
    compare(c, V_CMP_FLOAT, a, ORDERED, a);
    PUT(c, V_FIX, .reg = SPARE, .rm = reg(a), .mask = SPARE_MASK, .zeroing = true);
    compare(c, V_CMP_FLOAT, a, FLOAT_AT_LEAST, SCALAR);
    PUT(c, V_LOGIC, .reg = SPARE, .source = SPARE, .rm = reg(SPARE), .mask = SPARE_MASK,
        .immediate = INVERTED);
    return SPARE;
}

/* A division needs the staging registers for itself. */
enum { ZERO = FIRST_STAGED, ONE, FLOAT_ONE, DIVISOR, INVERSE, LEFT, QUOTIENT, MORE };

static void invert_divisor(struct compiler *c, struct place x)
{
    op2(c, V_ABS, DIVISOR, x);
    op2(c, V_FLOAT_UNSIGNED, INVERSE, reg(DIVISOR));
    op3(c, V_DIV_FLOAT, INVERSE, FLOAT_ONE, reg(INVERSE));
}

/* Takes from what is left the multiple of the divisor that floats suggest. */
static void estimate(struct compiler *c, unsigned part, unsigned to_float, unsigned to_word)
{
    op2(c, to_float, part, reg(LEFT));
    op3(c, V_MUL_FLOAT, part, part, reg(INVERSE));
    op2(c, to_word, part, reg(part));
    op3(c, V_MUL, SPARE, part, reg(DIVISOR));
    op3(c, V_SUB, LEFT, LEFT, reg(SPARE));
}

/* After two estimates the remainder is at most one divisor out. */
static unsigned divide(struct compiler *c, unsigned a, struct place x, bool remainder)
{
    op2(c, V_ABS, LEFT, reg(a));
    estimate(c, QUOTIENT, V_FLOAT_UNSIGNED, V_FIX_UNSIGNED);
    estimate(c, MORE, V_FLOAT, V_FIX);
    compare(c, V_CMP, LEFT, LESS, ZERO);
    where(c, V_ADD, LEFT, LEFT, DIVISOR);
    if (!remainder)
        where(c, V_SUB, MORE, MORE, ONE);
    compare(c, V_CMP_UNSIGNED, LEFT, AT_LEAST, DIVISOR);
    if (remainder) {
        where(c, V_SUB, LEFT, LEFT, DIVISOR);
    } else {
        where(c, V_ADD, MORE, MORE, ONE);
        op3(c, V_ADD, LEFT, QUOTIENT, reg(MORE));
        op3(c, V_XOR, SPARE, a, x);
    }
    compare(c, V_CMP, remainder ? a : SPARE, LESS, ZERO);
    where(c, V_SUB, LEFT, ZERO, LEFT);
    return LEFT;
}

static unsigned put_several(struct compiler *c, unsigned code, const struct vectors *x, unsigned i)
{
    const unsigned a = FIRST_RGA + i;
    if (code == I4_OP_MAX || code == I4_OP_MIN)
        return extreme(c, a, x->at[i], code == I4_OP_MAX ? V_MAX_FLOAT : V_MIN_FLOAT);
    if (code == I4_OP_FIX) {
        if (i == 0)
            i4_native_splat(c, SCALAR, i4_float_word(0x1p63));
        return to_integer(c, a);
    }
    if (i == 0) {
        i4_native_splat(c, ZERO, 0);
        i4_native_splat(c, ONE, 1);
        op2(c, V_FLOAT, FLOAT_ONE, reg(ONE));
    }
    if (i == 0 || x->at[i].memory || x->at[i].reg != SCALAR)
        invert_divisor(c, x->at[i]);
    return divide(c, a, x->at[i], code == I4_OP_MOD);
}

void i4_native_compute(struct compiler *c, const struct i4_op *op, unsigned code,
                       const struct vectors *x)
{
    for (unsigned i = 0; i < c->vectors; i++) {
        const unsigned a = FIRST_RGA + i;
        if (singles[code].shape != SEVERAL) {
            put_single(c, singles[code], a, a, x->at[i], i4_native_mask(c, op, i));
        } else {
            const unsigned result = put_several(c, code, x, i);
            PUT(c, V_LOAD, .reg = a, .rm = reg(result), .mask = i4_native_mask(c, op, i));
        }
    }
}

static void find_finite(struct compiler *c, const struct vectors *words)
{
    const struct vectors sizes = i4_native_stage_with(c, V_AND, words, ~I4_SIGN_BIT);
    const struct vectors infinity = i4_native_repeated(SPARE);
    i4_native_splat(c, SPARE, i4_float_word(INFINITY));
    i4_native_compare(c, V_CMP, LESS, &sizes, &infinity);
}

/* x is in memory or in SCALAR, and so outlasts the staging. */
void i4_native_probe_trap(struct compiler *c, unsigned code, const struct vectors *x)
{
    const struct vectors rga = i4_native_registers(FIRST_RGA);
    const struct vectors results = i4_native_registers(FIRST_STAGED);
    find_finite(c, &rga);
    op2(c, X_LOAD, RDX, reg(RAX));
    find_finite(c, x);
    op2(c, X_AND, RDX, reg(RAX));
    for (unsigned i = 0; i < c->vectors; i++)
        put_single(c, singles[code], FIRST_STAGED + i, FIRST_RGA + i, x->at[i], 0);
    find_finite(c, &results);
    PUT(c, X_NOT, .rm = reg(RAX));
    op2(c, X_AND, RAX, reg(RDX));
}
