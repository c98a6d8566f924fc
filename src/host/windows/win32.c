#include "host/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

static int errno_of(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_SHARING_VIOLATION: /* as when a spreadsheet has the file open */
    case ERROR_LOCK_VIOLATION:
        return ETXTBSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_OPERATION_ABORTED:
        return EINTR;
    default:
        return EIO;
    }
}

bool i4_win32_fail(void)
{
    errno = errno_of(GetLastError());
    return false;
}

/* "C:\a" becomes "\\?\C:\a", and "\\server\a" becomes "\\?\UNC\server\a". That lifts the limit on
 * the length. A device such as NUL already has such a prefix by now. */
static wchar_t *add_prefix(const wchar_t *full)
{
    const bool is_remote = full[0] == L'\\';
    const bool has_prefix = wcsncmp(full, L"\\\\?\\", 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0;
    const wchar_t *prefix = has_prefix ? L"" : is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
    wchar_t *path = calloc(wcslen(prefix) + wcslen(full) + I4_WIN32_SPARE, sizeof *path);
    if (path)
        wcscat(wcscpy(path, prefix), full + (is_remote && !has_prefix));
    return path;
}

wchar_t *i4_win32_path(const char *path)
{
    wchar_t wide[I4_WIN32_MAX_PATH];
    wchar_t full[I4_WIN32_MAX_PATH];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, I4_WIN32_MAX_PATH)) {
        i4_win32_fail();
        return NULL;
    }
    const DWORD length = GetFullPathNameW(wide, I4_WIN32_MAX_PATH, full, NULL);
    errno = length ? ENAMETOOLONG : ENOENT;
    return length > 0 && length < I4_WIN32_MAX_PATH ? add_prefix(full) : NULL;
}

char *i4_win32_text(const wchar_t *text)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = calloc((size_t)size + 1, 1);
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}
