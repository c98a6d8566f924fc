#include "view/traffic.h"

#include "machine/router.h"
#include "view/geometry.h"

bool view_traffic_init(struct view_traffic *traffic, const struct i4_machine *machine)
{
    const struct i4_network *network = i4_router_network(machine->router);
    const struct i4_shape *shape = i4_network_shape(network);
    struct i4_error error;
    *traffic = (struct view_traffic){.network = network, .shape = shape};
    if (machine->config.pes > VIEW_MAX_ANIMATED)
        return true;
    if (shape->family == I4_FAMILY_MULTISTAGE) {
        traffic->stages = *i4_network_multistage(network);
        traffic->has_switches = shape->terminals <= VIEW_MAX_ANIMATED;
        return true;
    }
    traffic->on_grid = shape->nodes == machine->config.pes && shape->terminals == shape->nodes &&
                       shape->concentration == 1;
    return shape->nodes > VIEW_MAX_NODES || i4_layout_init(&traffic->layout, network, &error);
}

void view_traffic_free(struct view_traffic *traffic)
{
    i4_plan_free(traffic->plan);
    i4_layout_free(&traffic->layout);
    *traffic = (struct view_traffic){0};
}

uint32_t view_traffic_next(const struct view_traffic *traffic, uint32_t node, uint32_t pe)
{
    if (traffic->off_links)
        return i4_network_node(traffic->network, pe);
    const uint32_t port = i4_network_next_port(traffic->network, node, pe);
    return port == I4_NO_PORT ? node : i4_network_neighbour(traffic->network, node, port);
}

static void set_out(struct view_traffic *traffic)
{
    const struct i4_transfer *transfer = traffic->transfer;
    traffic->hop = 0;
    for (size_t i = 0; i < transfer->count; i++) {
        traffic->from[i] = i4_network_node(traffic->network, transfer->sources[i]);
        traffic->to[i] = view_traffic_next(traffic, traffic->from[i], transfer->destinations[i]);
    }
}

void view_traffic_go_to_hop(struct view_traffic *traffic, uint32_t hop)
{
    const struct i4_transfer *transfer = traffic->transfer;
    if (hop < traffic->hop)
        set_out(traffic);
    for (; traffic->hop < hop; traffic->hop++) {
        for (size_t i = 0; i < transfer->count; i++) {
            traffic->from[i] = traffic->to[i];
            traffic->to[i] = view_traffic_next(traffic, traffic->to[i], transfer->destinations[i]);
        }
    }
}

static uint32_t longest_route(const struct view_traffic *traffic)
{
    const struct i4_transfer *transfer = traffic->transfer;
    uint32_t longest = 0;
    for (size_t i = 0; i < transfer->count; i++) {
        const uint32_t hops =
            i4_network_hops(traffic->network, traffic->from[i], transfer->destinations[i]);
        longest = I4_MAX(longest, hops);
    }
    return longest;
}

bool view_traffic_update(struct view_traffic *traffic, const struct view_run *run)
{
    const struct i4_transfer *transfer = &run->effect.transfer;
    struct i4_error error;
    if (traffic->effects == run->effects)
        return true;
    traffic->effects = run->effects;
    i4_plan_free(traffic->plan);
    traffic->plan = NULL;
    traffic->transfer = NULL;
    traffic->legs = 0;
    if (!run->effect.routes || transfer->count == 0)
        return true;
    if (traffic->has_switches) {
        const struct i4_stage_pairs pairs = {transfer->count, transfer->sources,
                                             transfer->destinations};
        traffic->plan = i4_plan_new(&traffic->stages, &pairs, NULL, &error);
        if (!traffic->plan)
            return false;
        traffic->transfer = transfer;
        traffic->legs = traffic->plan->pass_count;
    } else if (traffic->layout.count > 0) {
        traffic->transfer = transfer;
        traffic->off_links = transfer->addressed && traffic->shape->kind == I4_NET_MP1;
        set_out(traffic);
        traffic->legs = traffic->off_links ? 1 : longest_route(traffic);
    }
    return true;
}

struct view_leg view_leg_at(uint32_t legs, double phase)
{
    /* The first tenth is the broadcast's, and the last lets the eye rest. */
    const double done = clamp((phase - 0.1) / 0.8, 0, 1) * legs;
    const uint32_t index = done < legs ? (uint32_t)done : legs - (legs > 0);
    return (struct view_leg){index, done - index};
}

uint32_t view_traffic_word_of(const struct view_traffic *traffic, uint32_t pe)
{
    uint32_t sent = VIEW_NOWHERE;
    for (uint32_t i = 0; i < traffic->transfer->count; i++) {
        if (traffic->transfer->destinations[i] == pe)
            return i;
        if (traffic->transfer->sources[i] == pe && sent == VIEW_NOWHERE)
            sent = i;
    }
    return sent;
}
