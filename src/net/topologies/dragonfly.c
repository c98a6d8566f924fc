/* The dragonflies. They differ in the links inside a group and share the rule for those between
 * groups: bundle b of group i leads to group i + 1 + b mod (G - 1). */
#include "net/topologies/topology.h"

enum { MAX_PER_ROUTER = 256 };
enum { CHASSIS = 6, SLOTS = 16, CASCADE_TERMINALS = 4, CASCADE_GLOBAL = 10, CASCADE_BUNDLE = 4 };
enum { PERCS_HUBS = 32, PERCS_GLOBAL = 16, PERCS_GROUPS = 512 };

/* ---- Sizes ---- */

/* The routers of a group from this one on have global links. */
static uint32_t first_global(const struct i4_dragonfly_shape *dragonfly)
{
    return dragonfly->leaves < dragonfly->routers ? dragonfly->leaves : 0;
}

static uint32_t bundles_of(const struct i4_dragonfly_shape *dragonfly)
{
    return (dragonfly->routers - first_global(dragonfly)) * dragonfly->global_ports /
           dragonfly->bundle;
}

/* Completes a shape whose group is described. 0 groups means as many as the links allow. */
static bool join_groups(struct i4_shape *shape, uint32_t groups, struct i4_error *error)
{
    struct i4_dragonfly_shape *dragonfly = &shape->dragonfly;
    const uint32_t bundles = bundles_of(dragonfly);
    if (groups > bundles + 1)
        return i4_fail(error,
                       "a group's global links reach %" PRIu32
                       " others, so there are at most %" PRIu32 " groups",
                       bundles, bundles + 1);
    dragonfly->groups = groups ? groups : bundles + 1;
    dragonfly->terminals = dragonfly->leaves * shape->concentration;
    if (dragonfly->groups > 1)
        dragonfly->links_per_pair = bundles / (dragonfly->groups - 1) * dragonfly->bundle;
    shape->ports = dragonfly->local_ports + dragonfly->global_ports;
    dragonfly->radix = shape->ports + (first_global(dragonfly) ? 0 : shape->concentration);
    if (!i4_shape_count(shape, (uint64_t)dragonfly->groups * dragonfly->terminals, error))
        return false;
    shape->nodes = dragonfly->groups * dragonfly->routers;
    return true;
}

static void describe_clique(struct i4_shape *shape, uint32_t routers, uint32_t global_ports)
{
    shape->dragonfly = (struct i4_dragonfly_shape){.routers = routers,
                                                   .leaves = routers,
                                                   .local_ports = routers - 1,
                                                   .global_ports = global_ports,
                                                   .bundle = 1};
}

static bool build_dragonfly(struct i4_shape *shape, const struct i4_size *size,
                            struct i4_error *error)
{
    if (I4_MAX(size->of[0], I4_MAX(size->of[1], size->of[2])) > MAX_PER_ROUTER)
        return i4_fail(error, "P, A and H each have a limit of %d", MAX_PER_ROUTER);
    shape->concentration = size->of[0];
    describe_clique(shape, size->of[1], size->of[2]);
    return join_groups(shape, size->of[3], error);
}

static bool build_percs(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    if (size->of[0] > PERCS_GROUPS)
        return i4_fail(error, "there are at most %d groups", PERCS_GROUPS);
    describe_clique(shape, PERCS_HUBS, PERCS_GLOBAL);
    return join_groups(shape, size->of[0], error);
}

static bool build_cascade(struct i4_shape *shape, const struct i4_size *size,
                          struct i4_error *error)
{
    shape->concentration = CASCADE_TERMINALS;
    describe_clique(shape, CHASSIS * SLOTS, CASCADE_GLOBAL);
    shape->dragonfly.local_ports = SLOTS - 1 + CHASSIS - 1;
    shape->dragonfly.bundle = CASCADE_BUNDLE;
    return join_groups(shape, size->of[0], error);
}

static bool build_plus(struct i4_shape *shape, const struct i4_size *size, struct i4_error *error)
{
    const uint32_t half = size->of[0] / 2;
    if (size->of[0] % 2 || half > MAX_PER_ROUTER)
        return i4_fail(error, "the radix must be even, and has a limit of %d", 2 * MAX_PER_ROUTER);
    shape->concentration = half;
    describe_clique(shape, 2 * half, half);
    shape->dragonfly.leaves = shape->dragonfly.local_ports = half;
    return join_groups(shape, size->of[1], error);
}

