/* Times array programs against their twins in C.
 *
 *     bench-engine FOLDER [KERNEL|all [PES [THREADS [PATH]]]]
 *
 * FOLDER holds the programs. Without PES it measures the usual sizes, and then the rest. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/engine.h"
#include "host/system.h"
#include "setup/setup.h"
#include "twins.h"

enum { ROUNDS = 21, MAX_PASSES = 1 << 22 };

/* What a twin's round should take. */
#define ROUND_SECONDS 0.0005

/* The path on which code is compiled. The others are named for their handlers' vectors. */
#define COMPILED "compiled"

struct trial {
    const char *folder;
    uint32_t pes;
    uint32_t threads;
    const char *path; /* NULL for the plain engine */
    bool costed;      /* whatever the kernel says */
};

struct subject {
    struct i4_program *program;
    struct i4_machine *machine;
    struct bench_array array;
};

struct result {
    double seconds;
    double twin_seconds;
    double first_seconds; /* which pays for translating, compiling and the host's pages */
    uint64_t steps;
};

_Noreturn static void give_up(const char *what, const char *why)
{
    fprintf(stderr, "bench-engine: %s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

static void copy_memory(struct subject *subject)
{
    const struct i4_machine *machine = subject->machine;
    const size_t row = machine->stride * sizeof(uint64_t);
    const size_t declared = subject->program->rows * row;
    char *rows = aligned_alloc(64, declared + row);
    if (!rows)
        give_up("a twin", "out of memory");
    memcpy(rows, machine->memory, declared);
    subject->array = (struct bench_array){machine->config.pes, machine->config.width,
                                          machine->stride, rows, rows + declared};
}

static struct subject start(const struct trial *trial, const struct bench_kernel *kernel,
                            size_t passes)
{
    struct i4_setup setup = {.plain = true};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    struct subject subject = {0};
    char file[4096];
    char pes[16];
    char define[32];
    snprintf(file, sizeof file, "%s/%s.asm", trial->folder, kernel->name);
    snprintf(pes, sizeof pes, "%u", trial->pes);
    snprintf(define, sizeof define, "PASSES=%zu", passes);
    if (i4_setup_set(&setup, "pes", pes, &error) &&
        i4_setup_set(&setup, "define", define, &error) &&
        (!kernel->cost || trial->costed || i4_setup_set(&setup, "cost", kernel->cost, &error)))
        subject.program = i4_setup_program(&setup, file, &diagnostics, &error);
    if (subject.program)
        subject.machine = i4_setup_machine(&setup, subject.program, &diagnostics, &error);
    const bool compiles = trial->path && strcmp(trial->path, COMPILED) == 0;
    const struct i4_engine_choice choice = {trial->threads, compiles ? "avx512" : trial->path,
                                            compiles ? I4_COMPILE_HOT : I4_COMPILE_NOTHING};
    if (!subject.machine ||
        (trial->path && !i4_engine_attach_chosen(subject.machine, choice, &error)))
        give_up(file, diagnostics.count ? diagnostics.items[0].message : error.message);
    copy_memory(&subject);
    i4_diagnostics_free(&diagnostics);
    i4_setup_free(&setup);
    return subject;
}

static void finish(struct subject *subject)
{
    i4_machine_free(subject->machine);
    i4_program_free(subject->program);
    free(subject->array.rows);
}

static double time_twin(const struct bench_kernel *kernel, const struct subject *subject,
                        size_t passes)
{
    const double before = i4_host_seconds();
    kernel->twin(&subject->array, passes);
    return i4_host_seconds() - before;
}

static size_t choose_passes(const struct trial *trial, const struct bench_kernel *kernel)
{
    /* A thread that has just woken may share its waker's core for a few milliseconds. */
    const double wanted = !trial->path || trial->costed ? ROUND_SECONDS / 20
                          : trial->threads > 1          ? ROUND_SECONDS * 16
                                                        : ROUND_SECONDS;
    struct subject subject = start(trial, kernel, 1);
    size_t passes = 1;
    time_twin(kernel, &subject, 1);
    while (passes < MAX_PASSES && time_twin(kernel, &subject, passes) < wanted)
        passes *= 2;
    finish(&subject);
    return passes;
}

/* Zeros of either sign count as equal: a twin leaves out multiplications by 1 + 0i. */
static void check(const struct bench_kernel *kernel, const struct subject *subject)
{
    const size_t stride = subject->array.stride;
    for (size_t row = 0; row < kernel->results; row++) {
        for (size_t pe = 0; pe < subject->array.pes; pe++) {
            const uint64_t word = i4_machine_row(subject->machine, row)[pe];
            uint64_t twin = 0;
            memcpy(&twin, (uint64_t *)subject->array.rows + row * stride + pe, sizeof twin);
            if (word != twin && (word | twin) << 1 != 0)
                give_up(kernel->name, "the twins disagree");
        }
    }
}

/* The two take turns, and each keeps its best round. */
static struct result measure(const struct trial *trial, const struct bench_kernel *kernel)
{
    const size_t passes = choose_passes(trial, kernel);
    struct subject subject = start(trial, kernel, passes);
    struct i4_machine *machine = subject.machine;
    struct result result = {INFINITY, INFINITY, 0, 0};
    for (int round = 0; round < ROUNDS; round++) {
        machine->control = (struct i4_control){.status = I4_RUNNING};
        machine->counters.steps = 0;
        const double before = i4_host_seconds();
        if (i4_machine_run(machine, UINT64_MAX) != I4_STOP_HALT)
            give_up(kernel->name, machine->fault.message);
        result.seconds = fmin(result.seconds, i4_host_seconds() - before);
        if (round == 0)
            result.first_seconds = result.seconds;
        result.twin_seconds = fmin(result.twin_seconds, time_twin(kernel, &subject, passes));
    }
    result.steps = machine->counters.steps;
    check(kernel, &subject);
    finish(&subject);
    return result;
}

static void report(struct trial trial, const char *name)
{
    double logs = 0;
    double first_logs = 0;
    double worst = 0;
    int count = 0;
    printf("\n%u PEs, %s, %u thread%s%s\n  %-12s %10s %14s %12s\n", trial.pes,
           trial.path ? trial.path : "the plain engine", trial.threads,
           trial.threads == 1 ? "" : "s", trial.costed ? ", routes costed" : "", "kernel",
           "× native", "ns a PE step", "first round");
    for (size_t i = 0; i < bench_kernel_count; i++) {
        if (strcmp(name, "all") != 0 && strcmp(name, bench_kernels[i].name) != 0)
            continue;
        const struct result result = measure(&trial, &bench_kernels[i]);
        const double ratio = result.seconds / result.twin_seconds;
        printf("  %-12s %8.2f %14.4f %12.2f\n", bench_kernels[i].name, ratio,
               result.seconds * 1e9 / (double)result.steps / trial.pes,
               result.first_seconds / result.twin_seconds);
        first_logs += log(result.first_seconds / result.twin_seconds);
        logs += log(ratio);
        worst = fmax(worst, ratio);
        count++;
    }
    if (count == 0)
        give_up(name, "no such kernel");
    if (count > 1)
        printf("  geometric mean %.2f, worst %.2f; mean of first rounds %.2f\n", exp(logs / count),
               worst, exp(first_logs / count));
}

static uint32_t number(const char *text, uint64_t most)
{
    struct i4_error error;
    uint64_t value = 0;
    if (!i4_count_parse(text, 1, most, &value, &error))
        give_up(text, error.message);
    return (uint32_t)value;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        give_up("usage", "bench-engine FOLDER [KERNEL|all [PES [THREADS [PATH]]]]");
    const char *folder = argv[1];
    const char *name = argc > 2 ? argv[2] : "all";
    const char *best = i4_engine_vector_path();
    const char *path = argc > 5 ? argv[5] : strcmp(best, "avx512") == 0 ? COMPILED : best;
    if (argc > 3) {
        const uint32_t pes = number(argv[3], I4_MAX_PES);
        if (pes < 16 || (pes & (pes - 1)) != 0 || __builtin_ctz(pes) % 2 != 0)
            give_up(argv[3], "the twins need a power of four, from 16 up");
        report((struct trial){folder, pes, argc > 4 ? number(argv[4], I4_MAX_THREADS) : 1,
                              strcmp(path, "plain") != 0 ? path : NULL, false},
               name);
        return EXIT_SUCCESS;
    }
    report((struct trial){folder, 64, 1, path, false}, name);
    report((struct trial){folder, 1024, 1, path, false}, name);
    report((struct trial){folder, 65536, 2, path, false}, name);
    report((struct trial){folder, 64, 1, NULL, false}, name);
    report((struct trial){folder, 64, 1, path, true}, "gather");
    report((struct trial){folder, 1024, 1, path, true}, "gather");
    report((struct trial){folder, 65536, 2, path, true}, "gather");
    return EXIT_SUCCESS;
}
