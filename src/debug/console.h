/* The debugger's commands. A line goes in and a reply comes out, which a front end shows. */
#ifndef I4_DEBUG_CONSOLE_H
#define I4_DEBUG_CONSOLE_H

#include "debug/why.h"

enum { I4_MAX_COMMAND = 1 << 16, I4_MAX_DISPLAYS = 16 };

/* What is to be shown. Those without a note need only the debugger's present state. */
enum i4_reply_kind {
    I4_REPLY_NOTHING,
    I4_REPLY_TEXT,   /* `text` */
    I4_REPLY_MOVED,  /* `event` and `output_from` */
    I4_REPLY_POINT,  /* `point` is new */
    I4_REPLY_VALUES, /* `selection`, which the user called `text` */
    I4_REPLY_SOURCE, /* `lines` */
    I4_REPLY_WHY,    /* `chain` */
    I4_REPLY_PE,     /* `selection` names it */
    I4_REPLY_SAVE,   /* the caller must save `text`, which is PLACE=FILE */
    I4_REPLY_RELOAD, /* the caller must build the program again, and call i4_console_reload */
    I4_REPLY_SYMBOLS,
    I4_REPLY_POINTS,
    I4_REPLY_REGISTERS,
    I4_REPLY_HISTORY,
    I4_REPLY_CALLS,
    I4_REPLY_MASK,
    I4_REPLY_STATS,
    I4_REPLY_OUTPUT,
    I4_REPLY_QUIT,
};

struct i4_lines {
    uint32_t source;
    uint32_t first;
    uint32_t last;
};

struct i4_reply {
    enum i4_reply_kind kind;
    struct i4_text text;
    enum i4_event event;
    size_t output_from; /* what the program has printed from here on is new */
    const struct i4_breakpoint *point;
    struct i4_selection selection;
    struct i4_lines lines;
    struct i4_chain chain;
};

/* Something to show after each move. */
struct i4_display {
    char *title;
    struct i4_selection selection;
};

/* Set `debugger`, and `interrupt` if the machine has that flag; zero the rest. */
struct i4_console {
    struct i4_debugger *debugger;
    atomic_bool *interrupt;
    struct i4_reply reply; /* to the last command */
    struct i4_display displays[I4_MAX_DISPLAYS];
    size_t display_count;
    struct i4_lines listed; /* by the last `list`; `last` is 0 if there was a move since */
    struct i4_text repeat;  /* what an empty line stands for */
};

/* Carries out one line of UTF-8, and fills console->reply. An empty line repeats the last command,
 * if that was one to repeat. A command that fails, and fills *error, has changed nothing unless the
 * host ran out of memory. The interrupt flag is left lowered. */
bool i4_console_execute(struct i4_console *console, const char *line, struct i4_error *error);

/* Carries out `why` for a selection of one word. */
void i4_console_why(struct i4_console *console, const struct i4_selection *word);

/* Moves the points, the displays and the position to the debugger of a new build, at step 0. *notes
 * tells what could not be kept. The caller frees the old debugger afterwards. */
void i4_console_reload(struct i4_console *console, struct i4_debugger *debugger,
                       struct i4_diagnostics *notes);

/* Whether the line is empty or a comment. */
bool i4_console_is_idle(const char *line);

/* Adds the words that could finish the last word of the line, each followed by a newline. Returns
 * the offset at which that word begins. */
size_t i4_console_complete(const struct i4_console *console, const char *line,
                           struct i4_text *words);

/* Leaves the debugger to its owner. */
void i4_console_free(struct i4_console *console);

#endif
