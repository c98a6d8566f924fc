/* The debugger's commands, on strings. */
#include <stdlib.h>

#include "base/array.h"
#include "fixture.h"

static const char program[] = "X:    BLK 2\n"
                              "N:    IBLK 1\n"
                              "V:    SHARED 16\n"
                              "TWICE MACRO\n"
                              "      ADRN =1\n" /* line 5 */
                              "      CALL SUB\n"
                              "      ENDM\n"
                              "      LDA $PE\n"
                              "      FLT\n"
                              "      LIT(0) 1,2,0\n" /* line 10 */
                              "LOOP: TWICE\n"
                              "      CALL SUB\n"
                              "      ; a comment\n"
                              "      TXLTM(0) ,LOOP\n"
                              "      STV 0,2\n" /* line 15 */
                              "      HALT\n"
                              "SUB:  RTL $A,1\n"
                              "      STR X\n"
                              "      RET\n"
                              "LAST:\n";

struct move {
    const char *command;
    uint64_t step;
};

static struct fixture open_program(const char *source)
{
    return fixture_open(source, "pes=4",
                        (struct i4_history_options){.bytes = 1 << 20, .spacing = 4});
}

static void follow(const char *source, const struct move *moves)
{
    struct fixture f = open_program(source);
    for (; moves->command; moves++)
        if (fixture_do(&f, moves->command) != moves->step)
            fail_msg("'%s' ends at step %d, not %d", moves->command, (int)f.machine->counters.steps,
                     (int)moves->step);
    fixture_close(&f);
}

#define FOLLOW(source, ...) follow(source, (const struct move[]){__VA_ARGS__, {NULL, 0}})

static void short_forms_and_an_empty_line_work_as_in_gdb(void **state)
{
    (void)state;
    FOLLOW(program, {"", 0}, {"s", 1}, {"", 2}, {"ste 3", 5}, {" \r", 8}, {"# note", 8},
           {"rs 2", 6}, {"", 4}, {"g 9 ; why not", 9}, {"", 9}, {"C", 35}, {"step", 35}, {"rc", 0},
           {"back 5", 0}, {"step 0", 0}, {"goto 1e9", 35});
}

static void full_width_forms_and_a_byte_order_mark_are_read(void **state)
{
    (void)state;
    FOLLOW(program, {"\xEF\xBB\xBFstep\t2\r", 2}, {"ｓｔｅｐ　１２", 14}, {"；注释", 14},
           {"ｂｒｅａｋ　ＬＯＯＰ　ｉｆ　＄Ｉ０＝＝２", 14}, {"ｃ", 23});
}

static void next_passes_calls_and_whole_macros(void **state)
{
    (void)state;
    FOLLOW(program, {"next 3", 3}, {"next", 8}, {"next", 12}, {"next", 13}, {"step", 14},
           {"next", 18}, {"step 2", 20}, {"finish", 22}, {"next 99", 35}, {"next", 35});
}

static void next_and_finish_keep_to_their_own_depth_of_recursion(void **state)
{
    (void)state;
    FOLLOW("SLIT(0) 3\nCALL F\nHALT\nF: ZERXT(0) ,OUT\nALIT(0) -1\nCALL F\nOUT: RET\n",
           {"step 4", 4}, {"next", 15}, {"goto 5", 5}, {"finish", 15}, {"finish", 16});
}

static void next_passes_a_trap_and_going_back_rearms_it(void **state)
{
    (void)state;
    FOLLOW("TRAPON T\nLDA =1.0\nDVRN =0\nNOP\nHALT\nT: CLRA\nRET\n", {"next 3", 5}, {"back 3", 2},
           {"step", 3}, {"finish", 5}, {"watch RGD", 5}, {"rc", 2});
}

static void every_way_of_running_stops_at_a_breakpoint(void **state)
{
    (void)state;
    FOLLOW(program, {"break 18", 0}, {"step 20", 6}, {"continue", 10}, {"back 9", 6}, {"goto 3", 3},
           {"next", 6}, {"goto 9", 9}, {"finish", 10}, {"goto 35", 35}, {"reverse-continue", 30},
           {"run", 6}, {"break 8", 6}, {"run", 0});
}

static void a_line_of_a_macro_stops_in_each_use_and_its_call_once(void **state)
{
    (void)state;
    FOLLOW(program, {"b 11", 0}, {"c", 3}, {"c", 13}, {"d", 13}, {"b test.asm:6", 13}, {"c", 14},
           {"d 2", 14}, {"b 13", 14}, {"c", 22}, {"disable", 22}, {"c", 35}, {"enable 3", 35},
           {"rc", 32}, {"d", 32}, {"step", 33}, {"break", 33}, {"run", 33});
}

