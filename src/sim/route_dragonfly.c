/* Routing on dragonflies. A path is named by its *gates*, the one or two global links that it
 * takes; between them it follows the group's own routes. A packet for its own group never leaves
 * it, and with fewer than three groups there is no detour to take. */
#include <stdlib.h>

#include "sim/model.h"

enum { LONGEST_PATH = 8 }; /* two gates, and two local links in each of three groups */

/* The parts of a path. No part waits on an earlier one, as their classes never fall. */
enum part { MINIMAL_LOCAL, MINIMAL_GATE, TO_THIRD_GROUP, FROM_THIRD_GROUP, LAST_GROUP, PARTS };

enum measure {
    NO_MEASURE,
    FIRST_PORT,
    FIRST_GATE,
    WHOLE_PATH,
    FIRST_VC,
    FIRST_VC_IF_SAME_PORT,
};

struct rule {
    enum measure measure;
    uint8_t classes[PARTS];
    bool judges_again;
    bool takes_short_detours;
    bool has_two_of_each;
};

static const struct rule rules[I4_ROUTINGS] = {
    [I4_ROUTING_MIN] = {NO_MEASURE, {0, 0, 0, 0, 1}},
    [I4_ROUTING_VALIANT] = {NO_MEASURE, {1, 1, 0, 1, 2}},
    [I4_ROUTING_UGAL_L] = {FIRST_PORT, {1, 1, 0, 1, 2}},
    [I4_ROUTING_UGAL_G] = {FIRST_GATE, {1, 1, 0, 1, 2}},
    [I4_ROUTING_UGAL_SUM] = {WHOLE_PATH, {1, 1, 0, 1, 2}},
    [I4_ROUTING_UGAL_L_VC] = {FIRST_VC, {1, 1, 0, 1, 2}},
    [I4_ROUTING_UGAL_L_VCH] = {FIRST_VC_IF_SAME_PORT, {1, 1, 0, 1, 2}},
    [I4_ROUTING_UGAL_L_CR] = {FIRST_VC_IF_SAME_PORT, {1, 1, 0, 1, 2}},
    [I4_ROUTING_PAR] = {FIRST_PORT, {0, 2, 1, 2, 3}, .judges_again = true},
    [I4_ROUTING_T_UGAL] = {FIRST_PORT, {2, 2, 0, 1, 3}, .takes_short_detours = true},
    [I4_ROUTING_T_PAR] = {FIRST_PORT, {0, 3, 1, 2, 4}, true, .takes_short_detours = true},
    [I4_ROUTING_CASCADE] = {FIRST_PORT, {2, 2, 0, 1, 3}, .has_two_of_each = true},
};

struct path {
    uint32_t gates[2]; /* a minimal path's second is I4_SIM_NONE */
    uint32_t links[LONGEST_PATH];
    uint32_t hops;
};

/* A packet that is being judged at a router of its source's group. */
struct choice {
    const struct i4_model *model;
    const struct rule *rule;
    struct i4_channels *channels;
    uint32_t router;
    uint32_t target; /* a router */
    uint32_t group;
    uint32_t target_group;
};

static const struct i4_dragonfly_shape *shape_of(const struct i4_model *model)
{
    return &model->wiring.shape->dragonfly;
}

static inline uint32_t local_link(const struct i4_model *model, uint32_t router, uint32_t to)
{
    const uint32_t routers = shape_of(model)->routers;
    const uint32_t place = router % routers;
    return model->wiring.first_link[router] +
           model->dragonfly.local_ports[place * routers + place + to - router];
}

static inline uint32_t random_gate(const struct choice *choice, uint32_t from, uint32_t to)
{
    const struct i4_dragonfly_shape *shape = shape_of(choice->model);
    const uint32_t count = shape->links_per_pair;
    const uint32_t index = count > 1 ? i4_random_below(&choice->channels->random, count) : 0;
    return choice->model->dragonfly.gates[(from * shape->groups + to) * count + index];
}

/* The gate of the network's own route. */
static uint32_t minimal_gate(const struct choice *choice, uint32_t terminal)
{
    const struct i4_wiring *wiring = &choice->model->wiring;
    if (shape_of(choice->model)->links_per_pair == 1 || choice->rule->has_two_of_each)
        return random_gate(choice, choice->group, choice->target_group);
    uint32_t link = i4_wiring_next(wiring, choice->router, terminal);
    while (!i4_wiring_is_global(wiring, link))
        link = i4_wiring_next(wiring, wiring->to[link], terminal);
    return link;
}

/* One of the router's own global links, which saves a detour its first local hop; I4_SIM_NONE if
 * the port that is drawn leads to no third group. Every link has one router, so they are evenly
 * used. */
