/* illiac debug */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/decode.h"
#include "base/file.h"
#include "base/unicode.h"
#include "commands/debug/input.h"
#include "commands/debug/reply.h"
#include "commands/observe.h"

static const struct i4_option options[] = {
    {"script", "FILE", "carry out the commands in a file first; repeatable", 'x'},
    {"batch", NULL, "leave after the scripts, without reading standard input", 0},
    {"history", "SIZE", "memory for going back, beyond the starting state (default 256M)", 0},
    {0},
};

struct sitting {
    struct i4_request *request;
    struct i4_session_program program;
    struct i4_observer *observer;
    struct i4_console console;
    struct i4_text *scripts; /* one for each option given, empty but for --script */
    bool at_terminal;
    bool answered; /* nothing is left that the JSON has not told */
    bool over;
    enum i4_exit status;
};

static bool is_script(const struct i4_given_option *given)
{
    return given->option == &options[0];
}

/* Prints all that has gathered, as one line if it is JSON. */
static void send(struct sitting *sitting)
{
    struct i4_request *request = sitting->request;
    bool sent = i4_request_flush(request);
    if (request->json && sent) {
        if (request->diagnostics.count > 0)
            i4_answer_set(request, "diagnostics", i4_json_diagnostics(&request->diagnostics));
        i4_json_format(request->answer, &request->out);
        sent = !request->out.failed && !i4_json_lost_memory() && puts(request->out.bytes) >= 0 &&
               fflush(stdout) == 0;
        i4_text_truncate(&request->out, 0);
        json_object_clear(request->answer);
    }
    sitting->answered = true;
    if (!sent || request->out.failed || request->diagnostics.failed) {
        sitting->over = true;
        return;
    }
    i4_diagnostics_free(&request->diagnostics);
    request->diagnostics_shown = 0;
}

static void complain(struct sitting *sitting, struct i4_location at, const struct i4_error *error)
{
    i4_diagnostics_add(&sitting->request->diagnostics, I4_SEVERITY_ERROR, at, "%s", error->message);
    i4_answer_set(sitting->request, "status", json_string("error"));
    if (error->kind == I4_ERROR_MEMORY)
        sitting->status = I4_EXIT_REFUSED;
}

static void refuse_line(struct sitting *sitting, struct i4_location at,
                        const struct i4_error *error)
{
    i4_debug_answer_position(sitting->request, sitting->console.debugger);
    complain(sitting, at, error);
    send(sitting);
}

/* At a terminal Ctrl-C is a way of working; elsewhere the exit status tells of it. */
static void note_interrupt(struct sitting *sitting)
{
    if (!sitting->at_terminal && sitting->status == I4_EXIT_OK)
        sitting->status = I4_EXIT_INTERRUPTED;
}

