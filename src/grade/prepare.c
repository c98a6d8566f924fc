/* From a lab file to its trials: the inputs, and the reference's results on them. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/file.h"
#include "grade/compare.h"
#include "grade/inputs.h"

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

/* Of the whole lab. */
struct lab_progress {
    struct i4_lab *lab;
    struct i4_random random;
    size_t trials; /* done so far */
    size_t words;  /* likewise */
    bool is_over_budget;
    bool needs_work; /* a program that does nothing has failed a trial */
};

/* Of one part. */
struct preparation {
    struct lab_progress *whole;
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
};

/* No submission may include it, and no output may replace it. */
static void add_lab_file(struct preparation *work, const char *path)
{
    struct i4_lab *lab = work->whole->lab;
    const size_t before = lab->files.count;
    work->out_of_memory |= !i4_file_ids_add(&lab->files, path);
    if (lab->files.count == before)
        return;
    const char *copy = i4_arena_copy(&lab->setup.arena, path, strlen(path));
    if (copy && I4_RESERVE(lab->paths.items, lab->paths.capacity, lab->paths.count + 1))
        lab->paths.items[lab->paths.count++] = copy;
    else
        work->out_of_memory = true;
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
    if (i4_path_has_suffix(machine, ".json") || i4_path_name(machine) != machine) {
        machine = beside_lab(work, machine);
        add_lab_file(work, machine);
    }
    return i4_setup_set(&work->lab->setup, "machine", machine, work->error);
}

/* The path in "file:PATH" is looked for from the lab's folder, like the others. */
static bool set_network(struct preparation *work)
{
    const char *spec = work->lab->network;
    const char *file = strstr(spec, "file:");
    struct i4_text moved = {0};
    i4_text_append(&moved, spec, file ? (size_t)(file - spec) + strlen("file:") : strlen(spec));
    if (file) {
        i4_text_add(&moved, beside_lab(work, file + strlen("file:")));
        add_lab_file(work, i4_text_string(&work->path));
    }
    const bool good = moved.failed
                          ? i4_fail_memory(work->error)
                          : i4_setup_set(&work->lab->setup, "net", moved.bytes, work->error);
    i4_text_free(&moved);
    return good;
}

static bool read_handouts(struct preparation *work)
{
    struct i4_lab *lab = work->lab;
    for (size_t i = 0; i < lab->handout_count; i++) {
        const char *path = beside_lab(work, lab->handouts[i].name);
        add_lab_file(work, path);
        if (!i4_file_read(path, I4_MAX_LAB_BYTES, "a handout", &lab->handouts[i].contents,
                          work->error))
            return false;
    }
    return true;
}

/* Tells the assembler what `A: MATRIX` is to be. A file that cannot be read is reported later. */
static bool give_shape(struct preparation *work, const struct i4_lab_place *input)
{
    struct i4_setup *setup = &work->lab->setup;
    const char *file = json_string_value(json_object_get(input->input, "file"));
    struct i4_dimensions shape = i4_input_shape(input->input);
    struct i4_table table = {.room = I4_MAX_LAB_WORDS, .row_words = 1, .sizes_place = true};
    struct i4_diagnostics ignored = {0};
    struct i4_text text = {0};
    struct i4_dimensions stated = {0};
    struct i4_error error = {0};
    if (i4_place_parse_form(input->text, &stated, &table.type, &error) && file &&
        i4_table_read(beside_lab(work, file), setup->assembler.encoding, &table, &ignored, &error))
        shape = i4_table_shape(&table);
    i4_place_add_name(&text, input->text);
    i4_text_printf(&text, ":%" PRIu32 "x%" PRIu32, shape.rows, shape.columns);
    work->out_of_memory |= text.failed || error.kind == I4_ERROR_MEMORY;
    const bool good =
        i4_setup_set(setup, "shape",
                     shape.rows && !stated.rows ? i4_text_string(&text) : input->text, work->error);
    i4_text_free(&text);
    i4_diagnostics_free(&ignored);
    free(table.words);
    return good;
}

