/* The outer loop. Blocks run on from one to the next by themselves; this steps in when one is new,
 * when the run may have to stop, and for the instructions that are left to the reference
 * interpreter. */
#include "engine/jit/jit.h"
#include "machine/plain.h"

/* The steps between two looks at the interrupt flag. */
enum { SLICE = 2048, COMPILED_SLICE = 1 << 15 };

/* Translating an instruction takes as long as the reference interpreter needs to run it on dozens
 * of tiles. So once a program has had its first megabyte, new code must show that it recurs. */
enum { FREE_CODE_BYTES = 1 << 20, MAX_CODE_BYTES = 64 << 20, TILES_TO_TRANSLATE = 64 };

/* A full store of blocks or of plans keeps what it has, and the rest runs without. Both are emptied
 * only after so many misses that filling them again costs little in comparison. */
enum { MAX_MISSES = 1 << 24 };

/* A turn of the outer loop costs as much as a step of the reference interpreter on this many PEs. A
 * small array that traps every few steps is so better left to the reference for a while. */
enum { PE_STEPS_PER_TURN = 32, TURNS = 256, STEPS_AFTER_STUTTER = 32 * TURNS };

struct call {
    struct i4_fast *fast;
    struct i4_machine *machine;
    uint64_t budget;
    uint64_t turns;
    uint64_t earlier_budget; /* when `turns` was last a multiple of TURNS */
    uint64_t single_steps;   /* steps to take singly, through a block that could not run whole */
    struct i4_block *block;  /* the next, or NULL if its context must be found */
};

static void collect_stores(struct i4_machine *machine, struct i4_worker *worker)
{
    const bool *end = worker->stored + machine->config.memory;
    for (bool *row = worker->stored; (row = memchr(row, true, (size_t)(end - row))); *row++ = false)
        i4_machine_touch_row(machine, (size_t)(row - worker->stored), I4_ROW_WRITTEN);
    worker->has_stored = false;
}

/* Flushes queued ops and the flags of stored rows to the machine. */
static void flush_state(struct i4_fast *fast)
{
    i4_queue_flush(fast);
    fast->machine->control.mask_depth = (uint32_t)fast->mask_depth;
    for (uint32_t i = 0; i < fast->worker_count; i++)
        if (fast->workers[i].has_stored)
            collect_stores(fast->machine, &fast->workers[i]);
}

static void add_runs(struct i4_counters *counters, const struct i4_counters *each, uint64_t runs)
{
    counters->steps += runs * each->steps;
    counters->array_instructions += runs * each->array_instructions;
    counters->work_instructions += runs * each->work_instructions;
    counters->enabled += runs * each->enabled;
    counters->routes += runs * each->routes;
    counters->route_steps += runs * each->route_steps;
    counters->array_clocks += runs * each->array_clocks;
    counters->serial_clocks += runs * each->serial_clocks;
}

/* Also flushes the counters. Blocks must then be validated again. */
static void flush_all(struct i4_fast *fast)
{
    struct i4_counters *counters = &fast->machine->counters;
    flush_state(fast);
    for (struct i4_block *block = fast->validated; block; block = block->validated) {
        add_runs(counters, &block->counters, block->runs);
        block->heat += block->runs;
        block->runs = 0;
        block->step_cost = I4_NOT_VALIDATED;
    }
    for (struct i4_worker *worker = fast->workers; worker != fast->workers + fast->worker_count;
         worker++) {
        counters->enabled += worker->enabled;
        counters->serial_clocks += worker->serial_clocks;
        worker->enabled = worker->serial_clocks = 0;
    }
    counters->route_steps += fast->route_steps;
    counters->array_clocks += fast->route_steps * fast->machine->config.costs[I4_CLASS_HOP];
    fast->route_steps = 0;
    fast->validated = NULL;
}