static uint32_t own_gate(const struct choice *choice)
{
    const struct i4_wiring *wiring = &choice->model->wiring;
    const struct i4_dragonfly_shape *shape = shape_of(choice->model);
    const uint32_t link = wiring->first_link[choice->router] + shape->local_ports +
                          i4_random_below(&choice->channels->random, shape->global_ports);
    if (link >= wiring->first_link[choice->router + 1])
        return I4_SIM_NONE;
    const uint32_t group = wiring->to[link] / shape->routers;
    return group == choice->group || group == choice->target_group ? I4_SIM_NONE : link;
}

static void draw_detour(const struct choice *choice, uint32_t gates[2])
{
    const struct i4_dragonfly_shape *shape = shape_of(choice->model);
    uint32_t third = 0;
    gates[0] = choice->rule->takes_short_detours ? own_gate(choice) : I4_SIM_NONE;
    if (gates[0] == I4_SIM_NONE) {
        const bool ascends = choice->group < choice->target_group;
        third = i4_random_below(&choice->channels->random, shape->groups - 2);
        third += third >= (ascends ? choice->group : choice->target_group);
        third += third >= (ascends ? choice->target_group : choice->group);
        gates[0] = random_gate(choice, choice->group, third);
    } else {
        third = choice->model->wiring.to[gates[0]] / shape->routers;
    }
    gates[1] = random_gate(choice, third, choice->target_group);
}

static inline void cross_group(const struct i4_model *model, uint32_t from, uint32_t to,
                               struct path *path)
{
    while (from != to && path->hops < LONGEST_PATH) {
        const uint32_t link = local_link(model, from, to);
        path->links[path->hops++] = link;
        from = model->wiring.to[link];
    }
}

static void trace_path(const struct choice *choice, struct path *path)
{
    const struct i4_wiring *wiring = &choice->model->wiring;
    uint32_t at = choice->router;
    path->hops = 0;
    for (unsigned i = 0; i < 2 && path->gates[i] != I4_SIM_NONE; i++) {
        cross_group(choice->model, at, wiring->from[path->gates[i]], path);
        path->links[path->hops++] = path->gates[i];
        at = wiring->to[path->gates[i]];
    }
    cross_group(choice->model, at, choice->target, path);
}

static int64_t cost(const struct choice *choice, const struct path *path, const struct path *rival)
{
    const struct i4_model *model = choice->model;
    const enum measure measure = choice->rule->measure;
    uint32_t vcs = model->all_vcs;
    if (measure == WHOLE_PATH) {
        int64_t sum = 0;
        for (uint32_t i = 0; i < path->hops; i++)
            sum += i4_channel_queue(choice->channels, path->links[i], vcs);
        return sum;
    }
    if (measure == FIRST_VC ||
        (measure == FIRST_VC_IF_SAME_PORT && path->links[0] == rival->links[0])) {
        const enum part part = path->gates[1] == I4_SIM_NONE ? MINIMAL_LOCAL : TO_THIRD_GROUP;
        vcs = model->class_vcs[choice->rule->classes[part]];
    }
    const uint32_t link = measure == FIRST_GATE ? path->gates[0] : path->links[0];
    return (int64_t)i4_channel_queue(choice->channels, link, vcs) * path->hops;
}

static void keep_cheaper(const struct choice *choice, struct path *kept, struct path *other)
{
    trace_path(choice, other);
    if (cost(choice, other, kept) < cost(choice, kept, other))
        *kept = *other;
}

/* The packet has a minimal gate, which this may replace with a detour's two. */
static void judge(const struct choice *choice, struct i4_packet *packet)
{
    struct path minimal = {.gates = {packet->via[0], I4_SIM_NONE}};
    struct path detour = {.hops = 0};
    const bool has_third_group = shape_of(choice->model)->groups > 2;
    trace_path(choice, &minimal);
    if (choice->rule->has_two_of_each) {
        struct path second = {.gates = {minimal_gate(choice, packet->destination), I4_SIM_NONE}};
        keep_cheaper(choice, &minimal, &second);
        packet->via[0] = minimal.gates[0];
    }
    if (!has_third_group)
        return;
    draw_detour(choice, detour.gates);
    trace_path(choice, &detour);
    if (choice->rule->has_two_of_each) {
        struct path second = {.hops = 0};
        draw_detour(choice, second.gates);
        keep_cheaper(choice, &detour, &second);
    }
    if (choice->rule->measure == NO_MEASURE ||
        cost(choice, &minimal, &detour) >
            cost(choice, &detour, &minimal) + choice->model->settings.threshold) {
        packet->detoured = true;
        packet->via[0] = detour.gates[0];
        packet->via[1] = detour.gates[1];
    }
}

