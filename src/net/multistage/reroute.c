/* Finds paths that avoid failed links and each other, where a pair has several: on the data
 * manipulator, Beneš and Clos. Words are first placed greedily. If two still meet, a backtracking
 * search places them again, always taking next the word that has the fewest free paths. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "net/multistage/planning.h"

/* The effort counts switches looked at, and takes under half a second. */
enum { MAX_EFFORT = 60000000, MAX_LINKS_A_LINE = 3 };

struct line {
    uint32_t users;
    uint32_t word;
};

struct traveller {
    uint64_t *routes; /* those that avoid the failed links, its own first */
    size_t count;
    uint64_t chosen;
    bool placed;
};

struct search {
    struct i4_plan *plan;
    struct traveller *travellers;
    struct line *lines; /* that enter each column, and the outputs */
    bool *failed;       /* by link_number */
    uint64_t effort;
};

static size_t link_number(const struct i4_multistage *net, struct i4_stage_link link)
{
    return (size_t)link.column * MAX_LINKS_A_LINE * net->lines +
           (size_t)link.row * i4_multistage_ports(net, link.column) + link.port;
}

static bool is_whole(const struct search *search, uint32_t pair, uint64_t route)
{
    const struct i4_multistage *net = &search->plan->net;
    uint32_t line = i4_multistage_enter(net, search->plan->pairs.sources[pair]);
    for (unsigned column = 0; column < net->columns; column++) {
        const struct i4_stage_link link = {column, i4_multistage_row_at(net, column, line),
                                           i4_route_port(net, route, column)};
        if (search->failed[link_number(net, link)])
            return false;
        line = i4_multistage_step(net, column, line, route);
    }
    return true;
}

static bool list_choices(struct search *search, uint32_t pair, struct i4_error *error)
{
    const struct i4_plan *plan = search->plan;
    const uint32_t source = plan->pairs.sources[pair];
    const uint32_t destination = plan->pairs.destinations[pair];
    const size_t all = (size_t)i4_multistage_list_routes(&plan->net, source, destination, NULL, 0);
    struct traveller *traveller = &search->travellers[pair];
    uint64_t *routes = traveller->routes = calloc(all + 1, sizeof *routes);
    if (!routes)
        return i4_fail_memory(error);
    routes[0] = plan->routes[pair];
    i4_multistage_list_routes(&plan->net, source, destination, routes + 1, all);
    for (size_t i = 0; i <= all; i++)
        if ((i == 0 || routes[i] != plan->routes[pair]) && is_whole(search, pair, routes[i]))
            routes[traveller->count++] = routes[i];
    if (traveller->count)
        return true;
    return i4_fail(error, "%" PRIu32 " cannot reach %" PRIu32 ": %s uses a failed link", source,
                   destination, all == 1 ? "its only path" : "each of its paths");
}

/* The other words met along a route, counted only as far as `enough`. */
static uint32_t crowding(struct search *search, uint32_t pair, uint64_t route, uint32_t enough)
{
    const struct i4_multistage *net = &search->plan->net;
    uint32_t line = i4_multistage_enter(net, search->plan->pairs.sources[pair]);
    uint32_t met = 0;
    for (unsigned column = 0;; column++, search->effort++) {
        const struct line *use = &search->lines[column * net->lines + line];
        met += use->word == i4_plan_word(search->plan, pair) ? 0 : use->users;
        if (met >= enough || column == net->columns)
            return met;
        line = i4_multistage_step(net, column, line, route);
    }
}

static void set_placed(struct search *search, uint32_t pair, uint64_t route, bool placed)
{
    const struct i4_multistage *net = &search->plan->net;
    uint32_t lines[I4_MULTISTAGE_MAX_COLUMNS + 1];
    i4_multistage_trace(net, search->plan->pairs.sources[pair], route, lines);
    for (unsigned column = 0; column <= net->columns; column++) {
        struct line *use = &search->lines[column * net->lines + lines[column]];
        use->users = placed ? use->users + 1 : use->users - 1;
        use->word = i4_plan_word(search->plan, pair);
    }
    search->travellers[pair].chosen = route;
    search->travellers[pair].placed = placed;
}

