/* Where packets enter and leave the network. */
#include <string.h>

#include "host/memory.h"
#include "sim/stages.h"

static inline __attribute__((always_inline)) void prefetch_terminal(const struct i4_fabric *fabric,
                                                                    uint32_t terminal)
{
    const struct i4_channels *channels = &fabric->channels;
    const uint32_t injection = i4_wiring_injection(&fabric->model->wiring, terminal);
    __builtin_prefetch(&channels->lanes[queue_lane(fabric, terminal)]);
    __builtin_prefetch(&channels->items[injection]);
    __builtin_prefetch(&channels->lanes[injection << channels->lane_bits]);
    __builtin_prefetch(&channels->lanes[((injection + 1) << channels->lane_bits) - 1]);
    __builtin_prefetch(&fabric->alarms[terminal]);
}

/* An alarm beyond the calendar's reach rings early, and is set again. */
static void set_alarm(struct i4_fabric *fabric, uint32_t terminal, uint32_t cycle)
{
    fabric->alarms[terminal] = cycle;
    if (cycle != I4_SIM_NONE)
        i4_calendar_add(&fabric->calendar, I4_MIN(cycle, fabric->now + fabric->calendar.reach),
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
    struct i4_packet *packets = capacity < I4_MIN(I4_SIM_NONE, SIZE_MAX / 2 / sizeof *packets)
                                    ? i4_lines_allocate(capacity * sizeof *packets)
                                    : NULL;
    if (!packets)
        return false;
    if (fabric->packets)
        memcpy(packets, fabric->packets, fabric->packet_count * sizeof *packets);
    i4_aligned_free(fabric->packets);
    fabric->packets = packets;
    fabric->packet_capacity = capacity;
    return true;
}

static bool reserve_packet(struct i4_fabric *fabric)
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
    if (!reserve_packet(fabric))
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
    i4_heads_request(
        fabric, from,
        (struct i4_hop){i4_wiring_injection(&model->wiring, terminal), model->all_vcs});
}

static void handle_alarm(struct i4_fabric *fabric, uint32_t terminal)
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

/* The acknowledgement of a circuit goes back over its links, but through no router's pipeline. */
static void acknowledge(struct i4_fabric *fabric, const struct i4_lane *lane, uint32_t source)
{
    const unsigned bits = fabric->channels.lane_bits;
    uint64_t cycle = fabric->now;
    for (; lane->owner >> bits < fabric->model->wiring.links;
         lane = &fabric->channels.lanes[lane->owner])
        cycle += i4_model_link_delay(fabric->model, lane->owner >> bits);
    set_alarm(fabric, source, cycle < I4_SIM_NONE ? (uint32_t)cycle + 1 : I4_SIM_NONE - 1);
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
        acknowledge(fabric, lane, packet->source);
    /* Injection takes a cycle even where routers take none; that cycle is not counted. */
    fabric->workload.deliver(fabric->workload.context, packet,
                             fabric->now - (settings->router_delay == 0), lane->left == 0);
    if (lane->left == 0) {
        remove_packet(fabric, lane);
        packet->behind = fabric->unused_packet;
        fabric->unused_packet = number;
        fabric->packets_under_way--;
    }
}

void i4_terminals_start(struct i4_fabric *fabric, struct i4_list terminals)
{
    for (size_t i = 0; i < terminals.count; i++) {
        prefetch_terminal(fabric, ahead(terminals.items, terminals.count, i + AHEAD));
        start_packet(fabric, terminals.items[i]);
    }
}

void i4_terminals_take_alarms(struct i4_fabric *fabric, const struct i4_page *page)
{
    for (uint32_t i = 0; i < page->count; i++) {
        prefetch_terminal(fabric, ahead(page->items, page->count, i + AHEAD));
        handle_alarm(fabric, page->items[i]);
    }
}

void i4_terminals_take_exits(struct i4_fabric *fabric, const struct i4_page *page)
{
    struct i4_lane *const lanes = fabric->channels.lanes;
    for (uint32_t i = 0; i < page->count; i++) {
        __builtin_prefetch(&lanes[ahead(page->items, page->count, i + AHEAD + AHEAD)]);
        __builtin_prefetch(
            &fabric->packets[lanes[ahead(page->items, page->count, i + AHEAD)].first]);
        leave_network(fabric, &lanes[page->items[i]]);
    }
}
