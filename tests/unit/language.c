/* What sources mean. Their errors and warnings are in tests/asm. */
#include <stdio.h>
#include <sys/stat.h>

#include "base/array.h"
#include "support/includes.h"
#include "support/test.h"

static void expect(const char *source, const char *options, const char *place, const char *values)
{
    struct test_program test = test_run(source, options);
    if (strcmp(test_dump(&test, place), values) != 0 || test.diagnostics.count > 0)
        fail_msg("%s: %s is %s, not %s; %s", source, place, test_dump(&test, place), values,
                 test.diagnostics.count ? test.diagnostics.items->message : "");
    test_close(&test);
}

static void expect_values(const char *directive, const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char source[128];
        snprintf(source, sizeof source, "X: %s %s\nLATER EQU 6\n", directive, cases[i][0]);
        expect(source, "pes=1", "X", cases[i][1]);
    }
}

static void integer_expressions_follow_c(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"010 + 0x1F + 0b101 + 0o17", "61"},
        {"1 + 2 * 3 << 1", "14"},
        {"1 | 6 xor 3 & 5", "7"},
        {"1 < 2 == 3 >= 3", "1"},
        {"(1 != 1) + (2 <= 1) + (2 > 1.5)", "1"},
        {"-7 div 2", "-3"},
        {"-7 mod 2", "-1"},
        {"12 / LATER", "2"},
        {"~5", "-6"},
        {"+-+3", "-3"},
        {"-8 >> 1", "-4"},
        {"0xFFFFFFFFFFFFFFFF", "-1"},
        {"(0xFF00000000000000 | 1) >> 60", "15"},
        {"(0xF - 23) >> 1", "-4"},
        {"1 << 63", "-9223372036854775808"},
        {"-9223372036854775808 mod -1", "0"},
        {"abs(-3) + floor(-2.5) + floor(4)", "4"},
        {"2.0 * 3", "6"},
    };
    expect_values("INT", cases, I4_COUNT(cases));
}

static void float_expressions_may_divide_freely(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"1/4 + .5", "0.75"},
        {"2e-3 * 1E+3", "2"},
        {"7 div 2 / 2", "1.5"},
        {"7.5 div 2 + 7.5 mod 2", "4.5"},
        {"sin(PI/2) + cos(0)", "2"},
        {"sqrt(9) - exp(0) - log(1)", "2"},
        {"abs(-1.5)", "1.5"},
        {"100000000000000000000", "1e+20"},
        {"(1 << 62) * 4", "1.8446744073709552e+19"},
        {"-0.0", "-0"},
    };
    expect_values("DATA", cases, I4_COUNT(cases));
}

static void machine_size_is_predefined(void **state)
{
    (void)state;
    expect("X: INT NPE, LOGN, WIDTH, HEIGHT", "pes=12", "X", "12 4 4 3 0 0 0 0 0 0 0 0");
    expect("PES 6\nWIDTH NPE\nX: IFILL PE mod WIDTH", "", "X", "0 1 2 3 4 5");
}

static void data_runs_on_into_the_next_row(void **state)
{
    (void)state;
    expect("X: DATA 1, 2\n DATA 3\n DATA 4, 5\nY: BLK 1", "pes=2", "X", "1 2 3 4 5 0");
    expect("X:\n REPEAT 2, k\n IFILL PE + 10*k\n ENDR", "pes=2", "X", "0 1 10 11");
    expect("A: BLK K\nB: IBLK 1\nK EQU 3\nLDA =B\nSTA B", "pes=1", "3", "3");
}

static void names_ignore_case_in_any_script(void **state)
{
    (void)state;
    expect("Äα矩阵: INT 5\nlda äΑ矩阵", "pes=1", "RGA:int", "5");
    expect("é: INT 5\nLDA e\xCC\x81", "pes=1", "RGA:int", "5");
}

static void names_hide_built_ins(void **state)
{
    (void)state;
    expect("PI EQU 3\nLDA: INT 4\nsin: INT 5\nLIT(0) 0\nLDA LDA\nADD =PI\nADD sin(0)", "pes=1",
           "RGA:int", "12");
    expect("I EQU 3\nE: WHERE E\nLDA =I\nENDWHERE\nNONE E, E", "pes=1", "RGA:int", "3");
    expect("EQU: INT 2\nMACRO: INT 3\nLDA EQU\nADD MACRO+0\nK EQU 1\nMOD =K+2\nDIV =1", "pes=1",
           "RGA:int", "2");
    expect("JUMP MACRO\nHALT\nMACRO: ADD =1", "pes=1", "RGA:int", "1");
    expect("HALT MACRO\nADD =1\nENDM\nHALT\nHALT", "pes=1", "RGA:int", "2");
}

