/* The control unit's instructions that look into the array, one PE at a time. */
#include <inttypes.h>

#include "machine/plain.h"

struct mask_count {
    uint64_t count;
    int64_t first;
    uint64_t pattern;
};

static struct mask_count count_mask(const struct i4_machine *machine,
                                    const struct i4_operand *condition)
{
    struct mask_count found = {.first = -1};
    for (uint32_t pe = machine->config.pes; pe-- > 0;) {
        if (i4_plain_condition(machine, condition, pe)) {
            found.count++;
            found.first = pe;
            found.pattern |= 1ULL << (63 - pe % 64);
        }
    }
    return found;
}

static uint64_t or_of_enabled(const struct i4_machine *machine, const uint64_t *values)
{
    uint64_t word = 0;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++)
        if (i4_machine_is_enabled(machine, pe))
            word |= values[pe];
    return word;
}

static bool reach_word(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    const uint32_t row = i4_machine_address(machine, instruction->operands, 0);
    const int64_t pe = i4_machine_count(machine, &instruction->operands[1]);
    uint64_t *acar = &machine->control.acars[instruction->unit];
    if (pe < 0 || pe >= machine->config.pes)
        return i4_machine_fault(machine, I4_FAULT_ADDRESS, I4_NO_PE,
                                "there is no PE %" PRId64 "; the last is %" PRIu32, pe,
                                machine->config.pes - 1);
    if (row >= machine->config.memory)
        return i4_machine_fault(machine, I4_FAULT_ADDRESS, I4_NO_PE,
                                "there is no row %" PRIu32 "; memory ends at row %" PRIu32, row,
                                machine->config.memory - 1);
    if (instruction->opcode == I4_OP_FETCH) {
        *acar = i4_machine_row(machine, row)[pe];
    } else {
        i4_machine_row(machine, row)[pe] = *acar;
        i4_machine_touch_row(machine, row, I4_ROW_WRITTEN);
    }
    return true;
}

static bool check_assertion(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    const struct i4_operand *text = &instruction->operands[1];
    const bool has_text = text->kind == I4_OPERAND_TEXT;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++)
        if (i4_machine_is_enabled(machine, pe) &&
            !i4_plain_condition(machine, instruction->operands, pe))
            return i4_machine_fault(
                machine, I4_FAULT_ASSERT, pe, "the assertion fails in PE %" PRIu32 "%s%s", pe,
                has_text ? ": " : "", has_text ? machine->program->strings[text->value] : "");
    return true;
}

bool i4_plain_query(struct i4_machine *machine, const struct i4_instruction *instruction,
                    uint32_t *next)
{
    const struct i4_operand *operands = instruction->operands;
    uint64_t *acar = &machine->control.acars[instruction->unit];
    switch (instruction->opcode) {
    case I4_OP_SETC:
        *acar = count_mask(machine, operands).pattern;
        return true;
    case I4_OP_COUNT:
        *acar = count_mask(machine, operands).count;
        return true;
    case I4_OP_FIRST:
        *acar = (uint64_t)count_mask(machine, operands).first;
        return true;
    case I4_OP_ANY:
    case I4_OP_NONE:
        if ((count_mask(machine, operands).count > 0) == (instruction->opcode == I4_OP_ANY))
            *next = (uint32_t)operands[1].value;
        return true;
    case I4_OP_LDC:
        *acar = or_of_enabled(machine, machine->registers[operands->value]);
        return true;
    case I4_OP_ASSERT:
        return check_assertion(machine, instruction);
    default:
        return reach_word(machine, instruction);
    }
}
