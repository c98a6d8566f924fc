/* illiac net count */
#include <inttypes.h>
#include <math.h>

#include "commands/exercises/subject.h"
#include "net/multistage/census.h"

static json_t *json_amount(struct i4_amount amount)
{
    char text[I4_NUMBER_SIZE];
    return amount.exact ? i4_json_count(amount.exact) : json_string(i4_amount_format(amount, text));
}

static void print_reason(struct i4_request *request, const struct i4_multistage *net)
{
    if (net->kind == I4_MULTISTAGE_BENES)
        i4_print(request, "The looping algorithm finds a setting for every permutation.\n");
    else if (net->kind == I4_MULTISTAGE_ADM)
        i4_print(request,
                 "A pair has several paths, and a permutation counts if any choice of them "
                 "passes.\n");
    else
        i4_print(request,
                 "A pair has one path, so each setting of the %u × %" PRIu32
                 " switches, straight or cross,\ngives its own permutation: 2^%" PRIu32
                 " = N^(N/2).\n",
                 net->columns, net->rows, net->columns * net->rows);
}

static void show(struct i4_request *request, const struct i4_subject *subject)
{
    const struct i4_census census = i4_multistage_census(subject->stages);
    i4_answer_set(request, "passable", json_amount(census.passable));
    i4_answer_set(request, "permutations", json_amount(census.permutations));
    i4_answer_set(request, "lower_bound", json_boolean(census.lower_bound));

    char text[I4_NUMBER_SIZE];
    i4_print(request, "%s passes %s", i4_network_spec(subject->network),
             census.lower_bound ? "at least " : "");
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_amount_format(census.passable, text));
    i4_print(request, " of the %" PRIu32 "! = %s permutations at once: ", subject->stages->size,
             i4_amount_format(census.permutations, text));
    const double rarity = census.permutations.log10 - census.passable.log10;
    if (rarity < 5)
        i4_print(request, "%.4g%%.\n", 100 / pow(10, rarity));
    else
        i4_print(request, "1 in %s.\n", i4_amount_format((struct i4_amount){0, rarity}, text));
    print_reason(request, subject->stages);
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_subject subject = {0};
    const bool good =
        i4_subject_open(request, &subject) && i4_subject_need_stages(request, &subject, "count");
    if (good)
        show(request, &subject);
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
};
