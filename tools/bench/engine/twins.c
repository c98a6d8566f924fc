/* Each twin follows its array program's algorithm, so that the answers are the same to the bit, but
 * in loops that a compiler can vectorise and with no registers or masks to keep. */
#include "twins.h"

#include <stdbool.h>
#include <string.h>

#include "base/array.h"

static double *floats(const struct bench_array *array, size_t row)
{
    return (double *)array->rows + row * array->stride;
}

static uint64_t *words(const struct bench_array *array, size_t row)
{
    return (uint64_t *)array->rows + row * array->stride;
}

/* Keeps the compiler from merging passes that give the same result. */
static void end_pass(void)
{
    __asm__ volatile("" ::: "memory");
}

static void exchange(double **a, double **b)
{
    double *old = *a;
    *a = *b;
    *b = old;
}

static void horner(size_t n, const double *restrict x, double *restrict y)
{
    for (size_t i = 0; i < n; i++) {
        double sum = 0.5;
        for (int k = 0; k < 8; k++)
            sum = sum * x[i] + 1.0 / (k + 1);
        y[i] = sum;
    }
}

static void polynomial(const struct bench_array *array, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass())
        for (size_t row = 0; row < 4; row++)
            horner(array->pes, floats(array, 4 + row), floats(array, row));
}

static void relax_line(size_t width, const double *restrict up, const double *restrict line,
                       const double *restrict down, double *restrict to)
{
    const size_t last = width - 1;
    to[0] = (up[0] + down[0] + line[last] + line[1]) * 0.25;
    for (size_t i = 1; i < last; i++)
        to[i] = (up[i] + down[i] + line[i - 1] + line[i + 1]) * 0.25;
    to[last] = (up[last] + down[last] + line[last - 1] + line[0]) * 0.25;
}

static void relax(size_t n, size_t width, const double *restrict from, double *restrict to)
{
    for (size_t start = 0; start < n; start += width)
        relax_line(width, from + ((start - width) & (n - 1)), from + start,
                   from + ((start + width) & (n - 1)), to + start);
}

static void stencil(const struct bench_array *array, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++) {
        relax(array->pes, array->width, floats(array, 0), floats(array, 1));
        relax(array->pes, array->width, floats(array, 1), floats(array, 0));
    }
}

static void sweep(const struct bench_array *array, size_t passes)
{
    for (size_t half = 0; half < 2 * passes; half++) {
        const size_t from = half % 2 * 16;
        for (size_t row = 1; row < 15; row++)
            relax_line(array->pes, floats(array, from + row - 1), floats(array, from + row),
                       floats(array, from + row + 1), floats(array, 16 - from + row));
    }
}

static void add_multiple(size_t n, double a, const double *restrict b, double *restrict c)
{
    for (size_t i = 0; i < n; i++)
        c[i] += a * b[i];
}

static void matmul(const struct bench_array *array, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        for (size_t row = 0; row < 16; row++) {
            memset(floats(array, row), 0, array->pes * sizeof(double));
            for (size_t k = 0; k < 16; k++)
                add_multiple(array->pes, floats(array, 16 + row)[k], floats(array, 32 + k),
                             floats(array, row));
        }
    }
}

static bool iterate(size_t n, double *restrict count, double *restrict x, double *restrict y,
                    const double *restrict cx, const double *restrict cy)
{
    uint64_t any = 0;
    for (size_t i = 0; i < n; i++) {
        const double xx = x[i] * x[i];
        const double yy = y[i] * y[i];
        if (xx + yy < 4) {
            y[i] = (x[i] + x[i]) * y[i] + cy[i];
            x[i] = xx - yy + cx[i];
            count[i]++;
        }
        any |= xx + yy < 4;
    }
    return any;
}

static void masked(const struct bench_array *array, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        for (size_t row = 0; row < 3; row++)
            memset(floats(array, row), 0, array->pes * sizeof(double));
        for (int step = 0; step < 32; step++)
            if (!iterate(array->pes, floats(array, 0), floats(array, 1), floats(array, 2),
                         floats(array, 3), floats(array, 4)))
                break;
    }
}

static void add_shifted(size_t n, size_t distance, const double *restrict from, double *restrict to)
{
    for (size_t i = 0; i < distance; i++)
        to[i] = from[i];
    for (size_t i = distance; i < n; i++)
        to[i] = from[i] + from[i - distance];
}

/* The steps are even in number, so the last one writes the result. */
static void scan(const struct bench_array *array, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        double *from = floats(array, 0);
        double *to = array->spare;
        for (size_t distance = 1; distance < array->pes; distance *= 2, exchange(&from, &to))
            add_shifted(array->pes, distance, distance == 1 ? floats(array, 1) : from, to);
    }
}

static void order(size_t n, double *restrict low, double *restrict high)
{
    for (size_t i = 0; i < n; i++) {
        const double a = low[i];
        const double b = high[i];
        low[i] = a < b ? a : b;
        high[i] = a > b ? a : b;
    }
}

