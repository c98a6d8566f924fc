/* illiac run */
#include "support/test.h"

static int write_sources(void **state)
{
    if (test_enter_scratch(state) != 0)
        return -1;
    test_write("add.asm", "PES 4\nA: BLK 1\nB: FILL 10*PE\nC: BLK 1\nLDA A\nADRN B\nSTA C\nHALT\n");
    test_write("a.csv", "0.1,2\n3,1e300\n");
    test_write("loop.asm", "X: IBLK 1\nL: ADD =1\nSTA X\nJUMP L\n");
    return 0;
}

static void text_shows_the_rows_written_as_the_grid(void **state)
{
    (void)state;
    const struct test_result *result = test_illiac("run add.asm --load A=a.csv");
    assert_int_equal(result->status, 0);
    assert_string_equal(result->out, "C\n  PE 0:     0.1      12\n  PE 2:      23  1e+300\n");
    assert_string_equal(result->err, "");
}

static void json_has_the_documented_keys(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("run add.asm --load A=a.csv --dump C --dump ACAR0:hex --dump RGD --json");
    assert_contains(result->out, "\"C\": [0.1, 12.0, 23.0, 1e+300]");
    assert_string_equal(test_json(result, "status"), "\"halted\"");
    assert_string_equal(test_json(result, "machine.network"), "\"illiac:4\"");
    assert_string_equal(test_json(result, "dumps.ACAR0:hex"), "[\"0x0000000000000000\"]");
    assert_string_equal(test_json(result, "dumps.RGD"), "[192, 192, 192, 192]");
    assert_string_equal(test_json(result, "stats.clocks"), "23");
    assert_string_equal(test_json(result, "output"), "\"\"");
    assert_string_equal(test_json(result, "diagnostics"), "[]");
    result = test_shell("printf 'X: DATA 0,1,-1\\nLDA X\\nDVRN =0' | \"$ILLIAC\" run - --pes 3 "
                        "--dump RGA --cost hop=0 --json");
    assert_string_equal(test_json(result, "dumps.RGA"), "[\"nan\", \"inf\", \"-inf\"]");
    assert_string_equal(test_json(result, "stats.route_steps"), "null");
    assert_contains(test_illiac("run add.asm --dump B --dump B --json")->out,
                    "\"dumps\": {\"B\": [0.0, 10.0, 20.0, 30.0]}}\n");
    assert_string_equal(test_json(test_illiac("run add.asm --json"), "dumps"), "{}");
}

static void slide_runs_as_it_stands(void **state)
{
    (void)state;
    test_write("slide.asm", "LDA　ALPHA　；取\nADRN ALPHA＋1\nSTA  ALPHA＋2");
    const struct test_result *result =
        test_illiac("run slide.asm --pes 4 --load ALPHA=a.csv --load ALPHA+1=a.csv");
    assert_string_equal(result->out, "ALPHA+2\n  PE 0:     0.2       4\n  PE 2:       6  2e+300\n");
    result = test_illiac("run slide.asm --json");
    assert_int_equal(result->status, 3);
    assert_string_equal(test_json(result, "status"), "\"error\"");
    assert_string_equal(test_json(result, "diagnostics.0.column"), "5");
    assert_contains(test_illiac("run slide.asm --memory 1 --dump ALPHA -D X=1")->err,
                    "never uses 'X'");
    assert_contains(test_illiac("run slide.asm -D NPE=2")->err, "does not change the machine");
    test_write("full.asm", "X: BLK 2048\nLDA Y");
    assert_contains(test_illiac("run full.asm --dump Y")->err, "no row of memory is free for 'Y'");
}

static void fault_names_its_line_and_still_saves(void **state)
{
    (void)state;
    test_write("fault.asm", "PES 2\nX: IBLK 1\nM MACRO\nDIV $PE\nENDM\nLDA =7\nSTA X\nM\n");
    const struct test_result *result = test_illiac("run fault.asm --save X=x.csv --json");
    assert_int_equal(result->status, 4);
    assert_string_equal(test_json(result, "fault.line"), "4");
    assert_string_equal(test_json(result, "fault.pe"), "0");
    assert_contains(result->err,
                    "fault.asm:4: error: divide fault at step 3: PE 0 divides by zero");
    assert_contains(result->err, "fault.asm:8: note: reached from this line");
    assert_string_equal(test_read("x.csv"), "7,7\n");
}

