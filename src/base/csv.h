/* Writing CSV that a spreadsheet opens safely. Numbers need no help: add them as they are. */
#ifndef I4_BASE_CSV_H
#define I4_BASE_CSV_H

#include "base/text.h"

/* Adds one quoted cell. A spreadsheet shows it as text, and never runs it as a formula. */
void i4_csv_add_text(struct i4_text *out, const char *text);

/* Puts a byte-order mark before a finished table that is not ASCII. Excel needs it for UTF-8. */
void i4_csv_finish(struct i4_text *table);

#endif