static void obey(struct sitting *sitting, const char *line, struct i4_location at)
{
    struct i4_request *request = sitting->request;
    struct i4_console *console = &sitting->console;
    struct i4_error error;
    const bool accepted = i4_console_execute(console, line, &error);
    i4_observer_flush(sitting->observer);
    if (!accepted) {
        refuse_line(sitting, at, &error);
        return;
    }
    if (request->json) {
        i4_debug_answer_position(request, console->debugger);
        i4_debug_answer(request, console);
    } else {
        i4_debug_show(request, console);
    }
    if (console->reply.event == I4_EVENT_MEMORY) {
        i4_setup_explain_memory(sitting->program.machine, &error);
        complain(sitting, at, &error);
        sitting->status = I4_EXIT_REFUSED;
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

static enum i4_line_read read_plainly(const struct sitting *sitting, struct i4_line_input *input,
                                      bool whole, struct i4_text *line)
{
    if (sitting->at_terminal && !sitting->request->json)
        fputs(I4_PROMPT, stderr);
    return i4_input_read(input, whole, whole ? I4_MAX_SCRIPT : I4_MAX_COMMAND, line);
}

static void converse(struct sitting *sitting)
{
    struct i4_request *request = sitting->request;
    struct i4_line_input input = {0};
    const bool prompts = sitting->at_terminal && !request->json;
    const bool whole = !sitting->at_terminal && i4_input_is_wide(&input);
    struct i4_editor *editor =
        prompts && isatty(STDOUT_FILENO) ? i4_editor_new(&sitting->console) : NULL;
    while (!sitting->over && (!was_interrupted(sitting) || sitting->at_terminal)) {
        struct i4_text line = {0};
        const enum i4_line_read outcome =
            editor ? i4_editor_read(editor, &line) : read_plainly(sitting, &input, whole, &line);
        if (outcome == I4_READ_FAILED)
            sitting->status = i4_refuse(request, "cannot read the commands: %s", strerror(errno));
        if (outcome == I4_READ_ENDLESS)
            sitting->status =
                i4_refuse(request, "cannot read the commands: %s runs past the limit of %d MB",
                          whole ? "the input" : "a line", I4_MAX_SCRIPT >> 20);
        if (outcome == I4_READ_LINE)
            obey_bytes(sitting, &line, whole ? I4_MAX_SCRIPT : I4_MAX_COMMAND);
        else if (prompts)
            fputc('\n', stderr);
        sitting->over |= outcome != I4_READ_LINE && outcome != I4_READ_INTERRUPTED;
        i4_text_free(&line);
    }
    i4_editor_free(editor);
}

static void greet(const struct sitting *sitting)
{
    struct i4_request *request = sitting->request;
    const struct i4_config *config = &sitting->program.machine->config;
    i4_print(request, "%s on %s: %" PRIu32 " PEs, %s. 'help' lists the commands.\n",
             sitting->program.program->sources[0].name, config->name, config->pes, config->network);
    i4_debug_show_position(request, sitting->program.machine);
    i4_request_flush(request);
}

/* With --json, what the options ask for afterwards is one more line. */
static void conclude(struct sitting *sitting)
{
    struct i4_request *request = sitting->request;
    const struct i4_machine *machine = sitting->program.machine;
    i4_debug_answer_position(request, sitting->console.debugger);
    if (i4_request_deliver(request, machine) != I4_EXIT_OK)
        sitting->status = I4_EXIT_REFUSED;
    if (i4_option_value(request, "stats"))
        i4_answer_set(request, "stats", i4_json_stats(machine));
    i4_observer_report(sitting->observer);
    if (sitting->status == I4_EXIT_INTERRUPTED)
        i4_answer_set(request, "status", json_string("interrupted"));
    if (request->json && sitting->answered && request->diagnostics.count == 0 &&
        !i4_option_value(request, "dump") && !i4_option_value(request, "stats") &&
        !i4_option_value(request, "profile")) {
        i4_text_truncate(&request->out, 0);
        json_decref(request->answer);
        request->answer = NULL;
    }
}

static void sit(struct sitting *sitting)
{
    struct i4_request *request = sitting->request;
    const bool batch = i4_option_value(request, "batch");
    bool whole = true;
    sitting->at_terminal = !batch && isatty(STDIN_FILENO);
    sitting->console.interrupt = i4_catch_interrupt();
    sitting->program.machine->interrupt = sitting->console.interrupt;
    if (sitting->at_terminal && !request->json)
        greet(sitting);
    for (size_t i = 0; i < request->given_count && whole; i++)
        if (sitting->scripts[i].length > 0)
            whole = obey_all(sitting, request->given[i].value, sitting->scripts[i].bytes);
    i4_text_free(&sitting->console.repeat);
    if (!batch && !sitting->over && (whole || sitting->at_terminal))
        converse(sitting);
    conclude(sitting);
}

/* All of them, so that a missing one is found before anything runs. */
static enum i4_exit read_scripts(struct sitting *sitting)
{
    struct i4_request *request = sitting->request;
    struct i4_error error;
    sitting->scripts = calloc(request->given_count + 1, sizeof *sitting->scripts);
    if (!sitting->scripts)
        return i4_refuse(request, "out of memory");
    for (size_t i = 0; i < request->given_count; i++) {
        const char *path = request->given[i].value;
        if (!is_script(&request->given[i]))
            continue;
        if (!i4_file_read(path, I4_MAX_SCRIPT, "a script", &sitting->scripts[i], &error))
            return i4_request_fail(request, &error);
        if (!i4_text_decode(&sitting->scripts[i], sitting->program.setup.assembler.encoding,
                            &error))
            return i4_refuse(request, "%s: %s", path, error.message);
    }
    return I4_EXIT_OK;
}

static enum i4_stop observe_step(void *observer)
{
    return i4_observer_step(observer);
}

static enum i4_exit prepare(struct sitting *sitting)
{
    struct i4_request *request = sitting->request;
    struct i4_history_options history = {.bytes = I4_DEFAULT_HISTORY};
    struct i4_error error;
    if (!i4_option_size(request, "history", &history.bytes))
        return I4_EXIT_REFUSED;
    enum i4_exit status = i4_request_open_program(request, &sitting->program);
    if (status == I4_EXIT_OK)
        status = read_scripts(sitting);
    if (status != I4_EXIT_OK)
        return status;
    sitting->observer = i4_observer_new(request, sitting->program.machine);
    if (!sitting->observer)
        return i4_refuse(request, "out of memory");
    history.stepper = i4_observer_is_wanted(request) ? observe_step : NULL;
    history.context = sitting->observer;
    sitting->console.debugger =
        i4_debugger_new(sitting->program.machine, sitting->program.max_steps, &history, &error);
    return sitting->console.debugger ? I4_EXIT_OK : i4_request_fail(request, &error);
}

static enum i4_exit debug(struct i4_request *request)
{
    struct sitting sitting = {.request = request};
    sitting.status = prepare(&sitting);
    if (sitting.status == I4_EXIT_OK)
        sit(&sitting);
    for (size_t i = 0; sitting.scripts && i < request->given_count; i++)
        i4_text_free(&sitting.scripts[i]);
    free(sitting.scripts);
    i4_debugger_free(sitting.console.debugger);
    i4_console_free(&sitting.console);
    i4_observer_free(sitting.observer);
    i4_request_close_program(&sitting.program);
    return sitting.status;
}

const struct i4_command i4_debug_command = {
    .name = "debug",
    .arguments = "FILE",
    .summary = "step through a program, forwards and backwards",
    .details = "Commands come from a terminal, a pipe or a script; 'help' lists them. With --json\n"
               "each is answered by one line. --dump and --save act on the step that you leave at.",
    .example = "illiac debug prefix_sum.asm",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {i4_machine_options, i4_data_options, i4_observe_options, options},
    .run = debug,
};
