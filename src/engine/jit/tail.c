/* Compiling what follows a block's prologue: its array ops or their way into the queue, the clocks,
 * and the branch to the next block. */
#include "engine/jit/compiler.h"
#include "machine/control.h"

static void add_clocks(struct compiler *c, unsigned clock, int64_t clocks)
{
    if (clocks != (int32_t)clocks) {
        i4_native_set(c, RDX, (uint64_t)clocks);
        op2(c, X_ADD, clock, reg(RDX));
    } else if (clocks != 0) {
        op_number(c, X_ADD_IMM, reg(clock), clocks);
    }
}

static void raise_clock(struct compiler *c, unsigned clock, unsigned other)
{
    op2(c, X_CMP, clock, reg(other));
    op2(c, X_CMOV + IF_LESS, clock, reg(other));
}

/* A span with no array instruction has a floor below zero. */
static void pass_time(struct compiler *c, struct i4_span span)
{
    if (span.floor >= 0) {
        op2(c, X_LOAD, RCX, reg(TC));
        add_clocks(c, RCX, span.floor);
        add_clocks(c, TA, span.array);
        raise_clock(c, TA, RCX);
    }
    add_clocks(c, TC, span.control);
}

static void delay(struct compiler *c, const struct i4_op *op)
{
    pass_time(c, (struct i4_span){(int64_t)op->x, (int64_t)op->y, (int64_t)op->z});
    load_field(c, RAX, op->from);
    op2(c, X_ADD_TO, RAX, i4_native_absolute(c, &c->fast->route_steps));
    i4_native_set(c, RCX, c->machine->config.costs[I4_CLASS_HOP]);
    op2(c, X_IMUL, RAX, reg(RCX));
    op2(c, X_ADD, TA, reg(RAX));
}

static void go_if(struct compiler *c, enum x86_condition condition, const struct i4_block *block)
{
    if (condition != ALWAYS || block != c->following)
        i4_native_way_out(c, condition, (struct way_out){.block = block});
}

static void branch(struct compiler *c, enum x86_condition taken)
{
    go_if(c, taken, c->block->next[1]);
    go_if(c, ALWAYS, c->block->next[0]);
}

/* Puts a field at the top of a register, where it compares as a signed number. */
static void raise_field(struct compiler *c, unsigned target, struct place word, int64_t shift)
{
    op2(c, X_LOAD, target, word);
    if (shift)
        op_number(c, X_SHR_IMM, reg(target), shift);
    op_number(c, X_SHL_IMM, reg(target), 64 - I4_LIMIT_SHIFT);
}

static void compare_floats(struct compiler *c, unsigned acar, struct place w,
                           enum x86_predicate predicate)
{
    op2(c, X_LOAD, RAX, w);
    op2(c, V_SPLAT_GENERAL, SPARE, reg(RAX));
    op2(c, V_SPLAT_GENERAL, SCALAR, reg(acar));
    PUT(c, V_CMP_FLOAT, .reg = RESULT_MASK, .source = SCALAR, .rm = reg(SPARE),
        .immediate = predicate);
    op2(c, K_ORTEST, RESULT_MASK, reg(RESULT_MASK));
}

/* Sets the flags for the branch on true, and gives its condition. */
static enum x86_condition test_acar(struct compiler *c, const struct i4_op *op, unsigned test)
{
    const unsigned acar = i4_native_word(c, op->to).reg;
    const struct place w = i4_native_word(c, op->from);
    if (test >= I4_OP_FEQLT) {
        compare_floats(c, acar, w,
                       test == I4_OP_FEQLT   ? EQUAL
                       : test == I4_OP_FGRTT ? FLOAT_GREATER
                                             : LESS);
        return IF_NOT_EQUAL;
    }
    if (test == I4_OP_ZERT || test == I4_OP_ONEST) {
        op_number(c, X_CMP_IMM, reg(acar), test == I4_OP_ZERT ? 0 : -1);
    } else if (test >= I4_OP_WEQLT) {
        op2(c, X_CMP, acar, w);
    } else {
        const bool loops = i4_opcode_is_loop_branch(test);
        raise_field(c, RAX, reg(acar), 0);
        raise_field(c, RCX, loops ? reg(acar) : w, loops ? I4_LIMIT_SHIFT : 0);
        if (loops)
            i4_native_step_acar(c, acar);
        op2(c, X_CMP, RAX, reg(RCX));
    }
    if (test == I4_OP_GRTRT || test == I4_OP_TXGTM || test == I4_OP_WGRTT)
        return IF_GREATER;
    return test == I4_OP_LESST || test == I4_OP_TXLTM || test == I4_OP_WLEST ? IF_LESS : IF_EQUAL;
}

