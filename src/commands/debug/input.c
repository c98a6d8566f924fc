#include "commands/debug/input.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* Unlike read, poll is never resumed after a signal, so Ctrl-C ends the wait. */
static enum i4_line_read fill(struct i4_line_input *input)
{
    if (input->next < input->end)
        return I4_READ_LINE;
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1) < 0)
        return errno == EINTR ? I4_READ_INTERRUPTED : I4_READ_FAILED;
    const ssize_t count = read(STDIN_FILENO, input->bytes, sizeof input->bytes);
    if (count <= 0)
        return count == 0 || errno == EBADF ? I4_READ_END : I4_READ_FAILED;
    input->next = 0;
    input->end = (size_t)count;
    return I4_READ_LINE;
}

bool i4_input_is_wide(struct i4_line_input *input)
{
    return fill(input) == I4_READ_LINE && input->end >= 2 &&
           (memcmp(input->bytes, "\xFF\xFE", 2) == 0 || memcmp(input->bytes, "\xFE\xFF", 2) == 0);
}

enum i4_line_read i4_input_read(struct i4_line_input *input, bool whole, size_t limit,
                                struct i4_text *line)
{
    for (size_t passed = 0;;) {
        const enum i4_line_read outcome = fill(input);
        if (outcome != I4_READ_LINE)
            return outcome == I4_READ_END && line->length > 0 ? I4_READ_LINE : outcome;
        const char *start = input->bytes + input->next;
        const char *newline = whole ? NULL : memchr(start, '\n', input->end - input->next);
        const size_t length = newline ? (size_t)(newline - start) : input->end - input->next;
        const size_t room = limit + 1 - line->length;
        i4_text_append(line, start, I4_MIN(length, room));
        input->next += length + (newline != NULL);
        passed += length;
        if (passed > I4_MAX_SCRIPT)
            return I4_READ_ENDLESS;
        if (newline || line->failed)
            return I4_READ_LINE;
    }
}
