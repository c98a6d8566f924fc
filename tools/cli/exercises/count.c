/* illiac net count */
#include <inttypes.h>
#include <math.h>

#include "cli/exercises/subject.h"
#include "net/multistage/census.h"

static json_t *json_amount(struct i4_amount amount)
{
    char text[I4_NUMBER_SIZE];
    return amount.exact ? cli_json_count(amount.exact)
                        : json_string(i4_amount_format(amount, text));
}

static void print_reason(struct cli *cli, const struct i4_multistage *net)
{
    if (net->kind == I4_MULTISTAGE_BENES)
        cli_print(cli, "The looping algorithm finds a setting for every permutation.\n");
    else if (net->kind == I4_MULTISTAGE_ADM)
        cli_print(cli, "A pair has several paths, and a permutation counts if any choice of them "
                       "passes.\n");
    else
        cli_print(cli,
                  "A pair has one path, so each setting of the %u × %" PRIu32
                  " switches, straight or cross,\ngives its own permutation: 2^%" PRIu32
                  " = N^(N/2).\n",
                  net->columns, net->rows, net->columns * net->rows);
}

static void show(struct cli *cli, const struct cli_subject *subject)
{
    const struct i4_census census = i4_multistage_census(subject->stages);
    cli_answer(cli, "passable", json_amount(census.passable));
    cli_answer(cli, "permutations", json_amount(census.permutations));
    cli_answer(cli, "lower_bound", json_boolean(census.lower_bound));

    char text[I4_NUMBER_SIZE];
    cli_print(cli, "%s passes %s", i4_network_spec(subject->network),
              census.lower_bound ? "at least " : "");
    cli_print_styled(cli, CLI_BOLD, "%s", i4_amount_format(census.passable, text));
    cli_print(cli, " of the %" PRIu32 "! = %s permutations at once: ", subject->stages->size,
              i4_amount_format(census.permutations, text));
    const double rarity = census.permutations.log10 - census.passable.log10;
    if (rarity < 5)
        cli_print(cli, "%.4g%%.\n", 100 / pow(10, rarity));
    else
        cli_print(cli, "1 in %s.\n", i4_amount_format((struct i4_amount){0, rarity}, text));
    print_reason(cli, subject->stages);
}

static enum cli_exit run(struct cli *cli)
{
    struct cli_subject subject = {0};
    const bool good =
        cli_subject_open(cli, &subject) && cli_subject_need_stages(cli, &subject, "count");
    if (good)
        show(cli, &subject);
    cli_subject_close(&subject);
    return good ? CLI_OK : CLI_REFUSED;
}

const struct cli_command cli_net_count_command = {
    .name = "count",
    .arguments = "NET",
    .summary = "count the permutations that a multistage network passes at once",
    .example = "illiac net count omega:8",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
