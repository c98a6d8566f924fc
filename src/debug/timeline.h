/* How many PEs were at work over the course of a run, in bounded memory. */
#ifndef I4_DEBUG_TIMELINE_H
#define I4_DEBUG_TIMELINE_H

#include "machine/machine.h"

enum { I4_TIMELINE_SAMPLES = 4096 };

struct i4_sample {
    uint64_t work_instructions;
    uint64_t enabled;     /* summed over those */
    uint32_t enabled_now; /* for a stretch that has none */
};

/* Sample i is of step i × 2^scale. When they are all used, every other one is dropped. A zeroed one
 * is empty. */
struct i4_timeline {
    unsigned scale;
    size_t count;
    struct i4_sample samples[I4_TIMELINE_SAMPLES];
};

/* The step of the next sample. A run must pause there for i4_timeline_note. */
uint64_t i4_timeline_due(const struct i4_timeline *timeline);

/* Takes a sample if one is due. */
void i4_timeline_note(struct i4_timeline *timeline, const struct i4_machine *machine);

/* Drops the samples after that step. */
void i4_timeline_truncate(struct i4_timeline *timeline, uint64_t step);

/* The mean number of PEs enabled in the work instructions that lead from step `from` to step `to`,
 * widened to whole samples; where there are none, the number enabled at the start. */
double i4_timeline_enabled(const struct i4_timeline *timeline, uint64_t from, uint64_t to);

#endif
