/* Counters for the words on each link of a window of links. Only the blocks that were touched are
 * read back and cleared, so a few words on a large network cost little. Between uses every counter
 * is 0. */
#ifndef I4_NET_LOADS_H
#define I4_NET_LOADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { I4_LOADS_BLOCK = 64 };

struct i4_loads {
    uint32_t *counts;
    uint32_t *before; /* one counter for all the links before the window */
    bool *touched;    /* a flag for each block */
    size_t room;      /* in blocks */
    size_t first;     /* the window's first link */
    size_t size;
    bool dense; /* the window has every link, and every block counts as touched */
};

/* Opens a window of `size` links from link 0. Fails only if memory runs out. */
bool i4_loads_open(struct i4_loads *loads, size_t size);
void i4_loads_free(struct i4_loads *loads);

/* Between uses, gives the pages of a large table back to the host until they are next needed. */
void i4_loads_release(struct i4_loads *loads);

/* Saves flagging the blocks one by one, until the counters are next taken. */
void i4_loads_touch_all(struct i4_loads *loads);

static inline void i4_loads_add(struct i4_loads loads, size_t link, uint32_t words)
{
    const size_t at = link - loads.first;
    if (at < loads.size) {
        loads.counts[at] += words;
        loads.touched[at / I4_LOADS_BLOCK] = true;
    } else if (link < loads.first) {
        *loads.before += words;
    }
}

void i4_loads_add_each(const struct i4_loads *loads, size_t count, const uint32_t *links,
                       const uint32_t *words);

/* The most words that were added to one link, or `max_so_far` if that is more. Clears the counters.
 */
uint32_t i4_loads_take_max(struct i4_loads *loads, uint32_t max_so_far);

/* One word on each link from `first` up to but not including `end`, in constant time: only the two
 * changes are recorded. So `end` needs a counter too. */
static inline void i4_loads_add_run(struct i4_loads loads, size_t first, size_t end)
{
    i4_loads_add(loads, first, 1);
    i4_loads_add(loads, end, UINT32_MAX);
}

void i4_loads_add_runs(const struct i4_loads *loads, size_t count, const uint32_t *firsts,
                       const uint32_t *ends);

/* The most runs that share a link, or `max_so_far` if that is more. Clears the counters. */
uint32_t i4_loads_take_deepest(struct i4_loads *loads, uint32_t max_so_far);

#endif
