#include "view/effect.h"

#include <stdlib.h>

#include "debug/effects.h"
#include "machine/router.h"

bool view_effect_init(struct view_effect *effect, const struct i4_config *config)
{
    const size_t pes = config->pes;
    const size_t mask_words = (pes + 63) / 64;
    uint64_t *words = calloc((I4_REGISTERS + 1) * pes + I4_BITS * mask_words, sizeof *words);
    uint32_t *numbers = calloc(4 * pes + config->banks, sizeof *numbers);
    *effect = (struct view_effect){.replaced = words, .addresses = numbers};
    if (!words || !numbers)
        return false;
    for (size_t r = 0; r < I4_REGISTERS; r++)
        effect->registers[r] = words + (r + 1) * pes;
    for (size_t bit = 0; bit < I4_BITS; bit++)
        effect->modes[bit] = words + (I4_REGISTERS + 1) * pes + bit * mask_words;
    effect->turns = numbers + pes;
    effect->ends = numbers + 2 * pes;
    effect->bank_loads = numbers + 4 * pes;
    return true;
}

void view_effect_free(struct view_effect *effect)
{
    free(effect->replaced);
    free(effect->addresses);
}

void view_effect_forget(struct view_effect *effect)
{
    effect->instruction = NULL;
    effect->stores = false;
    effect->shares = false;
    effect->routes = false;
    effect->trapped = false;
}

static void note_stores(struct view_effect *effect, const struct i4_machine *machine)
{
    const struct i4_instruction *instruction = effect->instruction;
    const int64_t chosen = i4_machine_count(machine, &instruction->operands[1]);
    effect->stores = true;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        const uint32_t row = i4_machine_address(machine, instruction->operands, pe);
        const bool acts =
            row < machine->config.memory &&
            (instruction->opcode == I4_OP_PUT ? pe == chosen : i4_machine_is_enabled(machine, pe));
        effect->addresses[pe] = acts ? row : VIEW_NOWHERE;
        effect->replaced[pe] = acts ? i4_machine_row(machine, row)[pe] : 0;
    }
}

/* A bank serves one word a cycle, the lowest PE first. With a stride of 0 all want one word. */
static void note_banks(struct view_effect *effect, const struct i4_machine *machine)
{
    const uint64_t stride = (uint64_t)i4_machine_count(machine, &effect->instruction->operands[1]);
    memset(effect->bank_loads, 0, machine->config.banks * sizeof *effect->bank_loads);
    effect->shares = true;
    effect->bank_cycles = 0;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        const uint64_t word = i4_effect_shared_word(machine, effect->instruction, pe);
        effect->addresses[pe] = VIEW_NOWHERE;
        if (!i4_machine_is_enabled(machine, pe) || word >= machine->program->shared_words)
            continue;
        uint32_t *load = &effect->bank_loads[word % machine->config.banks];
        *load = stride == 0 ? 1 : *load + 1;
        effect->addresses[pe] = (uint32_t)word;
        effect->turns[pe] = *load - 1;
        effect->bank_cycles = I4_MAX(effect->bank_cycles, *load);
    }
}

static void note_transfer(struct view_effect *effect, const struct i4_machine *machine)
{
    /* The router records a fault in the machine that it is given, so it gets a copy. */
    struct i4_machine probe = *machine;
    struct i4_transfer *transfer = &effect->transfer;
    effect->routes = i4_router_transfer(&probe, effect->instruction, transfer);
    effect->out_of_memory |= probe.out_of_memory;
    if (!effect->routes)
        return;
    const size_t bytes = transfer->count * sizeof *effect->ends;
    transfer->sources = memcpy(effect->ends, transfer->sources, bytes);
    transfer->destinations = memcpy(effect->ends + transfer->count, transfer->destinations, bytes);
    effect->route_steps = machine->counters.route_steps;
}

