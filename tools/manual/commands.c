/* The command reference, as Markdown and as a man page. */
#include <ctype.h>

#include "base/array.h"
#include "base/unicode.h"
#include "commands/observe.h"
#include "manual/manual.h"

static const struct {
    int status;
    const char *meaning;
} exits[] = {
    {I4_EXIT_OK, "all went well; grade gives this however bad the marks"},
    {I4_EXIT_WRONG, "an answer that was checked is wrong"},
    {I4_EXIT_REFUSED, "a wrong option, a file that cannot be read, used or written, or no memory"},
    {I4_EXIT_NOT_ASSEMBLED, "the source has errors"},
    {I4_EXIT_FAULT, "a fault in the program, or deadlock in a simulated network"},
    {I4_EXIT_LIMIT, "the run used up its steps"},
    {I4_EXIT_INTERRUPTED, "stopped by Ctrl-C"},
};

/* Several commands take these, so they are described once. */
static const struct {
    const struct i4_option *table;
    const char *title;
} shared[] = {
    {i4_machine_options, "Machine options"},
    {i4_data_options, "Data options"},
    {i4_observe_options, "Watching options"},
};

static const char conventions[] =
    "Every command takes --help and --json. With --json, standard output is a single object, "
    "whether "
    "or not the command succeeds. Standard error has the messages and progress. A file named - is "
    "standard input or output. Options cannot be abbreviated. Text is coloured on a terminal "
    "unless NO_COLOR is set.";

static const char *shared_title(const struct i4_option *table)
{
    for (size_t i = 0; i < I4_COUNT(shared); i++)
        if (shared[i].table == table)
            return shared[i].title;
    return NULL;
}

static void add_usage(struct i4_text *out, const struct i4_option *option)
{
    if (option->letter)
        i4_text_printf(out, "-%c, ", option->letter);
    i4_text_printf(out, "--%s%s%s", option->name, option->value ? " " : "",
                   option->value ? option->value : "");
}

static void markdown_options(struct i4_text *out, const struct i4_option *option)
{
    for (; option->name; option++) {
        struct i4_text usage = {0};
        add_usage(&usage, option);
        i4_text_add(out, "| `");
        manual_add_escaped(out, i4_text_string(&usage), "|", "\\");
        i4_text_add(out, "` | ");
        manual_add_escaped(out, option->help, "|*<", "\\");
        i4_text_add(out, " |\n");
        out->failed |= usage.failed;
        i4_text_free(&usage);
    }
}

static void markdown_command(struct i4_text *out, const struct i4_command *command,
                             const char *path)
{
    const char *heading = "\n| Option | Meaning |\n|---|---|\n";
    if (command->subcommands)
        return;
    i4_text_printf(out, "\n## %s\n\n`%s%s%s`: ", path, path, *command->arguments ? " " : "",
                   command->arguments);
    manual_add_escaped(out, command->summary, "*<", "\\");
    i4_text_add(out, ".");
    for (size_t i = 0; i < I4_OPTION_TABLES; i++) {
        const char *title = shared_title(command->options[i]);
        if (title)
            i4_text_printf(out, " Takes the [%c%s](#%c%.*s-options).", tolower(*title), title + 1,
                           tolower(*title), (int)strcspn(title + 1, " "), title + 1);
    }
    i4_text_printf(out, "\n\n```text\n%s%sExample: %s\n```\n",
                   command->details ? command->details : "", command->details ? "\n\n" : "",
                   command->example);
    for (size_t i = 0; i < I4_OPTION_TABLES; i++) {
        if (command->options[i] && !shared_title(command->options[i])) {
            i4_text_add(out, heading);
            markdown_options(out, command->options[i]);
            heading = "";
        }
    }
}

