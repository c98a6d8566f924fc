/* A file's number is its HANDLE, of which Windows uses only 32 bits. */
#include "host/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "host/windows/win32.h"

enum { MAX_TRANSFER = 1 << 24, NAME_ATTEMPTS = 1000, SECURITY_BYTES = 4096 };
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static HANDLE handle_of(int file)
{
    return LongToHandle(file);
}

/* These return -1 on failure. The backup flag lets a folder be opened. */
static int open_wide(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags)
{
    const int file = HandleToLong(CreateFileW(path, access, SHARE_ALL, NULL, disposition,
                                              flags | FILE_FLAG_BACKUP_SEMANTICS, NULL));
    if (file < 0)
        i4_win32_fail();
    return file;
}

static int open_existing(const char *path, DWORD access, DWORD flags)
{
    wchar_t *wide = i4_win32_path(path);
    const int file = wide ? open_wide(wide, access, OPEN_EXISTING, flags) : -1;
    free(wide);
    return file;
}

static uint64_t join(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

/* A link is a symbolic link or a junction. OneDrive's files are reparse points too, but regular. */
static struct i4_file_info describe(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_ATTRIBUTE_TAG_INFO tag;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &facts))
        return (struct i4_file_info){.kind = I4_FILE_SPECIAL};
    const bool is_link =
        facts.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
        IsReparseTagNameSurrogate(tag.ReparseTag);
    return (struct i4_file_info){
        .kind = is_link                                             ? I4_FILE_LINK
                : facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? I4_FILE_FOLDER
                                                                    : I4_FILE_REGULAR,
        .size = join(facts.nFileSizeHigh, facts.nFileSizeLow),
        .identity = {facts.dwVolumeSerialNumber, join(facts.nFileIndexHigh, facts.nFileIndexLow)},
        .changed = join(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime)};
}

bool i4_host_is_separator(char character)
{
    return character == '/' || character == '\\';
}

/* "\a" and "C:a" count too, because no folder may be put before them. */
bool i4_host_is_absolute(const char *path)
{
    return i4_host_is_separator(path[0]) || (path[0] && path[1] == ':');
}

bool i4_host_file_info(const char *path, bool follow_links, struct i4_file_info *info)
{
    const int file =
        open_existing(path, FILE_READ_ATTRIBUTES, follow_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    if (file < 0)
        return false;
    *info = describe(handle_of(file));
    i4_host_close(file);
    return true;
}

/* "\\?\C:\a" becomes "C:/a", and "\\?\UNC\server\a" becomes "//server/a". */
static char *plain_path(wchar_t *path)
{
    if (wcsncmp(path, L"\\\\?\\UNC\\", 8) == 0)
        *(path += 6) = L'\\';
    else if (wcsncmp(path, L"\\\\?\\", 4) == 0)
        path += 4;
    for (wchar_t *at = path; (at = wcschr(at, L'\\'));)
        *at = L'/';
    return i4_win32_text(path);
}

char *i4_host_real_path(const char *path)
{
    wchar_t final[I4_WIN32_MAX_PATH];
    wchar_t *wide = i4_win32_path(path);
    const int file = wide ? open_wide(wide, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0) : -1;
    char *real = NULL;
    if (file >= 0) {
        /* Some RAM disks and shared folders cannot tell, and they have no links either. */
        const DWORD length =
            GetFinalPathNameByHandleW(handle_of(file), final, I4_WIN32_MAX_PATH, 0);
        real = plain_path(length > 0 && length < I4_WIN32_MAX_PATH ? final : wide);
        i4_host_close(file);
    }
    free(wide);
    return real;
}

char *i4_host_own_path(void)
{
    wchar_t path[I4_WIN32_MAX_PATH];
    return GetModuleFileNameW(NULL, path, I4_WIN32_MAX_PATH) ? plain_path(path) : NULL;
}

bool i4_host_list_folder(const char *path, bool (*visit)(void *context, const char *name),
                         void *context)
{
    WIN32_FIND_DATAW entry;
    wchar_t *pattern = i4_win32_path(path);
    if (!pattern)
        return false;
    wcscat(pattern, pattern[wcslen(pattern) - 1] == L'\\' ? L"*" : L"\\*");
    HANDLE search = FindFirstFileW(pattern, &entry);
    bool good = search != INVALID_HANDLE_VALUE || i4_win32_fail();
    free(pattern);
    if (!good)
        return false;
    for (bool more = true; more;) {
        char *name = i4_win32_text(entry.cFileName);
        good = name != NULL;
        more = good && (!strcmp(name, ".") || !strcmp(name, "..") || visit(context, name)) &&
               FindNextFileW(search, &entry);
        free(name);
    }
    FindClose(search);
    return good;
}

bool i4_host_make_folder(const char *path)
{
    wchar_t *wide = i4_win32_path(path);
    const bool good = wide && (CreateDirectoryW(wide, NULL) || i4_win32_fail());
    free(wide);
    return good;
}

/* ---- reading ---- */

int i4_host_open(const char *path, uint64_t *size)
{
    errno = EBADF;
    const int file =
        path ? open_existing(path, GENERIC_READ, 0) : HandleToLong(GetStdHandle(STD_INPUT_HANDLE));
    if (file < 0)
        return -1;
    const struct i4_file_info info = describe(handle_of(file));
    *size = info.size;
    if (info.kind != I4_FILE_FOLDER)
        return file;
    i4_host_close(file);
    errno = EISDIR;
    return -1;
}

/* A console answers Ctrl-C with a successful read of nothing, and a pipe ends with a failure. */
ptrdiff_t i4_host_read(int file, void *bytes, size_t room)
{
    DWORD count = 0;
    SetLastError(ERROR_SUCCESS);
    const bool good =
        ReadFile(handle_of(file), bytes, (DWORD)min(room, MAX_TRANSFER), &count, NULL);
    if (count > 0 || (good && GetLastError() != ERROR_OPERATION_ABORTED))
        return (ptrdiff_t)count;
    i4_win32_fail();
    return errno == EPIPE ? 0 : -1;
}

bool i4_host_seek(int file, uint64_t offset)
{
    const LARGE_INTEGER distance = {.QuadPart = (LONGLONG)offset};
    return SetFilePointerEx(handle_of(file), distance, NULL, FILE_BEGIN) || i4_win32_fail();
}

void i4_host_close(int file)
{
    if (handle_of(file) != GetStdHandle(STD_INPUT_HANDLE))
        CloseHandle(handle_of(file));
}

/* ---- writing ---- */

bool i4_host_is_standard_output(const char *path)
{
    const struct i4_file_info output = describe(GetStdHandle(STD_OUTPUT_HANDLE));
    struct i4_file_info named;
    return output.kind == I4_FILE_REGULAR && i4_host_file_info(path, true, &named) &&
           named.identity.device == output.identity.device &&
           named.identity.number == output.identity.number;
}

bool i4_host_write(int file, const void *bytes, size_t size)
{
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count)
        if (!WriteFile(handle_of(file), (const char *)bytes + done,
                       (DWORD)min(size - done, MAX_TRANSFER), &count, NULL))
            return i4_win32_fail();
    return true;
}

