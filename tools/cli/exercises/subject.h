/* The network that a command is about, with the transfer or the settings given for it. */
#ifndef I4_CLI_EXERCISES_SUBJECT_H
#define I4_CLI_EXERCISES_SUBJECT_H

#include "cli/cli.h"
#include "net/multistage/control.h"
#include "net/pairs.h"

/* A zeroed one is empty. Each function below fills a part, and reports a failure itself. */
struct cli_subject {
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

extern const struct cli_option cli_transfer_options[];
extern const struct cli_option cli_setting_options[];

/* The network is the first argument. */
bool cli_subject_open(struct cli *cli, struct cli_subject *subject);

/* Refuses a network that is not multistage, as of no use to `who`. */
bool cli_subject_need_stages(struct cli *cli, const struct cli_subject *subject, const char *who);

/* The pairs are the second argument, if there is one. Also reads --fail. */
bool cli_subject_read_pairs(struct cli *cli, struct cli_subject *subject);

/* Makes the plan, if the network is multistage. */
bool cli_subject_plan(struct cli *cli, struct cli_subject *subject);

/* Sets the switches and finds the outputs, if one of cli_setting_options was given. */
bool cli_subject_set_switches(struct cli *cli, struct cli_subject *subject);

void cli_subject_close(struct cli_subject *subject);

/* ---- report.c ---- */

/* Beyond this many pairs or terminals, text gives a summary in place of a table. */
enum { CLI_MOST_SHOWN = 64 };

#define CLI_COPY_CONVENTION                                                                        \
    "upper and lower copy that input to both outputs; some books swap the names."

/* The decimal digits of a number. */
int cli_digits(uint64_t number);

/* Prints the switches as they stand in the network, a column beside a column. */
void cli_print_switches(struct cli *cli, const struct i4_multistage *net, const uint8_t *states);

/* Prints a control word and, if the network is small, what each signal drives. */
void cli_print_control(struct cli *cli, const struct i4_multistage *net,
                       const struct i4_signals *control);

/* ---- plan_text.c, plan_json.c: `net permute` on a multistage network ---- */

enum cli_exit cli_print_plan(struct cli *cli, const struct cli_subject *subject);
enum cli_exit cli_answer_plan(struct cli *cli, const struct i4_plan *plan);

#endif
