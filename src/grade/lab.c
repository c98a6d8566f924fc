/* Reading a lab file. */
#include "grade/lab.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/decode.h"
#include "base/file.h"
#include "base/suggest.h"
#include "base/unicode.h"

enum { DEFAULT_TRIALS = 5 };

static const double default_tolerance = 1e-9;
static const uint64_t most_steps = 1000000000000;

const char *const i4_statistic_names[I4_STATISTICS] = {
    "steps",  "array_instructions", "routes",        "route_steps", "bank_cycles",
    "clocks", "array_clocks",       "serial_clocks", "speedup",     "utilization"};

double i4_statistic(const struct i4_stats *stats, size_t which)
{
    const uint64_t counts[I4_COUNTED_STATISTICS] = {stats->steps,        stats->array_instructions,
                                                    stats->routes,       stats->route_steps,
                                                    stats->bank_cycles,  stats->clocks,
                                                    stats->array_clocks, stats->serial_clocks};
    if (which < I4_COUNT(counts))
        return (double)counts[which];
    return which == I4_COUNT(counts) ? stats->speedup : stats->utilization;
}

/* A key that is passed over would change the marks unnoticed, so each must be known. */
static bool find_key(const char *key, const char *const *known, size_t count, size_t *which,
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

static bool get_text(const json_t *value, const char **text, struct i4_error *error)
{
    *text = json_string_value(value);
    return (*text && **text) || i4_fail(error, "some text in double quotes is needed");
}

/* A number or a string, as an option would have it. */
static const char *option_text(const json_t *value, char number[I4_NUMBER_SIZE])
{
    if (json_is_integer(value))
        return i4_word_format((uint64_t)json_integer_value(value), I4_TYPE_INT, number);
    return json_is_real(value) ? i4_float_format(json_real_value(value), number)
                               : json_string_value(value);
}

static bool get_count(const json_t *value, uint64_t least, uint64_t most, uint64_t *count,
                      struct i4_error *error)
{
    char number[I4_NUMBER_SIZE];
    const char *text = option_text(value, number);
    return text ? i4_count_parse(text, least, most, count, error)
                : i4_fail(error, "a whole number is needed");
}

static bool get_size(const json_t *value, double *size, struct i4_error *error)
{
    *size = json_number_value(value);
    return (json_is_number(value) && *size >= 0) ||
           i4_fail(error, "a number that is not negative is needed");
}

static bool set_option(struct i4_lab *lab, const char *key, const json_t *value,
                       struct i4_error *error)
{
    char number[I4_NUMBER_SIZE];
    const char *text = option_text(value, number);
    return text ? i4_setup_set(&lab->setup, key, text, error)
                : i4_fail(error, "a number or a string is needed, as for --%s", key);
}

static bool add_place(struct i4_lab *lab, const char *text, const json_t *input,
                      struct i4_error *error)
{
    if (lab->place_count == I4_MAX_LAB_PLACES)
        return i4_fail(error, "there are too many inputs and outputs: the limit is %d",
                       I4_MAX_LAB_PLACES);
    lab->places[lab->place_count++] = (struct i4_lab_place){.text = text, .input = input};
    return i4_setup_set(&lab->setup, "place", text, error);
}

static bool check_input(json_t *input, struct i4_error *error)
{
    static const char *const keys[] = {"min", "max", "whole", "file"};
    const char *key = NULL;
    const json_t *value = NULL;
    size_t which = 0;
    json_object_foreach (input, key, value)
        if (!find_key(key, keys, I4_COUNT(keys), &which, error))
            return false;
    const json_t *min = json_object_get(input, "min");
    const json_t *max = json_object_get(input, "max");
    const json_t *whole = json_object_get(input, "whole");
    if (json_object_size(input) == 1 && json_is_string(json_object_get(input, "file")))
        return true;
    if (!json_is_number(min) || !json_is_number(max) || json_object_get(input, "file") ||
        (whole && !json_is_boolean(whole)))
        return i4_fail(error, "write {\"min\": 0, \"max\": 9}, with \"whole\": true if you like, "
                              "or else {\"file\": \"a.csv\"}");
    const double span = json_number_value(max) - json_number_value(min);
    if (span < 0 || (json_is_integer(min) && json_is_integer(max) &&
                     json_integer_value(min) > json_integer_value(max)))
        return i4_fail(error, "\"min\" is greater than \"max\"");
    return isfinite(span) || i4_fail(error, "the range is wider than a float can hold");
}

static int compare_places(const void *left, const void *right)
{
    return strcmp(((const struct i4_lab_place *)left)->text,
                  ((const struct i4_lab_place *)right)->text);
}

/* They are sorted, so that a tool which reorders the keys does not change the random values. */
static bool set_inputs(struct i4_lab *lab, json_t *inputs, struct i4_error *error)
{
    const char *place = NULL;
    json_t *input = NULL;
    if (!json_is_object(inputs))
        return i4_fail(error, "an object is needed, such as {\"A\": {\"min\": 0, \"max\": 9}}");
    json_object_foreach (inputs, place, input) {
        if (!check_input(input, error) || !add_place(lab, place, input, error)) {
            i4_error_prefix(error, "\"%s\"", place);
            return false;
        }
    }
    lab->input_count = lab->place_count;
    qsort(lab->places, lab->input_count, sizeof *lab->places, compare_places);
    return true;
}

static bool set_outputs(struct i4_lab *lab, const json_t *outputs, struct i4_error *error)
{
    if (json_array_size(outputs) == 0)
        return i4_fail(error, "a list of one or more places is needed, such as [\"C\"]");
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const char *place = NULL;
        if (!get_text(json_array_get(outputs, i), &place, error) ||
            !add_place(lab, place, NULL, error))
            return false;
    }
    return true;
}