static void step_limit_stops_exactly(void **state)
{
    (void)state;
    const struct test_result *result =
        test_illiac("run loop.asm --pes 1 --max-steps 7 --dump X --dump RGA:int --json");
    assert_int_equal(result->status, 5);
    assert_string_equal(test_json(result, "status"), "\"limit\"");
    assert_string_equal(test_json(result, "dumps"), "{\"X\": [2], \"RGA:int\": [3]}");
    assert_int_equal(test_illiac("run add.asm --max-steps 4")->status, 0);
    assert_int_equal(test_illiac("run add.asm --max-steps 0")->status, 0);
    assert_int_equal(test_illiac("run add.asm --max-memory 32")->status, 2);
}

/* The first lines of the trace show that the handler is in place. */
static void interrupt_stops_cleanly_and_says_where(void **state)
{
    (void)state;
    const struct test_result *result =
        test_shell("mkfifo trace; env --default-signal=INT \"$ILLIAC\" run loop.asm --max-steps 0 "
                   "--trace --json 2>trace &\n"
                   "{ read -r _; kill -INT $!; tail -n 2 >&2; } <trace; wait $!");
    assert_int_equal(result->status, 130);
    assert_string_equal(test_json(result, "status"), "\"interrupted\"");
    assert_contains(result->err, "note: interrupted before this line");
}

static void trace_shows_each_mask(void **state)
{
    (void)state;
    test_write("mask.asm", "ENABLE 1, 8\nLIT(0) 1, 7, 0\nENABLE 1, 0\n");
    assert_string_equal(test_illiac("run mask.asm --pes 10 --trace --dump ACAR0:hex")->out,
                        "   step  line   clocks  instruction                PEs enabled\n"
                        "      1     1        3  ENABLE   1, 8              .1111111 1.\n"
                        "      2     2        4  LIT(0)   1, 7, 0\n"
                        "      3     3        7  ENABLE   1, 0              none\n"
                        "ACAR0:hex = 0x0001000007000000  (increment 1, limit 7, index 0)\n");
    assert_contains(test_illiac("run mask.asm --pes 100 --trace")->out, "… 8 of 100");
}

static void profile_adds_up_to_the_clocks(void **state)
{
    (void)state;
    test_write("twice.asm", "INCLUDE \"reduce.inc\"\nREPEAT 2\nMLRN =2\nENDR\nREDUCE ADRN\n");
    const struct test_result *result = test_illiac("run twice.asm --profile --json");
    assert_string_equal(test_json(result, "profile.0"),
                        "{\"file\": \"twice.asm\", \"line\": 3, \"steps\": 2, \"clocks\": 20, "
                        "\"array_clocks\": 18, \"utilization\": 1.0, \"text\": \"MLRN =2\"}");
    const json_t *lines = json_object_get(result->json, "profile");
    json_int_t clocks = 0;
    for (size_t i = 0; i < json_array_size(lines); i++)
        clocks += json_integer_value(json_object_get(json_array_get(lines, i), "clocks"));
    assert_int_equal(clocks, (json_int_t)test_json_number(result, "stats.clocks"));
    result = test_illiac("run twice.asm --profile --stats --cost hop=0");
    assert_contains(result->out, "2     100%     3 | MLRN =2\n");
    assert_contains(result->out, "route steps            not costed");
}

static void profile_charges_a_standard_macro_to_its_call(void **state)
{
    (void)state;
    test_write("own.inc", "TOTAL MACRO\nLDA =1.0\nREDUCE ADRN\nENDM\n");
    test_write("calls.asm", "INCLUDE \"reduce.inc\"\nINCLUDE \"own.inc\"\nTOTAL\nREDUCE MAX\n");
    const struct test_result *result =
        test_illiac("asm calls.asm && \"$ILLIAC\" run calls.img --profile --json");
    assert_contains(test_json(result, "profile.0"), "\"calls.asm\", \"line\": 4, \"steps\": 16,");
    assert_contains(test_json(result, "profile.1"), "\"own.inc\", \"line\": 2, \"steps\": 1,");
    assert_contains(test_json(result, "profile.2"), "\"own.inc\", \"line\": 3, \"steps\": 16,");
    assert_string_equal(test_json(result, "profile.3"), "missing");
    assert_contains(test_illiac("run calls.asm --profile")->out, "4 | REDUCE MAX\nIn own.inc\n");
}

