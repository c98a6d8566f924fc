#include "grade/files.h"

#include <string.h>

#include "base/array.h"
#include "base/ascii.h"

/* Notepad adds .txt to a name without asking. */
static const struct suffix {
    const char *text;
    enum i4_file_role role;
} suffixes[] = {
    {".asm", I4_ROLE_SOURCE},     {".ask", I4_ROLE_SOURCE},         {".s", I4_ROLE_SOURCE},
    {".asm.txt", I4_ROLE_SOURCE}, {".img", I4_ROLE_IMAGE},          {".inc", I4_ROLE_MACROS},
    {".mac", I4_ROLE_MACROS},     {".zip", I4_ROLE_ARCHIVE},        {".7z", I4_ROLE_ARCHIVE},
    {".rar", I4_ROLE_ARCHIVE},    {".tar", I4_ROLE_ARCHIVE},        {".tgz", I4_ROLE_ARCHIVE},
    {".tar.gz", I4_ROLE_ARCHIVE}, {".tar.bz2", I4_ROLE_ARCHIVE},    {".tar.xz", I4_ROLE_ARCHIVE},
    {".csv", I4_ROLE_TEACHERS},   {".tsv", I4_ROLE_TEACHERS},       {".xlsx", I4_ROLE_TEACHERS},
    {".xls", I4_ROLE_TEACHERS},   {".json", I4_ROLE_TEACHERS},      {".md", I4_ROLE_TEACHERS},
    {".html", I4_ROLE_TEACHERS},  {"readme.txt", I4_ROLE_TEACHERS},
};

bool i4_file_ids_add(struct i4_file_ids *ids, const char *path)
{
    struct i4_file_info info;
    if (!i4_file_info(path, true, &info) || i4_file_ids_have(ids, info.identity))
        return true;
    if (!I4_RESERVE(ids->items, ids->capacity, ids->count + 1))
        return false;
    ids->items[ids->count++] = info.identity;
    return true;
}

bool i4_file_ids_have(const struct i4_file_ids *ids, struct i4_file_identity identity)
{
    for (size_t i = 0; i < ids->count; i++)
        if (ids->items[i].device == identity.device && ids->items[i].number == identity.number)
            return true;
    return false;
}

static const struct suffix *find_suffix(const char *path)
{
    for (size_t i = 0; i < I4_COUNT(suffixes); i++)
        if (i4_path_has_suffix(path, suffixes[i].text))
            return &suffixes[i];
    return NULL;
}

enum i4_file_role i4_file_role(const char *path)
{
    const struct suffix *suffix = find_suffix(path);
    return suffix ? suffix->role : I4_ROLE_OTHER;
}

size_t i4_file_stem_length(const char *path)
{
    const struct suffix *suffix = find_suffix(path);
    const char *name = i4_path_name(path);
    const char *dot = strrchr(name, '.');
    if (suffix)
        return strlen(path) - strlen(strchr(suffix->text, '.'));
    return dot && dot > name && !strchr(dot, ' ') ? (size_t)(dot - path) : strlen(path);
}

bool i4_file_is_hidden(const char *name, size_t length)
{
    static const char *const litter[] = {"__MACOSX", "Thumbs.db", "desktop.ini"};
    for (size_t i = 0; i < I4_COUNT(litter); i++)
        if (length == strlen(litter[i]) && i4_strncasecmp(name, litter[i], length) == 0)
            return true;
    return length > 0 && name[0] == '.' && !(length == 2 && name[1] == '.');
}
