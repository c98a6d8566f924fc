#include "net/loads.h"

#include <stdlib.h>

#include "base/number.h"
#include "host/memory.h"
#include "net/vectorised.h"

static size_t blocks_for(size_t links)
{
    return links / I4_LOADS_BLOCK + 1;
}

bool i4_loads_open(struct i4_loads *loads, size_t size)
{
    const size_t blocks = blocks_for(size);
    if (blocks > loads->room) {
        i4_loads_free(loads);
        loads->counts = calloc(blocks, I4_LOADS_BLOCK * sizeof *loads->counts + sizeof(bool));
        if (!loads->counts)
            return false;
        loads->touched = (bool *)(loads->counts + blocks * I4_LOADS_BLOCK);
        loads->room = blocks;
    }
    loads->before = loads->counts + size;
    loads->first = 0;
    loads->size = size;
    return true;
}

void i4_loads_free(struct i4_loads *loads)
{
    free(loads->counts);
    *loads = (struct i4_loads){0};
}

/* Freeing would not do, as the allocator may keep the pages. Whether or not the host takes them,
 * the counters read as 0 afterwards. */
void i4_loads_release(struct i4_loads *loads)
{
    i4_pages_discard(loads->counts, loads->room * I4_LOADS_BLOCK * sizeof *loads->counts);
}

void i4_loads_touch_all(struct i4_loads *loads)
{
    memset(loads->touched, true, blocks_for(loads->size));
    loads->dense = true;
}

void i4_loads_add_each(const struct i4_loads *loads, size_t count, const uint32_t *links,
                       const uint32_t *words)
{
    const struct i4_loads window = *loads;
    if (window.dense) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            window.counts[links[i]] += words[i];
    } else {
        for (size_t i = 0; i < count; i++)
            i4_loads_add(window, links[i], words[i]);
    }
}

void i4_loads_add_runs(const struct i4_loads *loads, size_t count, const uint32_t *firsts,
                       const uint32_t *ends)
{
    const struct i4_loads window = *loads;
    if (window.dense) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            window.counts[firsts[i]]++;
            window.counts[ends[i]]--;
        }
    } else {
        for (size_t i = 0; i < count; i++)
            i4_loads_add_run(window, firsts[i], ends[i]);
    }
}

/* The next touched block from *block on, with its flag lowered; NULL after the last. */
static inline uint32_t *next_touched(const struct i4_loads *loads, size_t *block)
{
    bool *flag = loads->touched + *block;
    const size_t left = blocks_for(loads->size) - *block;
    if (left == 0 || (!*flag && !(flag = memchr(flag, true, left))))
        return NULL;
    *flag = false;
    *block = (size_t)(flag - loads->touched) + 1;
    return loads->counts + (*block - 1) * I4_LOADS_BLOCK;
}

I4_VECTORISED static uint32_t take_max(const struct i4_loads *loads, uint32_t max_load)
{
    size_t block = 0;
    for (uint32_t *counts; (counts = next_touched(loads, &block));) {
        for (size_t i = 0; i < I4_LOADS_BLOCK; i++)
            max_load = I4_MAX(max_load, counts[i]);
        memset(counts, 0, I4_LOADS_BLOCK * sizeof *counts);
    }
    return max_load;
}

/* A running sum is slow, so a block is skipped if all its rises together would set no record. */
I4_VECTORISED static uint32_t take_deepest(const struct i4_loads *loads, uint32_t depth,
                                           uint32_t max_load)
{
    size_t block = 0;
    for (uint32_t *changes; (changes = next_touched(loads, &block));) {
        uint32_t sum = 0;
        uint32_t rises = 0;
        for (size_t i = 0; i < I4_LOADS_BLOCK; i++) {
            sum += changes[i];
            rises += (uint32_t)I4_MAX((int32_t)changes[i], 0);
        }
        if (depth + rises > max_load) {
            for (uint32_t i = 0, running = depth; i < I4_LOADS_BLOCK; i++) {
                running += changes[i];
                max_load = I4_MAX(max_load, running);
            }
        }
        depth += sum;
        memset(changes, 0, I4_LOADS_BLOCK * sizeof *changes);
    }
    return max_load;
}

static uint32_t take_before(struct i4_loads *loads)
{
    const uint32_t before = *loads->before;
    *loads->before = 0;
    loads->dense = false;
    return before;
}

uint32_t i4_loads_take_max(struct i4_loads *loads, uint32_t max_so_far)
{
    take_before(loads);
    return take_max(loads, max_so_far);
}

uint32_t i4_loads_take_deepest(struct i4_loads *loads, uint32_t max_so_far)
{
    return take_deepest(loads, take_before(loads), max_so_far);
}
