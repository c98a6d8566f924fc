/* The work instructions, one PE at a time. All checks come before the first write, since a fault
 * must change nothing. */
#include <inttypes.h>

#include "machine/arithmetic.h"
#include "machine/plain.h"

static bool store(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    const uint64_t *source = machine->registers[i4_opcode_source(instruction->opcode)];
    if (!i4_plain_check_addresses(machine, instruction->operands))
        return false;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        if (!i4_machine_is_enabled(machine, pe))
            continue;
        const uint32_t row = i4_machine_address(machine, instruction->operands, pe);
        i4_machine_row(machine, row)[pe] = source[pe];
        i4_machine_touch_row(machine, row, I4_ROW_WRITTEN);
    }
    return true;
}

static bool broadcast(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    const int64_t sender = i4_machine_count(machine, &instruction->operands[1]);
    if (sender < 0 || sender >= machine->config.pes)
        return i4_machine_fault(machine, I4_FAULT_ROUTE, I4_NO_PE,
                                "there is no PE %" PRId64
                                " to broadcast from; the last is %" PRIu32,
                                sender, machine->config.pes - 1);
    if (!i4_plain_fetch(machine, instruction))
        return false;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++)
        if (i4_machine_is_enabled(machine, pe))
            machine->registers[I4_RGA][pe] = machine->scratch[sender];
    return true;
}

static bool check_divisors(struct i4_machine *machine)
{
    for (uint32_t pe = 0; pe < machine->config.pes; pe++)
        if (machine->scratch[pe] == 0 && i4_machine_is_enabled(machine, pe))
            return i4_machine_fault(machine, I4_FAULT_DIVIDE, pe, "PE %" PRIu32 " divides by zero",
                                    pe);
    return true;
}

static bool traps(const struct i4_machine *machine, enum i4_opcode opcode, uint32_t pe)
{
    const uint64_t a = machine->registers[I4_RGA][pe];
    const uint64_t x = machine->scratch[pe];
    return i4_machine_is_enabled(machine, pe) && isfinite(i4_word_float(a)) &&
           isfinite(i4_word_float(x)) && !isfinite(i4_word_float(i4_pe_compute(opcode, a, x)));
}

static bool take_any_trap(struct i4_machine *machine, enum i4_opcode opcode, uint32_t *next)
{
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        if (!traps(machine, opcode, pe))
            continue;
        if (machine->control.traps_on && !i4_plain_call(machine, machine->control.trap_label, next))
            return false;
        machine->control.traps_on = false;
        i4_mask_set(machine->modes[I4_F], pe, true);
    }
    return true;
}

/* Tests set their bit in disabled PEs too. */
static void execute_in(struct i4_machine *machine, enum i4_opcode opcode, uint32_t pe, uint64_t x)
{
    uint64_t *const *registers = machine->registers;
    const bool enabled = i4_machine_is_enabled(machine, pe);
    const uint64_t a = registers[I4_RGA][pe];
    const uint64_t rgx = registers[I4_RGX][pe];
    const enum i4_register target = i4_opcode_target(opcode);
    if (i4_opcode_is_test(opcode)) {
        i4_mask_set(machine->modes[i4_opcode_target_bit(opcode)], pe,
                    i4_pe_test(i4_opcode_test_into_i(opcode), a, rgx, x));
    } else if (opcode == I4_OP_SWAP) {
        registers[I4_RGA][pe] = enabled ? registers[I4_RGB][pe] : a;
        registers[I4_RGB][pe] = a;
    } else if (!enabled && i4_register_is_masked(target)) {
        return;
    } else if (target == I4_RGX) {
        const uint64_t value = opcode == I4_OP_LDX ? x : opcode == I4_OP_XI ? rgx + x : rgx - x;
        registers[I4_RGX][pe] = value & I4_RGX_MASK;
    } else {
        registers[target][pe] = i4_pe_compute(opcode, a, x);
    }
}

bool i4_plain_work(struct i4_machine *machine, const struct i4_instruction *instruction,
                   uint32_t *next)
{
    const enum i4_opcode opcode = instruction->opcode;
    if (i4_opcode_is_store(opcode))
        return store(machine, instruction);
    if (opcode == I4_OP_BCAST)
        return broadcast(machine, instruction);
    if (!i4_plain_fetch(machine, instruction))
        return false;
    if ((i4_opcodes[opcode].raises & I4_RAISES_DIVIDE) && !check_divisors(machine))
        return false;
    const bool may_trap = machine->control.traps_on && i4_opcode_may_trap(opcode);
    if (may_trap && !take_any_trap(machine, opcode, next))
        return false;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++)
        execute_in(machine, opcode, pe, machine->scratch[pe]);
    return true;
}