static uint32_t groups_for(const struct i4_fit *fit, uint32_t terminals)
{
    return (fit->pes + terminals - 1) / terminals;
}

/* The smallest balanced router, and only the groups that are needed. */
static void fit_dragonfly(const struct i4_fit *fit, struct i4_size *size)
{
    uint32_t h = 1;
    while (groups_for(fit, 2 * h * h) > 2 * h * h + 1)
        h++;
    *size = (struct i4_size){4, {h, 2 * h, h, groups_for(fit, 2 * h * h)}, fit, 0};
}

static void fit_plus(const struct i4_fit *fit, struct i4_size *size)
{
    uint32_t half = 1;
    while (groups_for(fit, half * half) > half * half + 1)
        half++;
    *size = (struct i4_size){2, {2 * half, groups_for(fit, half * half)}, fit, 0};
}

/* These two stop at the largest machine, whose terminals are then found too few. */
static void fit_cascade(const struct i4_fit *fit, struct i4_size *size)
{
    size->of[0] = I4_MIN(groups_for(fit, CHASSIS * SLOTS * CASCADE_TERMINALS),
                         CHASSIS * SLOTS * CASCADE_GLOBAL / CASCADE_BUNDLE + 1);
}

static void fit_percs(const struct i4_fit *fit, struct i4_size *size)
{
    size->of[0] = I4_MIN(groups_for(fit, PERCS_HUBS), PERCS_GROUPS);
}

/* ---- Inside a group, by the routers' places in it ---- */

static uint32_t local_neighbour(const struct i4_shape *shape, uint32_t place, uint32_t port)
{
    const uint32_t leaves = shape->dragonfly.leaves;
    if (shape->kind == I4_NET_DRAGONFLY_PLUS)
        return place < leaves ? leaves + port : port;
    if (shape->kind != I4_NET_CASCADE)
        return i4_clique_neighbour(place, port);
    if (port < SLOTS - 1)
        return place / SLOTS * SLOTS + i4_clique_neighbour(place % SLOTS, port);
    return i4_clique_neighbour(place / SLOTS, port - (SLOTS - 1)) * SLOTS + place % SLOTS;
}

static uint32_t local_port(const struct i4_shape *shape, uint32_t place, uint32_t to)
{
    if (shape->kind == I4_NET_DRAGONFLY_PLUS)
        return to % shape->dragonfly.leaves;
    if (shape->kind != I4_NET_CASCADE)
        return i4_clique_port(place, to);
    if (place % SLOTS != to % SLOTS)
        return i4_clique_port(place % SLOTS, to % SLOTS);
    return SLOTS - 1 + i4_clique_port(place / SLOTS, to / SLOTS);
}

uint32_t i4_dragonfly_local_port(const struct i4_network *network, uint32_t node, uint32_t to)
{
    const uint32_t routers = network->shape.dragonfly.routers;
    return local_port(&network->shape, node % routers, to % routers);
}

/* ---- Between groups. A group's global links are numbered router by router. ---- */

static struct i4_port global_link(const struct i4_dragonfly_shape *dragonfly, uint32_t from,
                                  uint32_t to, uint32_t index)
{
    const uint32_t offset = i4_ring_ahead(from, to, dragonfly->groups) - 1;
    const uint32_t bundle = index / dragonfly->bundle * (dragonfly->groups - 1) + offset;
    const uint32_t link = bundle * dragonfly->bundle + index % dragonfly->bundle;
    return (struct i4_port){from * dragonfly->routers + first_global(dragonfly) +
                                link / dragonfly->global_ports,
                            dragonfly->local_ports + link % dragonfly->global_ports};
}

struct i4_port i4_dragonfly_global_link(const struct i4_network *network, uint32_t from_group,
                                        uint32_t to_group, uint32_t index)
{
    return global_link(&network->shape.dragonfly, from_group, to_group, index);
}

