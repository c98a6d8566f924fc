#include "commands/debug/input.h"

#include "base/number.h"

enum { PIECE = 4096 };

static bool refill(struct i4_line_reader *reader, struct i4_error *error)
{
    struct i4_text *bytes = &reader->bytes;
    i4_text_truncate(bytes, 0);
    reader->next = 0;
    if (!i4_input_read(&reader->input, PIECE, bytes, error))
        return false;
    reader->has_ended = bytes->length == 0;
    reader->is_whole |=
        !reader->has_started && bytes->length >= 2 &&
        (!memcmp(bytes->bytes, "\xFF\xFE", 2) || !memcmp(bytes->bytes, "\xFE\xFF", 2));
    reader->has_started = true;
    return true;
}

bool i4_line_reader_next(struct i4_line_reader *reader, size_t limit, struct i4_text *line,
                         struct i4_error *error)
{
    for (size_t passed = 0; passed <= I4_MAX_SCRIPT;) {
        if (reader->next == reader->bytes.length && !refill(reader, error))
            return false;
        const char *start = reader->bytes.bytes + reader->next;
        const size_t left = reader->bytes.length - reader->next;
        const char *newline = reader->is_whole ? NULL : memchr(start, '\n', left);
        const size_t length = newline ? (size_t)(newline - start) : left;
        const size_t room = reader->is_whole ? length : limit + 1 - line->length;
        i4_text_append(line, start, I4_MIN(length, room));
        reader->next += length + (newline != NULL);
        passed += length;
        if (newline || reader->has_ended || line->failed)
            return true;
    }
    return i4_fail(error, "cannot read the commands: %s runs past the limit of %d MB",
                   reader->is_whole ? "the input" : "a line", I4_MAX_SCRIPT >> 20);
}
