/* The state of a run, shared by the files of src/mpi:
 *
 *     scheduler.c    the queue of events, and the loop that runs them in order of time
 *     ranks.c        each rank's process: its batches, its replies, its output and its end
 *     calls.c        what each call of a batch does, and how long a rank waits
 *     matching.c     which message goes to which receive
 *     delivery.c     how long a message takes, by the flit simulator or by the formula
 *     collectives.c  checks that ranks agree, and gives them their plans
 *     record.c       spans, traffic and the critical path
 *     diagnosis.c    why a run stopped
 *
 * A function here that gives false has stopped the run: it has set the result's status, or
 * `has_failed` and the error. */
#ifndef I4_MPI_WORLD_H
#define I4_MPI_WORLD_H

#include <string.h>

#include "mpi/map.h"
#include "mpi/run.h"
#include "mpi/streams.h"

/* A send, a receive or a probe that has not completed. */
struct i4_mpi_operation {
    struct i4_mpi_call call;
    uint32_t site;
    uint64_t start;
    bool is_awaited;
    bool is_posted; /* a receive that is in its rank's list, with no message yet */
    struct i4_mpi_operation *next;
};

struct i4_mpi_message {
    struct i4_mpi_call call; /* the send */
    int32_t from;
    uint32_t site;
    size_t pair;
    uint64_t ready;              /* when the sender had paid for it */
    struct i4_mpi_moment launch; /* who let the data set out, and when */
    bool is_announced;           /* the receiver may match it, once it has seen earlier ones */
    bool is_behind;              /* an earlier message of the pair is still unseen */
    struct i4_mpi_message *follower;
    struct i4_mpi_operation *receive;
    struct i4_mpi_message *next_unexpected;
    struct i4_mpi_message *older, *newer; /* all messages that exist */
    char data[];
};

enum i4_mpi_rank_state {
    I4_MPI_UNBORN,
    I4_MPI_READY, /* it has an event in the queue, or is running */
    I4_MPI_BLOCKED,
    I4_MPI_FINALIZING,
    I4_MPI_ENDED,
};

struct i4_mpi_rank {
    int32_t number;
    enum i4_mpi_rank_state state;
    uint64_t clock;
    uint32_t site; /* of its latest call */
    uint32_t sites[I4_MPI_SITES];
    bool is_running; /* its process is */
    bool has_spoken;
    bool has_finalized;
    uint64_t world_collectives;

    char *batch;
    size_t batch_capacity;
    size_t batch_size;
    size_t batch_at;        /* the next call */
    bool has_worked;        /* the work before that call has been counted */
    struct i4_text held[2]; /* output, until the time of the batch's last call */
    struct i4_text reply;

    struct i4_mpi_operation **operations; /* by request; NULL once complete */
    size_t operation_count;
    size_t operation_capacity;
    struct i4_mpi_operation *posted, *last_posted;
    struct i4_mpi_message *unexpected, *last_unexpected;

    /* The wait or the probe under way; or while the rank polls, its last one. */
    struct i4_mpi_operation wait;
    const char *awaited; /* in the batch */
    size_t awaited_count;
    size_t missing; /* completions that the wait still needs */
    bool awaits_receive;
    struct i4_mpi_moment cause;
    bool is_in_poll; /* its event is the end of one poll */
    bool is_polling; /* it has done nothing but fail polls */
    uint64_t poll_start;
    struct i4_mpi_loose_end polled_for;
};

enum i4_mpi_alarm_kind {
    I4_MPI_ALARM_ENVELOPE,
    I4_MPI_ALARM_LAUNCH,
    I4_MPI_ALARM_ARRIVAL,
    I4_MPI_ALARM_RANK
};

struct i4_mpi_alarm {
    uint64_t time;
    uint64_t order; /* within one time: messages as they were queued, then ranks by number */
    enum i4_mpi_alarm_kind kind;
    void *subject;
};

struct i4_mpi_world {
    const struct i4_mpi_settings *settings;
    struct i4_mpi_result *result;
    struct i4_diagnostics *diagnostics;
    struct i4_error *error;
    bool has_failed;
    bool is_stopped;

    struct i4_processes *processes;
    struct i4_mpi_rank *ranks;
    uint32_t rank_count;
    uint32_t finalizing;
    double deadline;
    uint64_t output_size;
    uint64_t shown[2]; /* bytes of a prompt that were printed while rank 0 waited for input */

    uint64_t now;
    struct i4_mpi_alarm *alarms; /* a binary heap */
    size_t alarm_count;
    size_t alarm_capacity;
    uint64_t alarm_order;
    size_t pollers;      /* ranks that are polling */
    uint64_t idle_polls; /* in a row, while nothing else could happen */

    struct i4_transport *transport;
    struct i4_mpi_streams streams;
    uint64_t cycle;      /* its length */
    size_t in_transport; /* messages */
    uint64_t *link_free; /* for the formula: when each rank's link is free */

    struct i4_mpi_message *oldest, *newest;
    size_t message_count;
    uint64_t backlog; /* bytes */
    struct i4_mpi_map pairs;
    struct i4_mpi_message **last_unseen; /* for each pair */
    size_t pair_capacity;

    struct i4_mpi_map contexts;
    struct i4_mpi_context *context_list;
    size_t context_count;
    size_t context_capacity;

    size_t site_capacity;
    size_t traffic_capacity;
    size_t flight_capacity;
    size_t records;
    uint32_t warned_sites[I4_MPI_MAX_WARNINGS];
    size_t warnings;
};

/* ---- scheduler.c ---- */

