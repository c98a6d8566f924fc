/* Each folder includes only those below it; docs/architecture.md has the picture. */
#include <stdlib.h>

#include "base/array.h"
#include "support/test.h"

#define MACHINE "base isa net config machine"
#define SETUP MACHINE " asm engine data setup"

static const char *const layers[][2] = {
    {"src/base", "base"},
    {"src/isa", "base isa"},
    {"src/net", "base net data"},
    {"src/config", "base isa net config"},
    {"asm", "base isa net config asm"},
    {"src/machine", MACHINE},
    {"src/engine", MACHINE " engine"},
    {"src/data", MACHINE " data"},
    {"src/check", MACHINE " check"},
    {"src/setup", SETUP},
    {"src/debug", SETUP " draw debug"},
    {"src/grade", SETUP " grade"},
    {"src/sim", "base net sim"},
    {"src/mpi", "host base net sim mpi"},
    {"src/draw", "base net draw"},
    {"src/exercises", "base net exercises"},
    {"src/commands", SETUP " check debug grade sim mpi draw exercises commands"},
};

static void folders_include_only_lower_layers(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(layers); i++) {
        const struct test_result *result =
            test_shell("cd \"$ILLIAC_ROOT\" && grep -rE '^#include \"[^\"]*/' %s "
                       ">\"$SCRATCH/includes\" || exit 9\n"
                       "grep -vE \"#include \\\"($(echo %s | tr ' ' '|'))/\" \"$SCRATCH/includes\"",
                       layers[i][0], layers[i][1]);
        assert_string_equal(result->out, "");
        assert_int_equal(result->status, 1);
    }
    assert_int_equal(strtol(test_shell("ls -d \"$ILLIAC_ROOT\"/src/*/ | wc -l")->out, NULL, 10),
                     I4_COUNT(layers) - 1);
}

/* grep exits with 1 only if it has read every file and found nothing. */
static void expect_absent(const char *pattern, const char *folders)
{
    const struct test_result *result =
        test_shell("cd \"$ILLIAC_ROOT\" || exit 9; grep -rnE '%s' %s", pattern, folders);
    assert_string_equal(result->out, "");
    assert_int_equal(result->status, 1);
}

static void only_the_view_includes_sdl(void **state)
{
    (void)state;
    expect_absent("#include <SDL", "asm src tools/cli");
    assert_string_equal(test_shell("ldd \"$ILLIAC\" | grep -ci sdl")->out, "0\n");
}

static void libraries_neither_print_nor_exit(void **state)
{
    (void)state;
    expect_absent("\\<(v?f?printf|f?puts|putchar|perror|exit|abort)\\(",
                  "--exclude-dir=commands asm src");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folders_include_only_lower_layers),
        cmocka_unit_test(only_the_view_includes_sdl),
        cmocka_unit_test(libraries_neither_print_nor_exit),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
