/* illiac net banks */
#include <inttypes.h>

#include "cli/exercises/subject.h"
#include "net/exercises/banks.h"

enum { MOST_ACROSS = 32 };

static const struct {
    const char *key;
    const char *name;
    const char *stride;
} slices[I4_SLICES] = {
    {"rows", "a row", "δ2"},
    {"columns", "a column", "δ1"},
    {"diagonal", "the diagonal", "δ1 + δ2"},
    {"antidiagonal", "the antidiagonal", "δ1 − δ2"},
};

static void answer(struct cli *cli, const struct i4_banks *banks)
{
    json_t *layout = json_array();
    for (uint32_t row = 0; row < banks->rows; row++) {
        json_t *list = json_array();
        for (uint32_t column = 0; column < banks->columns; column++)
            json_array_append_new(list, json_integer(i4_banks_of(banks, row, column)));
        json_array_append_new(layout, list);
    }
    json_t *conflict_free = json_object();
    json_t *cycles = json_object();
    for (enum i4_slice slice = 0; slice < I4_SLICES; slice++) {
        const struct i4_slice_access access = i4_banks_access(banks, slice);
        json_object_set_new(conflict_free, slices[slice].key, json_boolean(access.cycles == 1));
        json_object_set_new(cycles, slices[slice].key, json_integer(access.cycles));
    }
    cli_answer(cli, "layout", layout);
    cli_answer(cli, "conflict_free", conflict_free);
    cli_answer(cli, "cycles", cycles);
}

static void print_layout(struct cli *cli, const struct i4_banks *banks)
{
    const int width = 1 + cli_digits(I4_MAX(banks->count, banks->columns) - 1);
    cli_print_styled(cli, CLI_DIM, "\n  i \\ j");
    for (uint32_t column = 0; column < banks->columns; column++)
        cli_print_styled(cli, CLI_DIM, " %*" PRIu32, width, column);
    for (uint32_t row = 0; row < banks->rows; row++) {
        cli_print_styled(cli, CLI_DIM, "\n  %-5" PRIu32, row);
        for (uint32_t column = 0; column < banks->columns; column++)
            cli_print(cli, " %*" PRIu32, width, i4_banks_of(banks, row, column));
    }
    cli_print(cli, "\n");
}

static void print_slice(struct cli *cli, const struct i4_banks *banks, enum i4_slice slice)
{
    const struct i4_slice_access access = i4_banks_access(banks, slice);
    const int width = cli_digits(banks->count);
    cli_print(cli, "  %-17s %8" PRIu32 "  ", slices[slice].name, access.elements);
    i4_text_add_padded(&cli->out, slices[slice].stride, 8);
    cli_print(cli, "≡ %*" PRIu32 "  %" PRIu32 "/gcd(%*" PRIu32 ", %" PRIu32 ") = %-*" PRIu32 "  ",
              width, access.stride, banks->count, width, access.stride, banks->count, width,
              access.banks);
    if (access.cycles == 1)
        cli_print_styled(cli, CLI_GOOD, "conflict-free\n");
    else
        cli_print_styled(cli, CLI_BAD, "%" PRIu32 " memory cycles\n", access.cycles);
}

static void print(struct cli *cli, const struct i4_banks *banks)
{
    cli_print_styled(cli, CLI_BOLD,
                     "bank(i, j) = (δ1·i + δ2·j) mod M = (%" PRIu32 "·i + %" PRIu32
                     "·j) mod %" PRIu32 "\n",
                     banks->down, banks->across, banks->count);
    if (banks->rows <= CLI_MOST_SHOWN && banks->columns <= MOST_ACROSS)
        print_layout(cli, banks);
    cli_print_styled(cli, CLI_DIM, "\n  %-17s %8s  %-*s  %s\n", "reading", "elements",
                     10 + cli_digits(banks->count), "stride", "banks reached");
    for (enum i4_slice slice = 0; slice < I4_SLICES; slice++)
        print_slice(cli, banks, slice);
    cli_print_styled(cli, CLI_DIM,
                     "\nδ1 is the step down a column and δ2 the step along a row; i and j count "
                     "from 0.\n");
}

static enum cli_exit run(struct cli *cli)
{
    const char *count = cli_value(cli, "banks");
    const char *matrix = cli_value(cli, "matrix");
    if (!count || !matrix)
        return cli_refuse(cli, "give %s", count ? "--matrix, such as 4x4" : "--banks, such as 5");
    struct i4_banks banks;
    struct i4_error error;
    if (!i4_banks_parse(count, cli_value(cli, "skew"), matrix, &banks, &error))
        return cli_fail(cli, &error);
    if (cli->json)
        answer(cli, &banks);
    else
        print(cli, &banks);
    return CLI_OK;
}

static const struct cli_option options[] = {
    {"banks", "M", "the number of memory banks", 0},
    {"skew", "DOWN,ACROSS", "banks from an element to the next (default: row after row)", 0},
    {"matrix", "RxC", "the matrix's rows and columns", 0},
    {0},
};

const struct cli_command cli_net_banks_command = {
    .name = "banks",
    .arguments = "",
    .summary = "store a matrix skewed over memory banks, and find the conflicts",
    .example = "illiac net banks --banks 5 --skew 2,1 --matrix 4x4",
    .options = {options},
    .run = run,
};
