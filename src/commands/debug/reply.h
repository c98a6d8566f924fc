/* The debugger's replies, for people and for programs. */
#ifndef I4_COMMANDS_DEBUG_REPLY_H
#define I4_COMMANDS_DEBUG_REPLY_H

#include "commands/program.h"
#include "debug/console.h"

/* Adds the console's last reply to the text output. */
void i4_debug_show(struct i4_request *request, const struct i4_console *console);

/* The step, the mask and the line that runs next. */
void i4_debug_show_position(struct i4_request *request, const struct i4_machine *machine);

/* These two add to request->answer: what every answer holds, and the console's last reply. */
void i4_debug_answer_position(struct i4_request *request, const struct i4_debugger *debugger);
void i4_debug_answer(struct i4_request *request, const struct i4_console *console);

/* The instruction of a frame: 0 is the next to run, and each later one made a call or trapped. */
static inline uint32_t i4_debug_frame(const struct i4_control *control, uint32_t frame)
{
    return frame == 0 ? control->pc : control->calls[control->call_depth - frame] - 1;
}

#endif
