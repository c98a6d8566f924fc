/* The network that a command is about, with the transfer or the settings given for it. */
#ifndef I4_COMMANDS_EXERCISES_SUBJECT_H
#define I4_COMMANDS_EXERCISES_SUBJECT_H

#include "commands/net/net.h"
#include "net/multistage/control.h"
#include "net/pairs.h"

/* A zeroed one is empty. Each function below fills a part, and reports a failure itself. */
struct i4_subject {
    struct i4_network *network;
    const struct i4_multistage *stages; /* NULL on other networks */

    struct i4_pairs pairs;
    struct i4_stage_links failed;
    struct i4_plan *plan; /* on a multistage network */

    bool has_control;
    struct i4_signals control;
    uint8_t *states;
    uint32_t *outputs;
};

extern const struct i4_option i4_transfer_options[];
extern const struct i4_option i4_setting_options[];

/* The network is the first argument. Also reads --fail and --routes, and answers "network". */
bool i4_subject_open(struct i4_request *request, struct i4_subject *subject);

/* Refuses a network that is not multistage, and says that `who` needs one. */
bool i4_subject_need_stages(struct i4_request *request, const struct i4_subject *subject,
                            const char *who);

/* The pairs are the second argument, if there is one. */
bool i4_subject_read_pairs(struct i4_request *request, struct i4_subject *subject);

/* Makes the plan, if the network is multistage. */
bool i4_subject_plan(struct i4_request *request, struct i4_subject *subject);

/* Sets the switches and finds the outputs, if one of i4_setting_options was given. */
bool i4_subject_set_switches(struct i4_request *request, struct i4_subject *subject);

void i4_subject_close(struct i4_subject *subject);

/* Beyond this many pairs or terminals, text gives a summary in place of a table. */
enum { I4_MAX_SHOWN = 64, I4_MAX_PASSES_SHOWN = 16 };

/* ---- switches.c ---- */

/* The decimal digits of a number. */
int i4_digits(uint64_t number);

/* Sets "stages", "convention" and, on a small network, "columns": the names of the switches. */
void i4_answer_columns(struct i4_request *request, const struct i4_multistage *net);

/* Sets "control" or "partial" and, on a small network, the switches that each signal drives. */
void i4_answer_control(struct i4_request *request, const struct i4_multistage *net,
                       const struct i4_signals *control);

/* Prints the answer's "columns" side by side, with these settings. */
void i4_print_switches(struct i4_request *request, const json_t *answer, const json_t *settings);

void i4_print_control(struct i4_request *request, const json_t *answer);

/* Prints "notes" and the conventions. */
void i4_print_notes(struct i4_request *request, const json_t *answer);

/* ---- plan_answer.c, plan_text.c, recirculate.c: the other forms of `net permute` ---- */

void i4_answer_plan(struct i4_request *request, const struct i4_subject *subject);
void i4_render_plan(struct i4_request *request, const json_t *answer);

enum i4_exit i4_answer_recirculation(struct i4_request *request, const struct i4_subject *subject);
void i4_render_recirculation(struct i4_request *request, const json_t *answer);

#endif
