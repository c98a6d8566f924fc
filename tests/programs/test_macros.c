/* The standard macros in programs/lib. */
#include <stdio.h>

#include "example.h"

/* Says whether the word of PE `from` is a term of the result in PE `to`. */
typedef bool contributes(unsigned from, unsigned to, unsigned width);

static struct test_program start(const char *lines, unsigned pes)
{
    char source[512];
    char options[32];
    require(snprintf(source, sizeof source,
                     "INCLUDE \"broadcast.inc\"\nINCLUDE \"grid.inc\"\nINCLUDE \"loop.inc\"\n"
                     "INCLUDE \"reduce.inc\"\nINCLUDE \"scan.inc\"\n%s\n",
                     lines) < (int)sizeof source);
    require(snprintf(options, sizeof options, "pes=%u", pes) > 0);
    struct test_program test = test_start(source, options);
    assert_int_equal(test.diagnostics.count, 0);
    return test;
}

/* Runs a call with only the odd PEs enabled, which must be so again afterwards. */
static void check_terms(const char *call, contributes *is_term, unsigned pes)
{
    char lines[128];
    double x[MAX_VALUES];
    double sums[MAX_VALUES] = {0};
    require(snprintf(lines, sizeof lines, "MASK \"1\"\n%s", call) > 0);
    struct test_program test = start(lines, pes);
    example_randomize(&test, "RGA:int", x, pes, -99999, 99999);
    for (unsigned to = 0; to < pes; to++)
        for (unsigned from = 0; from < pes; from++)
            sums[to] += is_term(from, to, test.program->config.width) ? x[from] : 0;
    example_finish(&test);
    example_expect(&test, "RGA:int", sums, pes, 0);
    for (unsigned pe = 0; pe < pes; pe++)
        assert_int_equal(test_word(&test, "RGD", pe) >> 7, pe % 2);
    test_close(&test);
}

static void check_every_size(const char *call, contributes *is_term)
{
    for (unsigned pes = 1; pes <= 36; pes++)
        check_terms(call, is_term, pes);
    check_terms(call, is_term, 64);
    check_terms(call, is_term, 143);
}

#define RULE(name, condition)                                                                      \
    static bool name(unsigned from, unsigned to, unsigned width)                                   \
    {                                                                                              \
        (void)from, (void)to, (void)width;                                                         \
        return condition;                                                                          \
    }
RULE(every_pe, true)
RULE(odd_pes, from % 2 == 1)
RULE(same_row, from / width == to / width)
RULE(same_column, from % width == to % width)
RULE(up_to, from <= to)
RULE(before, from < to)
RULE(end_of_first_row, from == width - 1)
RULE(end_of_own_row, from == to - to % width + width - 1)
RULE(top_of_column, from == to % width)
RULE(second_of_column, from == width + to % width)

static void reductions_count_each_term_once_on_any_number_of_pes(void **state)
{
    (void)state;
    check_every_size("REDUCE ADD", every_pe);
    check_every_size("REDUCE_WHERE ADD, =0", odd_pes);
    check_every_size("REDUCE_ACROSS ADD", same_row);
    check_every_size("REDUCE_DOWN ADD", same_column);
}

static void scans_take_the_terms_before_each_pe(void **state)
{
    (void)state;
    check_every_size("SCAN ADD", up_to);
    check_every_size("SCAN_EXCLUSIVE ADD, =0", before);
}

static void broadcasts_copy_one_word_to_each_group(void **state)
{
    (void)state;
    check_every_size("BROADCAST WIDTH - 1", end_of_first_row);
    check_every_size("SLIT(2) WIDTH - 1\nBROADCAST_ACROSS $I2", end_of_own_row);
    check_every_size("BROADCAST_DOWN =0", top_of_column);
    check_terms("BROADCAST_DOWN =1", second_of_column, 35);
}

static void broadcast_from_outside_the_array_is_a_fault(void **state)
{
    (void)state;
    static const char *const calls[] = {"BROADCAST 12", "BROADCAST_ACROSS =4",
                                        "BROADCAST_ACROSS =-1", "BROADCAST_DOWN =3"};
    for (size_t i = 0; i < I4_COUNT(calls); i++) {
        struct test_program test = start(calls[i], 12);
        assert_int_equal(i4_machine_run(test.machine, 100), I4_STOP_FAULT);
        test_close(&test);
    }
}

static void check_dump(const char *lines, unsigned pes, const char *place, const char *expected)
{
    struct test_program test = start(lines, pes);
    example_finish(&test);
    assert_string_equal(test_dump(&test, place), expected);
    test_close(&test);
}

static void reduce_gives_every_pe_the_same_rounding(void **state)
{
    (void)state;
    struct test_program test = start("X: FILL 1 / (PE + 3)\nLDA X\nREDUCE ADRN", 100);
    example_finish(&test);
    for (unsigned pe = 1; pe < 100; pe++)
        assert_int_equal(test_word(&test, "RGA", pe), test_word(&test, "RGA", 0));
    test_close(&test);
}

static void operation_may_be_a_macro_that_does_not_commute(void **state)
{
    (void)state;
    check_dump("LAST MACRO x\nLDA x\nENDM\nLDA $PE\nREDUCE LAST", 7, "RGA:int", "6 6 6 6 6 6 6");
}

static void neighbours_wrap_round_and_skip_disabled_pes(void **state)
{
    (void)state;
    check_dump("LDA $PE\nENABLE 0, 4\nNEIGHBOURS ADD", 9, "RGA:int", "12 13 14 15 16 5 6 7 8");
}

/* Writes each index as one more decimal digit of RGA. */
#define DIGITS "\nL: MUL =10\nADD $I1\n"

static void loops_test_first(void **state)
{
    (void)state;
    check_dump("FOR 1, 2, 5, Z" DIGITS "NEXT 1, L\nZ:", 1, "RGA:int", "2345");
    check_dump("FOR 1, 5, 5, Z" DIGITS "NEXT 1, L\nZ:", 1, "RGA:int", "5");
    check_dump("FOR 1, 5, 4, Z" DIGITS "NEXT 1, L\nZ:", 1, "RGA:int", "0");
    check_dump("FOR_DOWN 1, 5, 2, Z" DIGITS "NEXT_DOWN 1, L\nZ:", 1, "RGA:int", "5432");
    check_dump("FOR_DOWN 1, 4, 5, Z" DIGITS "NEXT_DOWN 1, L\nZ:", 1, "RGA:int", "0");
}

static void loop_bounds_are_read_once_at_run_time(void **state)
{
    (void)state;
    check_dump("SLIT(0) 6\nFOR 1, -2(0), $I0, Z" DIGITS "CLC(0)\nNEXT 1, L\nZ:", 1, "RGA:int",
               "456");
}

int test_macros(void)
{
    const struct CMUnitTest macros[] = {
        cmocka_unit_test(reductions_count_each_term_once_on_any_number_of_pes),
        cmocka_unit_test(scans_take_the_terms_before_each_pe),
        cmocka_unit_test(broadcasts_copy_one_word_to_each_group),
        cmocka_unit_test(broadcast_from_outside_the_array_is_a_fault),
        cmocka_unit_test(reduce_gives_every_pe_the_same_rounding),
        cmocka_unit_test(operation_may_be_a_macro_that_does_not_commute),
        cmocka_unit_test(neighbours_wrap_round_and_skip_disabled_pes),
        cmocka_unit_test(loops_test_first),
        cmocka_unit_test(loop_bounds_are_read_once_at_run_time),
    };
    return cmocka_run_group_tests(macros, NULL, NULL);
}
