/* Words as the view shows them. */
#ifndef I4_VIEW_NUMBER_H
#define I4_VIEW_NUMBER_H

#include "debug/selection.h"

/* Words carry no type, so VIEW_AUTO goes by the look of each. */
enum view_format { VIEW_AUTO, VIEW_FLOAT, VIEW_INT, VIEW_HEX, VIEW_FORMATS };

extern const char *const view_format_names[VIEW_FORMATS];

static inline bool view_number_is_float(uint64_t word, enum view_format format)
{
    return format == VIEW_AUTO ? !i4_word_looks_integer(word) : format == VIEW_FLOAT;
}

/* Its place on the heat scale. Hex is only a way of writing, and leaves the colours alone. */
static inline double view_number_value(uint64_t word, enum view_format format)
{
    const bool is_float = view_number_is_float(word, format == VIEW_HEX ? VIEW_AUTO : format);
    return is_float ? i4_word_float(word) : (double)(int64_t)word;
}

/* These write at most `room` characters if the number can be rounded to that, and return `out`. */
char *view_number_format(uint64_t word, enum view_format format, size_t room,
                         char out[I4_NUMBER_SIZE]);
char *view_number_round(double value, size_t room, char out[I4_NUMBER_SIZE]);

/* Reads a number within a range. Leaves *value alone on failure. */
bool view_number_read(const char *text, double min, double max, double *value,
                      struct i4_error *error);

/* "1,234,567". */
char *view_number_group(uint64_t count, char out[I4_NUMBER_SIZE]);

#endif
