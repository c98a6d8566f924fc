/* What the tests share. */
#ifndef I4_TESTS_TEST_H
#define I4_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

#include "data/place.h"
#include "setup/setup.h"

/* A failed assertion jumps out of the test, which cmocka does not tell the analyser. */
#define require(condition) ((condition) ? (void)0 : test_fail_at(#condition, __FILE__, __LINE__))
_Noreturn void test_fail_at(const char *what, const char *file, int line);

#define assert_contains(text, part) test_contains_at(text, part, __FILE__, __LINE__)
void test_contains_at(const char *text, const char *part, const char *file, int line);

/* ---- Programs, through the library ---- */

struct test_program {
    struct i4_setup setup;
    struct i4_diagnostics diagnostics;
    struct i4_error error;
    struct i4_program *program; /* NULL if it did not assemble */
    struct i4_machine *machine; /* NULL if it did not start */
    enum i4_stop stop;
};

/* `options` are pairs for i4_setup_set, such as "pes=8 engine=plain cost=hop=0". */
struct test_program test_assemble(const char *source, const char *options);

/* These two fail the test unless the program assembles and starts. */
struct test_program test_start(const char *source, const char *options);
struct test_program test_run(const char *source, const char *options);

void test_close(struct test_program *program);

uint64_t test_word(const struct test_program *program, const char *place, size_t index);
double test_float(const struct test_program *program, const char *place, size_t index);

/* The values of a place with spaces between them. It lasts until the next call. */
const char *test_dump(const struct test_program *program, const char *place);

/* ---- Commands, through the shell ---- */

/* It lasts until the next command. */
struct test_result {
    int status;
    const char *out;
    const char *err;
    json_t *json; /* of the last line of `out`, or NULL */
};

/* A group's setup and teardown: the tests run in a new, empty folder. */
int test_enter_scratch(void **state);
int test_leave_scratch(void **state);

/* Runs a shell command, in which $ILLIAC is the program and $ILLIAC_ROOT the source tree. */
const struct test_result *test_shell(const char *format, ...) I4_PRINTF(1, 2);

/* Runs "$ILLIAC" with these arguments. */
#define test_illiac(...) test_shell("\"$ILLIAC\" " __VA_ARGS__)

/* A member of the result's JSON, such as "stats.steps" or "points.0.hops", written as JSON; or
 * "missing". It lasts until the next call. */
const char *test_json(const struct test_result *result, const char *path);
double test_json_number(const struct test_result *result, const char *path);

void test_write(const char *path, const char *text);

/* These last until the next call. */
const char *test_read(const char *path);
const char *test_source_path(const char *relative);

#endif