static void standard_macros_keep_the_built_ins(void **state)
{
    (void)state;
    expect("INCLUDE \"scan.inc\"\nLOGN EQU 1\nLDA $PE\nSCAN ADD", "pes=4", "RGA:int", "0 1 3 6");
}

static void fill_sees_pe_through_arguments(void **state)
{
    (void)state;
    expect("M MACRO a, b\nX: IFILL (a + 1)*(2 + b) + a\nENDM\nM PE*2, abs(-1)", "pes=3", "X",
           "3 11 19");
}

static void macro_arguments_act_as_if_in_brackets(void **state)
{
    (void)state;
    expect("M MACRO a\nLDA =a*2\nENDM\nM 1+2", "pes=1", "RGA:int", "6");
    expect("M MACRO a\nADRN =a\nENDM\nM 1/4", "pes=1", "RGA", "0.25");
    expect("X: INT 1, 2, 3\nM MACRO a\nLDA a+1\nENDM\nLIT(2) 1\nM X(2)", "pes=1", "RGA:int", "3");
    expect("X: INT 1, 2, 3\nM MACRO a\nLDA a+1\nENDM\nLDX =1\nM *X", "pes=1", "RGA:int", "3");
}

static void macro_arguments_may_be_anything(void **state)
{
    (void)state;
    expect("M MACRO op, r, b, n, name\nname: LIT(n) 2\nWHERE -b\nLDA =3\nop r\nENDWHERE\nENDM\n"
           "M MUL, $C1, I.AND.J, 1, HERE\nANY J, HERE",
           "pes=1", "RGA:int", "6");
    expect("M MACRO i, count\nWHERE -I\nCOUNT(0) E\nLDA =i+count\nENDWHERE\nENDM\nM 1, 2", "pes=1",
           "RGA:int", "3");
    expect("M MACRO n, k\nLIT(n) k\nENDM\nM(2) 7", "", "ACAR2", "7");
}

static void macros_recurse_under_if(void **state)
{
    (void)state;
    expect("F MACRO n\nIF n > 1\nF n-1\nMUL =n\nELSE\nLDA =1\nENDIF\nENDM\nF 5", "pes=1", "RGA:int",
           "120");
}

static void doubling_arguments_take_no_exponential_time(void **state)
{
    (void)state;
    expect("D MACRO n, x\nIF n\nD n-1, x+x\nELSE\nLDA =x\nENDIF\nENDM\nD 60, 1", "pes=1", "RGA:int",
           "1152921504606846976");
}

static void local_labels_belong_to_a_macro_a_pass_or_a_label(void **state)
{
    (void)state;
    expect("M MACRO\nJUMP @x\nHALT\n@x: ADD =1\nENDM\nA: M\nM\nJUMP @x\nHALT\n@x: NOP\n"
           "B: REPEAT 2\nJUMP @1\nHALT\n@1: ADD =1\nENDR\nJUMP @x\nHALT\n@x: ADD =1",
           "pes=1", "RGA:int", "5");
}

static void end_names_the_entry_point(void **state)
{
    (void)state;
    expect("BEGIN\nADD =1\nGO: ADD =2\nEND GO", "pes=1", "RGA:int", "2");
}

static void defines_override_or_supply(void **state)
{
    (void)state;
    expect("K EQU 1\nLDA =K+J", "pes=1 define=K=10 define=J=NPE*2 define=k=20", "RGA:int", "22");
}

static void ask_ends_statements_with_semicolons(void **state)
{
    (void)state;
    expect("X: DATA 1, 2; LDA X; ADRN X; % twice; HALT;\nSTA X; ILE X", "ask pes=2", "X", "2 4");
    expect("% a\n// b\n  # c\nLDA =1 ; add; then go on", "pes=1", "RGA:int", "1");
}

static void pasted_punctuation_is_folded(void **state)
{
    (void)state;
    expect("Ｘ：　ＤＡＴＡ　１，−2　；数据\nLDA\xC2\xA0\xE2\x80\x8BX\nMASK “１”\nMLRN ＝（1＋1）",
           "pes=2", "RGA", "1 -4");
}

static void undefined_places_share_the_free_rows(void **state)
{
    (void)state;
    expect("Z: BLK 2\nLDA =A\nADD =B*1000", "pes=1 memory=12 place=A place=b+1 place=RGA",
           "RGA:int", "7002");
}

static void includes_are_found_beside_their_file_and_once_defined(void **state)
{
    (void)state;
    assert_int_equal(mkdir("子 folder", 0777), 0);
    test_write("子 folder/a.inc", "INCLUDE \"b.inc\"\nINCLUDE \"b.inc\"\nINCLUDE \"reduce.inc\"\n");
    test_write("子 folder/b.inc", "K EQU 4\nM MACRO\nLDA =K\nENDM\n");
    expect("INCLUDE \"子 folder/a.inc\"\nINCLUDE \"lib/reduce.inc\"\nM\nREDUCE ADD", "pes=2",
           "RGA:int", "8 8");
}

