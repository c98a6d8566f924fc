/* From a lab file to its trials: the inputs, and the reference's results on them. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/random.h"
#include "data/table.h"
#include "grade/trial.h"

/* What a submission may use is the greater of a floor and a multiple of what the reference does.
 * They are counts, so that no mark depends on the host. */
enum {
    MIN_STEPS = 100000,
    MIN_STEPS_PES = 64, /* a larger array gets fewer */
    STEPS_MULTIPLE = 100,
    MIN_STATEMENTS = 100000,
    MIN_BYTES = 64 << 20,
    MIN_FILE_BYTES = 1 << 20,
    SIZE_MULTIPLE = 8,
};

struct preparation {
    struct i4_lab *lab;
    struct i4_diagnostics *diagnostics;
    struct i4_error *error;
    struct i4_text path;
    bool out_of_memory;
    struct i4_program *program;
    struct i4_machine *machine;
    struct i4_binding binding;
    struct i4_table tables[I4_MAX_LAB_PLACES];
    uint64_t steps; /* the most that the reference took */
    uint64_t bytes; /* likewise */
    bool is_over_budget;
};

static bool keep_secret(void *context, const char *path)
{
    struct preparation *work = context;
    work->out_of_memory |= !i4_file_ids_add(&work->lab->files, path);
    return true;
}

/* It lasts until the next call. */
static const char *beside_lab(struct preparation *work, const char *name)
{
    i4_text_truncate(&work->path, 0);
    i4_path_add_beside(&work->path, work->lab->path, name);
    work->out_of_memory |= work->path.failed;
    return i4_text_string(&work->path);
}

static bool set_machine(struct preparation *work)
{
    const char *machine = work->lab->machine;
    if (i4_path_has_suffix(machine, ".json") || strchr(machine, '/')) {
        machine = beside_lab(work, machine);
        keep_secret(work, machine);
    }
    return i4_setup_set(&work->lab->setup, "machine", machine, work->error);
}

static bool read_handouts(struct preparation *work)
{
    struct i4_lab *lab = work->lab;
    for (size_t i = 0; i < lab->handout_count; i++) {
        const char *path = beside_lab(work, lab->handouts[i].name);
        keep_secret(work, path);
        if (!i4_file_read(path, I4_MAX_LAB_BYTES, "a handout", &lab->handouts[i].contents,
                          work->error))
            return false;
    }
    return true;
}

static bool assemble_reference(struct preparation *work)
{
    struct i4_lab *lab = work->lab;
    keep_secret(work, beside_lab(work, lab->reference));
    keep_secret(work, lab->path);
    if (lab->machine && !set_machine(work))
        return false;
    const char *path = beside_lab(work, lab->reference);
    struct i4_setup setup = lab->setup;
    setup.assembler.may_include = keep_secret;
    setup.assembler.include_context = work;
    work->program = i4_setup_program(&setup, path, work->diagnostics, work->error);
    if (!work->program)
        return false;
    /* Options outrank all that a source or an image says about the machine. */
    lab->config = work->program->config;
    i4_settings_from_config(&lab->setup.assembler.layers.of[I4_LAYER_OPTIONS], &lab->config);
    return true;
}

/* A file for A+1 may run on to the end of A. */
static bool read_input(struct preparation *work, const char *name, struct i4_place *place,
                       struct i4_table *table)
{
    const size_t unit = i4_place_is_spread(place) ? work->lab->config.pes : 1;
    const char *path = beside_lab(work, name);
    keep_secret(work, path);
    *table = (struct i4_table){.type = place->type, .row_words = unit, .room = place->room};
    if (!i4_table_read(path, NULL, table, work->diagnostics, work->error) ||
        !i4_place_fill(work->machine, place, table->words, table->count, work->error))
        return false;
    place->words = I4_MAX(place->words, (table->count + unit - 1) / unit * unit);
    if (table->count < place->words)
        i4_diagnostics_add(work->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){.file = path},
                           "%zu %s only a part of the %zu words; the rest are zeros", table->count,
                           table->count == 1 ? "value fills" : "values fill", place->words);
    return true;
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

