/* illiac run */
#include <inttypes.h>

#include "cli/program.h"

static enum cli_exit run(struct cli *cli)
{
    struct cli_program program = {0};
    enum cli_exit status = cli_program_open(cli, &program);
    if (status == CLI_OK) {
        struct i4_machine *machine = program.machine;
        const enum i4_stop stop = i4_machine_run(machine, program.max_steps);
        cli_answer(cli, "status",
                   json_string(stop == I4_STOP_HALT    ? "halted"
                               : stop == I4_STOP_FAULT ? "fault"
                                                       : "limit"));
        cli_answer(cli, "stats", cli_json_stats(machine));
        if (stop == I4_STOP_FAULT)
            cli_answer(cli, "fault", cli_json_fault(machine));
        status = cli_program_deliver(cli, machine);
        if (status == CLI_OK && stop != I4_STOP_HALT)
            status = stop == I4_STOP_FAULT ? CLI_FAULT : CLI_LIMIT;
    }
    cli_program_close(&program);
    return status;
}

const struct cli_command cli_run_command = {
    .name = "run",
    .arguments = "FILE",
    .summary = "run a source or an image",
    .example = "illiac run matrix_add.asm --load A=a.csv --load B=b.csv --dump C --stats",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = {cli_machine_options, cli_data_options},
    .run = run,
};
