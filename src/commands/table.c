/* The commands of `illiac`, in the order of its help. */
#include "commands/request.h"

extern const struct i4_command i4_run_command;
extern const struct i4_command i4_debug_command;
extern const struct i4_command i4_view_command;
extern const struct i4_command i4_asm_command;
extern const struct i4_command i4_dis_command;
extern const struct i4_command i4_explain_command;
extern const struct i4_command i4_machine_command;
extern const struct i4_command i4_examples_command;
extern const struct i4_command i4_grade_command;
extern const struct i4_command i4_lab_new_command;
extern const struct i4_command i4_lab_gradescope_command;
extern const struct i4_command i4_exam_command;
extern const struct i4_command i4_mpi_command;
extern const struct i4_command i4_net_map_command;
extern const struct i4_command i4_net_info_command;
extern const struct i4_command i4_net_path_command;
extern const struct i4_command i4_net_reach_command;
extern const struct i4_command i4_net_permute_command;
extern const struct i4_command i4_net_apply_command;
extern const struct i4_command i4_net_count_command;
extern const struct i4_command i4_net_embed_command;
extern const struct i4_command i4_net_banks_command;
extern const struct i4_command i4_net_latency_command;
extern const struct i4_command i4_net_draw_command;
extern const struct i4_command i4_quiz_command;
extern const struct i4_command i4_net_sim_command;
extern const struct i4_command i4_net_merge_command;
extern const struct i4_command i4_net_collective_command;

static const struct i4_command *const net_commands[] = {
    &i4_net_map_command,        &i4_net_info_command,
    &i4_net_path_command,       &i4_net_reach_command,
    &i4_net_permute_command,    &i4_net_apply_command,
    &i4_net_count_command,      &i4_net_embed_command,
    &i4_net_banks_command,      &i4_net_latency_command,
    &i4_net_draw_command,       &i4_quiz_command,
    &i4_net_sim_command,        &i4_net_merge_command,
    &i4_net_collective_command, NULL,
};

static const struct i4_command net = {
    .name = "net",
    .arguments = "COMMAND",
    .summary = "the laboratory for interconnection networks",
    .example = "illiac net path illiac:64 63 10",
    .subcommands = net_commands,
};

static const struct i4_command *const lab_commands[] = {&i4_lab_new_command,
                                                        &i4_lab_gradescope_command, NULL};

static const struct i4_command lab = {
    .name = "lab",
    .arguments = "COMMAND",
    .summary = "make a lab, or pack one for Gradescope",
    .example = "illiac lab new reference.asm",
    .subcommands = lab_commands,
};

static const struct i4_command *const commands[] = {
    &i4_run_command,
    &i4_debug_command,
    &i4_view_command,
    &i4_asm_command,
    &i4_dis_command,
    &i4_explain_command,
    &i4_machine_command,
    &i4_examples_command,
    &i4_grade_command,
    &lab,
    &i4_quiz_command,
    &i4_exam_command,
    &net,
    &i4_mpi_command,
    NULL,
};

const struct i4_command i4_root_command = {
    .name = "illiac",
    .arguments = "COMMAND",
    .summary = "an ILLIAC IV-style SIMD array emulator and network laboratory",
    .details = "Every command has --help and --json. --version names the vector path in use.",
    .example = "illiac run matrix_add.asm --load A=a.csv --load B=b.csv --dump C",
    .subcommands = commands,
};
