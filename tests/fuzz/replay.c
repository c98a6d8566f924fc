/* Gives a target the inputs kept in corpus/TARGET: its seeds, and each kind of finding. */
#include <glob.h>

#include "base/file.h"
#include "fuzz/fuzz.h"
#include "support/test.h"

static void kept_inputs_do_no_harm(void **state)
{
    glob_t inputs;
    (void)state;
    require(glob(test_source_path("tests/fuzz/corpus/" TARGET "/*"), 0, NULL, &inputs) == 0);
    for (size_t i = 0; i < inputs.gl_pathc; i++) {
        struct i4_text input = {0};
        struct i4_error error;
        require(i4_file_read(inputs.gl_pathv[i], 1 << 20, "an input", &input, &error));
        print_message("%s\n", inputs.gl_pathv[i]);
        assert_int_equal(LLVMFuzzerTestOneInput((const uint8_t *)input.bytes, input.length), 0);
        i4_text_free(&input);
    }
    globfree(&inputs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kept_inputs_do_no_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
