/* Lowering a block: its prologue, its way through the array ops, and its tail.
 *
 * The prologue computes on micro-op values alone. What it writes is held back until the last check
 * has passed, so a block that fails has nothing to roll back. The fields that it hands to array ops
 * never reach memory at all, unless a handler or the queue is to read them. */
#include <stdlib.h>

#include "engine/jit/lower.h"
#include "machine/control.h"

struct buffer_store {
    i4_ref index, word;
};

struct block {
    struct i4_lowering l;
    struct i4_builder *b;
    const struct i4_block *block;
    const struct i4_block_exits *exits;

    /* Not written yet, or 0. */
    i4_ref fuel;
    i4_ref acars[I4_ACARS];
    i4_ref mask_depth;
    struct buffer_store *stores;
    size_t store_count;

    i4_ref place; /* the buffer word that I4_DO_FIND_PLACE has found */
};

/* ---- Words ---- */

i4_ref i4_lower_address(const struct i4_lowering *l, const void *address)
{
    enum { NEAR = 1 << 28 };
    const uint64_t from_worker = (uint64_t)(uintptr_t)address - (uintptr_t)l->fast->workers;
    const uint64_t from_base =
        (uint64_t)(uintptr_t)address - (uintptr_t)l->machine->registers[I4_RGA];
    if (i4_is_one_tile(l->fast) && from_base < NEAR)
        return i4_uop_word_with(l->b, I4_U_ADD, i4_uop_pinned(l->b, I4_BASE), from_base);
    return l->fields && from_worker + NEAR < (uint64_t)2 * NEAR
               ? i4_uop_word_with(l->b, I4_U_ADD, i4_uop_pinned(l->b, I4_WORKER), from_worker)
               : i4_uop_const(l->b, (uintptr_t)address);
}

static i4_ref *field_slot(const struct i4_lowering *l, const uint64_t *field)
{
    const size_t index = ((uintptr_t)field - (uintptr_t)l->ops) / sizeof *l->ops;
    const struct i4_op *op = &l->ops[index];
    return &l->fields[index][field == &op->x ? 0 : field == &op->y ? 1 : 2];
}

static bool varies(const struct i4_op *op, const uint64_t *field)
{
    return op->traits & (field == &op->x   ? I4_X_VARIES
                         : field == &op->y ? I4_Y_VARIES
                                           : I4_Z_VARIES);
}

i4_ref i4_lower_field(const struct i4_lowering *l, const struct i4_op *op, const uint64_t *field)
{
    if (!varies(op, field))
        return i4_uop_const(l->b, *field);
    if (l->fields)
        return *field_slot(l, field);
    return i4_lower_load(
        l, i4_uop_word_with(l->b, I4_U_ADD, l->ops_address, (uintptr_t)field - (uintptr_t)l->ops));
}

static void store_fields(const struct i4_lowering *l, const struct i4_op *op)
{
    const uint64_t *const fields[] = {&op->x, &op->y, &op->z};
    for (size_t i = 0; i < 3; i++)
        if (varies(op, fields[i]))
            i4_lower_store(l, i4_lower_address(l, fields[i]), *field_slot(l, fields[i]));
}

i4_ref i4_lower_op_address(const struct i4_lowering *l, const struct i4_op *op)
{
    if (!l->fields)
        return i4_uop_word_with(l->b, I4_U_ADD, l->ops_address, (uintptr_t)op - (uintptr_t)l->ops);
    store_fields(l, op);
    return i4_uop_const(l->b, (uintptr_t)op);
}

static i4_ref constant(const struct block *c, uint64_t word)
{
    return i4_uop_const(c->b, word);
}

static i4_ref with(const struct block *c, enum i4_uop_code code, i4_ref x, uint64_t word)
{
    return i4_uop_word_with(c->b, code, x, word);
}

static i4_ref load(const struct block *c, const void *address, unsigned size)
{
    return i4_uop_access(c->b, I4_U_LOAD, size, i4_lower_address(&c->l, address), 0, 0);
}

static void store(const struct block *c, const void *address, unsigned size, i4_ref word)
{
    i4_uop_access(c->b, I4_U_STORE, size, i4_lower_address(&c->l, address), 0, word);
}

