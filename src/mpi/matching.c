/* Which message goes to which receive.
 *
 * Each rank has two queues: receives that have no message yet, and messages that no receive has
 * asked for. A newcomer to either takes the oldest match from the other.
 *
 * An eager message sets out at once, and its receiver sees it when it has arrived. Any other is
 * announced at once, but sets out only when a receive has matched it. The network may let a message
 * overtake another, which MPI forbids; so the receiver sees a sender's messages in the order of
 * sending, and a message that is early waits behind the one before it. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "mpi/world.h"

static bool is_eager(const struct i4_mpi_message *message)
{
    return message->call.flags & I4_MPI_EAGER;
}

static bool matches(const struct i4_mpi_call *receive, const struct i4_mpi_message *message)
{
    return receive->context == message->call.context &&
           (receive->peer == I4_MPI_ANY || receive->peer == message->from) &&
           (receive->tag == I4_MPI_ANY || receive->tag == message->call.tag);
}

static struct i4_mpi_event describe(const struct i4_mpi_message *message, uint32_t request)
{
    const struct i4_mpi_call *send = &message->call;
    return (struct i4_mpi_event){0, send->size, request, send->source, send->tag, send->type, 0};
}

/* ---- Operations ---- */

static struct i4_mpi_operation *begin(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                                      const struct i4_mpi_call *call)
{
    if (i4_mpi_operation(rank, call->request)) {
        i4_mpi_reject(world, rank);
        return NULL;
    }
    struct i4_mpi_operation *operation = malloc(sizeof *operation);
    if (!operation || !I4_RESERVE(rank->operations, rank->operation_capacity, call->request + 1)) {
        free(operation);
        i4_mpi_fail_memory(world);
        return NULL;
    }
    while (rank->operation_count <= call->request)
        rank->operations[rank->operation_count++] = NULL;
    *operation = (struct i4_mpi_operation){.call = *call, rank->site, rank->clock};
    return rank->operations[call->request] = operation;
}

static bool complete(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                     struct i4_mpi_event event, const char *data, struct i4_mpi_moment cause)
{
    const bool is_awaited = rank->operations[event.request]->is_awaited;
    free(rank->operations[event.request]);
    rank->operations[event.request] = NULL;
    return i4_mpi_reply(world, rank, event, data) &&
           (!is_awaited || i4_mpi_satisfy(world, rank, cause));
}

static void unpost(struct i4_mpi_rank *rank, struct i4_mpi_operation *receive,
                   struct i4_mpi_operation *before)
{
    *(before ? &before->next : &rank->posted) = receive->next;
    if (rank->last_posted == receive)
        rank->last_posted = before;
    receive->is_posted = false;
}

bool i4_mpi_cancel(struct i4_mpi_world *world, struct i4_mpi_rank *rank, uint32_t request)
{
    struct i4_mpi_operation *receive = i4_mpi_operation(rank, request);
    if (!receive || !receive->is_posted)
        return true;
    struct i4_mpi_operation *before = NULL;
    for (struct i4_mpi_operation *other = rank->posted; other != receive; other = other->next)
        before = other;
    unpost(rank, receive, before);
    return complete(world, rank, (struct i4_mpi_event){.request = request, .is_cancelled = true},
                    NULL, I4_MPI_NO_CAUSE);
}

/* ---- Messages ---- */

static void destroy(struct i4_mpi_world *world, struct i4_mpi_message *message)
{
    *(message->older ? &message->older->newer : &world->oldest) = message->newer;
    *(message->newer ? &message->newer->older : &world->newest) = message->older;
    world->message_count--;
    world->backlog -= is_eager(message) ? message->call.size : 0;
    free(message);
}

static bool deliver(struct i4_mpi_world *world, struct i4_mpi_message *message)
{
    struct i4_mpi_event received = describe(message, message->receive->call.request);
    received.size = received.bytes;
    const struct i4_mpi_event sent = {.request = message->call.request};
    const bool done = complete(world, &world->ranks[message->call.peer], received, message->data,
                               message->launch) &&
                      (is_eager(message) ||
                       complete(world, &world->ranks[message->from], sent, NULL, message->launch));
    destroy(world, message);
    return done;
}

static bool match(struct i4_mpi_world *world, struct i4_mpi_message *message,
                  struct i4_mpi_operation *receive)
{
    message->receive = receive;
    if (is_eager(message))
        return deliver(world, message);
    const bool receiver_was_late = receive->start > message->ready;
    message->launch = (struct i4_mpi_moment){receiver_was_late ? message->call.peer : message->from,
                                             receiver_was_late ? receive->start : message->ready};
    return i4_mpi_launch(world, message);
}

