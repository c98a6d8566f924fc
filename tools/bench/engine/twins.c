/* Each twin makes the same passes over the data as its array program, and gets the same bits.
 * Within that it is what a performance engineer would write: explicit vectors, constant sizes, sums
 * kept in registers, and no masks or counters. Define PES, WIDTH, STRIDE and TWINS, the variable's
 * name. */
#include "twins.h"

#include <stdbool.h>

#if defined(__SSE2__) && !defined(__wasm__)
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define LANES 8
#define X86(name, type, a, b) _mm512_##name((__m512##type)(a), (__m512##type)(b))
#elif defined(__AVX2__)
#define LANES 4
#define X86(name, type, a, b) _mm256_##name((__m256##type)(a), (__m256##type)(b))
#elif defined(__SSE2__) && !defined(__wasm__)
#define LANES 2
#define X86(name, type, a, b) _mm_##name((__m128##type)(a), (__m128##type)(b))
#else
#define LANES 2
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef double floats __attribute__((vector_size(LANES * 8), may_alias));
typedef uint64_t words __attribute__((vector_size(LANES * 8), may_alias));

/* In vectors: the array, a line of the grid, a row of memory, and a block of registers. */
enum { N = PES / LANES, W = WIDTH / LANES, ROW = STRIDE / LANES, BLOCK = 8 };
enum { HEIGHT = PES / WIDTH };

/* Keeps the compiler from merging passes that give the same result. */
INLINE void end_pass(void)
{
    __asm__ volatile("" ::: "memory");
}

INLINE floats *row_of(uint64_t *rows, size_t row)
{
    return (floats *)rows + row * ROW;
}

INLINE words lane_numbers(void)
{
    static const _Alignas(64) uint64_t numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    return *(const words *)numbers;
}

/* The lanes of a and then b that `picks` names. */
INLINE floats pick(floats a, floats b, words picks)
{
#if defined(__clang__)
    floats result = a;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = picks[lane] < LANES ? a[picks[lane]] : b[picks[lane] - LANES];
    return result;
#else
    return __builtin_shuffle(a, b, picks);
#endif
}

INLINE floats choose(words where, floats chosen, floats other)
{
    return (floats)((where & (words)chosen) | (~where & (words)other));
}

#ifdef X86
#define MIN(a, b) X86(min_pd, d, a, b)
#define MAX(a, b) X86(max_pd, d, a, b)
#define MULTIPLY_HALVES(a, b) ((words)X86(mul_epu32, i, a, b))
#else
#define MIN(a, b) choose((words)((a) < (b)), a, b)
#define MAX(a, b) choose((words)((a) > (b)), a, b)
#define MULTIPLY_HALVES(a, b) ((a) * (b))
#endif

/* The neighbours of vector x, in a line of `length` vectors whose ends are joined. */
INLINE floats left_of(const floats *line, size_t x, size_t length)
{
    return pick(line[(x + length - 1) % length], line[x], lane_numbers() + LANES - 1);
}

INLINE floats right_of(const floats *line, size_t x, size_t length)
{
    return pick(line[x], line[(x + 1) % length], lane_numbers() + 1);
}

/* For a short row, the compiler's own memcpy and memset are slow to start. */
INLINE void set_row(floats *restrict row, const floats *restrict from, bool copies)
{
    UNROLLED
    for (size_t i = 0; i < N; i++) {
        row[i] = copies ? from[i] : (floats){0};
        __asm__("");
    }
}

static void polynomial(uint64_t *rows, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        for (size_t row = 0; row < 4; row++) {
            for (size_t i = 0; i < N; i += BLOCK) {
                const floats *x = row_of(rows, 4 + row) + i;
                floats sums[BLOCK];
                UNROLLED
                for (int k = 0; k < 8; k++) {
                    UNROLLED
                    for (size_t j = 0; j < BLOCK; j++)
                        sums[j] = (k ? sums[j] * x[j] : 0.5 * x[j]) + 1.0 / (k + 1);
                }
                UNROLLED
                for (size_t j = 0; j < BLOCK; j++)
                    row_of(rows, row)[i + j] = sums[j];
            }
        }
    }
}

