/* A long move forwards, which looks ahead, stops just where single steps do. */
#include <stdio.h>

#include "base/array.h"
#include "base/random.h"
#include "debug/lookahead.h"
#include "fixture.h"

static const struct i4_history_options usual = {.bytes = I4_DEFAULT_HISTORY};

static bool is_running(const struct fixture *fixture)
{
    return fixture->machine->control.status == I4_RUNNING;
}

/* Returns the number of stops. */
static size_t compare_stops(const char *program, const char *settings, const char *point)
{
    struct fixture fast = fixture_open(program, settings, usual);
    struct fixture slow = fixture_open(program, settings, usual);
    size_t stops = 0;
    fixture_do(&fast, point);
    fixture_do(&slow, point);
    for (; is_running(&fast) && stops < 12; stops++) {
        i4_debugger_forward(fast.debugger, UINT64_MAX);
        while (i4_debugger_forward(slow.debugger, 1) == I4_EVENT_ARRIVED)
            continue;
        if (fast.machine->counters.steps != slow.machine->counters.steps)
            fail_msg("%s: step %d, not %d, in\n%s", point, (int)fast.machine->counters.steps,
                     (int)slow.machine->counters.steps, program);
        assert_int_equal(fast.debugger->hit.before, slow.debugger->hit.before);
    }
    stops -= !is_running(&fast);
    fixture_close(&fast);
    fixture_close(&slow);
    return stops;
}

/* In one pass of the loop for each of 3 PEs, it has `word` in RGA and in X for a step or two. */
static size_t count_stops(const char *word, const char *ordinary, const char *mask,
                          const char *point)
{
    char program[512];
    snprintf(program, sizeof program,
             "X: BLK 1\n LIT(0) 1, 599, 0\n LIT(1) =%s\n LDS $PE\n LDX $PE\n NOP\n"
             "LOOP: XI =1\n IXE =93\n JXE =93\n LDA =%s\n CALL SUB\n WHERE %s\n LDA $C1\n STA X\n"
             " LDA =%s\n STA X\n ENDWHERE\n TXLTM(0) ,LOOP\n HALT\nSUB: STA X\n RET\n",
             word, ordinary, mask, ordinary);
    return compare_stops(program, "pes=3", point);
}

