/* What `net sim`, `net collective` and `net merge` share. A sweep's JSON answer is also the file
 * that a shard leaves, so the text, the CSV and the plot are all made from that answer. */
#ifndef I4_COMMANDS_SIM_SIM_H
#define I4_COMMANDS_SIM_SIM_H

#include "commands/request.h"
#include "sim/job.h"
#include "sim/run.h"

enum { I4_SIM_FORMAT = 1, I4_SIM_MAX_CHOICES = 16, I4_SIM_MAX_SHARDS = 1000000 };

/* ---- request.c ---- */

extern const struct i4_option i4_sim_router_options[];
extern const struct i4_option i4_sim_job_options[];
extern const struct i4_option i4_sim_output_options[];

/* Different values of an enum. */
struct i4_choices {
    unsigned items[I4_SIM_MAX_CHOICES];
    size_t count;
};

struct i4_sim_request {
    struct i4_network *network;
    struct i4_sim_settings settings;
    struct i4_choices routings;
    struct i4_choices placements;
    struct i4_model *models[I4_SIM_MAX_CHOICES]; /* for each of those */
    struct i4_job jobs[I4_SIM_MAX_CHOICES];
};

/* Reads the network and the options. Like the others here that give a bool, it reports a failure
 * itself. The request starts zeroed, and is to be closed either way. */
bool i4_sim_open(struct i4_request *request, struct i4_sim_request *sim);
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

struct i4_series {
    const struct i4_model *model;
    enum i4_placement placement;
    double bound;
};

json_t *i4_sim_json_point(struct i4_series series, const struct i4_outcome *outcome);
json_t *i4_sim_json_deadlock(const struct i4_deadlock *deadlock);

/* The first key that a point from a file lacks, or has with the wrong type; or NULL. */
const char *i4_sim_point_flaw(json_t *point);

void i4_sim_add_csv(json_t *answer, struct i4_text *csv);
void i4_sim_add_cell(json_t *value, struct i4_text *csv); /* a number, a flag or a name */
bool i4_sim_is_same_series(json_t *a, json_t *b);

/* A member of an object: NaN, or "", if it has none of that type. */
double i4_sim_number(json_t *object, const char *key);
const char *i4_sim_string(json_t *object, const char *key);

/* ---- report.c ---- */

/* Prints the sweep in request->answer, writes the files that are asked for, and gives the exit. */
enum i4_exit i4_sim_report(struct i4_request *request);

void i4_sim_print_routers(struct i4_request *request, json_t *settings);
void i4_sim_print_deadlock(struct i4_request *request, json_t *result);

/* Writes the file that an option names, if it was given, with what `add` makes of the answer. */
bool i4_sim_save(struct i4_request *request, const char *option,
                 void (*add)(json_t *, struct i4_text *));

/* Refuses, before a long run, output files that could not be written after it. */
bool i4_sim_check_outputs(struct i4_request *request);

/* ---- plot.c ---- */

void i4_sim_plot_sweep(json_t *answer, struct i4_text *svg);
void i4_sim_plot_collectives(json_t *answer, struct i4_text *svg);

/* ---- message.c ---- */

enum i4_exit i4_sim_message(struct i4_request *request, const struct i4_sim_request *sim);

#endif
