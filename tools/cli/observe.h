/* --trace, --check, --profile and --stats: watching a program one step at a time. */
#ifndef I4_CLI_OBSERVE_H
#define I4_CLI_OBSERVE_H

#include "cli/program.h"

extern const struct cli_option cli_observe_options[];

struct cli_observer;

/* Whether an option asks that each step go through the observer. */
bool cli_observer_is_wanted(const struct cli *cli);

/* For a machine at its first step. NULL when out of memory. */
struct cli_observer *cli_observer_new(struct cli *cli, struct i4_machine *machine);
void cli_observer_free(struct cli_observer *observer);

/* Runs one step. If the trace cannot be written, the result is I4_STOP_INTERRUPTED. */
enum i4_stop cli_observer_step(struct cli_observer *observer);

/* Writes what is pending of the trace. */
bool cli_observer_flush(struct cli_observer *observer);

/* Shows the profile and the statistics, if they were asked for. No step may follow. */
void cli_observer_report(struct cli_observer *observer);

#endif
