#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "cli/console.h"

static bool (*stop_work)(bool is_ending);

static void on_signal(int number)
{
    if (!stop_work(number != SIGINT)) {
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

/* A closed pipe or a file size limit only makes a write fail, so other files are still saved. */
void console_open(bool (*stop)(bool is_ending))
{
    stop_work = stop;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    handle_signals(on_signal);
}

void console_close(void)
{
    handle_signals(SIG_IGN);
}

bool console_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool console_has_escapes(FILE *stream)
{
    return console_is_terminal(stream);
}

bool console_write(FILE *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0;
}

/* A terminal gives one line for each read. Unlike read, poll is never restarted after a signal. */
size_t console_read_line(char *line, size_t room)
{
    const bool is_ready = poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1) > 0;
    const ssize_t length = is_ready ? read(STDIN_FILENO, line, room) : 0;
    return length < 0 ? 0 : (size_t)length;
}

int console_run(const char *path, char *const *words)
{
    execvp(path, words);
    return errno;
}
