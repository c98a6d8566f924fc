#include "view/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *const view_format_names[VIEW_FORMATS] = {"auto", "float", "int", "hex"};

/* "1e+06" becomes "1e6". */
static char *shorten_exponent(char text[I4_NUMBER_SIZE])
{
    char *mark = strchr(text, 'e');
    if (mark)
        snprintf(mark, (size_t)(text + I4_NUMBER_SIZE - mark), "e%ld", strtol(mark + 1, NULL, 10));
    return text;
}

char *view_number_round(double value, size_t room, char out[I4_NUMBER_SIZE])
{
    int digits = room < 17 ? (int)room : 17;
    if (value != value)
        return i4_float_format(value, out);
    if (room > 15 && strlen(shorten_exponent(i4_float_format(value, out))) <= room)
        return out;
    do
        snprintf(out, I4_NUMBER_SIZE, "%.*g", digits, value);
    while (strlen(shorten_exponent(out)) > room && --digits > 0);
    return out;
}

char *view_number_format(uint64_t word, enum view_format format, size_t room,
                         char out[I4_NUMBER_SIZE])
{
    if (view_number_is_float(word, format))
        return view_number_round(i4_word_float(word), room, out);
    if (format == VIEW_HEX) {
        snprintf(out, I4_NUMBER_SIZE, "%0*" PRIX64, room >= 16 ? 16 : 1, word);
        return out;
    }
    i4_word_format(word, I4_TYPE_INT, out);
    return strlen(out) <= room ? out : view_number_round((double)(int64_t)word, room, out);
}

bool view_number_read(const char *text, double min, double max, double *value,
                      struct i4_error *error)
{
    char *end = NULL;
    const double number = i4_float_read(text, &end);
    if (end == text || *end || !(number >= min && number <= max))
        return i4_fail(error, "write a number from %g to %g, not '%s'", min, max, text);
    *value = number;
    return true;
}

char *view_number_group(uint64_t count, char out[I4_NUMBER_SIZE])
{
    char digits[I4_NUMBER_SIZE];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    char *end = out;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    *end = '\0';
    return out;
}
