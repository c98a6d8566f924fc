/* illiac debug. Commands come first from the scripts, and then either from standard input or, one
 * call each, from the front end. */
#include "commands/debug/debug.h"

#include <inttypes.h>
#include <stdlib.h>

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

struct debugging {
    struct i4_request *request;
    struct i4_session_program program;
    struct i4_observer *observer;
    struct i4_console console;
    struct i4_text *scripts; /* one for each option given, empty but for --script */
    size_t script_count;
    uint64_t history_bytes;
    bool is_interactive;
    bool answered; /* the JSON has reported all that has happened */
    bool over;
    enum i4_exit status;
};

static bool is_script(const struct i4_given_option *given)
{
    return given->option == &options[0];
}

static void send(struct debugging *debugging)
{
    debugging->answered = true;
    debugging->over |= !i4_request_send(debugging->request);
}

static void add_error(struct debugging *debugging, struct i4_location at,
                      const struct i4_error *error)
{
    i4_diagnostics_add(&debugging->request->diagnostics, I4_SEVERITY_ERROR, at, "%s",
                       error->message);
    i4_answer_set(debugging->request, "status", json_string("error"));
    if (error->kind == I4_ERROR_MEMORY)
        debugging->status = I4_EXIT_REFUSED;
}

static void refuse_line(struct debugging *debugging, struct i4_location at,
                        const struct i4_error *error)
{
    i4_debug_answer_position(debugging->request, debugging->console.debugger);
    add_error(debugging, at, error);
    send(debugging);
}

/* In interactive use Ctrl-C only stops a move. Otherwise it also sets the exit status. */
static void note_interrupt(struct debugging *debugging)
{
    if (!debugging->is_interactive && debugging->status == I4_EXIT_OK)
        debugging->status = I4_EXIT_INTERRUPTED;
}

static enum i4_stop observe_step(void *observer)
{
    return i4_observer_step(observer);
}

/* Makes a machine's observer and debugger. The caller frees both either way. */
static bool attach(const struct debugging *debugging, struct i4_machine *machine,
                   struct i4_observer **observer, struct i4_debugger **debugger,
                   struct i4_error *error)
{
    *observer = i4_observer_new(debugging->request, machine);
    if (!*observer)
        return i4_fail_memory(error);
    const struct i4_history_options history = {
        .bytes = debugging->history_bytes,
        .stepper = i4_observer_is_wanted(debugging->request) ? observe_step : NULL,
        .context = *observer};
    machine->interrupt = debugging->console.interrupt;
    *debugger = i4_debugger_new(machine, debugging->program.max_steps, &history, error);
    if (*debugger)
        (*debugger)->threads = debugging->program.setup.threads;
    return *debugger != NULL;
}

static bool reads_standard_input(const struct debugging *debugging)
{
    const struct i4_strings *files = &debugging->program.setup.load_files;
    bool reads = strcmp(debugging->request->arguments[0], "-") == 0;
    for (size_t i = 0; i < files->count; i++)
        reads |= strcmp(files->items[i], "-") == 0;
    return reads;
}

/* The old program stays until the new one is ready. */
static bool reload(struct debugging *debugging, struct i4_error *error)
{
    struct i4_request *request = debugging->request;
    struct i4_session_program other = {0};
    struct i4_observer *observer = NULL;
    struct i4_debugger *debugger = NULL;
    if (reads_standard_input(debugging))
        return i4_fail(error, "standard input cannot be read again; name a file instead of -");
    const bool is_ready = (i4_request_open_program(request, &other) == I4_EXIT_OK ||
                           i4_fail(error, "the program was not reloaded; the old one stays")) &&
                          attach(debugging, other.machine, &observer, &debugger, error);
    if (is_ready) {
        const struct debugging old = *debugging;
        debugging->program = other;
        debugging->observer = observer;
        i4_console_reload(&debugging->console, debugger, &request->diagnostics);
        other = old.program;
        observer = old.observer;
        debugger = old.console.debugger;
    }
    i4_debugger_free(debugger);
    i4_observer_free(observer);
    i4_request_close_program(&other);
    return is_ready;
}

/* The commands that need files are left to us by the console. */
static bool carry_out(struct debugging *debugging, struct i4_error *error)
{
    const struct i4_reply *reply = &debugging->console.reply;
    if (reply->kind == I4_REPLY_RELOAD)
        return reload(debugging, error);
    if (reply->kind != I4_REPLY_SAVE)
        return true;
    if (!i4_request_save_place(debugging->request, debugging->program.machine, reply->text.bytes,
                               error))
        return false;
    i4_answer_set(debugging->request, "saved", i4_json_text(strchr(reply->text.bytes, '=') + 1));
    return true;
}

