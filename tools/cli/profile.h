/* --profile: the clocks of each source line. */
#ifndef I4_CLI_PROFILE_H
#define I4_CLI_PROFILE_H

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

void cli_tally_add(struct cli_tally *tally, const struct i4_counters *before,
                   const struct i4_counters *after);

/* Merges the tallies, one for each instruction, by the user's line, and shows them. */
void cli_show_profile(struct cli *cli, const struct i4_machine *machine, struct cli_tally *tallies);

#endif
