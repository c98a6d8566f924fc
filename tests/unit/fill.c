/* FILL works on batches of PEs. DATA works out one value at a time, and so is its reference. */
#include <stdlib.h>

#include "base/array.h"
#include "base/random.h"
#include "support/test.h"

enum { PES = 200 };

#define PICK(random, list) (list)[i4_random_below(random, I4_COUNT(list))]

static void add_expression(struct i4_text *out, struct i4_random *random, unsigned depth)
{
    static const char *const leaves[] = {"PE",
                                         "PE",
                                         "PE",
                                         "PE",
                                         "(PE-150)",
                                         "1",
                                         "3",
                                         "7",
                                         "62",
                                         "0.5",
                                         "2.0",
                                         "1e300",
                                         "0xFF",
                                         "0x8000000000000000",
                                         "9223372036854775807",
                                         "NPE"};
    static const char *const openers[] = {"-",   "~",   "sin",   "cos", "sqrt",
                                          "exp", "log", "floor", "abs"};
    static const char *const operators[] = {"+", "-",   "*",  "/",  "div", "mod", "<<", ">>", "&",
                                            "|", "xor", "==", "!=", "<",   "<=",  ">",  ">="};
    if (depth == 0) {
        i4_text_add(out, PICK(random, leaves));
        return;
    }
    const bool is_unary = i4_random_below(random, 4) == 0;
    i4_text_printf(out, "%s(", is_unary ? PICK(random, openers) : "");
    add_expression(out, random, depth - 1);
    if (!is_unary) {
        i4_text_printf(out, " %s ", PICK(random, operators));
        add_expression(out, random, i4_random_below(random, depth));
    }
    i4_text_add(out, ")");
}

/* Returns whether the expression has a value in every PE. */
static bool expect_agreement(const char *expression, bool is_int)
{
    struct i4_text filled = {0};
    struct i4_text listed = {0};
    i4_text_printf(&filled, "PES %d\nM MACRO e\n%s e\nENDM\nM %s\n", PES, is_int ? "IFILL" : "FILL",
                   expression);
    i4_text_printf(&listed, "PES %d\nREPEAT NPE, PE\n%s %s\nENDR\n", PES, is_int ? "INT" : "DATA",
                   expression);
    struct test_program fill = test_assemble(filled.bytes, "");
    struct test_program list = test_assemble(listed.bytes, "");
    const bool has_values = list.program != NULL;
    if (has_values != (fill.program != NULL) ||
        (has_values && memcmp(fill.program->segments->words, list.program->segments->words,
                              PES * sizeof(uint64_t)) != 0))
        fail_msg("%s differs from its values one by one", filled.bytes);
    test_close(&fill);
    test_close(&list);
    i4_text_free(&filled);
    i4_text_free(&listed);
    return has_values;
}

static void batches_give_what_single_values_do(void **state)
{
    (void)state;
    struct i4_random random = {1};
    struct i4_text expression = {0};
    size_t with_values = 0;
    for (unsigned trial = 0; trial < 1000; trial++) {
        i4_text_truncate(&expression, 0);
        add_expression(&expression, &random, 1 + trial % 3);
        with_values += expect_agreement(expression.bytes, trial % 2);
    }
    assert_in_range(with_values, 400, 900);
    i4_text_free(&expression);
}

static void long_and_deep_expressions_have_their_values_too(void **state)
{
    (void)state;
    struct i4_text expression = {0};
    for (int i = 0; i < 20; i++)
        i4_text_add(&expression, "PE-(");
    i4_text_add(&expression, "1");
    i4_text_repeat(&expression, ')', 20);
    assert_true(expect_agreement(expression.bytes, true));
    i4_text_truncate(&expression, 0);
    for (int i = 0; i < 300; i++)
        i4_text_add(&expression, "+PE");
    assert_true(expect_agreement(expression.bytes, false));
    i4_text_free(&expression);
}

static void error_names_the_first_pe_that_meets_it(void **state)
{
    (void)state;
    struct test_program test = test_assemble("X: FILL 1/(PE-700) + 1/(PE-699)", "pes=1000");
    require(test.diagnostics.count == 2);
    assert_string_equal(test.diagnostics.items[0].message, "division by zero");
    assert_int_equal(test.diagnostics.items[0].column, 22);
    assert_string_equal(test.diagnostics.items[1].message, "first in PE 699");
    test_close(&test);
}

static void short_decimals_are_the_nearest_floats(void **state)
{
    (void)state;
    struct i4_random random = {2};
    struct i4_text source = {0};
    double expected[PES];
    i4_text_add(&source, "X:");
    for (size_t i = 0; i < PES; i++) {
        i4_text_add(&source, "\nDATA ");
        const size_t start = source.length;
        i4_text_printf(&source, "%u.%0*u", i4_random_below(&random, 1U << i % 30), (int)(i % 10),
                       i4_random_below(&random, 1000));
        expected[i] = strtod(source.bytes + start, NULL);
    }
    struct test_program test = test_assemble(source.bytes, "");
    require(test.program);
    assert_memory_equal(test.program->segments->words, expected, sizeof expected);
    test_close(&test);
    i4_text_free(&source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_give_what_single_values_do),
        cmocka_unit_test(long_and_deep_expressions_have_their_values_too),
        cmocka_unit_test(error_names_the_first_pe_that_meets_it),
        cmocka_unit_test(short_decimals_are_the_nearest_floats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
