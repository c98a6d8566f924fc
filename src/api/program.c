/* The functions of illiac.h that run one program and reach its words. */
#include <stdlib.h>

#include "api/session.h"
#include "data/place.h"

void i4_session_close_program(struct i4_session *session)
{
    i4_machine_free(session->machine);
    i4_program_free(session->program);
    i4_text_free(&session->messages);
    session->machine = NULL;
    session->program = NULL;
}

bool i4_session_set(struct i4_session *session, const char *option, const char *value,
                    struct i4_error *error)
{
    struct i4_scope scope;
    i4_session_enter(session, &scope);
    const bool good = i4_setup_set(&session->setup, option, value ? value : "", error);
    i4_scope_leave(&scope);
    return good;
}

/* Takes over the diagnostics, and leaves the scope. */
static bool start(struct i4_session *session, const struct i4_scope *scope,
                  struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    if (session->program)
        session->machine = i4_setup_machine(&session->setup, session->program, diagnostics, error);
    for (size_t i = 0; i < diagnostics->count; i++)
        i4_diagnostic_format(&diagnostics->items[i], false, &session->messages);
    i4_diagnostics_free(diagnostics);
    i4_scope_leave(scope);
    if (!session->messages.failed)
        return session->machine != NULL;
    i4_session_close_program(session);
    return i4_fail_memory(error);
}

bool i4_session_open(struct i4_session *session, const char *path, struct i4_error *error)
{
    struct i4_diagnostics diagnostics = {0};
    struct i4_scope scope;
    i4_session_enter(session, &scope);
    i4_session_close_program(session);
    session->program = i4_setup_program(&session->setup, path, &diagnostics, error);
    return start(session, &scope, &diagnostics, error);
}

bool i4_session_open_bytes(struct i4_session *session, const char *name, const void *bytes,
                           size_t size, struct i4_error *error)
{
    struct i4_diagnostics diagnostics = {0};
    struct i4_scope scope;
    struct i4_text contents = {0};
    i4_session_enter(session, &scope);
    i4_session_close_program(session);
    i4_text_append(&contents, bytes, size);
    if (contents.failed)
        i4_fail_memory(error);
    else
        session->program =
            i4_setup_program_from(&session->setup, name, &contents, &diagnostics, error);
    i4_text_free(&contents);
    return start(session, &scope, &diagnostics, error);
}

const char *i4_session_messages(const struct i4_session *session)
{
    return i4_text_string(&session->messages);
}

enum i4_stop i4_session_run(struct i4_session *session, uint64_t steps)
{
    struct i4_scope scope;
    if (!session->machine)
        return I4_STOP_HALT;
    i4_session_enter(session, &scope);
    session->machine->interrupt = i4_catch_interrupt();
    const enum i4_stop stop = i4_machine_run(session->machine, steps);
    i4_scope_leave(&scope);
    return stop;
}

static bool find_place(const struct i4_session *session, const char *text, struct i4_place *place,
                       struct i4_error *error)
{
    return session->machine ? i4_place_parse(session->machine, text, place, error)
                            : i4_fail(error, "no program is open");
}

bool i4_session_read(const struct i4_session *session, const char *place, void *words, size_t room,
                     size_t *count, struct i4_error *error)
{
    struct i4_place found;
    if (!find_place(session, place, &found, error))
        return false;
    for (size_t i = 0; i < found.words && i < room; i++) {
        const uint64_t word = i4_place_get(session->machine, &found, i);
        memcpy((char *)words + i * sizeof word, &word, sizeof word);
    }
    if (count)
        *count = found.words;
    return true;
}

bool i4_session_write(struct i4_session *session, const char *place, const void *words,
                      size_t count, struct i4_error *error)
{
    struct i4_place found;
    if (!find_place(session, place, &found, error))
        return false;
    /* The caller's words may be doubles, which C does not let us read as integers in place. */
    uint64_t *copy = calloc(count + 1, sizeof *copy);
    if (!copy)
        return i4_fail_memory(error);
    if (count > 0)
        memcpy(copy, words, count * sizeof *copy);
    const bool filled = i4_place_fill(session->machine, &found, copy, count, error);
    free(copy);
    return filled;
}

struct i4_stats i4_session_stats(const struct i4_session *session)
{
    return session->machine ? i4_machine_stats(session->machine) : (struct i4_stats){0};
}

const char *i4_session_output(const struct i4_session *session)
{
    return session->machine ? i4_text_string(&session->machine->output) : "";
}

const char *i4_session_fault(const struct i4_session *session)
{
    const struct i4_machine *machine = session->machine;
    return machine && machine->control.status == I4_FAULTED ? machine->fault.message : NULL;
}

uint32_t i4_session_line(const struct i4_session *session)
{
    const struct i4_machine *machine = session->machine;
    if (!machine || machine->control.pc >= session->program->length)
        return 0;
    return session->program->origins[machine->control.pc].outer_line;
}
