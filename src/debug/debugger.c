#include "debug/debugger.h"

#include <stdlib.h>

/* A run is over once it is no deeper in calls than this, and outside these instructions. */
struct goal {
    uint32_t depth;
    uint32_t first;
    uint32_t end;
};

/* The latest point that a replay has met. */
struct lookout {
    struct i4_debugger *debugger;
    bool found;
    uint64_t step;
};

static size_t mark_count(const struct i4_debugger *debugger)
{
    return (size_t)debugger->machine->program->length + 1;
}

struct i4_debugger *i4_debugger_new(struct i4_machine *machine, uint64_t max_steps,
                                    const struct i4_history_options *options,
                                    struct i4_error *error)
{
    const size_t marks = (size_t)machine->program->length + 1;
    struct i4_debugger *debugger = calloc(1, sizeof *debugger + 2 * marks * sizeof(bool));
    if (!debugger) {
        i4_fail_memory(error);
        return NULL;
    }
    debugger->machine = machine;
    debugger->points.machine = machine;
    debugger->max_steps = max_steps;
    debugger->marks = (bool *)(debugger + 1);
    debugger->spare_marks = debugger->marks + marks;
    debugger->history = i4_history_new(machine, options, error);
    if (debugger->history)
        return debugger;
    free(debugger);
    return NULL;
}

void i4_debugger_free(struct i4_debugger *debugger)
{
    if (!debugger)
        return;
    i4_history_free(debugger->history);
    i4_points_clear(&debugger->points);
    free(debugger);
}

static uint64_t present(const struct i4_debugger *debugger)
{
    return debugger->machine->counters.steps;
}

/* NULL when nothing can stop the run, so that it goes at full speed. */
static const bool *marks_of_points(struct i4_debugger *debugger)
{
    if (debugger->marked_revision != debugger->points.revision) {
        memset(debugger->marks, 0, mark_count(debugger) * sizeof(bool));
        debugger->any_point = i4_points_mark(&debugger->points, debugger->marks);
        debugger->marked_revision = debugger->points.revision;
    }
    return debugger->any_point ? debugger->marks : NULL;
}

static enum i4_event event_of(const struct i4_debugger *debugger, enum i4_stop stop)
{
    switch (stop) {
    case I4_STOP_HALT:
        return I4_EVENT_HALT;
    case I4_STOP_FAULT:
        return I4_EVENT_FAULT;
    case I4_STOP_MEMORY:
        return I4_EVENT_MEMORY;
    case I4_STOP_INTERRUPTED:
        return I4_EVENT_INTERRUPTED;
    default:
        return present(debugger) == debugger->max_steps ? I4_EVENT_LIMIT : I4_EVENT_ARRIVED;
    }
}

enum i4_event i4_debugger_goto(struct i4_debugger *debugger, uint64_t step)
{
    return event_of(debugger,
                    i4_history_seek(debugger->history, I4_MIN(step, debugger->max_steps)));
}

static bool is_reached(const struct i4_control *control, const struct goal *goal)
{
    return goal && control->call_depth <= goal->depth &&
           (control->pc < goal->first || control->pc >= goal->end);
}

static enum i4_event run_to(struct i4_debugger *debugger, uint64_t end, const bool *marks,
                            const struct goal *goal)
{
    enum i4_stop stop = i4_history_run(debugger->history, 0, NULL);
    i4_points_look(&debugger->points, &debugger->hit);
    while (stop == I4_STOP_BUDGET && present(debugger) < end) {
        const uint64_t before = present(debugger);
        stop = i4_history_run(debugger->history, end - before, marks);
        if (present(debugger) == before || stop == I4_STOP_MEMORY)
            break;
        if (i4_points_look(&debugger->points, &debugger->hit) ||
            i4_points_break(&debugger->points, &debugger->hit))
            return I4_EVENT_POINT;
        if (is_reached(&debugger->machine->control, goal))
            break;
    }
    return event_of(debugger, stop);
}

enum i4_event i4_debugger_forward(struct i4_debugger *debugger, uint64_t steps)
{
    const uint64_t left = debugger->max_steps - present(debugger);
    const uint64_t end = present(debugger) + I4_MIN(steps, left);
    const bool *marks = marks_of_points(debugger);
    return marks || steps == 0 ? run_to(debugger, end, marks, NULL)
                               : i4_debugger_goto(debugger, end);
}

/* The goal can only be reached by a RET or from one of its own instructions. */
static enum i4_event pursue(struct i4_debugger *debugger, const struct goal *goal)
{
    const struct i4_program *program = debugger->machine->program;
    marks_of_points(debugger);
    debugger->spare_marks[program->length] = false;
    for (uint32_t pc = 0; pc < program->length; pc++)
        debugger->spare_marks[pc] = debugger->marks[pc] || program->code[pc].opcode == I4_OP_RET ||
                                    (pc >= goal->first && pc < goal->end);
    debugger->spare_marks[debugger->machine->control.pc] = true;
    return run_to(debugger, debugger->max_steps, debugger->spare_marks, goal);
}

enum i4_event i4_debugger_next(struct i4_debugger *debugger)
{
    const struct i4_program *program = debugger->machine->program;
    const struct i4_control *control = &debugger->machine->control;
    if (control->status != I4_RUNNING)
        return i4_debugger_forward(debugger, 1);
    const struct i4_origin *origin = &program->origins[control->pc];

    struct goal goal = {control->call_depth, control->pc, control->pc};
    if (i4_origin_is_expanded(origin) && i4_program_opens_line(program, control->pc))
        while (goal.end < program->length &&
               program->origins[goal.end].outer_line == origin->outer_line)
            goal.end++;
    return pursue(debugger, &goal);
}

enum i4_event i4_debugger_finish(struct i4_debugger *debugger)
{
    return pursue(debugger, &(struct goal){.depth = debugger->machine->control.call_depth - 1});
}

static bool look_out(void *context, bool fresh, uint64_t end)
{
    struct lookout *lookout = context;
    struct i4_debugger *debugger = lookout->debugger;
    struct i4_hit hit;
    if (i4_points_look(&debugger->points, &hit) && !fresh) {
        *lookout = (struct lookout){debugger, true, present(debugger) - 1};
        debugger->hit = hit;
    }
    if (present(debugger) < end && i4_points_break(&debugger->points, &debugger->hit))
        *lookout = (struct lookout){debugger, true, present(debugger)};
    return lookout->found;
}

enum i4_event i4_debugger_back(struct i4_debugger *debugger, uint64_t steps)
{
    struct lookout lookout = {debugger,
                              .step = steps < present(debugger) ? present(debugger) - steps : 0};
    const bool *marks = marks_of_points(debugger);
    const enum i4_stop stop =
        marks ? i4_history_search(debugger->history, lookout.step, marks, look_out, &lookout)
              : I4_STOP_BUDGET;
    if (stop != I4_STOP_BUDGET)
        return event_of(debugger, stop);
    const enum i4_event event = i4_debugger_goto(debugger, lookout.step);
    if (event != I4_EVENT_ARRIVED)
        return event;
    if (lookout.found)
        return I4_EVENT_POINT;
    return lookout.step == 0 ? I4_EVENT_START : I4_EVENT_ARRIVED;
}
