/* A spreadsheet's last row or column of totals looks like data. It is loaded, with a warning. */
#include "data/reader.h"

static bool is_total(const struct cell *cell)
{
    static const char *const labels[] = {"total", "totals", "grand total", "subtotal", "sum",
                                         "sums",  "mean",   "average",     "avg",      "all",
                                         "合计",  "总计",   "总和",        "平均",     "平均值"};
    const size_t length = cell->length - (cell->length > 0 && cell->text[cell->length - 1] == ':');
    for (size_t i = 0; i < I4_COUNT(labels); i++)
        if (strlen(labels[i]) == length && i4_strncasecmp(cell->text, labels[i], length) == 0)
            return true;
    return false;
}

void i4_totals_check_header(struct reader *reader, const struct line *line)
{
    struct splitter splitter = i4_cells_of(line, reader->layout.separator);
    struct cell last = {0};
    for (struct cell cell; i4_cells_next(&splitter, &cell);)
        last = cell.length > 0 ? cell : last;
    if (reader->layout.width > reader->layout.skipped + 1 && is_total(&last))
        i4_reader_report(reader, I4_SEVERITY_WARNING, line, &last,
                         "the column '%.*s' is loaded as data; remove it if it only sums up the "
                         "others",
                         (int)last.length, last.text);
}

void i4_totals_see_label(struct reader *reader, const struct line *line, const struct cell *label)
{
    struct first_seen *total = &reader->total;
    if (!is_total(label) || line->number == reader->first_line) {
        total->line = 0;
    } else if (!total->line) {
        total->line = line->number;
        memcpy(total->text, label->text, label->length);
        total->text[label->length] = '\0';
    }
}

void i4_totals_finish(struct reader *reader)
{
    if (reader->total.line)
        i4_reader_report(reader, I4_SEVERITY_WARNING, &(struct line){.number = reader->total.line},
                         NULL,
                         "the row '%s' is loaded as data; remove it if it only sums up the others",
                         reader->total.text);
}
