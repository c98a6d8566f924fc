#include "debug/condition.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/ascii.h"

static const struct {
    const char *sign;
    unsigned relation;
} relations[] = {
    {"==", I4_EQUAL},
    {"!=", I4_LESS | I4_GREATER | I4_UNORDERED},
    {"<=", I4_LESS | I4_EQUAL},
    {">=", I4_GREATER | I4_EQUAL},
    {"<", I4_LESS},
    {">", I4_GREATER},
    {"=", I4_EQUAL},
};

static bool read_comparison(const struct i4_machine *machine, const char *text, const char *sign,
                            const char *value, struct i4_test *test, struct i4_error *error)
{
    while (sign > text && sign[-1] == ' ')
        sign--;
    char *place = strdup(text);
    if (place)
        place[sign - text] = '\0';
    const bool good = (place || i4_fail_memory(error)) &&
                      i4_selection_parse(machine, place, &test->selection, error) &&
                      i4_selection_read_value(&test->selection, value, &test->value, error);
    free(place);
    return good;
}

bool i4_test_parse(const struct i4_machine *machine, const char *text, struct i4_test *test,
                   struct i4_error *error)
{
    const char *sign = text + strcspn(text, "=!<>");
    const bool every = i4_strncasecmp(text, "all ", 4) == 0;
    /* Right before the sign, either word is a name in the program. */
    const bool quantified = (every || i4_strncasecmp(text, "any ", 4) == 0) && text + 4 < sign;
    *test = (struct i4_test){.every = every && quantified};
    text += quantified ? 4 : 0;
    for (size_t i = 0; i < I4_COUNT(relations) && sign > text; i++) {
        const size_t length = strlen(relations[i].sign);
        if (strncmp(sign, relations[i].sign, length) != 0)
            continue;
        test->relation = relations[i].relation;
        return read_comparison(machine, text, sign, sign + length + strspn(sign + length, " "),
                               test, error);
    }
    return i4_fail(error, "write a condition as PLACE [pe K] == != < <= > >= NUMBER, such as "
                          "RGA pe 3 > 10 or $I0 == 2");
}

/* These two give the set of relations in which some word stands to the test's value. */
static unsigned compare_floats(struct i4_stretch stretch, const struct i4_test *test)
{
    const bool untyped = i4_selection_is_untyped(&test->selection);
    const double y = i4_word_float(test->value);
    unsigned found = 0;
    for (size_t i = 0; i < stretch.count; i++) {
        const uint64_t word = stretch.words[i];
        const double x =
            untyped && i4_word_looks_integer(word) ? (double)(int64_t)word : i4_word_float(word);
        /* Asking for a NaN is the only use of naming one. */
        if (isunordered(x, y))
            found |= isnan(x) && isnan(y) ? I4_EQUAL : I4_UNORDERED;
        else
            found |= x < y ? I4_LESS : x > y ? I4_GREATER : I4_EQUAL;
    }
    return found;
}

static unsigned compare_integers(struct i4_stretch stretch, const struct i4_test *test)
{
    /* With their sign bits flipped, signed words have the order of unsigned ones. */
    const uint64_t flip = test->selection.place.type == I4_TYPE_INT ? 1ULL << 63 : 0;
    const uint64_t y = test->value ^ flip;
    unsigned found = 0;
    for (size_t i = 0; i < stretch.count; i++) {
        const uint64_t x = stretch.words[i] ^ flip;
        found |= x < y ? I4_LESS : x > y ? I4_GREATER : I4_EQUAL;
    }
    return found;
}

bool i4_test_holds(const struct i4_machine *machine, const struct i4_test *test)
{
    if (!test->relation)
        return true;
    const struct i4_selection *selection = &test->selection;
    const unsigned decisive = test->every ? ~test->relation : test->relation;
    uint64_t spare = 0;
    for (size_t i = 0, count = i4_selection_count(machine, selection); i < count;) {
        const struct i4_stretch stretch = i4_selection_stretch(machine, selection, i, &spare);
        const unsigned found = selection->place.type == I4_TYPE_FLOAT
                                   ? compare_floats(stretch, test)
                                   : compare_integers(stretch, test);
        if (found & decisive)
            return !test->every;
        i += stretch.count;
    }
    return test->every;
}
