#include "debug/selection.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { ENABLE_SHIFT = I4_BITS - 1 - I4_E };

/* Ends the text before a word "pe", and returns what follows that, or NULL. */
static const char *cut_pe(char *text)
{
    for (char *at = strchr(text, ' '); at; at = strchr(at + 1, ' ')) {
        if (strncasecmp(at + 1, "pe", 2) != 0 || isalpha((unsigned char)at[3]))
            continue;
        const char *number = at + 3 + strspn(at + 3, " ");
        while (at > text && at[-1] == ' ')
            at--;
        *at = '\0';
        return number;
    }
    return NULL;
}

/* The reader of places drops spaces, which would turn "X+1 2" into X+12. */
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
    if (strncasecmp(text, "$I", 2) == 0 && text[2] >= '0' && text[2] < '0' + I4_ACARS && !text[3]) {
        selection->place =
            (struct i4_place){I4_PLACE_ACAR, I4_TYPE_INT, (uint32_t)(text[2] - '0'), 1, 1};
        selection->part = I4_PART_INDEX;
        return true;
    }
    if (i4_place_parse(machine, text, &selection->place, error))
        return true;
    if (error->kind == I4_ERROR_MEMORY || strcasecmp(text, "mask") != 0)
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
    *selection = (struct i4_selection){.pe = I4_NO_PE};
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
    const uint64_t word =
        i4_place_get(machine, &selection->place, index_in_place(machine, selection, i));
    if (selection->part == I4_PART_INDEX)
        return (uint64_t)(int64_t)i4_acar_index(word);
    return selection->part == I4_PART_ENABLE ? word >> ENABLE_SHIFT & 1 : word;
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

bool i4_selection_equals(const struct i4_machine *machine, const struct i4_selection *selection,
                         const uint64_t *words)
{
    const struct i4_place *place = &selection->place;
    const size_t pes = machine->config.pes;
    const size_t count = i4_selection_count(machine, selection);
    const bool by_rows = selection->pe == I4_NO_PE &&
                         (place->kind == I4_PLACE_ROWS || place->kind == I4_PLACE_REGISTER);
    for (size_t row = 0; by_rows && row * pes < count; row++) {
        const uint64_t *now = place->kind == I4_PLACE_ROWS
                                  ? i4_machine_row(machine, place->address + row)
                                  : machine->registers[place->address];
        if (memcmp(now, words + row * pes, pes * sizeof *words) != 0)
            return false;
    }
    for (size_t i = 0; !by_rows && i < count; i++)
        if (i4_selection_get(machine, selection, i) != words[i])
            return false;
    return true;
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
    if (!isdigit((unsigned char)*digits) || !i4_count_parse(digits, 0, most, word, error))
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
