/* Telling the values of a table from its title, its header and its row labels. The rule that keeps
 * a damaged first row from passing as a header: a line as wide as the table is data if any cell of
 * it is a number. */
#include <stdio.h>

#include "base/ascii.h"
#include "data/reader.h"

enum { WIDTH_SAMPLES = 32 };

struct profile {
    size_t cells;
    size_t width;  /* up to the last cell that is not empty */
    size_t margin; /* empty cells before the first that is not */
    size_t of[I4_NUMERAL_KINDS];
    struct cell first, second; /* after the margin */
};

/* What the first cells of the rows have in common. */
struct column {
    size_t rows;
    size_t margin;
    size_t cells;     /* the fewest that a row has, empty ones too */
    bool counts;      /* 0, 1, 2, … or 1, 2, 3, … */
    bool is_labelled; /* all are words, or the only cells in quotes */
};

static enum i4_numeral_kind kind_of(const struct cell *cell)
{
    return i4_numeral_kind(cell->text, cell->length);
}

static struct profile profile_of(const struct reader *reader, size_t index)
{
    struct profile profile = {0};
    struct splitter splitter = i4_cells_of(&reader->held[index], reader->layout.separator);
    for (struct cell cell; i4_cells_next(&splitter, &cell);) {
        const size_t position = profile.cells++ - profile.margin;
        profile.of[kind_of(&cell)]++;
        profile.width = cell.length ? profile.cells : profile.width;
        if (!profile.width)
            profile.margin++;
        else if (position < 2)
            *(position ? &profile.second : &profile.first) = cell;
    }
    return profile;
}

static size_t values_in(const struct profile *profile)
{
    return profile->of[I4_NUMERAL_NUMBER] + profile->of[I4_NUMERAL_MALFORMED];
}

/* The most common width, so that the odd row is blamed even if it is the first. Lines such as
 * "Rows,8" count for less than any other. It is 0 if no line has values. */
static size_t find_width(const struct reader *reader)
{
    size_t widths[WIDTH_SAMPLES];
    size_t weights[WIDTH_SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < reader->held_count && count < WIDTH_SAMPLES; i++) {
        const struct profile profile = profile_of(reader, i);
        const size_t words = profile.of[I4_NUMERAL_WORD];
        widths[count] = profile.width;
        weights[count] = values_in(&profile) > words ? WIDTH_SAMPLES : 1;
        count += values_in(&profile) > 0 && values_in(&profile) >= words;
    }
    size_t best = 0;
    size_t best_weight = 0;
    for (size_t i = 0; i < count; i++) {
        size_t weight = 0;
        for (size_t j = 0; j < count; j++)
            weight += widths[j] == widths[i] ? weights[j] : 0;
        best = weight > best_weight ? widths[i] : best;
        best_weight = I4_MAX(best_weight, weight);
    }
    return best;
}

static bool is_data(const struct profile *profile, size_t width)
{
    const size_t numbers = profile->of[I4_NUMERAL_NUMBER];
    const size_t words = profile->of[I4_NUMERAL_WORD];
    if (profile->width == width)
        return numbers > 0 || profile->of[I4_NUMERAL_MALFORMED] >= words;
    return numbers > words || kind_of(&profile->first) == I4_NUMERAL_NUMBER;
}

static bool spells(const struct cell *cell, const char *text)
{
    return cell->text && cell->length == strlen(text) &&
           i4_strncasecmp(cell->text, text, cell->length) == 0;
}

static bool spells_count(const struct cell *cell, size_t count)
{
    char text[I4_NUMBER_SIZE];
    return spells(cell, i4_word_format(count, I4_TYPE_INT, text));
}

static bool names_index(const struct cell *cell)
{
    static const char *const names[] = {"#",  "index", "idx",        "id",   "row", "pe",
                                        "no", "no.",   "unnamed: 0", "序号", "编号"};
    for (size_t i = 0; i < I4_COUNT(names); i++)
        if (spells(cell, names[i]))
            return true;
    return false;
}

