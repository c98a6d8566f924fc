/* Lab files, and the trials that come of them. */
#include "base/array.h"
#include "base/scope.h"
#include "grade/trial.h"
#include "support/test.h"

#define BASE "\"reference\": \"ref.asm\", \"outputs\": [\"C\"]"
#define RANDOM_A "\"inputs\": {\"A\": {\"min\": 1, \"max\": 2}}"

static struct i4_lab lab;

/* Opens `lab`, and returns the diagnostics and any error. It lasts until the next call. */
static const char *open_lab(const char *json)
{
    static struct i4_text said;
    struct i4_text contents = {0};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    i4_lab_free(&lab);
    i4_text_add(&contents, json);
    const bool good = i4_lab_parse(&lab, "lab.json", &contents, &diagnostics, &error) &&
                      i4_lab_prepare(&lab, &diagnostics, &error);
    i4_text_truncate(&said, 0);
    for (size_t i = 0; i < diagnostics.count; i++)
        i4_diagnostic_format(&diagnostics.items[i], false, &said);
    i4_text_add(&said, good ? "" : error.message);
    i4_diagnostics_free(&diagnostics);
    i4_text_free(&contents);
    return i4_text_string(&said);
}

static int write_files(void **state)
{
    const int status = test_enter_scratch(state);
    test_write("ref.asm", "A: BLK 1\nK: IBLK 2\nC: BLK 1\nZ: BLK 0\nLDA A\nADRN A\nSTA C\n");
    test_write("data.asm", "C: FILL 1\n");
    test_write("faulty.asm", "C: BLK 1\nRET\n");
    test_write("broken.asm", "LDA\n");
    test_write("k.csv", "1 2 3\n");
    test_write("own.json", "{\"name\": \"own\", \"pes\": 4}");
    return status;
}