static void a_condition_asks_any_word_unless_it_says_all(void **state)
{
    static const struct move cases[] = {
        {"b LOOP if RGA > 4", 23},       {"b LOOP if any RGA >= 4", 13},
        {"b LOOP if all RGA >= 1", 13},  {"b LOOP if RGA pe 0 == 2", 23},
        {"b LOOP if $I0 != 0", 13},      {"b LOOP if RGA<0", 35},
        {"b LOOP if $I0 <= -1", 35},     {"b LOOP if X pe1 = 1", 13},
        {"b LOOP if RGA == nan", 35},    {"b LOOP if RGA != nan", 3},
        {"b LOOP if ACAR0:hex < -1", 3}, {"w X if X pe 0 > 4", 17},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        FOLLOW(program, {cases[i].command, 0}, {"c", cases[i].step});
}

static void a_condition_reads_integers_in_a_register_but_not_in_a_row_of_floats(void **state)
{
    static const char source[] = "X: BLK 1\nV: ISHARED 4\nLDA $PE\nSUB =1\nSTA X\nSTV V, 1\nNOP\n";
    static const struct move cases[] = {
        {"w RGA if RGA == 3", 1},
        {"w RGA if RGA pe 0 < -0.5", 2},
        {"w RGA if RGA == nan", 5},
        {"w RGA if RGA:float == nan", 2},
        {"w RGA if RGA : FLOAT > 1", 5},
        {"w RGA if all RGA <= 2", 2},
        {"w X if X == 2", 5},
        {"w X if X:int == 2", 3},
        {"w V if V < 0", 4},
        {"w V if V+1:3 < 0", 5},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        FOLLOW(source, {cases[i].command, 0}, {"c", cases[i].step});
}

static void a_watchpoint_stops_after_a_change_and_before_it_going_back(void **state)
{
    (void)state;
    FOLLOW(program, {"watch X pe 2", 0}, {"c", 7}, {"c", 17}, {"rc", 16}, {"rc", 6}, {"d", 6},
           {"watch V+4", 6}, {"c", 34}, {"d", 34}, {"watch $I0", 34}, {"rc", 32});
    FOLLOW("ENABLE\nILZ\nWHERE I\nMASK \"1\"\nNOP\n", {"watch mask", 0}, {"c", 4}, {"c", 5});
}

static void set_is_undone_going_back_and_made_again_going_forward(void **state)
{
    struct fixture f = open_program(program);
    (void)state;
    fixture_do(&f, "continue");
    fixture_do(&f, "goto 2");
    fixture_do(&f, "set RGA = 10, 20 30,-4e1");
    fixture_do(&f, "set N pe 1=-9223372036854775808");
    assert_int_equal(i4_history_furthest(f.debugger->history), 2);
    fixture_do(&f, "back");
    assert_string_equal(test_dump(&f.test, "RGA:int"), "0 1 2 3");
    fixture_do(&f, "continue");
    assert_string_equal(test_dump(&f.test, "X+0"), "-37 13 23 33");
    assert_string_equal(test_dump(&f.test, "N"), "0 -9223372036854775808 0 0");
    fixture_do(&f, "goto 0");
    fixture_do(&f, "set $I3 = -2");
    fixture_do(&f, "continue");
    assert_string_equal(test_dump(&f.test, "X+0"), "6 3 4 5");
    assert_string_equal(test_dump(&f.test, "ACAR3"), "16777214");
    fixture_close(&f);
}

static void a_fault_can_be_undone_or_mended(void **state)
{
    struct fixture f = open_program("DIV $PE\nNOP\n");
    (void)state;
    fixture_do(&f, "continue");
    fixture_do(&f, "why RGA pe 0");
    assert_int_equal(f.machine->control.status, I4_FAULTED);
    fixture_do(&f, "back");
    assert_int_equal(f.machine->control.status, I4_RUNNING);
    fixture_do(&f, "continue");
    fixture_do(&f, "set mask pe 0 = 0");
    assert_int_equal(fixture_do(&f, "continue"), 2);
    assert_int_equal(f.console.reply.event, I4_EVENT_HALT);
    fixture_close(&f);
}

static void why_finds_a_write_that_changed_nothing(void **state)
{
    struct fixture f = open_program(program);
    const struct i4_link *links = f.console.reply.chain.links;
    (void)state;
    fixture_do(&f, "goto 12");
    assert_int_equal(fixture_do(&f, "why X+0 pe 0"), 12);
    assert_int_equal(f.console.reply.chain.count, 3);
    assert_int_equal(links[0].written.step, 11);
    assert_int_equal(links[1].flow, I4_FLOW_ROUTED);
    assert_int_equal(links[1].source.pe, 3);
    assert_int_equal(links[2].written.step, 4);
    fixture_close(&f);
}

static void a_program_may_have_the_names_that_commands_use(void **state)
{
    (void)state;
    FOLLOW(
        "MASK: BLK 1\nALL: BLK 1\nPEAK: BLK 1\nENABLE 0,1\nLDA =2.0\nSTA MASK\nSTA ALL\nNOP\nNOP\n",
        {"watch mask", 0}, {"c", 3}, {"b 9 if all == 2", 3}, {"c", 5}, {"b 8 if all PEAK == 0", 5},
        {"rc", 4});
}

/* With so short a limit, each call gets through one slice or one stretch. */
static void a_move_in_pieces_ends_where_a_whole_one_does(void **state)
{
    static const char long_run[] = " LIT(0) 1, 2, 0\nL: CALL SUB\n STA [0]\n TXLTM(0) ,L\n HALT\n"
                                   "SUB: LIT(1) 1, 199, 0\nM: ADD =1\n TXLTM(1) ,M\n RET\n";
    static const char *const commands[] = {"step",   "next",  "watch 0", "break 7 if RGA == 450",
                                           "c",      "c",     "c",       "goto 1200",
                                           "rc",     "rc",    "rc",      "rc",
                                           "goto 9", "finish"};
    const struct i4_history_options options = {.bytes = I4_DEFAULT_HISTORY, .spacing = 50};
    struct fixture whole = fixture_open(long_run, "", options);
    struct fixture pieces = fixture_open(long_run, "", options);
    size_t resumed = 0;
    (void)state;
    pieces.debugger->max_seconds = 1e-9;
    require(i4_debugger_last_step(pieces.debugger));
    for (size_t i = 0; i < I4_COUNT(commands); i++) {
        uint64_t step = fixture_do(&pieces, commands[i]);
        for (; pieces.console.reply.event == I4_EVENT_INTERRUPTED && resumed < 10000; resumed++)
            step = fixture_do(&pieces, "resume");
        assert_int_equal(step, fixture_do(&whole, commands[i]));
        assert_int_equal(pieces.console.reply.event, whole.console.reply.event);
        assert_int_equal(i4_debugger_last_step(pieces.debugger)->number * (step > 0), step);
    }
    assert_in_range(resumed, 20, 9999);
    fixture_close(&whole);
    fixture_close(&pieces);
}

static void a_mistake_is_a_message_and_changes_nothing(void **state)
{
    static const char *const cases[][2] = {
        {"stpe", "unknown command 'stpe'; did you mean 'step'?"},
        {"xyzzy", "unknown command 'xyzzy'; 'help' lists the commands"},
        {"st", "'st' could be step or stats"},
        {"continue 3", "continue takes no argument"},
        {"goto", "an argument is missing; write 'goto STEP' to go to the state after"},
        {"step x", "'x' is not a whole number"},
        {"next 1.5", "'1.5' is not a whole number"},
        {"back -1", "-1 is outside"},
        {"finish", "no CALL is waiting for a RET"},
        {"break 21", "a line of test.asm: 21 is outside the range 1 to 20"},
        {"break 20", "test.asm has no instruction on or after line 20"},
        {"break st.asm:3", "the program has no file 'st.asm'"},
        {"break LOPP", "did you mean LOOP?"},
        {"break X", "X names data, not an instruction; try 'watch X'"},
        {"break LAST", "that is past the last instruction"},
        {"break 8 if", "write a condition as"},
        {"break 8 if > 3", "write a condition as"},
        {"break 8 if RGA > x", "'x' is not a number"},
        {"watch if X > 1", "a place is missing before 'if'"},
        {"watch LOOP", "LOOP labels an instruction, not data"},
        {"delete 1", "there is no breakpoint or watchpoint 1"},
        {"disable one", "'one' is not a whole number"},
        {"print RGA pe 4", "pe: 4 is outside the range 0 to 3"},
        {"print RGA pe 2-1", "the last PE: 1 is outside the range 2 to 3"},
        {"print X[0,0]", "X has no shape; declare it with MATRIX"},
        {"print X:2x3[2,0]", "the row: 2 is outside the range 0 to 1"},
        {"print X:2x3[1]", "write an element as X:2x3[ROW,COLUMN]"},
        {"print X:1x2 pe 3", "X:1x2 has no element in PE 3"},
        {"info pe 4", "4 is outside the range 0 to 3"},
        {"resume", "no move was interrupted"},
        {"print RGA pe", "a PE number is missing after 'pe'"},
        {"print ACAR0 pe 1", "ACAR0 belongs to no PE; leave out 'pe'"},
        {"print X+1 2", "unexpected '2'; name one place, and then any PE after 'pe'"},
        {"undisplay X", "'X' is not on display"},
        {"set X", "write: set PLACE [pe K] = VALUE"},
        {"set X =", "write: set PLACE [pe K] = VALUE"},
        {"set X = 1 2", "there are 2 values for 8 words; give one, or one for each"},
        {"set X = 0x10", "the place holds floats; add :hex"},
        {"set X = 1e999", "1e999 is too large for a float"},
        {"set N = 1.5", "'1.5' is not an integer of 64 bits; add :float"},
        {"set N = -9223372036854775809", "is not an integer of 64 bits"},
        {"set N = --1", "is not an integer of 64 bits"},
        {"set RGA pe 1 = 7", "RGA pe 1 seems to hold integers; add :int or :float"},
        {"set RGX = 65536", "from 0 to 65535"},
        {"set RGD = 256", "from 0 to 255"},
        {"set mask = 2", "from 0 to 1"},
        {"set $I0 = 8388608", "from -8388608 to 8388607"},
        {"why X pe 1", "why needs one row; add +k to the name"},
        {"why V", "why needs one word; add +k to the name"},
        {"why RGA", "why needs one PE; write: why RGA pe K"},
        {"list 5,4", "4 is outside"},
        {"info frogs",
         "info knows breakpoints, registers, symbols, history and pe K, but not 'frogs'"},
        {"help ADRM", "unknown command or mnemonic 'ADRM'; did you mean ADRN?"},
        {"help xyzzy", "unknown command or mnemonic 'xyzzy'"},
    };
    struct fixture f = open_program(program);
    size_t edits = 0;
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        fixture_do(&f, "goto 0");
        fixture_do(&f, "step");
        assert_contains(fixture_refusal(&f, cases[i][0]), cases[i][1]);
        assert_int_equal(fixture_do(&f, ""), 1);
    }
    i4_history_edits(f.debugger->history, &edits);
    assert_int_equal(edits + f.debugger->points.count, 0);
    fixture_close(&f);
}

static void each_limit_is_refused_by_name(void **state)
{
    struct fixture f = fixture_open("NOP\n", "pes=16384", (struct i4_history_options){0});
    struct i4_text line = {0};
    (void)state;
    assert_contains(fixture_refusal(&f, "watch 0:1025"), "a watchpoint takes at most 16777216");
    fixture_do(&f, "watch 0:1024");
    for (size_t i = 1; i < I4_MAX_BREAKPOINTS; i++)
        fixture_do(&f, "break 1");
    assert_contains(fixture_refusal(&f, "break 1"), "at most 1000 breakpoints and watchpoints");
    for (int i = 0; i <= I4_MAX_DISPLAYS; i++) {
        i4_text_truncate(&line, 0);
        i4_text_printf(&line, "display %d", i);
        assert_string_equal(fixture_refusal(&f, line.bytes),
                            i < I4_MAX_DISPLAYS ? "accepted" : "there may be at most 16 displays");
    }
    fixture_do(&f, "display 3");
    fixture_do(&f, "undisplay 3");
    assert_int_equal(f.console.display_count, I4_MAX_DISPLAYS - 1);
    i4_text_repeat(&line, ' ', I4_MAX_COMMAND - line.length);
    fixture_do(&f, line.bytes);
    i4_text_add(&line, " ");
    assert_contains(fixture_refusal(&f, line.bytes), "the limit is 65536 bytes");
    i4_text_free(&line);
    fixture_close(&f);
}

static void list_goes_on_until_the_file_ends(void **state)
{
    static const struct {
        const char *command;
        uint32_t first, last;
    } cases[] = {{"list", 4, 13},   {"", 14, 20}, {"l SUB", 13, 20},
                 {"l 2 , 3", 2, 3}, {"", 4, 13},  {"l 19,99", 19, 20}};
    struct fixture f = open_program(program);
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        fixture_do(&f, cases[i].command);
        assert_int_equal(f.console.reply.lines.first, cases[i].first);
        assert_int_equal(f.console.reply.lines.last, cases[i].last);
    }
    assert_string_equal(fixture_refusal(&f, ""), "test.asm ends at line 20; 'list 1' starts again");
    fixture_close(&f);
}

