/* Times array programs against their twins in C, and prints the tables of docs/performance.md.
 *
 *     bench-engine ROOT ILLIAC         every vector path that the host has, and the other tables
 *     bench-engine ROOT PATH KERNEL    one path; KERNEL may be "all", or "hard" for the hard cases
 *
 * ROOT is the source tree, and ILLIAC the command. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/array.h"
#include "base/scope.h"
#include "engine/engine.h"
#include "host/system.h"
#include "setup/setup.h"
#include "twins.h"

enum { ROUNDS = 25, SIZES = 3, CHECKED_PASSES = 3, MAX_PASSES = 1 << 22 };

/* What a twin's round should take. */
#define ROUND_SECONDS 0.0005

static const uint32_t sizes[SIZES] = {64, 1024, 65536};

#if defined(__x86_64__)
#define EACH_PATH(X) X(avx512) X(avx2) X(portable)
#else
#define EACH_PATH(X) X(portable)
#endif
#define DECLARE(path)                                                                              \
    extern const struct bench_twins twins_##path##_64, twins_##path##_1024, twins_##path##_65536;
#define LIST(path) {#path, {&twins_##path##_64, &twins_##path##_1024, &twins_##path##_65536}},
EACH_PATH(DECLARE)

static const struct path {
    const char *name;
    const struct bench_twins *twins[SIZES];
} paths[] = {EACH_PATH(LIST)};

struct trial {
    const char *root;
    const char *kernel;
    const char *cost; /* or NULL */
    const char *path; /* NULL for the reference interpreter */
    uint32_t pes;
    uint32_t threads;
    size_t passes;
};

struct subject {
    struct i4_program *program;
    struct i4_machine *machine;
    uint64_t *rows; /* the twin's */
    bool is_threaded;
};

/* The engine's time over the twin's. The first round also pays for translating, compiling and page
 * faults. */
struct ratios {
    double best, first;
};