INLINE void relax_line(size_t length, const floats *restrict up, const floats *restrict line,
                       const floats *restrict down, floats *restrict to)
{
    floats previous = line[length - 1];
    UNROLLED
    for (size_t x = 0; x < length; x++) {
        const floats left = pick(previous, line[x], lane_numbers() + LANES - 1);
        previous = line[x];
        to[x] = (up[x] + down[x] + left + right_of(line, x, length)) * 0.25;
    }
}

INLINE void relax(const floats *restrict from, floats *restrict to)
{
#pragma GCC unroll 8
    for (size_t y = 0; y < HEIGHT; y++)
        relax_line(W, from + (y + HEIGHT - 1) % HEIGHT * W, from + y * W,
                   from + (y + 1) % HEIGHT * W, to + y * W);
}

static void stencil(uint64_t *rows, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++) {
        relax(row_of(rows, 0), row_of(rows, 1));
        relax(row_of(rows, 1), row_of(rows, 0));
    }
}

static void sweep(uint64_t *rows, size_t passes)
{
    for (size_t half = 0; half < 2 * passes; half++) {
        const size_t from = half % 2 * 16;
        for (size_t row = 1; row < 15; row++)
            relax_line(N, row_of(rows, from + row - 1), row_of(rows, from + row),
                       row_of(rows, from + row + 1), row_of(rows, 16 - from + row));
    }
}

static void matmul(uint64_t *rows, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        for (size_t i = 0; i < N; i += BLOCK) {
            for (size_t row = 0; row < 16; row++) {
                floats sums[BLOCK] = {{0}};
                for (size_t k = 0; k < 16; k++) {
                    const double a = row_of(rows, 16 + row)[k / LANES][k % LANES];
                    UNROLLED
                    for (size_t j = 0; j < BLOCK; j++)
                        sums[j] += a * row_of(rows, 32 + k)[i + j];
                }
                UNROLLED
                for (size_t j = 0; j < BLOCK; j++)
                    row_of(rows, row)[i + j] = sums[j];
            }
        }
    }
}

INLINE bool iterate(floats *restrict count, floats *restrict x, floats *restrict y,
                    const floats *restrict cx, const floats *restrict cy)
{
    words any = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < N; i++) {
        const floats xx = x[i] * x[i];
        const floats yy = y[i] * y[i];
        const words inside = (words)(xx + yy < 4);
        y[i] = choose(inside, (x[i] + x[i]) * y[i] + cy[i], y[i]);
        x[i] = choose(inside, xx - yy + cx[i], x[i]);
        count[i] += (floats)(inside & (words)((floats){0} + 1));
        any |= inside;
    }
    uint64_t found = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        found |= any[lane];
    return found != 0;
}

static void masked(uint64_t *rows, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        for (size_t row = 0; row < 3; row++)
            set_row(row_of(rows, row), NULL, false);
        for (int step = 0; step < 32; step++)
            if (!iterate(row_of(rows, 0), row_of(rows, 1), row_of(rows, 2), row_of(rows, 3),
                         row_of(rows, 4)))
                break;
    }
}

/* It goes downwards, and so can work in place. */
INLINE void add_shifted(size_t distance, const floats *from, floats *to)
{
    const size_t whole = distance / LANES;
    const size_t count = N - (whole ? whole : 1);
    UNROLLED
    for (size_t done = 1; done <= count; done++) {
        const size_t i = N - done;
        to[i] = from[i] + (whole ? from[i - whole]
                                 : pick(from[i - 1], from[i], lane_numbers() + LANES - distance));
    }
    if (!whole)
        to[0] = from[0] + pick((floats){0}, from[0], lane_numbers() + LANES - distance);
}

static void scan(uint64_t *rows, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        UNROLLED
        for (int step = 0; step < __builtin_ctz(PES); step++)
            add_shifted((size_t)1 << step, row_of(rows, step == 0), row_of(rows, 0));
    }
}

/* The steps of a merge whose partners lie within one vector. */
INLINE floats merge_lanes(floats a, size_t run, bool falls)
{
    UNROLLED
    for (size_t gap = LANES / 2; gap > 0; gap /= 2) {
        const words lanes = lane_numbers();
        const words upper = (words)((lanes & gap) != 0) ^ (words)((lanes & run) != 0);
        const floats b = pick(a, a, lanes ^ gap);
        if (gap < run)
            a = pick(MIN(a, b), MAX(a, b), lanes + ((falls ? ~upper : upper) & LANES));
    }
    return a;
}