void view_effect_before(struct view_effect *effect, const struct i4_machine *machine)
{
    const struct i4_instruction *instruction = &machine->program->code[machine->control.pc];
    const enum i4_opcode opcode = instruction->opcode;
    view_effect_forget(effect);
    effect->instruction = instruction;
    effect->control = machine->control;
    for (size_t r = 0; r < I4_REGISTERS; r++)
        memcpy(effect->registers[r], machine->registers[r], machine->config.pes * sizeof(uint64_t));
    for (size_t bit = 0; bit < I4_BITS; bit++)
        memcpy(effect->modes[bit], machine->modes[bit], machine->mask_words * sizeof(uint64_t));
    if (i4_effect_writes_row(opcode))
        note_stores(effect, machine);
    else if (i4_opcodes[opcode].cost == I4_CLASS_MEM)
        note_banks(effect, machine);
    else if (i4_opcodes[opcode].cost == I4_CLASS_HOP)
        note_transfer(effect, machine);
}

void view_effect_after(struct view_effect *effect, const struct i4_machine *machine)
{
    effect->route_steps = machine->counters.route_steps - effect->route_steps;
    effect->trapped = i4_class_is_work(i4_opcodes[effect->instruction->opcode].cost) &&
                      machine->control.call_depth > effect->control.call_depth;
    if (machine->control.status == I4_FAULTED)
        view_effect_forget(effect);
}

static uint64_t mode_before(const struct view_effect *effect, uint32_t pe)
{
    uint64_t mode = 0;
    for (size_t bit = 0; bit < I4_BITS; bit++)
        mode = mode << 1 | i4_mask_get(effect->modes[bit], pe);
    return mode;
}

uint64_t view_effect_word(const struct view_effect *effect, const struct i4_machine *machine,
                          const struct i4_place *place, uint32_t index)
{
    if (effect->instruction && place->kind == I4_PLACE_REGISTER)
        return effect->registers[place->address][index];
    if (effect->instruction && place->kind == I4_PLACE_MODE)
        return mode_before(effect, index);
    if (effect->stores && place->kind == I4_PLACE_ROWS &&
        effect->addresses[index] == place->address)
        return effect->replaced[index];
    return i4_place_get(machine, place, index);
}

bool view_effect_target(const struct view_effect *effect, const struct i4_machine *machine,
                        enum i4_place_kind *kind, uint32_t *address)
{
    if (!effect->instruction)
        return false;
    *kind = effect->stores ? I4_PLACE_ROWS : I4_PLACE_REGISTER;
    *address = effect->stores ? VIEW_NOWHERE : i4_effect_register(effect->instruction->opcode);
    for (uint32_t pe = 0; *address == VIEW_NOWHERE && pe < machine->config.pes; pe++)
        *address = effect->addresses[pe];
    return *address != (effect->stores ? VIEW_NOWHERE : I4_REGISTERS);
}

bool view_effect_guess_target(const struct view_effect *effect, const struct i4_machine *machine,
                              enum i4_place_kind *kind, uint32_t *address)
{
    const struct i4_instruction *at = effect->instruction;
    while (at && !i4_effect_writes_row(at->opcode) &&
           i4_effect_register(at->opcode) == I4_REGISTERS)
        at = at == machine->program->code ? NULL : at - 1;
    if (!at)
        return false;
    const bool stores = i4_effect_writes_row(at->opcode);
    *kind = stores ? I4_PLACE_ROWS : I4_PLACE_REGISTER;
    *address =
        stores ? i4_machine_address(machine, at->operands, 0) : i4_effect_register(at->opcode);
    return *kind == I4_PLACE_REGISTER || *address < machine->config.memory;
}

bool view_effect_broadcast(const struct view_effect *effect, uint64_t *word)
{
    const struct i4_opcode_info *info = &i4_opcodes[effect->instruction->opcode];
    const struct i4_operand *operand = effect->instruction->operands;
    if (!i4_class_is_work(info->cost) || info->form->slots[0] != I4_SLOT_WORD ||
        !i4_operand_is_scalar(operand))
        return false;
    const struct i4_machine then = {.control = effect->control};
    const int64_t count = i4_machine_count(&then, operand);
    if (operand->kind == I4_OPERAND_ACAR)
        *word = effect->control.acars[operand->value];
    else if (operand->kind == I4_OPERAND_BUFFER)
        *word = effect->control.buffer[count];
    else if (operand->kind == I4_OPERAND_INTEGER && info->takes == I4_TAKES_FLOAT)
        *word = i4_float_word((double)count);
    else
        *word = (uint64_t)count;
    return true;
}
