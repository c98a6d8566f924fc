/* The micro-ops that AVX2 and AVX-512 encode alike: words, control flow, and the vector operations
 * that differ only in their prefix. Beyond the baseline, it uses BMI2 and POPCNT.
 *
 * Compiled code follows the System V calling convention on every host; see I4_JIT_ABI. */
#include "base/array.h"
#include "engine/jit/x86.h"

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };

enum {
    LOAD = X86_WIDE | 0x8B,
    STORE = X86_WIDE | 0x89,
    LEA = X86_WIDE | 0x8D,
    ARITHMETIC = X86_WIDE | X86_IMM32 | 0x81, /* with the operation's digit */
    ADD_DIGIT = 0,
    CMP_DIGIT = 7,
    VZEROUPPER = X86_VEX | X86_BARE | X86_0F | 0x77,
    PACKED = X86_66 | X86_0F,
};

const struct i4_host_registers i4_x86_registers = {
    .words = 1 << RAX | 1 << RCX | 1 << RDX | 1 << RSI | 1 << RDI | 15 << R8,
    .globals = {RBX, RBP, R12, R13, R14, R15},
    .arguments = {RDI, RSI, RDX, RCX},
    .result = RAX,
};

/* R15 comes twice: an odd number of words and the return address keep the stack aligned. */
static const uint8_t saved_registers[] = {RBX, RBP, R12, R13, R14, R15, R15};

/* By enum i4_uop_condition. */
static const uint8_t condition_codes[] = {4, 5, 12, 13, 15, 14, 2, 3};

static const unsigned vector_opcodes[I4_UOP_CODES] = {
    [I4_U_FADD] = PACKED | 0x58,
    [I4_U_FSUB] = PACKED | 0x5C,
    [I4_U_FMUL] = PACKED | 0x59,
    [I4_U_FDIV] = PACKED | 0x5E,
    [I4_U_FMAX] = PACKED | 0x5F,
    [I4_U_FMIN] = PACKED | 0x5D,
    [I4_U_FSQRT] = PACKED | 0x51,
    [I4_U_SPLAT] = X86_66 | X86_38 | X86_PARTIAL | 0x59,
    [I4_U_VADD] = PACKED | 0xD4,
    [I4_U_VSUB] = PACKED | 0xFB,
    [I4_U_VMUL32] = PACKED | 0xF4,
    [I4_U_VAND] = PACKED | 0xDB,
    [I4_U_VOR] = PACKED | 0xEB,
    [I4_U_VXOR] = PACKED | 0xEF,
    [I4_U_VSHL] = X86_66 | X86_38 | X86_WIDE | 0x47,
    [I4_U_VSHR] = X86_66 | X86_38 | X86_WIDE | 0x45,
    [I4_U_VSHL_BY] = PACKED | X86_IMM8 | 6 * X86_DIGIT | 0x73,
    [I4_U_VSHR_BY] = PACKED | X86_IMM8 | 2 * X86_DIGIT | 0x73,
    [I4_U_FLESS] = PACKED | X86_IMM8 | 0xC2,
    [I4_U_FGREATER] = PACKED | X86_IMM8 | 0xC2,
    [I4_U_FEQUAL] = PACKED | X86_IMM8 | 0xC2,
    [I4_U_UNORDERED] = PACKED | X86_IMM8 | 0xC2,
};

/* The predicate of a comparison of floats, or the digit of an operation on words. */
static const uint8_t details[I4_UOP_CODES] = {
    [I4_U_FLESS] = 1, [I4_U_FGREATER] = 14, [I4_U_FEQUAL] = 0, [I4_U_UNORDERED] = 3,
    [I4_U_ADD] = 0,   [I4_U_OR] = 1,        [I4_U_AND] = 4,    [I4_U_SUB] = 5,
    [I4_U_XOR] = 6,   [I4_U_SHL] = 4,       [I4_U_SHR] = 5,    [I4_U_SAR] = 7,
};

/* It leaves the flags alone. */
static void load_word(struct i4_machine_code *code, unsigned reg, struct i4_jit_place from)
{
    if (from.kind == I4_IMMEDIATE && from.offset == (uint32_t)from.offset)
        X86_PUT(code, X86_BARE | X86_IMM32 | 0xB8, .reg = reg, .immediate = from.offset);
    else if (from.kind == I4_IMMEDIATE)
        X86_PUT(code, X86_WIDE | X86_BARE | X86_IMM64 | 0xB8, .reg = reg, .immediate = from.offset);
    else if (from.kind != I4_IN_REGISTER || from.reg != reg)
        X86_PUT(code, LOAD, .reg = reg, .rm = from);
}

