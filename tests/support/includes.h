/* Keeping a source away from the disk. */
#ifndef I4_TESTS_INCLUDES_H
#define I4_TESTS_INCLUDES_H

#include "asm/assembler.h"

static inline const char *test_find_nothing(void *context, const char *path)
{
    (void)context;
    (void)path;
    return NULL;
}

/* Leaves a source only the standard macros. */
static const struct i4_include_provider test_no_files = {.find = test_find_nothing};

#endif
