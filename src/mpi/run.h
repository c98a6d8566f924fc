/* One run of an MPI program on a simulated machine: its settings and its results. Times are in
 * picoseconds. The ranks are the user's native code, and nothing confines them. */
#ifndef I4_MPI_RUN_H
#define I4_MPI_RUN_H

#include "base/diagnostics.h"
#include "host/processes.h"
#include "mpi/protocol.h"
#include "sim/model.h"
#include "sim/schedule.h"

enum {
    I4_MPI_MAX_RANKS = 4096,
    I4_MPI_MAX_OUTPUT = 64 << 20,    /* bytes, on both streams together */
    I4_MPI_MAX_UNRECEIVED = 1 << 21, /* messages at one time */
    I4_MPI_MAX_BACKLOG = 1 << 30,    /* bytes of eager messages at one time */
    I4_MPI_MAX_RECORDS = 1 << 21,    /* spans and messages that are kept */
    I4_MPI_MAX_WARNINGS = 20,
    I4_MPI_NO_RANK = -1,
};

struct i4_mpi_settings {
    const char *program;
    const char *const *arguments; /* from its name on, ended by NULL */

    const struct i4_job *job;
    const struct i4_model *model; /* NULL for the formula */
    bool is_exact;                /* every flit of a long message is simulated */
    enum i4_algorithm algorithm;
    uint64_t startup;
    uint64_t hop_time;
    double bandwidth; /* bytes a second */
    uint32_t flit_bytes;
    uint64_t eager_limit;
    uint64_t flops;
    uint64_t cpu_scale; /* time for each microsecond of the host's CPU; 0 to use declared work */
    uint64_t seed;

    uint64_t max_time;
    uint64_t max_polls;
    double timeout; /* real seconds, or 0 */

    /* Optional: is given the output as it comes. False stops the run. */
    bool (*print)(void *context, enum i4_process_stream stream, const char *bytes, size_t size);
    void *context;
};

/* A line of the program that makes an MPI call. Site 0 is the start of the program. */
struct i4_mpi_site {
    const char *call;
    const char *file; /* "" if it is not known */
    uint32_t line;
};

enum i4_mpi_activity {
    I4_MPI_COMPUTING,
    I4_MPI_SENDING,
    I4_MPI_WAITING,
    I4_MPI_ACTIVITIES,
    I4_MPI_IN_NETWORK = I4_MPI_ACTIVITIES, /* only on the critical path */
};

/* A rank at a time. */
struct i4_mpi_moment {
    int32_t rank; /* or I4_MPI_NO_RANK */
    uint64_t time;
};

/* A rank's spans follow each other without gaps. */
struct i4_mpi_span {
    uint64_t start;
    uint64_t end;
    struct i4_mpi_moment cause; /* of the end of a wait: where the awaited message set out */
    uint32_t site;
    enum i4_mpi_activity activity;
};

struct i4_mpi_flight {
    uint64_t departure;
    uint64_t arrival;
    uint64_t bytes;
    int32_t from;
    int32_t to;
    int32_t tag; /* I4_MPI_ANY in a collective */
};

struct i4_mpi_leg {
    struct i4_mpi_moment from;
    struct i4_mpi_moment to;
    enum i4_mpi_activity activity;
};

struct i4_mpi_traffic {
    int32_t from;
    int32_t to;
    uint64_t messages;
    uint64_t bytes;
};

/* A call in which a rank is stuck, or a message that nobody received. */
struct i4_mpi_loose_end {
    int32_t rank;
    int32_t peer; /* or I4_MPI_NO_RANK for any, or none */
    int32_t tag;  /* I4_MPI_ANY for any, or none */
    uint32_t site;
    uint64_t bytes;
    bool is_send;
    bool is_collective;
};

struct i4_mpi_rank_result {
    uint64_t times[I4_MPI_ACTIVITIES];
    uint64_t messages; /* sent */
    uint64_t bytes;
    struct i4_mpi_span *spans;
    size_t span_count;
    size_t span_capacity;
};

enum i4_mpi_status {
    I4_MPI_HALTED,
    I4_MPI_DEADLOCK,
    I4_MPI_FAULT,
    I4_MPI_LIMIT,
    I4_MPI_INTERRUPTED,
};

struct i4_mpi_result {
    enum i4_mpi_status status;
    struct i4_text message; /* why the run did not halt */
    int32_t culprit;        /* the rank that the message is about, or I4_MPI_NO_RANK */
    uint32_t culprit_site;

    struct i4_text streams[2];
    uint64_t time;
    uint32_t rank_count;
    struct i4_mpi_rank_result *ranks;
    struct i4_mpi_site *sites;
    size_t site_count;

    struct i4_mpi_traffic *traffic; /* each pair that talked, in no order */
    size_t traffic_count;
    struct i4_mpi_loose_end *blocked; /* by rank, if the ranks were stuck */
    size_t blocked_count;
    struct i4_mpi_loose_end *unreceived; /* in the order of sending */
    size_t unreceived_count;

    /* Spans and flights stop at I4_MPI_MAX_RECORDS, and there is then no critical path. */
    bool is_record_full;
    struct i4_mpi_flight *flights;
    size_t flight_count;
    struct i4_mpi_leg *path; /* from the end back to the start */
    size_t leg_count;

    struct i4_arena arena;
};

/* Fails only if the host does; what the program does wrong is in the result, and in warnings. The
 * result is to be freed either way. No process is left when this returns. */
bool i4_mpi_run(const struct i4_mpi_settings *settings, struct i4_mpi_result *result,
                struct i4_diagnostics *diagnostics, struct i4_error *error);
void i4_mpi_result_free(struct i4_mpi_result *result);

static inline double i4_mpi_seconds(uint64_t time)
{
    return (double)time / (double)I4_MPI_SECOND;
}

#endif
