#include "debug/selection.h"

#include <inttypes.h>

uint32_t i4_selection_state(const struct i4_selection *selection)
{
    switch (selection->place.kind) {
    case I4_PLACE_ROWS:
        return I4_STATE_MEMORY;
    case I4_PLACE_SHARED:
        return I4_STATE_SHARED;
    case I4_PLACE_REGISTER:
        return i4_state_of_register((enum i4_register)selection->place.address);
    case I4_PLACE_MODE:
        return selection->part == I4_PART_BIT ? i4_state_of_bit(selection->bit) : I4_STATE_MODES;
    case I4_PLACE_ACAR:
        return i4_state_of_acar(selection->place.address);
    default:
        return I4_STATE_BUFFER;
    }
}

size_t i4_selection_span(const struct i4_machine *machine, const struct i4_selection *selection)
{
    const struct i4_place *place = &selection->place;
    const size_t pes = machine->config.pes;
    return i4_place_is_spread(place) ? (place->words + pes - 1) / pes : place->words;
}

/* The last row of a matrix may be short. */
size_t i4_selection_count(const struct i4_machine *machine, const struct i4_selection *selection)
{
    const size_t words = selection->place.words;
    if (selection->pe == I4_NO_PE)
        return words;
    const size_t first = (size_t)selection->pe;
    const size_t width = selection->extra_pes + 1;
    const size_t rest = words % machine->config.pes;
    return words / machine->config.pes * width + (rest > first ? I4_MIN(rest - first, width) : 0);
}

static size_t index_in_place(const struct i4_machine *machine, const struct i4_selection *selection,
                             size_t i)
{
    const size_t width = selection->extra_pes + 1;
    return selection->pe == I4_NO_PE
               ? i
               : i / width * machine->config.pes + (size_t)selection->pe + i % width;
}

struct i4_selection i4_selection_word(const struct i4_machine *machine,
                                      const struct i4_selection *selection, size_t i)
{
    const bool spread = i4_place_is_spread(&selection->place);
    const size_t unit = spread ? machine->config.pes : 1;
    const size_t index = index_in_place(machine, selection, i);
    struct i4_selection word = *selection;
    word.place.address += (uint32_t)(index / unit);
    word.place.words = word.place.room = unit;
    word.place.shape = (struct i4_dimensions){0};
    word.extra_pes = 0;
    word.pe = spread ? (int32_t)(index % unit) : I4_NO_PE;
    return word;
}

bool i4_selection_holds(const struct i4_machine *machine, const struct i4_selection *selection,
                        const struct i4_selection *word)
{
    const uint32_t offset = word->place.address - selection->place.address;
    if (selection->place.kind != word->place.kind ||
        offset >= i4_selection_span(machine, selection) ||
        !(i4_selection_state(selection) & i4_selection_state(word)))
        return false;
    return word->pe == I4_NO_PE ||
           ((uint64_t)offset * machine->config.pes + (uint32_t)word->pe < selection->place.words &&
            (selection->pe == I4_NO_PE ||
             (uint32_t)(word->pe - selection->pe) <= selection->extra_pes));
}

uint64_t i4_selection_get(const struct i4_machine *machine, const struct i4_selection *selection,
                          size_t i)
{
    const size_t index = index_in_place(machine, selection, i);
    if (selection->part == I4_PART_BIT)
        return i4_mask_get(machine->modes[selection->bit], index);
    const uint64_t word = i4_place_get(machine, &selection->place, index);
    return selection->part == I4_PART_INDEX ? (uint64_t)(int64_t)i4_acar_index(word) : word;
}

void i4_selection_set(struct i4_machine *machine, const struct i4_selection *selection, size_t i,
                      uint64_t word)
{
    const size_t index = index_in_place(machine, selection, i);
    if (selection->part == I4_PART_BIT) {
        i4_mask_set(machine->modes[selection->bit], index, word & 1);
        return;
    }
    if (selection->part == I4_PART_INDEX)
        word = i4_acar_with_index(i4_place_get(machine, &selection->place, index), word);
    i4_place_set(machine, &selection->place, index, word);
}

struct i4_stretch i4_selection_stretch(const struct i4_machine *machine,
                                       const struct i4_selection *selection, size_t i,
                                       uint64_t *spare)
{
    const struct i4_place *place = &selection->place;
    const size_t pes = machine->config.pes;
    if (place->kind == I4_PLACE_SHARED)
        return (struct i4_stretch){machine->shared + place->address + i, place->words - i};
    if (place->kind == I4_PLACE_REGISTER && selection->pe == I4_NO_PE)
        return (struct i4_stretch){machine->registers[place->address] + i, place->words - i};
    if (place->kind == I4_PLACE_ROWS && selection->pe == I4_NO_PE)
        return (struct i4_stretch){i4_machine_row(machine, place->address + i / pes) + i % pes,
                                   I4_MIN(pes - i % pes, place->words - i)};
    *spare = i4_selection_get(machine, selection, i);
    return (struct i4_stretch){spare, 1};
}

