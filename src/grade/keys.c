#include "grade/keys.h"

#include "base/suggest.h"

bool i4_key_find(const char *key, const char *const *known, size_t count, size_t *which,
                 struct i4_error *error)
{
    struct i4_suggestion suggestion = {.typed = key};
    struct i4_text all = {0};
    for (*which = 0; *which < count; ++*which)
        if (strcmp(key, known[*which]) == 0)
            return true;
    for (size_t i = 0; i < count; i++) {
        i4_suggestion_consider(&suggestion, known[i]);
        i4_text_printf(&all, "%s%s", i ? ", " : "", known[i]);
    }
    if (suggestion.best)
        i4_fail(error, "unknown key \"%s\"; did you mean \"%s\"?", key, suggestion.best);
    else
        i4_fail(error, "unknown key \"%s\"; the keys here are %s", key, i4_text_string(&all));
    i4_text_free(&all);
    return false;
}

bool i4_key_text(const json_t *value, const char **text, struct i4_error *error)
{
    *text = json_string_value(value);
    return (*text && **text) || i4_fail(error, "some text in double quotes is needed");
}

const char *i4_key_option_text(const json_t *value, char number[I4_NUMBER_SIZE])
{
    if (json_is_integer(value))
        return i4_word_format((uint64_t)json_integer_value(value), I4_TYPE_INT, number);
    return json_is_real(value) ? i4_float_format(json_real_value(value), number)
                               : json_string_value(value);
}

bool i4_key_count(const json_t *value, uint64_t min, uint64_t max, uint64_t *count,
                  struct i4_error *error)
{
    char number[I4_NUMBER_SIZE];
    const char *text = i4_key_option_text(value, number);
    return text ? i4_count_parse(text, min, max, count, error)
                : i4_fail(error, "a whole number is needed");
}

bool i4_key_size(const json_t *value, double max, double *size, struct i4_error *error)
{
    char number[I4_NUMBER_SIZE];
    *size = json_number_value(value);
    if (!json_is_number(value) || *size < 0)
        return i4_fail(error, "a number that is not negative is needed");
    return *size <= max ||
           i4_fail(error, "the number is too large: the limit is %s", i4_float_format(max, number));
}

bool i4_keys_check(json_t *object, const char *const *known, size_t count, struct i4_error *error)
{
    const char *key = NULL;
    const json_t *value = NULL;
    size_t which = 0;
    json_object_foreach (object, key, value)
        if (!i4_key_find(key, known, count, &which, error))
            return false;
    return true;
}
