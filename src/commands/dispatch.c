/* Finds the command, runs it and prints its answer. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/suggest.h"
#include "commands/request.h"
#include "engine/engine.h"

enum { PATH_SIZE = 64 };

static enum i4_exit show_help(struct i4_request *request, const char *path)
{
    i4_help(request, request->command, path);
    i4_answer_set(request, "help", i4_json_text(i4_text_string(&request->out)));
    return I4_EXIT_OK;
}

static enum i4_exit show_version(struct i4_request *request)
{
    i4_print(request, "illiac %s (vector path: %s)\n", I4_VERSION, i4_engine_vector_path());
    i4_answer_set(request, "vector_path", json_string(i4_engine_vector_path()));
    i4_answer_set(request, "version", json_string(I4_VERSION));
    return I4_EXIT_OK;
}

static enum i4_exit run_command(struct i4_request *request, const char *path, int count,
                                char **words)
{
    const struct i4_command *command = request->command;
    if (!i4_options_parse(request, count, words))
        return I4_EXIT_REFUSED;
    if (i4_option_value(request, "help"))
        return show_help(request, path);
    if (request->argument_count < (size_t)command->min_arguments)
        return i4_refuse(request, "an argument is missing; write: %s %s", path, command->arguments);
    if (command->max_arguments != I4_MANY_ARGUMENTS &&
        request->argument_count > (size_t)command->max_arguments)
        return i4_refuse(request, "unexpected argument '%s'; write: %s %s",
                         request->arguments[command->max_arguments], path, command->arguments);
    return command->run(request);
}

static bool descend(struct i4_request *request, char path[PATH_SIZE], const char *word)
{
    struct i4_suggestion suggestion = {.typed = word};
    for (const struct i4_command *const *sub = request->command->subcommands; *sub; sub++) {
        if (strcmp((*sub)->name, word) == 0) {
            request->command = *sub;
            snprintf(path + strlen(path), PATH_SIZE - strlen(path), " %s", word);
            return true;
        }
        i4_suggestion_consider(&suggestion, (*sub)->name);
    }
    if (!strchr(path, ' ') && strchr(word, '.'))
        i4_refuse(request, "'%s' is no command; did you mean 'illiac run %s'?", word, word);
    else if (suggestion.best)
        i4_refuse(request, "unknown command '%s'; did you mean '%s %s'?", word, path,
                  suggestion.best);
    else
        i4_refuse(request, "unknown %s '%s'; '%s --help' lists the commands",
                  word[0] == '-' ? "option" : "command", word, path);
    return false;
}

static enum i4_exit dispatch(struct i4_request *request, const char *start, int count, char **words)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s", start);
    bool wants_help = false;
    int at = 0;
    while (request->command->subcommands && at + 1 < count) {
        const char *word = words[++at];
        if (strcmp(word, "--version") == 0)
            return show_version(request);
        if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help"))
            wants_help = true;
        else if (strcmp(word, "--json") != 0 && !descend(request, path, word))
            return I4_EXIT_REFUSED;
    }
    if (wants_help)
        return show_help(request, path);
    if (!request->command->subcommands)
        return run_command(request, path, count - at, words + at);
    i4_help(request, request->command, path);
    fputs(i4_text_string(&request->out), stderr);
    i4_text_truncate(&request->out, 0);
    return i4_refuse(request, "a command is missing");
}

int i4_main(const struct i4_command *command, const char *path, int argc, char **argv)
{
    /* A write past a limit on file sizes then fails like any other, and leaves no file behind. */
    signal(SIGXFSZ, SIG_IGN);
    i4_json_watch_memory();
    struct i4_request request = {.command = command, .argv = argv, .answer = json_object()};
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        request.json |= strcmp(argv[i], "--json") == 0;
    request.colour = !request.json && i4_wants_colour(STDOUT_FILENO);
    const enum i4_exit status = i4_request_finish(
        &request, request.answer ? dispatch(&request, path, argc, argv) : I4_EXIT_REFUSED);
    json_decref(request.answer);
    i4_text_free(&request.out);
    i4_diagnostics_free(&request.diagnostics);
    free(request.given);
    free(request.arguments);
    return (int)status;
}
