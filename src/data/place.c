#include "data/place.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/unicode.h"
#include "data/table.h"

/* The parts of NAME[+k][:ROWS|:RxC][:type]. */
struct parts {
    const char *name;
    bool has_offset;
    uint64_t offset;
    uint64_t count; /* 0 if not given */
    struct i4_dimensions shape;
    int type; /* -1 if not given */
};

void i4_place_add_name(struct i4_text *out, const char *text)
{
    const size_t start = out->length;
    i4_utf8_add_folded(out, text + strspn(text, " "), strlen(text + strspn(text, " ")));
    i4_text_truncate(out, start + strcspn(i4_text_string(out) + start, "+: "));
}

static int find_type(const char *text)
{
    static const char *const names[] = {"float", "int", "hex"};
    for (size_t i = 0; i < I4_COUNT(names); i++)
        if (i4_strcasecmp(text, names[i]) == 0)
            return (int)i;
    return -1;
}

/* Ends the text at the separator, and returns what follows it, or NULL. */
static char *cut(char *text, char separator)
{
    char *rest = text ? strchr(text, separator) : NULL;
    if (rest)
        *rest++ = '\0';
    return rest;
}

/* Only those at the ends and beside a separator: "X+1 2" must not become X+12. */
static void drop_spaces(char *text)
{
    char *kept = text;
    for (const char *at = text; *at; at++)
        if (*at != ' ' || (kept > text && !strchr("+:", kept[-1]) && !strchr(" +:", at[1])))
            *kept++ = *at;
    *kept = '\0';
}

/* ROWS, or a shape such as 4x3. Folding has turned × into *. */
static bool parse_size(char *text, struct parts *parts, struct i4_error *error)
{
    const char *times = strpbrk(text, "xX*");
    const char *columns = times ? cut(text, *times) : NULL;
    uint64_t sides[2];
    if (!columns)
        return i4_count_parse(text, 1, I4_MAX_SHARED_WORDS, &parts->count, error);
    if (!i4_count_parse(text, 1, I4_MAX_ELEMENTS, &sides[0], error) ||
        !i4_count_parse(columns, 1, I4_MAX_ELEMENTS, &sides[1], error))
        return false;
    parts->shape = (struct i4_dimensions){(uint32_t)sides[0], (uint32_t)sides[1]};
    return sides[0] * sides[1] <= I4_MAX_ELEMENTS ||
           i4_fail(error, "the shape is too large: the limit is %d elements", I4_MAX_ELEMENTS);
}

static bool split(char *text, struct parts *parts, struct i4_error *error)
{
    drop_spaces(text);
    char *count = cut(text, ':');
    const char *type = cut(count, ':');
    const char *offset = cut(text, '+');
    if (count && !type && !i4_is_digit((unsigned char)*count)) {
        type = count;
        count = NULL;
    }
    *parts =
        (struct parts){.name = text, .has_offset = offset, .type = type ? find_type(type) : -1};
    if (!*text || (type && parts->type < 0))
        return i4_fail(
            error,
            "write a place as NAME[+k][:ROWS][:float|int|hex], or with a shape, as in C:4x3");
    return (!offset || i4_count_parse(offset, 0, I4_MAX_SHARED_WORDS, &parts->offset, error)) &&
           (!count || parse_size(count, parts, error));
}

static bool is_numbered(const char *name, const char *stem, uint32_t count, uint32_t *number)
{
    for (*number = 0; *number < count; ++*number) {
        char candidate[16];
        snprintf(candidate, sizeof candidate, "%s%" PRIu32, stem, *number);
        if (i4_strcasecmp(name, candidate) == 0)
            return true;
    }
    return false;
}

