/* illiac net apply */
#include <inttypes.h>

#include "commands/exercises/subject.h"

enum { ACROSS = 16 };

/* Whether every input moves up by the same distance, round groups of some size. */
static bool find_shift(const struct i4_subject *subject, uint32_t *distance, uint32_t *modulus)
{
    const uint32_t *outputs = subject->outputs;
    const uint32_t size = subject->stages->size;
    for (*modulus = 2; *modulus <= size; *modulus *= 2) {
        const uint32_t mask = *modulus - 1;
        *distance = -outputs[0] & mask;
        uint32_t output = 0;
        while (output < size &&
               outputs[output] == ((output & ~mask) | ((output - *distance) & mask)))
            output++;
        if (output == size)
            return true;
    }
    return false;
}

static bool only_flips_bits(const struct i4_subject *subject)
{
    for (uint32_t output = 0; output < subject->stages->size; output++)
        if (subject->outputs[output] != (output ^ subject->outputs[0]))
            return false;
    return true;
}

static void describe_flips(struct i4_text *out, uint32_t flips, unsigned bits)
{
    i4_text_printf(out, "Output = input XOR %" PRIu32 ", which is ", flips);
    int depth = 0;
    for (unsigned bit = bits; bit-- > 0;)
        if (flips >> bit & 1)
            i4_text_printf(out, "%scube%u", depth++ ? "(" : "", bit);
    while (--depth > 0)
        i4_text_add(out, ")");
    /* A reversal flips a run of low bits, so one is needed wherever the word changes. */
    const char *before = ": it reverses groups";
    for (unsigned bit = 0; bit < bits; bit++) {
        if ((flips ^ flips >> 1) >> bit & 1) {
            i4_text_printf(out, "%s of %u", before, 2U << bit);
            before = ", then";
        }
    }
    i4_text_add(out, ".");
}

static json_t *json_notes(struct i4_request *request, const struct i4_subject *subject)
{
    uint32_t distance = 0;
    uint32_t modulus = 0;
    const bool flips = only_flips_bits(subject);
    if (flips && subject->outputs[0] == 0)
        return json_pack("[s]", "This is the identity.");
    json_t *notes = json_array();
    if (flips) {
        struct i4_text note = {0};
        describe_flips(&note, subject->outputs[0], subject->stages->bits);
        json_array_append_new(notes, i4_net_take_text(request, &note));
    }
    if (find_shift(subject, &distance, &modulus))
        json_array_append_new(
            notes,
            json_sprintf("This is a shift by +%" PRIu32 " modulo %" PRIu32 ".", distance, modulus));
    return notes;
}

static json_t *json_settings(const struct i4_subject *subject)
{
    const struct i4_multistage *net = subject->stages;
    json_t *settings = json_object();
    for (uint32_t i = 0; i < net->columns * net->rows; i++) {
        char name[I4_SWITCH_NAME_SIZE];
        const unsigned state = subject->states[i] ? subject->states[i] : I4_SWITCH_STRAIGHT;
        json_object_set_new(settings, i4_switch_name(net, i / net->rows, i % net->rows, name),
                            json_string(i4_switch_state_name(state)));
    }
    return settings;
}

static void set_answer(struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_multistage *net = subject->stages;
    i4_answer_set(request, "outputs", i4_json_numbers(subject->outputs, net->size));
    if (subject->has_control)
        i4_answer_control(request, net, &subject->control);
    i4_answer_columns(request, net);
    if (net->size <= I4_MAX_SHOWN)
        i4_answer_set(request, "settings", json_settings(subject));
    i4_answer_set(request, "copies",
                  json_boolean(!subject->has_control && net->kind == I4_MULTISTAGE_OMEGA));
    i4_answer_set(request, "notes", json_notes(request, subject));
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_subject subject = {0};
    enum i4_exit status = I4_EXIT_REFUSED;
    if (i4_subject_open(request, &subject) && i4_subject_need_stages(request, &subject, "apply") &&
        i4_subject_set_switches(request, &subject)) {
        status =
            subject.outputs
                ? I4_EXIT_OK
                : i4_refuse(request, "give --control, --partial, --set, --exchange or --shift");
        if (subject.outputs)
            set_answer(request, &subject);
    }
    i4_subject_close(&subject);
    return status;
}

static void print_outputs(struct i4_request *request, struct i4_json_numbers outputs)
{
    const int width = i4_digits(outputs.count - 1) + 1;
    for (size_t first = 0; first < outputs.count && i4_request_flush_if_long(request);
         first += ACROSS) {
        const size_t end = I4_MIN(first + ACROSS, outputs.count);
        i4_print_styled(request, I4_STYLE_DIM, "\n  output    ");
        for (size_t output = first; output < end; output++)
            i4_print_styled(request, I4_STYLE_DIM, " %*zu", width, output);
        i4_print(request, "\n  from input");
        for (size_t output = first; output < end; output++) {
            if (outputs.items[output] == I4_NO_INPUT)
                i4_print(request, " %*s", width, "-");
            else
                i4_print(request, " %*" PRIu32, width, outputs.items[output]);
        }
        i4_print(request, "\n");
    }
    i4_print(request, "\n");
}

static void render(struct i4_request *request, const json_t *answer)
{
    i4_print_styled(request, I4_STYLE_BOLD, "%s\n", i4_json_string_of(answer, "network"));
    i4_print_control(request, answer);
    if (json_object_get(answer, "settings")) {
        i4_print(request, "\n");
        i4_print_switches(request, answer, json_object_get(answer, "settings"));
    }
    print_outputs(request, i4_json_numbers_of(answer, "outputs"));
    i4_print_notes(request, answer);
}

const struct i4_command i4_net_apply_command = {
    .name = "apply",
    .arguments = "NET",
    .summary = "set the switches of a multistage network and see what arrives where",
    .details = "A switch is straight or cross; on omega also upper or lower, which copy that\n"
               "input to both outputs. A cell of adm is straight, plus, minus or a sum of them.",
    .example = "illiac net apply cube:8 --control 101",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {i4_setting_options},
    .run = run,
    .render = render,
};
