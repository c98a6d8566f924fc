/* A run as the view needs it: one that goes to any step a slice of time at a time, knows what the
 * last step did, and looks ahead so that the timeline can show what is still to come. */
#ifndef I4_VIEW_RUN_H
#define I4_VIEW_RUN_H

#include "debug/history.h"
#include "debug/timeline.h"
#include "setup/setup.h"
#include "view/effect.h"

struct view_limits {
    uint64_t steps;
    uint64_t history_bytes;
};

struct view_run {
    struct i4_machine *machine; /* borrowed */
    struct i4_history *history;
    struct view_effect effect;
    uint64_t effects; /* rises whenever `effect` changes */
    uint64_t max_steps;
    bool *breakpoints;  /* for each instruction, and the end */
    enum i4_stop stop;  /* of the last move */
    uint64_t slice;     /* the steps to run between looks at the clock */
    bool out_of_memory; /* the host has refused one of the machines, at any time */

    struct i4_timeline timeline;
    uint64_t length; /* the steps that the run is known to have */
    bool measured;   /* it has no more */
    bool faults;     /* at its end */

    struct i4_machine *scout; /* a twin that runs ahead; NULL once it has finished or given up */
    uint64_t scout_slice;
};

/* The machine is at step 0. Returns NULL and fills *error on failure. */
struct view_run *view_run_new(struct i4_machine *machine, const struct i4_setup *setup,
                              struct view_limits limits, struct i4_error *error);
void view_run_free(struct view_run *run);

static inline uint64_t view_run_step(const struct view_run *run)
{
    return run->machine->counters.steps;
}

/* The same, but a fault lies one beyond the last step that was completed. */
static inline uint64_t view_run_position(const struct view_run *run)
{
    return view_run_step(run) + (run->machine->control.status == I4_FAULTED);
}

/* Whether it can go no further: halted, faulted, or at the limit of steps or memory. */
bool view_run_is_over(const struct view_run *run);

/* Both work for about `seconds` at most, and return true once there is no more to do. The second
 * only goes forwards, and stops with I4_STOP_BREAKPOINT on arriving at one. */
bool view_run_seek(struct view_run *run, uint64_t step, double seconds);
bool view_run_play(struct view_run *run, uint64_t step, double seconds);

/* Sends the scout on towards that step. */
void view_run_scout(struct view_run *run, uint64_t step, double seconds);
void view_run_dismiss_scout(struct view_run *run);

#endif
