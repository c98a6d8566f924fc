/* Each sender makes a packet in a cycle with a fixed probability. With bursts it is on or off
 * instead: while on, it makes packets back to back, and after each it goes off with a fixed
 * probability. Only the time of the next packet is kept, and the one after it is drawn when that
 * one sets out, so a queue of any length takes no memory. */
#include "sim/load.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "sim/drop.h"

enum { BATCHES = 20 };
static const double student_t = 2.093; /* 95%, for BATCHES - 1 degrees of freedom */
static const double min_accepted_share = 0.97;
static const double starved_share = 0.1;

enum period { WARMUP, FIRST_HALF, SECOND_HALF, PERIODS };

struct source {
    struct i4_random times;
    struct i4_random targets;
    double gap_scale;            /* 1 / ln(1 - the probability of starting in a cycle) */
    double free_from;            /* the cycle in which a slow interface can start another packet */
    uint32_t next;               /* the cycle of its next packet, or I4_SIM_NONE */
    uint32_t made[PERIODS];      /* packets */
    uint32_t queued;             /* at the end */
    uint32_t delivered[PERIODS]; /* flits */
};

struct batch {
    uint64_t flits;
    uint64_t packets;
    double latency;
    uint32_t cycles;
};

struct run {
    const struct i4_traffic *traffic;
    struct source *sources; /* by terminal */
    struct i4_watcher watcher;
    uint16_t length;
    uint32_t burst;
    double packet_time; /* through a slow interface, or 0 */
    uint32_t ends[PERIODS];
    enum period period;
    uint64_t flits; /* delivered so far */
    struct batch batches[BATCHES];
    struct i4_packet_tally tally;
};

static uint32_t draw_time(const struct run *run, struct source *source, uint32_t earliest)
{
    const double time = earliest + log(1 - i4_random_unit(&source->times)) * source->gap_scale;
    return time < run->ends[SECOND_HALF] ? (uint32_t)time : I4_SIM_NONE;
}

static void make_packet(const struct run *run, struct source *source)
{
    source->made[(source->next >= run->ends[WARMUP]) + (source->next >= run->ends[FIRST_HALF])]++;
    if (run->burst == 1)
        source->next = draw_time(run, source, source->next + 1);
    else if (i4_random_below(&source->times, run->burst) == 0)
        source->next = draw_time(run, source, source->next + run->length);
    else
        source->next += run->length;
}

static bool take(void *context, uint32_t terminal, uint32_t now, struct i4_packet *packet,
                 uint32_t *again)
{
    const struct run *run = context;
    const struct i4_job *job = run->traffic->job;
    struct source *source = &run->sources[terminal];
    if (source->next > now) {
        *again = source->next;
        return false;
    }
    if (run->packet_time > 0) {
        if (source->free_from > now) {
            *again = (uint32_t)ceil(source->free_from);
            return false;
        }
        source->free_from = fmax(source->free_from, now - 1.0) + run->packet_time;
    }
    packet->tag = source->next;
    packet->length = run->length;
    packet->destination =
        job->terminals[i4_traffic_draw(run->traffic, job->rank_at[terminal], &source->targets)];
    make_packet(run, source);
    return true;
}

static void deliver(void *context, const struct i4_packet *packet, uint32_t now, bool is_tail)
{
    struct run *run = context;
    run->sources[packet->source].delivered[run->period]++;
    run->flits++;
    if (!is_tail || run->period == WARMUP)
        return;
    i4_tally_add(&run->tally, packet, now - packet->tag);
    if (run->watcher.arrive)
        run->watcher.arrive(run->watcher.context, packet, packet->tag, now - packet->tag);
}

/* The probability that an idle sender starts a packet, or a burst, in a cycle. */
static double start_probability(const struct run *run, double load)
{
    if (run->burst == 1)
        return fmin(1, load / run->length);
    const double mean_pause = (double)run->burst * run->length * (1 / fmin(1, load) - 1);
    return 1 / (1 + mean_pause);
}

