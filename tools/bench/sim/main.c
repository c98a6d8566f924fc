/* Flit-hops a second on one thread, beside BookSim 2 if the variable BOOKSIM names its binary. Both
 * get the same network, buffers, packets, load and number of cycles. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/array.h"
#include "base/text.h"
#include "bench/sim/booksim.h"
#include "sim/load.h"

/* One run of ours is too short to time well. */
static const double least_seconds = 2;

struct scenario {
    const char *network;
    double load;
    struct i4_sim_settings settings;
    const char *booksim;
};

#define MESH_ROUTERS                                                                               \
    .vcs = 4, .buffer = 8, .packet = 4, .router_delay = 4, .link_delay = 1, .global_delay = 1,     \
    .speedup = 1

/* BookSim's dragonfly has its links' delays built in. */
static const struct scenario scenarios[] = {
    {"mesh:8x8",
     0.2,
     {MESH_ROUTERS, .cycles = 5000},
     "topology = mesh; k = 8; n = 2; routing_function = dor;"},
    {"mesh:32x32",
     0.05,
     {MESH_ROUTERS, .cycles = 500},
     "topology = mesh; k = 32; n = 2; routing_function = dor;"},
    {"dragonfly:4,8,4",
     0.3,
     {.routing = I4_ROUTING_UGAL_L,
      .vcs = 3,
      .buffer = 256,
      .packet = 1,
      .router_delay = 4,
      .link_delay = 10,
      .global_delay = 100,
      .speedup = 1,
      .threshold = 30,
      .cycles = 500},
     "topology = dragonflynew; k = 4; n = 1; routing_function = ugal;"},
};

static bool run_once(const struct scenario *scenario, const struct i4_network *network,
                     uint64_t seed, struct bench_run *run, struct i4_error *error)
{
    struct i4_sim_settings settings = scenario->settings;
    settings.warmup = settings.cycles;
    settings.seed = seed;
    struct i4_job job = {0};
    struct i4_traffic traffic = {0};
    struct i4_outcome outcome = {0};
    struct i4_model *model = i4_model_new(network, &settings, error);
    const bool done =
        model && i4_job_open(&job, network, 0, I4_PLACEMENT_CONTIGUOUS, seed, error) &&
        i4_traffic_open(&traffic, &job, "uniform", seed, error) &&
        i4_load_run(model, &traffic, scenario->load, &(struct i4_monitor){0}, &outcome, error);
    run->flit_hops += (double)outcome.flit_hops;
    run->accepted = outcome.accepted;
    i4_traffic_close(&traffic);
    i4_job_close(&job);
    i4_model_free(model);
    return done;
}

static bool run_ours(const struct scenario *scenario, const struct i4_network *network,
                     struct bench_run *run, struct i4_error *error)
{
    const double start = bench_processor_seconds(RUSAGE_SELF);
    for (uint64_t seed = 1; run->seconds < least_seconds; seed++) {
        if (!run_once(scenario, network, seed, run, error))
            return false;
        run->seconds = bench_processor_seconds(RUSAGE_SELF) - start;
    }
    return true;
}

static bool run_theirs(const struct scenario *scenario, const char *binary, uint32_t terminals,
                       struct bench_run *run, struct i4_error *error)
{
    const struct i4_sim_settings *settings = &scenario->settings;
    struct i4_text text = {0};
    i4_text_printf(&text,
                   "%s\nnum_vcs = %u; vc_buf_size = %u; packet_size = %u;\n"
                   "traffic = uniform; injection_rate_uses_flits = 1; injection_rate = %.4f;\n"
                   "sim_type = throughput; sample_period = %u; warmup_periods = 1; "
                   "max_samples = 2;\n",
                   scenario->booksim, settings->vcs, settings->buffer, settings->packet,
                   scenario->load, settings->cycles);
    const bool done = bench_booksim(binary, i4_text_string(&text), terminals, run, error);
    i4_text_free(&text);
    return done;
}

static bool compare(const struct scenario *scenario, const char *binary, struct i4_error *error)
{
    struct i4_network *network = i4_network_new(scenario->network, NULL, error);
    struct bench_run ours = {0};
    struct bench_run theirs = {0};
    const bool done = network && run_ours(scenario, network, &ours, error) &&
                      (!binary || run_theirs(scenario, binary, i4_network_shape(network)->terminals,
                                             &theirs, error));
    i4_network_free(network);
    if (!done)
        return false;
    const double rate = ours.flit_hops / ours.seconds;
    printf("%-16s%6.2f%10.3f%14.0f", scenario->network, scenario->load, ours.accepted, rate);
    if (binary)
        printf("%10.3f%14.0f%8.0f", theirs.accepted, theirs.flit_hops / theirs.seconds,
               rate / (theirs.flit_hops / theirs.seconds));
    printf("\n");
    return true;
}

int main(void)
{
    const char *binary = getenv("BOOKSIM");
    binary = binary && *binary ? binary : NULL;
    printf("%22s%24s%s\n", "", "illiac", binary ? "                 BookSim" : "");
    printf("%-16s%6s%10s%14s%s\n", "network", "load", "accepted", "flit-hops/s",
           binary ? "  accepted   flit-hops/s   ratio" : "");
    for (size_t i = 0; i < I4_COUNT(scenarios); i++) {
        struct i4_error error;
        if (!compare(&scenarios[i], binary, &error)) {
            fprintf(stderr, "bench-sim: %s\n", error.message);
            return 1;
        }
    }
    return 0;
}
