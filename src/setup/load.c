/* From a program to a machine with its engine and its data. */
#include <inttypes.h>
#include <stdlib.h>

#include "data/place.h"
#include "data/table.h"
#include "engine/engine.h"
#include "host/memory.h"
#include "host/system.h"
#include "machine/router.h"
#include "setup/shapes.h"

void i4_setup_explain_memory(const struct i4_machine *machine, struct i4_error *error)
{
    if (machine->touched_bytes > machine->max_bytes)
        i4_fail(error,
                "the rows written take %" PRIu64 " bytes, which passes the limit of %" PRIu64
                "; raise --max-memory",
                machine->touched_bytes, machine->max_bytes);
    else
        i4_fail_memory(error);
}

static void note_short_file(const struct i4_machine *machine, const char *name,
                            const struct i4_place *place, const char *path, size_t count,
                            struct i4_diagnostics *diagnostics)
{
    const size_t pes = machine->config.pes;
    const struct i4_location location = {.file = path};
    if (i4_place_is_spread(place) && count % pes != 0)
        i4_diagnostics_add(
            diagnostics, I4_SEVERITY_NOTE, location,
            "with %zu value%s, the last row of %s is short of %zu PEs; it is padded with zeros",
            count, i4_plural(count), name, pes);
    else if (count < place->words)
        i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE, location,
                           "%zu %s only a part of %s, which holds %zu", count,
                           count == 1 ? "value fills" : "values fill", name, place->words);
}

struct replaced_rows {
    struct i4_machine *machine;
    const struct i4_place *place;
    uint64_t *kept; /* the first word that has not been released */
};

/* Releases the old contents of the rows while their replacement is read, to save memory. */
static void discard_replaced(void *context, size_t count)
{
    struct replaced_rows *rows = context;
    const size_t pes = rows->machine->config.pes;
    const size_t words = I4_MIN(count, rows->place->room);
    uint64_t *end = i4_machine_row(rows->machine, rows->place->address + words / pes) + words % pes;
    i4_pages_discard(rows->kept, (size_t)(end - rows->kept) * sizeof *end);
    rows->kept = end;
}

/* Copies the table a piece at a time and releases each piece, so that it is never held twice. */
static bool move_table(struct i4_machine *machine, struct i4_place place, struct i4_table *table,
                       struct i4_error *error)
{
    enum { MIN_PIECE = 1 << 17 };
    if (place.kind != I4_PLACE_ROWS && place.kind != I4_PLACE_SHARED)
        return i4_place_fill(machine, &place, table->words, table->count, error);
    const uint32_t addresses = (uint32_t)((MIN_PIECE + table->row_words - 1) / table->row_words);
    const size_t piece = addresses * table->row_words;
    for (size_t done = 0; done < table->count; done += piece, place.address += addresses) {
        const size_t count = I4_MIN(piece, table->count - done);
        if (!i4_place_fill(machine, &place, table->words + done, count, error))
            return false;
        i4_pages_discard(table->words + done, count * sizeof *table->words);
    }
    return true;
}

static bool read_table(const struct i4_setup *setup, struct i4_machine *machine,
                       const struct i4_place *place, const char *path, struct i4_table *table,
                       struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct replaced_rows replaced = {.machine = machine, .place = place};
    if (place->kind == I4_PLACE_ROWS) {
        replaced.kept = i4_machine_row(machine, place->address);
        table->progress = discard_replaced;
        table->context = &replaced;
    }
    const bool good = i4_table_read(path, setup->assembler.encoding, table, diagnostics, error);
    table->progress = NULL;
    table->context = NULL;
    i4_pages_trim();
    return good;
}

static bool check_size(const struct i4_machine *machine, const char *name,
                       const struct i4_place *place, const char *path, struct i4_dimensions shape,
                       struct i4_error *error)
{
    if (!i4_place_accepts_shape(place, shape, error)) {
        i4_error_prefix(error, "cannot load %s into %s", path, name);
        return false;
    }
    return i4_dimensions_count(shape) <= place->room ||
           i4_fail(error,
                   "%s has %" PRIu64 " values, but %s has room for %zu on %" PRIu32
                   " PEs; change --pes, or declare it with MATRIX: " I4_ANY_SIZE_HINT,
                   path, i4_dimensions_count(shape), name, place->room, machine->config.pes);
}

