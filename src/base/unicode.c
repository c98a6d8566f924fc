#include "base/unicode.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/array.h"

int32_t i4_utf8_next(const char *bytes, size_t length, size_t *at)
{
    const unsigned char *next = (const unsigned char *)bytes + *at;
    if (*next < 0x80) {
        ++*at;
        return *next;
    }
    int32_t character = 0;
    const utf8proc_ssize_t size =
        utf8proc_iterate(next, (utf8proc_ssize_t)(length - *at), &character);
    *at += size > 0 ? (size_t)size : 1;
    return size > 0 ? character : I4_CHAR_BROKEN;
}

size_t i4_utf8_floor(const char *bytes, size_t at)
{
    while (at > 0 && ((unsigned char)bytes[at] & 0xC0) == 0x80)
        at--;
    return at;
}

bool i4_utf8_is_valid(const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;)
        if (i4_utf8_next(bytes, length, &at) == I4_CHAR_BROKEN)
            return false;
    return true;
}

size_t i4_utf8_count(const char *bytes, size_t length)
{
    size_t count = 0;
    for (size_t at = 0; at < length; at++)
        count += ((unsigned char)bytes[at] & 0xC0) != 0x80;
    return count;
}

size_t i4_utf8_width(const char *bytes, size_t length)
{
    size_t width = 0;
    for (size_t at = 0; at < length;) {
        const int32_t character = i4_utf8_next(bytes, length, &at);
        const bool narrow = character < 0x80 || !i4_char_is_printable(character);
        width += narrow ? 1 : (size_t)utf8proc_charwidth(character);
    }
    return width;
}

void i4_utf8_add(struct i4_text *text, int32_t character)
{
    utf8proc_uint8_t bytes[4];
    i4_text_append(text, bytes, (size_t)utf8proc_encode_char(character, bytes));
}

bool i4_char_is_printable(int32_t character)
{
    if (character < 0xA0)
        return (character >= ' ' && character < 0x7F) || character == '\t' || character == '\n';
    const bool turns_text = (character >= 0x202A && character <= 0x202E) ||
                            (character >= 0x2066 && character <= 0x2069);
    return !turns_text && character != 0xFFFE && character != 0xFFFF;
}

bool i4_char_is_wordlike(int32_t character)
{
    const utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
}

/* Forms are folded one by one, because NFKC would also turn 2³ into 23. */
int32_t i4_char_fold(int32_t character)
{
    static const struct {
        int32_t first, last, plain;
    } forms[] = {
        {0x00AD, 0x00AD, I4_CHAR_DROPPED},
        {0x00D7, 0x00D7, '*'},
        {0x200B, 0x200F, I4_CHAR_DROPPED},
        {0x2010, 0x2015, '-'},
        {0x2018, 0x201B, '\''},
        {0x201C, 0x201F, '"'},
        {0x2060, 0x2060, I4_CHAR_DROPPED},
        {0x2212, 0x2212, '-'},
        {0x3001, 0x3001, ','},
        {0x3010, 0x3010, '['},
        {0x3011, 0x3011, ']'},
        {0xFE63, 0xFE63, '-'},
        {0xFEFF, 0xFEFF, I4_CHAR_DROPPED},
    };
    if (character < 0x80)
        return character;
    if (character >= 0xFF01 && character <= 0xFF5E)
        return character - 0xFF01 + '!';
    if (utf8proc_category(character) == UTF8PROC_CATEGORY_ZS)
        return ' ';
    for (size_t i = 0; i < I4_COUNT(forms); i++)
        if (character >= forms[i].first && character <= forms[i].last)
            return forms[i].plain;
    return character;
}

void i4_utf8_add_folded(struct i4_text *text, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        const int32_t character = i4_char_fold(i4_utf8_next(bytes, length, &at));
        if (character != I4_CHAR_DROPPED)
            i4_utf8_add(text, character == I4_CHAR_BROKEN ? 0xFFFD : character);
    }
}

static void add_wide_key(struct i4_text *text, const char *bytes, size_t length)
{
    utf8proc_uint8_t *key = NULL;
    const utf8proc_ssize_t size =
        utf8proc_map((const utf8proc_uint8_t *)bytes, (utf8proc_ssize_t)length, &key,
                     UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    if (size >= 0)
        i4_text_append(text, key, (size_t)size);
    else if (size == UTF8PROC_ERROR_NOMEM)
        text->failed = true;
    else
        i4_text_append(text, bytes, length);
    free(key);
}

void i4_utf8_add_key(struct i4_text *text, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        if ((unsigned char)bytes[at] >= 0x80) {
            add_wide_key(text, bytes, length);
            return;
        }
    }
    const size_t start = text->length;
    i4_text_append(text, bytes, length);
    for (size_t at = start; at < text->length; at++)
        if (text->bytes[at] >= 'A' && text->bytes[at] <= 'Z')
            text->bytes[at] = (char)(text->bytes[at] - 'A' + 'a');
}