static void check_warns_without_failing(void **state)
{
    (void)state;
    const struct test_result *result = test_illiac("run add.asm --check");
    assert_int_equal(result->status, 0);
    assert_contains(result->err, "add.asm:5: warning: PE 0 reads A+0, which was never written");
}

static void networks_are_compared_in_one_table(void **state)
{
    (void)state;
    test_write("shift.asm", "LDA $PE\nRTL $A, 16\n");
    assert_string_equal(test_illiac("run shift.asm --net ring/illiac/omega")->out,
                        "network                   route steps       clocks  speed-up at most\n"
                        "ring:64                            16           36              1.94\n"
                        "illiac:64                           2            8             12.80\n"
                        "omega:64                            1            6             21.33\n");
    assert_string_equal(test_json(test_illiac("run shift.asm --net ring/bus --json"),
                                  "networks.1.stats.route_steps"),
                        "64");
    assert_int_equal(test_illiac("run shift.asm --net ring/nonsense")->status, 2);
    assert_int_equal(
        test_illiac("run shift.asm --net ring$(printf '/ring%%.0s' $(seq 31))")->status, 0);
    assert_contains(test_illiac("run shift.asm --net ring$(printf '/ring%%.0s' $(seq 32))")->err,
                    "the limit is 32");
}

static void dumps_stay_readable(void **state)
{
    (void)state;
    test_write("show.asm",
               "X: FILL 1/(PE+3)\nY: BLK 17\nM: ISHARED 3\nLDA $PE\nSTB Y\nPRINT \"\033[2J\"\n");
    const struct test_result *result =
        test_illiac("run show.asm --dump X --dump RGA --dump M --dump X:2");
    assert_contains(
        result->out,
        "\uFFFD[2J\nX  (to 6 digits; --json and --save are exact)\n  PE  0:   0.333333");
    assert_contains(result->out, "if these are integers, add :int");
    assert_contains(result->out, "M\n  word 0:  0  0  0\n");
    assert_contains(result->out, " row +1\n");
    assert_contains(test_illiac("run show.asm")->out, "Y: 1088 words; --dump or --save gives them");
    assert_contains(test_illiac("run show.asm --pes 2")->out, "  row 16:  0  0\n");
}

static void saving_never_harms_the_program_or_the_json(void **state)
{
    (void)state;
    assert_contains(test_illiac("run add.asm --save C=./add.asm")->err, "is the program itself");
    assert_contains(test_illiac("run add.asm --save C=- --json")->err, "taken by --json");
    assert_contains(test_illiac("run add.asm --save C")->err, "write PLACE=FILE");
    assert_contains(test_illiac("run add.asm --save C=t.csv --save B=t.csv")->err,
                    "t.csv is named twice");
    assert_int_equal(test_illiac("run add.asm --save C=/dev/null --save B=/dev/null")->status, 0);
    assert_contains(test_illiac("run - --load A=- <add.asm")->err, "can be read only once");
    assert_contains(test_illiac("run add.asm --dump CC")->err, "did you mean C?");
    assert_int_equal(test_illiac("run add.asm --save B=absent/b.csv --save C=c.csv")->status, 2);
    assert_int_equal(test_shell("test -e c.csv")->status, 1);
    assert_string_equal(test_illiac("run add.asm --save C:int=- | wc -l")->out, "2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_shows_the_rows_written_as_the_grid),
        cmocka_unit_test(json_has_the_documented_keys),
        cmocka_unit_test(slide_runs_as_it_stands),
        cmocka_unit_test(fault_names_its_line_and_still_saves),
        cmocka_unit_test(step_limit_stops_exactly),
        cmocka_unit_test(interrupt_stops_cleanly_and_says_where),
        cmocka_unit_test(trace_shows_each_mask),
        cmocka_unit_test(profile_adds_up_to_the_clocks),
        cmocka_unit_test(profile_charges_a_standard_macro_to_its_call),
        cmocka_unit_test(check_warns_without_failing),
        cmocka_unit_test(networks_are_compared_in_one_table),
        cmocka_unit_test(dumps_stay_readable),
        cmocka_unit_test(saving_never_harms_the_program_or_the_json),
    };
    return cmocka_run_group_tests(tests, write_sources, test_leave_scratch);
}
