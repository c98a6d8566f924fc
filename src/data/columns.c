#include "data/columns.h"

#include <string.h>

#include "base/ascii.h"

void i4_columns_name(struct i4_columns *columns, size_t place, const char *name, size_t length)
{
    columns->has_header = true;
    for (unsigned column = 0; column < columns->count; column++) {
        for (unsigned i = 0; i < I4_COLUMN_NAMES; i++) {
            const char *known = columns->names[column][i];
            if (strlen(known) == length && i4_strncasecmp(name, known, length) == 0) {
                columns->places[column] = place;
                columns->named |= 1U << column;
            }
        }
    }
}

bool i4_columns_are_named(const struct i4_columns *columns, unsigned count)
{
    return (~columns->named & ((1U << count) - 1)) == 0;
}

size_t i4_columns_place(const struct i4_columns *columns, unsigned column)
{
    return columns->named >> column & 1 ? columns->places[column] : column;
}

bool i4_columns_check(const struct i4_columns *columns, unsigned required, size_t width,
                      struct i4_error *error)
{
    bool is_reordered = false;
    for (unsigned column = 0; column < columns->count; column++) {
        is_reordered |= i4_columns_place(columns, column) != column;
        if (columns->named >> column & 1 && columns->places[column] >= width)
            return i4_fail(error, "this row has no value for '%s'", columns->names[column][0]);
    }
    for (unsigned column = 0; is_reordered && column < required; column++)
        if (!(columns->named >> column & 1))
            return i4_fail(error,
                           "the header changes the order of the columns, so it must also name '%s'",
                           columns->names[column][0]);
    return true;
}
