#include "grade/inputs.h"

#include <math.h>
#include <stdlib.h>

#include "data/numeral.h"
#include "grade/keys.h"

struct i4_dimensions i4_input_shape(const json_t *input)
{
    const json_t *shape = json_object_get(input, "shape");
    const json_t *values = json_object_get(input, "values");
    const json_int_t rows = json_integer_value(json_array_get(shape, 0));
    const json_int_t columns = json_integer_value(json_array_get(shape, 1));
    const uint32_t count = (uint32_t)json_array_size(values);
    const uint32_t width = (uint32_t)json_array_size(json_array_get(values, 0));
    if (values)
        return (struct i4_dimensions){width ? count : 1, width ? width : count};
    if (json_array_size(shape) != 2 || I4_MIN(rows, columns) < 1 ||
        I4_MAX(rows, columns) > I4_MAX_LAB_WORDS)
        return (struct i4_dimensions){0};
    return (struct i4_dimensions){(uint32_t)rows, (uint32_t)columns};
}

static bool is_whole(const struct i4_lab_place *input)
{
    return input->place.type != I4_TYPE_FLOAT ||
           json_is_true(json_object_get(input->input, "whole"));
}

static int64_t whole_bound(const struct i4_lab_place *input, const char *key)
{
    const json_t *bound = json_object_get(input->input, key);
    return json_is_integer(bound) ? json_integer_value(bound) : (int64_t)json_real_value(bound);
}

bool i4_input_check_range(const struct i4_lab_place *input, struct i4_machine *machine,
                          struct i4_error *error)
{
    static const char *const keys[] = {"min", "max"};
    const struct i4_dimensions shape = i4_input_shape(input->input);
    if (shape.rows && !i4_dimensions_equal(shape, input->place.shape))
        return i4_fail(error,
                       "the reference does not give it this \"shape\"; declare it with MATRIX");
    for (size_t i = 0; i < 2 && is_whole(input); i++) {
        const double real = json_real_value(json_object_get(input->input, keys[i]));
        if (real != floor(real) || fabs(real) >= 0x1p63)
            return i4_fail(error, "\"%s\" must be a whole number of 64 bits here", keys[i]);
        const uint64_t word = (uint64_t)whole_bound(input, keys[i]);
        if (!i4_place_fill(machine, &input->place, &word, 1, error))
            return false;
    }
    return true;
}

static uint64_t draw_word(const struct i4_lab_place *input, struct i4_random *random)
{
    if (!is_whole(input)) {
        const double min = json_number_value(json_object_get(input->input, "min"));
        const double max = json_number_value(json_object_get(input->input, "max"));
        return i4_float_word(min + (max - min) * i4_random_unit(random));
    }
    const uint64_t min = (uint64_t)whole_bound(input, "min");
    const uint64_t span = (uint64_t)whole_bound(input, "max") - min + 1;
    const uint64_t bits = i4_random_next(random);
    const uint64_t word = min + (span ? bits % span : bits);
    return input->place.type == I4_TYPE_FLOAT ? i4_float_word((double)(int64_t)word) : word;
}

void i4_input_draw(const struct i4_lab_place *input, size_t pes, struct i4_random *random,
                   uint64_t *words)
{
    const size_t run = !json_is_true(json_object_get(input->input, "same")) ? 1
                       : i4_place_is_spread(&input->place)                  ? pes
                                                                            : input->place.words;
    for (size_t i = 0; i < input->place.words; i++)
        words[i] = i % run ? words[i - 1] : draw_word(input, random);
}

bool i4_input_read_values(const json_t *values, struct i4_table *table, struct i4_error *error)
{
    const size_t columns = json_array_size(json_array_get(values, 0));
    const size_t count = json_array_size(values) * I4_MAX(columns, 1);
    table->words = calloc(count, sizeof *table->words);
    table->columns = columns ? columns : count;
    if (!table->words)
        return i4_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        char number[I4_NUMBER_SIZE];
        struct i4_numeral numeral;
        const char *text = i4_key_option_text(
            columns ? json_array_get(json_array_get(values, i / columns), i % columns)
                    : json_array_get(values, i),
            number);
        if (!text)
            return i4_fail(error, "value %zu is not a number", i + 1);
        const char *flaw = i4_numeral_read(text, strlen(text), table->type, &numeral);
        if (flaw)
            return i4_fail(error, "value %zu: '%s' %s", i + 1, text, flaw);
        table->words[table->count++] = numeral.word;
    }
    return true;
}
