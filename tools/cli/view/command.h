/* `illiac view`, which two programs share. */
#ifndef I4_CLI_VIEW_COMMAND_H
#define I4_CLI_VIEW_COMMAND_H

#include "cli/program.h"

extern const struct cli_command cli_view_command;

/* In illiac this starts illiac-view, and there it does the work. */
enum cli_exit cli_view_run(struct cli *cli);

#endif
