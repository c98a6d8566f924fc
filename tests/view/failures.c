/* Failing allocations in illiac-view. Under AddressSanitizer a leak changes the exit status, so
 * that is tested too. */
#include <stdlib.h>

#include "base/array.h"
#include "support/test.h"

enum { SAMPLE_STRIDE = 23 };

static const char *const commands[] = {
    "p.asm --step 2 --phase 0.5 --net omega --break 5 --load X=x.csv --json",
    "p.asm --step 3 --net fattree --show M --theme light",
};

static int set_up(void **state)
{
    if (test_enter_scratch(state))
        return -1;
    test_write("p.asm", "PES 4\nX: BLK 1\nM: SHARED 4\nLDA X\nROUTE $A, \"reverse\"\nSTV M, 1\n"
                        "PRINT \"done\"\n");
    test_write("x.csv", "1,2,3,4\n");
    return 0;
}

/* Returns false once the command makes fewer allocations than that. Only a checkpoint can be done
 * without, and then the picture is the same. */
static bool survives(const char *command, long allocation)
{
    const struct test_result *result = test_shell(
        "echo old >out.png; FAIL_ALLOCATION=%ld \"$ILLIAC_VIEW_FAILING\" %s --size 320x240 "
        "--screenshot out.png; status=$?\n"
        "cmp -s out.png good.png || { [ $status = 2 ] && grep -qx old out.png; } || exit 99\n"
        "exit $status",
        allocation, command);
    if (result->status != 0 && (result->status != 2 || !strstr(result->err, "memory")))
        fail_msg("%s, allocation %ld: exit %d\n%s", command, allocation, result->status,
                 result->err);
    return strstr(result->err, "(an allocation failed)") != NULL;
}

/* A sample by default; EVERY_ALLOCATION=1 tries them all. */
static void a_failing_allocation_gives_a_message_or_the_same_picture(void **state)
{
    const long stride = getenv("EVERY_ALLOCATION") ? 1 : SAMPLE_STRIDE;
    (void)state;
    for (size_t i = 0; i < I4_COUNT(commands); i++) {
        assert_int_equal(
            test_illiac("view %s --size 320x240 --screenshot good.png", commands[i])->status, 0);
        long allocation = 1;
        while (survives(commands[i], allocation))
            allocation += stride;
        assert_in_range(allocation, 50, 1000);
    }
}

/* They are the first allocations: the command line's, the view's and the fonts'. */
static void lack_of_memory_is_not_reported_as_lack_of_fonts(void **state)
{
    (void)state;
    for (int allocation = 1; allocation <= 12; allocation++) {
        const struct test_result *result = test_shell(
            "FAIL_ALLOCATION=%d \"$ILLIAC_VIEW_FAILING\" p.asm --screenshot out.png", allocation);
        assert_int_equal(result->status, 2);
        assert_contains(result->err, "out of memory");
    }
}

static void illiac_says_so_if_it_lacks_the_memory_to_start_the_view(void **state)
{
    (void)state;
    for (int allocation = 1;; allocation++) {
        const struct test_result *result =
            test_shell("FAIL_ALLOCATION=%d PATH= \"$ILLIAC_FAILING\" view p.asm", allocation);
        assert_int_equal(result->status, 2);
        if (!strstr(result->err, "(an allocation failed)"))
            break;
        assert_contains(result->err, "memory");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failing_allocation_gives_a_message_or_the_same_picture),
        cmocka_unit_test(lack_of_memory_is_not_reported_as_lack_of_fonts),
        cmocka_unit_test(illiac_says_so_if_it_lacks_the_memory_to_start_the_view),
    };
    return cmocka_run_group_tests(tests, set_up, test_leave_scratch);
}
