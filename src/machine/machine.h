/* The machine: its whole state as a value, run for a budget of steps. */
#ifndef I4_MACHINE_MACHINE_H
#define I4_MACHINE_MACHINE_H

#include <stdatomic.h>

#include "isa/program.h"

enum { I4_CALL_DEPTH = 1024, I4_MASK_DEPTH = 64, I4_MAX_OUTPUT = 16 << 20, I4_NO_PE = -1 };

/* Shared memory is tracked in pages of this many words, as PE memory is in rows. */
enum { I4_SHARED_PAGE = 512 };

/* The registers, these rows and memory follow one another, `stride` words apart. */
enum { I4_SCRATCH_ROWS = 2 };

enum i4_status { I4_RUNNING, I4_HALTED, I4_FAULTED };

enum i4_fault_kind {
    I4_FAULT_ADDRESS,
    I4_FAULT_DIVIDE,
    I4_FAULT_ROUTE,
    I4_FAULT_STACK,
    I4_FAULT_ASSERT,
};

/* The instruction at fault is the one at `pc`, and it has changed nothing. */
struct i4_fault {
    enum i4_fault_kind kind;
    int32_t pe; /* the lowest at fault, or I4_NO_PE */
    char message[256];
};

struct i4_control {
    enum i4_status status;
    uint32_t pc; /* the next instruction; after HALT, the HALT */
    uint64_t acars[I4_ACARS];
    uint64_t buffer[I4_BUFFER_WORDS];
    bool traps_on;
    uint32_t trap_label;
    uint32_t mask_depth;
    uint32_t call_depth;
    uint32_t calls[I4_CALL_DEPTH];
};

struct i4_counters {
    uint64_t steps;
    uint64_t array_instructions;
    uint64_t work_instructions;
    uint64_t enabled; /* PEs, summed over the work instructions */
    uint64_t routes;
    uint64_t route_steps;
    uint64_t bank_cycles;
    uint64_t array_clocks;
    uint64_t serial_clocks;
    uint64_t tc; /* the control unit's clock */
    uint64_t ta; /* the array's */
};

/* The run's `clocks` so far. */
static inline uint64_t i4_counters_clocks(const struct i4_counters *counters)
{
    return I4_MAX(counters->tc, counters->ta);
}

/* What is known of a row or a shared page. */
enum {
    I4_ROW_TOUCHED = 1, /* it may hold something other than zeros */
    I4_ROW_WRITTEN = 2, /* the program has stored into it */
    I4_ROW_DIRTY = 4,   /* it was touched since the debugger last cleared this flag */
};

struct i4_machine;

/* Replaces the reference interpreter. It rereads the machine's state at each call, and writes all
 * of it back. `run` is called only on a running machine, and keeps the contract of i4_machine_run.
 */
struct i4_engine {
    enum i4_stop (*run)(struct i4_engine *engine, struct i4_machine *machine, uint64_t steps);
    void (*free)(struct i4_engine *engine);
};

struct i4_machine {
    const struct i4_program *program;
    struct i4_config config;
    size_t stride;     /* words from one row to the next; those past config.pes mean nothing */
    size_t mask_words; /* words in a mask: PE i is bit i % 64 of word i / 64, and the rest are 0 */

    /* The state that a program can see, or that a run reports. */
    struct i4_control control;
    struct i4_counters counters;
    uint64_t *registers[I4_REGISTERS]; /* a word for each PE; RGX is zero-extended */
    uint64_t *modes[I4_BITS];          /* a mask each */
    uint64_t *mask_stack;              /* control.mask_depth masks, the oldest first */
    uint64_t *memory;
    uint64_t *shared;
    struct i4_text output;
    struct i4_fault fault;

    struct i4_dimensions loaded_shape; /* if every loaded table had it; see i4_place_saved_shape */
    uint32_t loaded_white; /* the highest white of the loaded pictures, which saved ones keep */

    uint8_t *row_flags;
    uint8_t *page_flags;
    uint64_t touched_bytes;

    /* Set by the caller. Reaching the cap stops a run after the instruction that passed it. */
    uint64_t max_bytes;
    const atomic_bool *interrupt; /* or NULL */
    const bool *breakpoints;      /* one for each instruction, or NULL */
    bool mute;                    /* PRINT can still fault, but writes nothing */
    struct i4_engine *engine;     /* owned; NULL for the plain engine */