static void a_mistake_in_a_lab_file_is_named(void **state)
{
    static const char *const samples[][2] = {
        {"{\n" BASE ",\n}", "lab.json:3:1: error: this is not JSON"},
        {"{" BASE ", \"seed\": 1, \"seed\": 2}", "duplicate object key"},
        {"[]", "a lab file holds one JSON object"},
        {"{\"outputs\": [\"C\"]}", "\"reference\" is missing"},
        {"{\"reference\": \"ref.asm\"}", "\"outputs\" is missing"},
        {"{\"reference\": 1}", "\"reference\": some text in double quotes is needed"},
        {"{\"outputs\": \"C\"}", "\"outputs\": a list of one or more places is needed"},
        {"{\"version\": 2, \"future\": 1}", "\"version\": this release reads version 1"},
        {"{" BASE ", \"trails\": 1}", "unknown key \"trails\"; did you mean \"trials\"?"},
        {"{" BASE ", \"xyzzy\": 1}", "the keys here are version, reference,"},
        {"{" BASE ", \"trials\": 0}", "\"trials\": 0 is outside the range 1 to 1000"},
        {"{" BASE ", \"trials\": 1001}", "1001 is outside the range"},
        {"{" BASE ", \"seed\": null}", "\"seed\": a whole number is needed"},
        {"{" BASE ", \"tolerance\": -1}", "a number that is not negative is needed"},
        {"{" BASE ", \"standard_macros\": 0}", "true or false is needed"},
        {"{" BASE ", \"handouts\": \"a\"}", "a list of at most 32 files is needed"},
        {"{" BASE ", \"handouts\": [1]}", "\"handouts\": some text in double quotes"},
        {"{" BASE ", \"handouts\": [\"none.inc\"]}", "cannot read none.inc"},
        {"{" BASE ", \"max_steps\": 1000000000001}", "outside the range 1 to 1000000000000"},
        {"{" BASE ", \"pes\": []}", "a number or a string is needed, as for --pes"},
        {"{" BASE ", \"cost\": \"hip=2\"}", "unknown cost 'hip'"},
        {"{" BASE ", \"machine\": \"cray\"}", "unknown machine 'cray'"},
        {"{" BASE ", \"budget\": 4}", "an object is needed, such as {\"clocks\": 40}"},
        {"{" BASE ", \"budget\": {\"clock\": 4}}", "did you mean \"clocks\"?"},
        {"{" BASE ", \"budget\": {\"steps\": {\"min\": \"\"}}}", "\"steps\": a number that is not"},
        {"{" BASE ", \"cost\": \"hop=0\", \"budget\": {\"route_steps\": 4}}", "it is not counted"},
        {"{" BASE ", \"inputs\": []}", "\"inputs\": an object is needed"},
        {"{" BASE ", \"inputs\": {\"A\": {\"min\": 1}}}", "\"A\": write {\"min\": 0, \"max\": 9}"},
        {"{" BASE ", \"inputs\": {\"A\": {\"min\": 2, \"max\": 1}}}", "\"min\" is greater than"},
        {"{" BASE ", \"inputs\": {\"A\": {\"min\": -1e308, \"max\": 1e308}}}", "range is wider"},
        {"{" BASE ", \"inputs\": {\"K\": {\"min\": 0.5, \"max\": 1}}}", "must be a whole number"},
        {"{" BASE ", \"inputs\": {\"RGX\": {\"min\": 0, \"max\": 65536}}}", "holds 0 to 65535"},
        {"{" BASE ", \"inputs\": {\"Q\": {\"min\": 0, \"max\": 1}}}", "has no name 'Q'"},
        {"{" BASE ", \"inputs\": {\"Z\": {\"min\": 0, \"max\": 1}}}", "Z has no words"},
        {"{" BASE ", \"inputs\": {\"A\": {\"file\": \"none.csv\"}}}", "cannot read none.csv"},
        {"{" BASE ", \"pes\": 2, \"inputs\": {\"A\": {\"file\": \"k.csv\"}}}", "but room for 2"},
        {"{" BASE ", \"pes\": 131072, \"trials\": 513}", "the limit is 67108864 words in all"},
        {"{" BASE ", \"max_steps\": 2}",
         "the reference fails trial 1: still running after 2 steps"},
        {"{" BASE ", \"budget\": {\"steps\": 2}}", "warning: the reference itself would not pass"},
        {"{" BASE "}", "warning: a program which does nothing would pass"},
        {"{\"reference\": \"ref.asm\", \"outputs\": [\"A\"], " RANDOM_A "}", "does nothing"},
        {"{" BASE ", \"points\": 1e308}",
         "\"points\": the number is too large: the limit is 1000000000"},
        {"{" BASE ", \"over_budget\": 1.5}", "too large: the limit is 1"},
        {"{" BASE ", \"forbid\": [\"ADRM\"]}", "unknown instruction 'ADRM'; did you mean ADRN?"},
        {"{" BASE ", \"forbid\": [\"adrn\"]}", "would not pass: line 6: this lab forbids ADRN"},
        {"{" BASE ", \"define\": {\"N\": []}}",
         "\"define\": \"N\": a number or a string is needed"},
        {"{" BASE ", \"encoding\": \"klingon\"}", "unknown encoding 'klingon'"},
        {"{" BASE ", \"cases\": [{}, {\"seed\": 1}]}", "case 2: unknown key \"seed\""},
        {"{" BASE ", \"cases\": [4]}", "case 1: an object is needed"},
        {"{" BASE
         ", \"pes\": 8, \"cases\": [{\"pes\": 1, \"inputs\": {\"A\": {\"values\": [1, 2]}}}]}",
         "the case of trial 6: A: there are 2 values, but room for 1"},
        {"{" BASE ", \"inputs\": {\"K\": {\"values\": [1, 0.5]}}}", "K: value 2: '0.5'"},
        {"{" BASE ", \"inputs\": {\"A\": {\"values\": [[1], [2, 3]]}}}",
         "row 2 is not as long as row 1"},
        {"{" BASE ", \"inputs\": {\"A\": {\"values\": [null]}}}", "value 1 is not a number"},
        {"{" BASE ", \"inputs\": {\"A\": {\"min\": 0, \"max\": 1, \"shape\": [2]}}}",
         "such as [3, 4]"},
        {"{" BASE ", \"inputs\": {\"A\": {\"min\": 0, \"max\": 1, \"shape\": [2, 2]}}}",
         "declare it with MATRIX"},
        {"{\"reference\": \"ref.asm\", \"outputs\": [{\"place\": \"C\", \"pes\": [64]}]}",
         "there is no PE 64 among 64"},
        {"{\"reference\": \"ref.asm\", \"outputs\": [{\"place\": \"ACAR0\", \"pes\": [0]}]}",
         "only for a place that every PE has"},
        {"{\"reference\": \"faulty.asm\", \"outputs\": [\"C\"]}", "trial 1: stack fault at line 2"},
        {"{\"reference\": \"broken.asm\", \"outputs\": [\"C\"]}", "broken.asm:1:1: error"},
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(samples); i++)
        assert_contains(open_lab(samples[i][0]), samples[i][1]);
}

