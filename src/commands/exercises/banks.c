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

static void set_answer(struct i4_request *request, const struct i4_banks *banks)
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
    json_t *working = json_object();
    for (enum i4_slice slice = 0; slice < I4_SLICES; slice++) {
        const struct i4_slice_access access = i4_banks_access(banks, slice);
        json_object_set_new(conflict_free, slices[slice].key, json_boolean(access.cycles == 1));
        json_object_set_new(cycles, slices[slice].key, json_integer(access.cycles));
        json_object_set_new(working, slices[slice].key,
                            json_pack("{sI sI sI}", "elements", (json_int_t)access.elements,
                                      "stride", (json_int_t)access.stride, "banks",
                                      (json_int_t)access.banks));
    }
    i4_answer_set(request, "banks", json_integer(banks->count));
    i4_answer_set(request, "skew",
                  json_pack("[II]", (json_int_t)banks->down, (json_int_t)banks->across));
    i4_answer_set(request, "layout", layout);
    i4_answer_set(request, "conflict_free", conflict_free);
    i4_answer_set(request, "cycles", cycles);
    i4_answer_set(request, "working", working);
}

static void print_layout(struct i4_request *request, const json_t *layout, uint64_t banks)
{
    const size_t columns = json_array_size(json_array_get(layout, 0));
    const int width = 1 + i4_digits(I4_MAX(banks, columns) - 1);
    if (json_array_size(layout) > I4_MAX_SHOWN || columns > MAX_ACROSS)
        return;
    i4_print_styled(request, I4_STYLE_DIM, "\n  i \\ j");
    for (size_t column = 0; column < columns; column++)
        i4_print_styled(request, I4_STYLE_DIM, " %*zu", width, column);
    for (size_t row = 0; row < json_array_size(layout); row++) {
        i4_print_styled(request, I4_STYLE_DIM, "\n  %-5zu", row);
        for (size_t column = 0; column < columns; column++)
            i4_print(request, " %*" PRIu32, width,
                     i4_net_item(json_array_get(layout, row), column));
    }
    i4_print(request, "\n");
}

static void print_slice(struct i4_request *request, const json_t *answer, enum i4_slice slice)
{
    const json_t *access = json_object_get(json_object_get(answer, "working"), slices[slice].key);
    const uint64_t cycles = i4_json_count_of(json_object_get(answer, "cycles"), slices[slice].key);
    const uint64_t banks = i4_json_count_of(answer, "banks");
    const uint64_t stride = i4_json_count_of(access, "stride");
    const int width = i4_digits(banks);
    i4_print(request, "  %-17s %8" PRIu64 "  ", slices[slice].name,
             i4_json_count_of(access, "elements"));
    i4_text_add_padded(&request->out, slices[slice].stride, 8);
    i4_print(request,
             "≡ %*" PRIu64 "  %" PRIu64 "/gcd(%*" PRIu64 ", %" PRIu64 ") = %-*" PRIu64 "  ", width,
             stride, banks, width, stride, banks, width, i4_json_count_of(access, "banks"));
    if (cycles == 1)
        i4_print_styled(request, I4_STYLE_GOOD, "conflict-free\n");
    else
        i4_print_styled(request, I4_STYLE_BAD, "%" PRIu64 " memory cycles\n", cycles);
}

static void render(struct i4_request *request, const json_t *answer)
{
    const json_t *skew = json_object_get(answer, "skew");
    const uint64_t banks = i4_json_count_of(answer, "banks");
    i4_print_styled(request, I4_STYLE_BOLD,
                    "bank(i, j) = (δ1·i + δ2·j) mod M = (%" PRIu32 "·i + %" PRIu32
                    "·j) mod %" PRIu64 "\n",
                    i4_net_item(skew, 0), i4_net_item(skew, 1), banks);
    print_layout(request, json_object_get(answer, "layout"), banks);
    i4_print_styled(request, I4_STYLE_DIM, "\n  %-17s %8s  %-*s  %s\n", "reading", "elements",
                    10 + i4_digits(banks), "stride", "banks reached");
    for (enum i4_slice slice = 0; slice < I4_SLICES; slice++)
        print_slice(request, answer, slice);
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
    set_answer(request, &banks);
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
    .render = render,
};
