/* The largest networks and packets, on both sides of their limits and under caps on memory and
 * processor time. A sanitizer needs more addresses than the caps allow, so under one these are
 * skipped. */
#include "support/test.h"

static const struct test_result *capped(unsigned megabytes, const char *arguments)
{
    if (test_shell("ulimit -v 4000000 && \"$ILLIAC\" --version")->status != 0)
        skip();
    return test_shell("ulimit -v %u; ulimit -t 60; \"$ILLIAC\" net %s --json", megabytes * 1024,
                      arguments);
}

static void expect_refusal(const struct test_result *result, const char *cause)
{
    assert_int_equal(result->status, 2);
    assert_contains(result->err, cause);
}

/* A bus has one channel, and three for each terminal: 1,398,101 terminals reach the limit on
 * channels exactly, and with four VCs that on lanes too. A run would fill a gigabyte, so the
 * network is built for a shard that has none. */
#define LARGEST "sim bus:1398101 --vcs 4 --load 0.1"

static void a_network_may_have_2_to_the_22_channels_and_2_to_the_24_lanes(void **state)
{
    (void)state;
    assert_string_equal(test_json(capped(200, LARGEST " --shard 2/2"), "status"), "\"ok\"");
    expect_refusal(capped(200, LARGEST), "out of memory");
    expect_refusal(capped(50, "sim bus:1398102"), "the limit is 4194304 channels");
    expect_refusal(capped(50, "sim hypercube:16777216"), "the limit is 4194304 channels");
    expect_refusal(capped(50, "sim bus:174763 --vcs 17"), "the limit is 16777216 in all");
}

static void a_network_with_datelines_may_have_4096_nodes(void **state)
{
    (void)state;
    assert_string_equal(test_json(capped(100, "sim illiac:4096 --message 0,65"), "hops"), "2");
    expect_refusal(capped(50, "sim xnet:17x241"), "the limit is 4096 nodes");
}

static void a_trace_may_send_the_longest_packet_in_the_last_cycle(void **state)
{
    (void)state;
    test_write("t.csv", "1000000000,0,1,32768\n");
    assert_string_equal(
        test_json(capped(100, "sim line:2 --traffic t.csv --jobs 1"), "points.0.cycles"),
        "1000032770");
    test_write("t.csv", "1000000001,0,1,1\n");
    expect_refusal(capped(50, "sim line:2 --traffic t.csv"), "from 0 to 1000000000");
    test_write("t.csv", "0,0,1,32769\n");
    expect_refusal(capped(50, "sim line:2 --traffic t.csv"), "from 1 to 32768");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_network_may_have_2_to_the_22_channels_and_2_to_the_24_lanes),
        cmocka_unit_test(a_network_with_datelines_may_have_4096_nodes),
        cmocka_unit_test(a_trace_may_send_the_longest_packet_in_the_last_cycle),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
