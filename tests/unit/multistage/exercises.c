/* Skewed storage, units, latency and the quizzes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/random.h"
#include "exercises/banks.h"
#include "exercises/latency.h"
#include "exercises/quiz.h"
#include "exercises/units.h"
#include "net/facts.h"
#include "support/test.h"

static const char *const quiz_kinds[] = {"function", "path",  "staran", "omega",   "metrics",
                                         "latency",  "trace", "clocks", "speedup", "skew"};

static uint32_t count_cycles(const struct i4_banks *banks, enum i4_slice slice, uint32_t elements)
{
    uint32_t counts[16] = {0};
    uint32_t most = 0;
    for (uint32_t k = 0; k < elements; k++) {
        const uint32_t columns[] = {k, banks->columns - 1, k, banks->columns - 1 - k};
        const uint32_t count =
            ++counts[i4_banks_of(banks, slice == I4_SLICE_ROW ? 0 : k, columns[slice])];
        most = count > most ? count : most;
    }
    return most;
}

static void memory_cycles_match_a_count_of_each_bank(void **state)
{
    (void)state;
    struct i4_random random = {1};
    for (unsigned trial = 0; trial < 2000; trial++) {
        struct i4_banks banks = {.count = 1 + i4_random_below(&random, 16)};
        banks.down = i4_random_below(&random, banks.count);
        banks.across = i4_random_below(&random, banks.count);
        banks.rows = 1 + i4_random_below(&random, 20);
        banks.columns = 1 + i4_random_below(&random, 20);
        for (enum i4_slice slice = 0; slice < I4_SLICES; slice++) {
            const struct i4_slice_access access = i4_banks_access(&banks, slice);
            assert_int_equal(access.cycles, count_cycles(&banks, slice, access.elements));
        }
    }
}

static void banks_are_read_as_people_write_them(void **state)
{
    (void)state;
    struct i4_banks banks;
    struct i4_error error;
    require(i4_banks_parse("5", "7， −1", "4 × 3", &banks, &error));
    assert_memory_equal(&banks, (&(struct i4_banks){5, 2, 4, 4, 3}), sizeof banks);
    require(i4_banks_parse("16777216", NULL, "1024X1024", &banks, &error));
    assert_memory_equal(&banks, (&(struct i4_banks){1 << 24, 1024, 1, 1024, 1024}), sizeof banks);

    static const char *const wrong[][4] = {
        {"0", "1,1", "4x4", "--banks: 0 is outside the range 1 to 16777216"},
        {"16777217", "1,1", "4x4", "--banks: 16777217 is outside"},
        {"4", "1", "4x4", "--skew: expected DOWN,ACROSS, not '1'"},
        {"4", "1,1,1", "4x4", "--skew: expected DOWN,ACROSS, not '1,1,1'"},
        {"4", "1,y", "4x4", "--skew: 'y' is not a whole number"},
        {"4", "1,1", "", "--matrix: expected ROWSxCOLUMNS"},
        {"4", "1,1", "4x0", "--matrix: 0 is outside"},
        {"4", "1,1", "1024x1025", "--matrix: a matrix has at most 1048576 elements, not 1049600"},
    };
    for (size_t i = 0; i < I4_COUNT(wrong); i++) {
        assert_false(i4_banks_parse(wrong[i][0], wrong[i][1], wrong[i][2], &banks, &error));
        assert_contains(error.message, wrong[i][3]);
    }
}

static void quantities_are_converted_to_base_units(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        enum i4_dimension dimension;
        double value;
    } cases[] = {
        {"230us", I4_TIME, 230e-6},  {"2 µs ", I4_TIME, 2e-6},      {"0", I4_TIME, 0},
        {"1KiB", I4_DATA, 8192},     {"1kB", I4_DATA, 8000},        {"3 bytes", I4_DATA, 24},
        {"１２bits", I4_DATA, 12},   {"33MB/s", I4_RATE, 264e6},    {"1.5Gbps", I4_RATE, 1.5e9},
        {"1e3km", I4_DISTANCE, 1e6}, {"0.5c", I4_SPEED, 149896250}, {"1e30", I4_PLAIN_NUMBER, 1e30},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        double value;
        struct i4_error error;
        require(i4_quantity_parse(cases[i].text, cases[i].dimension, &value, &error));
        assert_true(value == cases[i].value);
    }
}

static void quantities_without_the_right_unit_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"10", "'10' needs a unit: b/s for bits or B/s for bytes"},
        {"10Mb", "'10Mb' is an amount of data: a bandwidth takes b/s"},
        {"10mb/s", "'mb/s' is not a unit"},
        {"1,000b/s", "',000b/s' is not a unit"},
        {"-1b/s", "'-1b/s' is negative"},
        {"inf b/s", "expected a bandwidth, not 'inf b/s'"},
        {"0x10b/s", "expected a bandwidth"},
        {"", "expected a bandwidth"},
        {"1.1e30b/s", "is not between 1e-30 and 1e30 b/s"},
        {"1e-999b/s", "is not between 1e-30 and 1e30 b/s"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        double value;
        struct i4_error error;
        assert_false(i4_quantity_parse(cases[i][0], I4_RATE, &value, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

/* The working or the error of terms written as "name=value name=value". */
static const char *solve(const char *text)
{
    static char result[1024];
    const char *terms[I4_LATENCY_TERMS] = {NULL};
    snprintf(result, sizeof result, "%s", text);
    char *rest;
    for (char *name = strtok_r(result, "= ", &rest); name; name = strtok_r(NULL, "= ", &rest))
        for (enum i4_latency_term term = 0; term < I4_LATENCY_TERMS; term++)
            if (strcmp(name, i4_latency_term_name(term)) == 0)
                terms[term] = strtok_r(NULL, " ", &rest);
    struct i4_latency latency;
    struct i4_text working = {0};
    struct i4_error error;
    const bool solved = i4_latency_solve(terms, &latency, &working, &error);
    snprintf(result, sizeof result, "%s", solved ? i4_text_string(&working) : error.message);
    i4_text_free(&working);
    return result;
}

