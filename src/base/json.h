/* JSON values and the one JSON writer, on top of jansson. */
#ifndef I4_BASE_JSON_H
#define I4_BASE_JSON_H

#include <jansson.h>

#include "base/diagnostics.h"
#include "base/number.h"

/* Whether jansson has failed to allocate a value during this call. The request then fails as a
 * whole, so the code that builds an answer need not check each value. */
bool i4_json_lost_memory(void);

json_t *i4_json_text(const char *text); /* of any bytes */
json_t *i4_json_float(double value);    /* "nan", "inf" and "-inf" are strings */
json_t *i4_json_count(uint64_t count);  /* a string above 2⁵³ */
json_t *i4_json_word(uint64_t word, enum i4_type type);
json_t *i4_json_diagnostics(const struct i4_diagnostics *diagnostics);

/* These read back a member that the functions above made. A missing one is "" or 0. */
const char *i4_json_string_of(const json_t *object, const char *key);
double i4_json_float_of(const json_t *object, const char *key);
uint64_t i4_json_count_of(const json_t *object, const char *key);

/* ---- Packed lists: 4 bytes a number, where jansson would take 40. Only this writer can print
 * them.
 */

#define I4_JSON_GROUP_START UINT32_C(0x80000000)

struct i4_json_numbers {
    const uint32_t *items;
    size_t count;
};

/* A list of numbers, in which UINT32_MAX is written as null. */
json_t *i4_json_numbers(const uint32_t *numbers, size_t count);

/* A list of lists. The first number of each has I4_JSON_GROUP_START added. */
json_t *i4_json_groups(const uint32_t *numbers, size_t count);

/* Either kind, as it was given. Any other value is an empty list. */
struct i4_json_numbers i4_json_unpack_numbers(const json_t *value);
struct i4_json_numbers i4_json_numbers_of(const json_t *object, const char *key);

/* ---- Writing ---- */

/* The text of i4_json_word, made without allocating. Returns out. */
char *i4_json_word_text(uint64_t word, enum i4_type type, char out[I4_NUMBER_SIZE]);

/* Adds the value on one line, with floats as short as will read back. */
void i4_json_format(json_t *value, struct i4_text *out);

/* The same, but within a packed list it calls `drain`, which may print `out` and empty it. The list
 * is cut short if that returns false. */
void i4_json_stream(json_t *value, struct i4_text *out, bool (*drain)(void *context),
                    void *context);

#endif
