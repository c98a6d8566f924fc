/* The host's files and folders. Paths are UTF-8, and a failure sets errno. Only base/file.c and
 * its neighbours call these: they add the caller's in-memory files and the error messages. */
#ifndef I4_HOST_FILES_H
#define I4_HOST_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum i4_file_kind { I4_FILE_REGULAR, I4_FILE_FOLDER, I4_FILE_LINK, I4_FILE_SPECIAL };

/* The same for every path and link that leads to one file. */
struct i4_file_identity {
    uint64_t device;
    uint64_t number;
};

struct i4_file_info {
    enum i4_file_kind kind;
    uint64_t size;
    struct i4_file_identity identity;
    uint64_t changed; /* the time of the last change, in the host's own units */
};

bool i4_host_is_separator(char character);
bool i4_host_is_absolute(const char *path);

bool i4_host_file_info(const char *path, bool follow_links, struct i4_file_info *info);

/* An absolute path with no links in it, and '/' as its separator. The caller frees it. */
char *i4_host_real_path(const char *path);

/* The path of the running program, or NULL if it is not known. The caller frees it. */
char *i4_host_own_path(void);

/* Visits each name but "." and "..", in any order, until `visit` returns false. */
bool i4_host_list_folder(const char *path, bool (*visit)(void *context, const char *name),
                         void *context);
bool i4_host_make_folder(const char *path);

/* ---- reading ---- */

/* NULL opens standard input. Returns a handle, or -1. *size is 0 unless it is a regular file. */
int i4_host_open(const char *path, uint64_t *size);

/* Returns the bytes read, 0 at the end, or -1. A signal ends a wait for input with EINTR. */
ptrdiff_t i4_host_read(int file, void *bytes, size_t room);
bool i4_host_seek(int file, uint64_t offset);
void i4_host_close(int file);

/* ---- writing ---- */

bool i4_host_is_standard_output(const char *path);

/* Whether i4_host_replace is likely to succeed. It changes nothing. */
bool i4_host_can_replace(const char *path);

/* Calls `fill`, which writes with i4_host_write, and then replaces the file atomically: through any
 * symbolic link, and keeping its permissions. If anything fails, the old file stays whole and no
 * other is left. A device or a pipe is written in place. */
bool i4_host_replace(const char *path, bool (*fill)(void *context, int file), void *context);
bool i4_host_write(int file, const void *bytes, size_t size);

#endif
