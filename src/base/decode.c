#include "base/decode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "base/unicode.h"

static bool convert(struct i4_text *text, const char *encoding, struct i4_error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return i4_fail(error, "unknown encoding '%s'", encoding);
    struct i4_text result = {0};
    char *from = text->bytes;
    size_t left = text->length;
    bool valid = true;
    while (valid && left > 0) {
        char chunk[4096];
        char *to = chunk;
        size_t room = sizeof chunk;
        valid = iconv(converter, &from, &left, &to, &room) != (size_t)-1 || errno == E2BIG;
        i4_text_append(&result, chunk, sizeof chunk - room);
    }
    iconv_close(converter);
    i4_text_free(valid ? text : &result);
    if (!valid)
        return i4_fail(error, "the text is not valid %s", encoding);
    *text = result;
    return true;
}

static void normalise_lines(struct i4_text *text)
{
    size_t length = 0;
    for (size_t at = strncmp(i4_text_string(text), "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
         at < text->length; at++) {
        if (text->bytes[at] != '\r')
            text->bytes[length++] = text->bytes[at];
        else if (text->bytes[at + 1] != '\n')
            text->bytes[length++] = '\n';
    }
    i4_text_truncate(text, length);
    if (length == 0 || text->bytes[length - 1] != '\n')
        i4_text_add(text, "\n");
}

bool i4_text_decode(struct i4_text *text, const char *encoding, struct i4_error *error)
{
    if (encoding && !convert(text, encoding, error))
        return false;
    if (!i4_utf8_is_valid(text->bytes, text->length) || strlen(i4_text_string(text)) < text->length)
        return i4_fail(error, "this is not UTF-8 text; name its encoding with --encoding");
    normalise_lines(text);
    return !text->failed || i4_fail_memory(error);
}
