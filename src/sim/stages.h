/* The stages of a fabric's cycle, and what they share.
 *
 * Whether a lane joins a list is as good as random, so the loops store it in any case and add the
 * condition to the count: a mispredicted branch would cost more than the rest of a hop. Each loop
 * also knows which lanes it will meet next, and has them fetched while it works. */
#ifndef I4_SIM_STAGES_H
#define I4_SIM_STAGES_H

#include "base/number.h"
#include "sim/fabric.h"

enum { AHEAD = 8 };

/* One credit at a time is timed on each link. */
struct i4_round_trip {
    uint32_t lane;
    uint32_t credits_ahead; /* that one included; 0 if none is being timed */
    uint32_t start;
    uint32_t excess; /* over an idle link's, at the last timing */
};

static inline void add_if(struct i4_list *list, uint32_t item, bool condition)
{
    list->items[list->count] = item;
    list->count += condition;
}

/* The item that a loop will reach a little later, or the last. */
static inline uint32_t ahead(const uint32_t *items, size_t count, size_t at)
{
    return items[at < count ? at : count - 1];
}

static inline void remove_packet(const struct i4_fabric *fabric, struct i4_lane *lane)
{
    lane->first =
        i4_choose(lane->first == lane->last, I4_SIM_NONE, fabric->packets[lane->first].behind);
}

static inline void return_credit(struct i4_list *movers, struct i4_lane *lane)
{
    const bool wakes = ++lane->credits == lane->wake_at;
    lane->queue--;
    lane->wake_at &= (uint16_t)(wakes - 1);
    add_if(movers, lane->owner, wakes);
}

static inline uint32_t queue_lane(const struct i4_fabric *fabric, uint32_t terminal)
{
    return i4_wiring_queue(&fabric->model->wiring, terminal) << fabric->channels.lane_bits;
}

/* ---- fabric.c ---- */

/* Uninitialised memory that starts a cache line, to be freed with i4_aligned_free; or NULL. */
void *i4_lines_allocate(size_t size);

/* ---- heads.c: lanes for packets ---- */

/* Gets a lane for the first packet in `from`, whose `left` is set, or has it wait for one. */
void i4_heads_request(struct i4_fabric *fabric, uint32_t from, struct i4_hop hop);

void i4_heads_route(struct i4_fabric *fabric);

/* Frees the lanes of the packets whose tails have just crossed, and starts those behind them. */
void i4_heads_follow_tails(struct i4_fabric *fabric);

/* ---- crossing.c: flits and credits ---- */

void i4_crossing_take_credits(struct i4_fabric *fabric, const struct i4_page *page);
void i4_crossing_take_flits(struct i4_fabric *fabric, const struct i4_page *page);
void i4_crossing_run(struct i4_fabric *fabric);

/* ---- terminals.c: packets in and out ---- */

void i4_terminals_start(struct i4_fabric *fabric, struct i4_list terminals);
void i4_terminals_take_alarms(struct i4_fabric *fabric, const struct i4_page *page);
void i4_terminals_take_exits(struct i4_fabric *fabric, const struct i4_page *page);

#endif
