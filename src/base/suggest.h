/* "Did you mean …?": finding the known word nearest to a mistyped one. */
#ifndef I4_BASE_SUGGEST_H
#define I4_BASE_SUGGEST_H

#include <stddef.h>

/* Set `typed` and zero the rest. `best` stays NULL unless a candidate is near enough to offer. */
struct i4_suggestion {
    const char *typed;
    const char *best;
    size_t distance;
};

/* Keeps the pointer. Of equally near candidates the first wins. ASCII case is ignored. */
void i4_suggestion_consider(struct i4_suggestion *suggestion, const char *candidate);

#endif
