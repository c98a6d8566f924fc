/* A block while it is being translated. */
#ifndef I4_ENGINE_TRANSLATION_H
#define I4_ENGINE_TRANSLATION_H

#include "engine/translate/splitter.h"
#include "isa/effects.h"

enum i4_block_part { I4_PROLOGUE, I4_PROBES, I4_BODY, I4_TAIL, I4_PARTS };

/* At worst each probe and each op of the body is a phase, with its I4_DO_SWEEP. */
enum {
    I4_PART_CAPACITY = I4_BLOCK_STEPS * I4_OPS_PER_STEP,
    I4_BLOCK_CAPACITY = (I4_PARTS + 2 * (I4_OPS_PER_PHASE + 1)) * I4_PART_CAPACITY
};

/* A word that an op needs: a constant, or else what a prologue op works out at each run. */
struct i4_value {
    uint64_t constant;
    struct i4_op *producer;
};

/* An array op's operand. */
struct i4_op_input {
    bool known;
    enum i4_op_access access;
    struct i4_value x;
    struct i4_value plan;
    struct i4_pattern pattern; /* if the plan is a constant */
};

struct i4_op_binding {
    const struct i4_op *user;
    uint64_t *field;
    struct i4_op *producer;
};

/* The ACARs whose values the translator knows. */
struct i4_known_acars {
    unsigned which;     /* as a set */
    unsigned unwritten; /* those that no op has loaded with that value yet */
    uint64_t words[I4_ACARS];
};

/* In every PE, RGA is the PE's number, rotated left, with only some of its bits kept. */
struct i4_pe_bits {
    uint64_t kept; /* 0 if RGA is anything else */
    unsigned rotation;
};

struct i4_translation {
    struct i4_fast *fast;
    struct i4_machine *machine;
    struct i4_block *block;
    unsigned context;    /* after the instructions so far */
    struct i4_span span; /* since the last route whose cost only a run can tell */

    uint32_t pc, next_pc; /* of the instruction at hand; of the one that follows it */
    uint32_t label;       /* of the branch that ends the block, or UINT32_MAX */
    uint64_t max_steps;

    bool folds;
    struct i4_known_acars known;
    uint64_t unrolled_steps; /* the block's steps at the end of the loop that is being unrolled */

    /* What each register is known to equal. Reading that instead often leaves its load dead. */
    struct i4_op_input copies[I4_REGISTERS];
    unsigned changed; /* registers, as I4_USE_… */
    bool mask_changed;
    uint64_t bounds[I4_REGISTERS];
    struct i4_pe_bits pe_bits;

    /* Work under an unknown mask that no op has counted yet. */
    uint64_t work;
    uint64_t work_cost;

    struct i4_op *depth_check; /* the block's I4_DO_CHECK_DEPTH, once it needs one */
    struct i4_op *acar_copy;   /* the last op that changed an ACAR, if it loaded it from another */
    size_t counts[I4_PARTS];
    size_t binding_count;
    uint32_t length; /* of `laid_out` */

    /* Only these are not zeroed for each block. */
    struct i4_op ops[I4_PARTS * I4_PART_CAPACITY];
    struct i4_op laid_out[I4_BLOCK_CAPACITY];
    uint32_t moved_to[I4_PARTS * I4_PART_CAPACITY];
    struct i4_op_binding bindings[I4_PART_CAPACITY];
};

static inline struct i4_value i4_constant(uint64_t word)
{
    return (struct i4_value){.constant = word};
}

static inline bool i4_ends_block(enum i4_opcode opcode)
{
    return i4_opcodes[opcode].cost == I4_CLASS_WAIT || i4_opcode_writes(opcode, I4_STATE_PC);
}

/* The instruction's label, or else UINT32_MAX. */
static inline uint32_t i4_label_of(const struct i4_instruction *instruction)
{
    const struct i4_operand *label =
        &instruction->operands[instruction->operands->kind != I4_OPERAND_LABEL];
    return label->kind == I4_OPERAND_LABEL ? (uint32_t)label->value : UINT32_MAX;
}

/* The word of a first operand that is a number and has no index. */
static inline uint64_t i4_literal_word(const struct i4_instruction *instruction)
{
    const struct i4_operand *operand = instruction->operands;
    return operand->kind == I4_OPERAND_INTEGER &&
                   i4_opcodes[instruction->opcode].takes == I4_TAKES_FLOAT
               ? i4_float_word((double)(int64_t)operand->value)
               : operand->value;
}

