/* The verdict and the feedback that one submission gets. */
#include "base/array.h"
#include "support/marking.h"
#include "support/test.h"

#define ROWS "A: BLK 1\nC: BLK 1\n"
#define COPY "LDA A\nSTA C\n"
#define RANDOM_A "\"inputs\": {\"A\": {\"min\": 1, \"max\": 2}}, "
#define A_TO_C RANDOM_A "\"outputs\": [\"C\"]"

/* A source, and a part of "verdict passed: message". */
struct sample {
    const char *source;
    const char *expected;
};

static void check(const char *members, const char *reference, const struct sample *samples,
                  size_t count)
{
    struct i4_lab lab = {0};
    struct i4_text text = {0};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error = {0};
    test_write("ref.asm", reference);
    i4_text_printf(&text, "{\"reference\": \"ref.asm\", \"trials\": 4, %s}", members);
    if (!i4_lab_parse(&lab, "lab.json", &text, &diagnostics, &error) ||
        !i4_lab_prepare(&lab, &diagnostics, &error))
        fail_msg("%s", error.message);
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        struct i4_mark mark = {0};
        assert_true(test_mark(&lab, sample->source, &mark));
        i4_text_truncate(&text, 0);
        i4_text_printf(&text, "%s %zu: %s.", i4_verdict_name(mark.verdict), mark.passed,
                       i4_text_string(&mark.message));
        assert_contains(text.bytes, sample->expected);
        i4_mark_free(&mark);
    }
    i4_text_free(&text);
    i4_diagnostics_free(&diagnostics);
    i4_lab_free(&lab);
}

#define CHECK(members, reference, samples) check(members, reference, samples, I4_COUNT(samples))

static void honest_programs_of_any_style_pass(void **state)
{
    static const struct sample samples[] = {
        {"lda a\nlda a+1\nsta c\nsta c+1\nlda a\nsta c\n", "pass 4"},
        {"C: BLK 9\nT: BLK 3\nA: IBLK 2\n" COPY "LDA A+1\nSTA C+1\nPRINT C\n", "pass 4"},
        {"LDA\xA1\xA1"
         "A\xA3\xBB\xBE\xD8\r\nSTA C\r\nLDA A\xA3\xAB"
         "1\r\nSTA C+1",
         "pass 4"},
        {"INCLUDE \"reduce.inc\"\n" COPY "LDA A+1\nSTA C+1\n", "pass 4"},
    };
    static const struct sample slides[] = {
        {"X: BLK 3\nLDA X\nADRN X+1\nSTA X+2\n", "pass 4"},
        {"LDA X+1\nADRN X\nSTA X+2\n", "pass 4"},
        {"LDA X\nSTA X+2\n", "wrong 0"},
    };
    (void)state;
    CHECK(A_TO_C, "A: BLK 2\nC: BLK 2\n" COPY "LDA A+1\nSTA C+1\n", samples);
    CHECK("\"inputs\": {\"X\": {\"min\": 0, \"max\": 1}, \"X+1\": {\"min\": 0, \"max\": 1}}, "
          "\"outputs\": [\"X+2\"]",
          "LDA X\nADRN X+1\nSTA X+2\n", slides);
}

static void a_submission_cannot_change_the_machine_or_the_places(void **state)
{
    static const struct sample samples[] = {
        {"PES 1\nWIDTH 1\nBANKS 1\n" ROWS "ENABLE 0, 0\n" COPY, "(63 of 64 values wrong)"},
        {"MACHINE bsp\nNETWORK \"crossbar\"\n" ROWS "RTL 4\n" COPY,
         "over-budget 0: trial 1: route_steps = 4, over the budget of 1."},
        {"MEMORY 65536\n" ROWS "BLK 3000\n" COPY, "error 0: line 4:"},
        {"C: BLK 0\nA: BLK 1\n", "error 0: C has 0 rows, but the lab needs 1."},
        {"C:\nA:\nBLK 1\n", "error 0: A and C overlap; give each its own memory."},
        {"A: BLK 1\nC: SHARED 64\n", "error 0: the lab needs C in the PEs' memory"},
        {"A: BLK 1\nC: HALT\n", "error 0: the lab's output: C: C labels an instruction"},
        {"A: BLK 1\nC EQU A\n", "error 0: the lab's output: C: the program has no name 'C'"},
        {"A: FILL 0\nC: FILL 0\n", "wrong 0"},
        {"", "error 0: the lab's input: A: the program has no name 'A'"},
    };
    (void)state;
    CHECK(A_TO_C ", \"budget\": {\"route_steps\": 1}", ROWS COPY, samples);
}

