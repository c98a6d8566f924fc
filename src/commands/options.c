/* Reads a command's options with getopt_long, which is here denied its abbreviations. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "base/suggest.h"
#include "commands/request.h"

enum { MAX_OPTIONS = 64, FIRST_LONG = 256, ARGUMENT = 1 };

const struct i4_option i4_common_options[] = {
    {"json", NULL, "print one JSON object in place of the text", 0},
    {"help", NULL, "show this help", 'h'},
    {0},
};

struct catalogue {
    const struct i4_option *options[MAX_OPTIONS];
    struct option longs[MAX_OPTIONS + 1];
    char shorts[2 * MAX_OPTIONS + 3];
    size_t count;
};

static void add_table(struct catalogue *catalogue, const struct i4_option *table)
{
    for (; table && table->name && catalogue->count < MAX_OPTIONS; table++) {
        const size_t index = catalogue->count++;
        catalogue->options[index] = table;
        catalogue->longs[index] =
            (struct option){table->name, table->value ? required_argument : no_argument, NULL,
                            FIRST_LONG + (int)index};
        char *end = strchr(catalogue->shorts, '\0');
        end[0] = table->letter;
        end[1] = table->letter && table->value ? ':' : '\0';
    }
}

/* The option that a word spells out in full. */
static const struct i4_option *find_option(const struct catalogue *catalogue, const char *word)
{
    const size_t length = strcspn(word + 2, "=");
    for (size_t i = 0; i < catalogue->count; i++) {
        const struct i4_option *option = catalogue->options[i];
        if (word[1] != '-'
                ? option->letter == word[1]
                : strlen(option->name) == length && !strncmp(option->name, word + 2, length))
            return option;
    }
    return NULL;
}

static bool refuse_unknown(struct i4_request *request, const struct catalogue *catalogue,
                           const char *word)
{
    char name[64];
    const char *typed = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(typed, "="), typed);
    struct i4_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < catalogue->count; i++)
        i4_suggestion_consider(&suggestion, catalogue->options[i]->name);
    for (size_t i = 0; i < catalogue->count && !suggestion.best; i++)
        if (strlen(name) > 1 && strncmp(catalogue->options[i]->name, name, strlen(name)) == 0)
            suggestion.best = catalogue->options[i]->name;
    if (suggestion.best)
        i4_refuse(request, "unknown option '%s'; did you mean --%s?", word, suggestion.best);
    else
        i4_refuse(request, "unknown option '%s'; --help lists them", word);
    return false;
}

static bool take_option(struct i4_request *request, const struct catalogue *catalogue,
                        const char *word, int code)
{
    const struct i4_option *option = find_option(catalogue, word);
    if (!option || (code == '?' && word[1] != '-'))
        return refuse_unknown(request, catalogue, word);
    if (code == ':' || (option->value && optarg && strcmp(optarg, "--json") == 0))
        i4_refuse(request, "--%s needs a value: --%s %s", option->name, option->name,
                  option->value);
    else if (code == '?')
        i4_refuse(request, "--%s takes no value", option->name);
    else
        request->given[request->given_count++] =
            (struct i4_given_option){option, option->value ? optarg : ""};
    return request->diagnostics.errors == 0;
}

bool i4_options_parse(struct i4_request *request, int count, char **words)
{
    struct catalogue catalogue = {.shorts = "-:"};
    for (size_t i = 0; i < I4_OPTION_TABLES; i++)
        add_table(&catalogue, request->command->options[i]);
    add_table(&catalogue, i4_common_options);
    request->given = calloc((size_t)count, sizeof *request->given);
    request->arguments = calloc((size_t)count, sizeof *request->arguments);
    if (!request->given || !request->arguments) {
        i4_refuse(request, "out of memory");
        return false;
    }
    opterr = 0;
    while (optind < count) {
        const char *word = words[optind];
        if (word[0] == '-' && i4_is_digit((unsigned char)word[1])) {
            request->arguments[request->argument_count++] = words[optind++];
            continue;
        }
        const int code = getopt_long(count, words, catalogue.shorts, catalogue.longs, NULL);
        if (code == -1)
            break;
        if (code == ARGUMENT)
            request->arguments[request->argument_count++] = optarg;
        else if (!take_option(request, &catalogue, word, code))
            return false;
    }
    while (optind < count)
        request->arguments[request->argument_count++] = words[optind++];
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

bool i4_option_count(struct i4_request *request, const char *name, uint64_t least, uint64_t most,
                     uint64_t *count)
{
    const char *text = i4_option_value(request, name);
    struct i4_error error;
    return !text || i4_count_parse(text, least, most, count, &error) ||
           refuse_value(request, name, &error);
}

bool i4_option_size(struct i4_request *request, const char *name, uint64_t *bytes)
{
    const char *text = i4_option_value(request, name);
    struct i4_error error;
    return !text || i4_size_parse(text, bytes, &error) || refuse_value(request, name, &error);
}
