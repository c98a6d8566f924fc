/* Routing on dragonflies. A path is named by its gates, the one or two global links that it takes;
 * between them it follows the group's own routes. At the first router, an adaptive rule draws one
 * detour and compares its cost with the minimal path's:
 *
 *     minimal   local, gate to the last group, local              3 hops × 12 flits queued = 36
 *     detour    local, gate to a third group, local, gate, local  5 hops × 4 flits queued = 20
 *
 * The rules differ in the queues that they look at. A packet for its own group never leaves it, and
 * with fewer than three groups there is no detour to take. */
#include <stdlib.h>

#include "base/number.h"
#include "sim/model.h"

/* The parts of a path. No part waits on an earlier one, as their classes never fall. */
enum part {
    MINIMAL_LOCAL,
    MINIMAL_GATE,
    TO_THIRD_GROUP,
    FROM_THIRD_GROUP,
    LAST_GROUP,
    EJECTION,
    PARTS
};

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
    bool decides_again;
    bool takes_short_detours;
    bool has_two_of_each;
};

enum { ANY = I4_ANY_CLASS, MAX_GATES_COMPARED = 16 };

/* With `min` a path has one global link, so any VC will do on it. */
static const struct rule rules[I4_ROUTINGS] = {
    [I4_ROUTING_MIN] = {NO_MEASURE, .classes = {0, ANY, 0, 0, 1, ANY}},
    [I4_ROUTING_VALIANT] = {NO_MEASURE, .classes = {1, 1, 0, 1, 2, ANY}},
    [I4_ROUTING_UGAL_L] = {FIRST_PORT, .classes = {1, 1, 0, 1, 2, ANY}},
    [I4_ROUTING_UGAL_G] = {FIRST_GATE, .classes = {1, 1, 0, 1, 2, ANY}},
    [I4_ROUTING_UGAL_SUM] = {WHOLE_PATH, .classes = {1, 1, 0, 1, 2, ANY}},
    [I4_ROUTING_UGAL_L_VC] = {FIRST_VC, .classes = {1, 1, 0, 1, 2, ANY}},
    [I4_ROUTING_UGAL_L_VCH] = {FIRST_VC_IF_SAME_PORT, .classes = {1, 1, 0, 1, 2, ANY}},
    [I4_ROUTING_UGAL_L_CR] = {FIRST_VC_IF_SAME_PORT, .classes = {1, 1, 0, 1, 2, ANY}},
    [I4_ROUTING_PAR] = {FIRST_PORT, .classes = {0, 2, 1, 2, 3, ANY}, .decides_again = true},
    [I4_ROUTING_T_UGAL] = {FIRST_PORT, .classes = {1, 1, 0, 1, 2, ANY},
                           .takes_short_detours = true},
    [I4_ROUTING_T_PAR] = {FIRST_PORT, .classes = {0, 2, 1, 2, 3, ANY}, .decides_again = true,
                          .takes_short_detours = true},
    [I4_ROUTING_CASCADE] = {FIRST_PORT, .classes = {2, 2, 0, 1, 3, ANY}, .has_two_of_each = true},
};

struct path {
    uint32_t gates[2]; /* a minimal path's second is the ejection channel */
    bool is_detour;
    uint32_t first_link;
    uint32_t hops;
};

/* A packet whose path is being chosen at a router of its source's group. */
struct choice {
    const struct i4_model *model;
    const struct rule *rule;
    struct i4_channels *channels;
    uint32_t router;
    uint32_t target; /* a router */
    uint32_t group;
    uint32_t target_group;
    uint32_t ejection;
};

static const struct i4_dragonfly_shape *shape_of(const struct i4_model *model)
{
    return &model->wiring.shape->dragonfly;
}

static inline struct i4_local_route local_route(const struct i4_model *model, uint32_t router,
                                                uint32_t to)
{
    const uint32_t routers = shape_of(model)->routers;
    const uint32_t place = router % routers;
    return model->dragonfly.local_routes[place * routers + place + to - router];
}

/* The next channel on the way to a gate, or an ejection channel, that starts in the router's group.
 */
static inline uint32_t toward(const struct i4_model *model, uint32_t router, uint32_t gate)
{
    const uint32_t gateway = model->wiring.from[gate];
    return i4_choose(router == gateway, gate,
                     model->wiring.first_link[router] + local_route(model, router, gateway).port);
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
    const struct i4_sim_wiring *wiring = &choice->model->wiring;
    if (shape_of(choice->model)->links_per_pair == 1 || choice->rule->has_two_of_each)
        return random_gate(choice, choice->group, choice->target_group);
    uint32_t link = i4_wiring_next(wiring, choice->router, terminal);
    while (!i4_wiring_is_global(wiring, link))
        link = i4_wiring_next(wiring, wiring->to[link], terminal);
    return link;
}

/* Of the parallel gates from a router's group to another, one with the fewest local hops before it
 * and, unless `target` is I4_SIM_NONE, from it to that router. Ties are drawn evenly. */
