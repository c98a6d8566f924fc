/* Translating a block: where it ends, and what it costs.
 *
 * Instructions are added until one branches, waits for the array, or is left to the reference
 * interpreter. Their clocks need no op each, because the timing rule composes (see struct i4_span).
 * With cu = 1, add = 7 and mul = 9, "ADRN; MLRN; JUMP" has control = 3, array = 16 and floor = 17:
 * afterwards tc is 3 more, and ta is the larger of ta + 16 and the old tc + 17. */
#include "engine/translate/translation.h"
#include "machine/control.h"

/* A floor that no clock is below. */
#define NO_FLOOR (INT64_MIN / 2)

static bool is_missing_pe(const struct i4_machine *machine, const struct i4_operand *count)
{
    return !count->indexed && count->value >= machine->config.pes;
}

static bool is_missing_place(const struct i4_machine *machine, const struct i4_operand *operand)
{
    if (operand->indexed)
        return false;
    if (operand->kind == I4_OPERAND_ROW)
        return operand->value % I4_ADDRESS_SPACE >= machine->config.memory;
    return operand->kind == I4_OPERAND_BUFFER && operand->value >= I4_BUFFER_WORDS;
}

static bool is_zero(const struct i4_operand *operand)
{
    return (operand->kind == I4_OPERAND_INTEGER || operand->kind == I4_OPERAND_FLOAT) &&
           !operand->indexed && operand->value == 0;
}

static bool lacks_function(struct i4_machine *machine, const struct i4_operand *text)
{
    struct i4_error error;
    if (i4_router_read_function(machine, (uint32_t)text->value, &error))
        return false;
    machine->out_of_memory = error.kind == I4_ERROR_MEMORY;
    return true;
}

/* While the store of plans is full, a new pattern runs without one. */
static bool lacks_plan(const struct i4_fast *fast, const struct i4_instruction *instruction)
{
    const struct i4_config *config = &fast->machine->config;
    const struct i4_operand *counts = instruction->operands;
    if (fast->plans.budget > 0 || counts[0].indexed || counts[1].indexed)
        return false;
    const struct i4_pattern pattern = i4_pattern_of(
        config, instruction->opcode, (int64_t)counts[0].value, (int64_t)counts[1].value);
    return !fast->plans.known[i4_pattern_number(config, pattern)].plan;
}

/* Instructions that are rare, that spend their time elsewhere, or that are almost sure to fault. */
static bool needs_reference(const struct i4_fast *fast, const struct i4_instruction *instruction)
{
    struct i4_machine *machine = fast->machine;
    const struct i4_operand *operands = instruction->operands;
    if (is_missing_place(machine, operands))
        return true;
    switch (instruction->opcode) {
    case I4_OP_HALT:
    case I4_OP_TRAPON:
    case I4_OP_TRAPOFF:
    case I4_OP_PRINT:
    case I4_OP_IPRINT:
    case I4_OP_LDV:
    case I4_OP_STV:
    case I4_OP_SEND:
        return true;
    case I4_OP_GET:
        return machine->config.costs[I4_CLASS_HOP] != 0;
    case I4_OP_BCAST:
    case I4_OP_FETCH:
    case I4_OP_PUT:
        return is_missing_pe(machine, &operands[1]);
    case I4_OP_DIV:
    case I4_OP_MOD:
        return is_zero(operands);
    case I4_OP_CUBE:
        return !operands->indexed && !i4_cube_exists(&machine->config, (int64_t)operands->value);
    case I4_OP_RTL:
    case I4_OP_GRID:
        return lacks_plan(fast, instruction);
    case I4_OP_ROUTE:
        return lacks_function(machine, operands);
    default:
        return false;
    }
}

/* Probes run before the body, so an instruction whose probe would look at something that the body
 * changes must begin a block. */
static bool must_begin_block(const struct i4_translation *t,
                             const struct i4_instruction *instruction)
{
    const enum i4_operand_kind kind = instruction->operands->kind;
    const enum i4_opcode opcode = instruction->opcode;
    if (i4_probes_values(t, instruction) || opcode == I4_OP_ASSERT)
        return t->counts[I4_BODY] > 0;
    if (kind == I4_OPERAND_ROW_X || kind == I4_OPERAND_ROW_S || opcode == I4_OP_GET) {
        const enum i4_register index = kind == I4_OPERAND_ROW_X ? I4_RGX : I4_RGS;
        return (t->mask_changed || (t->changed >> index & 1)) && !i4_bounds_prove(t, instruction);
    }
    /* The block suits only one depth by now, and this might leave it none. */
    return i4_opcode_reads(opcode, I4_STATE_MASK_STACK) && t->depth_check && t->depth_check->y == 0;
}

static bool scatters(const struct i4_instruction *instruction)
{
    return i4_opcode_is_store(instruction->opcode) && instruction->operands->kind != I4_OPERAND_ROW;
}

/* The span has the instruction's `cu` already. */
static void charge_array(struct i4_translation *t, uint64_t cost)
{
    struct i4_span *span = &t->span;
    span->floor = I4_MAX(span->floor, span->control) + (int64_t)cost;
    span->array += (int64_t)cost;
    t->block->counters.array_instructions++;
    t->block->counters.array_clocks += cost;
}

