/* The assembler's limits, on both sides. Those that take seconds to reach are in
 * tests/cli/sizes.c. */
#include "base/scope.h"
#include "support/test.h"

/* Builds head, count × open, middle, count × close; and expects `error`, or success if it is NULL.
 */
static void expect(const char *head, const char *open, const char *middle, const char *close,
                   size_t count, const char *error)
{
    struct i4_text source = {0};
    i4_text_add(&source, head);
    for (size_t i = 0; i < count; i++)
        i4_text_add(&source, open);
    i4_text_add(&source, middle);
    for (size_t i = 0; i < count; i++)
        i4_text_add(&source, close);
    struct test_program test = test_assemble(source.bytes, "");
    assert_int_equal(test.error.kind, error ? I4_ERROR_SOURCE : I4_ERROR_NONE);
    bool named = !error;
    for (size_t i = 0; error && i < test.diagnostics.count; i++)
        named |= strstr(test.diagnostics.items[i].message, error) != NULL;
    assert_true(named);
    test_close(&test);
    i4_text_free(&source);
}

static void brackets_nest_256_deep(void **state)
{
    (void)state;
    expect("LDA =", "0|0 xor 0&0==0<0<<0+0*-(", "1", ")", 256, NULL);
    expect("LDA =", "(", "1", ")", 257, "the limit is 256 brackets");
    expect("LDA =", "-", "1", "", 10000, "the limit is 256 brackets");
}

static void macros_nest_64_deep(void **state)
{
    (void)state;
    static const char macro[] = "M MACRO n\nIF n > 1\nM n-1\nENDIF\nENDM\n";
    expect(macro, "", "M 64", "", 0, NULL);
    expect(macro, "", "M 65", "", 0, "the limit is 64");
    test_write("self.inc", "INCLUDE \"self.inc\"\n");
    expect("INCLUDE \"self.inc\"", "", "", "", 0, "the limit is 64");
}

static void blocks_nest_1024_deep(void **state)
{
    (void)state;
    expect("", "IF 1\n", "NOP\n", "ENDIF\n", 1024, NULL);
    expect("", "IF 1\n", "NOP\n", "ENDIF\n", 1025, "the limit is 1024");
}

static void errors_stop_at_1000(void **state)
{
    (void)state;
    expect("", "LDA\n", "", "", 1001, "too many errors: the limit is 1000");
    struct i4_text source = {0};
    for (int i = 0; i < 1000; i++)
        i4_text_add(&source, "LDA\n");
    struct test_program test = test_assemble(source.bytes, "");
    assert_string_equal(test.error.message, "test.asm does not assemble: 1000 errors");
    test_close(&test);
    i4_text_free(&source);
}

static void warnings_stop_at_1000(void **state)
{
    (void)state;
    struct i4_text source = {0};
    for (size_t lines = 1; lines <= 1001; lines++) {
        i4_text_add(&source, "ILE =0\n");
        if (lines < 1000)
            continue;
        struct test_program test = test_assemble(source.bytes, "");
        assert_non_null(test.program);
        assert_int_equal(test.diagnostics.count, 1000);
        test_close(&test);
    }
    i4_text_free(&source);
}

static void macro_takes_256_parameters(void **state)
{
    (void)state;
    struct i4_text head = {0};
    i4_text_add(&head, "M MACRO p0");
    for (int i = 1; i < 256; i++)
        i4_text_printf(&head, ", p%d", i);
    expect(head.bytes, "", "\nLDA =p255\nENDM\nM 0", ", 1", 255, NULL);
    expect(head.bytes, "", ", p256\nENDM\n", "", 0, "too many parameters: the limit is 256");
    i4_text_free(&head);
}

static void long_expressions_and_chains_need_no_stack(void **state)
{
    (void)state;
    expect("LDA =0", "+1", "", "", 100000, NULL);
    struct i4_text source = {0};
    for (int i = 0; i < 50000; i++)
        i4_text_printf(&source, "K%d EQU K%d+1\n", i, i + 1);
    i4_text_add(&source, "K50000 EQU 0\nLIT(0) K0\n");
    struct test_program test = test_run(source.bytes, "");
    assert_string_equal(test_dump(&test, "ACAR0"), "50000");
    test_close(&test);
    i4_text_free(&source);
}

static void tokens_may_be_of_any_length(void **state)
{
    (void)state;
    expect("PRINT \"", "a", "\"", "", 100000, NULL);
    expect("NOP ;", "a", "", "", 100000, NULL);
    expect("", "a", ": NOP", " ", 100000, NULL);
    expect("LDA =", "0", "1", "", 100000, NULL);
    expect("LDA $", "a", "", "", 100000, "'$aaa");
}

/* Either would take many minutes if each statement or each error read the whole line. */
static void one_line_may_hold_a_million_statements(void **state)
{
    (void)state;
    struct i4_text source = {0};
    i4_text_repeat(&source, ';', 4000000);
    for (int i = 0; i < 1000; i++)
        i4_text_add(&source, "LDA;");
    struct test_program test = test_assemble(source.bytes, "ask");
    require(test.diagnostics.count == 1000);
    assert_int_equal(test.diagnostics.items[0].column, 4000001);
    assert_int_equal(test.diagnostics.items[999].column, 0);
    test_close(&test);
    i4_text_free(&source);
}

