/* Loads here are flits a cycle on a channel when every sender offers one. For each destination, the
 * flow from every sender is added at its router and then pushed along the routes, each router after
 * all that feed it. The bound is 1 over the largest load. On line:3 under uniform traffic, link 0→1
 * carries half a flit for terminal 1 and half for terminal 2, so the bound is 1. */
#include "sim/bound.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "sim/token.h"

/* A router, as the flow toward one terminal meets it. */
struct junction {
    double flow;
    uint32_t feeders; /* links that have yet to bring their flow */
    struct i4_link_choice links;
    bool is_listed;
};

struct flows {
    const struct i4_model *model;
    const struct i4_traffic *traffic;
    double *received; /* by rank */
    double *loads;    /* by link */
    struct junction *junctions;
    uint32_t *listed; /* routers that the flow meets */
    uint32_t *ready;  /* those that have all their flow, in turn */
    uint32_t listed_count;
    bool reverses; /* the order of a grid's dimensions */
};

static double largest(const double *values, size_t count)
{
    double max = 0;
    for (size_t i = 0; i < count; i++)
        max = fmax(max, values[i]);
    return max;
}

/* `received` has one item more than there are ranks, and begins as a list of differences. */
static void count_received(const struct i4_traffic *traffic, double *received)
{
    const uint32_t ranks = traffic->job->ranks;
    for (uint32_t from = 0; traffic->sums && from < ranks; from++)
        for (uint32_t to = 0; to < ranks; to++)
            received[to] += i4_traffic_share(traffic, from, to);
    if (traffic->sums)
        return;
    for (uint32_t rank = 0; rank < ranks; rank++) {
        const struct i4_sender *sender = &traffic->senders[rank];
        received[sender->partner] += sender->partner_share;
        received[sender->partner + 1] -= sender->partner_share;
        if (sender->count == 0)
            continue;
        const double each = (1 - sender->partner_share) / i4_sender_spread(sender, rank);
        received[sender->first] += each;
        received[sender->first + sender->count] -= each;
        if (i4_sender_spread(sender, rank) < sender->count) {
            received[rank] -= each;
            received[rank + 1] += each;
        }
    }
    for (uint32_t rank = 1; rank < ranks; rank++)
        received[rank] += received[rank - 1];
}

/* ---- Every link, by following the routes ---- */

static void add_flow_at(struct flows *flows, uint32_t router, double flow)
{
    struct junction *junction = &flows->junctions[router];
    junction->flow += flow;
    if (!junction->is_listed)
        flows->listed[flows->listed_count++] = router;
    junction->is_listed = true;
}

/* Takes all that has been added to a terminal. Flows that meet go on as one. */
static void push_flows(struct flows *flows, uint32_t terminal)
{
    const struct i4_sim_wiring *wiring = &flows->model->wiring;
    struct junction *junctions = flows->junctions;
    for (uint32_t i = 0; i < flows->listed_count; i++) {
        const uint32_t router = flows->listed[i];
        struct junction *at = &junctions[router];
        if (router != wiring->exit[terminal])
            at->links = i4_model_minimal_links(flows->model, router, terminal, flows->reverses);
        for (unsigned j = 0; j < at->links.count; j++) {
            add_flow_at(flows, wiring->to[at->links.first + j], 0);
            junctions[wiring->to[at->links.first + j]].feeders++;
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < flows->listed_count; i++)
        if (junctions[flows->listed[i]].feeders == 0)
            flows->ready[count++] = flows->listed[i];
    for (uint32_t i = 0; i < count; i++) {
        struct junction *at = &junctions[flows->ready[i]];
        for (unsigned j = 0; j < at->links.count; j++) {
            const uint32_t next = wiring->to[at->links.first + j];
            flows->loads[at->links.first + j] += at->flow / at->links.count;
            junctions[next].flow += at->flow / at->links.count;
            if (--junctions[next].feeders == 0)
                flows->ready[count++] = next;
        }
        *at = (struct junction){0};
    }
    flows->listed_count = 0;
}

static void load_minimal(struct flows *flows)
{
    const struct i4_job *job = flows->traffic->job;
    for (uint32_t to = 0; to < job->ranks; to++) {
        for (uint32_t from = 0; from < job->ranks; from++) {
            const double share = i4_traffic_share(flows->traffic, from, to);
            if (share > 0)
                add_flow_at(flows, flows->model->wiring.entry[job->terminals[from]], share);
        }
        push_flows(flows, job->terminals[to]);
    }
}

/* Every terminal gets an even share of each sender's flow, and sends on an even share of each
 * receiver's. A bus has no way round again, so there the first leg is the whole journey. */
static void load_valiant(struct flows *flows)
{
    const struct i4_sim_wiring *wiring = &flows->model->wiring;
    const struct i4_job *job = flows->traffic->job;
    const uint32_t *relays = wiring->stages.columns ? wiring->entry : wiring->exit;
    for (uint32_t to = 0; to < wiring->terminals; to++) {
        for (uint32_t from = 0; from < job->ranks; from++)
            add_flow_at(flows, wiring->entry[job->terminals[from]],
                        i4_traffic_weight(flows->traffic, from) / wiring->terminals);
        for (uint32_t from = 0; job->rank_at[to] != I4_SIM_NONE && from < wiring->terminals; from++)
            add_flow_at(flows, relays[from], flows->received[job->rank_at[to]] / wiring->terminals);
        push_flows(flows, to);
    }
}

/* Minimal routes all cross the same cuts, so an adaptive rule can at best share each cut's load
 * evenly among the parallel links in it. `sums` has an item for each link. */
static double busiest_cut(const struct i4_model *model, const double *loads, double *sums)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    const struct i4_grid_shape *grid = &wiring->shape->grid;
    uint32_t strides[I4_MAX_DIMENSIONS + 1] = {1};
    for (unsigned i = 0; i < grid->dimensions; i++)
        strides[i + 1] = strides[i] * grid->sizes[grid->dimensions - 1 - i];
    for (uint32_t link = 0; link < wiring->links; link++) {
        const uint32_t router = wiring->from[link];
        const uint32_t port = link - wiring->first_link[router];
        const uint32_t stride = strides[port / model->grid.ports];
        const uint32_t size = strides[port / model->grid.ports + 1] / stride;
        const uint32_t first_in_cut = router / stride % size * stride;
        sums[wiring->first_link[first_in_cut] + port] += loads[link] * size / wiring->routers;
    }
    return largest(sums, wiring->links);
}

