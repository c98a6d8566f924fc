/* Netpbm's PGM, and its colour form PPM: "P5", the width, the height and the level of white, and
 * then the samples. They are bytes after P5 and P6, and decimal numbers after P2 and P3. */
#include <inttypes.h>

#include "data/picture.h"

enum { PIECE = 1 << 16, END = -1 };

struct scanner {
    struct reader *reader;
    struct i4_text *bytes;
    size_t at;
    bool failed; /* to read the file */
};

/* "P2" may also be the title of a table, but no table has a row of two values above a row of one.
 */
bool i4_pgm_is(const char *name, const struct i4_text *bytes)
{
    static const char *const suffixes[] = {".pgm", ".ppm", ".pnm"};
    const char *text = i4_text_string(bytes);
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (text[0] != 'P' || !text[1] || !strchr("2356", text[1]) || !i4_is_space(text[2]))
        return false;
    for (size_t i = 0; i < I4_COUNT(suffixes); i++)
        if (i4_path_has_suffix(name, suffixes[i]))
            return true;
    const char *at = text + 2;
    for (at += strspn(at, " \t\r\n"); *at == '#'; at += strspn(at, " \t\r\n"))
        at += strcspn(at, "\n");
    for (const char *ends = " \n\n"; *ends; ends++) {
        const size_t digits = strspn(at, "0123456789");
        at += digits + (at[digits] == '\r');
        if (digits == 0 || *at++ != *ends)
            return false;
    }
    return true;
}

static int next_byte(struct scanner *scanner)
{
    if (scanner->at == scanner->bytes->length) {
        i4_text_truncate(scanner->bytes, 0);
        scanner->at = 0;
        scanner->failed =
            scanner->failed || !i4_reader_fetch(scanner->reader, PIECE, scanner->bytes);
        if (scanner->failed || scanner->bytes->length == 0)
            return END;
    }
    return (unsigned char)scanner->bytes->bytes[scanner->at++];
}

static int skip_space(struct scanner *scanner)
{
    int byte = next_byte(scanner);
    for (bool in_comment = false; byte != END && (in_comment || byte == '#' || i4_is_space(byte));
         byte = next_byte(scanner))
        in_comment = (in_comment || byte == '#') && byte != '\n' && byte != '\r';
    return byte;
}

static bool refuse_damaged(const struct scanner *scanner, const char *how)
{
    return !scanner->failed &&
           i4_reader_refuse(
               scanner->reader, NULL, NULL,
               "this PGM file is damaged: %s, after %zu pixel%s; save or download it again", how,
               scanner->reader->table->count, i4_plural(scanner->reader->table->count));
}

/* Also takes the one space after it. */
static bool read_number(struct scanner *scanner, uint32_t *number)
{
    int byte = skip_space(scanner);
    if (byte == END)
        return refuse_damaged(scanner, "it is cut short");
    for (*number = 0; i4_is_digit(byte) && *number < UINT32_MAX / 10; byte = next_byte(scanner))
        *number = *number * 10 + (uint32_t)(byte - '0');
    return byte == END || i4_is_space(byte) ||
           refuse_damaged(scanner, "a number is not a whole one, or is too large");
}

static bool read_sample(struct scanner *scanner, bool is_text, uint32_t white, uint32_t *sample)
{
    *sample = 0;
    if (is_text && !read_number(scanner, sample))
        return false;
    for (int size = white > I4_WHITE_8 ? 2 : 1; !is_text && size > 0; size--) {
        const int byte = next_byte(scanner);
        if (byte == END)
            return refuse_damaged(scanner, "it is cut short");
        *sample = *sample << 8 | (uint32_t)byte;
    }
    if (*sample > white)
        return refuse_damaged(scanner, "a level is above the header's maximum");
    *sample = (uint32_t)(((uint64_t)*sample * scanner->reader->table->white + white / 2) / white);
    return true;
}

bool i4_pgm_read(struct reader *reader, struct i4_text *bytes)
{
    struct scanner scanner = {reader, bytes, strcspn(bytes->bytes, "P") + 2, false};
    const char kind = bytes->bytes[scanner.at - 1];
    const size_t channels = kind == '3' || kind == '6' ? 3 : 1;
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t white = 0;
    if (!read_number(&scanner, &width) || !read_number(&scanner, &height) ||
        !read_number(&scanner, &white))
        return false;
    if (white == 0 || white > I4_WHITE_16)
        return refuse_damaged(&scanner, "its maximum level is not from 1 to 65535");
    if (!i4_picture_begin(reader, width, height, white > I4_WHITE_8 ? I4_WHITE_16 : I4_WHITE_8))
        return false;
    if (white != reader->table->white)
        i4_reader_report(reader, I4_SEVERITY_NOTE, NULL, NULL,
                         "the levels 0 to %" PRIu32 " are scaled to 0 to %" PRIu32, white,
                         reader->table->white);
    for (size_t pixel = 0; pixel < (size_t)width * height; pixel++) {
        uint32_t samples[3];
        for (size_t i = 0; i < channels; i++)
            if (!read_sample(&scanner, kind < '4', white, &samples[i]))
                return false;
        if (!i4_picture_add(reader, samples, channels))
            return false;
    }
    /* A binary file that went through a text-mode transfer has extra bytes, which may be spaces. */
    const int last = kind < '4' ? skip_space(&scanner) : next_byte(&scanner);
    if (last != END && (last != '\n' || next_byte(&scanner) != END))
        return refuse_damaged(&scanner, "more follows the picture");
    return !scanner.failed;
}

void i4_pgm_add(const struct grey_picture *picture, struct i4_text *out)
{
    i4_text_printf(out, "P5\n%zu %zu\n%" PRIu32 "\n", picture->width, picture->height,
                   picture->white);
    i4_text_append(out, picture->levels.bytes, picture->levels.length);
}
