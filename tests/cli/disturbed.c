/* Results survive a closed pipe and a signal, and nothing is left half written. */
#include "base/array.h"
#include "support/test.h"

static const char *const signals[] = {"INT", "TERM", "HUP"};

static int set_up(void **state)
{
    const int failed = test_enter_scratch(state);
    test_write("wide.asm", "LDA $PE\nSTA X\n");
    test_write("endless.asm", "X: IBLK 1\nLDA =7\nSTA X\nL: JUMP L\n");
    return failed;
}

/* `true` has long gone before the command has filled the pipe. */
static void a_closed_pipe_loses_no_file(void **state)
{
    static const char *const commands[] = {
        "run wide.asm --pes 65536 --dump X --save X=out.csv",
        "run wide.asm --pes 65536 --dump X --save X=out.csv --json",
        "run wide.asm --pes 65536 --save X=- --save X=out.csv",
        "debug wide.asm --pes 65536 --batch --dump X --save X=out.csv",
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(commands); i++) {
        const struct test_result *r = test_shell("rm -f out.csv; { \"$ILLIAC\" %s; echo $? "
                                                 ">status; } | true; cat status; wc -l <out.csv",
                                                 commands[i]);
        assert_string_equal(r->out, "0\n256\n");
        assert_null(strstr(r->err, "error"));
    }
}

static void a_trace_to_a_closed_pipe_stops_unless_there_is_a_file_to_save(void **state)
{
    (void)state;
    const struct test_result *r = test_shell("{ \"$ILLIAC\" run endless.asm --trace --max-steps 0; "
                                             "echo $? >status; } | true; cat status");
    assert_string_equal(r->out, "141\n");
    assert_string_equal(r->err, "");
    r = test_shell("{ \"$ILLIAC\" run endless.asm --pes 1 --trace --max-steps 50000 --save "
                   "X=x.csv; echo $? >status; } | true; cat status x.csv");
    assert_string_equal(r->out, "5\n7\n");
}

/* The trace shows that the run has begun. */
static void each_signal_stops_a_run_and_saves_what_it_has(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(signals); i++) {
        const struct test_result *r = test_shell(
            "rm -f x.csv trace; env --default-signal \"$ILLIAC\" run endless.asm --pes 1 "
            "--max-steps 0 --trace --save X=x.csv >trace &\n"
            "until [ -s trace ]; do sleep 0.01; done; kill -%s $!; wait $!; echo $?; cat x.csv",
            signals[i]);
        assert_string_equal(r->out, "130\n7\n");
    }
}

static void a_signal_during_a_long_save_keeps_the_old_file_and_leaves_no_other(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(signals); i++) {
        const struct test_result *r =
            test_shell("rm -rf d; mkdir d; echo old >d/x.csv\n"
                       "env --default-signal \"$ILLIAC\" run wide.asm --pes 65536 --save "
                       "0:2000=d/x.csv --save X=d/y.csv >/dev/null &\n"
                       "until ls -A d | grep -q tmp; do sleep 0.01; done; kill -%s $!; wait $!; "
                       "echo $?; ls -A d; head -c 9 d/x.csv",
                       signals[i]);
        assert_string_equal(r->out, "130\nx.csv\nold\n");
        assert_contains(r->err, "interrupted: did not write d/x.csv");
    }
}

/* The program never ends, so a late check would never come. */
static void outputs_are_checked_before_the_work(void **state)
{
    static const char *const commands[] = {
        "run endless.asm --max-steps 0 --save X=none/x.csv",
        "run endless.asm --max-steps 0 --save X=.",
        "run endless.asm --max-steps 0 --save X=wide.asm/x.csv",
        "run endless.asm --max-steps 0 --sweep pes=1 --plot none/x.svg",
        "net sim mesh:32x32 --cycles 100000000 --csv none/x.csv",
    };
    (void)state;
    for (size_t i = 0; i < I4_COUNT(commands); i++) {
        const struct test_result *r = test_illiac("%s", commands[i]);
        assert_contains(r->err, "cannot write");
        assert_int_equal(r->status, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_closed_pipe_loses_no_file),
        cmocka_unit_test(a_trace_to_a_closed_pipe_stops_unless_there_is_a_file_to_save),
        cmocka_unit_test(each_signal_stops_a_run_and_saves_what_it_has),
        cmocka_unit_test(a_signal_during_a_long_save_keeps_the_old_file_and_leaves_no_other),
        cmocka_unit_test(outputs_are_checked_before_the_work),
    };
    return cmocka_run_group_tests(tests, set_up, test_leave_scratch);
}