void i4_x86_move(struct i4_machine_code *code, enum i4_uop_type type, struct i4_jit_place to,
                 struct i4_jit_place from, unsigned prefix)
{
    const unsigned vector = prefix | X86_F3 | X86_0F;
    if (to.kind != I4_IN_REGISTER)
        X86_PUT(code, type == I4_WORD ? STORE : vector | 0x7F, .reg = from.reg, .rm = to);
    else if (type == I4_WORD)
        load_word(code, to.reg, from);
    else if (from.kind != I4_IN_REGISTER || from.reg != to.reg)
        X86_PUT(code, vector | 0x6F, .reg = to.reg, .rm = from);
}

/* to = to op from. The digit names the operation, and also gives its opcodes. */
static void arithmetic(struct i4_machine_code *code, unsigned digit, struct i4_jit_place to,
                       struct i4_jit_place from)
{
    if (from.kind == I4_IMMEDIATE)
        X86_PUT(code, ARITHMETIC | digit * X86_DIGIT, .rm = to, .immediate = from.offset);
    else if (to.kind == I4_IN_REGISTER)
        X86_PUT(code, X86_WIDE | digit << 3 | 3, .reg = to.reg, .rm = from);
    else
        X86_PUT(code, X86_WIDE | digit << 3 | 1, .reg = from.reg, .rm = to);
}

static void shift(struct i4_machine_code *code, const struct i4_placed_uop *p)
{
    const unsigned uop = p->uop->code;
    const unsigned prefix = uop == I4_U_SHL ? X86_66 : uop == I4_U_SHR ? X86_F2 : X86_F3;
    if (p->args[1].kind == I4_IN_REGISTER) {
        X86_PUT(code, X86_VEX | X86_WIDE | X86_38 | prefix | 0xF7, .reg = p->result,
                .source = p->args[1].reg, .rm = p->args[0]);
        return;
    }
    load_word(code, p->result, p->args[0]);
    X86_PUT(code, X86_WIDE | X86_IMM8 | details[uop] * (unsigned)X86_DIGIT | 0xC1,
            .rm = i4_in_register(p->result), .immediate = p->args[1].offset & 63);
}

static void encode_word(struct i4_machine_code *code, const struct i4_placed_uop *p)
{
    const struct i4_jit_place a = p->args[0];
    const struct i4_jit_place b = p->args[1];
    const unsigned uop = p->uop->code;
    if (uop == I4_U_SHL || uop == I4_U_SHR || uop == I4_U_SAR) {
        shift(code, p);
    } else if (uop == I4_U_POPCOUNT) {
        X86_PUT(code, X86_WIDE | X86_F3 | X86_0F | 0xB8, .reg = p->result, .rm = a);
    } else if (uop == I4_U_SELECT) {
        arithmetic(code, CMP_DIGIT, p->args[2], p->args[3]);
        load_word(code, p->result, a);
        X86_PUT(code, X86_WIDE | X86_0F | 0x40U | condition_codes[p->uop->detail], .reg = p->result,
                .rm = b);
    } else if (uop == I4_U_MUL && b.kind == I4_IMMEDIATE) {
        X86_PUT(code, X86_WIDE | X86_IMM32 | 0x69, .reg = p->result, .rm = a,
                .immediate = b.offset);
    } else if (uop == I4_U_ADD && a.kind == I4_IN_REGISTER && b.kind == I4_IMMEDIATE) {
        X86_PUT(code, LEA, .reg = p->result, .rm = i4_in_memory(a.reg, b.offset));
    } else {
        load_word(code, p->result, a);
        if (uop == I4_U_MUL)
            X86_PUT(code, X86_WIDE | X86_0F | 0xAF, .reg = p->result, .rm = b);
        else
            arithmetic(code, details[uop], i4_in_register(p->result), b);
    }
}

static void store_word(struct i4_machine_code *code, unsigned size, struct i4_jit_place to,
                       struct i4_jit_place from)
{
    const unsigned wide = size == sizeof(uint64_t) ? X86_WIDE : 0;
    I4_ASSERT(size > 1 || from.kind == I4_IMMEDIATE);
    if (from.kind == I4_IMMEDIATE)
        X86_PUT(code, size == 1 ? X86_IMM8 | 0xC6 : wide | X86_IMM32 | 0xC7, .rm = to,
                .immediate = from.offset);
    else
        X86_PUT(code, wide | 0x89, .reg = from.reg, .rm = to);
}

