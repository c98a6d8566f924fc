/* run --baseline, --sweep, --csv and --plot, and pictures from the command line. */
#include "support/test.h"

static int set_up(void **state)
{
    const int failed = test_enter_scratch(state);
    test_write(
        "add.asm",
        "SIZE EQU 8\nA: MATRIX SIZE, 8\nREPEAT extent(A), K\nLDA A+K\nADRN =1\nSTA A+K\nENDR\n");
    test_write("sum.asm",
               "X: BLK 1\nS: BLK 1\nLDA X\nREPEAT 6, K\nRTL $A, 1 << K\nADRN $R\nENDR\nSTA S\n");
    test_write("serial.asm", "X: BLK 64\nS: BLK 1\nLDA X\nREPEAT 63, K\nADRN X+K+1\nENDR\nSTA S\n");
    test_shell("seq 64 >x.csv");
    return failed;
}

static void the_speed_up_is_the_baselines_clocks_over_ours(void **state)
{
    (void)state;
    const struct test_result *r =
        test_illiac("run sum.asm --baseline serial.asm --load X=x.csv --dump S --json");
    assert_string_equal(r->err, "");
    assert_string_equal(test_json(r, "baseline.machine.pes"), "1");
    assert_string_equal(test_json(r, "baseline.stats.clocks"), "457");
    assert_true(test_json_number(r, "speedup_measured") == 457.0 / 86);
    assert_true(test_json_number(r, "efficiency") == 457.0 / 86 / 64);
    r = test_illiac("run sum.asm --baseline serial.asm --pes 64 --net ring --cost add=20 --json");
    assert_string_equal(test_json(r, "baseline.machine.costs.add"), "20");
    assert_string_equal(test_json(r, "baseline.machine.pes"), "1");
    test_write("four.asm", "PES 4\nLDA =1\n");
    assert_string_equal(
        test_json(test_illiac("run sum.asm --baseline four.asm --json"), "baseline.machine.pes"),
        "4");
}

static void a_baseline_that_differs_or_fails_is_reported(void **state)
{
    (void)state;
    test_write("first.asm", "X: BLK 64\nS: BLK 1\nLDA X\nSTA S\n");
    const struct test_result *r =
        test_illiac("run sum.asm --baseline first.asm --load X=x.csv --dump S");
    assert_contains(r->err, "S differs from the baseline: element 0 is 2080 here, and 1 there");
    test_write("endless.asm", "L: JUMP L\n");
    r = test_illiac("run sum.asm --baseline endless.asm --max-steps 99");
    assert_int_equal(r->status, 5);
    assert_contains(r->err, "the baseline did not finish");
    assert_contains(test_illiac("run sum.asm --baseline no.asm")->err,
                    "--baseline: cannot read no.asm");
}

static void a_sweep_keeps_the_sizes_that_fit(void **state)
{
    (void)state;
    const struct test_result *r = test_illiac(
        "run add.asm --memory 16 --sweep pes=2,4,64 --csv o.csv --plot o.svg --dump A --json");
    assert_int_equal(r->status, 0);
    assert_contains(r->err, "warning: no result for pes=2: ");
    assert_string_equal(test_json(r, "runs.0.stats"), "null");
    assert_string_equal(test_json(r, "runs.1.speedup_measured"), "1.0");
    const double speedup =
        test_json_number(r, "runs.1.stats.clocks") / test_json_number(r, "runs.2.stats.clocks");
    assert_true(speedup > 10 && test_json_number(r, "runs.2.speedup_measured") == speedup);
    assert_true(test_json_number(r, "runs.2.efficiency") == speedup / 64);
    assert_true(test_json_number(r, "runs.2.efficiency_relative") == speedup / 16);
    assert_string_equal(test_json(r, "dumps.A.63"), "1.0");
    assert_string_equal(test_shell("cut -d, -f1,4 o.csv")->out,
                        "value,status\n2,\"error\"\n4,\"halted\"\n64,\"halted\"\n");
    assert_contains(test_read("o.svg"), "ideal");
}

