/* illiac net count */
#include <inttypes.h>
#include <math.h>

#include "commands/exercises/subject.h"
#include "net/multistage/passable.h"

static json_t *json_amount(struct i4_amount amount)
{
    char text[I4_NUMBER_SIZE];
    return i4_amount_is_exact(amount) ? i4_json_count(amount.exact)
                                      : json_string(i4_amount_format(amount, text));
}

static json_t *json_reason(const struct i4_multistage *net)
{
    if (net->kind == I4_MULTISTAGE_BENES)
        return json_string("The looping algorithm finds a setting for every permutation.");
    if (net->kind == I4_MULTISTAGE_ADM)
        return json_string(
            "A pair has several paths, and a permutation counts if any choice of them passes.");
    if (net->kind == I4_MULTISTAGE_CLOS)
        return json_string(
            net->middle >= net->radix
                ? "With M ≥ N it is rearrangeable: edge colouring finds a setting for each."
                : "With M < N, the N words of an input switch have too few links.");
    if (net->kind == I4_MULTISTAGE_DELTA)
        return json_sprintf("A pair has one path, so each setting of the %u × %" PRIu32
                            " switches\ngives its own permutation: (%" PRIu32 "!)^%" PRIu32 ".",
                            net->columns, net->rows, net->radix, net->columns * net->rows);
    return json_sprintf("A pair has one path, so each setting of the %u × %" PRIu32
                        " switches, straight or cross,\ngives its own permutation: 2^%" PRIu32
                        " = N^(N/2).",
                        net->columns, net->rows, net->columns * net->rows);
}

static json_t *json_share(const struct i4_passable *counts)
{
    char text[I4_NUMBER_SIZE];
    const double rarity = counts->permutations.log10 - counts->passable.log10;
    if (rarity < 5 || isinf(rarity))
        return json_sprintf("%.4g%%", 100 / pow(10, rarity));
    return json_sprintf("1 in %s", i4_amount_format((struct i4_amount){0, rarity}, text));
}

static void set_answer(struct i4_request *request, const struct i4_multistage *net)
{
    const struct i4_passable counts = i4_multistage_count_passable(net);
    i4_answer_set(request, "terminals", json_integer(net->size));
    i4_answer_set(request, "passable", json_amount(counts.passable));
    i4_answer_set(request, "permutations", json_amount(counts.permutations));
    i4_answer_set(request, "lower_bound", json_boolean(counts.lower_bound));
    i4_answer_set(request, "share", json_share(&counts));
    i4_answer_set(request, "working", json_reason(net));
}

static void print_amount(struct i4_request *request, enum i4_style style, const json_t *amount)
{
    if (json_is_string(amount))
        i4_print_styled(request, style, "%s", json_string_value(amount));
    else
        i4_print_styled(request, style, "%" JSON_INTEGER_FORMAT, json_integer_value(amount));
}

static void render(struct i4_request *request, const json_t *answer)
{
    i4_print(request, "%s passes %s", i4_json_string_of(answer, "network"),
             i4_net_flag(answer, "lower_bound") ? "at least " : "");
    print_amount(request, I4_STYLE_BOLD, json_object_get(answer, "passable"));
    i4_print(request, " of the %" PRIu64 "! = ", i4_json_count_of(answer, "terminals"));
    print_amount(request, I4_STYLE_PLAIN, json_object_get(answer, "permutations"));
    i4_print(request, " permutations at once: %s.\n%s\n", i4_json_string_of(answer, "share"),
             i4_json_string_of(answer, "working"));
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_subject subject = {0};
    const bool good =
        i4_subject_open(request, &subject) && i4_subject_need_stages(request, &subject, "count");
    if (good)
        set_answer(request, subject.stages);
    i4_subject_close(&subject);
    return good ? I4_EXIT_OK : I4_EXIT_REFUSED;
}

const struct i4_command i4_net_count_command = {
    .name = "count",
    .arguments = "NET",
    .summary = "count the permutations that a multistage network passes at once",
    .example = "illiac net count omega:8",
    .min_arguments = 1,
    .max_arguments = 1,
    .run = run,
    .render = render,
};
