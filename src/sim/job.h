/* A job is a number of ranks, each placed at a terminal of its own. */
#ifndef I4_SIM_JOB_H
#define I4_SIM_JOB_H

#include "base/random.h"
#include "net/network.h"

enum i4_placement { I4_PLACEMENT_CONTIGUOUS, I4_PLACEMENT_ROUND_ROBIN, I4_PLACEMENT_RANDOM };

extern const char *const i4_placement_names[];

struct i4_job {
    const struct i4_network *network;
    uint32_t ranks;
    uint32_t *terminals; /* of each rank */
    uint32_t *rank_at;   /* each terminal's, or UINT32_MAX */
};

/* With 0 ranks the job fills the network, which must outlast it. It is to be closed either way. */
bool i4_job_open(struct i4_job *job, const struct i4_network *network, uint32_t ranks,
                 enum i4_placement placement, uint64_t seed, struct i4_error *error);

/* The job of some of another job's ranks, which are numbered in the order of the list. */
bool i4_job_open_subset(struct i4_job *job, const struct i4_job *whole, const uint32_t *ranks,
                        uint32_t count, struct i4_error *error);
void i4_job_close(struct i4_job *job);

/* Puts the items in a random order. */
void i4_shuffle(uint32_t *items, uint32_t count, struct i4_random random);

#endif
