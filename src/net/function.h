/* Interconnection functions: permutations of the terminals 0 to N - 1. */
#ifndef I4_NET_FUNCTION_H
#define I4_NET_FUNCTION_H

#include "base/error.h"

struct i4_function;

/* Reads a function such as "shuffle". Returns NULL and fills *error on failure. */
struct i4_function *i4_function_new(const char *text, uint32_t size, struct i4_error *error);
void i4_function_free(struct i4_function *function);

uint32_t i4_function_apply(const struct i4_function *function, uint32_t x);

#endif
