/* Writing tables. */
#include "data/table.h"

#include "base/bytes.h"
#include "base/file.h"
#include "data/picture.h"

enum { PIECE_WORDS = 4096, MAX_DOUBTFUL_COLUMNS = 4 };

struct writer {
    struct i4_table_source source;
    const char *separator;
    size_t done;
    bool is_clear; /* no row can be mistaken for one number */
};

static void add_values(const struct writer *writer, size_t end, const char *separator,
                       struct i4_text *out)
{
    for (size_t i = writer->done; i < end; i++) {
        char number[I4_NUMBER_SIZE];
        i4_text_add(out, i % writer->source.columns ? separator : "");
        i4_text_add(out, i4_numeral_format(writer->source.word(writer->source.context, i),
                                           writer->source.type, number));
    }
}

/* A short row such as 1,234 looks like one number, unless one of the first rows cannot be one. */
static bool has_clear_row(struct writer writer)
{
    const size_t columns = writer.source.columns;
    struct i4_text row = {0};
    bool is_clear = columns > MAX_DOUBTFUL_COLUMNS;
    for (; !is_clear && writer.done < I4_MIN(writer.source.count, I4_HELD_LINES * columns);
         writer.done += columns) {
        i4_text_truncate(&row, 0);
        add_values(&writer, writer.done + columns, writer.separator, &row);
        is_clear = !row.failed && i4_separator_is_clear(row.bytes, row.length);
    }
    i4_text_free(&row);
    return is_clear;
}

/* A long row is cut into pieces. */
static bool next_text(void *context, struct i4_text *out)
{
    struct writer *writer = context;
    const size_t columns = writer->source.columns;
    const size_t enough = I4_MIN(writer->done + PIECE_WORDS, writer->source.count);
    while (writer->done < enough) {
        const size_t start = out->length;
        const size_t row_end = (writer->done / columns + 1) * columns;
        const size_t end = I4_MIN(row_end, writer->done + PIECE_WORDS);
        add_values(writer, end, writer->separator, out);
        if (!writer->is_clear &&
            i4_separator_is_doubtful(i4_text_string(out) + start, out->length - start)) {
            i4_text_truncate(out, start);
            add_values(writer, end, ", ", out);
        }
        i4_text_add(out, end == row_end ? "\n" : "");
        writer->done = end;
    }
    return writer->done < writer->source.count;
}

static bool next_npy(void *context, struct i4_text *out)
{
    struct writer *writer = context;
    const size_t end = I4_MIN(writer->done + PIECE_WORDS, writer->source.count);
    if (writer->done == 0)
        i4_npy_add_header(&writer->source, out);
    for (; writer->done < end; writer->done++) {
        char bytes[sizeof(uint64_t)];
        i4_bytes_store(bytes, writer->source.word(writer->source.context, writer->done),
                       sizeof bytes);
        i4_text_append(out, bytes, sizeof bytes);
    }
    return end < writer->source.count;
}

bool i4_table_is_picture(const char *path)
{
    return i4_path_has_suffix(path, ".png") || i4_path_has_suffix(path, ".pgm");
}

bool i4_table_check_path(const char *path, struct i4_error *error)
{
    return i4_path_allows_format(path, ".csv .npy .png .pgm") ||
           i4_fail(error,
                   "cannot write %s: tables are saved as .csv, .tsv or .npy, and pictures as .png "
                   "or .pgm",
                   path);
}

bool i4_table_write_from(const char *path, const struct i4_table_source *source,
                         struct i4_error *error)
{
    struct writer writer = {*source, i4_path_has_suffix(path, ".tsv") ? "\t" : ",", 0, false};
    if (source->columns == 0 || source->count % source->columns != 0)
        writer.source.columns = 1;
    if (i4_table_is_picture(path))
        return i4_picture_write(path, &writer.source, error);
    writer.is_clear = has_clear_row(writer);
    return i4_table_check_path(path, error) &&
           i4_file_write_pieces(path, i4_path_has_suffix(path, ".npy") ? next_npy : next_text,
                                &writer, error);
}

static uint64_t word_of_array(const void *words, size_t index)
{
    return ((const uint64_t *)words)[index];
}

bool i4_table_write(const char *path, const struct i4_table *table, struct i4_error *error)
{
    const struct i4_table_source source = {.type = table->type,
                                           .count = table->count,
                                           .columns = table->columns,
                                           .word = word_of_array,
                                           .context = table->words,
                                           .white = table->white};
    return i4_table_write_from(path, &source, error);
}