static void a_submission_cannot_stall_or_exhaust_the_run(void **state)
{
    static const struct sample samples[] = {
        {ROWS "L: PRINT A\nJUMP L\n",
         "limit 0: trial 1: still running after 1000 steps, at line 3."},
        {ROWS "REPEAT 2000\nREPEAT 2000\nNOP\nENDR\nENDR\n", "error 0: line"},
        {ROWS "S: SHARED 1 << 26\n", "error 0: it declares more than the 64 MB of memory allowed."},
        {ROWS "INCLUDE \"s.asm\"\n", "error 0: line 3: cannot include s.asm"},
        {ROWS "INCLUDE \"/dev/zero\"\n", "error 0: line 3: cannot include /dev/zero"},
        {"LDA\nSTA\n", "(the first of 2 errors)"},
    };
    static const struct sample greedy[] = {
        {ROWS "L: STA C(0)\nALIT(0) 1\nJUMP L\n", "limit 0: trial 1: it wrote more than the 64 MB"},
    };
    (void)state;
    CHECK(A_TO_C ", \"max_steps\": 1000", ROWS COPY, samples);
    CHECK(A_TO_C ", \"pes\": 65536, \"max_steps\": 1000", ROWS COPY, greedy);
}

static void a_submission_may_have_100000_statements_and_64_mb(void **state)
{
    static const struct sample samples[] = {
        {COPY "HALT\nREPEAT 99997\nNOP\nENDR\n", "pass 4"},
        {COPY "HALT\nREPEAT 99998\nNOP\nENDR\n", "the limit is 100000 statements"},
        {"S: SHARED 1 << 23\n" COPY, "pass 4"},
        {"S: SHARED (1 << 23) + 1\n" COPY, "it declares more than the 64 MB"},
    };
    (void)state;
    CHECK(A_TO_C, ROWS COPY, samples);
}

static void a_route_may_compose_64_functions(void **state)
{
    (void)state;
    for (size_t stages = 64; stages <= 65; stages++) {
        struct i4_text source = {0};
        i4_text_add(&source, ROWS COPY "ROUTE \"");
        for (size_t i = 1; i < stages; i++)
            i4_text_add(&source, "gray(");
        i4_text_add(&source, "gray");
        i4_text_repeat(&source, ')', stages - 1);
        i4_text_add(&source, "\"\n");
        const struct sample samples[] = {
            {source.bytes,
             stages == 64 ? "pass 4" : "error 0: line 5: in a submission a ROUTE may"}};
        CHECK(A_TO_C, ROWS COPY, samples);
        i4_text_free(&source);
    }
}

/* With one PE, the four inputs are 1.57, 1.75, 1.97 and 1.44. */
static void the_gravest_verdict_of_any_trial_stands(void **state)
{
    static const struct sample samples[] = {
        {ROWS "LDA A\nMIN =1.9\nSTA C\n", "wrong 3: trial 3: C, row 0, PE 0: expected 1.97"},
        {ROWS "LDA A\nIAL =1.5\nNONE I, OK\nRET\nOK: MIN =1.7\nSTA C\n",
         "fault 1: trial 4: stack fault at line 6"},
        {ROWS COPY "IAG =1.7\nNONE I, OK\nSQRT\nOK: HALT\n", "over-budget 2: trial 2: clocks ="},
        {ROWS COPY "ENABLE 1, 0\nCLRA\n", "utilization = 0.666666666667, under the minimum of 0.9"},
    };
    (void)state;
    CHECK(A_TO_C ", \"pes\": 1, \"budget\": {\"clocks\": 50, \"utilization\": {\"min\": 0.9}}",
          ROWS COPY, samples);
}

