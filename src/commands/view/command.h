/* `illiac view`, which two programs share. */
#ifndef I4_COMMANDS_VIEW_COMMAND_H
#define I4_COMMANDS_VIEW_COMMAND_H

#include "commands/program.h"

extern const struct i4_command i4_view_command;

#endif
