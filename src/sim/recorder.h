/* Where the traffic of one run went: the flits on each link, and each packet. */
#ifndef I4_SIM_RECORDER_H
#define I4_SIM_RECORDER_H

#include "sim/fabric.h"

enum { I4_RECORDER_MAX_PACKETS = 1 << 22 };

struct i4_packet_record {
    uint64_t created; /* cycles */
    uint32_t latency;
    uint32_t source; /* terminals */
    uint32_t destination;
    uint32_t hops;
    uint16_t flits;
    bool detoured;
};

struct i4_recorder {
    const struct i4_model *model;
    uint32_t first_cycle; /* the flits of earlier ones are not counted */
    uint64_t *flits;      /* by channel, or NULL if they are not counted */

    bool logs_packets;
    struct i4_packet_record *packets; /* in the order of their arrival */
    size_t packet_count;
    size_t packet_capacity;
    uint64_t unlogged; /* past the limit */
    bool failed;       /* memory ran out */
};

/* The caller sets `model`, `first_cycle` and `logs_packets`, and zeroes the rest. The recorder is
 * to be closed either way. */
bool i4_recorder_open(struct i4_recorder *recorder, bool counts_links, struct i4_watcher *watcher,
                      struct i4_error *error);
void i4_recorder_close(struct i4_recorder *recorder);

#endif
