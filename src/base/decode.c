#include "base/decode.h"

#include <errno.h>
#include <string.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/number.h"
#include "base/unicode.h"

enum { CONTROL_Z = 0x1A, NO_BREAK_SPACE = 0xA0, LONGEST_CHARACTER = 4, SAMPLE_BYTES = 4096 };

static const char utf8[] = "UTF-8";

struct signature {
    const char *bytes;
    size_t length;
    const char *meaning;
};

#define SIGNATURE(bytes, meaning)                                                                  \
    {                                                                                              \
        bytes, sizeof(bytes) - 1, meaning                                                          \
    }

static const struct signature byte_order_marks[] = {
    SIGNATURE("\xEF\xBB\xBF", utf8),       SIGNATURE("\xFF\xFE\0\0", "UTF-32LE"),
    SIGNATURE("\0\0\xFE\xFF", "UTF-32BE"), SIGNATURE("\xFF\xFE", "UTF-16LE"),
    SIGNATURE("\xFE\xFF", "UTF-16BE"),     SIGNATURE("\x84\x31\x95\x33", "GB18030"),
};

static const struct signature other_formats[] = {
    SIGNATURE("PK\3\4", "a ZIP archive, such as an .xlsx, .ods, .docx or .npz file; unpack it, or "
                        "save it as CSV, .npy or plain text"),
    SIGNATURE("\xD0\xCF\x11\xE0", "an .xls or .doc file; save it as CSV or plain text"),
    SIGNATURE("{\\rtf", "rich text (RTF); save it as plain text"),
    SIGNATURE("%PDF-", "a PDF document; copy its text into a plain text file"),
    SIGNATURE("\x1F\x8B", "compressed with gzip; unpack it first"),
    SIGNATURE("MATLAB 5.0 MAT", "a MATLAB .mat file; write the matrix with writematrix"),
    SIGNATURE("MATLAB 7.3 MAT", "a MATLAB .mat file; write the matrix with writematrix"),
    SIGNATURE("\x93NUMPY", "a NumPy array, which only --load reads"),
};

static const char *match(const struct signature *list, size_t count, const struct i4_text *text)
{
    for (size_t i = 0; i < count; i++)
        if (text->length >= list[i].length && !memcmp(text->bytes, list[i].bytes, list[i].length))
            return list[i].meaning;
    return NULL;
}

/* Without a BOM, UTF-16 shows in the zero half of each ASCII character. */
static const char *guess_utf16(const struct i4_text *text)
{
    const size_t length = I4_MIN(text->length, (size_t)SAMPLE_BYTES);
    size_t zeros[2] = {0, 0};
    for (size_t at = 0; at < length; at++)
        zeros[at % 2] += text->bytes[at] == '\0';
    for (size_t half = 0; half < 2; half++)
        if (zeros[half] > length / 8 && zeros[half] > 4 * zeros[1 - half])
            return half ? "UTF-16LE" : "UTF-16BE";
    return NULL;
}

