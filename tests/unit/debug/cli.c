/* illiac debug, through a pipe and scripts. */
#include "support/test.h"

static const char prefix[] = "X:    BLK 1\n"
                             "      LDA $PE\n"
                             "      FLT\n"
                             "      ADRN =1\n"
                             "      LIT(0) 1, LOGN-1, 0\n"
                             "      LIT(1) 1\n"
                             "LOOP: RTL $A, $C1\n"
                             "      ENABLE $C1, NPE-1\n"
                             "      ADRN $R\n"
                             "      CSHL(1) 1\n"
                             "      TXLTM(0) ,LOOP\n"
                             "      ENABLE\n"
                             "      STA X\n";

static const char trapping[] = "V:    SHARED 8\n"
                               "      INCLUDE \"lib.asm\"\n"
                               "      TRAPON OOPS\n"
                               "      LDA $PE\n"
                               "      STV 1, 2\n"
                               "      SAY\n"
                               "      CALL SUB\n"
                               "      DIV $PE\n"
                               "SUB:  LIT(1) 7\n"
                               "      STL(1) $D3\n"
                               "      WHERE E\n"
                               "      LDA =1.0\n"
                               "      DVRN =0\n"
                               "OOPS: RET\n";

static int write_programs(void **state)
{
    if (test_enter_scratch(state) != 0)
        return -1;
    test_write("prefix.asm", prefix);
    test_write("trap.asm", trapping);
    test_write("lib.asm", "SAY MACRO\n PRINT \"hello\"\n ENDM\n");
    test_write("spin.asm", "L: JUMP L\n");
    return 0;
}

static const struct test_result *debug(const char *arguments, const char *commands)
{
    test_write("commands", commands);
    return test_illiac("debug --pes 4 %s < commands", arguments);
}

static size_t count_lines(const char *text)
{
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static void each_command_is_answered_by_one_json_line(void **state)
{
    (void)state;
    const struct test_result *r =
        debug("prefix.asm --json", "break LOOP\r\nc\r\n\r\nstpe\n# note\nback 2\nprint ＲＧＡ");
    assert_int_equal(r->status, 0);
    assert_int_equal(count_lines(r->out), 7);
    assert_string_equal(test_json(r, "step"), "8");
    assert_string_equal(test_json(r, "line"), "10");
    assert_string_equal(test_json(r, "dumps.ＲＧＡ"), "[1.0, 3.0, 5.0, 7.0]");
    assert_string_equal(test_json(r, "diagnostics"), "missing");
    assert_contains(r->out, "\"status\": \"error\"");
    assert_contains(r->err, "did you mean 'step'?");
    assert_string_equal(test_json(debug("prefix.asm --json", ""), "step"), "0");
    assert_int_equal(count_lines(debug("prefix.asm --json", "quit\nstep\n")->out), 1);
}

static void json_answers_hold_what_was_asked(void **state)
{
    static const char *const cases[][4] = {
        {"prefix.asm", "b 7 if $I0 == 1\n", "breakpoint.condition", "\"$I0 == 1\""},
        {"prefix.asm", "b 7\nw X\ndis 2\n", "breakpoints.1",
         "{\"number\": 2, \"enabled\": false, \"watch\": \"X\"}"},
        {"prefix.asm", "b 7\nc\n", "reason", "\"breakpoint\""},
        {"prefix.asm", "w X\nc\n", "change",
         "{\"place\": \"X\", \"pe\": 0, \"step\": 17, \"before\": 0.0, \"after\": 1.0, \"words\": "
         "4}"},
        {"prefix.asm", "display X pe 3\ndisplay $I1\nc\n", "dumps",
         "{\"X pe 3\": [10.0], \"$I1\": [4]}"},
        {"prefix.asm", "c\n", "status", "\"halted\""},
        {"prefix.asm --max-steps 3", "goto 9\n", "status", "\"limit\""},
        {"prefix.asm --max-steps 17", "c\n", "status", "\"halted\""},
        {"prefix.asm", "s 7\nmask\n", "mask", "[0, 1, 1, 1]"},
        {"prefix.asm", "c\nback 10\nstats\n", "stats.routes", "1"},
        {"prefix.asm", "l 3,3\n", "source.0.text", "\"      FLT\""},
        {"prefix.asm", "s 6\nwhy RGR pe 0\n", "why.0.from", "{\"place\": \"RGA\", \"pe\": 3}"},
        {"prefix.asm", "s 8\nwhy RGA pe 0\n", "why.0.masked.line", "9"},
        {"prefix.asm", "c\nback\ninfo history\n", "history.furthest", "17"},
        {"prefix.asm", "help quit\n", "help",
         "\"quit\\nLeave the debugger.\\nAlso written: q, exit\\n\""},
        {"trap.asm", "s 3\n", "outer_line", "6"},
        {"trap.asm", "s 3\nbreak\n", "breakpoint.line", "6"},
        {"trap.asm", "s 4\n", "printed", "\"hello\\n\""},
        {"trap.asm", "s 4\nback\noutput\n", "output", "\"\""},
        {"trap.asm", "s 10\nbt\n", "frames.1.line", "13"},
        {"trap.asm", "s 9\ni r\n", "registers.buffer.3", "\"0x0000000000000007\""},
        {"trap.asm", "c\np V+3:int\n", "fault.kind", "\"divide\""},
        {"trap.asm", "c\nback\n", "fault", "missing"},
    };
    struct i4_text arguments = {0};
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        i4_text_truncate(&arguments, 0);
        i4_text_printf(&arguments, "%s --json", cases[i][0]);
        assert_string_equal(test_json(debug(arguments.bytes, cases[i][1]), cases[i][2]),
                            cases[i][3]);
    }
    i4_text_free(&arguments);
}

