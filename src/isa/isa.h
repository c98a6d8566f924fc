/* Instructions: what isa.def says of each, and the decoded form that the engines run. */
#ifndef I4_ISA_ISA_H
#define I4_ISA_ISA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum i4_opcode {
#define I4_INSTRUCTION(mnemonic, code, ...) I4_OP_##mnemonic = (code),
#include "isa/isa.def"
};

enum { I4_OPCODES = 256, I4_ACARS = 4, I4_BUFFER_WORDS = 64, I4_ADDRESS_SPACE = 65536 };

/* The cost class. MOVE to MEM are work instructions, MODE the masks and HOP the routes. CU and WAIT
 * run in the control unit, WAIT only once the array has caught up. */
enum i4_class {
    I4_CLASS_MOVE,
    I4_CLASS_ADD,
    I4_CLASS_MUL,
    I4_CLASS_DIV,
    I4_CLASS_MEM,
    I4_CLASS_MODE,
    I4_CLASS_HOP,
    I4_CLASS_CU,
    I4_CLASS_WAIT,
};

/* The type that an instruction expects of its operand. It decides how a literal is read. */
enum i4_operand_type {
    I4_TAKES_ANY,
    I4_TAKES_FLOAT,
    I4_TAKES_INT,
    I4_TAKES_BITS,  /* a word of either type; a literal is an integer */
    I4_TAKES_INDEX, /* the 24-bit index field */
};

enum i4_register { I4_RGA, I4_RGB, I4_RGR, I4_RGS, I4_RGX, I4_REGISTERS };

/* In the order of RGD, from its top bit. */
enum i4_bit { I4_E, I4_E1, I4_F, I4_F1, I4_G, I4_H, I4_I, I4_J, I4_BITS };

/* The values are stored in images. */
enum i4_operand_kind {
    I4_OPERAND_NONE,
    I4_OPERAND_ROW,       /* X: `value` is the row, modulo 65,536 */
    I4_OPERAND_ROW_X,     /* *X: the same, plus RGX */
    I4_OPERAND_ROW_S,     /* #X: the same, plus RGS */
    I4_OPERAND_REGISTER,  /* $A: an enum i4_register */
    I4_OPERAND_PE,        /* $PE */
    I4_OPERAND_ACAR,      /* $C0: its number */
    I4_OPERAND_BUFFER,    /* $D0: its number */
    I4_OPERAND_INTEGER,   /* =5, a count or $I0; a floating instruction converts it */
    I4_OPERAND_FLOAT,     /* =0.25: its bits */
    I4_OPERAND_CONDITION, /* I.AND.-J: see struct i4_condition */
    I4_OPERAND_MASK,      /* "1X0": see struct i4_address_mask */
    I4_OPERAND_TEXT,      /* the number of one of the program's strings */
    I4_OPERAND_LABEL,     /* the number of an instruction, or of the one after the last */
    I4_OPERAND_KINDS,
};

struct i4_operand {
    uint64_t value;
    uint8_t kind;
    bool indexed; /* add the index of ACAR `acar`; for rows, buffer words and integers */
    uint8_t acar;
};

struct i4_instruction {
    uint8_t opcode;
    uint8_t unit; /* the (n) of a control-unit instruction; the register that a route moves */
    struct i4_operand operands[2];
};

/* What may stand in one operand position. */
enum i4_slot {
    I4_SLOT_NONE,
    I4_SLOT_WORD,      /* x */
    I4_SLOT_MEMORY,    /* m */
    I4_SLOT_ROW,       /* X or X(n) */
    I4_SLOT_SOURCE,    /* a PE register, X or X(n) */
    I4_SLOT_REGISTER,  /* r */
    I4_SLOT_COUNT,     /* k */
    I4_SLOT_INDEX,     /* k, within 24 bits */
    I4_SLOT_CU_WORD,   /* w */
    I4_SLOT_CU_PLACE,  /* $Cn or $Dn */
    I4_SLOT_ACAR,      /* $Cn */
    I4_SLOT_LITERAL,   /* the word of a LIT */
    I4_SLOT_CONDITION, /* b */
    I4_SLOT_MASK,
    I4_SLOT_TEXT,
    I4_SLOT_OUTPUT, /* text or x */
    I4_SLOT_LABEL,
};

enum i4_unit { I4_UNIT_NONE, I4_UNIT_ACAR, I4_UNIT_REGISTER };

struct i4_form {
    const char *syntax; /* as the manual writes it, after the mnemonic and any (n) */
    enum i4_unit unit;
    enum i4_slot slots[2];
    uint8_t required; /* an instruction has this many operands, or all of them */
};