static bool set_handouts(struct i4_lab *lab, const json_t *names, struct i4_error *error)
{
    if (!json_is_array(names) || json_array_size(names) > I4_MAX_HANDOUTS)
        return i4_fail(error, "a list of at most %d files is needed, such as [\"course.inc\"]",
                       I4_MAX_HANDOUTS);
    lab->handout_count = json_array_size(names);
    for (size_t i = 0; i < lab->handout_count; i++)
        if (!get_text(json_array_get(names, i), &lab->handouts[i].name, error))
            return false;
    return true;
}

static bool set_bounds(struct i4_bounds *bounds, json_t *value, struct i4_error *error)
{
    static const char *const keys[] = {"min", "max"};
    const char *key = NULL;
    const json_t *bound = NULL;
    size_t which = 0;
    if (!json_is_object(value))
        return get_size(value, &bounds->most, error);
    json_object_foreach (value, key, bound)
        if (!find_key(key, keys, I4_COUNT(keys), &which, error) ||
            !get_size(bound, which ? &bounds->most : &bounds->least, error))
            return false;
    return true;
}

static bool set_budget(struct i4_lab *lab, json_t *budget, struct i4_error *error)
{
    const char *name = NULL;
    json_t *value = NULL;
    size_t which = 0;
    if (!json_is_object(budget))
        return i4_fail(error, "an object is needed, such as {\"clocks\": 40}");
    json_object_foreach (budget, name, value) {
        if (!find_key(name, i4_statistic_names, I4_STATISTICS, &which, error))
            return false;
        if (!set_bounds(&lab->budget[which], value, error)) {
            i4_error_prefix(error, "\"%s\"", name);
            return false;
        }
    }
    return true;
}

/* The keys are read in this order, whatever the file's. */
enum key {
    VERSION,
    REFERENCE,
    INPUTS,
    OUTPUTS,
    TITLE,
    TRIALS,
    SEED,
    TOLERANCE,
    MAX_STEPS,
    BUDGET,
    POINTS,
    STANDARD_MACROS,
    HANDOUTS,
    MACHINE, /* the keys after it are options of `illiac run` */
};

static const char *const lab_keys[] = {"version",   "reference", "inputs", "outputs",
                                       "title",     "trials",    "seed",   "tolerance",
                                       "max_steps", "budget",    "points", "standard_macros",
                                       "handouts",  "machine",   "pes",    "width",
                                       "memory",    "banks",     "net",    "cost"};