static bool is_letter(unsigned char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

/* Whether a well-formed GBK pair reads better as Windows-1252: an accent, a quote or a no-break
 * space before a word, or the two accents within "Größe". */
static bool looks_western(unsigned char before, const unsigned char pair[2])
{
    return is_letter(pair[1]) || i4_is_digit(pair[1]) || pair[0] == NO_BREAK_SPACE ||
           pair[1] == NO_BREAK_SPACE || (is_letter(before) && pair[0] >= 0xDF && pair[1] >= 0xDF);
}

/* Much Western text is also valid GB18030, so each character has a vote. */
static bool looks_chinese(const unsigned char *bytes, size_t length, bool is_last)
{
    ptrdiff_t votes = 0;
    for (size_t at = 0; at < length; at++) {
        if (bytes[at] < 0x80)
            continue;
        if (!is_last && length - at < LONGEST_CHARACTER)
            break;
        const unsigned char *next = bytes + at;
        const bool is_long =
            length - at >= 4 && i4_is_digit(next[1]) && next[2] > 0x80 && i4_is_digit(next[3]);
        if (next[0] == 0x80 || (!is_long && (next[1] < 0x40 || next[1] == 0x7F)))
            return false;
        /* Two dashes or no-break spaces among digits are not a four-byte character. */
        const bool western = is_long ? next[0] >= 0x96 : looks_western(at ? next[-1] : 0, next);
        votes += western ? -1 : 1;
        at += is_long ? 3 : 1;
    }
    return votes >= 0;
}

/* The length of the part that is valid UTF-8; *is_ascii says whether that is all it is. */
static size_t measure_utf8(const struct i4_text *text, bool *is_ascii)
{
    *is_ascii = true;
    for (size_t at = 0; at < text->length;) {
        const size_t start = at;
        uint64_t eight = UINT64_MAX;
        if (text->length - at >= sizeof eight)
            memcpy(&eight, text->bytes + at, sizeof eight);
        if (!(eight & 0x8080808080808080U))
            at += sizeof eight;
        else if (i4_utf8_next(text->bytes, text->length, &at) == I4_CHAR_BROKEN)
            return start;
        else
            *is_ascii &= at == start + 1;
    }
    return text->length;
}

/* iconv_open does not always say when it lacked memory. If the name is ours and not the user's, the
 * host is at fault either way. */
static bool open_converter(struct i4_decoder *decoder, bool is_named, struct i4_error *error)
{
    decoder->converter = iconv_open(utf8, decoder->encoding);
    decoder->converts = (intptr_t)decoder->converter != -1;
    if (decoder->converts)
        return true;
    if (errno == ENOMEM || !is_named) {
        i4_error_set(error, I4_ERROR_MEMORY, "out of memory, or iconv has no module for %s",
                     decoder->encoding);
        return false;
    }
    return i4_fail(error, "unknown encoding '%s'; 'iconv -l' lists those that this host knows",
                   decoder->encoding);
}

static bool start(struct i4_decoder *decoder, const struct i4_text *bytes, struct i4_error *error)
{
    const char *format = match(other_formats, I4_COUNT(other_formats), bytes);
    const char *marked = match(byte_order_marks, I4_COUNT(byte_order_marks), bytes);
    if (format)
        return i4_fail(error, "this is %s", format);
    /* --encoding holds for every file of a run, but a line of UTF-16 always has a zero byte. */
    const bool cannot_be = decoder->encoding &&
                           i4_strncasecmp(decoder->encoding, "UTF-16", 6) == 0 &&
                           strlen(i4_text_string(bytes)) == bytes->length;
    const bool is_named = decoder->encoding && !marked && !cannot_be;
    if (!is_named)
        decoder->encoding = marked ? marked : guess_utf16(bytes);
    return !decoder->encoding || decoder->encoding == utf8 ||
           open_converter(decoder, is_named, error);
}

/* The bytes of the line end that the text begins with, or 0. Slides and word processors write a
 * break within a paragraph as a vertical tab, U+2028 or U+2029; taken for anything less, it would
 * hide the next statement in a comment. */
static size_t measure_line_end(const char *text)
{
    if (*text == '\n' || *text == '\r' || *text == '\v')
        return 1;
    return strncmp(text, "\u2028", 3) == 0 || strncmp(text, "\u2029", 3) == 0 ? 3 : 0;
}

/* The bytes before the next line end or NUL. */
static size_t measure_line(const char *text)
{
    for (size_t size = 0;; size++) {
        size += strcspn(text + size, "\n\r\v\xE2");
        if (!text[size] || measure_line_end(text + size))
            return size;
    }
}

/* Adds UTF-8 text, with each kind of line end made a newline. */
static bool add_lines(struct i4_decoder *decoder, const char *text, size_t length,
                      struct i4_text *out, struct i4_error *error)
{
    const char *end = text + length;
    if (!decoder->started && length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;
    decoder->started = true;
    while (text < end) {
        text += decoder->after_return && *text == '\n';
        const size_t size = measure_line(text);
        const size_t kept = I4_MIN(size, (size_t)(end - text));
        i4_text_append(out, text, kept);
        decoder->in_line |= kept > 0;
        decoder->after_return = false;
        text += kept;
        if (text == end)
            break;
        if (*text == '\0')
            return i4_fail(error, "line %zu holds a zero byte, so this is not a text file",
                           decoder->lines + 1);
        decoder->after_return = *text == '\r';
        text += measure_line_end(text);
        decoder->in_line = false;
        decoder->lines++;
        i4_text_append(out, "\n", 1);
    }
    return true;
}

static bool convert(struct i4_decoder *decoder, const struct i4_text *bytes, size_t *used,
                    struct i4_text *out, struct i4_error *error)
{
    char *from = bytes->bytes;
    size_t left = bytes->length;
    for (bool more = left > 0; more;) {
        char chunk[SAMPLE_BYTES];
        char *to = chunk;
        size_t room = sizeof chunk - 1;
        more = iconv(decoder->converter, &from, &left, &to, &room) == (size_t)-1 && errno == E2BIG;
        *to = '\0';
        if (!add_lines(decoder, chunk, (size_t)(to - chunk), out, error))
            return false;
    }
    *used = bytes->length - left;
    return true;
}

/* A converter may hold back the last letter, in case an accent follows. */
static bool flush(struct i4_decoder *decoder, struct i4_text *out, struct i4_error *error)
{
    char rest[4 * LONGEST_CHARACTER + 1] = "";
    char *to = rest;
    size_t room = sizeof rest - 1;
    iconv(decoder->converter, NULL, NULL, &to, &room);
    return add_lines(decoder, rest, (size_t)(to - rest), out, error);
}

/* Takes the bytes as they are if they are UTF-8, and else settles on another encoding. */
static bool pass_or_guess(struct i4_decoder *decoder, const struct i4_text *bytes, bool is_last,
                          size_t *used, struct i4_text *out, struct i4_error *error)
{
    bool is_ascii = true;
    *used = measure_utf8(bytes, &is_ascii);
    if (decoder->encoding || bytes->length - *used < (is_last ? 1 : LONGEST_CHARACTER)) {
        decoder->encoding = is_ascii ? decoder->encoding : utf8;
        return add_lines(decoder, i4_text_string(bytes), *used, out, error);
    }
    decoder->encoding = looks_chinese((const unsigned char *)bytes->bytes, bytes->length, is_last)
                            ? "GB18030"
                            : "WINDOWS-1252";
    return open_converter(decoder, false, error) && convert(decoder, bytes, used, out, error);
}

/* DOS tools end a file with Ctrl-Z, and an editor may then add a newline. */
static void finish(const struct i4_decoder *decoder, struct i4_text *out)
{
    size_t end = out->length;
    while (end > 0 && out->bytes[end - 1] == '\n')
        end--;
    const size_t last = end;
    while (end > 0 && out->bytes[end - 1] == CONTROL_Z)
        end--;
    if (end < last)
        i4_text_truncate(out, end);
    if (out->length ? out->bytes[out->length - 1] != '\n' : decoder->in_line || !decoder->lines)
        i4_text_add(out, "\n");
}

bool i4_decoder_feed(struct i4_decoder *decoder, struct i4_text *bytes, bool is_last,
                     struct i4_text *out, struct i4_error *error)
{
    size_t used = 0;
    if (!decoder->started && !decoder->converts && !start(decoder, bytes, error))
        return false;
    if (decoder->converts ? !convert(decoder, bytes, &used, out, error)
                          : !pass_or_guess(decoder, bytes, is_last, &used, out, error))
        return false;
    const size_t left = bytes->length - used;
    const bool ends_oddly = left == 1 && bytes->bytes[used] == CONTROL_Z;
    if (left >= (is_last && !ends_oddly ? 1 : LONGEST_CHARACTER))
        return i4_fail(error,
                       "line %zu is not valid %s; save the file as UTF-8, or name its encoding "
                       "with --encoding",
                       decoder->lines + 1, decoder->encoding);
    if (left > 0)
        memmove(bytes->bytes, bytes->bytes + used, left);
    i4_text_truncate(bytes, left);
    if (is_last && decoder->converts && !flush(decoder, out, error))
        return false;
    if (is_last)
        finish(decoder, out);
    return !out->failed || i4_fail_memory(error);
}

void i4_decoder_free(struct i4_decoder *decoder)
{
    if (decoder->converts)
        iconv_close(decoder->converter);
    *decoder = (struct i4_decoder){0};
}

/* Most files need no change, and a long one is then spared a copy. */
static bool is_decoded(const struct i4_text *text)
{
    bool is_ascii = true;
    return text->length > 0 && text->bytes[text->length - 1] == '\n' &&
           strcspn(text->bytes, "\r\v\x1A") == text->length &&
           !match(other_formats, I4_COUNT(other_formats), text) &&
           measure_utf8(text, &is_ascii) == text->length && is_ascii;
}

bool i4_text_decode(struct i4_text *text, const char *encoding, struct i4_error *error)
{
    if (!text->failed && !encoding && is_decoded(text))
        return true;
    struct i4_decoder decoder = {.encoding = encoding};
    struct i4_text result = {0};
    const bool good = text->failed ? i4_fail_memory(error)
                                   : i4_decoder_feed(&decoder, text, true, &result, error);
    i4_decoder_free(&decoder);
    i4_text_free(good ? text : &result);
    if (good)
        *text = result;
    return good;
}
