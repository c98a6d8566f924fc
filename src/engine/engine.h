/* The fast engine. It leaves a machine in the state that the plain engine would, bit for bit. */
#ifndef I4_ENGINE_ENGINE_H
#define I4_ENGINE_ENGINE_H

#include "machine/machine.h"

/* Gives the machine a fast engine, which it then owns, in place of any other. `threads` is the most
 * to use; 0 takes the cores available when the array is large enough to gain from them. Threads
 * start when first needed. On failure *error is filled and the machine is as it was. */
bool i4_engine_attach(struct i4_machine *machine, uint32_t threads, struct i4_error *error);

/* The same on a given vector path. Fails if the host lacks it. */
bool i4_engine_attach_path(struct i4_machine *machine, uint32_t threads, const char *path,
                           struct i4_error *error);

/* The path that i4_engine_attach takes on this host: "avx512", "avx2" or "portable". */
const char *i4_engine_vector_path(void);

#endif
