#include "debug/selection.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/ascii.h"

/* Ends the text before a word "pe", and returns what follows that, or NULL. */
static const char *cut_pe(char *text)
{
    for (char *at = strchr(text, ' '); at; at = strchr(at + 1, ' ')) {
        if (i4_strncasecmp(at + 1, "pe", 2) != 0 || i4_is_alpha((unsigned char)at[3]))
            continue;
        const char *number = at + 3 + strspn(at + 3, " ");
        while (at > text && at[-1] == ' ')
            at--;
        *at = '\0';
        return number;
    }
    return NULL;
}

/* A second word is most likely a PE number without its "pe". */
static bool check_spaces(const char *text, struct i4_error *error)
{
    for (const char *at = strchr(text, ' '); at; at = strchr(at + 1, ' '))
        if (at > text && !strchr("+:", at[-1]) && !strchr("+:", at[1]))
            return i4_fail(error, "unexpected '%s'; name one place, and then any PE after 'pe'",
                           at + 1);
    return true;
}

static bool find_place(const struct i4_machine *machine, const char *text,
                       struct i4_selection *selection, struct i4_error *error)
{
    if (i4_strncasecmp(text, "$I", 2) == 0 && text[2] >= '0' && text[2] < '0' + I4_ACARS &&
        !text[3]) {
        selection->place =
            (struct i4_place){I4_PLACE_ACAR, I4_TYPE_INT, (uint32_t)(text[2] - '0'), 1, 1, {0}};
        selection->part = I4_PART_INDEX;
        return true;
    }
    if (i4_place_parse(machine, text, &selection->place, error))
        return true;
    if (error->kind == I4_ERROR_MEMORY || i4_strcasecmp(text, "mask") != 0)
        return false;
    selection->part = I4_PART_ENABLE;
    return i4_place_parse(machine, "RGD", &selection->place, error);
}

static bool narrow(const struct i4_machine *machine, const char *name, const char *number,
                   struct i4_selection *selection, struct i4_error *error)
{
    uint64_t pe = 0;
    if (!i4_place_is_spread(&selection->place))
        return i4_fail(error, "%s belongs to no PE; leave out 'pe'", name);
    if (!*number)
        return i4_fail(error, "a PE number is missing after 'pe'");
    if (!i4_count_parse(number, 0, machine->config.pes - 1, &pe, error)) {
        i4_error_prefix(error, "pe");
        return false;
    }
    selection->pe = (int32_t)pe;
    return true;
}

bool i4_selection_parse(const struct i4_machine *machine, const char *text,
                        struct i4_selection *selection, struct i4_error *error)
{
    char *name = strdup(text);
    if (!name)
        return i4_fail_memory(error);
    const char *number = cut_pe(name);
    const char *type = strrchr(name, ':');
    *selection = (struct i4_selection){
        .pe = I4_NO_PE,
        .wants_floats = type && i4_strcasecmp(type + strspn(type, ": "), "float") == 0};
    const bool good = check_spaces(name, error) && find_place(machine, name, selection, error) &&
                      (!number || narrow(machine, name, number, selection, error));
    free(name);
    return good;
}

size_t i4_selection_span(const struct i4_machine *machine, const struct i4_selection *selection)
{
    const struct i4_place *place = &selection->place;
    return i4_place_is_spread(place) ? place->words / machine->config.pes : place->words;
}

size_t i4_selection_count(const struct i4_machine *machine, const struct i4_selection *selection)
{
    return selection->pe == I4_NO_PE ? selection->place.words
                                     : i4_selection_span(machine, selection);
}

static size_t index_in_place(const struct i4_machine *machine, const struct i4_selection *selection,
                             size_t i)
{
    return selection->pe == I4_NO_PE ? i : i * machine->config.pes + (size_t)selection->pe;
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
    word.pe = spread ? (int32_t)(index % unit) : I4_NO_PE;
    return word;
}

