/* Assembling a submission without letting it read what is not its student's. */
#ifndef I4_GRADE_CONFINE_H
#define I4_GRADE_CONFINE_H

#include "grade/class.h"
#include "grade/lab.h"

enum { I4_MAX_SUBMISSION_INCLUDES = 256 };

/* Serves all the programs of one student. Set the first two and zero the rest. */
struct i4_confinement {
    const struct i4_lab *lab;
    const struct i4_student *student;
    json_t *index; /* of the student's files, by each name under which INCLUDE finds them */

    /* About the last assembly. */
    const struct i4_submission *submission;
    const struct i4_submission *included[I4_MAX_SUBMISSION_INCLUDES];
    size_t included_count;
    size_t bytes;      /* of the submission and all that it included */
    double share_used; /* of the assembler's limits */
    struct i4_error failure;
    struct i4_text name;
};

/* Assembles for one part of the lab. Returns NULL and fills *error on failure. */
struct i4_program *i4_confine_assemble(struct i4_confinement *confinement,
                                       const struct i4_lab *part,
                                       const struct i4_submission *submission,
                                       struct i4_diagnostics *diagnostics, struct i4_error *error);
void i4_confine_free(struct i4_confinement *confinement);

#endif
