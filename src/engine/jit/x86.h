/* An assembler for the few x86-64 and AVX-512 instructions that the compiler uses. */
#ifndef I4_ENGINE_JIT_X86_H
#define I4_ENGINE_JIT_X86_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };

/* The parts of an encoding, above its opcode byte. */
enum {
    MAP_0F = 1 << 8,
    MAP_38 = 2 << 8,
    MAP_3A = 3 << 8,
    PREFIX_66 = 1 << 10,
    PREFIX_F3 = 2 << 10,
    PREFIX_F2 = 3 << 10,
    WIDE = 1 << 12,
    VEX = 1 << 13,
    EVEX = 1 << 14,
    LONG = 1 << 15,    /* VEX.L, or 512 bits for EVEX */
    PARTIAL = 1 << 16, /* what it reads in memory is not a whole vector */
    IMM8 = 1 << 17,
    IMM32 = 1 << 18,
    BARE = 1 << 19,  /* it has no ModRM byte, and adds `reg` to the opcode */
    DIGIT = 1 << 20, /* times a digit that stands in for `reg` */
    ZMM = EVEX | LONG | WIDE,
    ZMM_0F = ZMM | PREFIX_66 | MAP_0F,
    ZMM_38 = ZMM | PREFIX_66 | MAP_38,
    ZMM_3A = ZMM | PREFIX_66 | MAP_3A | IMM8,
};

/* `reg` is the destination, but in a store, in the forms named _TO and in those with a digit. */
enum x86_opcode {
    X_LOAD = WIDE | 0x8B,
    X_LOAD_32 = 0x8B,
    X_LOAD_SIGNED_32 = WIDE | 0x63,
    X_STORE = WIDE | 0x89,
    X_STORE_32 = 0x89,
    X_SET = WIDE | IMM32 | 0xC7,
    X_SET_8 = IMM8 | 0xC6,
    X_SET_64 = WIDE | BARE | 0xB8,
    X_LEA = WIDE | 0x8D,
    X_CMOV = WIDE | MAP_0F | 0x40, /* plus a condition */
    X_ADD = WIDE | 0x03,
    X_ADD_TO = WIDE | 0x01,
    X_ADD_IMM = WIDE | IMM32 | 0x81,
    X_SUB = WIDE | 0x2B,
    X_IMUL = WIDE | MAP_0F | 0xAF,
    X_IMUL_IMM = WIDE | IMM32 | 0x69,
    X_CQO = WIDE | BARE | 0x99,
    X_IDIV = WIDE | 7 * DIGIT | 0xF7,
    X_AND = WIDE | 0x23,
    X_AND_IMM = WIDE | IMM32 | 4 * DIGIT | 0x81,
    X_OR = WIDE | 0x0B,
    X_OR_TO = WIDE | 0x09,
    X_XOR = WIDE | 0x33,
    X_NOT = WIDE | 2 * DIGIT | 0xF7,
    X_CMP = WIDE | 0x3B,
    X_CMP_IMM = WIDE | IMM32 | 7 * DIGIT | 0x81,
    X_CMP_IMM_32 = IMM32 | 7 * DIGIT | 0x81,
    X_CMP_IMM_8 = IMM8 | 7 * DIGIT | 0x80,
    X_SHL_IMM = WIDE | IMM8 | 4 * DIGIT | 0xC1,
    X_SHR_IMM = WIDE | IMM8 | 5 * DIGIT | 0xC1,
    X_SAR_IMM = WIDE | IMM8 | 7 * DIGIT | 0xC1,
    X_ROL_CL = WIDE | 0xD3,
    X_ROR_CL = WIDE | 1 * DIGIT | 0xD3,
    X_SHL_CL = WIDE | 4 * DIGIT | 0xD3,
    X_SHR_CL = WIDE | 5 * DIGIT | 0xD3,
    X_BZHI = VEX | WIDE | MAP_38 | 0xF5,
    X_BLSR = VEX | WIDE | MAP_38 | 1 * DIGIT | 0xF3, /* into `source` */
    X_BSWAP = WIDE | BARE | MAP_0F | 0xC8,
    X_POPCNT = WIDE | PREFIX_F3 | MAP_0F | 0xB8,
    X_TZCNT = WIDE | PREFIX_F3 | MAP_0F | 0xBC,
    X_LZCNT = WIDE | PREFIX_F3 | MAP_0F | 0xBD,
    X_PREFETCH = MAP_0F | 2 * DIGIT | 0x18, /* into the second cache */
    X_PUSH = BARE | 0x50,
    X_POP = BARE | 0x58,
    X_CALL_AT = 2 * DIGIT | 0xFF,
    X_JUMP_AT = 4 * DIGIT | 0xFF,
    X_RET = BARE | 0xC3,
    X_VZEROUPPER = VEX | BARE | MAP_0F | 0x77,

    /* On mask registers. */
    K_LOAD = VEX | PREFIX_66 | MAP_0F | 0x90,
    K_READ = VEX | MAP_0F | 0x93, /* 16 bits, into a general register */
    K_JOIN = VEX | LONG | PREFIX_66 | MAP_0F | 0x4B,
    K_XNOR = VEX | LONG | PREFIX_66 | MAP_0F | 0x46,
    K_ORTEST = VEX | PREFIX_66 | MAP_0F | 0x98,

