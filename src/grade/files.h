/* Telling files apart: which one a path leads to, and what its name says that it is. */
#ifndef I4_GRADE_FILES_H
#define I4_GRADE_FILES_H

#include <stdbool.h>
#include <sys/types.h>

/* No link or spelling disguises an inode. */
struct i4_file_id {
    dev_t device;
    ino_t inode;
};

struct i4_file_ids {
    struct i4_file_id *items;
    size_t count;
    size_t capacity;
};

/* Fails only for want of memory; a file that does not exist is left out. The caller frees `items`.
 */
bool i4_file_ids_add(struct i4_file_ids *ids, const char *path);
bool i4_file_ids_have(const struct i4_file_ids *ids, const char *path);

/* A source, or an image that is not the by-product of a source beside it. */
bool i4_file_is_program(const char *path);

/* A file of macros: .inc or .mac. */
bool i4_file_is_helper(const char *path);

/* Whether it is a file of macros named after this source and no other, as bob.inc for bob.asm. */
bool i4_file_is_helper_of(const char *path, const char *source);

#endif