static void the_text_tells_where_the_run_is_and_why(void **state)
{
    (void)state;
    assert_string_equal(debug("prefix.asm", "i b\nb LOOP if $I0 == 1\nw X\nc\nl 6,8\nmask\n"
                                            "p RGA pe 0\np RGD pe 0\nc\nwhy X pe 1\nrc\n"
                                            "dis\ndisplay $I0\nrc\n")
                            ->out,
                        "There are no breakpoints or watchpoints.\n"
                        "Breakpoint 1 at line 7 if $I0 == 1\n"
                        "Watchpoint 2 on X\n"
                        "Breakpoint 1\n"
                        "Step 10, 3 of 4 PEs enabled\n"
                        " >   7 | LOOP: RTL $A, $C1\n"
                        "     6 |       LIT(1) 1\n"
                        "*>   7 | LOOP: RTL $A, $C1\n"
                        "     8 |       ENABLE $C1, NPE-1\n"
                        "3 of 4 PEs enabled\n"
                        "  PE 0:  . 1\n"
                        "  PE 2:  1 1\n"
                        "RGA pe 0 = 1  (disabled)\n"
                        "RGD pe 0 = 64  (E1)\n"
                        "Watchpoint 2: X pe 0 changed from 0 to 1, with 3 other words\n"
                        "The program halted after 17 steps.\n"
                        "X pe 1 = 3\n"
                        "  copied from RGA at step 17, line 13: STA X\n"
                        "RGA pe 1 = 3\n"
                        "  the PE was disabled at step 13, line 9: ADRN $R\n"
                        "  computed with RGR at step 8, line 9: ADRN $R\n"
                        "RGR pe 1 = 1\n"
                        "  routed from RGA of PE 0 at step 6, line 7: RTL $A, $I1\n"
                        "RGA pe 0 = 1\n"
                        "  written at step 3, line 4: ADRN =1.0\n"
                        "Watchpoint 2: X pe 0 is about to change from 0 to 1, with 3 other words\n"
                        "Step 16, 4 of 4 PEs enabled\n"
                        " >  13 |       STA X\n"
                        "Breakpoint 1 at line 7 if $I0 == 1 (disabled)\n"
                        "Watchpoint 2 on X (disabled)\n"
                        "$I0 = 2\n"
                        "This is the start of the run.\n"
                        "Step 0, 4 of 4 PEs enabled\n"
                        " >   2 |       LDA $PE\n"
                        "$I0 = 0\n");
}

