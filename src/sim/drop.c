/* Time is cut into slots of one packet. In each slot, every sender makes a packet with probability
 * `load`, and all these cross the stages together. Of those that want the same output, a random one
 * gets it. The others are discarded, and are not sent again. No slot affects the next, so there is
 * no fabric and no warm-up. */
#include "sim/drop.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"

struct transit {
    struct i4_packet packet;
    uint32_t router;
    uint32_t channel; /* that it wants next */
};

struct arbiter {
    uint32_t requests;
    uint32_t winner; /* a source */
};

struct source {
    struct i4_random times;
    struct i4_random targets;
    uint64_t delivered; /* packets */
};

struct run {
    const struct i4_model *model;
    const struct i4_traffic *traffic;
    struct i4_watcher watcher;
    struct i4_random random;
    struct source *sources;   /* by rank */
    struct arbiter *arbiters; /* by channel */
    struct transit *transits;
    uint32_t count;
    uint32_t now;
    uint64_t made;
    uint64_t flit_hops;
    struct i4_packet_tally *tally;
};

static void make_packets(struct run *run, double load)
{
    const struct i4_job *job = run->traffic->job;
    for (uint32_t rank = 0; rank < job->ranks; rank++) {
        struct source *source = &run->sources[rank];
        if (i4_random_unit(&source->times) >= load * i4_traffic_weight(run->traffic, rank))
            continue;
        const struct i4_packet packet = {
            .source = job->terminals[rank],
            .destination = job->terminals[i4_traffic_draw(run->traffic, rank, &source->targets)],
            .length = (uint16_t)run->model->settings.packet};
        run->transits[run->count++] =
            (struct transit){packet, .router = run->model->wiring.entry[packet.source]};
        run->made++;
    }
}

static void arbitrate(struct run *run)
{
    const struct i4_sim_wiring *wiring = &run->model->wiring;
    for (uint32_t i = 0; i < run->count; i++) {
        struct transit *transit = &run->transits[i];
        const uint32_t destination = transit->packet.destination;
        transit->channel = transit->router == wiring->exit[destination]
                               ? i4_wiring_ejection(wiring, destination)
                               : i4_graph_link(wiring, &run->random, transit->router, destination);
        struct arbiter *arbiter = &run->arbiters[transit->channel];
        if (i4_random_below(&run->random, ++arbiter->requests) == 0)
            arbiter->winner = transit->packet.source;
    }
}

static void arrive(struct run *run, const struct i4_packet *packet)
{
    const struct i4_sim_settings *settings = &run->model->settings;
    const uint32_t latency = (packet->hops + 1) * settings->router_delay +
                             packet->hops * settings->link_delay + packet->length - 1;
    run->sources[run->traffic->job->rank_at[packet->source]].delivered++;
    i4_tally_add(run->tally, packet, latency);
    if (run->watcher.arrive)
        run->watcher.arrive(run->watcher.context, packet, run->now, latency);
}

static void cross_stage(struct run *run)
{
    const struct i4_model *model = run->model;
    const uint32_t count = run->count;
    arbitrate(run);
    run->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct transit transit = run->transits[i];
        struct arbiter *arbiter = &run->arbiters[transit.channel];
        arbiter->requests = 0;
        if (arbiter->winner != transit.packet.source)
            continue;
        struct i4_flit_move move = {run->now, run->now, .packet = &transit.packet,
                                    .to = transit.channel << model->lane_bits};
        for (; run->watcher.see && move.flit < transit.packet.length; move.flit++)
            run->watcher.see(run->watcher.context, &move);
        if (transit.channel >= model->wiring.links) {
            arrive(run, &transit.packet);
            continue;
        }
        run->flit_hops += transit.packet.length;
        transit.packet.hops++;
        transit.router = model->wiring.to[transit.channel];
        run->transits[run->count++] = transit;
    }
}

static void report(const struct run *run, uint32_t slots, double squares,
                   struct i4_sim_outcome *outcome)
{
    const double senders = run->traffic->sender_count;
    const double mean = (double)run->tally->packets / slots;
    i4_tally_report(run->tally, outcome);
    outcome->generated = (double)run->made / slots / senders;
    outcome->accepted = mean / senders;
    outcome->accepted_ci = 1.96 * sqrt(fmax(0, squares / slots - mean * mean) / slots) / senders;
    outcome->accepted_min = INFINITY;
    for (uint32_t rank = 0; rank < run->traffic->job->ranks; rank++)
        if (i4_traffic_weight(run->traffic, rank) > 0)
            outcome->accepted_min =
                fmin(outcome->accepted_min, (double)run->sources[rank].delivered / slots);
    outcome->latency_ci = outcome->latency_rise = NAN;
    outcome->flit_hops = run->flit_hops;
    outcome->cycles = run->now;
}

static void run_slots(struct run *run, const struct i4_monitor *monitor,
                      struct i4_sim_outcome *outcome)
{
    const struct i4_sim_settings *settings = &run->model->settings;
    for (uint32_t rank = 0; rank < run->traffic->job->ranks; rank++)
        run->sources[rank] =
            (struct source){i4_sim_stream(settings->seed, I4_STREAM_TIMES, rank),
                            i4_sim_stream(settings->seed, I4_STREAM_TARGETS, rank), 0};
    uint32_t slots = 0;
    double squares = 0; /* of the packets that arrive in each slot */
    for (; run->now < settings->cycles && !outcome->interrupted; slots++) {
        const uint64_t before = run->tally->packets;
        make_packets(run, outcome->offered);
        while (run->count > 0)
            cross_stage(run);
        squares += pow((double)(run->tally->packets - before), 2);
        run->now += settings->packet;
        outcome->interrupted = i4_monitor_report(monitor, settings->packet);
    }
    report(run, slots, squares, outcome);
}

bool i4_drop_run(const struct i4_model *model, const struct i4_traffic *traffic, double load,
                 const struct i4_monitor *monitor, struct i4_sim_outcome *outcome,
                 struct i4_error *error)
{
    struct run run = {model, traffic, monitor->watcher,
                      .random = i4_sim_stream(model->settings.seed, I4_STREAM_ROUTING, 0)};
    run.sources = calloc(traffic->job->ranks, sizeof *run.sources);
    run.transits = calloc(traffic->job->ranks, sizeof *run.transits);
    run.arbiters = calloc(i4_wiring_channels(&model->wiring), sizeof *run.arbiters);
    run.tally = calloc(1, sizeof *run.tally);
    *outcome = (struct i4_sim_outcome){.offered = load};
    const bool has_memory = run.sources && run.transits && run.arbiters && run.tally;
    if (has_memory)
        run_slots(&run, monitor, outcome);
    free(run.sources);
    free(run.transits);
    free(run.arbiters);
    free(run.tally);
    return has_memory || i4_fail_memory(error);
}
