/* illiac debug */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/decode.h"
#include "base/file.h"
#include "base/unicode.h"
#include "cli/debug/input.h"
#include "cli/debug/reply.h"
#include "cli/observe.h"

static const struct cli_option options[] = {
    {"script", "FILE", "carry out the commands in a file first; repeatable", 'x'},
    {"batch", NULL, "leave after the scripts, without reading standard input", 0},
    {"history", "SIZE", "memory for going back, beyond the starting state (default 256M)", 0},
    {0},
};

struct sitting {
    struct cli *cli;
    struct cli_program program;
    struct cli_observer *observer;
    struct i4_console console;
    struct i4_text *scripts; /* one for each option given, empty but for --script */
    bool at_terminal;
    bool answered; /* nothing is left that the JSON has not told */
    bool over;
    enum cli_exit status;
};

static bool is_script(const struct cli_given *given)
{
    return given->option == &options[0];
}

/* Prints all that has gathered, as one line if it is JSON. */
static void send(struct sitting *sitting)
{
    struct cli *cli = sitting->cli;
    bool sent = cli_flush(cli);
    if (cli->json && sent) {
        if (cli->diagnostics.count > 0)
            cli_answer(cli, "diagnostics", cli_json_diagnostics(&cli->diagnostics));
        cli_json_format(cli->answer, &cli->out);
        sent = !cli->out.failed && !cli_json_lost_memory() && puts(cli->out.bytes) >= 0 &&
               fflush(stdout) == 0;
        i4_text_truncate(&cli->out, 0);
        json_object_clear(cli->answer);
    }
    sitting->answered = true;
    if (!sent || cli->out.failed || cli->diagnostics.failed) {
        sitting->over = true;
        return;
    }
    i4_diagnostics_free(&cli->diagnostics);
    cli->diagnostics_shown = 0;
}

static void complain(struct sitting *sitting, struct i4_location at, const struct i4_error *error)
{
    i4_diagnostics_add(&sitting->cli->diagnostics, I4_SEVERITY_ERROR, at, "%s", error->message);
    cli_answer(sitting->cli, "status", json_string("error"));
    if (error->kind == I4_ERROR_MEMORY)
        sitting->status = CLI_REFUSED;
}

static void refuse_line(struct sitting *sitting, struct i4_location at,
                        const struct i4_error *error)
{
    cli_debug_answer_position(sitting->cli, sitting->console.debugger);
    complain(sitting, at, error);
    send(sitting);
}

/* At a terminal Ctrl-C is a way of working; elsewhere the exit status tells of it. */
static void note_interrupt(struct sitting *sitting)
{
    if (!sitting->at_terminal && sitting->status == CLI_OK)
        sitting->status = CLI_INTERRUPTED;
}

static void obey(struct sitting *sitting, const char *line, struct i4_location at)
{
    struct cli *cli = sitting->cli;
    struct i4_console *console = &sitting->console;
    struct i4_error error;
    const bool accepted = i4_console_execute(console, line, &error);
    cli_observer_flush(sitting->observer);
    if (!accepted) {
        refuse_line(sitting, at, &error);
        return;
    }
    if (cli->json) {
        cli_debug_answer_position(cli, console->debugger);
        cli_debug_answer(cli, console);
    } else {
        cli_debug_show(cli, console);
    }
    if (console->reply.event == I4_EVENT_MEMORY) {
        i4_setup_explain_memory(sitting->program.machine, &error);
        complain(sitting, at, &error);
        sitting->status = CLI_REFUSED;
    }
    if (console->reply.event == I4_EVENT_INTERRUPTED)
        note_interrupt(sitting);
    sitting->over = console->reply.kind == I4_REPLY_QUIT;
    send(sitting);
}

static bool was_interrupted(struct sitting *sitting)
{
    const bool raised = atomic_exchange(sitting->console.interrupt, false);
    if (raised)
        note_interrupt(sitting);
    sitting->answered &= !raised || sitting->at_terminal;
    return raised;
}

