/* Translating masks and the control unit's instructions. */
#include "machine/control.h"
#include "engine/translate/translation.h"
#include "machine/plain.h"

void i4_attach_work_count(struct i4_translation *t, struct i4_op *op)
{
    op->work = (uint16_t)t->work;
    op->work_cost = (uint32_t)t->work_cost;
    t->work = t->work_cost = 0;
}

/* Narrows the depths at which the block may begin to those that suit one more instruction. */
static void check_depth(struct i4_translation *t, enum i4_opcode opcode)
{
    if (!t->depth_check) {
        t->depth_check = i4_emit(t, I4_PROLOGUE, I4_DO_CHECK_DEPTH);
        t->depth_check->to = &t->fast->mask_depth;
        t->depth_check->y = I4_MASK_DEPTH;
    }
    struct i4_op *op = t->depth_check;
    const int64_t min = (int64_t)op->x + op->nesting;
    if (opcode == I4_OP_WHERE && min + (int64_t)op->y == I4_MASK_DEPTH) {
        op->y--;
    } else if (opcode != I4_OP_WHERE && min == 0) {
        op->x++;
        op->y--;
    }
    op->nesting = (int8_t)(op->nesting + (opcode == I4_OP_WHERE) - (opcode == I4_OP_ENDWHERE));
}

static void nest(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const unsigned levels = t->context & I4_ALL_LEVELS;
    struct i4_op *op = i4_emit(t, I4_BODY, instruction->opcode);
    check_depth(t, instruction->opcode);
    t->context &= ~(unsigned)I4_ALL_LEVELS;
    if (instruction->opcode == I4_OP_WHERE) {
        i4_set_condition(t, op, instruction->operands);
        op->nesting = 1;
        t->context |= levels << 1 & I4_ALL_LEVELS;
    } else if (instruction->opcode == I4_OP_ENDWHERE) {
        op->nesting = -1;
        t->context |= levels >> 1;
    } else {
        t->context |= levels & ~(unsigned)I4_ALL_ENABLED;
    }
}

/* The low symbols choose among the PEs of a tile, and the high ones among the tiles. */
void i4_emit_match(struct i4_translation *t, struct i4_address_mask mask, enum i4_bit bit)
{
    struct i4_op *op = i4_emit(t, I4_BODY, I4_OP_MASK);
    op->x = mask.care / I4_TILE;
    op->y = mask.wanted / I4_TILE;
    op->bit = (uint8_t)bit;
    op->flips = mask.inverted ? I4_FLIP_RESULT : 0;
    for (uint32_t pe = 0; pe < I4_TILE; pe++)
        op->z |= (uint64_t)((pe & mask.care) == mask.wanted % I4_TILE) << pe;
}

/* These give whether the mask is sure to be full. */

static bool enable(struct i4_translation *t, const struct i4_operand *operands)
{
    const bool all = operands->kind == I4_OPERAND_NONE;
    const struct i4_value first = all ? i4_constant(0) : i4_count_value(t, operands);
    const struct i4_value last = all ? i4_constant(I4_MAX_PES) : i4_count_value(t, operands + 1);
    struct i4_op *op = i4_emit(t, I4_BODY, I4_OP_ENABLE);
    i4_bind(t, op, &op->x, first);
    i4_bind(t, op, &op->y, last);
    return !first.producer && !last.producer && (int64_t)first.constant <= 0 &&
           (int64_t)last.constant >= (int64_t)t->machine->config.pes - 1;
}

static bool match_addresses(struct i4_translation *t, const struct i4_operand *operand)
{
    const struct i4_address_mask mask = i4_address_mask_unpack(operand->value);
    i4_emit_match(t, mask, I4_E);
    return mask.care == 0 && mask.wanted == 0 && !mask.inverted;
}

static bool load_pattern(struct i4_translation *t, struct i4_value pattern, enum i4_bit bit)
{
    struct i4_op *op = i4_emit(t, I4_BODY, I4_OP_LDE);
    i4_bind(t, op, &op->x, pattern);
    op->z = bit * t->machine->mask_words;
    return false;
}

static bool set_bit(struct i4_translation *t, const struct i4_operand *operand, enum i4_bit bit)
{
    const struct i4_condition condition = i4_condition_unpack(operand->value);
    struct i4_op *op = i4_emit(t, I4_BODY, I4_OP_SETE);
    i4_set_condition(t, op, operand);
    op->z = bit * t->machine->mask_words;
    return condition.either && condition.bits[0] == condition.bits[1] &&
           condition.negated[0] != condition.negated[1];
}

static bool set_mask(struct i4_translation *t, const struct i4_instruction *instruction,
                     enum i4_bit bit)
{
    if (instruction->opcode == I4_OP_ENABLE)
        return enable(t, instruction->operands);
    if (instruction->opcode == I4_OP_MASK)
        return match_addresses(t, instruction->operands);
    if (instruction->operands->kind == I4_OPERAND_CONDITION)
        return set_bit(t, instruction->operands, bit);
    const struct i4_value pattern = i4_scalar_value(t, instruction);
    if (instruction->opcode == I4_OP_LDEE1)
        load_pattern(t, pattern, I4_E1);
    return load_pattern(t, pattern, bit);
}

