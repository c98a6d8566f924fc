/* The cells of a line, and their values. The cells are found here and not by libcsv, which tells
 * neither where one lies, for a caret, nor whether it was quoted. */
#include <stdio.h>

#include "base/unicode.h"
#include "data/reader.h"

enum { LONGEST_QUOTED = 40 };

struct splitter i4_cells_of(const struct line *line, char separator)
{
    const char *end = line->text + line->length;
    while (end > line->text && separator != '\t' && i4_is_blank(end[-1]))
        end--;
    /* MATLAB's end of a row. */
    if (end > line->text && separator != ';' && end[-1] == ';')
        end--;
    return (struct splitter){line->text, end, separator};
}

static bool is_padding(const struct splitter *splitter, char byte)
{
    return byte == ' ' || (byte == '\t' && splitter->separator != '\t');
}

static const char *find_separator(const struct splitter *splitter, const char *at)
{
    if (splitter->separator != ' ') {
        const char *found = memchr(at, splitter->separator, (size_t)(splitter->end - at));
        return found ? found : splitter->end;
    }
    while (at < splitter->end && !i4_is_blank(*at))
        at++;
    return at;
}

/* Two quotes in a row stand for one. */
static const char *find_closing_quote(const char *opening, const char *end)
{
    for (const char *at = opening + 1; at < end; at++)
        if (*at == *opening && (++at == end || *at != *opening))
            return at - 1;
    return NULL;
}

static void trim(const struct splitter *splitter, const char **start, const char **end)
{
    while (*start < *end && is_padding(splitter, **start))
        ++*start;
    while (*end > *start && is_padding(splitter, (*end)[-1]))
        --*end;
}

bool i4_cells_next(struct splitter *splitter, struct cell *cell)
{
    const char *start = splitter->at;
    while (start && start < splitter->end && is_padding(splitter, *start))
        start++;
    if (!start || (start == splitter->end && splitter->separator == ' '))
        return false;
    const char *quote =
        *start == '"' || *start == '\'' ? find_closing_quote(start, splitter->end) : NULL;
    const char *end = find_separator(splitter, quote ? quote : start);
    splitter->at = end < splitter->end ? end + 1 : NULL;
    trim(splitter, &start, &end);
    cell->quoted = quote && quote == end - 1;
    if (cell->quoted) {
        start++;
        end--;
        trim(splitter, &start, &end);
    }
    cell->text = start;
    cell->length = (size_t)(end - start);
    return true;
}

static int quoted_length(const struct cell *cell)
{
    return (int)(cell->length > LONGEST_QUOTED ? i4_utf8_floor(cell->text, LONGEST_QUOTED)
                                               : cell->length);
}

static bool sight_mark(struct reader *reader, const struct line *line, const struct cell *cell,
                       const struct i4_numeral *numeral)
{
    struct marks *marks = &reader->marks;
    const bool is_comma = numeral->mark == ',';
    struct first_seen *own = is_comma ? &marks->comma : &marks->point;
    const struct first_seen *other = is_comma ? &marks->point : &marks->comma;
    *(is_comma ? &marks->sure_comma : &marks->sure_point) |= !numeral->could_group;
    if (own->line)
        return true;
    own->line = line->number;
    snprintf(own->text, sizeof own->text, "%.*s", quoted_length(cell), cell->text);
    return !other->line ||
           i4_reader_refuse(reader, line, cell,
                            "'%s' and '%s' on line %u cannot both have a decimal mark; use points "
                            "throughout, and no thousands separators",
                            own->text, other->text, (unsigned)other->line);
}

/* Whether it looks like the 000 of 1,000 or the 05 of 3,05. In a table that is padded with zeros,
 * the cell before it is as long. */
static bool is_torn(const struct line *line, const struct cell *cell)
{
    const char *text = cell->text;
    if (text[0] != '0' || !i4_is_digit(text[1]) || text - line->text < 2 ||
        !i4_is_digit(text[-2]) || (text[-1] != ',' && (text[-1] != ' ' || cell->length != 3)))
        return false;
    const char *before = text - 1;
    while (before > line->text && (i4_is_digit(before[-1]) || strchr("-.", before[-1])))
        before--;
    return (size_t)(text - 1 - before) != cell->length;
}

bool i4_cell_take(struct reader *reader, const struct line *line, const struct cell *cell)
{
    struct i4_numeral numeral;
    if (cell->length == 0)
        return i4_reader_refuse(reader, line, cell,
                                "this cell is empty; write 0 or nan, whichever it stands for");
    const char *flaw = i4_numeral_read(cell->text, cell->length, reader->table->type, &numeral);
    if (flaw && numeral.could_group && numeral.mark == ',')
        flaw = "could have a thousands separator or a decimal comma; save it without the first, "
               "or with a decimal point";
    if (!flaw && is_torn(line, cell))
        flaw = "looks like the end of the number before it; write numbers without commas or spaces "
               "in them";
    if (flaw)
        return i4_reader_refuse(reader, line, cell, "'%.*s' %s", quoted_length(cell), cell->text,
                                flaw);
    reader->marks.unmarked |= !numeral.mark;
    return (!numeral.mark || sight_mark(reader, line, cell, &numeral)) &&
           i4_reader_add(reader, numeral.word);
}

bool i4_cells_finish(struct reader *reader)
{
    const struct marks *marks = &reader->marks;
    if (marks->comma.line && !marks->sure_comma)
        return i4_reader_refuse(reader, &(struct line){.number = marks->comma.line}, NULL,
                                "'%s' could have a thousands separator or a decimal comma; save it "
                                "without the first, or with a decimal point",
                                marks->comma.text);
    if (marks->comma.line)
        i4_reader_note(reader, marks->comma.line, "the comma in '%s' is read as a decimal point",
                       marks->comma.text);
    /* Where semicolons separate the cells, 1.234 beside 987 is how thousands are written. */
    if (marks->point.line && !marks->sure_point && marks->unmarked &&
        reader->layout.separator == ';')
        return i4_reader_refuse(reader, &(struct line){.number = marks->point.line}, NULL,
                                "'%s' could have a thousands separator or a decimal point; save it "
                                "without the first, or write a fourth decimal, as in %s0",
                                marks->point.text, marks->point.text);
    return true;
}