/* The place of a word in an array of `count`; `count` or more if it lies elsewhere. */
static size_t index_in(const uint64_t *word, const void *array)
{
    return ((uintptr_t)word - (uintptr_t)array) / sizeof *word;
}

static i4_ref buffer_address(const struct block *c, i4_ref index)
{
    return i4_lower_element(&c->l, i4_lower_address(&c->l, c->l.machine->control.buffer), index,
                            sizeof(uint64_t));
}

static i4_ref read_buffer(const struct block *c, i4_ref index)
{
    i4_ref word = i4_lower_load(&c->l, buffer_address(c, index));
    for (const struct buffer_store *s = c->stores; s != c->stores + c->store_count; s++)
        word =
            i4_uop_select(c->b, (struct i4_uop_test){index, I4_IF_EQUAL, s->index}, s->word, word);
    return word;
}

static bool is_field(const struct block *c, const uint64_t *word)
{
    return (uintptr_t)word - (uintptr_t)c->l.ops < c->block->length * sizeof *c->l.ops;
}

/* An ACAR, a buffer word, a field of an op, or else a constant. */
static i4_ref read_word(const struct block *c, const uint64_t *word)
{
    const struct i4_control *control = &c->l.machine->control;
    const size_t acar = index_in(word, control->acars);
    if (acar < I4_ACARS)
        return c->acars[acar]
                   ? c->acars[acar]
                   : i4_uop_add(c->b,
                                (struct i4_uop){I4_U_GET, .imm = I4_FIRST_ACAR + (int64_t)acar});
    if (index_in(word, control->buffer) < I4_BUFFER_WORDS)
        return read_buffer(c, constant(c, index_in(word, control->buffer)));
    return is_field(c, word) && *field_slot(&c->l, word) ? *field_slot(&c->l, word)
                                                         : constant(c, *word);
}

static void write_word(struct block *c, const uint64_t *to, i4_ref word)
{
    const struct i4_control *control = &c->l.machine->control;
    if (index_in(to, control->acars) < I4_ACARS)
        c->acars[index_in(to, control->acars)] = word;
    else if (is_field(c, to))
        *field_slot(&c->l, to) = word;
    else
        c->stores[c->store_count++] =
            (struct buffer_store){constant(c, index_in(to, control->buffer)), word};
}

/* Writes what was held back. */
static void commit(struct block *c)
{
    if (c->fuel)
        i4_lower_store(&c->l, I4_WORKER_FIELD(&c->l, fuel), c->fuel);
    if (c->mask_depth)
        store(c, &c->l.fast->mask_depth, sizeof(uint64_t), c->mask_depth);
    for (size_t i = 0; i < c->store_count; i++)
        i4_lower_store(&c->l, buffer_address(c, c->stores[i].index), c->stores[i].word);
    for (int64_t acar = 0; acar < I4_ACARS; acar++) {
        if (c->acars[acar])
            i4_uop_add(c->b, (struct i4_uop){I4_U_SET, .args = {c->acars[acar]},
                                             .imm = I4_FIRST_ACAR + acar});
        c->acars[acar] = 0;
    }
    c->fuel = c->mask_depth = 0;
    c->store_count = 0;
}

static void exit_if(const struct block *c, i4_ref x, enum i4_uop_condition condition, i4_ref y,
                    uint32_t label)
{
    i4_uop_branch(c->b, I4_U_EXIT, (struct i4_uop_test){x, condition, y}, label);
}

static void fail_if(const struct block *c, i4_ref x, enum i4_uop_condition condition, uint64_t word)
{
    exit_if(c, x, condition, constant(c, word), c->exits->failed);
}

/* ---- The prologue ---- */

/* The signed 24-bit field that begins at bit `shift`. */
static i4_ref field_of(const struct block *c, i4_ref acar, unsigned shift)
{
    return with(c, I4_U_SAR, with(c, I4_U_SHL, acar, 64 - I4_LIMIT_SHIFT - shift),
                64 - I4_LIMIT_SHIFT);
}

