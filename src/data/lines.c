/* From a table's bytes to the non-empty lines. */

#include "base/ascii.h"
#include "base/decode.h"
#include "base/unicode.h"
#include "data/reader.h"

/* However long the lines are, a header and two rows are held to tell the layout from. */
enum { PIECE = 1 << 16, FEWEST_HELD = 3, HELD_BYTES = 1 << 20 };
enum { BYTES_PER_VALUE = 32, LINES_PER_VALUE = 2 };
enum { NO_BREAK_SPACE = 0xA0, THIN_SPACE = 0x2009, NARROW_SPACE = 0x202F };

struct tally {
    uint32_t first;
    uint32_t count;
};

struct lines {
    struct reader *reader;
    uint32_t number;
    bool has_begun;
    struct i4_text folded;
    struct tally comments;
    struct tally gaps;    /* empty lines between others */
    struct tally pending; /* empty lines that may yet be the last */
};

static void count(struct tally *tally, uint32_t first, uint32_t more)
{
    tally->first = tally->count ? tally->first : first;
    tally->count += more;
}

static bool is_ascii(const char *text, size_t length)
{
    unsigned char all = 0;
    for (size_t at = 0; at < length; at++)
        all |= (unsigned char)text[at];
    return all < 0x80;
}

/* A space used as a thousands separator must not split a value. Thin ones are for nothing else,
 * but no-break spaces also come between the values of a pasted row. */
static bool sets_off_thousands(const char *text, size_t start, size_t end, int32_t character)
{
    if (start == 0 || !i4_is_digit(text[start - 1]) || strspn(text + end, "0123456789") != 3)
        return false;
    return character == THIN_SPACE || character == NARROW_SPACE ||
           (character == NO_BREAK_SPACE && start <= 4 && !memchr(text, '.', start) &&
            !strstr(text + end, "\u00A0"));
}

static void fold(const char *text, size_t length, struct i4_text *out)
{
    i4_text_truncate(out, 0);
    i4_text_add(out, "");
    for (size_t at = 0; at < length;) {
        const size_t start = at;
        const int32_t character = i4_utf8_next(text, length, &at);
        const int32_t folded = i4_char_fold(character);
        if (folded != I4_CHAR_DROPPED)
            i4_utf8_add(out, folded == ' ' && sets_off_thousands(text, start, at, character)
                                 ? character
                                 : folded);
    }
}

/* A spreadsheet's #N/A, #DIV/0! or #### is a cell, and so is a # that heads a column. */
static bool opens_comment(const char *text)
{
    const size_t length = strcspn(text, ",; \t");
    if (text[0] == '#' && i4_is_letter(text[1]))
        return i4_numeral_kind(text, length) == I4_NUMERAL_WORD;
    if (text[0] == '#')
        return strspn(text, "#") < length || !text[length] || text[length] == ' ' ||
               (length == 1 && text[1] == '\t');
    return text[0] == '%' || strncmp(text, "//", 2) == 0 || strncmp(text, "```", 3) == 0;
}

/* A mark that words follow. A semicolon is one only if it is the line's last, since it may also
 * separate cells. */
static bool opens_remark(const char *text)
{
    const char *words = text + strspn(text, text[0] == ';' ? ";" : "#%/");
    if (text[0] == ';' ? !i4_is_blank(*words) || strchr(words, ';') : !opens_comment(text))
        return false;
    words = i4_skip_blanks(words);
    return i4_numeral_kind(words, strcspn(words, ",; \t")) == I4_NUMERAL_WORD;
}

static size_t length_before_comment(const char *text, size_t length)
{
    const char *first = i4_skip_blanks(text);
    if (*first == ';' ? opens_remark(first) : !i4_is_digit(*first) && opens_comment(first))
        return 0;
    const char *semicolon = NULL;
    for (const char *at = strpbrk(text, "#%/;"); at; at = strpbrk(at + 1, "#%/;")) {
        const bool may_open = at > text && i4_is_blank(at[-1]) && (*at != ';' || !semicolon);
        if (may_open && opens_remark(at))
            return (size_t)(at - text);
        semicolon = *at == ';' ? at : semicolon;
    }
    return length;
}

/* R prints "[3,]" before the third row of a matrix. */
static void erase_row_number(char *text)
{
    char *label = text + strspn(text, " ");
    const size_t digits = *label == '[' ? strspn(label + 1, "0123456789") : 0;
    if (digits > 0 && strncmp(label + 1 + digits, ",] ", 3) == 0)
        memset(label, ' ', digits + 3);
}

static bool take(struct reader *reader, const struct line *line)
{
    return reader->layout.bracketed ? i4_brackets_take(reader, line) : i4_rows_take(reader, line);
}

static bool settle(struct reader *reader)
{
    reader->settled = true;
    if (!i4_layout_find(reader))
        return false;
    for (size_t i = reader->layout.first; i < reader->held_count; i++)
        if (!take(reader, &reader->held[i]))
            return false;
    reader->held_count = 0;
    i4_arena_free(&reader->arena); /* a line of a large array takes many megabytes */
    return true;
}

static bool hold(struct reader *reader, struct line line)
{
    line.text = i4_arena_copy(&reader->arena, line.text, line.length);
    if (!line.text || !I4_RESERVE(reader->held, reader->held_capacity, reader->held_count + 1))
        return i4_fail_memory(reader->error);
    reader->held[reader->held_count++] = line;
    reader->held_bytes += line.length;
    const bool enough = reader->held_count == I4_HELD_LINES ||
                        (reader->held_count >= FEWEST_HELD && reader->held_bytes > HELD_BYTES);
    return !enough || settle(reader);
}

