/* Finds the stretches of a run in which no point can stop it, so that they can run at full speed.
 */
#ifndef I4_DEBUG_LOOKAHEAD_H
#define I4_DEBUG_LOOKAHEAD_H

#include "debug/debugger.h"

/* Starts from the present step. Gives NULL if it would not help, or when out of memory. */
struct i4_lookahead *i4_lookahead_new(const struct i4_debugger *debugger);
void i4_lookahead_free(struct i4_lookahead *lookahead);

/* How many steps the debugger's machine may now run without testing the points; maybe none. Since
 * the lookahead was made, the machine may only have gone forwards. */
uint64_t i4_lookahead_safe_steps(struct i4_lookahead *lookahead);

#endif
