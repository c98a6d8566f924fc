/* A lab: what a lab file asks for, and the trials that its reference has worked out. */
#ifndef I4_GRADE_LAB_H
#define I4_GRADE_LAB_H

#include <jansson.h>

#include "data/place.h"
#include "grade/files.h"
#include "setup/setup.h"

enum {
    I4_LAB_VERSION = 1,
    I4_MAX_LAB_BYTES = 1 << 20, /* of the lab file, or of a handout */
    I4_MAX_LAB_PLACES = 128,
    I4_MAX_HANDOUTS = 32,
    I4_MAX_TRIALS = 1000,
    I4_MAX_CASES = 100,
    I4_MAX_POINTS = 1000000000,
    I4_MAX_LAB_WORDS = 1 << 26, /* of all the inputs and outputs of all the trials */
    I4_STATISTICS = 10,
    I4_COUNTED_STATISTICS = 8, /* the rest are ratios */
};

/* The names of the members of struct i4_stats, in their order. */
extern const char *const i4_statistic_names[I4_STATISTICS];
double i4_statistic(const struct i4_stats *stats, size_t which);

struct i4_bounds {
    double min;
    double max;
};

struct i4_lab_place {
    const char *text;
    const json_t *input;   /* NULL for an output */
    const json_t *pes;     /* the PEs in which an output is compared; NULL for all */
    bool *is_compared;     /* the same, by PE, once the lab is prepared */
    struct i4_place place; /* in the reference; `words` is what every submission must have */
    size_t offset;         /* among the words of a trial */
};

/* A file that the teacher gave to everybody, so that anybody may include a copy. */
struct i4_handout {
    const char *name;
    struct i4_text contents; /* once the lab is prepared */
};

/* A zeroed one is empty. Once prepared it does not change, so threads may share it.
 *
 * A hand-picked case may have its own machine, constants and places, so each is a lab of one trial:
 * the lab file with the case's keys laid over it. The lab and its cases are called its parts. */
struct i4_lab {
    const char *path;     /* borrowed */
    const char *encoding; /* borrowed; the caller may set it first, to override the file's */
    json_t *json;         /* holds the strings */
    const char *title;
    const char *reference;
    const char *starter; /* or NULL */
    const char *machine; /* or NULL */
    const char *network; /* or NULL */
    struct i4_setup setup;
    struct i4_lab_place places[I4_MAX_LAB_PLACES]; /* the inputs, and then the outputs */
    size_t input_count;
    size_t place_count;
    struct i4_handout handouts[I4_MAX_HANDOUTS];
    size_t handout_count;
    uint64_t trials; /* of this part */
    uint64_t seed;
    uint64_t max_steps;       /* 0 until it is given or worked out */
    double tolerance;         /* for floats */
    double integer_tolerance; /* the same if the lab states one, and otherwise 0 */
    double points;
    double over_budget; /* the share of a trial's points for a right answer outside the budget */
    bool forbids_standard_macros;
    bool forbids[I4_OPCODES];
    struct i4_bounds budget[I4_STATISTICS];
    struct i4_lab *cases;
    size_t case_count;

    struct i4_config config;
    size_t trial_words;
    uint64_t *words;        /* for each trial, the inputs and the expected outputs */
    struct i4_stats *stats; /* the reference's, for each trial */
    size_t max_file_bytes;
    struct i4_text reference_bytes; /* as on disk, to recognise a copy; empty if it is too large */
    struct i4_strings paths;        /* of the files that the lab reads */
    struct i4_file_ids files;       /* the reference first, and then the rest that any part reads */
};

/* These fill *error on failure, and add to *diagnostics what has a place in a file. The lab is to
 * be freed either way. */
bool i4_lab_read(struct i4_lab *lab, const char *path, struct i4_diagnostics *diagnostics,
                 struct i4_error *error);

/* The same for a file's bytes, which it may change. It opens no file. */
bool i4_lab_parse(struct i4_lab *lab, const char *path, struct i4_text *contents,
                  struct i4_diagnostics *diagnostics, struct i4_error *error);

/* Draws the inputs, runs the reference on them, and fixes the machine and the limits. */
bool i4_lab_prepare(struct i4_lab *lab, struct i4_diagnostics *diagnostics, struct i4_error *error);

void i4_lab_free(struct i4_lab *lab);

static inline size_t i4_lab_trial_count(const struct i4_lab *lab)
{
    return (size_t)lab->trials + lab->case_count;
}

/* The part that has a trial. *trial counts from 0 in the whole lab, and afterwards in the part. */
static inline const struct i4_lab *i4_lab_part(const struct i4_lab *lab, size_t *trial)
{
    if (*trial < lab->trials)
        return lab;
    const struct i4_lab *part = &lab->cases[*trial - lab->trials];
    *trial = 0;
    return part;
}

#endif
