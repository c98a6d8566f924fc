/* --help, from the tables of commands and options. */
#include <stdio.h>

#include "base/ascii.h"
#include "commands/request.h"

enum { HELP_COLUMN = 26 };

static void list_options(struct i4_request *request, const struct i4_option *option)
{
    for (; option && option->name; option++) {
        char letter[8] = "";
        char usage[96];
        if (option->letter)
            snprintf(letter, sizeof letter, "-%c, ", option->letter);
        snprintf(usage, sizeof usage, "%s--%s %s", letter, option->name,
                 option->value ? option->value : "");
        i4_print(request, "  ");
        i4_style(request, I4_STYLE_ACCENT);
        i4_text_add_padded(&request->out, usage, HELP_COLUMN);
        i4_style(request, I4_STYLE_PLAIN);
        i4_print(request, " %s\n", option->help);
    }
}

void i4_help(struct i4_request *request, const struct i4_command *command, const char *path)
{
    i4_print_styled(request, I4_STYLE_BOLD, "Usage:");
    i4_print(request, " %s %s%s[OPTION…]\n\n%c%s.\n", path, command->arguments,
             *command->arguments ? " " : "", i4_to_upper((unsigned char)*command->summary),
             command->summary + 1);
    if (command->details)
        i4_print(request, "\n%s\n", command->details);
    i4_print_styled(request, I4_STYLE_BOLD, "\n%s:\n",
                    command->subcommands ? "Commands" : "Options");
    for (size_t i = 0; command->subcommands && command->subcommands[i]; i++) {
        i4_print_styled(request, I4_STYLE_ACCENT, "  %-11s", command->subcommands[i]->name);
        i4_print(request, " %s\n", command->subcommands[i]->summary);
    }
    for (size_t i = 0; i < I4_OPTION_TABLES; i++)
        list_options(request, command->options[i]);
    if (!command->subcommands)
        list_options(request, i4_common_options);
    i4_print_styled(request, I4_STYLE_BOLD, "\nExample:\n");
    i4_print(request, "  %s\n", command->example);
}
