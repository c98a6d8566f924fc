/* The programs that work on matrices. */
#include "example.h"

static const unsigned orders[] = {1, 2, 3, 8, 13, 16};

static void matrix_add_adds_element_by_element(void **state)
{
    (void)state;
    for (size_t size = 0; size < I4_COUNT(orders); size++) {
        const unsigned pes = orders[size] * orders[size];
        struct test_program example = example_start("matrix_add", "pes=%u", pes);
        double a[MAX_VALUES];
        double b[MAX_VALUES];
        example_randomize(&example, "A", a, pes, -999, 999);
        example_randomize(&example, "B", b, pes, -999, 999);
        for (unsigned i = 0; i < pes; i++)
            a[i] += b[i];
        example_finish(&example);
        example_expect(&example, "C", a, pes, 0);
        test_close(&example);
    }
}

static void check_product(const char *name, unsigned pes, size_t n)
{
    struct test_program example = example_start(name, "pes=%u", pes);
    double a[MAX_VALUES];
    double b[MAX_VALUES];
    double c[MAX_VALUES] = {0};
    example_randomize(&example, "A", a, n * n, -99, 99);
    example_randomize(&example, "B", b, n * n, -99, 99);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            for (size_t k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
    example_finish(&example);
    example_expect(&example, "C", c, n * n, 0);
    test_close(&example);
}

static void both_multiplications_give_the_product(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(orders); i++) {
        check_product("matrix_multiply", orders[i], orders[i]);
        check_product("cannon", orders[i] * orders[i], orders[i]);
    }
}

static void check_transpose(struct test_program example, size_t height, size_t width)
{
    double a[MAX_VALUES];
    double t[MAX_VALUES];
    example_randomize(&example, "A", a, height * width, -9999, 9999);
    for (size_t i = 0; i < height; i++)
        for (size_t j = 0; j < width; j++)
            t[j * height + i] = a[i * width + j];
    example_finish(&example);
    example_expect(&example, "T", t, height * width, 0);
    test_close(&example);
}

static void skewed_storage_transposes_any_square(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(orders); i++)
        check_transpose(example_start("transpose_skewed", "pes=%u", orders[i]), orders[i],
                        orders[i]);
}

static void shuffles_transpose_oblongs_too(void **state)
{
    (void)state;
    for (unsigned height = 1; height <= 16; height *= 2)
        for (unsigned width = 1; width <= 16; width *= 2)
            check_transpose(
                example_start("transpose_shuffle", "pes=%u width=%u", height * width, width),
                height, width);
}

static void gauss_recovers_the_solution_past_a_zero_pivot(void **state)
{
    (void)state;
    for (size_t size = 0; size < I4_COUNT(orders); size++) {
        const size_t n = orders[size];
        struct test_program example = example_start("gauss", "pes=%zu", n + 1);
        double a[MAX_VALUES];
        double x[MAX_VALUES];
        example_randomize(&example, "A", a, n * (n + 1), -99, 99);
        a[0] = n == 1 ? 5 : 0;
        for (size_t j = 0; j < n; j++)
            x[j] = (double)(j * j % 7) - 2.5;
        for (size_t i = 0; i < n; i++) {
            double *equation = &a[i * (n + 1)];
            equation[n] = 0;
            for (size_t j = 0; j < n; j++)
                equation[n] += equation[j] * x[j];
        }
        example_load(&example, "A", a, n * (n + 1));
        example_finish(&example);
        example_expect(&example, "X", x, n, 1e-10);
        test_close(&example);
    }
}

static void gauss_solves_its_samples(void **state)
{
    (void)state;
    static const double counting[] = {1, 2, 3, 4, 5, 6, 7};
    struct test_program examples[] = {
        example_start("gauss", "pes=8"),
        example_start("gauss", "pes=4 load=A=programs/data/equations.csv"),
    };
    for (size_t i = 0; i < I4_COUNT(examples); i++) {
        example_finish(&examples[i]);
        example_expect(&examples[i], "X", counting, examples[i].program->config.pes - 1, 1e-13);
        test_close(&examples[i]);
    }
}

static void gauss_stops_at_dependent_equations(void **state)
{
    (void)state;
    static const double equations[] = {1, 2, 3, 1, 4, 5, 6, 1, 7, 8, 9, 1};
    struct test_program example = example_start("gauss", "pes=4");
    example_load(&example, "A", equations, I4_COUNT(equations));
    assert_int_equal(i4_machine_run(example.machine, 1000), I4_STOP_FAULT);
    assert_contains(example.machine->fault.message, "no single solution");
    test_close(&example);
}

/* `cycles` is for the four reads; the 16 rows are written in one cycle each. */
static void check_banks(unsigned banks, unsigned pitch, unsigned cycles)
{
    enum { N = 16 };
    struct test_program example = example_start("banks", "banks=%u define=PITCH=%u", banks, pitch);
    example_finish(&example);
    for (unsigned i = 0; i < N; i++) {
        assert_int_equal(test_word(&example, "ROW", i), i);
        assert_int_equal(test_word(&example, "COLUMN", i), 100 * i);
        assert_int_equal(test_word(&example, "DIAGONAL", i), 100 * i + i);
        assert_int_equal(test_word(&example, "ANTIDIAGONAL", i), 100 * i + N - 1 - i);
    }
    assert_int_equal(i4_machine_stats(example.machine).bank_cycles, N + cycles);
    test_close(&example);
}

static void only_17_banks_serve_all_four_reads_at_once(void **state)
{
    (void)state;
    check_banks(16, 16, 1 + 16 + 1 + 1);
    check_banks(17, 16, 1 + 1 + 16 + 1);
    check_banks(16, 19, 1 + 1 + 4 + 2);
    check_banks(17, 19, 1 + 1 + 1 + 1);
}

int test_matrices(void)
{
    const struct CMUnitTest matrices[] = {
        cmocka_unit_test(matrix_add_adds_element_by_element),
        cmocka_unit_test(both_multiplications_give_the_product),
        cmocka_unit_test(skewed_storage_transposes_any_square),
        cmocka_unit_test(shuffles_transpose_oblongs_too),
        cmocka_unit_test(gauss_recovers_the_solution_past_a_zero_pivot),
        cmocka_unit_test(gauss_solves_its_samples),
        cmocka_unit_test(gauss_stops_at_dependent_equations),
        cmocka_unit_test(only_17_banks_serve_all_four_reads_at_once),
    };
    return cmocka_run_group_tests(matrices, NULL, NULL);
}
