/* The commands of `illiac`. */
#include "base/array.h"
#include "cli/cli.h"

/* A command whose file is not in the build is left out of its list. */
#define COMMAND(name) extern const struct cli_command cli_##name##_command __attribute__((weak));
#define PROGRAM_COMMANDS(X) X(run) X(debug) X(view) X(asm) X(dis) X(machine) X(examples) X(grade)
#define NET_COMMANDS(X)                                                                            \
    X(net_map)                                                                                     \
    X(net_info) X(net_path) X(net_reach) X(net_permute) X(net_apply) X(net_count) X(net_embed)     \
        X(net_banks) X(net_latency) X(net_draw) X(net_quiz) X(net_sim) X(net_merge)                \
            X(net_collective)
#define ADDRESS(name) &cli_##name##_command,

PROGRAM_COMMANDS(COMMAND)
NET_COMMANDS(COMMAND)

static const struct cli_command *net_commands[] = {NET_COMMANDS(ADDRESS) NULL};

static const struct cli_command net = {
    .name = "net",
    .arguments = "COMMAND",
    .summary = "the laboratory for interconnection networks",
    .example = "illiac net path illiac:64 63 10",
    .subcommands = net_commands,
};

static const struct cli_command *commands[] = {PROGRAM_COMMANDS(ADDRESS) & net, NULL};

static void close_gaps(const struct cli_command **list, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (list[i])
            list[kept++] = list[i];
    list[kept] = NULL;
}

__attribute__((constructor)) static void list_commands(void)
{
    close_gaps(net_commands, I4_COUNT(net_commands));
    close_gaps(commands, I4_COUNT(commands));
}

const struct cli_command cli_root = {
    .name = "illiac",
    .arguments = "COMMAND",
    .summary = "an ILLIAC IV-style SIMD array emulator and network laboratory",
    .details = "Every command has --help and --json. --version names the vector path in use.",
    .example = "illiac run matrix_add.asm --load A=a.csv --load B=b.csv --dump C",
    .subcommands = commands,
};
