/* An upper bound for each register in the enabled PEs, as an unsigned word. An address or a
 * partner that was made by masking, shifting or taking a remainder needs no probe, and so does not
 * end its block. */
#include "engine/translate/translation.h"
#include "machine/arithmetic.h"

#define UNBOUNDED UINT64_MAX

void i4_bounds_clear(struct i4_translation *t)
{
    for (size_t r = 0; r < I4_REGISTERS; r++)
        t->bounds[r] = r == I4_RGX ? I4_RGX_MASK : UNBOUNDED;
}

static bool is_constant(const struct i4_operand *operand)
{
    return operand->kind == I4_OPERAND_INTEGER && !operand->indexed;
}

static uint64_t bound_of(const struct i4_translation *t, const struct i4_operand *operand)
{
    if (operand->kind == I4_OPERAND_REGISTER)
        return t->bounds[operand->value];
    if (operand->kind == I4_OPERAND_PE)
        return t->machine->config.pes - 1;
    return is_constant(operand) ? operand->value : UNBOUNDED;
}

static uint64_t sum(uint64_t a, uint64_t x)
{
    return a > UNBOUNDED - x ? UNBOUNDED : a + x;
}

/* That of RGA after the instruction. A signed division keeps a bound only if no sign can be set. */
static uint64_t result_of(enum i4_opcode opcode, const struct i4_operand *operand, uint64_t a,
                          uint64_t x)
{
    const bool divides_well = (a | x) <= INT64_MAX && x > 0;
    switch (opcode) {
    case I4_OP_CLRA:
        return 0;
    case I4_OP_ADD:
        return sum(a, x);
    case I4_OP_MUL:
        return x != 0 && a > UNBOUNDED / x ? UNBOUNDED : a * x;
    case I4_OP_DIV:
        return divides_well ? a / (is_constant(operand) ? x : 1) : UNBOUNDED;
    case I4_OP_MOD:
        return divides_well ? x - 1 : UNBOUNDED;
    case I4_OP_AND:
        return I4_MIN(a, x);
    case I4_OP_OR:
    case I4_OP_EOR:
        return UNBOUNDED >> __builtin_clzll(a | x | 1);
    case I4_OP_SAP:
        return I4_MIN(a, (uint64_t)INT64_MAX);
    case I4_OP_SHAR:
        return is_constant(operand) ? i4_word_shift_right(a, x) : a;
    default:
        return UNBOUNDED;
    }
}

void i4_bounds_follow(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const enum i4_opcode opcode = instruction->opcode;
    const uint64_t x = bound_of(t, instruction->operands);
    uint64_t *bounds = t->bounds;
    const enum i4_register target = i4_opcode_target(opcode);
    if (target == I4_REGISTERS)
        return;
    if (i4_opcodes[opcode].cost == I4_CLASS_HOP)
        bounds[I4_RGR] = UNBOUNDED;
    else if (opcode == I4_OP_SWAP)
        bounds[I4_RGA] = bounds[I4_RGB] = I4_MAX(bounds[I4_RGA], bounds[I4_RGB]);
    else if (target == I4_RGX)
        bounds[I4_RGX] = opcode == I4_OP_LDX ? I4_MIN(x, I4_RGX_MASK) : I4_RGX_MASK;
    else if (i4_opcode_is_load(opcode))
        bounds[target] = x;
    else
        bounds[I4_RGA] = result_of(opcode, instruction->operands, bounds[I4_RGA], x);
}

bool i4_bounds_prove(const struct i4_translation *t, const struct i4_instruction *instruction)
{
    const struct i4_config *config = &t->machine->config;
    const struct i4_operand *operand = instruction->operands;
    if (instruction->opcode == I4_OP_GET)
        return t->bounds[I4_RGS] < config->pes;
    const uint64_t index = t->bounds[operand->kind == I4_OPERAND_ROW_X ? I4_RGX : I4_RGS];
    return config->memory == I4_ADDRESS_SPACE ||
           (!operand->indexed && sum(index, operand->value % I4_ADDRESS_SPACE) < config->memory);
}
