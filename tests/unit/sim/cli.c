/* illiac net sim and illiac net collective */
#include "base/array.h"
#include "support/test.h"

#define SHORT " --warmup 100 --cycles 400"

static void a_message_shows_its_journey(void **state)
{
    (void)state;
    const struct test_result *result = test_illiac("net sim mesh:2x2 --message 0,0b11 --json");
    assert_string_equal(test_json(result, "path"), "[0, 1, 3]");
    assert_string_equal(test_json(result, "latency"), "8");
    assert_string_equal(test_json(result, "hops"), "2");
    result = test_illiac("net sim dragonfly:2,4,2 --message 2,8");
    assert_contains(result->out, "      3  router 0 by a global link\n");
    assert_contains(result->out, "latency 10 cycles to the last flit, over 3 links\n");
    assert_contains(test_illiac("net sim omega:8 --message 1,6")->out,
                    "5  switch L for the terminal");
}

static void either_delay_may_be_zero(void **state)
{
    (void)state;
    assert_string_equal(
        test_json(
            test_illiac("net sim line:4 --message 0,3 --router-delay 0 --link-delay 2 --json"),
            "latency"),
        "9");
    assert_string_equal(
        test_json(test_illiac("net sim line:4 --message 0,3 --link-delay 0 --json"), "latency"),
        "7");
}

static void the_dawning_meshes_answer_in_microseconds(void **state)
{
    (void)state;
    assert_contains(test_illiac("net sim dawning2000:4x4 --message 0,15")->out,
                    "16 cycles = 0.32 µs");
    const struct test_result *result =
        test_illiac("net sim dawning1000 --traffic '(0 1)' --load 1 --packet 1 --csv d.csv --json");
    assert_int_equal((int)(test_json_number(result, "points.0.accepted_mb_per_s") + 0.5), 33);
    assert_contains(test_read("d.csv"), "deadlock,latency_us,latency_p99_us,accepted_mb_per_s,");
    assert_contains(test_illiac("net sim dawning1000 --load 0.1" SHORT)->out, "µs   MB/s\n");
    assert_contains(test_illiac("net collective dawning2000:2x1 broadcast")->out, "0.36  verified");
}

static void a_sweep_is_a_table_with_its_bound_and_verdicts(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("net sim line:12 --ranks 10 --placement contiguous,random --traffic "
                    "hotspot:0,1 --load 0.01,0.9 --saturation "
                    "--arbitration local --speedup 2 --csv a.csv --plot a.svg" SHORT);
    assert_int_equal(result->status, 0);
    assert_contains(
        result->out,
        "line:12, hotspot:0,1 traffic among 10 of its 12 terminals, 100 + 400 cycles\n");
    assert_contains(result->out, "min routing, 2 VCs; channel-load bound 0.1111\n");
    assert_contains(result->out, "2 VCs, random placement;");
    assert_contains(result->out, " terminals starve\n");
    assert_contains(result->out, "VCs  carried   limit   bound");
    assert_contains(test_read("a.csv"), "kind,routing,placement,vcs,offered,generated,accepted,");
    assert_contains(test_read("a.csv"), "\npoint,min,random,2,0.9,");
    assert_contains(test_read("a.csv"), "\ncarried,min,contiguous,2,");
    assert_contains(test_read("a.svg"), ">min, random</text>");
}

static void a_load_above_the_bound_is_saturated_however_short_the_run(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("net sim bus:4 --load 0.1:0.3:0.1,0.251 --json" SHORT);
    assert_true(test_json_number(result, "points.2.offered") == 0.3);
    assert_string_equal(test_json(result, "points.1.saturated"), "false");
    assert_string_equal(test_json(result, "points.3.saturated"), "true");
}

static void a_table_can_go_to_standard_output(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("net sim line:2 --load 1e-9 --csv - | tail -n 1");
    assert_string_equal(
        result->out,
        "point,min,contiguous,2,1e-09,0.0,0.0,0.0,0.0,1.0,,,,,,,0,0,5000,false,0,false,"
        ",,,,\"uniform\",,1000,4000,\"line:2\",,,2,2,1,\"wormhole\",\"oldest\",8,4,1,1,1,1,0\n");
}

static void a_deadlock_prints_its_cycle_and_exits_4(void **state)
{
    (void)state;
    const char *const commands[] = {
        "sim uring:4 --load 0.9 --packet 16",
        "sim uring:4 --saturation --packet 16",
        "sim uring:4 --routing valiant --packet 64 --message 0,1 --seed 3",
        "collective uring:4 allgather --algorithm linear --packet 16",
    };
    for (size_t i = 0; i < I4_COUNT(commands); i++) {
        const struct test_result *result =
            test_illiac("net %s --vcs 1 --allow-deadlock", commands[i]);
        assert_int_equal(result->status, 4);
        assert_contains(result->out, "router    3 → 0    VC 0   holds a packet from");
        result = test_illiac("net %s --vcs 1 --allow-deadlock --json", commands[i]);
        assert_string_equal(test_json(result, "status"), "\"deadlock\"");
    }
}