/* A run of `length` vectors. */
INLINE void merge(floats *keys, size_t length, size_t run, bool falls)
{
    for (size_t gap = length / 2; gap > 1; gap /= 2) {
        for (size_t i = 0; i < length; i += 2 * gap) {
            for (size_t j = i; j < i + gap; j++) {
                const floats a = keys[j];
                const floats b = keys[j + gap];
                keys[j] = falls ? MAX(a, b) : MIN(a, b);
                keys[j + gap] = falls ? MIN(a, b) : MAX(a, b);
            }
        }
    }
    for (size_t i = 0; i + 1 < length; i += 2) {
        const floats a = keys[i];
        const floats b = keys[i + 1];
        keys[i] = merge_lanes(falls ? MAX(a, b) : MIN(a, b), run, falls);
        keys[i + 1] = merge_lanes(falls ? MIN(a, b) : MAX(a, b), run, falls);
    }
    if (length == 1)
        keys[0] = merge_lanes(keys[0], run, falls);
}

static void bitonic(uint64_t *rows, size_t passes)
{
    floats *keys = row_of(rows, 0);
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        set_row(keys, row_of(rows, 1), true);
        UNROLLED
        for (int stage = 1; stage <= __builtin_ctz(PES); stage++) {
            const size_t run = (size_t)1 << stage;
            const size_t length = run < LANES ? 1 : run / LANES;
            for (size_t i = 0; i < N; i += 2 * length) {
                merge(keys + i, length, run, false);
                if (run < PES)
                    merge(keys + i + length, length, run, run >= LANES);
            }
        }
    }
}

enum { STAGES = __builtin_ctz(PES), SIGNS = 3, COSINES = 3 + STAGES, SINES = 3 + 2 * STAGES };

INLINE void butterflies(size_t gap, floats *restrict re, floats *restrict im,
                        const floats *restrict cosine, const floats *restrict sine)
{
    for (size_t i = 0; i < gap; i++) {
        const floats x = re[i] - re[i + gap];
        const floats y = im[i] - im[i + gap];
        re[i] += re[i + gap];
        im[i] += im[i + gap];
        re[i + gap] = x * cosine[i] - y * sine[i];
        im[i + gap] = y * cosine[i] + x * sine[i];
    }
}

/* The last stages, whose partners lie within one vector. */
INLINE void butterflies_in_lanes(uint64_t *rows, floats *restrict re, floats *restrict im)
{
    floats a = *re;
    floats b = *im;
    UNROLLED
    for (size_t stage = (size_t)__builtin_ctz(LANES); stage-- > 0;) {
        const words partners = lane_numbers() ^ 1U << stage;
        const floats x = a * *row_of(rows, SIGNS + stage) + pick(a, a, partners);
        const floats y = b * *row_of(rows, SIGNS + stage) + pick(b, b, partners);
        const floats cosine = *row_of(rows, COSINES + stage);
        const floats sine = *row_of(rows, SINES + stage);
        a = x;
        b = y;
        if (stage > 0) {
            a = x * cosine - y * sine;
            b = y * cosine + x * sine;
        }
    }
    *re = a;
    *im = b;
}

static void fft(uint64_t *rows, size_t passes)
{
    floats *re = row_of(rows, 0);
    floats *im = row_of(rows, 1);
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        set_row(re, row_of(rows, 2), true);
        set_row(im, NULL, false);
        UNROLLED
        for (size_t stage = STAGES - 1; stage >= (size_t)__builtin_ctz(LANES); stage--) {
            const size_t gap = ((size_t)1 << stage) / LANES;
            for (size_t i = 0; i < N; i += 2 * gap)
                butterflies(gap, re + i, im + i, row_of(rows, COSINES + stage) + gap,
                            row_of(rows, SINES + stage) + gap);
        }
        for (size_t i = 0; i < N; i++)
            butterflies_in_lanes(rows, re + i, im + i);
    }
}

INLINE void generation(floats *restrict cells, words *restrict threes)
{
#pragma GCC unroll 8
    for (size_t y = 0; y < HEIGHT; y++) {
        const floats *line = cells + y * W;
        UNROLLED
        for (size_t x = 0; x < W; x++)
            threes[y * W + x] =
                (words)left_of(line, x, W) + (words)line[x] + (words)right_of(line, x, W);
    }
#pragma GCC unroll 8
    for (size_t y = 0; y < HEIGHT; y++) {
        UNROLLED
        for (size_t x = 0; x < W; x++) {
            const words cell = (words)cells[y * W + x];
            const words count = threes[(y + HEIGHT - 1) % HEIGHT * W + x] + threes[y * W + x] +
                                threes[(y + 1) % HEIGHT * W + x] - cell;
            cells[y * W + x] = (floats)((((count | cell) ^ 3) - 1) >> 63);
        }
    }
}

