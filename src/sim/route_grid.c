/* Routing on lines, rings, meshes, tori and hypercubes. The routes are the network's own, but a tie
 * round a ring may go either way. A packet takes class 0 while the link that closes its ring lies
 * ahead, and class 1 otherwise. */
#include <stdlib.h>

#include "base/number.h"
#include "sim/model.h"

struct step {
    uint32_t link;
    uint32_t vc_class;
};

static inline struct step step_along(const struct i4_model *model, uint32_t router, uint64_t there,
                                     unsigned dimension, uint32_t ties)
{
    const struct i4_grid_tables *grid = &model->grid;
    const uint64_t from = grid->coordinates[router] & grid->fields[dimension];
    const uint64_t to = there & grid->fields[dimension];
    bool down = to < from;
    uint32_t vc_class = 0;
    if (grid->wraps) {
        const uint64_t size = grid->sizes[dimension];
        const uint64_t twice_up = 2 * (to - from + (down ? size : 0));
        down = (grid->two_way >> dimension & 1) & (twice_up + (ties >> dimension & 1) > size);
        vc_class = (model->leg_classes - 1) & (down == (to < from));
    }
    const uint32_t port = grid->ports == 1 ? dimension : 2 * dimension + down;
    return (struct step){model->wiring.first_link[router] + port, vc_class};
}

static inline struct step step_in_order(const struct i4_model *model, uint32_t router,
                                        uint32_t target, uint32_t ties)
{
    const struct i4_grid_tables *grid = &model->grid;
    const uint64_t there = grid->coordinates[target];
    const unsigned bit = (unsigned)__builtin_ctzll(grid->coordinates[router] ^ there);
    return step_along(model, router, there, grid->dimension_of_bit[bit], ties);
}

static inline struct step step_in_reverse(const struct i4_model *model, uint32_t router,
                                          uint32_t target, uint32_t ties)
{
    const struct i4_grid_tables *grid = &model->grid;
    const uint64_t there = grid->coordinates[target];
    const unsigned bit = 63 - (unsigned)__builtin_clzll(grid->coordinates[router] ^ there);
    return step_along(model, router, there, grid->dimension_of_bit[bit], ties);
}

uint32_t i4_grid_reverse_link(const struct i4_model *model, uint32_t router, uint32_t target,
                              uint32_t ties)
{
    return step_in_reverse(model, router, target, ties).link;
}

uint32_t i4_grid_link(const struct i4_model *model, uint32_t router, uint32_t target, uint32_t ties)
{
    return step_in_order(model, router, target, ties).link;
}

static void draw_ties(const struct i4_model *model, struct i4_channels *channels,
                      struct i4_packet *packet)
{
    if (model->grid.wraps && packet->hops == 0)
        packet->ties = (uint16_t)i4_random_next(&channels->random);
}

static struct i4_hop route_min(const struct i4_model *model, struct i4_channels *channels,
                               struct i4_packet *packet, struct i4_position at)
{
    const uint32_t target = model->wiring.exit[packet->destination];
    if (at.router == target)
        return i4_hop_out(model, packet);
    draw_ties(model, channels, packet);
    const struct step step = step_in_order(model, at.router, target, packet->ties);
    return (struct i4_hop){step.link, model->class_vcs[step.vc_class]};
}

/* A random router of the box that has the two given ones at its corners. */
static uint32_t draw_in_box(const struct i4_model *model, struct i4_random *random, uint32_t from,
                            uint32_t to)
{
    const struct i4_grid_shape *shape = &model->wiring.shape->grid;
    uint32_t router = 0;
    uint32_t stride = 1;
    for (unsigned i = shape->dimensions; i-- > 0; stride *= shape->sizes[i]) {
        const uint32_t a = from / stride % shape->sizes[i];
        const uint32_t b = to / stride % shape->sizes[i];
        router +=
            (I4_MIN(a, b) + i4_random_below(random, I4_MAX(a, b) - I4_MIN(a, b) + 1)) * stride;
    }
    return router;
}