/* `file` is NULL for standard input, where an empty line counts. Gives false if interrupted. */
static bool obey_all(struct sitting *sitting, const char *file, char *text)
{
    uint32_t number = 0;
    for (char *line = text, *end = NULL; *line && !sitting->over; line = end + 1) {
        end = strchr(line, '\n');
        *end = '\0';
        number++;
        if (file && i4_console_is_idle(line))
            continue;
        if (was_interrupted(sitting))
            return false;
        obey(sitting, line, (struct i4_location){.file = file, .line = file ? number : 0});
        if (file && sitting->console.reply.event == I4_EVENT_INTERRUPTED)
            return false;
    }
    return true;
}

static void obey_bytes(struct sitting *sitting, struct i4_text *bytes, size_t limit)
{
    const bool plain = i4_utf8_is_valid(i4_text_string(bytes), bytes->length);
    const char *encoding = plain ? NULL : sitting->program.setup.assembler.encoding;
    struct i4_error error;
    if (bytes->failed)
        i4_fail_memory(&error);
    else if (bytes->length > limit)
        i4_fail(&error, "the command is too long: the limit is %zu bytes", limit);
    else if (i4_text_decode(bytes, encoding, &error)) {
        char empty[] = "\n";
        if (!obey_all(sitting, NULL, bytes->length ? bytes->bytes : empty))
            sitting->over = true;
        return;
    }
    refuse_line(sitting, (struct i4_location){0}, &error);
}

static enum cli_read read_plainly(const struct sitting *sitting, struct cli_input *input,
                                  bool whole, struct i4_text *line)
{
    if (sitting->at_terminal && !sitting->cli->json)
        fputs(CLI_PROMPT, stderr);
    return cli_input_read(input, whole, whole ? CLI_MAX_SCRIPT : I4_MAX_COMMAND, line);
}

static void converse(struct sitting *sitting)
{
    struct cli *cli = sitting->cli;
    struct cli_input input = {0};
    const bool prompts = sitting->at_terminal && !cli->json;
    const bool whole = !sitting->at_terminal && cli_input_is_wide(&input);
    struct cli_editor *editor =
        prompts && isatty(STDOUT_FILENO) ? cli_editor_new(&sitting->console) : NULL;
    while (!sitting->over && (!was_interrupted(sitting) || sitting->at_terminal)) {
        struct i4_text line = {0};
        const enum cli_read outcome =
            editor ? cli_editor_read(editor, &line) : read_plainly(sitting, &input, whole, &line);
        if (outcome == CLI_READ_FAILED)
            sitting->status = cli_refuse(cli, "cannot read the commands: %s", strerror(errno));
        if (outcome == CLI_READ_ENDLESS)
            sitting->status =
                cli_refuse(cli, "cannot read the commands: %s runs past the limit of %d MB",
                           whole ? "the input" : "a line", CLI_MAX_SCRIPT >> 20);
        if (outcome == CLI_READ_LINE)
            obey_bytes(sitting, &line, whole ? CLI_MAX_SCRIPT : I4_MAX_COMMAND);
        else if (prompts)
            fputc('\n', stderr);
        sitting->over |= outcome != CLI_READ_LINE && outcome != CLI_READ_INTERRUPTED;
        i4_text_free(&line);
    }
    cli_editor_free(editor);
}

static void greet(const struct sitting *sitting)
{
    struct cli *cli = sitting->cli;
    const struct i4_config *config = &sitting->program.machine->config;
    cli_print(cli, "%s on %s: %" PRIu32 " PEs, %s. 'help' lists the commands.\n",
              sitting->program.program->sources[0].name, config->name, config->pes,
              config->network);
    cli_debug_show_position(cli, sitting->program.machine);
    cli_flush(cli);
}

/* With --json, what the options ask for afterwards is one more line. */
static void conclude(struct sitting *sitting)
{
    struct cli *cli = sitting->cli;
    const struct i4_machine *machine = sitting->program.machine;
    cli_debug_answer_position(cli, sitting->console.debugger);
    if (cli_program_deliver(cli, machine) != CLI_OK)
        sitting->status = CLI_REFUSED;
    if (cli_value(cli, "stats"))
        cli_answer(cli, "stats", cli_json_stats(machine));
    cli_observer_report(sitting->observer);
    if (sitting->status == CLI_INTERRUPTED)
        cli_answer(cli, "status", json_string("interrupted"));
    if (cli->json && sitting->answered && cli->diagnostics.count == 0 && !cli_value(cli, "dump") &&
        !cli_value(cli, "stats") && !cli_value(cli, "profile")) {
        i4_text_truncate(&cli->out, 0);
        json_decref(cli->answer);
        cli->answer = NULL;
    }
}

