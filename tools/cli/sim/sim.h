/* What `net sim`, `net collective` and `net merge` share. A sweep's JSON answer is also the file
 * that a shard leaves, so the text, the CSV and the plot are all made from that answer. */
#ifndef I4_CLI_SIM_SIM_H
#define I4_CLI_SIM_SIM_H

#include "cli/cli.h"
#include "sim/job.h"
#include "sim/run.h"

enum { CLI_SIM_FORMAT = 1, CLI_SIM_MAX_CHOICES = 16, CLI_SIM_MAX_SHARDS = 1000000 };

/* ---- request.c ---- */

extern const struct cli_option cli_sim_router_options[];
extern const struct cli_option cli_sim_job_options[];
extern const struct cli_option cli_sim_output_options[];

/* Different values of an enum. */
struct cli_choices {
    unsigned items[CLI_SIM_MAX_CHOICES];
    size_t count;
};

struct cli_sim_request {
    struct i4_network *network;
    struct i4_sim_settings settings;
    struct cli_choices routings;
    struct cli_choices placements;
    struct i4_model *models[CLI_SIM_MAX_CHOICES]; /* for each of those */
    struct i4_job jobs[CLI_SIM_MAX_CHOICES];
};

/* Reads the network and the options. Like the others here that give a bool, it reports a failure
 * itself. The request starts zeroed, and is to be closed either way. */
bool cli_sim_open(struct cli *cli, struct cli_sim_request *request);
void cli_sim_close(struct cli_sim_request *request);

/* Reports the error, and gives false. */
bool cli_sim_fail(struct cli *cli, const struct i4_error *error);

/* Reads an option's list of names; without the option, the one choice is `otherwise`. */
bool cli_sim_choices(struct cli *cli, const char *option, const char *const *names,
                     const char *what, unsigned otherwise, struct cli_choices *choices);

/* Refuses any of these options, which end with NULL, as having no use with `subject`. */
bool cli_sim_exclude(struct cli *cli, const char *const *options, const char *subject);

/* The part of the answer that says what was simulated. */
json_t *cli_sim_json_settings(const struct cli_sim_request *request);

/* ---- point.c ---- */

struct cli_series {
    const struct i4_model *model;
    enum i4_placement placement;
    double bound;
};

json_t *cli_sim_json_point(struct cli_series series, const struct i4_outcome *outcome);
json_t *cli_sim_json_deadlock(const struct i4_deadlock *deadlock);

/* The first key that a point from a file lacks, or has with the wrong type; or NULL. */
const char *cli_sim_point_flaw(json_t *point);

void cli_sim_add_csv(json_t *answer, struct i4_text *csv);
void cli_sim_add_cell(json_t *value, struct i4_text *csv); /* a number, a flag or a name */
bool cli_sim_is_same_series(json_t *a, json_t *b);

/* A member of an object: NaN, or "", if it has none of that type. */
double cli_sim_number(json_t *object, const char *key);
const char *cli_sim_string(json_t *object, const char *key);

/* ---- report.c ---- */

/* Prints the sweep in cli->answer, writes the files that are asked for, and gives the exit. */
enum cli_exit cli_sim_report(struct cli *cli);

void cli_sim_print_routers(struct cli *cli, json_t *settings);
void cli_sim_print_deadlock(struct cli *cli, json_t *result);

/* Writes the file that an option names, if it was given, with what `add` makes of the answer. */
bool cli_sim_save(struct cli *cli, const char *option, void (*add)(json_t *, struct i4_text *));

/* Refuses, before a long run, output files that could not be written after it. */
bool cli_sim_check_outputs(struct cli *cli);

/* ---- plot.c ---- */

void cli_sim_plot_sweep(json_t *answer, struct i4_text *svg);
void cli_sim_plot_collectives(json_t *answer, struct i4_text *svg);

/* ---- message.c ---- */

enum cli_exit cli_sim_message(struct cli *cli, const struct cli_sim_request *request);

#endif
