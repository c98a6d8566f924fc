/* What the readers of a lab file share. Each returns false after filling *error. */
#ifndef I4_GRADE_KEYS_H
#define I4_GRADE_KEYS_H

#include "grade/lab.h"

/* ---- keys.c ---- */

/* A misspelt key would change the marks unnoticed, so each must be one of those known. */
bool i4_key_find(const char *key, const char *const *known, size_t count, size_t *which,
                 struct i4_error *error);
bool i4_keys_check(json_t *object, const char *const *known, size_t count, struct i4_error *error);

bool i4_key_text(const json_t *value, const char **text, struct i4_error *error);
bool i4_key_count(const json_t *value, uint64_t min, uint64_t max, uint64_t *count,
                  struct i4_error *error);

/* A number from 0 to `max`, which may be infinite. */
bool i4_key_size(const json_t *value, double max, double *size, struct i4_error *error);

/* A number or a string, as an option would have it; NULL for any other value. */
const char *i4_key_option_text(const json_t *value, char number[I4_NUMBER_SIZE]);

/* ---- places.c ---- */

bool i4_lab_set_inputs(struct i4_lab *lab, json_t *inputs, struct i4_error *error);
bool i4_lab_set_outputs(struct i4_lab *lab, const json_t *outputs, struct i4_error *error);

#endif
