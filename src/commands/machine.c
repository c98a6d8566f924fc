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

static const char *const masking =
    "mode bits set by tests or patterns; ranges; address masks; a WHERE stack";

static void answer_tuple(struct i4_request *request, const struct i4_config *config,
                         const struct i4_preset *preset)
{
    static const char *const letters[] = {
        [SET_C] = "C", [SET_I] = "I", [SET_M] = "M", [SET_R] = "R"};
    json_t *tuple = json_pack("{si s[] s[] s[] s[]}", "N", (int)config->pes, "C", "I", "M", "R");
    json_t *ours = json_object();
    for (size_t code = 0; code < I4_OPCODES; code++) {
        const struct i4_opcode_info *info = &i4_opcodes[code];
        if (!info->mnemonic)
            continue;
        json_array_append_new(json_object_get(tuple, letters[set_of(info->cost)]),
                              json_string(info->mnemonic));
        json_object_set_new(ours, info->mnemonic, json_boolean(info->ours));
    }
    i4_answer_set(request, "machine", i4_json_config(config));
    i4_answer_set(request, "tuple", tuple);
    i4_answer_set(request, "masking", json_string(preset ? preset->masking : masking));
    i4_answer_set(request, "routing", i4_json_text(preset ? preset->routing : config->network));
    i4_answer_set(request, "title", preset ? json_string(preset->title) : json_null());
    i4_answer_set(request, "is_our_addition", ours);
}

static enum i4_exit answer_presets(struct i4_request *request)
{
    i4_answer_set(request, "machines", json_array());
    for (size_t i = 0; i < i4_preset_count; i++) {
        struct i4_layers layers = {.of[I4_LAYER_MACHINE] = i4_presets[i].settings};
        struct i4_config config;
        struct i4_error error;
        if (!i4_config_resolve(&layers, &config, &error))
            return i4_request_fail(request, &error);
        json_t *machine = i4_json_config(&config);
        json_object_set_new(machine, "title", json_string(i4_presets[i].title));
        json_array_append_new(json_object_get(request->answer, "machines"), machine);
    }
    return I4_EXIT_OK;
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
        status = answer_presets(request);
    if (status == I4_EXIT_OK) {
        if ((request->argument_count == 0 ||
             i4_setup_set(&options.setup, "machine", request->arguments[0], &error)) &&
            i4_config_resolve(layers, &config, &error))
            answer_tuple(request, &config, preset_behind(layers, &config));
        else
            status = i4_request_fail(request, &error);
    }
    i4_request_close_program(&options);
    return status;
}

static void show_presets(struct i4_request *request, const json_t *machines)
{
    i4_print_styled(request, I4_STYLE_BOLD, "%-8s %6s %10s %6s  %-14s %s\n", "name", "PEs",
                    "words a PE", "banks", "network", "after");
    for (size_t i = 0; i < json_array_size(machines); i++) {
        const json_t *machine = json_array_get(machines, i);
        i4_print(request, "%-8s %6" PRIu64 " %10" PRIu64 " %6" PRIu64 "  %-14s %s\n",
                 i4_json_string_of(machine, "name"), i4_json_count_of(machine, "pes"),
                 i4_json_count_of(machine, "memory"), i4_json_count_of(machine, "banks"),
                 i4_json_string_of(machine, "network"), i4_json_string_of(machine, "title"));
    }
    i4_print(request, "\n");
}

static void show_heading(struct i4_request *request, const char *letter, const char *meaning)
{
    i4_print_styled(request, I4_STYLE_BOLD, "\n  %s", letter);
    i4_print(request, "  %s", meaning);
}

static void show_set(struct i4_request *request, const json_t *answer, const char *letter)
{
    const json_t *set = json_object_get(json_object_get(answer, "tuple"), letter);
    size_t column = LINE_WIDTH;
    for (size_t i = 0; i < json_array_size(set); i++) {
        const char *mnemonic = json_string_value(json_array_get(set, i));
        const bool is_ours =
            json_is_true(json_object_get(json_object_get(answer, "is_our_addition"), mnemonic));
        const size_t width = 1 + strlen(mnemonic) + is_ours;
        if (column + width > LINE_WIDTH) {
            i4_print(request, "\n%*s", MARGIN - 1, "");
            column = MARGIN;
        }
        i4_print(request, " %s%s", mnemonic, is_ours ? "†" : "");
        column += width;
    }
    i4_print(request, "\n");
}

static void render(struct i4_request *request, const json_t *answer)
{
    const json_t *machine = json_object_get(answer, "machine");
    const char *title = i4_json_string_of(answer, "title");
    const uint64_t pes = i4_json_count_of(machine, "pes");
    const uint64_t width = i4_json_count_of(machine, "width");
    if (json_object_get(answer, "machines"))
        show_presets(request, json_object_get(answer, "machines"));
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(machine, "name"));
    i4_print(request, "%s%s = <N, C, I, M, R>\n", *title ? ", " : "", title);
    show_heading(request, "N", "");
    i4_print(request,
             "%" PRIu64 " PEs, seen as %" PRIu64 " × %" PRIu64 ", with %" PRIu64
             " words each and %" PRIu64 " shared banks\n",
             pes, pes / width, width, i4_json_count_of(machine, "memory"),
             i4_json_count_of(machine, "banks"));
    show_heading(request, "C", "the control unit's instructions");
    show_set(request, answer, "C");
    show_heading(request, "I", "the instructions broadcast to the PEs");
    show_set(request, answer, "I");
    show_heading(request, "M", masking);
    if (*title)
        i4_print(request, "\n%*s(the real one: %s)", MARGIN, "",
                 i4_json_string_of(answer, "masking"));
    show_set(request, answer, "M");
    show_heading(request, "R", i4_json_string_of(machine, "network"));
    if (*title)
        i4_print(request, ", %s", i4_json_string_of(answer, "routing"));
    show_set(request, answer, "R");
    i4_print(request, "\nClocks:");
    for (enum i4_class cost = 0; cost < (int)I4_COSTS; cost++)
        i4_print(request, "%s %s %" PRIu64, cost ? "," : "", i4_class_name(cost),
                 i4_json_count_of(json_object_get(machine, "costs"), i4_class_name(cost)));
    i4_print_styled(
        request, I4_STYLE_DIM,
        "\n† is our own addition. Every machine runs this one instruction set, and the\n"
        "clocks are estimates: no machine's own instructions or timings are emulated.\n");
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
    .render = render,
};
