#include "sim/recorder.h"

#include <stdlib.h>

#include "base/array.h"

static void count_flit(void *context, const struct i4_flit_move *move)
{
    const struct i4_recorder *recorder = context;
    const uint32_t channel = move->to >> recorder->model->lane_bits;
    if (move->departure >= recorder->first_cycle)
        recorder->flits[channel]++;
}

static void log_packet(void *context, const struct i4_packet *packet, uint64_t created,
                       uint32_t latency)
{
    struct i4_recorder *recorder = context;
    if (recorder->packet_count == I4_RECORDER_MAX_PACKETS)
        recorder->unlogged++;
    else if (I4_RESERVE(recorder->packets, recorder->packet_capacity, recorder->packet_count + 1))
        recorder->packets[recorder->packet_count++] = (struct i4_packet_record){
            created,      latency,        packet->source,  packet->destination,
            packet->hops, packet->length, packet->detoured};
    else
        recorder->failed = true;
}

bool i4_recorder_open(struct i4_recorder *recorder, bool counts_links, struct i4_watcher *watcher,
                      struct i4_error *error)
{
    *watcher = (struct i4_watcher){recorder, counts_links ? count_flit : NULL,
                                   recorder->logs_packets ? log_packet : NULL};
    if (counts_links)
        recorder->flits = calloc(i4_wiring_channels(&recorder->model->wiring), sizeof(uint64_t));
    return !counts_links || recorder->flits || i4_fail_memory(error);
}

void i4_recorder_close(struct i4_recorder *recorder)
{
    free(recorder->flits);
    free(recorder->packets);
}
