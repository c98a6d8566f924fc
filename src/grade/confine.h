/* Assembling a submission without letting it read what is not its student's. */
#ifndef I4_GRADE_CONFINE_H
#define I4_GRADE_CONFINE_H

#include "grade/lab.h"
#include "grade/submissions.h"

/* Returns NULL and fills *error on failure. *included gets the files that it read. */
struct i4_program *i4_confine_assemble(const struct i4_lab *lab,
                                       const struct i4_submission *submission,
                                       struct i4_file_ids *included,
                                       struct i4_diagnostics *diagnostics, struct i4_error *error);

#endif
