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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_threads_agree_with_the_plain_engine),
        cmocka_unit_test(uneven_shares_agree_with_the_plain_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
