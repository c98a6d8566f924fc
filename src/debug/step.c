#include "debug/step.h"

#include <stdlib.h>

#include "machine/router.h"

struct i4_step *i4_step_new(const struct i4_config *config)
{
    const size_t pes = config->pes;
    const size_t mask_words = (pes + 63) / 64;
    uint64_t *words = calloc((I4_REGISTERS + 1) * pes + I4_BITS * mask_words, sizeof *words);
    uint32_t *numbers = calloc(4 * pes + config->banks, sizeof *numbers);
    struct i4_step *step = malloc(sizeof *step);
    if (!words || !numbers || !step) {
        free(words);
        free(numbers);
        free(step);
        return NULL;
    }
    *step = (struct i4_step){.replaced = words, .addresses = numbers};
    for (size_t r = 0; r < I4_REGISTERS; r++)
        step->registers[r] = words + (r + 1) * pes;
    for (size_t bit = 0; bit < I4_BITS; bit++)
        step->modes[bit] = words + (I4_REGISTERS + 1) * pes + bit * mask_words;
    step->turns = numbers + pes;
    step->ends = numbers + 2 * pes;
    step->bank_loads = numbers + 4 * pes;
    return step;
}

void i4_step_free(struct i4_step *step)
{
    if (!step)
        return;
    free(step->replaced);
    free(step->addresses);
    free(step);
}

void i4_step_forget(struct i4_step *step)
{
    step->serial++;
    step->instruction = NULL;
    step->loads = false;
    step->stores = false;
    step->shares = false;
    step->routes = false;
    step->trapped = false;
}

static void note_rows(struct i4_step *step, const struct i4_machine *machine)
{
    step->stores = i4_effect_writes_row(step->instruction);
    step->loads = !step->stores;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        const uint32_t row = i4_effect_row(machine, step->instruction, pe);
        step->addresses[pe] = row;
        step->replaced[pe] = row != I4_NOWHERE ? i4_machine_row(machine, row)[pe] : 0;
    }
}

/* A bank serves one word a cycle, the lowest PE first. With a stride of 0 all want one word. */
static void note_banks(struct i4_step *step, const struct i4_machine *machine)
{
    const uint64_t stride = (uint64_t)i4_machine_count(machine, &step->instruction->operands[1]);
    memset(step->bank_loads, 0, machine->config.banks * sizeof *step->bank_loads);
    step->shares = true;
    step->bank_cycles = 0;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        const uint64_t word = i4_effect_shared_word(machine, step->instruction, pe);
        step->addresses[pe] = I4_NOWHERE;
        if (!i4_machine_is_enabled(machine, pe) || word >= machine->program->shared_words)
            continue;
        uint32_t *load = &step->bank_loads[word % machine->config.banks];
        *load = stride == 0 ? 1 : *load + 1;
        step->addresses[pe] = (uint32_t)word;
        step->turns[pe] = *load - 1;
        step->bank_cycles = I4_MAX(step->bank_cycles, *load);
    }
}

static void note_transfer(struct i4_step *step, const struct i4_machine *machine)
{
    /* The router records a fault in the machine that it is given, so it gets a copy. */
    struct i4_machine probe = *machine;
    struct i4_transfer *transfer = &step->transfer;
    step->routes = i4_router_transfer(&probe, step->instruction, transfer);
    step->out_of_memory |= probe.out_of_memory;
    if (!step->routes)
        return;
    const size_t bytes = transfer->count * sizeof *step->ends;
    transfer->sources = memcpy(step->ends, transfer->sources, bytes);
    transfer->destinations = memcpy(step->ends + transfer->count, transfer->destinations, bytes);
    step->route_steps = machine->counters.route_steps;
}

void i4_step_begin(struct i4_step *step, const struct i4_machine *machine)
{
    const struct i4_instruction *instruction = &machine->program->code[machine->control.pc];
    const enum i4_opcode opcode = instruction->opcode;
    i4_step_forget(step);
    step->number = machine->counters.steps + 1;
    step->instruction = instruction;
    step->control = machine->control;
    for (size_t r = 0; r < I4_REGISTERS; r++)
        memcpy(step->registers[r], machine->registers[r], machine->config.pes * sizeof(uint64_t));
    for (size_t bit = 0; bit < I4_BITS; bit++)
        memcpy(step->modes[bit], machine->modes[bit], machine->mask_words * sizeof(uint64_t));
    if (i4_operand_is_memory(instruction->operands))
        note_rows(step, machine);
    else if (i4_opcodes[opcode].cost == I4_CLASS_MEM)
        note_banks(step, machine);
    else if (i4_opcodes[opcode].cost == I4_CLASS_HOP)
        note_transfer(step, machine);
}

