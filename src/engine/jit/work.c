/* Compiling array ops. */
#include "engine/jit/compiler.h"
#include "machine/arithmetic.h"

static struct vectors line_x(struct compiler *c, const struct i4_op *op)
{
    enum { TILES_AHEAD = 8 };
    const struct vectors line = i4_native_line_of(c, op, &op->x, RSI);
    for (size_t i = 0; (op->traits & I4_COLD) && i < VECTORS; i++)
        PUT(c, X_PREFETCH, .rm = past(line.at[i], sizeof(uint64_t) * I4_TILE * TILES_AHEAD));
    return line;
}

static struct vectors operand(struct compiler *c, const struct i4_op *op)
{
    switch (op->access) {
    case I4_FROM_LINE:
        return line_x(c, op);
    case I4_FROM_SCALAR:
        op2(c, V_SPLAT, SCALAR, field(c, &op->x));
        return i4_native_repeated(SCALAR);
    case I4_FROM_RGA:
        return i4_native_registers(FIRST_RGA);
    default:
        return i4_native_route(c, op);
    }
}

/* For an op that needs the staging registers, where the buffer is. */
static struct vectors unstaged_operand(struct compiler *c, const struct i4_op *op)
{
    return op->reads & I4_USE_BUFFER ? i4_native_words(i4_native_in_memory(c, op)) : operand(c, op);
}

static void compute(struct compiler *c, const struct i4_op *op)
{
    const bool divides = op->code == I4_OP_DIV || op->code == I4_OP_MOD;
    const struct vectors x = divides ? unstaged_operand(c, op) : operand(c, op);
    i4_native_compute(c, op, op->code, &x);
}

static void broadcast(struct compiler *c, const struct i4_op *op)
{
    const struct vectors x = i4_native_repeated(SCALAR);
    i4_native_line_start(c, op);
    load_field(c, RAX, &op->y);
    op2(c, V_SPLAT, SCALAR, indexed(at(RSI, 0), RAX, 8));
    i4_native_compute(c, op, I4_OP_LDA, &x);
}

static void put(struct compiler *c, const struct i4_op *op)
{
    struct vectors x = operand(c, op);
    const struct vectors line = i4_native_line_of(c, op, &op->y, RDX);
    if (op->code == I4_OP_XI || op->code == I4_OP_XD)
        x = i4_native_stage(c, op->code == I4_OP_XI ? V_ADD : V_SUB, &line, &x);
    if (op->code == I4_OP_XI || op->code == I4_OP_XD || op->code == I4_OP_LDX)
        x = i4_native_stage_with(c, V_AND, &x, I4_RGX_MASK);
    i4_native_copy(c, &line, &x, op->code == I4_OP_LDB ? NULL : op);
    if (op->code == I4_OP_STA) {
        load_field(c, RAX, &op->y);
        i4_native_note_store(c, RAX);
    }
}

static void test(struct compiler *c, const struct i4_op *op)
{
    static const struct {
        enum x86_opcode opcode;
        enum x86_predicate predicate;
    } tests[I4_OP_IXE + 1] = {
        [I4_OP_IAG] = {V_CMP_FLOAT, FLOAT_GREATER},
        [I4_OP_IAL] = {V_CMP_FLOAT, LESS},
        [I4_OP_IAE] = {V_CMP_FLOAT, EQUAL},
        [I4_OP_ILG] = {V_CMP_UNSIGNED, GREATER},
        [I4_OP_ILL] = {V_CMP_UNSIGNED, LESS},
        [I4_OP_IEQ] = {V_CMP, EQUAL},
        [I4_OP_ING] = {V_CMP, GREATER},
        [I4_OP_INL] = {V_CMP, LESS},
        [I4_OP_IXG] = {V_CMP, GREATER},
        [I4_OP_IXL] = {V_CMP, LESS},
        [I4_OP_IXE] = {V_CMP, EQUAL},
    };
    struct vectors a = i4_native_registers(FIRST_RGA);
    struct vectors x = operand(c, op);
    if (op->code >= I4_OP_IXG) {
        a = i4_native_line(c, I4_RGX, RDX);
        x = i4_native_stage_with(c, V_AND, &x, I4_RGX_MASK);
    }
    i4_native_compare(c, tests[op->code].opcode, tests[op->code].predicate, &a, &x);
    i4_native_keep_present(c);
    op2(c, X_STORE, RAX, past(c->modes, op->y * sizeof(uint64_t)));
}

static void swap(struct compiler *c, const struct i4_op *op)
{
    const struct vectors rga = i4_native_registers(FIRST_RGA);
    const struct vectors rgb = i4_native_line(c, op->y, RDX);
    const struct vectors old = i4_native_registers(FIRST_STAGED);
    i4_native_copy(c, &old, &rgb, NULL);
    i4_native_copy(c, &rgb, &rga, NULL);
    i4_native_copy(c, &rga, &old, op);
}

