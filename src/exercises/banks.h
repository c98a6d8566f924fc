/* Skewed storage: element (i, j) of a matrix lies in bank (i·down + j·across) mod M. */
#ifndef I4_EXERCISES_BANKS_H
#define I4_EXERCISES_BANKS_H

#include "base/error.h"

enum { I4_BANKS_MAX = 1 << 24, I4_BANKS_MAX_ELEMENTS = 1 << 20 };

struct i4_banks {
    uint32_t count;
    uint32_t down;
    uint32_t across;
    uint32_t rows;
    uint32_t columns;
};

/* Reads "5", "2,1" and "4x4". With no skew, the matrix is stored row after row. */
bool i4_banks_parse(const char *count, const char *skew, const char *matrix, struct i4_banks *banks,
                    struct i4_error *error);

uint32_t i4_banks_of(const struct i4_banks *banks, uint32_t row, uint32_t column);

/* The diagonals start at the two top corners. */
enum i4_slice {
    I4_SLICE_ROW,
    I4_SLICE_COLUMN,
    I4_SLICE_DIAGONAL,
    I4_SLICE_ANTIDIAGONAL,
    I4_SLICES
};

/* Reading a row, a column or a diagonal all at once. */
struct i4_slice_access {
    uint32_t elements;
    uint32_t stride; /* from one element's bank to the next, below M */
    uint32_t banks;  /* that the stride reaches: M / gcd(stride, M) */
    uint32_t cycles; /* the most elements in one bank; 1 is free of conflict */
};

struct i4_slice_access i4_banks_access(const struct i4_banks *banks, enum i4_slice slice);

#endif
