/* --trace, --profile and --check: running a program one step at a time. */
#ifndef I4_CLI_OBSERVE_H
#define I4_CLI_OBSERVE_H

#include "cli/program.h"

/* What one instruction has cost. */
struct cli_tally {
    uint32_t source;
    uint32_t line;
    uint64_t steps;
    uint64_t clocks; /* by which it put off the end of the run */
    uint64_t array_clocks;
    uint64_t work_instructions;
    uint64_t enabled;
};

/* Runs the program as the options ask. With --profile, *tallies gets one for each instruction, to
 * be freed by the caller. */
enum i4_stop cli_observe(struct cli *cli, struct cli_program *program, struct cli_tally **tallies);

/* Merges the tallies by source line, and shows them as text or as "profile". */
void cli_show_profile(struct cli *cli, const struct i4_machine *machine, struct cli_tally *tallies);

#endif
