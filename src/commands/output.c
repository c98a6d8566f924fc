/* Standard output, standard error and the terminal. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "commands/request.h"

enum i4_exit i4_refuse(struct i4_request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    i4_diagnostics_vadd(&request->diagnostics, I4_SEVERITY_ERROR, (struct i4_location){0}, format,
                        arguments);
    va_end(arguments);
    return I4_EXIT_REFUSED;
}

/* A failure that has diagnostics of its own needs no summary after them. */
enum i4_exit i4_request_fail(struct i4_request *request, const struct i4_error *error)
{
    if (request->diagnostics.errors == 0 || error->kind == I4_ERROR_MEMORY)
        i4_refuse(request, "%s", error->message);
    return error->kind == I4_ERROR_SOURCE ? I4_EXIT_NOT_ASSEMBLED : I4_EXIT_REFUSED;
}

I4_PRINTF(2, 0)
static void print_list(struct i4_request *request, const char *format, va_list arguments)
{
    struct i4_text text = {0};
    i4_text_vprintf(&text, format, arguments);
    i4_text_add_printable(&request->out, i4_text_string(&text), text.length);
    request->out.failed |= text.failed;
    i4_text_free(&text);
}

void i4_print(struct i4_request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(request, format, arguments);
    va_end(arguments);
}

void i4_style(struct i4_request *request, enum i4_style style)
{
    static const char *const codes[] = {"0", "0;1", "0;2", "0;32", "0;1;31", "0;36"};
    if (request->colour)
        i4_text_printf(&request->out, "\033[%sm", codes[style]);
}

void i4_print_styled(struct i4_request *request, enum i4_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    i4_style(request, style);
    print_list(request, format, arguments);
    i4_style(request, I4_STYLE_PLAIN);
    va_end(arguments);
}

bool i4_wants_colour(int descriptor)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb"));
}

static void show_diagnostics(struct i4_request *request)
{
    struct i4_text text = {0};
    while (request->diagnostics_shown < request->diagnostics.count)
        i4_diagnostic_format(&request->diagnostics.items[request->diagnostics_shown++],
                             i4_wants_colour(STDERR_FILENO), &text);
    fputs(i4_text_string(&text), stderr);
    request->diagnostics.failed |= text.failed;
    i4_text_free(&text);
}

static bool write_out(struct i4_request *request)
{
    if (!request->out.failed)
        fwrite(i4_text_string(&request->out), 1, request->out.length, stdout);
    i4_text_truncate(&request->out, 0);
    return fflush(stdout) == 0 && !ferror(stdout);
}

bool i4_request_flush(struct i4_request *request)
{
    show_diagnostics(request);
    if (request->json && request->answer)
        i4_text_truncate(&request->out, 0);
    return write_out(request);
}

void i4_request_flush_if_long(struct i4_request *request)
{
    enum { LONG_OUTPUT = 1 << 16 };
    if (!request->json && request->out.length >= LONG_OUTPUT)
        i4_request_flush(request);
}

static bool has_lost_memory(const struct i4_request *request)
{
    return request->out.failed || request->diagnostics.failed || i4_json_lost_memory();
}

static void format_answer(struct i4_request *request, enum i4_exit status)
{
    static const char *const names[] = {"ok", "wrong", "error", "error", "fault", "limit"};
    if (!json_object_get(request->answer, "status") || status == I4_EXIT_REFUSED)
        i4_answer_set(request, "status",
                      json_string(status == I4_EXIT_INTERRUPTED ? "interrupted" : names[status]));
    i4_answer_set(request, "diagnostics", i4_json_diagnostics(&request->diagnostics));
    i4_text_truncate(&request->out, 0);
    i4_json_format(request->answer, &request->out);
    i4_text_add(&request->out, "\n");
}

bool i4_begin_answer(struct i4_request *request, enum i4_exit status)
{
    show_diagnostics(request);
    format_answer(request, status);
    if (has_lost_memory(request))
        return false;
    i4_text_truncate(&request->out, request->out.length - strlen("}\n"));
    write_out(request);
    json_decref(request->answer);
    request->answer = NULL;
    return true;
}

enum i4_exit i4_request_finish(struct i4_request *request, enum i4_exit status)
{
    show_diagnostics(request);
    if (request->json && request->answer)
        format_answer(request, status);
    if (has_lost_memory(request)) {
        fputs("illiac: error: out of memory\n", stderr);
        if (request->json)
            puts("{\"status\": \"error\", \"diagnostics\": [{\"severity\": \"error\", "
                 "\"message\": \"out of memory\"}]}");
        return I4_EXIT_REFUSED;
    }
    if (write_out(request))
        return status;
    fprintf(stderr, "illiac: error: cannot write to standard output: %s\n", strerror(errno));
    return I4_EXIT_REFUSED;
}

void i4_progress(const char *label, uint64_t done, uint64_t total)
{
    static const char bar[] = "##############################";
    const int width = (int)sizeof bar - 1;
    if (!isatty(STDERR_FILENO))
        return;
    if (done >= total)
        fputs("\r\033[K", stderr);
    else
        fprintf(stderr, "\r%s [%-*.*s] %llu/%llu", label, width,
                (int)((double)done / (double)total * width), bar, (unsigned long long)done,
                (unsigned long long)total);
}

static atomic_bool interrupted;

static void on_interrupt(int signal)
{
    (void)signal;
    atomic_store(&interrupted, true);
}

atomic_bool *i4_catch_interrupt(void)
{
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    return &interrupted;
}