bool i4_selection_holds(const struct i4_machine *machine, const struct i4_selection *selection,
                        const struct i4_selection *word)
{
    return selection->place.kind == word->place.kind &&
           word->place.address - selection->place.address < i4_selection_span(machine, selection) &&
           (selection->pe == I4_NO_PE || selection->pe == word->pe);
}

uint64_t i4_selection_get(const struct i4_machine *machine, const struct i4_selection *selection,
                          size_t i)
{
    const size_t index = index_in_place(machine, selection, i);
    if (selection->part == I4_PART_ENABLE)
        return i4_machine_is_enabled(machine, index);
    const uint64_t word = i4_place_get(machine, &selection->place, index);
    return selection->part == I4_PART_INDEX ? (uint64_t)(int64_t)i4_acar_index(word) : word;
}

void i4_selection_set(struct i4_machine *machine, const struct i4_selection *selection, size_t i,
                      uint64_t word)
{
    const size_t index = index_in_place(machine, selection, i);
    if (selection->part == I4_PART_ENABLE) {
        i4_mask_set(machine->modes[I4_E], index, word & 1);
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
        return (struct i4_stretch){machine->registers[place->address] + i, pes - i};
    if (place->kind == I4_PLACE_ROWS && selection->pe == I4_NO_PE)
        return (struct i4_stretch){i4_machine_row(machine, place->address + i / pes) + i % pes,
                                   pes - i % pes};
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

static bool read_float(const char *text, uint64_t *word, struct i4_error *error)
{
    char *end = NULL;
    errno = 0;
    const double value = strtod(text, &end);
    if (end == text || *end)
        return i4_fail(error, "'%s' is not a number", text);
    if (strpbrk(text, "xX"))
        return i4_fail(error, "the place holds floats; add :hex to its name to give bits");
    if (errno == ERANGE && isinf(value))
        return i4_fail(error, "%s is too large for a float", text);
    *word = i4_float_word(value);
    return true;
}

static bool read_integer(const char *text, uint64_t *word, struct i4_error *error)
{
    const bool negative = *text == '-';
    const uint64_t most = negative ? (uint64_t)INT64_MAX + 1 : UINT64_MAX;
    const char *digits = text + (negative || *text == '+');
    if (!i4_is_digit((unsigned char)*digits) || !i4_count_parse(digits, 0, most, word, error))
        return i4_fail(error, "'%s' is not an integer of 64 bits%s", text,
                       strchr(text, '.') ? "; add :float to the place's name to give a float" : "");
    *word = negative ? 0 - *word : *word;
    return true;
}

static bool check_range(uint64_t word, int64_t least, int64_t most, struct i4_error *error)
{
    return ((int64_t)word >= least && (int64_t)word <= most) ||
           i4_fail(error, "the place holds whole numbers from %" PRId64 " to %" PRId64, least,
                   most);
}

bool i4_selection_read_value(const struct i4_selection *selection, const char *text, uint64_t *word,
                             struct i4_error *error)
{
    const struct i4_place *place = &selection->place;
    if (!(place->type == I4_TYPE_FLOAT ? read_float : read_integer)(text, word, error))
        return false;
    if (selection->part == I4_PART_INDEX)
        return check_range(*word, -I4_FIELD_MAX - 1, I4_FIELD_MAX, error);
    if (place->kind == I4_PLACE_MODE)
        return check_range(*word, 0, selection->part == I4_PART_ENABLE ? 1 : UINT8_MAX, error);
    return place->kind != I4_PLACE_REGISTER || place->address != I4_RGX ||
           check_range(*word, 0, UINT16_MAX, error);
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

void i4_selection_add_name(struct i4_text *out, const struct i4_machine *machine,
                           const struct i4_selection *word)
{
    const struct i4_place *place = &word->place;
    if (place->kind == I4_PLACE_REGISTER)
        i4_text_add(out, i4_register_names[place->address]);
    else if (place->kind == I4_PLACE_MODE)
        i4_text_add(out, word->part == I4_PART_ENABLE ? "mask" : "RGD");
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
