#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "host/memory.h"

enum { FIRST_CHUNK = 4096, LARGEST_CHUNK = 16 << 20, ALIGNMENT = 8 };

struct i4_arena_chunk {
    struct i4_arena_chunk *previous;
    size_t size;
    unsigned char bytes[];
};

static bool add_chunk(struct i4_arena *arena, size_t needed)
{
    const size_t usual =
        arena->chunk ? I4_MIN(arena->chunk->size, LARGEST_CHUNK / 2) * 2 : FIRST_CHUNK;
    const size_t room = I4_MAX(usual, needed);
    struct i4_arena_chunk *chunk = calloc(1, sizeof *chunk + room);
    if (!chunk)
        return false;
    i4_pages_expect(chunk, sizeof *chunk + room);
    chunk->previous = arena->chunk;
    chunk->size = room;
    *arena = (struct i4_arena){.chunk = chunk};
    return true;
}

void *i4_arena_alloc(struct i4_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if ((!arena->chunk || size > arena->chunk->size - arena->used) && !add_chunk(arena, size))
        return NULL;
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
