/* Collective operations, as messages that wait for one another. */
#ifndef I4_SIM_COLLECTIVE_H
#define I4_SIM_COLLECTIVE_H

#include "sim/job.h"
#include "sim/post.h"

enum i4_operation {
    I4_OPERATION_BROADCAST,
    I4_OPERATION_SCATTER,
    I4_OPERATION_GATHER,
    I4_OPERATION_ALLGATHER,
    I4_OPERATION_REDUCE,
    I4_OPERATION_ALLREDUCE,
};

enum i4_algorithm {
    I4_ALGORITHM_LINEAR,
    I4_ALGORITHM_TREE,
    I4_ALGORITHM_RING,
    I4_ALGORITHM_AWARE_RING, /* this and those below need a dragonfly's groups */
    I4_ALGORITHM_LLF,
    I4_ALGORITHM_LLF_FOREST,
    I4_ALGORITHM_GLF,
    I4_ALGORITHMS
};

extern const char *const i4_operation_names[];
extern const char *const i4_algorithm_names[];

enum { I4_COLLECTIVE_MAX_RANKS = 32768, I4_COLLECTIVE_MAX_FLITS = 1000000000 /* in all */ };

struct i4_collective {
    enum i4_operation operation;
    enum i4_algorithm algorithm;
    uint32_t flits; /* of one rank's block, or of the vector that is reduced; at least 1 */
    uint32_t root;  /* a rank */
};

/* What a message does to its receiver's data. */
enum i4_effect {
    I4_EFFECT_COPY,    /* brings `count` blocks, from `first` on */
    I4_EFFECT_ADD,     /* adds to piece `first` of the vector */
    I4_EFFECT_REPLACE, /* overwrites that piece */
};

/* A message is sent once all those that signal the gate that it awaits have come. */
struct i4_errand {
    uint32_t awaits;
    uint32_t signals;
    uint32_t first;
    uint32_t count;
    enum i4_effect effect;
};

struct i4_schedule {
    struct i4_collective collective;
    const struct i4_job *job;
    struct i4_message *messages; /* a terminal sends those of one gate in this order */
    struct i4_errand *errands;   /* one for each */
    size_t count;
    uint32_t gates;
    uint32_t pieces;    /* of a reduced vector */
    uint32_t *block_of; /* each rank's block; those of a subtree are neighbours */
    uint64_t flits;
};

/* The job must outlast the schedule, which is to be closed either way. */
bool i4_schedule_open(struct i4_schedule *schedule, const struct i4_job *job,
                      struct i4_collective collective, struct i4_error *error);
void i4_schedule_close(struct i4_schedule *schedule);

/* Sends the messages through the network, each with the data that its sender has at that moment.
 * *verified says whether every rank ends with what the operation promises it. */
bool i4_schedule_run(const struct i4_schedule *schedule, const struct i4_model *model,
                     const struct i4_monitor *monitor, struct i4_outcome *outcome, bool *verified,
                     struct i4_error *error);

#endif
