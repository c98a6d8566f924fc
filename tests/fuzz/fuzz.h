/* Each target here defines libFuzzer's entry point. replay.c calls it on the kept inputs. */
#ifndef I4_TESTS_FUZZ_H
#define I4_TESTS_FUZZ_H

#include <stdlib.h>

#include "setup/setup.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void fuzz_require(bool holds)
{
    if (!holds)
        abort();
}

/* Assembles a source, or reads an image, under small limits and with no access to files. */
struct i4_program *fuzz_program(const void *data, size_t size);

/* Runs a small program on both engines, which must agree, and disassembles it. */
void fuzz_exercise(const struct i4_program *program, bool must_reassemble);

#endif
