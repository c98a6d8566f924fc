/* UGAL on any network of routers (dragonflies have their own). At its source a packet draws one
 * random intermediate terminal, and takes that detour if its minimal path costs more. */
#include "sim/model.h"

struct path_cost {
    uint32_t hops;
    int64_t first_queue;
    int64_t all_queues;
};

static uint32_t walk(const struct i4_model *model, const struct i4_channels *channels,
                     uint32_t router, uint32_t terminal, uint32_t ties, struct path_cost *cost)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    const bool sums = model->settings.routing != I4_ROUTING_UGAL_L;
    for (const uint32_t target = wiring->exit[terminal]; router != target; cost->hops++) {
        const uint32_t link = model->grid.coordinates ? i4_grid_link(model, router, target, ties)
                                                      : i4_wiring_next(wiring, router, terminal);
        if (cost->hops == 0)
            cost->first_queue = i4_channel_queue(channels, link, model->all_vcs);
        if (sums)
            cost->all_queues += i4_channel_queue(channels, link, model->all_vcs);
        router = wiring->to[link];
    }
    return router;
}

uint32_t i4_choose_detour(const struct i4_model *model, struct i4_channels *channels,
                          const struct i4_packet *packet, uint32_t router)
{
    const uint32_t via = i4_random_below(&channels->random, model->wiring.terminals);
    if (model->settings.routing == I4_ROUTING_VALIANT)
        return via;
    struct path_cost minimal = {0};
    struct path_cost detour = {0};
    walk(model, channels, router, packet->destination, packet->ties, &minimal);
    const uint32_t middle = walk(model, channels, router, via, packet->ties, &detour);
    walk(model, channels, middle, packet->destination, packet->ties, &detour);
    const int64_t saving =
        model->settings.routing == I4_ROUTING_UGAL_L
            ? minimal.first_queue * minimal.hops - detour.first_queue * detour.hops
            : minimal.all_queues - detour.all_queues;
    return minimal.hops > 0 && saving > model->settings.threshold ? via : I4_SIM_NONE;
}
