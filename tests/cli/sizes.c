/* The largest inputs, on both sides of their limits and under caps on memory and processor time.
 * The shared libraries alone take about 50 MB of addresses. A sanitizer needs more addresses than
 * the caps allow, so under one these are skipped. */
#include <stdlib.h>
#include <sys/resource.h>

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

static void expect_output(const struct test_result *result, const char *part)
{
    assert_int_equal(result->status, 0);
    assert_contains(result->out, part);
}

/* The host reports the peak over all the commands so far, so this test comes first. */
static void memory_is_the_rows_and_registers_and_a_tenth(void **state)
{
    (void)state;
    enum { ROW_KILOBYTES = 8192, ROWS = 8, REGISTERS = 5 };
    /* meson sets this, and malloc then touches pages that a run would leave alone. */
    unsetenv("MALLOC_PERTURB_");
    test_write("registers.inc", "LDA $PE\nLDB $A\nLDR $A\nLDS $A\nLDX $A\n");
    test_write("fill.asm",
               "PES 1 << 20\nA:\nREPEAT 8, k\nIFILL PE + k\nENDR\nINCLUDE \"registers.inc\"\n");
    test_write("load.asm", "PES 1 << 20\nMEMORY 8\nA: IBLK 8\nINCLUDE \"registers.inc\"\n");
    expect_output(capped(1000, "\"$ILLIAC\" run fill.asm --memory 8 --save A=a.npy --save "
                               "A+1=a.csv --dump A+2 | tail -c 9"),
                  " 1048577\n");
    expect_output(
        capped(1000, "\"$ILLIAC\" run load.asm --load A=a.npy --dump A+7 --json | tail -c 21"),
        " 1048581, 1048582]}}\n");
    expect_output(
        capped(1000, "\"$ILLIAC\" run fill.asm --memory 8 --load A=a.npy --dump A+7 | tail -c 9"),
        " 1048582\n");
    struct rusage usage;
    require(getrusage(RUSAGE_CHILDREN, &usage) == 0);
    assert_in_range(usage.ru_maxrss, ROWS * ROW_KILOBYTES,
                    (ROWS + REGISTERS) * ROW_KILOBYTES * 11 / 10);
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
    expect_refusal(capped(70, "echo >>big.asm; \"$ILLIAC\" run big.asm"), 2,
                   "the limit for a source is 64 MB");
    expect_refusal(capped(300, "yes NOP | \"$ILLIAC\" run -"), 2,
                   "the limit for a source is 64 MB");
    test_write("two.asm", "INCLUDE \"a.inc\"\nINCLUDE \"b.inc\"\n");
    expect_refusal(
        capped(1000, "head -c 33M big.asm >a.inc; cp a.inc b.inc; \"$ILLIAC\" run two.asm"), 3,
        "the limit for all sources is 64 MB");
    expect_output(
        capped(1000, "truncate -s $((31 * 1024 * 1024 - 64)) b.inc; \"$ILLIAC\" run two.asm"),
        "no named row");
    expect_refusal(capped(70, "echo 'INCLUDE \"big.asm\"' | \"$ILLIAC\" run -"), 3,
                   "the limit for a source is 64 MB");
}

static void oversized_files_are_refused_unread(void **state)
{
    (void)state;
    test_write("x.asm", "X: BLK 1\n");
    expect_refusal(capped(70, "truncate -s 1073741825 x.csv; \"$ILLIAC\" run x.asm --load X=x.csv"),
                   2, "limit");
    expect_refusal(capped(70, "truncate -s 67108865 x.gdb; \"$ILLIAC\" debug x.asm -x x.gdb"), 2,
                   "is 64 MB");
    expect_refusal(capped(70, "\"$ILLIAC\" net merge x.gdb"), 2, "is 64 MB");
    expect_refusal(
        capped(70, "truncate -s 268435457 t.csv; \"$ILLIAC\" net sim ring:4 --traffic t.csv"), 2,
        "is 256 MB");
    expect_refusal(capped(70, "truncate -s 1048577 x.json; \"$ILLIAC\" machine x.json"), 2,
                   "the limit for a machine file is 1 MB");
    assert_int_equal(
        capped(70, "{ yes '' | head -c 1048574; printf {}; } >x.json; \"$ILLIAC\" machine x.json")
            ->status,
        0);
}

