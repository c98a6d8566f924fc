/* What random programs would rarely meet, with the values that must come out. */
#include <math.h>
#include <stdio.h>

#include "base/array.h"
#include "engine/engine.h"
#include "engine/fast.h"
#include "machine/arithmetic.h"
#include "unit/engine/random.h"

static void a_missing_path_is_refused_by_name(void **state)
{
    (void)state;
    struct test_program test = test_start("LDA =7", "");
    const struct i4_engine *before = test.machine->engine;
    assert_false(
        i4_engine_attach(test.machine, (struct i4_engine_choice){.path = "mmx"}, &test.error));
    assert_contains(test.error.message, "unknown vector path 'mmx'");
    assert_ptr_equal(test.machine->engine, before);
    const char *foreign = strcmp(i4_engine_vector_path(), "neon") == 0 ? "avx2" : "neon";
    assert_false(i4_setup_set(&test.setup, "vector", foreign, &test.error));
    assert_contains(test.error.message, "this computer cannot run");
    assert_true(
        i4_engine_attach(test.machine, (struct i4_engine_choice){.path = "portable"}, &test.error));
    assert_int_equal(i4_machine_run(test.machine, 5), I4_STOP_HALT);
    assert_int_equal(test.machine->registers[I4_RGA][63], 7);
    test_close(&test);
}

static void a_budget_inside_a_block_shows_writes_that_the_block_drops(void **state)
{
    (void)state;
    struct test_program test = test_start("X: IFILL PE\nLDR X\nRTL 1\nRTL 1\nLDR =9", "pes=4");
    assert_int_equal(i4_machine_run(test.machine, 2), I4_STOP_BUDGET);
    assert_memory_equal(test.machine->registers[I4_RGR], ((uint64_t[]){3, 0, 1, 2}), 32);
    assert_int_equal(test.machine->control.pc, 2);
    test_close(&test);
}

static void a_fault_inside_a_block_keeps_what_came_before_it(void **state)
{
    (void)state;
    struct test_program test =
        run_both("X: IBLK 1\nLIT(0) 5\nLDA =3\nALIT(0) 5\nSTA X(0)\nALIT(0) 5\nLDA =4", "memory=8");
    assert_int_equal(test.stop, I4_STOP_FAULT);
    assert_int_equal(test.machine->control.pc, 3);
    assert_int_equal(test.machine->control.acars[0], 10);
    assert_int_equal(test.machine->registers[I4_RGA][0], 3);
    test_close(&test);
}

static void a_breakpoint_set_in_a_running_loop_is_hit(void **state)
{
    (void)state;
    struct test_program test = test_start("L: ADD =1\nADD =1\nADD =1\nJUMP L", "");
    bool breakpoints[4] = {false};
    test.machine->breakpoints = breakpoints;
    assert_int_equal(i4_machine_run(test.machine, 10000), I4_STOP_BUDGET);
    breakpoints[2] = true;
    assert_int_equal(i4_machine_run(test.machine, 10000), I4_STOP_BREAKPOINT);
    assert_int_equal(test.machine->counters.steps, 10002);
    assert_int_equal(i4_machine_run(test.machine, 10000), I4_STOP_BREAKPOINT);
    assert_int_equal(test.machine->counters.steps, 10006);
    test_close(&test);
}

static void a_raised_interrupt_lets_one_step_through(void **state)
{
    (void)state;
    struct test_program test = test_start("L: ADD =1\nJUMP L", "pes=200");
    atomic_bool interrupt = true;
    test.machine->interrupt = &interrupt;
    assert_int_equal(i4_machine_run(test.machine, UINT64_MAX), I4_STOP_INTERRUPTED);
    assert_int_equal(test.machine->counters.steps, 1);
    assert_int_equal(test.machine->registers[I4_RGA][199], 1);
    test_close(&test);
}

static void the_memory_cap_stops_at_the_store_that_passes_it(void **state)
{
    (void)state;
    struct test_program test =
        run_both("LIT(0) 1,999,0\nL: STA [0](0)\nTXLTM(0) ,L", "pes=128 max-memory=300K");
    assert_int_equal(test.stop, I4_STOP_MEMORY);
    assert_int_equal(test.machine->counters.steps, 1 + 2 * 300 + 1);
    test_close(&test);
}