/* Detours only add hops, so a rule that may take any path can at best share the load of the minimal
 * routes evenly among all the links. */
static double mean_link(const struct i4_sim_wiring *wiring, const double *loads)
{
    double sum = 0;
    uint32_t links = 0;
    for (uint32_t link = 0; link < wiring->links; link++) {
        sum += loads[link];
        links += wiring->to[link] != wiring->from[link];
    }
    return sum / I4_MAX(links, 1);
}

static double busiest_link(struct flows *flows)
{
    const struct i4_model *model = flows->model;
    const uint32_t links = model->wiring.links;
    if (model->settings.routing == I4_ROUTING_VALIANT)
        load_valiant(flows);
    else
        load_minimal(flows);
    switch (model->settings.routing) {
    case I4_ROUTING_MIN:
    case I4_ROUTING_VALIANT:
        return largest(flows->loads, links);
    case I4_ROUTING_O1TURN:
        flows->reverses = true;
        load_minimal(flows);
        return largest(flows->loads, links) / 2;
    case I4_ROUTING_ADAPTIVE:
    case I4_ROUTING_ROMM:
    case I4_ROUTING_WEST_FIRST:
        return busiest_cut(model, flows->loads, flows->loads + links);
    default:
        return model->wiring.shape->long_routes ? 0 : mean_link(&model->wiring, flows->loads);
    }
}

static bool find_busiest_link(struct flows *flows, double *load)
{
    const struct i4_sim_wiring *wiring = &flows->model->wiring;
    flows->loads = calloc(2 * (size_t)wiring->links + 1, sizeof *flows->loads);
    flows->junctions = calloc(wiring->routers, sizeof *flows->junctions);
    flows->listed = calloc(wiring->routers, sizeof *flows->listed);
    flows->ready = calloc(wiring->routers, sizeof *flows->ready);
    const bool has_memory = flows->loads && flows->junctions && flows->listed && flows->ready;
    if (has_memory) {
        *load = busiest_link(flows);
    }
    free(flows->loads);
    free(flows->junctions);
    free(flows->listed);
    free(flows->ready);
    return has_memory;
}

/* ---- A dragonfly's global links, from the flows between its groups ---- */

struct groups {
    uint32_t count;
    double capacity; /* from one to another */
    double *flows;   /* by [from][to] */
    double *leaving; /* by group */
    double *coming;
    double *members; /* of one sender's range of ranks */
};

static void add_flow(struct groups *groups, uint32_t from, uint32_t to, double flow)
{
    if (from == to)
        return;
    groups->flows[(size_t)from * groups->count + to] += flow;
    groups->leaving[from] += flow;
    groups->coming[to] += flow;
}