static bool assemble_reference(struct preparation *work)
{
    struct i4_lab *lab = work->lab;
    add_lab_file(work, beside_lab(work, lab->reference));
    add_lab_file(work, lab->path);
    if ((lab->machine && !set_machine(work)) || (lab->network && !set_network(work)))
        return false;
    for (size_t i = 0; i < lab->input_count; i++)
        if (!give_shape(work, &lab->places[i]))
            return false;
    const char *path = beside_lab(work, lab->reference);
    /* The cases would repeat the lab's warnings, so they assemble again only to report errors. */
    struct i4_diagnostics repeated = {0};
    if (lab != work->whole->lab)
        work->program = i4_setup_program(&lab->setup, path, &repeated, work->error);
    i4_diagnostics_free(&repeated);
    if (!work->program && (lab == work->whole->lab || work->error->kind == I4_ERROR_SOURCE))
        work->program = i4_setup_program(&lab->setup, path, work->diagnostics, work->error);
    if (!work->program)
        return false;
    for (uint32_t i = 1; i < work->program->source_count; i++)
        add_lab_file(work, work->program->sources[i].name);
    /* Options outrank all that a source or an image says about the machine. */
    lab->config = work->program->config;
    i4_settings_from_config(&lab->setup.assembler.layers.of[I4_LAYER_OPTIONS], &lab->config);
    return true;
}

/* Reads a file or a list of values. Those for A+1 may run on to the end of A. */
static bool read_input(struct preparation *work, struct i4_lab_place *input, struct i4_table *table)
{
    struct i4_place *place = &input->place;
    const size_t unit = i4_place_is_spread(place) ? work->lab->config.pes : 1;
    const char *file = json_string_value(json_object_get(input->input, "file"));
    const char *path = file ? beside_lab(work, file) : work->lab->path;
    add_lab_file(work, path);
    *table = (struct i4_table){.type = place->type, .row_words = unit, .room = place->room};
    if (!(file ? i4_table_read(path, work->lab->setup.assembler.encoding, table, work->diagnostics,
                               work->error)
               : i4_input_read_values(json_object_get(input->input, "values"), table,
                                      work->error)) ||
        !i4_place_accepts_shape(place, i4_table_shape(table), work->error) ||
        !i4_place_fill(work->machine, place, table->words, table->count, work->error))
        return false;
    if (place->shape.rows)
        return true;
    place->words = I4_MAX(place->words, (table->count + unit - 1) / unit * unit);
    if (table->count < place->words)
        i4_diagnostics_add(work->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){.file = path},
                           "%zu %s only a part of the %zu words of %s; the rest are zeros",
                           table->count, table->count == 1 ? "value fills" : "values fill",
                           place->words, input->text);
    return true;
}

/* -1 is the last PE, so that one list suits cases of several sizes. */
static bool choose_pes(struct preparation *work, struct i4_lab_place *output)
{
    const json_int_t pes = work->lab->config.pes;
    if (!i4_place_is_spread(&output->place))
        return i4_fail(work->error, "\"pes\" is only for a place that every PE has");
    output->is_compared = calloc((size_t)pes, sizeof *output->is_compared);
    if (!output->is_compared)
        return i4_fail_memory(work->error);
    for (size_t i = 0; i < json_array_size(output->pes); i++) {
        const json_int_t pe = json_integer_value(json_array_get(output->pes, i));
        if (pe < -pes || pe >= pes)
            return i4_fail(work->error, "there is no PE %lld among %lld", (long long)pe,
                           (long long)pes);
        output->is_compared[pe < 0 ? pe + pes : pe] = true;
    }
    return true;
}