static void the_tolerance_is_relative_above_one(void **state)
{
    static const struct sample floats[] = {
        {"C: DATA 0.249, 1249\nLDA =1e308\n"
         "N: BLK 1\nMLRN $A\nSTA N\nSBRN $A\nSTA M\n",
         "pass 4"},
        {"C: DATA 0.251, 1000\nN: BLK 1\nM: BLK 1\n", "C, row 0, PE 0: expected 0, got 0.251"},
        {"C: DATA 0, 1251\nN: BLK 1\nM: BLK 1\n", "C, row 0, PE 1: expected 1000, got 1251"},
        {"C: DATA 0, 1000\nN: FILL 1e308\nM: BLK 1\n", "expected inf, got 1e+308"},
        {"C: DATA 0, 1000\nLDA =1e308\nMLRN $A\nSTA N\nSTA M\n", "expected nan, got inf"},
        {"CLRA\nDVRN $A\nSTA C\nSTA N\nSTA M\n", "expected 0, got nan"},
    };
    static const struct sample integers[] = {
        {"LIT(0) (1 << 60) + 1\n", "ACAR0: expected 1152921504606846976, got 1152921504606846977."},
    };
    static const struct sample loose[] = {
        {"LIT(0) 99\n", "pass 4"}, {"LIT(0) 102\n", "wrong 0"}, {"LIT(0) -100\n", "wrong 0"}};
    static const struct sample bits[] = {{"LIT(0) 100\n", "pass 4"}, {"LIT(0) 99\n", "wrong 0"}};
    (void)state;
    CHECK("\"pes\": 2, \"tolerance\": 0.25, \"outputs\": [\"C\", \"N\", \"M\"]",
          "C: DATA 0, 1000\nLDA =1e308\nMLRN $A\nSTA N\nSBRN $A\nSTA M\n", floats);
    CHECK("\"outputs\": [\"ACAR0\"]", "LIT(0) 1 << 60\n", integers);
    CHECK("\"outputs\": [\"ACAR0\"], \"tolerance\": 0.01", "LIT(0) 100\n", loose);
    CHECK("\"outputs\": [\"ACAR0:hex\"], \"tolerance\": 0.01", "LIT(0) 100\n", bits);
}

static void feedback_spots_a_rearranged_result(void **state)
{
    static const struct sample samples[] = {
        {ROWS "LDA A\n", "(64 of 64 values wrong); the program never stores into it."},
        {ROWS "LDA A\nCHSA\nSTA C\n", "; every value has the wrong sign."},
        {ROWS "LDR A\nROUTE \"transpose\"\nSTR C\n",
         "(56 of 64 values wrong); the result is transposed."},
        {ROWS "LDA =63\nSUB $PE\nLDS $A\nLDR A\nGET\nSTR C\n", "; the result is in reverse order."},
        {ROWS "LDR A\nRTL 3\nSTR C\n",
         "; the result is shifted: PE i holds what belongs in PE i-3."},
        {ROWS "LDR A\nRTL -1\nENABLE 0, 62\nSTR C\n", "PE i holds what belongs in PE i+1."},
        {ROWS "LDR A\nGRID 0, 1\nSTR C\n",
         "; the result is shifted on the grid, 0 down and 1 right."},
        {ROWS "LDR A\nROUTE \"shuffle\"\nSTR C\n", "(62 of 64 values wrong)."},
    };
    static const struct sample matrices[] = {
        {"C: INT 1, 4, 2, 5, 3, 6\nLDA C\nSTA C\n",
         "row 0, PE 1: expected 2, got 4 (4 of 6 values wrong); the result is transposed."},
        {"C: INT 4, 5, 6, 1, 2, 3\nLDA C\nSTA C\n", "row r holds what belongs in row r-1."},
        {"C: INT 1, 2, 3, 4, 5, 7\nLDA C\nSTA C\n", "C, row 1, PE 2: expected 6, got 7 (1 of 6"},
    };
    static const struct sample shared[] = {
        {"S: SHARED 4\nLDA A\nSTV S, 1\n", "pass 4"},
        {"S: SHARED 4\nLDR A\nRTL $R, 1\nLDA $R\nSTV S, 1\n",
         "word i holds what belongs in word i-1"},
        {"S: SHARED 3\nLDA A\n", "error 0: S has 3 words, but the lab needs 4."},
        {"LDA A\nSTA S\n", "the lab needs S in shared memory; declare it with SHARED."},
    };
    (void)state;
    CHECK(A_TO_C, ROWS COPY, samples);
    CHECK("\"pes\": 3, \"outputs\": [\"C\"]", "C: INT 1, 2, 3, 4, 5, 6\n", matrices);
    CHECK(RANDOM_A "\"pes\": 4, \"outputs\": [\"S\"]", shared[0].source, shared);
}

