/* Compiling whatever reads or writes the mode bits, which stay in memory. */
#include "engine/jit/compiler.h"

unsigned i4_native_enabled(struct compiler *c, size_t i)
{
    const unsigned mask = I4_MIN((unsigned)i + 1, (unsigned)SPARE_MASK);
    if (!(c->loaded_masks >> i & 1))
        op2(c, K_LOAD, mask, past(c->modes, i));
    if (mask != SPARE_MASK)
        c->loaded_masks |= 1U << i;
    return mask;
}

unsigned i4_native_mask(struct compiler *c, const struct i4_op *op, size_t i)
{
    return op->traits & I4_UNMASKED ? 0 : i4_native_enabled(c, i);
}

static void invert_if(struct compiler *c, unsigned target, bool inverts)
{
    if (inverts)
        PUT(c, X_NOT, .rm = reg(target));
}

static struct place mode(const struct compiler *c, uint64_t word)
{
    return past(c->modes, word * sizeof(uint64_t));
}

void i4_native_condition(struct compiler *c, const struct i4_op *op)
{
    op2(c, X_LOAD, RAX, mode(c, op->x));
    invert_if(c, RAX, op->flips & I4_FLIP_FIRST);
    op2(c, X_LOAD, RCX, mode(c, op->y));
    invert_if(c, RCX, op->flips & I4_FLIP_SECOND);
    op2(c, X_AND, RAX, reg(RCX));
    invert_if(c, RAX, op->flips & I4_FLIP_RESULT);
}

void i4_native_keep_present(struct compiler *c)
{
    if (c->machine->config.pes % I4_TILE != 0)
        op2(c, X_AND, RAX, WORKER_FIELD(present));
}

void i4_native_reverse(struct compiler *c)
{
    static const uint64_t halves[] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F};
    for (unsigned i = 0; i < 3; i++) {
        i4_native_set(c, RDX, halves[i]);
        op2(c, X_LOAD, RCX, reg(RAX));
        op_number(c, X_SHR_IMM, reg(RCX), 1 << i);
        op2(c, X_AND, RCX, reg(RDX));
        op2(c, X_AND, RAX, reg(RDX));
        op_number(c, X_SHL_IMM, reg(RAX), 1 << i);
        op2(c, X_OR, RAX, reg(RCX));
    }
    PUT(c, X_BSWAP, .reg = RAX);
}

/* Two vectors' bits leave the mask registers together. */
void i4_native_compare(struct compiler *c, unsigned opcode, enum x86_predicate predicate,
                       const struct vectors *a, const struct vectors *x)
{
    for (size_t i = 0; i < c->vectors; i++) {
        PUT(c, opcode, .reg = i % 2 ? SPARE_MASK : RESULT_MASK,
            .source = i4_native_in_register(c, a->at[i]), .rm = x->at[i], .immediate = predicate);
        if (i % 2)
            op3(c, K_JOIN, RESULT_MASK, SPARE_MASK, reg(RESULT_MASK));
        else if (i + 1 < c->vectors)
            continue;
        op2(c, K_READ, i < 2 ? RAX : RCX, reg(RESULT_MASK));
        if (i >= 2) {
            op_number(c, X_SHL_IMM, reg(RCX), (int64_t)(i / 2 * 2 * LANES));
            op2(c, X_OR, RAX, reg(RCX));
        }
    }
}

static void tally(struct compiler *c, const struct i4_op *op)
{
    if (op->work == 0)
        return;
    op2(c, X_POPCNT, RAX, c->modes);
    PUT(c, X_IMUL_IMM, .reg = RCX, .rm = reg(RAX), .immediate = op->work);
    op2(c, X_ADD_TO, RCX, WORKER_FIELD(enabled));
    i4_native_set(c, RCX, op->work_cost);
    op2(c, X_IMUL, RCX, reg(RAX));
    op2(c, X_ADD_TO, RCX, WORKER_FIELD(serial_clocks));
}

