/* Hands `illiac view` over to illiac-view, so that illiac itself never links SDL. */
#ifndef CLI_LAUNCH_H
#define CLI_LAUNCH_H

#include <stdbool.h>

/* Whether the command line has this word before any "--". */
bool has_word(int argc, char *const *argv, const char *word);

/* Does not return if illiac-view starts. Returns 0 if the library is to answer instead: for another
 * command, for help, or to say that the view is not installed. Otherwise it is the exit status. */
int launch_view_if_named(int argc, char **argv);

#endif