static void plan_legs(const struct i4_model *model, struct i4_channels *channels,
                      struct i4_packet *packet, uint32_t router)
{
    const uint32_t *exits = model->wiring.exit;
    if (model->settings.routing == I4_ROUTING_ROMM) {
        packet->target = draw_in_box(model, &channels->random, router, exits[packet->destination]);
        return;
    }
    const uint32_t via = i4_choose_detour(model, channels, packet, router);
    packet->detoured = via != I4_SIM_NONE;
    packet->target = packet->detoured ? exits[via] : router;
}

/* Valiant, UGAL and ROMM: two dimension-order routes, each on its own VCs. */
static struct i4_hop route_two_legs(const struct i4_model *model, struct i4_channels *channels,
                                    struct i4_packet *packet, struct i4_position at)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    draw_ties(model, channels, packet);
    if (packet->hops == 0)
        plan_legs(model, channels, packet, at.router);
    if (packet->leg == 0 && at.router == packet->target) {
        packet->leg = 1;
        packet->target = wiring->exit[packet->destination];
    }
    if (at.router == packet->target)
        return i4_hop_out(model, packet);
    const struct step step = step_in_order(model, at.router, packet->target, packet->ties);
    return (struct i4_hop){step.link,
                           model->class_vcs[packet->leg * model->leg_classes + step.vc_class]};
}

/* Half of the packets go X then Y, and half Y then X, on other VCs. `leg` says which. */
static struct i4_hop route_o1turn(const struct i4_model *model, struct i4_channels *channels,
                                  struct i4_packet *packet, struct i4_position at)
{
    const uint32_t target = model->wiring.exit[packet->destination];
    if (at.router == target)
        return i4_hop_out(model, packet);
    draw_ties(model, channels, packet);
    if (packet->hops == 0)
        packet->leg = (uint8_t)i4_random_below(&channels->random, 2);
    const struct step step = packet->leg ? step_in_reverse(model, at.router, target, packet->ties)
                                         : step_in_order(model, at.router, target, packet->ties);
    return (struct i4_hop){step.link,
                           model->class_vcs[packet->leg * model->leg_classes + step.vc_class]};
}

/* The turn model: no packet turns to the west, so no cycle of turns can close, even with one VC. A
 * packet that need not go west takes the less queued of its minimal links. */
static struct i4_hop route_west_first(const struct i4_model *model, struct i4_channels *channels,
                                      struct i4_packet *packet, struct i4_position at)
{
    const struct i4_grid_tables *grid = &model->grid;
    const uint32_t target = model->wiring.exit[packet->destination];
    if (at.router == target)
        return i4_hop_out(model, packet);
    const uint32_t x = step_in_order(model, at.router, target, 0).link;
    const uint32_t y = step_in_reverse(model, at.router, target, 0).link;
    const bool goes_west = (grid->coordinates[target] & grid->fields[0]) <
                           (grid->coordinates[at.router] & grid->fields[0]);
    const bool takes_x = goes_west || i4_channel_queue(channels, x, model->all_vcs) <=
                                          i4_channel_queue(channels, y, model->all_vcs);
    return (struct i4_hop){takes_x ? x : y, model->all_vcs};
}

/* Duato's scheme. A packet takes an adaptive VC only if it will not have to wait there with its
 * tail outside, and if none is to be had it waits for the escape VC of its dimension-order link.
 * With too few VCs the two kinds are the same, and nothing keeps the escape clear. */
