#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "base/scope.h"

enum { MEGABYTE = 1 << 20, READ_AHEAD = 1 << 16 };

static bool fail_system(struct i4_error *error, const char *verb, const char *path)
{
    if (errno == ENOMEM)
        return i4_fail_memory(error);
    if (errno != EINTR)
        return i4_fail(error, "cannot %s %s: %s", verb, path, strerror(errno));
    i4_error_set(error, I4_ERROR_INTERRUPTED, "interrupted: did not %s %s", verb, path);
    return false;
}

/* ---- looking ---- */

/* What a path means among the scope's in-memory files. */
struct lookup {
    const struct i4_file *file; /* the file, or the first one in the folder; NULL if neither */
    size_t folder_length;       /* of the start that the names in the folder share */
    bool is_folder;
    bool try_disk; /* if both this and `file` are unset, errno says why */
};

static struct lookup look_up(const char *path)
{
    const struct i4_scope *scope = i4_scope();
    struct lookup found = {0};
    struct i4_text name = {0};
    if (scope->files && scope->files->count > 0 && *path)
        i4_path_add_normal(&name, path);
    const struct i4_file *file = name.length ? i4_store_seek(scope->files, name.bytes) : NULL;
    if (file && strcmp(file->name, name.bytes) == 0) {
        found.file = file;
    } else if (name.length > 0) {
        if (strcmp(name.bytes, ".") == 0)
            i4_text_truncate(&name, 0);
        else if (strcmp(name.bytes, "/") != 0)
            i4_text_add(&name, "/");
        file = i4_store_seek(scope->files, name.bytes);
        /* With a disk, the folder is the disk's if that has it. */
        if (file && strncmp(file->name, name.bytes, name.length) == 0 &&
            (scope->no_disk || !i4_host_file_info(path, true, &(struct i4_file_info){0})))
            found = (struct lookup){.file = file, .folder_length = name.length, .is_folder = true};
    }
    if (name.failed)
        found.file = NULL;
    found.try_disk = !found.file && !name.failed && !scope->no_disk;
    errno = name.failed ? ENOMEM : ENOENT;
    i4_text_free(&name);
    return found;
}

bool i4_file_info(const char *path, bool follow_links, struct i4_file_info *info)
{
    const struct lookup found = look_up(path);
    if (!found.file)
        return found.try_disk && i4_host_file_info(path, follow_links, info);
    const uintptr_t address = (uintptr_t)found.file->name;
    if (found.is_folder)
        *info = (struct i4_file_info){I4_FILE_FOLDER,
                                      .identity = {UINT64_MAX - 1, address + found.folder_length}};
    else
        *info = (struct i4_file_info){I4_FILE_REGULAR, found.file->size,
                                      .identity = {UINT64_MAX, address}};
    return true;
}

bool i4_file_is(const char *path, enum i4_file_kind kind)
{
    struct i4_file_info info;
    return i4_file_info(path, true, &info) && info.kind == kind;
}

char *i4_file_real_path(const char *path)
{
    const struct lookup found = look_up(path);
    if (!found.file)
        return found.try_disk ? i4_host_real_path(path) : NULL;
    struct i4_text real = {0};
    const bool is_top = found.is_folder && found.folder_length == 0;
    i4_text_add(&real, i4_host_is_absolute(path) || is_top ? "" : "./");
    i4_path_add_normal(&real, path);
    if (!real.failed)
        return real.bytes;
    i4_text_free(&real);
    errno = ENOMEM;
    return NULL;
}

/* The files of one subfolder are neighbours in the store, so its name comes up in one run. */
static bool list_in_memory(struct lookup folder, bool (*visit)(void *, const char *), void *context)
{
    const struct i4_store *store = i4_scope()->files;
    struct i4_text name = {0};
    for (const struct i4_file *file = folder.file;
         file < store->items + store->count &&
         strncmp(file->name, folder.file->name, folder.folder_length) == 0;
         file++) {
        const char *rest = file->name + folder.folder_length;
        const size_t length = strcspn(rest, "/");
        if (length == name.length && strncmp(rest, i4_text_string(&name), length) == 0)
            continue;
        i4_text_truncate(&name, 0);
        i4_text_append(&name, rest, length);
        if (name.failed || (length > 0 && !visit(context, name.bytes)))
            break;
    }
    const bool good = !name.failed;
    i4_text_free(&name);
    errno = ENOMEM;
    return good;
}