static void add_work(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const struct i4_config *config = &t->machine->config;
    struct i4_counters *counters = &t->block->counters;
    uint64_t cost = config->costs[i4_opcodes[instruction->opcode].cost];
    if (i4_operand_is_memory(instruction->operands) && cost < config->costs[I4_CLASS_MEM])
        cost = config->costs[I4_CLASS_MEM];
    i4_translate_work(t, instruction);
    i4_bounds_follow(t, instruction);
    charge_array(t, cost);
    counters->work_instructions++;
    if (t->context & I4_ALL_ENABLED) {
        counters->enabled += config->pes;
        counters->serial_clocks += cost * config->pes;
    } else {
        t->work++;
        t->work_cost += cost;
    }
}

static void add_route(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const uint32_t hop = t->machine->config.costs[I4_CLASS_HOP];
    const struct i4_value steps = i4_translate_route(t, instruction);
    i4_bounds_follow(t, instruction);
    charge_array(t, steps.constant * hop);
    t->block->counters.routes++;
    t->block->counters.route_steps += steps.constant;
    if (!steps.producer || hop == 0)
        return;
    struct i4_op *op = i4_emit(t, I4_TAIL, I4_DO_DELAY);
    op->from = &steps.producer->z;
    op->x = (uint64_t)t->span.control;
    op->y = (uint64_t)t->span.array;
    op->z = (uint64_t)t->span.floor;
    t->span = (struct i4_span){.floor = NO_FLOOR};
}

/* True if the instruction ends the block. */
static bool add_instruction(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const enum i4_class class = i4_opcodes[instruction->opcode].cost;
    const uint32_t *costs = t->machine->config.costs;
    const bool folded = class == I4_CLASS_CU && i4_fold_control(t, instruction);
    t->block->steps++;
    if (class != I4_CLASS_WAIT)
        t->span.control += costs[I4_CLASS_CU];
    if (folded)
        return false;
    if (!i4_class_is_array(class))
        i4_fold_write_acars(t, instruction);
    if (i4_ends_block(instruction->opcode)) {
        i4_translate_ending(t, instruction);
        t->label = i4_label_of(instruction);
        return true;
    }
    if (class == I4_CLASS_CU) {
        i4_translate_control(t, instruction);
    } else if (class == I4_CLASS_MODE) {
        i4_translate_mask(t, instruction);
        charge_array(t, costs[I4_CLASS_MODE]);
    } else if (class == I4_CLASS_HOP) {
        add_route(t, instruction);
    } else {
        add_work(t, instruction);
    }
    if (scatters(instruction))
        i4_emit(t, I4_TAIL, I4_DO_CHECK_CAP);
    return scatters(instruction);
}

static void add_instructions(struct i4_translation *t)
{
    struct i4_block *block = t->block;
    const struct i4_program *program = t->machine->program;
    bool ended = false;
    for (; !ended && block->steps < t->max_steps && t->pc < program->length; t->pc = t->next_pc) {
        const struct i4_instruction instruction =
            i4_fold_operands(&t->known, &program->code[t->pc]);
        if (t->machine->out_of_memory || needs_reference(t->fast, &instruction) ||
            must_begin_block(t, &instruction))
            break;
        block->min_pc = I4_MIN(block->min_pc, t->pc);
        block->max_pc = I4_MAX(block->max_pc, t->pc);
        t->next_pc = t->pc + 1;
        ended = add_instruction(t, &instruction);
    }
    i4_fold_write_acars(t, NULL);
    if (!ended)
        i4_emit(t, I4_TAIL, I4_OP_NOP);
    if (t->work > 0)
        i4_attach_work_count(t, i4_emit(t, I4_BODY, I4_DO_COUNT_WORK));
}

bool i4_block_translate(struct i4_fast *fast, struct i4_block *block)
{
    struct i4_translation *t = fast->translation;
    struct i4_machine *machine = fast->machine;
    memset(t, 0, offsetof(struct i4_translation, ops));
    t->fast = fast;
    t->machine = machine;
    t->block = block;
    t->context = block->context & ~(unsigned)I4_ONE_STEP;
    t->span.floor = NO_FLOOR;
    t->pc = block->min_pc = block->max_pc = block->pc;
    t->label = UINT32_MAX;
    t->max_steps = block->context & I4_ONE_STEP ? 1 : I4_BLOCK_STEPS;
    t->folds = !fast->queue; /* the queue joins passes anyway, and lets them share compiled code */
    i4_bounds_clear(t);
    block->steps = 0;
    block->counters = (struct i4_counters){0};
    add_instructions(t);
    block->span = t->span;
    block->counters.steps = block->steps;
    if (block->steps > 0) {
        block->next[0] = i4_block_find(fast, t->pc, t->context);
        block->next[1] = t->label != UINT32_MAX ? i4_block_find(fast, t->label, t->context) : NULL;
        machine->out_of_memory = machine->out_of_memory || !i4_translation_finish(t);
    }
    fast->visits[block->pc] = UINT8_MAX;
    block->translated = !machine->out_of_memory;
    return block->translated;
}
