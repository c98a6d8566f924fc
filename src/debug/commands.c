/* What each command is called, and what help says of it. */
#include "debug/commands.h"

#include "base/array.h"
#include "base/ascii.h"
#include "base/suggest.h"

#define PLACES                                                                                     \
    "A PLACE is NAME[+k][:ROWS][:float|int|hex], an element such as C[2,3], a row\n"               \
    "number, RGA, RGB, RGR, RGS, RGX, RGD, a mode bit such as I, mask, ACAR0 to ACAR3,\n"          \
    "their indices $I0 to $I3, or $D0 to $D63. 'pe 5' or 'pe 0-7' selects PEs.\n"                  \
    "In a register, a word that makes sense only as an integer is read as one.\n"

#define TESTS                                                                                      \
    "A TEST is [any|all] PLACE [pe K], one of == != < <= > >=, and a number. It holds\n"           \
    "if any word of the place passes, unless 'all' is written.\n"

const struct i4_console_command i4_console_commands[] = {
    {.name = "step",
     .aliases = {"s", "si", "stepi"},
     .arguments = "[K]",
     .summary = "run one instruction, or K",
     .repeat = I4_REPEAT_WHOLE,
     .run = i4_command_step},
    {.name = "next",
     .aliases = {"n", "ni", "nexti"},
     .arguments = "[K]",
     .summary = "the same, but over a CALL, a trap or a macro",
     .repeat = I4_REPEAT_WHOLE,
     .run = i4_command_next},
    {.name = "finish",
     .aliases = {"fin"},
     .arguments = "",
     .summary = "run until this routine returns",
     .repeat = I4_REPEAT_WHOLE,
     .run = i4_command_finish},
    {.name = "continue",
     .aliases = {"c"},
     .arguments = "",
     .summary = "run to a breakpoint, or to the end",
     .repeat = I4_REPEAT_WHOLE,
     .run = i4_command_continue},
    {.name = "run",
     .aliases = {"r"},
     .arguments = "",
     .summary = "the same, from step 0",
     .details = "Changes made with set are made again on the way.\n",
     .run = i4_command_run},
    {.name = "back",
     .aliases = {"rs", "reverse-step"},
     .arguments = "[K]",
     .summary = "undo one instruction, or K",
     .repeat = I4_REPEAT_WHOLE,
     .run = i4_command_back},
    {.name = "reverse-continue",
     .aliases = {"rc"},
     .arguments = "",
     .summary = "run backwards to a breakpoint, or to the start",
     .repeat = I4_REPEAT_WHOLE,
     .run = i4_command_reverse_continue},
    {.name = "goto",
     .aliases = {"g"},
     .arguments = "STEP",
     .summary = "go to the state after that many instructions",
     .details = "It passes all breakpoints. 'goto 0' is the start.\n",
     .run = i4_command_goto},
    {.name = "resume",
     .arguments = "",
     .summary = "go on with a move that was interrupted",
     .run = i4_command_resume},
    {.name = "break",
     .aliases = {"b"},
     .arguments = "[LINE|LABEL] [if TEST]",
     .summary = "stop before a line runs",
     .details =
         "FILE:LINE is a line of an included file. Alone, it stops at the next instruction.\n" TESTS
         "  break LOOP if $I0 == 3\n  break 12 if RGA pe 5 > 100\n  break 12 if all mask == 0\n",
     .topic = I4_TOPIC_LABEL,
     .run = i4_command_break},
    {.name = "watch",
     .aliases = {"w"},
     .arguments = "PLACE [pe K] [if TEST]",
     .summary = "stop when a value changes",
     .details =
         "A run forward stops after the change, and a run backwards before it.\n" PLACES TESTS
         "  watch X pe 5\n  watch mask\n  watch RGA if RGA == nan\n",
     .topic = I4_TOPIC_PLACE,
     .run = i4_command_watch},
    {.name = "delete",
     .aliases = {"d"},
     .arguments = "[NUMBER…]",
     .summary = "remove breakpoints and watchpoints, or all of them",
     .run = i4_command_delete},
    {.name = "disable",
     .aliases = {"dis"},
     .arguments = "[NUMBER…]",
     .summary = "keep them, but do not stop there",
     .run = i4_command_disable},
    {.name = "enable",
     .arguments = "[NUMBER…]",
     .summary = "stop there again",
     .run = i4_command_enable},
    {.name = "print",
     .aliases = {"p"},
     .arguments = "PLACE [pe K]",
     .summary = "show a row, a matrix or a register, or some PEs",
     .details = PLACES "  print A+1:2\n  print RGR:hex pe 0-7\n  print I\n",
     .topic = I4_TOPIC_PLACE,
     .repeat = I4_REPEAT_WHOLE,
     .run = i4_command_print},
    {.name = "display",
     .arguments = "PLACE [pe K]",
     .summary = "show it now, and after every move",
     .details = PLACES,
     .topic = I4_TOPIC_PLACE,
     .run = i4_command_display},
    {.name = "undisplay",
     .arguments = "[PLACE [pe K]]",
     .summary = "stop showing that, or anything",
     .topic = I4_TOPIC_PLACE,
     .run = i4_command_undisplay},
    {.name = "set",
     .arguments = "PLACE [pe K] = VALUE…",
     .summary = "change words, from this step on",
     .details = "Give one value for all the words, or one for each. The change is part of the\n"
                "history: going back undoes it, and going forward makes it again. Later steps\n"
                "are forgotten, and so is a fault.\n" PLACES
                "  set X pe 5 = 2.5\n  set RGS:int = 3\n  set mask pe 0 = 0\n",
     .topic = I4_TOPIC_PLACE,
     .run = i4_command_set},
    {.name = "why",
     .arguments = "PLACE [pe K]",
     .summary = "find the step that last wrote a word, and its source",
     .details = "It follows the value back through stores, loads and routes.\n  why X pe 5\n",
     .topic = I4_TOPIC_PLACE,
     .run = i4_command_why},
    {.name = "list",
     .aliases = {"l"},
     .arguments = "[LINE|LABEL[, LINE]]",
     .summary = "show the source; again, to go on",
     .topic = I4_TOPIC_LABEL,
     .repeat = I4_REPEAT_BARE,
     .run = i4_command_list},
    {.name = "mask",
     .aliases = {"m"},
     .arguments = "",
     .summary = "show which PEs are enabled",
     .shows = I4_REPLY_MASK},
    {.name = "stats",
     .arguments = "",
     .summary = "show the statistics so far",
     .shows = I4_REPLY_STATS},
    {.name = "output",
     .arguments = "",
     .summary = "show all that the program has printed",
     .shows = I4_REPLY_OUTPUT},
    {.name = "backtrace",
     .aliases = {"bt", "where"},
     .arguments = "",
     .summary = "show the calls that led here",
     .shows = I4_REPLY_CALLS},
    {.name = "info",
     .aliases = {"i"},
     .arguments = "SUBJECT",
     .summary = "show breakpoints, registers, symbols, history or pe K",
     .topic = I4_TOPIC_INFO,
     .run = i4_command_info},
    {.name = "save",
     .arguments = "PLACE=FILE",
     .summary = "write it to a file now, as --save does",
     .topic = I4_TOPIC_PLACE,
     .run = i4_command_save},
    {.name = "reload",
     .arguments = "",
     .summary = "read the program again, and go to the same place",
     .details = "Breakpoints, watchpoints and displays are kept; changes made with set are not.\n"
                "If the program has errors, the old one stays.\n",
     .shows = I4_REPLY_RELOAD},
    {.name = "help",
     .aliases = {"h", "?"},
     .arguments = "[COMMAND|MNEMONIC]",
     .summary = "explain a command, an instruction or a directive",
     .details = "Capitals ask for the instruction where a command has the same name: help MASK.\n",
     .topic = I4_TOPIC_HELP,
     .run = i4_command_help},
    {.name = "quit",
     .aliases = {"q", "exit"},
     .arguments = "",
     .summary = "leave the debugger",
     .shows = I4_REPLY_QUIT},
    {0},
};

