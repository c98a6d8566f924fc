#include "sim/model.h"

#include <stdlib.h>

#include "base/number.h"

static bool is_grid(const struct i4_shape *shape)
{
    return shape->grid.plain || shape->kind == I4_NET_HYPERCUBE || shape->kind == I4_NET_CM2;
}

/* What a rule needs that the network lacks, or NULL. */
static const char *unmet_need(const struct i4_shape *shape, enum i4_routing routing)
{
    const bool is_mesh = is_grid(shape) && !(shape->grid.plain && shape->grid.wraps);
    switch (routing) {
    case I4_ROUTING_MIN:
    case I4_ROUTING_VALIANT:
        return NULL;
    case I4_ROUTING_UGAL_L:
    case I4_ROUTING_UGAL_G:
    case I4_ROUTING_UGAL_SUM:
        return shape->family == I4_FAMILY_MULTISTAGE || shape->kind == I4_NET_BUS ||
                       shape->kind == I4_NET_CROSSBAR
                   ? "networks of routers"
                   : NULL;
    case I4_ROUTING_ADAPTIVE:
    case I4_ROUTING_O1TURN:
        return is_grid(shape) ? NULL : "meshes and tori";
    case I4_ROUTING_ROMM:
        return is_mesh ? NULL : "meshes";
    case I4_ROUTING_WEST_FIRST:
        return is_mesh && shape->grid.plain && shape->grid.dimensions == 2
                   ? NULL
                   : "meshes of two dimensions";
    default:
        return shape->family == I4_FAMILY_DRAGONFLY ? NULL : "dragonflies";
    }
}

bool i4_network_has_routing(const struct i4_network *network, enum i4_routing routing)
{
    return unmet_need(i4_network_shape(network), routing) == NULL;
}

static bool prepare_rule(struct i4_model *model, struct i4_error *error)
{
    const struct i4_shape *shape = model->wiring.shape;
    const enum i4_routing routing = model->settings.routing;
    const bool is_dragonfly = shape->family == I4_FAMILY_DRAGONFLY;
    if (unmet_need(shape, routing) && !unmet_need(model->wiring.intact, routing))
        return i4_fail(error,
                       "%s routing cannot follow --fail or --routes; try min, valiant or ugal-l",
                       i4_routing_names[routing]);
    if (unmet_need(shape, routing))
        return i4_fail(error, "%s routing is for %s; on %s try %s", i4_routing_names[routing],
                       unmet_need(shape, routing), i4_network_spec(model->wiring.network),
                       is_dragonfly                           ? "ugal-l or par"
                       : is_grid(shape)                       ? "min, valiant or adaptive"
                       : unmet_need(shape, I4_ROUTING_UGAL_L) ? "min or valiant"
                                                              : "min, valiant or ugal-l");
    if (is_dragonfly)
        return i4_dragonfly_prepare(model, error);
    return is_grid(shape) ? i4_grid_prepare(model, error) : i4_graph_prepare(model, error);
}

static bool check_dropping(const struct i4_model *model, struct i4_error *error)
{
    const struct i4_sim_settings *settings = &model->settings;
    if (settings->switching != I4_SWITCHING_DROP)
        return true;
    if (!unmet_need(model->wiring.shape, I4_ROUTING_UGAL_L))
        return i4_fail(error,
                       "drop switching is for multistage networks, crossbars and buses, not %s",
                       i4_network_spec(model->wiring.network));
    return settings->routing == I4_ROUTING_MIN ||
           i4_fail(error, "drop switching has only min routing");
}

static bool count_vcs(struct i4_model *model, struct i4_error *error)
{
    struct i4_sim_settings *settings = &model->settings;
    const char *rule = i4_routing_names[settings->routing];
    const char *spec = i4_network_spec(model->wiring.network);
    if (model->vcs_needed > I4_SIM_MAX_VCS)
        return i4_fail(error, "%s routing on %s needs more than the limit of %d virtual channels",
                       rule, spec, I4_SIM_MAX_VCS);
    /* A file's routes turn freely, and with one VC a class its throughput collapses under load. */
    const uint32_t per_class = model->wiring.intact->kind == I4_NET_FILE ? 2 : 1;
    if (settings->vcs == 0)
        settings->vcs = I4_MIN(I4_MAX(per_class * model->vcs_needed, 2), I4_SIM_MAX_VCS);
    if (i4_model_may_deadlock(model) && !settings->allows_deadlock)
        return i4_fail(error,
                       "%s routing on %s needs %u virtual channels, not %u: give --vcs %u, or "
                       "--allow-deadlock to see what happens",
                       rule, spec, model->vcs_needed, settings->vcs, model->vcs_needed);
    model->lane_bits = i4_log2_ceil(settings->vcs);
    if ((uint64_t)i4_wiring_channels(&model->wiring) << model->lane_bits > I4_SIM_MAX_LANES)
        return i4_fail(error,
                       "%s is too large to simulate with %u virtual channels: the limit is %d in "
                       "all, their number on a channel being rounded up to a power of two",
                       spec, settings->vcs, I4_SIM_MAX_LANES);
    return true;
}