static void help_knows_every_command_and_instruction(void **state)
{
    static const char *const cases[][2] = {
        {"help", "rc  reverse-continue "},
        {"help w", "watch PLACE [pe K] [if TEST]\nStop when a value changes.\n"},
        {"help mask", "Show which PEs are enabled.\nAlso written: m\n"},
        {"help MASK", "cost class mode, here 1 clock.\nIt is our addition"},
        {"help rtl", "RTL [r,] k\nSend r from each PE i to PE (i + k) mod N.\n  r: $A"},
        {"help fill", "NAME: FILL expr\nA row of floats by a formula"},
        {"help INT",
         "zeros fill the last row.\nNAME: INT v, …\nThe same with integers.\nIt is a directive"},
        {"help LDV", "here 7 clocks a bank cycle"},
        {"help COUNT", "COUNT(n) b\n"},
        {"help COUNT", "Runs in the control unit, once the array has caught up.\n"},
    };
    struct fixture f = open_program(program);
    struct i4_text line = {0};
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        fixture_do(&f, cases[i][0]);
        assert_contains(f.console.reply.text.bytes, cases[i][1]);
    }
    for (size_t code = 0; code < I4_OPCODES; code++) {
        if (!i4_opcodes[code].mnemonic)
            continue;
        i4_text_truncate(&line, 0);
        i4_text_printf(&line, "help %s", i4_opcodes[code].mnemonic);
        fixture_do(&f, line.bytes);
        assert_contains(f.console.reply.text.bytes, i4_opcodes[code].meaning + 1);
    }
    i4_text_free(&line);
    fixture_close(&f);
}

