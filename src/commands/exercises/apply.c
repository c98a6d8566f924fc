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

static void describe_flips(struct i4_request *request, uint32_t flips, unsigned bits)
{
    i4_print(request, "Output = input XOR %" PRIu32 ", which is ", flips);
    int depth = 0;
    for (unsigned bit = bits; bit-- > 0;)
        if (flips >> bit & 1)
            i4_print(request, "%scube%u", depth++ ? "(" : "", bit);
    while (--depth > 0)
        i4_print(request, ")");
    /* A reversal flips a run of low bits, so one is needed wherever the word changes. */
    const char *before = ": it reverses groups";
    for (unsigned bit = 0; bit < bits; bit++) {
        if ((flips ^ flips >> 1) >> bit & 1) {
            i4_print(request, "%s of %u", before, 2U << bit);
            before = ", then";
        }
    }
    i4_print(request, ".\n");
}

static void describe(struct i4_request *request, const struct i4_subject *subject)
{
    uint32_t distance;
    uint32_t modulus;
    const bool flips = only_flips_bits(subject);
    if (flips && subject->outputs[0] == 0) {
        i4_print(request, "This is the identity.\n");
        return;
    }
    if (flips)
        describe_flips(request, subject->outputs[0], subject->stages->bits);
    if (find_shift(subject, &distance, &modulus))
        i4_print(request, "This is a shift by +%" PRIu32 " modulo %" PRIu32 ".\n", distance,
                 modulus);
}

static void print_outputs(struct i4_request *request, const struct i4_subject *subject)
{
    const uint32_t size = subject->stages->size;
    const int width = i4_digits(size - 1) + 1;
    for (uint32_t first = 0; first < size; first += ACROSS) {
        const uint32_t end = size < ACROSS ? size : first + ACROSS;
        i4_print_styled(request, I4_STYLE_DIM, "\n  output    ");
        for (uint32_t output = first; output < end; output++)
            i4_print_styled(request, I4_STYLE_DIM, " %*" PRIu32, width, output);
        i4_print(request, "\n  from input");
        for (uint32_t output = first; output < end; output++) {
            if (subject->outputs[output] == I4_NO_INPUT)
                i4_print(request, " %*s", width, "-");
            else
                i4_print(request, " %*" PRIu32, width, subject->outputs[output]);
        }
        i4_print(request, "\n");
    }
    i4_print(request, "\n");
}

static void print(struct i4_request *request, struct i4_subject *subject)
{
    const struct i4_multistage *net = subject->stages;
    i4_print_styled(request, I4_STYLE_BOLD, "%s\n", i4_network_spec(subject->network));
    if (subject->has_control)
        i4_print_control(request, net, &subject->control);
    if (net->size <= I4_MAX_SHOWN) {
        for (size_t i = 0; i < (size_t)net->columns * net->rows; i++)
            subject->states[i] = subject->states[i] ? subject->states[i] : I4_SWITCH_STRAIGHT;
        i4_print(request, "\n");
        i4_print_switches(request, net, subject->states);
    }
    print_outputs(request, subject);
    describe(request, subject);
    i4_print_styled(request, I4_STYLE_DIM, "%s\n", i4_multistage_convention(net->kind));
    if (!subject->has_control && net->kind == I4_MULTISTAGE_OMEGA)
        i4_print_styled(request, I4_STYLE_DIM, "%s\n", I4_COPY_CONVENTION);
}

static void answer(struct i4_request *request, const struct i4_subject *subject)
{
    json_t *outputs = json_array();
    for (uint32_t i = 0; i < subject->stages->size; i++)
        json_array_append_new(outputs, subject->outputs[i] == I4_NO_INPUT
                                           ? json_null()
                                           : json_integer(subject->outputs[i]));
    i4_answer_set(request, "outputs", outputs);
    if (subject->has_control)
        i4_answer_set(request, subject->control.kind == I4_SIGNALS_STAGE ? "control" : "partial",
                      json_string(subject->control.word));
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_subject subject = {0};
    enum i4_exit status = I4_EXIT_REFUSED;
    if (i4_subject_open(request, &subject) && i4_subject_need_stages(request, &subject, "apply") &&
        i4_subject_set_switches(request, &subject)) {
        status = I4_EXIT_OK;
        if (!subject.outputs)
            status = i4_refuse(request, "give --control, --partial, --set, --exchange or --shift");
        else if (request->json)
            answer(request, &subject);
        else
            print(request, &subject);
    }
    i4_subject_close(&subject);
    return status;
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
};
