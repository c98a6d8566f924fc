/* A discrete-event simulation whose actors are real processes.
 *
 * Every rank has its own clock. The earliest alarm always runs next: a message arrives, or a rank
 * carries out its next call. A rank's process runs only when the rank's calls are used up, and the
 * others sleep meanwhile. Nothing depends on the host's timing, so every run is the same.
 *
 * With 10 µs of startup and 5 µs in the network, MPI_Send on rank 0 and MPI_Recv on rank 1 give:
 *
 *      0 µs   rank 0 sends, and sets its alarm for 10 µs; rank 1 posts its receive, and blocks
 *     10 µs   rank 0 goes on
 *     15 µs   the message arrives and matches; rank 1 gets an alarm for now, and goes on */
#include <errno.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/scope.h"
#include "host/system.h"
#include "mpi/world.h"

enum { ALARMS_BETWEEN_CHECKS = 256 };

static bool is_earlier(const struct i4_mpi_alarm *a, const struct i4_mpi_alarm *b)
{
    return a->time != b->time ? a->time < b->time : a->order < b->order;
}

bool i4_mpi_set_alarm(struct i4_mpi_world *world, uint64_t time, enum i4_mpi_alarm_kind kind,
                      void *subject)
{
    if (!I4_RESERVE(world->alarms, world->alarm_capacity, world->alarm_count + 1))
        return i4_mpi_fail_memory(world);
    struct i4_mpi_alarm alarm = {time, world->alarm_order++, kind, subject};
    if (kind == I4_MPI_ALARM_RANK)
        alarm.order = UINT64_MAX / 2 + (uint64_t)((struct i4_mpi_rank *)subject)->number;
    size_t at = world->alarm_count++;
    for (; at > 0 && is_earlier(&alarm, &world->alarms[(at - 1) / 2]); at = (at - 1) / 2)
        world->alarms[at] = world->alarms[(at - 1) / 2];
    world->alarms[at] = alarm;
    return true;
}

static struct i4_mpi_alarm take_alarm(struct i4_mpi_world *world)
{
    struct i4_mpi_alarm *alarms = world->alarms;
    const struct i4_mpi_alarm first = alarms[0];
    const struct i4_mpi_alarm last = alarms[--world->alarm_count];
    size_t hole = 0;
    while (2 * hole + 1 < world->alarm_count) {
        size_t child = 2 * hole + 1;
        if (child + 1 < world->alarm_count && is_earlier(&alarms[child + 1], &alarms[child]))
            child++;
        if (!is_earlier(&alarms[child], &last))
            break;
        alarms[hole] = alarms[child];
        hole = child;
    }
    alarms[hole] = last;
    return first;
}

bool i4_mpi_check_host(struct i4_mpi_world *world, const struct i4_mpi_rank *running)
{
    if (i4_cancelled())
        return i4_mpi_stop(world, I4_MPI_INTERRUPTED, running, "%s",
                           running ? "was interrupted" : "interrupted");
    if (world->settings->timeout > 0 && i4_host_seconds() > world->deadline)
        return i4_mpi_stop(
            world, I4_MPI_LIMIT, running, "%s the limit of %g s of real time (--timeout)",
            running ? "was still running at" : "the run reached", world->settings->timeout);
    return true;
}

bool i4_mpi_check_time(struct i4_mpi_world *world, uint64_t time)
{
    return time <= world->settings->max_time ||
           i4_mpi_stop(world, I4_MPI_LIMIT, NULL,
                       "the run reached the limit of %g s of simulated time (--max-time)",
                       i4_mpi_seconds(world->settings->max_time));
}

static bool ring(struct i4_mpi_world *world, struct i4_mpi_alarm alarm)
{
    if (!i4_mpi_check_time(world, alarm.time))
        return false;
    world->now = alarm.time;
    switch (alarm.kind) {
    case I4_MPI_ALARM_ENVELOPE:
        return i4_mpi_announce(world, alarm.subject);
    case I4_MPI_ALARM_LAUNCH:
        return i4_mpi_launch(world, alarm.subject);
    case I4_MPI_ALARM_ARRIVAL:
        return i4_mpi_arrive(world, alarm.subject);
    default:
        return i4_mpi_step(world, alarm.subject);
    }
}

static void simulate(struct i4_mpi_world *world)
{
    for (uint64_t count = 1; i4_mpi_run_network(world) && world->alarm_count > 0; count++) {
        if (!ring(world, take_alarm(world)))
            return;
        if (count % ALARMS_BETWEEN_CHECKS == 0 && !i4_mpi_check_host(world, NULL))
            return;
    }
}

