/* From a program to a machine with its engine and its data. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/host.h"
#include "base/pages.h"
#include "data/place.h"
#include "data/table.h"
#include "engine/engine.h"
#include "setup/setup.h"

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
    uint64_t *kept; /* the first word that has not been let go */
};

/* What the rows held before is let go as its replacement is read, lest both be held. */
static void discard_replaced(void *context, size_t count)
{
    struct replaced_rows *rows = context;
    const size_t pes = rows->machine->config.pes;
    const size_t words = I4_MIN(count, rows->place->room);
    uint64_t *end = i4_machine_row(rows->machine, rows->place->address + words / pes) + words % pes;
    i4_pages_discard(rows->kept, (size_t)(end - rows->kept) * sizeof *end);
    rows->kept = end;
}

/* Memory is filled a piece at a time, and each piece of the table let go, lest it be held twice. */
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

static bool load(const struct i4_setup *setup, struct i4_machine *machine, const char *name,
                 const char *path, struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct i4_place place;
    if (!i4_place_parse(machine, name, &place, error))
        return false;
    struct i4_table table = {.type = place.type,
                             .row_words = i4_place_is_spread(&place) ? machine->config.pes : 1,
                             .room = place.room};
    struct replaced_rows replaced = {.machine = machine, .place = &place};
    if (place.kind == I4_PLACE_ROWS) {
        replaced.kept = i4_machine_row(machine, place.address);
        table.progress = discard_replaced;
        table.context = &replaced;
    }
    bool good = i4_table_read(path, setup->assembler.encoding, &table, diagnostics, error);
    i4_pages_trim();
    if (good && table.count > place.room)
        good = i4_fail(error,
                       "%s has %zu values, but %s has room for %zu on %" PRIu32
                       " PEs; give it more rows, write NAME:ROWS, or change --pes",
                       path, table.count, name, place.room, machine->config.pes);
    if (good && !move_table(machine, place, &table, error)) {
        i4_error_prefix(error, "%s", path);
        good = false;
    }
    if (good)
        note_short_file(machine, name, &place, path, table.count, diagnostics);
    free(table.words);
    return good;
}

static bool equip(const struct i4_setup *setup, struct i4_machine *machine,
                  struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    machine->max_bytes = setup->max_bytes ? setup->max_bytes : i4_host_memory() / 2;
    for (size_t i = 0; i < setup->load_files.count; i++)
        if (!load(setup, machine, setup->load_places.items[i], setup->load_files.items[i],
                  diagnostics, error))
            return false;
    if (machine->touched_bytes > machine->max_bytes) {
        i4_setup_explain_memory(machine, error);
        return false;
    }
    if (diagnostics->failed)
        return i4_fail_memory(error);
    return setup->plain || i4_engine_attach(machine, setup->threads, error);
}

static struct i4_machine *equipped(const struct i4_setup *setup, struct i4_machine *machine,
                                   struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    if (machine && !equip(setup, machine, diagnostics, error)) {
        i4_machine_free(machine);
        return NULL;
    }
    return machine;
}

struct i4_machine *i4_setup_machine(const struct i4_setup *setup, const struct i4_program *program,
                                    struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    return equipped(setup, i4_machine_new(program, &program->config, error), diagnostics, error);
}

struct i4_machine *i4_setup_last_machine(const struct i4_setup *setup, struct i4_program *program,
                                         struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    return equipped(setup, i4_machine_new_taking_data(program, error), diagnostics, error);
}