/* A shell function: `pad SIZE START` writes SIZE bytes in long lines that each begin with START. */
#define PAD "pad() { yes \"$(printf '%s%65000s' \"$2\" '')\" | head -c $1; }; "

static void data_file_may_have_a_gigabyte(void **state)
{
    (void)state;
    test_write("x.asm", "PES 1\nX: BLK 1\n");
    expect_output(capped(70, PAD "{ pad $((1024 * 1024 * 1024 - 3)) '#'; printf '\\n7\\n'; } | "
                                 "\"$ILLIAC\" run x.asm --load X=- --dump X"),
                  "PE 0:  7\n");
}

static void trace_may_have_256_megabytes(void **state)
{
    (void)state;
    expect_output(capped(1000,
                         PAD "{ pad $((256 * 1024 * 1024 - 9)); printf '\\n0,0,2,4\\n'; } >t.csv; "
                             "\"$ILLIAC\" net sim ring:4 --traffic t.csv --json; rm t.csv"),
                  "\"hops\": 2");
}

static void script_and_shard_may_have_64_megabytes(void **state)
{
    (void)state;
    test_write("x.asm", "NOP\nNOP\n");
    expect_output(capped(500, PAD "{ pad $((64 * 1024 * 1024 - 6)); printf '\\nstep\\n'; } >x.gdb; "
                                  "\"$ILLIAC\" debug x.asm --batch -x x.gdb --json"),
                  "\"step\": 1");
    expect_output(capped(500, PAD
                         "{ \"$ILLIAC\" net sim ring:4 --load 0.1 --cycles 100 --shard 1/1 --json; "
                         "pad 64M; } | head -c 64M >s.json; \"$ILLIAC\" net merge s.json --json"),
                  "\"offered\": 0.1");
}

/* A sound image of the largest size takes gigabytes to open, so that one only gets as far as asking
 * for them. */
static void image_may_be_larger_than_a_source(void **state)
{
    (void)state;
    test_write("x.asm",
               "PES 1 << 20\nMEMORY 9\nA:\nREPEAT 9\nIFILL PE\nENDR\nFETCH(0) A+8, NPE-1\n");
    expect_output(capped(500, "\"$ILLIAC\" asm x.asm && \"$ILLIAC\" run x.img --dump ACAR0"),
                  "ACAR0 = 1048575 ");
    expect_refusal(capped(500, "cat x.img | \"$ILLIAC\" run -"), 2, "is 64 MB");
    expect_refusal(capped(70, "truncate -s 2047M x.img; \"$ILLIAC\" run x.img"), 2,
                   "out of memory");
    expect_refusal(capped(70, "echo >>x.img; \"$ILLIAC\" run x.img"), 2,
                   "the limit for an image is 2047 MB");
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
                   "not have enough memory for");
    assert_contains(test_illiac("run x.asm --pes 1048576 --memory 65536 --dump ACAR0")->out,
                    "ACAR0 = 1048575 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_the_rows_and_registers_and_a_tenth),
        cmocka_unit_test(four_million_statements_assemble),
        cmocka_unit_test(source_may_have_64_megabytes),
        cmocka_unit_test(oversized_files_are_refused_unread),
        cmocka_unit_test(data_file_may_have_a_gigabyte),
        cmocka_unit_test(trace_may_have_256_megabytes),
        cmocka_unit_test(script_and_shard_may_have_64_megabytes),
        cmocka_unit_test(image_may_be_larger_than_a_source),
        cmocka_unit_test(flood_of_output_is_cut_with_a_note),
        cmocka_unit_test(largest_machine_runs_or_is_an_error),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
