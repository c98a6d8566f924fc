/* Carries out a rank's calls. The rank's memory may be corrupt, so nothing in a batch is trusted.
 *
 * A poll (MPI_Test, MPI_Iprobe) is a wait that gives up after a short time. While the rank has
 * something to wait for, its polls grow longer, so that a long wait needs few of them. */
#include <inttypes.h>

#include "mpi/world.h"

static bool go_on_at(struct i4_mpi_world *world, struct i4_mpi_rank *rank, uint64_t time)
{
    rank->state = I4_MPI_READY;
    return i4_mpi_set_alarm(world, time, I4_MPI_ALARM_RANK, rank);
}

/* ---- Waiting ---- */

static void set_polling(struct i4_mpi_world *world, struct i4_mpi_rank *rank, bool is_polling)
{
    world->pollers = world->pollers + is_polling - rank->is_polling;
    rank->is_polling = is_polling;
    if (!is_polling)
        world->idle_polls = 0;
}

/* A wait for sends alone counts as sending from the time that the data sets out. */
static bool end_wait(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    for (size_t i = 0; i < rank->awaited_count; i++)
        if (i4_mpi_awaited(rank, i))
            i4_mpi_awaited(rank, i)->is_awaited = false;
    rank->awaited_count = 0;
    rank->missing = 0;
    const bool was_sending = !rank->awaits_receive && rank->cause.rank != I4_MPI_NO_RANK;
    if (was_sending &&
        !i4_mpi_spend(world, rank, I4_MPI_WAITING, rank->cause.time, I4_MPI_NO_CAUSE))
        return false;
    return i4_mpi_spend(world, rank, was_sending ? I4_MPI_SENDING : I4_MPI_WAITING, world->now,
                        rank->cause);
}

bool i4_mpi_satisfy(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                    struct i4_mpi_moment cause)
{
    if (rank->missing == 0 || --rank->missing > 0)
        return true;
    rank->cause = cause;
    set_polling(world, rank, false);
    return rank->state != I4_MPI_BLOCKED ||
           (end_wait(world, rank) && go_on_at(world, rank, world->now));
}

static bool poll(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    const struct i4_mpi_call *call = &rank->wait.call;
    if (!rank->is_polling || call->work > 0)
        rank->poll_start = rank->clock;
    set_polling(world, rank, true);
    rank->polled_for = i4_mpi_awaited_by(rank);
    const bool only_polls = world->alarm_count + 1 == world->pollers && world->in_transport == 0;
    if (only_polls && ++world->idle_polls > world->settings->max_polls)
        return i4_mpi_stop(world, I4_MPI_DEADLOCK, NULL,
                           "%" PRIu64
                           " polls in a row (--max-polls) failed, with no message on its way",
                           world->settings->max_polls);
    const bool awaits_event = !only_polls || (call->flags & I4_MPI_READ_CLOCK);
    rank->is_in_poll = true;
    return go_on_at(world, rank,
                    rank->clock +
                        i4_mpi_poll_time(awaits_event ? rank->clock - rank->poll_start : 0));
}

static void prepare_wait(struct i4_mpi_rank *rank, const struct i4_mpi_call *call)
{
    rank->wait = (struct i4_mpi_operation){.call = *call, .site = rank->site};
    rank->cause = I4_MPI_NO_CAUSE;
    rank->awaits_receive = call->kind == I4_MPI_CALL_PROBE;
    rank->missing = rank->awaits_receive;
}

static bool block(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    if (rank->missing == 0) {
        set_polling(world, rank, false);
        return end_wait(world, rank) && go_on_at(world, rank, rank->clock);
    }
    if (rank->wait.call.flags & I4_MPI_POLL)
        return poll(world, rank);
    rank->state = I4_MPI_BLOCKED;
    return true;
}

static bool wait_for_requests(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                              const struct i4_mpi_call *call, const char *payload)
{
    prepare_wait(rank, call);
    rank->awaited = payload;
    rank->awaited_count = (size_t)call->size / sizeof(uint32_t);
    bool has_complete = false;
    for (size_t i = 0; i < rank->awaited_count; i++) {
        struct i4_mpi_operation *operation = i4_mpi_awaited(rank, i);
        has_complete |= !operation;
        if (operation && !operation->is_awaited) {
            operation->is_awaited = true;
            rank->awaits_receive |= operation->call.kind == I4_MPI_CALL_RECEIVE;
            rank->missing++;
        }
    }
    if (call->flags & I4_MPI_WAIT_ANY)
        rank->missing = !has_complete && rank->missing > 0;
    return block(world, rank);
}

static bool finalize(struct i4_mpi_world *world, struct i4_mpi_rank *last)
{
    last->state = I4_MPI_FINALIZING;
    last->has_finalized = true;
    if (++world->finalizing < world->rank_count)
        return true;
    const struct i4_mpi_moment cause = {last->number, world->now};
    for (struct i4_mpi_rank *rank = world->ranks; rank < world->ranks + world->rank_count; rank++)
        if (rank->state == I4_MPI_FINALIZING &&
            !(i4_mpi_spend(world, rank, I4_MPI_WAITING, world->now, cause) &&
              go_on_at(world, rank, world->now)))
            return false;
    return true;
}

/* ---- Calls ---- */

