/* What the commands need of their host, beyond the library: posix.c or windows.c. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { EXIT_REFUSED = 2, EXIT_INTERRUPTED = 130, EXIT_BROKEN_PIPE = 141 };

/* Prepares the standard streams. Until console_close, Ctrl-C or a request to end the process calls
 * `stop`, from a signal handler or another thread. If that returns false, the process ends. */
void console_open(bool (*stop)(bool is_ending));
void console_close(void);

bool console_is_terminal(FILE *stream);

/* Whether it is a terminal that obeys escape sequences. */
bool console_has_escapes(FILE *stream);

/* Writes at once. A failure sets errno. */
bool console_write(FILE *stream, const char *bytes, size_t size);

/* Reads a line from the terminal, and returns its length with the newline. It is 0 at the end of
 * the input, and after a call of `stop`. */
size_t console_read_line(char *line, size_t room);

/* Hands over to the program at `path`, which is looked for on the PATH if it is a bare name. It
 * returns only on failure, with the errno. */
int console_run(const char *path, char *const *words);

#endif
