/* Finding what was handed in. */
#ifndef I4_GRADE_SUBMISSIONS_H
#define I4_GRADE_SUBMISSIONS_H

#include "base/diagnostics.h"
#include "grade/files.h"

enum { I4_MAX_STUDENT_PROGRAMS = 100, I4_MAX_STUDENT_FILES = 10000, I4_MAX_FOLDER_DEPTH = 16 };

struct i4_submission {
    const char *path;
    const char *name;       /* the path as it is shown, in UTF-8 if it can be decoded */
    const char *own_folder; /* its student's; NULL if other students' files may lie beside it */
    const char *refusal;    /* why it will not be read, or NULL */
};

/* A zeroed one is empty. It owns the strings. */
struct i4_submissions {
    struct i4_submission *items; /* sorted by path */
    size_t count;
    size_t capacity;
    struct i4_arena arena;
};

struct i4_search {
    const char *const *paths; /* of files and folders */
    size_t path_count;
    bool student_folders;              /* a folder named is one student's, and not a class's */
    const struct i4_file_ids *ignored; /* within folders: the lab's own files */
};

/* In a class's folder each file is one student's, and so is each folder. Links within folders are
 * never followed. What cannot be read is listed with its refusal, and what is passed over is
 * noted in *diagnostics. It fails if there is nothing to mark. */
bool i4_submissions_find(struct i4_submissions *found, const struct i4_search *search,
                         struct i4_diagnostics *diagnostics, struct i4_error *error);
void i4_submissions_free(struct i4_submissions *found);

#endif
