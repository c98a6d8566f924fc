/* Faults, budgets, the timing model and the statistics. */
#include <math.h>

#include "base/array.h"
#include "support/test.h"

static const char prefix_sum[] =
    "X: BLK 1\n LDA $PE\n FLT\n ADRN =1\n LIT(0) 1, LOGN-1, 0\n LIT(1) 1\n"
    "L: RTL $A, $C1\n ENABLE $C1, NPE-1\n ADRN $R\n CSHL(1) 1\n TXLTM(0) ,L\n"
    " ENABLE\n STA X\n";

static struct i4_stats stats_of(const char *source, const char *options)
{
    struct test_program test = test_run(source, options);
    const struct i4_stats stats = i4_machine_stats(test.machine);
    assert_int_equal(test.stop, I4_STOP_HALT);
    test_close(&test);
    return stats;
}

static void matrix_add_is_64_times_faster_than_one_pe(void **state)
{
    (void)state;
    const struct i4_stats stats = stats_of("A: BLK 3\nLDA A\nADRN A+1\nSTA A+2\nHALT\n", "");
    assert_int_equal(stats.steps, 4);
    assert_int_equal(stats.array_instructions, 3);
    assert_int_equal(stats.array_clocks, 21);
    assert_int_equal(stats.serial_clocks, 1344);
    assert_int_equal(stats.clocks, 23);
    assert_true(stats.speedup == 64 && stats.utilization == 1);
}

static void prefix_sum_pays_for_its_routes(void **state)
{
    (void)state;
    const struct i4_stats stats = stats_of(prefix_sum, "pes=100");
    assert_int_equal(stats.steps, 42);
    assert_int_equal(stats.routes, 7);
    assert_int_equal(stats.route_steps, 29);
    assert_int_equal(stats.array_clocks, 137);
    assert_int_equal(stats.serial_clocks, 6211);
    assert_int_equal(stats.clocks, 140);
    assert_true(fabs(stats.utilization - 0.8845454545454545) < 1e-15);
    assert_int_equal(stats_of(prefix_sum, "cost=hop=0").route_steps, 0);
}

static void textbook_dot_product_takes_190_serially_and_35_on_a_ring(void **state)
{
    (void)state;
    const struct i4_stats stats =
        stats_of("PES 8; X: BLK 4; LDA X; MLRN X; LDS $A; LIT(0) 1, 3, 1;"
                 "L: LDA X(0); MLRN X(0); ADRN $S; LDS $A; TXLTM(0) ,L;"
                 "RTL $A, 1; MASK \"1\"; ADRN $R; RTL $A, 2; MASK \"11\"; ADRN $R;"
                 "RTL $A, 4; MASK \"111\"; ADRN $R",
                 "ask net=ring cost=all=0,add=2,mul=4,hop=1");
    assert_int_equal(stats.serial_clocks, 190);
    assert_int_equal(stats.clocks, 35);
}

static void control_unit_waits_only_for_answers(void **state)
{
    (void)state;
    assert_int_equal(stats_of("DVRN =2; NOP; NOP", "ask").clocks, 2 + 56);
    assert_int_equal(stats_of("DVRN =2; COUNT(0) E; NOP", "ask").clocks, 2 + 56 + 2 + 2);
    assert_int_equal(stats_of("DVRN =2; FETCH(0) [0], 0", "ask").clocks, 2 + 56 + 2 + 7);
    assert_true(stats_of("NOP", "").speedup == 0);
    assert_int_equal(stats_of("; nothing", "").steps, 0);
}

static void bank_cycles_count_the_fullest_bank(void **state)
{
    (void)state;
    static const char source[] = "PES 16\nM: SHARED 512\nLDV M, STRIDE\n";
    assert_int_equal(stats_of(source, "define=STRIDE=16").bank_cycles, 16);
    assert_int_equal(stats_of(source, "define=STRIDE=16").array_clocks, 112);
    assert_int_equal(stats_of(source, "define=STRIDE=16 banks=17").bank_cycles, 1);
    assert_int_equal(stats_of(source, "define=STRIDE=2").bank_cycles, 2);
    assert_int_equal(stats_of(source, "define=STRIDE=0").bank_cycles, 1);
}

