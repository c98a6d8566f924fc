/* Lines of commands from standard input: plainly, or through the line editor. */
#ifndef I4_CLI_DEBUG_INPUT_H
#define I4_CLI_DEBUG_INPUT_H

#include "debug/console.h"

#define CLI_PROMPT "(illiac) "

enum { CLI_MAX_SCRIPT = 64 << 20 };

enum cli_read {
    CLI_READ_LINE,
    CLI_READ_END,
    CLI_READ_INTERRUPTED,
    CLI_READ_FAILED,
    CLI_READ_ENDLESS
};

/* A zeroed one is ready. */
struct cli_input {
    char bytes[4096];
    size_t next;
    size_t end;
};

/* Whether the input is UTF-16, which cannot be cut into lines before it is decoded. It waits for
 * the first bytes, and leaves them to be read. */
bool cli_input_is_wide(struct cli_input *input);

/* Adds the bytes up to a newline, which is dropped, or else up to the end. It keeps no more than
 * one byte past `limit`, and gives CLI_READ_ENDLESS past CLI_MAX_SCRIPT. After CLI_READ_FAILED,
 * errno says why. */
enum cli_read cli_input_read(struct cli_input *input, bool whole, size_t limit,
                             struct i4_text *line);

struct cli_editor;

/* For a terminal. Borrows the console, for completion. Returns NULL if libedit cannot be had. */
struct cli_editor *cli_editor_new(const struct i4_console *console);
void cli_editor_free(struct cli_editor *editor);

/* Prompts, and adds the line that the user gives. */
enum cli_read cli_editor_read(struct cli_editor *editor, struct i4_text *line);

#endif