void i4_step_end(struct i4_step *step, const struct i4_machine *machine)
{
    step->route_steps = machine->counters.route_steps - step->route_steps;
    step->trapped = i4_opcode_may_trap(step->instruction->opcode) &&
                    machine->control.call_depth > step->control.call_depth;
    if (machine->counters.steps != step->number)
        i4_step_forget(step);
}

/* GET and SEND move only some of the words. */
static enum i4_access transfer_access(const struct i4_step *step, enum i4_register r, uint32_t pe)
{
    bool sends = false;
    for (size_t i = 0; i < step->transfer.count; i++) {
        if (r == I4_RGR && step->transfer.destinations[i] == pe)
            return I4_ACCESS_WRITE;
        sends |= r == step->instruction->unit && step->transfer.sources[i] == pe;
    }
    return sends ? I4_ACCESS_READ : I4_ACCESS_NONE;
}

enum i4_access i4_step_register_access(const struct i4_step *step, enum i4_register r, uint32_t pe)
{
    const struct i4_instruction *instruction = step->instruction;
    if (!instruction)
        return I4_ACCESS_NONE;
    if (step->routes && step->transfer.addressed)
        return transfer_access(step, r, pe);
    const uint32_t state = i4_state_of_register(r);
    const bool was_enabled = i4_step_was_enabled(step, pe);
    if (i4_instruction_writes(instruction) & state && (was_enabled || !i4_register_is_masked(r)))
        return I4_ACCESS_WRITE;
    const bool takes_part = was_enabled || step->routes || i4_opcode_is_test(instruction->opcode);
    return i4_instruction_reads(instruction) & state && takes_part ? I4_ACCESS_READ
                                                                   : I4_ACCESS_NONE;
}

static uint64_t mode_before(const struct i4_step *step, uint32_t pe)
{
    uint64_t mode = 0;
    for (size_t bit = 0; bit < I4_BITS; bit++)
        mode = mode << 1 | i4_mask_get(step->modes[bit], pe);
    return mode;
}

uint64_t i4_step_word_before(const struct i4_step *step, const struct i4_machine *machine,
                             const struct i4_place *place, uint32_t index)
{
    if (step->instruction && place->kind == I4_PLACE_REGISTER)
        return step->registers[place->address][index];
    if (step->instruction && place->kind == I4_PLACE_MODE)
        return mode_before(step, index);
    if (step->stores && place->kind == I4_PLACE_ROWS && step->addresses[index] == place->address)
        return step->replaced[index];
    return i4_place_get(machine, place, index);
}

bool i4_step_target(const struct i4_step *step, const struct i4_machine *machine,
                    enum i4_place_kind *kind, uint32_t *address)
{
    if (!step->instruction)
        return false;
    *kind = step->stores ? I4_PLACE_ROWS : I4_PLACE_REGISTER;
    *address = step->stores ? I4_NOWHERE : i4_opcode_target(step->instruction->opcode);
    for (uint32_t pe = 0; *address == I4_NOWHERE && pe < machine->config.pes; pe++)
        *address = step->addresses[pe];
    return *address != (step->stores ? I4_NOWHERE : I4_REGISTERS);
}

bool i4_step_guess_target(const struct i4_step *step, const struct i4_machine *machine,
                          enum i4_place_kind *kind, uint32_t *address)
{
    const struct i4_instruction *at = step->instruction;
    while (at && !i4_effect_writes_row(at) && i4_opcode_target(at->opcode) == I4_REGISTERS)
        at = at == machine->program->code ? NULL : at - 1;
    if (!at)
        return false;
    const bool stores = i4_effect_writes_row(at);
    /* The step may be the loop's branch, which changed the index after the store. */
    struct i4_machine before = *machine;
    before.control = step->control;
    *kind = stores ? I4_PLACE_ROWS : I4_PLACE_REGISTER;
    *address = stores ? i4_machine_address(&before, at->operands, 0) : i4_opcode_target(at->opcode);
    return *kind == I4_PLACE_REGISTER || *address < machine->config.memory;
}

bool i4_step_broadcast(const struct i4_step *step, uint64_t *word)
{
    const struct i4_opcode_info *info = &i4_opcodes[step->instruction->opcode];
    const struct i4_operand *operand = step->instruction->operands;
    if (!i4_class_is_work(info->cost) || info->form->slots[0] != I4_SLOT_WORD ||
        !i4_operand_is_scalar(operand))
        return false;
    const struct i4_machine then = {.control = step->control};
    const int64_t count = i4_machine_count(&then, operand);
    if (operand->kind == I4_OPERAND_ACAR)
        *word = step->control.acars[operand->value];
    else if (operand->kind == I4_OPERAND_BUFFER)
        *word = step->control.buffer[count];
    else if (operand->kind == I4_OPERAND_INTEGER && info->takes == I4_TAKES_FLOAT)
        *word = i4_float_word((double)count);
    else
        *word = (uint64_t)count;
    return true;
}
