/* `min`, `valiant` and UGAL on any network, by asking it for its route. */
#include <stdlib.h>

#include "sim/model.h"

uint32_t i4_graph_link(const struct i4_sim_wiring *wiring, struct i4_random *random,
                       uint32_t router, uint32_t terminal)
{
    if (i4_wiring_has_choice(wiring, router))
        return wiring->first_link[router] +
               i4_random_below(random, i4_multistage_ports(&wiring->stages, 0));
    return i4_wiring_next(wiring, router, terminal);
}

static unsigned next_class(const struct i4_model *model, uint32_t in, uint32_t out,
                           unsigned vc_class)
{
    if (model->upward)
        return vc_class + (i4_layers_left(model->upward, in, out) >> vc_class & 1);
    return model->datelines ? i4_datelines_class(model->datelines, in, out, vc_class) : 0;
}

static struct i4_hop route(const struct i4_model *model, struct i4_channels *channels,
                           struct i4_packet *packet, struct i4_position at)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    bool starts_leg = packet->hops == 0;
    if (starts_leg) {
        const bool may_detour = model->settings.routing != I4_ROUTING_MIN;
        const uint32_t via =
            may_detour ? i4_choose_detour(model, channels, packet, at.router) : I4_SIM_NONE;
        packet->detoured = via != I4_SIM_NONE;
        packet->target = packet->detoured ? via : packet->destination;
        packet->leg = may_detour && !packet->detoured;
    }
    const uint32_t target = packet->target;
    if (packet->detoured && packet->leg == 0 && at.router == wiring->exit[target]) {
        packet->leg = 1;
        packet->target = packet->destination;
        starts_leg = true;
        if (wiring->stages.columns) /* round again, by that terminal's input */
            return (struct i4_hop){i4_wiring_next(wiring, at.router, target), model->all_vcs};
    }
    if (at.router == wiring->exit[packet->target])
        return i4_hop_out(model, packet);
    const uint32_t link = i4_graph_link(wiring, &channels->random, at.router, packet->target);
    if (wiring->intact->dragonfly.routers)
        packet->global_hops = (uint8_t)(packet->global_hops + i4_wiring_is_global(wiring, link));
    packet->vc_class =
        starts_leg ? 0 : (uint8_t)next_class(model, at.channel, link, packet->vc_class);
    return (struct i4_hop){link,
                           model->class_vcs[packet->leg * model->leg_classes + packet->vc_class]};
}

/* These only go forward, or up and then down, or through the dimensions in order, so no packet
 * waits on another in a circle. */
static bool needs_no_datelines(const struct i4_shape *shape)
{
    return shape->family == I4_FAMILY_MULTISTAGE || shape->family == I4_FAMILY_SWITCHED ||
           shape->kind == I4_NET_TREE || shape->kind == I4_NET_STAR ||
           shape->kind == I4_NET_COMPLETE || shape->kind == I4_NET_HYPERX;
}

/* An irregular network takes datelines or layers, whichever need fewer VCs. */
static bool find_classes(struct i4_model *model, struct i4_error *error)
{
    const struct i4_shape *shape = model->wiring.shape;
    if (shape->nodes > I4_MAX_STORED_NODES)
        return i4_fail(error,
                       "%s is too large to simulate: its datelines come from following every "
                       "route, for which the limit is %d nodes",
                       i4_network_spec(model->wiring.network), I4_MAX_STORED_NODES);
    if (shape->ports <= 64 && !i4_datelines_find(model))
        return i4_fail_memory(error);
    const bool is_irregular = shape->kind == I4_NET_FILE || shape->kind == I4_NET_HYBRID;
    if (model->datelines && (!is_irregular || model->leg_classes <= 2))
        return true;
    uint32_t layers = 0;
    if (!i4_layers_find(model, &layers))
        return i4_fail_memory(error);
    if (model->datelines && model->leg_classes <= layers) {
        free(model->upward);
        model->upward = NULL;
    } else {
        free(model->datelines);
        model->datelines = NULL;
        model->leg_classes = layers;
    }
    return true;
}

bool i4_graph_prepare(struct i4_model *model, struct i4_error *error)
{
    model->leg_classes = 1;
    if (!needs_no_datelines(model->wiring.shape) && !find_classes(model, error))
        return false;
    model->route = route;
    model->vcs_needed = model->leg_classes * (model->settings.routing == I4_ROUTING_MIN ? 1 : 2);
    return true;
}
