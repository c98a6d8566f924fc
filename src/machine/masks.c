/* The mask instructions, one PE at a time. */
#include "machine/plain.h"

/* The bit that the instruction gives one PE. `pushed` is the top of the mask stack. */
static bool new_bit(const struct i4_machine *machine, const struct i4_instruction *instruction,
                    const uint64_t *pushed, uint32_t pe)
{
    const struct i4_operand *operands = instruction->operands;
    const struct i4_address_mask mask = i4_address_mask_unpack(operands->value);
    switch (instruction->opcode) {
    case I4_OP_ENABLE:
        return operands->kind == I4_OPERAND_NONE || (pe >= i4_machine_count(machine, operands) &&
                                                     pe <= i4_machine_count(machine, operands + 1));
    case I4_OP_MASK:
        return ((pe & mask.care) == mask.wanted) != mask.inverted;
    case I4_OP_WHERE:
        return i4_machine_is_enabled(machine, pe) && i4_plain_condition(machine, operands, pe);
    case I4_OP_ELSEWHERE:
        return i4_mask_get(pushed, pe) && !i4_machine_is_enabled(machine, pe);
    case I4_OP_ENDWHERE:
        return i4_mask_get(pushed, pe);
    default:
        if (operands->kind == I4_OPERAND_ACAR)
            return machine->control.acars[operands->value] >> (63 - pe % 64) & 1;
        return i4_plain_condition(machine, operands, pe);
    }
}

bool i4_plain_mask(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    const enum i4_opcode opcode = instruction->opcode;
    const size_t size = machine->mask_words * sizeof(uint64_t);
    uint32_t *depth = &machine->control.mask_depth;
    if (opcode == I4_OP_WHERE && *depth == I4_MASK_DEPTH)
        return i4_machine_fault(machine, I4_FAULT_STACK, I4_NO_PE,
                                "the mask stack is full at %d; is an ENDWHERE missing in a loop?",
                                I4_MASK_DEPTH);
    if ((opcode == I4_OP_ELSEWHERE || opcode == I4_OP_ENDWHERE) && *depth == 0)
        return i4_machine_fault(machine, I4_FAULT_STACK, I4_NO_PE, "%s has no WHERE to match",
                                i4_opcodes[opcode].mnemonic);
    if (opcode == I4_OP_WHERE)
        memcpy(machine->mask_stack + (*depth)++ * machine->mask_words, machine->modes[I4_E], size);
    const uint64_t *pushed = machine->mask_stack + (*depth ? *depth - 1 : 0) * machine->mask_words;
    uint64_t *target = machine->modes[i4_opcode_target_bit(opcode)];
    for (uint32_t pe = 0; pe < machine->config.pes; pe++)
        i4_mask_set(target, pe, new_bit(machine, instruction, pushed, pe));
    if (opcode == I4_OP_LDEE1)
        memcpy(machine->modes[I4_E1], target, size);
    *depth -= opcode == I4_OP_ENDWHERE;
    return true;
}
