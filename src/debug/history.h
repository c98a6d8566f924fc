/* A run that can go to any of its steps: checkpoints, and replay from the nearest one. Where the
 * checkpoints fall depends on the host's speed; the state at a step never does. */
#ifndef I4_DEBUG_HISTORY_H
#define I4_DEBUG_HISTORY_H

#include "debug/selection.h"
#include "debug/timeline.h"

enum { I4_DEFAULT_HISTORY = 256 << 20, I4_MAX_CHECKPOINTS = 1024 };

/* Runs one step of the machine, as i4_machine_run would. */
typedef enum i4_stop i4_stepper(void *context);

struct i4_history_options {
    uint64_t bytes;      /* the cap on the checkpoints beyond the starting state */
    uint64_t spacing;    /* steps between checkpoints; 0 goes by the time that they take */
    i4_stepper *stepper; /* for the steps that have not run before, or NULL */
    void *context;
};

/* A change that the user made at a step. It is made again whenever the run arrives there. */
struct i4_edit {
    uint64_t step;
    struct i4_selection selection;
    uint64_t *words;
    size_t count; /* 1 for the same word throughout */
};

struct i4_history_usage {
    size_t checkpoints; /* besides the starting state */
    uint64_t bytes;
    uint64_t cap;
};

struct i4_history;

/* Borrows a machine at step 0, which from now on only the history may run or change. Returns NULL
 * and fills *error on failure. */
struct i4_history *i4_history_new(struct i4_machine *machine,
                                  const struct i4_history_options *options, struct i4_error *error);
void i4_history_free(struct i4_history *history);

/* After this many seconds, running stops with I4_STOP_INTERRUPTED, as soon as it has made some
 * progress. 0 lifts the limit. */
void i4_history_limit_time(struct i4_history *history, double seconds);

/* From now on the run adds its samples to *timeline; NULL ends that. */
void i4_history_sample_into(struct i4_history *history, struct i4_timeline *timeline);

/* Runs forward as i4_machine_run does. `marks` is NULL, or has a flag for each instruction and one
 * for the end. With it, the run pauses before and after each marked instruction, and after an edit:
 * I4_STOP_BUDGET may then come early. It never gives I4_STOP_BREAKPOINT. */
enum i4_stop i4_history_run(struct i4_history *history, uint64_t steps, const bool *marks);

/* Goes to the state after that many steps, or as far towards it as the run gets. A fault is not a
 * step: it is met only on the way to a later one. With the interrupt flag raised, it goes no
 * further than the nearest checkpoint. */
enum i4_stop i4_history_seek(struct i4_history *history, uint64_t step);

/* Called with the machine at the start of a stretch (`fresh`), and then at each pause up to and
 * including step `end`. Gives true if it has found what it looks for. */
typedef bool i4_visitor(void *context, bool fresh, uint64_t end);

/* Replays the steps from `floor` to the present one stretch by stretch, the latest stretch first,
 * until a visit gives true and that stretch is finished. The machine is left at some earlier step.
 * Gives I4_STOP_BUDGET unless the replay was cut short. The time limit stops it only between two
 * stretches, at the earliest step searched, so that another search can go on from there. */
enum i4_stop i4_history_search(struct i4_history *history, uint64_t floor, const bool *marks,
                               i4_visitor *visit, void *context);

/* Changes the machine at the present step and forgets all that came after it, a fault too. Copies
 * the words: one, or one for each word of the selection. Fails only when out of memory. */
bool i4_history_edit(struct i4_history *history, const struct i4_selection *selection,
                     const uint64_t *words, size_t count, struct i4_error *error);

/* In the order in which they were made. */
const struct i4_edit *i4_history_edits(const struct i4_history *history, size_t *count);

/* How many edits were ever made. What is known of the run is out of date when this changes. */
uint64_t i4_history_revision(const struct i4_history *history);

/* The furthest step that the run has reached. */
uint64_t i4_history_furthest(const struct i4_history *history);

struct i4_history_usage i4_history_usage(const struct i4_history *history);

#endif
