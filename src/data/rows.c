/* Tables with a row on each line. */
#include <math.h>

#include "data/reader.h"

static bool refuse_ragged(struct reader *reader, const struct line *line, size_t width)
{
    const size_t skipped = reader->layout.skipped;
    const size_t count = width > skipped ? width - skipped : 0;
    return i4_reader_refuse(reader, line, NULL,
                            "this row has %zu value%s, but the others have %zu; make them equally "
                            "long, or put all the values on one line",
                            count, i4_plural(count), reader->table->columns);
}

bool i4_rows_take(struct reader *reader, const struct line *line)
{
    const struct layout *layout = &reader->layout;
    struct splitter splitter = i4_cells_of(line, layout->separator);
    size_t cells = 0;
    size_t width = 0;
    for (struct cell cell; i4_cells_next(&splitter, &cell);) {
        const bool is_within = cells++ < layout->width;
        if (!is_within && cell.length == 0)
            continue;
        width = cells;
        if (cells <= layout->margin && cell.length > 0)
            return i4_reader_refuse(reader, line, &cell,
                                    "the rows above have nothing in this column; fill it or empty "
                                    "it throughout");
        if (cells == layout->skipped && cells > layout->margin)
            i4_totals_see_label(reader, line, &cell);
        if (cells > layout->skipped && !i4_cell_take(reader, line, &cell))
            return false;
    }
    if (width != layout->width)
        return refuse_ragged(reader, line, width);
    const struct i4_table *table = reader->table;
    return !table->check_row || table->check_row(table->context, reader->error) ||
           (reader->error->kind == I4_ERROR_INPUT &&
            i4_reader_refuse(reader, line, NULL, "%s", reader->error->message));
}

static double value_at(const struct i4_table *table, size_t index)
{
    const uint64_t word = table->words[index];
    return table->type == I4_TYPE_FLOAT ? i4_word_float(word) : (double)(int64_t)word;
}

static bool counts_up(const struct i4_table *table, double from, size_t count, size_t stride)
{
    for (size_t i = 0; i < count; i++)
        if (value_at(table, i * stride) != from + (double)i)
            return false;
    return true;
}

static bool may_have_header(const struct reader *reader)
{
    const struct i4_table *table = reader->table;
    if (reader->has_header || table->count == table->columns ||
        !counts_up(table, 0, table->columns, 1))
        return false;
    const double next = value_at(table, table->columns);
    return table->columns > 1 ? next != (double)table->columns : next != floor(next);
}

static bool may_have_labels(const struct reader *reader)
{
    const struct i4_table *table = reader->table;
    const size_t rows = table->count / table->columns;
    return reader->layout.skipped == 0 && table->columns > 1 && rows > 2 &&
           (counts_up(table, 0, rows, table->columns) || counts_up(table, 1, rows, table->columns));
}

static void drop_first_column(struct i4_table *table)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->count; i++)
        if (i % table->columns != 0)
            table->words[kept++] = table->words[i];
    table->count = kept;
    table->columns--;
}

/* pandas may write a header or an index of bare numbers, which only the size of the place tells
 * from data. It is dropped if the table fits only without it, and then exactly. */
bool i4_rows_finish(struct reader *reader)
{
    struct i4_table *table = reader->table;
    i4_totals_finish(reader);
    if (!table->row_words)
        return true;
    const size_t spare[] = {may_have_header(reader) ? table->columns : 0,
                            may_have_labels(reader) ? table->count / table->columns : 0};
    for (size_t i = 0; i < I4_COUNT(spare); i++) {
        const char *what = i ? "the first column" : "this row";
        const size_t rest = table->count - spare[i];
        if (spare[i] && rest == table->room && !table->sizes_place) {
            if (i && reader->may_be_one_column && table->columns == 2)
                return i4_reader_refuse(
                    reader, &(struct line){.number = reader->first_line}, NULL,
                    "each line could be an index and a value, or one value with a decimal comma; "
                    "put the line sep=, above the table for the first, or sep=; for the second");
            if (i)
                drop_first_column(table);
            else
                memmove(table->words, table->words + spare[i], rest * sizeof *table->words);
            table->count = rest;
            i4_reader_note(reader, reader->first_line,
                           "skipped %s, which only counts up; the rest fills the place exactly",
                           what);
            return true;
        }
        if (spare[i] && ((table->sizes_place && value_at(table, 0) == 0) ||
                         (rest % table->row_words == 0 && table->count % table->row_words != 0)))
            i4_reader_report(reader, I4_SEVERITY_WARNING,
                             &(struct line){.number = reader->first_line}, NULL,
                             "%s only counts up, but is loaded as data; if it is a header or an "
                             "index, remove it or give the place's size as %s",
                             what, table->sizes_place ? "MATRIX r, c" : "NAME:ROWS");
    }
    return true;
}
