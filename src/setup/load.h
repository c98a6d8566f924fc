/* Loading a program that will be run only once. */
#ifndef I4_SETUP_LOAD_H
#define I4_SETUP_LOAD_H

#include "setup/setup.h"

/* As i4_setup_machine, but the declared data moves into the machine and is never held twice. The
 * program's segments are left empty, so no other machine or image can be made from it. */
struct i4_machine *i4_setup_last_machine(const struct i4_setup *setup, struct i4_program *program,
                                         struct i4_diagnostics *diagnostics,
                                         struct i4_error *error);

#endif
