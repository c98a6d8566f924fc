/* What is measured of the packets that arrive. */
#ifndef I4_SIM_TALLY_H
#define I4_SIM_TALLY_H

#include "base/error.h"
#include "sim/channel.h"
#include "sim/deadlock.h"

enum { I4_HISTOGRAM_BINS = 60 };

/* Bin i counts the latencies from i × width on. The last has all the longer ones too, which are at
 * most 0.1% of the packets. */
struct i4_histogram {
    uint32_t width;
    uint32_t bins;
    uint64_t counts[2][I4_HISTOGRAM_BINS]; /* of minimal and of detoured packets */
};

/* The result of a run. Loads are flits a cycle for each terminal that sends. What could not be
 * measured, such as the latency of no packets, is NaN. */
struct i4_sim_outcome {
    double offered;
    double generated;
    double accepted;
    double accepted_ci; /* half the width of a 95% confidence interval */
    double accepted_min;
    double latency;
    double latency_ci;
    double latency_p99;
    double latency_max;
    double latency_minimal; /* the mean of the packets that took no detour */
    double latency_detoured;
    double latency_rise; /* from the first half of the measurement to the second */
    double hops;
    double detoured;
    uint64_t packets;
    uint64_t flit_hops; /* over the whole run, the warm-up included */
    uint64_t global_flits;
    uint64_t cycles;  /* that were run */
    uint32_t starved; /* terminals */
    bool saturated;
    bool interrupted;
    struct i4_histogram histogram;
    struct i4_deadlock deadlock; /* the caller frees its `channels` */
};

enum {
    I4_TALLY_EXACT_BITS = 11, /* longer latencies are rounded up, by under 0.1% */
    I4_TALLY_BINS = (34 - I4_TALLY_EXACT_BITS) << (I4_TALLY_EXACT_BITS - 1),
};

/* A zeroed tally is empty. It is too large for the stack. */
struct i4_packet_tally {
    uint64_t packets;
    uint64_t hops;
    uint64_t detoured;
    uint64_t global_flits;
    double latency;
    double detoured_latency;
    uint32_t longest;
    uint64_t bins[I4_TALLY_BINS][2]; /* minimal, detoured */
};

void i4_tally_add(struct i4_packet_tally *tally, const struct i4_packet *packet, uint32_t latency);

/* Fills in the latencies (but not their interval), the hops, the detours and the counts. */
void i4_tally_report(const struct i4_packet_tally *tally, struct i4_sim_outcome *result);

#endif