static i4_ref with_field(const struct block *c, i4_ref acar, unsigned shift, i4_ref value)
{
    const i4_ref field = with(c, I4_U_SHL, with(c, I4_U_AND, value, I4_FIELD_MASK), shift);
    return i4_uop_word(c->b, I4_U_OR, field,
                       with(c, I4_U_AND, acar, ~((uint64_t)I4_FIELD_MASK << shift)));
}

static i4_ref add_to_index(const struct block *c, i4_ref acar, enum i4_uop_code code, i4_ref w)
{
    return with_field(c, acar, 0, i4_uop_word(c->b, code, acar, w));
}

static i4_ref step_acar(const struct block *c, i4_ref acar)
{
    return add_to_index(c, acar, I4_U_ADD, with(c, I4_U_SAR, acar, I4_INCREMENT_SHIFT));
}

static I4_JIT_ABI uint64_t compute_acar(uint64_t opcode, uint64_t acar, uint64_t w)
{
    return i4_acar_compute((enum i4_opcode)opcode, acar, w);
}

/* i4_acar_compute. */
static i4_ref change_acar(const struct block *c, enum i4_opcode opcode, i4_ref acar, i4_ref w)
{
    struct i4_builder *b = c->b;
    const bool left = opcode == I4_OP_CSHL || opcode == I4_OP_CROTL;
    switch (opcode) {
    case I4_OP_LIT:
    case I4_OP_LDL:
        return w;
    case I4_OP_CLC:
        return constant(c, 0);
    case I4_OP_SLIT:
    case I4_OP_SLIM:
        return with_field(c, acar, opcode == I4_OP_SLIM ? I4_LIMIT_SHIFT : 0, w);
    case I4_OP_ALIT:
    case I4_OP_CADD:
    case I4_OP_CSUB:
        return add_to_index(c, acar, opcode == I4_OP_CSUB ? I4_U_SUB : I4_U_ADD, w);
    case I4_OP_INCRXC:
        return step_acar(c, acar);
    case I4_OP_COMPC:
        return with(c, I4_U_XOR, acar, UINT64_MAX);
    case I4_OP_CAND:
    case I4_OP_COR:
    case I4_OP_CEXOR:
        return i4_uop_word(b,
                           opcode == I4_OP_CAND  ? I4_U_AND
                           : opcode == I4_OP_COR ? I4_U_OR
                                                 : I4_U_XOR,
                           acar, w);
    case I4_OP_CSHL:
    case I4_OP_CSHR:
        return i4_uop_select(b, (struct i4_uop_test){w, I4_IF_BELOW, constant(c, 64)},
                             i4_uop_word(b, left ? I4_U_SHL : I4_U_SHR, acar, w), constant(c, 0));
    case I4_OP_CROTL:
    case I4_OP_CROTR: {
        const i4_ref rest = i4_uop_word(b, I4_U_SUB, constant(c, 0), w);
        const i4_ref up = i4_uop_word(b, I4_U_SHL, acar, left ? w : rest);
        return i4_uop_word(b, I4_U_OR, up, i4_uop_word(b, I4_U_SHR, acar, left ? rest : w));
    }
    default:
        return I4_LOWER_CALL(&c->l, compute_acar, constant(c, opcode), acar, w);
    }
}

static void change_word(struct block *c, const struct i4_op *op)
{
    const i4_ref w = read_word(c, op->from);
    if (c->place) {
        write_word(c, &op->z, read_buffer(c, c->place));
        c->stores[c->store_count++] = (struct buffer_store){c->place, w};
        c->place = 0;
        return;
    }
    const i4_ref old = read_word(c, op->to);
    const i4_ref start = op->y ? read_word(c, op->to + (ptrdiff_t)op->y) : old;
    write_word(c, &op->z, old);
    write_word(c, op->to, change_acar(c, op->code, start, w));
}

static I4_JIT_ABI uint64_t wrap_move(int64_t count, uint64_t length)
{
    return i4_wrap_move(count, (uint32_t)length);
}

static I4_JIT_ABI uint64_t to_float(int64_t integer)
{
    return i4_float_word((double)integer);
}

static i4_ref wrap(const struct block *c, i4_ref count, uint32_t length)
{
    return length & (length - 1) ? I4_LOWER_CALL(&c->l, wrap_move, count, constant(c, length))
                                 : with(c, I4_U_AND, count, length - 1);
}

