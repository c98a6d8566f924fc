/* The manifest makes UTF-8 the process's code page, so the arguments arrive in it and the narrow
 * functions take it. Output is the same bytes as on other hosts, with LF as the line end. */
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/console.h"
#include "host/files.h"
#include "host/windows/win32.h"

enum { CONTROL_Z = 0x1A, LINE_CHARACTERS = 1 << 14, HANDLER_MILLISECONDS = 200 };

/* Windows's shells leave *.asm for the program to expand, and this asks MinGW to do so. */
int _dowildcard = -1; /* NOLINT: the name is MinGW's */

static bool (*stop_work)(bool is_ending);
static SRWLOCK stop_lock;
static HANDLE stop_was_called;
static UINT outer_code_page;
static DWORD outer_modes[2];

static HANDLE handle_of(FILE *stream)
{
    return LongToHandle((long)_get_osfhandle(_fileno(stream)));
}

/* The console belongs to the shell. */
static void restore_console(void)
{
    SetConsoleOutputCP(outer_code_page);
    if (outer_modes[1])
        SetConsoleMode(handle_of(stderr), outer_modes[1]);
    if (outer_modes[0])
        SetConsoleMode(handle_of(stdout), outer_modes[0]);
}

/* Runs on a thread of its own. Windows ends the process when this returns from a closing window,
 * so it then waits, while the work saves its results and exits. */
static BOOL WINAPI on_event(DWORD event)
{
    const bool is_closing = event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT;
    AcquireSRWLockExclusive(&stop_lock);
    const bool goes_on = !stop_work || stop_work(event != CTRL_C_EVENT);
    ReleaseSRWLockExclusive(&stop_lock);
    if (!goes_on) {
        restore_console();
        ExitProcess(EXIT_INTERRUPTED);
    }
    SetEvent(stop_was_called);
    if (is_closing || !console_is_terminal(stdin))
        CancelIoEx(handle_of(stdin), NULL);
    if (is_closing)
        Sleep(INFINITE);
    return TRUE;
}

/* After a double click the console is ours alone, and would vanish before anyone could read it. */
static void finish(void)
{
    DWORD process = 0;
    restore_console();
    if (__argc == 1 && GetConsoleProcessList(&process, 1) == 1 && console_is_terminal(stdin)) {
        fputs(
            "\nThis is a command: type it in a terminal, such as PowerShell. To watch a program,\n"
            "drop its file on illiac-view.exe. Press Enter to close this window.\n",
            stderr);
        (void)getchar();
    }
}

void console_open(bool (*stop)(bool is_ending))
{
    FILE *const streams[] = {stdout, stderr};
    for (size_t i = 0; i < 2; i++) {
        (void)_setmode(_fileno(streams[i]), _O_BINARY);
        if (GetConsoleMode(handle_of(streams[i]), &outer_modes[i]))
            SetConsoleMode(handle_of(streams[i]), outer_modes[i] | ENABLE_PROCESSED_OUTPUT |
                                                      ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    outer_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(finish);
    stop_work = stop;
    stop_was_called = CreateEventW(NULL, FALSE, FALSE, NULL);
    SetConsoleCtrlHandler(on_event, TRUE);
}

void console_close(void)
{
    AcquireSRWLockExclusive(&stop_lock);
    stop_work = NULL;
    ReleaseSRWLockExclusive(&stop_lock);
}

/* _isatty would say yes to NUL too. */
bool console_is_terminal(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

bool console_has_escapes(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) && mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}

bool console_write(FILE *stream, const char *bytes, size_t size)
{
    fflush(stream);
    return i4_host_write(HandleToLong(handle_of(stream)), bytes, size);
}

/* The console has its own line editing and history. Ctrl-C ends the read before the handler's
 * thread has started, so this waits for it. */
size_t console_read_line(char *line, size_t room)
{
    wchar_t wide[LINE_CHARACTERS];
    DWORD count = 0;
    fflush(stderr);
    ResetEvent(stop_was_called);
    if (!ReadConsoleW(handle_of(stdin), wide, LINE_CHARACTERS, &count, NULL) || count == 0) {
        WaitForSingleObject(stop_was_called, HANDLER_MILLISECONDS);
        return 0;
    }
    if (wide[0] == CONTROL_Z)
        return 0;
    if (count >= 2 && wide[count - 2] == L'\r')
        wide[--count - 1] = L'\n';
    return (size_t)WideCharToMultiByte(CP_UTF8, 0, wide, (int)count, line, (int)room, NULL, NULL);
}

/* Backslashes are doubled only where a quotation mark follows them: a\"b\ is "a\\\"b\\". */
static void add_quoted(struct i4_text *line, const char *word)
{
    i4_text_add(line, "\"");
    for (; *word; word++) {
        const char next = word[strspn(word, "\\")];
        i4_text_add(line, next == '"' || !next ? "\\" : "");
        i4_text_append(line, word, 1);
    }
    i4_text_add(line, "\" ");
}

static BOOL WINAPI leave_to_child(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

/* Windows cannot replace a process, so this one waits and passes the exit status on. */
int console_run(const char *path, char *const *words)
{
    struct i4_text line = {0};
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    DWORD status = 0;
    add_quoted(&line, path);
    for (char *const *word = words + 1; *word; word++)
        add_quoted(&line, *word);
    errno = ENOMEM;
    const bool started = !line.failed && (CreateProcessA(NULL, line.bytes, NULL, NULL, TRUE, 0,
                                                         NULL, NULL, &startup, &child) ||
                                          i4_win32_fail());
    i4_text_free(&line);
    if (!started)
        return errno;
    SetConsoleCtrlHandler(leave_to_child, TRUE);
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    exit((int)status);
}
