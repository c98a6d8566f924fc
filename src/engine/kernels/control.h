/* The ops of a block's prologue and tail. They hand RGA on untouched, so that in an array of one
 * tile it stays in the host's registers from one block to the next. */
#ifndef I4_ENGINE_KERNELS_CONTROL_H
#define I4_ENGINE_KERNELS_CONTROL_H

#include "engine/kernels/frame.h"

KERNEL struct i4_machine *machine_of(const struct frame *f)
{
    return f->worker->machine;
}

/* ---- The prologue ---- */

KERNEL void require(struct frame *f, bool condition)
{
    if (__builtin_expect(!condition, 0)) {
        f->worker->fast->failed = f->op;
        f->next = &f->worker->fast->take_back;
    }
}

KERNEL void change_acar(const struct frame *f, enum i4_opcode opcode)
{
    uint64_t *acar = f->op->to;
    const uint64_t old = *acar;
    *acar = i4_acar_compute(opcode, acar[(int64_t)f->op->y], *f->op->from);
    f->op->z = old;
}

KERNEL uint64_t indexed(const struct frame *f)
{
    return f->op->x + (uint64_t)(int64_t)i4_acar_index(*f->op->from);
}

KERNEL void find_rows(struct frame *f)
{
    const struct i4_op *last = f->op + f->op->y;
    const uint64_t rows = f->worker->rows;
    for (;; f->op++) {
        const uint64_t row = indexed(f) % I4_ADDRESS_SPACE;
        *f->op->to = I4_LINE_ROWS + row;
        if (__builtin_expect(row >= rows, 0) || f->op == last) {
            f->next = f->op + 1;
            require(f, row < rows);
            return;
        }
    }
}

KERNEL void find_pe(struct frame *f)
{
    const uint64_t pe = indexed(f);
    *f->op->to = pe;
    require(f, pe < machine_of(f)->config.pes);
}

KERNEL uint64_t *buffer_word(struct frame *f)
{
    const uint64_t word = indexed(f);
    require(f, word < I4_BUFFER_WORDS);
    return &machine_of(f)->control.buffer[word % I4_BUFFER_WORDS];
}

/* Its steps go to z. A pool that is spent is emptied by the outer loop. */
KERNEL void find_plan(struct frame *f, enum i4_opcode opcode)
{
    struct i4_plans *plans = &f->worker->fast->plans;
    const struct i4_config *config = &machine_of(f)->config;
    const int64_t count = (int64_t)indexed(f);
    if (opcode == I4_OP_CUBE && !i4_cube_exists(config, count)) {
        require(f, false);
        return;
    }
    const struct i4_pattern pattern = i4_pattern_of(config, opcode, count, (int64_t)f->op->y);
    const struct i4_known_pattern *known = &plans->known[i4_pattern_number(config, pattern)];
    if (__builtin_expect(known->steps == 0, 0)) {
        require(f, plans->budget > 0 && i4_plans_learn(plans, machine_of(f), pattern, true));
    }
    *f->op->to = known->plan;
    f->op->z = known->steps - 1U;
}

KERNEL void check_depth(struct frame *f)
{
    struct i4_op *op = f->op;
    op->z = *op->to;
    require(f, op->z - op->x <= op->y);
    if (op->z - op->x <= op->y)
        *op->to += (uint64_t)(int64_t)op->nesting;
}

KERNEL uint64_t take_found(const struct frame *f)
{
    const uint64_t found = f->worker->found;
    f->worker->found = 0;
    return found;
}

KERNEL void sweep_all(struct frame *f)
{
    const struct i4_fast *fast = f->worker->fast;
    const struct i4_phase phase = {f->op + 1, f->op->x, fast->mask_depth + f->op->y};
    fast->path->sweep(f->worker, &phase, 0, f->worker->mask_words);
    f->next += f->op->x;
}

KERNEL void enqueue(struct frame *f)
{
    i4_queue_add(f->worker->fast, f->op + 1, f->op->x);
    f->next += f->op->x;
}

KERNEL void take_back(struct frame *f)
{
    i4_block_take_back(f->worker->block, f->worker->fast->failed);
    f->worker->fuel += f->worker->block->steps;
    f->next = &f->worker->fast->leave;
}

/* ---- The tail ---- */

KERNEL void pass_time(struct i4_counters *counters, struct i4_span span)
{
    const int64_t tc = (int64_t)counters->tc;
    const int64_t ta = (int64_t)counters->ta + span.array;
    counters->tc = (uint64_t)(tc + span.control);
    counters->ta = (uint64_t)(ta > tc + span.floor ? ta : tc + span.floor);
}

KERNEL void delay(const struct frame *f)
{
    const struct i4_op *op = f->op;
    struct i4_machine *machine = machine_of(f);
    const uint64_t cost = *op->from * machine->config.costs[I4_CLASS_HOP];
    f->worker->fast->route_steps += *op->from;
    pass_time(&machine->counters,
              (struct i4_span){(int64_t)op->x, (int64_t)(op->y + cost), (int64_t)(op->z + cost)});
}

