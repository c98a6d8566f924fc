/* Long runs, in which code is compiled, left, compiled again and dropped. They skip on a host
 * that has no JIT. */
#include "engine/engine.h"
#include "engine/jit/jit.h"
#include "unit/engine/random.h"

static const struct i4_fast *engine_of(const struct test_program *test)
{
    return (const struct i4_fast *)test->machine->engine;
}

static void expect_compiled(const struct test_program *test, uint32_t pc, bool wanted)
{
    bool compiled = false;
    for (const struct i4_block *block = engine_of(test)->blocks[pc]; block; block = block->sibling)
        compiled = compiled || block->code;
    assert_int_equal(compiled, wanted);
}

/* Compiles everything, and runs the program. Gives how many phases were compiled. */
static size_t run_compiled(struct test_program *test)
{
    struct i4_text listing = {0};
    const struct i4_engine_choice choice = {.compiling = I4_COMPILE_ALL, .listing = &listing};
    size_t phases = 0;
    require(i4_engine_attach(test->machine, choice, &test->error));
    assert_int_equal(i4_machine_run(test->machine, UINT64_MAX), I4_STOP_HALT);
    for (const char *at = i4_text_string(&listing); (at = strstr(at, "phase\n")); at++)
        phases++;
    i4_text_free(&listing);
    return phases;
}

/* docs/engine.md shows this block. */
static void the_listing_has_ops_and_micro_ops(void **state)
{
    (void)state;
    require_jit();
    struct i4_text listing = {0};
    struct test_program test =
        test_start("X: BLK 3\nL: LDA X(0)\nMLRN =2.0\nSTA X + 2\nTXLTM(0) ,L", "pes=4");
    const struct i4_engine_choice choice = {0, "avx2", I4_COMPILE_ALL, &listing};
    require(i4_engine_attach(test.machine, choice, &test.error));
    assert_int_equal(i4_machine_run(test.machine, UINT64_MAX), I4_STOP_HALT);
    assert_contains(i4_text_string(&listing),
                    "block at 0, 4 steps\n  FIND_ROW\n  LDA row ?\n  MLRN 0x4000000000000000\n  "
                    "STA RGA → row 2\n  TXLTM(0)\n");
    assert_contains(i4_text_string(&listing), " = FMUL v");
    i4_text_free(&listing);
    test_close(&test);
}

static void a_short_run_compiles_nothing(void **state)
{
    (void)state;
    require_jit();
    struct test_program test = test_run("LIT(0) 1,999,0\nL: ADD $I0\nTXLTM(0) ,L", "");
    expect_compiled(&test, 1, false);
    assert_int_equal(test.machine->registers[I4_RGA][63], 999 * 1000 / 2);
    test_close(&test);
}

static void each_loop_is_compiled_as_it_becomes_hot(void **state)
{
    (void)state;
    require_jit();
    static const char source[] = "LIT(0) 1,29999,0\nA: ADD $I0\nTXLTM(0) ,A\n"
                                 "LIT(0) 1,29999,0\nB: CALL F\nTXLTM(0) ,B\nHALT\n"
                                 "F: LDB $A\nRTL $B,$I0\nSUB =1\nRET";
    static const char *const options[] = {"pes=10", "pes=70"};
    for (size_t i = 0; i < 2; i++) {
        struct test_program test = run_both(source, options[i]);
        expect_compiled(&test, 1, true);
        expect_compiled(&test, 7, true);
        assert_int_equal(test.machine->registers[I4_RGA][9], 29999 * 15000 - 30000);
        test_close(&test);
    }
}

static void compiled_code_stops_at_the_very_step_that_faults(void **state)
{
    (void)state;
    require_jit();
    struct test_program test =
        run_both("LIT(0) 1,99999,0\nL: ADD =1\nSTL(0) $D1\nALIT(1) 1\nSTA [0](0)\nTXLTM(0) ,L",
                 "pes=2 memory=40000");
    expect_compiled(&test, 1, true);
    assert_int_equal(test.stop, I4_STOP_FAULT);
    assert_int_equal(test.machine->counters.steps, 1 + 5 * 40000 + 3);
    assert_int_equal(test.machine->control.acars[1], 40001);
    assert_int_equal(test.machine->registers[I4_RGA][1], 40001);
    test_close(&test);
}

static void compiled_code_minds_a_budget_and_a_new_breakpoint(void **state)
{
    (void)state;
    require_jit();
    struct test_program test = test_start("L: ADD =1\nADD =1\nJUMP M\nM: ADD =1\nJUMP L", "");
    bool breakpoints[5] = {false};
    test.machine->breakpoints = breakpoints;
    assert_int_equal(i4_machine_run(test.machine, 500001), I4_STOP_BUDGET);
    expect_compiled(&test, 0, true);
    assert_int_equal(test.machine->registers[I4_RGA][0], 300001);
    breakpoints[4] = true;
    assert_int_equal(i4_machine_run(test.machine, UINT64_MAX), I4_STOP_BREAKPOINT);
    assert_int_equal(i4_machine_run(test.machine, UINT64_MAX), I4_STOP_BREAKPOINT);
    assert_int_equal(test.machine->counters.steps, 500009);
    test_close(&test);
}

