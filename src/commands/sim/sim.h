/* What `net sim`, `net collective` and `net merge` share. A sweep's JSON answer is also the file
 * that a shard leaves, so its text, CSV and plot can be made again from the shards. */
#ifndef I4_COMMANDS_SIM_SIM_H
#define I4_COMMANDS_SIM_SIM_H

#include "commands/request.h"
#include "sim/job.h"
#include "sim/recorder.h"
#include "sim/run.h"

enum {
    I4_SIM_FORMAT = 1,
    I4_SIM_MAX_CHOICES = 16,
    I4_SIM_MAX_SHARDS = 1000000,
    I4_SIM_MAX_RUNS = 100000, /* of one sweep, over all its shards */
};

/* ---- request.c. Like the others here that give a bool, these report a failure themselves. ---- */

extern const struct i4_option i4_sim_router_options[];
extern const struct i4_option i4_sim_job_options[];
extern const struct i4_option i4_sim_output_options[];

/* Different values of an enum. */
struct i4_choices {
    unsigned items[I4_SIM_MAX_CHOICES];
    size_t count;
};

/* A network, with what the options say about it. */
struct i4_sim_request {
    struct i4_network *network;
    const char *failed; /* the values of --fail and --routes, or NULL */
    const char *routes;
    struct i4_sim_settings settings;
    uint32_t ranks;
    struct i4_choices routings;
    struct i4_choices placements;
    struct i4_model *models[I4_SIM_MAX_CHOICES]; /* for each routing */
};

/* The request starts zeroed, and is to be closed either way. */
bool i4_sim_open(struct i4_request *request, const char *spec, uint64_t seed,
                 struct i4_sim_request *sim);
void i4_sim_close(struct i4_sim_request *sim);

/* Changes the settings that the routers' options name, apart from the routing. */
bool i4_sim_read_settings(struct i4_request *request, struct i4_sim_settings *settings);

/* Reports the error, and gives false. */
bool i4_sim_fail(struct i4_request *request, const struct i4_error *error);

/* Reads an option's list of names; without the option, the one choice is `otherwise`. */
bool i4_sim_choices(struct i4_request *request, const char *option, const char *const *names,
                    const char *what, unsigned otherwise, struct i4_choices *choices);

/* Refuses any of these options, which end with NULL, as having no use with `subject`. */
bool i4_sim_exclude(struct i4_request *request, const char *const *options, const char *subject);

/* The part of the answer that says what was simulated. */
json_t *i4_sim_json_settings(const struct i4_sim_request *sim);

/* ---- point.c ---- */

/* The keys of a point that say what a run measured. */
json_t *i4_sim_json_outcome(const struct i4_model *model, enum i4_placement placement, double bound,
                            const struct i4_sim_outcome *outcome);
json_t *i4_sim_json_deadlock(const struct i4_deadlock *deadlock);
json_t *i4_sim_json_histogram(const struct i4_histogram *histogram);

/* The settings of the network on which a point was run. */
const json_t *i4_sim_settings_of(const json_t *answer, const json_t *point);
bool i4_sim_is_same_series(const json_t *a, const json_t *b);

/* Adds the routing, and whatever else tells the point's series from the others of its sweep. */
void i4_sim_add_series_name(const json_t *answer, const json_t *point, struct i4_text *name);

/* A member of an object: NaN if it is not a number, and false if it is not true. */
double i4_sim_number(const json_t *object, const char *key);
bool i4_sim_flag(const json_t *object, const char *key);

/* ---- csv.c ---- */

void i4_sim_sweep_csv(const json_t *answer, struct i4_text *csv);
void i4_sim_collectives_csv(const json_t *answer, struct i4_text *csv);

/* The first column that a point from a file lacks, or has with the wrong type; or NULL. */
const char *i4_sim_invalid_key(const json_t *point);

/* ---- report.c ---- */

/* Sets the status of the sweep in request->answer, writes --csv and --plot, and gives the exit. */
enum i4_exit i4_sim_finish_sweep(struct i4_request *request);

void i4_sim_render_sweep(struct i4_request *request, const json_t *answer);
void i4_sim_print_routers(struct i4_request *request, const json_t *settings);
void i4_sim_print_deadlock(struct i4_request *request, const json_t *result);

/* ---- plot.c ---- */

void i4_sim_plot_sweep(const json_t *answer, struct i4_text *svg);
void i4_sim_plot_histograms(const json_t *answer, struct i4_text *svg);
void i4_sim_plot_collectives(const json_t *answer, struct i4_text *svg);

/* ---- detail.c: --links, --heatmap and --packets, which are too large for the answer ---- */

extern const struct i4_option i4_sim_detail_options[];

/* Starts the zeroed recorder on the model, if one of those is given. They need `runs` to be 1. */
bool i4_sim_open_detail(struct i4_request *request, const struct i4_model *model, size_t runs,
                        struct i4_recorder *recorder, struct i4_watcher *watcher);

/* Writes the files for a run that has ended. */
bool i4_sim_save_detail(struct i4_request *request, const struct i4_recorder *recorder,
                        const struct i4_sim_outcome *outcome);

/* ---- message.c ---- */

enum i4_exit i4_sim_message(struct i4_request *request);
void i4_sim_render_message(struct i4_request *request, const json_t *answer);

#endif
