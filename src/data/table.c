#include "data/table.h"

#include <csv.h>
#include <errno.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/decode.h"
#include "base/file.h"

struct reader {
    struct i4_table *table;
    size_t capacity;
    size_t in_row;
    uint32_t line;
    const char *problem;
};

static void on_field(void *field, size_t length, void *context)
{
    struct reader *reader = context;
    struct i4_table *table = reader->table;
    char *end = NULL;
    errno = 0;
    const uint64_t word = table->type == I4_TYPE_FLOAT ? i4_float_word(strtod(field, &end))
                                                       : (uint64_t)strtoll(field, &end, 10);
    if (reader->problem)
        return;
    if (length == 0 || *end || errno)
        reader->problem = "a value is not a number";
    else if (!I4_RESERVE(table->words, reader->capacity, table->count + 1))
        reader->problem = "out of memory";
    else
        table->words[table->count++] = word;
    reader->in_row++;
}

static void on_row(int terminator, void *context)
{
    struct reader *reader = context;
    (void)terminator;
    if (!reader->table->columns)
        reader->table->columns = reader->in_row;
    if (!reader->problem && reader->in_row && reader->in_row != reader->table->columns)
        reader->problem = "this row is not as long as the first";
    reader->line += !reader->problem;
    reader->in_row = 0;
}

bool i4_table_read(const char *path, const char *encoding, struct i4_table *table,
                   struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct i4_text text = {0};
    struct reader reader = {.table = table, .line = 1};
    struct csv_parser parser;
    const bool good = i4_file_read(path, I4_MAX_TABLE_BYTES, "a data file", &text, error) &&
                      i4_text_decode(&text, encoding, error);
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    if (good)
        csv_parse(&parser, text.bytes, text.length, on_field, on_row, &reader);
    csv_free(&parser);
    i4_text_free(&text);
    if (!reader.problem)
        return good;
    i4_diagnostics_add(diagnostics, I4_SEVERITY_ERROR,
                       (struct i4_location){.file = path, .line = reader.line}, "%s",
                       reader.problem);
    return i4_fail(error, "cannot load %s", path);
}

bool i4_table_write(const char *path, const struct i4_table *table, struct i4_error *error)
{
    struct i4_text text = {0};
    for (size_t i = 0; i < table->count; i++) {
        char number[I4_NUMBER_SIZE];
        i4_text_add(&text, i4_word_format(table->words[i], table->type, number));
        i4_text_add(&text, (i + 1) % table->columns == 0 || i + 1 == table->count ? "\n" : ",");
    }
    const bool done = i4_file_write(path, &text, error);
    i4_text_free(&text);
    return done;
}