static bool check_range(struct preparation *work, const struct i4_lab_place *input)
{
    static const char *const keys[] = {"min", "max"};
    for (size_t i = 0; i < 2 && is_whole(input); i++) {
        const double real = json_real_value(json_object_get(input->input, keys[i]));
        if (real != floor(real) || fabs(real) >= 0x1p63)
            return i4_fail(work->error, "\"%s\" must be a whole number of 64 bits here", keys[i]);
        const uint64_t word = (uint64_t)whole_bound(input, keys[i]);
        if (!i4_place_fill(work->machine, &input->place, &word, 1, work->error))
            return false;
    }
    return true;
}

static bool find_place(struct preparation *work, size_t index)
{
    struct i4_lab_place *place = &work->lab->places[index];
    const char *file = json_string_value(json_object_get(place->input, "file"));
    if (!i4_place_parse(work->machine, place->text, &place->place, work->error))
        return false;
    if (place->place.words == 0)
        return i4_fail(work->error, "%s has no words in the reference", place->text);
    if (!file)
        place->place.room = place->place.words;
    if (!place->input || (file ? read_input(work, file, &place->place, &work->tables[index])
                               : check_range(work, place)))
        return true;
    i4_error_prefix(work->error, "%s", place->text);
    return false;
}

static bool find_places(struct preparation *work)
{
    struct i4_lab *lab = work->lab;
    work->machine = i4_trial_machine(lab, work->program, work->error);
    if (!work->machine)
        return false;
    for (size_t i = 0; i < lab->place_count; i++) {
        if (!find_place(work, i))
            return false;
        work->binding.places[i] = lab->places[i].place;
        lab->places[i].offset = lab->trial_words;
        lab->trial_words += lab->places[i].place.words;
    }
    if (lab->trial_words > I4_MAX_LAB_WORDS / lab->trials)
        return i4_fail(work->error,
                       "%" PRIu64 " trials of %zu words are too much: the limit is %d words in all",
                       lab->trials, lab->trial_words, I4_MAX_LAB_WORDS);
    lab->words = calloc(lab->trials * lab->trial_words + 1, sizeof *lab->words);
    return lab->words || i4_fail_memory(work->error);
}

/* Marks depend on this, so it never changes; docs/teaching.md states it. */
static void draw(const struct i4_lab_place *input, struct i4_random *random, uint64_t *words)
{
    if (!is_whole(input)) {
        const double min = json_number_value(json_object_get(input->input, "min"));
        const double max = json_number_value(json_object_get(input->input, "max"));
        for (size_t i = 0; i < input->place.words; i++)
            words[i] = i4_float_word(min + (max - min) * i4_random_unit(random));
        return;
    }
    const uint64_t min = (uint64_t)whole_bound(input, "min");
    const uint64_t span = (uint64_t)whole_bound(input, "max") - min + 1;
    for (size_t i = 0; i < input->place.words; i++) {
        const uint64_t bits = i4_random_next(random);
        words[i] = min + (span ? bits % span : bits);
        if (input->place.type == I4_TYPE_FLOAT)
            words[i] = i4_float_word((double)(int64_t)words[i]);
    }
}

static void make_inputs(const struct preparation *work)
{
    const struct i4_lab *lab = work->lab;
    struct i4_random random = {lab->seed};
    for (size_t trial = 0; trial < lab->trials; trial++) {
        for (size_t i = 0; i < lab->input_count; i++) {
            const struct i4_table *table = &work->tables[i];
            uint64_t *words = i4_trial_words(lab, trial, i);
            if (table->words)
                memcpy(words, table->words, table->count * sizeof *words);
            else
                draw(&lab->places[i], &random, words);
        }
    }
}

static bool judge_reference(struct preparation *work, size_t trial, enum i4_stop stop)
{
    const struct i4_stats stats = i4_machine_stats(work->machine);
    struct i4_text why = {0};
    if (stop == I4_STOP_INTERRUPTED)
        return i4_fail(work->error, "interrupted");
    if (work->machine->out_of_memory)
        return i4_fail_memory(work->error);
    if (stop != I4_STOP_HALT) {
        i4_trial_explain_stop(work->machine, stop, &why);
        i4_fail(work->error, "the reference fails trial %zu: %s", trial + 1, i4_text_string(&why));
    } else if (!work->is_over_budget && i4_trial_explain_budget(work->lab, &stats, &why)) {
        work->is_over_budget = true;
        i4_diagnostics_add(work->diagnostics, I4_SEVERITY_WARNING,
                           (struct i4_location){.file = work->lab->path},
                           "the reference itself would not pass: %s", i4_text_string(&why));
    }
    work->out_of_memory |= why.failed;
    i4_text_free(&why);
    return stop == I4_STOP_HALT;
}

