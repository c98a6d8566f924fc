/* bench-asm ILLIAC PROGRAM: a small program from start to exit, long sources, and FILL. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "host/system.h"
#include "setup/setup.h"

extern char **environ;

enum { STARTS = 100, LINES = 100000, FILL_ROWS = 8 };

static bool time_start_up(char *illiac, char *program)
{
    char run[] = "run";
    char *const arguments[] = {illiac, run, program, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const double start = i4_host_seconds();
    int status = 0;
    for (int i = 0; i < STARTS && status == 0; i++) {
        pid_t child = 0;
        if (posix_spawn(&child, illiac, &actions, NULL, arguments, environ) != 0 ||
            waitpid(child, &status, 0) < 0)
            status = -1;
    }
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("matrix add, start to exit: %.2f ms (mean of %d), %.1f MB at most\n",
           (i4_host_seconds() - start) / STARTS * 1e3, STARTS, (double)usage.ru_maxrss / 1024);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

static void add_mixed(struct i4_text *out, int line)
{
    const int group = line / 10;
    if (line % 10 == 0)
        i4_text_printf(
            out,
            "K%d EQU %d mod 50\nL%d: LDA X+K%d(1) ; a comment\n ADRN =%d.5/4\n RTL $A, 2*WIDTH-1\n"
            " MLRN $R\n IAG =0\n WHERE I\n STA *X+1\n ENDWHERE\n TXLTM(0) ,L%d\n",
            group, group, group, group, group, (group + 7) % (LINES / 10));
}

static void add_call(struct i4_text *out, int line)
{
    i4_text_printf(out, " M X, %d\n", line % 100);
}

static void add_data(struct i4_text *out, int line)
{
    i4_text_printf(out, " DATA %d.25, -%d, 3e-2, %d\n", line, line % 97, line % 1000);
}

static void add_expression(struct i4_text *out, int line)
{
    i4_text_printf(out, " ADD =(%d+K)*3-(K<<2) mod 5\n", line);
}

/* Frees the source. Negative if it does not assemble cleanly. */
static double seconds_for(struct i4_text *source)
{
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    const double start = i4_host_seconds();
    struct i4_program *program =
        i4_setup_program_from(&(struct i4_setup){0}, "large.asm", source, &diagnostics, &error);
    const double seconds = program && diagnostics.count == 0 ? i4_host_seconds() - start : -1;
    i4_program_free(program);
    i4_diagnostics_free(&diagnostics);
    i4_text_free(source);
    return seconds;
}

static bool time_long_sources(void)
{
    static const struct {
        const char *name;
        void (*add_line)(struct i4_text *out, int line);
    } shapes[] = {
        {"mixed code", add_mixed},
        {"macro calls", add_call},
        {"data", add_data},
        {"expressions", add_expression},
    };
    double seconds = 0;
    for (size_t i = 0; i < I4_COUNT(shapes) && seconds >= 0; i++) {
        struct i4_text source = {0};
        i4_text_add(&source,
                    "PES 4096\nK EQU 7\nX: BLK 100\nM MACRO a, b\n@here: ADRN a+b\nENDM\n");
        for (int line = 0; line < LINES; line++)
            shapes[i].add_line(&source, line);
        seconds = seconds_for(&source);
        printf("%d lines of %s: %.3f s\n", LINES, shapes[i].name, seconds);
    }
    return seconds >= 0;
}

static bool time_fills(void)
{
    static const char *const lines[] = {"FILL PE*0.5+1", "IFILL (PE*3+1) mod 17",
                                        "FILL sin(2*PI*PE/NPE)"};
    double seconds = 0;
    for (size_t i = 0; i < I4_COUNT(lines) && seconds >= 0; i++) {
        struct i4_text source = {0};
        i4_text_printf(&source, "PES %d\nREPEAT %d\n%s\nENDR\n", I4_MAX_PES, FILL_ROWS, lines[i]);
        seconds = seconds_for(&source);
        printf("%s: %.0f ns a value\n", lines[i], seconds * 1e9 / FILL_ROWS / I4_MAX_PES);
    }
    return seconds >= 0;
}

int main(int argc, char **argv)
{
    return argc == 3 && time_start_up(argv[1], argv[2]) && time_long_sources() && time_fills() ? 0
                                                                                               : 1;
}