static bool find_register(const char *name, uint32_t pes, struct i4_place *place)
{
    const char *letter = name[0] == '$'                       ? name + 1
                         : i4_strncasecmp(name, "RG", 2) == 0 ? name + 2
                                                              : "";
    *place = (struct i4_place){.type = I4_TYPE_INT, .words = pes, .room = pes};
    for (uint32_t r = 0; r < I4_REGISTERS; r++) {
        if (i4_strcasecmp(letter, i4_register_names[r] + 2) == 0) {
            place->kind = I4_PLACE_REGISTER;
            place->address = r;
            place->type = r == I4_RGX ? I4_TYPE_INT : I4_TYPE_FLOAT;
            return true;
        }
    }
    place->kind = I4_PLACE_MODE;
    if (i4_strcasecmp(name, "RGD") == 0)
        return true;
    place->words = place->room = 1;
    place->kind = I4_PLACE_ACAR;
    if (is_numbered(name, "ACAR", I4_ACARS, &place->address) ||
        is_numbered(name, "$C", I4_ACARS, &place->address))
        return true;
    place->kind = I4_PLACE_BUFFER;
    return name[0] == '$' && is_numbered(name, "$D", I4_BUFFER_WORDS, &place->address);
}

bool i4_place_is_register(const char *text)
{
    struct i4_text name = {0};
    struct i4_place place;
    i4_place_add_name(&name, text);
    const bool found = find_register(i4_text_string(&name), 1, &place);
    i4_text_free(&name);
    return found;
}

struct i4_place i4_place_of(const struct i4_machine *machine, const struct i4_symbol *symbol)
{
    const bool shared = symbol->space == I4_SPACE_SHARED;
    const size_t words = symbol->shape.rows
                             ? (size_t)i4_dimensions_count(symbol->shape)
                             : (size_t)symbol->size * (shared ? 1 : machine->config.pes);
    return (struct i4_place){shared ? I4_PLACE_SHARED : I4_PLACE_ROWS,
                             symbol->type,
                             symbol->address,
                             words,
                             words,
                             symbol->shape};
}

static bool find_symbol(const struct i4_machine *machine, const char *name,
                        struct i4_symbol *symbol, struct i4_error *error)
{
    if (i4_is_digit((unsigned char)*name)) {
        uint64_t row = 0;
        if (!i4_count_parse(name, 0, machine->config.memory - 1, &row, error))
            return false;
        const struct i4_symbol *owner =
            i4_program_name_at(machine->program, I4_SPACE_ROWS, (uint32_t)row);
        *symbol = (struct i4_symbol){
            .space = I4_SPACE_ROWS,
            .type = owner ? owner->type : I4_TYPE_FLOAT,
            .implicit = true,
            .address = (uint32_t)row,
            .size =
                (owner ? owner->address + owner->size : machine->config.memory) - (uint32_t)row};
        return true;
    }
    const struct i4_symbol *found = i4_program_find(machine->program, name, error);
    if (!found)
        return false;
    *symbol = *found;
    return found->space != I4_SPACE_CODE ||
           i4_fail(error, "%s labels an instruction, not data", found->name);
}

static bool find_memory(const struct i4_machine *machine, const struct parts *parts,
                        struct i4_place *place, struct i4_error *error)
{
    struct i4_symbol symbol;
    if (!find_symbol(machine, parts->name, &symbol, error))
        return false;
    const bool shared = symbol.space == I4_SPACE_SHARED;
    const size_t unit = shared ? 1 : machine->config.pes;
    const uint64_t end = shared ? machine->program->shared_words : machine->config.memory;
    const uint64_t whole = parts->has_offset || symbol.implicit ? 1 : symbol.size;
    const uint64_t elements = i4_dimensions_count(parts->shape);
    const uint64_t count = elements       ? (elements + unit - 1) / unit
                           : parts->count ? parts->count
                                          : whole;
    if (elements && !symbol.implicit && parts->offset + count > symbol.size)
        return i4_fail(error, "this needs %" PRIu64 " %s, but %s has %" PRIu32,
                       parts->offset + count, shared ? "words" : "rows of memory", symbol.name,
                       symbol.size);
    if (symbol.address + parts->offset + count > end)
        return i4_fail(error, "this runs past the %" PRIu64 " %s of memory", end,
                       shared ? "shared words" : "rows");
    *place = i4_place_of(machine, &symbol);
    if (symbol.shape.rows && !parts->has_offset && !parts->count && !elements)
        return true;
    place->shape = (struct i4_dimensions){0};
    place->address += (uint32_t)parts->offset;
    place->words = place->room = count * unit;
    if ((parts->has_offset || i4_is_digit((unsigned char)*parts->name)) && !parts->count)
        place->room = parts->offset < symbol.size ? (symbol.size - parts->offset) * unit : 0;
    return true;
}

