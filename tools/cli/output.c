/* Standard output, standard error and the terminal. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"

enum cli_exit cli_refuse(struct cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    i4_diagnostics_vadd(&cli->diagnostics, I4_SEVERITY_ERROR, (struct i4_location){0}, format,
                        arguments);
    va_end(arguments);
    return CLI_REFUSED;
}

/* A failure that has diagnostics of its own needs no summary after them. */
enum cli_exit cli_fail(struct cli *cli, const struct i4_error *error)
{
    if (cli->diagnostics.errors == 0 || error->kind == I4_ERROR_MEMORY)
        cli_refuse(cli, "%s", error->message);
    return error->kind == I4_ERROR_SOURCE ? CLI_NOT_ASSEMBLED : CLI_REFUSED;
}

I4_PRINTF(2, 0)
static void print_list(struct cli *cli, const char *format, va_list arguments)
{
    struct i4_text text = {0};
    i4_text_vprintf(&text, format, arguments);
    i4_text_add_printable(&cli->out, i4_text_string(&text), text.length);
    cli->out.failed |= text.failed;
    i4_text_free(&text);
}

void cli_print(struct cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(cli, format, arguments);
    va_end(arguments);
}

void cli_style(struct cli *cli, enum cli_style style)
{
    static const char *const codes[] = {"0", "0;1", "0;2", "0;32", "0;1;31", "0;36"};
    if (cli->colour)
        i4_text_printf(&cli->out, "\033[%sm", codes[style]);
}

void cli_print_styled(struct cli *cli, enum cli_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cli_style(cli, style);
    print_list(cli, format, arguments);
    cli_style(cli, CLI_PLAIN);
    va_end(arguments);
}

bool cli_wants_colour(int descriptor)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb"));
}

static void show_diagnostics(struct cli *cli)
{
    struct i4_text text = {0};
    while (cli->diagnostics_shown < cli->diagnostics.count)
        i4_diagnostic_format(&cli->diagnostics.items[cli->diagnostics_shown++],
                             cli_wants_colour(STDERR_FILENO), &text);
    fputs(i4_text_string(&text), stderr);
    cli->diagnostics.failed |= text.failed;
    i4_text_free(&text);
}

static bool write_out(struct cli *cli)
{
    if (!cli->out.failed)
        fwrite(i4_text_string(&cli->out), 1, cli->out.length, stdout);
    i4_text_truncate(&cli->out, 0);
    return fflush(stdout) == 0 && !ferror(stdout);
}

bool cli_flush(struct cli *cli)
{
    show_diagnostics(cli);
    if (cli->json && cli->answer)
        i4_text_truncate(&cli->out, 0);
    return write_out(cli);
}

void cli_flush_if_long(struct cli *cli)
{
    enum { LONG_OUTPUT = 1 << 16 };
    if (!cli->json && cli->out.length >= LONG_OUTPUT)
        cli_flush(cli);
}

static bool has_lost_memory(const struct cli *cli)
{
    return cli->out.failed || cli->diagnostics.failed || cli_json_lost_memory();
}

static void format_answer(struct cli *cli, enum cli_exit status)
{
    static const char *const names[] = {"ok", "wrong", "error", "error", "fault", "limit"};
    if (!json_object_get(cli->answer, "status") || status == CLI_REFUSED)
        cli_answer(cli, "status",
                   json_string(status == CLI_INTERRUPTED ? "interrupted" : names[status]));
    cli_answer(cli, "diagnostics", cli_json_diagnostics(&cli->diagnostics));
    i4_text_truncate(&cli->out, 0);
    cli_json_format(cli->answer, &cli->out);
    i4_text_add(&cli->out, "\n");
}

bool cli_begin_answer(struct cli *cli, enum cli_exit status)
{
    show_diagnostics(cli);
    format_answer(cli, status);
    if (has_lost_memory(cli))
        return false;
    i4_text_truncate(&cli->out, cli->out.length - strlen("}\n"));
    write_out(cli);
    json_decref(cli->answer);
    cli->answer = NULL;
    return true;
}

enum cli_exit cli_finish(struct cli *cli, enum cli_exit status)
{
    show_diagnostics(cli);
    if (cli->json && cli->answer)
        format_answer(cli, status);
    if (has_lost_memory(cli)) {
        fputs("illiac: error: out of memory\n", stderr);
        if (cli->json)
            puts("{\"status\": \"error\", \"diagnostics\": [{\"severity\": \"error\", "
                 "\"message\": \"out of memory\"}]}");
        return CLI_REFUSED;
    }
    if (write_out(cli))
        return status;
    fprintf(stderr, "illiac: error: cannot write to standard output: %s\n", strerror(errno));
    return CLI_REFUSED;
}

void cli_progress(const char *label, uint64_t done, uint64_t total)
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

atomic_bool *cli_catch_interrupt(void)
{
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    return &interrupted;
}
