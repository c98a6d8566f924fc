/* What the JIT needs from an instruction set. */
#ifndef I4_ENGINE_JIT_TARGET_H
#define I4_ENGINE_JIT_TARGET_H

#include "engine/jit/uop.h"

/* Where an argument is. */
struct i4_jit_place {
    enum { I4_NO_PLACE, I4_IN_REGISTER, I4_IN_MEMORY, I4_IN_CONSTANTS, I4_IMMEDIATE } kind;
    unsigned reg;   /* the register, or the base of the address */
    int64_t offset; /* from that base or from the first constant; or else the immediate */
};

/* A micro-op with its places. The result shares a register with no argument but the first. */
struct i4_placed_uop {
    const struct i4_uop *uop;
    unsigned result;
    struct i4_jit_place args[I4_UOP_ARGS];
};

struct i4_host_registers {
    uint32_t words; /* those that the allocator may use; a call keeps none of them */
    uint8_t globals[I4_GLOBALS];
    uint8_t arguments[I4_UOP_ARGS];
    uint8_t result;
};

struct i4_target {
    unsigned lanes;
    const struct i4_host_registers *registers;
    uint32_t vectors; /* the registers, as a set */
    uint32_t masks;   /* 0 if masks are kept in vectors */

    /* Asked only about OPTIONAL micro-ops. */
    bool (*has)(enum i4_uop_code code);

    /* A CALL finds its arguments in their registers. */
    void (*encode)(struct i4_machine_code *code, const struct i4_placed_uop *placed);

    /* One of the two places is a register. A word may be an immediate of any size. */
    void (*move)(struct i4_machine_code *code, enum i4_uop_type type, struct i4_jit_place to,
                 struct i4_jit_place from);
};

static inline struct i4_jit_place i4_in_register(unsigned reg)
{
    return (struct i4_jit_place){I4_IN_REGISTER, reg, 0};
}

static inline struct i4_jit_place i4_in_memory(unsigned base, int64_t offset)
{
    return (struct i4_jit_place){I4_IN_MEMORY, base, offset};
}

/* ---- code.c ---- */

/* Notes that the label's place must be added to the 32-bit number at `at`. */
void i4_code_patch_later(struct i4_machine_code *code, size_t at, uint32_t label);

/* ---- print.c ---- */

void i4_uop_print(const struct i4_builder *b, i4_ref ref);

#endif
