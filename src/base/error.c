#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/unicode.h"

void i4_error_set(struct i4_error *error, enum i4_error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof error->message)
        error->message[i4_utf8_floor(error->message, sizeof error->message - 2)] = '\0';
    error->kind = kind;
}

void i4_error_prefix(struct i4_error *error, const char *format, ...)
{
    const struct i4_error cause = *error;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof place)
        place[i4_utf8_floor(place, sizeof place - 2)] = '\0';
    i4_error_set(error, cause.kind, "%s: %s", place, cause.message);
}
