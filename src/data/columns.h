/* The columns of a table whose header may give them in any order, and among others. */
#ifndef I4_DATA_COLUMNS_H
#define I4_DATA_COLUMNS_H

#include "base/error.h"

enum { I4_MAX_NAMED_COLUMNS = 4, I4_COLUMN_NAMES = 4 };

/* The caller sets the first two members, and zeroes the rest. */
struct i4_columns {
    const char *const (*names)[I4_COLUMN_NAMES]; /* of each column, in the usual order */
    unsigned count;
    bool has_header;
    unsigned named; /* a bit for each column that the header names */
    size_t places[I4_MAX_NAMED_COLUMNS];
};

/* Takes one cell of the header. */
void i4_columns_name(struct i4_columns *columns, size_t place, const char *name, size_t length);

/* Whether the header names each of the first `count` columns. */
bool i4_columns_are_named(const struct i4_columns *columns, unsigned count);

/* Where a column is in a row. */
size_t i4_columns_place(const struct i4_columns *columns, unsigned column);

/* Refuses a header that moves a column but does not name the first `required`, and a row of `width`
 * values that lacks a named column. */
bool i4_columns_check(const struct i4_columns *columns, unsigned required, size_t width,
                      struct i4_error *error);

#endif
