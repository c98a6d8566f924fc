/* Compiling a block's prologue: kernels/control.h, with the ACARs in the host's registers. */
#include "engine/jit/compiler.h"
#include "machine/router.h"

enum { INDEX_SHIFT = 64 - I4_LIMIT_SHIFT };

struct place i4_native_word(struct compiler *c, const uint64_t *word)
{
    for (unsigned acar = 0; acar < I4_ACARS; acar++)
        if (word == &c->machine->control.acars[acar])
            return reg(FIRST_ACAR + acar);
    return i4_native_absolute(c, word);
}

/* The ACAR takes from RDX the 24-bit field that begins at bit `shift`. */
static void take_bits(struct compiler *c, unsigned acar, int64_t shift)
{
    op2(c, X_XOR, RDX, reg(acar));
    if (shift)
        op_number(c, X_SHR_IMM, reg(RDX), shift);
    op_number(c, X_AND_IMM, reg(RDX), I4_FIELD_MASK);
    if (shift)
        op_number(c, X_SHL_IMM, reg(RDX), shift);
    op2(c, X_XOR, acar, reg(RDX));
}

void i4_native_step_acar(struct compiler *c, unsigned acar)
{
    op2(c, X_LOAD, RDX, reg(acar));
    op_number(c, X_SAR_IMM, reg(RDX), I4_INCREMENT_SHIFT);
    op2(c, X_ADD, RDX, reg(acar));
    take_bits(c, acar, 0);
}

static void change_field(struct compiler *c, unsigned code, unsigned acar, struct place w)
{
    const bool replaces = code == I4_OP_SLIT || code == I4_OP_SLIM;
    op2(c, X_LOAD, RDX, replaces ? w : reg(acar));
    if (!replaces)
        op2(c, code == I4_OP_CSUB ? X_SUB : X_ADD, RDX, w);
    if (code == I4_OP_SLIM)
        op_number(c, X_SHL_IMM, reg(RDX), I4_LIMIT_SHIFT);
    take_bits(c, acar, code == I4_OP_SLIM ? I4_LIMIT_SHIFT : 0);
}

static void shift(struct compiler *c, const struct i4_op *op, unsigned acar, struct place w)
{
    const bool left = op->code == I4_OP_CSHL;
    if (op->from == &op->x && !(op->traits & I4_X_VARIES) && op->x < 64) {
        op_number(c, left ? X_SHL_IMM : X_SHR_IMM, reg(acar), (int64_t)op->x);
        return;
    }
    op2(c, X_LOAD, RCX, w);
    PUT(c, left ? X_SHL_CL : X_SHR_CL, .rm = reg(acar));
    i4_native_set(c, RAX, 0);
    op_number(c, X_CMP_IMM, reg(RCX), 64);
    op2(c, X_CMOV + IF_NOT_BELOW, acar, reg(RAX));
}

static void change_acar(struct compiler *c, const struct i4_op *op, unsigned acar)
{
    if (op->y != 0)
        op2(c, X_LOAD, acar, i4_native_word(c, op->to + (int64_t)op->y));
    const struct place w = i4_native_word(c, op->from);
    switch (op->code) {
    case I4_OP_LIT:
    case I4_OP_LDL:
        op2(c, X_LOAD, acar, w);
        break;
    case I4_OP_CLC:
        i4_native_set(c, acar, 0);
        break;
    case I4_OP_COMPC:
        PUT(c, X_NOT, .rm = reg(acar));
        break;
    case I4_OP_CAND:
    case I4_OP_COR:
    case I4_OP_CEXOR:
        op2(c, op->code == I4_OP_CAND ? X_AND : op->code == I4_OP_COR ? X_OR : X_XOR, acar, w);
        break;
    case I4_OP_CSHL:
    case I4_OP_CSHR:
        shift(c, op, acar, w);
        break;
    case I4_OP_CROTL:
    case I4_OP_CROTR:
        op2(c, X_LOAD, RCX, w);
        PUT(c, op->code == I4_OP_CROTL ? X_ROL_CL : X_ROR_CL, .rm = reg(acar));
        break;
    case I4_OP_INCRXC:
        i4_native_step_acar(c, acar);
        break;
    case I4_OP_LEADO:
        op2(c, X_LZCNT, acar, reg(acar));
        break;
    default:
        change_field(c, op->code, acar, w);
    }
}

/* After I4_DO_FIND_PLACE the word to write is at RSI. Any but an ACAR is only ever loaded. */
static void change_word(struct compiler *c, const struct i4_op *op, bool keeps_old)
{
    const bool is_found = op != c->block->ops && op[-1].code == I4_DO_FIND_PLACE;
    struct place to = is_found ? at(RSI, 0) : i4_native_word(c, op->to);
    if (to.memory && to.reg == FAR) {
        op2(c, X_LEA, RSI, to);
        to = at(RSI, 0);
    }
    if (keeps_old || op[1].from == &op->z) {
        op2(c, X_LOAD, RAX, to);
        op2(c, X_STORE, RAX, field(c, &op->z));
    }
    if (to.memory) {
        op2(c, X_LOAD, RAX, i4_native_word(c, op->from));
        op2(c, X_STORE, RAX, to);
    } else {
        change_acar(c, op, to.reg);
    }
}

/* x plus the index of *from, in RAX. */
static void add_index(struct compiler *c, const struct i4_op *op)
{
    op2(c, X_LOAD, RAX, i4_native_word(c, op->from));
    op_number(c, X_SHL_IMM, reg(RAX), INDEX_SHIFT);
    op_number(c, X_SAR_IMM, reg(RAX), INDEX_SHIFT);
    if (op->x != 0)
        op2(c, X_ADD, RAX, field(c, &op->x));
}

