/* A growing run of bytes, kept NUL-terminated. A zeroed one is empty. Running out of memory sets
 * `failed` and makes later additions do nothing, so a writer checks once, at the end. */
#ifndef I4_BASE_TEXT_H
#define I4_BASE_TEXT_H

#include <stdarg.h>

#include "base/error.h"

struct i4_text {
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed;
};

void i4_text_append(struct i4_text *text, const void *bytes, size_t length);
void i4_text_add(struct i4_text *text, const char *string);
void i4_text_printf(struct i4_text *text, const char *format, ...) I4_PRINTF(2, 3);
void i4_text_vprintf(struct i4_text *text, const char *format, va_list arguments) I4_PRINTF(2, 0);
void i4_text_repeat(struct i4_text *text, char byte, size_t count);

/* Adds a user's text so that it stays text on a terminal, in JSON or in XML: control characters
 * other than tab and newline, direction overrides and broken UTF-8 become U+FFFD. */
void i4_text_add_printable(struct i4_text *text, const char *bytes, size_t length);

/* Adds `string`, then spaces up to `width` terminal columns. */
void i4_text_add_padded(struct i4_text *text, const char *string, size_t width);

/* Never NULL. */
const char *i4_text_string(const struct i4_text *text);

void i4_text_truncate(struct i4_text *text, size_t length);
void i4_text_free(struct i4_text *text);

#endif
