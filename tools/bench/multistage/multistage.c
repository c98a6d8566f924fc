/* Times the planning of a random permutation, and checks by setting the switches that the first
 * pass arrives. Fails if Beneš takes a second or more for 65,536 terminals. */
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/random.h"
#include "host/system.h"
#include "net/multistage/control.h"

static const struct trial {
    enum i4_multistage_kind kind;
    uint32_t size;
    double max_seconds; /* 0 if there is no goal */
} trials[] = {
    {I4_MULTISTAGE_BENES, 1 << 16, 1},
    {I4_MULTISTAGE_BENES, 1 << 20, 0},
    {I4_MULTISTAGE_OMEGA, 1 << 16, 0},
    {I4_MULTISTAGE_OMEGA, 1 << 20, 0},
};

static bool first_pass_arrives(const struct i4_plan *plan, uint32_t *outputs)
{
    struct i4_error error;
    uint8_t *states = calloc(plan->net.columns, plan->net.rows);
    if (!states)
        return false;
    i4_plan_states(plan, 0, states);
    bool arrives = i4_states_apply(&plan->net, states, outputs, &error);
    for (uint32_t at = 0; arrives && at < plan->starts[1]; at++)
        arrives = outputs[plan->pairs.destinations[plan->order[at]]] ==
                  plan->pairs.sources[plan->order[at]];
    free(states);
    return arrives;
}

/* `space` is three arrays of N zeros. */
static bool run(const struct trial *trial, uint32_t *space)
{
    uint32_t *sources = space;
    uint32_t *destinations = sources + trial->size;
    uint32_t *scratch = destinations + trial->size;
    struct i4_random random = {1};
    for (uint32_t i = 0; i < trial->size; i++) {
        const uint32_t place = i4_random_below(&random, i + 1);
        sources[i] = i;
        destinations[i] = destinations[place];
        destinations[place] = i;
    }
    const struct i4_stage_pairs pairs = {trial->size, sources, destinations};
    struct i4_multistage net;
    struct i4_error error;
    if (!i4_multistage_init(&net, trial->kind, trial->size, &error))
        return false;
    const double start = i4_host_seconds();
    struct i4_plan *plan = i4_plan_new(&net, &pairs, NULL, &error);
    const double seconds = i4_host_seconds() - start;
    const bool good = plan && first_pass_arrives(plan, scratch);
    if (good)
        printf("%s:%-8u %3u steps, %3u passes in %.3f s\n", i4_multistage_name(trial->kind),
               (unsigned)trial->size, (unsigned)plan->steps, (unsigned)plan->pass_count, seconds);
    i4_plan_free(plan);
    return good && (trial->max_seconds == 0 || seconds < trial->max_seconds);
}

int main(void)
{
    for (size_t i = 0; i < I4_COUNT(trials); i++) {
        uint32_t *space = calloc(trials[i].size, 3 * sizeof *space);
        const bool good = space && run(&trials[i], space);
        free(space);
        if (!good) {
            fprintf(stderr, "%s:%u was wrong, too slow or short of memory\n",
                    i4_multistage_name(trials[i].kind), (unsigned)trials[i].size);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
