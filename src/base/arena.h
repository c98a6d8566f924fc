/* Many small allocations that are freed together. A zeroed arena is empty. */
#ifndef I4_BASE_ARENA_H
#define I4_BASE_ARENA_H

#include <stddef.h>

struct i4_arena {
    struct i4_arena_chunk *chunk;
    size_t used;
};

/* Zeroed memory, aligned for pointers and 64-bit numbers; NULL when there is none. */
void *i4_arena_alloc(struct i4_arena *arena, size_t size);

/* A copy of `size` bytes with a NUL after them; NULL when there is no memory. */
char *i4_arena_copy(struct i4_arena *arena, const void *bytes, size_t size);

void i4_arena_free(struct i4_arena *arena);

#endif
