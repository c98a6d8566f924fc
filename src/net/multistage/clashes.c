/* Sends every word at once, a column at a time, and records where they get in each other's way. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "net/multistage/planning.h"

/* Pairs are stored plus one, so that zeroed memory means none. */
struct line_use {
    uint32_t words;
    uint32_t latest;
};

struct switch_use {
    uint32_t wants[2]; /* a pair that wants it straight, and one that wants it crossed */
    uint32_t conflict[2];
};

struct sweep {
    struct i4_plan *plan;
    const uint32_t *by_word;
    uint32_t *before; /* each pair's line into the column */
    uint32_t *after;  /* and out of it */
    struct line_use *lines;
    struct switch_use *switches;
};

static bool differ(const struct i4_plan *plan, const uint32_t stored[2])
{
    return stored[0] && stored[1] &&
           i4_plan_word(plan, stored[0] - 1) != i4_plan_word(plan, stored[1] - 1);
}

/* Counts the pair's word on its line. Returns the pair before it there if that is another word. */
static uint32_t occupy(struct sweep *sweep, uint32_t pair, uint32_t line)
{
    struct line_use *use = &sweep->lines[line];
    const uint32_t both[2] = {use->latest, pair + 1};
    if (use->latest && !differ(sweep->plan, both))
        return I4_NO_PAIR;
    use->latest = pair + 1;
    if (++use->words > sweep->plan->steps)
        sweep->plan->steps = use->words;
    return both[0] - 1;
}

static void cross_column(struct sweep *sweep, unsigned column, uint32_t pair)
{
    const struct i4_plan *plan = sweep->plan;
    const struct i4_multistage *net = &plan->net;
    const bool cells = net->kind == I4_MULTISTAGE_ADM;
    const uint32_t from = sweep->before[pair];
    const uint32_t to = i4_multistage_step(net, column, from, plan->routes[pair]);
    sweep->after[pair] = to;
    struct switch_use *use = &sweep->switches[cells ? to : i4_multistage_row_at(net, column, from)];
    const uint32_t rival = occupy(sweep, pair, to);
    const bool met_before = rival != I4_NO_PAIR && column > 0 && sweep->before[rival] == from;
    if (rival != I4_NO_PAIR && !met_before && !use->conflict[0]) {
        use->conflict[0] = rival + 1;
        use->conflict[1] = pair + 1;
    }
    if (cells || i4_multistage_is_wide(net))
        return;
    /* One word that asks for both is copied; the next word to come is at odds with it. */
    const bool crosses = (from & 1) != i4_route_port(net, plan->routes[pair], column);
    if (!use->wants[crosses] || (use->wants[!crosses] && !differ(plan, use->wants)))
        use->wants[crosses] = pair + 1;
}

static bool add_clash(struct i4_clashes *clashes, unsigned column, uint32_t row,
                      const uint32_t stored[2])
{
    if (!I4_RESERVE(clashes->items, clashes->capacity, clashes->count + 1))
        return false;
    clashes->items[clashes->count++] =
        (struct i4_clash){column, row, {stored[0] - 1, stored[1] - 1}};
    return true;
}

static bool collect(struct sweep *sweep, unsigned column)
{
    struct i4_plan *plan = sweep->plan;
    const unsigned place = plan->net.kind == I4_MULTISTAGE_ADM ? column + 1 : column;
    for (uint32_t row = 0; row < plan->net.rows; row++) {
        const struct switch_use *use = &sweep->switches[row];
        if (use->conflict[0] && !add_clash(&plan->conflicts, place, row, use->conflict))
            return false;
        if (differ(plan, use->wants) && !add_clash(&plan->contested, place, row, use->wants))
            return false;
    }
    return true;
}

static bool sweep_columns(struct sweep *sweep)
{
    struct i4_plan *plan = sweep->plan;
    const struct i4_multistage *net = &plan->net;
    for (size_t i = 0; i < plan->pairs.count; i++) {
        const uint32_t pair = sweep->by_word[i];
        sweep->before[pair] = i4_multistage_enter(net, plan->pairs.sources[pair]);
        occupy(sweep, pair, sweep->before[pair]);
    }
    for (unsigned column = 0; column < net->columns; column++) {
        memset(sweep->lines, 0, net->lines * sizeof *sweep->lines);
        memset(sweep->switches, 0, net->rows * sizeof *sweep->switches);
        for (size_t i = 0; i < plan->pairs.count; i++)
            cross_column(sweep, column, sweep->by_word[i]);
        if (!collect(sweep, column))
            return false;
        memcpy(sweep->before, sweep->after, plan->pairs.count * sizeof *sweep->before);
    }
    plan->blocked = plan->steps > 1;
    return true;
}

bool i4_plan_find_clashes(struct i4_plan *plan, const uint32_t *by_word)
{
    struct sweep sweep = {
        .plan = plan,
        .by_word = by_word,
        .before = calloc(plan->pairs.count + 1, sizeof *sweep.before),
        .after = calloc(plan->pairs.count + 1, sizeof *sweep.after),
        .lines = calloc(plan->net.lines, sizeof *sweep.lines),
        .switches = calloc(plan->net.rows, sizeof *sweep.switches),
    };
    const bool done =
        sweep.before && sweep.after && sweep.lines && sweep.switches && sweep_columns(&sweep);
    free(sweep.before);
    free(sweep.after);
    free(sweep.lines);
    free(sweep.switches);
    return done;
}
