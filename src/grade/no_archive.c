/* Stands in for archive.c in a build without libarchive. */
#include "grade/archive.h"

static bool refuse(struct i4_error *error)
{
    return i4_fail(error, "this illiac was built without libarchive, so it cannot handle archives");
}

struct i4_archive *i4_archive_open(struct i4_input *input, struct i4_error *error)
{
    (void)input;
    refuse(error);
    return NULL;
}

void i4_archive_close(struct i4_archive *archive)
{
    (void)archive;
}

bool i4_archive_next(struct i4_archive *archive, struct i4_archive_entry *entry,
                     struct i4_error *error)
{
    (void)archive, (void)entry;
    return refuse(error);
}

bool i4_archive_read(struct i4_archive *archive, size_t limit, struct i4_text *contents,
                     struct i4_error *error)
{
    (void)archive, (void)limit, (void)contents;
    return refuse(error);
}

bool i4_archive_write(const char *path, const struct i4_file *files, size_t count,
                      struct i4_error *error)
{
    (void)path, (void)files, (void)count;
    return refuse(error);
}