static void life(uint64_t *rows, size_t passes)
{
    words threes[PES <= 1024 ? N : 1];
    for (size_t pass = 0; pass < passes; pass++)
        generation(row_of(rows, 0), PES <= 1024 ? threes : (words *)row_of(rows, 1));
}

static void gather(uint64_t *rows, size_t passes)
{
    floats *restrict sums = row_of(rows, 0);
    words *restrict from = (words *)row_of(rows, 1);
    const double *restrict x = (const double *)row_of(rows, 2);
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
#pragma GCC unroll 4
        for (size_t i = 0; i < N; i++) {
            const words partners = from[i] = (from[i] * 5 + 1) & (PES - 1);
            floats terms = {0};
            UNROLLED
            for (int lane = 0; lane < LANES; lane++)
                terms[lane] = x[partners[lane]];
            sums[i] += terms;
        }
    }
}

static void histogram(uint64_t *rows, size_t passes)
{
    uint64_t *restrict bins = rows;
    uint64_t *restrict seeds = rows + (size_t)8 * STRIDE;
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
#pragma GCC unroll 8
        for (size_t i = 0; i < PES; i++) {
            seeds[i] = seeds[i] * 6364136223846793005U + 1442695040888963407U;
            bins[(seeds[i] >> 61) * STRIDE + i]++;
        }
    }
}

/* It knows that the modulus is 2³¹ − 1, and that the seeds are below it. */
static void integer(uint64_t *rows, size_t passes)
{
    words *restrict hashes = (words *)row_of(rows, 0);
    words *restrict seeds = (words *)row_of(rows, 1);
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
#pragma GCC unroll 4
        for (size_t i = 0; i < N; i++) {
            const words product = MULTIPLY_HALVES(seeds[i], (words){0} + 48271);
            const words rest = (product & INT32_MAX) + (product >> 31);
            seeds[i] = (rest & INT32_MAX) + (rest >> 31);
            const words mixed = (seeds[i] ^ hashes[i]) * 1099511628211U;
            hashes[i] = mixed >> 29 ^ mixed;
        }
    }
}

INLINE void add_to_all(words *sums, const uint64_t *terms, size_t count)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < N; i += BLOCK) {
        words block[BLOCK];
        UNROLLED
        for (size_t j = 0; j < BLOCK; j++)
            block[j] = sums[i + j];
        for (size_t k = 0; k < count; k++) {
            UNROLLED
            for (size_t j = 0; j < BLOCK; j++)
                block[j] += terms[k];
        }
        UNROLLED
        for (size_t j = 0; j < BLOCK; j++)
            sums[i + j] = block[j];
    }
}

/* Where the sums outgrow the first cache, it adds many numbers in one pass, as the engine does. */
static void control(uint64_t *rows, size_t passes)
{
    enum { BATCH = PES > 1024 ? 64 : 1 };
    uint64_t terms[BATCH];
    size_t count = 0;
    uint64_t state = 88172645463325252U;
    for (size_t pass = 0; pass < passes; pass++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        if (state % 4 != 0)
            continue;
        terms[count++] = state;
        if (count == BATCH) {
            add_to_all((words *)row_of(rows, 0), terms, BATCH);
            count = 0;
        }
    }
    if (count > 0)
        add_to_all((words *)row_of(rows, 0), terms, count);
}

const struct bench_twins TWINS = {
    WIDTH,
    STRIDE,
    {
        {"polynomial", polynomial, 4, NULL},
        {"stencil", stencil, 2, NULL},
        {"sweep", sweep, 32, NULL},
        {"matmul", matmul, 16, NULL},
        {"masked", masked, 3, NULL},
        {"scan", scan, 1, NULL},
        {"bitonic", bitonic, 1, NULL},
        {"fft", fft, 2, NULL},
        {"life", life, 1, NULL},
        {"gather", gather, 2, "hop=0"},
        {"histogram", histogram, 9, NULL},
        {"integer", integer, 2, NULL},
        {"control", control, 1, NULL},
    },
};