    bool out_of_memory; /* the host refused what the next instruction needs */
    uint64_t *scratch;  /* rows that hold nothing between steps */
    struct i4_router *router;
};

/* Borrows *program, copies *config and loads the declared data. Returns NULL and fills *error on
 * failure. */
struct i4_machine *i4_machine_new(const struct i4_program *program, const struct i4_config *config,
                                  struct i4_error *error);

/* The same for a program's last machine: each segment is emptied once it is loaded, so that the
 * declared data is never in memory twice. */
struct i4_machine *i4_machine_new_taking_data(struct i4_program *program, struct i4_error *error);

void i4_machine_free(struct i4_machine *machine);

/* Runs at most `steps` instructions; may be called again to go on. A breakpoint stops the run when
 * a step arrives at it, even the last of the budget, so the first instruction always runs. */
enum i4_stop i4_machine_run(struct i4_machine *machine, uint64_t steps);

struct i4_stats i4_machine_stats(const struct i4_machine *machine);

/* "address", …. */
const char *i4_fault_name(enum i4_fault_kind kind);

static inline uint64_t *i4_machine_row(const struct i4_machine *machine, size_t row)
{
    return machine->memory + row * machine->stride;
}

/* Call after changing a row or a shared word. `flags` is I4_ROW_WRITTEN for the program. */
static inline void i4_machine_touch_row(struct i4_machine *machine, size_t row, uint8_t flags)
{
    if (!(machine->row_flags[row] & I4_ROW_TOUCHED))
        machine->touched_bytes += machine->config.pes * sizeof(uint64_t);
    machine->row_flags[row] |= (uint8_t)(flags | I4_ROW_TOUCHED | I4_ROW_DIRTY);
}

static inline void i4_machine_touch_shared(struct i4_machine *machine, size_t word, uint8_t flags)
{
    if (!(machine->page_flags[word / I4_SHARED_PAGE] & I4_ROW_TOUCHED))
        machine->touched_bytes += I4_SHARED_PAGE * sizeof(uint64_t);
    machine->page_flags[word / I4_SHARED_PAGE] |= (uint8_t)(flags | I4_ROW_TOUCHED | I4_ROW_DIRTY);
}

/* The bits of a mask's word that stand for a PE. */
static inline uint64_t i4_mask_present(const struct i4_machine *machine, size_t word)
{
    const size_t left = machine->config.pes - 64 * word;
    return left < 64 ? (1ULL << left) - 1 : UINT64_MAX;
}

static inline bool i4_mask_get(const uint64_t *mask, size_t pe)
{
    return mask[pe / 64] >> (pe % 64) & 1;
}

static inline void i4_mask_set(uint64_t *mask, size_t pe, bool value)
{
    mask[pe / 64] = (mask[pe / 64] & ~(1ULL << (pe % 64))) | (uint64_t)value << (pe % 64);
}

static inline bool i4_machine_is_enabled(const struct i4_machine *machine, size_t pe)
{
    return i4_mask_get(machine->modes[I4_E], pe);
}

uint32_t i4_machine_count_enabled(const struct i4_machine *machine);

/* RGD of one PE. */
uint8_t i4_machine_mode(const struct i4_machine *machine, size_t pe);

/* An operand's constant part plus any ACAR index: a count, an integer, a row or a buffer word. */
static inline int64_t i4_machine_count(const struct i4_machine *machine,
                                       const struct i4_operand *operand)
{
    const int64_t index =
        operand->indexed ? i4_acar_index(machine->control.acars[operand->acar]) : 0;
    return (int64_t)(operand->value + (uint64_t)index);
}

/* The row that a memory operand names in one PE. It may lie outside memory. */
static inline uint32_t i4_machine_address(const struct i4_machine *machine,
                                          const struct i4_operand *operand, size_t pe)
{
    uint64_t address = (uint64_t)i4_machine_count(machine, operand);
    if (operand->kind != I4_OPERAND_ROW)
        address += machine->registers[operand->kind == I4_OPERAND_ROW_X ? I4_RGX : I4_RGS][pe];
    return (uint32_t)(address % I4_ADDRESS_SPACE);
}

#endif