static bool has_breakpoint(const struct i4_machine *machine, const struct i4_block *block)
{
    return machine->breakpoints && !(block->context & I4_ONE_STEP) &&
           memchr(machine->breakpoints + block->min_pc, true, block->max_pc - block->min_pc + 1);
}

/* Breakpoints are looked for once a call, here; a validated block has none. */
static bool validate(struct i4_fast *fast, struct i4_block *block)
{
    if (block->step_cost != I4_NOT_VALIDATED)
        return true;
    if (has_breakpoint(fast->machine, block))
        return false;
    block->step_cost = block->steps;
    block->validated = fast->validated;
    fast->validated = block;
    return true;
}

/* Each step but an indexed store, which ends a run near the cap, touches one row at most. */
static uint64_t fuel_for(const struct call *call, const struct i4_block *block)
{
    const struct i4_machine *machine = call->machine;
    const uint64_t slice = block->code && !call->fast->queue ? COMPILED_SLICE : SLICE;
    const uint64_t fuel = I4_MIN(call->budget, slice);
    if (!call->fast->near_cap)
        return fuel;
    const uint64_t rows =
        (machine->max_bytes - machine->touched_bytes) / (machine->config.pes * sizeof(uint64_t));
    return rows < fuel ? rows + 1 : fuel;
}

static bool is_full(const struct i4_fast *fast)
{
    return fast->code_bytes > MAX_CODE_BYTES || fast->plans.budget == 0;
}

/* Whether the next instruction is not worth translating yet. Asking counts as a visit. */
static bool is_cold(const struct i4_fast *fast)
{
    uint8_t *visits = &fast->visits[fast->machine->control.pc];
    if (fast->code_bytes < FREE_CODE_BYTES || *visits == UINT8_MAX)
        return false;
    return fast->code_bytes > MAX_CODE_BYTES ||
           ++*visits * fast->machine->mask_words < TILES_TO_TRANSLATE;
}

/* Takes that many steps, and goes on while the code is cold. */
static void step_reference(struct call *call, uint64_t steps)
{
    struct i4_fast *fast = call->fast;
    struct i4_machine *machine = call->machine;
    const uint64_t budget = call->budget;
    enum i4_stop stop;
    flush_state(fast);
    call->budget -= i4_exchange_step(machine) || i4_plain_step(machine);
    while (call->budget > 0 && !i4_machine_must_stop(machine, &stop) &&
           (budget - call->budget < steps || (budget - call->budget < SLICE && is_cold(fast))))
        call->budget -= i4_plain_step(machine);
    fast->misses += is_full(fast) ? (budget - call->budget) * machine->mask_words : 0;
    fast->mask_depth = machine->control.mask_depth;
    call->block = NULL;
}

/* False if it ended by rolling a block back. */
static bool run_from(struct call *call, struct i4_block *block, uint64_t fuel)
{
    struct i4_fast *fast = call->fast;
    struct i4_control *control = &call->machine->control;
    fast->failed = false;
    fast->workers->block = block;
    fast->workers->fuel = fuel;
    const bool compiled = block->code;
    if (compiled)
        i4_region_run(fast);
    else
        i4_interpret(fast->workers);
    if (!compiled && fast->region && !(block->context & I4_ONE_STEP))
        i4_region_warm(fast, fuel - fast->workers->fuel);
    call->budget -= fuel - fast->workers->fuel;
    call->block = fast->workers->block;
    if (call->block)
        control->pc = call->block->pc;
    if (control->pc == call->machine->program->length)
        control->status = I4_HALTED;
    if (fast->near_cap)
        flush_state(fast);
    return !fast->failed;
}

static struct i4_block *translated(struct i4_fast *fast, struct i4_block *block)
{
    return block && (block->translated || i4_block_translate(fast, block)) ? block : NULL;
}