static void the_text_shows_includes_traps_banks_and_faults(void **state)
{
    (void)state;
    const char *out =
        debug("trap.asm", "output\nb lib.asm:2\nc\nl lib.asm:1\ns 6\ni r\nprint mask\ns\nbt\n"
                          "why V+5:int\nwhy V+0\nset V:2 = 3\nwhy V+1\ni h\nc\n"
                          "output\nstats\nhelp quit\n")
            ->out;
    assert_contains(out, "The program has printed nothing.\nBreakpoint 1 at lib.asm:2\n");
    assert_contains(out,
                    " >   6 |       SAY\n         at lib.asm:2: PRINT \"hello\"\nIn lib.asm\n");
    assert_contains(out, "hello\nStep 9");
    assert_contains(out, "$D3 = 7\nCall depth 1, WHERE depth 1, traps on (OOPS)\n");
    assert_contains(out, "4 of 4 PEs enabled, inside 1 WHERE\n");
    assert_contains(out,
                    "#0  line 14: RET\n#1  line 13: DVRN =0.0 (trapped)\n#2  line 7: CALL SUB\n");
    assert_contains(out,
                    "V+5 = 2  (bank 1)\n  routed from RGA of PE 2 at step 3, line 5: STV 1, 2\n");
    assert_contains(out, "V+0 = 0  (bank 0)\n  not written since the start\n");
    assert_contains(out, "V+1 = 3  (bank 1)\n  set by you at step 10\n");
    assert_contains(out, "At step 10 you set V+0 = 3, and 1 other word\n");
    assert_contains(out, "Fault (divide): PE 0 divides by zero\nStep 12");
    assert_contains(out, "hello\nStatistics");
}

static void integers_in_a_register_are_shown_as_integers(void **state)
{
    (void)state;
    test_write("whole.asm", "N: IFILL PE - 1\nLDA N\nNOP\n");
    const char *out =
        debug("whole.asm",
              "w RGA\nc\np RGA\nwhy RGA pe 3\np RGA:float pe 0\nset RGA:int pe 1 = 7\n")
            ->out;
    assert_contains(out, "RGA pe 0 changed from 0 to -1 (an integer), with 2 other words\n");
    assert_contains(out, "RGA:int\n  PE 0:  -1   0\n  PE 2:   1   2\n");
    assert_contains(out, "RGA pe 3 = 2 (an integer)\n  copied from N at step 1, line 2: LDA N\n"
                         "N pe 3 = 2\n");
    assert_contains(out, "RGA pe 0 = nan\nRGA pe 1 = 7\n");
}

static void mode_bits_ranges_and_elements_can_be_printed(void **state)
{
    (void)state;
    test_write("m.asm",
               "C: IMATRIX 2, 3\nF: BLK 1\n LDA $PE\n ING =1\n STA C\n ENABLE 1, 3\n NOP\n");
    const struct test_result *r = debug(
        "m.asm --pes 4 --width 4", "goto 4\nprint I\nprint RGD\nprint RGD.F pe 0\nprint C\n"
                                   "print C pe 1-2\nset C[1,2] = 9\ninfo pe 1\ninfo symbols\n");
    assert_string_equal(r->err, "");
    assert_contains(r->out, "I is set in 2 of 4 PEs\n  PE 0:  . . 1 1\n");
    assert_contains(r->out,
                    "\n  PE 0:  .e...... Ee...... Ee....I. Ee....I.\nF pe 0 = 0  (disabled)\n");
    assert_contains(r->out,
                    "\nC+0 pe 1 (C[0,1]) = 1\nC+0 pe 2 (C[0,2]) = 2\nC+1 pe 1 (C[1,2]) = 0\n"
                    "C+1 pe 1 (C[1,2]) = 9\nPE 1, enabled  (E E1)\n  RGA = 1 (an integer)\n");
    assert_contains(r->out, "\nC: int, 2x3, in 2 rows from row 0\nF: float, 1 row from row 2\n");
    r = debug("m.asm --pes 4 --json", "print C\n");
    assert_string_equal(test_json(r, "shapes.C"), "[2, 3]");
    r = debug("m.asm --pes 4", "goto 3\nsave C = c.csv\nsave C=m.asm\n");
    assert_string_equal(test_read("c.csv"), "0,1,2\n3,0,0\n");
    assert_contains(r->err, "m.asm is the program itself");
}

