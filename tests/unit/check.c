/* --check */
#include "check/check.h"

#include "support/test.h"

/* `warning` is the only one wanted, or NULL for none. */
static void expect(const char *source, const char *warning)
{
    struct test_program test = test_start(source, "ask pes=4");
    struct i4_diagnostics warnings = {0};
    struct i4_checker *checker = i4_checker_new(test.machine, &warnings);
    require(checker);
    do
        i4_checker_inspect(checker);
    while (i4_machine_run(test.machine, 1) == I4_STOP_BUDGET);
    if (warnings.count != (warning != NULL))
        fail_msg("%s: %zu warnings", source, warnings.count);
    if (warning)
        assert_contains(warnings.items->message, warning);
    i4_checker_free(checker);
    i4_diagnostics_free(&warnings);
    test_close(&test);
}

static void reading_unwritten_memory_warns_once(void **state)
{
    (void)state;
    expect("X: BLK 2; LIT(0) 1, 1, 0; L: LDA X(0); TXLTM(0) ,L",
           "PE 0 reads X+0, which was never written");
    expect("X: BLK 1; ENABLE 0, 1; STA X; LDA X; ENABLE; LDA X", "PE 2 reads X+0");
    expect("PUT(0) [9], 1; FETCH(0) [9], 1; BCAST [9], 2", "PE 2 reads row 9");
    expect("M: SHARED 8; STV M, 1; LDV M, 2", "PE 2 reads shared word 4");
    expect("X: DATA 1, 2; LDA X; STA [5]; LDA [5]; LDA [9999]", NULL);
}

static void index_that_leaves_its_name_warns(void **state)
{
    (void)state;
    expect("X: FILL 1; Y: FILL 2; LIT(0) 1; LDA X(0)",
           "to X+1, but X has 1 row; that is a row of Y");
    expect("X: BLK 3; LDX $PE; STA *X", "takes PE 3 to X+3");
    expect("W: FILL 0; X: FILL 1; LIT(0) 1; LDA X-1(0); LDA W+1", NULL);
}

static void ldx_that_drops_bits_warns(void **state)
{
    (void)state;
    expect("LDX =65536", "gets 0 from 0x0000000000010000");
    expect("X: FILL 1; LDX X", "a float needs FIX");
    expect("LIT(0) 1, 7, 2; STL(0) $D1; LDX $D1", "gets 2 from");
    expect("LDX =-1; LDX =65535; LDX $PE; LDX $C0; LDX $A", NULL);
}

static void routing_a_stale_register_warns(void **state)
{
    (void)state;
    expect("ENABLE 1, 3; LDA =5; RTL $A, 1; ADD $R", "PE 1 uses a stale RGA routed from PE 0");
    expect("LDA $PE; RTL 1", "routes RGR, which was never loaded");
    expect("LDA =5; ENABLE 1, 3; ADD =1; RTL $A, 1; ADD $R", NULL);
    expect("ENABLE 0, 0; LDA =5; ENABLE; RTL $A, 1; ADD $R", NULL);
    expect("ENABLE 0, 0; LDA =5; RTL $A, 1; ENABLE 1, 3; ADD $R", NULL);
    expect("ENABLE 0, 0; LDA =5; CUBE $A, 7", NULL);
}

static void ldc_of_different_floats_warns(void **state)
{
    (void)state;
    expect("X: DATA 0, 1.5, 1.5, 2; LDA X; LDC(0) $A", "different floats, from PE 1 and PE 3");
    expect("X: DATA 0, 1.5, 1.5, 2; LDA X; ENABLE 0, 2; LDC(0) $A", NULL);
    expect("X: IFILL 1 << 62 - PE; LDA X; LDC(0) $A; LDA $PE; LDC(0) $A", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_unwritten_memory_warns_once),
        cmocka_unit_test(index_that_leaves_its_name_warns),
        cmocka_unit_test(ldx_that_drops_bits_warns),
        cmocka_unit_test(routing_a_stale_register_warns),
        cmocka_unit_test(ldc_of_different_floats_warns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
