/* The control unit's own instructions. */
#include "machine/control.h"

#include "machine/plain.h"

bool i4_plain_call(struct i4_machine *machine, uint32_t label, uint32_t *next)
{
    struct i4_control *control = &machine->control;
    if (control->call_depth == I4_CALL_DEPTH)
        return i4_machine_fault(machine, I4_FAULT_STACK, I4_NO_PE,
                                "the call stack is full at %d; is a RET missing?", I4_CALL_DEPTH);
    control->calls[control->call_depth++] = *next;
    *next = label;
    return true;
}

static bool exchange(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    uint64_t *acar = &machine->control.acars[instruction->unit];
    uint64_t *place = i4_plain_place(machine, instruction->operands);
    if (!place)
        return false;
    const uint64_t old = *place;
    *place = *acar;
    if (instruction->opcode == I4_OP_EXCHL)
        *acar = old;
    return true;
}

static bool use_acar(struct i4_machine *machine, const struct i4_instruction *instruction,
                     uint32_t *next)
{
    const enum i4_opcode opcode = instruction->opcode;
    const bool has_word = i4_operand_is_scalar(instruction->operands);
    uint64_t *acar = &machine->control.acars[instruction->unit];
    uint64_t w = 0;
    if (has_word && !i4_plain_scalar(machine, instruction, &w))
        return false;
    if (!i4_opcode_is_acar_branch(opcode))
        *acar = i4_acar_compute(opcode, *acar, w);
    else if (i4_acar_branches(opcode, *acar, w))
        *next = (uint32_t)instruction->operands[has_word].value;
    if (i4_opcode_is_loop_branch(opcode))
        *acar = i4_acar_step(*acar);
    return true;
}

bool i4_plain_control(struct i4_machine *machine, const struct i4_instruction *instruction,
                      uint32_t *next)
{
    struct i4_control *control = &machine->control;
    const uint32_t label = (uint32_t)instruction->operands->value;
    switch (instruction->opcode) {
    case I4_OP_JUMP:
    case I4_OP_SKIP:
        *next = label;
        return true;
    case I4_OP_CALL:
        return i4_plain_call(machine, label, next);
    case I4_OP_RET:
        if (control->call_depth == 0)
            return i4_machine_fault(machine, I4_FAULT_STACK, I4_NO_PE,
                                    "RET has no CALL to return to; is a HALT missing above it?");
        *next = control->calls[--control->call_depth];
        return true;
    case I4_OP_NOP:
        return true;
    case I4_OP_HALT:
        control->status = I4_HALTED;
        *next = control->pc;
        return true;
    case I4_OP_TRAPON:
    case I4_OP_TRAPOFF:
        control->traps_on = instruction->opcode == I4_OP_TRAPON;
        control->trap_label = label;
        return true;
    case I4_OP_STL:
    case I4_OP_EXCHL:
        return exchange(machine, instruction);
    case I4_OP_PRINT:
    case I4_OP_IPRINT:
        return i4_plain_print(machine, instruction);
    default:
        return use_acar(machine, instruction, next);
    }
}