static void faults_name_their_kind_and_lowest_pe(void **state)
{
    (void)state;
    static const struct {
        const char *source;
        const char *kind;
        int pe;
        const char *message;
    } faults[] = {
        {"LDX $PE; LDA *[2045]", "address", 3, "row 2048"},
        {"ENABLE 2, 5; STA [-1]", "address", 2, "row 65535"},
        {"LIT(0) 64; LDA $D0(0)", "address", I4_NO_PE, "D64"},
        {"LIT(0) -1; STL(1) $D0(0)", "address", I4_NO_PE, "D-1"},
        {"FETCH(0) [0], 6", "address", I4_NO_PE, "no PE 6"},
        {"PUT(0) [2048], 0", "address", I4_NO_PE, "no row 2048"},
        {"M: SHARED 8; LDV M, 2", "address", 4, "8 words are declared"},
        {"M: SHARED 8; STV 0, 0x4000000000000000", "address", 1, "shared word"},
        {"PRINT [2048]", "address", 0, "row 2048"},
        {"LDA $PE; SUB =4; MOD $A", "divide", 4, "divides by zero"},
        {"BCAST 6", "route", I4_NO_PE, "no PE 6"},
        {"CUBE 1", "route", I4_NO_PE, "dimension 1"},
        {"CUBE -1", "route", I4_NO_PE, "dimension -1"},
        {"LDA $PE; ADD =2; LDS $A; GET", "route", 4, "holds 6"},
        {"LDS =-1; ENABLE 1, 5; SEND", "route", 1, "holds -1"},
        {"RET", "stack", I4_NO_PE, "no CALL"},
        {"L: CALL L", "stack", I4_NO_PE, "full at 1024"},
        {"L: WHERE E; JUMP L", "stack", I4_NO_PE, "full at 64"},
        {"ELSEWHERE", "stack", I4_NO_PE, "no WHERE"},
        {"ENDWHERE", "stack", I4_NO_PE, "no WHERE"},
        {"LDA $PE; INL =3; ASSERT I, \"small\"", "assert", 3, "PE 3: small"},
    };
    for (size_t i = 0; i < 2 * I4_COUNT(faults); i++) {
        struct test_program test =
            test_run(faults[i / 2].source, i % 2 ? "ask pes=6" : "ask pes=6 engine=plain");
        assert_int_equal(test.stop, I4_STOP_FAULT);
        assert_string_equal(i4_fault_name(test.machine->fault.kind), faults[i / 2].kind);
        assert_int_equal(test.machine->fault.pe, faults[i / 2].pe);
        assert_contains(test.machine->fault.message, faults[i / 2].message);
        assert_int_equal(i4_machine_run(test.machine, 1), I4_STOP_FAULT);
        test_close(&test);
    }
}

static void fault_in_one_pe_changes_no_pe(void **state)
{
    (void)state;
    struct test_program test = test_run("LDA =5; LDX $PE; STA *[2045]", "ask pes=4");
    assert_string_equal(test_dump(&test, "2045:3:int"), "0 0 0 0 0 0 0 0 0 0 0 0");
    assert_int_equal(test.machine->counters.steps, 2);
    assert_int_equal(test.machine->control.pc, 2);
    test_close(&test);
}

static void program_that_needs_exactly_its_budget_has_halted(void **state)
{
    (void)state;
    struct test_program test = test_start("NOP\nNOP\nNOP\n", "");
    assert_int_equal(i4_machine_run(test.machine, 2), I4_STOP_BUDGET);
    assert_int_equal(i4_machine_run(test.machine, 1), I4_STOP_HALT);
    assert_int_equal(i4_machine_run(test.machine, 1), I4_STOP_HALT);
    assert_int_equal(test.machine->counters.steps, 3);
    test_close(&test);
}

static void patterns_repeat_every_64_pes(void **state)
{
    (void)state;
    struct test_program test =
        test_run("ENABLE 65, 65; SETC(0) E; LDE $C0; COUNT(1) E", "ask pes=130");
    assert_string_equal(test_dump(&test, "ACAR0:hex"), "0x4000000000000000");
    assert_string_equal(test_dump(&test, "ACAR1"), "3");
    test_close(&test);
}

static void rows_written_are_capped(void **state)
{
    (void)state;
    static const char source[] = "LIT(0) 1, 15, 0; L: STA [0](0); TXLTM(0) ,L";
    assert_int_equal(stats_of(source, "ask max-memory=8K").steps, 33);
    struct test_program test = test_run(source, "ask max-memory=8191");
    assert_int_equal(test.stop, I4_STOP_MEMORY);
    i4_setup_explain_memory(test.machine, &test.error);
    assert_contains(test.error.message, "take 8192 bytes, which passes the limit of 8191");
    test_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrix_add_is_64_times_faster_than_one_pe),
        cmocka_unit_test(prefix_sum_pays_for_its_routes),
        cmocka_unit_test(textbook_dot_product_takes_190_serially_and_35_on_a_ring),
        cmocka_unit_test(control_unit_waits_only_for_answers),
        cmocka_unit_test(bank_cycles_count_the_fullest_bank),
        cmocka_unit_test(faults_name_their_kind_and_lowest_pe),
        cmocka_unit_test(fault_in_one_pe_changes_no_pe),
        cmocka_unit_test(program_that_needs_exactly_its_budget_has_halted),
        cmocka_unit_test(patterns_repeat_every_64_pes),
        cmocka_unit_test(rows_written_are_capped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
