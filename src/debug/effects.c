#include "debug/effects.h"

#include "machine/arithmetic.h"
#include "machine/control.h"
#include "machine/plain.h"
#include "machine/router.h"

static bool is_load(enum i4_opcode opcode)
{
    return opcode >= I4_OP_LDA && opcode <= I4_OP_LDX;
}

static bool can_trap(enum i4_opcode opcode)
{
    return opcode >= I4_OP_ADRN && opcode <= I4_OP_SQRT;
}

enum i4_register i4_effect_register(enum i4_opcode opcode)
{
    const enum i4_class class = i4_opcodes[opcode].cost;
    if (is_load(opcode))
        return (enum i4_register)(opcode - I4_OP_LDA);
    if (class == I4_CLASS_HOP)
        return I4_RGR;
    if (opcode == I4_OP_XI || opcode == I4_OP_XD)
        return I4_RGX;
    const bool computes = i4_class_is_work(class) && !i4_opcode_is_store(opcode) &&
                          opcode != I4_OP_STV && !i4_opcode_is_test(opcode);
    return computes ? I4_RGA : I4_REGISTERS;
}

uint64_t i4_effect_shared_word(const struct i4_machine *machine,
                               const struct i4_instruction *instruction, uint32_t pe)
{
    return (uint64_t)i4_machine_count(machine, &instruction->operands[0]) +
           pe * (uint64_t)i4_machine_count(machine, &instruction->operands[1]);
}

static bool writes_mode(enum i4_opcode opcode, enum i4_part part)
{
    if (i4_opcodes[opcode].cost == I4_CLASS_MODE)
        return part != I4_PART_ENABLE || i4_opcode_target_bit(opcode) == I4_E;
    return part != I4_PART_ENABLE && (i4_opcode_is_test(opcode) || can_trap(opcode));
}

static bool writes_operand(const struct i4_instruction *instruction, enum i4_operand_kind kind)
{
    return (instruction->opcode == I4_OP_STL || instruction->opcode == I4_OP_EXCHL) &&
           instruction->operands->kind == kind;
}

static bool writes_own_acar(enum i4_opcode opcode)
{
    if (i4_opcodes[opcode].form->unit != I4_UNIT_ACAR || opcode == I4_OP_STL || opcode == I4_OP_PUT)
        return false;
    return !i4_opcode_is_acar_branch(opcode) || i4_opcode_is_loop_branch(opcode);
}

bool i4_effect_may_write(const struct i4_machine *machine, const struct i4_instruction *instruction,
                         const struct i4_selection *selection)
{
    const enum i4_opcode opcode = instruction->opcode;
    const struct i4_operand *operand = instruction->operands;
    const uint32_t address = selection->place.address;
    switch (selection->place.kind) {
    case I4_PLACE_ROWS:
        return i4_effect_writes_row(opcode) &&
               (operand->indexed || operand->kind != I4_OPERAND_ROW ||
                operand->value % I4_ADDRESS_SPACE - address <
                    i4_selection_span(machine, selection));
    case I4_PLACE_SHARED:
        return opcode == I4_OP_STV;
    case I4_PLACE_REGISTER:
        return i4_effect_register(opcode) == address || (opcode == I4_OP_SWAP && address == I4_RGB);
    case I4_PLACE_MODE:
        return writes_mode(opcode, selection->part);
    case I4_PLACE_ACAR:
        return (writes_own_acar(opcode) && instruction->unit == address) ||
               (writes_operand(instruction, I4_OPERAND_ACAR) && operand->value == address);
    default:
        return writes_operand(instruction, I4_OPERAND_BUFFER) &&
               (operand->indexed || operand->value == address);
    }
}

/* One instruction's effect on one word. */
struct inquiry {
    struct i4_machine *machine;
    const struct i4_instruction *instruction;
    const struct i4_selection *word;
    struct i4_selection *source;
};

/* A source is read in the type of the word that it led to, unless it has a type and that has none.
 */
