/* Errors, warnings and notes about places in a user's files. */
#ifndef I4_BASE_DIAGNOSTICS_H
#define I4_BASE_DIAGNOSTICS_H

#include "base/arena.h"
#include "base/text.h"

enum i4_severity { I4_SEVERITY_ERROR, I4_SEVERITY_WARNING, I4_SEVERITY_NOTE };

/* Lines and columns count from 1, columns in characters; 0 is "not known". */
struct i4_location {
    const char *file;
    uint32_t line;
    uint32_t column;
    uint32_t span;    /* characters to underline */
    const char *text; /* the line, ended by a newline or NUL; may be NULL */
};

/* Its strings are printable UTF-8, owned by the list. */
struct i4_diagnostic {
    enum i4_severity severity;
    const char *file;
    uint32_t line;
    uint32_t column;
    uint32_t span;
    const char *message;
    const char *excerpt; /* the line, shortened if long, or NULL */
    const char *caret;   /* what to print beneath it, or NULL */
};

/* A zeroed list is empty. `failed` is set if memory ran out and an item was lost. */
struct i4_diagnostics {
    struct i4_diagnostic *items;
    size_t count;
    size_t capacity;
    size_t errors;
    bool failed;
    struct i4_arena arena;
};

void i4_diagnostics_add(struct i4_diagnostics *list, enum i4_severity severity,
                        struct i4_location location, const char *format, ...) I4_PRINTF(4, 5);
void i4_diagnostics_vadd(struct i4_diagnostics *list, enum i4_severity severity,
                         struct i4_location location, const char *format, va_list arguments)
    I4_PRINTF(4, 0);

/* Keeps the first `count`. The strings of the others last as long as the list. */
void i4_diagnostics_truncate(struct i4_diagnostics *list, size_t count);
void i4_diagnostics_free(struct i4_diagnostics *list);

const char *i4_severity_name(enum i4_severity severity);

/* Adds "file:line:column: error: message", the line and a caret; with ANSI colours if asked. */
void i4_diagnostic_format(const struct i4_diagnostic *diagnostic, bool colour, struct i4_text *out);

#endif
