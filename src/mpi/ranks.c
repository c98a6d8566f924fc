/* A rank's process. All ranks print into the same two files; as only one runs at a time, whatever
 * is in them when it stops is its own. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "mpi/world.h"

enum { MIN_BATCH = 1 << 10, PIECE = 1 << 14, MAX_IDLE_BUFFERS = 1 << 26 };

/* ---- Output ---- */

static bool emit(struct i4_mpi_world *world, enum i4_process_stream stream,
                 const struct i4_text *text)
{
    const struct i4_mpi_settings *settings = world->settings;
    i4_text_append(&world->result->streams[stream], i4_text_string(text), text->length);
    if (text->failed || world->result->streams[stream].failed)
        return i4_mpi_fail_memory(world);
    if (settings->print && !settings->print(settings->context, stream, text->bytes, text->length))
        return i4_mpi_stop(world, I4_MPI_INTERRUPTED, NULL, "the output was closed");
    return true;
}

bool i4_mpi_release_output(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    for (enum i4_process_stream stream = 0; stream <= I4_PROCESS_ERRORS; stream++) {
        struct i4_text *held = &rank->held[stream];
        if (held->length == 0 && !held->failed)
            continue;
        const bool is_emitted = emit(world, stream, held);
        i4_text_free(held);
        if (!is_emitted)
            return false;
    }
    return true;
}

static bool exceeds_output_limit(const struct i4_mpi_world *world)
{
    uint64_t size = world->output_size;
    for (enum i4_process_stream stream = 0; stream <= I4_PROCESS_ERRORS; stream++)
        size += i4_processes_written(world->processes, stream) - world->shown[stream];
    return size > I4_MPI_MAX_OUTPUT;
}

/* The files can be emptied only while the rank is not running. */
static void hold_output(struct i4_mpi_world *world, struct i4_mpi_rank *rank, bool is_running)
{
    for (enum i4_process_stream stream = 0; stream <= I4_PROCESS_ERRORS; stream++) {
        const uint64_t written = i4_processes_written(world->processes, stream);
        uint64_t *at = &world->shown[stream];
        while (*at < written && world->output_size < I4_MPI_MAX_OUTPUT) {
            char piece[PIECE];
            const size_t size = (size_t)I4_MIN(written - *at, sizeof piece);
            if (!i4_processes_peek(world->processes, stream, *at, piece, size))
                break;
            i4_text_append(&rank->held[stream], piece, size);
            *at += size;
            world->output_size += size;
        }
        if (!is_running && written > 0) {
            i4_processes_clear(world->processes, stream);
            *at = 0;
        }
    }
}

static bool check_output_limit(struct i4_mpi_world *world, const struct i4_mpi_rank *rank)
{
    return !exceeds_output_limit(world) ||
           i4_mpi_stop(world, I4_MPI_LIMIT, rank, "passed the limit of %d MiB of output",
                       I4_MPI_MAX_OUTPUT >> 20);
}

/* Called while a rank is slow to answer. Rank 0 may be waiting for a person, who must see its
 * prompt; and if the run stops here, the last words of the rank may tell why. */
static bool watch(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    const bool goes_on = i4_mpi_check_host(world, rank) && check_output_limit(world, rank);
    if (goes_on && !(rank->number == 0 && world->settings->print && i4_host_input_is_terminal()))
        return true;
    hold_output(world, rank, true);
    return i4_mpi_release_output(world, rank) && goes_on;
}

/* ---- The start and the end ---- */

static bool start(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    const struct i4_mpi_settings *settings = world->settings;
    char variable[256];
    snprintf(
        variable, sizeof variable,
        "%s=%d %" PRId32 " %" PRIu32 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64,
        I4_MPI_VARIABLE, I4_MPI_PROTOCOL, rank->number, world->rank_count, settings->eager_limit,
        settings->startup, settings->seed, settings->flops, settings->cpu_scale);
    const struct i4_launch launch = {settings->program, settings->arguments, variable,
                                     rank->number == 0};
    rank->state = I4_MPI_READY;
    if (i4_process_start(world->processes, (size_t)rank->number, &launch))
        return true;
    (void)i4_fail(world->error, "cannot start rank %" PRId32 " of %s: %s", rank->number,
                  settings->arguments[0], strerror(errno));
    return i4_mpi_fail(world);
}

/* Only a crash stops the other ranks at once. After a quiet exit they may still have things to
 * print, such as the reason for it. */