static void execute(struct debugging *debugging, const char *line, struct i4_location at)
{
    struct i4_request *request = debugging->request;
    struct i4_console *console = &debugging->console;
    struct i4_error error;
    const bool accepted = i4_console_execute(console, line, &error) && carry_out(debugging, &error);
    i4_observer_flush(debugging->observer);
    if (!accepted) {
        refuse_line(debugging, at, &error);
        return;
    }
    i4_debug_answer_position(request, console->debugger);
    i4_debug_answer(request, console);
    if (!request->json)
        i4_debug_render(request, request->answer, debugging->program.machine);
    if (console->reply.event == I4_EVENT_MEMORY) {
        i4_setup_explain_memory(debugging->program.machine, &error);
        add_error(debugging, at, &error);
        debugging->status = I4_EXIT_REFUSED;
    }
    if (console->reply.event == I4_EVENT_INTERRUPTED)
        note_interrupt(debugging);
    debugging->over = console->reply.kind == I4_REPLY_QUIT;
    send(debugging);
}

static bool was_interrupted(struct debugging *debugging)
{
    const bool raised = atomic_exchange(debugging->console.interrupt, false);
    if (raised)
        note_interrupt(debugging);
    debugging->answered &= !raised || debugging->is_interactive;
    return raised;
}

/* `file` is NULL for standard input, where an empty line counts. Gives false if interrupted. */
static bool execute_all(struct debugging *debugging, const char *file, char *text)
{
    uint32_t number = 0;
    for (char *line = text, *end = NULL; *line && !debugging->over; line = end + 1) {
        end = strchr(line, '\n');
        *end = '\0';
        number++;
        if (file && i4_console_is_idle(line))
            continue;
        if (was_interrupted(debugging))
            return false;
        execute(debugging, line, (struct i4_location){.file = file, .line = file ? number : 0});
        if (file && debugging->console.reply.event == I4_EVENT_INTERRUPTED)
            return false;
    }
    return true;
}

static void execute_bytes(struct debugging *debugging, struct i4_text *bytes, size_t limit)
{
    const bool plain = i4_utf8_is_valid(i4_text_string(bytes), bytes->length);
    const char *encoding = plain ? NULL : debugging->program.setup.assembler.encoding;
    struct i4_error error;
    if (bytes->failed)
        i4_fail_memory(&error);
    else if (bytes->length > limit)
        i4_fail(&error, "the command is too long: the limit is %zu bytes", limit);
    else if (i4_text_decode(bytes, encoding, &error)) {
        char empty[] = "\n";
        if (!execute_all(debugging, NULL, bytes->length ? bytes->bytes : empty))
            debugging->over = true;
        return;
    }
    refuse_line(debugging, (struct i4_location){0}, &error);
}

static void execute_input(struct debugging *debugging)
{
    struct i4_line_reader reader = {0};
    struct i4_error error;
    bool good = i4_input_open(&reader.input, "-", &error);
    while (good && !debugging->over && !reader.has_ended && !was_interrupted(debugging)) {
        struct i4_text line = {0};
        good = i4_line_reader_next(&reader, I4_MAX_COMMAND, &line, &error);
        if (good && (line.length > 0 || !reader.has_ended))
            execute_bytes(debugging, &line, reader.is_whole ? I4_MAX_SCRIPT : I4_MAX_COMMAND);
        i4_text_free(&line);
    }
    if (!good && !was_interrupted(debugging))
        debugging->status = i4_request_fail(debugging->request, &error);
    i4_text_free(&reader.bytes);
}

static void greet(const struct debugging *debugging)
{
    struct i4_request *request = debugging->request;
    const struct i4_config *config = &debugging->program.machine->config;
    i4_print(request, "%s on %s: %" PRIu32 " PEs, %s. 'help' lists the commands.\n",
             debugging->program.program->sources[0].name, config->name, config->pes,
             config->network);
    i4_debug_answer_position(request, debugging->console.debugger);
    i4_debug_answer_next(request, debugging->program.machine);
    i4_debug_render(request, request->answer, debugging->program.machine);
    /* On the command line, each line of JSON answers a command. */
    if (request->client->write)
        i4_request_flush(request);
    else
        i4_request_send(request);
    json_object_clear(request->answer);
}

