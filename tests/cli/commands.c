/* Options and help; asm, dis, machine and examples. */
#include <stdlib.h>

#include "base/array.h"
#include "support/test.h"

static void bad_usage_is_refused_with_a_hint(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "a command is missing"},
        {"rnu", "did you mean 'illiac run'?"},
        {"add.asm", "did you mean 'illiac run add.asm'?"},
        {"--pes 4", "unknown option '--pes'"},
        {"net frobnicate", "'illiac net --help' lists"},
        {"run", "an argument is missing; write: illiac run FILE"},
        {"run a b", "unexpected argument 'b'"},
        {"run a --mach bsp", "did you mean --machine?"},
        {"run a --dunp C", "did you mean --dump?"},
        {"run a -x", "--help lists them"},
        {"run a --pes", "--pes needs a value"},
        {"run a --trace=1", "--trace takes no value"},
        {"run a --pes 0", "--pes: 0 is outside the range 1 to 1048576"},
        {"run a --max-steps -1", "--max-steps: -1 is outside"},
        {"run /dev/null -D K", "write NAME=value"},
        {"run absent.asm", "cannot read absent.asm: No such file"},
        {"run .", "Is a directory"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct test_result *result = test_illiac("%s --json", cases[i][0]);
        assert_int_equal(result->status, 2);
        assert_contains(result->err, cases[i][1]);
        assert_string_equal(test_json(result, "status"), "\"error\"");
        assert_contains(test_json(result, "diagnostics.0.message"), cases[i][1]);
    }
}

static void every_command_has_help_with_an_example(void **state)
{
    (void)state;
    const struct test_result *result =
        test_shell("commands() { \"$ILLIAC\" \"$@\" --help | sed -n '/^Commands:/,/^$/s/^  "
                   "\\([a-z]*\\) .*/\\1/p'; }\n"
                   "for name in $(commands) $(commands net | sed 's/^/net:/'); do\n"
                   "  \"$ILLIAC\" $(echo $name | tr : ' ') --help | grep -A1 '^Example:' | grep -q "
                   "illiac && echo $name || exit\n"
                   "done");
    assert_int_equal(result->status, 0);
    assert_contains(result->out, "run\n");
    assert_contains(result->out, "net:sim\n");
    assert_contains(test_illiac("help run")->out, "--max-steps K");
    assert_contains(test_illiac("--version")->out, "illiac " I4_VERSION " (vector path: ");
}

static void image_runs_like_its_source(void **state)
{
    (void)state;
    test_write("-a.asm", "PES 2\nX: INT 1, 2\nGO: LDA X\nREPEAT 2\nADD X\nENDR\nSTA X\n");
    assert_string_equal(test_json(test_illiac("asm --json -- -a.asm"), "image"), "\"-a.img\"");
    assert_string_equal(test_illiac("run - <./-a.img")->out, "X\n  PE 0:  3  6\n");
    assert_string_equal(
        test_shell("\"$ILLIAC\" dis ./-a.img | \"$ILLIAC\" asm - -o - | \"$ILLIAC\" run -")->out,
        "X\n  PE 0:  3  6\n");
    assert_contains(test_json(test_illiac("dis ./-a.img --json"), "source"), "GO:     LDA      X");
    assert_contains(test_illiac("run ./-a.img --pes 4")->err, "built for 2 PEs");
}

static void listing_sets_code_beside_source(void **state)
{
    (void)state;
    assert_string_equal(test_illiac("asm - --listing <./-a.asm")->out,
                        "    pc op  instruction                   line\n"
                        "                                            1 | PES 2\n"
                        "                                            2 | X: INT 1, 2\n"
                        "     0 01  LDA      X                       3 | GO: LDA X\n"
                        "                                            4 | REPEAT 2\n"
                        "     1 20  ADD      X                       5 | ADD X\n"
                        "     2 20  ADD      X                       5 +\n"
                        "                                            6 | ENDR\n"
                        "     3 06  STA      X                       7 | STA X\n"
                        "\nkind    address     size  type   name\n"
                        "label         0                  GO\n"
                        "rows          0        1  int    X\n");
}

static void image_never_replaces_a_source(void **state)
{
    (void)state;
    assert_contains(test_illiac("asm ./-a.asm -o ./-a.asm")->err, "would overwrite the input");
    assert_contains(test_illiac("asm - <./-a.asm")->err, "name the image with -o");
    assert_contains(test_illiac("asm ./-a.asm -o - --listing")->err,
                    "cannot share standard output");
    test_write("bad.asm", "ADD 1\n");
    assert_int_equal(test_illiac("asm bad.asm -o ./-a.img")->status, 3);
    assert_int_equal(test_illiac("run ./-a.img")->status, 0);
}

static void machine_gives_the_five_tuple(void **state)
{
    (void)state;
    const struct test_result *result = test_illiac("machine cm2 --json");
    assert_string_equal(test_json(result, "machine.pes"), "65536");
    assert_string_equal(test_json(result, "machine.memory"), "1024");
    assert_string_equal(test_json(result, "tuple.R"),
                        "[\"RTL\", \"CUBE\", \"GRID\", \"ROUTE\", \"GET\", \"SEND\"]");
    assert_string_equal(test_json(test_illiac("machine mp1 --pes 1024 --json"), "machine.network"),
                        "\"mp1:1024\"");
    result = test_illiac("machine");
    assert_contains(result->out, "bsp          16       2048     17  crossbar:16");
    assert_contains(result->out, "N  64 PEs, seen as 8 × 8");
    assert_contains(test_illiac("machine bsp --net ring")->out, "R  ring:16\n");
    assert_int_equal(test_illiac("machine cray")->status, 2);
}

static void examples_are_listed_and_copied_but_replace_nothing(void **state)
{
    (void)state;
    assert_contains(test_illiac("examples")->out, "matrix_add ");
    assert_string_equal(test_illiac("examples matrix_add")->out, "Wrote matrix_add.asm\n");
    assert_int_equal(
        test_shell("cmp matrix_add.asm \"$ILLIAC_ROOT/programs/matrix_add.asm\"")->status, 0);
    assert_contains(test_illiac("examples matrix_add.asm")->err, "exists already");
    assert_contains(test_illiac("examples matrix_ad")->err, "did you mean matrix_add?");
    assert_contains(test_illiac("examples zzz")->err, "lists them");
    assert_int_equal(
        test_shell("\"$ILLIAC\" examples a.csv -o - | cmp - \"$ILLIAC_ROOT/programs/data/a.csv\"")
            ->status,
        0);
    assert_string_equal(test_json(test_illiac("examples --json"), "labs.2.name"), "\"3-sum\"");
    assert_contains(test_json(test_illiac("examples lab3 -o - --json"), "sources"), "starter.asm");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_usage_is_refused_with_a_hint),
        cmocka_unit_test(every_command_has_help_with_an_example),
        cmocka_unit_test(image_runs_like_its_source),
        cmocka_unit_test(listing_sets_code_beside_source),
        cmocka_unit_test(image_never_replaces_a_source),
        cmocka_unit_test(machine_gives_the_five_tuple),
        cmocka_unit_test(examples_are_listed_and_copied_but_replace_nothing),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
