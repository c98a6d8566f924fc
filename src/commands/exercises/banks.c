/* illiac net banks */
#include <inttypes.h>

#include "commands/exercises/subject.h"
#include "exercises/banks.h"

enum { MAX_ACROSS = 32 };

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

static void answer(struct i4_request *request, const struct i4_banks *banks)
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
    i4_answer_set(request, "layout", layout);
    i4_answer_set(request, "conflict_free", conflict_free);
    i4_answer_set(request, "cycles", cycles);
}

static void print_layout(struct i4_request *request, const struct i4_banks *banks)
{
    const int width = 1 + i4_digits(I4_MAX(banks->count, banks->columns) - 1);
    i4_print_styled(request, I4_STYLE_DIM, "\n  i \\ j");
    for (uint32_t column = 0; column < banks->columns; column++)
        i4_print_styled(request, I4_STYLE_DIM, " %*" PRIu32, width, column);
    for (uint32_t row = 0; row < banks->rows; row++) {
        i4_print_styled(request, I4_STYLE_DIM, "\n  %-5" PRIu32, row);
        for (uint32_t column = 0; column < banks->columns; column++)
            i4_print(request, " %*" PRIu32, width, i4_banks_of(banks, row, column));
    }
    i4_print(request, "\n");
}

static void print_slice(struct i4_request *request, const struct i4_banks *banks,
                        enum i4_slice slice)
{
    const struct i4_slice_access access = i4_banks_access(banks, slice);
    const int width = i4_digits(banks->count);
    i4_print(request, "  %-17s %8" PRIu32 "  ", slices[slice].name, access.elements);
    i4_text_add_padded(&request->out, slices[slice].stride, 8);
    i4_print(request,
             "≡ %*" PRIu32 "  %" PRIu32 "/gcd(%*" PRIu32 ", %" PRIu32 ") = %-*" PRIu32 "  ", width,
             access.stride, banks->count, width, access.stride, banks->count, width, access.banks);
    if (access.cycles == 1)
        i4_print_styled(request, I4_STYLE_GOOD, "conflict-free\n");
    else
        i4_print_styled(request, I4_STYLE_BAD, "%" PRIu32 " memory cycles\n", access.cycles);
}

static void print(struct i4_request *request, const struct i4_banks *banks)
{
    i4_print_styled(request, I4_STYLE_BOLD,
                    "bank(i, j) = (δ1·i + δ2·j) mod M = (%" PRIu32 "·i + %" PRIu32
                    "·j) mod %" PRIu32 "\n",
                    banks->down, banks->across, banks->count);
    if (banks->rows <= I4_MAX_SHOWN && banks->columns <= MAX_ACROSS)
        print_layout(request, banks);
    i4_print_styled(request, I4_STYLE_DIM, "\n  %-17s %8s  %-*s  %s\n", "reading", "elements",
                    10 + i4_digits(banks->count), "stride", "banks reached");
    for (enum i4_slice slice = 0; slice < I4_SLICES; slice++)
        print_slice(request, banks, slice);
    i4_print_styled(request, I4_STYLE_DIM,
                    "\nδ1 is the step down a column and δ2 the step along a row; i and j count "
                    "from 0.\n");
}

static enum i4_exit run(struct i4_request *request)
{
    const char *count = i4_option_value(request, "banks");
    const char *matrix = i4_option_value(request, "matrix");
    if (!count || !matrix)
        return i4_refuse(request, "give %s",
                         count ? "--matrix, such as 4x4" : "--banks, such as 5");
    struct i4_banks banks;
    struct i4_error error;
    if (!i4_banks_parse(count, i4_option_value(request, "skew"), matrix, &banks, &error))
        return i4_request_fail(request, &error);
    if (request->json)
        answer(request, &banks);
    else
        print(request, &banks);
    return I4_EXIT_OK;
}

static const struct i4_option options[] = {
    {"banks", "M", "the number of memory banks", 0},
    {"skew", "DOWN,ACROSS", "banks from an element to the next (default: row after row)", 0},
    {"matrix", "RxC", "the matrix's rows and columns", 0},
    {0},
};

const struct i4_command i4_net_banks_command = {
    .name = "banks",
    .arguments = "",
    .summary = "store a matrix skewed over memory banks, and find the conflicts",
    .example = "illiac net banks --banks 5 --skew 2,1 --matrix 4x4",
    .options = {options},
    .run = run,
};
