#include "data/numeral.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/ascii.h"

/* The longest leaves room for the exact decimal expansion of any float. */
enum { LONGEST_NUMERAL = 1100, LARGEST_EXPONENT = 100000 };

static const uint64_t sign_bit = 1ULL << 63;
static const uint64_t infinity_bits = 0x7FFULL << 52;
static const uint64_t quiet_bit = 1ULL << 51;
static const uint64_t fraction_bits = (1ULL << 52) - 1;

static const char not_a_number[] = "is not a number";
static const char not_whole[] = "is not a whole number, and this place holds integers; round it, "
                                "or load the place as NAME:float";
static const char too_large[] = "is out of range: integers run from -2^63 to 2^63-1, and one "
                                "loaded as NAME:hex may reach 2^64-1";

/* A decimal number: significand × 10^exponent. */
struct decimal {
    uint64_t significand;
    int exponent;
    int dropped;  /* digits that did not fit in the significand */
    bool inexact; /* one of them was not 0 */
};

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && i4_strncasecmp(text, word, length) == 0;
}

static const char *scan_digits(const char *at, const char *end, struct decimal *decimal)
{
    uint64_t value = decimal->significand;
    for (; at < end && i4_is_digit(*at); at++) {
        const uint64_t digit = (uint64_t)(*at - '0');
        if (value < UINT64_MAX / 10 ||
            (value == UINT64_MAX / 10 && digit <= UINT64_MAX % 10 && !decimal->dropped)) {
            value = value * 10 + digit;
        } else {
            decimal->dropped++;
            decimal->inexact |= digit != 0;
        }
    }
    decimal->significand = value;
    return at;
}

/* Fortran writes D for E. */
static bool scan_exponent(const char *at, const char *end, int *exponent)
{
    if ((*at | 0x20) != 'e' && (*at | 0x20) != 'd')
        return false;
    const bool negative = ++at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    int value = 0;
    const char *first = at;
    for (; at < end && i4_is_digit(*at); at++)
        value = value < LARGEST_EXPONENT ? value * 10 + (*at - '0') : value;
    *exponent += negative ? -value : value;
    return at == end && at > first;
}

static bool scan_decimal(const char *start, const char *end, struct decimal *decimal,
                         struct i4_numeral *numeral)
{
    const char *at = scan_digits(start, end, decimal);
    const ptrdiff_t before = at - start;
    ptrdiff_t after = 0;
    if (at < end && (*at == '.' || *at == ',')) {
        numeral->mark = *at;
        at = scan_digits(at + 1, end, decimal);
        after = at - start - before - 1;
        if (numeral->mark == ',' && (!before || !after))
            return false;
    }
    numeral->could_group = after == 3 && before >= 1 && before <= 3 && *start != '0' && at == end;
    decimal->exponent = decimal->dropped - (int)after;
    return before + after > 0 && (at == end || scan_exponent(at, end, &decimal->exponent));
}

/* The C library knows neither a decimal comma nor Fortran's D. */
static double read_float(const char *start, const char *end)
{
    char plain[LONGEST_NUMERAL + 1];
    char *next = plain;
    for (; start < end; start++)
        *next++ = (char)(*start == ',' ? '.' : i4_is_letter(*start) ? 'e' : *start);
    *next = '\0';
    return i4_float_read(plain, NULL);
}

static const char *to_float(const char *start, const char *end, const struct decimal *decimal,
                            uint64_t *word)
{
    double value = 0;
    if (decimal->inexact || !i4_float_from_decimal(decimal->significand, decimal->exponent, &value))
        value = read_float(start, end);
    *word = i4_float_word(value);
    if (isinf(value) || (value == 0 && decimal->significand != 0))
        return "is out of range: a float's magnitude runs from 5e-324 to 1.8e308; write 0 or inf "
               "if that is meant";
    return NULL;
}

