/* Writing ops, handing values to them, and laying the finished block out. */
#include "engine/translation.h"

struct i4_op *i4_emit(struct i4_translation *t, enum i4_part part, unsigned code)
{
    struct i4_op *op = &t->ops[(size_t)part * I4_PART_ROOM + t->counts[part]++];
    *op = i4_fast_op(t->fast, code);
    op->traits = t->context & I4_ALL_ENABLED ? I4_UNMASKED : 0;
    return op;
}

void i4_bind(struct i4_translation *t, struct i4_op *op, uint64_t *field, struct i4_value value)
{
    *field = value.constant;
    if (!value.maker)
        return;
    op->traits |= field == &op->x ? I4_X_VARIES : field == &op->y ? I4_Y_VARIES : I4_Z_VARIES;
    t->bindings[t->binding_count++] = (struct i4_binding){op, field, value.maker};
}

/* Until an op is bound to it, a maker writes to a field of its own. */
static struct i4_op *emit_maker(struct i4_translation *t, unsigned code, const uint64_t *from)
{
    struct i4_op *op = i4_emit(t, I4_PROLOGUE, code);
    op->from = from;
    op->to = &op->z;
    return op;
}

struct i4_value i4_find(struct i4_translation *t, enum i4_code code,
                        const struct i4_operand *operand)
{
    static const uint64_t no_index = 0;
    struct i4_op *op = emit_maker(
        t, code, operand->indexed ? &t->machine->control.acars[operand->acar] : &no_index);
    op->x = operand->value;
    return (struct i4_value){.maker = op};
}

struct i4_value i4_count_value(struct i4_translation *t, const struct i4_operand *operand)
{
    return operand->indexed ? i4_find(t, I4_DO_FIND_INTEGER, operand) : i4_constant(operand->value);
}

struct i4_value i4_row_value(struct i4_translation *t, const struct i4_operand *operand)
{
    return operand->indexed ? i4_find(t, I4_DO_FIND_ROW, operand)
                            : i4_constant(I4_LINE_ROWS + operand->value % I4_ADDRESS_SPACE);
}

struct i4_value i4_pe_value(struct i4_translation *t, const struct i4_operand *operand)
{
    return operand->indexed ? i4_find(t, I4_DO_FIND_PE, operand) : i4_constant(operand->value);
}

struct i4_value i4_scalar_value(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const struct i4_operand *operand = instruction->operands;
    const struct i4_control *control = &t->machine->control;
    if (operand->kind == I4_OPERAND_ACAR)
        return (struct i4_value){.maker =
                                     emit_maker(t, I4_OP_LDL, &control->acars[operand->value])};
    if (operand->kind == I4_OPERAND_BUFFER && operand->indexed)
        return i4_find(t, I4_DO_FIND_WORD, operand);
    if (operand->kind == I4_OPERAND_BUFFER)
        return (struct i4_value){.maker =
                                     emit_maker(t, I4_OP_LDL, &control->buffer[operand->value])};
    if (operand->kind != I4_OPERAND_INTEGER ||
        i4_opcodes[instruction->opcode].reads != I4_READS_FLOAT)
        return i4_count_value(t, operand);
    return operand->indexed ? i4_find(t, I4_DO_FIND_FLOAT, operand)
                            : i4_constant(i4_float_word((double)(int64_t)operand->value));
}

/* An OR becomes an AND by De Morgan's law. */
void i4_set_condition(const struct i4_translation *t, struct i4_op *op,
                      const struct i4_operand *operand)
{
    const struct i4_condition condition = i4_condition_unpack(operand->value);
    op->x = condition.bits[0] * t->machine->mask_words;
    op->y = condition.bits[1] * t->machine->mask_words;
    op->flips = (uint8_t)((condition.negated[0] ? I4_FLIP_FIRST : 0) |
                          (condition.negated[1] ? I4_FLIP_SECOND : 0));
    if (condition.either)
        op->flips ^= I4_FLIP_FIRST | I4_FLIP_SECOND | I4_FLIP_RESULT;
}

