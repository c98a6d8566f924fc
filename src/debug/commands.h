/* The table of commands, and what their files share. */
#ifndef I4_DEBUG_COMMANDS_H
#define I4_DEBUG_COMMANDS_H

#include "debug/console.h"

/* One use of a command. */
struct i4_call {
    struct i4_console *console;
    struct i4_debugger *debugger;
    struct i4_machine *machine;
    struct i4_reply *reply;
    char *words;       /* the arguments, folded and single-spaced; the command may change them */
    const char *typed; /* the same as they were typed */
    struct i4_error *error;
};

/* What completion offers after a command. */
enum i4_topic { I4_TOPIC_NONE, I4_TOPIC_PLACE, I4_TOPIC_LABEL, I4_TOPIC_INFO, I4_TOPIC_HELP };

enum i4_repeat { I4_REPEAT_NOT, I4_REPEAT_WHOLE, I4_REPEAT_BARE };

struct i4_console_command {
    const char *name;
    const char *aliases[3]; /* the first is the one that the list shows */
    const char *arguments;  /* as help shows them; needed unless they are empty or begin with [ */
    const char *summary;
    const char *details;
    enum i4_topic topic;
    enum i4_repeat repeat;
    bool (*run)(const struct i4_call *call);
    enum i4_reply_kind shows; /* in place of `run` */
};

struct i4_info_subject {
    const char *name;
    enum i4_reply_kind shows;
};

/* Each ends with a NULL name. */
extern const struct i4_console_command i4_console_commands[];
extern const struct i4_info_subject i4_info_subjects[];

/* By its name, an alias or the start of only one name. Returns NULL and fills *error if none. */
const struct i4_console_command *i4_command_find(const char *word, struct i4_error *error);

/* Reads "[FILE:]LINE" or a label into the kind, source, line and pc of *point. */
bool i4_command_read_location(const struct i4_call *call, char *text, struct i4_breakpoint *point);

bool i4_command_step(const struct i4_call *call);
bool i4_command_next(const struct i4_call *call);
bool i4_command_finish(const struct i4_call *call);
bool i4_command_continue(const struct i4_call *call);
bool i4_command_run(const struct i4_call *call);
bool i4_command_back(const struct i4_call *call);
bool i4_command_reverse_continue(const struct i4_call *call);
bool i4_command_resume(const struct i4_call *call);
bool i4_command_goto(const struct i4_call *call);

bool i4_command_break(const struct i4_call *call);
bool i4_command_watch(const struct i4_call *call);
bool i4_command_delete(const struct i4_call *call);
bool i4_command_enable(const struct i4_call *call);
bool i4_command_disable(const struct i4_call *call);

bool i4_command_print(const struct i4_call *call);
bool i4_command_display(const struct i4_call *call);
bool i4_command_undisplay(const struct i4_call *call);
bool i4_command_set(const struct i4_call *call);
bool i4_command_save(const struct i4_call *call);
bool i4_command_why(const struct i4_call *call);
bool i4_command_list(const struct i4_call *call);
bool i4_command_info(const struct i4_call *call);

bool i4_command_help(const struct i4_call *call);

#endif