static const char *to_magnitude(const struct decimal *decimal, uint64_t *magnitude)
{
    int exponent = decimal->exponent;
    *magnitude = decimal->significand;
    if (decimal->inexact)
        return exponent > 0 ? too_large : not_whole;
    for (; exponent < 0 && *magnitude; exponent++, *magnitude /= 10)
        if (*magnitude % 10)
            return not_whole;
    for (; exponent > 0 && *magnitude; exponent--)
        if (__builtin_mul_overflow(*magnitude, 10, magnitude))
            return too_large;
    return NULL;
}

/* 0x1F or 0b101. */
static const char *read_bits(const char *at, const char *end, uint64_t *word)
{
    const int letter = end - at > 2 && at[0] == '0' ? at[1] | 0x20 : 0;
    const unsigned shift = letter == 'x' ? 4 : 1;
    bool overflows = false;
    if (letter != 'x' && letter != 'b')
        return not_a_number;
    for (*word = 0, at += 2; at < end; at++) {
        const unsigned digit = i4_is_digit(*at)    ? (unsigned)(*at - '0')
                               : i4_is_letter(*at) ? (unsigned)((*at | 0x20) - 'a') + 10
                                                   : UINT8_MAX;
        if (digit >> shift || (unsigned char)*at >= 0x80)
            return not_a_number;
        overflows |= *word >> (64 - shift) != 0;
        *word = *word << shift | digit;
    }
    return overflows ? "does not fit in a word of 64 bits" : NULL;
}

static bool read_non_finite(const char *at, const char *end, uint64_t *word)
{
    const size_t length = (size_t)(end - at);
    uint64_t payload = quiet_bit;
    if (is_word(at, length, "inf") || is_word(at, length, "infinity") || is_word(at, length, "∞"))
        payload = 0;
    else if (!is_word(at, length, "nan") &&
             (length < 5 || i4_strncasecmp(at, "nan(", 4) != 0 || end[-1] != ')' ||
              read_bits(at + 4, end - 1, &payload) || payload == 0 || payload > fraction_bits))
        return false;
    *word = infinity_bits | payload;
    return true;
}

/* Leaves the sign to the caller. Only a word written as bits may use the sign bit as it likes. */
static const char *read_unsigned(const char *at, const char *end, enum i4_type type,
                                 struct i4_numeral *numeral, bool *is_bits)
{
    struct decimal decimal = {0};
    if (scan_decimal(at, end, &decimal, numeral)) {
        if (type == I4_TYPE_FLOAT)
            return to_float(at, end, &decimal, &numeral->word);
        if (type == I4_TYPE_HEX && end - at > 1 && at[0] == '0' && i4_is_digit(at[1]))
            return "could be decimal or hexadecimal; write 0x before hexadecimal digits";
        return to_magnitude(&decimal, &numeral->word);
    }
    if (read_non_finite(at, end, &numeral->word))
        return type == I4_TYPE_FLOAT ? NULL : not_whole;
    const char *flaw = read_bits(at, end, &numeral->word);
    *is_bits = true;
    if (!flaw && type == I4_TYPE_FLOAT)
        return "is a pattern of bits, and this place holds floats; write it in decimal, or load "
               "the place as NAME:hex or NAME:int";
    return flaw;
}

static const char *read_signed(const char *text, size_t length, enum i4_type type,
                               struct i4_numeral *numeral)
{
    const bool negative = text[0] == '-';
    bool is_bits = false;
    *numeral = (struct i4_numeral){0};
    if (length > LONGEST_NUMERAL)
        return "is too long: the limit for a number is 1100 characters";
    const char *flaw =
        read_unsigned(text + (negative || text[0] == '+'), text + length, type, numeral, &is_bits);
    if (flaw)
        return flaw;
    if (type == I4_TYPE_FLOAT) {
        numeral->word |= negative ? sign_bit : 0;
        return NULL;
    }
    if (negative ? numeral->word > sign_bit
                 : numeral->word >= sign_bit && type == I4_TYPE_INT && !is_bits)
        return too_large;
    numeral->word = negative ? 0 - numeral->word : numeral->word;
    return NULL;
}

