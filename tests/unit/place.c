/* Naming parts of a machine, and loading them. */
#include "base/array.h"
#include "support/test.h"

static const char source[] =
    "PES 2\nA: DATA 1, 2, 3, 4, 5, 6\nN: INT 7, 8\nM: ISHARED 3\nGO: LDA U";

static void places_have_their_sizes_and_types(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a", "1 2 3 4 5 6"}, {"A+1", "3 4"}, {"A + 1:2", "3 4 5 6"},
        {"Ａ＋２", "5 6"},    {"3", "7 8"},   {"N:hex", "0x0000000000000007 0x0000000000000008"},
        {"U", "0 0"},         {"M", "0 0 0"}, {"M+1:2:float", "0 0"},
        {"rgd", "192 192"},   {"$X", "0 0"},  {"$C3", "0"},
        {"$D63", "0"},
    };
    struct test_program test = test_start(source, "place=U");
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        assert_string_equal(test_dump(&test, cases[i][0]), cases[i][1]);
    test_close(&test);
}

static void wrong_places_say_why(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "write a place as"},
        {"A:double", "write a place as"},
        {"AA", "did you mean A?"},
        {"ZZZ", "has no name 'ZZZ'"},
        {"GO", "labels an instruction"},
        {"A+x", "not a whole number"},
        {"A+1 2", "'1 2' is not a whole number"},
        {"A:2049", "past the 2048 rows"},
        {"M+3", "past the 3 shared words"},
        {"2048", "range 0 to 2047"},
        {"RGA+1", "a register has no rows"},
    };
    struct test_program test = test_start(source, "place=U");
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_place place;
        assert_false(i4_place_parse(test.machine, cases[i][0], &place, &test.error));
        assert_contains(test.error.message, cases[i][1]);
    }
    test_close(&test);
}

static void load_runs_to_the_end_of_a_name_and_pads_its_last_row(void **state)
{
    (void)state;
    test_write("three.csv", "9\n8\n7\n");
    test_write("two.csv", "129\n64\n");
    test_write("one.csv", "5\n");
    struct test_program test = test_start(
        source,
        "load=A+1=three.csv load=9=three.csv load=U=two.csv load=M=two.csv load=RGD=two.csv "
        "load=RGX=two.csv load=ACAR1=one.csv load=$D2=one.csv");
    assert_string_equal(test_dump(&test, "A"), "1 2 9 8 7 0");
    assert_string_equal(test_dump(&test, "9:2"), "9 8 7 0");
    assert_string_equal(test_dump(&test, "M"), "129 64 0");
    assert_string_equal(test_dump(&test, "RGD"), "129 64");
    assert_string_equal(test_dump(&test, "RGX"), "129 64");
    assert_string_equal(test_dump(&test, "ACAR1"), "5");
    assert_string_equal(test_dump(&test, "$D2"), "5");
    require(test.diagnostics.count == 3);
    assert_contains(test.diagnostics.items[0].message, "padded with zeros");
    assert_contains(test.diagnostics.items[2].message, "fill only a part of M");
    test_close(&test);
}

static void long_load_leaves_the_rows_on_either_side(void **state)
{
    (void)state;
    test_shell("seq 140000 >long.csv");
    struct test_program test =
        test_start("PES 70000\nA:\nREPEAT 4\nIFILL -1\nENDR", "load=A+1=long.csv");
    assert_int_equal(test_word(&test, "A+0", 69999), -1);
    assert_int_equal(test_word(&test, "A+1", 0), 1);
    assert_int_equal(test_word(&test, "A+2", 69999), 140000);
    assert_int_equal(test_word(&test, "A+3", 0), -1);
    test_close(&test);
}

static void load_that_does_not_fit_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"place=U load=A+2=three.csv", "room for 2"},
        {"load=U=three.csv", "room for 2"},
        {"place=U load=RGD=wide.csv", "value 2 is 256, but the register holds 0 to 255"},
        {"place=U max-memory=8", "passes the limit"},
    };
    test_write("wide.csv", "255\n256\n");
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct test_program test = test_assemble(source, cases[i][0]);
        assert_null(i4_setup_machine(&test.setup, test.program, &test.diagnostics, &test.error));
        assert_contains(test.diagnostics.errors ? test.diagnostics.items->message
                                                : test.error.message,
                        cases[i][1]);
        test_close(&test);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(places_have_their_sizes_and_types),
        cmocka_unit_test(wrong_places_say_why),
        cmocka_unit_test(load_runs_to_the_end_of_a_name_and_pads_its_last_row),
        cmocka_unit_test(long_load_leaves_the_rows_on_either_side),
        cmocka_unit_test(load_that_does_not_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
