#include "sim/job.h"

#include <stdlib.h>

#include "sim/settings.h"

const char *const i4_placement_names[] = {"contiguous", "round-robin", "random", NULL};

void i4_shuffle(uint32_t *items, uint32_t count, struct i4_random random)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = i + i4_random_below(&random, count - i);
        const uint32_t item = items[other];
        items[other] = items[i];
        items[i] = item;
    }
}

bool i4_job_open(struct i4_job *job, const struct i4_network *network, uint32_t ranks,
                 enum i4_placement placement, uint64_t seed, struct i4_error *error)
{
    const struct i4_shape *shape = i4_network_shape(i4_network_intact(network));
    const uint32_t groups = shape->dragonfly.groups;
    *job = (struct i4_job){.network = network, .ranks = ranks ? ranks : shape->terminals};
    if (ranks > shape->terminals)
        return i4_fail(error, "%u ranks do not fit on %s, which has %u terminals", ranks,
                       i4_network_spec(network), shape->terminals);
    if (placement == I4_PLACEMENT_ROUND_ROBIN && groups == 0)
        return i4_fail(error, "round-robin placement goes round a dragonfly's groups; %s has none",
                       i4_network_spec(network));
    if (placement != I4_PLACEMENT_CONTIGUOUS && shape->inputs != shape->outputs)
        return i4_fail(error, "the processors and banks of %s cannot be placed in another order",
                       i4_network_spec(network));
    job->terminals = calloc(shape->terminals, sizeof *job->terminals);
    job->rank_at = calloc(shape->terminals, sizeof *job->rank_at);
    if (!job->terminals || !job->rank_at)
        return i4_fail_memory(error);
    for (uint32_t i = 0; i < shape->terminals; i++) {
        job->rank_at[i] = UINT32_MAX;
        job->terminals[i] = placement == I4_PLACEMENT_ROUND_ROBIN
                                ? i % groups * shape->dragonfly.terminals + i / groups
                                : i;
    }
    if (placement == I4_PLACEMENT_RANDOM)
        i4_shuffle(job->terminals, shape->terminals, i4_sim_stream(seed, I4_STREAM_PLACEMENT, 0));
    for (uint32_t rank = 0; rank < job->ranks; rank++)
        job->rank_at[job->terminals[rank]] = rank;
    return true;
}

bool i4_job_open_subset(struct i4_job *job, const struct i4_job *whole, const uint32_t *ranks,
                        uint32_t count, struct i4_error *error)
{
    if (!i4_job_open(job, whole->network, count, I4_PLACEMENT_CONTIGUOUS, 0, error))
        return false;
    for (uint32_t rank = 0; rank < count; rank++)
        job->rank_at[rank] = UINT32_MAX;
    for (uint32_t rank = 0; rank < count; rank++) {
        job->terminals[rank] = whole->terminals[ranks[rank]];
        job->rank_at[job->terminals[rank]] = rank;
    }
    return true;
}

void i4_job_close(struct i4_job *job)
{
    free(job->terminals);
    free(job->rank_at);
}
