/* Tables of numbers in files: text in its many dialects, NumPy's .npy, and pictures. */
#ifndef I4_DATA_TABLE_H
#define I4_DATA_TABLE_H

#include "isa/program.h"

enum { I4_MAX_TABLE_BYTES = 1 << 30 };

/* A reader goes this many values past the room, so that its caller can say how many there are. */
enum { I4_TABLE_SURPLUS = 1 << 20 };

/* For messages about data that is larger than a program expects. */
#define I4_ANY_SIZE_HINT "'illiac examples matrix_add_any' gives a program for matrices of any size"

/* The words are malloc'ed, in reading order. */
struct i4_table {
    enum i4_type type;
    uint64_t *words;
    size_t count;
    size_t columns;
    uint32_t white; /* of a picture, 255 or 65535; 0 for any other table */

    /* What a reader may know of the place to be filled. They bound its memory, and tell it when a
     * first row or column that counts 0, 1, 2, … cannot be data. */
    size_t row_words; /* the PEs, or 1; 0 if there is no place */
    size_t room;
    bool sizes_place; /* the place will take the table's shape, so `room` is only a limit */

    /* If not NULL, a reader tells it now and then how many values it has. Unless the read fails,
     * the table ends with at least that many, or fills its room. */
    void (*progress)(void *context, size_t count);

    /* If not NULL, these are told of a text table's header, cell by cell, and of each row once its
     * values are in `words`. A row is refused by filling *error, which then gets the line. */
    void (*name_column)(void *context, size_t column, const char *name, size_t length);
    bool (*check_row)(void *context, struct i4_error *error);
    void *context;
};

/* A table whose last line is short counts as one line. */
static inline struct i4_dimensions i4_table_shape(const struct i4_table *table)
{
    const bool is_whole = table->columns > 0 && table->count % table->columns == 0;
    return (struct i4_dimensions){is_whole ? (uint32_t)(table->count / table->columns) : 1,
                                  (uint32_t)(is_whole ? table->columns : table->count)};
}

/* Reads words of table->type into *table, which has none yet; the caller frees them either way.
 * "-" is standard input, and `encoding` may be NULL. A fault in the contents goes to *diagnostics
 * with its line, as do notes of what was skipped; *error is filled on any failure. */
bool i4_table_read(const char *path, const char *encoding, struct i4_table *table,
                   struct i4_diagnostics *diagnostics, struct i4_error *error);

/* The same for a file's bytes. */
bool i4_table_parse(const char *name, const char *bytes, size_t length, struct i4_table *table,
                    struct i4_diagnostics *diagnostics, struct i4_error *error);

/* A table to be written. `word` gives its words one by one, so that they are never copied. */
struct i4_table_source {
    enum i4_type type;
    size_t count;
    size_t columns;
    uint64_t (*word)(const void *context, size_t index);
    const void *context;

    /* For a picture. */
    uint32_t white;                     /* 0 is 255 */
    bool stretch;                       /* the smallest value is black and the largest white */
    struct i4_diagnostics *diagnostics; /* for a note on clamped values, or NULL */
};

bool i4_table_is_picture(const char *path);

/* Refuses a name, such as c.xlsx, that promises a format in which tables are not written. */
bool i4_table_check_path(const char *path, struct i4_error *error);

/* Replaces the file atomically, in the format that its suffix names, and else as CSV. Any but a
 * picture reads back to the same bits. Words that do not fill their columns are written as one. */
bool i4_table_write_from(const char *path, const struct i4_table_source *source,
                         struct i4_error *error);
bool i4_table_write(const char *path, const struct i4_table *table, struct i4_error *error);

#endif