static void count_group_flows(const struct i4_traffic *traffic, uint32_t size,
                              struct groups *groups)
{
    const uint32_t *terminals = traffic->job->terminals;
    struct i4_sender counted = {0};
    for (uint32_t rank = 0; rank < traffic->job->ranks; rank++) {
        const struct i4_sender *sender = &traffic->senders[rank];
        const uint32_t from = terminals[rank] / size;
        add_flow(groups, from, terminals[sender->partner] / size, sender->partner_share);
        for (uint32_t to = 0; traffic->sums && to < traffic->job->ranks; to++)
            add_flow(groups, from, terminals[to] / size, i4_traffic_share(traffic, rank, to));
        if (sender->count == 0 || traffic->sums)
            continue;
        if (sender->first != counted.first || sender->count != counted.count) {
            counted = *sender;
            memset(groups->members, 0, groups->count * sizeof *groups->members);
            for (uint32_t i = 0; i < sender->count; i++)
                groups->members[terminals[sender->first + i] / size]++;
        }
        const double each = (1 - sender->partner_share) / i4_sender_spread(sender, rank);
        for (uint32_t to = 0; to < groups->count; to++)
            add_flow(groups, from, to, each * groups->members[to]);
    }
}

static double busiest_valiant_pair(const struct groups *groups)
{
    double max = 0;
    for (uint32_t from = 0; from < groups->count; from++)
        for (uint32_t to = 0; to < groups->count; to++)
            if (from != to)
                max = fmax(max, groups->leaving[from] + groups->coming[to] -
                                    2 * groups->flows[(size_t)from * groups->count + to]);
    return max / (groups->count - 2);
}

/* With a free choice, what does not fit the direct links takes two others. The total that this
 * uses is convex in the load, so Newton's method comes down to where it fills them all. */
static double free_choice_load(const struct groups *groups)
{
    const double links = groups->capacity * groups->count * (groups->count - 1);
    double load = 1;
    for (;;) {
        double slope = 0;
        double saved = 0;
        for (size_t i = 0; i < (size_t)groups->count * groups->count; i++) {
            const bool overflows = load * groups->flows[i] > groups->capacity;
            slope += groups->flows[i] * (overflows ? 2 : 1);
            saved += overflows ? groups->capacity : 0;
        }
        if (slope == 0 || (links + saved) / slope >= load)
            break;
        load = (links + saved) / slope;
    }
    const double busiest_group =
        fmax(largest(groups->leaving, groups->count), largest(groups->coming, groups->count));
    return fmax(1 / load, busiest_group / (groups->capacity * (groups->count - 1)));
}

static bool find_busiest_gate(const struct i4_model *model, const struct i4_traffic *traffic,
                              double *load)
{
    const struct i4_dragonfly_shape *shape = &model->wiring.shape->dragonfly;
    const size_t count = shape->groups;
    *load = 0;
    if (count == 1)
        return true;
    double *table = calloc(count * (count + 3), sizeof *table);
    if (!table)
        return false;
    struct groups groups = {shape->groups, shape->links_per_pair, table + 3 * count,
                            table,         table + count,         table + 2 * count};
    count_group_flows(traffic, shape->terminals, &groups);
    if (model->settings.routing == I4_ROUTING_MIN || count == 2)
        *load = largest(groups.flows, count * count) / groups.capacity;
    else if (model->settings.routing == I4_ROUTING_VALIANT)
        *load = busiest_valiant_pair(&groups) / groups.capacity;
    else
        *load = free_choice_load(&groups);
    free(table);
    return true;
}

static bool is_small(const struct i4_sim_wiring *wiring)
{
    return (uint64_t)wiring->terminals * I4_MAX(wiring->routers, wiring->terminals) <=
           I4_BOUND_MAX_STEPS;
}

bool i4_bound_ignores_local_links(const struct i4_model *model)
{
    return model->wiring.shape->family == I4_FAMILY_DRAGONFLY &&
           (model->settings.routing != I4_ROUTING_MIN || !is_small(&model->wiring));
}

bool i4_bound_find(const struct i4_model *model, const struct i4_traffic *traffic, double *bound,
                   struct i4_error *error)
{
    const struct i4_sim_wiring *wiring = &model->wiring;
    struct flows flows = {.model = model, .traffic = traffic};
    flows.received = calloc((size_t)traffic->job->ranks + 1, sizeof *flows.received);
    if (!flows.received)
        return i4_fail_memory(error);
    count_received(traffic, flows.received);
    double load = NAN;
    bool done = true;
    if (i4_bound_ignores_local_links(model))
        done = find_busiest_gate(model, traffic, &load);
    else if (is_small(wiring))
        done = find_busiest_link(&flows, &load);
    double sent = 1;
    for (uint32_t rank = 0; rank < traffic->job->ranks; rank++)
        sent = fmax(sent, i4_traffic_weight(traffic, rank));
    if (wiring->intact->kind == I4_NET_TOKEN_RING) /* the busiest sender uses every round */
        load = fmax(load, sent / i4_token_capacity(model, traffic->sender_count / sent));
    const double rate = model->settings.interface_rate;
    const double busiest = fmax(fmax(load, rate > 0 ? sent / rate : sent),
                                largest(flows.received, traffic->job->ranks));
    /* Rounding errors of the sums must not put a load of exactly the bound above it. */
    *bound = isnan(load) ? NAN : ceil(1e9 / busiest - 1e-3) / 1e9;
    free(flows.received);
    return done || i4_fail_memory(error);
}
