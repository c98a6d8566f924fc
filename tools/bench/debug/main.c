/* What recording costs over a plain run, and how long going back takes. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/random.h"
#include "debug/console.h"
#include "host/system.h"
#include "setup/setup.h"

enum { ROUNDS = 11, WATCH_ROUNDS = 3, TRIES = 50 };

struct workload {
    const char *name;
    const char *pes;
    const char *rows; /* that the loop rewrites, over and over */
    uint64_t steps;
};

static const struct workload workloads[] = {
    {"64 PEs, 8 rows", "64", "ROWS=8", 10000000},
    {"64 PEs, 2,000 rows", "64", "ROWS=2000", 10000000},
    {"4,096 PEs, 64 rows", "4096", "ROWS=64", 300000},
    {"65,536 PEs, 8 rows", "65536", "ROWS=8", 20000},
};

/* Every pass gives every word a new value, so no row is ever shared between checkpoints. */
static const char source[] = "M:    BLK ROWS\n"
                             "      LDA $PE\n"
                             "      FLT\n"
                             "TOP:  LIT(0) 1, ROWS-1, 0\n"
                             "LOOP: RTL $A, 1\n"
                             "      ADRN $R\n"
                             "      ADRN M(0)\n"
                             "      MLRN =1/3\n"
                             "      ADRN =1\n"
                             "      STA M(0)\n"
                             "      TXLTM(0) ,LOOP\n"
                             "      JUMP TOP\n";

/* More than half of the loop's instructions change RGA, and no condition ever holds. The last is
 * one that cannot be compiled, and is timed over a part of the run. */
static const struct watch {
    const char *command;
    uint64_t share;
} watches[] = {
    {"watch RGA if RGA == nan", 1}, {"watch RGA if RGA > 1e15", 1}, {"watch M if M < 0", 1},
    {"watch RGR if RGR < 0", 1},    {"watch RGA if F == 1", 1},     {"watch RGA if $I1 < 0", 10},
};

struct subject {
    struct i4_setup setup;
    struct i4_diagnostics diagnostics;
    struct i4_error error;
    struct i4_program *program;
};

struct result {
    double plain;                    /* the fastest */
    double ratio;                    /* of a recorded run to the plain one before it: the median */
    double watch[I4_COUNT(watches)]; /* of a run under a watchpoint to the fastest plain one */
    double back;                     /* the first */
    double again;                    /* the slowest of those after it */
    double jump;                     /* the slowest */
    struct i4_history_usage usage;
};

static void check(bool good, const struct subject *subject)
{
    if (good)
        return;
    fprintf(stderr, "bench-debug: %s\n", subject->error.message);
    exit(EXIT_FAILURE);
}

static struct i4_machine *new_machine(struct subject *subject)
{
    struct i4_machine *machine =
        i4_setup_machine(&subject->setup, subject->program, &subject->diagnostics, &subject->error);
    check(machine, subject);
    return machine;
}

static double time_plain(struct subject *subject, uint64_t steps)
{
    struct i4_machine *machine = new_machine(subject);
    const double start = i4_host_seconds();
    i4_machine_run(machine, steps);
    const double seconds = i4_host_seconds() - start;
    i4_machine_free(machine);
    return seconds;
}

static void time_travel(struct i4_debugger *debugger, uint64_t steps, struct result *result)
{
    struct i4_random random = {1};
    for (int i = 0; i < 2 * TRIES; i++) {
        const double start = i4_host_seconds();
        double *slowest = i == 0 ? &result->back : i < TRIES ? &result->again : &result->jump;
        if (i < TRIES)
            i4_debugger_back(debugger, 1);
        else
            i4_debugger_goto(debugger, i4_random_below(&random, (uint32_t)steps));
        *slowest = fmax(*slowest, i4_host_seconds() - start);
    }
}

