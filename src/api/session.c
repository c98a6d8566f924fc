/* The functions of illiac.h that make requests. */
#include "api/session.h"

#include <stdlib.h>

#include "commands/debug/debug.h"

const char *i4_version(void)
{
    return I4_VERSION;
}

struct i4_session *i4_session_new(void)
{
    return calloc(1, sizeof(struct i4_session));
}

static void close_request(struct i4_session *session)
{
    i4_request_free(&session->request);
    i4_arena_free(&session->words);
}

static void clear_answer(struct i4_session *session)
{
    i4_text_free(&session->printed.json);
    i4_text_free(&session->printed.text);
    i4_text_free(&session->printed.messages);
    i4_store_free(&session->written);
    session->flags.lost_memory = false;
}

void i4_session_free(struct i4_session *session)
{
    if (!session)
        return;
    close_request(session);
    clear_answer(session);
    i4_session_close_program(session);
    i4_setup_free(&session->setup);
    i4_store_free(&session->files);
    i4_text_free(&session->completions);
    free(session);
}

void i4_session_connect(struct i4_session *session, const struct i4_client *client)
{
    session->client = *client;
}

bool i4_session_add_file(struct i4_session *session, const char *path, const void *bytes,
                         size_t size, struct i4_error *error)
{
    struct i4_text contents = {0};
    if (bytes)
        i4_text_append(&contents, bytes, size);
    return i4_store_put(&session->files, path, bytes ? &contents : NULL) || i4_fail_memory(error);
}

bool i4_session_cancel(struct i4_session *session)
{
    session->flags.cancelled = true;
    return session->flags.is_watched;
}

void i4_session_enter(struct i4_session *session, struct i4_scope *scope)
{
    session->flags.cancelled = false;
    session->flags.is_watched = session->request.is_open;
    *scope = (struct i4_scope){
        .client = &session->client,
        .flags = &session->flags,
        .files = &session->files,
        .no_disk = session->client.flags & I4_NO_DISK,
        .written = &session->written,
        .write_output = i4_request_print_file,
        .output_context = &session->request,
    };
    i4_scope_enter(scope);
}

static const struct i4_answer *conclude(struct i4_session *session, enum i4_exit status)
{
    const struct i4_printed *printed = &session->printed;
    const bool is_open = session->request.is_open;
    if (!is_open) {
        status = i4_request_finish(&session->request, status);
        close_request(session);
    }
    const bool is_cut = printed->json.failed || printed->text.failed || printed->messages.failed;
    session->answer = (struct i4_answer){
        .status = (int)status,
        .is_open = is_open,
        .json = is_cut ? I4_OUT_OF_MEMORY_JSON : i4_text_string(&printed->json),
        .text = i4_text_string(&printed->text),
        .messages = is_cut ? I4_OUT_OF_MEMORY_MESSAGE : i4_text_string(&printed->messages),
        .files = session->written.items,
        .file_count = session->written.count,
    };
    return &session->answer;
}

/* An open request outlives the caller's words. NULL when out of memory. */
static const char *const *copy_words(struct i4_arena *arena, const char *const *words, size_t count)
{
    const char **copy = i4_arena_alloc(arena, (count + 1) * sizeof *copy);
    for (size_t i = 0; copy && i < count; i++)
        if (!(copy[i] = i4_arena_copy(arena, words[i], strlen(words[i]))))
            return NULL;
    return copy;
}

const struct i4_answer *i4_session_dispatch(struct i4_session *session,
                                            const struct i4_command *command, const char *path,
                                            const char *const *words, size_t count)
{
    struct i4_request *request = &session->request;
    struct i4_scope scope;
    close_request(session);
    const char *const *copy = copy_words(&session->words, words, count);
    *request = (struct i4_request){
        .command = command, .client = &session->client, .printed = &session->printed};
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        request->json |= strcmp(words[i], "--json") == 0;
    clear_answer(session);
    i4_session_enter(session, &scope);
    request->answer = json_object();
    request->out.failed = !copy || !request->answer;
    conclude(session, request->out.failed ? I4_EXIT_REFUSED
                                          : i4_request_dispatch(request, path, copy, count));
    i4_scope_leave(&scope);
    return &session->answer;
}

const struct i4_answer *i4_session_request(struct i4_session *session, const char *const *words,
                                           size_t count)
{
    return i4_session_dispatch(session, &i4_root_command, i4_root_command.name, words, count);
}

const struct i4_answer *i4_session_debug(struct i4_session *session, const char *line)
{
    struct i4_request *request = &session->request;
    struct i4_scope scope;
    clear_answer(session);
    i4_session_enter(session, &scope);
    if (request->is_open) {
        conclude(session, request->command->resume(request, line));
    } else {
        *request = (struct i4_request){
            .client = &session->client, .printed = &session->printed, .answer = json_object()};
        conclude(session, i4_refuse(request, "no debugger is open; request 'debug FILE' first"));
    }
    i4_scope_leave(&scope);
    return &session->answer;
}

const char *i4_session_complete(struct i4_session *session, const char *typed, size_t *start)
{
    const struct i4_console *console = i4_debug_console(&session->request);
    struct i4_text words = {0};
    i4_text_free(&session->completions);
    *start = console ? i4_console_complete(console, typed, &words) : 0;
    i4_text_add_printable(&session->completions, i4_text_string(&words), words.length);
    const bool failed = words.failed || session->completions.failed;
    i4_text_free(&words);
    return failed ? "" : i4_text_string(&session->completions);
}

struct i4_debugger *i4_session_debugger(const struct i4_session *session)
{
    const struct i4_console *console = i4_debug_console(&session->request);
    return console ? console->debugger : NULL;
}