static void a_lab_has_at_most_128_places(void **state)
{
    (void)state;
    for (int extra = 0; extra < 2; extra++) {
        struct i4_text json = {0};
        i4_text_add(&json, "{\"reference\": \"data.asm\", \"trials\": 1, \"outputs\": [\"C\"");
        for (int i = 1; i < I4_MAX_LAB_PLACES + extra; i++)
            i4_text_printf(&json, ", \"%d\"", i);
        i4_text_add(&json, "]}");
        assert_string_equal(open_lab(json.bytes),
                            extra ? "lab.json: \"outputs\": there are too many inputs and outputs: "
                                    "the limit is 128"
                                  : "");
        i4_text_free(&json);
    }
}

static void a_lab_has_at_most_32_handouts(void **state)
{
    (void)state;
    for (int extra = 0; extra < 2; extra++) {
        struct i4_text json = {0};
        i4_text_add(&json, "{" BASE ", \"handouts\": [\"k.csv\"");
        for (int i = 1; i < 32 + extra; i++)
            i4_text_add(&json, ", \"k.csv\"");
        i4_text_add(&json, "]}");
        assert_int_equal(strstr(open_lab(json.bytes), "at most 32 files") != NULL, extra);
        assert_int_equal(lab.handout_count, extra ? 0 : 32);
        i4_text_free(&json);
    }
}

/* The reference fails, and so the words are reserved but never filled. */
static void the_trials_may_have_2_to_the_26_words(void **state)
{
    (void)state;
    assert_contains(open_lab("{" BASE ", \"pes\": 131072, \"trials\": 512, \"max_steps\": 1}"),
                    "the reference fails trial 1");
    assert_int_equal(lab.trials * lab.trial_words, 1 << 26);
}

static void a_lab_file_may_be_typed_in_a_word_processor(void **state)
{
    (void)state;
    assert_string_equal(
        open_lab("\xEF\xBB\xBF｛“reference”：“data.asm”，\r\n“outputs”：［“C”］，“trials”：３｝"),
        "");
    assert_int_equal(lab.trials, 3);
    assert_string_equal(open_lab("{" BASE ", " RANDOM_A ", \"title\": \"实验：加法\"}"), "");
    assert_string_equal(lab.title, "实验：加法");
}

/* The first outputs of SplitMix64 from the seed 1234567 are 6457827717110365317,
 * 3203168211198807973, 9817491932198370423 and 4593380528125082431. */
static void the_random_inputs_never_change(void **state)
{
    (void)state;
    assert_string_equal(open_lab("{" BASE ", \"pes\": 1, \"seed\": 1234567, \"inputs\": {"
                                 "\"K\": {\"min\": -500, \"max\": 499}, "
                                 "\"A\": {\"min\": 10, \"max\": 12}, "
                                 "\"RGB\": {\"min\": 0, \"max\": 99, \"whole\": true}}}"),
                        "");
    const double drawn = 10 + 2 * ((double)(6457827717110365317U >> 11) / 0x1p53);
    assert_int_equal(*i4_trial_words(&lab, 0, 0), i4_float_word(drawn));
    assert_int_equal(i4_trial_words(&lab, 0, 1)[0], 973 - 500);
    assert_int_equal(i4_trial_words(&lab, 0, 1)[1], 423 - 500);
    assert_int_equal(*i4_trial_words(&lab, 0, 2), i4_float_word(31));
    assert_int_equal(*i4_trial_words(&lab, 0, 3), i4_float_word(2 * drawn));
    assert_int_not_equal(*i4_trial_words(&lab, 1, 0), i4_float_word(drawn));
}