/* A maker writes straight to its first user, and any others get copies from there. */
static void connect_makers(struct i4_translation *t)
{
    for (size_t i = 0; i < t->binding_count; i++) {
        const struct i4_binding *binding = &t->bindings[i];
        struct i4_op *maker = binding->maker;
        if (binding->user->traits & I4_DEAD)
            continue;
        if (maker->to != &maker->z)
            maker = emit_maker(t, I4_OP_LDL, maker->to);
        maker->to = binding->field;
    }
}

static void join_row_finders(struct i4_translation *t)
{
    for (size_t i = t->counts[I4_PROLOGUE]; i-- > 1;)
        if (t->ops[i].code == I4_DO_FIND_ROW && t->ops[i - 1].code == I4_DO_FIND_ROW)
            t->ops[i - 1].y = t->ops[i].y + 1;
}

static size_t count_live(const struct i4_translation *t, enum i4_part part)
{
    size_t live = 0;
    for (size_t i = 0; i < t->counts[part]; i++)
        live += !(t->ops[(size_t)part * I4_PART_ROOM + i].traits & I4_DEAD);
    return live;
}

static struct i4_op *place_own_op(const struct i4_translation *t, struct i4_op *place,
                                  enum i4_code code, uint64_t x)
{
    *place = i4_fast_op(t->fast, code);
    place->x = x;
    return place + 1;
}

static struct i4_op *place_part(struct i4_translation *t, enum i4_part part, struct i4_op *place)
{
    const size_t first = (size_t)part * I4_PART_ROOM;
    if (t->fast->queue && (part == I4_PROBES || part == I4_BODY) && count_live(t, part) > 0)
        place = place_own_op(t, place, I4_DO_ENQUEUE, count_live(t, part));
    for (size_t i = first; i < first + t->counts[part]; i++) {
        if (!(t->ops[i].traits & I4_DEAD)) {
            t->moved_to[i] = place;
            *place++ = t->ops[i];
        }
    }
    if (part == I4_PROBES && t->counts[part] > 0) {
        if (t->fast->queue)
            place = place_own_op(t, place, I4_DO_FLUSH, 0);
        place = place_own_op(t, place, I4_DO_VERDICT, 0);
    }
    return place;
}

/* The new place of a field of one of the ops; NULL for any other word. */
static uint64_t *follow(const struct i4_translation *t, const uint64_t *word)
{
    const uintptr_t offset = (uintptr_t)word - (uintptr_t)t->ops;
    if (offset >= sizeof t->ops)
        return NULL;
    const size_t field = offset % sizeof(struct i4_op);
    struct i4_op *op = t->moved_to[offset / sizeof(struct i4_op)];
    return field == offsetof(struct i4_op, x)   ? &op->x
           : field == offsetof(struct i4_op, y) ? &op->y
                                                : &op->z;
}

bool i4_translation_finish(struct i4_translation *t)
{
    enum { OWN_OPS = 4 };
    struct i4_block *block = t->block;
    i4_ops_find_dead(t->ops + (size_t)I4_BODY * I4_PART_ROOM, t->counts[I4_BODY]);
    connect_makers(t);
    join_row_finders(t);
    size_t count = t->fast->queue || t->counts[I4_PROBES] ? OWN_OPS : 0;
    for (enum i4_part part = I4_PROLOGUE; part < I4_PARTS; part++)
        count += count_live(t, part);
    struct i4_op *ops = i4_arena_alloc(&t->fast->arena, count * sizeof *ops);
    if (!ops)
        return false;
    struct i4_op *end = ops;
    for (enum i4_part part = I4_PROLOGUE; part < I4_PARTS; part++)
        end = place_part(t, part, end);
    for (struct i4_op *op = ops; op != end; op++) {
        const uint64_t *from = follow(t, op->from);
        uint64_t *to = follow(t, op->to);
        op->from = from ? from : op->from;
        op->to = to ? to : op->to;
    }
    block->ops = ops;
    block->length = (uint32_t)(end - ops);
    block->prologue = (uint32_t)t->counts[I4_PROLOGUE];
    t->fast->code_bytes += count * sizeof *ops;
    return true;
}