static bool set_member(struct i4_lab *lab, size_t key, json_t *value, struct i4_error *error)
{
    switch (key) {
    case VERSION:
        return json_number_value(value) == I4_LAB_VERSION ||
               i4_fail(error, "this release reads version %d", I4_LAB_VERSION);
    case REFERENCE:
        return get_text(value, &lab->reference, error);
    case INPUTS:
        return set_inputs(lab, value, error);
    case OUTPUTS:
        return set_outputs(lab, value, error);
    case TITLE:
        return get_text(value, &lab->title, error);
    case TRIALS:
        return get_count(value, 1, I4_MAX_TRIALS, &lab->trials, error);
    case SEED:
        return get_count(value, 0, UINT64_MAX, &lab->seed, error);
    case TOLERANCE:
        lab->integer_tolerance = json_number_value(value);
        return get_size(value, &lab->tolerance, error);
    case MAX_STEPS:
        return get_count(value, 1, most_steps, &lab->max_steps, error);
    case BUDGET:
        return set_budget(lab, value, error);
    case POINTS:
        return get_size(value, &lab->points, error);
    case STANDARD_MACROS:
        lab->forbids_standard_macros = json_is_false(value);
        return json_is_boolean(value) || i4_fail(error, "true or false is needed");
    case HANDOUTS:
        return set_handouts(lab, value, error);
    case MACHINE:
        return get_text(value, &lab->machine, error);
    default:
        return set_option(lab, lab_keys[key], value, error);
    }
}

static bool set_members(struct i4_lab *lab, struct i4_error *error)
{
    const char *name = NULL;
    json_t *value = NULL;
    size_t which = 0;
    if (!json_is_object(lab->json))
        return i4_fail(error, "a lab file holds one JSON object");
    for (size_t key = 0; key < I4_COUNT(lab_keys); key++) {
        value = json_object_get(lab->json, lab_keys[key]);
        if (value && !set_member(lab, key, value, error)) {
            i4_error_prefix(error, "\"%s\"", lab_keys[key]);
            return false;
        }
    }
    json_object_foreach (lab->json, name, value)
        if (!find_key(name, lab_keys, I4_COUNT(lab_keys), &which, error))
            return false;
    if (!lab->reference)
        return i4_fail(error, "\"reference\" is missing; it names the model solution");
    return lab->place_count > lab->input_count ||
           i4_fail(error, "\"outputs\" is missing; it lists the places to compare");
}

/* Folding would also change a file's name, so it is for text that is not JSON as it stands. */
static bool load_json(struct i4_lab *lab, const struct i4_text *text,
                      struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    json_error_t cause;
    lab->json = json_loadb(text->bytes, text->length, JSON_REJECT_DUPLICATES, &cause);
    if (lab->json)
        return true;
    struct i4_text folded = {0};
    i4_utf8_add_folded(&folded, text->bytes, text->length);
    if (!folded.failed)
        lab->json = json_loadb(folded.bytes, folded.length, JSON_REJECT_DUPLICATES, &cause);
    const bool out_of_memory = folded.failed || (!lab->json && cause.line < 0);
    i4_text_free(&folded);
    if (lab->json || out_of_memory)
        return lab->json || i4_fail_memory(error);
    struct i4_location at = {lab->path, (uint32_t)cause.line, (uint32_t)cause.column, 1,
                             text->bytes};
    for (int line = 1; line < cause.line && *at.text; line++)
        at.text += strcspn(at.text, "\n") + 1;
    i4_diagnostics_add(diagnostics, I4_SEVERITY_ERROR, at, "this is not JSON: %s", cause.text);
    return i4_fail(error, "it is not JSON");
}

bool i4_lab_parse(struct i4_lab *lab, const char *path, struct i4_text *contents,
                  struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    lab->path = path;
    lab->trials = DEFAULT_TRIALS;
    lab->seed = 1;
    lab->tolerance = default_tolerance;
    lab->points = 1;
    for (size_t i = 0; i < I4_STATISTICS; i++)
        lab->budget[i].most = INFINITY;
    if (i4_text_decode(contents, NULL, error) && load_json(lab, contents, diagnostics, error) &&
        set_members(lab, error))
        return true;
    i4_error_prefix(error, "%s", path);
    return false;
}

bool i4_lab_read(struct i4_lab *lab, const char *path, struct i4_diagnostics *diagnostics,
                 struct i4_error *error)
{
    struct i4_text contents = {0};
    const bool good = i4_file_read(path, I4_MAX_LAB_BYTES, "a lab file", &contents, error) &&
                      i4_lab_parse(lab, path, &contents, diagnostics, error);
    i4_text_free(&contents);
    return good;
}

void i4_lab_free(struct i4_lab *lab)
{
    json_decref(lab->json);
    i4_setup_free(&lab->setup);
    for (size_t i = 0; i < lab->handout_count; i++)
        i4_text_free(&lab->handouts[i].contents);
    free(lab->words);
    free(lab->files.items);
    *lab = (struct i4_lab){0};
}
