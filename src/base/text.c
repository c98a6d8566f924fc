#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/unicode.h"

/* Lengthens the text and returns the new part, or NULL. */
static char *extend(struct i4_text *text, size_t length)
{
    if (text->failed || !I4_RESERVE(text->bytes, text->capacity, text->length + length + 1)) {
        text->failed = true;
        return NULL;
    }
    char *added = text->bytes + text->length;
    text->length += length;
    text->bytes[text->length] = '\0';
    return added;
}

void i4_text_append(struct i4_text *text, const void *bytes, size_t length)
{
    char *added = extend(text, length);
    if (added && length)
        memcpy(added, bytes, length);
}

void i4_text_add(struct i4_text *text, const char *string)
{
    i4_text_append(text, string, strlen(string));
}

void i4_text_vprintf(struct i4_text *text, const char *format, va_list arguments)
{
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(brief, sizeof brief, format, arguments);
    if (length < 0) {
        text->failed = true;
    } else if ((size_t)length < sizeof brief) {
        i4_text_append(text, brief, (size_t)length);
    } else {
        char *added = extend(text, (size_t)length);
        if (added)
            vsnprintf(added, (size_t)length + 1, format, again);
    }
    va_end(again);
}

void i4_text_printf(struct i4_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    i4_text_vprintf(text, format, arguments);
    va_end(arguments);
}

void i4_text_repeat(struct i4_text *text, char byte, size_t count)
{
    char *added = extend(text, count);
    if (added)
        memset(added, byte, count);
}

void i4_text_add_printable(struct i4_text *text, const char *bytes, size_t length)
{
    size_t clean = 0;
    for (size_t at = 0; at < length;) {
        const size_t start = at;
        if (i4_char_is_printable(i4_utf8_next(bytes, length, &at)))
            continue;
        i4_text_append(text, bytes + clean, start - clean);
        i4_text_add(text, "\xEF\xBF\xBD");
        clean = at;
    }
    i4_text_append(text, bytes + clean, length - clean);
}

void i4_text_add_padded(struct i4_text *text, const char *string, size_t width)
{
    const size_t used = i4_utf8_width(string, strlen(string));
    i4_text_add(text, string);
    if (used < width)
        i4_text_repeat(text, ' ', width - used);
}

const char *i4_text_string(const struct i4_text *text)
{
    return text->bytes ? text->bytes : "";
}

void i4_text_truncate(struct i4_text *text, size_t length)
{
    if (length < text->length) {
        text->length = length;
        text->bytes[length] = '\0';
    }
}

void i4_text_free(struct i4_text *text)
{
    free(text->bytes);
    *text = (struct i4_text){0};
}