/* The tile's PEs whose numbers, less `slack`, are below the count. */
static void pes_below(struct compiler *c, unsigned target, const uint64_t *count, int64_t slack)
{
    load_first_pe(c, RDX);
    op_number(c, X_ADD_IMM, reg(RDX), -slack);
    load_field(c, RCX, count);
    op2(c, X_CMP, RCX, reg(RDX));
    op2(c, X_CMOV + IF_LESS, RCX, reg(RDX));
    op2(c, X_SUB, RCX, reg(RDX));
    i4_native_set(c, RDX, I4_TILE);
    op2(c, X_CMP, RCX, reg(RDX));
    op2(c, X_CMOV + IF_ABOVE, RCX, reg(RDX));
    i4_native_set(c, target, UINT64_MAX);
    op3(c, X_BZHI, target, RCX, reg(target));
}

static void enable_range(struct compiler *c, const struct i4_op *op)
{
    if (!(op->traits & (I4_X_VARIES | I4_Y_VARIES)) && (int64_t)op->x <= 0 &&
        (int64_t)op->y >= (int64_t)c->machine->config.pes - 1) {
        i4_native_set(c, RAX, UINT64_MAX);
        return;
    }
    pes_below(c, RSI, &op->x, 0);
    pes_below(c, RAX, &op->y, 1);
    invert_if(c, RSI, true);
    op2(c, X_AND, RAX, reg(RSI));
}

static void match_addresses(struct compiler *c, const struct i4_op *op)
{
    op2(c, X_LOAD, RCX, WORKER_FIELD(tile));
    op_number(c, X_AND_IMM, reg(RCX), (int64_t)op->x);
    op_number(c, X_CMP_IMM, reg(RCX), (int64_t)op->y);
    i4_native_set(c, RAX, 0);
    op2(c, X_CMOV + IF_EQUAL, RAX, field(c, &op->z));
    invert_if(c, RAX, op->flips & I4_FLIP_RESULT);
}

static void nest(struct compiler *c, const struct i4_op *op)
{
    const int64_t mask_bytes = (int64_t)(c->machine->mask_words * sizeof(uint64_t));
    op2(c, X_LOAD, RSI, WORKER_FIELD(top));
    if (op->code == I4_OP_WHERE) {
        i4_native_condition(c, op);
        op2(c, X_LOAD, RCX, c->modes);
        op2(c, X_STORE, RCX, at(RSI, 0));
    } else {
        op2(c, X_LOAD, RAX, at(RSI, -mask_bytes));
    }
    if (op->code == I4_OP_ELSEWHERE) {
        op2(c, X_LOAD, RCX, c->modes);
        invert_if(c, RCX, true);
    } else {
        op_number(c, X_ADD_IMM, reg(RSI), op->nesting * mask_bytes);
        op2(c, X_STORE, RSI, WORKER_FIELD(top));
    }
    if (op->code != I4_OP_ENDWHERE)
        op2(c, X_AND, RAX, reg(RCX));
}

void i4_native_mask_op(struct compiler *c, const struct i4_op *op)
{
    const uint64_t target = op->code == I4_OP_SETE || op->code == I4_OP_LDE ? op->z : 0;
    tally(c, op);
    switch (op->code) {
    case I4_DO_COUNT_WORK:
        return;
    case I4_OP_SETE:
        i4_native_condition(c, op);
        break;
    case I4_OP_LDE:
        load_field(c, RAX, &op->x);
        i4_native_reverse(c);
        break;
    case I4_OP_ENABLE:
        enable_range(c, op);
        break;
    case I4_OP_MASK:
        match_addresses(c, op);
        break;
    default:
        nest(c, op);
    }
    i4_native_keep_present(c);
    op2(c, X_STORE, RAX, mode(c, target));
    if (target == 0)
        c->loaded_masks = 0;
}