static void a_trace_runs_to_its_last_packet(void **state)
{
    (void)state;
    test_write("a<b>", "cycle,source,destination,flits\n0,0,3,8\n9,3,2,2\n");
    const struct test_result *result =
        test_illiac("net sim line:4 --traffic 'a<b>' --load 0.5 --plot t.svg --json");
    assert_contains(result->err, "--load is ignored");
    assert_string_equal(test_json(result, "points.0.latency"), "9.0");
    assert_string_equal(test_json(result, "points.0.flit_hops"), "26");
    assert_string_equal(test_json(result, "points.0.offered"), "0.5");
    assert_contains(test_read("t.svg"), "a&lt;b&gt; traffic");
    assert_contains(test_illiac("net sim line:4 --traffic - < 'a<b>'")->out, "9.0");
}

static void collectives_are_compared(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("net collective dragonfly:2,4,2 broadcast --algorithm glf --flits 16 --json");
    assert_string_equal(test_json(result, "verified"), "true");
    assert_string_equal(test_json(result, "global_flits"), "128");
    result = test_illiac("net collective crossbar:8 broadcast --algorithm 'linear, tree' --flits "
                         "10 --csv c.csv --plot c.svg");
    assert_contains(
        result->out,
        "tree        min         contiguous          32         7             0  verified\n");
    assert_contains(test_read("c.csv"),
                    "\nlinear,min,contiguous,70,7,70,0,0,true,false,\"broadcast\",10,");
    assert_contains(test_read("c.svg"), ">tree, min, contiguous</text>");
}

static void two_groups_make_no_detours(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("net sim percs:2 --routing valiant --threshold -5 --load 0.1 --json" SHORT);
    assert_contains(result->err, "percs:2 has no third group, so valiant routing makes no detours");
    assert_string_equal(test_json(result, "points.0.detoured"), "0.0");
    assert_string_equal(test_json(result, "settings.threshold"), "-5");
}

/* The signal is ignored until the program catches it, so it is sent until the program ends. */
static const struct test_result *interrupt(const char *arguments)
{
    const struct test_result *result =
        test_shell("trap '' INT; \"$ILLIAC\" net sim %s --json & "
                   "while kill -INT $! 2> /dev/null; do sleep 0.05; done; wait $!",
                   arguments);
    assert_int_equal(result->status, 130);
    return result;
}

static void an_interrupt_keeps_the_finished_runs(void **state)
{
    (void)state;
    test_write("old.csv", "old\n");
    const struct test_result *result = interrupt("mesh:8x8 --load 0.1 --cycles 1e9 --csv old.csv");
    assert_string_equal(test_json(result, "status"), "\"interrupted\"");
    assert_string_equal(test_json(result, "points"), "[]");
    assert_string_equal(test_read("old.csv"), "old\n");
    result = interrupt("line:2 --message 0,1 --packet 32768 --buffer 1 --link-delay 10000");
    assert_string_equal(test_json(result, "status"), "\"interrupted\"");
}

/* The runs are taken from the end, and the one with almost no packets ends at once. */
static void a_signal_to_end_writes_the_runs_that_have_finished(void **state)
{
    (void)state;
    const struct test_result *result = test_shell(
        "\"$ILLIAC\" net sim mesh:4x4 --load 0.3,1e-300 --cycles 1e9 --jobs 1 --csv part.csv & "
        "sleep 2; kill -TERM $!; wait $!; tail -n +2 part.csv | cut -d, -f5");
    assert_contains(result->out, "Interrupted: these are the runs that had finished.\n1e-300\n");
}

static void the_largest_settings_are_taken(void **state)
{
    (void)state;
    const char *const commands[] = {
        "line:2 --message 0,1 --vcs 32 --buffer 32768 --packet 32768",
        "line:2 --message 0,1 --router-delay 10000 --link-delay 10000 --global-delay 10000",
        "line:2 --message 0,1 --speedup 16 --threshold 1000000000 --seed 18446744073709551615",
        "line:2 --load 0.001:1:0.001 --warmup 0 --cycles 1 --jobs 1024 --shard 1000000/1000000",
        "line:2 --load 1e-300 --warmup 1e9 --cycles 1e9 --ranks 2",
    };
    for (size_t i = 0; i < I4_COUNT(commands); i++)
        assert_int_equal(test_illiac("net sim %s", commands[i])->status, 0);
}