/* What spreadsheets, R and people write where there is no value. */
static bool is_missing(const char *text, size_t length)
{
    static const char *const marks[] = {"na",   "n/a", "n.a.",    "<na>", "null",
                                        "none", "nil", "missing", "true", "false"};
    for (size_t i = 0; i < I4_COUNT(marks); i++)
        if (is_word(text, length, marks[i]))
            return true;
    size_t punctuation = 0;
    while (punctuation < length && strchr("-?.#", text[punctuation]))
        punctuation++;
    return punctuation == length ||
           (text[0] == '#' && (strchr("!?", text[length - 1]) || is_word(text, length, "#n/a")));
}

static bool has_only(const char *text, size_t length, const char *allowed)
{
    for (size_t at = 0; at < length; at++)
        if (!i4_is_digit(text[at]) && !strchr(allowed, text[at]))
            return false;
    return true;
}

static const char *explain(const char *text, size_t length, enum i4_type type)
{
    if (length >= 3 && has_only(text, length, ".") && !memcmp(text, "...", 3))
        return "stands for values that were left out in printing; save the whole array to a file";
    if (is_missing(text, length))
        return "is not a number; write 0, 1 or nan, whichever it stands for";
    if (text[length - 1] == '*')
        return "marks a factor that was taken out of all the values in printing; save the array "
               "to a file, as MATLAB's writematrix does";
    if (text[length - 1] == '%')
        return "is a percentage; write it as a plain number";
    if (text[length - 1] == '-' || (text[0] == '(' && text[length - 1] == ')'))
        return "is not a number; a negative one has a minus sign in front, and no brackets";
    if (type != I4_TYPE_FLOAT && has_only(text, length, "abcdefABCDEF"))
        return "is not a decimal number; write 0x before hexadecimal digits";
    if (has_only(text, length, "+-.,'_ ;\t\u00A0\u2009\u202F"))
        return "is not one number; save numbers without thousands separators, and put the same "
               "separator between all values";
    return "is not a number; remove any word or unit, or begin the line with # to make it a "
           "comment";
}

const char *i4_numeral_read(const char *text, size_t length, enum i4_type type,
                            struct i4_numeral *numeral)
{
    const char *flaw = read_signed(text, length, type, numeral);
    return flaw == not_a_number ? explain(text, length, type) : flaw;
}

/* Whether it has a digit near its start, and no word after a space as "8x8 matrix" has. */
static bool resembles_number(const char *text, size_t length)
{
    static const char *const leads[] = {"+", "-", ".",  "(", "$", "~", "<", ">",
                                        "=", "'", "\"", " ", "€", "£", "¥", "￥"};
    size_t at = 0;
    for (size_t i = 0; i < I4_COUNT(leads);) {
        const size_t size = strlen(leads[i]);
        const bool matches = length - at > size && memcmp(text + at, leads[i], size) == 0;
        at += matches ? size : 0;
        i = matches ? 0 : i + 1;
    }
    if (!i4_is_digit(text[at]))
        return false;
    for (; at + 4 < length; at++)
        if (text[at] == ' ' && i4_is_letter(text[at + 1]) && i4_is_letter(text[at + 4]))
            return false;
    return true;
}

enum i4_numeral_kind i4_numeral_kind(const char *text, size_t length)
{
    struct i4_numeral numeral;
    if (length == 0)
        return I4_NUMERAL_EMPTY;
    if (length <= LONGEST_NUMERAL &&
        read_signed(text, length, I4_TYPE_INT, &numeral) != not_a_number)
        return I4_NUMERAL_NUMBER;
    return is_missing(text, length) || resembles_number(text, length) ? I4_NUMERAL_MALFORMED
                                                                      : I4_NUMERAL_WORD;
}

char *i4_numeral_format(uint64_t word, enum i4_type type, char out[I4_NUMBER_SIZE])
{
    if (type != I4_TYPE_FLOAT || !isnan(i4_word_float(word)))
        return i4_word_format(word, type, out);
    const char *sign = word & sign_bit ? "-" : "";
    if ((word & fraction_bits) == quiet_bit)
        snprintf(out, I4_NUMBER_SIZE, "%snan", sign);
    else
        snprintf(out, I4_NUMBER_SIZE, "%snan(0x%" PRIx64 ")", sign, word & fraction_bits);
    return out;
}
