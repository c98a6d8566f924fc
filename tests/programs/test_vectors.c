/* The programs that work on a list of numbers. */
#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "example.h"

static const unsigned any_sizes[] = {1, 2, 3, 7, 8, 64, 100, 129};
static const unsigned powers_of_two[] = {2, 4, 8, 64, 256};

static void check_sum(unsigned pes, int cubes)
{
    struct test_program example = example_start("sum", "pes=%u define=CUBES=%d", pes, cubes);
    double x[MAX_VALUES];
    double sum = 0;
    example_randomize(&example, "X", x, pes, -999, 999);
    for (unsigned i = 0; i < pes; i++)
        sum += x[i];
    example_finish(&example);
    example_expect(&example, "ACAR0:float", &sum, 1, 0);
    test_close(&example);
}

static void sum_counts_each_number_once(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(any_sizes); i++)
        check_sum(any_sizes[i], 0);
    for (size_t i = 0; i < I4_COUNT(powers_of_two); i++)
        check_sum(powers_of_two[i], 1);
}

static void maximum_of_negative_numbers_is_found_with_its_first_place(void **state)
{
    (void)state;
    for (size_t size = 0; size < I4_COUNT(any_sizes); size++) {
        const unsigned pes = any_sizes[size];
        struct test_program example = example_start("maximum", "pes=%u", pes);
        double x[MAX_VALUES];
        unsigned best = 0;
        example_randomize(&example, "X", x, pes, -40, -1);
        for (unsigned i = 0; i < pes; i++)
            best = x[i] > x[best] ? i : best;
        example_finish(&example);
        example_expect(&example, "ACAR0:float", &x[best], 1, 0);
        assert_int_equal(test_word(&example, "ACAR1", 0), best);
        test_close(&example);
    }
}

static void dot_product_covers_every_row(void **state)
{
    (void)state;
    for (size_t size = 0; size < I4_COUNT(any_sizes); size++) {
        const unsigned rows = 1 + size % 4;
        const unsigned terms = rows * any_sizes[size];
        struct test_program example =
            example_start("dot_product", "pes=%u define=ROWS=%u", any_sizes[size], rows);
        double x[MAX_VALUES];
        double y[MAX_VALUES];
        double sum = 0;
        example_randomize(&example, "X", x, terms, -99, 99);
        example_randomize(&example, "Y", y, terms, -99, 99);
        for (unsigned i = 0; i < terms; i++)
            sum += x[i] * y[i];
        example_finish(&example);
        example_expect(&example, "ACAR0:float", &sum, 1, 0);
        test_close(&example);
    }
}

static void prefix_sum_gives_running_totals(void **state)
{
    (void)state;
    for (size_t size = 0; size < I4_COUNT(any_sizes); size++) {
        const unsigned pes = any_sizes[size];
        struct test_program example = example_start("prefix_sum", "pes=%u", pes);
        double x[MAX_VALUES];
        example_randomize(&example, "X", x, pes, -999, 999);
        for (unsigned i = 1; i < pes; i++)
            x[i] += x[i - 1];
        example_finish(&example);
        example_expect(&example, "TOTALS", x, pes, 0);
        test_close(&example);
    }
}