/* The second loop has more ops than a region, so only the hotter one is kept. */
static void a_region_takes_the_hottest_blocks_that_fit(void **state)
{
    (void)state;
    require_jit();
    struct test_program test = test_run("LIT(1) 1,59,0\nO: LIT(0) 1,299,0\nL: ADD =1\nTXLTM(0) ,L\n"
                                        "REPEAT 20000\nADD =1\nENDR\nTXLTM(1) ,O",
                                        "pes=1");
    expect_compiled(&test, 2, true);
    expect_compiled(&test, 4, false);
    assert_int_equal(test.machine->registers[I4_RGA][0], 60 * 20300);
    test_close(&test);
}

/* One route here costs more than 32 bits hold. */
static void the_largest_costs_keep_the_clocks_exact(void **state)
{
    (void)state;
    require_jit();
    struct test_program test = test_start("L: RTL 4096\nJUMP L", "pes=8192 net=ring cost=hop=1e6");
    assert_true(i4_engine_attach(
        test.machine, (struct i4_engine_choice){.compiling = I4_COMPILE_ALL}, &test.error));
    assert_int_equal(i4_machine_run(test.machine, 20), I4_STOP_BUDGET);
    assert_int_equal(test.machine->counters.ta, 2 + 10 * 4096000000);
    test_close(&test);
}

/* Every question ends a phase, and every constant gives that a shape of its own. */
static void a_run_outlasts_its_compiled_phases(void **state)
{
    (void)state;
    require_jit();
    struct test_program test = test_start("REPEAT 600, k\nADD =k\nCOUNT(0) E\nENDR", "pes=1100");
    assert_int_equal(run_compiled(&test), 600);
    assert_int_equal(test.machine->registers[I4_RGA][1099], 599 * 300);
    test_close(&test);
}

/* The two phases differ only in a negation, which their hash leaves out. */
static void phases_that_are_almost_alike_have_their_own_code(void **state)
{
    (void)state;
    require_jit();
    struct test_program test = test_start("SETG I\nCOUNT(0) G\nSETG -I\nCOUNT(1) G", "pes=1100");
    assert_int_equal(run_compiled(&test), 2);
    assert_int_equal(test.machine->control.acars[0], 0);
    assert_int_equal(test.machine->control.acars[1], 1100);
    test_close(&test);
}

/* The stack is further from the heap, where the engine is, than an instruction's offset reaches. */
static void compiled_code_reaches_a_distant_machine(void **state)
{
    (void)state;
    require_jit();
    struct test_program test = test_start("LIT(0) 1,63,0\nL: STL(0) $D0(0)\nCALL F\nTXLTM(0) ,L\n"
                                          "HALT\nF: ALIT(1) 2\nEXCHL(1) $D0\nADD =1\nRET",
                                          "engine=plain");
    struct i4_machine distant = *test.machine;
    require(i4_engine_attach(&distant, (struct i4_engine_choice){.compiling = I4_COMPILE_ALL},
                             &test.error));
    assert_int_equal(i4_machine_run(&distant, UINT64_MAX), I4_STOP_HALT);
    distant.engine->free(distant.engine);
    assert_int_equal(i4_acar_index(distant.control.buffer[63]), 63);
    assert_int_equal(i4_acar_index(distant.control.buffer[0]), 64);
    assert_int_equal(i4_acar_index(distant.control.acars[1]), 64);
    assert_int_equal(distant.registers[I4_RGA][63], 64);
    assert_int_equal(distant.counters.steps, 1 + 64 * 7 + 1);
    test_close(&test);
}

/* The rows are more than a core's cache, and so are fetched ahead, past their ends too. */
static void one_compiled_phase_serves_many_rows(void **state)
{
    (void)state;
    require_jit();
    struct test_program test = test_run("X:\nREPEAT 48, k\nIFILL PE + k\nENDR\nLIT(1) 1,19,0\n"
                                        "O: LIT(0) 1,47,0\nL: ADD X(0)\nCOUNT(2) E\nTXLTM(0) ,L\n"
                                        "TXLTM(1) ,O",
                                        "pes=4096 memory=48");
    for (uint64_t pe = 0; pe < 4096; pe++)
        assert_int_equal(test.machine->registers[I4_RGA][pe], 20 * (2 * pe + 47) * 24);
    assert_true(i4_phases_compiled(engine_of(&test)->phases) > 0);
    assert_int_equal(engine_of(&test)->workers->end_tile, 64); /* only compiled code is given it */
    test_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_listing_has_ops_and_micro_ops),
        cmocka_unit_test(a_short_run_compiles_nothing),
        cmocka_unit_test(each_loop_is_compiled_as_it_becomes_hot),
        cmocka_unit_test(compiled_code_stops_at_the_very_step_that_faults),
        cmocka_unit_test(compiled_code_minds_a_budget_and_a_new_breakpoint),
        cmocka_unit_test(a_region_takes_the_hottest_blocks_that_fit),
        cmocka_unit_test(the_largest_costs_keep_the_clocks_exact),
        cmocka_unit_test(a_run_outlasts_its_compiled_phases),
        cmocka_unit_test(phases_that_are_almost_alike_have_their_own_code),
        cmocka_unit_test(compiled_code_reaches_a_distant_machine),
        cmocka_unit_test(one_compiled_phase_serves_many_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
