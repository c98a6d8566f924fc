/* The common case of arithmetic: plain numbers, and nothing goes wrong. It is inline because a FILL
 * runs it millions of times. arithmetic.c handles or reports every other case. */
#ifndef I4_ASM_NUMBERS_H
#define I4_ASM_NUMBERS_H

#include <math.h>

#include "asm/context.h"

struct number {
    union {
        int64_t integer;
        double real;
    };
    bool is_float;
};

static inline struct number number_of(const struct value *value)
{
    return (struct number){.integer = value->integer, .is_float = value->kind == VALUE_FLOAT};
}

static inline double number_real(struct number number)
{
    return number.is_float ? number.real : (double)number.integer;
}

/* For the comparisons. `order` is below, at or above zero as the left side is to the right. */
static inline bool holds(enum term_kind kind, int order)
{
    switch (kind) {
    case TERM_EQUAL:
        return order == 0;
    case TERM_UNEQUAL:
        return order != 0;
    case TERM_LESS:
        return order < 0;
    case TERM_AT_MOST:
        return order <= 0;
    case TERM_GREATER:
        return order > 0;
    default:
        return order >= 0;
    }
}

/* For the operators from + to mod. */
static inline double real_result(enum term_kind kind, double a, double b)
{
    switch (kind) {
    case TERM_ADD:
        return a + b;
    case TERM_SUBTRACT:
        return a - b;
    case TERM_MULTIPLY:
        return a * b;
    case TERM_DIVIDE:
        return a / b;
    case TERM_DIV:
        return trunc(a / b);
    default:
        return fmod(a, b);
    }
}

/* For all but shifts and comparisons; no divisor is 0. False if the result is not a 64-bit integer.
 */
static inline bool exact_result(enum term_kind kind, int64_t a, int64_t b, int64_t *result)
{
    switch (kind) {
    case TERM_ADD:
        return !__builtin_add_overflow(a, b, result);
    case TERM_SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case TERM_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    case TERM_DIVIDE:
    case TERM_DIV:
        if (b == -1)
            return !__builtin_sub_overflow((int64_t)0, a, result);
        *result = a / b;
        return kind == TERM_DIV || a % b == 0;
    case TERM_MOD:
        *result = b == -1 ? 0 : a % b;
        return true;
    default:
        *result = kind == TERM_AND ? a & b : kind == TERM_OR ? a | b : a ^ b;
        return true;
    }
}

/* Whether a negative number keeps its sign in a shift depends on how it was written. */
static inline bool plain_shift(enum term_kind kind, int64_t a, int64_t b, int64_t *result)
{
    if (a < 0 || b < 0 || b > 63 || (kind == TERM_SHIFT_LEFT && a > INT64_MAX >> b))
        return false;
    *result = kind == TERM_SHIFT_LEFT ? a << b : a >> b;
    return true;
}

/* Puts the result of an operator from + on into *left; or returns false and changes nothing. */
static inline bool number_binary(enum term_kind kind, enum wanted wanted, struct number *left,
                                 struct number right)
{
    const bool is_whole = !left->is_float && !right.is_float;
    const double a = number_real(*left);
    const double b = number_real(right);
    int64_t result = 0;
    if (kind >= TERM_EQUAL) {
        const int order = is_whole
                              ? (left->integer > right.integer) - (left->integer < right.integer)
                              : (a > b) - (a < b);
        *left = (struct number){.integer = holds(kind, order)};
        return true;
    }
    if (kind >= TERM_DIVIDE && kind <= TERM_MOD && b == 0)
        return false;
    const bool shifts = kind == TERM_SHIFT_LEFT || kind == TERM_SHIFT_RIGHT;
    if (is_whole && (shifts ? plain_shift(kind, left->integer, right.integer, &result)
                            : exact_result(kind, left->integer, right.integer, &result))) {
        left->integer = result;
        return true;
    }
    if (kind > TERM_MOD || (is_whole && wanted != WANT_FLOAT))
        return false;
    const double real = real_result(kind, a, b);
    if (!isfinite(real))
        return false;
    *left = (struct number){.real = real, .is_float = true};
    return true;
}

/* For the functions from sin to log. */
static inline double real_function(enum builtin function, double argument)
{
    switch (function) {
    case BUILTIN_SIN:
        return sin(argument);
    case BUILTIN_COS:
        return cos(argument);
    case BUILTIN_SQRT:
        return sqrt(argument);
    case BUILTIN_EXP:
        return exp(argument);
    default:
        return log(argument);
    }
}

static inline bool is_whole_real(double real)
{
    return fabs(real) < 0x1p63 && real == (double)(int64_t)real;
}

#endif