static void pack_keeps_the_positive_numbers_in_order(void **state)
{
    (void)state;
    for (size_t size = 0; size < I4_COUNT(any_sizes); size++) {
        const unsigned pes = any_sizes[size];
        struct test_program example = example_start("pack", "pes=%u", pes);
        double x[MAX_VALUES];
        double packed[MAX_VALUES] = {0};
        unsigned kept = 0;
        example_randomize(&example, "X", x, pes, -9, 9);
        for (unsigned i = 0; i < pes; i++)
            if (x[i] > 0)
                packed[kept++] = x[i];
        example_finish(&example);
        example_expect(&example, "PACKED", packed, pes, 0);
        assert_int_equal(test_word(&example, "ACAR0", 0), kept);
        test_close(&example);
    }
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void check_sort(const char *name, unsigned pes)
{
    struct test_program example = example_start(name, "pes=%u", pes);
    double x[MAX_VALUES];
    example_randomize(&example, "X", x, pes, -50, 50);
    qsort(x, pes, sizeof *x, ascending);
    example_finish(&example);
    example_expect(&example, "X", x, pes, 0);
    test_close(&example);
}

static void both_sorts_agree_with_qsort(void **state)
{
    (void)state;
    check_sort("bitonic_sort", 1);
    for (size_t i = 0; i < I4_COUNT(powers_of_two); i++)
        check_sort("bitonic_sort", powers_of_two[i]);
    for (size_t i = 0; i < I4_COUNT(any_sizes); i++)
        check_sort("odd_even_sort", any_sizes[i]);
}

static void fft_agrees_with_the_definition(void **state)
{
    (void)state;
    for (size_t size = 0; size < I4_COUNT(powers_of_two); size++) {
        const unsigned pes = powers_of_two[size];
        struct test_program example = example_start("fft", "pes=%u", pes);
        double x[2][MAX_VALUES];
        double spectrum[2][MAX_VALUES];
        example_randomize(&example, "RE", x[0], pes, -9, 9);
        example_randomize(&example, "IM", x[1], pes, -9, 9);
        for (unsigned k = 0; k < pes; k++) {
            double complex sum = 0;
            for (unsigned j = 0; j < pes; j++)
                sum += (x[0][j] + I * x[1][j]) * cexp(-2 * M_PI * I * (j * k % pes) / pes);
            spectrum[0][k] = creal(sum);
            spectrum[1][k] = cimag(sum);
        }
        example_finish(&example);
        example_expect(&example, "RE", spectrum[0], pes, 1e-10);
        example_expect(&example, "IM", spectrum[1], pes, 1e-10);
        test_close(&example);
    }
}

static void histogram_counts_outliers_in_the_end_bins(void **state)
{
    (void)state;
    enum { ROWS = 5, BINS = 10, LOW = -8, BIN_WIDTH = 4 };
    for (size_t size = 0; size < I4_COUNT(any_sizes); size++) {
        const unsigned samples = ROWS * any_sizes[size];
        struct test_program example =
            example_start("histogram", "pes=%u define=ROWS=%d define=LOW=%d define=HIGH=%d",
                          any_sizes[size], ROWS, LOW, LOW + BINS * BIN_WIDTH);
        double x[MAX_VALUES];
        double counts[BINS] = {0};
        example_randomize(&example, "X", x, samples, -20, 40);
        for (unsigned i = 0; i < samples; i++) {
            int bin = 0;
            while (bin < BINS - 1 && x[i] >= LOW + (bin + 1) * BIN_WIDTH)
                bin++;
            counts[bin]++;
        }
        example_finish(&example);
        example_expect(&example, "COUNTS", counts, BINS, 0);
        test_close(&example);
    }
}

static void overflow_finds_the_highest_finite_power(void **state)
{
    (void)state;
    for (size_t size = 0; size < I4_COUNT(any_sizes); size++) {
        const unsigned pes = any_sizes[size];
        struct test_program example = example_start("overflow", "pes=%u", pes);
        double highest[MAX_VALUES];
        for (unsigned i = 0; i < pes; i++)
            highest[i] = ceil(1024 / log2(i + 2)) - 1;
        example_finish(&example);
        example_expect(&example, "HIGHEST", highest, pes, 0);
        test_close(&example);
    }
}

int test_vectors(void)
{
    const struct CMUnitTest vectors[] = {
        cmocka_unit_test(sum_counts_each_number_once),
        cmocka_unit_test(maximum_of_negative_numbers_is_found_with_its_first_place),
        cmocka_unit_test(dot_product_covers_every_row),
        cmocka_unit_test(prefix_sum_gives_running_totals),
        cmocka_unit_test(pack_keeps_the_positive_numbers_in_order),
        cmocka_unit_test(both_sorts_agree_with_qsort),
        cmocka_unit_test(fft_agrees_with_the_definition),
        cmocka_unit_test(histogram_counts_outliers_in_the_end_bins),
        cmocka_unit_test(overflow_finds_the_highest_finite_power),
    };
    return cmocka_run_group_tests(vectors, NULL, NULL);
}