/* A pattern that is new, or that does not exist, is left to the interpreter. */
static void find_plan(struct block *c, const struct i4_op *op, enum i4_opcode opcode, i4_ref k)
{
    const struct i4_config *config = &c->l.machine->config;
    const size_t first = i4_pattern_number(config, (struct i4_pattern){opcode, 0});
    if (opcode == I4_OP_CUBE) {
        fail_if(c, k, I4_IF_NOT_BELOW, I4_CUBE_DIMENSIONS);
    } else if (opcode == I4_OP_RTL) {
        k = wrap(c, k, config->pes);
    } else {
        k = wrap(c, k, config->pes / config->width);
        k = i4_lower_element(&c->l, wrap(c, read_word(c, &op->y), config->width), k, config->width);
    }
    const i4_ref known =
        i4_lower_element(&c->l, i4_lower_address(&c->l, &c->l.fast->plans.known[first]), k,
                         sizeof(struct i4_known_pattern));
    const i4_ref steps =
        i4_uop_access(c->b, I4_U_LOAD, 4, known, offsetof(struct i4_known_pattern, steps), 0);
    fail_if(c, steps, I4_IF_EQUAL, 0);
    write_word(
        c, op->to,
        i4_uop_access(c->b, I4_U_LOAD, 4, known, offsetof(struct i4_known_pattern, plan), 0));
    write_word(c, &op->z, with(c, I4_U_SUB, with(c, I4_U_AND, steps, UINT32_MAX), 1));
}

static void find(struct block *c, const struct i4_op *op)
{
    const struct i4_config *config = &c->l.machine->config;
    i4_ref word = with(c, I4_U_ADD, field_of(c, read_word(c, op->from), 0), op->x);
    switch (op->code) {
    case I4_DO_FIND_SHIFT:
    case I4_DO_FIND_CUBE:
    case I4_DO_FIND_GRID:
        find_plan(c, op,
                  op->code == I4_DO_FIND_SHIFT  ? I4_OP_RTL
                  : op->code == I4_DO_FIND_CUBE ? I4_OP_CUBE
                                                : I4_OP_GRID,
                  word);
        return;
    case I4_DO_FIND_PLACE:
        fail_if(c, word, I4_IF_NOT_BELOW, I4_BUFFER_WORDS);
        c->place = word;
        return;
    case I4_DO_FIND_WORD:
        fail_if(c, word, I4_IF_NOT_BELOW, I4_BUFFER_WORDS);
        word = read_buffer(c, word);
        break;
    case I4_DO_FIND_FLOAT:
        word = I4_LOWER_CALL(&c->l, to_float, word);
        break;
    case I4_DO_FIND_ROW:
        word = with(c, I4_U_AND, word, I4_ADDRESS_SPACE - 1);
        fail_if(c, word, I4_IF_NOT_BELOW, config->memory);
        word = with(c, I4_U_ADD, word, I4_LINE_ROWS);
        break;
    case I4_DO_FIND_PE:
        fail_if(c, word, I4_IF_NOT_BELOW, config->pes);
        break;
    default:
        I4_ASSERT(op->code == I4_DO_FIND_INTEGER);
    }
    write_word(c, op->to, word);
}

static i4_ref mask_depth(const struct block *c)
{
    return c->mask_depth ? c->mask_depth : load(c, &c->l.fast->mask_depth, sizeof(uint64_t));
}

static void lower_prologue_op(struct block *c, const struct i4_op *op)
{
    if (op->code < I4_OPCODES) {
        change_word(c, op);
    } else if (op->code == I4_DO_CHECK_DIVISOR) {
        fail_if(c, read_word(c, &op->x), I4_IF_EQUAL, 0);
    } else if (op->code == I4_DO_CHECK_CALLS) {
        fail_if(c, load(c, &c->l.machine->control.call_depth, 4), I4_IF_EQUAL, op->x);
    } else if (op->code == I4_DO_CHECK_DEPTH) {
        const i4_ref depth = mask_depth(c);
        fail_if(c, with(c, I4_U_SUB, depth, op->x), I4_IF_NOT_BELOW, op->y + 1);
        c->mask_depth = op->nesting ? with(c, I4_U_ADD, depth, (uint64_t)op->nesting) : 0;
    } else {
        find(c, op);
    }
}

