#include "exercises/units.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "base/unicode.h"

static const struct {
    const char *noun;
    const char *base;
    const char *examples;
} dimensions[] = {
    [I4_PLAIN_NUMBER] = {"a plain number", "", "no unit"},
    [I4_TIME] = {"a time", " s", "s, ms, us or ns"},
    [I4_DATA] = {"an amount of data", " b", "b for bits or B for bytes, as in 512b, 4kB or 1MiB"},
    [I4_RATE] = {"a bandwidth", " b/s", "b/s for bits or B/s for bytes, as in 10Mb/s or 33MB/s"},
    [I4_DISTANCE] = {"a distance", " m", "km, m, cm or mm"},
    [I4_SPEED] = {"a speed", " m/s", "m/s, km/s or c, as in 0.5c"},
};

/* Dividing by 10⁶ is exact where multiplying by 10⁻⁶ is not. */
struct unit {
    const char *name;
    enum i4_dimension dimension;
    double times;
    double over;
};

static const struct unit fixed_units[] = {
    {"", I4_PLAIN_NUMBER, 1, 1}, {"s", I4_TIME, 1, 1},        {"ms", I4_TIME, 1, 1e3},
    {"us", I4_TIME, 1, 1e6},     {"µs", I4_TIME, 1, 1e6},     {"μs", I4_TIME, 1, 1e6},
    {"ns", I4_TIME, 1, 1e9},     {"ps", I4_TIME, 1, 1e12},    {"km", I4_DISTANCE, 1e3, 1},
    {"m", I4_DISTANCE, 1, 1},    {"cm", I4_DISTANCE, 1, 100}, {"mm", I4_DISTANCE, 1, 1e3},
    {"m/s", I4_SPEED, 1, 1},     {"km/s", I4_SPEED, 1e3, 1},  {"c", I4_SPEED, I4_LIGHT_SPEED, 1},
};

static bool skip(const char **text, const char *start)
{
    const bool found = strncmp(*text, start, strlen(start)) == 0;
    *text += found ? strlen(start) : 0;
    return found;
}

static bool find_data_unit(const char *name, struct unit *unit)
{
    static const char prefixes[] = "KMGT";
    *unit = (struct unit){name, I4_DATA, 1, 1};
    const char *prefix = *name ? strchr(prefixes, *name == 'k' ? 'K' : *name) : NULL;
    if (prefix) {
        name++;
        unit->times = pow(skip(&name, "i") ? 1024 : 1000, (double)(prefix - prefixes + 1));
    }
    if (skip(&name, "byte") || skip(&name, "Byte")) {
        unit->times *= 8;
        skip(&name, "s");
    } else if (skip(&name, "bit")) {
        skip(&name, "s");
    } else if (skip(&name, "B")) {
        unit->times *= 8;
    } else if (!skip(&name, "b")) {
        return false;
    }
    if (skip(&name, "/s") || skip(&name, "ps"))
        unit->dimension = I4_RATE;
    return !*name;
}

static bool find_unit(const char *name, struct unit *unit)
{
    for (size_t i = 0; i < I4_COUNT(fixed_units); i++) {
        *unit = fixed_units[i];
        if (strcmp(name, unit->name) == 0)
            return true;
    }
    return find_data_unit(name, unit);
}

static bool parse_folded(const char *text, enum i4_dimension dimension, double *value,
                         struct i4_error *error)
{
    const char *noun = dimensions[dimension].noun;
    const char *examples = dimensions[dimension].examples;
    char *end;
    errno = 0;
    const double number = i4_float_read(text, &end);
    const bool zero = number == 0 && errno != ERANGE;
    if (end == text || strspn(text, " +-.0123456789eE") < (size_t)(end - text))
        return i4_fail(error, "expected %s, not '%s'", noun, text);
    if (number < 0)
        return i4_fail(error, "'%s' is negative", text);
    const char *name = end + strspn(end, " ");
    struct unit unit;
    if (!find_unit(name, &unit))
        return i4_fail(error, "'%s' is not a unit: %s takes %s", name, noun, examples);
    if (unit.dimension != dimension && *name)
        return i4_fail(error, "'%s' is %s: %s takes %s", text, dimensions[unit.dimension].noun,
                       noun, examples);
    if (unit.dimension != dimension && !zero)
        return i4_fail(error, "'%s' needs a unit: %s", text, examples);
    *value = fabs(number) * unit.times / unit.over;
    if (!zero && (*value < 1e-30 || *value > 1e30))
        return i4_fail(error, "'%s' is not between 1e-30 and 1e30%s", text,
                       dimensions[dimension].base);
    return true;
}

bool i4_quantity_parse(const char *text, enum i4_dimension dimension, double *value,
                       struct i4_error *error)
{
    struct i4_text folded = {0};
    i4_utf8_add_folded(&folded, text, strlen(text));
    while (folded.length && folded.bytes[folded.length - 1] == ' ')
        i4_text_truncate(&folded, folded.length - 1);
    const bool good = folded.failed
                          ? i4_fail_memory(error)
                          : parse_folded(i4_text_string(&folded), dimension, value, error);
    i4_text_free(&folded);
    return good;
}

struct i4_quantity_text i4_quantity_format(double value, enum i4_dimension dimension)
{
    static const char *const times[] = {" ms", " µs", " ns"};
    static const char *const rates[] = {" kb/s", " Mb/s", " Gb/s"};
    const char *unit = dimensions[dimension].base;
    for (size_t i = 0; dimension == I4_TIME && i < I4_COUNT(times) && value > 0 && value < 1; i++) {
        value *= 1000;
        unit = times[i];
    }
    for (size_t i = 0; dimension == I4_RATE && i < I4_COUNT(rates) && value >= 1000; i++) {
        value /= 1000;
        unit = rates[i];
    }
    struct i4_quantity_text out;
    snprintf(out.text, sizeof out.text, "%.*g%s", dimension == I4_TIME ? 7 : 13, value, unit);
    return out;
}
