#include "isa/effects.h"

/* The state in which an operand's value is kept. */
static uint32_t operand_state(const struct i4_operand *operand)
{
    const struct i4_condition condition = i4_condition_unpack(operand->value);
    switch (operand->kind) {
    case I4_OPERAND_REGISTER:
        return i4_state_of_register((enum i4_register)operand->value);
    case I4_OPERAND_ACAR:
        return i4_state_of_acar((unsigned)operand->value);
    case I4_OPERAND_BUFFER:
        return I4_STATE_BUFFER;
    case I4_OPERAND_CONDITION:
        return i4_state_of_bit(condition.bits[0]) | i4_state_of_bit(condition.bits[1]);
    default:
        return i4_operand_is_memory(operand) ? I4_STATE_MEMORY : 0;
    }
}

static uint32_t index_state(const struct i4_operand *operand)
{
    return (operand->indexed ? i4_state_of_acar(operand->acar) : 0) |
           (operand->kind == I4_OPERAND_ROW_X ? I4_STATE_RGX : 0) |
           (operand->kind == I4_OPERAND_ROW_S ? I4_STATE_RGS : 0);
}

/* Replaces the members that only a row may have. */
static uint32_t resolve(const struct i4_instruction *instruction, uint32_t set)
{
    if (set & I4_STATE_OPERAND)
        set |= operand_state(instruction->operands);
    if (set & I4_STATE_OWN_ACAR)
        set |= i4_state_of_acar(instruction->unit);
    if (set & I4_STATE_ROUTED)
        set |= i4_state_of_register(instruction->unit);
    return set & (I4_STATE_OPERAND - 1);
}

uint32_t i4_instruction_reads(const struct i4_instruction *instruction)
{
    const struct i4_opcode_info *info = &i4_opcodes[instruction->opcode];
    return resolve(instruction, info->reads) | (i4_class_is_work(info->cost) ? I4_STATE_E : 0) |
           index_state(&instruction->operands[0]) | index_state(&instruction->operands[1]);
}

uint32_t i4_instruction_writes(const struct i4_instruction *instruction)
{
    return resolve(instruction, i4_opcodes[instruction->opcode].writes);
}

uint32_t i4_instruction_raises(const struct i4_instruction *instruction)
{
    const struct i4_operand *operand = instruction->operands;
    const bool has_address =
        i4_operand_is_memory(operand) || (operand->kind == I4_OPERAND_BUFFER && operand->indexed);
    return i4_opcodes[instruction->opcode].raises | (has_address ? I4_RAISES_ADDRESS : 0);
}
