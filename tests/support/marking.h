/* Marking one program, without a class around it. */
#ifndef I4_TESTS_MARKING_H
#define I4_TESTS_MARKING_H

#include "grade/mark.h"

/* The caller frees *mark, whose submission is gone. */
static inline bool test_mark(const struct i4_lab *lab, const char *source, struct i4_mark *mark)
{
    struct i4_submission file = {
        .path = "s.asm", .alias = "s.asm", .bytes = source, .size = strlen(source)};
    const struct i4_student student = {.files = &file, .file_count = 1};
    struct i4_confinement confinement = {.lab = lab, .student = &student};
    struct i4_error error;
    const bool good =
        i4_mark_submission(&(struct i4_marking){.lab = lab, .keeps_fingerprints = true},
                           &confinement, &file, mark, &error);
    mark->submission = NULL;
    i4_confine_free(&confinement);
    return good;
}

#endif
