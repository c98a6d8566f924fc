/* Reads a command's options: --name VALUE, --name=VALUE, -n VALUE and -nVALUE, anywhere among the
 * arguments and until "--". getopt_long cannot serve, because it keeps its state in globals. */
#include <stdio.h>
#include <stdlib.h>

#include "base/suggest.h"
#include "commands/request.h"

const struct i4_option i4_common_options[] = {
    {"json", NULL, "print one JSON object in place of the text", 0},
    {"help", NULL, "show this help", 'h'},
    {0},
};

const struct i4_option *i4_command_option(const struct i4_command *command, size_t index)
{
    for (size_t i = 0; i <= I4_OPTION_TABLES; i++)
        for (const struct i4_option *option = i < I4_OPTION_TABLES ? command->options[i]
                                                                   : i4_common_options;
             option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

/* Abbreviations are not accepted, so that a new option cannot break a script. */
static const struct i4_option *find_option(const struct i4_command *command, const char *word)
{
    const size_t length = strcspn(word + 2, "=");
    const struct i4_option *option = NULL;
    for (size_t i = 0; (option = i4_command_option(command, i)); i++)
        if (word[1] != '-'
                ? option->letter == word[1] && (option->value || !word[2])
                : strlen(option->name) == length && !strncmp(option->name, word + 2, length))
            break;
    return option;
}

static void refuse_unknown(struct i4_request *request, const char *word)
{
    char name[64];
    const char *typed = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(typed, "="), typed);
    struct i4_suggestion suggestion = {.typed = name};
    const struct i4_option *option = NULL;
    for (size_t i = 0; (option = i4_command_option(request->command, i)); i++)
        i4_suggestion_consider(&suggestion, option->name);
    for (size_t i = 0; !suggestion.best && (option = i4_command_option(request->command, i)); i++)
        if (strlen(name) > 1 && strncmp(option->name, name, strlen(name)) == 0)
            suggestion.best = option->name;
    if (suggestion.best)
        i4_refuse(request, "unknown option '%s'; did you mean --%s?", word, suggestion.best);
    else
        i4_refuse(request, "unknown option '%s'; --help lists them", word);
}

/* `next` is the word after it, or NULL. Returns how many words the option took, or 0. */
static size_t take_option(struct i4_request *request, const char *word, const char *next)
{
    const struct i4_option *option = find_option(request->command, word);
    if (!option) {
        refuse_unknown(request, word);
        return 0;
    }
    const char *equals = strchr(word, '=');
    const char *attached = word[1] == '-' ? (equals ? equals + 1 : NULL)
                           : word[2]      ? word + 2
                                          : NULL;
    const char *value = !option->value ? "" : attached ? attached : next;
    if (!value || strcmp(value, "--json") == 0)
        i4_refuse(request, "--%s needs a value: --%s %s", option->name, option->name,
                  option->value);
    else if (attached && !option->value)
        i4_refuse(request, "--%s takes no value", option->name);
    else
        request->given[request->given_count++] = (struct i4_given_option){option, value};
    return request->diagnostics.errors > 0 ? 0 : option->value && !attached ? 2 : 1;
}

bool i4_options_parse(struct i4_request *request, const char *const *words, size_t count)
{
    request->given = calloc(count + 1, sizeof *request->given);
    request->arguments = calloc(count + 1, sizeof *request->arguments);
    if (!request->given || !request->arguments) {
        i4_refuse(request, "out of memory");
        return false;
    }
    const bool is_raw = request->command->is_raw && count > 0 && strcmp(words[0], "--help") != 0;
    size_t at = 0;
    for (size_t taken = 1; at < count && !is_raw; at += taken) {
        const char *word = words[at];
        taken = 1;
        if (strcmp(word, "--") == 0) {
            request->passed_count = count - ++at;
            break;
        }
        if (word[0] != '-' || !word[1] || i4_is_digit(word[1]))
            request->arguments[request->argument_count++] = word;
        else if (!(taken = take_option(request, word, at + 1 < count ? words[at + 1] : NULL)))
            return false;
    }
    while (at < count)
        request->arguments[request->argument_count++] = words[at++];
    return true;
}

const char *i4_option_value(const struct i4_request *request, const char *name)
{
    for (size_t i = request->given_count; i-- > 0;)
        if (strcmp(request->given[i].option->name, name) == 0)
            return request->given[i].value;
    return NULL;
}

static bool refuse_value(struct i4_request *request, const char *name, const struct i4_error *error)
{
    i4_refuse(request, "--%s: %s", name, error->message);
    return false;
}

bool i4_option_count(struct i4_request *request, const char *name, uint64_t min, uint64_t max,
                     uint64_t *count)
{
    const char *text = i4_option_value(request, name);
    struct i4_error error;
    return !text || i4_count_parse(text, min, max, count, &error) ||
           refuse_value(request, name, &error);
}

bool i4_option_size(struct i4_request *request, const char *name, uint64_t *bytes)
{
    const char *text = i4_option_value(request, name);
    struct i4_error error;
    return !text || i4_size_parse(text, bytes, &error) || refuse_value(request, name, &error);
}
