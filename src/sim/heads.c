/* Routing the heads of packets, and sharing out the virtual channels. */
#include "sim/stages.h"

static inline void append_packet(struct i4_fabric *fabric, struct i4_lane *lane, uint32_t packet)
{
    uint32_t *const links[] = {&fabric->packets[lane->last].behind, &lane->first};
    *links[lane->first == I4_SIM_NONE] = packet;
    lane->last = packet;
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
    struct i4_output_request *requests = fabric->requests;
    const bool is_by_age = fabric->model->settings.arbitration == I4_ARBITRATION_OLDEST;
    const uint32_t tag = is_by_age ? fabric->packets[fabric->channels.lanes[from].first].tag : 0;
    uint32_t *link = &channel->first_waiter;
    if (*link != I4_SIM_NONE && requests[channel->last_waiter].tag <= tag)
        link = &requests[channel->last_waiter].next_waiter;
    while (*link != I4_SIM_NONE && requests[*link].tag <= tag)
        link = &requests[*link].next_waiter;
    requests[from] = (struct i4_output_request){hop, tag, *link};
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
    uint32_t best = 0; /* credits and VC in one number, so that no branch picks the VC */
    for (uint32_t vcs = hop.vcs; vcs; vcs &= vcs - 1) {
        const uint32_t vc = (uint32_t)__builtin_ctz(vcs);
        const uint32_t score = (uint32_t)lanes[vc].credits * I4_SIM_MAX_VCS + vc;
        best = I4_MAX(best, i4_choose(free_vcs >> vc & 1, score, 0));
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
        struct i4_output_request *request = &fabric->requests[waiter];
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
    channel->unowned |= i4_choose(is_wanted, 0, vc_bit_of(fabric, lane));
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

void i4_heads_request(struct i4_fabric *fabric, uint32_t from, struct i4_hop hop)
{
    request(fabric, from, hop);
}

void i4_heads_route(struct i4_fabric *fabric)
{
    route_heads(fabric);
    for (size_t i = 0; i < fabric->contested.count; i++)
        hand_over(fabric, fabric->contested.items[i]);
    fabric->contested.count = 0;
}

void i4_heads_follow_tails(struct i4_fabric *fabric)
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
    i4_terminals_start(fabric, free_terminals);
}