static struct column column_from(const struct reader *reader, size_t first)
{
    struct column column = {.margin = SIZE_MAX, .cells = SIZE_MAX, .counts = true};
    size_t labels = 0;
    size_t next = 0;
    for (size_t i = first; i < reader->held_count; i++) {
        const struct profile row = profile_of(reader, i);
        if (column.rows++ == 0)
            next = spells_count(&row.first, 1);
        /* A row of another width will be refused, and must not draw the blame to the header. */
        const bool is_odd = row.width != reader->layout.width;
        column.counts &= spells_count(&row.first, next++) || is_odd;
        labels += (kind_of(&row.first) == I4_NUMERAL_WORD && row.width > 1) || is_odd ||
                  (row.first.quoted && !row.second.quoted && row.second.length && column.counts);
        column.margin = I4_MIN(column.margin, row.margin);
        column.cells = I4_MIN(column.cells, row.cells);
        if (column.rows == 1 && is_odd)
            return (struct column){.rows = 1};
    }
    column.is_labelled = column.rows > 1 && labels == column.rows;
    column.margin = column.rows > 1 ? column.margin : 0;
    return column;
}

/* Whether the cells of a line count up from 0 or 1, after the first `skipped`. */
static bool counts_across(const struct reader *reader, size_t index, size_t skipped, size_t width)
{
    struct splitter splitter = i4_cells_of(&reader->held[index], reader->layout.separator);
    struct cell cell;
    size_t next = 0;
    for (size_t i = 0; i < width && i4_cells_next(&splitter, &cell); i++) {
        if (i == skipped)
            next = spells_count(&cell, 1);
        if (i >= skipped && !spells_count(&cell, next++))
            return false;
    }
    return width > skipped;
}

static bool is_indented(const struct line *line)
{
    return line->text[0] == ' ';
}

/* pandas numbers the columns unless they have names, and leaves the corner empty. */
static bool is_numbered_header(const struct reader *reader, size_t index)
{
    const size_t width = reader->layout.width;
    const struct profile header = profile_of(reader, index);
    const bool has_corner = header.margin == 1 || (!header.margin && names_index(&header.first));
    if (index + 1 == reader->held_count ||
        (has_corner ? header.width != width
                    : header.width + 1 != width || !is_indented(&reader->held[index])) ||
        !counts_across(reader, index, has_corner, header.width))
        return false;
    const struct column column = column_from(reader, index + 1);
    return column.margin == 0 && (column.counts || column.is_labelled);
}

/* R, and pandas in printing, give the column of labels no cell in the header at all. */
static bool announces_labels(const struct reader *reader, const struct profile *header,
                             const struct column *column)
{
    const struct layout *layout = &reader->layout;
    if (header->width == layout->width)
        return header->margin == column->margin + 1 ||
               (header->margin == column->margin && names_index(&header->first));
    return header->width + 1 == layout->width && column->counts &&
           (spells(&header->first, "V1") ||
            (layout->separator == ' ' && is_indented(&reader->held[layout->first - 1]) &&
             !is_indented(&reader->held[layout->first])));
}

static void note_preamble(struct reader *reader)
{
    const size_t titles = reader->layout.first - reader->has_header;
    if (titles == 1)
        i4_reader_note(reader, reader->held[0].number, "skipped this title");
    else if (titles > 1)
        i4_reader_note(reader, reader->held[0].number, "skipped this title and %zu more line%s",
                       titles - 1, i4_plural(titles - 1));
    if (reader->has_header && !reader->table->name_column)
        i4_reader_note(reader, reader->held[titles].number, "skipped this header row");
    reader->first_line = reader->held[reader->layout.first].number;
}

static void warn_of_header(struct reader *reader, const struct profile *header)
{
    const struct layout *layout = &reader->layout;
    const struct line *line = &reader->held[layout->first - 1];
    if (layout->separator == ',' && header->width > 1 && 2 * header->width == layout->width)
        i4_reader_report(reader, I4_SEVERITY_WARNING, line, NULL,
                         "the rows have twice as many values as this line has names; if some "
                         "commas are decimal, separate the values with semicolons");
    /* Above a single column, nothing tells "Sample 1" from "about 1". */
    if (layout->width == 1 && layout->first > 1 && header->of[I4_NUMERAL_NUMBER] > 0)
        i4_reader_report(reader, I4_SEVERITY_WARNING, line, NULL,
                         "this line is skipped, but holds a number; if that is the first value, "
                         "remove the words beside it");
}

