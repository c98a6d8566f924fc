/* For the tests and the fuzzers alike, so it needs no cmocka. */
#ifndef I4_TESTS_INCLUDES_H
#define I4_TESTS_INCLUDES_H

#include <stdbool.h>

/* A may_include that lets a source read no file. */
static inline bool test_allow_nothing(void *context, const char *path)
{
    (void)context;
    (void)path;
    return false;
}

#endif
