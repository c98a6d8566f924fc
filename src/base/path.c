#include "base/path.h"

#include <string.h>

#include "base/array.h"
#include "base/ascii.h"
#include "host/files.h"

bool i4_path_has_suffix(const char *path, const char *suffix)
{
    const size_t length = strlen(path);
    const size_t tail = strlen(suffix);
    return length >= tail && i4_strcasecmp(path + length - tail, suffix) == 0;
}

bool i4_path_allows_format(const char *path, const char *suffixes)
{
    static const char *const known[] = {
        ".bmp", ".csv",     ".doc",  ".docx", ".dot",  ".eps", ".gif", ".gz",  ".h5",
        ".htm", ".html",    ".jpeg", ".jpg",  ".json", ".mat", ".mp4", ".npy", ".npz",
        ".ods", ".parquet", ".pbm",  ".pdf",  ".pgm",  ".pkl", ".png", ".ppm", ".svg",
        ".tif", ".tiff",    ".webp", ".xls",  ".xlsx", ".xml", ".zip"};
    for (size_t i = 0; i < I4_COUNT(known); i++)
        if (i4_path_has_suffix(path, known[i]))
            return strstr(suffixes, known[i]) != NULL;
    return true;
}

const char *i4_path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !i4_host_is_separator(name[-1]))
        name--;
    return name;
}

void i4_path_add_beside(struct i4_text *out, const char *from, const char *name)
{
    const size_t folder = (size_t)(i4_path_name(from) - from);
    if (folder > 0 && !i4_host_is_absolute(name))
        i4_text_append(out, from, folder);
    else if (strcmp(name, "-") == 0)
        i4_text_add(out, "./");
    i4_text_add(out, name);
}

/* Each part is added with a '/' after it, and the last '/' is removed at the end. */
void i4_path_add_normal(struct i4_text *out, const char *path)
{
    const size_t start = out->length;
    if (i4_host_is_separator(*path))
        i4_text_add(out, "/");
    const size_t root = out->length;
    size_t removable = 0;
    while (*path && !out->failed) {
        size_t length = 0;
        while (path[length] && !i4_host_is_separator(path[length]))
            length++;
        const bool goes_up = length == 2 && strncmp(path, "..", 2) == 0;
        if (goes_up && removable > 0) {
            size_t end = out->length - 1;
            while (end > root && out->bytes[end - 1] != '/')
                end--;
            i4_text_truncate(out, end);
            removable--;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            i4_text_append(out, path, length);
            i4_text_add(out, "/");
            removable += !goes_up;
        }
        path += length + (path[length] != '\0');
    }
    if (out->length > root)
        i4_text_truncate(out, out->length - 1);
    else if (out->length == start)
        i4_text_add(out, ".");
}
