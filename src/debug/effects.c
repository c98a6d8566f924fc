#include "debug/effects.h"

#include "machine/arithmetic.h"
#include "machine/control.h"
#include "machine/plain.h"
#include "machine/router.h"

/* BCAST, FETCH and PUT name one PE, which need not be enabled. */
static bool names_one_pe(const struct i4_instruction *instruction)
{
    return i4_opcodes[instruction->opcode].form->slots[1] == I4_SLOT_COUNT;
}

static bool takes_part(const struct i4_machine *machine, const struct i4_instruction *instruction,
                       uint32_t pe)
{
    const enum i4_register target = i4_opcode_target(instruction->opcode);
    if (names_one_pe(instruction))
        return i4_machine_count(machine, &instruction->operands[1]) == pe;
    return i4_machine_is_enabled(machine, pe) || i4_opcode_is_test(instruction->opcode) ||
           (target != I4_REGISTERS && !i4_register_is_masked(target));
}

uint32_t i4_effect_row(const struct i4_machine *machine, const struct i4_instruction *instruction,
                       uint32_t pe)
{
    const uint32_t row = i4_machine_address(machine, instruction->operands, pe);
    return row < machine->config.memory && takes_part(machine, instruction, pe) ? row : I4_NOWHERE;
}

uint64_t i4_effect_shared_word(const struct i4_machine *machine,
                               const struct i4_instruction *instruction, uint32_t pe)
{
    return (uint64_t)i4_machine_count(machine, &instruction->operands[0]) +
           pe * (uint64_t)i4_machine_count(machine, &instruction->operands[1]);
}

bool i4_effect_may_write(const struct i4_machine *machine, const struct i4_instruction *instruction,
                         const struct i4_selection *selection)
{
    const struct i4_operand *operand = instruction->operands;
    const uint32_t address = selection->place.address;
    const uint32_t writes = i4_instruction_writes(instruction) |
                            (i4_opcode_may_trap(instruction->opcode) ? I4_STATE_OF_TRAP : 0);
    if (!(writes & i4_selection_state(selection)))
        return false;
    if (selection->place.kind == I4_PLACE_ROWS)
        return operand->indexed || operand->kind != I4_OPERAND_ROW ||
               operand->value % I4_ADDRESS_SPACE - address < i4_selection_span(machine, selection);
    return selection->place.kind != I4_PLACE_BUFFER || operand->indexed ||
           operand->value == address;
}

/* One instruction's effect on one word. */
struct query {
    struct i4_machine *machine;
    const struct i4_instruction *instruction;
    const struct i4_selection *word;
    struct i4_selection *source;
};

/* A source takes the type of the word that it was copied to. If that word has no declared type,
 * the source keeps its own. */
static enum i4_type source_type(const struct query *query, enum i4_place_kind kind,
                                uint32_t address)
{
    const struct i4_symbol *symbol = NULL;
    if (kind == I4_PLACE_REGISTER && address == I4_RGX)
        return I4_TYPE_INT;
    if ((kind == I4_PLACE_ROWS || kind == I4_PLACE_SHARED) && i4_selection_is_untyped(query->word))
        symbol =
            i4_program_name_at(query->machine->program,
                               kind == I4_PLACE_ROWS ? I4_SPACE_ROWS : I4_SPACE_SHARED, address);
    return symbol ? symbol->type : query->word->place.type;
}

static enum i4_flow from(const struct query *query, enum i4_flow flow, enum i4_place_kind kind,
                         uint64_t address, int64_t pe)
{
    const size_t words = pe == I4_NO_PE ? 1 : query->machine->config.pes;
    const enum i4_type type = source_type(query, kind, (uint32_t)address);
    *query->source = (struct i4_selection){
        .place = {kind, type, (uint32_t)address, .words = words, .room = words},
        .pe = (int32_t)pe,
        .has_type = query->word->has_type};
    return flow;
}

static enum i4_flow from_operand(const struct query *query, enum i4_flow flow, int64_t pe)
{
    const struct i4_machine *machine = query->machine;
    const struct i4_operand *operand = query->instruction->operands;
    if (i4_operand_is_memory(operand)) {
        const uint32_t row = i4_machine_address(machine, operand, (size_t)pe);
        return row < machine->config.memory ? from(query, flow, I4_PLACE_ROWS, row, pe)
                                            : I4_FLOW_COMPUTED;
    }
    if (operand->kind == I4_OPERAND_REGISTER)
        return from(query, flow, I4_PLACE_REGISTER, operand->value, pe);
    if (operand->kind == I4_OPERAND_ACAR)
        return from(query, flow, I4_PLACE_ACAR, operand->value, I4_NO_PE);
    if (operand->kind == I4_OPERAND_BUFFER)
        return from(query, flow, I4_PLACE_BUFFER, (uint64_t)i4_machine_count(machine, operand),
                    I4_NO_PE);
    return I4_FLOW_COMPUTED;
}

static int64_t second_count(const struct query *query)
{
    return i4_machine_count(query->machine, &query->instruction->operands[1]);
}