/* The waiting pair with the fewest clear routes. */
static uint32_t most_constrained(struct search *search)
{
    uint32_t best = I4_NO_PAIR;
    size_t fewest = SIZE_MAX;
    for (uint32_t pair = 0; pair < search->plan->pairs.count && fewest > 1; pair++) {
        const struct traveller *traveller = &search->travellers[pair];
        if (traveller->placed)
            continue;
        size_t clear = 0;
        for (size_t i = 0; i < traveller->count && clear < fewest; i++)
            clear += crowding(search, pair, traveller->routes[i], 1) == 0;
        if (clear < fewest) {
            best = pair;
            fewest = clear;
        }
    }
    return best;
}

static bool place_apart(struct search *search)
{
    const uint32_t pair = most_constrained(search);
    if (pair == I4_NO_PAIR)
        return true;
    const struct traveller *traveller = &search->travellers[pair];
    for (size_t i = 0; i < traveller->count && search->effort < MAX_EFFORT; i++) {
        if (crowding(search, pair, traveller->routes[i], 1))
            continue;
        set_placed(search, pair, traveller->routes[i], true);
        if (place_apart(search))
            return true;
        set_placed(search, pair, traveller->routes[i], false);
    }
    return false;
}

/* Returns whether it has its lines to itself. */
static bool place_where_quietest(struct search *search, uint32_t pair)
{
    const struct traveller *traveller = &search->travellers[pair];
    uint64_t best = 0;
    uint32_t min_met = UINT32_MAX;
    for (size_t i = 0; i < traveller->count && min_met > 0; i++) {
        const uint32_t met = crowding(search, pair, traveller->routes[i], min_met);
        if (met < min_met) {
            best = traveller->routes[i];
            min_met = met;
        }
    }
    set_placed(search, pair, best, true);
    return min_met == 0;
}

/* Each word keeps its own route if that works; those that cannot then fit in round them. Returns
 * whether no two meet. */
static bool place_greedily(struct search *search)
{
    const struct i4_plan *plan = search->plan;
    bool apart = true;
    for (uint32_t pair = 0; pair < plan->pairs.count; pair++)
        if (search->travellers[pair].routes[0] == plan->routes[pair] &&
            !crowding(search, pair, plan->routes[pair], 1))
            set_placed(search, pair, plan->routes[pair], true);
    for (uint32_t pair = 0; pair < plan->pairs.count; pair++)
        if (!search->travellers[pair].placed && !place_where_quietest(search, pair))
            apart = false;
    return apart;
}

/* Takes the chosen routes into the plan, and leaves the network empty. */
static void adopt(struct search *search)
{
    for (uint32_t pair = 0; pair < search->plan->pairs.count; pair++) {
        search->plan->routes[pair] = search->travellers[pair].chosen;
        set_placed(search, pair, search->plan->routes[pair], false);
    }
}

static bool run_search(struct search *search, const struct i4_plan_options *options,
                       struct i4_error *error)
{
    struct i4_plan *plan = search->plan;
    for (size_t i = 0; i < options->failed_count; i++)
        search->failed[link_number(&plan->net, options->failed[i])] = true;
    for (uint32_t pair = 0; pair < plan->pairs.count; pair++)
        if (!list_choices(search, pair, error))
            return false;
    const bool apart = place_greedily(search);
    adopt(search);
    if (apart)
        return true;
    search->effort = 0;
    if (place_apart(search))
        adopt(search);
    else
        plan->gave_up = search->effort >= MAX_EFFORT;
    return true;
}

bool i4_plan_reroute(struct i4_plan *plan, const struct i4_plan_options *options,
                     struct i4_error *error)
{
    const struct i4_multistage *net = &plan->net;
    if (net->lines > I4_REROUTE_MAX || plan->pairs.count > I4_REROUTE_MAX)
        return i4_fail(error,
                       "other paths are searched for at most %d terminals, pairs, and links "
                       "between two stages",
                       I4_REROUTE_MAX);
    struct search search = {
        .plan = plan,
        .travellers = calloc(plan->pairs.count + 1, sizeof *search.travellers),
        .lines = calloc((size_t)(net->columns + 1) * net->lines, sizeof *search.lines),
        .failed =
            calloc((size_t)net->columns * MAX_LINKS_A_LINE * net->lines, sizeof *search.failed),
    };
    const bool done = search.travellers && search.lines && search.failed
                          ? run_search(&search, options, error)
                          : i4_fail_memory(error);
    for (size_t pair = 0; search.travellers && pair < plan->pairs.count; pair++)
        free(search.travellers[pair].routes);
    free(search.travellers);
    free(search.lines);
    free(search.failed);
    return done;
}
