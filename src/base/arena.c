#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 4096, LARGEST_CHUNK = 1 << 20, ALIGNMENT = 8 };

struct i4_arena_chunk {
    struct i4_arena_chunk *previous;
    size_t size;
    unsigned char bytes[];
};

void *i4_arena_alloc(struct i4_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->chunk || size > arena->chunk->size - arena->used) {
        size_t room = arena->chunk ? arena->chunk->size * 2 : FIRST_CHUNK;
        if (room > LARGEST_CHUNK)
            room = LARGEST_CHUNK;
        if (room < size)
            room = size;
        struct i4_arena_chunk *chunk = calloc(1, sizeof *chunk + room);
        if (!chunk)
            return NULL;
        chunk->previous = arena->chunk;
        chunk->size = room;
        *arena = (struct i4_arena){.chunk = chunk};
    }
    void *memory = arena->chunk->bytes + arena->used;
    arena->used += size;
    return memory;
}

char *i4_arena_copy(struct i4_arena *arena, const void *bytes, size_t size)
{
    char *copy = i4_arena_alloc(arena, size + 1);
    if (copy && size)
        memcpy(copy, bytes, size);
    return copy;
}

void i4_arena_free(struct i4_arena *arena)
{
    while (arena->chunk) {
        struct i4_arena_chunk *previous = arena->chunk->previous;
        free(arena->chunk);
        arena->chunk = previous;
    }
    arena->used = 0;
}