static bool find_place(struct preparation *work, size_t index)
{
    struct i4_lab_place *place = &work->lab->places[index];
    const bool is_fixed = place->input && !json_object_get(place->input, "min");
    if (!i4_place_parse(work->machine, place->text, &place->place, work->error))
        return false;
    if (place->place.words == 0)
        return i4_fail(work->error, "%s has no words in the reference", place->text);
    if (!is_fixed)
        place->place.room = place->place.words;
    if (is_fixed       ? read_input(work, place, &work->tables[index])
        : place->input ? i4_input_check_range(place, work->machine, work->error)
                       : !place->pes || choose_pes(work, place))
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
    if (lab->trial_words > (I4_MAX_LAB_WORDS - work->whole->words) / lab->trials)
        return i4_fail(work->error,
                       "%" PRIu64 " trials of %zu words are too much: the limit is %d words in all",
                       lab->trials, lab->trial_words, I4_MAX_LAB_WORDS);
    work->whole->words += (size_t)lab->trials * lab->trial_words;
    lab->words = calloc((size_t)lab->trials * lab->trial_words + 1, sizeof *lab->words);
    lab->stats = calloc((size_t)lab->trials, sizeof *lab->stats);
    return (lab->words && lab->stats) || i4_fail_memory(work->error);
}

static void make_inputs(const struct preparation *work)
{
    const struct i4_lab *lab = work->lab;
    for (size_t trial = 0; trial < lab->trials; trial++) {
        for (size_t i = 0; i < lab->input_count; i++) {
            const struct i4_table *table = &work->tables[i];
            uint64_t *words = i4_trial_words(lab, trial, i);
            if (table->words)
                memcpy(words, table->words, table->count * sizeof *words);
            else
                i4_input_draw(&lab->places[i], lab->config.pes, &work->whole->random, words);
        }
    }
}

