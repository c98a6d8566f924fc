/* One step of the plain engine: dispatch, faults and the timing model. */
#include <stdio.h>

#include "base/unicode.h"
#include "machine/plain.h"

bool i4_machine_fault(struct i4_machine *machine, enum i4_fault_kind kind, int64_t pe,
                      const char *format, ...)
{
    char *message = machine->fault.message;
    va_list arguments;
    va_start(arguments, format);
    machine->fault = (struct i4_fault){.kind = kind, .pe = (int32_t)pe};
    if (vsnprintf(message, sizeof machine->fault.message, format, arguments) >=
        (int)sizeof machine->fault.message)
        message[i4_utf8_floor(message, sizeof machine->fault.message - 2)] = '\0';
    va_end(arguments);
    machine->control.status = I4_FAULTED;
    return false;
}

static void charge_array(struct i4_machine *machine, const struct i4_instruction *instruction,
                         uint64_t units)
{
    const enum i4_class class = i4_opcodes[instruction->opcode].cost;
    const uint32_t *costs = machine->config.costs;
    struct i4_counters *counters = &machine->counters;
    uint64_t cost = costs[class] * units;
    if (i4_operand_is_memory(instruction->operands))
        cost = I4_MAX(cost, costs[I4_CLASS_MEM]);
    counters->tc += costs[I4_CLASS_CU];
    counters->ta = I4_MAX(counters->ta, counters->tc) + cost;
    counters->array_clocks += cost;
    counters->array_instructions++;
    if (i4_class_is_work(class)) {
        const uint64_t enabled = i4_machine_count_enabled(machine);
        counters->work_instructions++;
        counters->enabled += enabled;
        counters->serial_clocks += cost * enabled;
    }
    if (class == I4_CLASS_MEM)
        counters->bank_cycles += units;
    if (class == I4_CLASS_HOP) {
        counters->routes++;
        counters->route_steps += units;
    }
}

static void charge_control(struct i4_machine *machine, const struct i4_instruction *instruction)
{
    struct i4_counters *counters = &machine->counters;
    if (i4_opcodes[instruction->opcode].cost == I4_CLASS_WAIT)
        counters->tc = I4_MAX(counters->tc, counters->ta);
    counters->tc += machine->config.costs[I4_CLASS_CU];
    if (instruction->opcode == I4_OP_FETCH || instruction->opcode == I4_OP_PUT)
        counters->tc += machine->config.costs[I4_CLASS_MEM];
}

static bool execute(struct i4_machine *machine, const struct i4_instruction *instruction,
                    uint32_t *next, uint64_t *units)
{
    switch (i4_opcodes[instruction->opcode].cost) {
    case I4_CLASS_MEM:
        return i4_plain_shared(machine, instruction, units);
    case I4_CLASS_MODE:
        return i4_plain_mask(machine, instruction);
    case I4_CLASS_HOP:
        return i4_plain_route(machine, instruction, units);
    case I4_CLASS_CU:
        return i4_plain_control(machine, instruction, next);
    case I4_CLASS_WAIT:
        return i4_plain_query(machine, instruction, next);
    default:
        return i4_plain_work(machine, instruction, next);
    }
}

void i4_plain_complete(struct i4_machine *machine, uint32_t next, uint64_t units)
{
    const struct i4_instruction *instruction = &machine->program->code[machine->control.pc];
    if (i4_class_is_array(i4_opcodes[instruction->opcode].cost))
        charge_array(machine, instruction, units);
    else
        charge_control(machine, instruction);
    machine->counters.steps++;
    machine->control.pc = next;
    if (next == machine->program->length)
        machine->control.status = I4_HALTED;
}

bool i4_plain_step(struct i4_machine *machine)
{
    uint32_t next = machine->control.pc + 1;
    uint64_t units = 1;
    if (!execute(machine, &machine->program->code[machine->control.pc], &next, &units))
        return false;
    i4_plain_complete(machine, next, units);
    return true;
}