static struct i4_hop route_adaptive(const struct i4_model *model, struct i4_channels *channels,
                                    struct i4_packet *packet, struct i4_position at)
{
    const struct i4_grid_tables *grid = &model->grid;
    const struct i4_hop escape = route_min(model, channels, packet, at);
    const uint32_t buffer = model->settings.buffer;
    const bool fits = packet->length < buffer && model->settings.switching != I4_SWITCHING_CIRCUIT;
    const uint32_t room = i4_model_may_deadlock(model) ? 0 : fits ? packet->length : buffer;
    const uint64_t there = grid->coordinates[model->wiring.exit[packet->destination]];
    struct i4_hop best = escape;
    uint32_t shortest_queue = UINT32_MAX;
    for (uint64_t apart = grid->coordinates[at.router] ^ there; apart;) {
        const unsigned dimension = grid->dimension_of_bit[__builtin_ctzll(apart)];
        apart &= ~grid->fields[dimension];
        const uint32_t link = step_along(model, at.router, there, dimension, packet->ties).link;
        uint32_t usable = 0;
        for (uint32_t vcs = model->class_vcs[model->leg_classes] & channels->items[link].unowned;
             vcs; vcs &= vcs - 1)
            if (channels->lanes[link << channels->lane_bits | (uint32_t)__builtin_ctz(vcs)]
                    .credits >= room)
                usable |= vcs & -vcs;
        const uint32_t queue = i4_channel_queue(channels, link, model->all_vcs);
        if (usable && queue < shortest_queue) {
            best = (struct i4_hop){link, usable};
            shortest_queue = queue;
        }
    }
    return best;
}

static void lay_out_fields(struct i4_model *model)
{
    const struct i4_grid_shape *shape = &model->wiring.shape->grid;
    struct i4_grid_tables *grid = &model->grid;
    grid->ports = shape->plain ? 2 : 1;
    grid->wraps = shape->plain && shape->wraps;
    model->leg_classes = 1;
    unsigned bit = 0;
    for (unsigned i = 0; i < shape->dimensions; i++) {
        const uint32_t size = shape->sizes[shape->dimensions - 1 - i];
        const unsigned width = i4_log2_ceil(size);
        const bool is_one_way = model->wiring.shape->one_way || size <= 2;
        grid->fields[i] = ((UINT64_C(1) << width) - 1) << bit;
        grid->sizes[i] = (uint64_t)size << bit;
        grid->two_way |= (uint32_t)!is_one_way << i;
        memset(grid->dimension_of_bit + bit, (int)i, width);
        bit += width;
        /* A ring on which no route has two links needs no dateline. */
        if (grid->wraps && size >= (is_one_way ? 3 : 4))
            model->leg_classes = 2;
    }
}

static void choose_route(struct i4_model *model)
{
    const enum i4_routing routing = model->settings.routing;
    if (routing == I4_ROUTING_MIN || routing == I4_ROUTING_WEST_FIRST) {
        model->route = routing == I4_ROUTING_MIN ? route_min : route_west_first;
        model->vcs_needed = model->leg_classes;
    } else if (routing == I4_ROUTING_ADAPTIVE) {
        model->route = route_adaptive;
        model->vcs_needed = model->leg_classes + 1;
    } else {
        model->route = routing == I4_ROUTING_O1TURN ? route_o1turn : route_two_legs;
        model->vcs_needed = 2 * model->leg_classes;
    }
}

bool i4_grid_prepare(struct i4_model *model, struct i4_error *error)
{
    const struct i4_grid_shape *shape = &model->wiring.shape->grid;
    struct i4_grid_tables *grid = &model->grid;
    grid->coordinates = calloc(model->wiring.routers, sizeof *grid->coordinates);
    if (!grid->coordinates)
        return i4_fail_memory(error);
    lay_out_fields(model);
    for (uint32_t router = 0; router < model->wiring.routers; router++) {
        uint32_t rest = router;
        for (unsigned i = 0; i < shape->dimensions; i++) {
            const uint32_t size = shape->sizes[shape->dimensions - 1 - i];
            grid->coordinates[router] |= grid->sizes[i] / size * (rest % size);
            rest /= size;
        }
    }
    choose_route(model);
    return true;
}