#define BITS "bandwidth=1b/s length=512b "
#define WORDS "ts=10 th=1 tw=2 words=100 "

static void each_formula_is_shown_with_its_numbers(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"bandwidth=10Mb/s length=1000B distance=100m send=230us receive=270us",
         "T = send + distance / speed + length / bandwidth + receive\n"
         "  = 230 µs + 100 m / (149896250 m/s) + 8000 b / (10 Mb/s) + 270 µs\n"
         "  = 230 µs + 667.1281 ns + 800 µs + 270 µs\n  = 1.300667 ms\n"},
        {BITS "switching=store-and-forward intermediate=3",
         "T = (D + 1)·L / B\n  = (3 + 1) × 512 b / (1 b/s)\n  = 2048 s\n"},
        {BITS "switching=circuit links=4 header=8b",
         "T = (h·D + L) / B\n  = (8 b × 3 + 512 b) / (1 b/s)\n  = 536 s\n"},
        {WORDS "switching=store-and-forward links=4",
         "T = ts + (m·tw + th)·l\n  = 10 + (100 × 2 + 1) × 4\n  = 10 + 804\n  = 814\n"},
        {"ts=10us tw=2ns words=100 switching=packet intermediate=3",
         "T = ts + th·l + tw·m\n  = 10 µs + 0 s × 4 + 2 ns × 100\n  = 10 µs + 0 s + 200 ns\n"
         "  = 10.2 µs\n"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        assert_string_equal(solve(cases[i][0]), cases[i][1]);
}

static void terms_that_make_no_formula_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "needs --bandwidth"},
        {"bandwidth=1b/s", "needs --length"},
        {"bandwidth=0 length=1b", "--bandwidth: must be more than 0"},
        {BITS "tw=1", "--bandwidth and --tw belong to different formulas"},
        {BITS "speed=1c", "needs --distance"},
        {BITS "header=8b", "needs --switching"},
        {BITS "switching=fast", "--switching is store-and-forward, circuit"},
        {BITS "switching=wormhole", "needs --intermediate"},
        {BITS "switching=wormhole links=2", "needs --header"},
        {BITS "switching=packet links=2", "packet switching has a formula only in terms of --ts"},
        {BITS "links=2 intermediate=1", "give --links or --intermediate, not both"},
        {WORDS "switching=circuit links=2", "circuit switching has a formula only in terms of"},
        {WORDS "switching=packet links=0", "--links: 0 is outside the range"},
        {"ts=1", "needs --tw"},
        {"tw=1", "needs --words"},
        {"ts=1us tw=2", "--tw: '2' needs a unit"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++)
        assert_contains(solve(cases[i][0]), cases[i][1]);
}

