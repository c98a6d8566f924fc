/* A collective operation as a list of messages between ranks. `net collective` and MPI programs run
 * the same schedules.
 *
 * Every message has a round. A rank sends a message once it has received, and applied to its data,
 * all its messages of earlier rounds. It applies those of a round only after sending its own of
 * that round. No rank waits for a round in which it has no part. */
#ifndef I4_SIM_SCHEDULE_H
#define I4_SIM_SCHEDULE_H

#include "sim/job.h"

enum i4_operation {
    I4_OPERATION_BROADCAST,
    I4_OPERATION_SCATTER,
    I4_OPERATION_GATHER,
    I4_OPERATION_ALLGATHER,
    I4_OPERATION_REDUCE,
    I4_OPERATION_ALLREDUCE,
    I4_OPERATION_ALLTOALL, /* a message carries the block that its sender has for its receiver */
    I4_OPERATION_BARRIER,  /* an allreduce of one unit */
    I4_OPERATIONS
};

enum i4_algorithm {
    I4_ALGORITHM_LINEAR,
    I4_ALGORITHM_TREE,
    I4_ALGORITHM_RING,
    I4_ALGORITHM_RECURSIVE_DOUBLING, /* the same as the tree, for an operation with a root */
    I4_ALGORITHM_AWARE_RING,         /* this and those below need a dragonfly's groups */
    I4_ALGORITHM_LLF,
    I4_ALGORITHM_LLF_FOREST,
    I4_ALGORITHM_GLF,
    I4_ALGORITHMS
};

extern const char *const i4_operation_names[];
extern const char *const i4_algorithm_names[];

enum { I4_COLLECTIVE_MAX_RANKS = 32768, I4_SCHEDULE_MAX_MESSAGES = 1 << 22 };

/* Sizes are in the caller's units: flits, or the elements of an MPI buffer. */
struct i4_collective {
    enum i4_operation operation;
    enum i4_algorithm algorithm;
    uint32_t length;  /* of one rank's block, or of the vector that is broadcast or reduced */
    uint32_t root;    /* a rank */
    uint32_t segment; /* longer blocks are pipelined in pieces of at most this; 0 for no limit */
};

/* What a message does to its receiver's data. */
enum i4_send_effect {
    I4_EFFECT_COPY,    /* brings blocks */
    I4_EFFECT_ADD,     /* is combined with the vector */
    I4_EFFECT_REPLACE, /* overwrites the vector */
};

/* It carries `length` units, from `offset` on, of each of `count` blocks, from `first` on. A vector
 * is block 0. */
struct i4_send {
    uint32_t from; /* ranks */
    uint32_t to;
    uint32_t round;
    uint32_t first;
    uint32_t count;
    enum i4_send_effect effect;
    uint32_t piece; /* the number of that part of a block */
    uint32_t offset;
    uint32_t length;
};

/* Each rank's messages, in the order of their rounds. */
struct i4_send_index {
    uint32_t *starts; /* in `items`, for each rank and one more */
    uint32_t *items;  /* places in `sends` */
};

struct i4_schedule {
    struct i4_collective collective;
    const struct i4_job *job;
    struct i4_send *sends;
    size_t count;
    size_t capacity;
    uint32_t pieces;    /* into which a block is cut */
    uint32_t *block_of; /* each rank's block; those of a subtree are neighbours */
    uint64_t units;     /* in all the messages */
    struct i4_send_index outgoing;
    struct i4_send_index incoming;
};

/* The job must outlast the schedule, which is to be closed either way. */
bool i4_schedule_open(struct i4_schedule *schedule, const struct i4_job *job,
                      struct i4_collective collective, struct i4_error *error);
void i4_schedule_close(struct i4_schedule *schedule);

/* Places in the schedule's `sends`, in the order of their rounds. */
struct i4_send_list {
    const uint32_t *items;
    size_t count;
};

struct i4_send_list i4_schedule_sends(const struct i4_schedule *schedule, uint32_t rank);
struct i4_send_list i4_schedule_receives(const struct i4_schedule *schedule, uint32_t rank);

static inline bool i4_operation_reduces(enum i4_operation operation)
{
    return operation == I4_OPERATION_REDUCE || operation == I4_OPERATION_ALLREDUCE ||
           operation == I4_OPERATION_BARRIER;
}

static inline bool i4_operation_has_root(enum i4_operation operation)
{
    return operation <= I4_OPERATION_GATHER || operation == I4_OPERATION_REDUCE;
}

#endif
