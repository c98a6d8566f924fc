/* Switch names, control words and settings. */
#include <stdlib.h>

#include "net/multistage/passable.h"
#include "stages.h"

enum { MOST = 64 };

static void apply_word(const struct i4_multistage *net, const struct i4_signals *control,
                       uint32_t *outputs)
{
    uint8_t states[MOST * 6];
    struct i4_error error;
    i4_signals_states(net, control, states);
    require(i4_states_apply(net, states, outputs, &error));
}

static void straight_switches_join_the_textbook_lines(void **state)
{
    (void)state;
    static const char *const expected[] = {
        [I4_MULTISTAGE_CUBE] = "012345670213465704152637",
        [I4_MULTISTAGE_OMEGA] = "041526370246135701234567",
        [I4_MULTISTAGE_BASELINE] = "012345670246135704261537",
    };
    for (unsigned kind = 0; kind < I4_COUNT(expected); kind++) {
        const struct i4_multistage net = stages_of(kind, 8);
        char found[25] = "";
        for (uint32_t input = 0; input < 8; input++) {
            uint32_t line = i4_multistage_enter(&net, input);
            for (unsigned column = 0; column < 3; column++) {
                found[8 * column + line] = (char)('0' + input);
                line = i4_multistage_follow(&net, column, line / 2, line % 2);
            }
        }
        assert_string_equal(found, expected[kind]);
    }
}

static void a_stage_word_is_xored_into_the_input(void **state)
{
    (void)state;
    for (unsigned kind = I4_MULTISTAGE_CUBE; kind <= I4_MULTISTAGE_OMEGA; kind++) {
        const struct i4_multistage net = stages_of(kind, 16);
        struct i4_signals control;
        struct i4_error error;
        uint32_t outputs[16];
        require(i4_signals_for_exchange(&net, "4, 8，16", &control, &error));
        assert_string_equal(control.word, "1011");
        apply_word(&net, &control, outputs);
        for (uint32_t output = 0; output < 16; output++)
            assert_int_equal(outputs[output], output ^ 11);
    }
}

static void every_shift_has_a_partial_word_that_is_found_again(void **state)
{
    (void)state;
    const struct i4_multistage net = stages_of(I4_MULTISTAGE_CUBE, MOST);
    for (uint32_t modulus = 2; modulus <= MOST; modulus *= 2) {
        for (uint32_t distance = 0; distance < modulus; distance += distance ? distance : 1) {
            struct i4_signals control;
            struct i4_signals found;
            struct i4_error error;
            uint32_t inputs[MOST];
            uint32_t outputs[MOST];
            require(i4_signals_for_shift(&net, distance, modulus, &control, &error));
            apply_word(&net, &control, inputs);
            for (uint32_t i = 0; i < MOST; i++) {
                outputs[i] = i;
                assert_int_equal(i,
                                 inputs[i] / modulus * modulus + (inputs[i] + distance) % modulus);
            }
            const struct i4_stage_pairs pairs = {MOST, inputs, outputs};
            assert_true(i4_signals_for_pairs(&net, I4_SIGNALS_PARTIAL, &pairs, &found));
            assert_string_equal(found.word, control.word);
            assert_int_equal(i4_signals_for_pairs(&net, I4_SIGNALS_STAGE, &pairs, &found),
                             distance == 0 || 2 * distance == modulus);
        }
    }
}

static void words_may_be_spaced_or_full_width(void **state)
{
    (void)state;
    const struct i4_multistage net = stages_of(I4_MULTISTAGE_CUBE, 8);
    static const char *const spellings[] = {"011110", "0b011110", "0, 11; 110", "０_１１_１１０"};
    for (size_t i = 0; i < I4_COUNT(spellings); i++) {
        struct i4_signals control;
        struct i4_error error;
        require(i4_signals_parse(&net, I4_SIGNALS_PARTIAL, spellings[i], &control, &error));
        assert_string_equal(control.word, "011110");
    }
}

