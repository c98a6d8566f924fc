/* Completion for bash and zsh. */
#include "manual/manual.h"

static void bash_case(struct i4_text *out, const struct i4_command *command, const char *path)
{
    i4_text_printf(out, "    '%s') echo", path);
    for (size_t i = 0; command->subcommands && command->subcommands[i]; i++)
        i4_text_printf(out, " %s", command->subcommands[i]->name);
    for (size_t i = 0; manual_option(command, i); i++)
        i4_text_printf(out, " --%s", manual_option(command, i)->name);
    i4_text_add(out, " ;;\n");
}

void manual_bash(struct i4_text *out)
{
    i4_text_add(out, "# shellcheck shell=bash\n_illiac_words() {\n    case $1 in\n");
    manual_visit(out, bash_case);
    i4_text_add(out, "    esac\n}\n\n"
                     "_illiac() {\n"
                     "    local path=illiac word words current=${COMP_WORDS[COMP_CWORD]}\n"
                     "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
                     "        [[ $(_illiac_words \"$path $word\") ]] && path+=\" $word\"\n"
                     "    done\n"
                     "    words=$(_illiac_words \"$path\")\n"
                     "    COMPREPLY=()\n"
                     "    if [[ $words != -* || $current == -* ]]; then\n"
                     "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                     "    fi\n"
                     "}\n\n"
                     "complete -o default -F _illiac illiac\n");
}

/* Inside double quotes. */
static void add_zsh_text(struct i4_text *out, const char *text)
{
    manual_add_escaped(out, text, "\"$`\\[]:", "\\");
}

static void add_zsh_name(struct i4_text *out, const char *path)
{
    i4_text_add(out, "_");
    for (; *path; path++)
        i4_text_append(out, *path == ' ' ? "_" : path, 1);
}

static void zsh_group(struct i4_text *out, const struct i4_command *command, const char *path)
{
    i4_text_add(out, "    local -a choices=(\n");
    for (size_t i = 0; command->subcommands[i]; i++) {
        i4_text_printf(out, "        \"%s:", command->subcommands[i]->name);
        manual_add_escaped(out, command->subcommands[i]->summary, "\"$`\\", "\\");
        i4_text_add(out, "\"\n");
    }
    i4_text_add(
        out, "    )\n    if (( CURRENT == 2 )); then\n        _describe command choices\n"
             "    else\n        shift words\n        (( CURRENT-- ))\n        _call_function - ");
    add_zsh_name(out, path);
    i4_text_add(out, "_$words[1]\n    fi\n");
}

static void zsh_options(struct i4_text *out, const struct i4_command *command)
{
    i4_text_add(out, "    _arguments \\\n");
    for (size_t i = 0; manual_option(command, i); i++) {
        const struct i4_option *option = manual_option(command, i);
        i4_text_printf(out, "        \"*--%s%s[", option->name, option->value ? "=" : "");
        add_zsh_text(out, option->help);
        i4_text_add(out, "]");
        if (option->value) {
            i4_text_add(out, ":");
            add_zsh_text(out, option->value);
            i4_text_add(out, ":__illiac_file");
        }
        i4_text_add(out, "\" \\\n");
    }
    i4_text_add(out, "        '*:file:__illiac_file'\n");
}

static void zsh_function(struct i4_text *out, const struct i4_command *command, const char *path)
{
    add_zsh_name(out, path);
    i4_text_add(out, "() {\n");
    if (command->subcommands)
        zsh_group(out, command, path);
    else
        zsh_options(out, command);
    i4_text_add(out, "}\n\n");
}

void manual_zsh(struct i4_text *out)
{
    /* A file's name may follow PLACE= or file:. */
    i4_text_add(out, "#compdef illiac\n\n"
                     "__illiac_file() {\n"
                     "    compset -P 1 '[^/]#=' || compset -P 'file:'\n"
                     "    _files \"$@\"\n"
                     "}\n\n");
    manual_visit(out, zsh_function);
    i4_text_add(out, "_illiac \"$@\"\n");
}
