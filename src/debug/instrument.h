/* A copy of a program that raises an alarm, a spare mode bit, whenever a point might stop it. */
#ifndef I4_DEBUG_INSTRUMENT_H
#define I4_DEBUG_INSTRUMENT_H

#include "debug/points.h"

struct i4_instrumented {
    struct i4_program program; /* owns only its code, and has no origins */
    uint32_t *starts;          /* the new number of each old instruction, and of the end */
    enum i4_bit alarm;
};

/* Whether instructions can check the test: it must be of a PE register, a mode bit or rows. The
 * alarm is raised when a word that passes is written there. For any other point it is raised at
 * each instruction that the point concerns. */
bool i4_test_can_be_compiled(const struct i4_test *test);

/* False if no test can be compiled, if the program leaves too few mode bits free, or when out of
 * memory. Free it either way. */
bool i4_instrument(struct i4_instrumented *instrumented, const struct i4_points *points);
void i4_instrumented_free(struct i4_instrumented *instrumented);

#endif
