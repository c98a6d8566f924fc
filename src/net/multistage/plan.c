#include <stdlib.h>
#include <string.h>

#include "net/multistage/looping.h"
#include "net/multistage/planning.h"

void i4_sort_by_key(const uint32_t *keys, size_t count, uint32_t key_count, uint32_t *order,
                    uint32_t *starts)
{
    memset(starts, 0, ((size_t)key_count + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[keys[i]]++;
    for (uint32_t key = 0; key < key_count; key++)
        starts[key + 1] += starts[key];
    for (size_t i = count; i-- > 0;)
        order[--starts[keys[i]]] = (uint32_t)i;
}

static bool loop_each_pass(struct i4_plan *plan)
{
    for (uint32_t pass = 0; pass < plan->pass_count; pass++)
        if (!i4_looping_route(&plan->net, &plan->pairs, plan->order + plan->starts[pass],
                              plan->starts[pass + 1] - plan->starts[pass], plan->pass_routes))
            return false;
    return true;
}

/* Beneš passes any partial permutation, so words need only be kept apart at the terminals. */
static bool split_by_terminals(struct i4_plan *plan)
{
    plan->pass_count = (uint32_t)plan->steps;
    return i4_colour_edges(&plan->pairs, plan->net.size, plan->pass_count, plan->passes);
}

static bool split(struct i4_plan *plan, bool all_links_work)
{
    const size_t count = plan->pairs.count;
    i4_sort_by_key(plan->pairs.sources, count, plan->net.size, plan->order, plan->starts);
    if (!i4_plan_find_clashes(plan, plan->order))
        return false;
    const bool rearrange = plan->blocked && plan->net.kind == I4_MULTISTAGE_BENES && all_links_work;
    const bool is_clos = plan->net.kind == I4_MULTISTAGE_CLOS;
    if (!plan->blocked)
        plan->pass_count = count > 0;
    else if (!(rearrange                   ? split_by_terminals(plan)
               : is_clos && all_links_work ? i4_plan_split_clos(plan, plan->order)
                                           : i4_plan_split_first_fit(plan, plan->order)))
        return false;
    plan->fewest = plan->pass_count == plan->steps;
    if (!plan->fewest && !i4_plan_improve_split(plan))
        return false;
    /* The search keeps each word's middle switch, and other choices might do better. */
    plan->fewest &= !is_clos || plan->pass_count == plan->steps;
    i4_sort_by_key(plan->passes, count, plan->pass_count, plan->order, plan->starts);
    memcpy(plan->pass_routes, plan->routes, count * sizeof *plan->routes);
    return !rearrange || loop_each_pass(plan);
}

static bool has_spare_paths(const struct i4_multistage *net)
{
    return net->kind == I4_MULTISTAGE_ADM || i4_multistage_has_choice(net, 0);
}

static bool fill(struct i4_plan *plan, const struct i4_plan_options *options,
                 struct i4_error *error)
{
    const size_t room = plan->pairs.count + 1;
    plan->routes = calloc(room, sizeof *plan->routes);
    plan->pass_routes = calloc(room, sizeof *plan->pass_routes);
    plan->passes = calloc(room, sizeof *plan->passes);
    plan->order = calloc(room, sizeof *plan->order);
    plan->starts = calloc(room + plan->net.size, sizeof *plan->starts);
    if (!plan->routes || !plan->pass_routes || !plan->passes || !plan->order || !plan->starts ||
        !i4_multistage_route_all(&plan->net, &plan->pairs, plan->routes))
        return i4_fail_memory(error);
    const bool all_links_work = options->failed_count == 0;
    /* Looping already makes the best of a whole Beneš network. */
    const bool reroute =
        !all_links_work || (options->reroute && plan->net.kind == I4_MULTISTAGE_ADM);
    if (reroute && !i4_plan_reroute(plan, options, error))
        return false;
    if (!split(plan, all_links_work))
        return i4_fail_memory(error);
    /* Other paths might need fewer passes, unless it takes two and one has been ruled out. */
    if (reroute && plan->blocked && has_spare_paths(&plan->net))
        plan->fewest = plan->pass_count == 2 && !plan->gave_up;
    return true;
}

struct i4_plan *i4_plan_new(const struct i4_multistage *net, const struct i4_stage_pairs *pairs,
                            const struct i4_plan_options *options, struct i4_error *error)
{
    static const struct i4_plan_options defaults;
    if (!options)
        options = &defaults;
    if (net->lines > I4_PLAN_MAX || pairs->count > I4_PLAN_MAX) {
        i4_error_set(error, I4_ERROR_INPUT,
                     "switch settings are worked out for at most %d terminals, pairs, and links "
                     "between two stages",
                     I4_PLAN_MAX);
        return NULL;
    }
    struct i4_plan *plan = calloc(1, sizeof *plan);
    if (!plan) {
        (void)i4_fail_memory(error);
        return NULL;
    }
    plan->net = *net;
    plan->pairs = *pairs;
    plan->multicast = options->multicast && i4_multistage_copies(net);
    if (fill(plan, options, error))
        return plan;
    i4_plan_free(plan);
    return NULL;
}

void i4_plan_free(struct i4_plan *plan)
{
    if (!plan)
        return;
    free(plan->routes);
    free(plan->conflicts.items);
    free(plan->contested.items);
    free(plan->passes);
    free(plan->pass_routes);
    free(plan->order);
    free(plan->starts);
    free(plan);
}