static void require_below(struct compiler *c, const struct i4_op *op, int64_t bound)
{
    op_number(c, X_CMP_IMM, reg(RAX), bound);
    fail_if(c, IF_NOT_BELOW, op);
}

/* i4_wrap, on RAX. */
static void wrap(struct compiler *c, uint32_t modulus)
{
    if ((modulus & (modulus - 1)) == 0) {
        op_number(c, X_AND_IMM, reg(RAX), modulus - 1);
        return;
    }
    i4_native_set(c, RCX, modulus);
    PUT(c, X_CQO);
    PUT(c, X_IDIV, .rm = reg(RCX));
    op2(c, X_LEA, RAX, at(RDX, modulus));
    op_number(c, X_CMP_IMM, reg(RDX), 0);
    op2(c, X_CMOV + (IF_NEGATIVE ^ 1), RAX, reg(RDX));
}

/* The pattern's `k`, from the count in RAX. */
static enum i4_opcode find_pattern(struct compiler *c, const struct i4_op *op)
{
    const struct i4_config *config = &c->machine->config;
    if (op->code == I4_DO_FIND_CUBE) {
        require_below(c, op, I4_CUBE_DIMENSIONS);
        return I4_OP_CUBE;
    }
    if (op->code == I4_DO_FIND_SHIFT) {
        wrap(c, config->pes);
        return I4_OP_RTL;
    }
    wrap(c, config->pes / config->width);
    PUT(c, X_IMUL_IMM, .reg = RSI, .rm = reg(RAX), .immediate = config->width);
    load_field(c, RAX, &op->y);
    wrap(c, config->width);
    op2(c, X_ADD, RAX, reg(RSI));
    return I4_OP_GRID;
}

/* A pattern that is new, or that does not exist, is left to the handlers. */
static void find_plan(struct compiler *c, const struct i4_op *op)
{
    const struct i4_pattern first = {find_pattern(c, op), 0};
    const struct place known = indexed(at(RSI, 0), RAX, sizeof(struct i4_known_pattern));
    i4_native_set(c, RSI,
                  (uintptr_t)&c->fast->plans.known[i4_pattern_number(&c->machine->config, first)]);
    op2(c, X_LOAD_32, RCX, past(known, offsetof(struct i4_known_pattern, steps)));
    op2(c, X_LOAD_32, RAX, past(known, offsetof(struct i4_known_pattern, plan)));
    op_number(c, X_ADD_IMM, reg(RCX), -1);
    fail_if(c, IF_NEGATIVE, op);
    op2(c, X_STORE, RAX, field(c, op->to));
    op2(c, X_STORE, RCX, field(c, &op->z));
}

static void find(struct compiler *c, const struct i4_op *op)
{
    add_index(c, op);
    switch (op->code) {
    case I4_DO_FIND_INTEGER:
        break;
    case I4_DO_FIND_FLOAT:
        op2(c, V_SPLAT_GENERAL, SCALAR, reg(RAX));
        op2(c, V_FLOAT, SCALAR, reg(SCALAR));
        op2(c, V_STORE_FIRST, SCALAR, reg(RAX));
        break;
    case I4_DO_FIND_ROW:
        wrap(c, I4_ADDRESS_SPACE);
        require_below(c, op, c->machine->config.memory);
        op_number(c, X_ADD_IMM, reg(RAX), I4_LINE_ROWS);
        break;
    case I4_DO_FIND_PE:
        require_below(c, op, c->machine->config.pes);
        break;
    case I4_DO_FIND_WORD:
    case I4_DO_FIND_PLACE:
        require_below(c, op, I4_BUFFER_WORDS);
        op2(c, X_LEA, RSI, indexed(i4_native_absolute(c, c->machine->control.buffer), RAX, 8));
        if (op->code == I4_DO_FIND_PLACE) {
            op2(c, X_STORE, RSI, i4_native_absolute(c, &op[1].to));
            return;
        }
        op2(c, X_LOAD, RAX, at(RSI, 0));
        break;
    default:
        find_plan(c, op);
        return;
    }
    op2(c, X_STORE, RAX, field(c, op->to));
}

static void check(struct compiler *c, const struct i4_op *op)
{
    if (op->code == I4_DO_CHECK_DEPTH) {
        op2(c, X_LOAD, RCX, i4_native_word(c, op->to));
        op2(c, X_STORE, RCX, field(c, &op->z));
        op2(c, X_LEA, RAX, at(RCX, -(int64_t)op->x));
        require_below(c, op, (int64_t)op->y + 1);
        if (op->nesting != 0)
            op_number(c, X_ADD_IMM, i4_native_word(c, op->to), op->nesting);
        return;
    }
    if (op->code == I4_DO_CHECK_DIVISOR)
        op_number(c, X_CMP_IMM, field(c, &op->x), 0);
    else
        op_number(c, X_CMP_IMM_32, i4_native_absolute(c, &c->machine->control.call_depth),
                  (int64_t)op->x);
    fail_if(c, IF_EQUAL, op);
}

/* Only what comes before a check can ever be rolled back. */
static const struct i4_op *last_check(const struct i4_block *block)
{
    const struct i4_op *op = block->ops + block->length - 1;
    while (op != block->ops && (op->code < I4_DO_FIND_ROW || op->code > I4_DO_CHECK_PROBES))
        op--;
    return op;
}

void i4_native_prologue(struct compiler *c)
{
    const struct i4_op *last = last_check(c->block);
    for (const struct i4_op *op = c->block->ops; op != c->block->ops + c->block->prologue; op++) {
        if (op->code < I4_OPCODES)
            change_word(c, op, op < last);
        else if (op->code < I4_DO_CHECK_DIVISOR)
            find(c, op);
        else
            check(c, op);
    }
}
