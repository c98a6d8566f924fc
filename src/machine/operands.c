/* The values of operands, for the plain engine. */
#include <inttypes.h>

#include "machine/plain.h"

uint64_t *i4_plain_place(struct i4_machine *machine, const struct i4_operand *operand)
{
    if (operand->kind == I4_OPERAND_ACAR)
        return &machine->control.acars[operand->value];
    const int64_t word = i4_machine_count(machine, operand);
    if (word >= 0 && word < I4_BUFFER_WORDS)
        return &machine->control.buffer[word];
    i4_machine_fault(machine, I4_FAULT_ADDRESS, I4_NO_PE,
                     "the index leads to D%" PRId64 ", but the buffer runs from D0 to D63", word);
    return NULL;
}

bool i4_plain_scalar(struct i4_machine *machine, const struct i4_instruction *instruction,
                     uint64_t *word)
{
    const struct i4_operand *operand = instruction->operands;
    if (operand->kind == I4_OPERAND_ACAR || operand->kind == I4_OPERAND_BUFFER) {
        const uint64_t *place = i4_plain_place(machine, operand);
        *word = place ? *place : 0;
        return place != NULL;
    }
    const int64_t literal = i4_machine_count(machine, operand);
    const bool converts = operand->kind == I4_OPERAND_INTEGER &&
                          i4_opcodes[instruction->opcode].takes == I4_TAKES_FLOAT;
    *word = converts ? i4_float_word((double)literal) : (uint64_t)literal;
    return true;
}

bool i4_plain_check_addresses(struct i4_machine *machine, const struct i4_operand *operand)
{
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        const uint32_t row = i4_machine_address(machine, operand, pe);
        if (row >= machine->config.memory && i4_machine_is_enabled(machine, pe))
            return i4_machine_fault(machine, I4_FAULT_ADDRESS, pe,
                                    "PE %" PRIu32 " addresses row %" PRIu32
                                    ", but its memory ends at row %" PRIu32,
                                    pe, row, machine->config.memory - 1);
    }
    return true;
}

static uint64_t value_in(const struct i4_machine *machine, const struct i4_operand *operand,
                         uint32_t pe, uint64_t broadcast)
{
    if (i4_operand_is_memory(operand)) {
        const uint32_t row = i4_machine_address(machine, operand, pe);
        return row < machine->config.memory ? i4_machine_row(machine, row)[pe] : 0;
    }
    if (operand->kind == I4_OPERAND_REGISTER)
        return machine->registers[operand->value][pe];
    return operand->kind == I4_OPERAND_PE ? pe : broadcast;
}

bool i4_plain_fetch(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    const struct i4_operand *operand = instruction->operands;
    uint64_t broadcast = 0;
    if (i4_operand_is_memory(operand) && !i4_plain_check_addresses(machine, operand))
        return false;
    if (i4_operand_is_scalar(operand) && !i4_plain_scalar(machine, instruction, &broadcast))
        return false;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++)
        machine->scratch[pe] = value_in(machine, operand, pe, broadcast);
    return true;
}

bool i4_plain_condition(const struct i4_machine *machine, const struct i4_operand *operand,
                        size_t pe)
{
    const struct i4_condition condition = i4_condition_unpack(operand->value);
    const bool first = i4_mask_get(machine->modes[condition.bits[0]], pe) != condition.negated[0];
    const bool second = i4_mask_get(machine->modes[condition.bits[1]], pe) != condition.negated[1];
    return condition.either ? first || second : first && second;
}
