/* Messages of any length through the flit simulator, for traces, collectives and MPI programs.
 *
 * A message waits in its sender's queue and goes as one packet or several. The caller sends
 * messages and asks for the next event, in any order:
 *
 *     i4_transport_send(transport, (struct i4_message){0, 5, .flits = 100, .cycle = 40}, &error);
 *     while (i4_transport_advance(transport, I4_NEVER, &event, &error) && event.kind)
 *         ...                       // SENT in cycle 139, and then DELIVERED
 *
 * Idle time costs nothing, and memory follows the messages under way. A message may overtake an
 * earlier one between the same two terminals. */
#ifndef I4_SIM_TRANSPORT_H
#define I4_SIM_TRANSPORT_H

#include "sim/run.h"

#define I4_NEVER UINT64_MAX

enum { I4_TRANSPORT_MAX_BUSY_CYCLES = 2 * I4_SIM_MAX_CYCLES };

struct i4_message {
    uint32_t source; /* terminals */
    uint32_t destination;
    uint32_t flits; /* at least 1 */
    uint64_t cycle; /* in which it joins the queue; one that has passed means now */
    uint64_t id;    /* the caller's own */
};

enum i4_transport_event_kind {
    I4_TRANSPORT_NONE,      /* the time is up, or no message is left */
    I4_TRANSPORT_SENT,      /* the last flit has left the sender */
    I4_TRANSPORT_DELIVERED, /* the last flit has arrived */
    I4_TRANSPORT_DEADLOCK,  /* these two end the run: see `outcome` */
    I4_TRANSPORT_INTERRUPTED,
};

struct i4_transport_event {
    enum i4_transport_event_kind kind;
    struct i4_message message;
    uint64_t cycle;
};

struct i4_transport {
    /* The caller may set these before the first message. */
    struct i4_monitor monitor;
    uint32_t packet; /* the longest packet, in flits; at first the model's */

    /* The caller may read these. */
    uint64_t now; /* the next cycle to run */
    struct i4_sim_outcome outcome;
    struct i4_fabric *fabric;

    struct i4_packet_tally *tally;
    struct i4_outbox *outboxes; /* for each terminal */
    uint64_t idle_cycles;       /* that the fabric's clock has skipped */
    uint64_t last_arrival;

    struct i4_queued_message *queued; /* a ring; message number n is at n % capacity */
    size_t queued_capacity;
    uint32_t oldest; /* the numbers in the ring are from this up to `next_number` */
    uint32_t next_number;

    struct i4_future_message *future; /* a binary heap, the earliest first */
    size_t future_count;
    size_t future_capacity;
    uint64_t future_order;

    struct i4_transport_event *events; /* of the last cycle */
    size_t event_count;
    size_t event_capacity;
    size_t events_taken;
};

/* Returns NULL and fills *error on failure. The model must outlast the transport. */
struct i4_transport *i4_transport_new(const struct i4_model *model, struct i4_error *error);
void i4_transport_free(struct i4_transport *transport);

/* Fails if memory runs out, the packets do not fit the buffers, or crossbar:PxB lacks an end. */
bool i4_transport_send(struct i4_transport *transport, struct i4_message message,
                       struct i4_error *error);

/* Gives the next event of the cycles before `until`. If there is none, the clock stands at `until`
 * (with I4_NEVER, after the last event). Fails if memory runs out, or after
 * I4_TRANSPORT_MAX_BUSY_CYCLES cycles with flits in the network. */
bool i4_transport_advance(struct i4_transport *transport, uint64_t until,
                          struct i4_transport_event *event, struct i4_error *error);

/* The measurements so far; `cycles` is that of the last arrival. The caller takes over the list of
 * deadlocked channels. */
struct i4_sim_outcome i4_transport_take_outcome(struct i4_transport *transport);

/* The flits from a terminal that have arrived. */
uint64_t i4_transport_delivered(const struct i4_transport *transport, uint32_t terminal);

/* ---- For a caller that extrapolates steady streams, instead of simulating every flit ---- */

/* The flits that have yet to leave, of the message that a terminal is sending; or 0. */
uint32_t i4_transport_unsent(const struct i4_transport *transport, uint32_t terminal);

/* Moves the clock on while every flit stays where it is, and gives the cycles skipped. It stops
 * short of the next message that is due. */
uint64_t i4_transport_skip(struct i4_transport *transport, uint64_t cycles);

/* Takes flits off the message that a terminal is sending. At least one must stay unsent. */
void i4_transport_shorten(struct i4_transport *transport, uint32_t terminal, uint32_t flits);

#endif
