/* A quick split of any size: each word goes into the first pass in which its lines are free. */
#include <stdlib.h>

#include "net/multistage/planning.h"

enum { WINDOW = 32 };

/* The passes in which a line is taken. Those below the window count as taken, which keeps the
 * memory and the time for each word fixed however many passes there are. */
struct window {
    uint32_t base;
    uint32_t taken; /* bit i is pass base + i */
};

static struct window slide(struct window window, uint32_t base)
{
    if (base <= window.base)
        return window;
    const uint32_t distance = base - window.base;
    return (struct window){base, distance < WINDOW ? window.taken >> distance : 0};
}

static struct window merge(struct window a, struct window b)
{
    a = slide(a, b.base);
    a.taken |= slide(b, a.base).taken;
    return a;
}

static struct window take(struct window window, uint32_t pass)
{
    if (pass >= WINDOW)
        window = slide(window, pass - WINDOW + 1);
    window.taken |= 1U << (pass - window.base);
    return window;
}

static void find_windows(const struct i4_plan *plan, uint32_t pair, struct window *windows,
                         struct window **found)
{
    uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
    i4_multistage_trace(&plan->net, plan->pairs.sources[pair], plan->routes[pair], lines);
    for (unsigned column = 0; column <= plan->net.columns; column++)
        found[column] = &windows[(size_t)column * plan->net.lines + lines[column]];
}

static void place_word(struct i4_plan *plan, const uint32_t *pairs, size_t count,
                       struct window *windows)
{
    const unsigned columns = plan->net.columns;
    struct window *found[I4_MULTISTAGE_MAX_COLUMNS + 1];
    struct window all = {0};
    for (size_t i = 0; i < count; i++) {
        find_windows(plan, pairs[i], windows, found);
        for (unsigned column = 0; column <= columns; column++)
            all = merge(all, *found[column]);
    }
    const uint32_t pass = all.base + (uint32_t)__builtin_ctzll(~(uint64_t)all.taken);
    for (size_t i = 0; i < count; i++) {
        find_windows(plan, pairs[i], windows, found);
        for (unsigned column = 0; column <= columns; column++)
            *found[column] = take(*found[column], pass);
        plan->passes[pairs[i]] = pass;
    }
    if (pass >= plan->pass_count)
        plan->pass_count = pass + 1;
}

bool i4_plan_split_first_fit(struct i4_plan *plan, const uint32_t *by_word)
{
    struct window *windows =
        calloc((size_t)(plan->net.columns + 1) * plan->net.lines, sizeof *windows);
    if (!windows)
        return false;
    size_t first = 0;
    for (size_t end = 1; end <= plan->pairs.count; end++) {
        if (end < plan->pairs.count &&
            i4_plan_word(plan, by_word[end]) == i4_plan_word(plan, by_word[first]))
            continue;
        place_word(plan, by_word + first, end - first, windows);
        first = end;
    }
    free(windows);
    return true;
}
