/* Reading and replacing whole files. */
#ifndef I4_BASE_FILE_H
#define I4_BASE_FILE_H

#include "base/text.h"

/* Reads the file ("-" is standard input) into the empty *contents, which the caller frees either
 * way. More than `limit` bytes is refused; `kind` names the file in that message: "a source". */
bool i4_file_read(const char *path, size_t limit, const char *kind, struct i4_text *contents,
                  struct i4_error *error);

/* Replaces the file atomically, through any symbolic link and keeping its permissions, so that a
 * failure leaves the old one whole. A device, a pipe or "-" is written in place. Contents that ran
 * out of memory are refused. */
bool i4_file_write(const char *path, const struct i4_text *contents, struct i4_error *error);

/* The same for a file too long to hold. `next` adds the next part of it to the empty *piece, and
 * returns whether more follows. */
bool i4_file_write_pieces(const char *path, bool (*next)(void *context, struct i4_text *piece),
                          void *context, struct i4_error *error);

/* Whether it is a regular file that begins with these bytes, of which there are at most 16. */
bool i4_file_begins_with(const char *path, const void *bytes, size_t length);

/* Whether `path` ends in `suffix`, in any case. */
bool i4_path_has_suffix(const char *path, const char *suffix);

/* Adds the path that `name` has when it is written in the file `from`. */
void i4_path_add_beside(struct i4_text *out, const char *from, const char *name);

/* Whether both exist and are the same regular file. */
bool i4_path_is_same(const char *a, const char *b);

#endif