static void addresses_wrap_in_the_largest_memory(void **state)
{
    (void)state;
    struct test_program test =
        test_run("LDX $PE\nLDA $PE\nSTA *[-2]\nLDA =0\nLDA *[65534]", "pes=4 memory=65536");
    assert_int_equal(test.stop, I4_STOP_HALT);
    assert_int_equal(i4_machine_row(test.machine, 65535)[1], 1);
    assert_int_equal(i4_machine_row(test.machine, 1)[3], 3);
    assert_memory_equal(test.machine->registers[I4_RGA], ((uint64_t[]){0, 1, 2, 3}), 32);
    test_close(&test);
}

/* Each makes 8 in some PE by a way that the translator follows, and must still be caught. */
static void an_index_one_too_large_faults_however_it_was_made(void **state)
{
    (void)state;
    static const char *const ways[] = {
        "LDA $PE\nMOD =9",
        "LDA $PE\nAND =8",
        "LDA $PE\nAND =7\nADD =1",
        "LDA $PE\nAND =2\nMUL =4",
        "LDA $PE\nDIV =7\nMOD =9",
        "LDA $PE\nSHAR 3\nEOR =8\nAND =8",
        "LDA =-1\nSHAR 61\nADD =1",
        "LDA =-8\nMOD =9\nINEG",
        "LDB =8\nCLRA\nSWAP",
        "LDA =8\nENABLE 0, 0\nCLRA\nENABLE",
        "LDA =8\nWHERE I\nCLRA\nELSEWHERE",
        "LDS =8\nLDR =0\nRTL $S, 1\nLDA $R",
    };
    for (size_t i = 0; i < I4_COUNT(ways); i++) {
        char source[128];
        snprintf(source, sizeof source, "%s\nLDX $A\nSTA *[0]", ways[i]);
        struct test_program test = run_both(source, "memory=8");
        assert_int_equal(test.stop, I4_STOP_FAULT);
        assert_contains(test.machine->fault.message, "row 8");
        test_close(&test);
    }
}

static void a_block_may_fill_the_mask_stack_but_not_pass_it(void **state)
{
    (void)state;
    struct test_program test =
        run_both("REPEAT 64\nWHERE E\nENDR\nREPEAT 64\nENDWHERE\nENDR\nADD =1", "");
    assert_int_equal(test.stop, I4_STOP_HALT);
    test_close(&test);
    test = run_both("REPEAT 65\nWHERE E\nENDR\nREPEAT 65\nENDWHERE\nENDR", "");
    assert_int_equal(test.stop, I4_STOP_FAULT);
    assert_int_equal(test.machine->control.pc, 64);
    test_close(&test);
}

static void a_trap_completes_its_instruction_and_marks_the_pes(void **state)
{
    (void)state;
    struct test_program test =
        run_both("X: FILL PE - 70\nTRAPON T\nLDA =1.0\nDVRN X\nADRN =1\nHALT\n"
                 "T: FIRST(1) F\nCOUNT(2) F\nRET",
                 "pes=128");
    assert_int_equal(test.machine->control.acars[1], 70);
    assert_int_equal(test.machine->control.acars[2], 1);
    assert_true(isinf(i4_word_float(test.machine->registers[I4_RGA][70])));
    assert_true(i4_word_float(test.machine->registers[I4_RGA][71]) == 2);
    test_close(&test);
}

/* The small array is left to the reference interpreter for most of the run. */
static void a_trap_in_every_pass_is_counted(void **state)
{
    (void)state;
    static const char *const options[] = {"pes=2", "pes=100"};
    for (size_t i = 0; i < I4_COUNT(options); i++) {
        struct test_program test = run_both("LIT(3) 1,2999,0\nL: TRAPON T\nLDA =1e308\nMLRN "
                                            "=10\nTXLTM(3) ,L\nHALT\nT: ALIT(0) 1\nRET",
                                            options[i]);
        assert_int_equal(test.machine->control.acars[0], 3000);
        test_close(&test);
    }
}

static void bank_cycles_follow_the_stride(void **state)
{
    (void)state;
    static const char source[] = "V: SHARED 256\nLDA $PE\nSTV V, 16\nLDV V + 240, -16\nLDV V, 0";
    struct test_program test = run_both(source, "pes=16 banks=16");
    assert_int_equal(test.machine->counters.bank_cycles, 16 + 16 + 1);
    assert_int_equal(test.machine->shared[240], 15);
    test_close(&test);
    test = run_both(source, "pes=16 banks=17");
    assert_int_equal(test.machine->counters.bank_cycles, 3);
    test_close(&test);
}

