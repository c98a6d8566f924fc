/* Writing tables. */
#include "data/table.h"

#include "base/bytes.h"
#include "base/file.h"
#include "data/reader.h"

enum { PIECE_WORDS = 4096 };

struct writer {
    struct i4_table shape;
    uint64_t (*word)(const void *context, size_t index);
    const void *context;
    const char *separator;
    size_t done;
};

static void add_values(const struct writer *writer, size_t end, const char *separator,
                       struct i4_text *out)
{
    for (size_t i = writer->done; i < end; i++) {
        char number[I4_NUMBER_SIZE];
        i4_text_add(out, i % writer->shape.columns ? separator : "");
        i4_text_add(
            out, i4_numeral_format(writer->word(writer->context, i), writer->shape.type, number));
    }
}

/* A long row is cut into pieces; only a short one can be mistaken for a single number. */
static bool next_text(void *context, struct i4_text *out)
{
    struct writer *writer = context;
    const size_t columns = writer->shape.columns;
    const size_t enough = I4_MIN(writer->done + PIECE_WORDS, writer->shape.count);
    while (writer->done < enough) {
        const size_t start = out->length;
        const size_t row_end = (writer->done / columns + 1) * columns;
        const size_t end = I4_MIN(row_end, writer->done + PIECE_WORDS);
        add_values(writer, end, writer->separator, out);
        if (columns <= PIECE_WORDS &&
            i4_separator_is_doubtful(i4_text_string(out) + start, out->length - start)) {
            i4_text_truncate(out, start);
            add_values(writer, end, ", ", out);
        }
        i4_text_add(out, end == row_end ? "\n" : "");
        writer->done = end;
    }
    return writer->done < writer->shape.count;
}

static bool next_npy(void *context, struct i4_text *out)
{
    struct writer *writer = context;
    const size_t end = I4_MIN(writer->done + PIECE_WORDS, writer->shape.count);
    if (writer->done == 0)
        i4_npy_add_header(&writer->shape, out);
    for (; writer->done < end; writer->done++) {
        char bytes[sizeof(uint64_t)];
        i4_bytes_store(bytes, writer->word(writer->context, writer->done), sizeof bytes);
        i4_text_append(out, bytes, sizeof bytes);
    }
    return end < writer->shape.count;
}

bool i4_table_check_path(const char *path, struct i4_error *error)
{
    static const char *const foreign[] = {".xlsx", ".xls", ".ods", ".npz", ".mat"};
    for (size_t i = 0; i < I4_COUNT(foreign); i++)
        if (i4_path_has_suffix(path, foreign[i]))
            return i4_fail(error, "cannot write %s: tables are saved as .csv, .tsv or .npy", path);
    return true;
}

bool i4_table_write_from(const char *path, const struct i4_table *shape,
                         uint64_t (*word)(const void *context, size_t index), const void *context,
                         struct i4_error *error)
{
    struct writer writer = {*shape, word, context, i4_path_has_suffix(path, ".tsv") ? "\t" : ",",
                            0};
    if (shape->columns == 0 || shape->count % shape->columns != 0)
        writer.shape.columns = 1;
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
    return i4_table_write_from(path, table, word_of_array, table->words, error);
}
