/* Lines of commands from standard input: plainly, or through the line editor. */
#ifndef I4_COMMANDS_DEBUG_INPUT_H
#define I4_COMMANDS_DEBUG_INPUT_H

#include "debug/console.h"

#define I4_PROMPT "(illiac) "

enum { I4_MAX_SCRIPT = 64 << 20 };

enum i4_line_read {
    I4_READ_LINE,
    I4_READ_END,
    I4_READ_INTERRUPTED,
    I4_READ_FAILED,
    I4_READ_ENDLESS
};

/* A zeroed one is ready. */
struct i4_line_input {
    char bytes[4096];
    size_t next;
    size_t end;
};

/* Whether the input is UTF-16, which cannot be cut into lines before it is decoded. It waits for
 * the first bytes, and leaves them to be read. */
bool i4_input_is_wide(struct i4_line_input *input);

/* Adds the bytes up to a newline, which is dropped, or else up to the end. It keeps no more than
 * one byte past `limit`, and gives I4_READ_ENDLESS past I4_MAX_SCRIPT. After I4_READ_FAILED,
 * errno says why. */
enum i4_line_read i4_input_read(struct i4_line_input *input, bool whole, size_t limit,
                                struct i4_text *line);

struct i4_editor;

/* For a terminal. Borrows the console, for completion. Returns NULL if libedit cannot be had. */
struct i4_editor *i4_editor_new(const struct i4_console *console);
void i4_editor_free(struct i4_editor *editor);

/* Prompts, and adds the line that the user gives. */
enum i4_line_read i4_editor_read(struct i4_editor *editor, struct i4_text *line);

#endif
