/* illiac machine */
#include <inttypes.h>

#include "cli/program.h"

enum { LINE_WIDTH = 78, MARGIN = 5 };

enum set { SET_C, SET_I, SET_M, SET_R };

static enum set set_of(enum i4_class class)
{
    if (!i4_class_is_array(class))
        return SET_C;
    return class == I4_CLASS_MODE ? SET_M : class == I4_CLASS_HOP ? SET_R : SET_I;
}

/* Prints the mnemonics of a set, and returns them. */
static json_t *show_set(struct cli *cli, enum set set)
{
    json_t *mnemonics = json_array();
    size_t column = LINE_WIDTH;
    for (size_t code = 0; code < I4_OPCODES; code++) {
        const struct i4_opcode_info *info = &i4_opcodes[code];
        if (!info->mnemonic || set_of(info->cost) != set)
            continue;
        const size_t width = 1 + strlen(info->mnemonic) + info->ours;
        if (column + width > LINE_WIDTH) {
            cli_print(cli, "\n%*s", MARGIN - 1, "");
            column = MARGIN;
        }
        cli_print(cli, " %s%s", info->mnemonic, info->ours ? "†" : "");
        column += width;
        json_array_append_new(mnemonics, json_string(info->mnemonic));
    }
    cli_print(cli, "\n");
    return mnemonics;
}

static void show_heading(struct cli *cli, const char *letter, const char *meaning)
{
    cli_print_styled(cli, CLI_BOLD, "\n  %s", letter);
    cli_print(cli, "  %s", meaning);
}

static void show_tuple(struct cli *cli, const struct i4_config *config,
                       const struct i4_preset *preset)
{
    const char *masking =
        "mode bits set by tests or patterns; ranges; address masks; a WHERE stack";
    const char *routing = preset ? preset->routing : config->network;
    json_t *tuple = json_pack("{si}", "N", (int)config->pes);
    cli_print_styled(cli, CLI_BOLD, "%s", config->name);
    cli_print(cli, "%s%s = <N, C, I, M, R>\n", preset ? ", " : "", preset ? preset->title : "");
    show_heading(cli, "N", "");
    cli_print(cli,
              "%" PRIu32 " PEs, seen as %" PRIu32 " × %" PRIu32 ", with %" PRIu32
              " words each and %" PRIu32 " shared banks\n",
              config->pes, config->pes / config->width, config->width, config->memory,
              config->banks);
    show_heading(cli, "C", "the control unit's instructions");
    json_object_set_new(tuple, "C", show_set(cli, SET_C));
    show_heading(cli, "I", "the instructions broadcast to the PEs");
    json_object_set_new(tuple, "I", show_set(cli, SET_I));
    show_heading(cli, "M", masking);
    if (preset)
        cli_print(cli, "\n%*s(the real one: %s)", MARGIN, "", preset->masking);
    json_object_set_new(tuple, "M", show_set(cli, SET_M));
    show_heading(cli, "R", config->network);
    if (preset)
        cli_print(cli, ", %s", routing);
    json_object_set_new(tuple, "R", show_set(cli, SET_R));
    cli_print(cli, "\nClocks:");
    for (enum i4_class cost = 0; cost < (int)I4_COSTS; cost++)
        cli_print(cli, "%s %s %" PRIu32, cost ? "," : "", i4_class_name(cost), config->costs[cost]);
    cli_print_styled(
        cli, CLI_DIM,
        "\n† is our own addition. Every machine runs this one instruction set, and the\n"
        "clocks are estimates: no machine's own instructions or timings are emulated.\n");
    cli_answer(cli, "machine", cli_json_config(config));
    cli_answer(cli, "tuple", tuple);
    cli_answer(cli, "masking", json_string(preset ? preset->masking : masking));
    cli_answer(cli, "routing", cli_json_text(routing));
}

static enum cli_exit list_presets(struct cli *cli)
{
    json_t *machines = json_array();
    cli_answer(cli, "machines", json_incref(machines));
    cli_print_styled(cli, CLI_BOLD, "%-8s %6s %10s %6s  %-14s %s\n", "name", "PEs", "words a PE",
                     "banks", "network", "after");
    bool good = true;
    struct i4_error error;
    for (size_t i = 0; i < i4_preset_count && good; i++) {
        struct i4_layers layers = {.of[I4_LAYER_MACHINE] = i4_presets[i].settings};
        struct i4_config config;
        good = i4_config_resolve(&layers, &config, &error);
        cli_print(cli, "%-8s %6" PRIu32 " %10" PRIu32 " %6" PRIu32 "  %-14s %s\n", config.name,
                  config.pes, config.memory, config.banks, config.network, i4_presets[i].title);
        json_array_append_new(machines, cli_json_config(&config));
    }
    cli_print(cli, "\n");
    json_decref(machines);
    return good ? CLI_OK : cli_fail(cli, &error);
}

/* The preset whose words still describe this machine. */
static const struct i4_preset *preset_behind(const struct i4_layers *layers,
                                             const struct i4_config *config)
{
    struct i4_error unknown;
    const struct i4_preset *preset = i4_preset_find(config->name, &unknown);
    const char *network = layers->of[I4_LAYER_MACHINE].network;
    if (!preset || layers->of[I4_LAYER_OPTIONS].network[0])
        return NULL;
    return !*network || strcmp(network, preset->settings.network) == 0 ? preset : NULL;
}

static enum cli_exit run(struct cli *cli)
{
    struct cli_program options = {0};
    const struct i4_layers *layers = &options.setup.assembler.layers;
    struct i4_config config;
    struct i4_error error;
    enum cli_exit status = cli_program_configure(cli, &options);
    if (status == CLI_OK && cli->argument_count == 0 && !cli_value(cli, "machine"))
        status = list_presets(cli);
    if (status == CLI_OK) {
        if ((cli->argument_count == 0 ||
             i4_setup_set(&options.setup, "machine", cli->arguments[0], &error)) &&
            i4_config_resolve(layers, &config, &error))
            show_tuple(cli, &config, preset_behind(layers, &config));
        else
            status = cli_fail(cli, &error);
    }
    cli_program_close(&options);
    return status;
}

const struct cli_command cli_machine_command = {
    .name = "machine",
    .arguments = "[NAME]",
    .summary = "list the machines, or show one as the five-tuple <N, C, I, M, R>",
    .details = "NAME is a preset or a machine file. Without it, the presets are listed side by\n"
               "side above the default machine's five-tuple.",
    .example = "illiac machine staran",
    .most_arguments = 1,
    .options = {cli_machine_options},
    .run = run,
};
