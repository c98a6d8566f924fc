/* Files and folders: the in-memory ones of the current scope, and then the host's. The path "-" is
 * standard input or output. */
#ifndef I4_BASE_FILE_H
#define I4_BASE_FILE_H

#include "base/path.h"
#include "host/files.h"

/* ---- looking; these set errno on failure ---- */

bool i4_file_info(const char *path, bool follow_links, struct i4_file_info *info);

/* Whether it is, or links to, a file of that kind. */
bool i4_file_is(const char *path, enum i4_file_kind kind);

/* A path that has no links, no ".." and at least one '/'. The caller frees it. */
char *i4_file_real_path(const char *path);

/* Visits each name in the folder, in any order, until `visit` returns false. An in-memory folder
 * hides the host's. */
bool i4_folder_list(const char *path, bool (*visit)(void *context, const char *name),
                    void *context);

/* Whether both exist and are the same regular file. */
bool i4_path_is_same(const char *a, const char *b);

/* ---- reading ---- */

/* A file that is read a piece at a time. */
struct i4_input {
    const char *name; /* for messages */
    uint64_t size;    /* 0 if it is not known */
    int file;         /* or -1, to read `bytes` */
    const char *bytes;
    size_t offset;
};

bool i4_input_open(struct i4_input *input, const char *path, struct i4_error *error);
void i4_input_close(const struct i4_input *input);

/* Adds from 1 to `count` bytes to *out, as soon as there are any, or none at the end. */
bool i4_input_read(struct i4_input *input, size_t count, struct i4_text *out,
                   struct i4_error *error);

/* Goes to an offset that is not past the end. */
bool i4_input_seek(struct i4_input *input, uint64_t offset, struct i4_error *error);

/* Reads the whole file into the empty *contents, which the caller frees either way. More than
 * `limit` bytes is refused; `kind` names the file in that message: "a source". */
bool i4_file_read(const char *path, size_t limit, const char *kind, struct i4_text *contents,
                  struct i4_error *error);

/* Whether it is a regular file that begins with these bytes. */
bool i4_file_begins_with(const char *path, const void *bytes, size_t length);

/* ---- writing ---- */

/* Finds out, before long work, whether the file could be written. It changes nothing. */
bool i4_file_check_writable(const char *path, struct i4_error *error);

/* Replaces the file atomically, so that a failure leaves the old one whole. Contents that ran out
 * of memory are refused. */
bool i4_file_write(const char *path, const struct i4_text *contents, struct i4_error *error);

/* The same for a file too long to hold. `next` adds the next part of it to the empty *piece, and
 * returns whether more follows. Cancelling the call stops it, and keeps the old file. */
bool i4_file_write_pieces(const char *path, bool (*next)(void *context, struct i4_text *piece),
                          void *context, struct i4_error *error);

/* Makes the folder, unless it exists. Its parent must exist. */
bool i4_folder_make(const char *path, struct i4_error *error);

#endif
