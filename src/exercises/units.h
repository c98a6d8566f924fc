/* Quantities with their units. Prefixes are powers of 1,000, but for Ki, Mi, Gi and Ti. */
#ifndef I4_EXERCISES_UNITS_H
#define I4_EXERCISES_UNITS_H

#include "base/error.h"

enum i4_dimension {
    I4_PLAIN_NUMBER,
    I4_TIME,     /* in seconds */
    I4_DATA,     /* in bits */
    I4_RATE,     /* in bits a second */
    I4_DISTANCE, /* in metres */
    I4_SPEED,    /* in metres a second */
};

/* As the textbooks round it. */
#define I4_LIGHT_SPEED 299792500.0

/* Reads a quantity such as "10 Mb/s" that is 0 or lies from 10⁻³⁰ to 10³⁰. Only 0 may leave its
 * unit out. */
bool i4_quantity_parse(const char *text, enum i4_dimension dimension, double *value,
                       struct i4_error *error);

struct i4_quantity_text {
    char text[48];
};

/* "1.300667 ms": a time or a rate takes the prefix that suits it; the rest stay in base units. */
struct i4_quantity_text i4_quantity_format(double value, enum i4_dimension dimension);

#endif
