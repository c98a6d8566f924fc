#include "grade/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "host/system.h"

/* One compression, and the "none" beneath it: layers of them would multiply their expansion. */
enum { BLOCK_BYTES = 1 << 16, MAX_FILTERS = 2 };

struct i4_archive {
    struct archive *reader;
    struct i4_input *input;
    struct i4_text block;
    uint64_t position;
    struct i4_error failure; /* of the input */
    void *outer_locale;
};

static la_ssize_t read_block(struct archive *reader, void *context, const void **bytes)
{
    struct i4_archive *archive = context;
    (void)reader;
    i4_text_truncate(&archive->block, 0);
    if (!i4_input_read(archive->input, BLOCK_BYTES, &archive->block, &archive->failure))
        return ARCHIVE_FATAL;
    *bytes = archive->block.bytes;
    archive->position += archive->block.length;
    return (la_ssize_t)archive->block.length;
}

static la_int64_t seek(struct archive *reader, void *context, la_int64_t offset, int whence)
{
    struct i4_archive *archive = context;
    const uint64_t size = archive->input->size;
    const uint64_t from = whence == SEEK_END ? size : whence == SEEK_CUR ? archive->position : 0;
    (void)reader;
    if (offset < -(la_int64_t)from)
        return ARCHIVE_FAILED;
    archive->position = I4_MIN(from + (uint64_t)offset, size);
    return i4_input_seek(archive->input, archive->position, &archive->failure)
               ? (la_int64_t)archive->position
               : ARCHIVE_FATAL;
}

static bool fail(const struct i4_archive *archive, struct i4_error *error)
{
    const char *cause = archive_error_string(archive->reader);
    if (archive->failure.kind != I4_ERROR_NONE) {
        *error = archive->failure;
        return false;
    }
    /* libarchive also says ENOMEM when a damaged header asks for too much, so it is not trusted. */
    if (archive_format(archive->reader) && archive_read_has_encrypted_entries(archive->reader) > 0)
        return i4_fail(error, "it is protected by a password");
    return i4_fail(error, "it is damaged or incomplete (%s)", cause ? cause : "no cause is given");
}

struct i4_archive *i4_archive_open(struct i4_input *input, struct i4_error *error)
{
    struct i4_archive *archive = calloc(1, sizeof *archive);
    struct archive *reader = archive ? archive_read_new() : NULL;
    if (!reader) {
        free(archive);
        (void)i4_fail_memory(error);
        return NULL;
    }
    /* libarchive converts names to the locale's encoding, and drops those that do not fit it. */
    *archive = (struct i4_archive){
        .reader = reader, .input = input, .outer_locale = i4_host_use_utf8_locale()};
    /* Only a zip's directory, at its end, shows that a download is complete. */
    archive_read_support_format_zip_seekable(reader);
    archive_read_support_format_7zip(reader);
    archive_read_support_format_rar(reader);
    archive_read_support_format_rar5(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_set_options(reader, "zip:!mac-ext");
    archive_read_set_seek_callback(reader, seek);
    if (i4_input_seek(input, 0, error) &&
        (archive_read_open(reader, archive, NULL, read_block, NULL) == ARCHIVE_OK ||
         fail(archive, error)) &&
        (archive_filter_count(reader) <= MAX_FILTERS ||
         i4_fail(error, "it is compressed more than once")))
        return archive;
    i4_archive_close(archive);
    return NULL;
}

void i4_archive_close(struct i4_archive *archive)
{
    if (!archive)
        return;
    archive_read_free(archive->reader);
    i4_host_restore_locale(archive->outer_locale);
    i4_text_free(&archive->block);
    free(archive);
}

static enum i4_file_kind kind_of(struct archive_entry *header)
{
    if (archive_entry_filetype(header) == AE_IFLNK || archive_entry_hardlink(header))
        return I4_FILE_LINK;
    return archive_entry_filetype(header) == AE_IFDIR   ? I4_FILE_FOLDER
           : archive_entry_filetype(header) == AE_IFREG ? I4_FILE_REGULAR
                                                        : I4_FILE_SPECIAL;
}

bool i4_archive_next(struct i4_archive *archive, struct i4_archive_entry *entry,
                     struct i4_error *error)
{
    struct archive_entry *header = NULL;
    const int status = archive_read_next_header(archive->reader, &header);
    error->kind = I4_ERROR_NONE;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return status != ARCHIVE_EOF && fail(archive, error);
    const char *name = archive_entry_pathname(header);
    const bool is_zip =
        (archive_format(archive->reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
    const uint64_t size = (uint64_t)I4_MAX(archive_entry_size(header), 0);
    *entry = (struct i4_archive_entry){
        .name = name ? name : "(a name that cannot be read)",
        .kind = kind_of(header),
        .size = size,
        .skip_cost = is_zip && archive_filter_count(archive->reader) == 1 ? 0 : size};
    return true;
}

bool i4_archive_read(struct i4_archive *archive, size_t limit, struct i4_text *contents,
                     struct i4_error *error)
{
    char piece[1 << 14];
    for (la_ssize_t count = 1; count > 0 && contents->length <= limit && !contents->failed;) {
        count = archive_read_data(archive->reader, piece, sizeof piece);
        if (count < 0)
            return fail(archive, error);
        i4_text_append(contents, piece, (size_t)count);
    }
    return !contents->failed || i4_fail_memory(error);
}

static la_ssize_t write_block(struct archive *writer, void *out, const void *bytes, size_t size)
{
    (void)writer;
    i4_text_append(out, bytes, size);
    return (la_ssize_t)size;
}

static bool add_file(struct archive *writer, const struct i4_file *file)
{
    const bool runs = !strchr(file->name, '.') || i4_path_has_suffix(file->name, ".sh");
    struct archive_entry *header = archive_entry_new();
    if (!header)
        return false;
    archive_entry_set_pathname(header, file->name);
    archive_entry_set_filetype(header, AE_IFREG);
    archive_entry_set_perm(header, runs ? 0755 : 0644);
    archive_entry_set_size(header, (la_int64_t)file->size);
    const bool good = archive_write_header(writer, header) >= ARCHIVE_WARN &&
                      archive_write_data(writer, file->bytes, file->size) == (la_ssize_t)file->size;
    archive_entry_free(header);
    return good;
}

bool i4_archive_write(const char *path, const struct i4_file *files, size_t count,
                      struct i4_error *error)
{
    struct i4_text zip = {0};
    void *outer_locale = i4_host_use_utf8_locale();
    struct archive *writer = archive_write_new();
    bool good = writer && archive_write_set_format_zip(writer) == ARCHIVE_OK &&
                archive_write_set_bytes_in_last_block(writer, 1) == ARCHIVE_OK &&
                archive_write_open(writer, &zip, NULL, write_block, NULL) == ARCHIVE_OK;
    for (size_t i = 0; good && i < count; i++)
        good = add_file(writer, &files[i]);
    zip.failed |= !good || archive_write_close(writer) != ARCHIVE_OK;
    archive_write_free(writer);
    i4_host_restore_locale(outer_locale);
    good = i4_file_write(path, &zip, error);
    i4_text_free(&zip);
    return good;
}
