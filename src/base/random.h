/* SplitMix64. Marks and published results depend on this sequence, so it never changes. */
#ifndef I4_BASE_RANDOM_H
#define I4_BASE_RANDOM_H

#include <stdint.h>

/* Any value of `state` is a seed. */
struct i4_random {
    uint64_t state;
};

/* Scatters the bits of a word; also a good hash. */
static inline uint64_t i4_random_mix(uint64_t word)
{
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9U;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBU;
    return word ^ (word >> 31);
}

static inline uint64_t i4_random_next(struct i4_random *random)
{
    random->state += 0x9E3779B97F4A7C15U;
    return i4_random_mix(random->state);
}

/* From 0 to bound - 1. */
static inline uint32_t i4_random_below(struct i4_random *random, uint32_t bound)
{
    return (uint32_t)(((i4_random_next(random) >> 32) * bound) >> 32);
}

/* From 0 up to, but not including, 1. */
static inline double i4_random_unit(struct i4_random *random)
{
    return (double)(i4_random_next(random) >> 11) * 0x1p-53;
}

#endif