static const char *const bad_requests[][2] = {
    {"sim mesh:4x4", "say what to run"},
    {"sim mush:4x4 --load 0.1", "mush"},
    {"sim dragonfly:2,4,2 --routing par --vcs 3", "needs 4 virtual channels, not 3: give --vcs 4"},
    {"sim torus:4x4 --vcs 1", "or --allow-deadlock"},
    {"sim mesh:4x4 --routing par",
     "par routing is for dragonflies; on mesh:4x4 try min, valiant or adaptive"},
    {"sim omega:8 --routing adaptive", "is for meshes and tori; on omega:8 try min or valiant"},
    {"sim mesh:4x4 --routing valient",
     "--routing: unknown routing rule 'valient'; did you mean valiant?"},
    {"sim mesh:4x4 --routing min,min", "min is listed twice"},
    {"sim mesh:4x4 --switching x", "choose from wormhole, cut-through, store-and-forward, circuit"},
    {"sim mesh:4x4 --switching cut-through --packet 9 --load 0.1",
     "holds 8 of its 9 flits: give --buffer 9"},
    {"sim mesh:4x4 --switching cut-through --traffic t.csv", "give --buffer 9"},
    {"sim mesh:4x4 --router-delay 0 --link-delay 0", "a hop must take a cycle"},
    {"sim mesh:4x4 --vcs 33", "--vcs: "},
    {"sim mesh:4x4 --buffer 32769", "--buffer: "},
    {"sim mesh:4x4 --packet 0", "--packet: "},
    {"sim mesh:4x4 --link-delay 10001", "--link-delay: "},
    {"sim mesh:4x4 --packet 32769", "--packet: "},
    {"sim mesh:4x4 --router-delay 10001", "--router-delay: "},
    {"sim mesh:4x4 --global-delay 10001", "--global-delay: "},
    {"sim mesh:4x4 --warmup 1000000001", "--warmup: "},
    {"sim mesh:4x4 --speedup 17", "--speedup: "},
    {"sim mesh:4x4 --cycles 1000000001", "--cycles: "},
    {"sim mesh:4x4 --jobs 1025", "--jobs: "},
    {"sim mesh:4x4 --threshold -1000000001", "from -1000000000 to 1000000000"},
    {"sim mesh:4x4 --load 1.5", "'1.5' is not a load above 0 and at most 1"},
    {"sim mesh:4x4 --load 0.1,nan", "'nan' is not a load"},
    {"sim mesh:4x4 --load 0.1,", "'' is not a load"},
    {"sim mesh:4x4 --load 0.1:0.5", "'0.1:0.5' is not a load"},
    {"sim mesh:4x4 --load 0.5:0.1:0.1", "or a range such as"},
    {"sim mesh:4x4 --load 0.001:1:0.001,1", "at most 1000 loads"},
    {"sim mesh:4x4 --shard 0/2", "with I from 1 to N"},
    {"sim mesh:4x4 --shard 1/1000001", "N at most 1000000"},
    {"sim mesh:4x4 --ranks 17", "17 ranks do not fit on mesh:4x4"},
    {"sim mesh:4x4 --placement round-robin", "mesh:4x4 has none"},
    {"sim mesh:3x3 --traffic bitcomp",
     "traffic 'bitcomp' on mesh:3x3: it needs a power of two of terminals, not 9"},
    {"sim mesh:4x2 --traffic transpose", "traffic 'transpose' on mesh:4x2: "},
    {"sim mesh:4x4 --traffic next-group", "it needs a dragonfly"},
    {"sim star:5 --traffic tornado", "it needs a ring, a mesh or a torus"},
    {"sim mesh:4x4 --traffic identity", "no terminal would send to another"},
    {"sim mesh:4x4 --traffic unifrom", "did you mean uniform?"},
    {"sim mesh:4x4 --traffic hotspot:16", "traffic 'hotspot:16' on mesh:4x4: "},
    {"sim mesh:4x4 --traffic hotspot:1,2", "the share must be above 0"},
    {"sim mesh:4x4 --traffic hotspot:00000000000000000000000000000001", "too long"},
    {"sim mesh:4x4 --traffic none.csv", "none.csv"},
    {"sim line:4 --traffic bad.csv", "bad.csv:2: error: source must be"},
    {"sim line:4 --traffic t.csv --saturation", "--saturation has no use with a trace"},
    {"sim line:4 --traffic t.csv --csv t.csv", "--csv would overwrite the input t.csv"},
    {"sim line:4 --csv none/a.csv", "cannot write none/a.csv"},
    {"sim line:4 --load 0.1 --csv /dev/full", "/dev/full"},
    {"sim line:4 --csv - --json", "cannot both have standard output"},
    {"sim line:4 --csv a.svg --plot a.svg", "both name a.svg"},
    {"sim line:4 --plot a.png", "must end in .svg"},
    {"sim line:4 --message 1", "'1' is not SRC,DST"},
    {"sim line:4 --message 1,4", "--message: "},
    {"sim line:4 --message 1,2 --load 0.1", "--load has no use with --message"},
    {"sim line:4 --message 1,2 --routing min,valiant", "takes one routing rule"},
    {"sim line:4 --message 1,2 --switching cut-through --buffer 3", "give --buffer 4"},
    {"sim line:4 line:5 --message 1,2", "--message takes one network"},
    {"sim line:4 line:4 --load 0.1", "line:4 is listed twice"},
    {"sim line:4 --seed 1:101", "at most 100 seeds"},
    {"sim line:4 --seed 3,1:4", "3 is listed twice"},
    {"sim line:4 --seed 4:1", "a range must go upward"},
    {"sim line:4 --seed 1:100 --load 0.001:1:0.001 --saturation", "at most 100000 runs"},
    {"sim line:4 --load 0.1,0.2 --links l.csv", "--links shows one run"},
    {"sim bus:4 --load 0.1 --heatmap h.svg", "has no links between routers"},
    {"sim mesh:64x64 --load 0.1 --heatmap h.svg", "too large to draw"},
    {"sim line:4 --load 0.1 --switching drop", "drop switching is for multistage"},
    {"sim omega:4 --saturation --switching drop", "no use with drop switching"},
    {"sim omega:4 --message 0,1 --switching drop", "only for a steady --load"},
    {"sim torus:4x4 --routing romm", "romm routing is for meshes;"},
    {"sim mesh:4x4 --fail 5-6 --routing adaptive", "cannot follow --fail"},
    {"sim crossbar:4x2 --traffic shift+1 --load 0.1", "traffic 'shift+1' on crossbar:4x2"},
    {"sim line:3 --traffic matrix:t.csv", "the matrix is 1×4"},
    {"sim line:2 --traffic matrix:minus.csv", "from rank 1 to rank 0 is -1"},
    {"sim line:4097 --traffic matrix:t.csv", "at most 4096 ranks"},
    {"collective crossbar:4x2 broadcast", "crossbar:4x2"},
    {"collective mesh:4x4 alltoall --algorithm tree", "try linear or ring"},
    {"collective mesh:4x4 barrier --flits 2", "--flits has no use with a barrier"},
    {"collective mesh:4x4 brodcast", "did you mean broadcast?"},
    {"collective mesh:4x4 reduce --algorithm glf", "glf needs a dragonfly's groups"},
    {"collective mesh:4x4 reduce --root 16", "the root must be a rank from 0 to 15, not 16"},
    {"collective mesh:4x4 reduce --flits 0", "--flits: "},
    {"collective mesh:4x4 reduce --switching cut-through --buffer 3", "give --buffer 4"},
};

