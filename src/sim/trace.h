/* Traces: lists of packets, as rows of "cycle,source,destination,flits". */
#ifndef I4_SIM_TRACE_H
#define I4_SIM_TRACE_H

#include "base/diagnostics.h"
#include "sim/job.h"
#include "sim/run.h"

enum { I4_TRACE_MAX_PACKETS = 1 << 22 };

struct i4_trace_packet {
    uint32_t source;
    uint32_t destination;
    uint32_t flits;
    uint32_t cycle; /* of its creation */
};

/* A zeroed trace is empty. Sources and destinations are ranks. */
struct i4_trace {
    struct i4_trace_packet *packets; /* by cycle; those of one cycle as they were listed */
    size_t count;
    size_t capacity;
    uint32_t longest; /* flits */
};

/* Reads a file's bytes, as any table is read, into an empty trace, which is to be freed either way.
 * A header may name the columns, in any order. */
bool i4_trace_parse(struct i4_trace *trace, const char *name, const struct i4_text *contents,
                    uint32_t ranks, struct i4_diagnostics *diagnostics, struct i4_error *error);
void i4_trace_free(struct i4_trace *trace);

/* A hash of the packets, by which two traces can be told apart. */
uint64_t i4_trace_digest(const struct i4_trace *trace);

/* Runs until every packet has come. The load offered is over the cycles up to the last creation,
 * and the load accepted over those up to the last arrival. */
bool i4_trace_run(const struct i4_model *model, const struct i4_trace *trace,
                  const struct i4_job *job, const struct i4_monitor *monitor,
                  struct i4_sim_outcome *outcome, struct i4_error *error);

#endif