static bool end(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    const struct i4_process_end how = i4_process_reap(world->processes, (size_t)rank->number);
    rank->state = I4_MPI_ENDED;
    const bool fits = check_output_limit(world, rank);
    hold_output(world, rank, false);
    if (!i4_mpi_release_output(world, rank) || !fits)
        return false;
    if (how.signal)
        return i4_mpi_stop(world, I4_MPI_FAULT, rank, "crashed (%s)", how.signal);
    if (how.code != 0)
        i4_mpi_blame(world, I4_MPI_FAULT, rank, "exited with status %d", how.code);
    else if (rank->site != 0 && !rank->has_finalized)
        i4_mpi_blame(world, I4_MPI_FAULT, rank, "exited without calling MPI_Finalize");
    return true;
}

/* ---- Replies and batches ---- */

static void begin_reply(struct i4_mpi_rank *rank)
{
    if (rank->reply.length == 0)
        i4_text_repeat(&rank->reply, 0, sizeof(struct i4_mpi_header));
}

bool i4_mpi_reply(struct i4_mpi_world *world, struct i4_mpi_rank *rank, struct i4_mpi_event event,
                  const void *payload)
{
    begin_reply(rank);
    i4_text_append(&rank->reply, &event, sizeof event);
    if (event.size > 0)
        i4_text_append(&rank->reply, payload, (size_t)event.size);
    return !rank->reply.failed || i4_mpi_fail_memory(world);
}

/* A large buffer is kept for the next message only while all ranks could keep one like it. */
static bool is_worth_keeping(const struct i4_mpi_world *world, size_t capacity)
{
    return capacity <= MAX_IDLE_BUFFERS / world->rank_count;
}

/* If the process has ended, the next read finds that out. */
static bool send_reply(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    struct i4_text *reply = &rank->reply;
    begin_reply(rank);
    if (reply->failed)
        return i4_mpi_fail_memory(world);
    const struct i4_mpi_header header = {.size = reply->length - sizeof header, rank->clock};
    memcpy(reply->bytes, &header, sizeof header);
    for (size_t done = 0; done < reply->length;) {
        const ptrdiff_t moved = i4_process_write(world->processes, (size_t)rank->number,
                                                 reply->bytes + done, reply->length - done);
        if (moved == I4_PROCESS_ENDED)
            break;
        if (moved == 0 && !watch(world, rank))
            return false;
        done += (size_t)moved;
    }
    if (is_worth_keeping(world, reply->capacity))
        i4_text_truncate(reply, 0);
    else
        i4_text_free(reply);
    return true;
}

/* Reads until the batch has at least `size` bytes, or the process has ended. */
static bool read_until(struct i4_mpi_world *world, struct i4_mpi_rank *rank, size_t size)
{
    if (!I4_RESERVE(rank->batch, rank->batch_capacity, I4_MAX(size, MIN_BATCH)))
        return i4_mpi_fail_memory(world);
    while (rank->batch_size < size) {
        const ptrdiff_t moved =
            i4_process_read(world->processes, (size_t)rank->number, rank->batch + rank->batch_size,
                            rank->batch_capacity - rank->batch_size);
        if (moved == I4_PROCESS_ENDED)
            return end(world, rank);
        if (moved == 0 && !watch(world, rank))
            return false;
        rank->batch_size += (size_t)moved;
    }
    return true;
}

static bool read_batch(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    struct i4_mpi_header header;
    if (!is_worth_keeping(world, rank->batch_capacity)) {
        free(rank->batch);
        rank->batch = NULL;
        rank->batch_capacity = 0;
    }
    rank->batch_size = 0;
    rank->batch_at = sizeof header;
    if (!read_until(world, rank, sizeof header) || rank->state == I4_MPI_ENDED)
        return !world->is_stopped;
    memcpy(&header, rank->batch, sizeof header);
    if (header.size == 0 || header.size > I4_MPI_MAX_BYTES + I4_MPI_MAX_BYTES / 2)
        return i4_mpi_reject(world, rank);
    if (!read_until(world, rank, sizeof header + (size_t)header.size))
        return false;
    rank->has_spoken = true;
    if (!header.has_output)
        return true;
    const bool fits = check_output_limit(world, rank);
    hold_output(world, rank, false);
    return fits;
}

bool i4_mpi_resume(struct i4_mpi_world *world, struct i4_mpi_rank *rank)
{
    rank->is_running = true;
    const bool done =
        (rank->state == I4_MPI_UNBORN ? start(world, rank) : send_reply(world, rank)) &&
        read_batch(world, rank);
    rank->is_running = false;
    return done;
}