static bool resolve(const struct i4_machine *machine, const struct parts *parts,
                    struct i4_place *place, struct i4_error *error)
{
    if (!find_register(parts->name, machine->config.pes, place)) {
        if (!find_memory(machine, parts, place, error))
            return false;
    } else if (parts->has_offset || parts->count > 1) {
        return i4_fail(error, "a register has no rows");
    }
    if (i4_dimensions_count(parts->shape) > place->words)
        return i4_fail(error, "the register has only %zu word%s", place->words,
                       i4_plural(place->words));
    if (parts->shape.rows) {
        place->shape = parts->shape;
        place->words = place->room = (size_t)i4_dimensions_count(parts->shape);
    }
    if (parts->type >= 0)
        place->type = (enum i4_type)parts->type;
    return true;
}

/* The parts point into *folded. */
static bool fold_and_split(const char *text, struct i4_text *folded, struct parts *parts,
                           struct i4_error *error)
{
    i4_text_add(folded, " ");
    i4_utf8_add_folded(folded, text, strlen(text));
    return (!folded->failed || i4_fail_memory(error)) && split(folded->bytes, parts, error);
}

bool i4_place_parse(const struct i4_machine *machine, const char *text, struct i4_place *place,
                    struct i4_error *error)
{
    struct i4_text folded = {0};
    struct parts parts;
    const bool good =
        fold_and_split(text, &folded, &parts, error) && resolve(machine, &parts, place, error);
    i4_text_free(&folded);
    if (!good)
        i4_error_prefix(error, "%s", text);
    return good;
}

bool i4_place_parse_form(const char *text, struct i4_dimensions *shape, enum i4_type *type,
                         struct i4_error *error)
{
    struct i4_text folded = {0};
    struct parts parts = {0};
    const bool good = fold_and_split(text, &folded, &parts, error);
    *shape = parts.shape;
    if (good && parts.type >= 0)
        *type = (enum i4_type)parts.type;
    i4_text_free(&folded);
    if (!good)
        i4_error_prefix(error, "%s", text);
    return good;
}

struct i4_dimensions i4_place_saved_shape(const struct i4_machine *machine,
                                          const struct i4_place *place)
{
    const struct i4_config *config = &machine->config;
    if (place->shape.rows)
        return place->shape;
    if (place->words > 0 && place->words == i4_dimensions_count(machine->loaded_shape))
        return machine->loaded_shape;
    const uint32_t columns = !i4_place_is_spread(place)    ? 1
                             : place->words == config->pes ? config->width
                                                           : config->pes;
    return (struct i4_dimensions){(uint32_t)(place->words / columns), columns};
}

void i4_place_warn_if_unwritten(const struct i4_machine *machine, const struct i4_place *place,
                                const char *text, struct i4_diagnostics *diagnostics)
{
    const size_t pes = machine->config.pes;
    const size_t rows = place->kind == I4_PLACE_ROWS ? (place->words + pes - 1) / pes : 0;
    size_t unwritten = 0;
    for (size_t row = 0; row < rows; row++)
        unwritten += !(machine->row_flags[place->address + row] & I4_ROW_TOUCHED);
    const struct i4_symbol *owner =
        i4_program_name_at(machine->program, I4_SPACE_ROWS, place->address);
    if (unwritten > 0 && unwritten == rows)
        i4_diagnostics_add(diagnostics, I4_SEVERITY_WARNING, (struct i4_location){0},
                           "%s was never written or loaded, so it is saved as zeros", text);
    else if (unwritten > 0)
        i4_diagnostics_add(
            diagnostics, I4_SEVERITY_WARNING, (struct i4_location){0},
            "%zu of the %zu memory rows of %s %s saved as zeros%s", unwritten, rows, text,
            unwritten == 1 ? "was never written, and is" : "were never written, and are",
            owner && owner->shape.rows ? "" : "; " I4_ANY_SIZE_HINT);
}

