/* What the control unit computes on an ACAR, apart from operands and the program counter. */
#ifndef I4_MACHINE_CONTROL_H
#define I4_MACHINE_CONTROL_H

#include "machine/arithmetic.h"

static inline uint64_t i4_acar_step(uint64_t acar)
{
    return i4_acar_with_index(acar, acar + (uint64_t)i4_acar_increment(acar));
}

static inline uint64_t i4_word_rotate_left(uint64_t word, uint64_t count)
{
    return word << (count % 64) | word >> ((0 - count) % 64);
}

/* The new ACAR, from the old one and the operand. */
static inline uint64_t i4_acar_compute(enum i4_opcode opcode, uint64_t acar, uint64_t w)
{
    switch (opcode) {
    case I4_OP_SLIT:
        return i4_acar_with_index(acar, w);
    case I4_OP_SLIM:
        return i4_acar_with_limit(acar, w);
    case I4_OP_ALIT:
    case I4_OP_CADD:
        return i4_acar_with_index(acar, acar + w);
    case I4_OP_CSUB:
        return i4_acar_with_index(acar, acar - w);
    case I4_OP_CLC:
        return 0;
    case I4_OP_COMPC:
        return ~acar;
    case I4_OP_CAND:
        return acar & w;
    case I4_OP_COR:
        return acar | w;
    case I4_OP_CEXOR:
        return acar ^ w;
    case I4_OP_CSHL:
        return i4_word_shift_left(acar, w);
    case I4_OP_CSHR:
        return i4_word_shift_right(acar, w);
    case I4_OP_CROTL:
        return i4_word_rotate_left(acar, w);
    case I4_OP_CROTR:
        return i4_word_rotate_left(acar, 0 - w);
    case I4_OP_INCRXC:
        return i4_acar_step(acar);
    case I4_OP_LEADO:
        return acar ? (uint64_t)__builtin_clzll(acar) : 64;
    default: /* LIT, LDL */
        return w;
    }
}

/* The test of the branch on true. */
static inline bool i4_acar_test(enum i4_opcode opcode, uint64_t acar, uint64_t w)
{
    const int32_t index = i4_acar_index(acar);
    switch (opcode) {
    case I4_OP_ZERT:
        return acar == 0;
    case I4_OP_ONEST:
        return acar == UINT64_MAX;
    case I4_OP_ZERXT:
        return index == 0;
    case I4_OP_EQLXT:
        return index == i4_acar_index(w);
    case I4_OP_GRTRT:
        return index > i4_acar_index(w);
    case I4_OP_LESST:
        return index < i4_acar_index(w);
    case I4_OP_TXLTM:
        return index < i4_acar_limit(acar);
    case I4_OP_TXGTM:
        return index > i4_acar_limit(acar);
    case I4_OP_TXETM:
        return index == i4_acar_limit(acar);
    case I4_OP_WEQLT:
        return acar == w;
    case I4_OP_WGRTT:
        return (int64_t)acar > (int64_t)w;
    case I4_OP_WLEST:
        return (int64_t)acar < (int64_t)w;
    case I4_OP_FEQLT:
        return i4_word_float(acar) == i4_word_float(w);
    case I4_OP_FGRTT:
        return i4_word_float(acar) > i4_word_float(w);
    default: /* FLEST */
        return i4_word_float(acar) < i4_word_float(w);
    }
}

/* Branches come in pairs: the even code is taken on true, and the odd one on false. */
static inline bool i4_acar_branches(enum i4_opcode opcode, uint64_t acar, uint64_t w)
{
    return i4_acar_test(opcode & ~1U, acar, w) != (opcode & 1);
}

#endif
