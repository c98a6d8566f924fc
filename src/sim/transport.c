#include "sim/transport.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"

/* Messages are numbered as they join a queue, so the number, which is the tag of their packets,
 * also tells their age. */
struct i4_queued_message {
    struct i4_message message;
    uint32_t next;    /* in its outbox */
    uint32_t unsent;  /* flits */
    uint32_t missing; /* flits that have not arrived */
};

struct i4_future_message {
    struct i4_message message;
    uint64_t order; /* among those of one cycle */
};

struct i4_outbox {
    uint32_t first;
    uint32_t last;
    uint32_t leaving; /* the message whose last packet is setting out */
    double free_from; /* the cycle in which a slow interface can start another packet */
    uint64_t delivered;
};

static struct i4_queued_message *queued(const struct i4_transport *transport, uint32_t number)
{
    return &transport->queued[number & (transport->queued_capacity - 1)];
}

static void add_event(struct i4_transport *transport, enum i4_transport_event_kind kind,
                      uint32_t number, uint64_t cycle)
{
    if (I4_RESERVE(transport->events, transport->event_capacity, transport->event_count + 1))
        transport->events[transport->event_count++] =
            (struct i4_transport_event){kind, queued(transport, number)->message, cycle};
    else
        transport->fabric->failed = true;
}

/* ---- The fabric's workload ---- */

static bool take(void *context, uint32_t terminal, uint32_t now, struct i4_packet *packet,
                 uint32_t *again)
{
    struct i4_transport *transport = context;
    struct i4_outbox *outbox = &transport->outboxes[terminal];
    const uint64_t cycle = transport->idle_cycles + now;
    if (outbox->leaving != I4_SIM_NONE)
        add_event(transport, I4_TRANSPORT_SENT, outbox->leaving, cycle);
    outbox->leaving = I4_SIM_NONE;
    if (outbox->first == I4_SIM_NONE)
        return false;
    if (outbox->free_from > (double)cycle) {
        *again = now + (uint32_t)ceil(outbox->free_from - (double)cycle);
        return false;
    }
    struct i4_queued_message *first = queued(transport, outbox->first);
    packet->tag = outbox->first;
    packet->destination = first->message.destination;
    packet->length = (uint16_t)I4_MIN(first->unsent, transport->packet);
    const double rate = transport->fabric->model->settings.interface_rate;
    if (rate > 0)
        outbox->free_from = fmax(outbox->free_from, (double)cycle - 1) + packet->length / rate;
    first->unsent -= packet->length;
    if (first->unsent == 0) {
        outbox->leaving = outbox->first;
        outbox->first = first->next;
    }
    return true;
}

static void deliver(void *context, const struct i4_packet *packet, uint32_t now, bool is_tail)
{
    struct i4_transport *transport = context;
    struct i4_queued_message *whole = queued(transport, packet->tag);
    const uint64_t cycle = transport->idle_cycles + now;
    transport->outboxes[packet->source].delivered++;
    transport->last_arrival = cycle;
    const struct i4_watcher *watcher = &transport->monitor.watcher;
    const uint32_t latency = (uint32_t)(cycle - whole->message.cycle);
    if (is_tail)
        i4_tally_add(transport->tally, packet, latency);
    if (is_tail && watcher->arrive)
        watcher->arrive(watcher->context, packet, whole->message.cycle, latency);
    if (--whole->missing > 0)
        return;
    add_event(transport, I4_TRANSPORT_DELIVERED, packet->tag, cycle);
    while (transport->oldest != transport->next_number &&
           queued(transport, transport->oldest)->missing == 0)
        transport->oldest++;
}

struct i4_transport *i4_transport_new(const struct i4_model *model, struct i4_error *error)
{
    if (model->settings.switching == I4_SWITCHING_DROP) {
        (void)i4_fail(error, "drop switching loses packets, so it is only for a steady --load");
        return NULL;
    }
    struct i4_transport *transport = calloc(1, sizeof *transport);
    if (transport) {
        transport->packet = model->settings.packet;
        transport->fabric =
            i4_fabric_new(model, (struct i4_workload){transport, take, deliver}, error);
        transport->tally = calloc(1, sizeof *transport->tally);
        transport->outboxes = calloc(model->wiring.terminals, sizeof *transport->outboxes);
    }
    if (!transport || !transport->fabric || !transport->tally || !transport->outboxes) {
        i4_transport_free(transport);
        (void)i4_fail_memory(error);
        return NULL;
    }
    for (uint32_t i = 0; i < model->wiring.terminals; i++)
        transport->outboxes[i].first = transport->outboxes[i].leaving = I4_SIM_NONE;
    return transport;
}

void i4_transport_free(struct i4_transport *transport)
{
    if (!transport)
        return;
    i4_fabric_free(transport->fabric);
    free(transport->outcome.deadlock.channels);
    free(transport->tally);
    free(transport->outboxes);
    free(transport->queued);
    free(transport->future);
    free(transport->events);
    free(transport);
}

/* ---- Sending ---- */

static bool grow_ring(struct i4_transport *transport)
{
    const size_t capacity = I4_MAX(2 * transport->queued_capacity, 64);
    struct i4_queued_message *ring = calloc(capacity, sizeof *ring);
    if (!ring)
        return false;
    for (uint32_t number = transport->oldest; number != transport->next_number; number++)
        ring[number & (capacity - 1)] = *queued(transport, number);
    free(transport->queued);
    transport->queued = ring;
    transport->queued_capacity = capacity;
    return true;
}

