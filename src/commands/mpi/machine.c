/* From the options to a machine: a network, the places of the ranks on it, and its speeds. */
#include <math.h>

#include "commands/mpi/command.h"
#include "commands/net/net.h"
#include "commands/sim/sim.h"
#include "exercises/units.h"

enum { DAWNING1000_COMPUTE_NODES = 32, MAX_FLIT_BYTES = 1 << 16, MAX_MFLOPS = 1000000000 };

#define MICROSECOND (I4_MPI_SECOND / 1000000)

const struct i4_option i4_mpi_machine_options[] = {
    {"model", "NAME", "flit (default), with contention; or formula, which is faster", 0},
    {"startup", "TIME", "the sender's cost for each message (default 10us; 50us on dawning1000)",
     0},
    {"bandwidth", "RATE", "of a link (default 100MB/s; 40MB/s on dawning1000)", 0},
    {"hop-time", "TIME", "the formula's time for each hop (default 0)", 0},
    {"flit", "BYTES", "the size of a flit (default 2; 1 on dawning1000); larger ones run faster",
     0},
    {"exact", NULL, "simulate every flit; by default, long steady streams are extrapolated", 0},
    {"eager", "BYTES", "MPI_Send returns without its receiver up to this size (default 65536)", 0},
    {"algorithm", "NAME",
     "for collectives: tree (default), linear, ring, recursive-doubling; on dragonflies "
     "aware-ring, llf, llf-forest, glf",
     0},
    {"placement", "HOW", "contiguous (default), round-robin or random", 0},
    {"compute", "HOW", "none (default): only illiac_compute takes time; or host[:FACTOR], CPU time",
     0},
    {"mflops", "N", "a node's speed for illiac_compute (default 600; 60 on dawning1000)", 0},
    {"max-time", "TIME", "stop at this simulated time (default and most: 1000000s)", 0},
    {"max-polls", "N", "failed polls in a row that count as a deadlock (default 500000)", 0},
    {"timeout", "TIME", "stop after this much real time (default 600s; 0 for never)", 0},
    {0},
};

static bool refuse_option(struct i4_request *request, const char *option,
                          const struct i4_error *error)
{
    i4_refuse(request, "--%s: %s", option, error->message);
    return false;
}

bool i4_mpi_read_time(struct i4_request *request, const char *option, const char *text,
                      uint64_t *time)
{
    struct i4_error error;
    double seconds = 0;
    if (!text)
        return true;
    if (!i4_quantity_parse(text, I4_TIME, &seconds, &error) ||
        !(seconds <= i4_mpi_seconds(I4_MPI_MAX_TIME) ||
          i4_fail(&error, "'%s' is more than the limit of 1000000s", text)))
        return refuse_option(request, option, &error);
    *time = (uint64_t)round(seconds * (double)I4_MPI_SECOND);
    return true;
}

static bool read_time(struct i4_request *request, const char *option, uint64_t *time)
{
    return i4_mpi_read_time(request, option, i4_option_value(request, option), time);
}

static bool read_bandwidth(struct i4_request *request, double *bytes_a_second)
{
    const char *text = i4_option_value(request, "bandwidth");
    struct i4_error error;
    double bits = 0;
    if (!text)
        return true;
    if (!i4_quantity_parse(text, I4_RATE, &bits, &error) ||
        !((bits >= 8 && bits <= 8e12) || i4_fail(&error, "'%s' is not from 1B/s to 1TB/s", text)))
        return refuse_option(request, "bandwidth", &error);
    *bytes_a_second = bits / 8;
    return true;
}

static bool read_compute(struct i4_request *request, uint64_t *cpu_scale)
{
    const char *text = i4_option_value(request, "compute");
    if (!text || strcmp(text, "none") == 0)
        return true;
    struct i4_error error;
    double factor = 1;
    const bool has_factor = strncmp(text, "host:", strlen("host:")) == 0;
    if (has_factor ? i4_quantity_parse(text + strlen("host:"), I4_PLAIN_NUMBER, &factor, &error) &&
                         factor >= 1e-3 && factor <= 1e6
                   : strcmp(text, "host") == 0) {
        *cpu_scale = (uint64_t)round(factor * 1e6);
        return true;
    }
    i4_refuse(
        request,
        "--compute: '%s' is not none, host, or host:FACTOR with a factor from 0.001 to 1000000",
        text);
    return false;
}

static bool read_name(struct i4_request *request, const char *option, const char *const *names,
                      unsigned *index)
{
    const char *typed = i4_option_value(request, option);
    struct i4_error error;
    return !typed || i4_sim_choose(names, option, typed, index, &error) ||
           refuse_option(request, option, &error);
}

/* A name without a size gets the smallest size that it can have with room for the ranks. */
static struct i4_network *open_network(struct i4_request *request, const char *spec, uint32_t ranks)
{
    struct i4_error error;
    for (uint32_t size = I4_MAX(ranks, 2); !strchr(spec, ':') && size <= 4 * ranks + 64; size++) {
        const struct i4_fit fit = {size, i4_default_width(size)};
        struct i4_network *network = i4_network_new(spec, &fit, &error);
        if (network || error.kind == I4_ERROR_MEMORY) {
            i4_network_free(network);
            return i4_open_network(request, spec, &fit);
        }
    }
    return i4_open_network(request, spec, NULL);
}

