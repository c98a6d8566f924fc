#include "debug/timeline.h"

#include "base/number.h"

uint64_t i4_timeline_due(const struct i4_timeline *timeline)
{
    return (uint64_t)timeline->count << timeline->scale;
}

void i4_timeline_note(struct i4_timeline *timeline, const struct i4_machine *machine)
{
    if (machine->counters.steps != i4_timeline_due(timeline))
        return;
    if (timeline->count == I4_TIMELINE_SAMPLES) {
        timeline->count /= 2;
        timeline->scale++;
        for (size_t i = 1; i < timeline->count; i++)
            timeline->samples[i] = timeline->samples[2 * i];
    }
    timeline->samples[timeline->count++] =
        (struct i4_sample){machine->counters.work_instructions, machine->counters.enabled,
                           i4_machine_count_enabled(machine)};
}

void i4_timeline_truncate(struct i4_timeline *timeline, uint64_t step)
{
    timeline->count = (size_t)I4_MIN(timeline->count, (step >> timeline->scale) + 1);
}

static const struct i4_sample *sample_at(const struct i4_timeline *timeline, uint64_t index)
{
    return &timeline->samples[index < timeline->count ? index : timeline->count - 1];
}

double i4_timeline_enabled(const struct i4_timeline *timeline, uint64_t from, uint64_t to)
{
    if (timeline->count == 0)
        return 0;
    const struct i4_sample *first = sample_at(timeline, from >> timeline->scale);
    const struct i4_sample *last =
        to > from ? sample_at(timeline, ((to - 1) >> timeline->scale) + 1) : first;
    const uint64_t work = last->work_instructions - first->work_instructions;
    return work ? (double)(last->enabled - first->enabled) / (double)work : first->enabled_now;
}
