/* The commands that move through the run. */
#include "debug/commands.h"

static bool read_count(const struct i4_call *call, uint64_t *count)
{
    *count = 1;
    return !*call->words || i4_count_parse(call->words, 0, UINT64_MAX, count, call->error);
}

static void begin_move(const struct i4_call *call)
{
    call->reply->kind = I4_REPLY_MOVED;
    call->reply->output_from = call->machine->output.length;
    call->console->listed.last = 0;
}

static bool move(const struct i4_call *call, enum i4_event (*way)(struct i4_debugger *, uint64_t),
                 uint64_t count)
{
    begin_move(call);
    call->reply->event = way(call->debugger, count);
    return true;
}

bool i4_command_step(const struct i4_call *call)
{
    uint64_t count = 0;
    return read_count(call, &count) && move(call, i4_debugger_forward, count);
}

bool i4_command_back(const struct i4_call *call)
{
    uint64_t count = 0;
    return read_count(call, &count) && move(call, i4_debugger_back, count);
}

bool i4_command_goto(const struct i4_call *call)
{
    uint64_t step = 0;
    return read_count(call, &step) && move(call, i4_debugger_goto, step);
}

bool i4_command_continue(const struct i4_call *call)
{
    return move(call, i4_debugger_forward, UINT64_MAX);
}

bool i4_command_reverse_continue(const struct i4_call *call)
{
    return move(call, i4_debugger_back, UINT64_MAX);
}

bool i4_command_run(const struct i4_call *call)
{
    i4_debugger_goto(call->debugger, 0);
    begin_move(call);
    call->reply->event = i4_points_break(&call->debugger->points, &call->debugger->hit)
                             ? I4_EVENT_POINT
                             : i4_debugger_forward(call->debugger, UINT64_MAX);
    return true;
}

bool i4_command_next(const struct i4_call *call)
{
    uint64_t count = 0;
    if (!read_count(call, &count))
        return false;
    begin_move(call);
    for (; count > 0 && call->reply->event == I4_EVENT_ARRIVED; count--)
        call->reply->event = i4_debugger_next(call->debugger);
    return true;
}

bool i4_command_finish(const struct i4_call *call)
{
    if (call->machine->control.call_depth == 0)
        return i4_fail(call->error, "no CALL is waiting for a RET; 'continue' runs to the end");
    begin_move(call);
    call->reply->event = i4_debugger_finish(call->debugger);
    return true;
}

bool i4_command_resume(const struct i4_call *call)
{
    if (call->debugger->move.kind == I4_MOVE_NONE)
        return i4_fail(call->error, "no move was interrupted; 'continue' runs on");
    begin_move(call);
    call->reply->event = i4_debugger_resume(call->debugger);
    return true;
}
