/* The commands of `illiac`, in the order of its help. */
#include "cli/cli.h"

extern const struct cli_command cli_run_command;
extern const struct cli_command cli_debug_command;
extern const struct cli_command cli_view_command;
extern const struct cli_command cli_asm_command;
extern const struct cli_command cli_dis_command;
extern const struct cli_command cli_machine_command;
extern const struct cli_command cli_examples_command;
extern const struct cli_command cli_grade_command;
extern const struct cli_command cli_net_map_command;
extern const struct cli_command cli_net_info_command;
extern const struct cli_command cli_net_path_command;
extern const struct cli_command cli_net_reach_command;
extern const struct cli_command cli_net_permute_command;
extern const struct cli_command cli_net_apply_command;
extern const struct cli_command cli_net_count_command;
extern const struct cli_command cli_net_embed_command;
extern const struct cli_command cli_net_banks_command;
extern const struct cli_command cli_net_latency_command;
extern const struct cli_command cli_net_draw_command;
extern const struct cli_command cli_net_quiz_command;
extern const struct cli_command cli_net_sim_command;
extern const struct cli_command cli_net_merge_command;
extern const struct cli_command cli_net_collective_command;

static const struct cli_command *const net_commands[] = {
    &cli_net_map_command,        &cli_net_info_command,
    &cli_net_path_command,       &cli_net_reach_command,
    &cli_net_permute_command,    &cli_net_apply_command,
    &cli_net_count_command,      &cli_net_embed_command,
    &cli_net_banks_command,      &cli_net_latency_command,
    &cli_net_draw_command,       &cli_net_quiz_command,
    &cli_net_sim_command,        &cli_net_merge_command,
    &cli_net_collective_command, NULL,
};

static const struct cli_command net = {
    .name = "net",
    .arguments = "COMMAND",
    .summary = "the laboratory for interconnection networks",
    .example = "illiac net path illiac:64 63 10",
    .subcommands = net_commands,
};

static const struct cli_command *const commands[] = {
    &cli_run_command,
    &cli_debug_command,
    &cli_view_command,
    &cli_asm_command,
    &cli_dis_command,
    &cli_machine_command,
    &cli_examples_command,
    &cli_grade_command,
    &net,
    NULL,
};

const struct cli_command cli_root = {
    .name = "illiac",
    .arguments = "COMMAND",
    .summary = "an ILLIAC IV-style SIMD array emulator and network laboratory",
    .details = "Every command has --help and --json. --version names the vector path in use.",
    .example = "illiac run matrix_add.asm --load A=a.csv --load B=b.csv --dump C",
    .subcommands = commands,
};
