/* The few things that differ between instruction sets. The file that includes this defines LANES,
 * the words in a vector: 8 for AVX-512, 4 for AVX2, and 2 for any host. Everything else is written
 * with the compiler's generic vectors. */
#ifndef I4_ENGINE_INTERP_VECTOR_H
#define I4_ENGINE_INTERP_VECTOR_H

#if defined(__SSE2__) && !defined(__wasm__)
#define X86 1
#include <immintrin.h>
#else
#define X86 0
#endif
#if defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#include "engine/fast.h"
#include "machine/arithmetic.h"

/* With sanitizers, inlining gains little and makes the code very large. */
#if defined(__OPTIMIZE__) && !I4_SANITIZED
#define KERNEL static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define KERNEL static inline
#define UNROLLED
#endif

typedef uint64_t vec __attribute__((vector_size(LANES * 8)));
typedef int64_t signed_vec __attribute__((vector_size(LANES * 8)));
typedef double float_vec __attribute__((vector_size(LANES * 8)));

/* A vector at any word's address. Unlike memcpy, a store through it cannot change a pointer. */
typedef vec unaligned_vec __attribute__((aligned(8)));

KERNEL vec load(const uint64_t *words)
{
    return *(const unaligned_vec *)words;
}

KERNEL void store(uint64_t *words, vec value)
{
    *(unaligned_vec *)words = value;
}

KERNEL vec splat(uint64_t word)
{
    return (vec){0} + word;
}

KERNEL vec lane_numbers(void)
{
    static const uint64_t numbers[I4_MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load(numbers);
}

KERNEL uint64_t or_of_lanes(vec value)
{
    uint64_t word = 0;
    for (int lane = 0; lane < LANES; lane++)
        word |= value[lane];
    return word;
}

/* `where` is the result of a comparison. */
KERNEL vec choose(signed_vec where, vec chosen, vec other)
{
    return ((vec)where & chosen) | (~(vec)where & other);
}

/* Each section has these:
 *
 *     GATHER            the vector word(0), word(1), …; plain loads beat most gather instructions
 *     blend             `chosen` in the lanes that `mask` names from bit `pe` on, else `other`
 *     sign_bits         the sign bit of each lane, packed
 *     pick_one          the lanes of a vector in memory that `picks` names (not for two lanes)
 *     pick_two          the same from two vectors
 *     multiply_halves   the 64-bit products of the lanes' low 32 bits
 *     square_root */

#if LANES == 8

#define GATHER(word) ((vec){word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)})

KERNEL vec blend(uint64_t mask, size_t pe, vec chosen, vec other)
{
    return (vec)_mm512_mask_mov_epi64((__m512i)other, (__mmask8)(mask >> pe), (__m512i)chosen);
}

KERNEL uint64_t sign_bits(vec a)
{
    return _mm512_movepi64_mask((__m512i)a);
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

KERNEL vec multiply_halves(vec a, vec x)
{
    return (vec)_mm512_mul_epu32((__m512i)a, (__m512i)x);
}

KERNEL float_vec square_root(float_vec a)
{
    return _mm512_sqrt_pd(a);
}

#elif LANES == 4

#define GATHER(word) ((vec){word(0), word(1), word(2), word(3)})

KERNEL vec blend_by_sign(vec signs, vec chosen, vec other)
{
    return (vec)_mm256_blendv_pd((__m256d)other, (__m256d)chosen, (__m256d)signs);
}

KERNEL vec blend(uint64_t mask, size_t pe, vec chosen, vec other)
{
    return blend_by_sign(splat(mask >> pe) << (63 - lane_numbers()), chosen, other);
}

KERNEL uint64_t sign_bits(vec a)
{
    return (unsigned)_mm256_movemask_pd((__m256d)a);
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

KERNEL vec multiply_halves(vec a, vec x)
{
    return (vec)_mm256_mul_epu32((__m256i)a, (__m256i)x);
}

KERNEL float_vec square_root(float_vec a)
{
    return _mm256_sqrt_pd(a);
}

#else /* two lanes */

#define GATHER(word) ((vec){word(0), word(1)})

/* One look-up serves two vectors. */
KERNEL vec blend(uint64_t mask, size_t pe, vec chosen, vec other)
{
#define ROW(bits)                                                                                  \
    {                                                                                              \
        {-((bits)&1), -((bits) >> 1 & 1)},                                                         \
        {                                                                                          \
            -((bits) >> 2 & 1), -((bits) >> 3)                                                     \
        }                                                                                          \
    }
#define ROWS(bits) ROW(bits), ROW((bits) + 1), ROW((bits) + 2), ROW((bits) + 3)
    static const signed_vec masks[16][2] = {ROWS(0), ROWS(4), ROWS(8), ROWS(12)};
#undef ROWS
#undef ROW
    return choose(masks[mask >> (pe & ~(size_t)3) & 15][pe / 2 % 2], chosen, other);
}

#if X86 /* SSE2 */

KERNEL uint64_t sign_bits(vec a)
{
    return (unsigned)_mm_movemask_pd((__m128d)a);
}

KERNEL vec multiply_halves(vec a, vec x)
{
    return (vec)_mm_mul_epu32((__m128i)a, (__m128i)x);
}

KERNEL float_vec square_root(float_vec a)
{
    return _mm_sqrt_pd(a);
}

#elif defined(__aarch64__) /* NEON */

KERNEL uint64_t sign_bits(vec a)
{
    return vaddvq_u64((uint64x2_t)(a >> 63 << lane_numbers()));
}

KERNEL vec multiply_halves(vec a, vec x)
{
    return (vec)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)x));
}

