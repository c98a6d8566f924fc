/* `illiac view`, which two programs share. */
#ifndef I4_COMMANDS_VIEW_COMMAND_H
#define I4_COMMANDS_VIEW_COMMAND_H

#include "commands/program.h"

extern const struct i4_command i4_view_command;

/* In illiac this starts illiac-view, and there it does the work. */
enum i4_exit i4_view_run(struct i4_request *request);

#endif
