/* For a build without libedit. */
#include "cli/editor.h"
#include "cli/terminal.h"

struct editor *editor_new(struct i4_session *session)
{
    (void)session;
    return NULL;
}

void editor_free(struct editor *editor)
{
    (void)editor;
}

const char *editor_read(struct editor *editor)
{
    (void)editor;
    return terminal_read_line(true);
}
