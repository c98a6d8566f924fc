/* Each folder includes only those below it; docs/architecture.md has the picture. */
#include <stdlib.h>

#include "base/array.h"
#include "support/test.h"

#define BASE "host base"
#define MACHINE BASE " isa net config machine"
#define SETUP MACHINE " asm engine data setup"

/* Of src/data, the networks and the simulator use only the table reader. */
static const char *const layers[][2] = {
    {"src/host", "host"},
    {"src/base", BASE},
    {"src/isa", BASE " isa"},
    {"src/net", BASE " net data"},
    {"src/config", BASE " isa net config"},
    {"asm", BASE " isa net config asm"},
    {"src/machine", MACHINE},
    {"src/engine", MACHINE " engine"},
    {"src/data", MACHINE " data"},
    {"src/check", MACHINE " check"},
    {"src/setup", SETUP},
    {"src/debug", SETUP " draw debug"},
    {"src/grade", SETUP " grade"},
    {"src/sim", BASE " net data sim"},
    {"src/mpi", BASE " net sim mpi"},
    {"src/draw", BASE " net draw"},
    {"src/exercises", BASE " net exercises"},
    {"src/commands", SETUP " check debug grade sim mpi draw exercises commands"},
    {"src/api", SETUP " debug commands api"},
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

/* Prints the lines of the folders that match `pattern`, but not `allowed`. There must be some that
 * match both, which shows that the search works. */
static void expect_only(const char *pattern, const char *allowed, const char *folders)
{
    const struct test_result *result =
        test_shell("cd \"$ILLIAC_ROOT\" && grep -rnE '%s' %s >\"$SCRATCH/found\" || exit 9\n"
                   "grep -vE '%s' \"$SCRATCH/found\"",
                   pattern, folders, allowed);
    assert_string_equal(result->out, "");
    assert_int_equal(result->status, 1);
}

static void the_command_includes_only_the_public_header(void **state)
{
    (void)state;
    expect_only("#include \"",
                "\"(illiac|cli/[a-z_]+)\\.h\"|^tools/cli/(launch|windows)\\.c.*\"(base|host)/",
                "tools/cli");
}

/* ctype.h and locale.h are left out of the C library's on purpose. */
static void only_the_host_layer_includes_system_headers(void **state)
{
    (void)state;
    expect_only("# *include <",
                "^src/host/|<(assert|errno|float|inttypes|limits|math|setjmp|"
                "std(align|arg|atomic|bool|def|int|io|lib)|string|"
                "archive|archive_entry|csv|iconv|jansson|png|utf8proc|"
                "arm_neon|cpuid|immintrin|wasm_simd128)\\.h>",
                "asm src");
    expect_only("\\<(fopen|getenv|remove|rename|system|time)\\(", "^src/host/", "asm src");
    expect_only("\\<i4_host_(open|replace|file_info|list_folder|real_path)\\(",
                "^src/(host/|base/file)", "asm src");
}

static void one_module_reads_floats(void **state)
{
    (void)state;
    expect_only("\\<(strtod|strtof|atof)\\(", "^src/base/decimal.c", "asm src");
}

static void only_the_view_links_sdl(void **state)
{
    (void)state;
    expect_absent("#include <SDL", "asm src tools/cli");
    const char *needed = test_shell("readelf -d \"$ILLIAC\"")->out;
    if (!strstr(needed, "libjansson"))
        skip();
    assert_null(strstr(needed, "SDL"));
}

static void the_library_neither_prints_nor_exits(void **state)
{
    (void)state;
    expect_absent("\\<(v?f?printf|f?puts|putchar|perror|exit|abort)\\(", "asm src");
}

/* The one variable is the current scope of each thread. Sanitizers add their own, with names that
 * begin with "_" or ".". Bison's yyloc_default is never written. */
static void the_library_has_no_mutable_globals(void **state)
{
    (void)state;
    const struct test_result *result = test_shell(
        "objdump -t \"$ILLIAC_LIBRARY\" | grep -E '\\s\\.t?(bss|data)(\\.rel(\\.local)?)?\\s' | "
        "awk '$NF !~ /^([_.$]|yyloc_default)/ { print $NF }'");
    if (!*result->out && *result->err)
        skip();
    assert_string_equal(result->out, "current\n");
}

/* So no two of them use one name. The interpreter's headers need a vector path to be chosen. */
static void all_headers_compile_together(void **state)
{
    (void)state;
    const struct test_result *result = test_shell(
        "cd \"$ILLIAC_ROOT\"; { echo src/engine/interp/path_portable.c; find asm src -name "
        "'*.h' ! -path '*interp/path.h' ! -path '*/windows/*' | sort; } |\n"
        "sed 's/.*/#include \"&\"/' | $ILLIAC_CC -std=c11 -fsyntax-only -I. -Isrc "
        "$(pkg-config --cflags jansson libutf8proc) -xc - 2>\"$SCRATCH/errors\"");
    if (result->status != 0)
        fail_msg("%s", test_shell("grep error \"$SCRATCH/errors\"")->out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folders_include_only_lower_layers),
        cmocka_unit_test(the_command_includes_only_the_public_header),
        cmocka_unit_test(only_the_host_layer_includes_system_headers),
        cmocka_unit_test(one_module_reads_floats),
        cmocka_unit_test(only_the_view_links_sdl),
        cmocka_unit_test(the_library_neither_prints_nor_exits),
        cmocka_unit_test(the_library_has_no_mutable_globals),
        cmocka_unit_test(all_headers_compile_together),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