static enum i4_type source_type(const struct inquiry *inquiry, enum i4_place_kind kind,
                                uint32_t address)
{
    const struct i4_symbol *symbol = NULL;
    if (kind == I4_PLACE_REGISTER && address == I4_RGX)
        return I4_TYPE_INT;
    if ((kind == I4_PLACE_ROWS || kind == I4_PLACE_SHARED) &&
        i4_selection_is_untyped(inquiry->word))
        symbol =
            i4_program_name_at(inquiry->machine->program,
                               kind == I4_PLACE_ROWS ? I4_SPACE_ROWS : I4_SPACE_SHARED, address);
    return symbol ? symbol->type : inquiry->word->place.type;
}

static enum i4_flow from(const struct inquiry *inquiry, enum i4_flow flow, enum i4_place_kind kind,
                         uint64_t address, int64_t pe)
{
    const size_t words = pe == I4_NO_PE ? 1 : inquiry->machine->config.pes;
    const enum i4_type type = source_type(inquiry, kind, (uint32_t)address);
    *inquiry->source = (struct i4_selection){.place = {kind, type, (uint32_t)address, words, words},
                                             .pe = (int32_t)pe,
                                             .wants_floats = inquiry->word->wants_floats};
    return flow;
}

static enum i4_flow from_operand(const struct inquiry *inquiry, enum i4_flow flow, int64_t pe)
{
    const struct i4_machine *machine = inquiry->machine;
    const struct i4_operand *operand = inquiry->instruction->operands;
    if (i4_operand_is_memory(operand)) {
        const uint32_t row = i4_machine_address(machine, operand, (size_t)pe);
        return row < machine->config.memory ? from(inquiry, flow, I4_PLACE_ROWS, row, pe)
                                            : I4_FLOW_COMPUTED;
    }
    if (operand->kind == I4_OPERAND_REGISTER)
        return from(inquiry, flow, I4_PLACE_REGISTER, operand->value, pe);
    if (operand->kind == I4_OPERAND_ACAR)
        return from(inquiry, flow, I4_PLACE_ACAR, operand->value, I4_NO_PE);
    if (operand->kind == I4_OPERAND_BUFFER)
        return from(inquiry, flow, I4_PLACE_BUFFER, (uint64_t)i4_machine_count(machine, operand),
                    I4_NO_PE);
    return I4_FLOW_COMPUTED;
}

static int64_t second_count(const struct inquiry *inquiry)
{
    return i4_machine_count(inquiry->machine, &inquiry->instruction->operands[1]);
}

static enum i4_flow on_row(const struct inquiry *inquiry)
{
    const struct i4_instruction *instruction = inquiry->instruction;
    const int32_t pe = inquiry->word->pe;
    if (i4_machine_address(inquiry->machine, instruction->operands, (size_t)pe) !=
        inquiry->word->place.address)
        return I4_FLOW_NONE;
    if (instruction->opcode == I4_OP_PUT)
        return second_count(inquiry) == pe
                   ? from(inquiry, I4_FLOW_COPIED, I4_PLACE_ACAR, instruction->unit, I4_NO_PE)
                   : I4_FLOW_NONE;
    if (!i4_machine_is_enabled(inquiry->machine, (size_t)pe))
        return I4_FLOW_MASKED;
    return from(inquiry, I4_FLOW_COPIED, I4_PLACE_REGISTER,
                (uint64_t)instruction->opcode - I4_OP_STA, pe);
}

static enum i4_flow on_shared(const struct inquiry *inquiry)
{
    for (uint32_t pe = 0; pe < inquiry->machine->config.pes; pe++)
        if (i4_machine_is_enabled(inquiry->machine, pe) &&
            i4_effect_shared_word(inquiry->machine, inquiry->instruction, pe) ==
                inquiry->word->place.address)
            return from(inquiry, I4_FLOW_ROUTED, I4_PLACE_REGISTER, I4_RGA, pe);
    return I4_FLOW_NONE;
}

/* The first word listed for a PE is the one that it keeps. */
static enum i4_flow on_route(const struct inquiry *inquiry)
{
    struct i4_transfer transfer;
    if (!i4_router_transfer(inquiry->machine, inquiry->instruction, &transfer))
        return I4_FLOW_NONE;
    for (size_t i = 0; i < transfer.count; i++)
        if (transfer.destinations[i] == (uint32_t)inquiry->word->pe)
            return from(inquiry, I4_FLOW_ROUTED, I4_PLACE_REGISTER, inquiry->instruction->unit,
                        transfer.sources[i]);
    return I4_FLOW_NONE;
}

