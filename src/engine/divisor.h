/* Division by a fixed number, as a multiplication (Granlund and Montgomery, 1994). For any n from 0
 * to 2⁶³, n / d is the high word of n × `multiplier`, shifted right. With 8-bit words and d = 10,
 * the multiplier would be 205 and the shift 3: 117 × 205 = 93 × 256 + 177, and 93 >> 3 = 11. */
#ifndef I4_ENGINE_DIVISOR_H
#define I4_ENGINE_DIVISOR_H

#include "base/number.h"

struct i4_word_divisor {
    uint64_t word;       /* signed, and not zero */
    uint64_t magnitude;  /* its absolute value */
    uint64_t multiplier; /* 0 for a power of two, which needs only the shift */
    unsigned shift;
};

static inline struct i4_word_divisor i4_word_divisor_of(uint64_t word)
{
    const uint64_t d = (int64_t)word < 0 ? 0 - word : word;
    if ((d & (d - 1)) == 0)
        return (struct i4_word_divisor){word, d, 0, i4_log2_ceil(d)};
    const unsigned shift = 63 - (unsigned)__builtin_clzll(d);
    uint64_t quotient = 0; /* of 2^(64 + shift) by d, a bit at a time */
    uint64_t rest = UINT64_C(1) << shift;
    for (int bit = 0; bit < 64; bit++) {
        quotient = 2 * quotient + (2 * rest >= d);
        rest = 2 * rest >= d ? 2 * rest - d : 2 * rest;
    }
    return (struct i4_word_divisor){word, d, quotient + 1, shift};
}

#endif
