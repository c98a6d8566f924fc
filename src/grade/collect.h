/* What the parts of i4_class_find share:
 *
 *     class.c    walks the folders and archives that were named, and decides whose each entry is
 *     collect.c  adds one entry to its student's work, within the limits
 *
 * Neither returns errors. A failure of the whole search is kept in `error`, and stops both. */
#ifndef I4_GRADE_COLLECT_H
#define I4_GRADE_COLLECT_H

#include <jansson.h>

#include "grade/archive.h"
#include "grade/class.h"
#include "setup/setup.h"

struct i4_collector {
    struct i4_class_work *work;
    const struct i4_search *search;
    struct i4_error error;
    json_t *students; /* the number of the student with each key */
    json_t *seen;     /* the paths taken so far, since arguments may overlap */
};

/* A file or a folder, on disk or in an archive. */
struct i4_found_entry {
    const char *path;  /* as it is shown */
    const char *alias; /* or NULL */
    struct i4_file_info info;
    const char *disk_path;      /* if `archive` is NULL */
    struct i4_archive *archive; /* whose current entry this is */
    unsigned folder_depth;
    unsigned archive_depth;
    bool is_named; /* so it is marked whatever its suffix */
};

bool i4_collector_is_stopped(struct i4_collector *collector);

/* A copy that lasts as long as the class; "" when out of memory. */
const char *i4_collector_keep(struct i4_collector *collector, const char *text, size_t length);

/* Adds a path with each of its parts in UTF-8, if they can be decoded. */
void i4_collector_add_decoded(const struct i4_collector *collector, struct i4_text *out,
                              const char *path);

/* Adds "/NAME" for each part of a relative path, decoded. Returns false at a hidden part. */
bool i4_collector_add_path(const struct i4_collector *collector, struct i4_text *out,
                           const char *relative);

/* Fills the zeroed *names with those in a folder that are not hidden, sorted. False with errno. */
bool i4_collector_list(struct i4_collector *collector, const char *folder, struct i4_arena *arena,
                       struct i4_strings *names);

/* Takes a file, or all that is in a folder or an archive. */
void i4_collect(struct i4_collector *collector, struct i4_student *student,
                const struct i4_found_entry *entry);

/* Records a file that cannot be read, which may have been the student's program. */
void i4_collect_refused(struct i4_collector *collector, struct i4_student *student,
                        const char *path, const char *refusal);

/* Refuses the work of a student who has too many. */
void i4_student_check_programs(struct i4_student *student);

#endif
