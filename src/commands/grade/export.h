/* Marks for other programs to read. */
#ifndef I4_COMMANDS_GRADE_EXPORT_H
#define I4_COMMANDS_GRADE_EXPORT_H

#include "commands/request.h"
#include "grade/mark.h"

json_t *i4_json_marks(const struct i4_batch *batch);

void i4_format_marks_csv(const struct i4_batch *batch, struct i4_text *out);
void i4_format_gradescope(const struct i4_batch *batch, struct i4_text *out);

#endif