KERNEL void finish(const struct frame *f)
{
    f->worker->block->runs++;
    pass_time(&machine_of(f)->counters, f->worker->block->span);
}

KERNEL void finish_waiting(const struct frame *f)
{
    struct i4_counters *counters = &machine_of(f)->counters;
    finish(f);
    counters->tc = i4_counters_clocks(counters) + (uint64_t)f->worker->block->wait;
}

KERNEL void enter(struct frame *f, struct i4_block *block)
{
    f->worker->block = block;
    if (__builtin_expect(block->fare <= f->worker->fuel, 1)) {
        f->worker->fuel -= block->fare;
        f->next = block->ops;
    } else {
        f->next = &f->worker->fast->leave;
    }
}

/* The empty statement keeps this a branch, which the host predicts, where a conditional move would
 * make the next block wait for the test. */
KERNEL void branch(struct frame *f, bool taken)
{
    if (taken) {
        __asm__ volatile("");
        enter(f, f->worker->block->next[1]);
    } else {
        enter(f, f->worker->block->next[0]);
    }
}

KERNEL void go(struct frame *f, bool taken)
{
    finish(f);
    branch(f, taken);
}

KERNEL void branch_on_acar(struct frame *f, enum i4_opcode opcode)
{
    const uint64_t acar = *f->op->to;
    const bool taken = i4_acar_branches(opcode, acar, *f->op->from);
    if (i4_opcode_is_loop_branch(opcode))
        *f->op->to = i4_acar_step(acar);
    go(f, taken);
}

KERNEL void mind_cap(struct frame *f)
{
    if (!f->worker->fast->near_cap) {
        go(f, false);
        return;
    }
    finish(f);
    f->worker->block = f->worker->block->next[0];
    f->next = &f->worker->fast->leave;
}

KERNEL void call(struct frame *f)
{
    struct i4_control *control = &machine_of(f)->control;
    control->calls[control->call_depth++] = f->worker->block->next[0]->pc;
    go(f, true);
}

/* x is the context in which the routine ends. */
KERNEL void return_from_call(struct frame *f)
{
    struct i4_fast *fast = f->worker->fast;
    struct i4_control *control = &machine_of(f)->control;
    finish(f);
    control->pc = control->calls[--control->call_depth];
    struct i4_block *block = fast->blocks[control->pc];
    while (block && block->context != f->op->x)
        block = block->sibling;
    if (__builtin_expect(!block, 0))
        block = i4_block_find(fast, control->pc, (unsigned)f->op->x);
    f->worker->block = block;
    f->next = &fast->leave;
    if (block)
        enter(f, block);
}

/* The answer of SETC, COUNT or FIRST. */
KERNEL uint64_t take_census(const struct i4_worker *worker, const struct i4_op *op,
                            enum i4_opcode opcode)
{
    const struct i4_machine *machine = worker->machine;
    const size_t last = machine->mask_words - 1;
    uint64_t answer = 0;
    for (size_t word = 0; word <= last; word++) {
        const uint64_t bits = condition_at(op, machine->modes[I4_E] + word) &
                              (word < last ? UINT64_MAX : worker->last_present);
        if (opcode == I4_OP_FIRST && bits)
            return word * 64 + (uint64_t)__builtin_ctzll(bits);
        answer =
            opcode == I4_OP_SETC ? answer | bits : answer + (uint64_t)__builtin_popcountll(bits);
    }
    return opcode == I4_OP_FIRST  ? UINT64_MAX
           : opcode == I4_OP_SETC ? reverse_bits(answer)
                                  : answer;
}

/* Line x, in PE y. */
KERNEL uint64_t *word_reached(const struct frame *f)
{
    return machine_of(f)->registers[I4_RGA] + f->op->x * f->worker->stride + f->op->y;
}

KERNEL void query(struct frame *f, enum i4_opcode opcode)
{
    bool taken = false;
    if (opcode == I4_OP_ANY || opcode == I4_OP_NONE) {
        taken = (take_census(f->worker, f->op, I4_OP_FIRST) != UINT64_MAX) == (opcode == I4_OP_ANY);
    } else if (opcode == I4_OP_LDC) {
        *f->op->to = take_found(f);
    } else if (opcode == I4_OP_FETCH) {
        *f->op->to = *word_reached(f);
    } else if (opcode == I4_OP_PUT) {
        *word_reached(f) = *f->op->to;
        note_store(f->worker, f->op->x - I4_LINE_ROWS);
    } else if (opcode != I4_OP_ASSERT) {
        *f->op->to = take_census(f->worker, f->op, opcode);
    }
    finish_waiting(f);
    branch(f, taken);
}

#endif