static struct i4_port far_end(const struct i4_dragonfly_shape *dragonfly, uint32_t node,
                              uint32_t port)
{
    const uint32_t group = node / dragonfly->routers;
    const uint32_t place = node % dragonfly->routers;
    const uint32_t others = dragonfly->groups - 1;
    const uint32_t link =
        (place - first_global(dragonfly)) * dragonfly->global_ports + port - dragonfly->local_ports;
    if (place < first_global(dragonfly) || link >= others * dragonfly->links_per_pair)
        return (struct i4_port){I4_NO_NODE, I4_NO_PORT};
    const uint32_t bundle = link / dragonfly->bundle;
    return global_link(dragonfly, (group + 1 + bundle % others) % dragonfly->groups, group,
                       bundle / others * dragonfly->bundle + link % dragonfly->bundle);
}

/* How many of the links to the group `offset` + 1 ahead are on routers before `place`. */
static uint32_t links_before(const struct i4_dragonfly_shape *dragonfly, uint32_t offset,
                             uint32_t place)
{
    if (place <= first_global(dragonfly))
        return 0;
    const uint32_t links = (place - first_global(dragonfly)) * dragonfly->global_ports;
    const uint32_t round = (dragonfly->groups - 1) * dragonfly->bundle;
    const uint32_t start = offset * dragonfly->bundle;
    const uint32_t in_last_round = I4_MIN(I4_MAX(links % round, start) - start, dragonfly->bundle);
    return I4_MIN(links / round * dragonfly->bundle + in_last_round, dragonfly->links_per_pair);
}

/* ---- The graph ---- */

static uint32_t neighbour(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    if (port >= shape->dragonfly.local_ports)
        return far_end(&shape->dragonfly, node, port).node;
    const uint32_t place = node % shape->dragonfly.routers;
    return node - place + local_neighbour(shape, place, port);
}

static uint32_t back_port(const struct i4_shape *shape, uint32_t node, uint32_t port)
{
    if (port >= shape->dragonfly.local_ports)
        return far_end(&shape->dragonfly, node, port).port;
    const uint32_t place = node % shape->dragonfly.routers;
    return local_port(shape, local_neighbour(shape, place, port), place);
}

/* A router with links of its own to the right group uses one. Wherever there is a choice, the
 * destination's number makes it, which spreads the load. */
static uint32_t next_port(const struct i4_shape *shape, uint32_t node, uint32_t terminal)
{
    const struct i4_dragonfly_shape *dragonfly = &shape->dragonfly;
    const uint32_t group = node / dragonfly->routers;
    const uint32_t place = node % dragonfly->routers;
    const uint32_t goal = terminal / dragonfly->terminals;
    if (group == goal && place < first_global(dragonfly))
        return terminal % dragonfly->leaves;
    if (group == goal)
        return local_port(shape, place, terminal % dragonfly->terminals / shape->concentration);
    const uint32_t offset = i4_ring_ahead(group, goal, dragonfly->groups) - 1;
    const uint32_t first = links_before(dragonfly, offset, place);
    const uint32_t own = links_before(dragonfly, offset, place + 1) - first;
    const uint32_t index =
        own ? first + terminal % own : terminal % I4_MAX(dragonfly->links_per_pair, 1);
    const struct i4_port way_out = global_link(dragonfly, group, goal, index);
    return own ? way_out.port : local_port(shape, place, way_out.node % dragonfly->routers);
}

static void port_name(const struct i4_shape *shape, uint32_t node, uint32_t port, char *out)
{
    (void)node;
    snprintf(out, I4_PORT_NAME_SIZE, port < shape->dragonfly.local_ports ? "local" : "global");
}

