#include "view/run.h"

#include <stdlib.h>

#include "base/host.h"

static const double SLICE_SECONDS = 0.002;

/* The data files are not read again, since one may have been standard input. */
static struct i4_machine *make_twin(const struct i4_machine *machine, struct i4_setup setup,
                                    struct i4_error *error)
{
    struct i4_diagnostics diagnostics = {0};
    setup.load_files.count = 0;
    struct i4_machine *twin = i4_setup_machine(&setup, machine->program, &diagnostics, error);
    i4_diagnostics_free(&diagnostics);
    if (!twin)
        return NULL;
    const size_t bytes = machine->config.pes * sizeof(uint64_t);
    twin->control = machine->control;
    twin->interrupt = machine->interrupt;
    for (size_t r = 0; r < I4_REGISTERS; r++)
        memcpy(twin->registers[r], machine->registers[r], bytes);
    for (size_t bit = 0; bit < I4_BITS; bit++)
        memcpy(twin->modes[bit], machine->modes[bit], machine->mask_words * sizeof(uint64_t));
    for (size_t row = 0; row < machine->config.memory; row++) {
        if (machine->row_flags[row] & I4_ROW_TOUCHED) {
            memcpy(i4_machine_row(twin, row), i4_machine_row(machine, row), bytes);
            i4_machine_touch_row(twin, row, 0);
        }
    }
    for (size_t word = 0; word < machine->program->shared_words; word++) {
        if (machine->page_flags[word / I4_SHARED_PAGE] & I4_ROW_TOUCHED) {
            twin->shared[word] = machine->shared[word];
            i4_machine_touch_shared(twin, word, 0);
        }
    }
    return twin;
}

/* Whichever machine is ahead extends the timeline. */
static void survey(struct view_run *run, const struct i4_machine *machine)
{
    const uint64_t step = machine->counters.steps;
    run->out_of_memory |= machine->out_of_memory;
    if (step < run->length)
        return;
    i4_timeline_note(&run->timeline, machine);
    run->length = step;
    run->faults |= machine->control.status == I4_FAULTED;
    run->measured |= machine->control.status != I4_RUNNING || step == run->max_steps;
}

struct view_run *view_run_new(struct i4_machine *machine, const struct i4_setup *setup,
                              struct view_limits limits, struct i4_error *error)
{
    struct view_run *run = calloc(1, sizeof *run);
    if (run)
        run->breakpoints = calloc(machine->program->length + 1U, sizeof *run->breakpoints);
    if (!run || !run->breakpoints || !view_effect_init(&run->effect, &machine->config)) {
        view_run_free(run);
        i4_fail_memory(error);
        return NULL;
    }
    run->machine = machine;
    run->max_steps = limits.steps;
    run->stop = I4_STOP_BUDGET;
    run->slice = run->scout_slice = 1;
    survey(run, machine);
    run->scout = make_twin(machine, *setup, error);
    if (run->scout)
        run->history = i4_history_new(
            machine, &(struct i4_history_options){.bytes = limits.history_bytes}, error);
    if (run->history)
        return run;
    view_run_free(run);
    return NULL;
}

void view_run_free(struct view_run *run)
{
    if (!run)
        return;
    i4_history_free(run->history);
    i4_machine_free(run->scout);
    view_effect_free(&run->effect);
    free(run->breakpoints);
    free(run);
}

bool view_run_is_over(const struct view_run *run)
{
    return run->machine->control.status != I4_RUNNING || view_run_step(run) >= run->max_steps ||
           run->stop == I4_STOP_MEMORY;
}

/* The steps that a machine may take at once on its way to `goal`. */
static uint64_t next_slice(const struct view_run *run, const struct i4_machine *machine,
                           uint64_t goal, uint64_t slice)
{
    const uint64_t due = i4_timeline_due(&run->timeline);
    const uint64_t pause = I4_MIN(goal, due);
    return I4_MIN(pause - machine->counters.steps, slice);
}

static uint64_t adjust_slice(uint64_t slice, uint64_t steps, double seconds)
{
    if (seconds > SLICE_SECONDS)
        return steps / 2 + 1;
    return steps == slice ? 2 * slice : slice;
}

