/* Where the vectors of a line are. RGA and the buffer are always in the host's registers, and the
 * registers left over go to the lines that gain most. A line may so be held in part. */
#include "engine/jit/compiler.h"

enum { VECTOR_BYTES = LANES * sizeof(uint64_t), SHORT_REACH = 120 * VECTOR_BYTES };

static bool is_local(uint64_t line)
{
    return (int64_t)line < 0;
}

/* Its place in `uses` and `held`, or HOLDABLE for a row. */
static size_t slot_of(uint64_t line)
{
    return is_local(line) ? I4_LINE_ROWS + ~line : line < I4_LINE_ROWS ? line : HOLDABLE;
}

static void add_use(struct compiler *c, uint64_t line, int64_t gain)
{
    if (slot_of(line) != HOLDABLE)
        c->uses[slot_of(line)] += gain;
}

/* A store takes twice the time of a load, and some ops make a held line pay for one. */
void i4_native_count_uses(struct compiler *c, const struct i4_op *ops, size_t count, uint64_t runs)
{
    const int64_t load = (int64_t)runs;
    for (const struct i4_op *op = ops; op != ops + count; op++) {
        const bool needs_memory = op->access == I4_FROM_ROUTE
                                      ? !i4_native_routes_in_registers(c, op)
                                      : op->traits & (I4_READS_FAR | I4_SCATTERS);
        if ((op->traits & I4_READS_LINE) && !(op->traits & I4_X_VARIES))
            add_use(c, op->x, needs_memory ? -2 * load : load);
        if ((op->traits & I4_WRITES_LINE) && !(op->traits & I4_Y_VARIES))
            add_use(c, op->y, 2 * load);
    }
}

void i4_native_hold(struct compiler *c)
{
    const size_t buffer = slot_of(I4_LINE_BUFFER);
    memset(c->held, 0, sizeof c->held);
    c->held[buffer].first = FIRST_STAGED;
    c->held[buffer].count = VECTORS;
    c->uses[buffer] = 0;
    for (size_t next = FIRST_HELD; next < VECTOR_REGISTERS; next += c->vectors) {
        size_t best = buffer;
        for (size_t slot = i4_is_one_tile(c->fast) ? I4_RGB : buffer; slot < HOLDABLE; slot++)
            best = c->uses[slot] > c->uses[best] ? slot : best;
        if (best == buffer)
            break;
        c->held[best].first = (uint8_t)next;
        c->held[best].count = (uint8_t)I4_MIN(c->vectors, VECTOR_REGISTERS - next);
        c->uses[best] = 0;
    }
    memset(c->uses, 0, sizeof c->uses);
}

struct vectors i4_native_registers(unsigned first)
{
    struct vectors vectors;
    for (unsigned i = 0; i < VECTORS; i++)
        vectors.at[i] = reg(first + i);
    return vectors;
}

struct vectors i4_native_repeated(unsigned vector)
{
    struct vectors vectors;
    for (unsigned i = 0; i < VECTORS; i++)
        vectors.at[i] = reg(vector);
    return vectors;
}

struct vectors i4_native_words(struct place first)
{
    struct vectors vectors;
    for (size_t i = 0; i < VECTORS; i++)
        vectors.at[i] = past(first, i * VECTOR_BYTES);
    return vectors;
}

/* Eight short offsets from a pointer make less code than eight long ones. */
static struct place home(struct compiler *c, uint64_t line, unsigned pointer)
{
    if (is_local(line))
        return past(WORKER_FIELD(locals), ~line * I4_TILE * sizeof(uint64_t));
    const uint64_t offset = line * c->machine->stride * sizeof(uint64_t);
    if (offset <= SHORT_REACH)
        return at(BASE, (int64_t)offset);
    i4_native_set(c, pointer, offset);
    op2(c, X_ADD, pointer, reg(BASE));
    return at(pointer, 0);
}

