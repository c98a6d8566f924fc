/* One value of a table, as text. */
#ifndef I4_DATA_NUMERAL_H
#define I4_DATA_NUMERAL_H

#include "base/number.h"

struct i4_numeral {
    uint64_t word;
    char mark;        /* its decimal point or comma, or 0 */
    bool could_group; /* the mark might be a thousands separator, as in 1,234 */
};

enum i4_numeral_kind {
    I4_NUMERAL_EMPTY,
    I4_NUMERAL_NUMBER,
    I4_NUMERAL_MALFORMED, /* meant as a number, but not valid: 5%, 1.2.3, NA, #DIV/0! */
    I4_NUMERAL_WORD,
    I4_NUMERAL_KINDS,
};

/* Returns NULL, or else what is wrong and how to fix it, worded to follow the quoted text. */
const char *i4_numeral_read(const char *text, size_t length, enum i4_type type,
                            struct i4_numeral *numeral);

enum i4_numeral_kind i4_numeral_kind(const char *text, size_t length);

/* As i4_word_format, but a NaN keeps its sign and payload: "-nan", "nan(0x1f)". */
char *i4_numeral_format(uint64_t word, enum i4_type type, char out[I4_NUMBER_SIZE]);

/* Any byte of a character beyond ASCII counts as one. */
static inline bool i4_is_letter(char byte)
{
    return (unsigned char)byte >= 0x80 || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

#endif
