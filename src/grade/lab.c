/* Reading a lab file. */
#include "grade/lab.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/decode.h"
#include "base/file.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "grade/keys.h"

enum { DEFAULT_TRIALS = 5 };

static const double default_tolerance = 1e-9;
static const uint64_t max_step_limit = 1000000000000;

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

static bool set_option(struct i4_lab *lab, const char *key, const json_t *value,
                       struct i4_error *error)
{
    char number[I4_NUMBER_SIZE];
    const char *text = i4_key_option_text(value, number);
    return text ? i4_setup_set(&lab->setup, key, text, error)
                : i4_fail(error, "a number or a string is needed, as for --%s", key);
}

static bool set_defines(struct i4_lab *lab, json_t *defines, struct i4_error *error)
{
    const char *name = NULL;
    const json_t *value = NULL;
    struct i4_text define = {0};
    bool good =
        json_is_object(defines) || i4_fail(error, "an object is needed, such as {\"N\": 16}");
    json_object_foreach (defines, name, value) {
        char number[I4_NUMBER_SIZE];
        const char *text = i4_key_option_text(value, number);
        const bool is_whole_float = json_is_real(value) && !strpbrk(text, ".e");
        i4_text_truncate(&define, 0);
        i4_text_printf(&define, "%s=%s%s", name, text ? text : "", is_whole_float ? ".0" : "");
        good = good && (text || i4_fail(error, "\"%s\": a number or a string is needed", name)) &&
               (!define.failed || i4_fail_memory(error)) &&
               i4_setup_set(&lab->setup, "define", define.bytes, error);
    }
    i4_text_free(&define);
    return good;
}