static void bad_requests_are_refused_with_the_reason(void **state)
{
    (void)state;
    test_write("t.csv", "0,0,1,9\n");
    test_write("minus.csv", "0 1\n-1 0\n");
    test_write("bad.csv", "0,0,1,1\n0,9,1,1\n");
    for (size_t i = 0; i < I4_COUNT(bad_requests); i++) {
        const struct test_result *result = test_illiac("net %s", bad_requests[i][0]);
        assert_contains(result->err, bad_requests[i][1]);
        assert_int_equal(result->status, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_shows_its_journey),
        cmocka_unit_test(either_delay_may_be_zero),
        cmocka_unit_test(the_dawning_meshes_answer_in_microseconds),
        cmocka_unit_test(a_sweep_is_a_table_with_its_bound_and_verdicts),
        cmocka_unit_test(a_load_above_the_bound_is_saturated_however_short_the_run),
        cmocka_unit_test(a_table_can_go_to_standard_output),
        cmocka_unit_test(a_deadlock_prints_its_cycle_and_exits_4),
        cmocka_unit_test(a_trace_runs_to_its_last_packet),
        cmocka_unit_test(collectives_are_compared),
        cmocka_unit_test(two_groups_make_no_detours),
        cmocka_unit_test(an_interrupt_keeps_the_finished_runs),
        cmocka_unit_test(a_signal_to_end_writes_the_runs_that_have_finished),
        cmocka_unit_test(the_largest_settings_are_taken),
        cmocka_unit_test(bad_requests_are_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
