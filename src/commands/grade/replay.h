/* --lab and --trial: running a program as the marker did. commands/program.c calls these. */
#ifndef I4_COMMANDS_REPLAY_H
#define I4_COMMANDS_REPLAY_H

#include "commands/program.h"

/* With --lab, gives the empty *program the trial's machine, constants, inputs and step limit. */
enum i4_exit i4_replay_configure(struct i4_request *request, struct i4_session_program *program);

/* Sets "trial" in the answer, and notes how the marker would judge a machine that has stopped. */
void i4_replay_judge(struct i4_request *request, const struct i4_session_program *program,
                     enum i4_stop stop);

void i4_replay_free(struct i4_replay *replay);

#endif