static bool run_reference(struct preparation *work, size_t trial)
{
    const struct i4_lab *lab = work->lab;
    i4_machine_free(work->machine);
    work->machine = i4_trial_machine(lab, work->program, work->error);
    const uint64_t steps = lab->max_steps ? lab->max_steps : I4_DEFAULT_MAX_STEPS;
    if (!work->machine ||
        !judge_reference(work, trial,
                         i4_trial_run(lab, &work->binding, trial, work->machine, steps)))
        return false;
    for (size_t i = lab->input_count; i < lab->place_count; i++) {
        uint64_t *words = i4_trial_words(lab, trial, i);
        for (size_t at = 0; at < lab->places[i].place.words; at++)
            words[at] = i4_place_get(work->machine, &lab->places[i].place, at);
    }
    work->steps = I4_MAX(work->steps, work->machine->counters.steps);
    work->bytes = I4_MAX(work->bytes, work->machine->touched_bytes);
    return true;
}

static void set_limits(const struct preparation *work)
{
    struct i4_lab *lab = work->lab;
    const struct i4_program *program = work->program;
    const uint64_t least_steps =
        (uint64_t)MIN_STEPS * MIN_STEPS_PES / I4_MAX(MIN_STEPS_PES, lab->config.pes);
    /* The assembler allows data in proportion to statements, and a FILL is a word for each PE. */
    uint64_t statements = (uint64_t)program->length + lab->config.pes;
    uint64_t source_bytes = 0;
    for (uint32_t i = 0; i < program->segment_count; i++)
        statements += program->segments[i].count;
    for (uint32_t i = 0; i < program->source_count; i++)
        source_bytes += strlen(program->sources[i].text);
    for (size_t i = 0; i < lab->handout_count; i++)
        source_bytes += lab->handouts[i].contents.length;
    statements = I4_MAX(MIN_STATEMENTS, SIZE_MULTIPLE * statements);
    lab->setup.assembler.max_statements = (uint32_t)I4_MIN(statements, I4_MAX_STATEMENTS);
    lab->setup.max_bytes =
        I4_MAX(MIN_BYTES, SIZE_MULTIPLE * (work->bytes + program->shared_words * sizeof(uint64_t)));
    lab->max_file_bytes = I4_MAX(MIN_FILE_BYTES, SIZE_MULTIPLE * source_bytes);
    if (!lab->max_steps)
        lab->max_steps = I4_MAX(least_steps, STEPS_MULTIPLE * work->steps);
}

static bool check_budget(const struct i4_lab *lab, struct i4_error *error)
{
    for (size_t i = 0; i < I4_STATISTICS && lab->config.costs[I4_CLASS_HOP] == 0; i++)
        if (strcmp(i4_statistic_names[i], "route_steps") == 0 && isfinite(lab->budget[i].most))
            return i4_fail(error, "route_steps has a budget, but with hop=0 it is not counted");
    return true;
}

static bool run_trials(struct preparation *work)
{
    if (!check_budget(work->lab, work->error) || !find_places(work))
        return false;
    make_inputs(work);
    for (size_t trial = 0; trial < work->lab->trials; trial++)
        if (!run_reference(work, trial))
            return false;
    set_limits(work);
    return true;
}

bool i4_lab_prepare(struct i4_lab *lab, struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct preparation work = {.lab = lab, .diagnostics = diagnostics, .error = error};
    lab->setup.threads = 1; /* the submissions are what runs in parallel */
    const bool good = assemble_reference(&work) && read_handouts(&work) && run_trials(&work);
    if (!good)
        i4_error_prefix(error, "%s", lab->path);
    for (size_t i = 0; i < lab->input_count; i++)
        free(work.tables[i].words);
    i4_machine_free(work.machine);
    i4_program_free(work.program);
    i4_text_free(&work.path);
    return work.out_of_memory ? i4_fail_memory(error) : good;
}
