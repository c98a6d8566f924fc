/* illiac machine */
#include <inttypes.h>

#include "commands/program.h"

enum { LINE_WIDTH = 78, MARGIN = 5 };

enum set { SET_C, SET_I, SET_M, SET_R };

static enum set set_of(enum i4_class class)
{
    if (!i4_class_is_array(class))
        return SET_C;
    return class == I4_CLASS_MODE ? SET_M : class == I4_CLASS_HOP ? SET_R : SET_I;
}

/* Prints the mnemonics of a set, and returns them. */
static json_t *show_set(struct i4_request *request, enum set set)
{
    json_t *mnemonics = json_array();
    size_t column = LINE_WIDTH;
    for (size_t code = 0; code < I4_OPCODES; code++) {
        const struct i4_opcode_info *info = &i4_opcodes[code];
        if (!info->mnemonic || set_of(info->cost) != set)
            continue;
        const size_t width = 1 + strlen(info->mnemonic) + info->ours;
        if (column + width > LINE_WIDTH) {
            i4_print(request, "\n%*s", MARGIN - 1, "");
            column = MARGIN;
        }
        i4_print(request, " %s%s", info->mnemonic, info->ours ? "†" : "");
        column += width;
        json_array_append_new(mnemonics, json_string(info->mnemonic));
    }
    i4_print(request, "\n");
    return mnemonics;
}

static void show_heading(struct i4_request *request, const char *letter, const char *meaning)
{
    i4_print_styled(request, I4_STYLE_BOLD, "\n  %s", letter);
    i4_print(request, "  %s", meaning);
}

static void show_tuple(struct i4_request *request, const struct i4_config *config,
                       const struct i4_preset *preset)
{
    const char *masking =
        "mode bits set by tests or patterns; ranges; address masks; a WHERE stack";
    const char *routing = preset ? preset->routing : config->network;
    json_t *tuple = json_pack("{si}", "N", (int)config->pes);
    i4_print_styled(request, I4_STYLE_BOLD, "%s", config->name);
    i4_print(request, "%s%s = <N, C, I, M, R>\n", preset ? ", " : "", preset ? preset->title : "");
    show_heading(request, "N", "");
    i4_print(request,
             "%" PRIu32 " PEs, seen as %" PRIu32 " × %" PRIu32 ", with %" PRIu32
             " words each and %" PRIu32 " shared banks\n",
             config->pes, config->pes / config->width, config->width, config->memory,
             config->banks);
    show_heading(request, "C", "the control unit's instructions");
    json_object_set_new(tuple, "C", show_set(request, SET_C));
    show_heading(request, "I", "the instructions broadcast to the PEs");
    json_object_set_new(tuple, "I", show_set(request, SET_I));
    show_heading(request, "M", masking);
    if (preset)
        i4_print(request, "\n%*s(the real one: %s)", MARGIN, "", preset->masking);
    json_object_set_new(tuple, "M", show_set(request, SET_M));
    show_heading(request, "R", config->network);
    if (preset)
        i4_print(request, ", %s", routing);
    json_object_set_new(tuple, "R", show_set(request, SET_R));
    i4_print(request, "\nClocks:");
    for (enum i4_class cost = 0; cost < (int)I4_COSTS; cost++)
        i4_print(request, "%s %s %" PRIu32, cost ? "," : "", i4_class_name(cost),
                 config->costs[cost]);
    i4_print_styled(
        request, I4_STYLE_DIM,
        "\n† is our own addition. Every machine runs this one instruction set, and the\n"
        "clocks are estimates: no machine's own instructions or timings are emulated.\n");
    i4_answer_set(request, "machine", i4_json_config(config));
    i4_answer_set(request, "tuple", tuple);
    i4_answer_set(request, "masking", json_string(preset ? preset->masking : masking));
    i4_answer_set(request, "routing", i4_json_text(routing));
}

static enum i4_exit list_presets(struct i4_request *request)
{
    json_t *machines = json_array();
    i4_answer_set(request, "machines", json_incref(machines));
    i4_print_styled(request, I4_STYLE_BOLD, "%-8s %6s %10s %6s  %-14s %s\n", "name", "PEs",
                    "words a PE", "banks", "network", "after");
    bool good = true;
    struct i4_error error;
    for (size_t i = 0; i < i4_preset_count && good; i++) {
        struct i4_layers layers = {.of[I4_LAYER_MACHINE] = i4_presets[i].settings};
        struct i4_config config;
        good = i4_config_resolve(&layers, &config, &error);
        i4_print(request, "%-8s %6" PRIu32 " %10" PRIu32 " %6" PRIu32 "  %-14s %s\n", config.name,
                 config.pes, config.memory, config.banks, config.network, i4_presets[i].title);
        json_array_append_new(machines, i4_json_config(&config));
    }
    i4_print(request, "\n");
    json_decref(machines);
    return good ? I4_EXIT_OK : i4_request_fail(request, &error);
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

static enum i4_exit run(struct i4_request *request)
{
    struct i4_session_program options = {0};
    const struct i4_layers *layers = &options.setup.assembler.layers;
    struct i4_config config;
    struct i4_error error;
    enum i4_exit status = i4_request_configure(request, &options);
    if (status == I4_EXIT_OK && request->argument_count == 0 &&
        !i4_option_value(request, "machine"))
        status = list_presets(request);
    if (status == I4_EXIT_OK) {
        if ((request->argument_count == 0 ||
             i4_setup_set(&options.setup, "machine", request->arguments[0], &error)) &&
            i4_config_resolve(layers, &config, &error))
            show_tuple(request, &config, preset_behind(layers, &config));
        else
            status = i4_request_fail(request, &error);
    }
    i4_request_close_program(&options);
    return status;
}

const struct i4_command i4_machine_command = {
    .name = "machine",
    .arguments = "[NAME]",
    .summary = "list the machines, or show one as the five-tuple <N, C, I, M, R>",
    .details = "NAME is a preset or a machine file. Without it, the presets are listed side by\n"
               "side above the default machine's five-tuple.",
    .example = "illiac machine staran",
    .max_arguments = 1,
    .options = {i4_machine_options},
    .run = run,
};
