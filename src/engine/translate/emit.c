/* Writing ops, and handing values to them. */
#include "engine/translate/translation.h"

struct i4_op *i4_emit(struct i4_translation *t, enum i4_block_part part, unsigned code)
{
    struct i4_op *op = &t->ops[(size_t)part * I4_PART_CAPACITY + t->counts[part]++];
    *op = i4_fast_op(t->fast, code);
    op->traits = t->context & I4_ALL_ENABLED ? I4_UNMASKED : 0;
    return op;
}

void i4_bind(struct i4_translation *t, struct i4_op *op, uint64_t *field, struct i4_value value)
{
    *field = value.constant;
    if (!value.producer)
        return;
    op->traits |= field == &op->x ? I4_X_VARIES : field == &op->y ? I4_Y_VARIES : I4_Z_VARIES;
    t->bindings[t->binding_count++] = (struct i4_op_binding){op, field, value.producer};
}

struct i4_op *i4_emit_producer(struct i4_translation *t, unsigned code, const uint64_t *from)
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
    struct i4_op *op = i4_emit_producer(
        t, code, operand->indexed ? &t->machine->control.acars[operand->acar] : &no_index);
    op->x = operand->value;
    return (struct i4_value){.producer = op};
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
        return (struct i4_value){
            .producer = i4_emit_producer(t, I4_OP_LDL, &control->acars[operand->value])};
    if (operand->kind == I4_OPERAND_BUFFER && operand->indexed)
        return i4_find(t, I4_DO_FIND_WORD, operand);
    if (operand->kind == I4_OPERAND_BUFFER)
        return (struct i4_value){
            .producer = i4_emit_producer(t, I4_OP_LDL, &control->buffer[operand->value])};
    if (!operand->indexed)
        return i4_constant(i4_literal_word(instruction));
    const bool converts = i4_opcodes[instruction->opcode].takes == I4_TAKES_FLOAT;
    return i4_find(t, converts ? I4_DO_FIND_FLOAT : I4_DO_FIND_INTEGER, operand);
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
