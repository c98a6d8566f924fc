/* What the simulator's tests share. */
#ifndef I4_TESTS_SIM_RIG_H
#define I4_TESTS_SIM_RIG_H

#include "base/array.h"
#include "sim/bound.h"
#include "sim/sweep.h"
#include "support/test.h"

#define assert_near(value, expected, margin)                                                       \
    rig_near_at(value, expected, margin, __FILE__, __LINE__)
void rig_near_at(double value, double expected, double margin, const char *file, int line);

/* Makes the text the contents of "file:graph" for the next network that is opened. */
void rig_set_graph(const char *links);

/* Adds the links of a square mesh or torus, as a file lists them. */
void rig_add_grid(struct i4_text *links, uint32_t side, bool wraps);

/* Makes the next network lose these links. */
void rig_fail_next(const char *links);

/* A model with a contiguous job on every terminal. */
struct rig {
    struct i4_network *network;
    struct i4_model *model;
    struct i4_job job;
};

/* A small network of every kind, and then NULL. */
extern const char *const rig_networks[];

/* Settings left at 0 get the defaults, with a short warm-up and measurement. */
void rig_open(struct rig *rig, const char *spec, struct i4_sim_settings settings);
void rig_close(struct rig *rig);

bool rig_has_rule(const char *spec, enum i4_routing routing);

/* One task on a rig of its own, with its outcome and its bound. */
struct i4_task rig_run(const char *spec, struct i4_sim_settings settings, const char *pattern,
                       enum i4_task_kind kind, double load);

/* Gives the error with its line, or "". */
const char *rig_parse_trace(struct i4_trace *trace, const char *rows, uint32_t ranks);

struct i4_sim_outcome rig_trace(const struct rig *rig, const char *rows, struct i4_watcher watcher);

#endif
