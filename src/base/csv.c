#include "base/csv.h"

#include <csv.h>
#include <string.h>

#include "base/unicode.h"

/* A spreadsheet runs a cell that begins with = + - or @, and an apostrophe before it prevents that.
 * One that splits at semicolons or commas and ignores quotes begins a cell after each. */
static void add_defused(struct i4_text *out, const char *text)
{
    const size_t length = strlen(text);
    bool begins_cell = true;
    for (size_t at = 0; at < length;) {
        const int32_t character = i4_utf8_next(text, length, &at);
        const int32_t plain = i4_char_fold(character);
        if (begins_cell && (plain == '=' || plain == '+' || plain == '-' || plain == '@'))
            i4_text_add(out, "'");
        i4_utf8_add(out, character >= ' ' && i4_char_is_printable(character) ? character : 0xFFFD);
        const bool is_ignored = plain == ' ' || plain == '"' || plain == I4_CHAR_DROPPED;
        begins_cell = character == ';' || character == ',' || (begins_cell && is_ignored);
    }
}

void i4_csv_add_text(struct i4_text *out, const char *text)
{
    struct i4_text safe = {0};
    add_defused(&safe, text);
    const size_t start = out->length;
    const size_t size = csv_write(NULL, 0, i4_text_string(&safe), safe.length);
    i4_text_repeat(out, ' ', size);
    out->failed |= safe.failed;
    if (!out->failed)
        csv_write(out->bytes + start, size, i4_text_string(&safe), safe.length);
    i4_text_free(&safe);
}

void i4_csv_finish(struct i4_text *table)
{
    static const char mark[] = "\xEF\xBB\xBF";
    const size_t length = table->length;
    size_t at = 0;
    while (at < length && (unsigned char)table->bytes[at] < 0x80)
        at++;
    if (at == length)
        return;
    i4_text_add(table, mark);
    if (table->failed)
        return;
    memmove(table->bytes + sizeof mark - 1, table->bytes, length);
    memcpy(table->bytes, mark, sizeof mark - 1);
}