KERNEL float_vec square_root(float_vec a)
{
    return (float_vec)vsqrtq_f64((float64x2_t)a);
}

#elif defined(__wasm_simd128__)

KERNEL uint64_t sign_bits(vec a)
{
    return (uint64_t)wasm_i64x2_bitmask((v128_t)a);
}

KERNEL vec multiply_halves(vec a, vec x)
{
    return (vec)wasm_u64x2_extmul_low_u32x4(wasm_i32x4_shuffle((v128_t)a, (v128_t)a, 0, 2, 0, 2),
                                            wasm_i32x4_shuffle((v128_t)x, (v128_t)x, 0, 2, 0, 2));
}

KERNEL float_vec square_root(float_vec a)
{
    return (float_vec)wasm_f64x2_sqrt((v128_t)a);
}

#else /* plain C */

KERNEL uint64_t sign_bits(vec a)
{
    return a[0] >> 63 | a[1] >> 63 << 1;
}

KERNEL vec multiply_halves(vec a, vec x)
{
    return (a & UINT32_MAX) * (x & UINT32_MAX);
}

KERNEL float_vec square_root(float_vec a)
{
    return (float_vec){sqrt(a[0]), sqrt(a[1])};
}

#endif
#endif

/* Comparisons of words, of which only the sign bit counts. SSE2 has none for 64 bits. */
#if X86 && !defined(__SSE4_2__)

KERNEL vec sign_if_less(vec a, vec x)
{
    return (a - x) ^ ((a ^ x) & ((a - x) ^ a));
}

KERNEL vec sign_if_equal(vec a, vec x)
{
    return ~(a ^ x) & ((a ^ x) - 1);
}

#else

KERNEL vec sign_if_less(vec a, vec x)
{
    return (vec)((signed_vec)a < (signed_vec)x);
}

KERNEL vec sign_if_equal(vec a, vec x)
{
    return (vec)(a == x);
}

#endif

/* Of two NaNs, RGA's is the result, as in i4_float_result. x86 keeps its first operand's, and only
 * assembly stops a compiler from swapping the operands. Other hosts first look for NaNs in RGA. */
#if X86 && defined(__AVX__)
#define KEEPS_FIRST_NAN 1
#define FLOAT_RESULT(a, operator, mnemonic, x)                                                     \
    __asm__("v" mnemonic " %2, %1, %0" : "=v"(a) : "v"(a), "v"(x))
#elif X86 && defined(__x86_64__)
#define KEEPS_FIRST_NAN 1
#define FLOAT_RESULT(a, operator, mnemonic, x) __asm__(mnemonic " %1, %0" : "+x"(a) : "x"(x))
#else
#define KEEPS_FIRST_NAN 0
#define FLOAT_RESULT(a, operator, mnemonic, x) (a) = (vec)((float_vec)(a) operator(float_vec)(x))
#endif

#define FLOAT_OPERATION(name, operator, mnemonic)                                                  \
    KERNEL vec name(vec a, vec x)                                                                  \
    {                                                                                              \
        FLOAT_RESULT(a, operator, mnemonic, x);                                                    \
        return a;                                                                                  \
    }

FLOAT_OPERATION(float_add, +, "addpd")
FLOAT_OPERATION(float_subtract, -, "subpd")
FLOAT_OPERATION(float_multiply, *, "mulpd")
FLOAT_OPERATION(float_divide, /, "divpd")

#endif