static bool enqueue(struct i4_transport *transport, struct i4_message message,
                    struct i4_error *error)
{
    if (transport->oldest == transport->next_number)
        transport->oldest = transport->next_number = 0;
    if (transport->next_number == I4_SIM_NONE)
        return i4_fail(error, "the run passed the limit of %u messages", I4_SIM_NONE);
    if (transport->next_number - transport->oldest == transport->queued_capacity &&
        !grow_ring(transport))
        return i4_fail_memory(error);
    const uint32_t number = transport->next_number++;
    struct i4_outbox *outbox = &transport->outboxes[message.source];
    message.cycle = transport->now;
    *queued(transport, number) =
        (struct i4_queued_message){message, I4_SIM_NONE, message.flits, message.flits};
    *(outbox->first == I4_SIM_NONE ? &outbox->first : &queued(transport, outbox->last)->next) =
        number;
    outbox->last = number;
    i4_fabric_wake(transport->fabric, message.source, transport->fabric->now);
    return true;
}

static bool is_earlier(const struct i4_future_message *a, const struct i4_future_message *b)
{
    return a->message.cycle != b->message.cycle ? a->message.cycle < b->message.cycle
                                                : a->order < b->order;
}

bool i4_transport_send(struct i4_transport *transport, struct i4_message message,
                       struct i4_error *error)
{
    const struct i4_model *model = transport->fabric->model;
    if (!i4_network_check_pair(model->wiring.network, message.source, message.destination, error) ||
        !i4_model_check_packet(model, I4_MIN(message.flits, transport->packet), error))
        return false;
    if (message.cycle <= transport->now)
        return enqueue(transport, message, error);
    if (!I4_RESERVE(transport->future, transport->future_capacity, transport->future_count + 1))
        return i4_fail_memory(error);
    const struct i4_future_message item = {message, transport->future_order++};
    size_t at = transport->future_count++;
    for (; at > 0 && is_earlier(&item, &transport->future[(at - 1) / 2]); at = (at - 1) / 2)
        transport->future[at] = transport->future[(at - 1) / 2];
    transport->future[at] = item;
    return true;
}

static struct i4_message pop_future(struct i4_transport *transport)
{
    struct i4_future_message *heap = transport->future;
    const struct i4_message earliest = heap[0].message;
    const size_t count = --transport->future_count;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_earlier(&heap[child + 1], &heap[child]);
        if (!is_earlier(&heap[child], &heap[count]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return earliest;
}

/* ---- Time ---- */

static uint64_t next_due(const struct i4_transport *transport)
{
    return transport->future_count ? transport->future[0].message.cycle : I4_NEVER;
}

/* Runs one cycle, or skips the idle ones before `until`. */
static bool step(struct i4_transport *transport, uint64_t until, struct i4_error *error)
{
    struct i4_fabric *fabric = transport->fabric;
    if (transport->oldest == transport->next_number && i4_fabric_is_still(fabric))
        transport->idle_cycles = I4_MIN(until, next_due(transport)) - fabric->now;
    else if (fabric->now > I4_TRANSPORT_MAX_BUSY_CYCLES)
        return i4_fail(error, "the run passed the limit of %d cycles",
                       I4_TRANSPORT_MAX_BUSY_CYCLES);
    else if (!i4_run_until(fabric, fabric->now + 1, &transport->monitor, &transport->outcome,
                           error))
        return false;
    transport->now = transport->idle_cycles + fabric->now;
    while (next_due(transport) <= transport->now)
        if (!enqueue(transport, pop_future(transport), error))
            return false;
    return true;
}

bool i4_transport_advance(struct i4_transport *transport, uint64_t until,
                          struct i4_transport_event *event, struct i4_error *error)
{
    while (transport->events_taken == transport->event_count) {
        const bool is_empty = transport->oldest == transport->next_number &&
                              I4_MIN(until, next_due(transport)) == I4_NEVER;
        *event = (struct i4_transport_event){.cycle = transport->now};
        if (i4_outcome_is_cut_short(&transport->outcome))
            event->kind =
                transport->outcome.interrupted ? I4_TRANSPORT_INTERRUPTED : I4_TRANSPORT_DEADLOCK;
        if (event->kind != I4_TRANSPORT_NONE || transport->now >= until || is_empty)
            return true;
        transport->events_taken = transport->event_count = 0;
        if (!step(transport, until, error))
            return false;
    }
    *event = transport->events[transport->events_taken++];
    return true;
}

struct i4_sim_outcome i4_transport_take_outcome(struct i4_transport *transport)
{
    struct i4_sim_outcome outcome = transport->outcome;
    i4_tally_report(transport->tally, &outcome);
    outcome.cycles = i4_outcome_is_cut_short(&outcome) ? transport->now : transport->last_arrival;
    transport->outcome.deadlock.channels = NULL;
    return outcome;
}

uint64_t i4_transport_delivered(const struct i4_transport *transport, uint32_t terminal)
{
    return transport->outboxes[terminal].delivered;
}

/* ---- Skipping ---- */

uint32_t i4_transport_unsent(const struct i4_transport *transport, uint32_t terminal)
{
    const uint32_t first = transport->outboxes[terminal].first;
    return first == I4_SIM_NONE ? 0 : queued(transport, first)->unsent;
}

uint64_t i4_transport_skip(struct i4_transport *transport, uint64_t cycles)
{
    cycles = I4_MIN(cycles, next_due(transport) - 1 - transport->now);
    transport->idle_cycles += cycles;
    transport->now += cycles;
    for (uint32_t i = 0; i < transport->fabric->model->wiring.terminals; i++)
        transport->outboxes[i].free_from += (double)cycles;
    return cycles;
}

void i4_transport_shorten(struct i4_transport *transport, uint32_t terminal, uint32_t flits)
{
    struct i4_queued_message *message = queued(transport, transport->outboxes[terminal].first);
    message->unsent -= flits;
    message->missing -= flits;
}
