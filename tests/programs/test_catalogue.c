/* What holds for every program, and for the pages that describe them. */
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "support/test.h"

static void for_each_file(const char *pattern, void (*check)(const char *path))
{
    glob_t found;
    require(glob(pattern, 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check(found.gl_pathv[i]);
    globfree(&found);
}

static void check_is_clean(const char *path)
{
    /* A program that needs a file gives its options on a line that begins "; Try:". */
    const struct test_result *result = test_illiac(
        "run --check %s $(sed -n 's/^; Try: *illiac run [^ ]*//p' %s | head -1)", path, path);
    assert_string_equal(result->err, "");
    assert_int_equal(result->status, 0);
    assert_true(strlen(result->out) > 0);
}

static void every_program_runs_under_check_without_a_warning(void **state)
{
    (void)state;
    for_each_file("programs/*.asm", check_is_clean);
}

static void check_is_described(const char *path)
{
    assert_memory_equal(test_read(path), "; ", 2);
    assert_contains(test_read("programs/README.md"), strchr(path, '/') + 1);
}

static void every_program_has_a_summary_and_is_in_the_index(void **state)
{
    (void)state;
    for_each_file("programs/*.asm", check_is_described);
    for_each_file("programs/lib/*.inc", check_is_described);
}

static void commands_suggested_in_comments_work(void **state)
{
    (void)state;
    const struct test_result *result =
        test_shell("sed -n 's/^;.* illiac run //p' programs/*.asm | xargs -L1 \"$ILLIAC\" run");
    assert_string_equal(result->err, "");
    assert_int_equal(result->status, 0);
    assert_contains(result->out, "The dot product is 517\n");
}

static void dot_product_takes_190_clocks_serially_and_35_on_a_ring(void **state)
{
    (void)state;
    static const char run[] = "run programs/dot_product.asm --json --cost all=0,mul=4,add=2,hop=1";
    assert_string_equal(test_json(test_illiac("%s --pes 1 -D ROWS=32", run), "stats.clocks"),
                        "190");
    assert_string_equal(test_json(test_illiac("%s --net ring", run), "stats.clocks"), "35");
}

static void sizes_that_an_algorithm_cannot_take_are_refused(void **state)
{
    (void)state;
    static const char *const refusals[][2] = {
        {"banks.asm -D PITCH=15", "PITCH must be at least"},
        {"bitonic_sort.asm --pes 12", "a power of two"},
        {"cannon.asm --pes 32", "a square grid"},
        {"dot_product.asm -D ROWS=0", "ROWS must be at least 1"},
        {"fft.asm --pes 12", "a power of two"},
        {"fft.asm --pes 1", "from 2 up"},
        {"gauss.asm --pes 1", "from 2 to 1024"},
        {"gauss.asm --pes 1025", "from 2 to 1024"},
        {"heat.asm --pes 7", "at least 3 x 3"},
        {"histogram.asm -D LOW=1", "HIGH must be above LOW"},
        {"laplace.asm --pes 8", "at least 3 x 3"},
        {"life.asm --pes 8", "at least 3 x 3"},
        {"matrix_multiply.asm --pes 513", "at most 512 PEs"},
        {"sum.asm --pes 12 -D CUBES=1", "a power of two"},
        {"transpose_shuffle.asm --pes 36", "a power of two"},
        {"transpose_skewed.asm --pes 513", "at most 512 PEs"},
    };
    for (size_t i = 0; i < I4_COUNT(refusals); i++) {
        const struct test_result *result = test_illiac("run --json programs/%s", refusals[i][0]);
        assert_int_equal(result->status, 3);
        assert_contains(test_json(result, "diagnostics.0.message"), refusals[i][1]);
    }
}

static void comparison_tables_are_current(void **state)
{
    (void)state;
    const struct test_result *result =
        test_shell("programs/compare docs/comparison.md | diff docs/comparison.md -");
    assert_string_equal(result->err, "");
    assert_string_equal(result->out, "");
}

/* The commands are written as from the root of the source tree. */
static int enter_copy_of_root(void **state)
{
    return test_enter_scratch(state) != 0 ||
                   symlink(test_source_path("programs"), "programs") != 0 ||
                   symlink(test_source_path("docs"), "docs") != 0
               ? -1
               : 0;
}

int main(void)
{
    const struct CMUnitTest catalogue[] = {
        cmocka_unit_test(every_program_runs_under_check_without_a_warning),
        cmocka_unit_test(every_program_has_a_summary_and_is_in_the_index),
        cmocka_unit_test(commands_suggested_in_comments_work),
        cmocka_unit_test(dot_product_takes_190_clocks_serially_and_35_on_a_ring),
        cmocka_unit_test(sizes_that_an_algorithm_cannot_take_are_refused),
        cmocka_unit_test(comparison_tables_are_current),
    };
    return cmocka_run_group_tests(catalogue, enter_copy_of_root, test_leave_scratch);
}