static bool open_world(struct i4_mpi_world *world)
{
    struct i4_mpi_result *result = world->result;
    uint32_t start = 0;
    world->ranks = calloc(world->rank_count, sizeof *world->ranks);
    result->ranks = calloc(world->rank_count, sizeof *result->ranks);
    if (!world->ranks || !result->ranks)
        return i4_mpi_fail_memory(world);
    result->rank_count = world->rank_count;
    world->processes = i4_processes_new(world->rank_count);
    if (!world->processes) {
        (void)i4_fail(world->error, "cannot make a temporary file: %s", strerror(errno));
        return i4_mpi_fail(world);
    }
    for (uint32_t i = 0; i < world->rank_count; i++) {
        world->ranks[i].number = (int32_t)i;
        if (!i4_mpi_set_alarm(world, 0, I4_MPI_ALARM_RANK, &world->ranks[i]))
            return false;
    }
    return i4_mpi_name_site(world, (struct i4_mpi_site){"", "", 0}, &start) &&
           i4_mpi_delivery_open(world);
}

/* The run ends when its last rank does. A rank that was still waiting has waited until then. */
static void conclude(struct i4_mpi_world *world)
{
    struct i4_mpi_result *result = world->result;
    struct i4_mpi_moment end = {0, 0};
    bool has_ended = true;
    bool has_spoken = false;
    for (const struct i4_mpi_rank *rank = world->ranks; rank < world->ranks + world->rank_count;
         rank++) {
        has_ended &= rank->state == I4_MPI_ENDED;
        has_spoken |= rank->has_spoken;
        if (rank->clock > end.time)
            end = (struct i4_mpi_moment){rank->number, rank->clock};
    }
    result->time = has_ended || end.time > world->now ? end.time : world->now;
    if (!has_ended && !world->is_stopped)
        i4_mpi_blame(world, I4_MPI_DEADLOCK, NULL, "no rank can go on");
    if (result->status == I4_MPI_DEADLOCK && !i4_mpi_list_blocked(world))
        return;
    if (result->status <= I4_MPI_DEADLOCK) {
        i4_mpi_check_collectives(world);
        if (!i4_mpi_list_unreceived(world))
            return;
    }
    if (result->status == I4_MPI_LIMIT || result->status == I4_MPI_INTERRUPTED)
        i4_mpi_warn_of_backlog(world);
    if (has_ended && !has_spoken)
        i4_mpi_warn(world, 0,
                    "the program never called illiac's MPI: was it built by 'illiac mpi cc'?");
    for (struct i4_mpi_rank *rank = world->ranks; rank < world->ranks + world->rank_count; rank++)
        if (!i4_mpi_spend(world, rank, I4_MPI_WAITING, result->time, I4_MPI_NO_CAUSE))
            return;
    if (result->status == I4_MPI_HALTED && !result->is_record_full)
        i4_mpi_find_critical_path(world, end);
}

static void close_rank(struct i4_mpi_rank *rank)
{
    for (size_t i = 0; i < rank->operation_count; i++)
        free(rank->operations[i]);
    free(rank->operations);
    free(rank->batch);
    i4_text_free(&rank->reply);
    i4_text_free(&rank->held[I4_PROCESS_OUTPUT]);
    i4_text_free(&rank->held[I4_PROCESS_ERRORS]);
}

static void close_world(struct i4_mpi_world *world)
{
    i4_processes_free(world->processes);
    for (uint32_t i = 0; world->ranks && i < world->rank_count; i++)
        close_rank(&world->ranks[i]);
    while (world->oldest) {
        struct i4_mpi_message *message = world->oldest;
        world->oldest = message->newer;
        free(message);
    }
    i4_mpi_delivery_close(world);
    i4_mpi_collectives_close(world);
    i4_mpi_map_free(&world->pairs);
    free(world->last_unseen);
    free(world->alarms);
    free(world->ranks);
}

bool i4_mpi_run(const struct i4_mpi_settings *settings, struct i4_mpi_result *result,
                struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    *result = (struct i4_mpi_result){.culprit = I4_MPI_NO_RANK};
    struct i4_mpi_world world = {
        .settings = settings,
        .result = result,
        .diagnostics = diagnostics,
        .error = error,
        .rank_count = settings->job->ranks,
        .deadline = i4_host_seconds() + settings->timeout,
    };
    i4_catch_interrupt();
    if (open_world(&world))
        simulate(&world);
    if (!world.has_failed)
        conclude(&world);
    if (result->message.failed)
        i4_mpi_fail_memory(&world);
    close_world(&world);
    return !world.has_failed;
}

void i4_mpi_result_free(struct i4_mpi_result *result)
{
    for (uint32_t i = 0; i < result->rank_count; i++)
        free(result->ranks[i].spans);
    free(result->ranks);
    free(result->sites);
    free(result->traffic);
    free(result->blocked);
    free(result->unreceived);
    free(result->flights);
    free(result->path);
    i4_text_free(&result->message);
    i4_text_free(&result->streams[I4_PROCESS_OUTPUT]);
    i4_text_free(&result->streams[I4_PROCESS_ERRORS]);
    i4_arena_free(&result->arena);
}
