/* How `illiac view` finds illiac-view. These hold whether or not that was built. */
#include "support/test.h"

static int install_alone(void **state)
{
    return test_enter_scratch(state) ||
           test_shell("mkdir bin other && cp \"$ILLIAC\" bin/illiac && ln -s bin/illiac link")
               ->status;
}

static void write_stand_in(const char *path, const char *word)
{
    test_shell("printf '#!/bin/sh\\necho %s \"$@\"\\nexit 4\\n' >%s && chmod +x %s", word, path,
               path);
}

static void without_the_viewer_it_says_what_to_install(void **state)
{
    (void)state;
    const struct test_result *result = test_shell("PATH=other bin/illiac view p.asm --json");
    assert_int_equal(result->status, 2);
    assert_contains(result->err, "illiac-view is not installed");
    assert_contains(result->err, "libsdl2-ttf-dev");
    assert_string_equal(test_json(result, "status"), "\"error\"");
    assert_contains(test_shell("PATH=other bin/illiac view --help")->out, "--screenshot OUT.png");
}

static void the_viewer_beside_illiac_comes_before_the_one_on_the_path(void **state)
{
    (void)state;
    write_stand_in("other/illiac-view", "path");
    assert_string_equal(test_shell("PATH=other bin/illiac view p.asm")->out, "path p.asm\n");
    write_stand_in("bin/illiac-view", "beside");
    const struct test_result *result = test_shell("PATH=other ./link --json view view --step 3");
    assert_string_equal(result->out, "beside --json view --step 3\n");
    assert_int_equal(result->status, 4);
    assert_contains(test_shell("chmod -x bin/illiac-view; bin/illiac view p.asm")->err,
                    "cannot start illiac-view: Permission denied");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_the_viewer_it_says_what_to_install),
        cmocka_unit_test(the_viewer_beside_illiac_comes_before_the_one_on_the_path),
    };
    return cmocka_run_group_tests(tests, install_alone, test_leave_scratch);
}
