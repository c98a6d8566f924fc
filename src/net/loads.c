#include "net/loads.h"

#include <stdlib.h>
#include <string.h>

bool i4_loads_reserve(struct i4_loads *loads, size_t links)
{
    /* A run that ends on the last link is closed by the counter after it. */
    const size_t blocks = links / I4_LOADS_BLOCK + 1;
    if (blocks <= loads->blocks)
        return true;
    i4_loads_free(loads);
    loads->counts = calloc(blocks, I4_LOADS_BLOCK * sizeof *loads->counts + sizeof(bool));
    if (!loads->counts)
        return false;
    loads->touched = (bool *)(loads->counts + blocks * I4_LOADS_BLOCK);
    loads->blocks = blocks;
    return true;
}

void i4_loads_free(struct i4_loads *loads)
{
    free(loads->counts);
    *loads = (struct i4_loads){0};
}

/* The next touched block from *block on, with its flag lowered; NULL after the last. */
static uint32_t *next_touched(struct i4_loads loads, size_t *block)
{
    bool *flag = memchr(loads.touched + *block, true, loads.blocks - *block);
    if (!flag)
        return NULL;
    *flag = false;
    *block = (size_t)(flag - loads.touched);
    return loads.counts + *block * I4_LOADS_BLOCK;
}

uint32_t i4_loads_take_most(struct i4_loads loads)
{
    uint32_t most = 0;
    size_t block = 0;
    for (uint32_t *counts; (counts = next_touched(loads, &block));) {
        for (size_t i = 0; i < I4_LOADS_BLOCK; i++)
            most = counts[i] > most ? counts[i] : most;
        memset(counts, 0, I4_LOADS_BLOCK * sizeof *counts);
    }
    return most;
}

uint32_t i4_loads_take_deepest(struct i4_loads loads)
{
    uint32_t most = 0;
    uint32_t depth = 0;
    size_t block = 0;
    for (uint32_t *changes; (changes = next_touched(loads, &block));) {
        for (size_t i = 0; i < I4_LOADS_BLOCK; i++) {
            depth += changes[i];
            most = depth > most ? depth : most;
        }
        memset(changes, 0, I4_LOADS_BLOCK * sizeof *changes);
    }
    return most;
}
