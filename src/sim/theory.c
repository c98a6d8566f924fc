#include "sim/theory.h"

#include <math.h>

#include "base/array.h"
#include "sim/token.h"

/* A switch with a inputs, each busy with probability p, uses each of its b outputs with this. */
static double through_switch(double p, double inputs, double outputs)
{
    return 1 - pow(1 - p / outputs, inputs);
}

/* It is exact where a packet has only one path, since the inputs of a switch are then independent.
 */
static struct i4_theory patel(const struct i4_sim_wiring *wiring, double load)
{
    const struct i4_shape *shape = wiring->shape;
    const struct i4_multistage *stages = &wiring->stages;
    if (shape->kind == I4_NET_CROSSBAR)
        return (struct i4_theory){"Patel's B/P × (1 − (1 − p/B)^P), for P inputs and B outputs",
                                  .accepted = through_switch(load, shape->inputs, shape->outputs) *
                                              shape->outputs / shape->inputs};
    if (!stages->columns || stages->kind == I4_MULTISTAGE_ADM ||
        i4_multistage_has_choice(stages, 0))
        return (struct i4_theory){0};
    for (unsigned column = 0; column < stages->columns; column++)
        load = through_switch(load, stages->radix, stages->radix);
    return (struct i4_theory){"Patel's p → 1 − (1 − p/K)^K, at each stage of K×K switches",
                              .accepted = load};
}

/* These are the known values of the Markov chain for 1 to 8 inputs (Karol, Hluchyj and Morgan). */
static struct i4_theory karol(uint32_t inputs)
{
    static const double limits[] = {1, 0.75, 0.6825, 0.6553, 0.6399, 0.6302, 0.6234, 0.6184};
    if (inputs <= I4_COUNT(limits))
        return (struct i4_theory){"Karol's head-of-line limit, which falls to 2 − √2 for large N",
                                  .limit = limits[inputs - 1]};
    return (struct i4_theory){"Karol's head-of-line limit for large N, 2 − √2",
                              .limit = 2 - sqrt(2)};
}

/* The hot rank gets the share h from each of the N - 1 others, and an even part of the rest. */
static struct i4_theory hot_spot(const struct i4_traffic *traffic)
{
    const double share = fmax(traffic->senders[0].partner_share, traffic->senders[1].partner_share);
    return (struct i4_theory){"the hot spot's own link allows 1 / (1 + h(N − 2))",
                              .limit = 1 / (1 + share * (traffic->job->ranks - 2))};
}

static struct i4_theory next_group(const struct i4_model *model)
{
    const struct i4_dragonfly_shape *shape = &model->wiring.shape->dragonfly;
    const double direct = (double)shape->links_per_pair / shape->terminals;
    if (model->settings.routing == I4_ROUTING_MIN || shape->groups == 2)
        return (struct i4_theory){"L/T, for T terminals in a group and L links between two groups",
                                  .limit = direct};
    if (model->settings.routing == I4_ROUTING_VALIANT)
        return (struct i4_theory){"(G − 2)L/2T, since a detour takes two global links",
                                  .limit = direct * (shape->groups - 2) / 2};
    return (struct i4_theory){"GL/2T, with the direct links full and detours on all the others",
                              .limit = direct * shape->groups / 2};
}

static bool fills_network_in_order(const struct i4_job *job, const struct i4_sim_wiring *wiring)
{
    for (uint32_t rank = 0; rank < job->ranks; rank++)
        if (job->terminals[rank] != rank)
            return false;
    return job->ranks == wiring->terminals;
}

static struct i4_theory find_limit(const struct i4_model *model, const struct i4_traffic *traffic)
{
    const struct i4_sim_settings *settings = &model->settings;
    const struct i4_shape *shape = model->wiring.shape;
    const bool is_square = shape->inputs == shape->outputs;
    if (model->wiring.intact->kind == I4_NET_TOKEN_RING && !traffic->sums)
        return (struct i4_theory){"L / (SL + Nd), if S of N stations send L flits in each round of "
                                  "the token, whose hop takes d cycles",
                                  .limit = i4_token_capacity(model, traffic->sender_count)};
    if (traffic->pattern == I4_PATTERN_HOTSPOT && traffic->job->ranks > 1 && is_square)
        return hot_spot(traffic);
    if (traffic->pattern == I4_PATTERN_UNIFORM_ALL && shape->kind == I4_NET_CROSSBAR && is_square &&
        settings->vcs == 1 && settings->speedup == 1)
        return karol(traffic->job->ranks);
    if (traffic->pattern == I4_PATTERN_NEXT_GROUP && shape->family == I4_FAMILY_DRAGONFLY &&
        fills_network_in_order(traffic->job, &model->wiring))
        return next_group(model);
    return (struct i4_theory){0};
}

struct i4_theory i4_theory_find(const struct i4_model *model, const struct i4_traffic *traffic,
                                double load)
{
    if (model->settings.switching == I4_SWITCHING_DROP)
        return traffic->pattern == I4_PATTERN_UNIFORM_ALL &&
                       traffic->job->ranks == model->wiring.terminals
                   ? patel(&model->wiring, load)
                   : (struct i4_theory){0};
    struct i4_theory theory = find_limit(model, traffic);
    theory.limit = fmin(theory.limit, 1);
    theory.accepted = fmin(theory.limit, load);
    return theory;
}
