/* The network that a command is about, with the transfer or the settings given for it. */
#ifndef I4_COMMANDS_EXERCISES_SUBJECT_H
#define I4_COMMANDS_EXERCISES_SUBJECT_H

#include "commands/request.h"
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

/* The network is the first argument. */
bool i4_subject_open(struct i4_request *request, struct i4_subject *subject);

/* Refuses a network that is not multistage, as of no use to `who`. */
bool i4_subject_need_stages(struct i4_request *request, const struct i4_subject *subject,
                            const char *who);

/* The pairs are the second argument, if there is one. Also reads --fail. */
bool i4_subject_read_pairs(struct i4_request *request, struct i4_subject *subject);

/* Makes the plan, if the network is multistage. */
bool i4_subject_plan(struct i4_request *request, struct i4_subject *subject);

/* Sets the switches and finds the outputs, if one of i4_setting_options was given. */
bool i4_subject_set_switches(struct i4_request *request, struct i4_subject *subject);

void i4_subject_close(struct i4_subject *subject);

/* ---- report.c ---- */

/* Beyond this many pairs or terminals, text gives a summary in place of a table. */
enum { I4_MAX_SHOWN = 64 };

#define I4_COPY_CONVENTION                                                                         \
    "upper and lower copy that input to both outputs; some books swap the names."

/* The decimal digits of a number. */
int i4_digits(uint64_t number);

/* Prints the switches as they stand in the network, a column beside a column. */
void i4_print_switches(struct i4_request *request, const struct i4_multistage *net,
                       const uint8_t *states);

/* Prints a control word and, if the network is small, what each signal drives. */
void i4_print_control(struct i4_request *request, const struct i4_multistage *net,
                      const struct i4_signals *control);

/* ---- plan_text.c, plan_json.c: `net permute` on a multistage network ---- */

enum i4_exit i4_print_plan(struct i4_request *request, const struct i4_subject *subject);
enum i4_exit i4_answer_plan(struct i4_request *request, const struct i4_plan *plan);

#endif
