/* Connects a session to the process: standard output and error, the progress bar and signals. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "illiac.h"

#define TERMINAL_PROMPT "(illiac) "

/* The process's one session. Exits when out of memory. */
struct i4_session *terminal_open(void);

/* Frees the session, reports a failure of standard output, and gives the exit status. */
int terminal_close(int status);

/* Whether standard output is a terminal. */
bool terminal_is_screen(void);

/* Whether a signal has asked the process to end. Ctrl-C does not. */
bool terminal_is_ending(void);

/* Call terminal_begin_input before waiting for a line; the other then tells whether a signal has
 * come since. */
void terminal_begin_input(void);
bool terminal_was_interrupted(void);

/* A line without its newline, which lasts until the next; NULL at the end or on a signal. */
const char *terminal_read_line(bool prompts);

#endif