bool i4_folder_list(const char *path, bool (*visit)(void *context, const char *name), void *context)
{
    const struct lookup found = look_up(path);
    if (!found.file)
        return found.try_disk && i4_host_list_folder(path, visit, context);
    errno = ENOTDIR;
    return found.is_folder && list_in_memory(found, visit, context);
}

bool i4_path_is_same(const char *a, const char *b)
{
    struct i4_file_info first;
    struct i4_file_info second;
    return i4_file_info(a, true, &first) && i4_file_info(b, true, &second) &&
           first.kind == I4_FILE_REGULAR && first.identity.device == second.identity.device &&
           first.identity.number == second.identity.number;
}

/* ---- reading ---- */

bool i4_input_open(struct i4_input *input, const char *path, struct i4_error *error)
{
    const bool is_standard = strcmp(path, "-") == 0;
    const struct lookup found = look_up(path);
    *input = (struct i4_input){.name = is_standard ? "standard input" : path, .file = -1};
    if (found.is_folder) {
        errno = EISDIR;
    } else if (found.file) {
        input->bytes = found.file->bytes;
        input->size = found.file->size;
    } else if (found.try_disk) {
        input->file = i4_host_open(is_standard ? NULL : path, &input->size);
    }
    return input->bytes || input->file >= 0 || fail_system(error, "read", input->name);
}

void i4_input_close(const struct i4_input *input)
{
    if (input->file >= 0)
        i4_host_close(input->file);
}

bool i4_input_read(struct i4_input *input, size_t count, struct i4_text *out,
                   struct i4_error *error)
{
    if (input->file < 0) {
        count = I4_MIN(count, (size_t)input->size - input->offset);
        i4_text_append(out, input->bytes + input->offset, count);
        input->offset += count;
        return !out->failed || i4_fail_memory(error);
    }
    if (!I4_RESERVE(out->bytes, out->capacity, out->length + count + 1) || !out->bytes)
        return i4_fail_memory(error);
    ptrdiff_t got = -1;
    errno = EINTR;
    while (got < 0 && errno == EINTR && !i4_cancelled())
        got = i4_host_read(input->file, out->bytes + out->length, count);
    out->length += got < 0 ? 0 : (size_t)got;
    out->bytes[out->length] = '\0';
    return got >= 0 || fail_system(error, "read", input->name);
}

bool i4_input_seek(struct i4_input *input, uint64_t offset, struct i4_error *error)
{
    input->offset = (size_t)offset;
    return input->file < 0 || i4_host_seek(input->file, offset) ||
           fail_system(error, "read", input->name);
}

static bool read_all(struct i4_input *input, size_t limit, const char *kind,
                     struct i4_text *contents, struct i4_error *error)
{
    while (input->size <= limit && contents->length <= limit) {
        const size_t before = contents->length;
        const size_t expected = before < input->size    ? (size_t)input->size - before + 1
                                : before == input->size ? 1
                                                        : READ_AHEAD;
        if (!i4_input_read(input, I4_MIN(expected, limit - before + 1), contents, error))
            return false;
        if (contents->length == before)
            return true;
    }
    return i4_fail(error, "%s is too large: the limit for %s is %zu MB", input->name, kind,
                   limit / MEGABYTE);
}

bool i4_file_read(const char *path, size_t limit, const char *kind, struct i4_text *contents,
                  struct i4_error *error)
{
    struct i4_input input;
    if (!i4_input_open(&input, path, error))
        return false;
    const bool done = read_all(&input, limit, kind, contents, error);
    i4_input_close(&input);
    return done;
}

