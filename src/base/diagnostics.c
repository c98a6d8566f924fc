#include "base/diagnostics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/unicode.h"

enum { SHOWN_BEFORE = 100, SHOWN_AFTER = 100, LONGEST_MESSAGE = 1000 };

/* Moves the printable form of `text` into the list's arena. */
static const char *keep(struct i4_diagnostics *list, struct i4_text *text)
{
    struct i4_text clean = {0};
    i4_text_add_printable(&clean, i4_text_string(text), text->length);
    const char *copy = i4_arena_copy(&list->arena, clean.bytes, clean.length);
    list->failed |= !copy || text->failed || clean.failed;
    i4_text_free(&clean);
    i4_text_free(text);
    return copy ? copy : "";
}

/* Tabs are copied into the caret's line, so that it lines up whatever a tab's width. */
static void draw_line(const struct i4_location *at, struct i4_text *excerpt, struct i4_text *caret)
{
    /* A very long line is read only as far as it can be shown, at four bytes a character. */
    size_t length = 0;
    while (length / 4 <= (size_t)at->column + SHOWN_AFTER && at->text[length] &&
           at->text[length] != '\n')
        length++;
    const uint32_t first = at->column > SHOWN_BEFORE ? at->column - SHOWN_BEFORE : 1;
    size_t next = 0;
    if (first > 1) {
        i4_text_add(excerpt, "...");
        i4_text_add(caret, "   ");
    }
    for (uint32_t column = 1; next < length && column < at->column + SHOWN_AFTER; column++) {
        const char *character = at->text + next;
        i4_utf8_next(at->text, length, &next);
        const size_t size = (size_t)(at->text + next - character);
        const size_t width = i4_utf8_width(character, size);
        if (column < first)
            continue;
        i4_text_append(excerpt, character, size);
        if (column < at->column)
            i4_text_repeat(caret, *character == '\t' ? '\t' : ' ', width);
        else if (column == at->column || column - at->column < at->span)
            i4_text_repeat(caret, '~', width);
    }
    if (next < length)
        i4_text_add(excerpt, "...");
    char *underline = strchr(i4_text_string(caret), '~');
    if (underline)
        *underline = '^';
    else
        i4_text_add(caret, "^");
}

void i4_diagnostics_vadd(struct i4_diagnostics *list, enum i4_severity severity,
                         struct i4_location location, const char *format, va_list arguments)
{
    list->errors += severity == I4_SEVERITY_ERROR;
    if (!I4_RESERVE(list->items, list->capacity, list->count + 1)) {
        list->failed = true;
        return;
    }
    struct i4_diagnostic *added = &list->items[list->count++];
    *added = (struct i4_diagnostic){.severity = severity,
                                    .line = location.line,
                                    .column = location.column,
                                    .span = location.span};
    struct i4_text text = {0};
    i4_text_vprintf(&text, format, arguments);
    if (text.length > LONGEST_MESSAGE) {
        i4_text_truncate(&text, i4_utf8_floor(text.bytes, LONGEST_MESSAGE));
        i4_text_add(&text, "...");
    }
    added->message = keep(list, &text);
    i4_text_add(&text, location.file ? location.file : "");
    added->file = keep(list, &text);
    if (location.text) {
        struct i4_text caret = {0};
        draw_line(&location, &text, &caret);
        added->excerpt = keep(list, &text);
        added->caret = location.column ? keep(list, &caret) : NULL;
        i4_text_free(&caret);
    }
}

void i4_diagnostics_add(struct i4_diagnostics *list, enum i4_severity severity,
                        struct i4_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    i4_diagnostics_vadd(list, severity, location, format, arguments);
    va_end(arguments);
}

void i4_diagnostics_truncate(struct i4_diagnostics *list, size_t count)
{
    while (list->count > count)
        list->errors -= list->items[--list->count].severity == I4_SEVERITY_ERROR;
}

void i4_diagnostics_free(struct i4_diagnostics *list)
{
    free(list->items);
    i4_arena_free(&list->arena);
    *list = (struct i4_diagnostics){0};
}

const char *i4_severity_name(enum i4_severity severity)
{
    static const char *const names[] = {"error", "warning", "note"};
    return names[severity];
}

void i4_diagnostic_format(const struct i4_diagnostic *diagnostic, bool colour, struct i4_text *out)
{
    static const char *const tints[] = {"\033[1;31m", "\033[1;35m", "\033[1;36m"};
    const char *tint = colour ? tints[diagnostic->severity] : "";
    const char *reset = colour ? "\033[0m" : "";
    i4_text_printf(out, "%s%s", colour ? "\033[1m" : "",
                   *diagnostic->file ? diagnostic->file : "illiac");
    if (diagnostic->line)
        i4_text_printf(out, ":%" PRIu32, diagnostic->line);
    if (diagnostic->column)
        i4_text_printf(out, ":%" PRIu32, diagnostic->column);
    i4_text_printf(out, ": %s%s:%s %s\n", tint, i4_severity_name(diagnostic->severity), reset,
                   diagnostic->message);
    if (diagnostic->excerpt)
        i4_text_printf(out, "%7" PRIu32 " | %s\n", diagnostic->line, diagnostic->excerpt);
    if (diagnostic->caret)
        i4_text_printf(out, "%7s | %s%s%s\n", "", tint, diagnostic->caret, reset);
}
