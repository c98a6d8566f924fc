/* The fast engine. It leaves a machine in the state that the plain engine would, bit for bit. */
#ifndef I4_ENGINE_ENGINE_H
#define I4_ENGINE_ENGINE_H

#include "machine/machine.h"

enum i4_compiling {
    I4_COMPILE_HOT, /* what runs often, if the path has a JIT */
    I4_COMPILE_NOTHING,
    I4_COMPILE_ALL, /* at its first run, which is slow, but lets a test reach all of the JIT */
};

/* A zeroed one gives the defaults. */
struct i4_engine_choice {
    uint32_t threads; /* the most to use; 0 takes the cores, if the array is large enough to gain */
    const char *path; /* NULL for the host's best */
    enum i4_compiling compiling;
    struct i4_text *listing; /* gets the ops and micro-ops that are compiled; may be NULL */
};

/* Gives the machine a fast engine, which it then owns, in place of any other. Threads start when
 * first needed. On failure *error is filled and the machine is as it was. */
bool i4_engine_attach(struct i4_machine *machine, struct i4_engine_choice choice,
                      struct i4_error *error);

/* The name of a vector path, as a string that lasts. NULL, with *error filled, if it is unknown or
 * the host lacks it. */
const char *i4_engine_find_path(const char *name, struct i4_error *error);

/* The host's best: "avx512", "avx2", "neon" or "portable". */
const char *i4_engine_vector_path(void);

#endif
