/* The AVX-512 target (F and DQ): 32 vectors of eight words, and seven mask registers. */
#include "engine/jit/x86.h"

enum {
    ZMM_38 = X86_ZMM | X86_66 | X86_38,
    ZMM_3A = X86_ZMM | X86_66 | X86_3A | X86_IMM8,
    K_BYTE = X86_VEX | X86_66 | X86_0F,
    KMOVB_LOAD = K_BYTE | 0x90,
    KMOVB_STORE = K_BYTE | 0x91,
    VPBROADCASTQ_WORD = ZMM_38 | 0x7C,
    VPBLENDMQ = ZMM_38 | 0x64,
};

static const struct i4_x86_form forms[I4_UOP_CODES] = {
    [I4_U_TO_FLOAT] = {X86_ZMM | X86_F3 | X86_0F | 0xE6, 0},   /* vcvtqq2pd */
    [I4_U_TO_INTEGER] = {X86_ZMM | X86_66 | X86_0F | 0x7A, 0}, /* vcvttpd2qq */
    [I4_U_VMUL] = {ZMM_38 | 0x40, 0},                          /* vpmullq */
    [I4_U_VMAX] = {ZMM_38 | 0x3D, 0},                          /* vpmaxsq */
    [I4_U_VMIN] = {ZMM_38 | 0x39, 0},                          /* vpminsq */
    [I4_U_VABS] = {ZMM_38 | 0x1F, 0},                          /* vpabsq */
    [I4_U_PICK_ONE] = {ZMM_38 | 0x36, 0},                      /* vpermq */
    [I4_U_PICK_TWO] = {ZMM_38 | 0x7E, 0},                      /* vpermt2q */
    [I4_U_VEQUAL] = {ZMM_3A | 0x1F, 0},                        /* vpcmpeqq */
    [I4_U_VGREATER] = {ZMM_3A | 0x1F, 6},                      /* vpcmpnleq */
    [I4_U_VABOVE] = {ZMM_3A | 0x1E, 6},                        /* vpcmpnleuq */
    [I4_U_KAND] = {K_BYTE | X86_LONG | 0x41, 0},               /* kandb */
    [I4_U_KANDN] = {K_BYTE | X86_LONG | 0x42, 0},              /* kandnb */
    [I4_U_KOR] = {K_BYTE | X86_LONG | 0x45, 0},                /* korb */
    [I4_U_TO_MASK] = {K_BYTE | 0x92, 0},                       /* kmovb */
    [I4_U_TO_BITS] = {K_BYTE | 0x93, 0},                       /* kmovb */
};

static bool has(enum i4_uop_code code)
{
    return forms[code].opcode != 0;
}

static void move(struct i4_machine_code *code, enum i4_uop_type type, struct i4_jit_place to,
                 struct i4_jit_place from)
{
    if (type != I4_MASK)
        i4_x86_move(code, type, to, from, X86_ZMM);
    else if (to.kind == I4_IN_REGISTER)
        X86_PUT(code, KMOVB_LOAD, .reg = to.reg, .rm = from);
    else
        X86_PUT(code, KMOVB_STORE, .reg = from.reg, .rm = to);
}

static void encode(struct i4_machine_code *code, const struct i4_placed_uop *p)
{
    const struct i4_jit_place *args = p->args;
    if (p->uop->code == I4_U_BLEND) {
        X86_PUT(code, VPBLENDMQ, .reg = p->result, .source = args[0].reg, .rm = args[1],
                .mask = args[2].reg);
    } else if (p->uop->code == I4_U_SPLAT && args[0].kind == I4_IN_REGISTER) {
        X86_PUT(code, VPBROADCASTQ_WORD, .reg = p->result, .rm = args[0]);
    } else if (p->uop->code == I4_U_PICK_TWO) {
        move(code, I4_VECTOR, i4_in_register(p->result), args[0]);
        X86_PUT(code, forms[I4_U_PICK_TWO].opcode, .reg = p->result, .source = args[1].reg,
                .rm = args[2]);
    } else {
        i4_x86_encode(code, p, forms, X86_ZMM);
    }
}

const struct i4_target i4_avx512_target = {
    .lanes = 8,
    .registers = &i4_x86_registers,
    .vectors = UINT32_MAX,
    .masks = 0xFE, /* k0 cannot choose lanes */
    .has = has,
    .encode = encode,
    .move = move,
};
