/* The store of blocks. */
#include "engine/fast.h"

struct i4_block *i4_block_find(struct i4_fast *fast, uint32_t pc, unsigned context)
{
    struct i4_block *block = fast->blocks[pc];
    while (block && block->context != context)
        block = block->sibling;
    if (block)
        return block;
    block = i4_arena_alloc(&fast->arena, sizeof *block);
    if (!block) {
        fast->machine->out_of_memory = true;
        return NULL;
    }
    block->pc = pc;
    block->step_cost = I4_NOT_VALIDATED;
    block->context = (uint8_t)context;
    block->sibling = fast->blocks[pc];
    block->older = fast->newest;
    fast->blocks[pc] = fast->newest = block;
    fast->code_bytes += sizeof *block;
    return block;
}

struct i4_block *i4_block_return(struct i4_fast *fast, unsigned context)
{
    struct i4_control *control = &fast->machine->control;
    I4_ASSERT(control->call_depth > 0);
    control->pc = control->calls[--control->call_depth];
    return i4_block_find(fast, control->pc, context);
}

static bool is_full(const struct i4_machine *machine, const uint64_t *mask)
{
    const size_t last = machine->mask_words - 1;
    for (size_t word = 0; word < last; word++)
        if (mask[word] != UINT64_MAX)
            return false;
    return mask[last] == i4_mask_present(machine, last);
}

unsigned i4_context_now(const struct i4_machine *machine)
{
    unsigned context = is_full(machine, machine->modes[I4_E]) ? I4_ALL_ENABLED : 0;
    size_t depth = machine->control.mask_depth;
    for (unsigned level = 2; depth > 0 && level < I4_ALL_LEVELS; level *= 2)
        if (is_full(machine, machine->mask_stack + --depth * machine->mask_words))
            context |= level;
    return context | (machine->control.traps_on ? I4_TRAPS_ON : 0);
}

void i4_block_roll_back(const struct i4_block *block, const struct i4_op *failed)
{
    const struct i4_op *end = block->ops + block->prologue;
    for (const struct i4_op *op = I4_MIN(failed, end); op-- != block->ops;)
        if (op->to)
            *op->to = op->z;
}

void i4_blocks_clear(struct i4_fast *fast)
{
    for (const struct i4_block *block = fast->newest; block; block = block->older) {
        fast->blocks[block->pc] = NULL;
        fast->visits[block->pc] = 0;
    }
    i4_arena_free(&fast->arena);
    fast->newest = NULL;
    fast->code_bytes = 0;
}