static void cancel_at_once(void *flags, const char *label, uint64_t done, uint64_t total)
{
    (void)label, (void)done, (void)total;
    atomic_store(&((struct i4_call_flags *)flags)->cancelled, true);
}

static void every_long_assembly_can_be_cancelled(void **state)
{
    (void)state;
    static const char *const sources[] = {
        "REPEAT 3000000\nNOP\nENDR",
        "PES 1048576\nREPEAT 50\nFILL sin(PE)\nENDR",
    };
    for (size_t i = 0; i < 2; i++) {
        struct i4_call_flags flags = {0};
        struct i4_scope scope = {
            .client = &(struct i4_client){.context = &flags, .progress = cancel_at_once},
            .flags = &flags};
        i4_scope_enter(&scope);
        struct test_program test = test_assemble(sources[i], "");
        i4_scope_leave(&scope);
        assert_int_equal(test.error.kind, I4_ERROR_INTERRUPTED);
        test_close(&test);
    }
}

static void endless_repetition_is_refused_at_once(void **state)
{
    (void)state;
    expect("REPEAT 1 << 60\nENDR", "", "", "", 0, "the limit is 4000000 statements");
}

static void expect_under(uint32_t statements, const char *text, const char *error)
{
    struct test_program test = {.setup.assembler.max_statements = statements};
    struct i4_text source = {0};
    i4_text_add(&source, text);
    test.program =
        i4_setup_program_from(&test.setup, "a.asm", &source, &test.diagnostics, &test.error);
    require(test.diagnostics.count == (error != NULL));
    if (error)
        assert_contains(test.diagnostics.items->message, error);
    i4_text_free(&source);
    test_close(&test);
}

static void statements_data_and_arithmetic_are_limited_together(void **state)
{
    (void)state;
    expect_under(100, "REPEAT 100\nNOP\nENDR", NULL);
    expect_under(100, "REPEAT 101\nNOP\nENDR", "the limit is 100 statements");
    expect_under(100, "REPEAT 399\nENDR", NULL);
    expect_under(100, "REPEAT 400\nENDR", "the limit is 100 statements");
    expect_under(1, "A:\nB:\nC:\nD:\nE:\n", "the limit is 1 statements");
    expect_under(100, "PES 3400\nX: FILL 0", NULL);
    expect_under(100, "PES 3401\nX: FILL 0", "the limit is 3400 words");
    expect_under(100, "PES 2800\nX: FILL PE+2+3+4+5", NULL);
    expect_under(100, "PES 2900\nX: FILL PE+2+3+4+5", "the limit is 25600 operations");
}

static void rows_and_shared_words_must_fit(void **state)
{
    (void)state;
    expect("MEMORY 65536\nA: BLK 65536", "", "", "", 0, NULL);
    expect("MEMORY 65536\nA: BLK 65536\nB: BLK 1", "", "", "", 0, "65537 rows");
    expect("A: SHARED 1 << 26", "", "", "", 0, NULL);
    expect("A: SHARED 1 << 26\nB: SHARED 1", "", "", "", 0, "the limit is 67108864");
}

static void stacks_hold_what_they_promise(void **state)
{
    (void)state;
    struct test_program test = test_run("REPEAT 64; WHERE E; ENDR; LIT(0) 1, 1024, 0;"
                                        "L: TXLFM(0) ,OUT; CALL L; OUT:",
                                        "ask");
    assert_int_equal(test.stop, I4_STOP_HALT);
    assert_int_equal(test.machine->control.mask_depth, 64);
    assert_int_equal(test.machine->control.call_depth, 1024);
    test_close(&test);
}

static void print_keeps_16_megabytes(void **state)
{
    (void)state;
    struct i4_text source = {0};
    i4_text_add(&source, "LIT(0) 1, 6000, 0\nL: PRINT \"");
    for (int i = 0; i < 1000; i++)
        i4_text_add(&source, "和");
    i4_text_add(&source, "\"\nTXLTM(0) ,L\nPRINT $A\n");
    struct test_program test = test_run(source.bytes, "");
    assert_int_equal(test.stop, I4_STOP_HALT);
    assert_int_equal(test.machine->output.length, 16 << 20);
    test_close(&test);
    i4_text_free(&source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(brackets_nest_256_deep),
        cmocka_unit_test(macros_nest_64_deep),
        cmocka_unit_test(blocks_nest_1024_deep),
        cmocka_unit_test(errors_stop_at_1000),
        cmocka_unit_test(warnings_stop_at_1000),
        cmocka_unit_test(macro_takes_256_parameters),
        cmocka_unit_test(long_expressions_and_chains_need_no_stack),
        cmocka_unit_test(tokens_may_be_of_any_length),
        cmocka_unit_test(one_line_may_hold_a_million_statements),
        cmocka_unit_test(every_long_assembly_can_be_cancelled),
        cmocka_unit_test(endless_repetition_is_refused_at_once),
        cmocka_unit_test(statements_data_and_arithmetic_are_limited_together),
        cmocka_unit_test(rows_and_shared_words_must_fit),
        cmocka_unit_test(stacks_hold_what_they_promise),
        cmocka_unit_test(print_keeps_16_megabytes),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