static void a_swept_constant_reaches_the_baseline_too(void **state)
{
    (void)state;
    const struct test_result *r =
        test_illiac("run add.asm --sweep SIZE=8,80 --baseline add.asm --json");
    assert_string_equal(test_json(r, "runs.0.baseline.stats.array_instructions"), "192");
    assert_string_equal(test_json(r, "runs.1.baseline.stats.array_instructions"), "1920");
    assert_string_equal(test_json(r, "runs.1.stats.array_instructions"), "30");
}

static void networks_give_a_line_and_a_bar_each(void **state)
{
    (void)state;
    assert_string_equal(
        test_illiac("run sum.asm --net ring/cube --plot n.svg --csv - | cut -d, -f2,4")->out,
        "network,clocks\n\"ring:64\",184\n\"cube:64\",70\n");
    assert_contains(test_read("n.svg"), "cube:64");
    test_shell("mkdir -p a/b; printf '0 1\\n' >a/b/pair.txt");
    const struct test_result *r =
        test_illiac("run add.asm --pes 2 --net file:a/b/pair.txt/ring --json");
    assert_string_equal(test_json(r, "networks.1.network"), "\"ring:2\"");
}

static void a_comparison_with_no_result_keeps_the_old_table(void **state)
{
    static const struct {
        const char *options;
        int status;
        const char *message;
    } cases[] = {
        {"--sweep pes", 2, "write NAME=v1,v2"},
        {"--sweep pes=1,,2", 2, "value 2 is empty"},
        {"--sweep pes=0", 2, "outside the range"},
        {"--sweep pes=$(seq -s, 257)", 2, "the limit is 256"},
        {"--sweep pes=1 --pes 2", 2, "--pes cannot go with"},
        {"--sweep pes=1 --net ring/cube", 2, "several networks"},
        {"--sweep pes=1 --load A=- <x.csv", 2, "a pipe"},
        {"--sweep pes=1,2 --memory 4", 3, "add.asm:2:"},
        {"--sweep pes=1,2 --max-steps 2", 5, "no result for pes=2"},
        {"", 2, "they need --sweep"},
        {"--sweep pes=1 --plot p.png", 2, "must end in .svg"},
    };
    (void)state;
    test_write("old.csv", "old\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct test_result *r = test_illiac("run add.asm --csv old.csv %s", cases[i].options);
        assert_contains(r->err, cases[i].message);
        assert_int_equal(r->status, cases[i].status);
        assert_string_equal(test_read("old.csv"), "old\n");
    }
    assert_int_equal(test_illiac("run add.asm --sweep pes=$(seq -s, 256)")->status, 0);
    assert_contains(test_illiac("run add.asm --sweep pes=2097152,4 --csv -")->out, "\n4,4,");
    assert_contains(test_illiac("run add.asm --sweep pes=1 --csv o.xlsx")->err,
                    "names another format");
}

static void a_picture_keeps_its_shape_and_its_depth(void **state)
{
    (void)state;
    test_write("in.pgm", "P2\n3 2\n65535\n1 2 3\n4 5 60000\n");
    test_write("copy.asm", "A: MATRIX\n");
    assert_string_equal(test_illiac("run copy.asm --load A=in.pgm --save A=out.png")->err, "");
    assert_string_equal(test_illiac("run copy.asm --load A=out.png --save A=-")->out,
                        "1,2,3\n4,5,60000\n");
    assert_contains(test_illiac("run add.asm --save A=a.jpg")->err, "pictures as .png or .pgm");
    assert_contains(test_illiac("run add.asm --stretch")->err, "--stretch needs a picture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_speed_up_is_the_baselines_clocks_over_ours),
        cmocka_unit_test(a_baseline_that_differs_or_fails_is_reported),
        cmocka_unit_test(a_sweep_keeps_the_sizes_that_fit),
        cmocka_unit_test(a_swept_constant_reaches_the_baseline_too),
        cmocka_unit_test(networks_give_a_line_and_a_bar_each),
        cmocka_unit_test(a_comparison_with_no_result_keeps_the_old_table),
        cmocka_unit_test(a_picture_keeps_its_shape_and_its_depth),
    };
    return cmocka_run_group_tests(tests, set_up, test_leave_scratch);
}
