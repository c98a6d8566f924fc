/* `illiac run`: one run, or several to compare. */
#ifndef I4_COMMANDS_RUN_RUN_H
#define I4_COMMANDS_RUN_RUN_H

#include "commands/observe.h"

enum { I4_MAX_COMPARED_NETWORKS = 32 };

/* The request's state. It lasts until the machine's words have been printed. */
struct i4_run_state {
    struct i4_session_program program;
    struct i4_observer *observer;
    struct i4_session_program baseline; /* its machine is NULL if there is none */
    struct i4_text networks;            /* a copy of --net, to be cut into specs */
};

/* ---- run.c ---- */

const char *i4_stop_name(enum i4_stop stop);

/* Says why and where a run ended, unless it simply halted. */
enum i4_exit i4_run_report_stop(struct i4_request *request, const struct i4_machine *machine,
                                enum i4_stop stop);

/* Runs a machine with no observer, reporting progress. */
enum i4_stop i4_run_quietly(struct i4_machine *machine, uint64_t max_steps);

/* Runs state->program, after any baseline, and then calls i4_run_answer. */
enum i4_exit i4_run_once(struct i4_request *request);

/* Adds the results of state->program to the answer, and saves its places. */
enum i4_exit i4_run_answer(struct i4_request *request, enum i4_stop stop);

/* ---- written.c ---- */

/* Prints the named rows that the program wrote. */
void i4_run_show_written(struct i4_request *request, const struct i4_machine *machine);

/* ---- networks.c, sweep.c ---- */

/* Whether --net names several. */
bool i4_run_names_networks(const struct i4_request *request);
enum i4_exit i4_run_networks(struct i4_request *request);
enum i4_exit i4_run_sweep(struct i4_request *request);

/* ---- baseline.c ---- */

/* Refuses a program or a table that comes from a pipe, since it will be read again. */
bool i4_run_check_rereading(struct i4_request *request, const struct i4_setup *setup,
                            const char *option);

/* Runs --baseline, if given, into state->baseline: with the costs, constants and loads of
 * state->program. */
enum i4_exit i4_baseline_run(struct i4_request *request);

/* {"machine": …, "stats": …} */
json_t *i4_json_run(const struct i4_machine *machine);

/* Adds the speed-up and efficiency of the run `object` over the run `base`. */
void i4_json_add_speedup(json_t *object, const json_t *base, uint32_t pes);

/* Warns of each dumped or saved place whose values differ from the baseline's. */
void i4_baseline_compare(struct i4_request *request);

/* ---- report.c: from the answer ---- */

void i4_run_show_comparison(struct i4_request *request, const json_t *answer);
void i4_run_add_csv(const json_t *answer, struct i4_text *out);
void i4_run_add_plot(const json_t *answer, struct i4_text *out);

#endif