static bool judge_reference(struct preparation *work, size_t trial, enum i4_stop stop)
{
    const struct i4_stats stats = i4_machine_stats(work->machine);
    const size_t number = ++work->whole->trials;
    work->lab->stats[trial] = stats;
    struct i4_text why = {0};
    if (stop == I4_STOP_INTERRUPTED) {
        i4_error_set(work->error, I4_ERROR_INTERRUPTED, "interrupted");
        return false;
    }
    if (work->machine->out_of_memory)
        return i4_fail_memory(work->error);
    if (stop != I4_STOP_HALT) {
        i4_trial_explain_stop(work->machine, stop, &why);
        i4_fail(work->error, "the reference fails trial %zu: %s", number, i4_text_string(&why));
    } else if (!work->whole->is_over_budget && i4_trial_explain_budget(work->lab, &stats, &why)) {
        work->whole->is_over_budget = true;
        i4_diagnostics_add(
            work->diagnostics, I4_SEVERITY_WARNING, (struct i4_location){.file = work->lab->path},
            "the reference itself would not pass trial %zu: %s", number, i4_text_string(&why));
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
    const uint64_t min_steps =
        (uint64_t)MIN_STEPS * MIN_STEPS_PES / I4_MAX(MIN_STEPS_PES, lab->config.pes);
    /* The assembler allows data in proportion to statements, and a FILL is a word for each PE. */
    uint64_t statements = (uint64_t)program->length + lab->config.pes;
    uint64_t source_bytes = 0;
    for (uint32_t i = 0; i < program->segment_count; i++)
        statements += program->segments[i].count;
    for (uint32_t i = 0; i < program->source_count; i++)
        source_bytes += strlen(program->sources[i].text);
    for (size_t i = 0; i < lab->handout_count; i++)
        source_bytes += work->whole->lab->handouts[i].contents.length;
    statements = I4_MAX(MIN_STATEMENTS, SIZE_MULTIPLE * statements);
    lab->setup.assembler.max_statements = (uint32_t)I4_MIN(statements, I4_MAX_STATEMENTS);
    lab->setup.max_bytes =
        I4_MAX(MIN_BYTES, SIZE_MULTIPLE * (work->bytes + program->shared_words * sizeof(uint64_t)));
    lab->max_file_bytes = I4_MAX(MIN_FILE_BYTES, SIZE_MULTIPLE * source_bytes);
    if (!lab->max_steps)
        lab->max_steps = I4_MAX(min_steps, STEPS_MULTIPLE * work->steps);
}

static bool check_budget(const struct i4_lab *lab, struct i4_error *error)
{
    for (size_t i = 0; i < I4_STATISTICS && lab->config.costs[I4_CLASS_HOP] == 0; i++)
        if (strcmp(i4_statistic_names[i], "route_steps") == 0 && isfinite(lab->budget[i].max))
            return i4_fail(error, "route_steps has a budget, but with hop=0 it is not counted");
    return true;
}

/* Stands in for an empty program: the reference's names without its data, before the first step. */
static bool try_doing_nothing(struct preparation *work, size_t trial)
{
    struct i4_program empty = *work->program;
    struct i4_mismatch mismatch;
    struct i4_text why = {0};
    empty.segment_count = 0;
    struct i4_machine *machine = i4_machine_new(&empty, &empty.config, work->error);
    if (!machine)
        return false;
    const struct i4_stats stats = i4_machine_stats(machine);
    i4_trial_load(work->lab, &work->binding, trial, machine);
    work->whole->needs_work =
        !i4_compare_outputs(work->lab, &work->binding, trial, machine, &mismatch) ||
        i4_trial_explain_budget(work->lab, &stats, &why);
    i4_text_free(&why);
    i4_machine_free(machine);
    return true;
}

static bool run_trials(struct preparation *work)
{
    if (!check_budget(work->lab, work->error) || !find_places(work))
        return false;
    make_inputs(work);
    for (size_t trial = 0; trial < work->lab->trials; trial++)
        if (!run_reference(work, trial) ||
            (!work->whole->needs_work && !try_doing_nothing(work, trial)))
            return false;
    set_limits(work);
    return true;
}

static bool start_lab(struct preparation *work)
{
    struct i4_error breach;
    if (!i4_trial_check_rules(work->lab, work->program, &breach))
        i4_diagnostics_add(work->diagnostics, I4_SEVERITY_WARNING,
                           (struct i4_location){.file = work->lab->path},
                           "the reference itself would not pass: %s", breach.message);
    if (!i4_file_read(beside_lab(work, work->lab->reference), I4_MAX_LAB_BYTES, "a reference",
                      &work->lab->reference_bytes, &breach)) {
        work->out_of_memory |= breach.kind == I4_ERROR_MEMORY;
        i4_text_free(&work->lab->reference_bytes);
    }
    return read_handouts(work);
}

static bool prepare_part(struct lab_progress *whole, struct i4_lab *part,
                         struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct preparation work = {
        .whole = whole, .lab = part, .diagnostics = diagnostics, .error = error};
    const size_t number = whole->trials + 1;
    part->setup.threads = 1; /* the submissions are what runs in parallel */
    const bool good =
        assemble_reference(&work) && (part != whole->lab || start_lab(&work)) && run_trials(&work);
    if (!good && part != whole->lab && whole->trials < number)
        i4_error_prefix(error, "the case of trial %zu", number);
    for (size_t i = 0; i < part->input_count; i++)
        free(work.tables[i].words);
    i4_machine_free(work.machine);
    i4_program_free(work.program);
    i4_text_free(&work.path);
    return work.out_of_memory ? i4_fail_memory(error) : good;
}

bool i4_lab_prepare(struct i4_lab *lab, struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct lab_progress whole = {.lab = lab, .random = {lab->seed}};
    bool good = prepare_part(&whole, lab, diagnostics, error);
    for (size_t i = 0; good && i < lab->case_count; i++)
        good = prepare_part(&whole, &lab->cases[i], diagnostics, error);
    if (!good && error->kind != I4_ERROR_MEMORY)
        i4_error_prefix(error, "%s", lab->path);
    if (good && !whole.needs_work)
        i4_diagnostics_add(diagnostics, I4_SEVERITY_WARNING,
                           (struct i4_location){.file = lab->path},
                           "a program which does nothing would pass: every output is zero, or the "
                           "same as an input");
    return good;
}