static void move_rga(struct compiler *c, const struct i4_op *op)
{
    const bool holds = op->code == I4_DO_LOAD_RGA;
    const struct vectors rga = i4_native_registers(FIRST_RGA);
    const struct vectors line = i4_native_line_of(c, op, &op->x, RSI);
    i4_native_copy(c, holds ? &rga : &line, holds ? &line : &rga, NULL);
}

static void number_pes(struct compiler *c)
{
    const struct vectors first = i4_native_repeated(SCALAR);
    const struct vectors numbers = i4_native_words(at(RSI, 0));
    load_first_pe(c, RAX);
    op2(c, V_SPLAT_GENERAL, SCALAR, reg(RAX));
    i4_native_set(c, RSI, (uintptr_t)i4_tile_numbers);
    i4_native_stage(c, V_ADD, &first, &numbers);
}

static void or_enabled(struct compiler *c, const struct i4_op *op)
{
    const struct vectors x = operand(c, op);
    i4_native_splat(c, SPARE, 0);
    for (size_t i = 0; i < c->vectors; i++)
        PUT(c, V_OR, .reg = SPARE, .source = SPARE, .rm = x.at[i], .mask = i4_native_enabled(c, i));
    for (int64_t lanes = LANES / 2; lanes > 0; lanes /= 2) {
        PUT(c, V_ROTATE, .reg = SCALAR, .source = SPARE, .rm = reg(SPARE), .immediate = lanes);
        op3(c, V_OR, SPARE, SPARE, reg(SCALAR));
    }
    op2(c, V_STORE_FIRST, SPARE, reg(RAX));
    op2(c, X_OR_TO, RAX, WORKER_FIELD(found));
}

static void probe_divisors(struct compiler *c, const struct i4_op *op)
{
    const struct vectors x = operand(c, op);
    const struct vectors zero = i4_native_repeated(SCALAR);
    i4_native_splat(c, SCALAR, 0);
    i4_native_compare(c, V_CMP, EQUAL, &zero, &x);
}

static void probe(struct compiler *c, const struct i4_op *op)
{
    if (op->code == I4_DO_PROBE_ROWS) {
        i4_native_probe_rows(c, op);
    } else if (op->code == I4_DO_PROBE_PARTNERS) {
        i4_native_probe_partners(c);
    } else if (op->code == I4_DO_PROBE_DIVISORS) {
        probe_divisors(c, op);
    } else if (op->code == I4_DO_PROBE_TRAP) {
        const struct vectors x = unstaged_operand(c, op);
        i4_native_probe_trap(c, (unsigned)op->y, &x);
    } else {
        i4_native_condition(c, op);
        PUT(c, X_NOT, .rm = reg(RAX));
    }
    op2(c, X_AND, RAX, c->modes);
    op2(c, X_OR_TO, RAX, WORKER_FIELD(found));
}

static void own_op(struct compiler *c, const struct i4_op *op)
{
    switch (op->code) {
    case I4_DO_SPILL_RGA:
    case I4_DO_LOAD_RGA:
        move_rga(c, op);
        break;
    case I4_DO_NUMBER_PES:
        number_pes(c);
        break;
    case I4_DO_GATHER:
        i4_native_gather(c, op);
        break;
    case I4_DO_SCATTER:
        i4_native_scatter(c, op);
        break;
    case I4_DO_COUNT_WORK:
        i4_native_mask_op(c, op);
        break;
    case I4_DO_OR_ENABLED:
        or_enabled(c, op);
        break;
    default:
        probe(c, op);
    }
}

static void array_op(struct compiler *c, const struct i4_op *op)
{
    if (op->code >= I4_OPCODES)
        own_op(c, op);
    else if (i4_opcodes[op->code].cost == I4_CLASS_MODE)
        i4_native_mask_op(c, op);
    else if (i4_opcode_is_test(op->code))
        test(c, op);
    else if (op->code == I4_OP_GET)
        i4_native_get(c, op);
    else if (op->code == I4_OP_SWAP)
        swap(c, op);
    else if (op->code == I4_OP_BCAST)
        broadcast(c, op);
    else if (op->writes == I4_USE_RGA)
        compute(c, op);
    else
        put(c, op);
}

/* Whether it does nothing in a tile that is wholly disabled, and such a tile may come. */
static bool may_skip(const struct i4_op *op)
{
    if (op->writes & I4_USE_BUFFER)
        op++;
    if ((op->traits & I4_UNMASKED) || op->code == I4_OP_LDB || op->code == I4_OP_SWAP)
        return false;
    return op->writes == I4_USE_RGA || (op->traits & (I4_WRITES_LINE | I4_SCATTERS));
}

void i4_native_array_ops(struct compiler *c, const struct i4_op *ops, size_t count)
{
    c->loaded_masks = 0;
    for (const struct i4_op *op = ops; op != ops + count;) {
        if (!may_skip(op)) {
            array_op(c, op++);
            continue;
        }
        const unsigned loaded_masks = c->loaded_masks;
        op_number(c, X_CMP_IMM, c->modes, 0);
        const size_t disabled = jump(c, IF_EQUAL);
        while (op != ops + count && may_skip(op))
            array_op(c, op++);
        land(c, disabled);
        c->loaded_masks = loaded_masks;
    }
}
