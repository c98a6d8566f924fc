/* Going back by going forwards. A run is deterministic, so any step can be reached by restoring an
 * earlier checkpoint and running on from there, with the user's edits made again on the way.
 *
 *     checkpoints   0 ........ 400 ........ 800 ..... 1000 (now)
 *     seek(799)     restores 400, runs 399 steps, and leaves a new checkpoint near 787,
 *                   so that the next step back is quick
 *
 * The machine runs in slices of about a millisecond. Between slices the history takes a checkpoint
 * if one is due, makes edits, samples the timeline and checks the time limit. Checkpoints share the
 * rows that have not changed (snapshot.c). When they fill their cap, the one whose loss lengthens a
 * likely replay least is dropped, so they stay dense near the present step. */
#include "debug/history.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "debug/snapshot.h"
#include "host/system.h"

/* A checkpoint is due after this many seconds of running, or after so many times what the last one
 * took if that is longer. The first bounds the wait for a step back, the second the cost. */
static const double MIN_INTERVAL = 0.002;
static const double RUN_PER_CHECKPOINT = 16;

/* A guess at the time to copy a byte into new memory, so that even the first checkpoints of a large
 * machine are not taken too early. */
static const double SECONDS_PER_BYTE = 0.5e-9;

/* A replay leaves a checkpoint this share of its length before its goal: after one step back, the
 * next is likely. */
enum { EARLY_CHECKPOINT_SHARE = 32 };

/* Reading the clock can take longer than a step, so of the steps that run singly for a mark, one in
 * so many is timed for them all. It is prime, so that it does not fall in step with a short loop.
 */
enum { STEPS_PER_TIMING = 13 };

/* It holds the state on arrival at its step, before any edit made there. */
struct checkpoint {
    uint64_t step;
    size_t output_length;
    struct i4_snapshot *snapshot;
};

/* When to take the next checkpoint. */
struct pace {
    double interval;     /* seconds */
    double spent;        /* seconds run since the last one */
    uint64_t since;      /* its step */
    uint64_t early_step; /* the step at which one is wanted early, or 0 */
    uint64_t slice;      /* the steps to run before looking at the clock again */
    uint64_t singles;    /* the steps that have run singly */
};

struct i4_history {
    struct i4_machine *machine;
    struct i4_history_options options;
    struct i4_snapshots store;
    size_t starting_bytes;
    struct pace pace;
    double deadline; /* by the host's clock, or 0 */
    bool is_late;
    struct i4_timeline *timeline;
    uint64_t revision;
    uint64_t furthest;
    struct i4_text output; /* as far as any checkpoint needs it */
    struct i4_edit *edits;
    size_t edit_count;
    size_t edit_capacity;
    size_t edits_made; /* those that the present state includes */
    size_t count;
    struct checkpoint checkpoints[I4_MAX_CHECKPOINTS + 1]; /* by step; the first is never dropped */
};

static uint64_t present(const struct i4_history *history)
{
    return history->machine->counters.steps;
}

