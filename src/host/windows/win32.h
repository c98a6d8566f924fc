/* What the Windows versions of the host's files share. Only they include it. */
#ifndef I4_HOST_WINDOWS_WIN32_H
#define I4_HOST_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <windows.h>

/* Sets errno from GetLastError, and returns false. */
bool i4_win32_fail(void);

/* An absolute UTF-16 path that may be longer than MAX_PATH, with room to add a short name. NULL on
 * failure, which sets errno. The caller frees it. */
wchar_t *i4_win32_path(const char *path);

/* UTF-8, or NULL when out of memory. The caller frees it. */
char *i4_win32_text(const wchar_t *text);

enum { I4_WIN32_SPARE = 48 };

#endif