static void of_two_nans_the_one_in_rga_is_kept(void **state)
{
    (void)state;
    struct test_program test = run_both(
        "X: IFILL 0x7FF8000000000002\nLDB X\nLDA =0x7FF0000000000001\nADRN $B\nMLRN $B", "");
    assert_int_equal(test.machine->registers[I4_RGA][5], 0x7FF8000000000001);
    test_close(&test);
}

static void expect_exact_division(enum i4_compiling compiling)
{
    struct test_program test = test_start("A: IBLK 1\nX: IBLK 1\nL: LDA A\nDIV X\nLDB $A\n"
                                          "LDA A\nMOD X\nJUMP L",
                                          "pes=1024");
    require(i4_engine_attach(test.machine, (struct i4_engine_choice){.compiling = compiling},
                             &test.error));
    uint64_t *a = i4_machine_row(test.machine, 0);
    uint64_t *x = i4_machine_row(test.machine, 1);
    struct i4_random random = {1};
    for (int round = 0; round < 200; round++) {
        for (size_t pe = 0; pe < 1024; pe++) {
            x[pe] = random_word(&random);
            x[pe] += x[pe] == 0;
            a[pe] = random_word(&random);
            if (pe % 2) /* next to a multiple, where an estimate is most likely to be one out */
                a[pe] += i4_random_below(&random, 3) - 1ULL - i4_word_remainder(a[pe], x[pe]);
        }
        assert_int_equal(i4_machine_run(test.machine, 6), I4_STOP_BUDGET);
        for (size_t pe = 0; pe < 1024; pe++) {
            assert_int_equal(test.machine->registers[I4_RGB][pe], i4_word_divide(a[pe], x[pe]));
            assert_int_equal(test.machine->registers[I4_RGA][pe], i4_word_remainder(a[pe], x[pe]));
        }
    }
    test_close(&test);
}

static void integer_division_is_exact_at_every_magnitude(void **state)
{
    (void)state;
    expect_exact_division(I4_COMPILE_NOTHING);
    expect_exact_division(I4_COMPILE_ALL);
}

static void remembered_gets_keep_their_own_costs(void **state)
{
    (void)state;
    struct test_program test =
        run_both("NEXT: IFILL (PE + 1) mod 16\nFAR: IFILL (PE + 5) mod 16\n"
                 "REPEAT 3\nLDS NEXT\nGET\nLDS FAR\nGET\nLDS $PE\nSEND\nENDR",
                 "pes=16 net=ring");
    assert_int_equal(test.machine->counters.route_steps, 3 * (1 + 5 + 0));
    test_close(&test);
}

/* CUBE leaves RGA in one scratch row, and within that phase RTL fills the other. */
static void rga_outlasts_a_route_of_another_register(void **state)
{
    (void)state;
    static const char source[] = "LDA $PE\nRTL $A,1\nADD $R\nRTL $A,1\nADD $R\nSTA [0]\n"
                                 "RTL $A,1\nADD $R\nCUBE $A,1\nRTL 1\nADD $R";
    static const char *const options[] = {"pes=128", "pes=2048"};
    for (size_t i = 0; i < 2; i++) {
        struct test_program test = run_both(source, options[i]);
        assert_int_equal(test.machine->registers[I4_RGA][100], (8 * 100 - 12) + (8 * 97 - 12));
        test_close(&test);
    }
}

static struct i4_fast *engine_of(const struct test_program *test)
{
    return (struct i4_fast *)test->machine->engine;
}

/* The first shifts keep their plans, and the later ones run without. */
static void shifts_agree_when_the_store_of_plans_is_full(void **state)
{
    (void)state;
    struct test_program test =
        run_both("LDB $PE\nLIT(0) 1,NPE-1,0\nL: RTL $B,$I0\nADD $R\nTXLTM(0) ,L\n"
                 "LIT(0) 1,40,-40\nM: GRID $A,$I0,3\nEOR $R\nGRID -5,$I0\nADD $R\nTXLTM(0) ,M\n"
                 "GRID $B,7,-9\nRTL -1\nCUBE 3",
                 "pes=4096 width=32");
    const struct i4_plans *plans = &engine_of(&test)->plans;
    const struct i4_config *config = &test.machine->config;
    assert_int_equal(plans->budget, 0);
    assert_int_not_equal(
        plans->known[i4_pattern_number(config, (struct i4_pattern){I4_OP_RTL, 1})].plan, 0);
    assert_int_equal(
        plans->known[i4_pattern_number(config, (struct i4_pattern){I4_OP_RTL, 4095})].plan, 0);
    test_close(&test);
}

