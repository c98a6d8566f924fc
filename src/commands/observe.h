/* --trace, --check, --profile and --stats: watching a program one step at a time. */
#ifndef I4_COMMANDS_OBSERVE_H
#define I4_COMMANDS_OBSERVE_H

#include "commands/program.h"

extern const struct i4_option i4_observe_options[];

struct i4_observer;

/* Whether an option asks that each step go through the observer. */
bool i4_observer_is_wanted(const struct i4_request *request);

/* For a machine at its first step. NULL when out of memory. */
struct i4_observer *i4_observer_new(struct i4_request *request, struct i4_machine *machine);
void i4_observer_free(struct i4_observer *observer);

/* Runs one step. If the trace cannot be printed and there is no file to save, the result is
 * I4_STOP_INTERRUPTED. */
enum i4_stop i4_observer_step(struct i4_observer *observer);

/* Writes what is pending of the trace. */
bool i4_observer_flush(struct i4_observer *observer);

/* Adds the profile to the answer, if it was asked for. No step may follow. */
void i4_observer_answer(struct i4_observer *observer);

/* Prints the answer's "profile", and its "stats" on "machine", if they were asked for. */
void i4_observer_render(struct i4_request *request, const json_t *answer,
                        const struct i4_program *program);

#endif