static bool answer_probe(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                         const struct i4_mpi_message *message)
{
    return i4_mpi_reply(world, rank, describe(message, I4_MPI_ANSWER), NULL) &&
           i4_mpi_satisfy(world, rank, (struct i4_mpi_moment){message->from, message->ready});
}

bool i4_mpi_probe(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    for (const struct i4_mpi_message *message = rank->unexpected; message;
         message = message->next_unexpected)
        if (matches(&rank->wait.call, message))
            return answer_probe(world, rank, message);
    return true;
}

static bool show_to_receiver(struct i4_mpi_world *world, struct i4_mpi_message *message)
{
    struct i4_mpi_rank *rank = &world->ranks[message->call.peer];
    struct i4_mpi_operation *before = NULL;
    for (struct i4_mpi_operation *receive = rank->posted; receive; receive = receive->next) {
        if (matches(&receive->call, message)) {
            unpost(rank, receive, before);
            return match(world, message, receive);
        }
        before = receive;
    }
    *(rank->unexpected ? &rank->last_unexpected->next_unexpected : &rank->unexpected) = message;
    rank->last_unexpected = message;
    const bool is_probing = rank->missing > 0 && rank->wait.call.kind == I4_MPI_CALL_PROBE;
    return !is_probing || !matches(&rank->wait.call, message) || answer_probe(world, rank, message);
}

bool i4_mpi_announce(struct i4_mpi_world *world, struct i4_mpi_message *message)
{
    message->is_announced = true;
    while (message && message->is_announced && !message->is_behind) {
        struct i4_mpi_message *follower = message->follower;
        if (follower)
            follower->is_behind = false;
        else
            world->last_unseen[message->pair] = NULL;
        if (!show_to_receiver(world, message))
            return false;
        message = follower;
    }
    return true;
}

bool i4_mpi_arrive(struct i4_mpi_world *world, struct i4_mpi_message *message)
{
    return i4_mpi_record_flight(world, message) &&
           (is_eager(message) ? i4_mpi_announce(world, message) : deliver(world, message));
}

bool i4_mpi_receive(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                    const struct i4_mpi_call *call)
{
    struct i4_mpi_operation *receive = begin(world, rank, call);
    if (!receive)
        return false;
    struct i4_mpi_message *before = NULL;
    for (struct i4_mpi_message *message = rank->unexpected; message;
         message = message->next_unexpected) {
        if (matches(call, message)) {
            *(before ? &before->next_unexpected : &rank->unexpected) = message->next_unexpected;
            if (rank->last_unexpected == message)
                rank->last_unexpected = before;
            return match(world, message, receive);
        }
        before = message;
    }
    *(rank->posted ? &rank->last_posted->next : &rank->posted) = receive;
    rank->last_posted = receive;
    receive->is_posted = true;
    return true;
}

static bool queue_in_pair(struct i4_mpi_world *world, struct i4_mpi_message *message)
{
    const size_t known_pairs = world->result->traffic_count;
    if (!i4_mpi_record_send(world, message))
        return false;
    if (!I4_RESERVE(world->last_unseen, world->pair_capacity, message->pair + 1))
        return i4_mpi_fail_memory(world);
    struct i4_mpi_message *before =
        message->pair < known_pairs ? world->last_unseen[message->pair] : NULL;
    if (before)
        before->follower = message;
    message->is_behind = before != NULL;
    world->last_unseen[message->pair] = message;
    return true;
}

bool i4_mpi_send(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                 const struct i4_mpi_call *call, const char *data)
{
    if (world->message_count >= I4_MPI_MAX_UNRECEIVED || world->backlog > I4_MPI_MAX_BACKLOG)
        return i4_mpi_stop(world, I4_MPI_LIMIT, rank,
                           "sends faster than rank %" PRId32 " receives: %zu messages are waiting, "
                           "and the limit is %d messages or 1 GiB",
                           call->peer, world->message_count, I4_MPI_MAX_UNRECEIVED);
    struct i4_mpi_message *message = malloc(sizeof *message + (size_t)call->size);
    if (!message)
        return i4_mpi_fail_memory(world);
    *message = (struct i4_mpi_message){
        .call = *call,
        .from = rank->number,
        .site = rank->site,
        .ready = rank->clock,
        .launch = {rank->number, rank->clock},
        .older = world->newest,
    };
    memcpy(message->data, data, (size_t)call->size);
    *(world->newest ? &world->newest->newer : &world->oldest) = message;
    world->newest = message;
    world->message_count++;
    if (!queue_in_pair(world, message))
        return false;
    if (!is_eager(message))
        return begin(world, rank, call) &&
               i4_mpi_set_alarm(world, message->ready, I4_MPI_ALARM_ENVELOPE, message);
    world->backlog += call->size;
    return i4_mpi_launch(world, message);
}