bool i4_file_begins_with(const char *path, const void *bytes, size_t length)
{
    struct i4_input input;
    struct i4_error error;
    if (!i4_file_is(path, I4_FILE_REGULAR) || !i4_input_open(&input, path, &error))
        return false;
    struct i4_text start = {0};
    const bool begins = i4_input_read(&input, length, &start, &error) && start.length == length &&
                        memcmp(start.bytes, bytes, length) == 0;
    i4_text_free(&start);
    i4_input_close(&input);
    return begins;
}

/* ---- writing ---- */

/* What goes into a file: all of it at once, or else the pieces that `next` gives. */
struct contents {
    const struct i4_text *whole;
    bool (*next)(void *context, struct i4_text *piece);
    void *context;
    struct i4_text *copy; /* where an in-memory file is collected */
};

enum { TO_OUTPUT = -1, TO_COPY = -2 };

/* A failure of standard output is the command's to report, once, and stops no other file. */
static bool put(const struct contents *contents, int file, const struct i4_text *text)
{
    const struct i4_scope *scope = i4_scope();
    errno = ENOMEM;
    if (text->failed)
        return false;
    if (file == TO_OUTPUT) {
        scope->write_output(scope->output_context, i4_text_string(text), text->length);
        return true;
    }
    if (file != TO_COPY)
        return i4_host_write(file, text->bytes, text->length);
    i4_text_append(contents->copy, text->bytes, text->length);
    return !contents->copy->failed;
}

static bool fill(void *context, int file)
{
    const struct contents *contents = context;
    if (contents->whole)
        return put(contents, file, contents->whole);
    struct i4_text piece = {0};
    bool good = true;
    for (bool more = true; more && good;) {
        i4_text_truncate(&piece, 0);
        more = contents->next(contents->context, &piece);
        good = put(contents, file, &piece);
        if (good && more && i4_cancelled()) {
            errno = EINTR;
            good = false;
        }
    }
    const int cause = errno;
    i4_text_free(&piece);
    errno = cause;
    return good;
}

static bool is_output(const char *path)
{
    const struct i4_scope *scope = i4_scope();
    return scope->write_output &&
           (strcmp(path, "-") == 0 || (!scope->no_disk && i4_host_is_standard_output(path)));
}

static bool write_in_memory(const char *path, struct contents *contents)
{
    struct i4_store *written = i4_scope()->written;
    struct i4_text copy = {0};
    contents->copy = &copy;
    errno = EROFS;
    const bool good = written && fill(contents, TO_COPY) && i4_store_put(written, path, &copy);
    contents->copy = NULL;
    i4_text_free(&copy);
    return good;
}

static bool write_to(const char *path, struct contents *contents, struct i4_error *error)
{
    i4_catch_interrupt();
    const bool good = is_output(path)       ? fill(contents, TO_OUTPUT)
                      : i4_scope()->no_disk ? write_in_memory(path, contents)
                                            : i4_host_replace(path, fill, contents);
    return good || fail_system(error, "write", path);
}

bool i4_file_check_writable(const char *path, struct i4_error *error)
{
    return is_output(path) || i4_scope()->no_disk || i4_host_can_replace(path) ||
           fail_system(error, "write", path);
}

bool i4_file_write(const char *path, const struct i4_text *contents, struct i4_error *error)
{
    return contents->failed ? i4_fail_memory(error)
                            : write_to(path, &(struct contents){.whole = contents}, error);
}

bool i4_file_write_pieces(const char *path, bool (*next)(void *context, struct i4_text *piece),
                          void *context, struct i4_error *error)
{
    return write_to(path, &(struct contents){.next = next, .context = context}, error);
}

bool i4_folder_make(const char *path, struct i4_error *error)
{
    return i4_scope()->no_disk || i4_file_is(path, I4_FILE_FOLDER) || i4_host_make_folder(path) ||
           fail_system(error, "create the folder", path);
}
