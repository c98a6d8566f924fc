#include "grade/files.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/file.h"

/* Notepad adds .txt to a name unasked. */
static const char *const source_suffixes[] = {".asm", ".ASM", ".ask", ".s", ".asm.txt"};

bool i4_file_ids_add(struct i4_file_ids *ids, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    if (!I4_RESERVE(ids->items, ids->capacity, ids->count + 1))
        return false;
    ids->items[ids->count++] = (struct i4_file_id){status.st_dev, status.st_ino};
    return true;
}

bool i4_file_ids_have(const struct i4_file_ids *ids, const char *path)
{
    struct stat status;
    if (ids->count == 0 || stat(path, &status) != 0)
        return false;
    for (size_t i = 0; i < ids->count; i++)
        if (ids->items[i].device == status.st_dev && ids->items[i].inode == status.st_ino)
            return true;
    return false;
}

bool i4_file_is_helper(const char *path)
{
    return i4_path_has_suffix(path, ".inc") || i4_path_has_suffix(path, ".mac");
}

/* Counts the sources that have this path but for its ending: all of them, or else those that are
 * the file `only`. */
static size_t count_namesakes(const char *path, const char *only)
{
    const int stem = (int)(strrchr(path, '.') - path);
    size_t count = 0;
    for (size_t i = 0; i < I4_COUNT(source_suffixes); i++) {
        char other[PATH_MAX];
        struct stat status;
        snprintf(other, sizeof other, "%.*s%s", stem, path, source_suffixes[i]);
        count += only ? i4_path_is_same(other, only) : stat(other, &status) == 0;
    }
    return count;
}

bool i4_file_is_helper_of(const char *path, const char *source)
{
    const size_t own = i4_file_is_helper(path) ? count_namesakes(path, source) : 0;
    return own > 0 && own == count_namesakes(path, NULL);
}

bool i4_file_is_program(const char *path)
{
    for (size_t i = 0; i < I4_COUNT(source_suffixes); i++)
        if (i4_path_has_suffix(path, source_suffixes[i]))
            return true;
    return i4_path_has_suffix(path, ".img") && count_namesakes(path, NULL) == 0;
}