static void enter(struct i4_machine_code *code)
{
    for (size_t i = 0; i < I4_COUNT(saved_registers); i++)
        X86_PUT(code, X86_BARE | 0x50, .reg = saved_registers[i]);
    load_word(code, i4_x86_registers.globals[I4_WORKER], i4_in_register(RDI));
}

static void leave(struct i4_machine_code *code)
{
    for (size_t i = I4_COUNT(saved_registers); i-- > 0;)
        X86_PUT(code, X86_BARE | 0x58, .reg = saved_registers[i]);
    X86_PUT(code, VZEROUPPER);
    X86_PUT(code, X86_BARE | 0xC3);
}

static void encode_other(struct i4_machine_code *code, const struct i4_placed_uop *p,
                         unsigned prefix)
{
    const struct i4_uop *uop = p->uop;
    const struct i4_jit_place address = i4_in_memory(p->args[0].reg, uop->imm);
    switch (uop->code) {
    case I4_U_GET:
        load_word(code, p->result, i4_in_register(i4_x86_registers.globals[uop->imm]));
        break;
    case I4_U_SET:
        load_word(code, i4_x86_registers.globals[uop->imm], p->args[0]);
        break;
    case I4_U_LOAD: /* the allocator does those of a whole word */
        X86_PUT(code, uop->detail == 1 ? X86_0F | 0xB6 : X86_WIDE | 0x63, .reg = p->result,
                .rm = address);
        break;
    case I4_U_STORE:
        store_word(code, uop->detail, address, p->args[1]);
        break;
    case I4_U_ADD_TO:
        arithmetic(code, ADD_DIGIT, address, p->args[1]);
        break;
    case I4_U_VSTORE:
        i4_x86_move(code, I4_VECTOR, address, p->args[1], prefix);
        break;
    case I4_U_PREFETCH: /* into the second cache */
        X86_PUT(code, X86_0F | 2 * X86_DIGIT | 0x18, .rm = address);
        break;
    case I4_U_ENTER:
        enter(code);
        break;
    case I4_U_RETURN:
        leave(code);
        break;
    case I4_U_LABEL:
        i4_x86_bind_label(code, (uint32_t)uop->imm, uop->detail);
        break;
    case I4_U_BRANCH:
    case I4_U_EXIT:
        arithmetic(code, CMP_DIGIT, p->args[0], p->args[1]);
        i4_x86_jump(code, X86_0F | 0x80U | condition_codes[uop->detail], (uint32_t)uop->imm);
        break;
    case I4_U_JUMP:
        i4_x86_jump(code, 0xE9, (uint32_t)uop->imm);
        break;
    case I4_U_JUMP_TO:
        X86_PUT(code, 4 * X86_DIGIT | 0xFF, .rm = p->args[0]);
        break;
    case I4_U_CALL: /* SSE code is slow on some hosts while the upper halves are in use */
        X86_PUT(code, VZEROUPPER);
        load_word(code, RAX, (struct i4_jit_place){I4_IMMEDIATE, 0, uop->imm});
        X86_PUT(code, 2 * X86_DIGIT | 0xFF, .rm = i4_in_register(RAX));
        break;
    default:
        encode_word(code, p);
    }
}

void i4_x86_encode(struct i4_machine_code *code, const struct i4_placed_uop *placed,
                   const struct i4_x86_form *forms, unsigned prefix)
{
    const unsigned uop = placed->uop->code;
    const struct i4_x86_form form =
        forms[uop].opcode || !vector_opcodes[uop]
            ? forms[uop]
            : (struct i4_x86_form){prefix | vector_opcodes[uop], details[uop]};
    const struct i4_jit_place *args = placed->args;
    const int64_t immediate = placed->uop->imm + form.immediate;
    if (!form.opcode)
        encode_other(code, placed, prefix);
    else if (form.opcode >= X86_DIGIT)
        X86_PUT(code, form.opcode, .source = placed->result, .rm = args[0], .immediate = immediate);
    else if (args[1].kind == I4_NO_PLACE)
        X86_PUT(code, form.opcode, .reg = placed->result, .rm = args[0]);
    else
        X86_PUT(code, form.opcode, .reg = placed->result, .source = args[0].reg, .rm = args[1],
                .immediate = immediate);
}
