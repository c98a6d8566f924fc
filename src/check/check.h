/* Watches a run for what is legal but seldom meant: reading memory that was never written, an index
 * that leaves its name, LDX dropping bits, and routing a register that a mask left stale. */
#ifndef I4_CHECK_CHECK_H
#define I4_CHECK_CHECK_H

#include "machine/machine.h"

struct i4_checker;

/* For a machine at its first step, with its data loaded. Borrows both; NULL when out of memory. */
struct i4_checker *i4_checker_new(const struct i4_machine *machine,
                                  struct i4_diagnostics *warnings);
void i4_checker_free(struct i4_checker *checker);

/* Call before each step. An instruction is warned of once for each kind of slip. Running out of
 * memory marks the list of warnings as failed. */
void i4_checker_inspect(struct i4_checker *checker);

#endif
