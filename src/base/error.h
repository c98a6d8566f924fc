/* Filling in a struct i4_error. */
#ifndef I4_BASE_ERROR_H
#define I4_BASE_ERROR_H

#include "illiac.h"

#define I4_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

/* A message that is too long is cut at a character's edge. */
void i4_error_set(struct i4_error *error, enum i4_error_kind kind, const char *format, ...)
    I4_PRINTF(3, 4);

/* Puts the place in front of the cause: "PLACE: message". */
void i4_error_prefix(struct i4_error *error, const char *format, ...) I4_PRINTF(2, 3);

static inline bool i4_failure(void)
{
    return false;
}

/* Both give false, for `return i4_fail(error, …)`. They are macros so that analysers see it. */
#define i4_fail(error, ...) (i4_error_set(error, I4_ERROR_INPUT, __VA_ARGS__), i4_failure())
#define i4_fail_memory(error) (i4_error_set(error, I4_ERROR_MEMORY, "out of memory"), i4_failure())

#endif