static uint32_t nearest_gate(const struct choice *choice, uint32_t router, uint32_t group,
                             uint32_t target)
{
    const struct i4_model *model = choice->model;
    const struct i4_dragonfly_shape *shape = shape_of(model);
    const uint32_t count = shape->links_per_pair;
    const uint32_t *gates =
        &model->dragonfly.gates[(size_t)(router / shape->routers * shape->groups + group) * count];
    const uint32_t start = i4_random_below(&choice->channels->random, count);
    uint32_t nearest[MAX_GATES_COMPARED] = {0};
    uint32_t ties = 0;
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < I4_MIN(count, MAX_GATES_COMPARED); i++) {
        const uint32_t gate = gates[(start + i) % count];
        uint32_t hops = local_route(model, router, model->wiring.from[gate]).hops;
        if (target != I4_SIM_NONE)
            hops += local_route(model, model->wiring.to[gate], target).hops;
        ties = hops < fewest ? 0 : ties;
        fewest = I4_MIN(fewest, hops);
        if (hops == fewest)
            nearest[ties++] = gate;
    }
    return nearest[i4_random_below(&choice->channels->random, ties)];
}

/* Every third group is equally likely, also for short detours: any other choice overloads some
 * global links under some group shift. So only parallel gates can make a detour shorter. */
static void draw_detour(const struct choice *choice, uint32_t gates[2])
{
    const struct i4_dragonfly_shape *shape = shape_of(choice->model);
    const bool ascends = choice->group < choice->target_group;
    uint32_t third = i4_random_below(&choice->channels->random, shape->groups - 2);
    third += third >= (ascends ? choice->group : choice->target_group);
    third += third >= (ascends ? choice->target_group : choice->group);
    if (choice->rule->takes_short_detours && shape->links_per_pair > 1) {
        gates[0] = nearest_gate(choice, choice->router, third, I4_SIM_NONE);
        gates[1] = nearest_gate(choice, choice->model->wiring.to[gates[0]], choice->target_group,
                                choice->target);
    } else {
        gates[0] = random_gate(choice, choice->group, third);
        gates[1] = random_gate(choice, third, choice->target_group);
    }
}

static inline void measure_path(const struct choice *choice, struct path *path)
{
    const struct i4_sim_wiring *wiring = &choice->model->wiring;
    uint32_t at = choice->router;
    path->first_link = toward(choice->model, at, path->gates[0]);
    path->hops = 0;
    for (unsigned i = 0; i <= path->is_detour; i++) {
        path->hops += local_route(choice->model, at, wiring->from[path->gates[i]]).hops + 1U;
        at = wiring->to[path->gates[i]];
    }
    path->hops += local_route(choice->model, at, choice->target).hops;
}

static inline struct path minimal_path(const struct choice *choice, uint32_t gate)
{
    struct path path = {.gates = {gate, choice->ejection}};
    measure_path(choice, &path);
    return path;
}

static inline struct path random_detour(const struct choice *choice)
{
    struct path path = {.is_detour = true};
    draw_detour(choice, path.gates);
    measure_path(choice, &path);
    return path;
}

static int64_t sum_queues(const struct choice *choice, const struct path *path)
{
    const struct i4_model *model = choice->model;
    const uint32_t gates[] = {path->gates[0], path->gates[1], choice->ejection};
    int64_t sum = 0;
    for (uint32_t hop = 0, passed = 0, at = choice->router; hop < path->hops; hop++) {
        const uint32_t link = toward(model, at, gates[passed]);
        sum += i4_channel_queue(choice->channels, link, model->all_vcs);
        passed += passed < 2 && link == gates[passed];
        at = model->wiring.to[link];
    }
    return sum;
}

/* The flits that a link has queued or in flight when it is busy, whichever VCs they are on. */
static uint32_t shared_queue(const struct i4_channels *channels, uint32_t link)
{
    const struct i4_channel *channel = &channels->items[link];
    return I4_MAX(channel->free_from, channels->now) - channels->now + channel->flight +
           channel->credit_delay;
}

static inline int64_t cost(const struct choice *choice, const struct path *path,
                           const struct path *rival)
{
    const struct i4_model *model = choice->model;
    const enum measure measure = choice->rule->measure;
    if (measure == WHOLE_PATH)
        return sum_queues(choice, path);
    const bool shares_port =
        measure == FIRST_VC_IF_SAME_PORT && path->first_link == rival->first_link;
    uint32_t vcs = model->all_vcs;
    if (measure == FIRST_VC || shares_port)
        vcs = model->class_vcs[choice->rule
                                   ->classes[path->is_detour ? TO_THIRD_GROUP : MINIMAL_LOCAL]];
    const uint32_t link = measure == FIRST_GATE ? path->gates[0] : path->first_link;
    int64_t queue = i4_channel_queue(choice->channels, link, vcs);
    /* Under benign traffic the detour's VC is almost empty, but only because few packets use it. So
     * it also pays for the link that both VCs share, and for a margin of an eighth of a buffer. */
    if (shares_port && path->is_detour)
        queue += shared_queue(choice->channels, link) + model->settings.buffer / 8;
    return queue * path->hops;
}

