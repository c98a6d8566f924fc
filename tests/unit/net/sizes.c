/* The largest inputs of the network commands, on both sides of their limits and under caps on
 * memory and processor time. A sanitizer needs more addresses than that, and skips these. */
#include "base/array.h"
#include "support/test.h"

#define CAPS "ulimit -v 400000; ulimit -t 60; "
#define NET "\"$ILLIAC\" net "
#define PADDED(bytes) "{ echo '1->5'; head -c $((" bytes " - 5)) /dev/zero | tr '\\0' ' '; } | "

static void each_limit_holds_on_both_sides(void **state)
{
    (void)state;
    static const struct {
        const char *command;
        const char *text; /* of the output, or of the errors */
        int status;
    } cases[] = {
        {PADDED("67108864") NET "permute omega:8 -", "passes at once", 0},
        {PADDED("67108865") NET "permute omega:8 -", "the limit for a list of pairs is 64 MB", 2},
        {"yes '1->5' | " NET "permute omega:8 -", "the limit for a list of pairs is 64 MB", 2},
        {NET "apply cube:1048576 --shift 1 --json", "\"outputs\": [1048575, 0, 1, ", 0},
        {NET "permute omega:65536 '0->*,1->*' --many-to-one --json", "\"schedule\"", 0},
        {NET "permute omega:65536 '0->*,1->*,2->0' --many-to-one --json", "is at most 2097152", 0},
        {NET "count omega:16777216", "of the 16777216! = ", 0},
        {NET "banks --banks 16777216 --matrix 1024x1024", "conflict-free", 0},
        {NET "banks --banks 16777217 --matrix 1x1", "outside the range 1 to 16777216", 2},
        {NET "latency --bandwidth 1e-30b/s --length 1e30b", "1e+60 s", 0},
        {NET "latency --bandwidth 0.9e-30b/s --length 1b", "not between 1e-30 and 1e30 b/s", 2},
        {NET "embed complete:1024 illiac:1024,1024", "= 134217728 / ", 0},
        {NET "embed complete:1025 illiac:1025,1025", "past the limit of 134217728", 2},
    };
    if (test_shell(CAPS "\"$ILLIAC\" --version")->status != 0)
        skip();
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result = test_shell(CAPS "%s", cases[i].command);
        assert_contains(*result->err ? result->err : result->out, cases[i].text);
        assert_int_equal(result->status, cases[i].status);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_limit_holds_on_both_sides)};
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