static void forbidden_include_tells_nothing_of_the_file(void **state)
{
    (void)state;
    struct test_program test = {.setup.assembler.provider = &test_no_files};
    struct i4_text source = {0};
    test_write("secret.inc", "NOP\n");
    i4_text_add(&source,
                "INCLUDE \"secret.inc\"\nINCLUDE \"absent.inc\"\nINCLUDE \"reduce.inc\"\n");
    assert_null(
        i4_setup_program_from(&test.setup, "a.asm", &source, &test.diagnostics, &test.error));
    require(test.diagnostics.count == 2);
    assert_contains(test.diagnostics.items[0].message, "secret.inc: it was not handed in");
    assert_contains(test.diagnostics.items[1].message, "absent.inc: it was not handed in");
    i4_text_free(&source);
    test_close(&test);
}

static void comments_may_be_in_any_encoding(void **state)
{
    (void)state;
    /* Czech in CP1250, Japanese in Shift JIS, and a UTF-8 character that is cut short. */
    expect("X: FILL 7 ; p\xF8\xED\x9D \x8D!\n% \x9D \"\n", "pes=1", "X", "7");
    expect("X: FILL 7; % \x83\x5C \xB1 \x81!\r// \x8D \rPRINT \"%\"", "pes=1 ask", "X", "7");
    expect("\xEF\xBB\xBF# \xE7\x9F\n矩阵: FILL 7 ; \xE7\x9F\n", "pes=1", "矩阵", "7");
    struct test_program test = test_assemble("NOP ; \x9D!\nPRINT \"\\\"; \x9D!\"\n", "");
    assert_contains(test.error.message, "line 2 is not valid");
    test_close(&test);
}

static void loaded_registers_give_no_warning(void **state)
{
    (void)state;
    test_write("two.csv", "1\n2\n");
    expect("RTL 1\n", "pes=2 load=RGR=two.csv", "RGR", "2 1");
    expect("JUMP @2\n@1: RTL 1\nHALT\n@2: LDR $PE\nJUMP @1\n", "pes=2", "RGR:int", "1 0");
}

static void definitions_survive_errors(void **state)
{
    (void)state;
    struct i4_outline outline = {0};
    struct test_program test = {.setup.assembler.outline = &outline};
    struct i4_text text = {0};
    i4_text_add(&text, "INCLUDE \"scan.inc\"\nK EQU 2.5\n  Big: MATRIX 3, 50\nBAD: MATRIX 2, Q\n"
                       "M MACRO a,  b\nENDM\n　go: LDA NONE\n@local: ERROR2\n");
    assert_null(i4_setup_program_from(&test.setup, "t.asm", &text, &test.diagnostics, &test.error));
    require(outline.count == 5);
    const struct i4_definition *found = outline.items;
    assert_true(found[0].kind == I4_DEFINES_CONSTANT && i4_word_float(found[0].value) == 2.5);
    assert_string_equal(found[1].name, "Big");
    assert_true(found[1].size == 3 && found[1].shape.columns == 50 && found[2].shape.rows == 0);
    assert_true(found[3].location.line == 7 && found[3].location.column == 2 &&
                found[3].location.span == 2);
    assert_string_equal(found[4].parameters, "a,  b");
    i4_outline_free(&outline);
    i4_text_free(&text);
    test_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_expressions_follow_c),
        cmocka_unit_test(comments_may_be_in_any_encoding),
        cmocka_unit_test(loaded_registers_give_no_warning),
        cmocka_unit_test(definitions_survive_errors),
        cmocka_unit_test(float_expressions_may_divide_freely),
        cmocka_unit_test(machine_size_is_predefined),
        cmocka_unit_test(data_runs_on_into_the_next_row),
        cmocka_unit_test(names_ignore_case_in_any_script),
        cmocka_unit_test(names_hide_built_ins),
        cmocka_unit_test(standard_macros_keep_the_built_ins),
        cmocka_unit_test(fill_sees_pe_through_arguments),
        cmocka_unit_test(macro_arguments_act_as_if_in_brackets),
        cmocka_unit_test(macro_arguments_may_be_anything),
        cmocka_unit_test(macros_recurse_under_if),
        cmocka_unit_test(doubling_arguments_take_no_exponential_time),
        cmocka_unit_test(local_labels_belong_to_a_macro_a_pass_or_a_label),
        cmocka_unit_test(end_names_the_entry_point),
        cmocka_unit_test(defines_override_or_supply),
        cmocka_unit_test(ask_ends_statements_with_semicolons),
        cmocka_unit_test(pasted_punctuation_is_folded),
        cmocka_unit_test(undefined_places_share_the_free_rows),
        cmocka_unit_test(includes_are_found_beside_their_file_and_once_defined),
        cmocka_unit_test(forbidden_include_tells_nothing_of_the_file),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