/* What i4_path.count_mask gives, in RAX. */
static void count_mask(struct compiler *c, const struct i4_op *op)
{
    if (!i4_is_one_tile(c->fast)) {
        i4_native_call(c, (uintptr_t)c->fast->path->count_mask, c->fast->workers, op, 0);
        return;
    }
    i4_native_condition(c, op);
    i4_native_keep_present(c);
    if (op->code == I4_OP_SETC) {
        i4_native_reverse(c);
    } else if (op->code == I4_OP_COUNT) {
        op2(c, X_POPCNT, RAX, reg(RAX));
    } else {
        i4_native_set(c, RCX, UINT64_MAX);
        op2(c, X_TZCNT, RAX, reg(RAX));
        op2(c, X_CMOV + IF_BELOW, RAX, reg(RCX));
    }
}

static void take_found(struct compiler *c, unsigned target)
{
    op2(c, X_LOAD, target, WORKER_FIELD(found));
    op_number(c, X_SET, WORKER_FIELD(found), 0);
}

static void reach_word(struct compiler *c, const struct i4_op *op, unsigned acar)
{
    load_field(c, RCX, &op->x);
    PUT(c, X_IMUL_IMM, .reg = RAX, .rm = reg(RCX), .immediate = (int64_t)c->machine->stride);
    op2(c, X_ADD, RAX, field(c, &op->y));
    op2(c, op->code == I4_OP_PUT ? X_STORE : X_LOAD, acar, indexed(at(BASE, 0), RAX, 8));
    if (op->code == I4_OP_PUT)
        i4_native_note_store(c, RCX);
}

static void query(struct compiler *c, const struct i4_op *op)
{
    const unsigned acar = i4_native_word(c, op->to).reg;
    raise_clock(c, TC, TA);
    add_clocks(c, TC, c->block->wait);
    if (op->code == I4_OP_ANY || op->code == I4_OP_NONE) {
        count_mask(c, op);
        op_number(c, X_CMP_IMM, reg(RAX), -1);
        go_if(c, op->code == I4_OP_ANY ? IF_NOT_EQUAL : IF_EQUAL, c->block->next[1]);
    } else if (op->code == I4_OP_LDC) {
        take_found(c, acar);
    } else if (op->code == I4_OP_FETCH || op->code == I4_OP_PUT) {
        reach_word(c, op, acar);
    } else if (op->code != I4_OP_ASSERT) {
        count_mask(c, op);
        op2(c, X_LOAD, acar, reg(RAX));
    }
    go_if(c, ALWAYS, c->block->next[0]);
}

/* Changes the depth of calls, and gives the entry that is pushed or popped. */
static struct place move_call_stack(struct compiler *c, int64_t change)
{
    const struct i4_control *control = &c->machine->control;
    op2(c, X_LOAD_32, RAX, i4_native_absolute(c, &control->call_depth));
    op2(c, X_LEA, RCX, at(RAX, change));
    op2(c, X_STORE_32, RCX, i4_native_absolute(c, &control->call_depth));
    return indexed(i4_native_absolute(c, control->calls), change > 0 ? RAX : RCX, 4);
}

static void call(struct compiler *c)
{
    i4_native_set(c, RDX, c->block->next[0]->pc);
    op2(c, X_STORE_32, RDX, move_call_stack(c, 1));
    go_if(c, ALWAYS, c->block->next[1]);
}