/* We take the Dawning-1000's last four nodes to be its service and I/O nodes. */
static bool place_on_dawning1000(struct i4_mpi_machine *machine, uint32_t ranks,
                                 enum i4_placement placement, struct i4_error *error)
{
    if (ranks > DAWNING1000_COMPUTE_NODES)
        return i4_fail(error, "%u ranks do not fit on dawning1000, which has %d compute nodes",
                       ranks, DAWNING1000_COMPUTE_NODES);
    struct i4_job all;
    uint32_t chosen[DAWNING1000_COMPUTE_NODES];
    bool done = i4_job_open(&all, machine->network, 0, placement, machine->settings.seed, error);
    for (uint32_t i = 0, count = 0; done && count < ranks; i++)
        if (all.terminals[i] < DAWNING1000_COMPUTE_NODES)
            chosen[count++] = i;
    done = done && i4_job_open_subset(&machine->job, &all, chosen, ranks, error);
    i4_job_close(&all);
    return done;
}

/* The startup times are our assumptions. A network that is no real machine gets the links and the
 * nodes of the Dawning-2000. */
static struct i4_mpi_settings default_settings(const struct i4_network *network)
{
    const bool is_dawning1000 = i4_network_shape(network)->kind == I4_NET_DAWNING1000;
    const struct i4_sim_units units = i4_sim_units(network);
    return (struct i4_mpi_settings){
        .startup = (is_dawning1000 ? 50 : 10) * MICROSECOND,
        .bandwidth = units.flit_bytes ? round(units.flit_bytes / units.microseconds) * 1e6 : 100e6,
        .flit_bytes = units.flit_bytes ? units.flit_bytes : 2,
        .eager_limit = 65536,
        .flops = is_dawning1000 ? 60000000 : 600000000,
        .max_time = I4_MPI_MAX_TIME,
        .max_polls = 500000,
    };
}

static bool read_settings(struct i4_request *request, struct i4_mpi_settings *settings)
{
    unsigned algorithm = I4_ALGORITHM_TREE;
    uint64_t flit_bytes = settings->flit_bytes;
    uint64_t mflops = settings->flops / 1000000;
    uint64_t timeout = 600 * I4_MPI_SECOND;
    const bool done = read_time(request, "startup", &settings->startup) &&
                      read_time(request, "hop-time", &settings->hop_time) &&
                      read_time(request, "max-time", &settings->max_time) &&
                      read_time(request, "timeout", &timeout) &&
                      read_bandwidth(request, &settings->bandwidth) &&
                      read_compute(request, &settings->cpu_scale) &&
                      read_name(request, "algorithm", i4_algorithm_names, &algorithm) &&
                      i4_option_size(request, "eager", &settings->eager_limit) &&
                      i4_option_count(request, "flit", 1, MAX_FLIT_BYTES, &flit_bytes) &&
                      i4_option_count(request, "mflops", 1, MAX_MFLOPS, &mflops) &&
                      i4_option_count(request, "max-polls", 1, UINT64_MAX, &settings->max_polls);
    settings->algorithm = (enum i4_algorithm)algorithm;
    settings->flit_bytes = (uint32_t)flit_bytes;
    settings->is_exact = i4_option_value(request, "exact") != NULL;
    settings->flops = mflops * 1000000;
    settings->timeout = i4_mpi_seconds(timeout);
    return done;
}

static bool choose_model(struct i4_request *request, struct i4_mpi_machine *machine,
                         struct i4_sim_settings *routers)
{
    unsigned is_formula = false;
    unsigned routing = I4_ROUTING_MIN;
    struct i4_error error;
    if (!read_name(request, "model", (const char *const[]){"flit", "formula", NULL}, &is_formula) ||
        !read_name(request, "routing", i4_routing_names, &routing))
        return false;
    if (is_formula) {
        if (routers->interface_rate > 0 && !i4_option_value(request, "bandwidth"))
            machine->settings.bandwidth =
                round(machine->settings.bandwidth * routers->interface_rate);
        return true;
    }
    if (!i4_sim_exclude(request, (const char *const[]){"hop-time", NULL},
                        "the flit model; add --model formula"))
        return false;
    routers->routing = (enum i4_routing)routing;
    machine->settings.model = machine->model = i4_model_new(machine->network, routers, &error);
    return (machine->model && i4_model_check_packet(machine->model, routers->packet, &error)) ||
           i4_sim_fail(request, &error);
}

/* Finds out before the run whether the algorithm suits the network. */
static bool check_algorithm(const struct i4_mpi_machine *machine, struct i4_error *error)
{
    struct i4_schedule schedule;
    const struct i4_collective broadcast = {.algorithm = machine->settings.algorithm, .length = 1};
    const bool suits = i4_schedule_open(&schedule, &machine->job, broadcast, error);
    i4_schedule_close(&schedule);
    return suits;
}

bool i4_mpi_machine_open(struct i4_request *request, const char *spec, uint32_t ranks,
                         struct i4_mpi_machine *machine)
{
    machine->network = open_network(request, spec, ranks);
    if (!machine->network)
        return false;
    struct i4_sim_settings routers = i4_sim_defaults(machine->network);
    unsigned placement = I4_PLACEMENT_CONTIGUOUS;
    machine->settings = default_settings(machine->network);
    if (!read_settings(request, &machine->settings) || !i4_sim_read_settings(request, &routers) ||
        !read_name(request, "placement", i4_placement_names, &placement))
        return false;
    machine->settings.seed = routers.seed;
    machine->settings.job = &machine->job;
    struct i4_error error;
    const bool is_placed =
        i4_network_shape(machine->network)->kind == I4_NET_DAWNING1000
            ? place_on_dawning1000(machine, ranks, (enum i4_placement)placement, &error)
            : i4_job_open(&machine->job, machine->network, ranks, (enum i4_placement)placement,
                          routers.seed, &error);
    if (!is_placed || !check_algorithm(machine, &error))
        return i4_sim_fail(request, &error);
    return choose_model(request, machine, &routers);
}

void i4_mpi_machine_close(struct i4_mpi_machine *machine)
{
    i4_model_free(machine->model);
    i4_job_close(&machine->job);
    i4_network_free(machine->network);
}
