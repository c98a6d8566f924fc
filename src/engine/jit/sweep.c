/* Compiling the loop that takes each tile through a phase. */
#include "engine/jit/compiler.h"

enum { WORD = sizeof(uint64_t), TILE_BYTES = I4_TILE * WORD };

/* What i4_worker_take_tile does. */
static void take_first_tile(struct compiler *c)
{
    const struct i4_machine *machine = c->machine;
    op2(c, X_STORE, RDX, WORKER_FIELD(tile));
    op2(c, X_STORE, RCX, WORKER_FIELD(end_tile));
    PUT(c, X_IMUL_IMM, .reg = RSI, .rm = reg(RSI), .immediate = (int64_t)machine->mask_words);
    op2(c, X_ADD, RSI, reg(RDX));
    i4_native_set(c, RAX, (uintptr_t)machine->mask_stack);
    op2(c, X_LEA, RAX, indexed(at(RAX, 0), RSI, WORD));
    op2(c, X_STORE, RAX, WORKER_FIELD(top));
    i4_native_set(c, MODES, (uintptr_t)machine->modes[I4_E]);
    op2(c, X_LEA, MODES, indexed(at(MODES, 0), RDX, WORD));
    i4_native_set(c, RAX, (uintptr_t)machine->registers[I4_RGA]);
    PUT(c, X_IMUL_IMM, .reg = BASE, .rm = reg(RDX), .immediate = TILE_BYTES);
    op2(c, X_ADD, BASE, reg(RAX));
}

static void find_present(struct compiler *c)
{
    i4_native_set(c, RAX, UINT64_MAX);
    op_number(c, X_CMP_IMM, WORKER_FIELD(tile), (int64_t)c->machine->mask_words - 1);
    op2(c, X_CMOV + IF_EQUAL, RAX, WORKER_FIELD(last_present));
    op2(c, X_STORE, RAX, WORKER_FIELD(present));
}

/* The ops have moved the top of the mask stack by `nesting` masks. */
static void take_next_tile(struct compiler *c, int64_t nesting, size_t loop)
{
    op_number(c, X_ADD_IMM, reg(BASE), TILE_BYTES);
    op_number(c, X_ADD_IMM, reg(MODES), WORD);
    op_number(c, X_ADD_IMM, WORKER_FIELD(top),
              (1 - nesting * (int64_t)c->machine->mask_words) * WORD);
    op2(c, X_LOAD, RAX, WORKER_FIELD(tile));
    op_number(c, X_ADD_IMM, reg(RAX), 1);
    op2(c, X_STORE, RAX, WORKER_FIELD(tile));
    op2(c, X_CMP, RAX, WORKER_FIELD(end_tile));
    jump_to(c, IF_BELOW, loop);
}

void i4_native_sweep(struct compiler *c, const struct i4_op *ops, size_t count)
{
    int64_t nesting = 0;
    for (size_t i = 0; i < count; i++)
        nesting += ops[i].nesting;
    i4_native_count_uses(c, ops, count, 1);
    i4_native_hold(c);
    take_first_tile(c);
    const size_t loop = c->code.size;
    if (c->machine->config.pes % I4_TILE != 0)
        find_present(c);
    i4_native_array_ops(c, ops, count);
    take_next_tile(c, nesting, loop);
}
