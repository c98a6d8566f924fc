/* The AVX2 target: 16 vectors of four words. A mask is the sign bits of a vector. */
#include "engine/jit/x86.h"

enum {
    YMM_0F = X86_YMM | X86_66 | X86_0F,
    YMM_38 = X86_YMM | X86_66 | X86_38,
    YMM_3A = X86_YMM | X86_66 | X86_3A | X86_IMM8,
    VMOVQ = X86_VEX | X86_WIDE | X86_66 | X86_0F | 0x6E,
    VBLENDVPD = YMM_3A | 0x4B,
};

static const struct i4_x86_form forms[I4_UOP_CODES] = {
    [I4_U_HALVES] = {YMM_3A | 0x06, 0},           /* vperm2f128 */
    [I4_U_PAIRS] = {YMM_0F | X86_IMM8 | 0xC6, 0}, /* vshufpd */
    [I4_U_VEQUAL] = {YMM_38 | 0x29, 0},           /* vpcmpeqq */
    [I4_U_VGREATER] = {YMM_38 | 0x37, 0},         /* vpcmpgtq */
    [I4_U_KAND] = {YMM_0F | 0x54, 0},             /* vandpd */
    [I4_U_KANDN] = {YMM_0F | 0x55, 0},            /* vandnpd */
    [I4_U_KOR] = {YMM_0F | 0x56, 0},              /* vorpd */
    [I4_U_TO_BITS] = {YMM_0F | 0x50, 0},          /* vmovmskpd */
};

static bool has(enum i4_uop_code code)
{
    return forms[code].opcode != 0;
}

static void encode(struct i4_machine_code *code, const struct i4_placed_uop *placed)
{
    struct i4_placed_uop p = *placed;
    if (p.uop->code == I4_U_BLEND) {
        X86_PUT(code, VBLENDVPD, .reg = p.result, .source = p.args[0].reg, .rm = p.args[1],
                .immediate = p.args[2].reg << 4);
        return;
    }
    if (p.uop->code == I4_U_SPLAT && p.args[0].kind == I4_IN_REGISTER) {
        X86_PUT(code, VMOVQ, .reg = p.result, .rm = p.args[0]);
        p.args[0] = i4_in_register(p.result);
    }
    i4_x86_encode(code, &p, forms, X86_YMM);
}

static void move(struct i4_machine_code *code, enum i4_uop_type type, struct i4_jit_place to,
                 struct i4_jit_place from)
{
    i4_x86_move(code, type, to, from, X86_YMM);
}

const struct i4_target i4_avx2_target = {
    .lanes = 4,
    .registers = &i4_x86_registers,
    .vectors = 0xFFFF,
    .has = has,
    .encode = encode,
    .move = move,
};
