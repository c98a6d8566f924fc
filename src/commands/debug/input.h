/* Lines of debugger commands from standard input. Each is given as soon as it has arrived, since
 * the sender may be waiting for the answer. */
#ifndef I4_COMMANDS_DEBUG_INPUT_H
#define I4_COMMANDS_DEBUG_INPUT_H

#include "base/file.h"

enum { I4_MAX_SCRIPT = 64 << 20 };

/* Zero it and open `input`. The caller frees `bytes`. */
struct i4_line_reader {
    struct i4_input input;
    struct i4_text bytes;
    size_t next;
    bool has_started;
    bool has_ended;
    bool is_whole; /* the input is UTF-16, which cannot be cut into lines before it is decoded */
};

/* Adds the bytes up to a newline, which is dropped; or, if `is_whole`, all of them. Of a line it
 * keeps at most one byte past `limit`. More than I4_MAX_SCRIPT bytes at once is an error. */
bool i4_line_reader_next(struct i4_line_reader *reader, size_t limit, struct i4_text *line,
                         struct i4_error *error);

#endif
