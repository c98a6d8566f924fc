/* illiac net apply */
#include <inttypes.h>

#include "cli/exercises/subject.h"

enum { ACROSS = 16 };

/* Whether every input moves up by the same distance, round groups of some size. */
static bool find_shift(const struct cli_subject *subject, uint32_t *distance, uint32_t *modulus)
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

static bool only_flips_bits(const struct cli_subject *subject)
{
    for (uint32_t output = 0; output < subject->stages->size; output++)
        if (subject->outputs[output] != (output ^ subject->outputs[0]))
            return false;
    return true;
}

static void describe_flips(struct cli *cli, uint32_t flips, unsigned bits)
{
    cli_print(cli, "Output = input XOR %" PRIu32 ", which is ", flips);
    int depth = 0;
    for (unsigned bit = bits; bit-- > 0;)
        if (flips >> bit & 1)
            cli_print(cli, "%scube%u", depth++ ? "(" : "", bit);
    while (--depth > 0)
        cli_print(cli, ")");
    /* A reversal flips a run of low bits, so one is needed wherever the word changes. */
    const char *before = ": it reverses groups";
    for (unsigned bit = 0; bit < bits; bit++) {
        if ((flips ^ flips >> 1) >> bit & 1) {
            cli_print(cli, "%s of %u", before, 2U << bit);
            before = ", then";
        }
    }
    cli_print(cli, ".\n");
}

static void describe(struct cli *cli, const struct cli_subject *subject)
{
    uint32_t distance;
    uint32_t modulus;
    const bool flips = only_flips_bits(subject);
    if (flips && subject->outputs[0] == 0) {
        cli_print(cli, "This is the identity.\n");
        return;
    }
    if (flips)
        describe_flips(cli, subject->outputs[0], subject->stages->bits);
    if (find_shift(subject, &distance, &modulus))
        cli_print(cli, "This is a shift by +%" PRIu32 " modulo %" PRIu32 ".\n", distance, modulus);
}

static void print_outputs(struct cli *cli, const struct cli_subject *subject)
{
    const uint32_t size = subject->stages->size;
    const int width = cli_digits(size - 1) + 1;
    for (uint32_t first = 0; first < size; first += ACROSS) {
        const uint32_t end = size < ACROSS ? size : first + ACROSS;
        cli_print_styled(cli, CLI_DIM, "\n  output    ");
        for (uint32_t output = first; output < end; output++)
            cli_print_styled(cli, CLI_DIM, " %*" PRIu32, width, output);
        cli_print(cli, "\n  from input");
        for (uint32_t output = first; output < end; output++) {
            if (subject->outputs[output] == I4_NO_INPUT)
                cli_print(cli, " %*s", width, "-");
            else
                cli_print(cli, " %*" PRIu32, width, subject->outputs[output]);
        }
        cli_print(cli, "\n");
    }
    cli_print(cli, "\n");
}

static void print(struct cli *cli, struct cli_subject *subject)
{
    const struct i4_multistage *net = subject->stages;
    cli_print_styled(cli, CLI_BOLD, "%s\n", i4_network_spec(subject->network));
    if (subject->has_control)
        cli_print_control(cli, net, &subject->control);
    if (net->size <= CLI_MOST_SHOWN) {
        for (size_t i = 0; i < (size_t)net->columns * net->rows; i++)
            subject->states[i] = subject->states[i] ? subject->states[i] : I4_SWITCH_STRAIGHT;
        cli_print(cli, "\n");
        cli_print_switches(cli, net, subject->states);
    }
    print_outputs(cli, subject);
    describe(cli, subject);
    cli_print_styled(cli, CLI_DIM, "%s\n", i4_multistage_convention(net->kind));
    if (!subject->has_control && net->kind == I4_MULTISTAGE_OMEGA)
        cli_print_styled(cli, CLI_DIM, "%s\n", CLI_COPY_CONVENTION);
}

static void answer(struct cli *cli, const struct cli_subject *subject)
{
    json_t *outputs = json_array();
    for (uint32_t i = 0; i < subject->stages->size; i++)
        json_array_append_new(outputs, subject->outputs[i] == I4_NO_INPUT
                                           ? json_null()
                                           : json_integer(subject->outputs[i]));
    cli_answer(cli, "outputs", outputs);
    if (subject->has_control)
        cli_answer(cli, subject->control.kind == I4_SIGNALS_STAGE ? "control" : "partial",
                   json_string(subject->control.word));
}

static enum cli_exit run(struct cli *cli)
{
    struct cli_subject subject = {0};
    enum cli_exit status = CLI_REFUSED;
    if (cli_subject_open(cli, &subject) && cli_subject_need_stages(cli, &subject, "apply") &&
        cli_subject_set_switches(cli, &subject)) {
        status = CLI_OK;
        if (!subject.outputs)
            status = cli_refuse(cli, "give --control, --partial, --set, --exchange or --shift");
        else if (cli->json)
            answer(cli, &subject);
        else
            print(cli, &subject);
    }
    cli_subject_close(&subject);
    return status;
}

const struct cli_command cli_net_apply_command = {
    .name = "apply",
    .arguments = "NET",
    .summary = "set the switches of a multistage network and see what arrives where",
    .details = "A switch is straight or cross; on omega also upper or lower, which copy that\n"
               "input to both outputs. A cell of adm is straight, plus, minus or a sum of them.",
    .example = "illiac net apply cube:8 --control 101",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = {cli_setting_options},
    .run = run,
};