struct i4_opcode_info {
    const char *mnemonic; /* NULL for a code that is not in use */
    const struct i4_form *form;
    enum i4_class cost;
    enum i4_operand_type takes;
    bool ours;
    uint32_t reads;  /* a set of enum i4_state; see effects.h */
    uint32_t writes; /* the same */
    uint32_t raises; /* a set of enum i4_exception */
    const char *meaning;
};

extern const struct i4_opcode_info i4_opcodes[I4_OPCODES];

/* "RGA" … and "E" …. */
extern const char *const i4_register_names[I4_REGISTERS];
extern const char *const i4_bit_names[I4_BITS];

/* "move", "add", …. */
const char *i4_class_name(enum i4_class cost);

/* In any case; -1 if there is no such mnemonic. */
int i4_opcode_find(const char *mnemonic);

bool i4_slot_takes(enum i4_slot slot, enum i4_operand_kind kind);

static inline bool i4_class_is_work(enum i4_class cost)
{
    return cost <= I4_CLASS_MEM;
}

static inline bool i4_class_is_array(enum i4_class cost)
{
    return cost <= I4_CLASS_HOP;
}

static inline bool i4_operand_is_memory(const struct i4_operand *operand)
{
    return operand->kind >= I4_OPERAND_ROW && operand->kind <= I4_OPERAND_ROW_S;
}

/* Whether the control unit broadcasts one word for it. */
static inline bool i4_operand_is_scalar(const struct i4_operand *operand)
{
    return operand->kind >= I4_OPERAND_ACAR && operand->kind <= I4_OPERAND_FLOAT;
}

/* An ACAR as a loop word, each field in two's complement:
 *
 *     63       48 47          24 23           0
 *     | increment |    limit     |    index    |  */
enum { I4_FIELD_MASK = 0xFFFFFF, I4_FIELD_MAX = 0x7FFFFF, I4_LIMIT_SHIFT = 24 };
enum { I4_INCREMENT_SHIFT = 48 };

static inline int32_t i4_acar_index(uint64_t word)
{
    return (int32_t)((word & I4_FIELD_MASK) ^ (I4_FIELD_MAX + 1)) - (I4_FIELD_MAX + 1);
}

static inline int32_t i4_acar_limit(uint64_t word)
{
    return i4_acar_index(word >> I4_LIMIT_SHIFT);
}

static inline int32_t i4_acar_increment(uint64_t word)
{
    return (int16_t)(word >> I4_INCREMENT_SHIFT);
}

static inline uint64_t i4_acar_with_index(uint64_t word, uint64_t index)
{
    return (word & ~(uint64_t)I4_FIELD_MASK) | (index & I4_FIELD_MASK);
}

static inline uint64_t i4_acar_with_limit(uint64_t word, uint64_t limit)
{
    const uint64_t field = (uint64_t)I4_FIELD_MASK << I4_LIMIT_SHIFT;
    return (word & ~field) | (limit << I4_LIMIT_SHIFT & field);
}

/* One or two mode bits. Packed, the first is in bits 0–2 with its negation in bit 3, the second
 * likewise in bits 4–7, and bit 8 chooses OR. A lone bit b is b.AND.b. */
struct i4_condition {
    enum i4_bit bits[2];
    bool negated[2];
    bool either;
};

static inline struct i4_condition i4_condition_unpack(uint64_t value)
{
    return (struct i4_condition){{(enum i4_bit)(value & 7), (enum i4_bit)(value >> 4 & 7)},
                                 {value >> 3 & 1, value >> 7 & 1},
                                 value >> 8 & 1};
}

uint64_t i4_condition_pack(struct i4_condition condition);

/* PE i matches when i & care equals wanted. Packed, `care` is in bits 0–20, `wanted` in bits 24–44
 * and `inverted` in bit 48. No PE number has bit 20, so that bit stands for all higher symbols. */
enum { I4_MASK_SYMBOLS = 21 };

struct i4_address_mask {
    uint32_t care;
    uint32_t wanted;
    bool inverted;
};

static inline struct i4_address_mask i4_address_mask_unpack(uint64_t value)
{
    const uint32_t symbols = (1U << I4_MASK_SYMBOLS) - 1;
    return (struct i4_address_mask){(uint32_t)value & symbols, (uint32_t)(value >> 24) & symbols,
                                    value >> 48 & 1};
}

uint64_t i4_address_mask_pack(struct i4_address_mask mask);

#endif
