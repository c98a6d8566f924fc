/* Reading selections and their values from the text of a command. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "debug/selection.h"

/* Ends the text before a word "pe", and returns what follows that, or NULL. */
static char *cut_pe(char *text)
{
    for (char *at = strchr(text, ' '); at; at = strchr(at + 1, ' ')) {
        if (i4_strncasecmp(at + 1, "pe", 2) != 0 || i4_is_alpha((unsigned char)at[3]))
            continue;
        char *number = at + 3 + strspn(at + 3, " ");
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

static bool find_bit(const char *text, enum i4_bit *bit)
{
    const char *name = i4_strcasecmp(text, "mask") == 0       ? "E"
                       : i4_strncasecmp(text, "RGD.", 4) == 0 ? text + 4
                                                              : text;
    for (*bit = I4_E; *bit < I4_BITS; ++*bit)
        if (i4_strcasecmp(name, i4_bit_names[*bit]) == 0)
            return true;
    return false;
}

static bool find_place(const struct i4_machine *machine, const char *text,
                       struct i4_selection *selection, struct i4_error *error)
{
    if (i4_strncasecmp(text, "$I", 2) == 0 && text[2] >= '0' && text[2] < '0' + I4_ACARS &&
        !text[3]) {
        selection->place = (struct i4_place){I4_PLACE_ACAR, I4_TYPE_INT, (uint32_t)(text[2] - '0'),
                                             .words = 1, .room = 1};
        selection->part = I4_PART_INDEX;
        return true;
    }
    if (i4_place_parse(machine, text, &selection->place, error))
        return true;
    if (error->kind == I4_ERROR_MEMORY || !find_bit(text, &selection->bit))
        return false;
    selection->part = I4_PART_BIT;
    return i4_place_parse(machine, "RGD", &selection->place, error);
}

/* Reads a count with any spaces around it. */
static bool read_count(char *text, uint64_t min, uint64_t max, const char *what, uint64_t *count,
                       struct i4_error *error)
{
    for (size_t end = strlen(text); end > 0 && text[end - 1] == ' ';)
        text[--end] = '\0';
    if (i4_count_parse(text + strspn(text, " "), min, max, count, error))
        return true;
    i4_error_prefix(error, "%s", what);
    return false;
}

/* `range` is K, K-L or K..L. */
static bool select_pes(const struct i4_machine *machine, const char *name, char *range,
                       struct i4_selection *selection, struct i4_error *error)
{
    uint64_t first = 0;
    if (!i4_place_is_spread(&selection->place))
        return i4_fail(error, "%s belongs to no PE; leave out 'pe'", name);
    if (!*range)
        return i4_fail(error, "a PE number is missing after 'pe'");
    char *dots = strstr(range, "..");
    char *dash = dots ? dots : strchr(range + 1, '-');
    if (dash)
        *dash = '\0';
    if (!read_count(range, 0, machine->config.pes - 1, "pe", &first, error))
        return false;
    uint64_t last = first;
    if (dash && !read_count(dash + (dots ? 2 : 1), first, machine->config.pes - 1, "the last PE",
                            &last, error))
        return false;
    selection->pe = (int32_t)first;
    selection->extra_pes = (uint32_t)(last - first);
    return first < selection->place.words || selection->place.words == 0 ||
           i4_fail(error, "%s has no element in PE %" PRIu64, name, first);
}

/* `indices` is what stood after the [ of C[2,3]. */
static bool select_element(const struct i4_machine *machine, const char *name, char *indices,
                           struct i4_selection *selection, struct i4_error *error)
{
    const struct i4_dimensions shape = selection->place.shape;
    char *comma = strchr(indices, ',');
    char *end = strchr(indices, ']');
    uint64_t row = 0;
    uint64_t column = 0;
    if (!shape.rows)
        return i4_fail(error, "%s has no shape; declare it with MATRIX, or write %s:4x3[1,2]", name,
                       name);
    if (!comma || !end || end < comma || end[1])
        return i4_fail(error, "write an element as %s[ROW,COLUMN], counted from 0", name);
    *comma = *end = '\0';
    if (!read_count(indices, 0, shape.rows - 1, "the row", &row, error) ||
        !read_count(comma + 1, 0, shape.columns - 1, "the column", &column, error))
        return false;
    *selection = i4_selection_word(machine, selection, (size_t)(row * shape.columns + column));
    return true;
}

bool i4_selection_parse(const struct i4_machine *machine, const char *text,
                        struct i4_selection *selection, struct i4_error *error)
{
    char *name = strdup(text);
    if (!name)
        return i4_fail_memory(error);
    char *bracket = *name ? strchr(name + 1, '[') : NULL;
    if (bracket)
        *bracket = '\0';
    char *range = bracket ? NULL : cut_pe(name);
    const char *type = strrchr(name, ':');
    *selection = (struct i4_selection){
        .pe = I4_NO_PE, .has_type = type && i4_is_alpha((unsigned char)type[strspn(type, ": ")])};
    const bool good = check_spaces(name, error) && find_place(machine, name, selection, error) &&
                      (!range || select_pes(machine, name, range, selection, error)) &&
                      (!bracket || select_element(machine, name, bracket + 1, selection, error));
    free(name);
    return good;
}

static bool read_float(const char *text, uint64_t *word, struct i4_error *error)
{
    char *end = NULL;
    errno = 0;
    const double value = i4_float_read(text, &end);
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
    const uint64_t max = negative ? (uint64_t)INT64_MAX + 1 : UINT64_MAX;
    const char *digits = text + (negative || *text == '+');
    if (!i4_is_digit((unsigned char)*digits) || !i4_count_parse(digits, 0, max, word, error))
        return i4_fail(error, "'%s' is not an integer of 64 bits%s", text,
                       strchr(text, '.') ? "; add :float to the place's name to give a float" : "");
    *word = negative ? 0 - *word : *word;
    return true;
}

static bool check_range(uint64_t word, int64_t min, int64_t max, struct i4_error *error)
{
    return ((int64_t)word >= min && (int64_t)word <= max) ||
           i4_fail(error, "the place holds whole numbers from %" PRId64 " to %" PRId64, min, max);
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
        return check_range(*word, 0, selection->part == I4_PART_BIT ? 1 : UINT8_MAX, error);
    return place->kind != I4_PLACE_REGISTER || place->address != I4_RGX ||
           check_range(*word, 0, UINT16_MAX, error);
}
