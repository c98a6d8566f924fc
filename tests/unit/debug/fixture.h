/* A program under a console, for the tests of src/debug. */
#ifndef I4_TESTS_DEBUG_FIXTURE_H
#define I4_TESTS_DEBUG_FIXTURE_H

#include "debug/console.h"
#include "support/test.h"

struct fixture {
    struct test_program test;
    struct i4_machine *machine;
    struct i4_debugger *debugger;
    struct i4_console console;
};

static inline struct fixture fixture_open(const char *source, const char *settings,
                                          struct i4_history_options options)
{
    struct fixture fixture = {.test = test_start(source, settings)};
    fixture.machine = fixture.test.machine;
    fixture.debugger = i4_debugger_new(fixture.machine, UINT64_MAX, &options, &fixture.test.error);
    require(fixture.debugger);
    fixture.console.debugger = fixture.debugger;
    return fixture;
}

static inline void fixture_close(struct fixture *fixture)
{
    i4_console_free(&fixture->console);
    i4_debugger_free(fixture->debugger);
    test_close(&fixture->test);
}

/* Carries out a command that must be accepted, and gives the step that it ends at. */
static inline uint64_t fixture_do(struct fixture *fixture, const char *line)
{
    if (!i4_console_execute(&fixture->console, line, &fixture->test.error))
        test_fail_at(fixture->test.error.message, __FILE__, __LINE__);
    return fixture->machine->counters.steps;
}

/* The message with which a command is refused, or "accepted". */
static inline const char *fixture_refusal(struct fixture *fixture, const char *line)
{
    return i4_console_execute(&fixture->console, line, &fixture->test.error)
               ? "accepted"
               : fixture->test.error.message;
}

#endif