_Noreturn static void give_up(const char *what, const char *why)
{
    fprintf(stderr, "bench-engine: %s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

/* The library reads the source from memory, because as WebAssembly it has no disk. */
static struct i4_program *assemble(const struct trial *trial, struct i4_setup *setup,
                                   struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    char source[4096];
    struct i4_text text = {0};
    struct i4_store files = {0};
    struct i4_scope scope = {.files = &files, .no_disk = true};
    snprintf(source, sizeof source, "%s/tools/bench/engine/kernels/%s.asm", trial->root,
             trial->kernel);
    FILE *file = fopen(source, "rb");
    if (!file)
        give_up(source, "cannot open it");
    source[fread(source, 1, sizeof source - 1, file)] = '\0';
    fclose(file);
    i4_text_add(&text, source);
    if (!i4_store_put(&files, "kernel.asm", &text))
        give_up(trial->kernel, "out of memory");
    i4_scope_enter(&scope);
    struct i4_program *program = i4_setup_program(setup, "kernel.asm", diagnostics, error);
    i4_scope_leave(&scope);
    i4_store_free(&files);
    return program;
}

static struct subject start(const struct trial *trial)
{
    struct i4_setup setup = {.plain = !trial->path, .threads = trial->threads};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error;
    struct subject subject = {.is_threaded = trial->threads > 1};
    char pes[16];
    char define[32];
    snprintf(pes, sizeof pes, "%u", trial->pes);
    snprintf(define, sizeof define, "PASSES=%zu", trial->passes);
    if (i4_setup_set(&setup, "pes", pes, &error) &&
        i4_setup_set(&setup, "define", define, &error) &&
        (!trial->path || i4_setup_set(&setup, "vector", trial->path, &error)) &&
        (!trial->cost || i4_setup_set(&setup, "cost", trial->cost, &error)))
        subject.program = assemble(trial, &setup, &diagnostics, &error);
    if (subject.program)
        subject.machine = i4_setup_machine(&setup, subject.program, &diagnostics, &error);
    if (!subject.machine)
        give_up(trial->kernel, diagnostics.count ? diagnostics.items[0].message : error.message);
    const size_t row = subject.machine->stride * sizeof(uint64_t);
    subject.rows = aligned_alloc(64, (subject.program->rows + 1) * row);
    if (!subject.rows)
        give_up(trial->kernel, "out of memory");
    memcpy(subject.rows, subject.machine->memory, subject.program->rows * row);
    i4_diagnostics_free(&diagnostics);
    i4_setup_free(&setup);
    return subject;
}

static void finish(struct subject *subject)
{
    i4_machine_free(subject->machine);
    i4_program_free(subject->program);
    free(subject->rows);
}

#if defined(__EMSCRIPTEN__) /* whose clock() is wall time, in milliseconds */
#include <emscripten.h>
EM_JS(double, processor_seconds, (void), {
    const used = process.cpuUsage();
    return (used.user + used.system) / 1e6;
})
#else
static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}
#endif

/* Other work on the host disturbs processor time less, but threads need wall time. */
static double seconds(bool wall)
{
    return wall ? i4_host_seconds() : processor_seconds();
}

static double time_engine(const struct subject *subject)
{
    struct i4_machine *machine = subject->machine;
    machine->control = (struct i4_control){.status = I4_RUNNING};
    const double before = seconds(subject->is_threaded);
    if (i4_machine_run(machine, UINT64_MAX) != I4_STOP_HALT)
        give_up("a kernel did not halt", machine->fault.message);
    return seconds(subject->is_threaded) - before;
}

static double time_twin(const struct bench_kernel *kernel, const struct subject *subject,
                        size_t passes)
{
    const double before = seconds(false);
    kernel->twin(subject->rows, passes);
    return seconds(false) - before;
}

/* Zeros of either sign count as equal: a twin leaves out multiplications by 1 + 0i. Gives whether
 * the answer means something, which one that is the same in every PE does not. */
static bool check(const struct bench_kernel *kernel, const struct subject *subject)
{
    bool varies = false;
    for (size_t row = 0; row < kernel->results; row++) {
        const uint64_t *words = i4_machine_row(subject->machine, row);
        const uint64_t *twin = subject->rows + row * subject->machine->stride;
        for (size_t pe = 0; pe < subject->machine->config.pes; pe++) {
            if (words[pe] != twin[pe] && (words[pe] | twin[pe]) << 1 != 0)
                give_up(kernel->name, "the twins disagree");
            varies = varies || words[pe] != words[0];
        }
    }
    return varies;
}

/* Checks the answers of a few passes, before anything has converged or died out. Then gives the
 * passes that the twin needs to fill a round. */
static size_t choose_passes(struct trial trial, const struct bench_twins *twins, size_t k,
                            double round_seconds)
{
    const struct bench_kernel *kernel = &twins->kernels[k];
    trial.passes = CHECKED_PASSES;
    struct subject subject = start(&trial);
    if (subject.machine->stride != twins->stride || subject.machine->config.width != twins->width)
        give_up(kernel->name, "the twin was compiled for another layout");
    time_engine(&subject);
    time_twin(kernel, &subject, trial.passes);
    if (!check(kernel, &subject))
        give_up(kernel->name, "the answer is the same in every PE");
    size_t passes = 1;
    while (passes < MAX_PASSES && fmin(time_twin(kernel, &subject, passes),
                                       time_twin(kernel, &subject, passes)) < round_seconds)
        passes *= 2;
    finish(&subject);
    return passes;
}

static struct trial trial_of(const char *root, const struct path *path, size_t size, size_t k)
{
    const struct bench_kernel *kernel = &path->twins[size]->kernels[k];
    return (struct trial){root, kernel->name, kernel->cost, path->name, sizes[size], 1, 1};
}

/* The two take turns, and each keeps its best round. */
static struct ratios measure(struct trial trial, const struct bench_twins *twins, size_t k,
                             double round_seconds)
{
    trial.passes = choose_passes(trial, twins, k, round_seconds);
    struct subject subject = start(&trial);
    const double first = time_engine(&subject);
    double twin = time_twin(&twins->kernels[k], &subject, trial.passes);
    double best = first;
    for (int round = 1; round < ROUNDS; round++) {
        best = fmin(best, time_engine(&subject));
        twin = fmin(twin, time_twin(&twins->kernels[k], &subject, trial.passes));
    }
    check(&twins->kernels[k], &subject);
    finish(&subject);
    return (struct ratios){best / twin, first / twin};
}

/* Adds the path's row to the summary, unless `name` is a single kernel's. */
static void report_path(const char *root, const struct path *path, const char *name,
                        struct i4_text *summary)
{
    struct ratios logs[SIZES] = {{0}};
    double worst[SIZES] = {0};
    printf("\n| Kernel, %s | 64 PEs | 1,024 PEs | 65,536 PEs |\n|---|--:|--:|--:|\n", path->name);
    for (size_t k = 0; k < BENCH_KERNELS; k++) {
        if (strcmp(name, "all") != 0 && strcmp(name, path->twins[0]->kernels[k].name) != 0)
            continue;
        printf("| `%s` |", path->twins[0]->kernels[k].name);
        for (size_t size = 0; size < SIZES; size++) {
            const struct ratios ratios =
                measure(trial_of(root, path, size, k), path->twins[size], k, ROUND_SECONDS);
            printf(" %.2f |", ratios.best);
            logs[size].best += log(ratios.best) / BENCH_KERNELS;
            logs[size].first += log(ratios.first) / BENCH_KERNELS;
            worst[size] = fmax(worst[size], ratios.best);
        }
        printf("\n");
    }
    if (strcmp(name, "all") != 0)
        return;
    i4_text_printf(summary, "| `%s` |", path->name);
    for (size_t size = 0; size < SIZES; size++)
        i4_text_printf(summary, " %.2f (%.1f) |", exp(logs[size].best), worst[size]);
    i4_text_printf(summary, " %.1f, %.1f, %.1f |\n", exp(logs[0].first), exp(logs[1].first),
                   exp(logs[2].first));
}

/* The first trial's best time over the second's. With one round, that is their first. */
static double compare(struct trial slow, struct trial fast, int rounds)
{
    struct subject subjects[2] = {start(&slow), start(&fast)};
    double best[2] = {INFINITY, INFINITY};
    for (int round = 0; round < 2 * rounds; round++)
        best[round % 2] = fmin(best[round % 2], time_engine(&subjects[round % 2]));
    finish(&subjects[0]);
    finish(&subjects[1]);
    return best[0] / best[1];
}

/* A thread that has just woken may share its waker's core for a while, so the rounds are longer. */
static void report_threads(const char *root, const struct path *path)
{
    double logs = 0;
    double worst = INFINITY;
    const char *worst_kernel = "";
    for (size_t k = 0; k < BENCH_KERNELS; k++) {
        struct trial one = trial_of(root, path, SIZES - 1, k);
        one.passes = choose_passes(one, path->twins[SIZES - 1], k, 16 * ROUND_SECONDS);
        struct trial two = one;
        two.threads = 2;
        const double gain = compare(one, two, ROUNDS);
        logs += log(gain) / BENCH_KERNELS;
        worst_kernel = gain < worst ? one.kernel : worst_kernel;
        worst = fmin(worst, gain);
    }
    printf(
        "\nAt 65,536 PEs, two threads are %.2f times as fast as one (at worst %.2f, for `%s`).\n",
        exp(logs), worst, worst_kernel);
}

static void report_hard_cases(const char *root, const struct path *path)
{
    const struct trial trials[] = {
        {root, "polynomial", NULL, path->name, 64, 1, 20000},
        {root, "gather", NULL, path->name, 64, 1, 20000},
        {root, "convolution", NULL, path->name, 10000, 1, 100},
        {root, "shifts", NULL, path->name, 65536, 1, 2000},
        {root, "traps", NULL, path->name, 4, 1, 200000},
        {root, "traps", NULL, path->name, 64, 1, 200000},
        {root, "subroutines", NULL, path->name, 64, 1, 1},
        {root, "subroutines", NULL, path->name, 64, 1, 64},
        {root, "subroutines", NULL, path->name, 64, 1, 300},
    };
    printf("\n| Program | PEs | Passes | Speed over `--engine plain` |\n|---|--:|--:|--:|\n");
    for (const struct trial *trial = trials; trial != trials + I4_COUNT(trials); trial++) {
        struct trial reference = *trial;
        reference.path = NULL;
        printf("| `%s` | %u | %zu | %.2f |\n", trial->kernel, trial->pes, trial->passes,
               compare(reference, *trial, 1));
    }
}

static double time_command(const char *root, const char *illiac, const char *run,
                           const char *engine)
{
    char command[8192];
    double best = INFINITY;
    snprintf(command, sizeof command,
             "'%s' run '%s'/programs/%s --threads 1 --engine %s >/dev/null", illiac, root, run,
             engine);
    for (int round = 0; round < 3; round++) {
        const double before = i4_host_seconds();
        if (system(command) != 0) // NOLINT(cert-env33-c): the shell's start is part of the time
            give_up(command, "it failed");
        best = fmin(best, i4_host_seconds() - before);
    }
    return best;
}

static void report_commands(const char *root, const char *illiac)
{
    static const char *const runs[] = {"laplace.asm --pes 1024", "mandelbrot.asm --pes 16384",
                                       "bitonic_sort.asm --pes 65536"};
    printf(
        "\n| `illiac run`, one thread | Milliseconds | With `--engine plain` |\n|---|--:|--:|\n");
    for (size_t i = 0; i < I4_COUNT(runs); i++)
        printf("| `%s` | %.1f | %.1f |\n", runs[i],
               1e3 * time_command(root, illiac, runs[i], "fast"),
               1e3 * time_command(root, illiac, runs[i], "plain"));
}

int main(int argc, char **argv)
{
    const struct path *best = NULL;
    const char *kernel = argc > 3 ? argv[3] : "all";
    struct i4_text summary = {0};
    struct i4_error error;
    if (argc < 3)
        give_up("usage", "bench-engine ROOT ILLIAC, or bench-engine ROOT PATH KERNEL");
    for (const struct path *path = paths; path != paths + I4_COUNT(paths); path++) {
        if (argc > 3 && strcmp(argv[2], path->name) != 0)
            continue;
        if (!i4_engine_find_path(path->name, &error)) {
            i4_text_printf(&summary, "| `%s` | not on this host | | | |\n", path->name);
            continue;
        }
        best = best ? best : path;
        if (strcmp(kernel, "hard") == 0)
            report_hard_cases(argv[1], path);
        else
            report_path(argv[1], path, kernel, &summary);
    }
    if (!best)
        give_up(argv[2], "this host has no such path");
    if (strcmp(kernel, "all") == 0)
        printf("\n| Path | 64 PEs | 1,024 PEs | 65,536 PEs | First rounds "
               "|\n|---|--:|--:|--:|--:|\n%s",
               i4_text_string(&summary));
    i4_text_free(&summary);
    if (argc == 3) {
        report_threads(argv[1], best);
        report_hard_cases(argv[1], best);
        report_commands(argv[1], argv[2]);
    }
    return EXIT_SUCCESS;
}
