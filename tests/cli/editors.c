/* What editors and students ask about the language: explain, help and asm --no-image. */
#include "support/test.h"

static void help_explains_each_kind_of_word(void **state)
{
    (void)state;
    assert_contains(test_illiac("help rtl")->out, "RTL [r,] k\nSend r from each PE");
    assert_contains(test_illiac("help IPRINT")->out, "Write a line");
    assert_contains(test_illiac("help IMATRIX")->out, "Reserve rows for r × c floats");
    assert_contains(test_illiac("help extent")->out, "extent(A)\n");
    assert_contains(test_illiac("help '$R'")->out, "routing register");
    assert_contains(test_illiac("help neighbour")->out, "INCLUDE \"matrix.inc\"");
    assert_contains(test_illiac("help machine")->out, "Usage:");
    assert_contains(test_json(test_illiac("help MACHINE --json"), "help"), "directive");
    const struct test_result *result = test_illiac("explain ADRM");
    assert_int_equal(result->status, 2);
    assert_contains(result->err, "did you mean ADRN?");
}

/* The list is read from the comments of the files, so it could drift from their definitions. */
static void listed_macros_are_defined_with_those_parameters(void **state)
{
    (void)state;
    json_t *macros = json_incref(json_object_get(test_illiac("explain --json")->json, "macros"));
    assert_int_equal(json_array_size(macros), 23);
    for (size_t i = 0; i < json_array_size(macros); i++) {
        const json_t *macro = json_array_get(macros, i);
        assert_int_equal(
            test_shell(
                "tr -s ' ' <\"$ILLIAC_ROOT\"/programs/lib/%s | sed 's/ MACRO / /' | grep -x '%s'",
                json_string_value(json_object_get(macro, "file")),
                json_string_value(json_object_get(macro, "syntax")))
                ->status,
            0);
    }
    json_decref(macros);
}

static void failed_check_gives_spans_and_definitions(void **state)
{
    (void)state;
    test_write("a.csv", "1,2,3\n4,5,6\n");
    test_write("p.asm", "A: IMATRIX\nK EQU ncols(A)\nGO: LDA MISSING\n");
    const struct test_result *result = test_illiac("asm p.asm --no-image --load A=a.csv --json");
    assert_int_equal(result->status, 3);
    assert_string_equal(test_json(result, "diagnostics.0.column"), "9");
    assert_string_equal(test_json(result, "diagnostics.0.end_column"), "16");
    assert_string_equal(test_json(result, "definitions.0.value"), "3");
    assert_string_equal(test_json(result, "definitions.1.shape.0"), "2");
    assert_string_equal(test_json(result, "definitions.2.line"), "3");
    test_write("p.asm", "A: MATRIX\nLDA A\n");
    result = test_illiac("asm - --no-image --json --lab "
                         "\"$ILLIAC_ROOT\"/programs/labs/6-matrix-multiply/lab.json </dev/null");
    assert_string_equal(test_json(result, "machine.pes"), "8");
    assert_int_equal(test_illiac("asm p.asm --no-image --load A=a.csv && test ! -e p.img")->status,
                     0);
    assert_contains(test_illiac("asm p.asm --load A=a.csv && \"$ILLIAC\" run p.img --dump A")->out,
                    "(2x3)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_explains_each_kind_of_word),
        cmocka_unit_test(listed_macros_are_defined_with_those_parameters),
        cmocka_unit_test(failed_check_gives_spans_and_definitions),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
