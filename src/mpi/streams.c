/* A message of 100 MB is 50 million flits, and after the first few thousand nothing new happens to
 * them. So while no message starts or ends, each sender's rate is measured in the simulator, with
 * all its contention. Then the clock jumps, and each message is shortened by what it would have
 * sent.
 *
 * Two senders share a link. After 1,024 cycles each has delivered 512 flits. The clock jumps 16,384
 * cycles, and each message loses 8,192 flits. Simulation and jumps then alternate. The measurement
 * grows longer, which allows longer jumps and corrects the error of earlier ones. No jump passes
 * the end of a message or the next thing that a rank does. */
#include "mpi/streams.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"

enum {
    MIN_WINDOW = 1024,
    WINDOW_PERIODS = 64,
    FIRST_JUMP = 16, /* in windows; the limit grows with the square of the time measured */
};

/* The message that a rank is sending. */
struct i4_mpi_stream {
    uint32_t unsent; /* these two are from the start of the measurement */
    uint64_t delivered;
    uint32_t shortened;
    double rate; /* flits a cycle */
};

bool i4_mpi_streams_open(struct i4_mpi_streams *streams, struct i4_transport *transport,
                         const struct i4_job *job)
{
    const struct i4_sim_settings *routers = &transport->fabric->model->settings;
    const uint64_t round_trip =
        2 * I4_MAX(routers->link_delay, routers->global_delay) + routers->router_delay;
    const uint64_t period = round_trip + transport->packet;
    *streams =
        (struct i4_mpi_streams){transport, job, calloc(job->ranks, sizeof *streams->streams),
                                period, .window = I4_MAX(MIN_WINDOW, WINDOW_PERIODS * period)};
    return streams->streams != NULL;
}

void i4_mpi_streams_close(struct i4_mpi_streams *streams)
{
    free(streams->streams);
}

/* A detour may double the route. */
void i4_mpi_streams_allow_for(struct i4_mpi_streams *streams, uint32_t hops)
{
    streams->window = I4_MAX(streams->window, 2 * (uint64_t)hops * streams->period);
}

void i4_mpi_streams_restart(struct i4_mpi_streams *streams)
{
    streams->is_measuring = false;
    streams->next_look = streams->transport->now + streams->window / 2;
}

static void begin_measuring(struct i4_mpi_streams *streams)
{
    for (uint32_t rank = 0; rank < streams->job->ranks; rank++) {
        const uint32_t terminal = streams->job->terminals[rank];
        streams->streams[rank] =
            (struct i4_mpi_stream){.unsent = i4_transport_unsent(streams->transport, terminal),
                                   i4_transport_delivered(streams->transport, terminal)};
    }
    streams->is_measuring = true;
    streams->start = streams->transport->now;
    streams->skipped = 0;
}

/* Sets the rates, and gives the cycles until the first message nears its end. Gives -1 if the flow
 * is not steady: a message has started, or flits do not arrive as fast as they set out. */
static double measure(struct i4_mpi_streams *streams, uint64_t cycles)
{
    const struct i4_transport *transport = streams->transport;
    const double max_rate = transport->fabric->model->settings.interface_rate;
    const double slack = 4.0 * transport->packet;
    double room = INFINITY;
    for (uint32_t rank = 0; rank < streams->job->ranks; rank++) {
        struct i4_mpi_stream *stream = &streams->streams[rank];
        const uint32_t terminal = streams->job->terminals[rank];
        const double unsent = i4_transport_unsent(transport, terminal);
        const double sent = (double)stream->unsent - stream->shortened - unsent;
        const double delivered =
            (double)(i4_transport_delivered(transport, terminal) - stream->delivered);
        if (sent < 0 || fabs(sent - delivered) > slack + sent / 16)
            return -1;
        stream->rate =
            unsent > 0 ? fmin(delivered / (double)cycles, max_rate > 0 ? max_rate : 1) : 0;
        if (stream->rate > 0)
            room = fmin(room, fmax(0, (unsent + stream->shortened - slack) / stream->rate -
                                          (double)streams->skipped));
    }
    return room;
}

static void jump(struct i4_mpi_streams *streams, uint64_t cycles)
{
    streams->skipped += i4_transport_skip(streams->transport, cycles);
    for (uint32_t rank = 0; rank < streams->job->ranks; rank++) {
        struct i4_mpi_stream *stream = &streams->streams[rank];
        const uint32_t packet = streams->transport->packet;
        const uint32_t due = (uint32_t)(stream->rate * (double)streams->skipped) / packet * packet;
        if (due <= stream->shortened)
            continue;
        i4_transport_shorten(streams->transport, streams->job->terminals[rank],
                             due - stream->shortened);
        stream->shortened = due;
    }
}

uint64_t i4_mpi_streams_skip(struct i4_mpi_streams *streams, uint64_t goal)
{
    const struct i4_transport *transport = streams->transport;
    if (transport->now < streams->next_look || transport->now >= goal)
        return I4_MAX(streams->next_look, transport->now);
    const uint64_t measured = transport->now - streams->start - streams->skipped;
    const double room = streams->is_measuring ? measure(streams, measured) : -1;
    if (room < 0 || isinf(room)) {
        begin_measuring(streams);
    } else {
        const double windows = (double)measured / (double)streams->window;
        const double allowed = FIRST_JUMP * windows * (double)measured - (double)streams->skipped;
        const double cycles = fmin(fmin(room, allowed), (double)(goal - transport->now));
        if (cycles >= 1)
            jump(streams, (uint64_t)cycles);
    }
    streams->next_look = transport->now + streams->window;
    return streams->next_look;
}