static void plan(const struct i4_model *model, struct i4_channels *channels,
                 struct i4_packet *packet, uint32_t router)
{
    const uint32_t routers = shape_of(model)->routers;
    const uint32_t target = model->wiring.exit[packet->destination];
    const struct choice choice = {
        model,
        &rules[model->settings.routing],
        channels,
        router,
        target,
        router / routers,
        target / routers,
    };
    if (choice.group == choice.target_group) {
        packet->via[0] = I4_SIM_NONE;
        return;
    }
    if (packet->hops == 0) {
        packet->via[0] = minimal_gate(&choice, packet->destination);
        packet->via[1] = I4_SIM_NONE;
    }
    judge(&choice, packet);
}

static struct i4_hop route_by_gates(const struct i4_model *model, struct i4_channels *channels,
                                    struct i4_packet *packet, struct i4_position at)
{
    const struct rule *rule = &rules[model->settings.routing];
    if (packet->hops == 0 || (rule->judges_again && !packet->detoured && !packet->global_hops))
        plan(model, channels, packet, at.router);
    const uint32_t gate = packet->via[0];
    if (gate == I4_SIM_NONE) {
        const uint32_t target = model->wiring.exit[packet->destination];
        if (at.router == target)
            return i4_hop_out(model, packet);
        return (struct i4_hop){local_link(model, at.router, target),
                               model->class_vcs[rule->classes[LAST_GROUP]]};
    }
    const uint32_t gateway = model->wiring.from[gate];
    const unsigned part = packet->detoured ? TO_THIRD_GROUP + (unsigned)packet->global_hops
                                           : MINIMAL_LOCAL + (unsigned)(at.router == gateway);
    const uint32_t vcs = model->class_vcs[rule->classes[part]];
    if (at.router != gateway)
        return (struct i4_hop){local_link(model, at.router, gateway), vcs};
    packet->via[0] = packet->via[1];
    packet->via[1] = I4_SIM_NONE;
    packet->global_hops++;
    return (struct i4_hop){gate, vcs};
}

/* A minimal path has one global link, so any VC will do on it. */
static struct i4_hop route_min(const struct i4_model *model, struct i4_channels *channels,
                               struct i4_packet *packet, struct i4_position at)
{
    (void)channels;
    const struct i4_wiring *wiring = &model->wiring;
    const uint32_t target = wiring->exit[packet->destination];
    if (at.router == target)
        return i4_hop_out(model, packet);
    const uint32_t link = i4_wiring_next(wiring, at.router, packet->destination);
    if (i4_wiring_is_global(wiring, link)) {
        packet->global_hops++;
        return (struct i4_hop){link, model->all_vcs};
    }
    const uint32_t routers = shape_of(model)->routers;
    const enum part part = at.router / routers == target / routers ? LAST_GROUP : MINIMAL_LOCAL;
    return (struct i4_hop){link, model->class_vcs[rules[I4_ROUTING_MIN].classes[part]]};
}

static bool make_tables(struct i4_model *model)
{
    const struct i4_wiring *wiring = &model->wiring;
    const struct i4_dragonfly_shape *shape = shape_of(model);
    const size_t gate_count = (size_t)shape->groups * shape->groups * shape->links_per_pair;
    struct i4_dragonfly_tables *tables = &model->dragonfly;
    tables->gates = calloc(gate_count + 1, sizeof(uint32_t));
    tables->local_ports = calloc((size_t)shape->routers * shape->routers, sizeof(uint32_t));
    if (!tables->gates || !tables->local_ports)
        return false;
    for (uint32_t i = 0; i < gate_count; i++) {
        const uint32_t from = i / shape->links_per_pair / shape->groups;
        const uint32_t to = i / shape->links_per_pair % shape->groups;
        if (from == to)
            continue;
        const struct i4_port port =
            i4_dragonfly_global_link(wiring->network, from, to, i % shape->links_per_pair);
        tables->gates[i] = wiring->first_link[port.node] + port.port;
    }
    for (uint32_t from = 0; from < shape->routers; from++)
        for (uint32_t to = 0; to < shape->routers; to++)
            if (from != to)
                tables->local_ports[from * shape->routers + to] =
                    i4_dragonfly_local_port(wiring->network, from, to);
    return true;
}

bool i4_dragonfly_prepare(struct i4_model *model, struct i4_error *error)
{
    const enum i4_routing routing = model->settings.routing;
    model->route = routing == I4_ROUTING_MIN ? route_min : route_by_gates;
    model->vcs_needed = rules[routing].classes[LAST_GROUP] + 1U;
    model->delays_credits = routing == I4_ROUTING_UGAL_L_CR;
    return make_tables(model) || i4_fail_memory(error);
}