/* The pipe is written as the answers come, so that the file changes between commands. */
static void reload_keeps_the_points_and_the_place(void **state)
{
    (void)state;
    test_write("r.asm", "X: BLK 1\nY: BLK 1\n LIT(0) 1, 9, 0\nL: ADD =1\n ADD =1\n TXLTM(0) ,L\n");
    test_write("new.asm",
               "Y: BLK 1\n LIT(0) 1, 9, 0\nL: NOP\n NOP\n ADD =1\n ADD =1\n TXLTM(0) ,L\n");
    const struct test_result *r =
        test_shell(": >log; await() { for i in $(seq 3000); do grep -q \"$1\" log && return; sleep "
                   "0.02; done; }\n"
                   "{ printf 'watch X\\nbreak 6 if $I0 > 2\\ndisplay $I0\\nc\\n'; await 'Step 12'\n"
                   "  echo ' LDQ' >r.asm; printf 'reload\\nstep 0\\n'; await 'old one stays'\n"
                   "  cp new.asm r.asm; printf 'reload\\ninfo break\\nc\\n'\n"
                   "} | \"$ILLIAC\" debug r.asm >log 2>&1; cat log");
    assert_contains(r->out, "r.asm:1:2: error: ");
    assert_contains(r->out, "the old one stays\nStep 12,");
    assert_contains(r->out, "warning: watchpoint 1 is deleted: X: ");
    assert_contains(r->out, "Step 20, 64 of 64 PEs enabled\n >   7 |  TXLTM(0) ,L\n$I0 = 3\n"
                            "Breakpoint 2 at line 7 if $I0 > 2\nBreakpoint 2\nStep 25,");
}

static void very_long_output_is_cut_short(void **state)
{
    (void)state;
    test_write("flood.asm", "L: PRINT \"0123456789\"\nJUMP L\n");
    const char *out = debug("flood.asm --max-steps 4000 --pes 5000", "c\nmask\n")->out;
    assert_contains(out, "… 'output' shows the 5621 bytes printed before this\n0123456789\n");
    assert_contains(out, "This is the limit of 4000 steps; --max-steps sets it.\n");
    assert_contains(out, "… 'print mask pe K' shows any of the other 904\n");
    test_write("flood.asm", "L: PRINT \"0123456789abcde\"\nJUMP L\n");
    assert_null(strstr(debug("flood.asm --max-steps 2048 --pes 4096", "c\nmask\n")->out, "…"));
}

static void scripts_run_first_and_name_the_line_of_a_mistake(void **state)
{
    (void)state;
    test_write("one", "\xEF\xBB\xBFstep 2\r\n\r\n; twice?\r\nstpe\r\n");
    test_write("two", "# \xD7\xA2\xCA\xCD\nstep\n");
    const struct test_result *r = debug("prefix.asm --json -x one --script two", "\nstep 10\n");
    assert_int_equal(r->status, 0);
    assert_int_equal(count_lines(r->out), 5);
    assert_string_equal(test_json(r, "step"), "13");
    assert_contains(r->err, "one:4: error: unknown command 'stpe'");
    assert_string_equal(test_json(debug("prefix.asm --json --batch -x two", "c\n"), "step"), "1");
    r = debug("prefix.asm -x two -x none", "");
    assert_int_equal(r->status, 2);
    assert_string_equal(r->out, "");
    assert_contains(r->err, "none");
    assert_contains(debug("prefix.asm --encoding utf-8 -x two", "")->err, "two: ");
}

static void a_pipe_may_hold_utf16_or_rubbish(void **state)
{
    (void)state;
    const struct test_result *r = test_shell(
        "printf '\\377\\376s\\0\\r\\0\\n\\0\\r\\0\\n\\0' | \"$ILLIAC\" debug prefix.asm --json");
    assert_string_equal(test_json(r, "step"), "2");
    r = test_shell(
        "{ printf 's\\0\\377\\n%%070000d\\n' 1; echo s; } | \"$ILLIAC\" debug prefix.asm --json");
    assert_int_equal(r->status, 0);
    assert_int_equal(count_lines(r->out), 3);
    assert_string_equal(test_json(r, "step"), "1");
    assert_contains(r->err, "the command is too long: the limit is 65536 bytes");
    r = test_illiac("debug prefix.asm < .");
    assert_int_equal(r->status, 2);
    assert_contains(r->err, "cannot read standard input: ");
}