static void start_sources(struct run *run, struct i4_fabric *fabric, double load)
{
    const struct i4_job *job = run->traffic->job;
    const uint64_t seed = fabric->model->settings.seed;
    for (uint32_t rank = 0; rank < job->ranks; rank++) {
        struct source *source = &run->sources[job->terminals[rank]];
        source->times = i4_sim_stream(seed, I4_STREAM_TIMES, rank);
        source->targets = i4_sim_stream(seed, I4_STREAM_TARGETS, rank);
        const double own_load = load * i4_traffic_weight(run->traffic, rank);
        source->next = I4_SIM_NONE;
        if (own_load > 0) {
            source->gap_scale = 1 / log1p(-start_probability(run, own_load));
            source->next = draw_time(run, source, 0);
        }
        i4_fabric_wake(fabric, job->terminals[rank], source->next);
    }
}

static uint32_t batch_end(const struct i4_sim_settings *settings, unsigned batch)
{
    return settings->warmup + (uint32_t)((uint64_t)settings->cycles * (batch + 1) / BATCHES);
}

static bool measure(struct run *run, struct i4_fabric *fabric, const struct i4_monitor *monitor,
                    struct i4_sim_outcome *outcome, struct i4_error *error)
{
    if (!i4_run_until(fabric, run->ends[WARMUP], monitor, outcome, error))
        return false;
    for (unsigned i = 0; i < BATCHES; i++) {
        const struct batch before = {run->flits, run->tally.packets, run->tally.latency,
                                     fabric->now};
        run->period = i < BATCHES / 2 ? FIRST_HALF : SECOND_HALF;
        if (!i4_run_until(fabric, batch_end(&fabric->model->settings, i), monitor, outcome, error))
            return false;
        run->batches[i] =
            (struct batch){run->flits - before.flits, run->tally.packets - before.packets,
                           run->tally.latency - before.latency, fabric->now - before.cycles};
    }
    /* A deadlock may have set in since the last whole slice. */
    return !i4_model_may_deadlock(fabric->model) || i4_outcome_is_cut_short(outcome) ||
           i4_deadlock_find(fabric, &outcome->deadlock, error);
}

/* By the method of batch means; NaN if some batch has nothing to give. */
static double half_interval(const double means[BATCHES])
{
    double sum = 0;
    double squares = 0;
    for (unsigned i = 0; i < BATCHES; i++)
        sum += means[i];
    for (unsigned i = 0; i < BATCHES; i++)
        squares += (means[i] - sum / BATCHES) * (means[i] - sum / BATCHES);
    return student_t * sqrt(squares / (BATCHES - 1) / BATCHES);
}

static void report_intervals(const struct run *run, struct i4_sim_outcome *outcome)
{
    double latencies[BATCHES];
    double loads[BATCHES];
    for (unsigned i = 0; i < BATCHES; i++) {
        const struct batch *batch = &run->batches[i];
        latencies[i] = batch->packets ? batch->latency / (double)batch->packets : NAN;
        loads[i] = batch->cycles ? (double)batch->flits / batch->cycles : NAN;
    }
    for (unsigned i = 0; i < BATCHES; i++)
        outcome->latency_rise += (i < BATCHES / 2 ? -2 : 2) * latencies[i] / BATCHES;
    outcome->latency_ci = half_interval(latencies);
    outcome->accepted_ci = half_interval(loads) / run->traffic->sender_count;
}

/* In packets. */
struct flow {
    double made;
    double delivered;
};

static struct flow flow_in(const struct run *run, const struct source *source, enum period period)
{
    return (struct flow){source->made[period], (double)source->delivered[period] / run->length};
}

static struct flow measured_flow(const struct run *run, const struct source *source)
{
    const struct flow first = flow_in(run, source, FIRST_HALF);
    const struct flow second = flow_in(run, source, SECOND_HALF);
    return (struct flow){first.made + second.made, first.delivered + second.delivered};
}

/* A source's queue keeps growing if its backlog rises in both halves of the measurement, each time
 * by more than a steady queue wanders, and has by then backed up out of the network's buffers. */