static struct i4_quiz quiz_of(const char *kind, uint64_t seed)
{
    struct i4_quiz quiz;
    struct i4_error error;
    require(i4_quiz_make(kind, seed, I4_ENGLISH, &quiz, &error));
    return quiz;
}

static uint64_t hash_text(const struct i4_text *text)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < text->length; i++)
        hash = i4_random_mix(hash + (unsigned char)text->bytes[i]);
    return hash;
}

static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

static void four_thousand_students_in_a_row_get_different_exercises(void **state)
{
    (void)state;
    static uint64_t hashes[4000];
    for (size_t kind = 0; kind < I4_COUNT(quiz_kinds); kind++) {
        for (size_t i = 0; i < I4_COUNT(hashes); i++) {
            struct i4_quiz quiz = quiz_of(quiz_kinds[kind], 2024010001 + i);
            struct i4_error error;
            assert_true(i4_quiz_check(&quiz, quiz.answer.bytes, &error));
            hashes[i] = hash_text(&quiz.question);
            i4_quiz_free(&quiz);
        }
        qsort(hashes, I4_COUNT(hashes), sizeof *hashes, compare_hashes);
        for (size_t i = 1; i < I4_COUNT(hashes); i++)
            assert_true(hashes[i] != hashes[i - 1]);
    }
}

static void a_student_keeps_the_same_exercise(void **state)
{
    (void)state;
    static const char *const answers[] = {"61",     "44 43 42 34",         "0101 13 0000001111",
                                          "passes", "4 365 29 9 3 30 8 1", "4.096 µs"};
    for (size_t kind = 0; kind < I4_COUNT(answers); kind++) {
        struct i4_quiz quiz = quiz_of(quiz_kinds[kind], i4_quiz_seed("００7"));
        assert_string_equal(quiz.answer.bytes, answers[kind]);
        i4_quiz_free(&quiz);
    }
    assert_int_equal(i4_quiz_seed("s1234"), UINT64_C(0x6a9e4135eff22405));
    assert_int_equal(i4_quiz_seed("S 1234"), i4_quiz_seed("s1234"));
}

