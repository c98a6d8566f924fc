/* Reading zip, 7z, rar and tar archives with libarchive. Nothing is ever written to disk, so an
 * entry's name is only a label. A build without libarchive refuses to open any. */
#ifndef I4_GRADE_ARCHIVE_H
#define I4_GRADE_ARCHIVE_H

#include "base/file.h"

struct i4_archive;

/* It lasts until the next entry. */
struct i4_archive_entry {
    const char *name; /* in UTF-8, or else in the archiver's own encoding */
    enum i4_file_kind kind;
    uint64_t size;      /* as the archive claims; 0 if it does not say */
    uint64_t skip_cost; /* the bytes that are unpacked even if the entry is not read */
};

/* It borrows *input, and reads it from the start. Returns NULL and fills *error on failure. */
struct i4_archive *i4_archive_open(struct i4_input *input, struct i4_error *error);
void i4_archive_close(struct i4_archive *archive);

/* False at the end, where the kind of *error is I4_ERROR_NONE, and on failure. */
bool i4_archive_next(struct i4_archive *archive, struct i4_archive_entry *entry,
                     struct i4_error *error);

/* Adds the current entry's bytes to the empty *contents, and stops once it has more than `limit`.
 */
bool i4_archive_read(struct i4_archive *archive, size_t limit, struct i4_text *contents,
                     struct i4_error *error);

/* Writes a zip file. The files without a suffix, and those that end in .sh, are executable. */
bool i4_archive_write(const char *path, const struct i4_file *files, size_t count,
                      struct i4_error *error);

#endif