static void sit(struct sitting *sitting)
{
    struct cli *cli = sitting->cli;
    const bool batch = cli_value(cli, "batch");
    bool whole = true;
    sitting->at_terminal = !batch && isatty(STDIN_FILENO);
    sitting->console.interrupt = cli_catch_interrupt();
    sitting->program.machine->interrupt = sitting->console.interrupt;
    if (sitting->at_terminal && !cli->json)
        greet(sitting);
    for (size_t i = 0; i < cli->given_count && whole; i++)
        if (sitting->scripts[i].length > 0)
            whole = obey_all(sitting, cli->given[i].value, sitting->scripts[i].bytes);
    i4_text_free(&sitting->console.repeat);
    if (!batch && !sitting->over && (whole || sitting->at_terminal))
        converse(sitting);
    conclude(sitting);
}

/* All of them, so that a missing one is found before anything runs. */
static enum cli_exit read_scripts(struct sitting *sitting)
{
    struct cli *cli = sitting->cli;
    struct i4_error error;
    sitting->scripts = calloc(cli->given_count + 1, sizeof *sitting->scripts);
    if (!sitting->scripts)
        return cli_refuse(cli, "out of memory");
    for (size_t i = 0; i < cli->given_count; i++) {
        const char *path = cli->given[i].value;
        if (!is_script(&cli->given[i]))
            continue;
        if (!i4_file_read(path, CLI_MAX_SCRIPT, "a script", &sitting->scripts[i], &error))
            return cli_fail(cli, &error);
        if (!i4_text_decode(&sitting->scripts[i], sitting->program.setup.assembler.encoding,
                            &error))
            return cli_refuse(cli, "%s: %s", path, error.message);
    }
    return CLI_OK;
}

static enum i4_stop observe_step(void *observer)
{
    return cli_observer_step(observer);
}

static enum cli_exit prepare(struct sitting *sitting)
{
    struct cli *cli = sitting->cli;
    struct i4_history_options history = {.bytes = I4_DEFAULT_HISTORY};
    struct i4_error error;
    if (!cli_size(cli, "history", &history.bytes))
        return CLI_REFUSED;
    enum cli_exit status = cli_program_open(cli, &sitting->program);
    if (status == CLI_OK)
        status = read_scripts(sitting);
    if (status != CLI_OK)
        return status;
    sitting->observer = cli_observer_new(cli, sitting->program.machine);
    if (!sitting->observer)
        return cli_refuse(cli, "out of memory");
    history.stepper = cli_observer_is_wanted(cli) ? observe_step : NULL;
    history.context = sitting->observer;
    sitting->console.debugger =
        i4_debugger_new(sitting->program.machine, sitting->program.max_steps, &history, &error);
    return sitting->console.debugger ? CLI_OK : cli_fail(cli, &error);
}

static enum cli_exit debug(struct cli *cli)
{
    struct sitting sitting = {.cli = cli};
    sitting.status = prepare(&sitting);
    if (sitting.status == CLI_OK)
        sit(&sitting);
    for (size_t i = 0; sitting.scripts && i < cli->given_count; i++)
        i4_text_free(&sitting.scripts[i]);
    free(sitting.scripts);
    i4_debugger_free(sitting.console.debugger);
    i4_console_free(&sitting.console);
    cli_observer_free(sitting.observer);
    cli_program_close(&sitting.program);
    return sitting.status;
}

const struct cli_command cli_debug_command = {
    .name = "debug",
    .arguments = "FILE",
    .summary = "step through a program, forwards and backwards",
    .details = "Commands come from a terminal, a pipe or a script; 'help' lists them. With --json\n"
               "each is answered by one line. --dump and --save act on the step that you leave at.",
    .example = "illiac debug prefix_sum.asm",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = {cli_machine_options, cli_data_options, cli_observe_options, options},
    .run = debug,
};
