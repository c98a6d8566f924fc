/* Numbers as words and as text. */
#ifndef I4_BASE_NUMBER_H
#define I4_BASE_NUMBER_H

#include <string.h>

#include "base/ascii.h"
#include "base/error.h"

/* How a word is shown or read. The values are stored in images. */
enum i4_type { I4_TYPE_FLOAT, I4_TYPE_INT, I4_TYPE_HEX };

enum { I4_NUMBER_SIZE = 32 };

static inline double i4_word_float(uint64_t word)
{
    double value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static inline uint64_t i4_float_word(double value)
{
    uint64_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

/* Each argument is evaluated twice. */
#define I4_MIN(a, b) ((a) < (b) ? (a) : (b))
#define I4_MAX(a, b) ((a) > (b) ? (a) : (b))

/* The remainder from 0 to modulus - 1, also of a negative value. */
static inline uint32_t i4_wrap(int64_t value, uint32_t modulus)
{
    const int64_t remainder = value % (int64_t)modulus;
    return (uint32_t)(remainder < 0 ? remainder + (int64_t)modulus : remainder);
}

/* The greatest, which for a number and 0 is that number. */
static inline uint32_t i4_common_divisor(uint32_t a, uint32_t b)
{
    while (b != 0) {
        const uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* ⌈log₂ value⌉, and 0 for 0. */
static inline unsigned i4_log2_ceil(uint64_t value)
{
    return value <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(value - 1);
}

/* The ending of a noun after this count. */
static inline const char *i4_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* These and every printf depend on the locale, which base/scope.h keeps at "C". */

/* As strtod. */
double i4_float_read(const char *text, char **end);

/* digits × 10^exponent, correctly rounded. False if that needs i4_float_read. */
bool i4_float_from_decimal(uint64_t digits, int exponent, double *value);

/* Short text that reads back to the same bits: "0.1", "3", "1e+100", "nan", "-inf". Returns out. */
char *i4_float_format(double value, char out[I4_NUMBER_SIZE]);
char *i4_word_format(uint64_t word, enum i4_type type, char out[I4_NUMBER_SIZE]);

/* Reads a whole number such as 13, 0xD, 0b1101, 0o15 or 1e9 between `min` and `max`. */
bool i4_count_parse(const char *text, uint64_t min, uint64_t max, uint64_t *count,
                    struct i4_error *error);

/* Reads a number of bytes such as 4096, 256M or 1.5GiB. Every unit is a power of 1,024. */
bool i4_size_parse(const char *text, uint64_t *bytes, struct i4_error *error);

#endif