bool i4_mpi_set_alarm(struct i4_mpi_world *world, uint64_t time, enum i4_mpi_alarm_kind kind,
                      void *subject);

/* Stops the run if it has been cancelled or has taken too long. `running` may be NULL. */
bool i4_mpi_check_host(struct i4_mpi_world *world, const struct i4_mpi_rank *running);
bool i4_mpi_check_time(struct i4_mpi_world *world, uint64_t time);

/* ---- ranks.c ---- */

/* Lets the process run until it has sent a new batch, or has ended. */
bool i4_mpi_resume(struct i4_mpi_world *world, struct i4_mpi_rank *rank);
bool i4_mpi_release_output(struct i4_mpi_world *world, struct i4_mpi_rank *rank);

/* Adds an event to the rank's next reply. */
bool i4_mpi_reply(struct i4_mpi_world *world, struct i4_mpi_rank *rank, struct i4_mpi_event event,
                  const void *payload);

/* ---- calls.c ---- */

/* Runs the rank until it has to wait, or its clock has moved. */
bool i4_mpi_step(struct i4_mpi_world *world, struct i4_mpi_rank *rank);

/* Tells a rank that something it may be waiting for has happened. */
bool i4_mpi_satisfy(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                    struct i4_mpi_moment cause);

/* ---- matching.c ---- */

bool i4_mpi_send(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                 const struct i4_mpi_call *call, const char *data);
bool i4_mpi_receive(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                    const struct i4_mpi_call *call);
bool i4_mpi_cancel(struct i4_mpi_world *world, struct i4_mpi_rank *rank, uint32_t request);

/* Answers the probe in rank->wait, if a message for it is there. */
bool i4_mpi_probe(struct i4_mpi_world *world, struct i4_mpi_rank *rank);

bool i4_mpi_announce(struct i4_mpi_world *world, struct i4_mpi_message *message);
bool i4_mpi_arrive(struct i4_mpi_world *world, struct i4_mpi_message *message);

static inline struct i4_mpi_operation *i4_mpi_operation(const struct i4_mpi_rank *rank,
                                                        uint32_t request)
{
    return request < rank->operation_count ? rank->operations[request] : NULL;
}

static inline struct i4_mpi_operation *i4_mpi_awaited(const struct i4_mpi_rank *rank, size_t index)
{
    uint32_t request;
    memcpy(&request, rank->awaited + index * sizeof request, sizeof request);
    return i4_mpi_operation(rank, request);
}

/* ---- delivery.c ---- */

bool i4_mpi_delivery_open(struct i4_mpi_world *world);
void i4_mpi_delivery_close(struct i4_mpi_world *world);

/* Sends the data at message->launch.time, which has not passed. */
bool i4_mpi_launch(struct i4_mpi_world *world, struct i4_mpi_message *message);

/* Runs the flit simulator up to the earliest alarm, and sets one for each message that arrives. */
bool i4_mpi_run_network(struct i4_mpi_world *world);

/* ---- collectives.c ---- */

bool i4_mpi_begin_collective(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                             const struct i4_mpi_call *call, const char *payload);
bool i4_mpi_plan(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                 const struct i4_mpi_call *call, const char *payload);

/* Reports a collective that only some of its ranks called: as a fault, if the run has halted. */
void i4_mpi_check_collectives(struct i4_mpi_world *world);
void i4_mpi_collectives_close(struct i4_mpi_world *world);

/* ---- record.c ---- */

bool i4_mpi_name_site(struct i4_mpi_world *world, struct i4_mpi_site site, uint32_t *number);

/* Moves the rank's clock on to `end`. */
bool i4_mpi_spend(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                  enum i4_mpi_activity activity, uint64_t end, struct i4_mpi_moment cause);

/* Counts the message, and sets its `pair`. */
bool i4_mpi_record_send(struct i4_mpi_world *world, struct i4_mpi_message *message);
bool i4_mpi_record_flight(struct i4_mpi_world *world, const struct i4_mpi_message *message);
bool i4_mpi_find_critical_path(struct i4_mpi_world *world, struct i4_mpi_moment end);

#define I4_MPI_NO_CAUSE ((struct i4_mpi_moment){I4_MPI_NO_RANK, 0})

/* ---- diagnosis.c ---- */

/* Records why the run is not a success; the first reason stays. With a rank, the message follows
 * "rank 3 ". */
void i4_mpi_blame(struct i4_mpi_world *world, enum i4_mpi_status status,
                  const struct i4_mpi_rank *rank, const char *format, ...) I4_PRINTF(4, 5);

/* The same, and stops the run. */
#define i4_mpi_stop(world, ...)                                                                    \
    (i4_mpi_blame(world, __VA_ARGS__), (world)->is_stopped = true, false)

/* For a failure of the host whose error has been set, and for lost memory. */
bool i4_mpi_fail(struct i4_mpi_world *world);
bool i4_mpi_fail_memory(struct i4_mpi_world *world);

/* For a batch that the runtime cannot have meant. */
bool i4_mpi_reject(struct i4_mpi_world *world, const struct i4_mpi_rank *rank);

/* One warning for each site. */
void i4_mpi_warn(struct i4_mpi_world *world, uint32_t site, const char *format, ...)
    I4_PRINTF(3, 4);

struct i4_mpi_loose_end i4_mpi_awaited_by(const struct i4_mpi_rank *rank);
bool i4_mpi_list_blocked(struct i4_mpi_world *world);
bool i4_mpi_list_unreceived(struct i4_mpi_world *world);

/* For a run that was cut short: many waiting messages may be why it did not end. */
void i4_mpi_warn_of_backlog(struct i4_mpi_world *world);

#endif
