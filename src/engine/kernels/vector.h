/* The few things that differ between vector paths. The file that includes this defines LANES, the
 * words in a vector (8 for AVX-512, 4 for AVX2, 2 for any host). All else is written with the
 * compiler's generic vectors. */
#ifndef I4_ENGINE_KERNELS_VECTOR_H
#define I4_ENGINE_KERNELS_VECTOR_H

#if LANES > 2
#include <immintrin.h>
#endif

#include "engine/fast.h"
#include "machine/control.h"

/* Sanitizers keep a frame in memory whatever is done, so there it is better to keep code small. */
#if defined(__OPTIMIZE__) && !I4_SANITIZED
#define KERNEL static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define KERNEL static __attribute__((noinline, unused))
#define UNROLLED
#endif

typedef uint64_t vec __attribute__((vector_size(LANES * 8)));
typedef int64_t signed_vec __attribute__((vector_size(LANES * 8)));
typedef double float_vec __attribute__((vector_size(LANES * 8)));

KERNEL vec load(const void *words)
{
    vec value;
    memcpy(&value, words, sizeof value);
    return value;
}

KERNEL void store(uint64_t *words, vec value)
{
    memcpy(words, &value, sizeof value);
}

KERNEL vec splat(uint64_t word)
{
    return (vec){0} + word;
}

KERNEL vec lane_numbers(void)
{
    return load(i4_tile_numbers);
}

KERNEL uint64_t or_of_lanes(vec value)
{
#if LANES == 8
    return (uint64_t)_mm512_reduce_or_epi64((__m512i)value);
#else
    uint64_t word = 0;
    for (int lane = 0; lane < LANES; lane++)
        word |= value[lane];
    return word;
#endif
}

/* `where` is the result of a comparison. */
KERNEL vec choose(signed_vec where, vec chosen, vec other)
{
    return ((vec)where & chosen) | (~(vec)where & other);
}

/* Each path has these:
 *
 *     blend        the lanes of `chosen` that vector i of the tile has in `mask`; else `other`
 *     bits_of      a comparison's result, a bit for each lane
 *     pick_one     the lanes of a vector in memory that `picks` names
 *     pick_two     the same from two vectors
 *     square_root
 *     float_add and its like, in which RGA's NaN wins, as in i4_float_result */

#if LANES == 8

/* Straight from memory, which is cheaper than by way of a general register. */
KERNEL __mmask8 mask_of(const uint64_t *mask, size_t i)
{
    __mmask8 bits;
    __asm__("kmovb %1, %0" : "=k"(bits) : "m"(((const uint8_t *)mask)[i]));
    return bits;
}

KERNEL vec blend(const uint64_t *mask, size_t i, vec chosen, vec other)
{
    return (vec)_mm512_mask_mov_epi64((__m512i)other, mask_of(mask, i), (__m512i)chosen);
}

KERNEL uint64_t bits_of(signed_vec comparison)
{
    return _mm512_movepi64_mask((__m512i)comparison);
}

KERNEL vec pick_one(const uint64_t *words, vec picks)
{
    return (vec)_mm512_permutexvar_epi64((__m512i)picks, (__m512i)load(words));
}

KERNEL vec pick_two(const uint64_t *first, const uint64_t *second, vec picks)
{
    return (vec)_mm512_permutex2var_epi64((__m512i)load(first), (__m512i)picks,
                                          (__m512i)load(second));
}

KERNEL float_vec square_root(float_vec a)
{
    return _mm512_sqrt_pd(a);
}

#elif LANES == 4

KERNEL vec blend_by_sign(vec signs, vec chosen, vec other)
{
    return (vec)_mm256_blendv_pd((__m256d)other, (__m256d)chosen, (__m256d)signs);
}

KERNEL vec blend(const uint64_t *mask, size_t i, vec chosen, vec other)
{
    return blend_by_sign(splat(*mask) << (63 - 4 * i - lane_numbers()), chosen, other);
}

KERNEL uint64_t bits_of(signed_vec comparison)
{
    return (unsigned)_mm256_movemask_pd((__m256d)comparison);
}

KERNEL vec pick_one(const uint64_t *words, vec picks)
{
    const vec halves = picks << 1 | (picks << 1 | 1) << 32;
    return (vec)_mm256_permutevar8x32_epi32((__m256i)load(words), (__m256i)halves);
}

KERNEL vec pick_two(const uint64_t *first, const uint64_t *second, vec picks)
{
    return blend_by_sign(picks << 61, pick_one(second, picks), pick_one(first, picks));
}

KERNEL float_vec square_root(float_vec a)
{
    return _mm256_sqrt_pd(a);
}

#else

KERNEL vec blend(const uint64_t *mask, size_t i, vec chosen, vec other)
{
    static const signed_vec masks[] = {{0, 0}, {-1, 0}, {0, -1}, {-1, -1}};
    return choose(masks[*mask >> (2 * i) & 3], chosen, other);
}

KERNEL uint64_t bits_of(signed_vec comparison)
{
    return (uint64_t)((comparison[0] & 1) | (comparison[1] & 2));
}

KERNEL vec pick_one(const uint64_t *words, vec picks)
{
    return (vec){words[picks[0]], words[picks[1]]};
}

KERNEL vec pick_two(const uint64_t *first, const uint64_t *second, vec picks)
{
    return (vec){(picks[0] < 2 ? first : second)[picks[0] % 2],
                 (picks[1] < 2 ? first : second)[picks[1] % 2]};
}

KERNEL float_vec square_root(float_vec a)
{
    return (float_vec){sqrt(a[0]), sqrt(a[1])};
}

#endif

/* A vector of word(0), word(1), …. Plain loads beat the gather instructions of many hosts. */
#if LANES == 8
#define GATHER(word) ((vec){word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)})
#elif LANES == 4
#define GATHER(word) ((vec){word(0), word(1), word(2), word(3)})
#else
#define GATHER(word) ((vec){word(0), word(1)})
#endif

#if LANES > 2

/* The host takes its first operand's NaN. Only assembly keeps a compiler from exchanging them. */
#if defined(__clang__)
#define OPERAND "v"
#else
#define OPERAND "vm"
#endif
#define FLOAT_OPERATION(name, operator, mnemonic)                                                  \
    KERNEL vec name(vec a, vec x)                                                                  \
    {                                                                                              \
        vec result;                                                                                \
        __asm__(mnemonic " %2, %1, %0" : "=v"(result) : "v"(a), OPERAND(x));                       \
        return result;                                                                             \
    }

#else

#define FLOAT_OPERATION(name, operator, mnemonic)                                                  \
    KERNEL vec name(vec a, vec x)                                                                  \
    {                                                                                              \
        return choose((float_vec)a != (float_vec)a, a | I4_QUIET_BIT,                              \
                      (vec)((float_vec)a operator(float_vec) x));                                  \
    }

#endif

FLOAT_OPERATION(float_add, +, "vaddpd")
FLOAT_OPERATION(float_subtract, -, "vsubpd")
FLOAT_OPERATION(float_multiply, *, "vmulpd")
FLOAT_OPERATION(float_divide, /, "vdivpd")

#endif
