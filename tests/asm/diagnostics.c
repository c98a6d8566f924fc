/* Each NAME.asm here must give exactly NAME.err. UPDATE_EXPECTED=1 rewrites them. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/test.h"

static void compare(const char *source)
{
    struct test_program test = {0};
    struct i4_text messages = {0};
    char expected[256];
    test.program = i4_setup_program(&test.setup, source, &test.diagnostics, &test.error);
    for (size_t i = 0; i < test.diagnostics.count; i++)
        i4_diagnostic_format(&test.diagnostics.items[i], false, &messages);
    snprintf(expected, sizeof expected, "%.*s.err", (int)strcspn(source, "."), source);
    if (getenv("UPDATE_EXPECTED"))
        test_write(expected, i4_text_string(&messages));
    assert_string_equal(i4_text_string(&messages), test_read(expected));
    assert_int_equal(test.error.kind,
                     !strstr(test_read(expected), ": error: ") ? I4_ERROR_NONE : I4_ERROR_SOURCE);
    i4_text_free(&messages);
    test_close(&test);
}

static void sources_give_their_expected_messages(void **state)
{
    (void)state;
    glob_t sources;
    require(chdir(test_source_path("tests/asm")) == 0 && glob("*.asm", 0, NULL, &sources) == 0);
    for (size_t i = 0; i < sources.gl_pathc; i++)
        compare(sources.gl_pathv[i]);
    globfree(&sources);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sources_give_their_expected_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
