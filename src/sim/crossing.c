/* Flits crossing the routers, and the credits that allow it. In a round one flit crosses from each
 * input and one to each output; of competing lanes, the one that has waited longest wins. */
#include <string.h>

#include "sim/stages.h"

/* ---- Credits that come back late, and watchers ---- */

static void time_credit(struct i4_fabric *fabric, uint32_t lane)
{
    const uint32_t link = lane >> fabric->channels.lane_bits;
    if (link >= fabric->model->wiring.links)
        return;
    struct i4_round_trip *trip = &fabric->trips[link];
    if (trip->lane != lane || trip->credits_ahead == 0 || --trip->credits_ahead > 0)
        return;
    const struct i4_channel *channel = &fabric->channels.items[link];
    const uint32_t idle = (uint32_t)channel->flight + channel->credit_delay;
    trip->excess = I4_MAX(fabric->now - trip->start, idle) - idle;
}

/* How much later the credit goes back for a flit that has just crossed between these lanes. */
static uint32_t hold_credit(struct i4_fabric *fabric, uint32_t from, uint32_t to)
{
    const struct i4_model *model = fabric->model;
    const uint32_t in = from >> fabric->channels.lane_bits;
    const uint32_t out = to >> fabric->channels.lane_bits;
    if (out >= model->wiring.links)
        return 0;
    struct i4_round_trip *trip = &fabric->trips[out];
    if (trip->credits_ahead == 0)
        *trip =
            (struct i4_round_trip){to, model->settings.buffer - fabric->channels.lanes[to].credits,
                                   fabric->now, trip->excess};
    if (in >= model->wiring.links || i4_wiring_is_global(&model->wiring, in))
        return 0;
    return I4_MIN(trip->excess, fabric->calendar.reach - fabric->channels.items[in].credit_delay);
}

static void show_move(const struct i4_fabric *fabric, uint32_t from, uint32_t departure)
{
    const struct i4_lane *lane = &fabric->channels.lanes[from];
    const struct i4_packet *packet = &fabric->packets[lane->first];
    const struct i4_flit_move move = {
        fabric->now, departure, lane->first, packet, (uint32_t)(packet->length - lane->left),
        from,        lane->out,
    };
    fabric->watcher.see(fabric->watcher.context, &move);
}

/* ---- A round ---- */

/* With speedup, flits queue at an output. They have their credits by then and leave in order, so
 * that queue is no more than the cycle from which the link is free. */
static inline __attribute__((always_inline)) void cross_routers(struct i4_fabric *fabric,
                                                                bool has_extras)
{
    struct i4_lane *const lanes = fabric->channels.lanes;
    struct i4_channel *const channels = fabric->channels.items;
    const unsigned bits = fabric->channels.lane_bits;
    const uint32_t now = fabric->now;
    const uint32_t round = ++fabric->round;
    const uint32_t link_lanes = fabric->model->wiring.links << bits;
    const struct i4_list movers = fabric->movers;
    struct i4_list passed_over = {movers.items, 0};
    struct i4_list served = {fabric->served.items, 0};
    struct i4_list ended = {fabric->ended.items, 0};
    uint64_t flit_hops = 0;
    for (size_t i = 0; i < movers.count; i++) {
        const uint32_t soon = ahead(movers.items, movers.count, i + AHEAD);
        __builtin_prefetch(&lanes[ahead(movers.items, movers.count, i + AHEAD + AHEAD)]);
        __builtin_prefetch(&channels[soon >> bits]);
        __builtin_prefetch(&channels[lanes[soon].out >> bits]);
        __builtin_prefetch(&lanes[lanes[soon].out]);
        const uint32_t from = movers.items[i];
        struct i4_lane *lane = &lanes[from];
        const uint32_t to = lane->out;
        struct i4_channel *in = &channels[from >> bits];
        struct i4_channel *out = &channels[to >> bits];
        if (lanes[to].credits < lane->needed) {
            lanes[to].wake_at = lane->needed;
            continue;
        }
        if ((in->read_in == round) | (out->fed_in == round)) {
            add_if(&passed_over, from, true);
            continue;
        }
        in->read_in = out->fed_in = round;
        const uint32_t departure = I4_MAX(now, out->free_from);
        out->free_from = departure + 1;
        lanes[to].credits--;
        uint32_t credit_due = now + in->credit_delay;
        if (has_extras && fabric->trips)
            credit_due += hold_credit(fabric, from, to);
        if (has_extras && fabric->watcher.see)
            show_move(fabric, from, departure);
        i4_calendar_add(&fabric->calendar, departure + out->flight,
                        out->flight ? I4_EVENT_FLIT : I4_EVENT_EXIT, to);
        i4_calendar_add(&fabric->calendar, credit_due, I4_EVENT_CREDIT, from);
        flit_hops += to < link_lanes;
        lane->needed = 1;
        const bool has_more = --lane->left != 0;
        add_if(&served, from, has_more & (--lane->ready != 0));
        add_if(&ended, from, !has_more);
    }
    memcpy(passed_over.items + passed_over.count, served.items, served.count * sizeof(uint32_t));
    fabric->movers.count = passed_over.count + served.count;
    fabric->ended.count = ended.count;
    fabric->flit_hops += flit_hops;
}

/* Compiled twice, so that the usual case has no test for the extras. */
void i4_crossing_run(struct i4_fabric *fabric)
{
    if (fabric->trips || fabric->watcher.see)
        cross_routers(fabric, true);
    else
        cross_routers(fabric, false);
}

void i4_crossing_take_credits(struct i4_fabric *fabric, const struct i4_page *page)
{
    struct i4_lane *const lanes = fabric->channels.lanes;
    struct i4_list movers = fabric->movers;
    for (uint32_t i = 0, count = page->count; i < count; i++) {
        __builtin_prefetch(&lanes[ahead(page->items, count, i + AHEAD + AHEAD)]);
        return_credit(&movers, &lanes[page->items[i]]);
    }
    fabric->movers = movers;
    for (uint32_t i = 0; fabric->trips && i < page->count; i++)
        time_credit(fabric, page->items[i]);
}

void i4_crossing_take_flits(struct i4_fabric *fabric, const struct i4_page *page)
{
    struct i4_lane *const lanes = fabric->channels.lanes;
    struct i4_list movers = fabric->movers;
    struct i4_list heads = fabric->heads;
    for (uint32_t i = 0, count = page->count; i < count; i++) {
        __builtin_prefetch(&lanes[ahead(page->items, count, i + AHEAD + AHEAD)]);
        const uint32_t number = page->items[i];
        struct i4_lane *lane = &lanes[number];
        const bool wakes = ++lane->ready == lane->awaited;
        const bool is_routed = lane->out != I4_SIM_NONE;
        add_if(&movers, number, wakes & is_routed);
        add_if(&heads, number, wakes & !is_routed);
    }
    fabric->movers = movers;
    fabric->heads = heads;
}
