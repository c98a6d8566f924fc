/* Skips the middle of long messages in the flit simulator, while they flow at steady rates. */
#ifndef I4_MPI_STREAMS_H
#define I4_MPI_STREAMS_H

#include "sim/job.h"
#include "sim/transport.h"

struct i4_mpi_streams {
    struct i4_transport *transport;
    const struct i4_job *job;
    struct i4_mpi_stream *streams; /* for each rank */
    uint64_t period;               /* the cycles of one packet and one round trip of a credit */
    uint64_t window;               /* the shortest measurement, in cycles */
    bool is_measuring;
    uint64_t start;   /* of the measurement */
    uint64_t skipped; /* cycles since then */
    uint64_t next_look;
};

/* False if memory has run out. It is to be closed either way. */
bool i4_mpi_streams_open(struct i4_mpi_streams *streams, struct i4_transport *transport,
                         const struct i4_job *job);
void i4_mpi_streams_close(struct i4_mpi_streams *streams);

/* Lengthens the window, so that a short message on such a route arrives before any jump. */
void i4_mpi_streams_allow_for(struct i4_mpi_streams *streams, uint32_t hops);

/* Forgets the rates, because a message has started or ended. */
void i4_mpi_streams_restart(struct i4_mpi_streams *streams);

/* Skips what it can before cycle `goal`, and gives the cycle at which to call it again. */
uint64_t i4_mpi_streams_skip(struct i4_mpi_streams *streams, uint64_t goal);

#endif