static void every_valid_answer_is_right_and_a_wrong_one_is_explained(void **state)
{
    (void)state;
    static const struct {
        const char *kind;
        uint64_t seed;
        const char *answer;
        const char *reason; /* NULL if it is right */
    } cases[] = {
        {"function", 7, "0b111101", NULL},
        {"function", 7, "60", "it does not go to 60"},
        {"function", 7, "61 61", "expected one number"},
        {"function", 7, "x", "'x' is not a whole number"},
        {"function", 7, " ", "expected an answer"},
        {"function", 7, "()", "expected an answer"},
        {"path", 7, "44→36→35→34", NULL},
        {"path", 7, "44-36-35-34", NULL},
        {"staran", 7, "(a) 0101 (b) 13 (c) 0000001111", NULL},
        {"metrics", 7, "4 365 29 9 3 30 8 x", "'x' is not a whole number"},
        {"path", 7, "[44, 43, 35, 34]", NULL},
        {"path", 7, "43 42 34", "the path must start at 44"},
        {"path", 7, "44 43", "the path must end at 34"},
        {"path", 7, "44 43 34", "step 2: no link leads from 43 to 34"},
        {"path", 7, "44 64", "64"},
        {"path", 7, "44 43 42 41 33 34", "one with fewer than 5 steps exists"},
        {"staran", 7, "0101, 0xD, 0 00 000 1111", NULL},
        {"staran", 7, "0101 13", "expected a word, a number and a word"},
        {"staran", 7, "101 13 0", "takes 4 signals"},
        {"staran", 7, "1010 13 0000001111", "(a): 1010 does not make those exchanges"},
        {"staran", 7, "0101 12 0000001111", "does not arrive at 12"},
        {"staran", 7, "0101 13 0000001110", "0000001110 is not that shift"},
        {"omega", 7, "Yes", NULL},
        {"omega", 7, "B", "no two paths first want one output at B"},
        {"omega", 7, "Z", "has no switch 'Z'"},
        {"omega", 9, "H", NULL},
        {"omega", 9, "no: switch b", NULL},
        {"omega", 9, "passes", "they do not all pass at once"},
        {"omega", 9, "blocked", "or the letter of a switch"},
        {"metrics", 7, "4,365,29,9; 3,30,8,1", NULL},
        {"metrics", 7, "4 365", "expected 8 numbers, not 2"},
        {"metrics", 7, "4 365 29 9 3 30 9 1", "(b) diameter: not 9"},
        {"latency", 7, "4.10us", NULL},
        {"latency", 7, "4096 ns", NULL},
        {"latency", 7, "4.2us", "it does not take 4.2 µs"},
        {"latency", 7, "4.096", "needs a unit"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_quiz quiz = quiz_of(cases[i].kind, cases[i].seed);
        struct i4_error error = {0};
        const bool right = i4_quiz_check(&quiz, cases[i].answer, &error);
        assert_contains(error.message, cases[i].reason ? cases[i].reason : "");
        assert_int_equal(right, !cases[i].reason);
        i4_quiz_free(&quiz);
    }
}

static void an_answer_has_at_most_64_words(void **state)
{
    (void)state;
    struct i4_quiz quiz = quiz_of("metrics", 1);
    struct i4_text answer = {0};
    struct i4_error error;
    for (unsigned words = 1; words <= 65; words++) {
        i4_text_add(&answer, "1 ");
        assert_false(i4_quiz_check(&quiz, answer.bytes, &error));
        assert_int_equal(strcmp(error.message, "an answer has at most 64 words") == 0, words == 65);
    }
    i4_text_free(&answer);
    i4_quiz_free(&quiz);
}

static void the_metrics_quiz_agrees_with_the_networks(void **state)
{
    (void)state;
    static const enum i4_fact order[] = {I4_FACT_DEGREE, I4_FACT_LINKS, I4_FACT_DIAMETER,
                                         I4_FACT_BISECTION};
    for (uint64_t seed = 0; seed < 60; seed++) {
        struct i4_quiz quiz = quiz_of("metrics", seed);
        for (size_t part = 0; part < 2; part++) {
            char spec[32];
            const char *line = strstr(quiz.working.bytes, part ? "(b) " : "(a) ");
            require(line && sscanf(line, "%*s %31[^,]", spec) == 1);
            struct i4_error error;
            struct i4_facts facts;
            struct i4_network *network = i4_network_new(spec, NULL, &error);
            require(network && i4_facts_find(network, &facts, &error));
            for (size_t i = 0; i < I4_COUNT(order); i++)
                assert_int_equal((uint32_t)quiz.blanks[4 * part + i].value,
                                 lround(facts.of[order[i]].value));
            i4_network_free(network);
        }
        i4_quiz_free(&quiz);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_cycles_match_a_count_of_each_bank),
        cmocka_unit_test(banks_are_read_as_people_write_them),
        cmocka_unit_test(quantities_are_converted_to_base_units),
        cmocka_unit_test(quantities_without_the_right_unit_are_refused),
        cmocka_unit_test(each_formula_is_shown_with_its_numbers),
        cmocka_unit_test(terms_that_make_no_formula_are_refused),
        cmocka_unit_test(four_thousand_students_in_a_row_get_different_exercises),
        cmocka_unit_test(a_student_keeps_the_same_exercise),
        cmocka_unit_test(every_valid_answer_is_right_and_a_wrong_one_is_explained),
        cmocka_unit_test(an_answer_has_at_most_64_words),
        cmocka_unit_test(the_metrics_quiz_agrees_with_the_networks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
