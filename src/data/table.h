/* Tables of numbers in files. */
#ifndef I4_DATA_TABLE_H
#define I4_DATA_TABLE_H

#include "base/diagnostics.h"
#include "base/number.h"

enum { I4_MAX_TABLE_BYTES = 1 << 30 };

/* The words are malloc'ed, in reading order. */
struct i4_table {
    enum i4_type type;
    uint64_t *words;
    size_t count;
    size_t columns;
};

/* Reads words of table->type into the otherwise empty *table; the caller frees them either way.
 * `encoding` may be NULL. A fault in the contents goes to *diagnostics with its line, as do notes
 * of what was skipped; *error is filled on any failure. */
bool i4_table_read(const char *path, const char *encoding, struct i4_table *table,
                   struct i4_diagnostics *diagnostics, struct i4_error *error);

/* Replaces the file atomically. The last line may be short. */
bool i4_table_write(const char *path, const struct i4_table *table, struct i4_error *error);

#endif