/* It leaves the region if the block to go on with is not compiled, or not even known. */
static void return_from_call(struct compiler *c, const struct i4_op *op)
{
    op2(c, X_LOAD_32, RCX, move_call_stack(c, -1));
    op2(c, X_STORE_32, RCX, i4_native_absolute(c, &c->machine->control.pc));
    op2(c, X_LEA, RCX, indexed(i4_native_absolute(c, c->fast->blocks), RCX, 8));
    const size_t search = c->code.size;
    op2(c, X_LOAD, RAX, at(RCX, 0));
    op_number(c, X_CMP_IMM, reg(RAX), 0);
    jump_to(c, IF_EQUAL, c->leave);
    op2(c, X_LEA, RCX, at(RAX, offsetof(struct i4_block, sibling)));
    op_number(c, X_CMP_IMM_8, at(RAX, offsetof(struct i4_block, context)), (int64_t)op->x);
    jump_to(c, IF_NOT_EQUAL, search);
    op_number(c, X_CMP_IMM, at(RAX, offsetof(struct i4_block, code)), 0);
    jump_to(c, IF_EQUAL, c->leave);
    PUT(c, X_JUMP_AT, .rm = at(RAX, offsetof(struct i4_block, code)));
}

static void check_cap(struct compiler *c)
{
    i4_native_set(c, RAX, (uintptr_t)c->block->next[0]);
    op_number(c, X_CMP_IMM_8, i4_native_absolute(c, &c->fast->near_cap), false);
    jump_to(c, IF_NOT_EQUAL, c->leave);
    go_if(c, ALWAYS, c->block->next[0]);
}

static void end_block(struct compiler *c, const struct i4_op *op)
{
    op_number(c, X_ADD_IMM, i4_native_absolute(c, &c->block->runs), 1);
    pass_time(c, c->block->span);
    if (op->code == I4_DO_CHECK_CAP)
        check_cap(c);
    else if (i4_opcodes[op->code].cost == I4_CLASS_WAIT)
        query(c, op);
    else if (i4_opcode_is_acar_branch(op->code))
        branch(c, test_acar(c, op, op->code & ~1U) ^ (op->code & 1U));
    else if (op->code == I4_OP_CALL)
        call(c);
    else if (op->code == I4_OP_RET)
        return_from_call(c, op);
    else
        go_if(c, ALWAYS, c->block->next[op->code == I4_OP_JUMP]);
}

static void sweep_all(struct compiler *c, const struct i4_op *op)
{
    PUT(c, X_PUSH, .reg = FUEL);
    op2(c, X_LOAD, RSI, i4_native_absolute(c, &c->fast->mask_depth));
    op_number(c, X_ADD_IMM, reg(RSI), (int64_t)op->y);
    i4_native_set(c, RDX, 0);
    i4_native_set(c, RCX, c->machine->mask_words);
    i4_native_sweep(c, op + 1, op->x - 1);
    i4_native_set(c, BASE, (uintptr_t)c->machine->registers[I4_RGA]);
    PUT(c, X_POP, .reg = FUEL);
}

/* Gives the first op that it has not compiled. */
static const struct i4_op *next_ops(struct compiler *c, const struct i4_op *op,
                                    const struct i4_op *last)
{
    const struct i4_op *end = op + 1;
    switch (op->code) {
    case I4_DO_CHECK_PROBES:
        take_found(c, RAX);
        op_number(c, X_CMP_IMM, reg(RAX), 0);
        fail_if(c, IF_NOT_EQUAL, op);
        return end;
    case I4_DO_SWEEP:
        sweep_all(c, op);
        return end + op->x;
    case I4_DO_ENQUEUE:
        i4_native_call(c, (uintptr_t)i4_queue_add, c->fast, end, op->x);
        return end + op->x;
    case I4_DO_FLUSH:
        i4_native_call(c, (uintptr_t)i4_queue_flush, c->fast, NULL, 0);
        return end;
    case I4_DO_DELAY:
        delay(c, op);
        return end;
    default:
        while (end != last && end->code < I4_DO_CHECK_PROBES)
            end++;
        i4_native_array_ops(c, op, (size_t)(end - op));
        return end;
    }
}

void i4_native_rest_of_block(struct compiler *c)
{
    const struct i4_op *last = c->block->ops + c->block->length - 1;
    for (const struct i4_op *op = c->block->ops + c->block->prologue; op != last;)
        op = next_ops(c, op, last);
    end_block(c, last);
}