static bool set_forbidden(struct i4_lab *lab, const json_t *mnemonics, struct i4_error *error)
{
    if (!json_is_array(mnemonics))
        return i4_fail(error, "a list of mnemonics is needed, such as [\"ROUTE\"]");
    for (size_t i = 0; i < json_array_size(mnemonics); i++) {
        struct i4_suggestion suggestion = {0};
        if (!i4_key_text(json_array_get(mnemonics, i), &suggestion.typed, error))
            return false;
        const int opcode = i4_opcode_find(suggestion.typed);
        if (opcode >= 0) {
            lab->forbids[opcode] = true;
            continue;
        }
        for (size_t other = 0; other < I4_OPCODES; other++)
            if (i4_opcodes[other].mnemonic)
                i4_suggestion_consider(&suggestion, i4_opcodes[other].mnemonic);
        return suggestion.best ? i4_fail(error, "unknown instruction '%s'; did you mean %s?",
                                         suggestion.typed, suggestion.best)
                               : i4_fail(error, "unknown instruction '%s'", suggestion.typed);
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
        if (!i4_key_text(json_array_get(names, i), &lab->handouts[i].name, error))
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
        return i4_key_size(value, INFINITY, &bounds->max, error);
    json_object_foreach (value, key, bound)
        if (!i4_key_find(key, keys, I4_COUNT(keys), &which, error) ||
            !i4_key_size(bound, INFINITY, which ? &bounds->max : &bounds->min, error))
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
        if (!i4_key_find(name, i4_statistic_names, I4_STATISTICS, &which, error))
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
    OVER_BUDGET,
    FORBID,
    DEFINE,
    STARTER,
    CASES,
    MACHINE,
    NET, /* the keys after it are options of `illiac run` */
};

static const char *const lab_keys[] = {
    "version",   "reference", "inputs",  "outputs", "title",           "trials",   "seed",
    "tolerance", "max_steps", "budget",  "points",  "standard_macros", "handouts", "over_budget",
    "forbid",    "define",    "starter", "cases",   "machine",         "net",      "pes",
    "width",     "memory",    "banks",   "cost",    "encoding"};

static bool set_member(struct i4_lab *lab, size_t key, json_t *value, struct i4_error *error)
{
    switch (key) {
    case VERSION:
        return json_number_value(value) == I4_LAB_VERSION ||
               i4_fail(error, "this release reads version %d", I4_LAB_VERSION);
    case REFERENCE:
        return i4_key_text(value, &lab->reference, error);
    case INPUTS:
        return i4_lab_set_inputs(lab, value, error);
    case OUTPUTS:
        return i4_lab_set_outputs(lab, value, error);
    case TITLE:
        return i4_key_text(value, &lab->title, error);
    case TRIALS:
        return i4_key_count(value, json_array_size(json_object_get(lab->json, "cases")) == 0,
                            I4_MAX_TRIALS, &lab->trials, error);
    case SEED:
        return i4_key_count(value, 0, UINT64_MAX, &lab->seed, error);
    case TOLERANCE:
        lab->integer_tolerance = json_number_value(value);
        return i4_key_size(value, INFINITY, &lab->tolerance, error);
    case MAX_STEPS:
        return i4_key_count(value, 1, max_step_limit, &lab->max_steps, error);
    case BUDGET:
        return set_budget(lab, value, error);
    case POINTS:
        return i4_key_size(value, I4_MAX_POINTS, &lab->points, error);
    case STANDARD_MACROS:
        lab->forbids_standard_macros = json_is_false(value);
        return json_is_boolean(value) || i4_fail(error, "true or false is needed");
    case HANDOUTS:
        return set_handouts(lab, value, error);
    case OVER_BUDGET:
        return i4_key_size(value, 1, &lab->over_budget, error);
    case FORBID:
        return set_forbidden(lab, value, error);
    case DEFINE:
        return set_defines(lab, value, error);
    case STARTER:
        return i4_key_text(value, &lab->starter, error);
    case CASES:
        return (json_is_array(value) && json_array_size(value) <= I4_MAX_CASES) ||
               i4_fail(error, "a list of at most %d cases is needed, such as [{\"pes\": 16}]",
                       I4_MAX_CASES);
    case MACHINE:
        return i4_key_text(value, &lab->machine, error);
    case NET:
        return i4_key_text(value, &lab->network, error);
    default:
        return set_option(lab, lab_keys[key], value, error);
    }
}

static bool set_members(struct i4_lab *lab, struct i4_error *error)
{
    lab->trials = DEFAULT_TRIALS;
    lab->seed = 1;
    lab->tolerance = default_tolerance;
    lab->points = 1;
    for (size_t i = 0; i < I4_STATISTICS; i++)
        lab->budget[i].max = INFINITY;
    if (!json_is_object(lab->json))
        return i4_fail(error, "a lab file holds one JSON object");
    for (size_t key = 0; key < I4_COUNT(lab_keys); key++) {
        json_t *value = json_object_get(lab->json, lab_keys[key]);
        if (value && !set_member(lab, key, value, error)) {
            i4_error_prefix(error, "\"%s\"", lab_keys[key]);
            return false;
        }
    }
    if (!i4_keys_check(lab->json, lab_keys, I4_COUNT(lab_keys), error) ||
        (lab->encoding && !i4_setup_set(&lab->setup, "encoding", lab->encoding, error)))
        return false;
    if (!lab->reference)
        return i4_fail(error, "\"reference\" is missing; it names the model solution");
    return lab->place_count > lab->input_count ||
           i4_fail(error, "\"outputs\" is missing; it lists the places to compare");
}

/* A case's inputs, constants and budget are added to the lab's; its other keys replace them. */
static json_t *lay_over(json_t *whole, json_t *changes)
{
    const char *key = NULL;
    json_t *change = NULL;
    json_t *merged = json_copy(whole);
    int failed =
        json_object_del(merged, "cases") | json_object_set_new(merged, "trials", json_integer(1));
    json_object_foreach (changes, key, change) {
        json_t *old = json_object_get(whole, key);
        const bool adds = json_is_object(old) && json_is_object(change);
        json_t *value = adds ? json_copy(old) : json_incref(change);
        failed |= adds ? json_object_update(value, change) : 0;
        failed |= json_object_set_new(merged, key, value);
    }
    if (!failed)
        return merged;
    json_decref(merged);
    return NULL;
}

static bool read_case(struct i4_lab *part, json_t *whole, json_t *changes, struct i4_error *error)
{
    static const char *const keys[] = {"inputs", "pes", "width", "net", "define", "budget"};
    if (!json_is_object(changes))
        return i4_fail(error, "an object is needed, such as {\"pes\": 16}");
    if (!i4_keys_check(changes, keys, I4_COUNT(keys), error))
        return false;
    part->json = lay_over(whole, changes);
    return part->json ? set_members(part, error) : i4_fail_memory(error);
}

/* Without random trials, the first case takes the place of the lab itself. */
static bool read_cases(struct i4_lab *lab, struct i4_error *error)
{
    const struct i4_lab empty = {.path = lab->path, .encoding = lab->encoding};
    const json_t *cases = json_object_get(lab->json, "cases");
    if (json_array_size(cases) == 0)
        return true;
    json_t *whole = json_incref(lab->json);
    const size_t first = lab->trials == 0;
    bool good = true;
    if (first) {
        i4_lab_free(lab);
        *lab = empty;
    }
    lab->cases = calloc(json_array_size(cases), sizeof *lab->cases);
    for (size_t i = 0; good && lab->cases && i < json_array_size(cases); i++) {
        if (i >= first)
            lab->cases[lab->case_count++] = empty;
        good = read_case(i < first ? lab : &lab->cases[i - first], whole, json_array_get(cases, i),
                         error);
        if (!good)
            i4_error_prefix(error, "case %zu", i + 1);
    }
    json_decref(whole);
    return lab->cases ? good : i4_fail_memory(error);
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
    const bool is_utf8 = i4_utf8_is_valid(contents->bytes, contents->length);
    lab->path = path;
    if (i4_text_decode(contents, is_utf8 ? NULL : lab->encoding, error) &&
        load_json(lab, contents, diagnostics, error) && set_members(lab, error) &&
        read_cases(lab, error))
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
    for (size_t i = 0; i < lab->place_count; i++)
        free(lab->places[i].is_compared);
    for (size_t i = 0; i < lab->case_count; i++)
        i4_lab_free(&lab->cases[i]);
    i4_text_free(&lab->reference_bytes);
    free(lab->cases);
    free(lab->words);
    free(lab->stats);
    free(lab->paths.items);
    free(lab->files.items);
    *lab = (struct i4_lab){0};
}
