#include "debug/bookmark.h"

enum { SLACK_STEPS = 10000 };

/* An edit may have made an endless loop, so the search has a limit. */
static uint64_t step_limit(uint64_t step)
{
    return 4 * step + SLACK_STEPS;
}

/* Runs from the start towards `limit.step`, and stops at `limit.visits`. Gives the last visit. */
static struct i4_bookmark count_visits(struct i4_debugger *debugger, struct i4_bookmark limit)
{
    const struct i4_machine *machine = debugger->machine;
    const struct i4_program *program = machine->program;
    bool *marks = debugger->spare_marks;
    struct i4_bookmark last = {.line = limit.line};
    marks[program->length] = false;
    for (uint32_t pc = 0; pc < program->length; pc++)
        marks[pc] =
            program->origins[pc].outer_line == limit.line && i4_program_opens_line(program, pc);
    for (enum i4_stop stop = i4_history_seek(debugger->history, 0); stop == I4_STOP_BUDGET;) {
        const uint64_t step = machine->counters.steps;
        if (marks[machine->control.pc] && machine->control.status == I4_RUNNING)
            last = (struct i4_bookmark){step, limit.line, last.visits + 1};
        if (step == limit.step || last.visits == limit.visits)
            break;
        stop = i4_history_run(debugger->history, limit.step - step, marks);
    }
    return last;
}

struct i4_bookmark i4_bookmark_take(struct i4_debugger *debugger)
{
    const struct i4_machine *machine = debugger->machine;
    const uint64_t step = machine->counters.steps;
    const bool faulted = machine->control.status == I4_FAULTED;
    if (machine->control.status == I4_HALTED)
        return (struct i4_bookmark){.step = step ? step_limit(step) : 0};
    if (step == 0 || step > I4_MAX_COUNTED_STEPS)
        return (struct i4_bookmark){.step = step};
    const uint32_t line = machine->program->origins[machine->control.pc].outer_line;
    const struct i4_bookmark last =
        count_visits(debugger, (struct i4_bookmark){step, line, UINT64_MAX});
    i4_debugger_return(debugger, step + faulted);
    return last.visits ? last : (struct i4_bookmark){.step = step};
}

uint64_t i4_bookmark_find(struct i4_debugger *debugger, const struct i4_bookmark *bookmark)
{
    if (bookmark->line == 0)
        return bookmark->step;
    const struct i4_bookmark limit = {
        I4_MIN(step_limit(bookmark->step), debugger->max_steps),
        i4_line_with_code(debugger->machine->program, 0, bookmark->line), bookmark->visits};
    return count_visits(debugger, limit).step;
}
