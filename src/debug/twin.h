/* A second machine that runs ahead of the debugger's own. */
#ifndef I4_DEBUG_TWIN_H
#define I4_DEBUG_TWIN_H

#include "debug/debugger.h"

/* Whether the user has changed a word at a later step. A twin would not repeat that. */
bool i4_twin_would_differ(const struct i4_debugger *debugger);

/* A mute copy of the machine as it is now, which runs *program. No data file is read again, since
 * one may have been a pipe. Returns NULL and fills *error on failure. */
struct i4_machine *i4_twin_new(const struct i4_debugger *debugger, const struct i4_program *program,
                               struct i4_error *error);

#endif
