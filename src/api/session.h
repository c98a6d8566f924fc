/* The session behind illiac.h, and two more calls for front ends that draw. */
#ifndef I4_API_SESSION_H
#define I4_API_SESSION_H

#include "commands/request.h"
#include "debug/debugger.h"
#include "setup/setup.h"

struct i4_session {
    struct i4_client client;
    struct i4_store files;
    struct i4_call_flags flags;

    /* The last request. */
    struct i4_request request;
    struct i4_arena words;
    struct i4_printed printed;
    struct i4_store written;
    struct i4_answer answer;
    struct i4_text completions;

    /* The program of i4_session_open. */
    struct i4_setup setup;
    struct i4_text messages;
    struct i4_program *program;
    struct i4_machine *machine;
};

/* Begins a public call; i4_scope_leave ends it. */
void i4_session_enter(struct i4_session *session, struct i4_scope *scope);

void i4_session_close_program(struct i4_session *session);

/* As i4_session_request, for a command of the front end's own. `path` is "illiac view". */
const struct i4_answer *i4_session_dispatch(struct i4_session *session,
                                            const struct i4_command *command, const char *path,
                                            const char *const *words, size_t count);

/* The open debugger, or NULL. */
struct i4_debugger *i4_session_debugger(const struct i4_session *session);

#endif
