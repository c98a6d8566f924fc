/* What a rank (tools/mpi) and the scheduler (src/mpi) say to each other over the rank's socket.
 *
 * Only one rank runs at a time. It collects the calls that need no answer, such as MPI_Isend, and
 * sends them as one batch with the first call that does. The scheduler carries out each call at its
 * simulated time and then replies with the rank's clock and every operation that has completed.
 *
 *     batch:  header, then for each call a struct i4_mpi_call and its payload
 *     reply:  header, then for each event a struct i4_mpi_event and its payload
 *
 * Both ends are on one host, so structures are sent as they lie in memory. Times are picoseconds.
 */
#ifndef I4_MPI_PROTOCOL_H
#define I4_MPI_PROTOCOL_H

#include <stdint.h>

/* Holds these numbers, with spaces between them: I4_MPI_PROTOCOL, the rank, the number of ranks,
 * the eager limit, the startup time, the seed, flops a second, and the simulated picoseconds for
 * each microsecond of the host's CPU time. */
#define I4_MPI_VARIABLE "ILLIAC_MPI_RANK"

#define I4_MPI_SECOND 1000000000000ULL
#define I4_MPI_MAX_TIME (1000000 * I4_MPI_SECOND)
#define I4_MPI_MAX_BYTES (1ULL << 30) /* of one message */

/* Added to a communicator's context for the messages of its collectives. */
#define I4_MPI_COLLECTIVE_CONTEXT (1ULL << 63)

enum {
    I4_MPI_PROTOCOL = 1,
    I4_MPI_SOCKET = 3,  /* the rank's file descriptor */
    I4_MPI_SITES = 256, /* that a rank may have named at one time */
    I4_MPI_ANY = -1,    /* source or tag */
    I4_MPI_MAX_REQUESTS = 1 << 22,
    I4_MPI_ANSWER = I4_MPI_MAX_REQUESTS, /* as a request: the answer to a probe, or a plan */
};

enum i4_mpi_call_kind {
    I4_MPI_CALL_SITE,       /* names `site`: line `tag`, payload "call\0file\0" */
    I4_MPI_CALL_SYNC,       /* does nothing but get a reply */
    I4_MPI_CALL_SEND,       /* payload: the data */
    I4_MPI_CALL_RECEIVE,    /* posts a receive */
    I4_MPI_CALL_CANCEL,     /* withdraws a receive that has no message yet */
    I4_MPI_CALL_WAIT,       /* payload: requests, as uint32_t */
    I4_MPI_CALL_PROBE,      /* waits for a message, and leaves it */
    I4_MPI_CALL_COLLECTIVE, /* announces one; payload: struct i4_mpi_collective */
    I4_MPI_CALL_PLAN,       /* for pattern `tag` and root `peer`; payload: members, as int32_t */
    I4_MPI_CALL_FINALIZE,
    I4_MPI_CALL_WARNING, /* payload: text */
    I4_MPI_CALL_FAULT,   /* payload: text */
};

enum i4_mpi_call_flag {
    I4_MPI_EAGER = 1,      /* a send that is complete already, and has no request */
    I4_MPI_WAIT_ANY = 2,   /* one request is enough */
    I4_MPI_POLL = 4,       /* a wait or a probe that gives up after a short time */
    I4_MPI_READ_CLOCK = 8, /* the program has looked at the time since its last call */
};

struct i4_mpi_header {
    uint64_t size;       /* of what follows */
    uint64_t clock;      /* in a reply */
    uint64_t has_output; /* in a batch: the rank printed something just before its last call */
};

struct i4_mpi_call {
    uint64_t work; /* time spent computing before the call */
    uint64_t context;
    uint64_t size; /* of the payload */
    uint32_t request;
    int32_t peer;   /* a rank of MPI_COMM_WORLD, or I4_MPI_ANY */
    int32_t source; /* the sender's rank in the communicator */
    int32_t tag;
    uint16_t kind;
    uint16_t flags;
    uint16_t site;
    uint16_t type; /* of a send's elements; 0 if it is not to be checked */
};

struct i4_mpi_event {
    uint64_t size;  /* of the payload */
    uint64_t bytes; /* of the message */
    uint32_t request;
    int32_t source;
    int32_t tag;
    uint16_t type;
    uint16_t is_cancelled;
};

/* What all ranks of a communicator must agree on. A field that does not apply is -1. */
struct i4_mpi_collective {
    uint64_t sequence; /* counts the communicator's collectives */
    int64_t bytes;
    int32_t ranks;
    int32_t root;
    char operation[16];
};

enum i4_mpi_pattern {
    I4_MPI_BROADCAST,
    I4_MPI_SCATTER,
    I4_MPI_GATHER,
    I4_MPI_ALLGATHER,
    I4_MPI_REDUCE,
    I4_MPI_ALLREDUCE,
    I4_MPI_BARRIER,
    I4_MPI_PATTERNS
};

enum i4_mpi_action { I4_MPI_STEP_SEND, I4_MPI_STEP_COPY, I4_MPI_STEP_COMBINE };

/* One message of a collective. A send must wait for the receives that are listed before it.
 * Scatter, gather and allgather move `count` blocks from block `first` on. The other patterns cut
 * their vector into as many pieces as there are ranks, and move pieces. */
struct i4_mpi_step {
    uint32_t action;
    int32_t peer; /* in the communicator */
    int32_t tag;
    uint32_t first;
    uint32_t count;
};

/* The payload of a plan is its steps, and for patterns with blocks, each rank's block as uint32_t.
 * The event's `bytes` is the number of steps. */
static inline int i4_mpi_pattern_has_blocks(enum i4_mpi_pattern pattern)
{
    return pattern == I4_MPI_SCATTER || pattern == I4_MPI_GATHER || pattern == I4_MPI_ALLGATHER;
}

/* The time that one more turn of a polling loop takes, after `idle` spent in that loop: 1 µs at
 * first, later a thousandth of the time so far, and at most 1 ms. */
static inline uint64_t i4_mpi_poll_time(uint64_t idle)
{
    const uint64_t microsecond = I4_MPI_SECOND / 1000000;
    const uint64_t share = idle / 1000;
    return share < microsecond          ? microsecond
           : share > 1000 * microsecond ? 1000 * microsecond
                                        : share;
}

#endif