/* NAME:ROWS may be longer than the name. */
static void warn_of_overrun(const struct i4_machine *machine, const char *name,
                            const struct i4_place *place, const char *path, size_t count,
                            struct i4_diagnostics *diagnostics)
{
    const struct i4_program *program = machine->program;
    const struct i4_symbol *owner = place->kind == I4_PLACE_ROWS
                                        ? i4_program_name_at(program, I4_SPACE_ROWS, place->address)
                                        : NULL;
    const uint32_t end = owner ? owner->address + owner->size : 0;
    const struct i4_symbol *next = owner ? i4_program_name_at(program, I4_SPACE_ROWS, end) : NULL;
    if (next && count > (uint64_t)(end - place->address) * machine->config.pes)
        i4_diagnostics_add(diagnostics, I4_SEVERITY_WARNING, (struct i4_location){.file = path},
                           "%s runs past the %" PRIu32 " row%s of %s, and overwrites %s", name,
                           owner->size, i4_plural(owner->size), owner->name, next->name);
}

/* Sets *filled to the table's shape if it fills its place exactly. */
static bool load(const struct i4_setup *setup, struct i4_machine *machine, size_t index,
                 struct i4_dimensions *filled, struct i4_diagnostics *diagnostics,
                 struct i4_error *error)
{
    const char *name = setup->load_places.items[index];
    const char *path = setup->load_files.items[index];
    struct i4_place place;
    if (!i4_place_parse(machine, name, &place, error))
        return false;
    const struct i4_preload *preload =
        i4_preloads_find(machine->program->preloads, path, place.type);
    struct i4_table table = {.type = place.type,
                             .row_words = i4_place_is_spread(&place) ? machine->config.pes : 1,
                             .room = place.room};
    bool good = preload || read_table(setup, machine, &place, path, &table, diagnostics, error);
    const struct i4_dimensions shape = preload ? preload->shape : i4_table_shape(&table);
    const size_t count = (size_t)i4_dimensions_count(shape);
    good = good && check_size(machine, name, &place, path, shape, error);
    if (good && !(preload ? i4_place_fill(machine, &place, preload->words, count, error)
                          : move_table(machine, place, &table, error))) {
        i4_error_prefix(error, "%s", path);
        good = false;
    }
    if (good && !place.shape.rows) {
        note_short_file(machine, name, &place, path, count, diagnostics);
        warn_of_overrun(machine, name, &place, path, count, diagnostics);
    }
    const uint32_t white = preload ? preload->white : table.white;
    machine->loaded_white = I4_MAX(machine->loaded_white, white);
    *filled = count == place.words ? shape : (struct i4_dimensions){0};
    free(table.words);
    return good;
}

static bool load_all(const struct i4_setup *setup, struct i4_machine *machine,
                     struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    bool agree = setup->assembler.layers.of[I4_LAYER_OPTIONS].width == 0;
    struct i4_dimensions previous = {0};
    for (size_t i = 0; i < setup->load_files.count; i++) {
        struct i4_dimensions filled;
        if (!load(setup, machine, i, &filled, diagnostics, error))
            return false;
        agree &= i == 0 || i4_dimensions_equal(filled, previous);
        previous = filled;
    }
    if (agree && previous.rows > 1 && previous.columns > 1)
        machine->loaded_shape = previous;
    return true;
}

static bool prepare(const struct i4_setup *setup, struct i4_machine *machine,
                    struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    machine->max_bytes = setup->max_bytes ? setup->max_bytes : i4_host_memory() / 2;
    i4_network_add_notes(i4_router_network(machine->router), diagnostics);
    if ((setup->load_trial && !setup->load_trial(setup->trial_context, machine, error)) ||
        !load_all(setup, machine, diagnostics, error))
        return false;
    if (machine->touched_bytes > machine->max_bytes) {
        i4_setup_explain_memory(machine, error);
        return false;
    }
    if (diagnostics->failed)
        return i4_fail_memory(error);
    const struct i4_engine_choice choice = {.threads = setup->threads, .path = setup->vector};
    return setup->plain || i4_engine_attach(machine, choice, error);
}

static struct i4_machine *prepared(const struct i4_setup *setup, struct i4_machine *machine,
                                   struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    if (machine && !prepare(setup, machine, diagnostics, error)) {
        i4_machine_free(machine);
        return NULL;
    }
    return machine;
}

struct i4_machine *i4_setup_machine(const struct i4_setup *setup, const struct i4_program *program,
                                    struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    return prepared(setup, i4_machine_new(program, &program->config, error), diagnostics, error);
}

struct i4_machine *i4_setup_last_machine(const struct i4_setup *setup, struct i4_program *program,
                                         struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct i4_machine *machine =
        prepared(setup, i4_machine_new_taking_data(program, error), diagnostics, error);
    i4_preloads_free(program->preloads);
    program->preloads = NULL;
    return machine;
}