static void formulas(const struct i4_shape *shape, struct i4_facts *facts)
{
    const struct i4_dragonfly_shape *dragonfly = &shape->dragonfly;
    const uint32_t groups = dragonfly->groups;
    const uint32_t local = dragonfly->routers * dragonfly->local_ports / 2;
    const uint64_t pairs = (uint64_t)groups * (groups - 1) / 2;
    const uint32_t global =
        I4_MIN(dragonfly->global_ports, (groups - 1) * dragonfly->links_per_pair);
    i4_facts_set(
        facts, I4_FACT_LINKS, (double)groups * local + (double)pairs * dragonfly->links_per_pair,
        "%" PRIu32 " group%s × %" PRIu32 " local + %" PRIu64 " pair%s of groups × %" PRIu32
        " global",
        groups, i4_plural(groups), local, pairs, i4_plural(pairs), dragonfly->links_per_pair);
    i4_facts_set(facts, I4_FACT_DEGREE, dragonfly->local_ports + global,
                 "%" PRIu32 " local + %" PRIu32 " global", dragonfly->local_ports, global);
    if (first_global(dragonfly) && groups > 1)
        i4_facts_set(facts, I4_FACT_SYMMETRIC, false, "leaves have fewer links than spines");
    const uint32_t within_two = dragonfly->routers + global * (2 * dragonfly->local_ports + global);
    if (dragonfly->local_ports + 1 == dragonfly->routers && shape->nodes > within_two)
        i4_facts_set(facts, I4_FACT_DIAMETER, 3, "local, global, local; two links reach too few");
}

static void details(const struct i4_shape *shape, struct i4_facts *facts)
{
    const struct i4_dragonfly_shape *dragonfly = &shape->dragonfly;
    const bool balanced = dragonfly->routers == 2 * shape->concentration &&
                          dragonfly->global_ports == shape->concentration;
    const char *balance = balanced ? "; balanced (A = 2P = 2H)" : "; not balanced (A = 2P = 2H)";
    i4_facts_add(facts, "groups", dragonfly->groups,
                 "of %" PRIu32 " routers and %" PRIu32 " terminals", dragonfly->routers,
                 dragonfly->terminals);
    i4_facts_add(facts, "radix", dragonfly->radix,
                 "%" PRIu32 " local + %" PRIu32 " global %s %" PRIu32 " terminal ports%s",
                 dragonfly->local_ports, dragonfly->global_ports,
                 dragonfly->leaves < dragonfly->routers ? "or" : "+", shape->concentration,
                 shape->kind == I4_NET_DRAGONFLY ? balance : "");
    char bundles[I4_NUMBER_SIZE] = "";
    char working[3 * I4_NUMBER_SIZE] = "";
    if (dragonfly->bundle > 1)
        snprintf(bundles, sizeof bundles, "bundles of %" PRIu32 " × ", dragonfly->bundle);
    if (dragonfly->groups > 1)
        snprintf(working, sizeof working, "%s⌊%" PRIu32 "/(%" PRIu32 " - 1)⌋", bundles,
                 dragonfly->leaves * dragonfly->global_ports / dragonfly->bundle,
                 dragonfly->groups);
    i4_facts_add(facts, "links_per_group_pair", dragonfly->links_per_pair, "%s", working);
}

static const struct i4_wiring wiring = {
    .neighbour = neighbour,
    .next_port = next_port,
    .back_port = back_port,
    .port_name = port_name,
};

#define DRAGONFLY                                                                                  \
    .family = I4_FAMILY_DRAGONFLY, .wiring = &wiring, .formulas = formulas, .details = details

const struct i4_topology i4_topology_dragonfly = {
    .description = {"dragonfly", "P,A,H[,G]",
                    "dragonfly: P terminals and H global links a router, A routers a group",
                    "min: local, global, local", "dragonfly:2,4,2"},
    .fit = fit_dragonfly,
    .build = build_dragonfly,
    DRAGONFLY,
};

const struct i4_topology i4_topology_dragonfly_plus = {
    .description = {"dragonfly+", "RADIX[,G]", "Dragonfly+: a group is leaves joined to spines",
                    "min: up to a spine, global, down to a leaf", "dragonfly+:4"},
    .fit = fit_plus,
    .build = build_plus,
    DRAGONFLY,
};

const struct i4_topology i4_topology_cascade = {
    .description = {"cascade", "G", "Cray XC (Cascade): a group is 6 chassis of 16 routers",
                    "min: local, global, local; in a group, along the chassis first", "cascade:2"},
    .fit = fit_cascade,
    .build = build_cascade,
    DRAGONFLY,
};

const struct i4_topology i4_topology_percs = {
    .description = {"percs", "G", "IBM PERCS: a group is 32 hubs, each with one terminal",
                    "min: local, global, local", "percs:2"},
    .fit = fit_percs,
    .build = build_percs,
    DRAGONFLY,
};
