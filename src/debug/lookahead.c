/* Pausing after each instruction to test a condition is tens of times slower than a plain run. So a
 * twin runs ahead, a slice at a time, on a copy of the program that has the conditions compiled in
 * (instrument.c). The real machine runs freely through each slice that raised no alarm, and tests
 * its points one by one through the others. Only that testing ever stops the run.
 *
 * The twin takes more steps than the real machine, but all its extra instructions go to the array.
 * So both tell their position by the control unit's instructions: if the twin is clear up to the
 * 900th of those and the real machine has run 700, then 200 more steps of any kind are safe. */
#include "debug/lookahead.h"

#include <stdlib.h>

#include "debug/instrument.h"
#include "debug/twin.h"

/* A slice is this many PE-steps. The first are shorter, since an early stop is common. */
enum { SLICE_WORK = 1 << 23, FIRST_SLICE = 16, MIN_FULL_SLICE = 512 };

struct i4_lookahead {
    const struct i4_debugger *debugger;
    uint64_t points_revision;
    uint64_t history_revision;
    struct i4_instrumented instrumented;
    struct i4_machine *twin;
    uint64_t slice;
    uint64_t clear;   /* no point stops the run up to this position */
    uint64_t suspect; /* from there to this one, some may */
};

static uint64_t position_of(const struct i4_machine *machine)
{
    return machine->counters.steps - machine->counters.array_instructions;
}

static void move_addresses(struct i4_control *control, const uint32_t *starts)
{
    control->pc = starts[control->pc];
    control->trap_label = starts[control->trap_label];
    for (uint32_t i = 0; i < control->call_depth; i++)
        control->calls[i] = starts[control->calls[i]];
}

struct i4_lookahead *i4_lookahead_new(const struct i4_debugger *debugger)
{
    const struct i4_machine *machine = debugger->machine;
    struct i4_error error;
    if (!machine->engine || machine->touched_bytes > machine->max_bytes / 2 ||
        i4_twin_would_differ(debugger))
        return NULL;
    struct i4_lookahead *lookahead = calloc(1, sizeof *lookahead);
    if (lookahead && i4_instrument(&lookahead->instrumented, &debugger->points))
        lookahead->twin = i4_twin_new(debugger, &lookahead->instrumented.program, &error);
    if (!lookahead || !lookahead->twin) {
        i4_lookahead_free(lookahead);
        return NULL;
    }
    move_addresses(&lookahead->twin->control, lookahead->instrumented.starts);
    lookahead->twin->max_bytes = machine->max_bytes / 2;
    lookahead->debugger = debugger;
    lookahead->points_revision = debugger->points.revision;
    lookahead->history_revision = i4_history_revision(debugger->history);
    lookahead->slice = FIRST_SLICE;
    return lookahead;
}

void i4_lookahead_free(struct i4_lookahead *lookahead)
{
    if (!lookahead)
        return;
    i4_machine_free(lookahead->twin);
    i4_instrumented_free(&lookahead->instrumented);
    free(lookahead);
}

/* The checks see only what is written, so a word that already passes must be looked for. */
static bool any_passes_now(const struct i4_lookahead *lookahead)
{
    const struct i4_points *points = &lookahead->debugger->points;
    for (size_t i = 0; i < points->count; i++) {
        struct i4_test test = points->items[i].test;
        test.every = false;
        if (!points->items[i].disabled && i4_test_can_be_compiled(&test) &&
            i4_test_holds(lookahead->twin, &test))
            return true;
    }
    return false;
}

/* A test of some PEs ignores the alarms of the others. */
static bool has_alarm(const struct i4_lookahead *lookahead)
{
    const struct i4_points *points = &lookahead->debugger->points;
    const struct i4_machine *twin = lookahead->twin;
    const uint64_t *alarms = twin->modes[lookahead->instrumented.alarm];
    bool any = false;
    for (size_t word = 0; word < twin->mask_words; word++)
        any |= alarms[word] != 0;
    for (size_t i = 0; any && i < points->count; i++) {
        const struct i4_test *test = &points->items[i].test;
        if (!i4_test_can_be_compiled(test) || test->selection.pe == I4_NO_PE)
            return true;
        for (uint32_t k = 0; k <= test->selection.extra_pes; k++)
            if (i4_mask_get(alarms, (uint32_t)test->selection.pe + k))
                return true;
    }
    return false;
}

static int compare_addresses(const void *left, const void *right)
{
    return (*(const uint32_t *)left > *(const uint32_t *)right) -
           (*(const uint32_t *)left < *(const uint32_t *)right);
}

/* Within a check, RGA may hold another register's words. */
static bool is_within_check(const struct i4_lookahead *lookahead)
{
    const size_t count = (size_t)lookahead->debugger->machine->program->length + 1;
    return !bsearch(&lookahead->twin->control.pc, lookahead->instrumented.starts, count,
                    sizeof(uint32_t), compare_addresses);
}

/* The checks that follow the twin's last control-unit instruction may not have run, so the clear
 * stretch ends one earlier. */
static void run_slice(struct i4_lookahead *lookahead)
{
    struct i4_machine *twin = lookahead->twin;
    const bool passed = any_passes_now(lookahead);
    memset(twin->modes[lookahead->instrumented.alarm], 0, twin->mask_words * sizeof(uint64_t));
    enum i4_stop stop = i4_machine_run(twin, lookahead->slice);
    while (stop == I4_STOP_BUDGET && is_within_check(lookahead))
        stop = i4_machine_run(twin, 1);
    const uint64_t position = position_of(twin);
    lookahead->slice =
        I4_MIN(2 * lookahead->slice, I4_MAX(SLICE_WORK / twin->config.pes, MIN_FULL_SLICE));
    if (stop != I4_STOP_BUDGET)
        lookahead->suspect = UINT64_MAX;
    else if (passed || has_alarm(lookahead))
        lookahead->suspect = position + 1;
    else
        lookahead->clear = position - (position > 0);
}

uint64_t i4_lookahead_safe_steps(struct i4_lookahead *lookahead)
{
    const struct i4_debugger *debugger = lookahead->debugger;
    const uint64_t position = position_of(debugger->machine);
    if (lookahead->points_revision != debugger->points.revision ||
        lookahead->history_revision != i4_history_revision(debugger->history))
        return 0;
    if (position >= lookahead->suspect)
        run_slice(lookahead);
    return lookahead->clear > position ? lookahead->clear - position : 0;
}
