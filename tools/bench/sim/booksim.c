#include "bench/sim/booksim.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum { MAX_REPORT_BYTES = 16 << 20 };

double bench_processor_seconds(int who)
{
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

/* The number after the last place where the label stands, or NaN. */
static double last_figure(const char *report, const char *label)
{
    double figure = NAN;
    for (const char *at = strstr(report, label); at; at = strstr(at + 1, label))
        figure = strtod(at + strlen(label), NULL);
    return figure;
}

/* BookSim's exit status does not tell success from failure, so only its report is read. */
static bool spawn(const char *binary, const char *input, const char *output, struct i4_error *error)
{
    char *const arguments[] = {(char *)binary, (char *)input, NULL};
    char *const environment[] = {NULL};
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return i4_fail_memory(error);
    int failure = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output,
                                                   O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    if (!failure)
        failure = posix_spawnp(&child, binary, &actions, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return i4_fail(error, "cannot run %s: %s", binary, strerror(failure));
    waitpid(child, NULL, 0);
    return true;
}

bool bench_booksim(const char *binary, const char *settings, struct bench_run *run,
                   struct i4_error *error)
{
    const char *const input = "settings";
    const char *const output = "report";
    struct i4_text text = {0};
    struct i4_text report = {0};
    i4_text_add(&text, settings);
    const double start = bench_processor_seconds(RUSAGE_CHILDREN);
    const bool ran = i4_file_write(input, &text, error) && spawn(binary, input, output, error) &&
                     i4_file_read(output, MAX_REPORT_BYTES, "a report", &report, error);
    run->seconds = bench_processor_seconds(RUSAGE_CHILDREN) - start;
    run->accepted = last_figure(i4_text_string(&report), "Accepted flit rate average =");
    /* Its hops are the routers on a route, one more than the links. */
    run->flit_hops = run->accepted * run->terminals *
                     last_figure(i4_text_string(&report), "Time taken is") *
                     (last_figure(i4_text_string(&report), "Hops average =") - 1);
    i4_text_free(&text);
    i4_text_free(&report);
    remove(input);
    remove(output);
    return ran;
}
