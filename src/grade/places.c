/* The "inputs" and "outputs" of a lab file. */
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "grade/inputs.h"
#include "grade/keys.h"

static bool add_place(struct i4_lab *lab, struct i4_lab_place place, struct i4_error *error)
{
    if (lab->place_count == I4_MAX_LAB_PLACES)
        return i4_fail(error, "there are too many inputs and outputs: the limit is %d",
                       I4_MAX_LAB_PLACES);
    lab->places[lab->place_count++] = place;
    return i4_setup_set(&lab->setup, "place", place.text, error);
}

static bool is_flag(const json_t *input, const char *key)
{
    return !json_object_get(input, key) || json_is_boolean(json_object_get(input, key));
}

static bool check_range(const json_t *input, struct i4_error *error)
{
    const json_t *min = json_object_get(input, "min");
    const json_t *max = json_object_get(input, "max");
    if (!json_is_number(min) || !json_is_number(max) || json_object_get(input, "file") ||
        json_object_get(input, "values") || !is_flag(input, "whole") || !is_flag(input, "same"))
        return i4_fail(error,
                       "write {\"min\": 0, \"max\": 9}, with \"whole\": true or \"same\": "
                       "true if you like; or {\"values\": [1, 2]}; or {\"file\": \"a.csv\"}");
    if (json_object_get(input, "shape") && !i4_input_shape(input).rows)
        return i4_fail(error, "\"shape\" needs the rows and the columns, such as [3, 4]");
    const double span = json_number_value(max) - json_number_value(min);
    if (span < 0 || (json_is_integer(min) && json_is_integer(max) &&
                     json_integer_value(min) > json_integer_value(max)))
        return i4_fail(error, "\"min\" is greater than \"max\"");
    return isfinite(span) || i4_fail(error, "the range is wider than a float can hold");
}

/* A list of values, or a list of equally long rows of them. */
static bool check_values(const json_t *values, struct i4_error *error)
{
    const size_t columns = json_array_size(json_array_get(values, 0));
    for (size_t i = 0; i < json_array_size(values); i++)
        if (json_array_size(json_array_get(values, i)) != columns)
            return i4_fail(error, "\"values\": row %zu is not as long as row 1", i + 1);
    return json_array_size(values) > 0 ||
           i4_fail(error, "\"values\" needs a list, such as [1, 2] or [[1, 2], [3, 4]]");
}

static bool check_input(json_t *input, struct i4_error *error)
{
    static const char *const keys[] = {"min", "max", "whole", "same", "shape", "file", "values"};
    if (!i4_keys_check(input, keys, I4_COUNT(keys), error))
        return false;
    if (json_object_size(input) == 1 && json_object_get(input, "values"))
        return check_values(json_object_get(input, "values"), error);
    return (json_object_size(input) == 1 && json_is_string(json_object_get(input, "file"))) ||
           check_range(input, error);
}

static int compare_places(const void *left, const void *right)
{
    return strcmp(((const struct i4_lab_place *)left)->text,
                  ((const struct i4_lab_place *)right)->text);
}

/* They are sorted, so that a tool which reorders the keys does not change the random values. */
bool i4_lab_set_inputs(struct i4_lab *lab, json_t *inputs, struct i4_error *error)
{
    const char *place = NULL;
    json_t *input = NULL;
    if (!json_is_object(inputs))
        return i4_fail(error, "an object is needed, such as {\"A\": {\"min\": 0, \"max\": 9}}");
    json_object_foreach (inputs, place, input) {
        if (!check_input(input, error) ||
            !add_place(lab, (struct i4_lab_place){.text = place, .input = input}, error)) {
            i4_error_prefix(error, "\"%s\"", place);
            return false;
        }
    }
    lab->input_count = lab->place_count;
    qsort(lab->places, lab->input_count, sizeof *lab->places, compare_places);
    return true;
}

static bool read_output(json_t *output, struct i4_lab_place *place, struct i4_error *error)
{
    static const char *const keys[] = {"place", "pes"};
    if (!json_is_object(output))
        return i4_key_text(output, &place->text, error);
    if (!i4_keys_check(output, keys, I4_COUNT(keys), error))
        return false;
    place->text = json_string_value(json_object_get(output, "place"));
    place->pes = json_object_get(output, "pes");
    bool good = place->text && (!place->pes || json_array_size(place->pes) > 0);
    for (size_t i = 0; i < json_array_size(place->pes); i++)
        good = good && json_is_integer(json_array_get(place->pes, i));
    return good || i4_fail(error, "write \"S\", or {\"place\": \"S\", \"pes\": [0]}");
}

bool i4_lab_set_outputs(struct i4_lab *lab, const json_t *outputs, struct i4_error *error)
{
    if (json_array_size(outputs) == 0)
        return i4_fail(error, "a list of one or more places is needed, such as [\"C\"]");
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        struct i4_lab_place place = {0};
        if (!read_output(json_array_get(outputs, i), &place, error) ||
            !add_place(lab, place, error))
            return false;
    }
    return true;
}
