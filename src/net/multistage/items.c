#include "net/multistage/items.h"

#include <string.h>

#include "base/unicode.h"

enum { RIGHT_ARROW = 0x2192, LONG_ARROW = 0x27F6, IDEOGRAPHIC_COMMA = 0x3001 };

static const char dividers[] = ",; \t\r\n";

static bool is_one_of(int32_t character, const char *set)
{
    return character > 0 && character < 128 && strchr(set, character);
}

static void add_plainly(struct i4_text *out, const char *text)
{
    const size_t length = strlen(text);
    bool spaced = false;
    bool joined = false;
    for (size_t at = 0; at < length;) {
        const int32_t character = i4_char_fold(i4_utf8_next(text, length, &at));
        if (character == I4_CHAR_DROPPED)
            continue;
        if (character == ' ') {
            spaced = true;
            continue;
        }
        const bool arrow = character == RIGHT_ARROW || character == LONG_ARROW;
        const bool joins = arrow || is_one_of(character, "=:+->");
        if (spaced && !joined && !joins)
            i4_text_add(out, " ");
        if (arrow || character == IDEOGRAPHIC_COMMA)
            i4_text_add(out, arrow ? "->" : ",");
        else
            i4_utf8_add(out, character == I4_CHAR_BROKEN ? 0xFFFD : character);
        spaced = false;
        joined = joins;
    }
}

bool i4_items_open(struct i4_items *items, const char *text, const char *what,
                   struct i4_error *error)
{
    *items = (struct i4_items){0};
    add_plainly(&items->text, text);
    if (items->text.failed)
        return i4_fail_memory(error);
    if (strspn(i4_text_string(&items->text), dividers) == items->text.length)
        return i4_fail(error, "expected %s", what);
    items->next = items->text.bytes;
    return true;
}

char *i4_items_next(struct i4_items *items)
{
    char *item = items->next + strspn(items->next, dividers);
    items->next = item + strcspn(item, dividers);
    if (*items->next)
        *items->next++ = '\0';
    return *item ? item : NULL;
}

void i4_items_close(struct i4_items *items)
{
    i4_text_free(&items->text);
}
