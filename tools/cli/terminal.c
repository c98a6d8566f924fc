#include "cli/terminal.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "cli/console.h"

enum { LINE_SIZE = 1 << 16 };

static struct i4_session *session;
static atomic_bool is_interrupted;
static atomic_bool is_ending;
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
    if (console_write(file, bytes, size))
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

/* Work that has results to keep stops by itself. Any other ends with the process. */
static bool stop(bool ends)
{
    is_interrupted = true;
    if (ends)
        is_ending = true;
    return i4_session_cancel(session);
}

static bool wants_colour(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return console_has_escapes(stream) && !(refusal && *refusal) &&
           !(terminal && !strcmp(terminal, "dumb"));
}

struct i4_session *terminal_open(void)
{
    session = i4_session_new();
    if (!session) {
        fputs("illiac: error: out of memory\n", stderr);
        exit(EXIT_REFUSED);
    }
    console_open(stop);
    const struct i4_client client = {
        .flags = (wants_colour(stdout) ? I4_COLOUR_TEXT : 0U) |
                 (wants_colour(stderr) ? I4_COLOUR_MESSAGES : 0U) |
                 (console_is_terminal(stdin) ? 0U : I4_DEBUG_FROM_INPUT),
        .write = write_stream,
        .progress = console_has_escapes(stderr) ? draw_bar : NULL,
    };
    i4_session_connect(session, &client);
    return session;
}

/* A reader such as `head` may close the pipe on purpose, so that gets no message. */
int terminal_close(int status)
{
    console_close();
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
    return console_is_terminal(stdout);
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

const char *terminal_read_line(bool prompts)
{
    static char line[LINE_SIZE];
    terminal_begin_input();
    if (prompts)
        fputs(TERMINAL_PROMPT, stderr);
    const size_t length = console_read_line(line, sizeof line - 1);
    if (length == 0) {
        if (prompts)
            fputc('\n', stderr);
        return NULL;
    }
    line[length - (line[length - 1] == '\n')] = '\0';
    return line;
}
