#include "debug/routes.h"

#include "machine/router.h"

bool i4_routes_init(struct i4_routes *routes, const struct i4_machine *machine)
{
    const struct i4_network *network = i4_router_network(machine->router);
    const struct i4_shape *shape = i4_network_shape(network);
    struct i4_error error;
    *routes = (struct i4_routes){.network = network, .shape = shape};
    if (machine->config.pes > I4_MAX_ANIMATED)
        return true;
    if (shape->family == I4_FAMILY_MULTISTAGE) {
        routes->stages = *i4_network_multistage(network);
        routes->has_switches = shape->terminals <= I4_MAX_ANIMATED &&
                               !i4_multistage_is_wide(i4_network_multistage(network));
        return true;
    }
    routes->on_grid = shape->nodes == machine->config.pes && shape->terminals == shape->nodes &&
                      shape->concentration == 1;
    return shape->nodes > I4_MAX_DRAWN_NODES || i4_layout_init(&routes->layout, network, &error);
}

void i4_routes_free(struct i4_routes *routes)
{
    i4_plan_free(routes->plan);
    i4_layout_free(&routes->layout);
    *routes = (struct i4_routes){0};
}

uint32_t i4_routes_next(const struct i4_routes *routes, uint32_t node, uint32_t pe)
{
    if (routes->off_links)
        return i4_network_node(routes->network, pe);
    const uint32_t port = i4_network_next_port(routes->network, node, pe);
    return port == I4_NO_PORT ? node : i4_network_neighbour(routes->network, node, port);
}

static void go_to_start(struct i4_routes *routes)
{
    const struct i4_transfer *transfer = routes->transfer;
    routes->hop = 0;
    for (size_t i = 0; i < transfer->count; i++) {
        routes->from[i] = i4_network_node(routes->network, transfer->sources[i]);
        routes->to[i] = i4_routes_next(routes, routes->from[i], transfer->destinations[i]);
    }
}

void i4_routes_go_to_hop(struct i4_routes *routes, uint32_t hop)
{
    const struct i4_transfer *transfer = routes->transfer;
    if (hop < routes->hop)
        go_to_start(routes);
    for (; routes->hop < hop; routes->hop++) {
        for (size_t i = 0; i < transfer->count; i++) {
            routes->from[i] = routes->to[i];
            routes->to[i] = i4_routes_next(routes, routes->to[i], transfer->destinations[i]);
        }
    }
}

static uint32_t longest_route(const struct i4_routes *routes)
{
    const struct i4_transfer *transfer = routes->transfer;
    uint32_t longest = 0;
    for (size_t i = 0; i < transfer->count; i++) {
        const uint32_t hops =
            i4_network_hops(routes->network, routes->from[i], transfer->destinations[i]);
        longest = I4_MAX(longest, hops);
    }
    return longest;
}

bool i4_routes_update(struct i4_routes *routes, const struct i4_step *step)
{
    const struct i4_transfer *transfer = &step->transfer;
    struct i4_error error;
    if (routes->serial == step->serial)
        return true;
    routes->serial = step->serial;
    i4_plan_free(routes->plan);
    routes->plan = NULL;
    routes->transfer = NULL;
    routes->legs = 0;
    if (!step->routes || transfer->count == 0)
        return true;
    if (routes->has_switches) {
        const struct i4_stage_pairs pairs = {transfer->count, transfer->sources,
                                             transfer->destinations};
        routes->plan = i4_plan_new(&routes->stages, &pairs, NULL, &error);
        if (!routes->plan)
            return false;
        routes->transfer = transfer;
        routes->legs = routes->plan->pass_count;
    } else if (routes->layout.count > 0) {
        routes->transfer = transfer;
        routes->off_links = transfer->addressed && routes->shape->kind == I4_NET_MP1;
        go_to_start(routes);
        routes->legs = routes->off_links ? 1 : longest_route(routes);
    }
    return true;
}

uint32_t i4_routes_word_of(const struct i4_routes *routes, uint32_t pe)
{
    uint32_t sent = I4_NOWHERE;
    for (uint32_t i = 0; i < routes->transfer->count; i++) {
        if (routes->transfer->destinations[i] == pe)
            return i;
        if (routes->transfer->sources[i] == pe && sent == I4_NOWHERE)
            sent = i;
    }
    return sent;
}