static struct path cheaper(const struct choice *choice, struct path first, struct path second)
{
    return cost(choice, &second, &first) < cost(choice, &first, &second) ? second : first;
}

/* The packet has a minimal gate, which this may replace with a detour's two. */
static void choose_path(const struct choice *choice, struct i4_packet *packet)
{
    struct path minimal = minimal_path(choice, packet->gates[0]);
    if (choice->rule->has_two_of_each) {
        minimal = cheaper(choice, minimal,
                          minimal_path(choice, minimal_gate(choice, packet->destination)));
        packet->gates[0] = minimal.gates[0];
    }
    if (shape_of(choice->model)->groups < 3)
        return;
    struct path detour = random_detour(choice);
    if (choice->rule->has_two_of_each)
        detour = cheaper(choice, detour, random_detour(choice));
    packet->detoured = choice->rule->measure == NO_MEASURE ||
                       cost(choice, &minimal, &detour) >
                           cost(choice, &detour, &minimal) + choice->model->settings.threshold;
    for (unsigned i = 0; i < 2; i++)
        packet->gates[i] = i4_choose(packet->detoured, detour.gates[i], minimal.gates[i]);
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
        i4_wiring_ejection(&model->wiring, packet->destination),
    };
    packet->gates[1] = choice.ejection;
    if (choice.group == choice.target_group) {
        packet->gates[0] = choice.ejection;
        return;
    }
    if (packet->hops == 0)
        packet->gates[0] = minimal_gate(&choice, packet->destination);
    if (model->settings.routing != I4_ROUTING_MIN)
        choose_path(&choice, packet);
}

static struct i4_hop route_by_gates(const struct i4_model *model, struct i4_channels *channels,
                                    struct i4_packet *packet, struct i4_position at)
{
    const struct rule *rule = &rules[model->settings.routing];
    if (packet->hops == 0 || (rule->decides_again && !packet->detoured && !packet->global_hops))
        plan(model, channels, packet, at.router);
    const uint32_t gate = packet->gates[0];
    const uint32_t channel = toward(model, at.router, gate);
    const bool is_global = gate < model->wiring.links;
    const bool passes = channel == gate;
    const uint32_t part =
        i4_choose(is_global,
                  i4_choose(packet->detoured, TO_THIRD_GROUP + (uint32_t)packet->global_hops,
                            MINIMAL_LOCAL + (uint32_t)passes),
                  LAST_GROUP + (uint32_t)passes);
    packet->gates[0] = i4_choose(passes, packet->gates[1], gate);
    packet->gates[1] = i4_choose(passes, i4_wiring_ejection(&model->wiring, packet->destination),
                                 packet->gates[1]);
    packet->global_hops = (uint8_t)(packet->global_hops + (passes & is_global));
    return (struct i4_hop){channel, model->class_vcs[rule->classes[part]]};
}

/* Between two leaves of a Dragonfly+, `min` picks a spine by the terminal, which the table of local
 * routes cannot do. */
static struct i4_hop route_min_plus(const struct i4_model *model, struct i4_channels *channels,
                                    struct i4_packet *packet, struct i4_position at)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    struct i4_hop hop = route_by_gates(model, channels, packet, at);
    if (packet->hops == 0 && hop.channel < wiring->links && packet->gates[0] >= wiring->links)
        hop.channel = i4_wiring_next(wiring, at.router, packet->destination);
    return hop;
}

static struct i4_local_route find_local_route(const struct i4_network *network, uint32_t from,
                                              uint32_t to)
{
    struct i4_local_route route = {0};
    for (uint32_t at = from; at != to; route.hops++) {
        const uint32_t port = i4_dragonfly_local_port(network, at, to);
        route.port = at == from ? (uint16_t)port : route.port;
        at = i4_network_neighbour(network, at, port);
    }
    return route;
}

static bool make_tables(struct i4_model *model)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    const struct i4_dragonfly_shape *shape = shape_of(model);
    const size_t gate_count = (size_t)shape->groups * shape->groups * shape->links_per_pair;
    struct i4_dragonfly_tables *tables = &model->dragonfly;
    tables->gates = calloc(gate_count + 1, sizeof(uint32_t));
    tables->local_routes =
        calloc((size_t)shape->routers * shape->routers, sizeof *tables->local_routes);
    if (!tables->gates || !tables->local_routes)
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
            tables->local_routes[from * shape->routers + to] =
                find_local_route(wiring->network, from, to);
    return true;
}

bool i4_dragonfly_prepare(struct i4_model *model, struct i4_error *error)
{
    const enum i4_routing routing = model->settings.routing;
    const bool is_plus = model->wiring.shape->kind == I4_NET_DRAGONFLY_PLUS;
    model->route = is_plus && routing == I4_ROUTING_MIN ? route_min_plus : route_by_gates;
    model->vcs_needed = rules[routing].classes[LAST_GROUP] + 1U;
    model->delays_credits = routing == I4_ROUTING_UGAL_L_CR;
    return make_tables(model) || i4_fail_memory(error);
}
