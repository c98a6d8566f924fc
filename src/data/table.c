/* Writing tables. */
#include "data/table.h"

#include "base/file.h"
#include "data/reader.h"

static void format_row(const struct i4_table *table, size_t first, const char *separator,
                       struct i4_text *out)
{
    for (size_t i = 0; i < table->columns; i++) {
        char number[I4_NUMBER_SIZE];
        i4_text_add(out, i ? separator : "");
        i4_text_add(out, i4_numeral_format(table->words[first + i], table->type, number));
    }
}

static void format_text(const struct i4_table *table, const char *separator, struct i4_text *out)
{
    for (size_t first = 0; first < table->count; first += table->columns) {
        const size_t start = out->length;
        format_row(table, first, separator, out);
        if (i4_separator_is_doubtful(i4_text_string(out) + start, out->length - start)) {
            i4_text_truncate(out, start);
            format_row(table, first, ", ", out);
        }
        i4_text_add(out, "\n");
    }
}

bool i4_table_check_path(const char *path, struct i4_error *error)
{
    static const char *const foreign[] = {".xlsx", ".xls", ".ods", ".npz", ".mat"};
    for (size_t i = 0; i < I4_COUNT(foreign); i++)
        if (i4_path_has_suffix(path, foreign[i]))
            return i4_fail(error, "cannot write %s: tables are saved as .csv, .tsv or .npy", path);
    return true;
}

bool i4_table_write(const char *path, const struct i4_table *table, struct i4_error *error)
{
    if (!i4_table_check_path(path, error))
        return false;
    struct i4_table whole = *table;
    struct i4_text text = {0};
    if (whole.columns == 0 || whole.count % whole.columns != 0)
        whole.columns = 1;
    if (i4_path_has_suffix(path, ".npy"))
        i4_npy_format(&whole, &text);
    else
        format_text(&whole, i4_path_has_suffix(path, ".tsv") ? "\t" : ",", &text);
    const bool done = i4_file_write(path, &text, error);
    i4_text_free(&text);
    return done;
}
