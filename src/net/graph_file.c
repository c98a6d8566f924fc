/* Chooses the reader of a network's file, and reads a list of links. */
#include "net/graph_file.h"

#include <math.h>
#include <stdlib.h>

#include "data/table.h"
#include "net/notation.h"

bool i4_link_delay_check(double delay, struct i4_error *error)
{
    char text[I4_NUMBER_SIZE];
    return (delay >= 1 && delay <= I4_MAX_LINK_DELAY && delay == floor(delay)) ||
           i4_fail(error, "a delay is a whole number of cycles from 1 to %d, not %s",
                   I4_MAX_LINK_DELAY, i4_float_format(delay, text));
}

/* The table reader reports through diagnostics, but a network's callers expect one error. */
static bool fail_as_reported(const struct i4_graph_file *file)
{
    const struct i4_diagnostics *notes = file->notes;
    if (file->error->kind != I4_ERROR_INPUT || notes->errors == 0 || notes->count == 0)
        return false;
    const struct i4_diagnostic *last = &notes->items[notes->count - 1];
    return last->line ? i4_fail(file->error, "line %" PRIu32 ": %s", last->line, last->message)
                      : i4_fail(file->error, "%s", last->message);
}

struct rows {
    struct i4_table table;
    size_t taken; /* words */
    struct i4_columns columns;
    const struct i4_row_form *form;
    void *context;
};

static void name_column(void *context, size_t place, const char *name, size_t length)
{
    struct rows *rows = context;
    i4_columns_name(&rows->columns, place, name, length);
}

/* The values of a row that count. If the header names the required columns, it may have others,
 * which are left out; but "source,target,cost" still has a delay in its usual place. */
static size_t count_used(const struct rows *rows, size_t width)
{
    const unsigned required = rows->form->required;
    if (i4_columns_are_named(&rows->columns, I4_MAX_ROW_NUMBERS))
        return I4_MAX_ROW_NUMBERS;
    if (!i4_columns_are_named(&rows->columns, required))
        return width;
    bool has_others = width > I4_MAX_ROW_NUMBERS;
    for (unsigned i = 0; i < required; i++)
        has_others |= i4_columns_place(&rows->columns, i) >= required;
    return has_others ? required : width;
}

static bool take_next_row(void *context, struct i4_error *error)
{
    struct rows *rows = context;
    const size_t left = rows->table.count - rows->taken;
    const size_t width = rows->table.columns ? I4_MIN(rows->table.columns, left) : left;
    if (!i4_columns_check(&rows->columns, rows->form->required, width, error))
        return false;
    const size_t count = count_used(rows, width);
    uint32_t row[I4_MAX_ROW_NUMBERS] = {0};
    for (unsigned i = 0; i < count && i < I4_MAX_ROW_NUMBERS; i++) {
        char text[I4_NUMBER_SIZE];
        const double value =
            i4_word_float(rows->table.words[rows->taken + i4_columns_place(&rows->columns, i)]);
        if (!(value >= 0 && value <= INT32_MAX && value == floor(value)))
            return i4_fail(error, "%s is not a whole number from 0 to %d",
                           i4_float_format(value, text), INT32_MAX);
        row[i] = (uint32_t)value;
    }
    rows->taken += width;
    return rows->form->take(rows->context, row, count, error);
}

bool i4_graph_file_rows(const struct i4_graph_file *file, const struct i4_row_form *form,
                        void *context)
{
    struct rows rows = {
        .columns = {form->names, .count = I4_MAX_ROW_NUMBERS}, .form = form, .context = context};
    rows.table = (struct i4_table){I4_TYPE_FLOAT, .name_column = name_column,
                                   .check_row = take_next_row, .context = &rows};
    bool read = i4_table_parse(file->name, i4_text_string(&file->contents), file->contents.length,
                               &rows.table, file->notes, file->error) ||
                fail_as_reported(file);
    /* Arrays in brackets and .npy files are not read by lines. */
    for (size_t row = 1; read && rows.taken < rows.table.count; row++) {
        read = take_next_row(&rows, file->error);
        if (!read && file->error->kind == I4_ERROR_INPUT)
            i4_error_prefix(file->error, "row %zu", row);
    }
    free(rows.table.words);
    if (read && rows.columns.has_header && !i4_columns_are_named(&rows.columns, form->required))
        i4_diagnostics_add(
            file->notes, I4_SEVERITY_NOTE, (struct i4_location){.file = file->name},
            "the header's names are not known, so the columns are read as %s, %s, %s",
            form->names[0][0], form->names[1][0], form->names[2][0]);
    return read;
}

static bool add_link(void *list, const uint32_t *row, size_t count, struct i4_error *error)
{
    if (count < 2 || count > 3)
        return i4_fail(error,
                       "a link is two node numbers, and may have a delay; this has %zu value%s",
                       count, i4_plural(count));
    return (count == 2 || i4_link_delay_check(row[2], error)) &&
           i4_link_list_add(list, row[0], row[1], row[2], row[2], error);
}

static const struct i4_row_form link_form = {
    {{"source", "src", "from", "start"},
     {"target", "destination", "dst", "to"},
     {"delay", "latency", "cycles", "time"}},
    2,
    add_link,
};

/* NetworkX's write_edgelist puts each link's attributes after it, even if there are none. */
static bool drop_empty_attributes(const struct i4_graph_file *file)
{
    for (char *at = file->contents.bytes; at && (at = strchr(at, '{')); at++) {
        if (at[1] == '}')
            at[0] = at[1] = ' ';
        else if (at[1] == '\'')
            return i4_fail(file->error, "its links have attributes; save it from NetworkX with "
                                        "write_edgelist(G, path, data=False) or data=['delay']");
    }
    return true;
}

static bool is_npy(const struct i4_graph_file *file)
{
    static const char magic[] = "\x93NUMPY";
    return strncmp(i4_text_string(&file->contents), magic, strlen(magic)) == 0;
}

bool i4_graph_file_decode(struct i4_graph_file *file)
{
    return is_npy(file) || i4_notation_decode(&file->contents, file->error);
}

bool i4_graph_file_parse(struct i4_graph_file *file, struct i4_link_list *list)
{
    if (is_npy(file))
        return i4_graph_file_rows(file, &link_form, list);
    if (!i4_graph_file_decode(file))
        return false;
    const char *text = i4_text_string(&file->contents);
    if (text[strspn(text, " \t\n")] == '{')
        return i4_graph_file_node_link(file, list);
    if (i4_graph_file_is_anynet(text))
        return i4_graph_file_anynet(file, list);
    return drop_empty_attributes(file) && i4_graph_file_rows(file, &link_form, list);
}