static void a_lab_may_forbid_the_standard_macros(void **state)
{
    static const struct sample samples[] = {
        {"INCLUDE \"scan.inc\"\n" ROWS COPY,
         "error 0: it includes scan.inc, but this lab is to be"},
        {ROWS COPY, "pass 4"},
    };
    (void)state;
    CHECK(A_TO_C ", \"standard_macros\": false", ROWS COPY, samples);
}

static void a_lab_may_forbid_instructions_wherever_they_come_from(void **state)
{
    static const struct sample samples[] = {
        {ROWS COPY "rtl 1\n", "error 0: line 5: this lab forbids RTL."},
        {ROWS "M MACRO\nRTL 1\nENDM\n" COPY "M\n", "error 0: line 8: this lab forbids RTL."},
        {ROWS "M MACRO\nRTL 1\nENDM\n" COPY "; RTL\n", "pass 4"},
    };
    (void)state;
    CHECK(A_TO_C ", \"forbid\": [\"Rtl\"]", ROWS COPY, samples);
}

static void an_output_may_count_only_in_chosen_pes(void **state)
{
    static const struct sample samples[] = {
        {ROWS "LDA A\nENABLE 0, 0\nSTA C\nENABLE NPE - 1, NPE - 1\nSTA C\n", "pass 5"},
        {ROWS "LDA A\nENABLE 0, 62\nSTA C\n", "wrong 1: trial 1: C, row 0, PE 63: expected"},
        {ROWS "LDA A\nENABLE 1, NPE - 1\nSTA C\n", "got 0 (1 of 2 values wrong)."},
    };
    (void)state;
    CHECK(RANDOM_A "\"outputs\": [{\"place\": \"C\", \"pes\": [0, -1]}], \"cases\": [{\"pes\": 4}]",
          ROWS COPY, samples);
}

static void cases_bring_their_own_sizes_constants_and_budgets(void **state)
{
    static const struct sample samples[] = {
        {"K EQU 9\n" ROWS "LDA A\nMLRN =K\nSTA C\n", "pass 7"},
        {ROWS "LDA A\nMLRN =K\nMLRN =1\nSTA C\n",
         "over-budget 6: trial 7: clocks = 34, over the budget of 25."},
        {"K EQU 9\n" ROWS "LDA A\nADRN A\nSTA C\n",
         "wrong 6: trial 5: C, row 0, PE 0: expected 3, got 2 (2 of 2"},
        {ROWS "LDA A\nMLRN =K\nSTA C\nIF NPE < 64\nERROR \"small\"\nENDIF\n",
         "error 5: trial 5: line 7: small."},
    };
    (void)state;
    CHECK(
        A_TO_C
        ", \"define\": {\"K\": 2}, \"cases\": [{\"pes\": 2, \"define\": {\"K\": 3}, "
        "\"inputs\": {\"A\": {\"values\": [1, 2]}}}, {\"pes\": 8}, {\"budget\": {\"clocks\": 25}}]",
        ROWS "LDA A\nMLRN =K\nSTA C\n", samples);
}

#define MATRICES "A: MATRIX\nC: MATRIX nrows(A), ncols(A)\n"

