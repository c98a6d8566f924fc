/* The largest inputs, on both sides of their limits and under caps on memory and processor time.
 * A sanitizer needs more addresses than the caps allow, so under one these are skipped. */
#include "support/test.h"

static const struct test_result *capped(unsigned megabytes, const char *command)
{
    if (test_shell("ulimit -v 4000000 && \"$ILLIAC\" --version")->status != 0)
        skip();
    return test_shell("ulimit -v %u; ulimit -t 60; %s", megabytes * 1024, command);
}

static void expect_refusal(const struct test_result *result, int status, const char *cause)
{
    assert_int_equal(result->status, status);
    assert_contains(result->err, cause);
}

static void four_million_statements_assemble(void **state)
{
    (void)state;
    test_write("most.asm", "REPEAT N\nNOP\nENDR\n");
    assert_int_equal(capped(2000, "\"$ILLIAC\" run most.asm --engine plain -D N=4000000")->status,
                     0);
    expect_refusal(capped(2000, "\"$ILLIAC\" run most.asm -D N=4000001"), 3,
                   "the limit is 4000000 statements");
    expect_refusal(capped(200, "\"$ILLIAC\" run most.asm -D N=3999999"), 2, "out of memory");
}

static void source_may_have_64_megabytes(void **state)
{
    (void)state;
    assert_int_equal(
        capped(1000, "yes \"$(printf '; %61s' .)\" | head -c 64M >big.asm; \"$ILLIAC\" run big.asm")
            ->status,
        0);
    expect_refusal(capped(50, "echo >>big.asm; \"$ILLIAC\" run big.asm"), 2,
                   "the limit for a source is 64 MB");
    expect_refusal(capped(300, "yes NOP | \"$ILLIAC\" run -"), 2,
                   "the limit for a source is 64 MB");
    test_write("two.asm", "INCLUDE \"a.inc\"\nINCLUDE \"b.inc\"\n");
    expect_refusal(
        capped(1000, "head -c 33M big.asm >a.inc; cp a.inc b.inc; \"$ILLIAC\" run two.asm"), 3,
        "the limit for all sources is 64 MB");
    expect_refusal(capped(50, "echo 'INCLUDE \"big.asm\"' | \"$ILLIAC\" run -"), 3,
                   "the limit for a source is 64 MB");
}

static void oversized_files_are_refused_unread(void **state)
{
    (void)state;
    test_write("x.asm", "X: BLK 1\n");
    expect_refusal(capped(50, "truncate -s 1025M x.csv; \"$ILLIAC\" run x.asm --load X=x.csv"), 2,
                   "limit");
    expect_refusal(
        capped(50, "\"$ILLIAC\" asm x.asm; truncate -s 2048M x.img; \"$ILLIAC\" run x.img"), 2,
        "the limit for an image is 2047 MB");
    expect_refusal(capped(50, "truncate -s 65M x.gdb; \"$ILLIAC\" debug x.asm -x x.gdb"), 2,
                   "is 64 MB");
    expect_refusal(capped(50, "\"$ILLIAC\" net merge x.gdb"), 2, "is 64 MB");
    expect_refusal(capped(50, "truncate -s 257M t.csv; \"$ILLIAC\" net sim ring:4 --traffic t.csv"),
                   2, "is 256 MB");
    expect_refusal(capped(50, "truncate -s 1025K x.json; \"$ILLIAC\" machine x.json"), 2,
                   "the limit for a machine file is 1 MB");
    assert_int_equal(
        capped(50, "{ yes '' | head -c 1048574; printf {}; } >x.json; \"$ILLIAC\" machine x.json")
            ->status,
        0);
}

static void flood_of_output_is_cut_with_a_note(void **state)
{
    (void)state;
    test_write("x.asm", "LIT(0) 1, 9, 0\nL: IPRINT $PE\nTXLTM(0) ,L\n");
    const struct test_result *result =
        capped(1000, "\"$ILLIAC\" run x.asm --pes 300000 --memory 1 | wc -c");
    assert_string_equal(result->out, "16777216\n");
    assert_contains(result->err, "the limit for PRINT is 16 MB");
}

static void largest_machine_runs_or_is_an_error(void **state)
{
    (void)state;
    test_write("x.asm", "LDA $PE\nRTL $A, 1\nSTR [65535]\nFETCH(0) [65535], 0\n");
    expect_refusal(capped(1000, "\"$ILLIAC\" run x.asm --pes 1048576 --memory 65536"), 2,
                   "the host has no room");
    assert_contains(test_illiac("run x.asm --pes 1048576 --memory 65536 --dump ACAR0")->out,
                    "ACAR0 = 1048575 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_million_statements_assemble),
        cmocka_unit_test(source_may_have_64_megabytes),
        cmocka_unit_test(oversized_files_are_refused_unread),
        cmocka_unit_test(flood_of_output_is_cut_with_a_note),
        cmocka_unit_test(largest_machine_runs_or_is_an_error),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
