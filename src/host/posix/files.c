#include "host/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define st_ctim st_ctimespec
#endif

enum { NAME_ATTEMPTS = 1000 };

bool i4_host_is_separator(char character)
{
    return character == '/';
}

bool i4_host_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool i4_host_file_info(const char *path, bool follow_links, struct i4_file_info *info)
{
    struct stat status;
    if ((follow_links ? stat(path, &status) : lstat(path, &status)) != 0)
        return false;
    info->kind = S_ISREG(status.st_mode)   ? I4_FILE_REGULAR
                 : S_ISDIR(status.st_mode) ? I4_FILE_FOLDER
                 : S_ISLNK(status.st_mode) ? I4_FILE_LINK
                                           : I4_FILE_SPECIAL;
    info->size = (uint64_t)status.st_size;
    info->identity = (struct i4_file_identity){(uint64_t)status.st_dev, (uint64_t)status.st_ino};
    info->changed = (uint64_t)status.st_ctim.tv_sec * 1000000000 + (uint64_t)status.st_ctim.tv_nsec;
    return true;
}

char *i4_host_real_path(const char *path)
{
    return realpath(path, NULL);
}

char *i4_host_own_path(void)
{
#ifdef __APPLE__
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) == 0 ? i4_host_real_path(path) : NULL;
#else
    return i4_host_real_path("/proc/self/exe");
#endif
}

bool i4_host_list_folder(const char *path, bool (*visit)(void *context, const char *name),
                         void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !visit(context, entry->d_name))
            break;
    closedir(folder);
    return true;
}

bool i4_host_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

int i4_host_open(const char *path, uint64_t *size)
{
    struct stat status;
    const int file = path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    const bool is_regular = file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    *size = is_regular ? (uint64_t)status.st_size : 0;
    return file;
}

/* Unlike read, poll is never restarted after a signal. */
ptrdiff_t i4_host_read(int file, void *bytes, size_t room)
{
    if (file == STDIN_FILENO && poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, -1) < 0)
        return -1;
    return read(file, bytes, room);
}

bool i4_host_seek(int file, uint64_t offset)
{
    return lseek(file, (off_t)offset, SEEK_SET) >= 0;
}

void i4_host_close(int file)
{
    if (file != STDIN_FILENO)
        close(file);
}

bool i4_host_is_standard_output(const char *path)
{
    struct stat named;
    struct stat output;
    return stat(path, &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
           named.st_dev == output.st_dev && named.st_ino == output.st_ino;
}

bool i4_host_write(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t put = write(file, (const char *)bytes + done, size - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put < 0 ? 0 : (size_t)put;
    }
    return true;
}

/* The path of `name` in the folder of `path`. */
static bool name_beside(const char *path, const char *name, char out[PATH_MAX])
{
    const char *slash = strrchr(path, '/');
    errno = ENAMETOOLONG;
    return snprintf(out, PATH_MAX, "%.*s%s", slash ? (int)(slash - path) + 1 : 0, path, name) <
           PATH_MAX;
}

bool i4_host_can_replace(const char *path)
{
    char target[PATH_MAX];
    char folder[PATH_MAX];
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT && *path && name_beside(path, ".", folder) &&
               access(folder, W_OK | X_OK) == 0;
    errno = EISDIR;
    if (S_ISDIR(old.st_mode) || access(path, W_OK) != 0)
        return false;
    return !S_ISREG(old.st_mode) || (realpath(path, target) && name_beside(target, ".", folder) &&
                                     access(folder, W_OK | X_OK) == 0);
}

/* Closes the file. An earlier failure keeps its errno. */
static bool finish(int file, bool good)
{
    const int cause = errno;
    const bool closed = close(file) == 0;
    if (!good)
        errno = cause;
    return good && closed;
}

static int create_beside(const char *path, char temporary[PATH_MAX])
{
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".illiac-%ld-%d.tmp", (long)getpid(), attempt);
        if (!name_beside(path, name, temporary))
            return -1;
        const int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

static bool replace(const char *path, const struct stat *old, bool (*fill)(void *, int),
                    void *context)
{
    char temporary[PATH_MAX];
    const int file = create_beside(path, temporary);
    if (file < 0)
        return false;
    const bool filled =
        (!old || fchmod(file, old->st_mode & 0777) == 0) && fill(context, file) && fsync(file) == 0;
    if (finish(file, filled) && rename(temporary, path) == 0)
        return true;
    const int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool i4_host_replace(const char *path, bool (*fill)(void *context, int file), void *context)
{
    char target[PATH_MAX];
    struct stat old;
    if (stat(path, &old) != 0)
        return replace(path, NULL, fill, context);
    if (S_ISREG(old.st_mode))
        return access(path, W_OK) == 0 && realpath(path, target) &&
               replace(target, &old, fill, context);
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    return file >= 0 && finish(file, fill(context, file));
}
