/* Routing a Clos network. Each word is an edge from its input switch to its output switch. Words
 * that share a switch need different middle switches, so the edges are coloured, with as many
 * colours as the busiest switch has words. Colour c takes middle switch c mod M, in pass c / M.
 *
 * With M >= N no switch has more than M words of a permutation, so one pass is enough. That is the
 * Slepian–Duguid theorem. */
#include <stdlib.h>

#include "base/number.h"
#include "net/multistage/planning.h"

/* Stores the most times that one number below `limit` appears in either list. */
static bool find_busiest(const struct i4_stage_pairs *pairs, uint32_t limit, uint32_t *busiest)
{
    uint32_t *counts = calloc(limit, 2 * sizeof *counts);
    if (!counts)
        return false;
    *busiest = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const uint32_t sent = ++counts[pairs->sources[i]];
        const uint32_t received = ++counts[limit + pairs->destinations[i]];
        *busiest = I4_MAX(*busiest, I4_MAX(sent, received));
    }
    free(counts);
    return true;
}

static bool colour_switches(const struct i4_multistage *net, const struct i4_stage_pairs *pairs,
                            uint32_t *colours)
{
    uint32_t *ends = calloc(pairs->count + 1, 2 * sizeof *ends);
    if (!ends)
        return false;
    for (size_t i = 0; i < pairs->count; i++) {
        ends[i] = pairs->sources[i] / net->radix;
        ends[pairs->count + i] = pairs->destinations[i] / net->radix;
    }
    const struct i4_stage_pairs edges = {pairs->count, ends, ends + pairs->count};
    const uint32_t switches = net->size / net->radix;
    uint32_t degree = 0;
    const bool coloured = find_busiest(&edges, switches, &degree) &&
                          (degree == 0 || i4_colour_edges(&edges, switches, degree, colours));
    free(ends);
    return coloured;
}

bool i4_clos_route(const struct i4_multistage *net, const struct i4_stage_pairs *pairs,
                   uint64_t *routes)
{
    uint32_t *colours = calloc(pairs->count + 1, sizeof *colours);
    const bool coloured = colours && colour_switches(net, pairs, colours);
    for (size_t i = 0; coloured && i < pairs->count; i++)
        routes[i] = i4_multistage_route(net, pairs->sources[i], pairs->destinations[i]) |
                    colours[i] % net->middle;
    free(colours);
    return coloured;
}

bool i4_plan_split_clos(struct i4_plan *plan, const uint32_t *by_word)
{
    uint32_t busiest = 0;
    if (!find_busiest(&plan->pairs, plan->net.size, &busiest))
        return false;
    /* Words of different colours may share a terminal. */
    if (busiest > 1)
        return i4_plan_split_first_fit(plan, by_word);
    if (!colour_switches(&plan->net, &plan->pairs, plan->passes))
        return false;
    for (size_t i = 0; i < plan->pairs.count; i++)
        plan->passes[i] /= plan->net.middle;
    plan->pass_count = (uint32_t)plan->steps;
    return true;
}
