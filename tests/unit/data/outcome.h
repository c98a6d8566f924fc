/* What came of reading a table, as one line to compare. */
#ifndef I4_TESTS_OUTCOME_H
#define I4_TESTS_OUTCOME_H

#include <stdlib.h>

#include "data/numeral.h"
#include "data/table.h"
#include "support/test.h"

/* The values, if it was read, and then " | LINE: message" for each diagnostic. It lasts until the
 * next call. */
static inline const char *outcome_of(const char *bytes, size_t length, struct i4_table table)
{
    static struct i4_text out;
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    const bool good = i4_table_parse("t", bytes, length, &table, &diagnostics, &error);
    i4_text_truncate(&out, 0);
    i4_text_add(&out, good ? "" : "refused");
    for (size_t i = 0; good && i < table.count; i++) {
        char number[I4_NUMBER_SIZE];
        i4_text_printf(&out, "%s%s", i ? " " : "",
                       i4_numeral_format(table.words[i], table.type, number));
    }
    for (size_t i = 0; i < diagnostics.count; i++)
        if (good || diagnostics.items[i].severity == I4_SEVERITY_ERROR)
            i4_text_printf(&out, " | %u: %s", (unsigned)diagnostics.items[i].line,
                           diagnostics.items[i].message);
    i4_diagnostics_free(&diagnostics);
    free(table.words);
    return i4_text_string(&out);
}

#endif