/* The last checkpoint at or before the step. */
static size_t find_checkpoint(const struct i4_history *history, uint64_t step)
{
    size_t low = 0;
    for (size_t high = history->count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        if (history->checkpoints[middle].step <= step)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void drop_checkpoint(struct i4_history *history, size_t index)
{
    struct checkpoint *checkpoint = &history->checkpoints[index];
    if (history->store.base == checkpoint->snapshot)
        i4_snapshot_rebase(&history->store, checkpoint[-1].snapshot);
    i4_snapshot_free(&history->store, checkpoint->snapshot);
    memmove(checkpoint, checkpoint + 1, (--history->count - index) * sizeof *checkpoint);
}

/* A gap matters more the nearer it is to the present step, where the user is likely to go next. */
static size_t cheapest_to_drop(const struct i4_history *history)
{
    const struct checkpoint *checkpoints = history->checkpoints;
    size_t best = 1;
    double lowest = INFINITY;
    for (size_t i = 1; i < history->count; i++) {
        const uint64_t next = i + 1 < history->count ? checkpoints[i + 1].step : history->furthest;
        const double gap = (double)(next - checkpoints[i - 1].step);
        const double distance = fabs((double)checkpoints[i].step - (double)present(history));
        const double loss = gap * gap / (distance + gap);
        if (loss < lowest) {
            lowest = loss;
            best = i;
        }
    }
    return best;
}

static bool make_room(struct i4_history *history)
{
    const struct i4_snapshots *store = &history->store;
    const uint64_t cap = history->options.bytes;
    if (i4_snapshot_cost(store, history->checkpoints[0].snapshot) > cap)
        return false;
    while (history->count > 1 &&
           (history->count > I4_MAX_CHECKPOINTS ||
            store->bytes - history->starting_bytes + i4_snapshot_cost(store, store->base) > cap))
        drop_checkpoint(history, cheapest_to_drop(history));
    return true;
}

static bool keep_output(struct i4_history *history)
{
    const struct i4_text *output = &history->machine->output;
    struct i4_text *kept = &history->output;
    kept->failed = false;
    if (output->length > kept->length)
        i4_text_append(kept, output->bytes + kept->length, output->length - kept->length);
    return !kept->failed;
}

static void restart_pace(struct i4_history *history)
{
    history->pace.spent = 0;
    history->pace.since = present(history);
}

/* Without the memory for it the run is still right, and only going back is slower. */
static void add_checkpoint(struct i4_history *history)
{
    const double start = i4_host_seconds();
    struct i4_snapshot *snapshot =
        make_room(history) && keep_output(history) ? i4_snapshot_take(&history->store) : NULL;
    if (snapshot) {
        const size_t index = find_checkpoint(history, present(history)) + 1;
        struct checkpoint *checkpoint = &history->checkpoints[index];
        memmove(checkpoint + 1, checkpoint, (history->count++ - index) * sizeof *checkpoint);
        *checkpoint =
            (struct checkpoint){present(history), history->machine->output.length, snapshot};
    }
    /* A slow checkpoint may only mean that the host was busy, so the interval grows gradually. */
    const double wanted = fmax(MIN_INTERVAL, RUN_PER_CHECKPOINT * (i4_host_seconds() - start));
    history->pace.interval = fmin(wanted, 4 * history->pace.interval);
    restart_pace(history);
}

static void apply_edit(struct i4_machine *machine, const struct i4_edit *edit)
{
    const size_t count = i4_selection_count(machine, &edit->selection);
    for (size_t i = 0; i < count; i++)
        i4_selection_set(machine, &edit->selection, i, edit->words[edit->count == 1 ? 0 : i]);
}

static uint64_t next_edit(const struct i4_history *history)
{
    return history->edits_made < history->edit_count ? history->edits[history->edits_made].step
                                                     : UINT64_MAX;
}

static void apply_due_edits(struct i4_history *history)
{
    while (next_edit(history) == present(history))
        apply_edit(history->machine, &history->edits[history->edits_made++]);
}

/* The machine's output was this long before, so it has the room. */
static void restore_output(struct i4_history *history, size_t length)
{
    struct i4_text *output = &history->machine->output;
    if (length > output->length)
        i4_text_append(output, history->output.bytes + output->length, length - output->length);
    i4_text_truncate(output, length);
}

/* The instruction at fault changed nothing. */
static void forget_fault(struct i4_machine *machine)
{
    if (machine->control.status == I4_FAULTED)
        machine->control.status = I4_RUNNING;
    machine->fault = (struct i4_fault){0};
}

static void restore(struct i4_history *history, const struct checkpoint *checkpoint)
{
    i4_snapshot_restore(&history->store, checkpoint->snapshot);
    forget_fault(history->machine);
    restore_output(history, checkpoint->output_length);
    history->edits_made = 0;
    while (next_edit(history) < checkpoint->step)
        history->edits_made++;
    apply_due_edits(history);
    restart_pace(history);
}

static bool is_checkpoint_due(struct i4_history *history)
{
    struct pace *pace = &history->pace;
    if (history->options.spacing)
        return present(history) - pace->since >= history->options.spacing;
    if (present(history) == pace->early_step &&
        pace->spent >= fmax(MIN_INTERVAL, pace->interval / 4))
        return true;
    if (pace->spent < pace->interval)
        return false;
    const size_t bytes = i4_snapshot_cost(&history->store, history->store.base);
    pace->interval = fmax(pace->interval, RUN_PER_CHECKPOINT * SECONDS_PER_BYTE * (double)bytes);
    return pace->spent >= pace->interval;
}

static void arrive(struct i4_history *history)
{
    const uint64_t step = present(history);
    const struct checkpoint *last = &history->checkpoints[find_checkpoint(history, step)];
    if (step > history->furthest)
        history->furthest = step;
    if (history->timeline)
        i4_timeline_note(history->timeline, history->machine);
    if (last->step == step) {
        i4_snapshot_adopt(&history->store, last->snapshot);
        restart_pace(history);
    } else if (is_checkpoint_due(history) && history->machine->control.status != I4_FAULTED) {
        add_checkpoint(history);
    }
    apply_due_edits(history);
}

/* The steps that can run before the history has something to do. */
static uint64_t steps_until_due(const struct i4_history *history)
{
    const uint64_t step = present(history);
    const size_t next = find_checkpoint(history, step) + 1;
    const uint64_t spacing = history->options.spacing;
    uint64_t end = next_edit(history);
    if (next < history->count)
        end = I4_MIN(end, history->checkpoints[next].step);
    if (history->options.stepper)
        end = I4_MIN(end, history->furthest);
    if (history->timeline && i4_timeline_due(history->timeline) > step)
        end = I4_MIN(end, i4_timeline_due(history->timeline));
    const uint64_t slice =
        spacing ? spacing - (step - history->pace.since) % spacing : history->pace.slice;
    return I4_MIN(end - step, slice);
}

/* A slice aims at a half to a quarter of the interval. */
static void adjust_pace(struct pace *pace, uint64_t steps, double seconds)
{
    pace->spent += seconds;
    if (seconds > pace->interval / 2)
        pace->slice = steps / 2 + 1;
    else if (steps == pace->slice && seconds < pace->interval / 4)
        pace->slice *= 2;
}

static enum i4_stop run_slice(struct i4_history *history, uint64_t steps, const bool *marks)
{
    struct i4_machine *machine = history->machine;
    const struct i4_history_options *options = &history->options;
    const uint64_t before = present(history);
    const uint64_t room = steps_until_due(history);
    const bool is_single = marks && steps == 1;
    const bool is_timed = !is_single || ++history->pace.singles % STEPS_PER_TIMING == 0;
    const double start = is_timed ? i4_host_seconds() : 0;
    machine->breakpoints = marks;
    const enum i4_stop stop = options->stepper && before == history->furthest
                                  ? options->stepper(options->context)
                                  : i4_machine_run(machine, I4_MIN(steps, room));
    machine->breakpoints = NULL;
    const double now = is_timed ? i4_host_seconds() : 0;
    if (!is_single)
        adjust_pace(&history->pace, present(history) - before, now - start);
    else
        history->pace.spent += STEPS_PER_TIMING * (now - start);
    history->is_late |= history->deadline > 0 && now > history->deadline;
    if (present(history) > before)
        arrive(history);
    return stop;
}

static enum i4_stop stop_from_status(const struct i4_machine *machine)
{
    if (machine->control.status == I4_RUNNING)
        return I4_STOP_BUDGET;
    return machine->control.status == I4_HALTED ? I4_STOP_HALT : I4_STOP_FAULT;
}

enum i4_stop i4_history_run(struct i4_history *history, uint64_t steps, const bool *marks)
{
    const struct i4_machine *machine = history->machine;
    const uint64_t before_edit = next_edit(history) - present(history);
    if (marks)
        steps = I4_MIN(steps, marks[machine->control.pc] ? 1 : before_edit);
    const uint64_t end = present(history) + I4_MIN(steps, UINT64_MAX - present(history));
    enum i4_stop stop = stop_from_status(machine);
    while (stop == I4_STOP_BUDGET && present(history) < end) {
        /* An engine that stops at every step for a mark may never look at the flag itself. */
        if (history->is_late || (machine->interrupt && atomic_load(machine->interrupt)))
            return I4_STOP_INTERRUPTED;
        stop = run_slice(history, end - present(history), marks);
    }
    return stop == I4_STOP_BREAKPOINT ? I4_STOP_BUDGET : stop;
}

enum i4_stop i4_history_seek(struct i4_history *history, uint64_t step)
{
    const struct checkpoint *nearest = &history->checkpoints[find_checkpoint(history, step)];
    if (step < present(history) || nearest->step > present(history))
        restore(history, nearest);
    else if (step == present(history))
        forget_fault(history->machine);
    enum i4_stop stop = I4_STOP_BUDGET;
    if (step <= history->furthest) {
        history->pace.early_step = step - (step - present(history)) / EARLY_CHECKPOINT_SHARE;
        stop = i4_history_run(history, history->pace.early_step - present(history), NULL);
        history->pace.early_step = 0;
    }
    return stop == I4_STOP_BUDGET ? i4_history_run(history, step - present(history), NULL) : stop;
}

enum i4_stop i4_history_search(struct i4_history *history, uint64_t floor, const bool *marks,
                               i4_visitor *visit, void *context)
{
    const double deadline = history->deadline;
    bool found = false;
    i4_history_limit_time(history, 0);
    for (uint64_t end = present(history); end > floor && !found;) {
        const uint64_t nearest = history->checkpoints[find_checkpoint(history, end - 1)].step;
        const uint64_t start = I4_MAX(nearest, floor);
        enum i4_stop stop = i4_history_seek(history, start);
        for (bool fresh = true; stop == I4_STOP_BUDGET || stop == I4_STOP_HALT; fresh = false) {
            found |= visit(context, fresh, end);
            if (present(history) == end)
                break;
            stop = i4_history_run(history, end - present(history), marks);
        }
        /* The last step may be the one that passed the cap on memory. */
        if (stop == I4_STOP_MEMORY && present(history) == end)
            found |= visit(context, false, end);
        else if (stop != I4_STOP_BUDGET && stop != I4_STOP_HALT)
            return stop;
        end = start;
        if (!found && end > floor && deadline > 0 && i4_host_seconds() > deadline) {
            i4_history_seek(history, end);
            return I4_STOP_INTERRUPTED;
        }
    }
    return I4_STOP_BUDGET;
}

static void forget_future(struct i4_history *history)
{
    struct i4_machine *machine = history->machine;
    while (history->checkpoints[history->count - 1].step > present(history))
        drop_checkpoint(history, history->count - 1);
    while (history->edit_count > history->edits_made)
        free(history->edits[--history->edit_count].words);
    i4_text_truncate(&history->output, machine->output.length);
    history->furthest = present(history);
    history->revision++;
    if (history->timeline)
        i4_timeline_truncate(history->timeline, present(history));
    forget_fault(machine);
}

bool i4_history_edit(struct i4_history *history, const struct i4_selection *selection,
                     const uint64_t *words, size_t count, struct i4_error *error)
{
    if (!I4_RESERVE(history->edits, history->edit_capacity, history->edit_count + 1))
        return i4_fail_memory(error);
    uint64_t *copy = malloc(count * sizeof *copy);
    if (!copy)
        return i4_fail_memory(error);
    memcpy(copy, words, count * sizeof *copy);
    forget_future(history);
    history->edits[history->edit_count++] =
        (struct i4_edit){present(history), *selection, copy, count};
    apply_due_edits(history);
    return true;
}

struct i4_history *i4_history_new(struct i4_machine *machine,
                                  const struct i4_history_options *options, struct i4_error *error)
{
    struct i4_history *history = calloc(1, sizeof *history);
    if (history) {
        history->store.machine = machine;
        history->checkpoints[0].snapshot = i4_snapshot_take(&history->store);
    }
    if (!history || !history->checkpoints[0].snapshot) {
        free(history);
        i4_fail_memory(error);
        return NULL;
    }
    history->machine = machine;
    history->options = *options;
    history->pace = (struct pace){.interval = MIN_INTERVAL, .slice = 1};
    history->count = 1;
    history->starting_bytes = history->store.bytes;
    return history;
}

void i4_history_free(struct i4_history *history)
{
    if (!history)
        return;
    for (size_t i = 0; i < history->count; i++)
        i4_snapshot_free(&history->store, history->checkpoints[i].snapshot);
    for (size_t i = 0; i < history->edit_count; i++)
        free(history->edits[i].words);
    free(history->edits);
    i4_text_free(&history->output);
    free(history);
}

const struct i4_edit *i4_history_edits(const struct i4_history *history, size_t *count)
{
    *count = history->edit_count;
    return history->edits;
}

void i4_history_limit_time(struct i4_history *history, double seconds)
{
    history->deadline = seconds > 0 ? i4_host_seconds() + seconds : 0;
    history->is_late = false;
}

void i4_history_sample_into(struct i4_history *history, struct i4_timeline *timeline)
{
    history->timeline = timeline;
}

uint64_t i4_history_revision(const struct i4_history *history)
{
    return history->revision;
}

uint64_t i4_history_furthest(const struct i4_history *history)
{
    return history->furthest;
}

struct i4_history_usage i4_history_usage(const struct i4_history *history)
{
    return (struct i4_history_usage){
        history->count - 1, history->store.bytes - history->starting_bytes, history->options.bytes};
}
