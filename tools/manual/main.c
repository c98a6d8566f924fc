/* illiac-manual KIND: prints one of the files that are written from the tables. */
#include <stdio.h>

#include "base/array.h"
#include "manual/manual.h"

static void visit_below(struct i4_text *out, manual_visitor *visit,
                        const struct i4_command *command, const char *path)
{
    visit(out, command, path);
    for (size_t i = 0; command->subcommands && command->subcommands[i]; i++) {
        char longer[64];
        snprintf(longer, sizeof longer, "%.40s %.20s", path, command->subcommands[i]->name);
        visit_below(out, visit, command->subcommands[i], longer);
    }
}

void manual_visit(struct i4_text *out, manual_visitor *visit)
{
    visit_below(out, visit, &i4_root_command, i4_root_command.name);
}

const struct i4_option *manual_option(const struct i4_command *command, size_t index)
{
    return command->subcommands ? NULL : i4_command_option(command, index);
}

void manual_add_escaped(struct i4_text *out, const char *text, const char *specials,
                        const char *escape)
{
    for (; *text; text++) {
        if (strchr(specials, *text))
            i4_text_add(out, escape);
        i4_text_append(out, text, 1);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write)(struct i4_text *out);
    } kinds[] = {
        {"commands", manual_commands_page},
        {"instructions", manual_instructions_page},
        {"man", manual_man_page},
        {"bash", manual_bash},
        {"zsh", manual_zsh},
        {"vim", manual_vim},
        {"vscode", manual_vscode},
    };
    for (size_t i = 0; argc == 2 && i < I4_COUNT(kinds); i++) {
        if (strcmp(argv[1], kinds[i].name) != 0)
            continue;
        struct i4_text out = {0};
        kinds[i].write(&out);
        const bool written = !out.failed && fputs(out.bytes, stdout) >= 0 && fflush(stdout) == 0;
        i4_text_free(&out);
        if (!written)
            perror("illiac-manual");
        return written ? I4_EXIT_OK : I4_EXIT_REFUSED;
    }
    fputs("usage: illiac-manual commands|instructions|man|bash|zsh|vim|vscode\n", stderr);
    return I4_EXIT_REFUSED;
}