static void completion_offers_what_the_command_takes(void **state)
{
    static const char *const cases[][2] = {
        {" b", "back\nbreak\nbacktrace\n"},
        {"b l", "LOOP\nLAST\n"},
        {"p x", "X\n"},
        {"b LOOP if m", "mask\n"},
        {"i r", "registers\n"},
        {"help wh", "why\nWHERE\n"},
        {"step ", ""},
        {"nonsense ", ""},
    };
    struct fixture f = open_program(program);
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_text words = {0};
        assert_int_equal(i4_console_complete(&f.console, cases[i][0], &words),
                         strrchr(cases[i][0], ' ') + 1 - cases[i][0]);
        assert_string_equal(i4_text_string(&words), cases[i][1]);
        i4_text_free(&words);
    }
    fixture_close(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_forms_and_an_empty_line_work_as_in_gdb),
        cmocka_unit_test(full_width_forms_and_a_byte_order_mark_are_read),
        cmocka_unit_test(next_passes_calls_and_whole_macros),
        cmocka_unit_test(next_and_finish_keep_to_their_own_depth_of_recursion),
        cmocka_unit_test(next_passes_a_trap_and_going_back_rearms_it),
        cmocka_unit_test(every_way_of_running_stops_at_a_breakpoint),
        cmocka_unit_test(a_line_of_a_macro_stops_in_each_use_and_its_call_once),
        cmocka_unit_test(a_condition_asks_any_word_unless_it_says_all),
        cmocka_unit_test(a_condition_reads_integers_in_a_register_but_not_in_a_row_of_floats),
        cmocka_unit_test(a_watchpoint_stops_after_a_change_and_before_it_going_back),
        cmocka_unit_test(set_is_undone_going_back_and_made_again_going_forward),
        cmocka_unit_test(a_fault_can_be_undone_or_mended),
        cmocka_unit_test(why_finds_a_write_that_changed_nothing),
        cmocka_unit_test(a_program_may_have_the_names_that_commands_use),
        cmocka_unit_test(a_move_in_pieces_ends_where_a_whole_one_does),
        cmocka_unit_test(a_mistake_is_a_message_and_changes_nothing),
        cmocka_unit_test(each_limit_is_refused_by_name),
        cmocka_unit_test(list_goes_on_until_the_file_ends),
        cmocka_unit_test(help_knows_every_command_and_instruction),
        cmocka_unit_test(completion_offers_what_the_command_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