void i4_selection_copy(const struct i4_machine *machine, const struct i4_selection *selection,
                       uint64_t *words)
{
    uint64_t spare = 0;
    for (size_t i = 0, count = i4_selection_count(machine, selection); i < count;) {
        const struct i4_stretch stretch = i4_selection_stretch(machine, selection, i, &spare);
        memcpy(words + i, stretch.words, stretch.count * sizeof *words);
        i += stretch.count;
    }
}

bool i4_selection_equals(const struct i4_machine *machine, const struct i4_selection *selection,
                         const uint64_t *words)
{
    uint64_t spare = 0;
    for (size_t i = 0, count = i4_selection_count(machine, selection); i < count;) {
        const struct i4_stretch stretch = i4_selection_stretch(machine, selection, i, &spare);
        if (memcmp(words + i, stretch.words, stretch.count * sizeof *words) != 0)
            return false;
        i += stretch.count;
    }
    return true;
}

bool i4_selection_seems_integer(const struct i4_machine *machine,
                                const struct i4_selection *selection)
{
    bool any = false;
    if (!i4_selection_is_untyped(selection))
        return false;
    for (size_t i = i4_selection_count(machine, selection); i-- > 0;) {
        const uint64_t word = i4_selection_get(machine, selection, i);
        if (!i4_word_looks_integer(word))
            return false;
        any |= word != 0;
    }
    return any;
}

static void add_memory_name(struct i4_text *out, const struct i4_program *program,
                            const struct i4_place *place)
{
    const struct i4_symbol *symbol = i4_program_name_at(
        program, place->kind == I4_PLACE_ROWS ? I4_SPACE_ROWS : I4_SPACE_SHARED, place->address);
    if (!symbol)
        i4_text_printf(out, "%" PRIu32, place->address);
    else if (symbol->address == place->address && (symbol->size == 1 || symbol->implicit))
        i4_text_add(out, symbol->name);
    else
        i4_text_printf(out, "%s+%" PRIu32, symbol->name, place->address - symbol->address);
}

uint32_t i4_rows_next_used(const struct i4_machine *machine, uint32_t row)
{
    for (; row < machine->config.memory && !(machine->row_flags[row] & I4_ROW_TOUCHED); row++) {
        const struct i4_symbol *name = i4_program_name_at(machine->program, I4_SPACE_ROWS, row);
        if (name && (!name->implicit || name->address == row))
            break;
    }
    return row;
}

const struct i4_symbol *i4_selection_element(const struct i4_machine *machine,
                                             const struct i4_selection *word, uint32_t element[2])
{
    const struct i4_symbol *symbol =
        word->place.kind == I4_PLACE_ROWS
            ? i4_program_name_at(machine->program, I4_SPACE_ROWS, word->place.address)
            : NULL;
    if (!symbol || !symbol->shape.rows)
        return NULL;
    const uint64_t index = (uint64_t)(word->place.address - symbol->address) * machine->config.pes +
                           (uint32_t)word->pe;
    element[0] = (uint32_t)(index / symbol->shape.columns);
    element[1] = (uint32_t)(index % symbol->shape.columns);
    return index < i4_dimensions_count(symbol->shape) ? symbol : NULL;
}

void i4_selection_add_name(struct i4_text *out, const struct i4_machine *machine,
                           const struct i4_selection *word)
{
    const struct i4_place *place = &word->place;
    if (place->kind == I4_PLACE_REGISTER)
        i4_text_add(out, i4_register_names[place->address]);
    else if (place->kind == I4_PLACE_MODE)
        i4_text_add(out, word->part != I4_PART_BIT ? "RGD"
                         : word->bit == I4_E       ? "mask"
                                                   : i4_bit_names[word->bit]);
    else if (place->kind == I4_PLACE_ACAR)
        i4_text_printf(out, "%s%" PRIu32, word->part == I4_PART_INDEX ? "$I" : "ACAR",
                       place->address);
    else if (place->kind == I4_PLACE_BUFFER)
        i4_text_printf(out, "$D%" PRIu32, place->address);
    else
        add_memory_name(out, machine->program, place);
    if (word->pe != I4_NO_PE)
        i4_text_printf(out, " pe %" PRId32, word->pe);
}