static void bitonic(const struct bench_array *array, size_t passes)
{
    double *keys = floats(array, 0);
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        memcpy(keys, floats(array, 1), array->pes * sizeof *keys);
        for (size_t run = 2; run <= array->pes; run *= 2)
            for (size_t gap = run / 2; gap > 0; gap /= 2)
                for (size_t i = 0; i < array->pes; i += 2 * gap)
                    order(gap, keys + i + (i & run ? gap : 0), keys + i + (i & run ? 0 : gap));
    }
}

static void butterflies(size_t gap, double *restrict re, double *restrict im,
                        double *restrict upper_re, double *restrict upper_im,
                        const double *restrict cosine, const double *restrict sine)
{
    for (size_t i = 0; i < gap; i++) {
        const double x = re[i] - upper_re[i];
        const double y = im[i] - upper_im[i];
        re[i] += upper_re[i];
        im[i] += upper_im[i];
        upper_re[i] = x * cosine[i] - y * sine[i];
        upper_im[i] = y * cosine[i] + x * sine[i];
    }
}

static void fft(const struct bench_array *array, size_t passes)
{
    const size_t stages = (size_t)__builtin_ctzll(array->pes);
    double *re = floats(array, 0);
    double *im = floats(array, 1);
    for (size_t pass = 0; pass < passes; pass++, end_pass()) {
        memcpy(re, floats(array, 2), array->pes * sizeof *re);
        memset(im, 0, array->pes * sizeof *im);
        for (size_t stage = stages, gap = array->pes / 2; stage-- > 0; gap /= 2)
            for (size_t i = 0; i < array->pes; i += 2 * gap)
                butterflies(gap, re + i, im + i, re + i + gap, im + i + gap,
                            floats(array, 3 + stages + stage) + gap,
                            floats(array, 3 + 2 * stages + stage) + gap);
    }
}

static void add_threes(size_t width, const uint64_t *restrict cells, uint64_t *restrict threes)
{
    const size_t last = width - 1;
    threes[0] = cells[last] + cells[0] + cells[1];
    for (size_t i = 1; i < last; i++)
        threes[i] = cells[i - 1] + cells[i] + cells[i + 1];
    threes[last] = cells[last - 1] + cells[last] + cells[0];
}

static void apply_rule(size_t width, const uint64_t *restrict up, const uint64_t *restrict level,
                       const uint64_t *restrict down, uint64_t *restrict cells)
{
    for (size_t i = 0; i < width; i++)
        cells[i] = ((up[i] + level[i] + down[i] - cells[i]) | cells[i]) == 3;
}

static void life(const struct bench_array *array, size_t passes)
{
    const size_t n = array->pes;
    const size_t width = array->width;
    uint64_t *cells = words(array, 0);
    uint64_t *threes = array->spare;
    for (size_t pass = 0; pass < passes; pass++) {
        for (size_t i = 0; i < n; i += width)
            add_threes(width, cells + i, threes + i);
        for (size_t i = 0; i < n; i += width)
            apply_rule(width, threes + ((i - width) & (n - 1)), threes + i,
                       threes + ((i + width) & (n - 1)), cells + i);
    }
}

static void add_partners(size_t n, double *restrict sums, uint64_t *restrict from,
                         const double *restrict x)
{
    for (size_t i = 0; i < n; i++) {
        from[i] = (from[i] * 5 + 1) & (n - 1);
        sums[i] += x[from[i]];
    }
}

static void gather(const struct bench_array *array, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass())
        add_partners(array->pes, floats(array, 0), words(array, 1), floats(array, 2));
}

static void count_draws(size_t n, size_t stride, uint64_t *restrict bins, uint64_t *restrict seeds)
{
    for (size_t i = 0; i < n; i++) {
        seeds[i] = seeds[i] * 6364136223846793005U + 1442695040888963407U;
        bins[(seeds[i] >> 61) * stride + i]++;
    }
}

static void histogram(const struct bench_array *array, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass())
        count_draws(array->pes, array->stride, words(array, 0), words(array, 8));
}

static void hash_draws(size_t n, uint64_t *restrict hashes, uint64_t *restrict seeds)
{
    for (size_t i = 0; i < n; i++) {
        seeds[i] = (uint64_t)((int64_t)(seeds[i] * 48271) % 2147483647);
        const uint64_t mixed = (seeds[i] ^ hashes[i]) * 1099511628211U;
        hashes[i] = mixed >> 29 ^ mixed;
    }
}

static void integer(const struct bench_array *array, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++, end_pass())
        hash_draws(array->pes, words(array, 0), words(array, 1));
}

static void control(const struct bench_array *array, size_t passes)
{
    const size_t n = array->pes;
    uint64_t *sums = words(array, 0);
    uint64_t state = 88172645463325252U;
    for (size_t pass = 0; pass < passes; pass++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        if (state % 4 == 0)
            for (size_t i = 0; i < n; i++)
                sums[i] += state;
    }
}

const struct bench_kernel bench_kernels[] = {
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
};
const size_t bench_kernel_count = I4_COUNT(bench_kernels);
