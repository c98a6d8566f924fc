/* The routers and links of one run, cycle by cycle. A cycle has these stages:
 *
 *     1. credits and flits that are due arrive            crossing.c, from the calendar
 *     2. terminals with an alarm start a packet           terminals.c
 *     3. new heads are routed, and ask for a lane         heads.c      ┐ once for each
 *     4. one flit crosses from each input to each output  crossing.c   │ round of the
 *     5. tails free their lanes                           heads.c      ┘ speedup
 *     6. flits reach their terminals                      terminals.c
 *
 * Nothing is scanned: a lane is looked at only when a flit, a credit or a free lane that it waited
 * for has come. For example, a flit that crosses in cycle 10, with delays of 1, puts its credit in
 * the calendar for cycle 11 and its own arrival for cycle 12. Only that arrival puts the next lane
 * on the list of `heads` or of `movers`. */
#ifndef I4_SIM_FABRIC_H
#define I4_SIM_FABRIC_H

#include "sim/calendar.h"
#include "sim/model.h"

/* Where packets come from and go to. */
struct i4_workload {
    void *context;

    /* Asked when a terminal is free to send. Either fills in the packet's destination, tag
     * and length and gives true, or sets *again to the cycle in which to ask next
     * (I4_SIM_NONE: not before i4_fabric_wake). */
    bool (*take)(void *context, uint32_t terminal, uint32_t now, struct i4_packet *packet,
                 uint32_t *again);

    /* Told of each flit that reaches its terminal. */
    void (*deliver)(void *context, const struct i4_packet *packet, uint32_t now, bool is_tail);
};

/* A flit crossing a router, or leaving its terminal's queue. */
struct i4_flit_move {
    uint32_t cycle;
    uint32_t departure;     /* on the next channel: later, if speedup has made a queue there */
    uint32_t packet_number; /* used again once the packet has arrived */
    const struct i4_packet *packet;
    uint32_t flit; /* from 0 */
    uint32_t from; /* lanes */
    uint32_t to;
};

/* Either function may be NULL. `arrive` is told of each packet that is measured. */
struct i4_watcher {
    void *context;
    void (*see)(void *context, const struct i4_flit_move *move);
    void (*arrive)(void *context, const struct i4_packet *packet, uint64_t created,
                   uint32_t latency);
};

struct i4_list {
    uint32_t *items;
    size_t count;
};

/* What the head in a lane asks for. */
struct i4_output_request {
    struct i4_hop hop;
    uint32_t tag; /* the packet's, if age counts */
    uint32_t next_waiter;
};

struct i4_fabric {
    const struct i4_model *model;
    struct i4_workload workload;
    struct i4_token *token;    /* on a token ring */
    struct i4_watcher watcher; /* optional; may be set before a run */
    uint32_t now;              /* the next cycle to run */
    uint64_t flit_hops;
    uint32_t packets_under_way;

    struct i4_channels channels;
    struct i4_calendar calendar;
    struct i4_packet *packets;
    size_t packet_count;
    size_t packet_capacity;
    uint32_t unused_packet;
    uint32_t round;
    struct i4_output_request *requests; /* for each lane; kept only while it waits */
    struct i4_hop *hops;                /* for each of the heads */
    uint32_t *alarms;                   /* for each terminal, the cycle that it sleeps until */
    struct i4_round_trip *trips;        /* for each link, if the rule delays credits */
    struct i4_list heads;               /* lanes whose first packet is to be routed */
    struct i4_list movers;              /* lanes with a flit to send, longest unserved first */
    struct i4_list served, ended;       /* in this round: lanes with more to send, and with none */
    struct i4_list contested;           /* lanes given up in the last round, which have waiters */
    bool failed;
};

/* Returns NULL and fills *error on failure. The model must outlast the fabric. */
struct i4_fabric *i4_fabric_new(const struct i4_model *model, struct i4_workload workload,
                                struct i4_error *error);
void i4_fabric_free(struct i4_fabric *fabric);

/* Has the workload asked for this terminal in a cycle that has not yet begun, unless the terminal
 * is sending or has an alarm already. */
void i4_fabric_wake(struct i4_fabric *fabric, uint32_t terminal, uint32_t cycle);

/* Runs the cycles before `until`. Fails only if memory runs out. */
bool i4_fabric_run(struct i4_fabric *fabric, uint32_t until, struct i4_error *error);

/* Whether nothing more will happen unless a terminal is woken. */
bool i4_fabric_is_still(const struct i4_fabric *fabric);

#endif
