/* Why a run stopped, and what it left undone. */
#include <stdlib.h>

#include "mpi/world.h"

enum { USUAL_BACKLOG = 256 }; /* messages for each rank */

void i4_mpi_blame(struct i4_mpi_world *world, enum i4_mpi_status status,
                  const struct i4_mpi_rank *rank, const char *format, ...)
{
    struct i4_mpi_result *result = world->result;
    if (result->status != I4_MPI_HALTED && status != I4_MPI_INTERRUPTED)
        return;
    result->status = status;
    result->culprit = rank ? rank->number : I4_MPI_NO_RANK;
    result->culprit_site = rank ? rank->site : 0;
    i4_text_truncate(&result->message, 0);
    if (rank)
        i4_text_printf(&result->message, "rank %d ", (int)rank->number);
    va_list arguments;
    va_start(arguments, format);
    i4_text_vprintf(&result->message, format, arguments);
    va_end(arguments);
    if (rank && rank->is_running && rank->site)
        i4_text_printf(&result->message, ", some time after %s", result->sites[rank->site].call);
}

bool i4_mpi_fail(struct i4_mpi_world *world)
{
    world->has_failed = world->is_stopped = true;
    return false;
}

bool i4_mpi_fail_memory(struct i4_mpi_world *world)
{
    (void)i4_fail_memory(world->error);
    return i4_mpi_fail(world);
}

bool i4_mpi_reject(struct i4_mpi_world *world, const struct i4_mpi_rank *rank)
{
    return i4_mpi_stop(world, I4_MPI_FAULT, rank,
                       "damaged MPI's own data, perhaps by writing outside an array");
}

void i4_mpi_warn(struct i4_mpi_world *world, uint32_t site, const char *format, ...)
{
    for (size_t i = 0; i < world->warnings; i++)
        if (world->warned_sites[i] == site)
            return;
    if (world->warnings == I4_MPI_MAX_WARNINGS)
        return;
    world->warned_sites[world->warnings++] = site;
    const struct i4_mpi_site *place = &world->result->sites[site];
    va_list arguments;
    va_start(arguments, format);
    i4_diagnostics_vadd(world->diagnostics, I4_SEVERITY_WARNING,
                        (struct i4_location){.file = place->line ? place->file : NULL, place->line},
                        format, arguments);
    va_end(arguments);
}

static struct i4_mpi_loose_end describe(int32_t rank, uint32_t site, const struct i4_mpi_call *call)
{
    const bool is_collective = call->context & I4_MPI_COLLECTIVE_CONTEXT;
    const bool is_send = call->kind == I4_MPI_CALL_SEND;
    return (struct i4_mpi_loose_end){rank,
                                     call->peer,
                                     is_collective ? I4_MPI_ANY : call->tag,
                                     site,
                                     is_send ? call->size : 0,
                                     is_send,
                                     is_collective};
}

struct i4_mpi_loose_end i4_mpi_awaited_by(const struct i4_mpi_rank *rank)
{
    for (size_t i = 0; i < rank->awaited_count; i++)
        if (i4_mpi_awaited(rank, i))
            return describe(rank->number, rank->site, &i4_mpi_awaited(rank, i)->call);
    return describe(rank->number, rank->site, &rank->wait.call);
}

bool i4_mpi_list_blocked(struct i4_mpi_world *world)
{
    struct i4_mpi_result *result = world->result;
    result->blocked = calloc(world->rank_count, sizeof *result->blocked);
    if (!result->blocked)
        return i4_mpi_fail_memory(world);
    for (const struct i4_mpi_rank *rank = world->ranks; rank < world->ranks + world->rank_count;
         rank++) {
        if (rank->state == I4_MPI_FINALIZING)
            result->blocked[result->blocked_count++] = (struct i4_mpi_loose_end){
                rank->number, I4_MPI_NO_RANK, I4_MPI_ANY, rank->site, .is_collective = true};
        else if (rank->state == I4_MPI_BLOCKED)
            result->blocked[result->blocked_count++] = i4_mpi_awaited_by(rank);
        else if (rank->is_polling)
            result->blocked[result->blocked_count++] = rank->polled_for;
    }
    return true;
}

bool i4_mpi_list_unreceived(struct i4_mpi_world *world)
{
    struct i4_mpi_result *result = world->result;
    result->unreceived = calloc(world->message_count + 1, sizeof *result->unreceived);
    if (!result->unreceived)
        return i4_mpi_fail_memory(world);
    for (const struct i4_mpi_message *message = world->oldest; message; message = message->newer) {
        const struct i4_mpi_loose_end end = describe(message->from, message->site, &message->call);
        const bool blocks_sender =
            result->status == I4_MPI_DEADLOCK && !(message->call.flags & I4_MPI_EAGER);
        if (message->receive || end.is_collective)
            continue;
        result->unreceived[result->unreceived_count++] = end;
        if (!blocks_sender)
            i4_mpi_warn(world, end.site,
                        "rank %d never received the message from rank %d with tag %d",
                        (int)end.peer, (int)end.rank, (int)end.tag);
    }
    return true;
}

void i4_mpi_warn_of_backlog(struct i4_mpi_world *world)
{
    const struct i4_mpi_message *oldest = world->oldest;
    if (world->message_count > (size_t)USUAL_BACKLOG * world->rank_count)
        i4_mpi_warn(world, oldest->site,
                    "%zu messages were waiting; the oldest is from rank %d to rank %d. Are they "
                    "sent faster than they are received?",
                    world->message_count, (int)oldest->from, (int)oldest->call.peer);
}
