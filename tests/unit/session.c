/* illiac.h, as a client sees it. */
#include "support/test.h"

static bool open_text(struct i4_session *session, const char *text, struct i4_error *error)
{
    return i4_session_open_bytes(session, "a.asm", text, strlen(text), error);
}

static void session_runs_a_program_on_the_callers_data(void **state)
{
    (void)state;
    const double a[3] = {1.5, 2, -3};
    double c[4] = {0};
    size_t count = 0;
    struct i4_error error;
    struct i4_session *session = i4_session_new();
    require(session && i4_session_set(session, "pes", "4", &error) &&
            i4_session_set(session, "place", "A", &error));
    assert_true(open_text(session, "LDA A\nADRN A\nSTA A+1\nPRINT \"done\"", &error));
    assert_true(i4_session_write(session, "A", a, 3, &error));
    assert_int_equal(i4_session_run(session, 2), I4_STOP_BUDGET);
    assert_int_equal(i4_session_line(session), 3);
    assert_int_equal(i4_session_run(session, 100), I4_STOP_HALT);
    assert_true(i4_session_read(session, "A+1", c, 2, &count, &error));
    assert_true(count == 4 && c[0] == 3 && c[1] == 4 && c[2] == 0);
    assert_int_equal(i4_session_stats(session).clocks, 23);
    assert_string_equal(i4_session_output(session), "done\n");
    assert_int_equal(i4_session_line(session), 0);
    assert_null(i4_session_fault(session));
    assert_false(i4_session_write(session, "ACAR0", a, 2, &error));
    assert_string_equal(error.message, "there are 2 values, but room for 1");
    i4_session_free(session);
}

static void session_reports_errors_and_faults(void **state)
{
    (void)state;
    struct i4_error error;
    struct i4_session *session = i4_session_new();
    require(session);
    assert_false(open_text(session, "ADNR =1", &error));
    assert_int_equal(error.kind, I4_ERROR_SOURCE);
    assert_contains(i4_session_messages(session), "a.asm:1:1: error: unknown instruction 'ADNR'");
    assert_false(i4_session_read(session, "RGA", NULL, 0, NULL, &error));
    assert_string_equal(error.message, "no program is open");
    assert_int_equal(i4_session_stats(session).steps, 0);
    assert_true(open_text(session, "NOP\nDIV =0", &error));
    assert_int_equal(i4_session_run(session, 100), I4_STOP_FAULT);
    assert_string_equal(i4_session_fault(session), "PE 0 divides by zero");
    assert_int_equal(i4_session_line(session), 2);
    assert_true(i4_session_open(session, test_source_path("tests/images/version1.img"), &error));
    assert_string_equal(i4_session_messages(session), "");
    assert_string_equal(i4_version(), I4_VERSION);
    i4_session_free(session);
    i4_session_free(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(session_runs_a_program_on_the_callers_data),
        cmocka_unit_test(session_reports_errors_and_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
