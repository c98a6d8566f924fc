/* Comparing an output with the reference's, and telling a student how it differs. */
#ifndef I4_GRADE_COMPARE_H
#define I4_GRADE_COMPARE_H

#include "grade/trial.h"

/* The first wrong value of a trial. */
struct i4_mismatch {
    size_t place; /* among the lab's */
    size_t index; /* row by row, PE 0 first */
    uint64_t expected;
    uint64_t got;
};

/* Whether every output of a machine that has halted is right; if not, it fills *mismatch. */
bool i4_compare_outputs(const struct i4_lab *lab, const struct i4_binding *binding, size_t trial,
                        const struct i4_machine *machine, struct i4_mismatch *mismatch);

/* Adds where the value lies, what it should be, and any pattern in the place as a whole. */
void i4_compare_explain(const struct i4_lab *lab, const struct i4_binding *binding, size_t trial,
                        const struct i4_machine *machine, const struct i4_mismatch *mismatch,
                        struct i4_text *out);

#endif