static void go(struct view_run *run, uint64_t steps, const bool *breakpoints)
{
    run->stop = i4_history_run(run->history, steps, breakpoints);
    if (breakpoints && run->stop == I4_STOP_BUDGET && breakpoints[run->machine->control.pc])
        run->stop = I4_STOP_BREAKPOINT;
    survey(run, run->machine);
}

static void take_watched_step(struct view_run *run, const bool *breakpoints)
{
    const uint64_t step = view_run_step(run);
    view_effect_before(&run->effect, run->machine);
    go(run, 1, breakpoints);
    view_effect_after(&run->effect, run->machine);
    run->out_of_memory |= run->effect.out_of_memory;
    if (view_run_step(run) == step)
        view_effect_forget(&run->effect);
}

/* A halt or a breakpoint comes unannounced, so the step that led to it is taken again. */
static void retake_step(struct view_run *run)
{
    const enum i4_stop stop = run->stop;
    if (stop != I4_STOP_HALT && stop != I4_STOP_BREAKPOINT)
        return;
    run->stop = i4_history_seek(run->history, view_run_step(run) - 1);
    survey(run, run->machine);
    if (run->stop != I4_STOP_BUDGET)
        return;
    take_watched_step(run, NULL);
    run->stop = stop;
}

static bool advance(struct view_run *run, uint64_t goal, const bool *breakpoints, double seconds)
{
    double now = i4_host_seconds();
    const double deadline = now + seconds;
    if (view_run_is_over(run) || view_run_step(run) >= goal)
        return true;
    run->effects++;
    run->stop = I4_STOP_BUDGET;
    view_effect_forget(&run->effect);
    while (run->stop == I4_STOP_BUDGET && view_run_step(run) + 1 < goal && now < deadline) {
        const uint64_t steps = next_slice(run, run->machine, goal - 1, run->slice);
        const double start = now;
        go(run, steps, breakpoints);
        now = i4_host_seconds();
        run->slice = adjust_slice(run->slice, steps, now - start);
    }
    if (run->stop == I4_STOP_BUDGET)
        take_watched_step(run, breakpoints);
    else
        retake_step(run);
    return run->stop != I4_STOP_BUDGET || view_run_step(run) == goal;
}

bool view_run_play(struct view_run *run, uint64_t step, double seconds)
{
    return advance(run, I4_MIN(step, run->max_steps), run->breakpoints, seconds);
}

/* Interrupted from the outset, the history goes to its nearest checkpoint and leaves the replay to
 * us, who can spread it over several frames. */
static void go_to_checkpoint(struct view_run *run, uint64_t step)
{
    static const atomic_bool at_once = true;
    const atomic_bool *interrupt = run->machine->interrupt;
    run->machine->interrupt = &at_once;
    i4_history_seek(run->history, step);
    run->machine->interrupt = interrupt;
    run->stop = I4_STOP_BUDGET;
    run->effects++;
    view_effect_forget(&run->effect);
}

bool view_run_seek(struct view_run *run, uint64_t step, double seconds)
{
    const uint64_t goal = I4_MIN(step, run->max_steps);
    const uint64_t furthest = i4_history_furthest(run->history);
    const uint64_t known = I4_MIN(goal, furthest);
    if (goal < view_run_position(run) || known > view_run_step(run) + 1)
        go_to_checkpoint(run, known > 0 ? known - 1 : 0);
    return advance(run, goal, NULL, seconds);
}

void view_run_dismiss_scout(struct view_run *run)
{
    i4_machine_free(run->scout);
    run->scout = NULL;
}

void view_run_scout(struct view_run *run, uint64_t step, double seconds)
{
    const uint64_t goal = I4_MIN(step, run->max_steps);
    double now = i4_host_seconds();
    const double deadline = now + seconds;
    while (run->scout && run->scout->counters.steps < goal && now < deadline) {
        const uint64_t steps = next_slice(run, run->scout, goal, run->scout_slice);
        const double start = now;
        const enum i4_stop stop = i4_machine_run(run->scout, steps);
        now = i4_host_seconds();
        run->scout_slice = adjust_slice(run->scout_slice, steps, now - start);
        survey(run, run->scout);
        if (stop != I4_STOP_BUDGET || run->measured)
            view_run_dismiss_scout(run);
    }
}
