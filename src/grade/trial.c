#include "grade/trial.h"

#include <inttypes.h>

#include "asm/reference.h"
#include "base/scope.h"

struct i4_machine *i4_trial_machine(const struct i4_lab *lab, const struct i4_program *program,
                                    struct i4_error *error)
{
    struct i4_diagnostics none = {0}; /* they come only from --load */
    struct i4_machine *machine = i4_setup_machine(&lab->setup, program, &none, error);
    i4_diagnostics_free(&none);
    if (!machine)
        return NULL;
    machine->mute = true;
    machine->interrupt = i4_catch_interrupt();
    return machine;
}

/* In rows or shared words; a register is one. */
static size_t extent_of(const struct i4_place *place, size_t pes)
{
    return place->kind == I4_PLACE_ROWS     ? (place->words + pes - 1) / pes
           : place->kind == I4_PLACE_SHARED ? place->words
                                            : 1;
}

/* A name that the source left undefined has all of its share of the free rows. */
static size_t words_available(const struct i4_machine *machine, const struct i4_place *place)
{
    const struct i4_symbol *owner =
        place->kind == I4_PLACE_ROWS
            ? i4_program_name_at(machine->program, I4_SPACE_ROWS, place->address)
            : NULL;
    const size_t stated = I4_MAX(place->room, place->words);
    if (!owner || !owner->implicit || stated == 0)
        return stated;
    const size_t share =
        (size_t)(owner->address + owner->size - place->address) * machine->config.pes;
    return I4_MAX(share, stated);
}

static bool bind_place(const struct i4_lab_place *wanted, const struct i4_machine *machine,
                       struct i4_place *place, struct i4_error *error)
{
    const size_t pes = machine->config.pes;
    const bool is_shared = wanted->place.kind == I4_PLACE_SHARED;
    if (!i4_place_parse(machine, wanted->text, place, error)) {
        i4_error_prefix(error, "the lab's %s", wanted->input ? "input" : "output");
        return false;
    }
    if (place->kind != wanted->place.kind)
        return i4_fail(error, "the lab needs %s in %s", wanted->text,
                       is_shared ? "shared memory; declare it with SHARED"
                                 : "the PEs' memory; declare it with BLK");
    place->words = words_available(machine, place);
    const size_t declared = extent_of(place, pes);
    if (place->words < wanted->place.words && (place->shape.rows || wanted->place.shape.rows))
        return i4_fail(error, "%s has room for %zu values, but the lab needs %zu", wanted->text,
                       place->words, wanted->place.words);
    if (place->words < wanted->place.words)
        return i4_fail(error, "%s has %zu %s%s, but the lab needs %zu", wanted->text, declared,
                       is_shared ? "word" : "row", i4_plural(declared),
                       extent_of(&wanted->place, pes));
    place->words = wanted->place.words;
    place->type = wanted->place.type;
    place->shape = wanted->place.shape;
    return true;
}

static bool overlap(const struct i4_place *a, const struct i4_place *b, size_t pes)
{
    return a->kind == b->kind && a->address < b->address + extent_of(b, pes) &&
           b->address < a->address + extent_of(a, pes);
}

bool i4_trial_bind(const struct i4_lab *lab, const struct i4_machine *machine,
                   struct i4_binding *binding, struct i4_error *error)
{
    for (size_t i = 0; i < lab->place_count; i++) {
        const struct i4_place *own = binding->places;
        if (!bind_place(&lab->places[i], machine, &binding->places[i], error))
            return false;
        for (size_t j = 0; j < i; j++)
            if (overlap(&own[i], &own[j], machine->config.pes) &&
                own[i].address - own[j].address !=
                    lab->places[i].place.address - lab->places[j].place.address)
                return i4_fail(error, "%s and %s overlap; give each its own memory",
                               lab->places[j].text, lab->places[i].text);
    }
    return true;
}

static bool check_macros(const struct i4_program *program, struct i4_error *error)
{
    for (uint32_t i = 0; i < program->source_count; i++) {
        const struct i4_source *source = &program->sources[i];
        /* Only the first line is compared, since an image may hold an older release's text. */
        for (const struct i4_builtin *file = NULL; (file = i4_standard_file_next(file));)
            if (strcmp(source->name, file->path) == 0 &&
                strncmp(file->text, source->text, strcspn(file->text, "\n")) == 0)
                return i4_fail(
                    error, "it includes %s, but this lab is to be done without the standard macros",
                    i4_standard_file_name(file));
    }
    return true;
}

bool i4_trial_check_rules(const struct i4_lab *lab, const struct i4_program *program,
                          struct i4_error *error)
{
    for (uint32_t pc = 0; pc < program->length; pc++)
        if (lab->forbids[program->code[pc].opcode])
            return i4_fail(error, "line %" PRIu32 ": this lab forbids %s",
                           program->origins[pc].outer_line,
                           i4_opcodes[program->code[pc].opcode].mnemonic);
    return !lab->forbids_standard_macros || check_macros(program, error);
}

void i4_trial_load(const struct i4_lab *lab, const struct i4_binding *binding, size_t trial,
                   struct i4_machine *machine)
{
    for (size_t i = 0; i < lab->input_count; i++) {
        const uint64_t *words = i4_trial_words(lab, trial, i);
        for (size_t at = 0; at < binding->places[i].words; at++)
            i4_place_set(machine, &binding->places[i], at, words[at]);
    }
}

enum i4_stop i4_trial_run(const struct i4_lab *lab, const struct i4_binding *binding, size_t trial,
                          struct i4_machine *machine, uint64_t steps)
{
    i4_trial_load(lab, binding, trial, machine);
    return i4_machine_run(machine, steps);
}

void i4_trial_explain_stop(const struct i4_machine *machine, enum i4_stop stop, struct i4_text *out)
{
    const struct i4_program *program = machine->program;
    if (stop == I4_STOP_MEMORY) {
        i4_text_printf(out, "it wrote more than the %" PRIu64 " MB of memory allowed",
                       machine->max_bytes >> 20);
        return;
    }
    const uint32_t line = program->origins[machine->control.pc].outer_line;
    if (stop == I4_STOP_FAULT)
        i4_text_printf(out, "%s fault at line %" PRIu32 ": %s", i4_fault_name(machine->fault.kind),
                       line, machine->fault.message);
    else
        i4_text_printf(out, "still running after %" PRIu64 " steps, at line %" PRIu32,
                       machine->counters.steps, line);
}

bool i4_trial_explain_budget(const struct i4_lab *lab, const struct i4_stats *stats,
                             struct i4_text *out)
{
    bool is_outside = false;
    for (size_t i = 0; i < I4_STATISTICS; i++) {
        const struct i4_bounds *bounds = &lab->budget[i];
        const double value = i4_statistic(stats, i);
        const bool is_over = value > bounds->max;
        if (!is_over && value >= bounds->min)
            continue;
        i4_text_printf(out, "%s%s = %.12g, %s %.12g", is_outside ? "; " : "", i4_statistic_names[i],
                       value, is_over ? "over the budget of" : "under the minimum of",
                       is_over ? bounds->max : bounds->min);
        is_outside = true;
    }
    return is_outside;
}
