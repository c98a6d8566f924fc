/* Floats to and from decimal text, with the results of snprintf and strtod.
 *
 * Those two calls alone make a CSV-to-CSV matrix add several times slower, and slower than NumPy.
 * So numbers of everyday size are converted with 128-bit integers, using 10^k = 5^k · 2^k.
 *
 * Writing gives the first of "%.15g", "%.16g" and "%.17g" that reads back. A float is m·2^e. For
 * k decimals, round m·10^k·2^e, which is m·5^k shifted right by -(e + k). The result reads back if
 * the rounding moved it by less than half the gap between floats, which is 5^k / 2 before the
 * shift. For 0.1, k = 15 gives 100000000000000, whose zeros are then dropped. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"

__extension__ typedef unsigned __int128 wide;

enum { MAX_POWER_OF_FIVE = 27 }; /* that fits in a word */
enum { MIN_DIGITS = 15, MAX_DIGITS = 17, FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

static uint64_t power_of_five(int exponent)
{
    uint64_t result = 1;
    for (uint64_t power = 5; exponent > 0; exponent /= 2, power *= power)
        result *= exponent % 2 ? power : 1;
    return result;
}

/* Dividend and divisor are moved to the top of their words, so that the quotient has at least ten
 * spare bits. Any remainder sets the last of them, which makes the final rounding correct. */
bool i4_float_from_decimal(uint64_t digits, int exponent, double *value)
{
    if (digits == 0 || exponent > 0 || exponent < -MAX_POWER_OF_FIVE)
        return false;
    const uint64_t divisor = power_of_five(-exponent);
    const int above = __builtin_clzll(digits);
    const int below = __builtin_clzll(divisor);
    const wide dividend = (wide)(digits << above) << 63;
    const uint64_t quotient = (uint64_t)(dividend / (divisor << below));
    const bool is_exact = (wide)quotient * (divisor << below) == dividend;
    const int scale = below - above - 63 + exponent;
    *value = (double)(quotient | !is_exact) *
             i4_word_float((uint64_t)(EXPONENT_BIAS + scale) << FRACTION_BITS);
    return true;
}

double i4_float_read(const char *text, char **end)
{
    return strtod(text, end);
}

/* Writes digits / 10^decimals, with no zeros at the end of its fraction. */
static void write_fixed(uint64_t digits, int decimals, char *out)
{
    char reversed[I4_NUMBER_SIZE];
    int length = 0;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    for (; digits > 0 || length <= decimals; digits /= 10)
        reversed[length++] = (char)('0' + digits % 10);
    while (length > 0) {
        if (length == decimals)
            *out++ = '.';
        *out++ = reversed[--length];
    }
    *out = '\0';
}

/* For a size from 1e-4 to below 1e15, which "%g" writes without an exponent. A power of two has a
 * smaller gap below it than above, but in this range it has at most 15 digits and so is exact. */
static void write_everyday(double size, char *out)
{
    static const double tens[] = {1e-3, 1e-2, 1e-1, 1e0,  1e1,  1e2,  1e3,  1e4,  1e5, 1e6,
                                  1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const uint64_t word = i4_float_word(size);
    const uint64_t m = (word & ((1ULL << FRACTION_BITS) - 1)) | 1ULL << FRACTION_BITS;
    const int e = (int)(word >> FRACTION_BITS) - EXPONENT_BIAS - FRACTION_BITS;
    int k = MIN_DIGITS + 3;
    for (const double *ten = tens; size >= *ten; ten++)
        k--;
    uint64_t five = power_of_five(k);
    for (int precision = MIN_DIGITS;; precision++, k++, five *= 5) {
        const wide exact = (wide)m * five;
        const wide unit = (wide)1 << -(e + k);
        const wide rest = exact & (unit - 1);
        const uint64_t below = (uint64_t)(exact >> -(e + k));
        const bool rounds_up = 2 * rest > unit || (2 * rest == unit && below % 2 == 1);
        if (2 * (rounds_up ? unit - rest : rest) < five || precision == MAX_DIGITS) {
            write_fixed(below + rounds_up, k, out);
            return;
        }
    }
}

char *i4_float_format(double value, char out[I4_NUMBER_SIZE])
{
    const double size = fabs(value);
    out[0] = '-';
    if (isnan(value))
        snprintf(out, I4_NUMBER_SIZE, "nan");
    else if (size < 1e15 && size == (double)(uint64_t)size)
        write_fixed((uint64_t)size, 0, out + !!signbit(value));
    else if (size >= 1e-4 && size < 1e15)
        write_everyday(size, out + !!signbit(value));
    else
        for (int digits = MIN_DIGITS; digits <= MAX_DIGITS; digits++) {
            snprintf(out, I4_NUMBER_SIZE, "%.*g", digits, value);
            if (strtod(out, NULL) == value)
                break;
        }
    return out;
}
