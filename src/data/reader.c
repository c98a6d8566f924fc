/* Reading a table's file a piece at a time, so that memory follows the place and not the file. */
#include "data/reader.h"

#include <stdlib.h>

#include "base/unicode.h"
#include "data/picture.h"

enum { FIRST_PIECE = 1 << 16, PROGRESS_VALUES = 1 << 17 };

static bool refuse_size(struct reader *reader)
{
    return i4_reader_refuse(reader, NULL, NULL,
                            "the file is too large: the limit for a data file is 1 GB");
}

bool i4_reader_fetch(struct reader *reader, size_t count, struct i4_text *bytes)
{
    const size_t start = bytes->length;
    size_t before = 0;
    do {
        before = bytes->length;
        if (!i4_input_read(&reader->input, start + count - before, bytes, reader->error))
            return false;
    } while (bytes->length > before && bytes->length < start + count);
    reader->offset += bytes->length - start;
    return reader->offset <= I4_MAX_TABLE_BYTES || refuse_size(reader);
}

size_t i4_reader_max_values(const struct reader *reader)
{
    const struct i4_table *table = reader->table;
    return table->row_words ? table->room + I4_TABLE_SURPLUS : I4_MAX_TABLE_BYTES;
}

bool i4_reader_add(struct reader *reader, uint64_t word)
{
    struct i4_table *table = reader->table;
    if (table->count == i4_reader_max_values(reader))
        return i4_reader_refuse(
            reader, NULL, NULL,
            "there are more than %zu values, but the place has room for %zu; " I4_ANY_SIZE_HINT,
            table->count, table->room);
    if (!I4_RESERVE(table->words, reader->capacity, table->count + 1))
        return i4_fail_memory(reader->error);
    table->words[table->count++] = word;
    if (table->count % PROGRESS_VALUES == 0 && table->progress)
        table->progress(table->context, table->count);
    return true;
}

void i4_reader_report(struct reader *reader, enum i4_severity severity, const struct line *line,
                      const struct cell *cell, const char *format, ...)
{
    struct i4_location at = {.file = reader->name};
    if (line) {
        at.line = line->number;
        at.text = line->text;
    }
    if (line && cell) {
        at.column = (uint32_t)i4_utf8_count(line->text, (size_t)(cell->text - line->text)) + 1;
        at.span = (uint32_t)i4_utf8_count(cell->text, cell->length);
    }
    va_list arguments;
    va_start(arguments, format);
    i4_diagnostics_vadd(reader->diagnostics, severity, at, format, arguments);
    va_end(arguments);
    if (severity == I4_SEVERITY_ERROR)
        i4_error_set(reader->error, I4_ERROR_INPUT, "cannot load %s", reader->name);
}

static bool read_format(struct reader *reader, struct i4_text *bytes)
{
    if (i4_npy_is(bytes))
        return i4_npy_read(reader, bytes);
    if (i4_png_is(bytes))
        return i4_png_read(reader, bytes);
    if (i4_pgm_is(reader->name, bytes))
        return i4_pgm_read(reader, bytes);
    return i4_picture_refuse_others(reader, bytes) && i4_lines_read(reader, bytes);
}

static bool read_table(struct reader *reader)
{
    struct i4_text bytes = {0};
    const bool good = i4_reader_fetch(reader, FIRST_PIECE, &bytes) && read_format(reader, &bytes);
    i4_text_free(&bytes);
    free(reader->held);
    i4_arena_free(&reader->arena);
    return reader->diagnostics->failed ? i4_fail_memory(reader->error) : good;
}

bool i4_table_read(const char *path, const char *encoding, struct i4_table *table,
                   struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct reader reader = {.name = strcmp(path, "-") == 0 ? "<stdin>" : path,
                            .encoding = encoding,
                            .table = table,
                            .diagnostics = diagnostics,
                            .error = error};
    if (!i4_input_open(&reader.input, path, error))
        return false;
    const bool good =
        reader.input.size > I4_MAX_TABLE_BYTES ? refuse_size(&reader) : read_table(&reader);
    i4_input_close(&reader.input);
    return good;
}

bool i4_table_parse(const char *name, const char *bytes, size_t length, struct i4_table *table,
                    struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    return read_table(&(struct reader){.name = name,
                                       .table = table,
                                       .diagnostics = diagnostics,
                                       .error = error,
                                       .input = {.file = -1, .bytes = bytes, .size = length}});
}