/* ---- The tail ---- */

static i4_ref larger(const struct block *c, i4_ref x, i4_ref y)
{
    return i4_uop_select(c->b, (struct i4_uop_test){x, I4_IF_LESS, y}, y, x);
}

/* A span with no array instruction has a floor below zero. `route` is the cost of one after it. */
static void pass_time(const struct block *c, struct i4_span span, i4_ref route, bool waits)
{
    const struct i4_counters *counters = &c->l.machine->counters;
    i4_ref tc = load(c, &counters->tc, sizeof(uint64_t));
    i4_ref ta = load(c, &counters->ta, sizeof(uint64_t));
    if (span.floor >= 0) {
        ta = larger(c, with(c, I4_U_ADD, ta, (uint64_t)span.array),
                    with(c, I4_U_ADD, tc, (uint64_t)span.floor));
        ta = i4_uop_word(c->b, I4_U_ADD, ta, route);
    }
    tc = with(c, I4_U_ADD, tc, (uint64_t)span.control);
    if (waits)
        tc = with(c, I4_U_ADD, larger(c, tc, ta), (uint64_t)c->block->wait);
    store(c, &counters->tc, sizeof(uint64_t), tc);
    if (span.floor >= 0)
        store(c, &counters->ta, sizeof(uint64_t), ta);
}

static void add_to(const struct block *c, const uint64_t *counter, i4_ref amount)
{
    i4_uop_access(c->b, I4_U_ADD_TO, sizeof *counter, i4_lower_address(&c->l, counter), 0, amount);
}

static void delay(const struct block *c, const struct i4_op *op)
{
    const i4_ref steps = read_word(c, op->from);
    pass_time(c, (struct i4_span){(int64_t)op->x, (int64_t)op->y, (int64_t)op->z},
              with(c, I4_U_MUL, steps, c->l.machine->config.costs[I4_CLASS_HOP]), false);
    add_to(c, &c->l.fast->route_steps, steps);
}

static void jump(const struct block *c, uint32_t label)
{
    if (label != c->exits->next[0] || !c->exits->falls_through)
        i4_uop_add(c->b, (struct i4_uop){I4_U_JUMP, .imm = label});
}

static I4_JIT_ABI uint64_t test_floats(uint64_t opcode, uint64_t acar, uint64_t w)
{
    return i4_acar_test((enum i4_opcode)opcode, acar, w);
}

/* i4_acar_test. */
static struct i4_uop_test test_acar(const struct block *c, enum i4_opcode opcode, i4_ref acar,
                                    i4_ref w)
{
    static const uint8_t conditions[I4_OPCODES] = {
        [I4_OP_GRTRT] = I4_IF_GREATER, [I4_OP_TXGTM] = I4_IF_GREATER, [I4_OP_WGRTT] = I4_IF_GREATER,
        [I4_OP_LESST] = I4_IF_LESS,    [I4_OP_TXLTM] = I4_IF_LESS,    [I4_OP_WLEST] = I4_IF_LESS,
    };
    const enum i4_operand_type takes = i4_opcodes[opcode].takes;
    if (takes == I4_TAKES_FLOAT)
        return (struct i4_uop_test){I4_LOWER_CALL(&c->l, test_floats, constant(c, opcode), acar, w),
                                    I4_IF_NOT_EQUAL, constant(c, 0)};
    if (opcode == I4_OP_ZERT || opcode == I4_OP_ONEST)
        return (struct i4_uop_test){acar, I4_IF_EQUAL,
                                    constant(c, opcode == I4_OP_ZERT ? 0 : UINT64_MAX)};
    if (takes == I4_TAKES_INT)
        return (struct i4_uop_test){acar, conditions[opcode], w};
    return (struct i4_uop_test){field_of(c, acar, 0), conditions[opcode],
                                i4_opcode_is_loop_branch(opcode) ? field_of(c, acar, I4_LIMIT_SHIFT)
                                : takes == I4_TAKES_INDEX        ? field_of(c, w, 0)
                                                                 : constant(c, 0)};
}