    /* On vectors of eight words. Those with two operands take `source` and `rm`. */
    V_LOAD = ZMM | PREFIX_F3 | MAP_0F | 0x6F,
    V_LOAD_SIGNED_32 = (ZMM_38 & ~WIDE) | PARTIAL | 0x25,
    V_STORE = ZMM | PREFIX_F3 | MAP_0F | 0x7F,
    V_STORE_FIRST =
        EVEX | WIDE | PREFIX_66 | MAP_0F | PARTIAL | 0x7E, /* or to a general register */
    V_SPLAT = ZMM_38 | PARTIAL | 0x59,
    V_SPLAT_GENERAL = ZMM_38 | 0x7C,
    V_GATHER = ZMM_38 | PARTIAL | 0x91,
    V_PICK_ONE = ZMM_38 | 0x36, /* the lanes of rm that `source` names */
    V_PICK_TWO = ZMM_38 | 0x7E, /* the same from reg and rm */
    V_ROTATE = ZMM_3A | 0x03,
    V_ADD_FLOAT = ZMM_0F | 0x58,
    V_SUB_FLOAT = ZMM_0F | 0x5C,
    V_MUL_FLOAT = ZMM_0F | 0x59,
    V_DIV_FLOAT = ZMM_0F | 0x5E,
    V_MIN_FLOAT = ZMM_0F | 0x5D,
    V_MAX_FLOAT = ZMM_0F | 0x5F,
    V_SQRT = ZMM_0F | 0x51,
    V_FLOAT = ZMM | PREFIX_F3 | MAP_0F | 0xE6,
    V_FLOAT_UNSIGNED = ZMM | PREFIX_F3 | MAP_0F | 0x7A,
    V_FIX = ZMM_0F | 0x7A,
    V_FIX_UNSIGNED = ZMM_0F | 0x78,
    V_ADD = ZMM_0F | 0xD4,
    V_SUB = ZMM_0F | 0xFB,
    V_MUL = ZMM_38 | 0x40,
    V_MUL_32 = ZMM_0F | 0xF4,
    V_MIN = ZMM_38 | 0x39,
    V_MAX = ZMM_38 | 0x3D,
    V_ABS = ZMM_38 | 0x1F,
    V_AND = ZMM_0F | 0xDB,
    V_OR = ZMM_0F | 0xEB,
    V_XOR = ZMM_0F | 0xEF,
    V_LOGIC = ZMM_3A | 0x25, /* by a truth table over reg, source and rm */
    V_SHL = ZMM_38 | 0x47,
    V_SHR = ZMM_38 | 0x45,
    V_CMP_FLOAT = ZMM_0F | IMM8 | 0xC2,
    V_CMP = ZMM_3A | 0x1F,
    V_CMP_UNSIGNED = ZMM_3A | 0x1E,
    V_TEST = ZMM_38 | 0x27,
};

/* The immediates of V_CMP_…. GREATER and AT_LEAST would hold for a NaN, so floats have their own.
 */
enum x86_predicate {
    EQUAL = 0,
    LESS = 1,
    AT_LEAST = 5,
    GREATER = 6,
    ORDERED = 7,
    FLOAT_AT_LEAST = 13,
    FLOAT_GREATER = 14,
};

/* The lowest bit negates a condition. */
enum x86_condition {
    IF_BELOW = 2,
    IF_NOT_BELOW = 3,
    IF_EQUAL = 4,
    IF_NOT_EQUAL = 5,
    IF_ABOVE = 7,
    IF_NEGATIVE = 8,
    IF_LESS = 12,
    IF_GREATER = 15,
    ALWAYS = 16,
    AS_CALL = 17,
};

/* A register of any kind, or the memory at reg + index × scale + offset. */
struct place {
    int32_t offset;
    uint8_t reg;
    uint8_t index; /* a vector's, for V_GATHER */
    uint8_t scale; /* 1, 4 or 8; 0 for no index */
    bool memory;
    bool splat; /* one word of memory stands for a vector */
};

static inline struct place reg(unsigned number)
{
    return (struct place){.reg = (uint8_t)number};
}

static inline struct place at(unsigned base, int64_t offset)
{
    return (struct place){.reg = (uint8_t)base, .offset = (int32_t)offset, .memory = true};
}

static inline struct place indexed(struct place place, unsigned index, unsigned scale)
{
    place.index = (uint8_t)index;
    place.scale = (uint8_t)scale;
    return place;
}

static inline struct place past(struct place place, size_t bytes)
{
    place.offset += (int32_t)bytes;
    return place;
}

struct x86_instruction {
    unsigned opcode;
    unsigned reg;
    unsigned source;
    struct place rm;
    unsigned mask; /* a mask register that chooses the lanes to write; 0 for all */
    bool zeroing;  /* the other lanes are cleared, not kept */
    int64_t immediate;
};

/* Code that may run at any address. A zeroed one is empty. Once memory has run out, `failed` is set
 * and further calls do nothing. */
struct i4_x86 {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    bool failed;
};

void i4_x86_put(struct i4_x86 *code, const struct x86_instruction *instruction);

/* Gives the jump's end, by which i4_x86_aim knows it. */
size_t i4_x86_jump(struct i4_x86 *code, enum x86_condition condition);
void i4_x86_aim(struct i4_x86 *code, size_t jump, size_t target);

/* Pads with no-ops to a multiple of a power of two. */
void i4_x86_align(struct i4_x86 *code, size_t alignment);

/* Marks a place that is reached through a pointer, for hosts that check. */
void i4_x86_landing(struct i4_x86 *code);

/* Pages that can be run and never written. */
struct i4_pages {
    void *start;
    size_t size;
};

/* Copies the code to new pages. False if it is incomplete or the host refuses. */
bool i4_x86_install(const struct i4_x86 *code, struct i4_pages *pages);
void i4_pages_free(struct i4_pages *pages);

#endif
