/* A position in a run that can be found again after the program is edited: "the third time that
 * line 12 is about to run". A step number would not do, since each new instruction shifts it. */
#ifndef I4_DEBUG_BOOKMARK_H
#define I4_DEBUG_BOOKMARK_H

#include "debug/debugger.h"

/* Counting visits is slow, so a position beyond this step is kept as its number. */
enum { I4_MAX_COUNTED_STEPS = 1000000 };

/* A zeroed one is the start. */
struct i4_bookmark {
    uint64_t step;
    uint32_t line; /* of the main file, or 0 to go by `step` */
    uint64_t visits;
};

struct i4_bookmark i4_bookmark_take(struct i4_debugger *debugger);

/* The step to go to in a new run. If the line is not reached as often, it is the last visit; and if
 * it is never reached, the start. The machine is left at some other step. */
uint64_t i4_bookmark_find(struct i4_debugger *debugger, const struct i4_bookmark *bookmark);

#endif
