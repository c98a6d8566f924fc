/* A debugger's run as a film: its length, its timeline, and what the last step did. A second
 * machine, the scout, runs ahead so that the timeline can show what is still to come. */
#ifndef I4_DEBUG_PLAYBACK_H
#define I4_DEBUG_PLAYBACK_H

#include "debug/debugger.h"
#include "setup/setup.h"

struct i4_playback {
    struct i4_debugger *debugger; /* borrowed, as is its machine */
    struct i4_machine *machine;
    const struct i4_step *effect; /* of the last step */
    bool out_of_memory;           /* the host has refused one of the machines, at any time */

    struct i4_timeline timeline;
    uint64_t length;   /* the steps that the run is known to have */
    bool measured;     /* it has no more */
    bool faults;       /* at its end */
    uint64_t revision; /* of the history, when these were found */

    struct i4_machine *scout; /* NULL once it has finished or given up */
    uint64_t scout_slice;     /* the steps to run between looks at the clock */
    double scout_seconds;     /* that it has run for */
};

/* `setup` may be NULL; it limits the scout's threads. Returns NULL and fills *error on failure. */
struct i4_playback *i4_playback_new(struct i4_debugger *debugger, const struct i4_setup *setup,
                                    struct i4_error *error);
void i4_playback_free(struct i4_playback *playback);

/* Call it after the debugger has moved, or changed a word. */
void i4_playback_update(struct i4_playback *playback);

static inline uint64_t i4_playback_step(const struct i4_playback *playback)
{
    return playback->machine->counters.steps;
}

/* The same, but a fault lies one beyond the last step that was completed. */
static inline uint64_t i4_playback_position(const struct i4_playback *playback)
{
    return i4_playback_step(playback) + (playback->machine->control.status == I4_FAULTED);
}

/* Whether it can go no further: halted, faulted, or at the limit of steps or memory. */
bool i4_playback_is_over(const struct i4_playback *playback);

/* The share of the PEs that are enabled in one of so many equal parts of the run. */
double i4_playback_activity(const struct i4_playback *playback, uint64_t part, uint64_t parts);

/* Runs the scout towards that step, for about so many seconds at most. */
void i4_playback_scout(struct i4_playback *playback, uint64_t step, double seconds);
void i4_playback_stop_scout(struct i4_playback *playback);

#endif