static void bad_settings_name_the_cause(void **state)
{
    (void)state;
    static const struct {
        enum i4_multistage_kind kind;
        const char *text;
        const char *message;
    } cases[] = {
        {I4_MULTISTAGE_CUBE, " , ", "expected a list of SWITCH=STATE"},
        {I4_MULTISTAGE_CUBE, "A", "expected SWITCH=STATE, not 'A'"},
        {I4_MULTISTAGE_CUBE, "M=cross", "cube:8 has no switch 'M'; its switches are A to L"},
        {I4_MULTISTAGE_CUBE, "0.4=cross", "no switch '0.4'"},
        {I4_MULTISTAGE_CUBE, "1.=cross", "no switch '1.'"},
        {I4_MULTISTAGE_CUBE, "a = cross, 0.0=cross", "switch 0.0 is set twice"},
        {I4_MULTISTAGE_CUBE, "A=upper", "a switch of cube is straight or cross, not 'upper'"},
        {I4_MULTISTAGE_OMEGA, "A=unused", "is straight, cross, upper or lower, not 'unused'"},
        {I4_MULTISTAGE_ADM, "A=plus", "its switches are 0.0 to 3.7"},
        {I4_MULTISTAGE_ADM, "0.0=cross", "straight, plus, minus or a sum of them"},
        {I4_MULTISTAGE_ADM, "3.0=plus", "3.0 is an output: no link leaves it"},
        {I4_MULTISTAGE_ADM, "0.0=minus 0.4=straight", "inputs 0 and 4 are both sent to cell 1.4"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct i4_multistage net = stages_of(cases[i].kind, 8);
        uint8_t states[24] = {0};
        uint32_t outputs[8];
        struct i4_error error;
        assert_false(i4_states_parse(&net, cases[i].text, states, &error) &&
                     i4_states_apply(&net, states, outputs, &error));
        assert_contains(error.message, cases[i].message);
    }
}

static void a_link_is_named_by_its_ends_or_its_port(void **state)
{
    (void)state;
    static const struct i4_stage_link expected[] = {
        {1, 7, I4_ADM_PLUS}, {1, 7, I4_ADM_MINUS}, {2, 3, I4_ADM_STRAIGHT}, {0, 2, I4_ADM_PLUS}};
    const struct i4_multistage net = stages_of(I4_MULTISTAGE_ADM, 8);
    struct i4_stage_links links = {0};
    struct i4_error error;
    require(i4_links_parse(&net, "1.7-2.1, 1.7 → 2.5 2.3->3.3;0.2:Minus", &links, &error));
    assert_int_equal(links.count, 4);
    assert_memory_equal(links.items, expected, sizeof expected);

    static const char *const wrong[][2] = {
        {"1.7", "expected a link, as SWITCH-SWITCH or SWITCH:PORT, not '1.7'"},
        {"1.7-2.2", "no link leads from 1.7 to 2.2"},
        {"1.7-9.9", "no switch '9.9'"},
        {"1.7:upper", "a port is straight, plus or minus, not 'upper'"},
    };
    for (size_t i = 0; i < I4_COUNT(wrong); i++) {
        assert_false(i4_links_parse(&net, wrong[i][0], &links, &error));
        assert_contains(error.message, wrong[i][1]);
    }
    free(links.items);
}

static void counts_too_large_to_be_exact_have_four_figures(void **state)
{
    (void)state;
    static const struct {
        enum i4_multistage_kind kind;
        uint32_t size;
        const char *passable;
    } cases[] = {
        {I4_MULTISTAGE_OMEGA, 16, "4294967296"},
        {I4_MULTISTAGE_CUBE, 32, "1.209e24"},
        {I4_MULTISTAGE_BENES, 16, "20922789888000"},
        {I4_MULTISTAGE_BENES, 32, "2.631e35"},
        {I4_MULTISTAGE_BENES, 256, "8.578e506"},
        {I4_MULTISTAGE_ADM, 2, "2"},
        {I4_MULTISTAGE_ADM, 4, "24"},
        {I4_MULTISTAGE_ADM, 32, "1.169e31"},
    };
    char text[I4_NUMBER_SIZE];
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct i4_multistage net = stages_of(cases[i].kind, cases[i].size);
        assert_string_equal(i4_amount_format(i4_multistage_count_passable(&net).passable, text),
                            cases[i].passable);
    }
    assert_string_equal(i4_amount_format((struct i4_amount){0, 19.9999999}, text), "1.000e20");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(straight_switches_join_the_textbook_lines),
        cmocka_unit_test(a_stage_word_is_xored_into_the_input),
        cmocka_unit_test(every_shift_has_a_partial_word_that_is_found_again),
        cmocka_unit_test(words_may_be_spaced_or_full_width),
        cmocka_unit_test(bad_settings_name_the_cause),
        cmocka_unit_test(a_link_is_named_by_its_ends_or_its_port),
        cmocka_unit_test(counts_too_large_to_be_exact_have_four_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