static enum i4_flow on_register(const struct inquiry *inquiry)
{
    const enum i4_opcode opcode = inquiry->instruction->opcode;
    const struct i4_operand *operand = inquiry->instruction->operands;
    const uint32_t target = inquiry->word->place.address;
    const int32_t pe = inquiry->word->pe;
    if (i4_opcodes[opcode].cost == I4_CLASS_HOP)
        return on_route(inquiry);
    if (target != I4_RGB && target != I4_RGR &&
        !i4_machine_is_enabled(inquiry->machine, (size_t)pe))
        return I4_FLOW_MASKED;
    if (is_load(opcode))
        return from_operand(inquiry, I4_FLOW_COPIED, pe);
    if (opcode == I4_OP_BCAST)
        return from_operand(inquiry, I4_FLOW_ROUTED, second_count(inquiry));
    if (opcode == I4_OP_SWAP)
        return from(inquiry, I4_FLOW_COPIED, I4_PLACE_REGISTER, target == I4_RGA ? I4_RGB : I4_RGA,
                    pe);
    if (opcode == I4_OP_LDV)
        return from(inquiry, I4_FLOW_COPIED, I4_PLACE_SHARED,
                    i4_effect_shared_word(inquiry->machine, inquiry->instruction, (uint32_t)pe),
                    I4_NO_PE);
    if (operand->kind == I4_OPERAND_REGISTER && operand->value == I4_RGR)
        return from_operand(inquiry, I4_FLOW_COMBINED, pe);
    return I4_FLOW_COMPUTED;
}

/* Arithmetic writes RGD only where it traps, which sets F. */
static enum i4_flow on_mode(const struct inquiry *inquiry)
{
    struct i4_machine *machine = inquiry->machine;
    const enum i4_opcode opcode = inquiry->instruction->opcode;
    const size_t pe = (size_t)inquiry->word->pe;
    if (!can_trap(opcode))
        return I4_FLOW_COMPUTED;
    if (!machine->control.traps_on || !i4_machine_is_enabled(machine, pe) ||
        !i4_plain_fetch(machine, inquiry->instruction))
        return I4_FLOW_NONE;
    const uint64_t a = machine->registers[I4_RGA][pe];
    const uint64_t x = machine->scratch[pe];
    const bool traps = isfinite(i4_word_float(a)) && isfinite(i4_word_float(x)) &&
                       !isfinite(i4_word_float(i4_pe_compute(opcode, a, x)));
    return traps ? I4_FLOW_COMPUTED : I4_FLOW_NONE;
}

static enum i4_flow on_control_word(const struct inquiry *inquiry)
{
    const struct i4_instruction *instruction = inquiry->instruction;
    const struct i4_place *place = &inquiry->word->place;
    if (place->kind == I4_PLACE_BUFFER &&
        i4_machine_count(inquiry->machine, instruction->operands) != place->address)
        return I4_FLOW_NONE;
    if (place->kind == I4_PLACE_BUFFER || instruction->unit != place->address)
        return from(inquiry, I4_FLOW_COPIED, I4_PLACE_ACAR, instruction->unit, I4_NO_PE);
    if (instruction->opcode == I4_OP_FETCH)
        return from_operand(inquiry, I4_FLOW_COPIED, second_count(inquiry));
    if (instruction->opcode == I4_OP_LDL || instruction->opcode == I4_OP_EXCHL)
        return from_operand(inquiry, I4_FLOW_COPIED, I4_NO_PE);
    return I4_FLOW_COMPUTED;
}

enum i4_flow i4_effect_on(struct i4_machine *machine, const struct i4_selection *word,
                          struct i4_selection *source)
{
    const struct inquiry inquiry = {machine, &machine->program->code[machine->control.pc], word,
                                    source};
    if (!i4_effect_may_write(machine, inquiry.instruction, word))
        return I4_FLOW_NONE;
    switch (word->place.kind) {
    case I4_PLACE_ROWS:
        return on_row(&inquiry);
    case I4_PLACE_SHARED:
        return on_shared(&inquiry);
    case I4_PLACE_REGISTER:
        return on_register(&inquiry);
    case I4_PLACE_MODE:
        return on_mode(&inquiry);
    default:
        return on_control_word(&inquiry);
    }
}
