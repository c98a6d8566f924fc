/* Interconnection functions, and the notation for pairs. */
#include "base/array.h"
#include "base/random.h"
#include "net/function.h"
#include "net/pairs.h"
#include "support/test.h"

static struct i4_function *open_function(const char *text, uint32_t size)
{
    struct i4_error error;
    struct i4_function *function = i4_function_new(text, size, &error);
    if (!function)
        print_error("%s\n", error.message);
    require(function);
    return function;
}

static void functions_have_their_textbook_values(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint32_t size, x, y;
    } cases[] = {
        {"identity", 5, 3, 3},         {"cube3", 16, 12, 4},
        {"exchange", 16, 12, 13},      {"pm2+3", 16, 12, 4},
        {"pm2-0", 16, 12, 11},         {"shift+5", 7, 4, 2},
        {"shift-23", 10, 1, 8},        {"shuffle", 16, 12, 9},
        {"unshuffle", 16, 13, 14},     {"butterfly", 16, 12, 5},
        {"reverse", 16, 12, 3},        {"subbutterfly2", 16, 13, 14},
        {"superreverse3", 16, 13, 7},  {"subshuffle3", 16, 13, 11},
        {"supershuffle3", 16, 13, 11}, {"subunshuffle3", 16, 9, 12},
        {"transpose", 64, 11, 25},     {"gray", 16, 13, 11},
        {"Cube3(Cube1)", 16, 13, 7},   {"cube0(shuffle)", 8, 5, 2},
        {"shuffle(cube0)", 8, 5, 1},   {"(07642)(13)", 8, 2, 0},
        {"(0 7 6)(1,3)", 8, 5, 5},     {"(0F)", 16, 15, 0},
        {"shuffle", 1, 0, 0},          {"reverse", 1 << 24, 1, 1 << 23},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_function *function = open_function(cases[i].text, cases[i].size);
        assert_int_equal(i4_function_apply(function, cases[i].x), cases[i].y);
        i4_function_free(function);
    }
}

static void what_people_type_is_understood(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"PM2+3", "pm2+3"},
        {"ＰＭ２－１", "pm2-1"},
        {"PM2₊₁", "pm2+1"},
        {"Cube₂（σ）", "cube2(shuffle)"},
        {"Cube 2", "cube2"},
        {"cube_1", "cube1"},
        {" β ( ρ ( x ) ) ", "butterfly(reverse)"},
        {"Reversal", "reverse"},
        {"bit-reversal", "reverse"},
        {"perfect shuffle", "shuffle"},
        {"σ⁻¹", "unshuffle"},
        {"σ²", "shuffle(shuffle)"},
        {"shuffle^0", "identity"},
        {"gray^-1", "gray^-1"},
        {"ε∘σ", "cube0(shuffle)"},
        {"(cube1(gray))", "cube1(gray)"},
        {"（3，1）（7 0 12）", "(0 12 7)(1 3)"},
        {"(13)", "(1 3)"},
        {"(0 1)(13)", "(0 1)"},
        {"(0 1)(2ab)", "(0 1)(2 10 11)"},
        {"(A 0xB 0b1)", "(1 10 11)"},
        {"()", "identity"},
        {"shuffle((0 1)(2 3))", "shuffle((0 1)(2 3))"},
        {"(0 1)(shuffle)", "(0 1)(shuffle)"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_text name = {0};
        struct i4_function *function = open_function(cases[i][0], 16);
        i4_function_name(function, &name);
        assert_string_equal(i4_text_string(&name), cases[i][1]);
        i4_text_free(&name);
        i4_function_free(function);
    }
}

static void add_random_composition(struct i4_text *text, struct i4_random *random)
{
    static const char *const parts[] = {
        "identity", "cube4",     "pm2+2",       "pm2-5",           "shift+77",        "shuffle",
        "gray",     "transpose", "butterfly",   "superunshuffle4", "subreverse5",     "unshuffle",
        "reverse",  "shift-3",   "subshuffle2", "superbutterfly3", "(5 9 2 63)(1 8)",
    };
    const uint32_t depth = i4_random_below(random, 6);
    for (uint32_t i = 0; i <= depth; i++)
        i4_text_printf(text, "%s%s", i ? "*" : "", parts[i4_random_below(random, I4_COUNT(parts))]);
}

