/* Decodes a source whose comments may be in an encoding that the decoder cannot read.
 *
 * The text is decoded as it is, if possible. Otherwise each byte above 127 in a comment becomes
 * '?', and it is decoded again. Comments can be found before decoding because no common encoding
 * except UTF-16 and UTF-32 uses the bytes of ; % " or a line end inside another character. */
#include <string.h>

#include "asm/assembler.h"
#include "base/decode.h"

/* The offset after the text in quotes that begins at `at`. */
static size_t skip_quoted(const char *text, size_t at)
{
    for (at++; text[at] && !strchr("\"\n\r\v", text[at]); at++)
        at += text[at] == '\\' && (text[at + 1] == '"' || text[at + 1] == '\\');
    return at + (text[at] == '"');
}

static size_t erase_comment(char *text, size_t at)
{
    for (; text[at] && !strchr("\n\r\v", text[at]); at++)
        if ((unsigned char)text[at] >= 0x80)
            text[at] = '?';
    return at;
}

static void erase_comments(char *text, bool is_ask)
{
    bool at_start = true;
    for (size_t at = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; text[at];) {
        const char c = text[at];
        if (c == (is_ask ? '%' : ';') ||
            (at_start && (c == '%' || c == '#' || (c == '/' && text[at + 1] == '/'))))
            at = erase_comment(text, at);
        else
            at = c == '"' ? skip_quoted(text, at) : at + 1;
        at_start = strchr("\n\r\v;", c) || (at_start && strchr(" \t\f", c));
    }
}

bool i4_source_decode(struct i4_text *text, const char *encoding, bool is_ask,
                      struct i4_error *error)
{
    if (i4_text_decode(text, encoding, error))
        return true;
    if (error->kind == I4_ERROR_MEMORY || !text->bytes || strlen(text->bytes) != text->length)
        return false;
    erase_comments(text->bytes, is_ask);
    return i4_text_decode(text, encoding, error);
}