static bool falls_behind(const struct run *run, const struct source *source)
{
    const double slack = 4.0 * run->burst;
    for (enum period period = FIRST_HALF; period <= SECOND_HALF; period++) {
        const struct flow flow = flow_in(run, source, period);
        if (flow.made - flow.delivered <= slack + sqrt(flow.made * run->burst) / 2)
            return false;
    }
    return source->queued > slack;
}

static void report_loads(const struct run *run, struct i4_sim_outcome *outcome)
{
    const struct i4_traffic *traffic = run->traffic;
    struct flow total = {0};
    double lowest = INFINITY;
    double backlog = 0; /* at the start */
    for (uint32_t rank = 0; rank < traffic->job->ranks; rank++) {
        struct source *source = &run->sources[traffic->job->terminals[rank]];
        for (; source->next < outcome->cycles; source->queued++)
            make_packet(run, source);
        const struct flow flow = measured_flow(run, source);
        total.made += flow.made;
        total.delivered += flow.delivered;
        backlog += flow_in(run, source, WARMUP).made - flow_in(run, source, WARMUP).delivered;
        if (!i4_sender_is_silent(&traffic->senders[rank]))
            lowest = fmin(lowest, flow.delivered);
    }
    const uint32_t warmup = run->ends[WARMUP];
    const double to_load =
        outcome->cycles > warmup ? run->length / (double)(outcome->cycles - warmup) : NAN;
    outcome->generated = total.made * to_load / traffic->sender_count;
    outcome->accepted = total.delivered * to_load / traffic->sender_count;
    outcome->accepted_min = lowest * to_load;

    /* Among a few dozen packets, those that happen to be under way at the end are already 3%. */
    const double shortfall = total.made - total.delivered;
    outcome->saturated = total.delivered < min_accepted_share * total.made &&
                         shortfall > 3 * sqrt((2 * backlog + shortfall) * (2 * run->burst - 1));
    for (uint32_t rank = 0; rank < traffic->job->ranks; rank++) {
        const struct source *source = &run->sources[traffic->job->terminals[rank]];
        if (falls_behind(run, source)) {
            outcome->saturated = true;
            outcome->starved += measured_flow(run, source).delivered <
                                starved_share * total.delivered / traffic->sender_count;
        }
    }
}

static void report(const struct run *run, struct i4_sim_outcome *outcome)
{
    i4_tally_report(&run->tally, outcome);
    report_intervals(run, outcome);
    report_loads(run, outcome);
    if (outcome->deadlock.count > 0) { /* that, and not the load, is what stopped the packets */
        outcome->saturated = false;
        outcome->starved = 0;
    }
}

bool i4_load_run(const struct i4_model *model, const struct i4_traffic *traffic, double load,
                 const struct i4_monitor *monitor, struct i4_sim_outcome *outcome,
                 struct i4_error *error)
{
    const struct i4_sim_settings *settings = &model->settings;
    if (settings->switching == I4_SWITCHING_DROP)
        return i4_drop_run(model, traffic, load, monitor, outcome, error);
    *outcome = (struct i4_sim_outcome){.offered = load};
    if (!i4_model_check_packet(model, settings->packet, error))
        return false;
    struct run *run = calloc(1, sizeof *run);
    struct source *sources = calloc(model->wiring.terminals, sizeof *sources);
    struct i4_fabric *fabric =
        i4_fabric_new(model, (struct i4_workload){run, take, deliver}, error);
    bool done = (run && sources && fabric) || i4_fail_memory(error);
    if (done) {
        run->traffic = traffic;
        run->sources = sources;
        run->watcher = monitor->watcher;
        run->burst = I4_MAX(settings->burst, 1);
        run->length = (uint16_t)settings->packet;
        if (settings->interface_rate > 0)
            run->packet_time = settings->packet / settings->interface_rate;
        run->ends[WARMUP] = settings->warmup;
        run->ends[FIRST_HALF] = batch_end(settings, BATCHES / 2 - 1);
        run->ends[SECOND_HALF] = batch_end(settings, BATCHES - 1);
        start_sources(run, fabric, load);
        done = measure(run, fabric, monitor, outcome, error);
    }
    if (done)
        report(run, outcome);
    i4_fabric_free(fabric);
    free(sources);
    free(run);
    return done;
}