static void a_function_then_its_inverse_is_the_identity(void **state)
{
    (void)state;
    struct i4_random random = {1};
    for (int round = 0; round < 300; round++) {
        struct i4_text text = {0};
        add_random_composition(&text, &random);
        struct i4_function *function = open_function(text.bytes, 64);
        struct i4_function *reversed = open_function(text.bytes, 64);
        i4_function_reverse(reversed);
        i4_text_truncate(&text, 0);
        i4_function_name(reversed, &text);
        struct i4_function *reread = open_function(text.bytes, 64);
        for (uint32_t x = 0; x < 64; x++) {
            const uint32_t y = i4_function_apply(function, x);
            assert_int_equal(i4_function_invert(function, y), x);
            assert_int_equal(i4_function_apply(reread, y), x);
        }
        i4_function_free(function);
        i4_function_free(reversed);
        i4_function_free(reread);
        i4_text_free(&text);
    }
}

static void compositions_nest_to_any_depth(void **state)
{
    (void)state;
    enum { DEPTH = 50000 };
    struct i4_text text = {0};
    for (int i = 0; i < DEPTH; i++)
        i4_text_add(&text, "pm2+0(");
    i4_text_add(&text, "cube0");
    i4_text_repeat(&text, ')', DEPTH);
    struct i4_function *function = open_function(text.bytes, 65536);
    assert_int_equal(i4_function_stages(function), DEPTH + 1);
    assert_int_equal(i4_function_apply_stage(function, 0, 3), 2);
    assert_int_equal(i4_function_apply(function, 3), DEPTH + 2);
    i4_function_free(function);
    i4_text_free(&text);
}

static void a_composition_has_at_most_2_to_the_20_functions(void **state)
{
    (void)state;
    struct i4_error error;
    struct i4_text text = {0};
    for (int i = 0; i < 1 << 14; i++)
        i4_text_add(&text, i ? "*gray^64" : "gray^64");
    struct i4_function *function = open_function(text.bytes, 4);
    assert_int_equal(i4_function_stages(function), 1 << 20);
    i4_function_free(function);
    i4_text_add(&text, "*gray");
    assert_null(i4_function_new(text.bytes, 4, &error));
    assert_contains(error.message, "it composes more than the limit of 1048576 (2^20) functions");
    i4_text_free(&text);
}

static void many_points_go_where_each_does(void **state)
{
    (void)state;
    enum { SIZE = 256 };
    struct i4_function *function =
        open_function("(0 9 "
                      "200)*gray^-1*gray*transpose*superreverse3*subbutterfly5*unshuffle*"
                      "supershuffle1*shift-3*pm2+4*cube6*subshuffle6*identity",
                      SIZE);
    uint32_t points[SIZE];
    for (uint32_t x = 0; x < SIZE; x++)
        points[x] = x;
    i4_function_apply_each(function, points, SIZE - 1);
    for (uint32_t x = 0; x < SIZE; x++)
        assert_int_equal(points[x], x + 1 < SIZE ? i4_function_apply(function, x) : x);
    i4_function_free(function);
}

static void each_stage_states_its_rule(void **state)
{
    (void)state;
    struct i4_text rules = {0};
    struct i4_function *function = open_function(
        "(0 1)*gray^-1*gray*transpose*superreverse3*subbutterfly2*shuffle*shift-3*identity", 16);
    for (size_t stage = 0; stage < i4_function_stages(function); stage++) {
        i4_function_stage_rule(function, stage, &rules);
        i4_text_add(&rules, "; ");
    }
    assert_string_equal(
        rules.bytes, "x stays; (x - 3) mod 16; the 4 bits rotated left; the top and bottom of the "
                     "lowest 2 bits swapped; the highest 3 bits reversed; the two halves of the "
                     "bits swapped; x XOR (x >> 1); each bit XOR all those above it; each point "
                     "goes to the next in its cycle; ");
    i4_function_free(function);
    i4_text_free(&rules);
}

