#include "machine/machine.h"

#include <inttypes.h>
#include <stdlib.h>

#include "host/memory.h"
#include "machine/plain.h"
#include "machine/router.h"

/* Rows are padded to whole mask words. Long ones that would all begin at the same place in a page,
 * and so compete for the same sets of the host's cache, get one more. */
static size_t stride_of(size_t mask_words)
{
    return 64 * (mask_words + (mask_words % 8 == 0 && mask_words > 8));
}

/* The registers, the scratch rows, the masks and both memories share one mapping. It reserves
 * nothing, so a page costs only once it is written; calloc refuses the largest machines. */
static uint64_t mapped_words(const struct i4_machine *machine)
{
    return (I4_REGISTERS + I4_SCRATCH_ROWS + (uint64_t)machine->config.memory) * machine->stride +
           (I4_BITS + I4_MASK_DEPTH) * machine->mask_words + machine->program->shared_words +
           I4_SHARED_PAGE;
}

static bool map_state(struct i4_machine *machine, struct i4_error *error)
{
    const uint64_t bytes = mapped_words(machine) * sizeof(uint64_t);
    uint64_t *next = i4_pages_reserve(bytes);
    if (!next) {
        i4_error_set(error, I4_ERROR_MEMORY,
                     "the host does not have enough memory for %" PRIu32 " PEs of %" PRIu32
                     " words (%" PRIu64 " MB of addresses); lower --pes or --memory",
                     machine->config.pes, machine->config.memory, bytes >> 20);
        return false;
    }
    for (size_t r = 0; r < I4_REGISTERS; r++, next += machine->stride)
        machine->registers[r] = next;
    machine->scratch = next;
    machine->memory = machine->scratch + I4_SCRATCH_ROWS * machine->stride;
    next = i4_machine_row(machine, machine->config.memory);
    for (size_t bit = 0; bit < I4_BITS; bit++, next += machine->mask_words)
        machine->modes[bit] = next;
    machine->mask_stack = next;
    machine->shared = next + I4_MASK_DEPTH * machine->mask_words;
    return true;
}

static void load_segment(struct i4_machine *machine, const struct i4_segment *segment)
{
    const size_t pes = machine->config.pes;
    for (size_t done = 0, row = segment->row; done < segment->count; done += pes, row++) {
        const size_t count = segment->count - done < pes ? segment->count - done : pes;
        memcpy(i4_machine_row(machine, row), segment->words + done, count * sizeof(uint64_t));
        i4_machine_touch_row(machine, row, 0);
    }
}

/* Consecutive rows that are about to be filled can use large pages without wasting memory. */
static void expect_segments(const struct i4_machine *machine)
{
    const struct i4_program *program = machine->program;
    const size_t pes = machine->config.pes;
    for (uint32_t i = 0; i < program->segment_count;) {
        const size_t first = program->segments[i].row;
        size_t end = first;
        for (; i < program->segment_count && program->segments[i].row == end; i++)
            end += program->segments[i].count / pes;
        i4_pages_expect(i4_machine_row(machine, first),
                        (end - first) * machine->stride * sizeof(uint64_t));
    }
}

static void set_starting_state(struct i4_machine *machine)
{
    const struct i4_program *program = machine->program;
    for (size_t word = 0; word < machine->mask_words; word++) {
        machine->modes[I4_E][word] = i4_mask_present(machine, word);
        machine->modes[I4_E1][word] = machine->modes[I4_E][word];
    }
    machine->control.pc = program->entry;
    machine->control.status = program->entry < program->length ? I4_RUNNING : I4_HALTED;
}

static struct i4_machine *new_empty(const struct i4_program *program,
                                    const struct i4_config *config, struct i4_error *error)
{
    const size_t pages = program->shared_words / I4_SHARED_PAGE + 1;
    struct i4_machine *machine = calloc(1, sizeof *machine + config->memory + pages);
    if (!machine) {
        i4_fail_memory(error);
        return NULL;
    }
    machine->program = program;
    machine->config = *config;
    machine->mask_words = ((size_t)config->pes + 63) / 64;
    machine->stride = stride_of(machine->mask_words);
    machine->row_flags = (uint8_t *)(machine + 1);
    machine->page_flags = machine->row_flags + config->memory;
    machine->max_bytes = UINT64_MAX;
    machine->router = i4_router_new(program, config, error);
    if (!machine->router || !map_state(machine, error)) {
        i4_machine_free(machine);
        return NULL;
    }
    set_starting_state(machine);
    expect_segments(machine);
    return machine;
}

