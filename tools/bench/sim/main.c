/* Flit-hops a second on one thread, beside BookSim 2 if the variable BOOKSIM names its binary. Both
 * get the same network, buffers, packets, load and number of cycles. The rates include setting up;
 * the last ratio leaves it out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "bench/sim/booksim.h"
#include "sim/load.h"

/* One run of ours is too short to time well. */
static const double min_seconds = 2;

struct scenario {
    const char *network;
    double load;
    struct i4_sim_settings settings;
    const char *booksim;
};

#define GRAPH_FILE "random1000"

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
    {"file:" GRAPH_FILE,
     0.1,
     {MESH_ROUTERS, .cycles = 1000},
     "topology = anynet; network_file = " GRAPH_FILE "; routing_function = min;"},
};

/* 1,000 routers, each with a terminal, on four random cycles; in the form of BookSim's anynet. */
static bool write_graph(struct i4_error *error)
{
    enum { ROUTERS = 1000, CYCLES = 4 };
    static uint32_t next[CYCLES][ROUTERS];
    for (uint32_t cycle = 0; cycle < CYCLES; cycle++) {
        uint32_t order[ROUTERS];
        for (uint32_t i = 0; i < ROUTERS; i++)
            order[i] = i;
        i4_shuffle(order, ROUTERS, i4_sim_stream(1, I4_STREAM_PLACEMENT, cycle));
        for (uint32_t i = 0; i < ROUTERS; i++)
            next[cycle][order[i]] = order[(i + 1) % ROUTERS];
    }
    struct i4_text text = {0};
    for (uint32_t router = 0; router < ROUTERS; router++) {
        i4_text_printf(&text, "router %u node %u", router, router);
        for (uint32_t cycle = 0; cycle < CYCLES; cycle++)
            i4_text_printf(&text, " router %u", next[cycle][router]);
        i4_text_add(&text, "\n");
    }
    const bool done = i4_file_write(GRAPH_FILE, &text, error);
    i4_text_free(&text);
    return done;
}

static bool run_once(const struct scenario *scenario, uint64_t seed, struct bench_run *run,
                     struct i4_error *error)
{
    const double start = bench_processor_seconds(RUSAGE_SELF);
    struct i4_sim_settings settings = scenario->settings;
    settings.warmup = settings.cycles;
    settings.seed = seed;
    struct i4_job job = {0};
    struct i4_traffic traffic = {0};
    struct i4_sim_outcome outcome = {0};
    struct i4_network *network = i4_network_new(scenario->network, NULL, error);
    struct i4_model *model = network ? i4_model_new(network, &settings, error) : NULL;
    bool done = model && i4_job_open(&job, network, 0, I4_PLACEMENT_CONTIGUOUS, seed, error) &&
                i4_traffic_open(&traffic, &job, "uniform", seed, error);
    run->setup_seconds += bench_processor_seconds(RUSAGE_SELF) - start;
    done = done &&
           i4_load_run(model, &traffic, scenario->load, &(struct i4_monitor){0}, &outcome, error);
    run->flit_hops += (double)outcome.flit_hops;
    run->accepted = outcome.accepted;
    run->terminals = job.ranks;
    run->repeats++;
    i4_traffic_close(&traffic);
    i4_job_close(&job);
    i4_model_free(model);
    i4_network_free(network);
    run->seconds += bench_processor_seconds(RUSAGE_SELF) - start;
    return done;
}

static bool run_theirs(const struct scenario *scenario, const char *binary, uint32_t cycles,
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
                   scenario->load, cycles);
    const bool done = bench_booksim(binary, i4_text_string(&text), run, error);
    i4_text_free(&text);
    return done;
}

static bool print_theirs(const struct scenario *scenario, const char *binary,
                         const struct bench_run *ours, struct i4_error *error)
{
    struct bench_run theirs = {.terminals = ours->terminals};
    struct bench_run setup = theirs; /* a run too short to take time */
    if (!run_theirs(scenario, binary, scenario->settings.cycles, &theirs, error) ||
        !run_theirs(scenario, binary, 1, &setup, error))
        return false;
    if (!(theirs.flit_hops > 0))
        return i4_fail(error, "%s gave no figures", binary);
    const double ratio = ours->flit_hops / theirs.flit_hops;
    printf("%10.3f%13.0f%9.3f%8.0f%9.0f", theirs.accepted, theirs.flit_hops / theirs.seconds,
           setup.seconds, ratio * theirs.seconds / ours->seconds,
           ratio * (theirs.seconds - setup.seconds) / (ours->seconds - ours->setup_seconds));
    return true;
}

static bool compare(const struct scenario *scenario, const char *binary, struct i4_error *error)
{
    struct bench_run ours = {0};
    while (ours.seconds < min_seconds)
        if (!run_once(scenario, ours.repeats + 1, &ours, error))
            return false;
    printf("%-16s%6.2f%10.3f%13.0f%9.3f", scenario->network, scenario->load, ours.accepted,
           ours.flit_hops / ours.seconds, ours.setup_seconds / ours.repeats);
    const bool done = !binary || print_theirs(scenario, binary, &ours, error);
    printf("\n");
    return done;
}

/* An argument chooses the networks whose names contain it. */
int main(int count, char **arguments)
{
    const char *named = getenv("BOOKSIM");
    char *binary = named && *named ? i4_file_real_path(named) : NULL;
    char folder[] = "/tmp/illiac-bench-XXXXXX";
    struct i4_error error;
    bool done = (binary || !named || !*named || i4_fail(&error, "cannot find %s", named)) &&
                ((mkdtemp(folder) && chdir(folder) == 0) ||
                 i4_fail(&error, "cannot make a temporary folder")) &&
                write_graph(&error);
    printf("%22s%32s%s\n", "", "illiac", binary ? "                         BookSim" : "");
    printf("%-16s%6s  accepted  flit-hops/s   set-up%s\n", "network", "load",
           binary ? "  accepted  flit-hops/s   set-up   ratio  running" : "");
    for (size_t i = 0; done && i < I4_COUNT(scenarios); i++)
        if (count < 2 || strstr(scenarios[i].network, arguments[1]))
            done = compare(&scenarios[i], binary, &error);
    if (!done)
        fprintf(stderr, "bench-sim: %s\n", error.message);
    remove(GRAPH_FILE);
    remove(folder);
    free(binary);
    return !done;
}
