/* Interconnection functions: permutations of the terminals 0 to N - 1. */
#ifndef I4_NET_FUNCTION_H
#define I4_NET_FUNCTION_H

#include "base/text.h"

struct i4_function;

/* Reads a function such as "shuffle", "cube0(shuffle)" or "(0 7 6)(1 3)". Returns NULL and fills
 * *error on failure. Threads may share the result. */
struct i4_function *i4_function_new(const char *text, uint32_t size, struct i4_error *error);
void i4_function_free(struct i4_function *function);

uint32_t i4_function_apply(const struct i4_function *function, uint32_t x);

/* The same for each of many points, in place and far more quickly. */
void i4_function_apply_each(const struct i4_function *function, uint32_t *points, size_t count);

/* The x that the function takes to y. */
uint32_t i4_function_invert(const struct i4_function *function, uint32_t y);

/* Makes the function its own inverse, stage by stage. */
void i4_function_reverse(struct i4_function *function);

/* A composition has a stage for each function in it, numbered in the order in which they act. */
size_t i4_function_stages(const struct i4_function *function);
uint32_t i4_function_apply_stage(const struct i4_function *function, size_t stage, uint32_t x);

/* These add to `out`: "cube3"; "bit 3 flipped"; "cube3(shuffle)", which reads back. */
void i4_function_stage_name(const struct i4_function *function, size_t stage, struct i4_text *out);
void i4_function_stage_rule(const struct i4_function *function, size_t stage, struct i4_text *out);
void i4_function_name(const struct i4_function *function, struct i4_text *out);

#endif