/* Excel's way to name the separator. */
static bool takes_separator(struct lines *lines, const char *text)
{
    text += text[0] == '"';
    if (lines->has_begun || i4_strncasecmp(text, "sep=", 4) != 0 || !text[4] ||
        !strchr(",;|\t ", text[4]))
        return false;
    lines->reader->layout.separator = text[4];
    return true;
}

/* A lone "" is how an empty cell is written when there is one column. */
static bool is_empty(const char *text, size_t length)
{
    return strspn(text, " \t,;\"") == length && (strpbrk(text, ",;\t") || !strchr(text, '"'));
}

static bool take_line(struct lines *lines, char *text, size_t length)
{
    struct reader *reader = lines->reader;
    lines->number++;
    if (!is_ascii(text, length)) {
        fold(text, length, &lines->folded);
        if (lines->folded.failed)
            return i4_fail_memory(reader->error);
        text = lines->folded.bytes;
        length = lines->folded.length;
    }
    if (length == 0 || is_empty(text, length)) {
        count(&lines->pending, lines->number, lines->has_begun);
        return true;
    }
    /* Its heading would pass as a comment, and its sizes and indices as values. */
    if (lines->number == 1 && strncmp(text, "%%MatrixMarket", 14) == 0)
        return i4_reader_refuse(
            reader, &(struct line){.number = 1}, NULL,
            "this is a Matrix Market file; save the whole matrix as CSV or .npy");
    if (!i4_octave_check(reader, &(struct line){text, length, lines->number}))
        return false;
    const size_t kept = length_before_comment(text, length);
    count(&lines->comments, lines->number, kept < length);
    text[kept] = '\0';
    if (is_empty(text, kept) || takes_separator(lines, text))
        return true;
    erase_row_number(text);
    count(&lines->gaps, lines->pending.first, lines->pending.count);
    lines->pending.count = 0;
    lines->has_begun = true;
    const struct line line = {text, kept, lines->number};
    return reader->settled ? take(reader, &line) : hold(reader, line);
}

/* Refuses the next line, of which `length` bytes have come, if it passes a limit. */
static bool check_line(const struct lines *lines, size_t length)
{
    struct reader *reader = lines->reader;
    const size_t max_values = i4_reader_max_values(reader);
    const size_t longest = (max_values - I4_TABLE_SURPLUS) * BYTES_PER_VALUE + HELD_BYTES;
    if (lines->number >= LINES_PER_VALUE * max_values)
        return i4_reader_refuse(
            reader, NULL, NULL,
            "there are more than %u lines, but the place has room for only %zu values",
            (unsigned)lines->number, reader->table->room);
    return length <= longest ||
           i4_reader_refuse(reader, &(struct line){.number = lines->number + 1}, NULL,
                            "this line is over %zu MB long, but the place has room for only %zu "
                            "values",
                            longest >> 20, reader->table->room);
}

/* Takes the whole lines, and leaves the rest. No line ends before `fresh`. */
static bool take_lines(struct lines *lines, struct i4_text *text, size_t fresh)
{
    size_t start = 0;
    for (char *end; fresh < text->length && (end = strchr(text->bytes + fresh, '\n'));) {
        const size_t length = (size_t)(end - text->bytes) - start;
        *end = '\0';
        if (!check_line(lines, length) || !take_line(lines, text->bytes + start, length))
            return false;
        start = fresh = start + length + 1;
    }
    if (start > 0)
        memmove(text->bytes, text->bytes + start, text->length - start);
    i4_text_truncate(text, text->length - start);
    return text->length == 0 || check_line(lines, text->length);
}

static bool take_all(struct lines *lines, struct i4_text *bytes)
{
    struct reader *reader = lines->reader;
    struct i4_decoder decoder = {.encoding = reader->encoding};
    struct i4_text text = {0};
    bool good = true;
    for (bool is_last = false; good && !is_last;) {
        const size_t held = bytes->length;
        const size_t fresh = text.length;
        good = i4_reader_fetch(reader, PIECE, bytes);
        is_last = bytes->length - held < PIECE;
        if (good && !i4_decoder_feed(&decoder, bytes, is_last, &text, reader->error)) {
            const struct i4_error cause = *reader->error;
            good = cause.kind != I4_ERROR_MEMORY &&
                   i4_reader_refuse(reader, NULL, NULL, "%s", cause.message);
        }
        good = good && take_lines(lines, &text, is_last ? 0 : fresh);
    }
    i4_decoder_free(&decoder);
    i4_text_free(&text);
    return good;
}

static void note_skipped(struct reader *reader, const struct tally *tally, const char *what)
{
    if (tally->count == 1)
        i4_reader_note(reader, tally->first, "skipped this %s", what);
    else if (tally->count > 1)
        i4_reader_note(reader, tally->first, "skipped this %s and %u more", what,
                       (unsigned)tally->count - 1);
}

bool i4_lines_read(struct reader *reader, struct i4_text *bytes)
{
    struct lines lines = {.reader = reader};
    bool good = take_all(&lines, bytes) && (reader->settled || settle(reader));
    i4_text_free(&lines.folded);
    if (good && reader->layout.bracketed)
        good = i4_brackets_finish(reader);
    if (!good || !i4_cells_finish(reader) || (!reader->layout.bracketed && !i4_rows_finish(reader)))
        return false;
    note_skipped(reader, &lines.comments, "comment");
    note_skipped(reader, &lines.gaps, "empty line");
    return true;
}