void i4_translate_mask(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const enum i4_bit bit = i4_opcode_target_bit(instruction->opcode);
    /* A PE that wakes may have missed the writes that the bounds are for. */
    if (bit == I4_E && instruction->opcode != I4_OP_WHERE && !(t->context & I4_ALL_ENABLED))
        i4_bounds_clear(t);
    if (i4_opcode_reads(instruction->opcode, I4_STATE_MASK_STACK)) {
        nest(t, instruction);
    } else {
        const bool full = set_mask(t, instruction, bit);
        if (bit != I4_E)
            return;
        t->context = (t->context & ~(unsigned)I4_ALL_ENABLED) | (full ? I4_ALL_ENABLED : 0);
    }
    i4_attach_work_count(t, &t->ops[(size_t)I4_BODY * I4_PART_CAPACITY + t->counts[I4_BODY] - 1]);
    t->mask_changed = true;
}

/* The word that an ACAR or buffer operand names, if it takes no index to tell. */
static uint64_t *fixed_place(const struct i4_translation *t, const struct i4_operand *operand)
{
    struct i4_control *control = &t->machine->control;
    if (operand->kind == I4_OPERAND_ACAR)
        return &control->acars[operand->value];
    return operand->kind == I4_OPERAND_BUFFER && !operand->indexed
               ? &control->buffer[operand->value]
               : NULL;
}

/* An op on the instruction's ACAR, which is *to, and its operand, which is *from. */
static struct i4_op *use_acar(struct i4_translation *t, enum i4_block_part part, unsigned code,
                              const struct i4_instruction *instruction)
{
    const uint64_t *place = fixed_place(t, instruction->operands);
    const struct i4_value word = !place && i4_operand_is_scalar(instruction->operands)
                                     ? i4_scalar_value(t, instruction)
                                     : i4_constant(0);
    struct i4_op *op = i4_emit(t, part, code);
    i4_bind(t, op, &op->x, word);
    op->from = place ? place : &op->x;
    op->to = &t->machine->control.acars[instruction->unit];
    return op;
}

/* An exchange is a store, and then a load of the word that the store kept for a roll-back. */
static void exchange(struct i4_translation *t, const struct i4_instruction *instruction)
{
    uint64_t *acar = &t->machine->control.acars[instruction->unit];
    uint64_t *place = fixed_place(t, instruction->operands);
    if (!place)
        i4_find(t, I4_DO_FIND_PLACE, instruction->operands);
    struct i4_op *store = i4_emit(t, I4_PROLOGUE, I4_OP_LDL);
    store->from = acar;
    store->to = place;
    if (instruction->opcode == I4_OP_EXCHL) {
        struct i4_op *load = i4_emit(t, I4_PROLOGUE, I4_OP_LDL);
        load->from = &store->z;
        load->to = acar;
    }
}

/* To work on a copy of an ACAR takes two instructions, but one op: its y leads from the ACAR that
 * it writes to the one that it starts from. */
static void change_acar(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const struct i4_operand *operand = instruction->operands;
    const uint64_t *acar = &t->machine->control.acars[instruction->unit];
    const struct i4_op *copy = t->acar_copy;
    const bool absorbs = copy && copy + 1 == t->ops + t->counts[I4_PROLOGUE] && copy->to == acar &&
                         !operand->indexed && fixed_place(t, operand) != acar;
    const ptrdiff_t start = absorbs ? copy->from - acar : 0;
    t->counts[I4_PROLOGUE] -= absorbs;
    struct i4_op *op = use_acar(t, I4_PROLOGUE, instruction->opcode, instruction);
    op->y = (uint64_t)start;
    t->acar_copy = instruction->opcode == I4_OP_LDL && operand->kind == I4_OPERAND_ACAR ? op : NULL;
}

void i4_translate_control(struct i4_translation *t, const struct i4_instruction *instruction)
{
    if (i4_opcode_writes(instruction->opcode, I4_STATE_OPERAND))
        exchange(t, instruction);
    else if (instruction->opcode != I4_OP_NOP)
        change_acar(t, instruction);
}

static void query(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const enum i4_opcode opcode = instruction->opcode;
    const struct i4_operand *operands = instruction->operands;
    const uint32_t *costs = t->machine->config.costs;
    if (opcode == I4_OP_LDC)
        i4_translate_or(t, (enum i4_register)operands->value);
    if (opcode == I4_OP_ASSERT)
        i4_set_condition(t, i4_emit(t, I4_PROBES, I4_DO_PROBE_ASSERTION), operands);
    if (t->fast->queue)
        i4_emit(t, I4_TAIL, I4_DO_FLUSH);
    struct i4_op *op = i4_emit(t, I4_TAIL, opcode);
    op->to = &t->machine->control.acars[instruction->unit];
    t->block->wait = costs[I4_CLASS_CU];
    if (operands->kind == I4_OPERAND_CONDITION)
        i4_set_condition(t, op, operands);
    if (opcode == I4_OP_FETCH || opcode == I4_OP_PUT) {
        i4_bind(t, op, &op->x, i4_row_value(t, operands));
        i4_bind(t, op, &op->y, i4_pe_value(t, operands + 1));
        t->block->wait += costs[I4_CLASS_MEM];
    }
}

void i4_translate_ending(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const enum i4_opcode opcode = instruction->opcode;
    if (i4_opcodes[opcode].cost == I4_CLASS_WAIT) {
        query(t, instruction);
    } else if (i4_opcode_is_acar_branch(opcode)) {
        use_acar(t, I4_TAIL, opcode, instruction);
    } else if (opcode == I4_OP_CALL || opcode == I4_OP_RET) {
        i4_emit(t, I4_PROLOGUE, I4_DO_CHECK_CALLS)->x = opcode == I4_OP_CALL ? I4_CALL_DEPTH : 0;
        i4_emit(t, I4_TAIL, opcode)->x = t->context;
    } else {
        i4_emit(t, I4_TAIL, I4_OP_JUMP);
    }
}
