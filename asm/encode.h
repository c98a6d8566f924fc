/* The second pass: what encode.c, operands.c and lint.c share. */
#ifndef I4_ASM_ENCODE_H
#define I4_ASM_ENCODE_H

#include "asm/context.h"

/* An instruction as it is being encoded. */
struct encoding {
    uint32_t pc;
    const struct item *item;
    const struct i4_opcode_info *info;
    struct i4_instruction instruction;
    struct site sites[2];
    const struct symbol *bases[2]; /* the name behind each memory operand */
    bool is_loop_word;
};

/* The type inferred for each register from the lines above. */
struct lint {
    struct holding {
        enum { HOLDS_UNKNOWN, HOLDS_INTEGER, HOLDS_FLOAT, HOLDS_LOOP_WORD, HOLDS_PATTERN } kind;
        struct site origin;
    } registers[I4_REGISTERS], acars[I4_ACARS], buffer[I4_BUFFER_WORDS];

    struct counter {
        bool has_no_increment;
        bool is_loop_word;    /* the 0 was written as an increment */
        uint32_t last_change; /* the instruction after the last that wrote the ACAR */
    } counters[I4_ACARS];
};

/* Encodes the statement's operand `written` into position `position`; false after an error. */
bool i4_asm_operand(struct assembler *as, struct encoding *encoding, size_t position,
                    size_t written);

/* The instruction that an operand labels. */
bool i4_asm_target(struct assembler *as, const struct item *item, size_t written, uint64_t *pc);

struct lint i4_asm_lint_start(const struct assembler *as);
void i4_asm_lint(struct assembler *as, struct lint *lint, const struct encoding *encoding);
void i4_asm_lint_end(struct assembler *as);

#endif