bool i4_place_accepts_shape(const struct i4_place *place, struct i4_dimensions table,
                            struct i4_error *error)
{
    const struct i4_dimensions own = place->shape;
    const bool is_list = table.rows == 1 || table.columns == 1;
    return !own.rows || i4_dimensions_equal(own, table) ||
           (is_list && i4_dimensions_count(table) == place->words) ||
           i4_fail(error,
                   "the table is %" PRIu32 "x%" PRIu32 ", but the matrix is %" PRIu32 "x%" PRIu32
                   "%s",
                   table.rows, table.columns, own.rows, own.columns,
                   own.rows == table.columns && own.columns == table.rows ? "; transpose the table"
                                                                          : "");
}

bool i4_place_is_spread(const struct i4_place *place)
{
    return place->kind == I4_PLACE_ROWS || place->kind == I4_PLACE_REGISTER ||
           place->kind == I4_PLACE_MODE;
}

uint64_t i4_place_get(const struct i4_machine *machine, const struct i4_place *place, size_t index)
{
    const size_t pes = machine->config.pes;
    switch (place->kind) {
    case I4_PLACE_ROWS:
        return i4_machine_row(machine, place->address + index / pes)[index % pes];
    case I4_PLACE_SHARED:
        return machine->shared[place->address + index];
    case I4_PLACE_REGISTER:
        return machine->registers[place->address][index];
    case I4_PLACE_MODE:
        return i4_machine_mode(machine, index);
    case I4_PLACE_ACAR:
        return machine->control.acars[place->address];
    default:
        return machine->control.buffer[place->address];
    }
}

static uint64_t largest_word(const struct i4_place *place)
{
    if (place->kind == I4_PLACE_REGISTER && place->address == I4_RGX)
        return UINT16_MAX;
    return place->kind == I4_PLACE_MODE ? UINT8_MAX : UINT64_MAX;
}

void i4_place_set(struct i4_machine *machine, const struct i4_place *place, size_t index,
                  uint64_t word)
{
    const size_t pes = machine->config.pes;
    switch (place->kind) {
    case I4_PLACE_ROWS:
        i4_machine_row(machine, place->address + index / pes)[index % pes] = word;
        i4_machine_touch_row(machine, place->address + index / pes, 0);
        break;
    case I4_PLACE_SHARED:
        machine->shared[place->address + index] = word;
        i4_machine_touch_shared(machine, place->address + index, 0);
        break;
    case I4_PLACE_REGISTER:
        machine->registers[place->address][index] = word & largest_word(place);
        break;
    case I4_PLACE_MODE:
        for (size_t bit = 0; bit < I4_BITS; bit++)
            i4_mask_set(machine->modes[bit], index, word >> (I4_BITS - 1 - bit) & 1);
        break;
    case I4_PLACE_ACAR:
        machine->control.acars[place->address] = word;
        break;
    default:
        machine->control.buffer[place->address] = word;
    }
}

bool i4_place_fill(struct i4_machine *machine, const struct i4_place *place, const uint64_t *words,
                   size_t count, struct i4_error *error)
{
    const size_t unit = i4_place_is_spread(place) ? machine->config.pes : 1;
    if (count > place->room)
        return i4_fail(error, "there are %zu values, but room for %zu", count, place->room);
    for (size_t i = 0; i < count; i++)
        if (words[i] > largest_word(place))
            return i4_fail(error, "value %zu is %" PRId64 ", but the register holds 0 to %" PRIu64,
                           i + 1, (int64_t)words[i], largest_word(place));
    for (size_t i = 0; i < (count + unit - 1) / unit * unit; i++)
        i4_place_set(machine, place, i, i < count ? words[i] : 0);
    return true;
}