static void a_large_program_is_translated_only_where_it_recurs(void **state)
{
    (void)state;
    struct test_program test =
        run_both("REPEAT 30000\nADD =1\nENDR\nLIT(0) 1,199,0\nL: SUB =1\nTXLTM(0) ,L", "pes=2");
    assert_null(engine_of(&test)->blocks[29000]);
    assert_null(engine_of(&test)->blocks[30000]);
    require(engine_of(&test)->blocks[30001]);
    assert_true(engine_of(&test)->blocks[30001]->translated);
    assert_int_equal(test.machine->registers[I4_RGA][1], 29800);
    test_close(&test);
}

/* It would take seconds to fill the store of blocks and to miss it often enough. */
static void a_full_store_is_emptied_only_after_many_misses(void **state)
{
    (void)state;
    struct test_program test = test_start("L: ADD =1\nJUMP L", "pes=2");
    struct i4_fast *fast = engine_of(&test);
    fast->code_bytes = INT32_MAX;
    assert_int_equal(i4_machine_run(test.machine, 1000), I4_STOP_BUDGET);
    assert_null(fast->blocks[0]);
    assert_int_equal(fast->misses, 1000);
    fast->misses = INT32_MAX;
    assert_int_equal(i4_machine_run(test.machine, 1000), I4_STOP_BUDGET);
    assert_non_null(fast->blocks[0]);
    assert_int_equal(test.machine->registers[I4_RGA][1], 1000);
    test_close(&test);
}

static void a_last_machine_takes_the_declared_data(void **state)
{
    (void)state;
    struct test_program test = test_assemble("X: IFILL PE\nY: INT 7, 8\nLDA X", "pes=4");
    require(test.program);
    test.machine = i4_setup_last_machine(&test.setup, test.program, &test.diagnostics, &test.error);
    require(test.machine);
    assert_string_equal(test_dump(&test, "X"), "0 1 2 3");
    assert_string_equal(test_dump(&test, "Y"), "7 8 0 0");
    for (uint32_t i = 0; i < test.program->segment_count; i++)
        assert_null(test.program->segments[i].words);
    test_close(&test);
}

static void a_mute_machine_prints_nothing_but_still_faults(void **state)
{
    (void)state;
    struct test_program test = test_start("IPRINT $PE\nLIT(0) 9\nPRINT [0](0)", "memory=8");
    test.machine->mute = true;
    assert_int_equal(i4_machine_run(test.machine, 9), I4_STOP_FAULT);
    assert_int_equal(test.machine->counters.steps, 2);
    assert_int_equal(test.machine->output.length, 0);
    test_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_path_is_refused_by_name),
        cmocka_unit_test(a_budget_inside_a_block_shows_writes_that_the_block_drops),
        cmocka_unit_test(a_fault_inside_a_block_keeps_what_came_before_it),
        cmocka_unit_test(a_breakpoint_set_in_a_running_loop_is_hit),
        cmocka_unit_test(a_raised_interrupt_lets_one_step_through),
        cmocka_unit_test(the_memory_cap_stops_at_the_store_that_passes_it),
        cmocka_unit_test(addresses_wrap_in_the_largest_memory),
        cmocka_unit_test(an_index_one_too_large_faults_however_it_was_made),
        cmocka_unit_test(a_block_may_fill_the_mask_stack_but_not_pass_it),
        cmocka_unit_test(a_trap_completes_its_instruction_and_marks_the_pes),
        cmocka_unit_test(a_trap_in_every_pass_is_counted),
        cmocka_unit_test(bank_cycles_follow_the_stride),
        cmocka_unit_test(of_two_nans_the_one_in_rga_is_kept),
        cmocka_unit_test(integer_division_is_exact_at_every_magnitude),
        cmocka_unit_test(remembered_gets_keep_their_own_costs),
        cmocka_unit_test(rga_outlasts_a_route_of_another_register),
        cmocka_unit_test(shifts_agree_when_the_store_of_plans_is_full),
        cmocka_unit_test(a_large_program_is_translated_only_where_it_recurs),
        cmocka_unit_test(a_full_store_is_emptied_only_after_many_misses),
        cmocka_unit_test(a_last_machine_takes_the_declared_data),
        cmocka_unit_test(a_mute_machine_prints_nothing_but_still_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