/* ---- fold.c ---- */

/* The instruction, with constants in place of the known ACARs. */
struct i4_instruction i4_fold_operands(const struct i4_known_acars *known,
                                       const struct i4_instruction *instruction);

/* Runs an instruction of the control unit now, if it can, and sets next_pc. */
bool i4_fold_control(struct i4_translation *t, const struct i4_instruction *instruction);

/* Emits loads of the known ACARs, before an instruction that was not folded or, with NULL, at the
 * end of the block. */
void i4_fold_write_acars(struct i4_translation *t, const struct i4_instruction *next);

/* ---- emit.c ---- */

struct i4_op *i4_emit(struct i4_translation *t, enum i4_block_part part, unsigned code);

/* A prologue op that works a value out. Until an op is bound to it, it writes to its own z. */
struct i4_op *i4_emit_producer(struct i4_translation *t, unsigned code, const uint64_t *from);

/* Has the value put in a field of the op. */
void i4_bind(struct i4_translation *t, struct i4_op *op, uint64_t *field, struct i4_value value);

/* Emits one of I4_DO_FIND_… for an operand that may be indexed. */
struct i4_value i4_find(struct i4_translation *t, enum i4_code code,
                        const struct i4_operand *operand);

/* An operand's constant part plus any index; its line; the PE that it names. */
struct i4_value i4_count_value(struct i4_translation *t, const struct i4_operand *operand);
struct i4_value i4_row_value(struct i4_translation *t, const struct i4_operand *operand);
struct i4_value i4_pe_value(struct i4_translation *t, const struct i4_operand *operand);

/* The word that the control unit broadcasts for a scalar first operand. */
struct i4_value i4_scalar_value(struct i4_translation *t, const struct i4_instruction *instruction);

void i4_set_condition(const struct i4_translation *t, struct i4_op *op,
                      const struct i4_operand *operand);

/* ---- layout.c ---- */

/* Drops the dead ops and moves the rest to the block. False when out of memory. */
bool i4_translation_finish(struct i4_translation *t);

/* ---- bounds.c ---- */

void i4_bounds_clear(struct i4_translation *t);

/* For a work instruction or a route, once it is translated. */
void i4_bounds_follow(struct i4_translation *t, const struct i4_instruction *instruction);

/* Whether a GET, or an instruction on *X or #X, is sure to name only PEs or rows that exist. */
bool i4_bounds_prove(const struct i4_translation *t, const struct i4_instruction *instruction);

/* ---- pe_tests.c ---- */

/* Applies an op that changes RGA in every PE. */
void i4_pe_bits_follow(struct i4_pe_bits *bits, unsigned code, struct i4_op_input input);

/* False, with nothing emitted, if it is not a test of the PE's number. */
bool i4_translate_pe_test(struct i4_translation *t, unsigned code, struct i4_op_input input,
                          enum i4_bit bit);

/* ---- work.c ---- */

void i4_translate_work(struct i4_translation *t, const struct i4_instruction *instruction);

/* Gives the route's steps, which are its producer's z if it has one. */
struct i4_value i4_translate_route(struct i4_translation *t,
                                   const struct i4_instruction *instruction);

void i4_translate_or(struct i4_translation *t, enum i4_register r);

/* Whether the instruction has a probe that must see RGA or its operand. */
bool i4_probes_values(const struct i4_translation *t, const struct i4_instruction *instruction);

/* ---- control.c ---- */

void i4_translate_mask(struct i4_translation *t, const struct i4_instruction *instruction);

/* Sets a mode bit in the PEs whose numbers match, and clears it in the others. */
void i4_emit_match(struct i4_translation *t, struct i4_address_mask mask, enum i4_bit bit);

/* Has the op count the work done so far under the present mask. */
void i4_attach_work_count(struct i4_translation *t, struct i4_op *op);

/* An instruction of the control unit that does not end a block; one that does. */
void i4_translate_control(struct i4_translation *t, const struct i4_instruction *instruction);
void i4_translate_ending(struct i4_translation *t, const struct i4_instruction *instruction);

#endif
