/* `illiac debug`, as the session sees it. */
#ifndef I4_COMMANDS_DEBUG_DEBUG_H
#define I4_COMMANDS_DEBUG_DEBUG_H

#include "commands/request.h"
#include "debug/console.h"

/* The console of a request that is an open debugger, or else NULL. */
const struct i4_console *i4_debug_console(const struct i4_request *request);

#endif