/* The file that writing to `path` would replace or create; NULL if it may not be written. */
static wchar_t *find_target(const char *path, bool *is_device)
{
    struct i4_file_info old;
    *is_device = false;
    if (!i4_host_file_info(path, true, &old))
        return errno == ENOENT ? i4_win32_path(path) : NULL;
    *is_device = old.kind == I4_FILE_SPECIAL;
    errno = EISDIR;
    const int file =
        old.kind == I4_FILE_FOLDER
            ? -1
            : open_existing(path, *is_device ? GENERIC_WRITE : GENERIC_WRITE | DELETE, 0);
    if (file < 0)
        return NULL;
    i4_host_close(file);
    char *real = *is_device ? NULL : i4_host_real_path(path);
    wchar_t *target = i4_win32_path(real ? real : path);
    free(real);
    return target;
}

bool i4_host_can_replace(const char *path)
{
    bool is_device = false;
    wchar_t *target = find_target(path, &is_device);
    if (target)
        wcsrchr(target, L'\\')[1] = L'\0';
    const int folder =
        target && !is_device ? open_wide(target, FILE_ADD_FILE, OPEN_EXISTING, 0) : -1;
    const bool good = folder >= 0 || (target && is_device);
    if (folder >= 0)
        i4_host_close(folder);
    free(target);
    return good;
}

/* Changes the last part of the path to the new file's name. */
static int create_beside(wchar_t *path)
{
    wchar_t *name = wcsrchr(path, L'\\') + 1;
    int file = -1;
    errno = EEXIST;
    for (int attempt = 0; file < 0 && errno == EEXIST && attempt < NAME_ATTEMPTS; attempt++) {
        swprintf(name, I4_WIN32_SPARE - 1, L".illiac-%lu-%d.tmp", GetCurrentProcessId(), attempt);
        file = open_wide(path, GENERIC_WRITE, CREATE_NEW, 0);
    }
    return file;
}

/* A new file, or one on a disk without permissions, has none to keep. */
static void keep_permissions(const wchar_t *old, const wchar_t *new)
{
    DWORD security[SECURITY_BYTES / sizeof(DWORD)];
    DWORD needed = 0;
    if (GetFileSecurityW(old, DACL_SECURITY_INFORMATION, security, sizeof security, &needed))
        SetFileSecurityW(new, DACL_SECURITY_INFORMATION, security);
}

static bool replace(const wchar_t *target, wchar_t *temporary, bool (*fill)(void *, int),
                    void *context)
{
    const int file = create_beside(wcscpy(temporary, target));
    if (file < 0)
        return false;
    keep_permissions(target, temporary);
    const bool filled =
        fill(context, file) && (FlushFileBuffers(handle_of(file)) || i4_win32_fail());
    i4_host_close(file);
    if (filled && (MoveFileExW(temporary, target, MOVEFILE_REPLACE_EXISTING) || i4_win32_fail()))
        return true;
    DeleteFileW(temporary);
    return false;
}

static bool write_device(const wchar_t *target, bool (*fill)(void *, int), void *context)
{
    const int file = open_wide(target, GENERIC_WRITE, OPEN_EXISTING, 0);
    if (file < 0)
        return false;
    const bool good = fill(context, file);
    i4_host_close(file);
    return good;
}

bool i4_host_replace(const char *path, bool (*fill)(void *context, int file), void *context)
{
    bool is_device = false;
    wchar_t *target = find_target(path, &is_device);
    wchar_t *temporary = target ? calloc(wcslen(target) + I4_WIN32_SPARE, sizeof *target) : NULL;
    const bool good = temporary && (is_device ? write_device(target, fill, context)
                                              : replace(target, temporary, fill, context));
    free(temporary);
    free(target);
    return good;
}
