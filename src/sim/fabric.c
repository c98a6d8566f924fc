/* A cycle takes in the credits and flits that are due, lets terminals start packets, and then runs
 * `speedup` rounds. In a round, heads are routed and given lanes or queued for them, and
 * flits cross the routers: one from each input and one to each output, to whoever has waited
 * longest.
 *
 * Whether a lane joins a list is as good as random, so the loops here store it in any case and
 * add the condition to the count. A mispredicted branch would cost more than the rest of a hop.
 * Each loop also knows which lanes it will meet next, and has them fetched while it works. */
#include "sim/fabric.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/array.h"

enum {
    CACHE_LINE = 64,
    HUGE_PAGE = 2 << 20,
    AHEAD = 8,
    LEAST_REACH = 255,
    DELAYED_CREDIT_REACH = 4095
};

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

static inline uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t most(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* A large network is read all over in every cycle, and small pages would overflow the TLB. */
static void *allocate_lines(size_t size)
{
    const size_t alignment = size < HUGE_PAGE / 2 ? CACHE_LINE : HUGE_PAGE;
    size = (size + alignment - 1) / alignment * alignment;
    void *memory = aligned_alloc(alignment, size);
#ifdef MADV_HUGEPAGE
    if (memory && alignment == HUGE_PAGE)
        madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

/* ---- Lanes for packets ---- */

static inline void append_packet(struct i4_fabric *fabric, struct i4_lane *lane, uint32_t packet)
{
    uint32_t *const links[] = {&fabric->packets[lane->last].behind, &lane->first};
    *links[lane->first == I4_SIM_NONE] = packet;
    lane->last = packet;
}

static inline void remove_packet(const struct i4_fabric *fabric, struct i4_lane *lane)
{
    lane->first =
        i4_pick(lane->first == lane->last, I4_SIM_NONE, fabric->packets[lane->first].behind);
}

static inline void grant(struct i4_fabric *fabric, uint32_t from, uint32_t to)
{
    struct i4_lane *lane = &fabric->channels.lanes[from];
    struct i4_lane *next = &fabric->channels.lanes[to];
    const uint16_t length = lane->left;
    lane->out = to;
    lane->needed = fabric->model->needs_room_for_packet ? length : 1;
    next->owner = from;
    next->queue += length;
    append_packet(fabric, next, lane->first);
    add_if(&fabric->movers, from, true);
}

/* The lane on which a waiting packet's flits are counted. */
static struct i4_lane *counted_on(const struct i4_fabric *fabric, struct i4_hop hop)
{
    const struct i4_channels *channels = &fabric->channels;
    return &channels->lanes[hop.channel << channels->lane_bits | (uint32_t)__builtin_ctz(hop.vcs)];
}

/* The waiters are kept in the order in which they will be served. */
static void join_waiters(struct i4_fabric *fabric, uint32_t from, struct i4_hop hop)
{
    struct i4_channel *channel = &fabric->channels.items[hop.channel];
    struct i4_request *requests = fabric->requests;
    const bool is_by_age = fabric->model->settings.arbitration == I4_ARBITRATION_OLDEST;
    const uint32_t tag = is_by_age ? fabric->packets[fabric->channels.lanes[from].first].tag : 0;
    uint32_t *link = &channel->first_waiter;
    if (*link != I4_SIM_NONE && requests[channel->last_waiter].tag <= tag)
        link = &requests[channel->last_waiter].next_waiter;
    while (*link != I4_SIM_NONE && requests[*link].tag <= tag)
        link = &requests[*link].next_waiter;
    requests[from] = (struct i4_request){hop, tag, *link};
    if (*link == I4_SIM_NONE)
        channel->last_waiter = from;
    *link = from;
    counted_on(fabric, hop)->queue += fabric->channels.lanes[from].left;
}

/* Takes the emptiest of the free lanes that the packet may use, or waits for one. */
static inline void request(struct i4_fabric *fabric, uint32_t from, struct i4_hop hop)
{
    struct i4_channel *channel = &fabric->channels.items[hop.channel];
    const uint32_t free_vcs = channel->unowned & hop.vcs;
    if (!free_vcs) {
        join_waiters(fabric, from, hop);
        return;
    }
    const uint32_t base = hop.channel << fabric->channels.lane_bits;
    const struct i4_lane *lanes = &fabric->channels.lanes[base];
    uint32_t best = 0;
    for (uint32_t vcs = hop.vcs; vcs; vcs &= vcs - 1) {
        const uint32_t vc = (uint32_t)__builtin_ctz(vcs);
        best =
            most(best, ((uint32_t)lanes[vc].credits * I4_SIM_MAX_VCS + vc) & -(free_vcs >> vc & 1));
    }
    best %= I4_SIM_MAX_VCS;
    channel->unowned &= ~(1U << best);
    grant(fabric, from, base | best);
}

static inline uint32_t vc_bit_of(const struct i4_fabric *fabric, uint32_t lane)
{
    return 1U << (lane & ((1U << fabric->channels.lane_bits) - 1));
}

/* Gives a lane to the first waiter that may use it, or else leaves it free. */
static void hand_over(struct i4_fabric *fabric, uint32_t lane)
{
    struct i4_channel *channel = &fabric->channels.items[lane >> fabric->channels.lane_bits];
    uint32_t before = I4_SIM_NONE;
    for (uint32_t *link = &channel->first_waiter; *link != I4_SIM_NONE;) {
        const uint32_t waiter = *link;
        struct i4_request *request = &fabric->requests[waiter];
        if (request->hop.vcs & vc_bit_of(fabric, lane)) {
            if (channel->last_waiter == waiter)
                channel->last_waiter = before;
            *link = request->next_waiter;
            counted_on(fabric, request->hop)->queue -= fabric->channels.lanes[waiter].left;
            grant(fabric, waiter, lane);
            return;
        }
        before = waiter;
        link = &request->next_waiter;
    }
    channel->unowned |= vc_bit_of(fabric, lane);
}

/* A lane that has waiters is handed over only after the next heads are routed, so that the packet
 * behind the one that held it can compete too. */
static inline void release(struct i4_fabric *fabric, uint32_t lane)
{
    struct i4_channel *channel = &fabric->channels.items[lane >> fabric->channels.lane_bits];
    const bool is_wanted = channel->first_waiter != I4_SIM_NONE;
    channel->unowned |= i4_pick(is_wanted, 0, vc_bit_of(fabric, lane));
    add_if(&fabric->contested, lane, is_wanted);
}

/* Sets aside the heads whose packets have yet to come in whole. The first router has the packet
 * from its own terminal, and need not store it again. */
static void await_whole_packets(struct i4_fabric *fabric)
{
    const uint32_t link_lanes = fabric->model->wiring.links << fabric->channels.lane_bits;
    struct i4_list whole = {fabric->heads.items, 0};
    for (size_t i = 0; i < fabric->heads.count; i++) {
        const uint32_t from = fabric->heads.items[i];
        struct i4_lane *lane = &fabric->channels.lanes[from];
        const uint16_t length = fabric->packets[lane->first].length;
        const bool waits = from < link_lanes && lane->ready < length;
        lane->awaited = waits ? length : 1;
        add_if(&whole, from, !waits);
    }
    fabric->heads = whole;
}

static inline struct i4_hop route_head(struct i4_fabric *fabric, uint32_t from)
{
    const struct i4_model *model = fabric->model;
    const uint32_t channel = from >> fabric->channels.lane_bits;
    struct i4_lane *lane = &fabric->channels.lanes[from];
    struct i4_packet *packet = &fabric->packets[lane->first];
    const struct i4_position at = {fabric->channels.items[channel].router, channel};
    const struct i4_hop hop = model->route(model, &fabric->channels, packet, at);
    packet->hops += hop.channel < model->wiring.links;
    lane->left = packet->length;
    return hop;
}

/* The heads of a round all see the same queues, as they would in hardware. But an adaptive head
 * must get the free lane that it saw, for it may not wait for one. */
static void route_heads(struct i4_fabric *fabric)
{
    if (fabric->model->settings.switching == I4_SWITCHING_STORE_AND_FORWARD)
        await_whole_packets(fabric);
    const struct i4_channels *channels = &fabric->channels;
    const uint32_t *heads = fabric->heads.items;
    const size_t count = fabric->heads.count;
    fabric->heads.count = 0;
    if (fabric->model->settings.routing == I4_ROUTING_ADAPTIVE) {
        for (size_t i = 0; i < count; i++)
            request(fabric, heads[i], route_head(fabric, heads[i]));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t soon = ahead(heads, count, i + AHEAD);
        __builtin_prefetch(&channels->lanes[ahead(heads, count, i + AHEAD + AHEAD)]);
        __builtin_prefetch(&channels->items[soon >> channels->lane_bits]);
        __builtin_prefetch(&fabric->packets[channels->lanes[soon].first]);
        fabric->hops[i] = route_head(fabric, heads[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const struct i4_hop soon = fabric->hops[i + AHEAD < count ? i + AHEAD : i];
        __builtin_prefetch(&channels->lanes[ahead(heads, count, i + AHEAD)]);
        __builtin_prefetch(&channels->items[soon.channel]);
        __builtin_prefetch(counted_on(fabric, soon));
        request(fabric, heads[i], fabric->hops[i]);
    }
}

/* ---- Terminals ---- */

static uint32_t queue_lane(const struct i4_fabric *fabric, uint32_t terminal)
{
    return i4_wiring_queue(&fabric->model->wiring, terminal) << fabric->channels.lane_bits;
}

static inline __attribute__((always_inline)) void prefetch_terminal(const struct i4_fabric *fabric,
                                                                    uint32_t terminal)
{
    const struct i4_channels *channels = &fabric->channels;
    const uint32_t way_in = i4_wiring_way_in(&fabric->model->wiring, terminal);
    __builtin_prefetch(&channels->lanes[queue_lane(fabric, terminal)]);
    __builtin_prefetch(&channels->items[way_in]);
    __builtin_prefetch(&channels->lanes[way_in << channels->lane_bits]);
    __builtin_prefetch(&channels->lanes[((way_in + 1) << channels->lane_bits) - 1]);
    __builtin_prefetch(&fabric->alarms[terminal]);
}

/* An alarm beyond the calendar's reach rings early, and is set again. */
static void set_alarm(struct i4_fabric *fabric, uint32_t terminal, uint32_t cycle)
{
    fabric->alarms[terminal] = cycle;
    if (cycle != I4_SIM_NONE)
        i4_calendar_add(&fabric->calendar, least(cycle, fabric->now + fabric->calendar.reach),
                        I4_EVENT_ALARM, terminal);
}

void i4_fabric_wake(struct i4_fabric *fabric, uint32_t terminal, uint32_t cycle)
{
    if (fabric->alarms[terminal] == I4_SIM_NONE &&
        fabric->channels.lanes[queue_lane(fabric, terminal)].first == I4_SIM_NONE)
        set_alarm(fabric, terminal, cycle);
}

/* Not by realloc, which would let packets straddle cache lines. */
static bool grow_packets(struct i4_fabric *fabric)
{
    const size_t capacity = fabric->packet_capacity ? 2 * fabric->packet_capacity : 256;
    struct i4_packet *packets =
        capacity < I4_SIM_NONE ? allocate_lines(capacity * sizeof *packets) : NULL;
    if (!packets)
        return false;
    if (fabric->packets)
        memcpy(packets, fabric->packets, fabric->packet_count * sizeof *packets);
    free(fabric->packets);
    fabric->packets = packets;
    fabric->packet_capacity = capacity;
    return true;
}

static bool keep_a_packet_unused(struct i4_fabric *fabric)
{
    if (fabric->unused_packet != I4_SIM_NONE)
        return true;
    if (fabric->packet_count == fabric->packet_capacity && !grow_packets(fabric)) {
        fabric->failed = true;
        return false;
    }
    fabric->unused_packet = (uint32_t)fabric->packet_count++;
    fabric->packets[fabric->unused_packet].behind = I4_SIM_NONE;
    return true;
}

static void start_packet(struct i4_fabric *fabric, uint32_t terminal)
{
    if (!keep_a_packet_unused(fabric))
        return;
    const struct i4_model *model = fabric->model;
    const uint32_t number = fabric->unused_packet;
    struct i4_packet *packet = &fabric->packets[number];
    *packet = (struct i4_packet){.behind = packet->behind, .source = terminal};
    uint32_t again = I4_SIM_NONE;
    if (!fabric->workload.take(fabric->workload.context, terminal, fabric->now, packet, &again)) {
        set_alarm(fabric, terminal, again);
        return;
    }
    fabric->unused_packet = packet->behind;
    fabric->packets_under_way++;
    const uint32_t from = queue_lane(fabric, terminal);
    struct i4_lane *lane = &fabric->channels.lanes[from];
    lane->first = lane->last = number;
    lane->left = packet->length;
    lane->ready = model->settings.switching == I4_SWITCHING_CIRCUIT ? 1 : packet->length;
    lane->credits = 0; /* nobody uses them, but they must not wrap round to `wake_at` */
    request(fabric, from,
            (struct i4_hop){i4_wiring_way_in(&model->wiring, terminal), model->all_vcs});
}

static void ring_alarm(struct i4_fabric *fabric, uint32_t terminal)
{
    if (fabric->alarms[terminal] > fabric->now) {
        set_alarm(fabric, terminal, fabric->alarms[terminal]);
        return;
    }
    fabric->alarms[terminal] = I4_SIM_NONE;
    const uint32_t from = queue_lane(fabric, terminal);
    struct i4_lane *lane = &fabric->channels.lanes[from];
    if (lane->first == I4_SIM_NONE) {
        start_packet(fabric, terminal);
    } else { /* its circuit stands */
        lane->ready = lane->left;
        add_if(&fabric->movers, from, true);
    }
}

/* The word that a circuit stands goes back over the links, but through no router's pipeline. */
static void acknowledge(struct i4_fabric *fabric, const struct i4_packet *packet)
{
    const struct i4_sim_settings *settings = &fabric->model->settings;
    const uint64_t cycle = fabric->now + (uint64_t)packet->global_hops * settings->global_delay +
                           (uint64_t)(packet->hops - packet->global_hops) * settings->link_delay;
    set_alarm(fabric, packet->source, cycle < I4_SIM_NONE ? (uint32_t)cycle + 1 : I4_SIM_NONE - 1);
}

static inline void return_credit(struct i4_list *movers, struct i4_lane *lane)
{
    const bool wakes = ++lane->credits == lane->wake_at;
    lane->queue--;
    lane->wake_at &= (uint16_t)(wakes - 1);
    add_if(movers, lane->owner, wakes);
}

static void leave_network(struct i4_fabric *fabric, struct i4_lane *lane)
{
    const struct i4_sim_settings *settings = &fabric->model->settings;
    const uint32_t number = lane->first;
    struct i4_packet *packet = &fabric->packets[number];
    const bool is_head = lane->left == 0;
    lane->left = (uint16_t)((is_head ? packet->length : lane->left) - 1);
    return_credit(&fabric->movers, lane);
    if (settings->switching == I4_SWITCHING_CIRCUIT && is_head && lane->left)
        acknowledge(fabric, packet);
    /* The way in takes a cycle even where routers take none; that cycle is not counted. */
    fabric->workload.deliver(fabric->workload.context, packet,
                             fabric->now - (settings->router_delay == 0), lane->left == 0);
    if (lane->left == 0) {
        remove_packet(fabric, lane);
        packet->behind = fabric->unused_packet;
        fabric->unused_packet = number;
        fabric->packets_under_way--;
    }
}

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
    trip->excess = most(fabric->now - trip->start, idle) - idle;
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
    return least(trip->excess, fabric->calendar.reach - fabric->channels.items[in].credit_delay);
}

static void show_move(const struct i4_fabric *fabric, uint32_t from, uint32_t departure)
{
    const struct i4_lane *lane = &fabric->channels.lanes[from];
    const struct i4_packet *packet = &fabric->packets[lane->first];
    const struct i4_move move = {
        fabric->now, departure, lane->first, packet, (uint32_t)(packet->length - lane->left),
        from,        lane->out,
    };
    fabric->watcher.see(fabric->watcher.context, &move);
}

/* ---- A cycle ---- */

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
        const uint32_t departure = most(now, out->free_from);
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

static void end_packets(struct i4_fabric *fabric)
{
    const uint32_t first_queue = queue_lane(fabric, 0);
    struct i4_list free_terminals = {fabric->served.items, 0};
    const struct i4_list ended = fabric->ended;
    for (size_t i = 0; i < ended.count; i++) {
        const struct i4_lane *lanes = fabric->channels.lanes;
        const struct i4_lane *soon = &lanes[ahead(ended.items, ended.count, i + AHEAD)];
        __builtin_prefetch(&lanes[ahead(ended.items, ended.count, i + AHEAD + AHEAD)]);
        __builtin_prefetch(&fabric->packets[soon->first]);
        __builtin_prefetch(&fabric->channels.items[soon->out >> fabric->channels.lane_bits]);
        const uint32_t from = ended.items[i];
        struct i4_lane *lane = &fabric->channels.lanes[from];
        const uint32_t held = lane->out;
        lane->out = I4_SIM_NONE;
        remove_packet(fabric, lane);
        release(fabric, held);
        add_if(&fabric->heads, from, lane->ready != 0);
        add_if(&free_terminals, (from - first_queue) >> fabric->channels.lane_bits,
               from >= first_queue);
    }
    for (size_t i = 0; i < free_terminals.count; i++) {
        prefetch_terminal(fabric, ahead(free_terminals.items, free_terminals.count, i + AHEAD));
        start_packet(fabric, free_terminals.items[i]);
    }
}

static void take_credits(struct i4_fabric *fabric, const struct i4_page *page)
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

static void take_flits(struct i4_fabric *fabric, const struct i4_page *page)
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

static void take_alarms(struct i4_fabric *fabric, const struct i4_page *page)
{
    for (uint32_t i = 0; i < page->count; i++) {
        prefetch_terminal(fabric, ahead(page->items, page->count, i + AHEAD));
        ring_alarm(fabric, page->items[i]);
    }
}

static void take_exits(struct i4_fabric *fabric, const struct i4_page *page)
{
    struct i4_lane *const lanes = fabric->channels.lanes;
    for (uint32_t i = 0; i < page->count; i++) {
        __builtin_prefetch(&lanes[ahead(page->items, page->count, i + AHEAD + AHEAD)]);
        __builtin_prefetch(
            &fabric->packets[lanes[ahead(page->items, page->count, i + AHEAD)].first]);
        leave_network(fabric, &lanes[page->items[i]]);
    }
}

static inline void take_events(struct i4_fabric *fabric, enum i4_event event,
                               void (*take)(struct i4_fabric *, const struct i4_page *))
{
    for (struct i4_page *page = i4_calendar_take(&fabric->calendar, fabric->now, event); page;
         page = i4_calendar_turn(&fabric->calendar, page))
        take(fabric, page);
}

static void run_cycle(struct i4_fabric *fabric)
{
    take_events(fabric, I4_EVENT_CREDIT, take_credits);
    take_events(fabric, I4_EVENT_FLIT, take_flits);
    take_events(fabric, I4_EVENT_ALARM, take_alarms);
    for (uint32_t i = 0; i < fabric->model->settings.speedup; i++) {
        route_heads(fabric);
        for (size_t j = 0; j < fabric->contested.count; j++)
            hand_over(fabric, fabric->contested.items[j]);
        fabric->contested.count = 0;
        if (fabric->trips || fabric->watcher.see)
            cross_routers(fabric, true);
        else
            cross_routers(fabric, false);
        end_packets(fabric);
    }
    take_events(fabric, I4_EVENT_EXIT, take_exits);
}

bool i4_fabric_is_still(const struct i4_fabric *fabric)
{
    return fabric->calendar.pages_in_use == 0 && fabric->movers.count == 0 &&
           fabric->heads.count == 0 && fabric->contested.count == 0;
}

bool i4_fabric_run(struct i4_fabric *fabric, uint32_t until, struct i4_error *error)
{
    for (;; fabric->now++) {
        if (fabric->failed || fabric->calendar.failed)
            return i4_fail_memory(error);
        if (fabric->now >= until || i4_fabric_is_still(fabric))
            break;
        run_cycle(fabric);
    }
    fabric->now = most(fabric->now, until);
    return true;
}

/* ---- Setting up ---- */

static struct i4_channel idle_channel(const struct i4_model *model, uint32_t number)
{
    const struct i4_wiring *wiring = &model->wiring;
    const struct i4_sim_settings *settings = &model->settings;
    struct i4_channel channel = {
        .unowned = model->all_vcs, .first_waiter = I4_SIM_NONE, .credit_delay = 1};
    if (number < wiring->links) {
        const uint32_t delay =
            i4_wiring_is_global(wiring, number) ? settings->global_delay : settings->link_delay;
        channel.router = wiring->to[number];
        channel.flight = (uint16_t)(delay + settings->router_delay);
        channel.credit_delay = (uint16_t)most(delay, 1);
    } else if (number < i4_wiring_way_out(wiring, 0)) {
        channel.router = wiring->entry[number - wiring->links];
        channel.flight = (uint16_t)most(settings->router_delay, 1);
    }
    return channel;
}

static uint32_t calendar_reach(const struct i4_model *model)
{
    const struct i4_sim_settings *settings = &model->settings;
    const uint32_t output_queue = settings->speedup > 1 ? settings->vcs * settings->buffer : 0;
    const uint32_t flight =
        most(settings->link_delay, settings->global_delay) + settings->router_delay + 1;
    return output_queue + flight + (model->delays_credits ? DELAYED_CREDIT_REACH : LEAST_REACH);
}

static bool allocate(struct i4_fabric *fabric, size_t channels, size_t lanes)
{
    const struct i4_model *model = fabric->model;

    fabric->channels.items = allocate_lines(channels * sizeof(struct i4_channel));
    fabric->channels.lanes = allocate_lines(lanes * sizeof(struct i4_lane));
    _Static_assert(sizeof(struct i4_channel) == CACHE_LINE / 2, "two channels to a line");
    _Static_assert(sizeof(struct i4_lane) == CACHE_LINE / 2, "two lanes to a line");
    _Static_assert(sizeof(struct i4_packet) == CACHE_LINE / 2, "two packets to a line");
    fabric->requests = malloc(lanes * sizeof *fabric->requests);
    fabric->hops = malloc(lanes * sizeof *fabric->hops);
    fabric->alarms = malloc(model->wiring.terminals * sizeof *fabric->alarms);
    if (model->delays_credits)
        fabric->trips = calloc(channels, sizeof *fabric->trips);
    struct i4_list *lists[] = {&fabric->heads, &fabric->movers, &fabric->served, &fabric->ended,
                               &fabric->contested};
    bool has_lists = true;
    for (size_t i = 0; i < I4_COUNT(lists); i++) {
        lists[i]->items = malloc((lanes + 1) * sizeof(uint32_t));
        has_lists = has_lists && lists[i]->items;
    }
    return has_lists && fabric->channels.items && fabric->channels.lanes && fabric->alarms &&
           fabric->requests && fabric->hops && (fabric->trips || !model->delays_credits) &&
           i4_calendar_open(&fabric->calendar, calendar_reach(model));
}

struct i4_fabric *i4_fabric_new(const struct i4_model *model, struct i4_workload workload,
                                struct i4_error *error)
{
    const uint32_t channels = i4_wiring_channels(&model->wiring);
    const uint32_t lanes = channels << model->lane_bits;
    struct i4_fabric *fabric = calloc(1, sizeof *fabric);
    if (fabric)
        fabric->model = model;
    if (!fabric || !allocate(fabric, channels, lanes)) {
        i4_fabric_free(fabric);
        (void)i4_fail_memory(error);
        return NULL;
    }
    fabric->workload = workload;
    fabric->unused_packet = I4_SIM_NONE;
    fabric->channels.lane_bits = model->lane_bits;
    fabric->channels.random = i4_sim_stream(model->settings.seed, I4_STREAM_ROUTING, 0);
    for (uint32_t i = 0; i < channels; i++)
        fabric->channels.items[i] = idle_channel(model, i);
    for (uint32_t i = 0; i < lanes; i++)
        fabric->channels.lanes[i] = (struct i4_lane){.credits = (uint16_t)model->settings.buffer,
                                                     .awaited = 1,
                                                     .out = I4_SIM_NONE,
                                                     .first = I4_SIM_NONE};
    for (uint32_t i = 0; i < model->wiring.terminals; i++)
        fabric->alarms[i] = I4_SIM_NONE;
    return fabric;
}

void i4_fabric_free(struct i4_fabric *fabric)
{
    if (!fabric)
        return;
    i4_calendar_close(&fabric->calendar);
    free(fabric->channels.items);
    free(fabric->channels.lanes);
    free(fabric->packets);
    free(fabric->alarms);
    free(fabric->requests);
    free(fabric->hops);
    free(fabric->trips);
    free(fabric->heads.items);
    free(fabric->movers.items);
    free(fabric->served.items);
    free(fabric->ended.items);
    free(fabric->contested.items);
    free(fabric);
}