static void branch_on_acar(struct block *c, const struct i4_op *op)
{
    const i4_ref acar = read_word(c, op->to);
    struct i4_uop_test test = test_acar(c, op->code & ~1U, acar, read_word(c, op->from));
    test.condition ^= op->code & 1U;
    if (i4_opcode_is_loop_branch(op->code))
        write_word(c, op->to, step_acar(c, acar));
    commit(c);
    i4_uop_branch(c->b, I4_U_EXIT, test, c->exits->next[1]);
}

static i4_ref take_found(const struct block *c)
{
    const i4_ref found = i4_lower_load(&c->l, I4_WORKER_FIELD(&c->l, found));
    i4_lower_store(&c->l, I4_WORKER_FIELD(&c->l, found), constant(c, 0));
    return found;
}

static I4_JIT_ABI uint64_t answer_query(struct i4_worker *worker, const struct i4_op *op)
{
    return i4_interpret_query(worker, op);
}

/* The usual questions to one tile are inline. The interpreter answers the rest, through memory. */
static void query(struct block *c, const struct i4_op *op)
{
    const bool branches = i4_opcode_writes(op->code, I4_STATE_PC);
    if (op->code == I4_OP_ASSERT)
        return;
    if (i4_is_one_tile(c->l.fast) && (branches || op->code == I4_OP_COUNT)) {
        struct i4_tile t = i4_tile_begin(&c->l, constant(c, 0), 0);
        const i4_ref pes = i4_uop_word(c->b, I4_U_AND, i4_tile_condition(&t, op), t.present);
        if (branches)
            exit_if(c, pes, op->code == I4_OP_ANY ? I4_IF_NOT_EQUAL : I4_IF_EQUAL, constant(c, 0),
                    c->exits->next[1]);
        else
            write_word(c, op->to, with(c, I4_U_POPCOUNT, pes, 0));
        return;
    }
    if (op->code == I4_OP_PUT)
        store(c, op->to, sizeof(uint64_t), read_word(c, op->to));
    const i4_ref taken = I4_LOWER_CALL(&c->l, answer_query, i4_uop_pinned(c->b, I4_WORKER),
                                       i4_lower_op_address(&c->l, op));
    if (branches)
        exit_if(c, taken, I4_IF_NOT_EQUAL, constant(c, 0), c->exits->next[1]);
    else
        write_word(c, op->to, load(c, op->to, sizeof(uint64_t)));
}

static void call(const struct block *c)
{
    const struct i4_control *control = &c->l.machine->control;
    const i4_ref depth = load(c, &control->call_depth, 4);
    i4_uop_access(c->b, I4_U_STORE, 4,
                  i4_lower_element(&c->l, i4_lower_address(&c->l, control->calls), depth, 4), 0,
                  constant(c, c->block->next[0]->pc));
    store(c, &control->call_depth, 4, with(c, I4_U_ADD, depth, 1));
}

static I4_JIT_ABI const void *find_return(struct i4_worker *worker, uint64_t context)
{
    worker->block = i4_block_return(worker->fast, (unsigned)context);
    return worker->block ? worker->block->code : NULL;
}

static void return_from_call(const struct block *c, const struct i4_op *op)
{
    const i4_ref code =
        I4_LOWER_CALL(&c->l, find_return, i4_uop_pinned(c->b, I4_WORKER), constant(c, op->x));
    exit_if(c, code, I4_IF_EQUAL, constant(c, 0), c->exits->leave);
    i4_uop_add(c->b, (struct i4_uop){I4_U_JUMP_TO, .args = {code}});
}

