/* Results do not depend on the number of threads. */
#include "unit/engine/random.h"

static void two_threads_agree_with_the_plain_engine(void **state)
{
    (void)state;
    compare_engines((struct comparison){.pes = 4096, .threads = 2, .programs = 8, .steps = 500},
                    NULL);
}

static void uneven_shares_agree_with_the_plain_engine(void **state)
{
    (void)state;
    compare_engines((struct comparison){.pes = 6250, .threads = 3, .programs = 4, .steps = 400},
                    NULL);
}

/* Every step of it crosses from one thread's tiles to another's. */
static void a_long_exchange_is_the_same_on_any_number_of_threads(void **state)
{
    (void)state;
    static const char source[] = "U: FILL PE mod 97\nLIT(0) 1,149,0\n"
                                 "L: LDA U\nRTL $A,1000(0)\nADRN $R\nGRID $A,-1,1\nSBRN $R\n"
                                 "CUBE $A,13\nMAX $R\nIAG =40\nWHERE I\nMLRN =0.25\nSTA U\n"
                                 "ENDWHERE\nBCAST U,$I0\nLDB $A\nTXLTM(0) ,L";
    static const char *const options[] = {"pes=16384", "pes=16384 threads=3",
                                          "pes=16384 threads=256"};
    struct test_program alone = test_run(source, "pes=16384 threads=1");
    assert_int_equal(alone.stop, I4_STOP_HALT);
    for (size_t i = 0; i < 3; i++) {
        struct test_program shared = test_run(source, options[i]);
        assert_null(machines_differ(alone.machine, shared.machine));
        test_close(&shared);
    }
    test_close(&alone);
}

/* Parts of the array go through several of these routes before the others begin. */
static void routes_within_sub_cubes_agree_with_the_plain_engine(void **state)
{
    (void)state;
    static const char source[] = "U: IFILL PE * PE\nLIT(0) -1,0,11\n"
                                 "L: LDA U\nCUBE $A,$I0\nMUL =3\nSUB $R\nISN\nWHERE I\nSTA U\n"
                                 "CUBE $A,7\nELSEWHERE\nSTR U\nENDWHERE\nTXGTM(0) ,L";
    static const char *const options[] = {"pes=12288 threads=1", "pes=12288 threads=2",
                                          "pes=20480 threads=3"};
    for (size_t i = 0; i < 3; i++) {
        struct test_program test = run_both(source, options[i]);
        assert_int_equal(test.stop, I4_STOP_HALT);
        test_close(&test);
    }
}

/* More rows than one phase takes, with registers and a mask live at every cut. */
static void a_sweep_over_many_rows_agrees_with_the_plain_engine(void **state)
{
    (void)state;
    static const char source[] = "U:\nREPEAT 40, k\nIFILL PE * k\nENDR\nV: IBLK 40\nLIT(0) 1,38,1\n"
                                 "L: ADD U-1(0)\nLDR U(0)\nRTL 1\nSUB $R\nISN\nWHERE I\nSWAP\n"
                                 "EOR U+1(0)\nELSEWHERE\nSTB V(0)\nENDWHERE\nTXLTM(0) ,L";
    struct test_program test = run_both(source, "pes=8300 memory=80 threads=2");
    assert_int_equal(test.stop, I4_STOP_HALT);
    test_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_threads_agree_with_the_plain_engine),
        cmocka_unit_test(uneven_shares_agree_with_the_plain_engine),
        cmocka_unit_test(a_long_exchange_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(routes_within_sub_cubes_agree_with_the_plain_engine),
        cmocka_unit_test(a_sweep_over_many_rows_agrees_with_the_plain_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
