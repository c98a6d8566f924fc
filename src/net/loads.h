/* Counters for the words on each link. Only the blocks that were touched are read back and cleared,
 * so a few words on a large network cost little. Between uses every counter is 0. */
#ifndef I4_NET_LOADS_H
#define I4_NET_LOADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { I4_LOADS_BLOCK = 64 };

struct i4_loads {
    uint32_t *counts;
    bool *touched; /* a flag for each block */
    size_t blocks;
};

/* Makes room for links 0 to `links` - 1. */
bool i4_loads_reserve(struct i4_loads *loads, size_t links);
void i4_loads_free(struct i4_loads *loads);

static inline void i4_loads_add(struct i4_loads loads, size_t link, uint32_t words)
{
    loads.counts[link] += words;
    loads.touched[link / I4_LOADS_BLOCK] = true;
}

/* The most that i4_loads_add has put on one link. Clears the counters. */
uint32_t i4_loads_take_most(struct i4_loads loads);

/* One word on `length` consecutive links, in constant time: only the two changes are recorded. */
static inline void i4_loads_add_run(struct i4_loads loads, size_t first, uint32_t length)
{
    i4_loads_add(loads, first, 1);
    i4_loads_add(loads, first + length, UINT32_MAX);
}

/* The same on a ring of `size` links, numbered from `base`. */
static inline void i4_loads_add_arc(struct i4_loads loads, size_t base, uint32_t size,
                                    uint32_t first, uint32_t length)
{
    const uint32_t wraps = first + length > size;
    i4_loads_add(loads, base + first, 1);
    i4_loads_add(loads, base + first + length - (size & -wraps), UINT32_MAX);
    i4_loads_add(loads, base, wraps);
    i4_loads_add(loads, base + size, -wraps);
}

/* The most runs and arcs that share a link. Clears the counters. */
uint32_t i4_loads_take_deepest(struct i4_loads loads);

#endif