static void textbook_spellings_are_read(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"PM2I+2", "pm2+2"},
        {"PM2I₋₁", "pm2-1"},
        {"PM2I_{+0}(x)", "pm2+0"},
        {"PM2I(−2)", "pm2-2"},
        {"Cube_{2}(σ^{-1})", "cube2(unshuffle)"},
        {"σ^(-1)", "unshuffle"},
        {"σ₍₂₎", "subshuffle2"},
        {"bitrev", "reverse"},
        {"bitcomp", "cube0(cube1(cube2))"},
        {"7 3 0 1 2 5 4 6", "(0 7 6 4 2)(1 3)"},
        {"[7, 3, 0, 1, 2, 5, 4, 6]", "(0 7 6 4 2)(1 3)"},
        {"(7 6 5 4 3 2 1 0; 6 4 5 2 1 0 3 7)", "(0 7 6 4 2)(1 3)"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_error error;
        struct i4_function *typed = i4_function_new(cases[i][0], 8, &error);
        struct i4_function *plain = i4_function_new(cases[i][1], 8, &error);
        require(typed && plain);
        for (uint32_t x = 0; x < 8; x++) {
            assert_int_equal(i4_function_apply(typed, x), i4_function_apply(plain, x));
            assert_int_equal(i4_function_invert(typed, x), i4_function_invert(plain, x));
        }
        i4_function_free(typed);
        i4_function_free(plain);
    }
}

static void bad_functions_are_refused_with_the_cause(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint32_t size;
        const char *message;
    } cases[] = {
        {"shuffle", 12,
         "function 'shuffle': shuffle works on bits, so the size must be a power of two"},
        {"identity", 0, "1 to 16777216"},
        {"identity", (1 << 24) + 1, "1 to 16777216"},
        {"shufle", 8, "did you mean 'shuffle'?"},
        {"subshufle2", 8, "did you mean 'subshuffle'?"},
        {"tornado", 8, "the functions are identity"},
        {"cube3", 8, "no cube3 at a size of 8, which has 3 bits, counted from 0"},
        {"cube", 8, "needs a number"},
        {"subshuffle4", 8, "no subshuffle4"},
        {"subshuffle0", 8, "no subshuffle0"},
        {"pm2+3", 8, "2^3 is not less than the size"},
        {"pm2", 8, "needs a sign"},
        {"shift+", 8, "expected a number at the end"},
        {"transpose", 8, "an even number of bits"},
        {"(0 1)(1 2)", 8, "1 appears twice"},
        {"(0 1)(2 3", 8, "expected a point or ')' at the end"},
        {"(0 8)", 8, "8 is outside the range 0 to 7"},
        {"(0A)", 8, "A is outside the range 0 to 7"},
        {"(07642)", 32, "outside the range 0 to 31"},
        {"shuffle(12)", 16, "an input goes after the function"},
        {"cube0(shuffle", 8, "expected ')' at the end"},
        {"shuffle)", 8, "expected the end, but found ')'"},
        {"shuffle2", 8, "write subshuffle2 for the lowest bits, supershuffle2 for the highest, or"},
        {"σ⁽²⁾", 8, "supershuffle2 for the highest, or shuffle^2 for a power"},
        {"(0,5),(1,4)", 8, "write cycles with no commas between them"},
        {"1 0 2", 4, "a list of outputs needs 4 numbers, not 3"},
        {"1 0 2 3 1", 4, "needs 4 numbers, not 5"},
        {"1 0 1 3", 4, "1 appears twice"},
        {"0 1 1 3; 0 1 2 3", 4, "1 appears twice"},
        {"[1 0 2 3", 4, "expected ] at the end"},
        {"shuffle^65", 8, "the power: 65 is outside the range 0 to 64"},
        {"", 8, "expected a function"},
        {"\xff", 8, "expected a function"},
        {"shift+000000000000000000000000000000000000000000000000000000000000000000000000000000001",
         8, "…': '00000000000000000000…' has too many digits"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_error error;
        assert_null(i4_function_new(cases[i].text, cases[i].size, &error));
        assert_contains(error.message, cases[i].message);
    }
}

