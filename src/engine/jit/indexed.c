/* Compiling the ops in which each PE has an address of its own: *X, #X and GET. */
#include "engine/jit/compiler.h"

static struct place splat_of(struct place word)
{
    word.splat = true;
    return word;
}

/* Row y plus line z. */
static struct vectors stage_rows(struct compiler *c, const struct i4_op *op)
{
    const struct vectors indices = i4_native_line(c, op->z, RDX);
    const struct vectors first = i4_native_repeated(SCALAR);
    op2(c, V_SPLAT, SCALAR, field(c, &op->y));
    const struct vectors sums = i4_native_stage(c, V_ADD, &first, &indices);
    return i4_native_stage_with(c, V_AND, &sums, I4_ADDRESS_SPACE - 1);
}

static void find_above(struct compiler *c, const struct vectors *numbers, uint64_t last)
{
    const struct vectors lasts = i4_native_repeated(SCALAR);
    i4_native_splat(c, SCALAR, last);
    i4_native_compare(c, V_CMP_UNSIGNED, LESS, &lasts, numbers);
}

void i4_native_probe_rows(struct compiler *c, const struct i4_op *op)
{
    const struct vectors rows = stage_rows(c, op);
    find_above(c, &rows, c->machine->config.memory - 1);
}

void i4_native_probe_partners(struct compiler *c)
{
    const struct vectors partners = i4_native_line(c, I4_RGS, RSI);
    find_above(c, &partners, c->machine->config.pes - 1);
}

/* The staged rows are all the same when RGX counts a loop, and that row is then left in RAX. */
static size_t jump_if_rows_differ(struct compiler *c)
{
    enum { OR_OF_DIFFERENCE = 0xF6 };
    op2(c, V_SPLAT, SCALAR, reg(FIRST_STAGED));
    i4_native_splat(c, SPARE, 0);
    for (unsigned i = 0; i < c->vectors; i++)
        PUT(c, V_LOGIC, .reg = SPARE, .source = SCALAR, .rm = reg(FIRST_STAGED + i),
            .immediate = OR_OF_DIFFERENCE);
    op3(c, V_TEST, RESULT_MASK, SPARE, reg(SPARE));
    op2(c, V_STORE_FIRST, SCALAR, reg(RAX));
    op2(c, K_ORTEST, RESULT_MASK, reg(RESULT_MASK));
    return jump(c, IF_NOT_EQUAL);
}

/* The tile's first word in the row that RAX names. RAX becomes that row's offset in words. */
static struct place row_in_rax(struct compiler *c)
{
    const int64_t stride = (int64_t)c->machine->stride;
    PUT(c, X_IMUL_IMM, .reg = RAX, .rm = reg(RAX), .immediate = stride);
    return indexed(at(BASE, I4_LINE_ROWS * stride * (int64_t)sizeof(uint64_t)), RAX, 8);
}

/* A PE that names no row reads 0. */
static void gather_each(struct compiler *c)
{
    const struct vectors memory = i4_native_line(c, I4_LINE_ROWS, RSI);
    op2(c, V_LOAD, SCALAR, i4_native_absolute(c, i4_tile_numbers));
    for (unsigned i = 0; i < c->vectors; i++) {
        const unsigned rows = FIRST_STAGED + i;
        PUT(c, V_CMP, .reg = SPARE_MASK, .source = rows, .rm = splat_of(WORKER_FIELD(rows)),
            .immediate = LESS);
        op3(c, V_MUL_32, SPARE, rows, splat_of(WORKER_FIELD(stride)));
        op3(c, V_ADD, SPARE, SPARE, reg(SCALAR));
        i4_native_splat(c, rows, 0);
        PUT(c, V_GATHER, .reg = rows, .rm = indexed(memory.at[i], SPARE, 8), .mask = SPARE_MASK);
    }
}

void i4_native_gather(struct compiler *c, const struct i4_op *op)
{
    const struct vectors staged = stage_rows(c, op);
    const size_t differ = jump_if_rows_differ(c);
    op_number(c, X_CMP_IMM, reg(RAX), c->machine->config.memory);
    const size_t outside = jump(c, IF_NOT_BELOW);
    const struct vectors row = i4_native_words(row_in_rax(c));
    i4_native_copy(c, &staged, &row, NULL);
    const size_t done = jump(c, ALWAYS);
    land(c, differ);
    land(c, outside);
    gather_each(c);
    land(c, done);
}

static void note_row(struct compiler *c, unsigned row, int64_t bias)
{
    op_number(c, X_SET_8, indexed(at(WORKER, WORKER_FIELD(stored).offset - bias), row, 1), true);
}

void i4_native_note_store(struct compiler *c, unsigned line)
{
    note_row(c, line, I4_LINE_ROWS);
    op_number(c, X_SET_8, WORKER_FIELD(has_stored), true);
}

/* Plain stores are as quick as the scatter instruction, and each must be noted anyway. */
static void scatter_each(struct compiler *c, const struct vectors *rows, struct place words)
{
    const struct vectors list = i4_native_words(WORKER_FIELD(routed));
    i4_native_copy(c, &list, rows, NULL);
    op2(c, X_LOAD, RDX, c->modes);
    const size_t loop = c->code.size;
    op2(c, X_TZCNT, RCX, reg(RDX));
    op2(c, X_LOAD, RAX, indexed(list.at[0], RCX, 8));
    note_row(c, RAX, 0);
    const struct place target = row_in_rax(c);
    op2(c, X_ADD, RAX, reg(RCX));
    op2(c, X_LOAD, RCX, indexed(words, RCX, 8));
    op2(c, X_STORE, RCX, target);
    op3(c, X_BLSR, 0, RDX, reg(RDX));
    jump_to(c, IF_NOT_EQUAL, loop);
}

/* Some PE of the tile is enabled, and so a row that all name exists. */
void i4_native_scatter(struct compiler *c, const struct i4_op *op)
{
    const struct vectors words = i4_native_words(i4_native_in_memory(c, op));
    const struct vectors rows = stage_rows(c, op);
    const unsigned loaded_masks = c->loaded_masks;
    op_number(c, X_SET_8, WORKER_FIELD(has_stored), true);
    const size_t differ = jump_if_rows_differ(c);
    note_row(c, RAX, 0);
    const struct vectors row = i4_native_words(row_in_rax(c));
    i4_native_copy(c, &row, &words, op);
    const size_t done = jump(c, ALWAYS);
    land(c, differ);
    scatter_each(c, &rows, words.at[0]);
    land(c, done);
    c->loaded_masks = loaded_masks;
}

/* Only an enabled PE is sure to name a partner. */
void i4_native_get(struct compiler *c, const struct i4_op *op)
{
    const struct vectors staged = i4_native_registers(FIRST_STAGED);
    i4_native_line_start(c, op);
    const struct vectors partners = i4_native_line(c, I4_RGS, RDX);
    for (unsigned i = 0; i < c->vectors; i++) {
        op2(c, K_LOAD, SPARE_MASK, past(c->modes, i));
        i4_native_splat(c, FIRST_STAGED + i, 0);
        PUT(c, V_GATHER, .reg = FIRST_STAGED + i, .mask = SPARE_MASK,
            .rm = indexed(at(RSI, 0), i4_native_in_register(c, partners.at[i]), 8));
    }
    const struct vectors rgr = i4_native_line(c, op->y, RDX);
    i4_native_copy(c, &rgr, &staged, op);
}