static void name_columns(const struct reader *reader, size_t skipped)
{
    const struct layout *layout = &reader->layout;
    struct splitter splitter = i4_cells_of(&reader->held[layout->first - 1], layout->separator);
    struct cell cell;
    for (size_t i = 0; i4_cells_next(&splitter, &cell); i++)
        if (i >= skipped)
            reader->table->name_column(reader->table->context, i - skipped, cell.text, cell.length);
}

static void find_columns(struct reader *reader)
{
    struct layout *layout = &reader->layout;
    const bool is_numbered = is_numbered_header(reader, layout->first);
    layout->first += is_numbered;
    struct column column = column_from(reader, layout->first);
    const struct profile header =
        layout->first ? profile_of(reader, layout->first - 1) : (struct profile){0};
    const bool has_labels = layout->width > column.margin + 1 &&
                            (is_numbered || column.is_labelled ||
                             (layout->first > 0 && announces_labels(reader, &header, &column)));
    /* A column that has a name and no values is one of empty cells. */
    if (header.width > layout->width && header.width <= column.cells)
        layout->width = header.width;
    if (header.width == layout->width && header.margin < column.margin)
        column.margin = header.margin;
    layout->margin = column.margin;
    layout->skipped = column.margin + has_labels;
    reader->has_header = header.width > 0 && header.width + has_labels >= layout->width;
    note_preamble(reader);
    if (reader->has_header && reader->table->name_column)
        name_columns(reader, layout->skipped - (header.width < layout->width));
    if (reader->has_header && reader->table->row_words)
        i4_totals_check_header(reader, &reader->held[layout->first - 1]);
    if (layout->first > 0)
        warn_of_header(reader, &header);
    if (column.margin)
        i4_reader_note(reader, reader->first_line, "skipped the empty cells before each row");
    if (has_labels)
        i4_reader_note(reader, reader->first_line,
                       "skipped the first column, which labels the rows");
}

static bool find_brackets(struct reader *reader)
{
    for (size_t i = 0; i < reader->held_count; i++) {
        const char *text = i4_skip_blanks(reader->held[i].text);
        if (i4_brackets_opening(&reader->held[i])) {
            reader->layout = (struct layout){.bracketed = true, .first = i};
            note_preamble(reader);
            return true;
        }
        if (i4_numeral_kind(text, strcspn(text, " \t,;")) == I4_NUMERAL_NUMBER)
            break;
    }
    return false;
}

/* Blames the first line that has a digit, since something there kept it from being read. */
static bool refuse_wordy(struct reader *reader)
{
    const struct line *line = NULL;
    for (size_t i = reader->held_count; i-- > 0;)
        if (!line || strpbrk(reader->held[i].text, "0123456789"))
            line = &reader->held[i];
    return i4_reader_refuse(reader, line, NULL,
                            "no row of numbers was found; write plain numbers with commas, "
                            "semicolons, tabs or spaces between them");
}

bool i4_layout_find(struct reader *reader)
{
    struct layout *layout = &reader->layout;
    if (reader->held_count == 0)
        return i4_reader_refuse(reader, NULL, NULL, "the file has no values; export it again");
    if (find_brackets(reader))
        return true;
    if (!i4_separator_find(reader))
        return false;
    layout->width = find_width(reader);
    for (; layout->first < reader->held_count; layout->first++) {
        const struct profile profile = profile_of(reader, layout->first);
        if (profile.width > 0 && is_data(&profile, layout->width)) {
            layout->width = layout->width ? layout->width : profile.width;
            find_columns(reader);
            reader->table->columns = layout->width - layout->skipped;
            return true;
        }
    }
    return refuse_wordy(reader);
}
