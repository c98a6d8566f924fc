/* The fast engine. It leaves a machine in the state that the plain engine would, bit for bit. */
#ifndef I4_ENGINE_ENGINE_H
#define I4_ENGINE_ENGINE_H

#include "machine/machine.h"

/* Gives the machine a fast engine, which it then owns, in place of any other. `threads` is the most
 * to use; 0 takes the cores available when the array is large enough to gain from them. Threads
 * start when first needed. On failure *error is filled and the machine is as it was. */
bool i4_engine_attach(struct i4_machine *machine, uint32_t threads, struct i4_error *error);

enum i4_compiling {
    I4_COMPILE_HOT, /* what runs often, if the path is "avx512" */
    I4_COMPILE_NOTHING,
    I4_COMPILE_ALL, /* at its first run, which is slow, but lets a test reach all of the compiler */
};

/* For tests and benchmarks. */
struct i4_engine_choice {
    uint32_t threads;
    const char *path; /* NULL for the host's best */
    enum i4_compiling compiling;
};

/* Fails too if the host lacks the vector path. */
bool i4_engine_attach_chosen(struct i4_machine *machine, struct i4_engine_choice choice,
                             struct i4_error *error);

/* The path that i4_engine_attach takes on this host: "avx512", "avx2" or "portable". */
const char *i4_engine_vector_path(void);

#endif
