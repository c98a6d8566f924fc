/* Finds the command, runs it and prints its answer. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/suggest.h"
#include "cli/cli.h"
#include "engine/engine.h"

enum { PATH_SIZE = 64 };

static enum cli_exit show_help(struct cli *cli, const char *path)
{
    cli_help(cli, cli->command, path);
    cli_answer(cli, "help", cli_json_text(i4_text_string(&cli->out)));
    return CLI_OK;
}

static enum cli_exit show_version(struct cli *cli)
{
    cli_print(cli, "illiac %s (vector path: %s)\n", I4_VERSION, i4_engine_vector_path());
    cli_answer(cli, "vector_path", json_string(i4_engine_vector_path()));
    cli_answer(cli, "version", json_string(I4_VERSION));
    return CLI_OK;
}

static enum cli_exit run_command(struct cli *cli, const char *path, int count, char **words)
{
    const struct cli_command *command = cli->command;
    if (!cli_parse(cli, count, words))
        return CLI_REFUSED;
    if (cli_value(cli, "help"))
        return show_help(cli, path);
    if (cli->argument_count < (size_t)command->least_arguments)
        return cli_refuse(cli, "an argument is missing; write: %s %s", path, command->arguments);
    if (command->most_arguments != CLI_MANY &&
        cli->argument_count > (size_t)command->most_arguments)
        return cli_refuse(cli, "unexpected argument '%s'; write: %s %s",
                          cli->arguments[command->most_arguments], path, command->arguments);
    return command->run(cli);
}

static bool descend(struct cli *cli, char path[PATH_SIZE], const char *word)
{
    struct i4_suggestion suggestion = {.typed = word};
    for (const struct cli_command *const *sub = cli->command->subcommands; *sub; sub++) {
        if (strcmp((*sub)->name, word) == 0) {
            cli->command = *sub;
            snprintf(path + strlen(path), PATH_SIZE - strlen(path), " %s", word);
            return true;
        }
        i4_suggestion_consider(&suggestion, (*sub)->name);
    }
    if (!strchr(path, ' ') && strchr(word, '.'))
        cli_refuse(cli, "'%s' is no command; did you mean 'illiac run %s'?", word, word);
    else if (suggestion.best)
        cli_refuse(cli, "unknown command '%s'; did you mean '%s %s'?", word, path, suggestion.best);
    else
        cli_refuse(cli, "unknown %s '%s'; '%s --help' lists the commands",
                   word[0] == '-' ? "option" : "command", word, path);
    return false;
}

static enum cli_exit dispatch(struct cli *cli, const char *start, int count, char **words)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s", start);
    bool wants_help = false;
    int at = 0;
    while (cli->command->subcommands && at + 1 < count) {
        const char *word = words[++at];
        if (strcmp(word, "--version") == 0)
            return show_version(cli);
        if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help"))
            wants_help = true;
        else if (strcmp(word, "--json") != 0 && !descend(cli, path, word))
            return CLI_REFUSED;
    }
    if (wants_help)
        return show_help(cli, path);
    if (!cli->command->subcommands)
        return run_command(cli, path, count - at, words + at);
    cli_help(cli, cli->command, path);
    fputs(i4_text_string(&cli->out), stderr);
    i4_text_truncate(&cli->out, 0);
    return cli_refuse(cli, "a command is missing");
}

int cli_main(const struct cli_command *command, const char *path, int argc, char **argv)
{
    /* A write past a limit on file sizes then fails like any other, and leaves no file behind. */
    signal(SIGXFSZ, SIG_IGN);
    cli_json_watch_memory();
    struct cli cli = {.command = command, .argv = argv, .answer = json_object()};
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        cli.json |= strcmp(argv[i], "--json") == 0;
    cli.colour = !cli.json && cli_wants_colour(STDOUT_FILENO);
    const enum cli_exit status =
        cli_finish(&cli, cli.answer ? dispatch(&cli, path, argc, argv) : CLI_REFUSED);
    json_decref(cli.answer);
    i4_text_free(&cli.out);
    i4_diagnostics_free(&cli.diagnostics);
    free(cli.given);
    free(cli.arguments);
    return (int)status;
}
