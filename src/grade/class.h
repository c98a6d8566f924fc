/* A class: what each student handed in, held in memory. Folders and archives end up alike, so the
 * marker never opens a file for a student. */
#ifndef I4_GRADE_CLASS_H
#define I4_GRADE_CLASS_H

#include "base/diagnostics.h"
#include "grade/files.h"
#include "grade/owner.h"

enum {
    I4_MAX_STUDENTS = 100000,
    I4_MAX_DOWNLOAD_ENTRIES = 1000000,
    I4_MAX_STUDENT_PROGRAMS = 100,
    I4_MAX_STUDENT_FILES = 10000,
    I4_MAX_FOLDER_DEPTH = 16,
    I4_MAX_ARCHIVE_DEPTH = 3,          /* within one student's work */
    I4_MAX_ARCHIVE_BYTES = 64 << 20,   /* of one of those */
    I4_MAX_UNPACKED_BYTES = 256 << 20, /* for one student, whether kept or not */
    I4_STUDENT_SHARES = 16,            /* a student may use this many times what one program may */
};

/* One file of a student's. */
struct i4_submission {
    const char *path;  /* as it is shown: UTF-8 if it can be decoded, and through any archives */
    const char *alias; /* the path before a platform renamed it; else the same */
    const char *bytes; /* NULL if it is not text, or was refused */
    size_t size;
    const char *refusal; /* why it was not read, or NULL */
    bool is_named;       /* on the command line */
    bool is_program;     /* because of that, or by its suffix */
    bool is_reference;   /* the lab's own, which may include what it likes */
};

struct i4_student {
    const char *key; /* the start that the paths of the work share, such as "hand-in/ann" */
    const char *name;
    const char *id;     /* or NULL */
    const char *folder; /* the first folder, archive or renamed file; NULL if the files lie loose */
    enum i4_platform platform;
    bool is_late;
    const char *refusal;         /* why none of the work is marked, or NULL */
    struct i4_submission *files; /* sorted by path */
    size_t file_count;
    size_t file_capacity;

    /* Counted against the limits while the files are collected. */
    size_t entries;
    uint64_t unpacked_bytes;
    size_t kept_bytes[2]; /* of other files, and of programs and macros */

    /* Filled by marking. */
    struct i4_mark *marks;
    size_t mark_count;
    const struct i4_mark *best; /* NULL if no program could be taken from the work */
    bool is_marked;

    /* Filled by a roster. */
    const struct i4_roster_row *row;
    const char *doubt;  /* why the student has no row, or NULL */
    bool is_superseded; /* by other work under the same id */
    bool is_left_out;   /* not marked, or not a student after all */
};

/* A zeroed one is empty. It owns all the strings. */
struct i4_class_work {
    struct i4_student *students; /* sorted by key */
    size_t count;
    size_t capacity;
    bool is_download; /* an archive of a class was read, or a platform has named the files */
    struct i4_arena arena;
};

struct i4_search {
    const char *const *paths; /* of files, folders and archives */
    size_t path_count;
    bool student_folders; /* a folder or an archive named is one student's, and not a class's */
    const struct i4_file_ids *ignored; /* within folders; the first is the reference */
    const struct i4_file_ids *outputs; /* it fails if one of these is somebody's work */
    size_t max_file_bytes;
    const char *encoding; /* of names that are not UTF-8, or NULL */
};

/* Links are never followed within folders. What cannot be read is listed with its refusal. It fails
 * if there is nothing to mark, or if a class's archive is damaged. Free *work either way. */
bool i4_class_find(struct i4_class_work *work, const struct i4_search *search,
                   struct i4_diagnostics *diagnostics, struct i4_error *error);
void i4_class_free(struct i4_class_work *work);

#endif
