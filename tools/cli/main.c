/* illiac: hands its command line to the library, and reads the debugger's commands. */
#include "cli/editor.h"
#include "cli/launch.h"
#include "cli/terminal.h"

static const struct i4_answer *converse(struct i4_session *session, const struct i4_answer *answer,
                                        bool is_json)
{
    struct editor *editor = is_json || !terminal_is_screen() ? NULL : editor_new(session);
    while (answer->is_open) {
        const char *line = NULL;
        if (!terminal_is_ending())
            line = editor ? editor_read(editor) : terminal_read_line(!is_json);
        if (line || !terminal_was_interrupted() || terminal_is_ending())
            answer = i4_session_debug(session, line);
    }
    editor_free(editor);
    return answer;
}

int main(int argc, char **argv)
{
    const int failure = launch_view_if_named(argc, argv);
    if (failure)
        return failure;
    struct i4_session *session = terminal_open();
    const struct i4_answer *answer =
        i4_session_request(session, (const char *const *)argv + 1, (size_t)argc - 1);
    if (answer->is_open)
        answer = converse(session, answer, has_word(argc, argv, "--json"));
    return terminal_close(answer->status);
}
