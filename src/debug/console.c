/* From a line to the command that it names. */
#include <stdlib.h>

#include "base/unicode.h"
#include "debug/commands.h"

static bool is_space(int32_t character)
{
    const int32_t plain = i4_char_fold(character);
    return plain == ' ' || (plain >= '\t' && plain <= '\r');
}

/* Passes the characters that are spaces, or else those that are not; invisible ones are both. */
static const char *skip(const char *text, bool spaces)
{
    const size_t length = strlen(text);
    for (size_t at = 0, next = 0; at < length; at = next) {
        const int32_t character = i4_utf8_next(text, length, &next);
        if (i4_char_fold(character) != I4_CHAR_DROPPED && is_space(character) != spaces)
            return text + at;
    }
    return text + length;
}

static bool begins_comment(const char *text)
{
    size_t at = 0;
    const int32_t first = *text ? i4_char_fold(i4_utf8_next(text, strlen(text), &at)) : 0;
    return first == '#' || first == ';';
}

bool i4_console_is_idle(const char *line)
{
    line = skip(line, true);
    return !*line || begins_comment(line);
}

/* A line taken apart, without its comment. */
struct parsed_line {
    struct i4_text name;
    struct i4_text words;
    struct i4_text typed;
};

static bool split(const char *line, struct parsed_line *parsed)
{
    const char *end = skip(line, false);
    const char *first = skip(end, true);
    i4_utf8_add_folded(&parsed->name, line, (size_t)(end - line));
    i4_text_add(&parsed->words, "");
    end = first;
    for (const char *word = first; !i4_console_is_idle(word); word = skip(end, true)) {
        end = skip(word, false);
        i4_text_add(&parsed->words, word == first ? "" : " ");
        i4_utf8_add_folded(&parsed->words, word, (size_t)(end - word));
    }
    i4_text_append(&parsed->typed, first, (size_t)(end - first));
    return !parsed->name.failed && !parsed->words.failed && !parsed->typed.failed;
}

static bool check_arguments(const struct i4_console_command *command, const char *words,
                            struct i4_error *error)
{
    if (*words && !*command->arguments)
        return i4_fail(error, "%s takes no argument", command->name);
    if (!*words && *command->arguments && *command->arguments != '[')
        return i4_fail(error, "an argument is missing; write '%s %s' to %s", command->name,
                       command->arguments, command->summary);
    return true;
}

static bool dispatch(struct i4_console *console, const struct parsed_line *parsed,
                     struct i4_error *error)
{
    const struct i4_console_command *command = i4_command_find(parsed->name.bytes, error);
    if (!command || !check_arguments(command, parsed->words.bytes, error))
        return false;
    const struct i4_call call = {.console = console,
                                 .debugger = console->debugger,
                                 .machine = console->debugger->machine,
                                 .reply = &console->reply,
                                 .words = parsed->words.bytes,
                                 .typed = parsed->typed.bytes,
                                 .error = error};
    console->reply.kind = command->shows;
    if (command->run && !command->run(&call))
        return false;
    if (command->repeat != I4_REPEAT_NOT)
        i4_text_printf(&console->repeat, "%s %s", command->name,
                       command->repeat == I4_REPEAT_WHOLE ? call.typed : "");
    return (!console->repeat.failed && !console->reply.text.failed) || i4_fail_memory(error);
}

bool i4_console_execute(struct i4_console *console, const char *line, struct i4_error *error)
{
    i4_text_free(&console->reply.text);
    console->reply = (struct i4_reply){0};
    if (strlen(line) > I4_MAX_COMMAND)
        return i4_fail(error, "the command is too long: the limit is %d bytes", I4_MAX_COMMAND);
    line = skip(line, true);
    if (!*line)
        line = i4_text_string(&console->repeat);
    if (i4_console_is_idle(line))
        return true;
    struct parsed_line parsed = {0};
    bool good = split(line, &parsed) || i4_fail_memory(error);
    i4_text_free(&console->repeat);
    good = good && dispatch(console, &parsed, error);
    i4_text_free(&parsed.name);
    i4_text_free(&parsed.words);
    i4_text_free(&parsed.typed);
    if (console->interrupt)
        atomic_store(console->interrupt, false);
    return good;
}

void i4_console_free(struct i4_console *console)
{
    for (size_t i = 0; i < console->display_count; i++)
        free(console->displays[i].title);
    i4_text_free(&console->reply.text);
    i4_text_free(&console->repeat);
    *console = (struct i4_console){0};
}
