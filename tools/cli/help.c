/* --help, from the tables of commands and options. */
#include <ctype.h>
#include <stdio.h>

#include "cli/cli.h"

enum { HELP_COLUMN = 26 };

static void list_options(struct cli *cli, const struct cli_option *option)
{
    for (; option && option->name; option++) {
        char letter[8] = "";
        char usage[96];
        if (option->letter)
            snprintf(letter, sizeof letter, "-%c, ", option->letter);
        snprintf(usage, sizeof usage, "%s--%s %s", letter, option->name,
                 option->value ? option->value : "");
        cli_print(cli, "  ");
        cli_style(cli, CLI_ACCENT);
        i4_text_add_padded(&cli->out, usage, HELP_COLUMN);
        cli_style(cli, CLI_PLAIN);
        cli_print(cli, " %s\n", option->help);
    }
}

void cli_help(struct cli *cli, const struct cli_command *command, const char *path)
{
    cli_print_styled(cli, CLI_BOLD, "Usage:");
    cli_print(cli, " %s %s%s[OPTION…]\n\n%c%s.\n", path, command->arguments,
              *command->arguments ? " " : "", toupper((unsigned char)*command->summary),
              command->summary + 1);
    if (command->details)
        cli_print(cli, "\n%s\n", command->details);
    cli_print_styled(cli, CLI_BOLD, "\n%s:\n", command->subcommands ? "Commands" : "Options");
    for (size_t i = 0; command->subcommands && command->subcommands[i]; i++) {
        cli_print_styled(cli, CLI_ACCENT, "  %-11s", command->subcommands[i]->name);
        cli_print(cli, " %s\n", command->subcommands[i]->summary);
    }
    for (size_t i = 0; i < CLI_OPTION_TABLES; i++)
        list_options(cli, command->options[i]);
    if (!command->subcommands)
        list_options(cli, cli_common_options);
    cli_print_styled(cli, CLI_BOLD, "\nExample:\n");
    cli_print(cli, "  %s\n", command->example);
}
