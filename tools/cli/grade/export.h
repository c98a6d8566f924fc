/* Marks for other programs to read. */
#ifndef I4_CLI_GRADE_EXPORT_H
#define I4_CLI_GRADE_EXPORT_H

#include "cli/cli.h"
#include "grade/mark.h"

json_t *cli_json_marks(const struct i4_batch *batch);

void cli_format_marks_csv(const struct i4_batch *batch, struct i4_text *out);
void cli_format_gradescope(const struct i4_batch *batch, struct i4_text *out);

#endif