static void same_draws_one_value_for_each_row(void **state)
{
    (void)state;
    open_lab("{" BASE ", \"pes\": 2, \"seed\": 1234567, \"inputs\": {\"K\": {\"min\": 0, \"max\": "
             "999, \"same\": true}}}");
    assert_memory_equal(i4_trial_words(&lab, 0, 0), ((uint64_t[]){317, 317, 973, 973}), 32);
}

static void a_lab_may_consist_of_up_to_100_cases(void **state)
{
    (void)state;
    for (int extra = 0; extra < 2; extra++) {
        struct i4_text json = {0};
        i4_text_add(&json, "{" BASE ", " RANDOM_A ", \"trials\": 0, \"cases\": [{\"pes\": 2}");
        for (int i = 1; i < I4_MAX_CASES + extra; i++)
            i4_text_add(&json, ", {}");
        i4_text_add(&json, "]}");
        assert_int_equal(strstr(open_lab(json.bytes), "at most 100 cases") != NULL, extra);
        i4_text_free(&json);
        if (extra)
            continue;
        assert_int_equal(i4_lab_trial_count(&lab), 100);
        assert_int_equal(lab.config.pes, 2);
        assert_int_equal(lab.cases[98].config.pes, 64);
        assert_int_not_equal(*i4_trial_words(&lab.cases[0], 0, 0),
                             *i4_trial_words(&lab.cases[1], 0, 0));
    }
}

static void a_fixed_input_is_the_same_in_every_trial(void **state)
{
    (void)state;
    assert_contains(open_lab("{" BASE ", \"machine\": \"own.json\", \"trials\": 1000, "
                             "\"inputs\": {\"K\": {\"file\": \"k.csv\"}}}"),
                    "3 values fill only a part of the 8 words");
    assert_string_equal(lab.config.name, "own");
    assert_memory_equal(i4_trial_words(&lab, 999, 0), ((uint64_t[]){1, 2, 3, 0, 0, 0, 0, 0}), 64);
}

static void the_default_step_limit_shrinks_as_the_array_grows(void **state)
{
    (void)state;
    assert_string_equal(open_lab("{" BASE ", " RANDOM_A "}"), "");
    assert_int_equal(lab.max_steps, 100000);
    assert_string_equal(open_lab("{" BASE ", " RANDOM_A ", \"pes\": 65536, \"trials\": 1}"), "");
    assert_int_equal(lab.max_steps, 300);
    i4_lab_free(&lab);
}

static void an_interruption_stops_the_reference(void **state)
{
    (void)state;
    struct i4_call_flags flags = {.cancelled = true};
    struct i4_scope scope = {.flags = &flags};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    struct i4_text contents = {0};
    i4_lab_free(&lab);
    i4_text_add(&contents, "{" BASE "}");
    require(i4_lab_parse(&lab, "lab.json", &contents, &diagnostics, &error));
    i4_scope_enter(&scope);
    const bool good = i4_lab_prepare(&lab, &diagnostics, &error);
    i4_scope_leave(&scope);
    assert_false(good);
    assert_contains(error.message, "interrupted");
    i4_diagnostics_free(&diagnostics);
    i4_text_free(&contents);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_in_a_lab_file_is_named),
        cmocka_unit_test(a_lab_has_at_most_128_places),
        cmocka_unit_test(a_lab_has_at_most_32_handouts),
        cmocka_unit_test(the_trials_may_have_2_to_the_26_words),
        cmocka_unit_test(a_lab_file_may_be_typed_in_a_word_processor),
        cmocka_unit_test(the_random_inputs_never_change),
        cmocka_unit_test(same_draws_one_value_for_each_row),
        cmocka_unit_test(a_lab_may_consist_of_up_to_100_cases),
        cmocka_unit_test(a_fixed_input_is_the_same_in_every_trial),
        cmocka_unit_test(the_default_step_limit_shrinks_as_the_array_grows),
        cmocka_unit_test(an_interruption_stops_the_reference),
    };
    return cmocka_run_group_tests(tests, write_files, test_leave_scratch);
}
