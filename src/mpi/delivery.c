/* How long a message takes. A message to the sender itself takes no time.
 *
 * The flit simulator has its own clock, in cycles of one flit. It is never run past the earliest
 * alarm, since that alarm may add a message which competes with those under way. */
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "mpi/world.h"
#include "sim/transport.h"

enum { CYCLES_BETWEEN_CHECKS = 1 << 12 };

bool i4_mpi_delivery_open(struct i4_mpi_world *world)
{
    const struct i4_mpi_settings *settings = world->settings;
    if (!settings->model) {
        world->link_free = calloc(world->rank_count, sizeof *world->link_free);
        return world->link_free || i4_mpi_fail_memory(world);
    }
    const double cycle = (double)I4_MPI_SECOND * settings->flit_bytes / settings->bandwidth;
    world->cycle = (uint64_t)fmax(1, round(cycle));
    world->transport = i4_transport_new(settings->model, world->error);
    if (!world->transport)
        return i4_mpi_fail(world);
    return i4_mpi_streams_open(&world->streams, world->transport, settings->job) ||
           i4_mpi_fail_memory(world);
}

void i4_mpi_delivery_close(struct i4_mpi_world *world)
{
    i4_transport_free(world->transport);
    i4_mpi_streams_close(&world->streams);
    free(world->link_free);
}

static uint32_t hops_between(const struct i4_network *network, uint32_t from, uint32_t to)
{
    const struct i4_multistage *multistage = i4_network_multistage(network);
    return multistage ? multistage->columns
                      : i4_network_hops(network, i4_network_node(network, from), to);
}

/* A rank has one link, so its messages leave one after another. Nothing else is shared. */
static uint64_t arrival_by_formula(struct i4_mpi_world *world, const struct i4_mpi_message *message,
                                   uint64_t start)
{
    const struct i4_mpi_settings *settings = world->settings;
    const uint32_t *terminals = settings->job->terminals;
    const double limit = (double)I4_MPI_MAX_TIME + 1e6;
    const double transfer =
        (double)I4_MPI_SECOND * (double)message->call.size / settings->bandwidth;
    uint64_t *link_free = &world->link_free[message->from];
    *link_free =
        I4_MIN(I4_MAX(*link_free, start) + (uint64_t)round(fmin(transfer, limit)), (uint64_t)limit);
    if (settings->hop_time == 0)
        return *link_free;
    const uint32_t hops = hops_between(settings->job->network, terminals[message->from],
                                       terminals[message->call.peer]);
    return *link_free + (uint64_t)fmin((double)hops * (double)settings->hop_time, limit);
}

static uint64_t first_cycle_from(const struct i4_mpi_world *world, uint64_t time)
{
    return (time + world->cycle - 1) / world->cycle;
}

static bool inject(struct i4_mpi_world *world, struct i4_mpi_message *message)
{
    const struct i4_mpi_settings *settings = world->settings;
    const uint64_t flits = (message->call.size + settings->flit_bytes - 1) / settings->flit_bytes;
    const struct i4_message sent = {
        .source = settings->job->terminals[message->from],
        .destination = settings->job->terminals[message->call.peer],
        .flits = (uint32_t)I4_MAX(flits, 1),
        .cycle = first_cycle_from(world, world->now),
        .id = (uintptr_t)message,
    };
    struct i4_transport_event none; /* an idle network's clock has to catch up */
    if (world->in_transport++ == 0 &&
        !i4_transport_advance(world->transport, sent.cycle, &none, world->error))
        return i4_mpi_fail(world);
    const bool is_queued = i4_transport_unsent(world->transport, sent.source) > 0;
    if (!i4_transport_send(world->transport, sent, world->error))
        return i4_mpi_fail(world);
    i4_mpi_streams_allow_for(&world->streams,
                             hops_between(settings->job->network, sent.source, sent.destination));
    if (!is_queued)
        i4_mpi_streams_restart(&world->streams);
    return true;
}

bool i4_mpi_launch(struct i4_mpi_world *world, struct i4_mpi_message *message)
{
    const uint64_t start = I4_MAX(message->launch.time, world->now);
    if (message->from == message->call.peer)
        return i4_mpi_set_alarm(world, start, I4_MPI_ALARM_ARRIVAL, message);
    if (!world->transport)
        return i4_mpi_set_alarm(world, arrival_by_formula(world, message, start),
                                I4_MPI_ALARM_ARRIVAL, message);
    return start > world->now ? i4_mpi_set_alarm(world, start, I4_MPI_ALARM_LAUNCH, message)
                              : inject(world, message);
}

static bool take_event(struct i4_mpi_world *world, const struct i4_transport_event *event)
{
    if (event->kind == I4_TRANSPORT_DEADLOCK)
        return i4_mpi_stop(world, I4_MPI_DEADLOCK, NULL,
                           "the network's packets block each other: the routing needs more "
                           "virtual channels (--vcs)");
    if (event->kind != I4_TRANSPORT_DELIVERED)
        return true;
    world->in_transport--;
    void *message = (void *)(uintptr_t)event->message.id; /* NOLINT(performance-no-int-to-ptr) */
    return i4_mpi_set_alarm(world, I4_MAX(event->cycle * world->cycle, world->now),
                            I4_MPI_ALARM_ARRIVAL, message);
}

bool i4_mpi_run_network(struct i4_mpi_world *world)
{
    const struct i4_mpi_settings *settings = world->settings;
    while (world->in_transport > 0) {
        const uint64_t due = world->alarm_count ? world->alarms[0].time : settings->max_time + 1;
        const uint64_t goal = first_cycle_from(world, due);
        const uint64_t pause = settings->is_exact ? world->transport->now + CYCLES_BETWEEN_CHECKS
                                                  : i4_mpi_streams_skip(&world->streams, goal);
        struct i4_transport_event event;
        if (!i4_transport_advance(world->transport, I4_MIN(goal, pause), &event, world->error))
            return i4_mpi_fail(world);
        if (event.kind != I4_TRANSPORT_NONE)
            i4_mpi_streams_restart(&world->streams);
        if (!take_event(world, &event))
            return false;
        if (event.kind == I4_TRANSPORT_NONE && goal <= pause)
            return world->alarm_count > 0 || i4_mpi_check_time(world, due);
        if (event.kind == I4_TRANSPORT_NONE && !i4_mpi_check_host(world, NULL))
            return false;
    }
    return true;
}
