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

uint32_t i4_grid_link(const struct i4_model *model, uint32_t router, uint32_t target, uint32_t ties)
{
    return step_in_order(model, router, target, ties).link;
}

static void toss_for_ties(const struct i4_model *model, struct i4_channels *channels,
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
    toss_for_ties(model, channels, packet);
    const struct step step = step_in_order(model, at.router, target, packet->ties);
    return (struct i4_hop){step.link, model->class_vcs[step.vc_class]};
}

static struct i4_hop route_valiant(const struct i4_model *model, struct i4_channels *channels,
                                   struct i4_packet *packet, struct i4_position at)
{
    const struct i4_wiring *wiring = &model->wiring;
    toss_for_ties(model, channels, packet);
    if (packet->hops == 0) {
        packet->detoured = true;
        packet->target = wiring->exit[i4_random_below(&channels->random, wiring->terminals)];
    }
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
    uint32_t least_queue = UINT32_MAX;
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
        if (usable && queue < least_queue) {
            best = (struct i4_hop){link, usable};
            least_queue = queue;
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
    const enum i4_routing routing = model->settings.routing;
    model->route = routing == I4_ROUTING_MIN       ? route_min
                   : routing == I4_ROUTING_VALIANT ? route_valiant
                                                   : route_adaptive;
    model->vcs_needed = model->leg_classes * (routing == I4_ROUTING_VALIANT ? 2 : 1) +
                        (routing == I4_ROUTING_ADAPTIVE);
    return true;
}
