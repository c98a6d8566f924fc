#include "rig.h"

#include <math.h>
#include <string.h>

#include "base/scope.h"

const char *const rig_networks[] = {
    "line:5",
    "ring:2",
    "ring:6",
    "uring:5",
    "star:6",
    "complete:5",
    "tree:10",
    "mesh:3x4",
    "mesh:2x3x2",
    "torus:4x5",
    "torus:2x4",
    "torus:3x3",
    "hypercube:16",
    "ccc:3",
    "xnet:4x5",
    "illiac:16",
    "pm2i:16",
    "shuffle-exchange:16",
    "debruijn:16",
    "bus:4",
    "crossbar:5",
    "fattree:2,3",
    "cube:8",
    "omega:8",
    "baseline:8",
    "benes:8",
    "adm:8",
    "dragonfly:1,4,2",
    "dragonfly:2,4,2,4",
    "dragonfly:2,2,1,2",
    "dragonfly+:4",
    "dragonfly+:6,3",
    "percs:3",
    "dawning1000",
    "dawning2000:3x3",
    "mp1:16",
    "cm2:32",
    "utorus:3x4",
    "hyperx:3x4,2",
    "slimfly:3",
    "ring:4 of mesh:2x2",
    "token-ring:5",
    "delta:9,3",
    "clos:3,2,4",
    "clos:2,3,5",
    NULL,
};

void rig_near_at(double value, double expected, double margin, const char *file, int line)
{
    if (fabs(value - expected) <= margin)
        return;
    print_error("%g is not within %g of %g\n", value, margin, expected);
    test_fail_at("a number is off", file, line);
}

static const char *next_graph;
static const char *next_failures;

void rig_set_graph(const char *links)
{
    next_graph = links;
}

void rig_add_grid(struct i4_text *links, uint32_t side, bool wraps)
{
    require(side > 0);
    for (uint32_t node = 0; node < side * side; node++) {
        if (wraps || node % side + 1 < side)
            i4_text_printf(links, "%u %u\n", node, node / side * side + (node + 1) % side);
        if (wraps || node / side + 1 < side)
            i4_text_printf(links, "%u %u\n", node, (node + side) % (side * side));
    }
}

void rig_fail_next(const char *links)
{
    next_failures = links;
}

static struct i4_network *open_network(const char *spec, struct i4_error *error)
{
    struct i4_store files = {0};
    struct i4_text text = {0};
    struct i4_scope scope = {.files = &files, .no_disk = true};
    i4_text_add(&text, next_graph ? next_graph : "");
    require(i4_store_put(&files, "graph", &text));
    i4_scope_enter(&scope);
    struct i4_network *network = i4_network_new(spec, NULL, error);
    i4_scope_leave(&scope);
    i4_store_free(&files);
    require(!network || !next_failures || i4_network_fail(network, next_failures, error));
    next_graph = next_failures = NULL;
    return network;
}

static void fill(uint32_t *setting, uint32_t otherwise)
{
    *setting = *setting ? *setting : otherwise;
}

void rig_open(struct rig *rig, const char *spec, struct i4_sim_settings settings)
{
    struct i4_error error = {0};
    fill(&settings.buffer, 8);
    fill(&settings.packet, 4);
    fill(&settings.router_delay, 1);
    fill(&settings.link_delay, 1);
    fill(&settings.global_delay, settings.link_delay);
    fill(&settings.speedup, 1);
    fill(&settings.warmup, 300);
    fill(&settings.cycles, 1000);
    rig->network = open_network(spec, &error);
    rig->model = rig->network ? i4_model_new(rig->network, &settings, &error) : NULL;
    assert_string_equal(error.message, "");
    require(rig->model);
    require(i4_job_open(&rig->job, rig->network, 0, I4_PLACEMENT_CONTIGUOUS, 1, &error));
}

void rig_close(struct rig *rig)
{
    i4_job_close(&rig->job);
    i4_model_free(rig->model);
    i4_network_free(rig->network);
}

bool rig_has_rule(const char *spec, enum i4_routing routing)
{
    struct i4_error error;
    struct i4_network *network = i4_network_new(spec, NULL, &error);
    require(network);
    const bool has_rule = i4_network_has_routing(network, routing);
    i4_network_free(network);
    return has_rule;
}

struct i4_task rig_run(const char *spec, struct i4_sim_settings settings, const char *pattern,
                       enum i4_task_kind kind, double load)
{
    struct rig rig;
    struct i4_traffic traffic;
    struct i4_error error;
    rig_open(&rig, spec, settings);
    require(i4_traffic_open(&traffic, &rig.job, pattern, 1, &error));
    struct i4_task task = {kind, rig.model, &traffic, .load = load, .bound = NAN};
    require(i4_sweep_run(&task, 1, 1, &error));
    /* Only now, so that what is measured can be held against it. */
    require(i4_bound_find(rig.model, &traffic, &task.bound, &error));
    i4_traffic_close(&traffic);
    rig_close(&rig);
    return (struct i4_task){.outcome = task.outcome, .bound = task.bound, .limit = task.limit};
}

const char *rig_parse_trace(struct i4_trace *trace, const char *rows, uint32_t ranks)
{
    static struct i4_error error;
    struct i4_diagnostics diagnostics = {0};
    const struct i4_text text = {(char *)rows, .length = strlen(rows)};
    const bool done = i4_trace_parse(trace, "t", &text, ranks, &diagnostics, &error);
    if (diagnostics.errors > 0) {
        const struct i4_diagnostic *last = &diagnostics.items[diagnostics.count - 1];
        i4_error_set(&error, I4_ERROR_INPUT, "line %u: %s", last->line, last->message);
    }
    i4_diagnostics_free(&diagnostics);
    return done ? "" : error.message;
}

struct i4_sim_outcome rig_trace(const struct rig *rig, const char *rows, struct i4_watcher watcher)
{
    struct i4_trace trace = {0};
    struct i4_sim_outcome outcome;
    struct i4_error error;
    assert_string_equal(rig_parse_trace(&trace, rows, rig->job.ranks), "");
    require(i4_trace_run(rig->model, &trace, &rig->job, &(struct i4_monitor){.watcher = watcher},
                         &outcome, &error));
    i4_trace_free(&trace);
    return outcome;
}
