#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "engine/engine.h"
#include "machine/plain.h"
#include "unit/engine/random.h"

/* A host that lacks one of these lacks the later ones too. Short runs have nothing hot, and so
 * test the interpreter. */
static const struct engine {
    const char *name;
    const char *path;
    enum i4_compiling compiling;
} engines[] = {
    {"portable", "portable", I4_COMPILE_HOT},     {"avx2", "avx2", I4_COMPILE_HOT},
    {"the avx2 JIT", "avx2", I4_COMPILE_ALL},     {"avx512", "avx512", I4_COMPILE_HOT},
    {"the avx512 JIT", "avx512", I4_COMPILE_ALL},
};

/* The first machine has the plain engine. */
struct trial {
    struct i4_random random;
    struct i4_program *program;
    struct i4_machine *machines[1 + I4_COUNT(engines)];
    const struct engine *engines; /* of the others */
    size_t count;
    bool *breakpoints;
};

static bool differ(const void *a, const void *b, size_t words)
{
    return memcmp(a, b, words * sizeof(uint64_t)) != 0;
}

static bool controls_differ(const struct i4_control *a, const struct i4_control *b)
{
    return a->status != b->status || a->pc != b->pc || a->traps_on != b->traps_on ||
           a->trap_label != b->trap_label || a->mask_depth != b->mask_depth ||
           a->call_depth != b->call_depth || differ(a->acars, b->acars, I4_ACARS) ||
           differ(a->buffer, b->buffer, I4_BUFFER_WORDS) ||
           memcmp(a->calls, b->calls, a->call_depth * sizeof *a->calls) != 0;
}

const char *machines_differ(const struct i4_machine *a, const struct i4_machine *b)
{
    const size_t pages = a->program->shared_words / I4_SHARED_PAGE + 1;
    if (controls_differ(&a->control, &b->control))
        return "the control unit";
    for (size_t r = 0; r < I4_REGISTERS; r++)
        if (differ(a->registers[r], b->registers[r], a->config.pes))
            return i4_register_names[r];
    for (size_t bit = 0; bit < I4_BITS; bit++)
        if (differ(a->modes[bit], b->modes[bit], a->mask_words))
            return i4_bit_names[bit];
    if (differ(a->mask_stack, b->mask_stack, a->control.mask_depth * a->mask_words))
        return "the mask stack";
    if (a->touched_bytes != b->touched_bytes || memcmp(a->page_flags, b->page_flags, pages) != 0 ||
        memcmp(a->row_flags, b->row_flags, a->config.memory) != 0)
        return "the flags of rows";
    for (size_t row = 0; row < a->config.memory; row++)
        if (differ(i4_machine_row(a, row), i4_machine_row(b, row), a->config.pes))
            return "memory";
    if (differ(a->shared, b->shared, a->program->shared_words))
        return "shared memory";
    if (memcmp(&a->counters, &b->counters, sizeof a->counters) != 0)
        return "the counters";
    if (strcmp(i4_text_string(&a->output), i4_text_string(&b->output)) != 0)
        return "the output";
    if (a->fault.kind != b->fault.kind || a->fault.pe != b->fault.pe ||
        strcmp(a->fault.message, b->fault.message) != 0)
        return "the fault";
    return NULL;
}

static uint32_t below(struct trial *trial, uint32_t bound)
{
    return i4_random_below(&trial->random, bound);
}

static size_t count_engines(void)
{
    struct i4_error error;
    size_t count = 1; /* every host has the first */
    while (count < I4_COUNT(engines) && i4_engine_find_path(engines[count].path, &error))
        count++;
    return count;
}

static void start(struct trial *trial, struct comparison comparison)
{
    struct i4_error error;
    trial->program = random_program(&trial->random, comparison.pes, comparison.moves_only);
    trial->breakpoints = calloc(trial->program->length, sizeof(bool));
    require(trial->breakpoints);
    for (size_t i = 0; i < trial->count; i++) {
        trial->machines[i] = i4_machine_new(trial->program, &trial->program->config, &error);
        require(trial->machines[i]);
    }
    for (size_t i = 1; i < trial->count; i++) {
        const struct engine *engine = &trial->engines[i - 1];
        const struct i4_engine_choice choice = {comparison.threads, engine->path, engine->compiling,
                                                NULL};
        require(i4_engine_attach(trial->machines[i], choice, &error));
    }
}

static void finish(struct trial *trial)
{
    for (size_t i = 0; i < trial->count; i++)
        i4_machine_free(trial->machines[i]);
    i4_program_free(trial->program);
    free(trial->breakpoints);
}

/* Left to themselves, the rows would soon be all NaNs or all zeros. */
static void refill_row(struct trial *trial, size_t row)
{
    struct i4_machine *plain = trial->machines[0];
    for (uint32_t pe = 0; pe < plain->config.pes; pe++)
        i4_machine_row(plain, row)[pe] = random_word(&trial->random);
    for (size_t i = 1; i < trial->count; i++)
        memcpy(i4_machine_row(trial->machines[i], row), i4_machine_row(plain, row),
               plain->config.pes * sizeof(uint64_t));
}

