/* Constant folding for the control unit, which also unrolls short loops.
 *
 * Once a block has loaded an ACAR with a constant, the translator computes with that ACAR itself.
 * Operands that it indexes become constants, and a branch on it is followed rather than translated:
 *
 *         LIT(0)  1, 2, 0                ADRN  row 0
 *     L:  ADRN    X(0)           →       ADRN  row 1
 *         TXLTM(0) ,L                    ADRN  row 2
 *                                        LIT(0), with its last value
 *
 * The checks of those rows go, routes get fixed plans, and the writes to RGA between passes die. A
 * loop is unrolled only if all of it fits in the block, which a dry run tells. */
#include "engine/translate/translation.h"
#include "machine/control.h"

static bool is_known(const struct i4_known_acars *known, uint64_t acar)
{
    return known->which >> acar & 1;
}

struct i4_instruction i4_fold_operands(const struct i4_known_acars *known,
                                       const struct i4_instruction *instruction)
{
    struct i4_instruction folded = *instruction;
    for (struct i4_operand *operand = folded.operands; operand != folded.operands + 2; operand++) {
        if (operand->indexed && is_known(known, operand->acar)) {
            operand->value += (uint64_t)(int64_t)i4_acar_index(known->words[operand->acar]);
            operand->indexed = false;
        }
        /* A float's word is taken as it is, like an ACAR's. */
        if (operand->kind == I4_OPERAND_ACAR && is_known(known, operand->value) &&
            !i4_opcode_writes(folded.opcode, I4_STATE_OPERAND))
            *operand =
                (struct i4_operand){known->words[operand->value], I4_OPERAND_FLOAT, false, 0};
    }
    return folded;
}

/* Whether the instruction reads nothing but constants. *w is then its operand. */
static bool has_known_inputs(const struct i4_known_acars *known,
                             const struct i4_instruction *instruction, uint64_t *w)
{
    const struct i4_operand *operand = instruction->operands;
    *w = i4_literal_word(instruction);
    return i4_opcodes[instruction->opcode].cost == I4_CLASS_CU &&
           i4_opcodes[instruction->opcode].form->unit == I4_UNIT_ACAR && !operand->indexed &&
           operand->kind != I4_OPERAND_ACAR && operand->kind != I4_OPERAND_BUFFER &&
           (is_known(known, instruction->unit) ||
            !i4_opcode_reads(instruction->opcode, I4_STATE_OWN_ACAR));
}

/* Runs an instruction whose operands are folded, if its inputs are known. */
static bool run_known(struct i4_known_acars *known, const struct i4_instruction *instruction,
                      uint32_t *pc)
{
    const enum i4_opcode opcode = instruction->opcode;
    uint64_t w = 0;
    if (opcode == I4_OP_JUMP || opcode == I4_OP_SKIP) {
        *pc = i4_label_of(instruction);
        return true;
    }
    if (!has_known_inputs(known, instruction, &w))
        return false;
    uint64_t *acar = &known->words[instruction->unit];
    const bool branches = i4_opcode_is_acar_branch(opcode);
    *pc = branches && i4_acar_branches(opcode, *acar, w) ? i4_label_of(instruction) : *pc + 1;
    if (i4_opcode_writes(opcode, I4_STATE_OWN_ACAR)) {
        *acar = branches ? i4_acar_step(*acar) : i4_acar_compute(opcode, *acar, w);
        known->which |= 1U << instruction->unit;
        known->unwritten |= 1U << instruction->unit;
    }
    return true;
}

static void drop_written(struct i4_known_acars *known, const struct i4_instruction *instruction)
{
    known->which &= ~((i4_instruction_writes(instruction) & I4_STATE_ACARS) / I4_STATE_C0);
}

/* The steps until the program gets past the branch at t->pc; 0 if only a run can tell, or if the
 * block has no room for them. */
static uint64_t count_loop_steps(const struct i4_translation *t)
{
    const struct i4_program *program = t->machine->program;
    struct i4_known_acars known = t->known;
    uint32_t pc = t->pc;
    for (uint64_t steps = 0; t->block->steps + steps <= t->max_steps; steps++) {
        if (pc > t->pc)
            return steps;
        const struct i4_instruction instruction = i4_fold_operands(&known, &program->code[pc]);
        if (run_known(&known, &instruction, &pc))
            continue;
        if (i4_ends_block(instruction.opcode))
            break;
        drop_written(&known, &instruction);
        pc++;
    }
    return 0;
}

bool i4_fold_control(struct i4_translation *t, const struct i4_instruction *instruction)
{
    struct i4_known_acars known = t->known;
    uint32_t pc = t->pc;
    const bool unrolling = t->block->steps < t->unrolled_steps;
    const bool jumps = i4_opcode_writes(instruction->opcode, I4_STATE_PC) &&
                       !i4_opcode_is_acar_branch(instruction->opcode);
    if (!t->folds || (jumps && !unrolling) || !run_known(&known, instruction, &pc))
        return false;
    if (pc <= t->pc && !unrolling) {
        t->unrolled_steps = t->block->steps + count_loop_steps(t);
        if (t->unrolled_steps == t->block->steps)
            return false;
    }
    t->known = known;
    t->next_pc = pc;
    return true;
}

void i4_fold_write_acars(struct i4_translation *t, const struct i4_instruction *next)
{
    for (unsigned acar = 0; acar < I4_ACARS; acar++)
        if (t->known.unwritten >> acar & 1)
            i4_translate_control(
                t, &(struct i4_instruction){I4_OP_LIT,
                                            (uint8_t)acar,
                                            {{t->known.words[acar], I4_OPERAND_FLOAT, false, 0}}});
    t->known.unwritten = 0;
    if (next)
        drop_written(&t->known, next);
}
