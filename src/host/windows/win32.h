/* What the files for Windows share. No other includes it. */
#ifndef I4_HOST_WINDOWS_WIN32_H
#define I4_HOST_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <windows.h>

/* In UTF-16 units. */
enum { I4_WIN32_MAX_PATH = 32768, I4_WIN32_SPARE = 48 };

/* Sets errno from GetLastError, and returns false. */
bool i4_win32_fail(void);

/* An absolute UTF-16 path that may be longer than MAX_PATH, with I4_WIN32_SPARE more room. NULL on
 * failure, which sets errno. The caller frees it. */
wchar_t *i4_win32_path(const char *path);

/* UTF-8, or NULL when out of memory. The caller frees it. */
char *i4_win32_text(const wchar_t *text);

#endif