static void step_singly(struct call *call)
{
    const struct i4_control *control = &call->machine->control;
    const unsigned context = I4_ONE_STEP | (control->traps_on ? I4_TRAPS_ON : 0);
    struct i4_block *block =
        translated(call->fast, i4_block_find(call->fast, control->pc, context));
    if (!block)
        return;
    const bool ran = block->ops && validate(call->fast, block) && run_from(call, block, 1);
    if (!ran && !call->machine->out_of_memory)
        step_reference(call, 1);
    call->block = NULL;
    call->single_steps--;
}

static void run_blocks(struct call *call)
{
    struct i4_fast *fast = call->fast;
    struct i4_block *block = call->block;
    if (!block) {
        flush_state(fast);
        block = i4_block_find(fast, call->machine->control.pc, i4_context_now(call->machine));
    }
    if (!translated(fast, block))
        return;
    /* This compiles only for I4_COMPILE_ALL, where a block must have code at its first run. */
    if (fast->region && block->ops && !block->code)
        i4_region_warm(fast, 0);
    const uint64_t fuel = fuel_for(call, block);
    if (!block->ops)
        step_reference(call, 1);
    else if (block->steps > fuel || !validate(fast, block))
        call->single_steps = block->steps;
    else if (!run_from(call, block, fuel))
        call->single_steps = call->block->steps;
    else if (call->block && call->block->step_cost != I4_NOT_VALIDATED &&
             !(call->block->context & I4_ALL_ENABLED))
        call->block = NULL; /* the slice is over, and the masks may be better than is known */
}

/* Whether the last turns of this loop did too little to pay for themselves. */
static bool is_stuttering(struct call *call)
{
    if (++call->turns % TURNS != 0)
        return false;
    const uint64_t steps = call->earlier_budget - call->budget;
    call->earlier_budget = call->budget;
    return steps * call->machine->config.pes < (uint64_t)TURNS * PE_STEPS_PER_TURN;
}

static void advance(struct call *call)
{
    const bool stutters = is_stuttering(call);
    if (stutters || is_cold(call->fast)) {
        step_reference(call, stutters ? STEPS_AFTER_STUTTER : 1);
        call->earlier_budget = stutters ? call->budget : call->earlier_budget;
        call->single_steps = 0;
    } else {
        (call->single_steps > 0 ? step_singly : run_blocks)(call);
    }
}

static void make_room(struct call *call)
{
    struct i4_fast *fast = call->fast;
    if (fast->misses < MAX_MISSES)
        return;
    fast->misses = 0;
    flush_all(fast);
    i4_blocks_clear(fast);
    if (fast->region)
        i4_region_clear(fast->region);
    if (fast->phases)
        i4_phases_clear(fast->phases);
    i4_plans_reset(&fast->plans, call->machine);
    call->block = NULL;
}

static bool could_pass_cap(const struct i4_machine *machine)
{
    const uint64_t words = (uint64_t)machine->config.memory * machine->config.pes +
                           machine->program->shared_words + I4_SHARED_PAGE;
    return words * sizeof(uint64_t) > machine->max_bytes - machine->touched_bytes;
}

enum i4_stop i4_fast_run(struct i4_engine *engine, struct i4_machine *machine, uint64_t steps)
{
    struct i4_fast *fast = (struct i4_fast *)engine;
    struct call call = {.fast = fast, .machine = machine, .budget = steps, .earlier_budget = steps};
    enum i4_stop stop = I4_STOP_BUDGET;
    fast->mask_depth = machine->control.mask_depth;
    fast->near_cap = could_pass_cap(machine);
    /* As in the plain engine, an interrupt that is already raised lets one step through. */
    call.single_steps = machine->interrupt && atomic_load(machine->interrupt);
    while (call.budget > 0) {
        make_room(&call);
        if (call.single_steps == 0 && call.budget == 1)
            call.single_steps = 1;
        if (!machine->out_of_memory)
            advance(&call);
        const bool moved = call.budget < steps || machine->control.status == I4_FAULTED;
        if ((moved || machine->out_of_memory) && i4_machine_must_stop(machine, &stop))
            break;
    }
    flush_all(fast);
    return stop;
}