/* With --json, what the options ask for afterwards is one more line. */
static enum i4_exit conclude(struct debugging *debugging)
{
    struct i4_request *request = debugging->request;
    const struct i4_machine *machine = debugging->program.machine;
    request->is_open = false;
    i4_debug_answer_position(request, debugging->console.debugger);
    const enum i4_exit delivered = i4_request_deliver(request, machine);
    if (delivered != I4_EXIT_OK)
        debugging->status = delivered;
    if (i4_option_value(request, "stats")) {
        i4_answer_set(request, "machine", i4_json_config(&machine->config));
        i4_answer_set(request, "stats", i4_json_stats(machine));
    }
    i4_observer_answer(debugging->observer);
    if (debugging->status == I4_EXIT_INTERRUPTED)
        i4_answer_set(request, "status", json_string("interrupted"));
    request->is_json_complete = debugging->answered && request->diagnostics.count == 0 &&
                                !i4_option_value(request, "dump") &&
                                !i4_option_value(request, "stats") &&
                                !i4_option_value(request, "profile");
    return debugging->status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    const struct debugging *debugging = request->state;
    i4_show_dumps(request, debugging->program.machine);
    i4_observer_render(request, answer, debugging->program.program);
}

static enum i4_exit resume(struct i4_request *request, const char *line)
{
    struct debugging *debugging = request->state;
    if (line) {
        struct i4_text bytes = {0};
        i4_text_add(&bytes, line);
        execute_bytes(debugging, &bytes, I4_MAX_COMMAND);
        i4_text_free(&bytes);
    }
    return line && !debugging->over ? debugging->status : conclude(debugging);
}

static enum i4_exit start(struct debugging *debugging)
{
    struct i4_request *request = debugging->request;
    const bool batch = i4_option_value(request, "batch");
    bool whole = true;
    debugging->is_interactive = !batch && !(request->client->flags & I4_DEBUG_FROM_INPUT);
    debugging->console.interrupt = i4_catch_interrupt();
    debugging->program.machine->interrupt = debugging->console.interrupt;
    if (debugging->is_interactive)
        greet(debugging);
    for (size_t i = 0; i < request->given_count && whole; i++)
        if (debugging->scripts[i].length > 0)
            whole = execute_all(debugging, request->given[i].value, debugging->scripts[i].bytes);
    i4_text_free(&debugging->console.repeat);
    request->is_open = debugging->is_interactive && !debugging->over;
    if (request->is_open)
        return debugging->status;
    if (!batch && whole)
        execute_input(debugging);
    return conclude(debugging);
}

/* All of them, so that a missing one is found before anything runs. */
static enum i4_exit read_scripts(struct debugging *debugging)
{
    struct i4_request *request = debugging->request;
    struct i4_error error;
    debugging->scripts = calloc(request->given_count + 1, sizeof *debugging->scripts);
    if (!debugging->scripts)
        return i4_refuse(request, "out of memory");
    debugging->script_count = request->given_count;
    for (size_t i = 0; i < request->given_count; i++) {
        const char *path = request->given[i].value;
        if (!is_script(&request->given[i]))
            continue;
        if (!i4_file_read(path, I4_MAX_SCRIPT, "a script", &debugging->scripts[i], &error))
            return i4_request_fail(request, &error);
        if (!i4_text_decode(&debugging->scripts[i], debugging->program.setup.assembler.encoding,
                            &error))
            return i4_refuse(request, "%s: %s", path, error.message);
    }
    return I4_EXIT_OK;
}

static enum i4_exit prepare(struct debugging *debugging)
{
    struct i4_request *request = debugging->request;
    debugging->history_bytes = I4_DEFAULT_HISTORY;
    struct i4_error error;
    if (!i4_option_size(request, "history", &debugging->history_bytes))
        return I4_EXIT_REFUSED;
    enum i4_exit status = i4_request_open_program(request, &debugging->program);
    if (status == I4_EXIT_OK)
        status = read_scripts(debugging);
    if (status != I4_EXIT_OK)
        return status;
    return attach(debugging, debugging->program.machine, &debugging->observer,
                  &debugging->console.debugger, &error)
               ? I4_EXIT_OK
               : i4_request_fail(request, &error);
}

static void free_debugging(void *state)
{
    struct debugging *debugging = state;
    for (size_t i = 0; i < debugging->script_count; i++)
        i4_text_free(&debugging->scripts[i]);
    free(debugging->scripts);
    i4_debugger_free(debugging->console.debugger);
    i4_console_free(&debugging->console);
    i4_observer_free(debugging->observer);
    i4_request_close_program(&debugging->program);
    free(debugging);
}

static enum i4_exit run(struct i4_request *request)
{
    struct debugging *debugging = calloc(1, sizeof *debugging);
    if (!debugging)
        return i4_refuse(request, "out of memory");
    debugging->request = request;
    request->state = debugging;
    request->free_state = free_debugging;
    const enum i4_exit status = prepare(debugging);
    return status == I4_EXIT_OK ? start(debugging) : status;
}

const struct i4_console *i4_debug_console(const struct i4_request *request)
{
    const struct debugging *debugging = request->state;
    return request->is_open && request->command->resume == resume ? &debugging->console : NULL;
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
    .run = run,
    .render = render,
    .resume = resume,
};
