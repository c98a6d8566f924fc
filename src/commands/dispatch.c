/* Finds the command that the words name, and runs it. */
#include <stdio.h>
#include <stdlib.h>

#include "asm/reference.h"
#include "base/suggest.h"
#include "commands/request.h"
#include "engine/engine.h"

enum { PATH_SIZE = 64 };

/* Help and the version have no command of their own to render them. */
static enum i4_exit show_help(struct i4_request *request, const char *path)
{
    i4_help(request, request->command, path);
    i4_answer_set(request, "help", i4_json_text(i4_text_string(&request->out)));
    request->command = NULL;
    return I4_EXIT_OK;
}

static enum i4_exit show_version(struct i4_request *request)
{
    i4_print(request, "illiac %s (vector path: %s)\n", I4_VERSION, i4_engine_vector_path());
    i4_answer_set(request, "vector_path", json_string(i4_engine_vector_path()));
    i4_answer_set(request, "version", json_string(I4_VERSION));
    request->command = NULL;
    return I4_EXIT_OK;
}

static enum i4_exit run_command(struct i4_request *request, const char *path,
                                const char *const *words, size_t count)
{
    const struct i4_command *command = request->command;
    if (!i4_options_parse(request, words, count))
        return I4_EXIT_REFUSED;
    if (i4_option_value(request, "help"))
        return show_help(request, path);
    if (request->argument_count < (size_t)command->min_arguments)
        return i4_refuse(request, "an argument is missing; write: %s %s", path, command->arguments);
    if (command->max_arguments != I4_MANY_ARGUMENTS &&
        request->argument_count > (size_t)command->max_arguments)
        return i4_refuse(request, "unexpected argument '%s'; write: %s %s",
                         request->arguments[command->max_arguments], path, command->arguments);
    return i4_options_check_outputs(request) ? command->run(request) : I4_EXIT_REFUSED;
}

static const struct i4_command *find_subcommand(const struct i4_command *command, const char *word)
{
    const struct i4_command *const *sub = command->subcommands;
    while (*sub && strcmp((*sub)->name, word) != 0)
        sub++;
    return *sub;
}

/* In `illiac help RTL`, the word names no command but is part of the language. */
static bool asks_about_language(const struct i4_command *command, const char *word)
{
    struct i4_text ignored = {0};
    const bool is_word = find_subcommand(command, "explain") && !find_subcommand(command, word) &&
                         i4_explain_word(word, &(struct i4_config){0}, &ignored);
    i4_text_free(&ignored);
    return is_word;
}

static bool descend(struct i4_request *request, char path[PATH_SIZE], const char *word)
{
    const struct i4_command *found = find_subcommand(request->command, word);
    if (found) {
        request->command = found;
        snprintf(path + strlen(path), PATH_SIZE - strlen(path), " %s", word);
        return true;
    }
    struct i4_suggestion suggestion = {.typed = word};
    for (const struct i4_command *const *sub = request->command->subcommands; *sub; sub++)
        i4_suggestion_consider(&suggestion, (*sub)->name);
    if (!strchr(path, ' ') && strchr(word, '.'))
        i4_refuse(request, "unknown command '%s'; did you mean 'illiac run %s'?", word, word);
    else if (suggestion.best)
        i4_refuse(request, "unknown command '%s'; did you mean '%s %s'?", word, path,
                  suggestion.best);
    else
        i4_refuse(request, "unknown %s '%s'; '%s --help' lists the commands",
                  word[0] == '-' ? "option" : "command", word, path);
    return false;
}

enum i4_exit i4_request_dispatch(struct i4_request *request, const char *path,
                                 const char *const *words, size_t count)
{
    char full_path[PATH_SIZE];
    snprintf(full_path, sizeof full_path, "%s", path);
    request->colour = !request->json && (request->client->flags & I4_COLOUR_TEXT);
    bool wants_help = false;
    size_t at = 0;
    while (request->command->subcommands && at < count) {
        const char *word = words[at++];
        if (strcmp(word, "--version") == 0)
            return show_version(request);
        if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) {
            wants_help = true;
        } else if (wants_help && asks_about_language(request->command, word)) {
            wants_help = false;
            at--;
            descend(request, full_path, "explain");
        } else if (strcmp(word, "--json") != 0 && !descend(request, full_path, word)) {
            return I4_EXIT_REFUSED;
        }
    }
    if (wants_help)
        return show_help(request, full_path);
    if (!request->command->subcommands)
        return run_command(request, full_path, words + at, count - at);
    i4_help(request, request->command, full_path);
    i4_request_print_message(request, i4_text_string(&request->out), request->out.length);
    i4_text_truncate(&request->out, 0);
    return i4_refuse(request, "a command is missing");
}

void i4_request_free(struct i4_request *request)
{
    if (request->free_state)
        request->free_state(request->state);
    json_decref(request->answer);
    i4_text_free(&request->out);
    i4_diagnostics_free(&request->diagnostics);
    free(request->given);
    free(request->arguments);
    *request = (struct i4_request){0};
}
