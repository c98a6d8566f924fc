#include "cli/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_REFUSED = 2, EXIT_INTERRUPTED = 130, EXIT_BROKEN_PIPE = 141, LINE_SIZE = 1 << 16 };

static struct i4_session *session;
static volatile sig_atomic_t is_interrupted;
static volatile sig_atomic_t is_ending;
static int output_failure;
static bool has_bar;

static void clear_bar(void)
{
    if (has_bar)
        fputs("\r\033[K", stderr);
    has_bar = false;
}

static bool write_stream(void *context, enum i4_stream stream, const char *bytes, size_t size)
{
    FILE *file = stream == I4_STREAM_OUTPUT ? stdout : stderr;
    (void)context;
    clear_bar();
    if (fwrite(bytes, 1, size, file) == size && fflush(file) == 0)
        return true;
    if (file == stdout)
        output_failure = errno;
    return false;
}

static void draw_bar(void *context, const char *label, uint64_t done, uint64_t total)
{
    static const char bar[] = "##############################";
    const int width = (int)sizeof bar - 1;
    (void)context;
    if (done >= total) {
        if (total > 0)
            clear_bar();
        return;
    }
    has_bar = true;
    fprintf(stderr, "\r%s [%-*.*s] %llu/%llu", label, width,
            (int)((double)done / (double)total * width), bar, (unsigned long long)done,
            (unsigned long long)total);
}

/* Work that has results to keep stops by itself. Any other is ended by the signal. */
static void on_signal(int number)
{
    is_interrupted = true;
    if (number != SIGINT)
        is_ending = true;
    if (!i4_session_cancel(session)) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void handle_signals(void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    struct sigaction hang_up;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) /* by nohup */
        sigaction(SIGHUP, &action, NULL);
}

static bool wants_colour(int descriptor)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb"));
}

struct i4_session *terminal_open(void)
{
    session = i4_session_new();
    if (!session) {
        fputs("illiac: error: out of memory\n", stderr);
        exit(EXIT_REFUSED);
    }
    const struct i4_client client = {
        .flags = (wants_colour(STDOUT_FILENO) ? I4_COLOUR_TEXT : 0U) |
                 (wants_colour(STDERR_FILENO) ? I4_COLOUR_MESSAGES : 0U) |
                 (isatty(STDIN_FILENO) ? 0U : I4_DEBUG_FROM_INPUT),
        .write = write_stream,
        .progress = isatty(STDERR_FILENO) ? draw_bar : NULL,
    };
    i4_session_connect(session, &client);
    /* A closed pipe or a file size limit then makes a write fail, and other files are still saved.
     */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    handle_signals(on_signal);
    return session;
}

/* A reader such as `head` may close the pipe on purpose, so that gets no message. */
int terminal_close(int status)
{
    handle_signals(SIG_IGN);
    i4_session_free(session);
    clear_bar();
    if (output_failure == EPIPE)
        return status == EXIT_INTERRUPTED && !is_interrupted ? EXIT_BROKEN_PIPE : status;
    if (!output_failure)
        return status;
    fprintf(stderr, "illiac: error: cannot write to standard output: %s\n",
            strerror(output_failure));
    return EXIT_REFUSED;
}

bool terminal_is_screen(void)
{
    return isatty(STDOUT_FILENO);
}

bool terminal_is_ending(void)
{
    return is_ending;
}

void terminal_begin_input(void)
{
    is_interrupted = false;
}

bool terminal_was_interrupted(void)
{
    return is_interrupted;
}

/* A terminal gives one line for each read. Unlike read, poll is never restarted after a signal. */
const char *terminal_read_line(bool prompts)
{
    static char line[LINE_SIZE];
    terminal_begin_input();
    if (prompts)
        fputs(TERMINAL_PROMPT, stderr);
    const bool is_ready = poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1) > 0;
    const ssize_t length = is_ready ? read(STDIN_FILENO, line, sizeof line - 1) : 0;
    if (length <= 0) {
        if (prompts)
            fputc('\n', stderr);
        return NULL;
    }
    line[length - (line[length - 1] == '\n')] = '\0';
    return line;
}