static double time_recorded(struct subject *subject, uint64_t steps, struct result *travel)
{
    struct i4_machine *machine = new_machine(subject);
    const struct i4_history_options options = {.bytes = I4_DEFAULT_HISTORY};
    const double start = i4_host_seconds();
    struct i4_debugger *debugger = i4_debugger_new(machine, UINT64_MAX, &options, &subject->error);
    check(debugger, subject);
    i4_debugger_forward(debugger, steps);
    const double seconds = i4_host_seconds() - start;
    if (travel) {
        travel->usage = i4_history_usage(debugger->history);
        time_travel(debugger, steps, travel);
    }
    i4_debugger_free(debugger);
    i4_machine_free(machine);
    return seconds;
}

static double time_watched(struct subject *subject, const char *command, uint64_t steps)
{
    struct i4_machine *machine = new_machine(subject);
    const struct i4_history_options options = {.bytes = I4_DEFAULT_HISTORY};
    struct i4_console console = {.debugger =
                                     i4_debugger_new(machine, steps, &options, &subject->error)};
    check(console.debugger && i4_console_execute(&console, command, &subject->error), subject);
    const double start = i4_host_seconds();
    i4_debugger_forward(console.debugger, steps);
    check(machine->counters.steps == steps ||
              i4_fail(&subject->error, "'%s' stopped the run", command),
          subject);
    const double seconds = i4_host_seconds() - start;
    i4_debugger_free(console.debugger);
    i4_console_free(&console);
    i4_machine_free(machine);
    return seconds;
}

static int compare_ratios(const void *first, const void *second)
{
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

static struct result measure(const struct workload *workload)
{
    struct subject subject = {0};
    struct i4_text text = {0};
    struct result result = {.plain = INFINITY};
    double ratios[ROUNDS];
    i4_text_add(&text, source);
    check(i4_setup_set(&subject.setup, "pes", workload->pes, &subject.error) &&
              i4_setup_set(&subject.setup, "define", workload->rows, &subject.error),
          &subject);
    subject.program = i4_setup_program_from(&subject.setup, "bench.asm", &text,
                                            &subject.diagnostics, &subject.error);
    check(subject.program, &subject);

    for (int round = 0; round < ROUNDS; round++) {
        const double plain = time_plain(&subject, workload->steps);
        ratios[round] =
            time_recorded(&subject, workload->steps, round == 0 ? &result : NULL) / plain;
        result.plain = fmin(result.plain, plain);
    }
    qsort(ratios, ROUNDS, sizeof *ratios, compare_ratios);
    result.ratio = ratios[ROUNDS / 2];
    for (size_t w = 0; w < I4_COUNT(watches); w++) {
        const uint64_t share = watches[w].share;
        double fastest = INFINITY;
        for (int round = 0; round < WATCH_ROUNDS; round++)
            fastest =
                fmin(fastest, time_watched(&subject, watches[w].command, workload->steps / share));
        result.watch[w] = (double)share * fastest / result.plain;
    }
    i4_text_free(&text);
    i4_program_free(subject.program);
    i4_diagnostics_free(&subject.diagnostics);
    i4_setup_free(&subject.setup);
    return result;
}

int main(void)
{
    struct result results[I4_COUNT(workloads)];
    printf("| Loop | Steps | Plain run | Recording adds | First `back` | Slowest next `back` | "
           "Slowest `goto` | History |\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
    for (size_t i = 0; i < I4_COUNT(workloads); i++) {
        const struct result *result = &results[i];
        results[i] = measure(&workloads[i]);
        printf("| %s | %" PRIu64 " | %.0f ms | %.0f%% | %.1f ms | %.1f ms | %.1f ms | %.1f MB |\n",
               workloads[i].name, workloads[i].steps, 1e3 * result->plain,
               100 * (result->ratio - 1), 1e3 * result->back, 1e3 * result->again,
               1e3 * result->jump, (double)result->usage.bytes / (1 << 20));
    }
    printf("\n| Watch |");
    for (size_t i = 0; i < I4_COUNT(workloads); i++)
        printf(" %s |", workloads[i].name);
    printf("\n|---|--:|--:|--:|--:|");
    for (size_t w = 0; w < I4_COUNT(watches); w++) {
        printf("\n| `%s` |", watches[w].command);
        for (size_t i = 0; i < I4_COUNT(workloads); i++)
            printf(" %.1f× |", results[i].watch[w]);
    }
    printf("\n");
    return 0;
}
