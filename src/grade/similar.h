/* Finding programs whose assembled code is alike. */
#ifndef I4_GRADE_SIMILAR_H
#define I4_GRADE_SIMILAR_H

#include "grade/lab.h"

/* Honest programs with fewer distinct runs of three instructions than this are often the same. */
enum { I4_MIN_FINGERPRINT = 12 };

/* The hashes are malloc'ed, sorted and distinct. */
struct i4_fingerprint {
    uint64_t *hashes;
    size_t count;
};

/* False when out of memory. */
bool i4_fingerprint_make(const struct i4_lab *lab, const struct i4_program *program,
                         struct i4_fingerprint *fingerprint);

/* Removes what is also in `given`. */
void i4_fingerprint_subtract(struct i4_fingerprint *fingerprint,
                             const struct i4_fingerprint *given);

struct i4_similar_pair {
    size_t first; /* the lower number */
    size_t second;
    double similarity; /* 1 for the same code */
};

/* A zeroed one is empty. The caller frees `pairs`. */
struct i4_similar {
    struct i4_similar_pair *pairs; /* the most alike first */
    size_t count;
    size_t capacity;
    size_t compared; /* the programs that were long enough */
};

/* It removes from the fingerprints what most of them share. False when out of memory. */
bool i4_similar_find(struct i4_fingerprint *fingerprints, size_t count, struct i4_similar *similar);

#endif