static bool varies(const struct i4_op *op, const uint64_t *line)
{
    return op->traits & (line == &op->x ? I4_X_VARIES : I4_Y_VARIES);
}

static struct place varying_row(struct compiler *c, const uint64_t *line, unsigned pointer)
{
    PUT(c, X_IMUL_IMM, .reg = pointer, .rm = field(c, line),
        .immediate = (int64_t)(c->machine->stride * sizeof(uint64_t)));
    op2(c, X_ADD, pointer, reg(BASE));
    return at(pointer, 0);
}

static struct vectors held_over(const struct compiler *c, uint64_t line, struct place first)
{
    struct vectors vectors = i4_native_words(first);
    const size_t slot = slot_of(line);
    for (unsigned i = 0; slot != HOLDABLE && i < c->held[slot].count; i++)
        vectors.at[i] = reg(c->held[slot].first + i);
    return vectors;
}

struct vectors i4_native_line(struct compiler *c, uint64_t line, unsigned pointer)
{
    return held_over(c, line, home(c, line, pointer));
}

struct vectors i4_native_line_of(struct compiler *c, const struct i4_op *op, const uint64_t *line,
                                 unsigned pointer)
{
    return varies(op, line) ? i4_native_words(varying_row(c, line, pointer))
                            : i4_native_line(c, *line, pointer);
}

struct place i4_native_in_memory(struct compiler *c, const struct i4_op *op)
{
    if (varies(op, &op->x))
        return varying_row(c, &op->x, RSI);
    const struct place first = home(c, op->x, RSI);
    const struct vectors words = i4_native_words(first);
    const struct vectors now = held_over(c, op->x, first);
    i4_native_copy(c, &words, &now, NULL);
    return first;
}

static void move_held(struct compiler *c, bool fetches)
{
    for (uint64_t line = I4_RGA; line < I4_REGISTERS; line++) {
        const struct place first = home(c, line, RSI);
        const struct vectors words = i4_native_words(first);
        const struct vectors held =
            line == I4_RGA ? i4_native_registers(FIRST_RGA) : held_over(c, line, first);
        i4_native_copy(c, fetches ? &held : &words, fetches ? &words : &held, NULL);
    }
}

void i4_native_fetch_held(struct compiler *c)
{
    move_held(c, true);
}

void i4_native_rest_held(struct compiler *c)
{
    move_held(c, false);
}

unsigned i4_native_in_register(struct compiler *c, struct place vector)
{
    if (vector.memory)
        op2(c, V_LOAD, SPARE, vector);
    return vector.memory ? SPARE : vector.reg;
}

static bool is_same(struct place a, struct place b)
{
    return a.memory == b.memory && a.reg == b.reg && a.offset == b.offset;
}

void i4_native_copy(struct compiler *c, const struct vectors *to, const struct vectors *from,
                    const struct i4_op *op)
{
    for (size_t i = 0; i < c->vectors; i++) {
        if (is_same(to->at[i], from->at[i]))
            continue;
        const unsigned mask = op ? i4_native_mask(c, op, i) : 0;
        if (to->at[i].memory)
            PUT(c, V_STORE, .reg = i4_native_in_register(c, from->at[i]), .rm = to->at[i],
                .mask = mask);
        else
            PUT(c, V_LOAD, .reg = to->at[i].reg, .rm = from->at[i], .mask = mask);
    }
}

struct vectors i4_native_stage(struct compiler *c, unsigned opcode, const struct vectors *a,
                               const struct vectors *x)
{
    for (unsigned i = 0; i < c->vectors; i++)
        op3(c, opcode, FIRST_STAGED + i, i4_native_in_register(c, a->at[i]), x->at[i]);
    return i4_native_registers(FIRST_STAGED);
}

struct vectors i4_native_stage_with(struct compiler *c, unsigned opcode, const struct vectors *a,
                                    uint64_t word)
{
    const struct vectors words = i4_native_repeated(SPARE);
    i4_native_splat(c, SPARE, word);
    return i4_native_stage(c, opcode, &words, a);
}
