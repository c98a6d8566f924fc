/* The values of a lab's inputs, other than those in files. */
#ifndef I4_GRADE_INPUTS_H
#define I4_GRADE_INPUTS_H

#include "base/random.h"
#include "data/table.h"
#include "grade/lab.h"

/* That of "shape" or of the list of "values"; zero if there is none. */
struct i4_dimensions i4_input_shape(const json_t *input);

/* Refuses a range that the place cannot hold. It may change the machine. */
bool i4_input_check_range(const struct i4_lab_place *input, struct i4_machine *machine,
                          struct i4_error *error);

/* Marks depend on this, so it never changes; docs/labs.md states it. */
void i4_input_draw(const struct i4_lab_place *input, size_t pes, struct i4_random *random,
                   uint64_t *words);

/* Reads a list of "values" as words of table->type. The caller frees the words either way. */
bool i4_input_read_values(const json_t *values, struct i4_table *table, struct i4_error *error);

#endif
