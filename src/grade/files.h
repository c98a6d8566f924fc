/* Telling files apart: which one a path leads to, and what its name says that it is. */
#ifndef I4_GRADE_FILES_H
#define I4_GRADE_FILES_H

#include "base/file.h"

/* A set of files that no link or spelling can disguise. The caller frees `items`. */
struct i4_file_ids {
    struct i4_file_identity *items;
    size_t count;
    size_t capacity;
};

/* Fails only when out of memory; a file that does not exist is left out. */
bool i4_file_ids_add(struct i4_file_ids *ids, const char *path);
bool i4_file_ids_have(const struct i4_file_ids *ids, struct i4_file_identity identity);

enum i4_file_role {
    I4_ROLE_SOURCE,
    I4_ROLE_IMAGE,
    I4_ROLE_MACROS,
    I4_ROLE_ARCHIVE,
    I4_ROLE_TEACHERS, /* a roster, a sheet or old marks, if it lies loose in a class's folder */
    I4_ROLE_OTHER,
};

enum i4_file_role i4_file_role(const char *path);

/* The length of a path without its suffix, which may be double, as in .tar.gz. */
size_t i4_file_stem_length(const char *path);

/* Whether archivers or file managers add it by themselves: .DS_Store, __MACOSX. */
bool i4_file_is_hidden(const char *name, size_t length);

#endif