static void an_integer_in_rga_is_compared_as_an_integer(void **state)
{
    static const char *const cases[][3] = {
        {"7", "0", "watch RGA if RGA > 6.5"},   {"7", "2", "watch RGA if RGA >= 7"},
        {"7", "0", "watch RGA if RGA == 7"},    {"-7", "0", "watch RGA if RGA == -7"},
        {"-7", "2.0", "watch RGA if RGA < -2"}, {"-1", "-50.0", "watch RGA if RGA > -2"},
        {"1", "0", "watch RGA if RGA != 0"},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        assert_in_range(count_stops(cases[i][0], cases[i][1], "I.AND.J", cases[i][2]), 3, 4);
}

#define PICK(list) (list)[i4_random_below(&random, I4_COUNT(list))]

static void a_rare_word_is_never_missed(void **state)
{
    static const char *const words[] = {"0",
                                        "1",
                                        "7",
                                        "-7",
                                        "100",
                                        "-1",
                                        "7.0",
                                        "-7.0",
                                        "0.5",
                                        "2.0",
                                        "1e300",
                                        "0x7FF8000000000000",
                                        "0xFFF0000000000000"};
    static const char *const usuals[] = {"0", "2.0", "-2.0", "2", "-2", "50.0", "-50.0"};
    static const char *const places[] = {"RGA",      "RGA",   "RGA",      "RGA:float",
                                         "RGA pe 1", "X",     "X pe 1-2", "all RGA",
                                         "RGA:int",  "X:int", "X:hex"};
    static const char *const signs[] = {"==", "!=", "<", "<=", ">", ">="};
    static const char *const floats[] = {"0",   "2",   "-2",    "7",   "-7",
                                         "6.5", "0.5", "1e200", "nan", "-inf"};
    static const char *const integers[] = {"0", "2", "7", "-7", "100"};
    static const char *const points[] = {"watch RGA", "watch X", "break 14", "break 15"};
    static const char *const masks[] = {"I", "J", "I.AND.J"};
    struct i4_random random = {1};
    size_t rare = 0;
    (void)state;
    for (int round = 0; round < 300; round++) {
        char point[128];
        const char *place = PICK(places);
        const char *ordinary = PICK(usuals);
        const char *word = PICK(words);
        const char *mask = PICK(masks);
        const char *kind = PICK(points);
        const char *sign = PICK(signs);
        const char *value =
            strstr(place, ":int") || strstr(place, ":hex") ? PICK(integers) : PICK(floats);
        snprintf(point, sizeof point, "%s if %s %s %s", kind, place, sign, value);
        const size_t stops = count_stops(word, ordinary, mask, point);
        rare += stops > 0 && stops < 12;
    }
    assert_in_range(rare, 30, 300);
}

/* The word passes through the other registers in a few passes only, and under a mask. */
static void other_registers_are_checked_and_rga_is_kept(void **state)
{
    static const char *const cases[][2] = {
        {"RTL $A, 1", "watch RGR if RGR == 400"},
        {"RTL $A, 1", "watch RGR pe 0 if RGR pe 0 == 400"},
        {"LDB $A", "watch RGB if RGB:int == 400"},
        {"LDS $A", "watch RGS if RGS == 400"},
        {"LDX $A", "watch RGX if RGX == 400"},
        {"LDR $A\n STR X", "watch X if X == 400"},
        {"LDX $A\n STX X", "watch X if X == 400"},
        {"LDB $A\n STB X\n LDS $B\n LDR $S\n STR X", "watch X if X == 400"},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        char program[256];
        snprintf(program, sizeof program,
                 "X: IBLK 1\n LDA $PE\n IEQ =1\n CLRA\n LIT(0) 1, 999, 0\n"
                 "L: ADD =1\n WHERE I\n %s\n ADD =1\n ENDWHERE\n ADD =1\n TXLTM(0) ,L\n",
                 cases[i][0]);
        assert_in_range(compare_stops(program, "pes=2", cases[i][1]), 1, 2);
        assert_in_range(compare_stops(program, "pes=2 memory=65536", cases[i][1]), 1, 2);
    }
}

/* While RGR is checked, RGA seems not to pass. */
static void a_check_of_another_register_hides_nothing_in_rga(void **state)
{
    (void)state;
    for (int passes = 100; passes < 1000; passes += 37) {
        char program[128];
        snprintf(program, sizeof program,
                 " LDA =5\n LIT(0) 1, %d, 0\nL: RTL $B, 1\n TXLTM(0) ,L\nRARE: NOP\nM: JUMP M\n",
                 passes);
        struct fixture fixture = fixture_open(program, "pes=2", usual);
        fixture_do(&fixture, "watch RGR if RGR > 1");
        fixture_do(&fixture, "break RARE if RGA > 1");
        assert_int_equal(i4_debugger_forward(fixture.debugger, 10000), I4_EVENT_POINT);
        fixture_close(&fixture);
    }
}

static void a_result_that_traps_is_seen(void **state)
{
    static const char program[] =
        " TRAPON H\n LIT(0) 1, 999, 0\nL: LDA =1.0\n LDB $A\n LDA =200\n SUB $I0\n"
        " FLT\n SWAP\n DVRN $B\n TXLTM(0) ,L\n HALT\nH: CLRA\n RET\n";
    (void)state;
    assert_int_equal(compare_stops(program, "pes=2", "watch RGA if RGA:float == inf"), 1);
}

/* H would otherwise serve as the alarm. Each bit differs only briefly, in one pass. */
static void a_mode_bit_that_rarely_changes_is_seen(void **state)
{
    static const char program[] =
        " TRAPON T\n SETG -G\n LIT(0) 1, 999, 0\nL: LDA =200\n SUB $I0\n IEQ =0\n SETH I\n"
        " SETG -I\n LDA =1e308\n SETG I.OR.-I\n WHERE I\n SETH I.AND.-I\n SETI H\n ADRN $A\n"
        " ENDWHERE\n TXLTM(0) ,L\n HALT\nT: CLRA\n SETF H\n RET\n";
    static const char *const tests[] = {"G == 0", "G < 1", "H != 0", "H >= 1", "I > 0", "F == 1"};
    (void)state;
    for (size_t i = 0; i < I4_COUNT(tests); i++) {
        char point[64];
        snprintf(point, sizeof point, "watch RGA if %s", tests[i]);
        assert_in_range(compare_stops(program, "pes=2", point), 1, 2);
    }
}

static void a_word_that_passed_before_still_counts(void **state)
{
    static const char program[] =
        "X: FILL 5\nY: BLK 1\n LIT(0) 1, 999, 0\nL: LDA $PE\n ADD $I0\n DIV =400\n"
        " STA Y\n TXLTM(0) ,L\n";
    (void)state;
    assert_int_equal(compare_stops(program, "pes=1", "watch Y if X > 1"), 2);
}

static uint64_t safe_steps_with(const char *program, const char *point)
{
    struct fixture fixture = fixture_open(program, "", usual);
    uint64_t steps = 0;
    fixture_do(&fixture, point);
    struct i4_lookahead *lookahead = i4_lookahead_new(fixture.debugger);
    for (int i = 0; lookahead && i < 8; i++)
        steps = i4_lookahead_safe_steps(lookahead);
    i4_lookahead_free(lookahead);
    fixture_close(&fixture);
    return steps;
}

#define FULL "MEMORY 65536\n"

static void a_condition_that_never_holds_needs_no_pauses(void **state)
{
    static const char loop[] =
        "X: BLK 1\nL: ADRN =1\n IAG =9\n JAG =9\n SETE I.OR.-J\n STA X\n JUMP L\n";
    static const char busy[] = FULL "L: RTL $B, 1\n LDS $R\n LDB $S\n JUMP L\n";
    static const char crowded[] = "L: ADRN =1\n SETG H.OR.F1\n SETE1 G\n JUMP L\n";
    (void)state;
    assert_in_range(safe_steps_with(loop, "watch RGA if RGA == nan"), 100, 10000);
    assert_in_range(safe_steps_with(loop, "watch RGA if RGA > 1e6"), 100, 10000);
    assert_in_range(safe_steps_with(loop, "watch X if X < 0"), 100, 10000);
    assert_int_equal(safe_steps_with(loop, "watch RGA if RGA > 0"), 0);
    assert_in_range(safe_steps_with("L: RTL $A, 1\n JUMP L\n", "watch RGR if RGR > 1"), 100, 10000);
    assert_in_range(safe_steps_with(busy + strlen(FULL), "watch RGR if RGR > 1"), 100, 10000);
    assert_int_equal(safe_steps_with(busy, "watch RGR if RGR > 1"), 0);
    assert_in_range(safe_steps_with(loop, "watch RGA if F == 1"), 100, 10000);
    assert_int_equal(safe_steps_with(loop, "watch RGA if $I0 > 0"), 0);
    assert_int_equal(safe_steps_with(crowded, "watch RGA if RGA == nan"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rare_word_is_never_missed),
        cmocka_unit_test(an_integer_in_rga_is_compared_as_an_integer),
        cmocka_unit_test(other_registers_are_checked_and_rga_is_kept),
        cmocka_unit_test(a_check_of_another_register_hides_nothing_in_rga),
        cmocka_unit_test(a_result_that_traps_is_seen),
        cmocka_unit_test(a_mode_bit_that_rarely_changes_is_seen),
        cmocka_unit_test(a_word_that_passed_before_still_counts),
        cmocka_unit_test(a_condition_that_never_holds_needs_no_pauses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
