#include "net/notation.h"

#include "base/array.h"
#include "base/ascii.h"
#include "base/decode.h"
#include "base/number.h"
#include "base/unicode.h"

static const char *spelling_of(int32_t character)
{
    static const struct {
        int32_t character;
        const char *spelling;
    } spellings[] = {
        {0x03C3, "shuffle"}, {0x03B2, "butterfly"}, {0x03C1, "reverse"}, {0x03B5, "exchange"},
        {0x2192, "->"},      {0x27F6, "->"},        {0x21A6, "->"},      {0x2218, "*"},
        {0x00B7, "*"},       {0x208A, "+"},         {0x208B, "-"},       {0x208D, "_("},
        {0x208E, ")"},
    };
    for (size_t i = 0; i < I4_COUNT(spellings); i++)
        if (spellings[i].character == character)
            return spellings[i].spelling;
    return NULL;
}

/* The plain form of a superscript, or 0. */
static int32_t lowered(int32_t character)
{
    if (character == 0x2070 || (character >= 0x2074 && character <= 0x2079))
        return '0' + character - 0x2070;
    if (character == 0xB2 || character == 0xB3)
        return '0' + character - 0xB0;
    if (character == 0x207D || character == 0x207E)
        return '(' + character - 0x207D;
    return character == 0xB9 ? '1' : character == 0x207B ? '-' : 0;
}

static int32_t plain_form(int32_t character)
{
    if (character >= 0x2080 && character <= 0x2089)
        return '0' + character - 0x2080;
    if (character == I4_CHAR_BROKEN)
        return 0xFFFD;
    if (character < 0x80)
        return i4_is_space(character) ? ' ' : i4_to_lower(character);
    return lowered(character) ? lowered(character) : character;
}

/* Takes a run of printable ASCII at once, since a list of pairs may have megabytes of it. */
static size_t add_ascii(const char *text, struct i4_text *out)
{
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~')
        length++;
    const size_t start = out->length;
    i4_text_append(out, text, length);
    for (size_t i = start; i < out->length; i++)
        if (out->bytes[i] >= 'A' && out->bytes[i] <= 'Z')
            out->bytes[i] += 'a' - 'A';
    return length;
}

bool i4_notation_normalise(const char *text, struct i4_text *out, struct i4_error *error)
{
    const size_t length = strlen(text);
    bool raised = false;
    for (size_t at = 0; at < length;) {
        const size_t plain = add_ascii(text + at, out);
        at += plain;
        raised &= plain == 0;
        if (at == length)
            break;
        const int32_t character = i4_char_fold(i4_utf8_next(text, length, &at));
        if (character == I4_CHAR_DROPPED)
            continue;
        if (lowered(character) && !raised)
            i4_text_add(out, "^");
        raised = lowered(character) != 0;
        if (spelling_of(character))
            i4_text_add(out, spelling_of(character));
        else
            i4_utf8_add(out, plain_form(character));
    }
    i4_text_add(out, " ");
    return !out->failed || i4_fail_memory(error);
}

bool i4_notation_decode(struct i4_text *text, struct i4_error *error)
{
    if (i4_text_decode(text, NULL, error))
        return true;
    char *hint = strstr(error->message, ", or name its encoding");
    if (hint)
        *hint = '\0';
    return false;
}

bool i4_notation_accept(const char **at, const char *token)
{
    *at += strspn(*at, " ");
    if (strncmp(*at, token, strlen(token)) != 0)
        return false;
    *at += strlen(token);
    return true;
}

bool i4_notation_word(const char *word, uint32_t count, uint32_t *number, struct i4_error *error)
{
    const size_t length = strlen(word);
    if (length == i4_log2_ceil(count) && strspn(word, "01") == length &&
        strspn(word, "0") + 1 < length)
        return i4_fail(error, "%s looks binary; write 0b%s, or the number in decimal", word, word);
    uint64_t value = 0;
    if (!i4_count_parse(word, 0, count - 1, &value, error))
        return false;
    *number = (uint32_t)value;
    return true;
}

bool i4_notation_number(const char **at, uint32_t count, uint32_t *number, struct i4_error *error)
{
    char word[80] = "";
    *at += strspn(*at, " ");
    if (!i4_is_digit((unsigned char)**at))
        return i4_fail_expected(error, *at, "a number");
    for (size_t i = 0; i4_is_alnum((unsigned char)**at); i++) {
        if (i + 1 == sizeof word)
            return i4_fail(error, "'%.20s…' has too many digits", word);
        word[i] = *(*at)++;
    }
    return i4_notation_word(word, count, number, error);
}

const char *i4_notation_skip_prefix(const char *text)
{
    static const char *const prefixes[] = {"pu", "pe", "node", "p", "n"};
    for (size_t i = 0; i < I4_COUNT(prefixes); i++) {
        if (i4_strncasecmp(text, prefixes[i], strlen(prefixes[i])) != 0)
            continue;
        const char *number = text + strlen(prefixes[i]);
        number += *number == '_' || *number == ' ';
        if (i4_is_digit(*number))
            return number;
    }
    return text;
}

bool i4_notation_node(const char **at, uint32_t count, uint32_t *node, struct i4_error *error)
{
    *at = i4_notation_skip_prefix(*at + strspn(*at, " "));
    return i4_notation_number(at, count, node, error);
}

/* The bytes of a text that a message quotes. */
static int quoted_length(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit + 1);
    if (length > limit)
        length = i4_utf8_floor(text, limit);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return (int)length;
}

void i4_notation_expected(const char *at, const char *what, struct i4_error *error)
{
    at += strspn(at, " ");
    if (*at)
        i4_error_set(error, I4_ERROR_INPUT, "expected %s, but found '%.*s'", what,
                     quoted_length(at, 20), at);
    else
        i4_error_set(error, I4_ERROR_INPUT, "expected %s at the end", what);
}

void i4_notation_add_bits(struct i4_text *out, uint32_t value, unsigned bits)
{
    char digits[32];
    for (unsigned i = 0; i < bits; i++)
        digits[i] = value >> (bits - 1 - i) & 1 ? '1' : '0';
    i4_text_append(out, digits, bits);
}

void i4_notation_blame(struct i4_error *error, const char *subject, const char *text)
{
    enum { MAX_QUOTED = 80 };
    if (error->kind == I4_ERROR_INPUT)
        i4_error_prefix(error, "%s '%.*s%s'", subject, quoted_length(text, MAX_QUOTED), text,
                        strnlen(text, MAX_QUOTED + 1) > MAX_QUOTED ? "…" : "");
}