/* The pairs, then M for a multicast and the complaint about merging ones; or the error. */
static const char *read_pairs(const char *text, uint32_t size)
{
    static struct i4_error result;
    struct i4_pairs pairs;
    struct i4_text out = {0};
    if (!i4_pairs_parse(text, size, &pairs, &result))
        return result.message;
    for (size_t i = 0; i < pairs.count; i++)
        i4_text_printf(&out, "%u>%u ", pairs.sources[i], pairs.destinations[i]);
    i4_text_add(&out, pairs.multicast ? "M" : "");
    i4_text_add(&out, i4_pairs_check_outputs(&pairs, &result) ? "" : result.message);
    i4_fail(&result, "%s", i4_text_string(&out));
    i4_text_free(&out);
    i4_pairs_free(&pairs);
    return result.message;
}

static void pairs_are_lists_or_functions(void **state)
{
    (void)state;
    assert_string_equal(read_pairs("1->5,5->4", 8), "1>5 5>4 ");
    assert_string_equal(read_pairs("0b11 → 0x7； 2－＞0", 8), "3>7 2>0 ");
    assert_string_equal(read_pairs("2->*", 4), "2>0 2>1 2>2 2>3 M");
    assert_string_equal(read_pairs("1->{2,3} 0->1", 4), "1>2 1>3 0>1 M");
    assert_string_equal(read_pairs("shuffle", 4), "0>0 1>2 2>1 3>3 ");
    assert_string_equal(read_pairs("1->5,2->5", 8),
                        "1>5 2>5 1 and 2 both send to 5, so this is not a permutation");
    assert_string_equal(read_pairs("1->5,1->5", 8), "pairs '1->5,1->5': 1->5 is given twice");
    assert_contains(read_pairs("1->8", 8), "8 is outside the range 0 to 7");
    assert_contains(read_pairs("1 5", 8), "needs 8 numbers, not 2; write a pair as 1->5");
    assert_string_equal(read_pairs("(0,5),(1,4)", 8), "0>5 1>4 ");
    assert_string_equal(read_pairs("{(0, 5)}", 8), "0>5 ");
    assert_string_equal(read_pairs("(0,1)(2,3)", 4), "0>1 1>0 2>3 3>2 ");
    assert_string_equal(read_pairs("{PU6→PU7, P1->PE2}", 8), "6>7 1>2 ");
    assert_string_equal(read_pairs("3,0,1,2", 4), "0>3 1>0 2>1 3>2 ");
    assert_contains(read_pairs("(0,5,2),(1,4)", 8), "or cycles with no commas between them");
    assert_contains(read_pairs("{(0,5),(1,4)", 8), "expected } at the end");
    assert_contains(read_pairs("1->{2", 8), "expected a number at the end");
    assert_contains(read_pairs("1->2,0->*", 1 << 24), "more than the limit of 16777216");
    struct i4_error error;
    struct i4_pairs pairs;
    require(i4_pairs_parse("0->*", 1 << 24, &pairs, &error));
    assert_int_equal(pairs.count, 1 << 24);
    i4_pairs_free(&pairs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_have_their_textbook_values),
        cmocka_unit_test(what_people_type_is_understood),
        cmocka_unit_test(a_function_then_its_inverse_is_the_identity),
        cmocka_unit_test(compositions_nest_to_any_depth),
        cmocka_unit_test(a_composition_has_at_most_2_to_the_20_functions),
        cmocka_unit_test(many_points_go_where_each_does),
        cmocka_unit_test(each_stage_states_its_rule),
        cmocka_unit_test(textbook_spellings_are_read),
        cmocka_unit_test(bad_functions_are_refused_with_the_cause),
        cmocka_unit_test(pairs_are_lists_or_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
