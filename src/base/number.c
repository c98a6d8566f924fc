#include "base/number.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"

char *i4_word_format(uint64_t word, enum i4_type type, char out[I4_NUMBER_SIZE])
{
    if (type == I4_TYPE_FLOAT)
        return i4_float_format(i4_word_float(word), out);
    if (type == I4_TYPE_INT)
        snprintf(out, I4_NUMBER_SIZE, "%" PRId64, (int64_t)word);
    else
        snprintf(out, I4_NUMBER_SIZE, "0x%016" PRIx64, word);
    return out;
}

static int base_of(const char *text)
{
    if (text[0] != '0')
        return 10;
    const int letter = i4_to_lower((unsigned char)text[1]);
    return letter == 'x' ? 16 : letter == 'b' ? 2 : letter == 'o' ? 8 : 10;
}

/* Sets errno to ERANGE for a whole number that 64 bits cannot hold. */
static bool read_whole(const char *text, uint64_t *value)
{
    const int base = base_of(text);
    const char *digits = base == 10 ? text : text + 2;
    char *end = NULL;
    errno = 0;
    if (!i4_is_xdigit((unsigned char)*digits))
        return false;
    *value = strtoull(digits, &end, base);
    if (*end == '\0' || base != 10 || end == digits)
        return *end == '\0';
    const double real = i4_float_read(digits, &end);
    if (*end != '\0' || real != floor(real))
        return false;
    errno = real < 0x1p64 ? 0 : ERANGE;
    *value = errno ? 0 : (uint64_t)real;
    return true;
}

bool i4_count_parse(const char *text, uint64_t min, uint64_t max, uint64_t *count,
                    struct i4_error *error)
{
    const bool negative = text[0] == '-';
    uint64_t value = 0;
    if (!read_whole(text + (negative || text[0] == '+'), &value))
        return i4_fail(error, "'%s' is not a whole number", text);
    if (errno == ERANGE || (negative && value > 0) || value < min || value > max)
        return i4_fail(error, "%s is outside the range %" PRIu64 " to %" PRIu64, text, min, max);
    *count = value;
    return true;
}

bool i4_size_parse(const char *text, uint64_t *bytes, struct i4_error *error)
{
    static const char prefixes[] = "KMGT";
    char *unit = NULL;
    double size = i4_float_read(text, &unit);
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(prefixes, i4_to_upper((unsigned char)*unit)) : NULL;
    if (prefix) {
        size = ldexp(size, 10 * (int)(prefix - prefixes + 1));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    if (!i4_is_digit((unsigned char)text[0]) || (*unit && i4_strcasecmp(unit, "B") != 0) ||
        size >= 0x1p63)
        return i4_fail(error, "'%s' is not a size; write one such as 4096, 256M or 2G", text);
    *bytes = (uint64_t)size;
    return true;
}
