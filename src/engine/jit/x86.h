/* An assembler for the few x86-64 instructions that the JIT uses, and what its two x86 targets
 * share. */
#ifndef I4_ENGINE_JIT_X86_H
#define I4_ENGINE_JIT_X86_H

#include "engine/jit/target.h"

/* The parts of an encoding, above its opcode byte. */
enum {
    X86_0F = 1 << 8,
    X86_38 = 2 << 8,
    X86_3A = 3 << 8,
    X86_66 = 1 << 10,
    X86_F3 = 2 << 10,
    X86_F2 = 3 << 10,
    X86_WIDE = 1 << 12,
    X86_VEX = 1 << 13,
    X86_EVEX = 1 << 14,
    X86_LONG = 1 << 15,    /* VEX.L, or 512 bits for EVEX */
    X86_PARTIAL = 1 << 16, /* what it reads in memory is not a whole vector */
    X86_IMM8 = 1 << 17,
    X86_IMM32 = 1 << 18,
    X86_IMM64 = 1 << 19,
    X86_BARE = 1 << 20,  /* it has no ModRM byte, and adds `reg` to the opcode */
    X86_DIGIT = 1 << 21, /* times a digit that stands in for `reg` */
    X86_YMM = X86_VEX | X86_LONG,
    X86_ZMM = X86_EVEX | X86_LONG | X86_WIDE,
};

/* `reg` is the destination, except in a store and in the forms with a digit. */
struct i4_x86_instruction {
    unsigned opcode;
    unsigned reg;
    unsigned source; /* VEX.vvvv */
    struct i4_jit_place rm;
    unsigned mask; /* a mask register that chooses lanes; 0 for none */
    int64_t immediate;
};

#define X86_PUT(code, ...) i4_x86_put(code, &(struct i4_x86_instruction){.opcode = __VA_ARGS__})

/* ---- x86.c ---- */

void i4_x86_put(struct i4_machine_code *code, const struct i4_x86_instruction *instruction);

/* `opcode` is that of a jump with a 32-bit distance. */
void i4_x86_jump(struct i4_machine_code *code, unsigned opcode, uint32_t label);

void i4_x86_bind_label(struct i4_machine_code *code, uint32_t label, enum i4_label_use use);

/* ---- target_x86.c ---- */

extern const struct i4_host_registers i4_x86_registers;

/* A micro-op that is one instruction: result = a op b, or op a. */
struct i4_x86_form {
    unsigned opcode;
    uint8_t immediate; /* added to the micro-op's own */
};

/* `forms` are the target's own, and `prefix` is X86_YMM or X86_ZMM. */
void i4_x86_encode(struct i4_machine_code *code, const struct i4_placed_uop *placed,
                   const struct i4_x86_form *forms, unsigned prefix);

/* For words and vectors. */
void i4_x86_move(struct i4_machine_code *code, enum i4_uop_type type, struct i4_jit_place to,
                 struct i4_jit_place from, unsigned prefix);

#endif
