/* `help` and completion, both from the tables of commands, instructions and directives. */
#include <stdio.h>

#include "asm/reference.h"
#include "base/array.h"
#include "base/ascii.h"
#include "base/suggest.h"
#include "debug/commands.h"

enum { ALIAS_WIDTH = 4, USAGE_WIDTH = 29, WORD_SIZE = 64 };

static void list_commands(struct i4_text *out)
{
    for (const struct i4_console_command *command = i4_console_commands; command->name; command++) {
        char usage[WORD_SIZE];
        snprintf(usage, sizeof usage, "%s %s", command->name, command->arguments);
        i4_text_add_padded(out, command->aliases[0] ? command->aliases[0] : "", ALIAS_WIDTH);
        i4_text_add_padded(out, usage, USAGE_WIDTH);
        i4_text_printf(out, " %s\n", command->summary);
    }
    i4_text_add(out, "An empty line repeats a move. 'help break' or 'help RTL' says more.\n");
}

static void explain_command(struct i4_text *out, const struct i4_console_command *command)
{
    i4_text_printf(out, "%s%s%s\n%c%s.\n%s", command->name, *command->arguments ? " " : "",
                   command->arguments, i4_to_upper((unsigned char)*command->summary),
                   command->summary + 1, command->details ? command->details : "");
    for (size_t i = 0; i < I4_COUNT(command->aliases) && command->aliases[i]; i++)
        i4_text_printf(out, "%s%s", i ? ", " : "Also written: ", command->aliases[i]);
    i4_text_add(out, command->aliases[0] ? "\n" : "");
}

static bool refuse_topic(const struct i4_call *call)
{
    struct i4_suggestion suggestion = {.typed = call->words};
    for (const struct i4_console_command *command = i4_console_commands; command->name; command++)
        i4_suggestion_consider(&suggestion, command->name);
    i4_suggest_word(&suggestion);
    if (suggestion.best)
        return i4_fail(call->error, "unknown command or mnemonic '%s'; did you mean %s?",
                       call->words, suggestion.best);
    return i4_fail(call->error, "unknown command or mnemonic '%s'", call->words);
}

bool i4_command_help(const struct i4_call *call)
{
    struct i4_text *out = &call->reply->text;
    call->reply->kind = I4_REPLY_TEXT;
    if (!*call->words) {
        list_commands(out);
        return true;
    }
    const struct i4_console_command *command = i4_command_find(call->words, call->error);
    const bool is_exact = command && strcmp(command->name, call->words) == 0;
    if (!is_exact && i4_explain_word(call->words, &call->machine->config, out))
        return true;
    if (!command)
        return refuse_topic(call);
    explain_command(out, command);
    return true;
}

struct completion {
    const char *begun;
    struct i4_text *words;
};

static void offer(const struct completion *completion, const char *word)
{
    if (word && i4_strncasecmp(word, completion->begun, strlen(completion->begun)) == 0)
        i4_text_printf(completion->words, "%s\n", word);
}

static void offer_names(const struct completion *completion, const struct i4_program *program,
                        bool labels)
{
    static const char *const others[] = {"RGD", "ACAR0", "ACAR1", "ACAR2", "ACAR3",
                                         "$I0", "$I1",   "$I2",   "$I3",   "mask"};
    for (uint32_t i = 0; i < program->symbol_count; i++)
        if ((program->symbols[i].space == I4_SPACE_CODE) == labels)
            offer(completion, program->symbols[i].name);
    for (size_t r = 0; r < I4_REGISTERS && !labels; r++)
        offer(completion, i4_register_names[r]);
    for (size_t i = 0; i < I4_COUNT(others) && !labels; i++)
        offer(completion, others[i]);
}

static void offer_commands(const struct completion *completion)
{
    for (const struct i4_console_command *command = i4_console_commands; command->name; command++)
        offer(completion, command->name);
}

static void offer_topic(const struct completion *completion, const struct i4_program *program,
                        enum i4_topic topic)
{
    if (topic == I4_TOPIC_PLACE || topic == I4_TOPIC_LABEL)
        offer_names(completion, program, topic == I4_TOPIC_LABEL);
    for (size_t i = 0; topic == I4_TOPIC_INFO && i4_info_subjects[i].name; i++)
        offer(completion, i4_info_subjects[i].name);
    if (topic == I4_TOPIC_HELP)
        offer_commands(completion);
    for (size_t code = 0; topic == I4_TOPIC_HELP && code < I4_OPCODES; code++)
        offer(completion, i4_opcodes[code].mnemonic);
    for (size_t i = 0; topic == I4_TOPIC_HELP && i4_directives[i].name; i++)
        offer(completion, i4_directives[i].name);
}

size_t i4_console_complete(const struct i4_console *console, const char *line,
                           struct i4_text *words)
{
    const char *first = line + strspn(line, " ");
    const char *space = strrchr(first, ' ');
    const struct completion completion = {space ? space + 1 : first, words};
    char name[WORD_SIZE];
    struct i4_error error;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(first, " "), first);
    const struct i4_console_command *command = i4_command_find(name, &error);
    if (!space)
        offer_commands(&completion);
    else if (command)
        offer_topic(&completion, console->debugger->machine->program,
                    strstr(first, " if ") ? I4_TOPIC_PLACE : command->topic);
    return (size_t)(completion.begun - line);
}