static enum i4_flow on_row(const struct query *query)
{
    const struct i4_instruction *instruction = query->instruction;
    const int32_t pe = query->word->pe;
    if (i4_machine_address(query->machine, instruction->operands, (size_t)pe) !=
        query->word->place.address)
        return I4_FLOW_NONE;
    if (!takes_part(query->machine, instruction, (uint32_t)pe))
        return names_one_pe(instruction) ? I4_FLOW_NONE : I4_FLOW_MASKED;
    if (i4_opcode_reads(instruction->opcode, I4_STATE_OWN_ACAR))
        return from(query, I4_FLOW_COPIED, I4_PLACE_ACAR, instruction->unit, I4_NO_PE);
    return from(query, I4_FLOW_COPIED, I4_PLACE_REGISTER, i4_opcode_source(instruction->opcode),
                pe);
}

static enum i4_flow on_shared(const struct query *query)
{
    for (uint32_t pe = 0; pe < query->machine->config.pes; pe++)
        if (i4_machine_is_enabled(query->machine, pe) &&
            i4_effect_shared_word(query->machine, query->instruction, pe) ==
                query->word->place.address)
            return from(query, I4_FLOW_ROUTED, I4_PLACE_REGISTER, I4_RGA, pe);
    return I4_FLOW_NONE;
}

/* The first word listed for a PE is the one that it keeps. */
static enum i4_flow on_route(const struct query *query)
{
    struct i4_transfer transfer;
    if (!i4_router_transfer(query->machine, query->instruction, &transfer))
        return I4_FLOW_NONE;
    for (size_t i = 0; i < transfer.count; i++)
        if (transfer.destinations[i] == (uint32_t)query->word->pe)
            return from(query, I4_FLOW_ROUTED, I4_PLACE_REGISTER, query->instruction->unit,
                        transfer.sources[i]);
    return I4_FLOW_NONE;
}

static enum i4_flow on_register(const struct query *query)
{
    const enum i4_opcode opcode = query->instruction->opcode;
    const struct i4_operand *operand = query->instruction->operands;
    const uint32_t target = query->word->place.address;
    const int32_t pe = query->word->pe;
    if (i4_opcodes[opcode].cost == I4_CLASS_HOP)
        return on_route(query);
    if (i4_register_is_masked((enum i4_register)target) &&
        !i4_machine_is_enabled(query->machine, (size_t)pe))
        return I4_FLOW_MASKED;
    if (i4_opcode_is_load(opcode))
        return from_operand(query, I4_FLOW_COPIED, pe);
    if (opcode == I4_OP_BCAST)
        return from_operand(query, I4_FLOW_ROUTED, second_count(query));
    if (opcode == I4_OP_SWAP)
        return from(query, I4_FLOW_COPIED, I4_PLACE_REGISTER, target == I4_RGA ? I4_RGB : I4_RGA,
                    pe);
    if (opcode == I4_OP_LDV)
        return from(query, I4_FLOW_COPIED, I4_PLACE_SHARED,
                    i4_effect_shared_word(query->machine, query->instruction, (uint32_t)pe),
                    I4_NO_PE);
    if (operand->kind == I4_OPERAND_REGISTER && operand->value == I4_RGR)
        return from_operand(query, I4_FLOW_COMBINED, pe);
    return I4_FLOW_COMPUTED;
}

/* Arithmetic writes RGD only where it traps, which sets F. */
static enum i4_flow on_mode(const struct query *query)
{
    struct i4_machine *machine = query->machine;
    const enum i4_opcode opcode = query->instruction->opcode;
    const size_t pe = (size_t)query->word->pe;
    if (!i4_opcode_may_trap(opcode))
        return I4_FLOW_COMPUTED;
    if (!machine->control.traps_on || !i4_machine_is_enabled(machine, pe) ||
        !i4_plain_fetch(machine, query->instruction))
        return I4_FLOW_NONE;
    const uint64_t a = machine->registers[I4_RGA][pe];
    const uint64_t x = machine->scratch[pe];
    const bool traps = isfinite(i4_word_float(a)) && isfinite(i4_word_float(x)) &&
                       !isfinite(i4_word_float(i4_pe_compute(opcode, a, x)));
    return traps ? I4_FLOW_COMPUTED : I4_FLOW_NONE;
}

static enum i4_flow on_control_word(const struct query *query)
{
    const struct i4_instruction *instruction = query->instruction;
    const struct i4_place *place = &query->word->place;
    if (place->kind == I4_PLACE_BUFFER &&
        i4_machine_count(query->machine, instruction->operands) != place->address)
        return I4_FLOW_NONE;
    if (place->kind == I4_PLACE_BUFFER || instruction->unit != place->address)
        return from(query, I4_FLOW_COPIED, I4_PLACE_ACAR, instruction->unit, I4_NO_PE);
    if (instruction->opcode == I4_OP_FETCH)
        return from_operand(query, I4_FLOW_COPIED, second_count(query));
    if (instruction->opcode == I4_OP_LDL || instruction->opcode == I4_OP_EXCHL)
        return from_operand(query, I4_FLOW_COPIED, I4_NO_PE);
    return I4_FLOW_COMPUTED;
}

enum i4_flow i4_effect_on(struct i4_machine *machine, const struct i4_selection *word,
                          struct i4_selection *source)
{
    const struct query query = {machine, &machine->program->code[machine->control.pc], word,
                                source};
    if (!i4_effect_may_write(machine, query.instruction, word))
        return I4_FLOW_NONE;
    switch (word->place.kind) {
    case I4_PLACE_ROWS:
        return on_row(&query);
    case I4_PLACE_SHARED:
        return on_shared(&query);
    case I4_PLACE_REGISTER:
        return on_register(&query);
    case I4_PLACE_MODE:
        return on_mode(&query);
    default:
        return on_control_word(&query);
    }
}