const struct i4_info_subject i4_info_subjects[] = {
    {"breakpoints", I4_REPLY_POINTS},
    {"watchpoints", I4_REPLY_POINTS},
    {"registers", I4_REPLY_REGISTERS},
    {"history", I4_REPLY_HISTORY},
    {"symbols", I4_REPLY_SYMBOLS},
    {"pe", I4_REPLY_PE},
    {0},
};

static bool is_called(const struct i4_console_command *command, const char *word)
{
    for (size_t i = 0; i < I4_COUNT(command->aliases) && command->aliases[i]; i++)
        if (i4_strcasecmp(command->aliases[i], word) == 0)
            return true;
    return i4_strcasecmp(command->name, word) == 0;
}

const struct i4_console_command *i4_command_find(const char *word, struct i4_error *error)
{
    struct i4_suggestion suggestion = {.typed = word};
    const struct i4_console_command *begun[2] = {NULL, NULL};
    for (const struct i4_console_command *command = i4_console_commands; command->name; command++) {
        if (is_called(command, word))
            return command;
        if (i4_strncasecmp(command->name, word, strlen(word)) == 0)
            begun[begun[0] != NULL] = command;
        i4_suggestion_consider(&suggestion, command->name);
    }
    if (begun[1])
        i4_fail(error, "'%s' could be %s or %s", word, begun[0]->name, begun[1]->name);
    else if (begun[0])
        return begun[0];
    else if (suggestion.best)
        i4_fail(error, "unknown command '%s'; did you mean '%s'?", word, suggestion.best);
    else
        i4_fail(error, "unknown command '%s'; 'help' lists the commands", word);
    return NULL;
}