void manual_commands_page(struct i4_text *out)
{
    i4_text_printf(
        out,
        "# Commands\n\n<!-- Written from the command tables: ninja -C build update-docs -->\n\n"
        "%s\n\n| Exit | Meaning |\n|---|---|\n",
        conventions);
    for (size_t i = 0; i < I4_COUNT(exits); i++)
        i4_text_printf(out, "| %d | %s |\n", exits[i].status, exits[i].meaning);
    for (size_t i = 0; i < I4_COUNT(shared); i++) {
        i4_text_printf(out, "\n## %s\n\n| Option | Meaning |\n|---|---|\n", shared[i].title);
        markdown_options(out, shared[i].table);
    }
    manual_visit(out, markdown_command);
}

/* A line of roff may not begin with a dot or a quote, and need not be read as UTF-8. */
static void add_roff(struct i4_text *out, const char *text)
{
    const size_t length = strlen(text);
    i4_text_add(out, "\\&");
    for (size_t at = 0; at < length;) {
        const int32_t character = i4_utf8_next(text, length, &at);
        const char *escape = character == '\n'   ? "\n\\&"
                             : character == '-'  ? "\\-"
                             : character == '\\' ? "\\e"
                             : character == '\'' ? "\\(aq"
                                                 : NULL;
        if (escape)
            i4_text_add(out, escape);
        else if (character >= 0x80)
            i4_text_printf(out, "\\[u%04X]", (unsigned)character);
        else
            i4_utf8_add(out, character);
    }
    i4_text_add(out, "\n");
}

static void man_options(struct i4_text *out, const struct i4_option *option)
{
    for (; option->name; option++) {
        struct i4_text usage = {0};
        add_usage(&usage, option);
        i4_text_add(out, ".TP\n.B\n");
        add_roff(out, i4_text_string(&usage));
        add_roff(out, option->help);
        out->failed |= usage.failed;
        i4_text_free(&usage);
    }
}

static void man_command(struct i4_text *out, const struct i4_command *command, const char *path)
{
    if (command->subcommands)
        return;
    i4_text_printf(out, ".SS\n%s ", path);
    add_roff(out, command->arguments);
    add_roff(out, command->summary);
    i4_text_add(out, ".PP\n.nf\n");
    if (command->details)
        add_roff(out, command->details);
    i4_text_add(out, "Example: ");
    add_roff(out, command->example);
    i4_text_add(out, ".fi\n");
    for (size_t i = 0; i < I4_OPTION_TABLES; i++) {
        const char *title = shared_title(command->options[i]);
        if (title)
            i4_text_printf(out, ".PP\n%s: see above.\n", title);
        else if (command->options[i])
            man_options(out, command->options[i]);
    }
}

void manual_man_page(struct i4_text *out)
{
    i4_text_printf(
        out,
        ".TH ILLIAC 1 \"\" \"illiac %s\"\n.SH NAME\nilliac \\- %s\n.SH SYNOPSIS\n"
        ".B illiac\n.I COMMAND\n.RI [ OPTION ...]\n.SH DESCRIPTION\n"
        "A control unit broadcasts instructions to an array of masked processing elements,\n"
        "which have their own memories and a routing network.\n.PP\n",
        I4_VERSION, i4_root_command.summary);
    add_roff(out, conventions);
    i4_text_add(out, ".SH OPTIONS\n");
    for (size_t i = 0; i < I4_COUNT(shared); i++) {
        i4_text_printf(out, ".SS %s\n", shared[i].title);
        man_options(out, shared[i].table);
    }
    i4_text_add(out, ".SH COMMANDS\n");
    manual_visit(out, man_command);
    i4_text_add(out, ".SH EXIT STATUS\n");
    for (size_t i = 0; i < I4_COUNT(exits); i++)
        i4_text_printf(out, ".TP\n.B %d\n%s\n", exits[i].status, exits[i].meaning);
    i4_text_add(
        out,
        ".SH SEE ALSO\nThe manual, in the folder\n.I share/doc/illiac\nof the installation.\n");
}