static void a_matrix_takes_its_shape_from_each_trial(void **state)
{
    static const struct sample samples[] = {
        {MATRICES "REPEAT extent(A), r\nLDA A + r\nMAX =1\nSTA C + r\nENDR\n", "pass 6"},
        {MATRICES COPY, "wrong 2: trial 1: C[2, 2], PE 0: expected"},
        {"A: MATRIX\nC: MATRIX 2, 2\n", "error 0: C has room for 4 values, but the lab needs 9."},
    };
    (void)state;
    test_write("a.csv", "1,2\n3,4\n5,6\n");
    CHECK("\"pes\": 8, \"inputs\": {\"A\": {\"min\": 1, \"max\": 2, \"shape\": [3, 3]}}, "
          "\"outputs\": [\"C\"], "
          "\"cases\": [{\"inputs\": {\"A\": {\"values\": [[1, 2, 3], [4, 5, 6]]}}}, {\"inputs\": "
          "{\"A\": {\"file\": \"a.csv\"}}}]",
          MATRICES "REPEAT extent(A), r\nLDA A + r\nSTA C + r\nENDR\n", samples);
}

static void only_the_code_in_a_markdown_fence_is_assembled(void **state)
{
    static const struct sample samples[] = {
        {"Here it is:\n\n```asm\n" ROWS "```\nThen:\n  ~~~\n" COPY
         "  ~~~\nIt prints\n```\nC = 1\n```\n",
         "pass 4"},
        {"```\r\n" ROWS COPY, "pass 4"},
        {ROWS COPY "```", "pass 4"},
        {"Mine:\n```\n" ROWS "LDA\n```\n", "error 0: line 5: an operand is missing"},
        {ROWS "; `quoted` ~\n" COPY, "pass 4"},
    };
    (void)state;
    CHECK(A_TO_C, ROWS COPY, samples);
}

static void points_are_the_decimals_that_a_teacher_expects(void **state)
{
    static const struct {
        double points, over_budget;
        size_t trials, passed, over;
        double expected;
    } samples[] = {{0.7, 0, 3, 3, 0, 0.7},  {0.1, 0, 3, 3, 0, 0.1}, {0.7, 0, 5, 3, 2, 0.42},
                   {10, 0.3, 5, 1, 3, 3.8}, {0.1, 1, 3, 1, 2, 0.1}, {10, 0, 3, 1, 0, 10.0 / 3}};
    (void)state;
    for (size_t i = 0; i < I4_COUNT(samples); i++) {
        const struct i4_lab lab = {.points = samples[i].points,
                                   .over_budget = samples[i].over_budget,
                                   .trials = samples[i].trials};
        const struct i4_mark mark = {.passed = samples[i].passed, .over_budget = samples[i].over};
        assert_true(i4_mark_points(&lab, &mark) == samples[i].expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(honest_programs_of_any_style_pass),
        cmocka_unit_test(a_submission_cannot_change_the_machine_or_the_places),
        cmocka_unit_test(a_submission_cannot_stall_or_exhaust_the_run),
        cmocka_unit_test(a_submission_may_have_100000_statements_and_64_mb),
        cmocka_unit_test(a_route_may_compose_64_functions),
        cmocka_unit_test(the_gravest_verdict_of_any_trial_stands),
        cmocka_unit_test(the_tolerance_is_relative_above_one),
        cmocka_unit_test(feedback_spots_a_rearranged_result),
        cmocka_unit_test(a_lab_may_forbid_the_standard_macros),
        cmocka_unit_test(a_lab_may_forbid_instructions_wherever_they_come_from),
        cmocka_unit_test(an_output_may_count_only_in_chosen_pes),
        cmocka_unit_test(cases_bring_their_own_sizes_constants_and_budgets),
        cmocka_unit_test(a_matrix_takes_its_shape_from_each_trial),
        cmocka_unit_test(only_the_code_in_a_markdown_fence_is_assembled),
        cmocka_unit_test(points_are_the_decimals_that_a_teacher_expects),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
