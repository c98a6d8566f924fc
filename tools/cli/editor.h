/* Line editing, history and completion for the debugger. */
#ifndef CLI_EDITOR_H
#define CLI_EDITOR_H

#include "illiac.h"

struct editor;

/* NULL if there is none, as in a build without libedit. */
struct editor *editor_new(struct i4_session *session);
void editor_free(struct editor *editor);

/* As terminal_read_line. */
const char *editor_read(struct editor *editor);

#endif