struct i4_machine *i4_machine_new(const struct i4_program *program, const struct i4_config *config,
                                  struct i4_error *error)
{
    struct i4_machine *machine = new_empty(program, config, error);
    for (uint32_t i = 0; machine && i < program->segment_count; i++)
        load_segment(machine, &program->segments[i]);
    return machine;
}

/* The allocator keeps the pages of short segments unless it is asked for them. */
enum { TRIMMED_WORDS = 1 << 18 };

struct i4_machine *i4_machine_new_taking_data(struct i4_program *program, struct i4_error *error)
{
    struct i4_machine *machine = new_empty(program, &program->config, error);
    size_t freed_words = 0;
    for (uint32_t i = 0; machine && i < program->segment_count; i++) {
        struct i4_segment *segment = &program->segments[i];
        load_segment(machine, segment);
        free(segment->words);
        freed_words += segment->count;
        if (freed_words >= TRIMMED_WORDS) {
            i4_pages_trim();
            freed_words = 0;
        }
        segment->words = NULL;
        segment->count = 0;
    }
    return machine;
}

void i4_machine_free(struct i4_machine *machine)
{
    if (!machine)
        return;
    if (machine->engine)
        machine->engine->free(machine->engine);
    if (machine->registers[0])
        i4_pages_release(machine->registers[0], mapped_words(machine) * sizeof(uint64_t));
    i4_router_free(machine->router);
    i4_text_free(&machine->output);
    free(machine);
}

bool i4_machine_must_stop(const struct i4_machine *machine, enum i4_stop *stop)
{
    if (machine->control.status == I4_FAULTED)
        *stop = I4_STOP_FAULT;
    else if (machine->out_of_memory || machine->touched_bytes > machine->max_bytes)
        *stop = I4_STOP_MEMORY;
    else if (machine->control.status == I4_HALTED)
        *stop = I4_STOP_HALT;
    else if (machine->breakpoints && machine->breakpoints[machine->control.pc])
        *stop = I4_STOP_BREAKPOINT;
    else if (machine->interrupt && atomic_load_explicit(machine->interrupt, memory_order_relaxed))
        *stop = I4_STOP_INTERRUPTED;
    else
        return false;
    return true;
}

enum i4_stop i4_machine_run(struct i4_machine *machine, uint64_t steps)
{
    enum i4_stop stop = I4_STOP_BUDGET;
    machine->out_of_memory = false;
    if (machine->touched_bytes > machine->max_bytes)
        return I4_STOP_MEMORY;
    if (machine->control.status != I4_RUNNING)
        return machine->control.status == I4_HALTED ? I4_STOP_HALT : I4_STOP_FAULT;
    if (machine->engine)
        return machine->engine->run(machine->engine, machine, steps);
    for (uint64_t step = 0; step < steps; step++) {
        i4_plain_step(machine);
        if (i4_machine_must_stop(machine, &stop))
            break;
    }
    return stop;
}

static double ratio(double dividend, double divisor)
{
    return divisor > 0 ? dividend / divisor : 0;
}

struct i4_stats i4_machine_stats(const struct i4_machine *machine)
{
    const struct i4_counters *counters = &machine->counters;
    return (struct i4_stats){
        .steps = counters->steps,
        .array_instructions = counters->array_instructions,
        .routes = counters->routes,
        .route_steps = counters->route_steps,
        .bank_cycles = counters->bank_cycles,
        .clocks = i4_counters_clocks(counters),
        .array_clocks = counters->array_clocks,
        .serial_clocks = counters->serial_clocks,
        .speedup = ratio((double)counters->serial_clocks, (double)counters->array_clocks),
        .utilization = ratio((double)counters->enabled,
                             (double)counters->work_instructions * machine->config.pes),
    };
}

const char *i4_fault_name(enum i4_fault_kind kind)
{
    static const char *const names[] = {"address", "divide", "route", "stack", "assert"};
    return names[kind];
}

uint32_t i4_machine_count_enabled(const struct i4_machine *machine)
{
    uint32_t count = 0;
    for (size_t word = 0; word < machine->mask_words; word++)
        count += (uint32_t)__builtin_popcountll(machine->modes[I4_E][word]);
    return count;
}

uint8_t i4_machine_mode(const struct i4_machine *machine, size_t pe)
{
    unsigned mode = 0;
    for (size_t bit = 0; bit < I4_BITS; bit++)
        mode = mode << 1 | i4_mask_get(machine->modes[bit], pe);
    return (uint8_t)mode;
}
