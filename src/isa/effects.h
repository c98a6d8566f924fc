/* What an instruction reads, writes and may raise, from its row in isa.def.
 *
 * A row speaks of "the operand" and "the ACAR (n)". The i4_instruction_… functions replace these
 * with the parts that one instruction names:
 *
 *     ADRN *A(1)    the row:          reads RGA, OPERAND                    writes RGA
 *                   the instruction:  reads RGA, MEMORY, RGX, C1, E         writes RGA
 *
 * A write may be partial. RGA, RGS, RGX and memory change only in the enabled PEs. */
#ifndef I4_ISA_EFFECTS_H
#define I4_ISA_EFFECTS_H

#include "isa/isa.h"

/* The parts of a machine's state, as members of a set. */
enum i4_state {
    I4_STATE_RGA = 1 << 0, /* in the order of enum i4_register */
    I4_STATE_RGB = 1 << 1,
    I4_STATE_RGR = 1 << 2,
    I4_STATE_RGS = 1 << 3,
    I4_STATE_RGX = 1 << 4,
    I4_STATE_E = 1 << 5, /* in the order of enum i4_bit */
    I4_STATE_E1 = 1 << 6,
    I4_STATE_F = 1 << 7,
    I4_STATE_F1 = 1 << 8,
    I4_STATE_G = 1 << 9,
    I4_STATE_H = 1 << 10,
    I4_STATE_I = 1 << 11,
    I4_STATE_J = 1 << 12,
    I4_STATE_C0 = 1 << 13, /* then C1, C2 and C3 */
    I4_STATE_BUFFER = 1 << 17,
    I4_STATE_MEMORY = 1 << 18,
    I4_STATE_SHARED = 1 << 19,
    I4_STATE_MASK_STACK = 1 << 20,
    I4_STATE_CALL_STACK = 1 << 21,
    I4_STATE_TRAP_HANDLER = 1 << 22,
    I4_STATE_PC = 1 << 23, /* written by an instruction that may jump or halt */
    I4_STATE_OUTPUT = 1 << 24,

    /* Only in the rows of isa.def. */
    I4_STATE_OPERAND = 1 << 25,  /* what the first operand names */
    I4_STATE_OWN_ACAR = 1 << 26, /* the ACAR (n) after the mnemonic */
    I4_STATE_ROUTED = 1 << 27,   /* the register that a route sends */

    I4_STATE_REGISTERS = I4_STATE_E - I4_STATE_RGA,
    I4_STATE_MODES = I4_STATE_C0 - I4_STATE_E,
    I4_STATE_ACARS = I4_STATE_BUFFER - I4_STATE_C0,

    /* What a trap writes, in addition to the instruction's own result. */
    I4_STATE_OF_TRAP = I4_STATE_F | I4_STATE_CALL_STACK | I4_STATE_TRAP_HANDLER | I4_STATE_PC,
};

/* The faults, in the order of enum i4_fault_kind, and the trap. A trap is a call, so it may raise
 * a stack fault. */
enum i4_exception {
    I4_RAISES_ADDRESS = 1 << 0,
    I4_RAISES_DIVIDE = 1 << 1,
    I4_RAISES_ROUTE = 1 << 2,
    I4_RAISES_STACK = 1 << 3,
    I4_RAISES_ASSERT = 1 << 4,
    I4_RAISES_TRAP = 1 << 5,
};

static inline uint32_t i4_state_of_register(enum i4_register r)
{
    return (uint32_t)I4_STATE_RGA << r;
}

static inline uint32_t i4_state_of_bit(enum i4_bit bit)
{
    return (uint32_t)I4_STATE_E << bit;
}

static inline uint32_t i4_state_of_acar(unsigned acar)
{
    return (uint32_t)I4_STATE_C0 << acar;
}

/* Whether a disabled PE keeps the register's old value. */
static inline bool i4_register_is_masked(enum i4_register r)
{
    return r != I4_RGB && r != I4_RGR;
}

/* The first register in a set, or I4_REGISTERS if it has none. */
static inline enum i4_register i4_state_register(uint32_t set)
{
    return (enum i4_register)__builtin_ctz(set | I4_STATE_E);
}

/* The first mode bit in a set, or I4_BITS if it has none. */
static inline enum i4_bit i4_state_bit(uint32_t set)
{
    return (enum i4_bit)__builtin_ctz((set | I4_STATE_C0) / I4_STATE_E);
}

/* ---- One instruction, with its operands ---- */

uint32_t i4_instruction_reads(const struct i4_instruction *instruction);
uint32_t i4_instruction_writes(const struct i4_instruction *instruction);
uint32_t i4_instruction_raises(const struct i4_instruction *instruction);

/* ---- An opcode's row ---- */

/* Whether the row reads, or writes, any member of the set. */
static inline bool i4_opcode_reads(enum i4_opcode opcode, uint32_t set)
{
    return i4_opcodes[opcode].reads & set;
}

static inline bool i4_opcode_writes(enum i4_opcode opcode, uint32_t set)
{
    return i4_opcodes[opcode].writes & set;
}

/* The register that it stores, tests or computes with, apart from its operand; or I4_REGISTERS. */
static inline enum i4_register i4_opcode_source(enum i4_opcode opcode)
{
    return i4_state_register(i4_opcodes[opcode].reads);
}

/* The register that takes the result, or I4_REGISTERS. SWAP gives RGA, and also writes RGB. */
static inline enum i4_register i4_opcode_target(enum i4_opcode opcode)
{
    return i4_state_register(i4_opcodes[opcode].writes);
}

/* The mode bit that takes the result, or I4_BITS. LDEE1 gives E, and also writes E1. */
static inline enum i4_bit i4_opcode_target_bit(enum i4_opcode opcode)
{
    return i4_state_bit(i4_opcodes[opcode].writes);
}

static inline bool i4_opcode_may_trap(enum i4_opcode opcode)
{
    return i4_opcodes[opcode].raises & I4_RAISES_TRAP;
}

/* LDA to LDX: each PE copies its own operand to a register. */
static inline bool i4_opcode_is_load(enum i4_opcode opcode)
{
    return i4_opcodes[opcode].form->slots[0] == I4_SLOT_WORD &&
           i4_opcodes[opcode].reads == I4_STATE_OPERAND;
}

/* STA to STX. */
static inline bool i4_opcode_is_store(enum i4_opcode opcode)
{
    return i4_class_is_work(i4_opcodes[opcode].cost) && i4_opcode_writes(opcode, I4_STATE_OPERAND);
}

/* A test into I or J. */
static inline bool i4_opcode_is_test(enum i4_opcode opcode)
{
    return i4_class_is_work(i4_opcodes[opcode].cost) && i4_opcode_writes(opcode, I4_STATE_MODES);
}

static inline bool i4_opcode_is_acar_branch(enum i4_opcode opcode)
{
    return i4_opcode_reads(opcode, I4_STATE_OWN_ACAR) && i4_opcode_writes(opcode, I4_STATE_PC);
}

/* TXLTM to TXEFM, which add the increment after their test. */
static inline bool i4_opcode_is_loop_branch(enum i4_opcode opcode)
{
    return i4_opcode_is_acar_branch(opcode) && i4_opcode_writes(opcode, I4_STATE_OWN_ACAR);
}

#endif