static void a_line_without_end_is_refused_at_64_mb(void **state)
{
    (void)state;
    test_shell("truncate -s 64M most");
    const struct test_result *r = test_illiac("debug prefix.asm < most");
    assert_int_equal(r->status, 0);
    assert_contains(r->err, "the command is too long");
    r = test_illiac("debug prefix.asm < /dev/zero");
    assert_int_equal(r->status, 2);
    assert_contains(r->err, "cannot read the commands: a line runs past the limit of 64 MB");
}

static void dump_and_save_act_on_the_last_step(void **state)
{
    (void)state;
    const struct test_result *r =
        debug("prefix.asm --json --dump RGA --save RGR=r.csv --stats", "c\ngoto 6\n");
    assert_int_equal(count_lines(r->out), 3);
    assert_string_equal(test_json(r, "dumps.RGA"), "[1.0, 2.0, 3.0, 4.0]");
    assert_string_equal(test_json(r, "stats.steps"), "6");
    assert_string_equal(test_read("r.csv"), "4,1\n2,3\n");
    assert_int_equal(debug("prefix.asm --save X=no/x.csv", "")->status, 2);
}

static void trace_check_and_profile_see_each_step_once(void **state)
{
    (void)state;
    test_write("unset.asm", "X: BLK 1\nLDA X\nADRN =1\nNOP\n");
    const struct test_result *r =
        debug("unset.asm --json --check --profile --trace", "s 2\nback 2\nc\n");
    assert_int_equal(count_lines(r->out), 4);
    assert_string_equal(test_json(r, "profile.1.steps"), "1");
    assert_contains(r->out, "\"severity\": \"warning\"");
    const char *traced = strstr(r->err, "ADRN");
    require(traced);
    assert_null(strstr(traced + 1, "ADRN"));
}

static void failures_outside_the_commands_set_the_exit_status(void **state)
{
    (void)state;
    test_write("bad.asm", "LDQ 1\n");
    assert_int_equal(debug("bad.asm", "")->status, 3);
    assert_int_equal(debug("prefix.asm --history lots", "")->status, 2);
    const struct test_result *r = debug("prefix.asm --max-memory 8 --json", "c\nback\n");
    assert_int_equal(r->status, 2);
    assert_contains(r->err, "raise --max-memory");
    assert_string_equal(test_json(r, "step"), "16");
    r = test_shell("echo step | \"$ILLIAC\" debug prefix.asm --json > /dev/full");
    assert_int_equal(r->status, 2);
    assert_contains(r->err, "cannot write to standard output");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_command_is_answered_by_one_json_line),
        cmocka_unit_test(json_answers_hold_what_was_asked),
        cmocka_unit_test(the_text_tells_where_the_run_is_and_why),
        cmocka_unit_test(the_text_shows_includes_traps_banks_and_faults),
        cmocka_unit_test(integers_in_a_register_are_shown_as_integers),
        cmocka_unit_test(mode_bits_ranges_and_elements_can_be_printed),
        cmocka_unit_test(reload_keeps_the_points_and_the_place),
        cmocka_unit_test(very_long_output_is_cut_short),
        cmocka_unit_test(scripts_run_first_and_name_the_line_of_a_mistake),
        cmocka_unit_test(a_pipe_may_hold_utf16_or_rubbish),
        cmocka_unit_test(a_line_without_end_is_refused_at_64_mb),
        cmocka_unit_test(dump_and_save_act_on_the_last_step),
        cmocka_unit_test(trace_check_and_profile_see_each_step_once),
        cmocka_unit_test(failures_outside_the_commands_set_the_exit_status),
    };
    return cmocka_run_group_tests(tests, write_programs, test_leave_scratch);
}
