/* bench-asm ILLIAC PROGRAM: a small program from start to exit, and assembling a million lines. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/clock.h"
#include "setup/setup.h"

extern char **environ;

enum { STARTS = 100, LINES = 1000000, LINES_A_GROUP = 10 };

static bool time_start_up(char *illiac, char *program)
{
    char run[] = "run";
    char *const arguments[] = {illiac, run, program, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const double start = bench_seconds();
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
           (bench_seconds() - start) / STARTS * 1e3, STARTS, (double)usage.ru_maxrss / 1024);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

static bool time_assembler(void)
{
    struct i4_text source = {0};
    i4_text_add(&source, "X: BLK 100\n");
    for (int i = 0; i < LINES / LINES_A_GROUP; i++)
        i4_text_printf(
            &source,
            "K%d EQU %d mod 50\nL%d: LDA X+K%d(1) ; a comment\n ADRN =%d.5/4\n RTL $A, 2*WIDTH-1\n"
            " MLRN $R\n IAG =0\n WHERE I\n STA *X+1\n ENDWHERE\n TXLTM(0) ,L%d\n",
            i, i, i, i, i, (i + 7) % (LINES / LINES_A_GROUP));
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    const double start = bench_seconds();
    struct i4_program *program =
        i4_setup_program_from(&(struct i4_setup){0}, "large.asm", &source, &diagnostics, &error);
    printf("assembling %d lines: %.2f s\n", LINES, bench_seconds() - start);
    const bool good = program && diagnostics.count == 0;
    i4_program_free(program);
    i4_diagnostics_free(&diagnostics);
    i4_text_free(&source);
    return good;
}

int main(int argc, char **argv)
{
    return argc == 3 && time_start_up(argv[1], argv[2]) && time_assembler() ? 0 : 1;
}