static uint32_t vcs_below(uint32_t vc)
{
    return (uint32_t)((UINT64_C(1) << vc) - 1);
}

/* The classes share the VCs evenly, except that an escape class has just one. With too few VCs,
 * neighbouring classes fall on the same one. */
static void share_vcs(struct i4_model *model)
{
    const uint32_t vcs = model->settings.vcs;
    const uint32_t classes = model->vcs_needed;
    const bool has_escape = model->settings.routing == I4_ROUTING_ADAPTIVE && vcs >= classes;
    model->all_vcs = model->class_vcs[I4_ANY_CLASS] = vcs_below(vcs);
    for (uint32_t i = 0; i < classes; i++) {
        const uint32_t first = has_escape ? i : i * vcs / classes;
        const uint32_t end = has_escape && i + 1 < classes ? i + 1 : (i + 1) * vcs / classes;
        model->class_vcs[i] = (vcs_below(end) & ~vcs_below(first)) | 1U << first;
    }
}

struct i4_model *i4_model_new(const struct i4_network *network,
                              const struct i4_sim_settings *settings, struct i4_error *error)
{
    if (settings->router_delay == 0 && (settings->link_delay == 0 || settings->global_delay == 0)) {
        (void)i4_fail(error,
                      "a hop must take a cycle: routers and links cannot both have no delay");
        return NULL;
    }
    struct i4_model *model = calloc(1, sizeof *model);
    if (!model) {
        (void)i4_fail_memory(error);
        return NULL;
    }
    model->settings = *settings;
    model->needs_room_for_packet = settings->switching == I4_SWITCHING_CUT_THROUGH ||
                                   settings->switching == I4_SWITCHING_STORE_AND_FORWARD;
    if (!i4_wiring_open(&model->wiring, network, error) || !check_dropping(model, error) ||
        !prepare_rule(model, error) || !count_vcs(model, error)) {
        i4_model_free(model);
        return NULL;
    }
    share_vcs(model);
    for (uint32_t link = 0; link < model->wiring.links; link++)
        if (model->wiring.to[link] != model->wiring.from[link])
            model->longest_delay = I4_MAX(model->longest_delay, i4_model_link_delay(model, link));
    return model;
}

void i4_model_free(struct i4_model *model)
{
    if (!model)
        return;
    i4_wiring_close(&model->wiring);
    free(model->grid.coordinates);
    free(model->datelines);
    free(model->upward);
    free(model->dragonfly.gates);
    free(model->dragonfly.local_routes);
    free(model);
}

uint32_t i4_model_link_delay(const struct i4_model *model, uint32_t link)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    const uint32_t router = wiring->from[link];
    const uint32_t own =
        wiring->shape->digest
            ? i4_network_link_delay(wiring->network, router, link - wiring->first_link[router])
            : 0;
    if (own > 0)
        return own;
    return i4_wiring_is_global(wiring, link) ? model->settings.global_delay
                                             : model->settings.link_delay;
}

uint32_t i4_model_round_trip(const struct i4_model *model)
{
    const uint32_t delay = model->longest_delay;
    return model->wiring.links ? delay + model->settings.router_delay + I4_MAX(delay, 1) : 0;
}

bool i4_model_check_packet(const struct i4_model *model, uint32_t flits, struct i4_error *error)
{
    if (model->needs_room_for_packet && flits > model->settings.buffer)
        return i4_fail(error,
                       "%s switching needs room for a whole packet, but a buffer holds %u of its "
                       "%u flits: give --buffer %u",
                       i4_switching_names[model->settings.switching], model->settings.buffer, flits,
                       flits);
    return true;
}

struct i4_link_choice i4_model_minimal_links(const struct i4_model *model, uint32_t router,
                                             uint32_t terminal, bool reverses)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    const uint32_t first = wiring->first_link[router];
    if (i4_wiring_has_choice(wiring, router))
        return (struct i4_link_choice){first, wiring->first_link[router + 1] - first};
    if (!model->grid.coordinates)
        return (struct i4_link_choice){i4_wiring_next(wiring, router, terminal), 1};
    const uint32_t target = wiring->exit[terminal];
    const uint32_t up = (reverses ? i4_grid_reverse_link : i4_grid_link)(model, router, target, 0);
    const uint32_t down =
        (reverses ? i4_grid_reverse_link : i4_grid_link)(model, router, target, UINT32_MAX);
    return (struct i4_link_choice){up, 1 + down - up};
}