static void end_block(struct block *c, const struct i4_op *op)
{
    const bool is_instruction = op->code < I4_OPCODES;
    const bool waits = is_instruction && i4_opcodes[op->code].cost == I4_CLASS_WAIT;
    add_to(c, &c->block->runs, constant(c, 1));
    pass_time(c, c->block->span, constant(c, 0), waits);
    if (!is_instruction) {
        I4_ASSERT(op->code == I4_DO_CHECK_CAP);
        i4_lower_store(&c->l, I4_WORKER_FIELD(&c->l, block),
                       constant(c, (uintptr_t)c->block->next[0]));
        exit_if(c, load(c, &c->l.fast->near_cap, 1), I4_IF_NOT_EQUAL, constant(c, 0),
                c->exits->leave);
    } else if (waits) {
        query(c, op);
        commit(c);
    } else if (i4_opcode_is_acar_branch(op->code)) {
        branch_on_acar(c, op);
    } else if (op->code == I4_OP_CALL) {
        call(c);
    } else if (op->code == I4_OP_RET) {
        return_from_call(c, op);
        return;
    }
    jump(c, c->exits->next[op->code == I4_OP_JUMP || op->code == I4_OP_CALL]);
}

/* ---- The block ---- */

static I4_JIT_ABI void enqueue(struct i4_worker *worker, const struct i4_op *op)
{
    i4_queue_add(worker->fast, op + 1, (size_t)op->x);
}

static I4_JIT_ABI void flush_queue(struct i4_worker *worker)
{
    i4_queue_flush(worker->fast);
}

/* Lowers one op after the prologue, or a run of array ops, and gives the next. */
static const struct i4_op *lower_next(struct block *c, const struct i4_op *op)
{
    const struct i4_op *end = op + 1;
    int64_t nesting = 0;
    switch (op->code) {
    case I4_DO_CHECK_PROBES:
        fail_if(c, take_found(c), I4_IF_NOT_EQUAL, 0);
        return end;
    case I4_DO_SWEEP:
        i4_lower_store(&c->l, I4_WORKER_FIELD(&c->l, tile), constant(c, 0));
        i4_lower_sweep(&c->l, end, (size_t)op->x - 1, with(c, I4_U_ADD, mask_depth(c), op->y),
                       constant(c, c->l.machine->mask_words));
        return end + op->x;
    case I4_DO_ENQUEUE:
        for (size_t i = 0; i < op->x; i++)
            store_fields(&c->l, end + i);
        I4_LOWER_CALL(&c->l, enqueue, i4_uop_pinned(c->b, I4_WORKER), constant(c, (uintptr_t)op));
        return end + op->x;
    case I4_DO_FLUSH:
        I4_LOWER_CALL(&c->l, flush_queue, i4_uop_pinned(c->b, I4_WORKER));
        return end;
    case I4_DO_DELAY:
        delay(c, op);
        return end;
    default:
        I4_ASSERT(op->run);
        for (end = op; end->run; end++)
            nesting += end->nesting;
        i4_lower_tile(&c->l, op, (size_t)(end - op),
                      with(c, I4_U_SUB, mask_depth(c), (uint64_t)nesting));
        return end;
    }
}

static void lower_ops(struct block *c)
{
    const struct i4_block *block = c->block;
    const struct i4_op *last = block->ops + block->length - 1;
    const struct i4_op *checked = block->ops + block->prologue;
    for (const struct i4_op *op = checked; op != last; op++)
        checked = op->code == I4_DO_CHECK_PROBES ? op + 1 : checked;
    const i4_ref fuel = i4_lower_load(&c->l, I4_WORKER_FIELD(&c->l, fuel));
    exit_if(c, fuel, I4_IF_BELOW, load(c, &block->step_cost, sizeof(uint64_t)), c->exits->no_fuel);
    c->fuel = with(c, I4_U_SUB, fuel, block->steps);
    const struct i4_op *op = block->ops;
    while (op != block->ops + block->prologue)
        lower_prologue_op(c, op++);
    while (op != checked)
        op = lower_next(c, op);
    commit(c);
    while (op != last)
        op = lower_next(c, op);
    end_block(c, last);
}

void i4_lower_block(struct i4_builder *b, const struct i4_fast *fast, const struct i4_block *block,
                    const struct i4_block_exits *exits)
{
    struct block c = {
        .l = {b, fast, fast->machine, block->ops, calloc(block->length, sizeof *c.l.fields), 0},
        .b = b,
        .block = block,
        .exits = exits,
        .stores = calloc(block->length, sizeof *c.stores),
    };
    if (c.l.fields && c.stores)
        lower_ops(&c);
    else
        b->code.failed = true;
    free(c.l.fields);
    free(c.stores);
}
