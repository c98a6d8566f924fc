/* Moving through a run. Each way of moving fills in `debugger->move` and then resumes it, so any
 * move can be cut short and taken up again.
 *
 * With no point enabled, the history runs at full speed. Otherwise the instructions that a point
 * concerns are marked, the history pauses before and after each, and the points are tested there.
 * A long move forwards skips most of those pauses; see lookahead.c.
 *
 * To go back, the history is replayed one stretch at a time, latest first, and the last hit in the
 * first stretch that has any is the place to stop. From step 1000, with checkpoints at 0, 400 and
 * 800 and hits at 450 and 700, it replays 800-1000, then 400-800, and then goes to 700. */
#include "debug/debugger.h"

#include <stdlib.h>

#include "debug/lookahead.h"

enum { MIN_PAUSES = 64 };

/* The latest point that a replay has met. */
struct search {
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
    i4_lookahead_free(debugger->lookahead);
    i4_step_free(debugger->last_step);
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

/* The end of an I4_MOVE_OVER can only be reached by a RET or from one of its own instructions. */
static const bool *marks_of_move(struct i4_debugger *debugger)
{
    const struct i4_program *program = debugger->machine->program;
    const struct i4_move *move = &debugger->move;
    const bool *marks = marks_of_points(debugger);
    if (move->kind != I4_MOVE_OVER)
        return move->kind == I4_MOVE_GOTO ? NULL : marks;
    debugger->spare_marks[program->length] = false;
    for (uint32_t pc = 0; pc < program->length; pc++)
        debugger->spare_marks[pc] = debugger->marks[pc] || program->code[pc].opcode == I4_OP_RET ||
                                    (pc >= move->first && pc < move->end);
    debugger->spare_marks[move->origin] = true;
    return debugger->spare_marks;
}

static bool is_over(const struct i4_move *move, const struct i4_control *control)
{
    return move->kind == I4_MOVE_OVER && control->call_depth <= move->depth &&
           (control->pc < move->first || control->pc >= move->end);
}

/* The steps that need no testing. A lookahead copies the machine, so it is made only once the move
 * has spent about as long on pauses as that takes. */
static uint64_t safe_steps(struct i4_debugger *debugger)
{
    const struct i4_machine *machine = debugger->machine;
    const uint64_t rows = machine->touched_bytes / sizeof(uint64_t) / machine->config.pes;
    struct i4_move *move = &debugger->move;
    if (move->kind == I4_MOVE_FORWARD && !move->has_looked_ahead &&
        ++move->pauses > MIN_PAUSES + rows && move->target - present(debugger) > move->pauses) {
        move->has_looked_ahead = true;
        debugger->lookahead = i4_lookahead_new(debugger);
    }
    return debugger->lookahead ? i4_lookahead_safe_steps(debugger->lookahead) : 0;
}

/* Carries the move on as far as step `pause`. Gives I4_EVENT_INTERRUPTED if it has not ended. */
static enum i4_event run_until(struct i4_debugger *debugger, uint64_t pause)
{
    const struct i4_move *move = &debugger->move;
    const bool *marks = marks_of_move(debugger);
    enum i4_stop stop = move->kind == I4_MOVE_GOTO || (!marks && pause > present(debugger))
                            ? i4_history_seek(debugger->history, pause)
                            : i4_history_run(debugger->history, 0, NULL);
    if (marks)
        i4_points_look(&debugger->points, &debugger->hit);
    while (stop == I4_STOP_BUDGET && present(debugger) < pause) {
        const uint64_t before = present(debugger);
        const uint64_t safe = safe_steps(debugger);
        stop = safe > 0 ? i4_history_run(debugger->history, I4_MIN(safe, pause - before), NULL)
                        : i4_history_run(debugger->history, pause - before, marks);
        if (present(debugger) == before || stop == I4_STOP_MEMORY)
            break;
        if (i4_points_look(&debugger->points, &debugger->hit) ||
            i4_points_break(&debugger->points, &debugger->hit))
            return I4_EVENT_POINT;
        if (is_over(move, &debugger->machine->control))
            return event_of(debugger, stop == I4_STOP_INTERRUPTED ? I4_STOP_BUDGET : stop);
    }
    if (stop == I4_STOP_BUDGET && pause < move->target)
        return I4_EVENT_INTERRUPTED;
    const enum i4_event event = event_of(debugger, stop);
    return event == I4_EVENT_ARRIVED ? move->arrival : event;
}

static bool note_hit(void *context, bool fresh, uint64_t end)
{
    struct search *search = context;
    struct i4_debugger *debugger = search->debugger;
    struct i4_hit hit;
    if (i4_points_look(&debugger->points, &hit) && !fresh) {
        *search = (struct search){debugger, true, present(debugger) - 1};
        debugger->hit = hit;
    }
    if (present(debugger) < end && i4_points_break(&debugger->points, &debugger->hit))
        *search = (struct search){debugger, true, present(debugger)};
    return search->found;
}

/* Finds the step at which a move back stops, and turns it into a move to that step. */
static enum i4_stop search_back(struct i4_debugger *debugger)
{
    struct search search = {debugger, .step = debugger->move.target};
    const bool *marks = marks_of_points(debugger);
    const enum i4_stop stop =
        marks ? i4_history_search(debugger->history, search.step, marks, note_hit, &search)
              : I4_STOP_BUDGET;
    const enum i4_event arrival = search.found       ? I4_EVENT_POINT
                                  : search.step == 0 ? I4_EVENT_START
                                                     : I4_EVENT_ARRIVED;
    if (stop == I4_STOP_BUDGET)
        debugger->move = (struct i4_move){I4_MOVE_GOTO, search.step, .arrival = arrival};
    return stop;
}

static void end_recording(struct i4_debugger *debugger)
{
    i4_step_end(debugger->last_step, debugger->machine);
    debugger->recorded_revision = i4_history_revision(debugger->history);
}

/* While steps are recorded, the last step of each call is taken by itself. */
static enum i4_event run_move(struct i4_debugger *debugger)
{
    const struct i4_move *move = &debugger->move;
    if (!debugger->last_step || move->target == 0 ||
        (move->kind != I4_MOVE_GOTO && move->target == present(debugger)))
        return run_until(debugger, move->target);
    enum i4_event event = run_until(debugger, move->target - 1);
    if (event != I4_EVENT_INTERRUPTED)
        return event;
    i4_history_limit_time(debugger->history, 0);
    i4_step_begin(debugger->last_step, debugger->machine);
    event = run_until(debugger, present(debugger) + 1);
    end_recording(debugger);
    return event;
}

static void end_move(struct i4_debugger *debugger)
{
    i4_lookahead_free(debugger->lookahead);
    debugger->lookahead = NULL;
    debugger->move.kind = I4_MOVE_NONE;
}

enum i4_event i4_debugger_resume(struct i4_debugger *debugger)
{
    if (debugger->move.kind == I4_MOVE_NONE)
        debugger->move = (struct i4_move){I4_MOVE_FORWARD, .target = present(debugger)};
    i4_history_limit_time(debugger->history, debugger->max_seconds);
    const enum i4_stop stop =
        debugger->move.kind == I4_MOVE_BACK ? search_back(debugger) : I4_STOP_BUDGET;
    debugger->event = stop == I4_STOP_BUDGET ? run_move(debugger) : event_of(debugger, stop);
    i4_history_limit_time(debugger->history, 0);
    if (debugger->event != I4_EVENT_INTERRUPTED)
        end_move(debugger);
    return debugger->event;
}

static enum i4_event start(struct i4_debugger *debugger, enum i4_move_kind kind, uint64_t target)
{
    end_move(debugger);
    debugger->move = (struct i4_move){kind, .target = I4_MIN(target, debugger->max_steps)};
    return i4_debugger_resume(debugger);
}

enum i4_event i4_debugger_goto(struct i4_debugger *debugger, uint64_t step)
{
    return start(debugger, I4_MOVE_GOTO, step);
}

enum i4_event i4_debugger_return(struct i4_debugger *debugger, uint64_t step)
{
    return event_of(debugger, i4_history_seek(debugger->history, step));
}

enum i4_event i4_debugger_forward(struct i4_debugger *debugger, uint64_t steps)
{
    const uint64_t step = present(debugger);
    return start(debugger, I4_MOVE_FORWARD, step + I4_MIN(steps, UINT64_MAX - step));
}

enum i4_event i4_debugger_back(struct i4_debugger *debugger, uint64_t steps)
{
    return start(debugger, I4_MOVE_BACK, present(debugger) - I4_MIN(steps, present(debugger)));
}

static enum i4_event step_over(struct i4_debugger *debugger, uint32_t depth, uint32_t first,
                               uint32_t end)
{
    end_move(debugger);
    debugger->move = (struct i4_move){I4_MOVE_OVER,   debugger->max_steps,
                                      .depth = depth, .first = first,
                                      .end = end,     .origin = debugger->machine->control.pc};
    return i4_debugger_resume(debugger);
}

enum i4_event i4_debugger_next(struct i4_debugger *debugger)
{
    const struct i4_program *program = debugger->machine->program;
    const struct i4_control *control = &debugger->machine->control;
    if (control->status != I4_RUNNING)
        return i4_debugger_forward(debugger, 1);
    const struct i4_origin *origin = &program->origins[control->pc];
    uint32_t end = control->pc;
    if (i4_origin_is_expanded(origin) && i4_program_opens_line(program, control->pc))
        while (end < program->length && program->origins[end].outer_line == origin->outer_line)
            end++;
    return step_over(debugger, control->call_depth, control->pc, end);
}

enum i4_event i4_debugger_finish(struct i4_debugger *debugger)
{
    return step_over(debugger, debugger->machine->control.call_depth - 1, 0, 0);
}

/* An interrupt would leave the machine at an earlier step, so it has to wait. */
static void repeat_last_step(struct i4_debugger *debugger)
{
    struct i4_machine *machine = debugger->machine;
    const atomic_bool *interrupt = machine->interrupt;
    machine->interrupt = NULL;
    if (i4_history_seek(debugger->history, present(debugger) - 1) == I4_STOP_BUDGET) {
        i4_step_begin(debugger->last_step, machine);
        i4_history_run(debugger->history, 1, NULL);
        end_recording(debugger);
    }
    machine->interrupt = interrupt;
}

const struct i4_step *i4_debugger_last_step(struct i4_debugger *debugger)
{
    if (!debugger->last_step)
        debugger->last_step = i4_step_new(&debugger->machine->config);
    struct i4_step *step = debugger->last_step;
    if (!step)
        return NULL;
    const bool has_one = present(debugger) > 0 && debugger->event != I4_EVENT_MEMORY &&
                         debugger->machine->control.status != I4_FAULTED;
    if (has_one && step->instruction && step->number == present(debugger) &&
        debugger->recorded_revision == i4_history_revision(debugger->history))
        return step;
    i4_step_forget(step);
    if (has_one)
        repeat_last_step(debugger);
    return step;
}
