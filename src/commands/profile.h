/* --profile: the clocks of each source line. */
#ifndef I4_COMMANDS_PROFILE_H
#define I4_COMMANDS_PROFILE_H

#include "commands/program.h"

/* What one instruction has cost. */
struct i4_line_counts {
    uint32_t source;
    uint32_t line;
    uint64_t steps;
    uint64_t clocks; /* that it added to the run */
    uint64_t array_clocks;
    uint64_t work_instructions;
    uint64_t enabled;
};

void i4_line_counts_add(struct i4_line_counts *tally, const struct i4_counters *before,
                        const struct i4_counters *after);

/* Merges the tallies, one for each instruction, by the user's line, and adds them as "profile". */
void i4_answer_profile(struct i4_request *request, const struct i4_machine *machine,
                       struct i4_line_counts *tallies);

/* Lines of other files than `main_file` get a heading. */
void i4_show_profile(struct i4_request *request, const json_t *lines, const char *main_file);

#endif
