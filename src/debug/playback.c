#include "debug/playback.h"

#include <stdlib.h>

#include "debug/twin.h"
#include "host/system.h"

static const double SLICE_SECONDS = 0.002;

/* Whichever machine is ahead extends the known length. */
static void note_progress(struct i4_playback *playback, const struct i4_machine *machine)
{
    const uint64_t step = machine->counters.steps;
    playback->out_of_memory |= machine->out_of_memory;
    if (step < playback->length)
        return;
    playback->length = step;
    playback->faults |= machine->control.status == I4_FAULTED;
    playback->measured |=
        machine->control.status != I4_RUNNING || step == playback->debugger->max_steps;
}

static bool measure_again(struct i4_playback *playback, struct i4_error *error)
{
    const struct i4_history *history = playback->debugger->history;
    i4_playback_stop_scout(playback);
    playback->revision = i4_history_revision(history);
    playback->length = i4_history_furthest(history);
    playback->measured = playback->faults = false;
    playback->scout_slice = 1;
    playback->scout_seconds = 0;
    if (i4_twin_would_differ(playback->debugger))
        return true;
    playback->scout = i4_twin_new(playback->debugger, playback->machine->program, error);
    return playback->scout != NULL;
}

void i4_playback_update(struct i4_playback *playback)
{
    struct i4_error error;
    if (playback->revision != i4_history_revision(playback->debugger->history))
        playback->out_of_memory |= !measure_again(playback, &error);
    playback->out_of_memory |= i4_debugger_last_step(playback->debugger)->out_of_memory;
    note_progress(playback, playback->machine);
}

struct i4_playback *i4_playback_new(struct i4_debugger *debugger, const struct i4_setup *setup,
                                    struct i4_error *error)
{
    struct i4_playback *playback = calloc(1, sizeof *playback);
    if (playback)
        playback->effect = i4_debugger_last_step(debugger);
    if (!playback || !playback->effect) {
        free(playback);
        i4_fail_memory(error);
        return NULL;
    }
    playback->debugger = debugger;
    playback->machine = debugger->machine;
    if (setup)
        debugger->threads = setup->threads;
    const uint64_t position = i4_playback_position(playback);
    i4_history_seek(debugger->history, 0);
    i4_timeline_note(&playback->timeline, playback->machine);
    i4_history_sample_into(debugger->history, &playback->timeline);
    const bool started = measure_again(playback, error);
    i4_history_seek(debugger->history, position);
    i4_playback_update(playback);
    if (started)
        return playback;
    i4_playback_free(playback);
    return NULL;
}

void i4_playback_free(struct i4_playback *playback)
{
    if (!playback)
        return;
    i4_history_sample_into(playback->debugger->history, NULL);
    i4_machine_free(playback->scout);
    free(playback);
}

bool i4_playback_is_over(const struct i4_playback *playback)
{
    const struct i4_debugger *debugger = playback->debugger;
    return playback->machine->control.status != I4_RUNNING ||
           i4_playback_step(playback) >= debugger->max_steps || debugger->event == I4_EVENT_MEMORY;
}

double i4_playback_activity(const struct i4_playback *playback, uint64_t part, uint64_t parts)
{
    const double length = (double)playback->length;
    const uint64_t from = (uint64_t)((double)part * length / (double)parts);
    const uint64_t to = (uint64_t)((double)(part + 1) * length / (double)parts);
    return i4_timeline_enabled(&playback->timeline, from, to) / playback->machine->config.pes;
}

void i4_playback_stop_scout(struct i4_playback *playback)
{
    i4_machine_free(playback->scout);
    playback->scout = NULL;
}

/* Runs the scout for about SLICE_SECONDS, and gives the time that it took. */
static double run_slice(struct i4_playback *playback, uint64_t goal)
{
    struct i4_machine *scout = playback->scout;
    const uint64_t due = i4_timeline_due(&playback->timeline);
    const uint64_t pause = due > scout->counters.steps ? I4_MIN(goal, due) : goal;
    const uint64_t steps = I4_MIN(pause - scout->counters.steps, playback->scout_slice);
    const double start = i4_host_seconds();
    const enum i4_stop stop = i4_machine_run(scout, steps);
    const double seconds = i4_host_seconds() - start;
    if (seconds > SLICE_SECONDS)
        playback->scout_slice = steps / 2 + 1;
    else if (steps == playback->scout_slice)
        playback->scout_slice *= 2;
    i4_timeline_note(&playback->timeline, scout);
    note_progress(playback, scout);
    if (stop != I4_STOP_BUDGET || scout->counters.steps == playback->debugger->max_steps)
        i4_playback_stop_scout(playback);
    return seconds;
}

void i4_playback_scout(struct i4_playback *playback, uint64_t step, double seconds)
{
    const uint64_t goal = I4_MIN(step, playback->debugger->max_steps);
    const double limit = playback->scout_seconds + seconds;
    while (playback->scout && playback->scout->counters.steps < goal &&
           playback->scout_seconds < limit)
        playback->scout_seconds += run_slice(playback, goal);
}
