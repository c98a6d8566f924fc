/* One trial of a lab: the reference and the submissions run it in the same way. Here `lab` is the
 * part that has the trial. */
#ifndef I4_GRADE_TRIAL_H
#define I4_GRADE_TRIAL_H

#include "grade/lab.h"

/* Where each of the lab's places lies in one program. */
struct i4_binding {
    struct i4_place places[I4_MAX_LAB_PLACES];
};

/* A machine with nothing loaded, whose PRINTs write nothing. Returns NULL and fills *error on
 * failure. */
struct i4_machine *i4_trial_machine(const struct i4_lab *lab, const struct i4_program *program,
                                    struct i4_error *error);

/* Finds the places. It refuses one that is smaller than the lab's or of another kind, and two that
 * overlap otherwise than in the reference. */
bool i4_trial_bind(const struct i4_lab *lab, const struct i4_machine *machine,
                   struct i4_binding *binding, struct i4_error *error);

static inline uint64_t *i4_trial_words(const struct i4_lab *lab, size_t trial, size_t place)
{
    return lab->words + trial * lab->trial_words + lab->places[place].offset;
}

/* Refuses a forbidden instruction, and the standard macros if the lab forbids those. */
bool i4_trial_check_rules(const struct i4_lab *lab, const struct i4_program *program,
                          struct i4_error *error);

/* Loads the inputs of a trial, which counts from 0. */
void i4_trial_load(const struct i4_lab *lab, const struct i4_binding *binding, size_t trial,
                   struct i4_machine *machine);

/* Loads them and runs the machine. */
enum i4_stop i4_trial_run(const struct i4_lab *lab, const struct i4_binding *binding, size_t trial,
                          struct i4_machine *machine, uint64_t steps);

/* Adds why a run that did not halt has ended. */
void i4_trial_explain_stop(const struct i4_machine *machine, enum i4_stop stop,
                           struct i4_text *out);

/* Adds each statistic that is outside the budget, and returns whether there is one. */
bool i4_trial_explain_budget(const struct i4_lab *lab, const struct i4_stats *stats,
                             struct i4_text *out);

#endif