static bool name_site(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                      const struct i4_mpi_call *call, const char *payload)
{
    const size_t length = strlen(payload);
    if (length + 1 >= call->size)
        return i4_mpi_reject(world, rank);
    const struct i4_mpi_site site = {payload, payload + length + 1, (uint32_t)call->tag};
    return i4_mpi_name_site(world, site, &rank->sites[call->site]);
}

/* Carries out a call after which the rank goes on at once. */
static bool do_instant_call(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                            const struct i4_mpi_call *call, const char *payload)
{
    switch (call->kind) {
    case I4_MPI_CALL_SITE:
        return name_site(world, rank, call, payload);
    case I4_MPI_CALL_RECEIVE:
        return i4_mpi_receive(world, rank, call);
    case I4_MPI_CALL_CANCEL:
        return i4_mpi_cancel(world, rank, call->request);
    case I4_MPI_CALL_COLLECTIVE:
        return i4_mpi_begin_collective(world, rank, call, payload);
    case I4_MPI_CALL_PLAN:
        return i4_mpi_plan(world, rank, call, payload);
    case I4_MPI_CALL_WARNING:
        i4_mpi_warn(world, rank->site, "rank %" PRId32 ", in %s: %s", rank->number,
                    world->result->sites[rank->site].call, payload);
        return true;
    case I4_MPI_CALL_FAULT:
        return i4_mpi_stop(world, I4_MPI_FAULT, rank, "failed%s%s: %s", rank->site ? " in " : "",
                           world->result->sites[rank->site].call, payload);
    default:
        return true;
    }
}

static bool takes_time(const struct i4_mpi_call *call)
{
    return call->kind == I4_MPI_CALL_SEND || call->kind == I4_MPI_CALL_WAIT ||
           call->kind == I4_MPI_CALL_PROBE || call->kind == I4_MPI_CALL_FINALIZE;
}

/* Carries out a call after which the rank is blocked, or has an alarm. */
static bool do_timed_call(struct i4_mpi_world *world, struct i4_mpi_rank *rank,
                          const struct i4_mpi_call *call, const char *payload)
{
    switch (call->kind) {
    case I4_MPI_CALL_SEND:
        return i4_mpi_spend(world, rank, I4_MPI_SENDING, rank->clock + world->settings->startup,
                            I4_MPI_NO_CAUSE) &&
               i4_mpi_send(world, rank, call, payload) && go_on_at(world, rank, rank->clock);
    case I4_MPI_CALL_WAIT:
        return wait_for_requests(world, rank, call, payload);
    case I4_MPI_CALL_PROBE:
        prepare_wait(rank, call);
        return i4_mpi_probe(world, rank) && block(world, rank);
    default:
        return finalize(world, rank);
    }
}

static bool read_call(const struct i4_mpi_world *world, const struct i4_mpi_rank *rank,
                      struct i4_mpi_call *call)
{
    const size_t left = rank->batch_size - rank->batch_at;
    if (left < sizeof *call)
        return false;
    memcpy(call, rank->batch + rank->batch_at, sizeof *call);
    const bool is_text = call->kind == I4_MPI_CALL_SITE || call->kind >= I4_MPI_CALL_WARNING;
    return call->kind <= I4_MPI_CALL_FAULT && call->site < I4_MPI_SITES &&
           call->size <= left - sizeof *call && call->work <= I4_MPI_MAX_TIME + 1 &&
           call->request < I4_MPI_MAX_REQUESTS && call->peer < (int32_t)world->rank_count &&
           call->peer >= (call->kind == I4_MPI_CALL_SEND ? 0 : I4_MPI_ANY) &&
           (!is_text || (call->size > 0 &&
                         rank->batch[rank->batch_at + sizeof *call + call->size - 1] == '\0'));
}

bool i4_mpi_step(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    if (rank->is_in_poll && !end_wait(world, rank))
        return false;
    rank->is_in_poll = false;
    for (;;) {
        if (rank->batch_at >= rank->batch_size && !i4_mpi_resume(world, rank))
            return false;
        if (rank->state == I4_MPI_ENDED) {
            set_polling(world, rank, false);
            return true;
        }
        struct i4_mpi_call call;
        if (!read_call(world, rank, &call))
            return i4_mpi_reject(world, rank);
        if (call.work > 0 && !rank->has_worked) {
            rank->has_worked = true;
            return i4_mpi_spend(world, rank, I4_MPI_COMPUTING, rank->clock + call.work,
                                I4_MPI_NO_CAUSE) &&
                   go_on_at(world, rank, rank->clock);
        }
        const char *payload = rank->batch + rank->batch_at + sizeof call;
        rank->has_worked = false;
        rank->batch_at += sizeof call + (size_t)call.size;
        if (call.kind != I4_MPI_CALL_SITE)
            rank->site = rank->sites[call.site];
        if (call.kind > I4_MPI_CALL_SYNC && !(call.flags & I4_MPI_POLL))
            set_polling(world, rank, false);
        if (rank->batch_at == rank->batch_size && !i4_mpi_release_output(world, rank))
            return false;
        if (takes_time(&call))
            return do_timed_call(world, rank, &call, payload);
        if (!do_instant_call(world, rank, &call, payload))
            return false;
        if (rank->batch_at == rank->batch_size)
            return go_on_at(world, rank, rank->clock);
    }
}