/* Does between calls what a debugger might, and moves on from a fault or the end. */
static void meddle(struct trial *trial)
{
    const uint32_t length = trial->program->length;
    const struct i4_machine *plain = trial->machines[0];
    const bool stops = below(trial, 4) == 0;
    const bool forgets = below(trial, 4) == 0;
    const bool enables = below(trial, 3) == 0;
    const uint64_t room = below(trial, 4) ? 1ULL << 40 : below(trial, 24 * plain->config.pes);
    struct i4_control control = plain->control;
    if (control.status != I4_RUNNING)
        control.pc = (control.pc + 1) % length;
    if (below(trial, 8) == 0)
        control.pc = below(trial, length);
    if (below(trial, 4) == 0) {
        control.acars[0] = control.acars[1] = control.acars[2] = 0;
        control.mask_depth = below(trial, 8) ? below(trial, 4) : I4_MASK_DEPTH - 1;
        control.call_depth = below(trial, 8) ? control.call_depth % 8 : I4_CALL_DEPTH - 1;
        control.traps_on = below(trial, 4) == 0;
    }
    control.status = I4_RUNNING;
    memset(trial->breakpoints, 0, length);
    trial->breakpoints[below(trial, length)] = true;
    refill_row(trial, below(trial, 4));
    for (size_t i = 0; i < trial->count; i++) {
        struct i4_machine *machine = trial->machines[i];
        machine->control = control;
        /* Masks above the top are not part of the state, until the depth is changed. */
        memmove(machine->mask_stack, plain->mask_stack,
                I4_MASK_DEPTH * plain->mask_words * sizeof(uint64_t));
        machine->breakpoints = stops ? trial->breakpoints : NULL;
        if (forgets) {
            memset(machine->row_flags, 0, machine->config.memory);
            machine->touched_bytes = 0;
        }
        machine->max_bytes = machine->touched_bytes + room;
        for (size_t word = 0; enables && word < machine->mask_words; word++)
            machine->modes[I4_E][word] = i4_mask_present(machine, word);
        i4_text_truncate(&machine->output, 0);
    }
}

static enum i4_stop run_plain(struct i4_machine *machine, uint64_t steps, uint64_t *ran)
{
    enum i4_stop stop = I4_STOP_BUDGET;
    for (uint64_t step = 0; step < steps && stop == I4_STOP_BUDGET; step++) {
        const uint8_t opcode = machine->program->code[machine->control.pc].opcode;
        stop = i4_machine_run(machine, 1);
        if (ran && stop != I4_STOP_FAULT)
            ran[opcode]++;
    }
    return stop;
}

static void compare_program(struct comparison comparison, struct trial trial, uint64_t *ran)
{
    enum { CALL_WEIGHT = 4 };
    const uint64_t seed = trial.random.state;
    start(&trial, comparison);
    struct i4_machine *plain = trial.machines[0];
    for (size_t row = 0; row < plain->config.memory; row++)
        refill_row(&trial, row);
    for (uint64_t calls = 0; plain->counters.steps + CALL_WEIGHT * calls < comparison.steps;
         calls++) {
        const uint32_t pc = plain->control.pc;
        const uint64_t steps = below(&trial, below(&trial, 4) ? 500 : 6);
        const enum i4_stop stop = run_plain(plain, steps, ran);
        for (size_t i = 1; i < trial.count; i++) {
            const bool stops_alike = i4_machine_run(trial.machines[i], steps) == stop;
            const char *part = stops_alike ? machines_differ(plain, trial.machines[i]) : "the stop";
            if (part)
                fail_msg("%s differs on %s: seed %" PRIu64 ", %" PRIu32 " PEs, call %" PRIu64
                         ", for %" PRIu64 " steps from %" PRIu32,
                         part, trial.engines[i - 1].name, seed, comparison.pes, calls, steps, pc);
        }
        meddle(&trial);
    }
    finish(&trial);
}

void compare_engines(struct comparison comparison, uint64_t *ran)
{
    const char *scale = getenv("ILLIAC_TEST_SCALE");
    const uint64_t programs = comparison.programs * (scale ? strtoull(scale, NULL, 10) : 1);
    const size_t count = count_engines();
    for (uint64_t i = 0; i < programs; i++) {
        const struct trial trial = {
            .random = {i4_random_mix(i << 32 | (uint64_t)comparison.takes_turns << 31 |
                                     comparison.pes)},
            .engines = engines + (comparison.takes_turns ? i % count : 0),
            .count = 1 + (comparison.takes_turns ? 1 : count),
        };
        compare_program(comparison, trial, ran);
    }
}

void require_path(const char *name)
{
    struct i4_error error;
    if (!i4_engine_find_path(name, &error))
        skip();
}

void require_jit(void)
{
    require_path("avx2");
}

struct test_program run_both(const char *source, const char *options)
{
    char plain_options[128];
    snprintf(plain_options, sizeof plain_options, "%s engine=plain", options);
    struct test_program plain = test_run(source, plain_options);
    struct test_program fast = test_run(source, options);
    assert_null(plain.machine->engine);
    assert_non_null(fast.machine->engine);
    assert_int_equal(fast.stop, plain.stop);
    const char *part = machines_differ(plain.machine, fast.machine);
    assert_string_equal(part ? part : "nothing", "nothing");
    test_close(&plain);
    return fast;
}
