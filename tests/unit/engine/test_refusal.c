/* A host that lets no program make code of its own. */
#include <errno.h>
#include <sys/mman.h>

#include "unit/engine/random.h"

static unsigned refusals;

/* It stands in for the C library's. */
int mprotect(void *addr, size_t len, int prot)
{
    (void)addr;
    (void)len;
    (void)prot;
    refusals++;
    errno = EACCES;
    return -1;
}

static void expect_refusals(const char *options, size_t pe, unsigned wanted)
{
    refusals = 0;
    struct test_program test = test_run("LIT(0) 1,59999,0\nL: ADD $I0\nTXLTM(0) ,L", options);
    assert_int_equal(test.stop, I4_STOP_HALT);
    assert_int_equal(test.machine->registers[I4_RGA][pe], 59999 * 30000);
    assert_int_equal(refusals, wanted);
    test_close(&test);
}

/* An array with a queue asks once for its blocks and once for its phases. */
static void the_interpreter_runs_it_all_and_the_host_is_not_asked_again(void **state)
{
    (void)state;
    require_jit();
    expect_refusals("pes=64", 63, 1);
    expect_refusals("pes=1088", 1087, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interpreter_runs_it_all_and_the_host_is_not_asked_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
