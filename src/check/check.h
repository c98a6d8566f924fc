/* Watches a run for what is legal but probably a mistake: a read of unwritten memory, an index that
 * leaves its name, a value too wide for RGX, an LDC of different floats, and a route of words that
 * disabled PEs never loaded. */
#ifndef I4_CHECK_CHECK_H
#define I4_CHECK_CHECK_H

#include "machine/machine.h"

struct i4_checker;

/* For a machine at its first step, with its data loaded. Borrows both; NULL when out of memory. */
struct i4_checker *i4_checker_new(const struct i4_machine *machine,
                                  struct i4_diagnostics *warnings);
void i4_checker_free(struct i4_checker *checker);

/* Call before each step. Each instruction gets at most one warning of each kind. Running out of
 * memory marks the list of warnings as failed. */
void i4_checker_inspect(struct i4_checker *checker);

#endif
