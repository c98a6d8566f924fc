#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/number.h"

enum { MEGABYTE = 1 << 20, READ_AHEAD = 1 << 16, NAME_ATTEMPTS = 100 };

static bool fail_system(struct i4_error *error, const char *verb, const char *path)
{
    if (errno == ENOMEM)
        return i4_fail_memory(error);
    return i4_fail(error, "cannot %s %s: %s", verb, path, strerror(errno));
}

static bool fail_size(struct i4_error *error, const char *path, size_t limit, const char *kind)
{
    return i4_fail(error, "%s is too large: the limit for %s is %zu MB", path, kind,
                   limit / MEGABYTE);
}

static bool read_all(int file, const char *path, size_t limit, const char *kind,
                     struct i4_text *contents, struct i4_error *error)
{
    struct stat status;
    size_t expected = READ_AHEAD;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uint64_t)status.st_size > limit)
            return fail_size(error, path, limit, kind);
        expected = (size_t)status.st_size;
    }
    for (;; expected = 0) {
        if (!I4_RESERVE(contents->bytes, contents->capacity, contents->length + expected + 2))
            return i4_fail_memory(error);
        const size_t room = contents->capacity - contents->length - 1;
        const size_t allowed = limit - contents->length + 1;
        const ssize_t got = read(file, contents->bytes + contents->length, I4_MIN(room, allowed));
        if (got < 0)
            return fail_system(error, "read", path);
        contents->length += (size_t)got;
        contents->bytes[contents->length] = '\0';
        if (contents->length > limit)
            return fail_size(error, path, limit, kind);
        if (got == 0)
            return true;
    }
}

bool i4_file_read(const char *path, size_t limit, const char *kind, struct i4_text *contents,
                  struct i4_error *error)
{
    if (strcmp(path, "-") == 0)
        return read_all(STDIN_FILENO, "standard input", limit, kind, contents, error);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_system(error, "read", path);
    const bool done = read_all(file, path, limit, kind, contents, error);
    close(file);
    return done;
}

bool i4_file_begins_with(const char *path, const void *bytes, size_t length)
{
    struct stat status;
    char start[16];
    if (length > sizeof start || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool begins =
        read(file, start, length) == (ssize_t)length && !memcmp(start, bytes, length);
    close(file);
    return begins;
}

/* What goes into a file: all of it at once, or else the pieces that `next` gives. */
struct contents {
    const struct i4_text *whole;
    bool (*next)(void *context, struct i4_text *piece);
    void *context;
};

static bool write_text(int file, const struct i4_text *contents)
{
    for (size_t done = 0; done < contents->length;) {
        const ssize_t put = write(file, contents->bytes + done, contents->length - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put < 0 ? 0 : (size_t)put;
    }
    return true;
}

static bool write_all(int file, const struct contents *contents)
{
    if (contents->whole)
        return write_text(file, contents->whole);
    struct i4_text piece = {0};
    bool good = true;
    for (bool more = true; more && good;) {
        i4_text_truncate(&piece, 0);
        more = contents->next(contents->context, &piece);
        good = !piece.failed && write_text(file, &piece);
    }
    const int cause = piece.failed ? ENOMEM : errno;
    i4_text_free(&piece);
    errno = cause;
    return good;
}

/* Closes the file; a failure before that keeps its errno. */
static bool finish(int file, bool well_so_far)
{
    const int cause = errno;
    const bool closed = close(file) == 0;
    if (!well_so_far)
        errno = cause;
    return well_so_far && closed;
}

static int create_beside(const char *path, struct i4_text *name)
{
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        i4_text_truncate(name, 0);
        i4_path_add_beside(name, path, ".illiac");
        i4_text_printf(name, "-%ld-%d.tmp", (long)getpid(), attempt);
        if (name->failed) {
            errno = ENOMEM;
            return -1;
        }
        const int file = open(name->bytes, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

static bool replace(const char *path, const struct stat *old, const struct contents *contents)
{
    struct i4_text name = {0};
    const int file = create_beside(path, &name);
    const bool done = file >= 0 &&
                      finish(file, (!old || fchmod(file, old->st_mode & 0777) == 0) &&
                                       write_all(file, contents) && fsync(file) == 0) &&
                      rename(name.bytes, path) == 0;
    const int cause = errno;
    if (file >= 0 && !done)
        unlink(name.bytes);
    i4_text_free(&name);
    errno = cause;
    return done;
}

static bool is_standard_output(const struct stat *status)
{
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == status->st_dev &&
           output.st_ino == status->st_ino;
}

static bool write_to(const char *path, const struct contents *contents)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (strcmp(path, "-") == 0 || (exists && is_standard_output(&old)))
        return write_all(STDOUT_FILENO, contents);
    if (!exists)
        return replace(path, NULL, contents);
    if (!S_ISREG(old.st_mode)) {
        const int file = open(path, O_WRONLY | O_CLOEXEC);
        return file >= 0 && finish(file, write_all(file, contents));
    }
    char *target = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
    const bool done = target && replace(target, &old, contents);
    const int cause = errno;
    free(target);
    errno = cause;
    return done;
}

bool i4_file_write(const char *path, const struct i4_text *contents, struct i4_error *error)
{
    if (contents->failed)
        return i4_fail_memory(error);
    return write_to(path, &(struct contents){.whole = contents}) ||
           fail_system(error, "write", path);
}

bool i4_file_write_pieces(const char *path, bool (*next)(void *context, struct i4_text *piece),
                          void *context, struct i4_error *error)
{
    return write_to(path, &(struct contents){.next = next, .context = context}) ||
           fail_system(error, "write", path);
}

bool i4_path_has_suffix(const char *path, const char *suffix)
{
    const size_t length = strlen(path);
    const size_t tail = strlen(suffix);
    return length >= tail && i4_strcasecmp(path + length - tail, suffix) == 0;
}

void i4_path_add_beside(struct i4_text *out, const char *from, const char *name)
{
    const char *slash = strrchr(from, '/');
    if (slash && name[0] != '/')
        i4_text_append(out, from, (size_t)(slash - from) + 1);
    else if (strcmp(name, "-") == 0)
        i4_text_add(out, "./");
    i4_text_add(out, name);
}

bool i4_path_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
