/* The runs that the options of `net sim` ask for. A series is one network, routing rule, placement
 * and seed. The whole sweep is each series' loads in turn, and then each series' search. */
#ifndef I4_COMMANDS_SIM_PLAN_H
#define I4_COMMANDS_SIM_PLAN_H

#include "commands/sim/sim.h"
#include "sim/trace.h"
#include "sim/traffic.h"

enum { I4_SIM_MAX_NETWORKS = 16, I4_SIM_MAX_SEEDS = 100, I4_SIM_MAX_LOADS = 1000 };

struct i4_placed_traffic {
    enum i4_placement placement;
    struct i4_job job;
    struct i4_traffic traffic; /* unless there is a trace */
};

struct i4_planned_network {
    struct i4_sim_request sim;
    struct i4_trace trace;
    struct i4_placed_traffic *placed; /* by [placement][seed] */
    size_t placed_count;
};

struct i4_series {
    struct i4_model model; /* a copy with this series' seed, which shares the tables */
    const struct i4_placed_traffic *placed;
    const struct i4_trace *trace; /* or NULL */
};

struct i4_sweep_plan {
    const char *pattern;
    bool has_trace;
    uint64_t matrix_digest; /* or 0 */
    double loads[I4_SIM_MAX_LOADS];
    size_t load_count;
    bool searches;
    uint64_t seeds[I4_SIM_MAX_SEEDS];
    size_t seed_count;
    struct i4_planned_network networks[I4_SIM_MAX_NETWORKS];
    size_t network_count;
    struct i4_series *series;
    size_t series_count;
    size_t runs;    /* of all the shards */
    uint64_t shard; /* from 1 */
    uint64_t shards;
};

/* Reports a failure itself. The plan starts zeroed, and is to be closed either way. */
bool i4_sweep_plan_read(struct i4_request *request, struct i4_sweep_plan *plan);
void i4_sweep_plan_close(struct i4_sweep_plan *plan);

/* Shards belong together only if all of this is the same. */
json_t *i4_sweep_plan_json(const struct i4_sweep_plan *plan);

#endif
