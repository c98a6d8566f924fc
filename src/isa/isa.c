#include "isa/isa.h"

#include "base/ascii.h"
#include "isa/effects.h"

#define FORM(name, syntax, unit, first, second, required)                                          \
    static const struct i4_form form_##name = {                                                    \
        syntax, I4_UNIT_##unit, {I4_SLOT_##first, I4_SLOT_##second}, required}

FORM(NONE, "", NONE, NONE, NONE, 0);
FORM(WORD, "x", NONE, WORD, NONE, 1);
FORM(MEMORY, "m", NONE, MEMORY, NONE, 1);
FORM(COUNT, "k", NONE, COUNT, NONE, 1);
FORM(TWO_COUNTS, "k, k", NONE, COUNT, COUNT, 2);
FORM(BROADCAST, "[r or X,] k", NONE, SOURCE, COUNT, 2);
FORM(BITS, "b", NONE, CONDITION, NONE, 1);
FORM(PATTERN, "$Cn", NONE, ACAR, NONE, 1);
FORM(RANGE, "[k, k]", NONE, COUNT, COUNT, 0);
FORM(ADDRESS_MASK, "[-]\"1X0\"", NONE, MASK, NONE, 1);
FORM(ROUTE, "[r]", REGISTER, NONE, NONE, 0);
FORM(ROUTE_COUNT, "[r,] k", REGISTER, COUNT, NONE, 1);
FORM(ROUTE_GRID, "[r,] k, k", REGISTER, COUNT, COUNT, 2);
FORM(ROUTE_TEXT, "[r,] \"f\"", REGISTER, TEXT, NONE, 1);
FORM(LABEL, "label", NONE, LABEL, NONE, 1);
FORM(BITS_BRANCH, "b, label", NONE, CONDITION, LABEL, 2);
FORM(ASSERTION, "b[, \"text\"]", NONE, CONDITION, TEXT, 1);
/* Given both, the text is written first but stored second, so that x is where it always is. */
FORM(OUTPUT, "\"text\" or [\"text\",] x", NONE, OUTPUT, TEXT, 1);
FORM(CU, "", ACAR, NONE, NONE, 0);
FORM(CU_LITERAL, "value or increment, limit, index", ACAR, LITERAL, NONE, 1);
FORM(CU_INDEX, "k", ACAR, INDEX, NONE, 1);
FORM(CU_COUNT, "k", ACAR, COUNT, NONE, 1);
FORM(CU_WORD, "w", ACAR, CU_WORD, NONE, 1);
FORM(CU_PLACE, "$Cn or $Dn", ACAR, CU_PLACE, NONE, 1);
FORM(CU_BRANCH, ",label", ACAR, LABEL, NONE, 1);
FORM(CU_COMPARE, "w, label", ACAR, CU_WORD, LABEL, 2);
FORM(CU_BITS, "b", ACAR, CONDITION, NONE, 1);
FORM(CU_REGISTER, "r", ACAR, REGISTER, NONE, 1);
FORM(CU_MEMORY, "X, k", ACAR, ROW, COUNT, 2);

/* The short names that isa.def uses. */
enum { ASK, OURS };

enum {
    A = I4_STATE_RGA,
    B = I4_STATE_RGB,
    R = I4_STATE_RGR,
    S = I4_STATE_RGS,
    X = I4_STATE_RGX,
    E = I4_STATE_E,
    E1 = I4_STATE_E1,
    F = I4_STATE_F,
    F1 = I4_STATE_F1,
    G = I4_STATE_G,
    H = I4_STATE_H,
    I = I4_STATE_I,
    J = I4_STATE_J,
    OP = I4_STATE_OPERAND,
    ACAR = I4_STATE_OWN_ACAR,
    REG = I4_STATE_ROUTED,
    MASKS = I4_STATE_MASK_STACK,
    CALLS = I4_STATE_CALL_STACK,
    PC = I4_STATE_PC,
    TRAPS = I4_STATE_TRAP_HANDLER,
    SHARED = I4_STATE_SHARED,
    OUTPUT = I4_STATE_OUTPUT,
    ADDRESS = I4_RAISES_ADDRESS,
    DIVIDE = I4_RAISES_DIVIDE,
    ROUTE = I4_RAISES_ROUTE,
    STACK = I4_RAISES_STACK,
    ASSERT = I4_RAISES_ASSERT,
    TRAP = I4_RAISES_TRAP,
};

const struct i4_opcode_info i4_opcodes[I4_OPCODES] = {
#define I4_INSTRUCTION(mnemonic, code, form, cost, type, origin, reads, writes, raises, meaning)   \
    [code] = {#mnemonic, &form_##form, I4_CLASS_##cost, I4_TAKES_##type, origin,                   \
              reads,     writes,       raises,          meaning},
#include "isa/isa.def"
};

const char *const i4_register_names[I4_REGISTERS] = {"RGA", "RGB", "RGR", "RGS", "RGX"};
const char *const i4_bit_names[I4_BITS] = {"E", "E1", "F", "F1", "G", "H", "I", "J"};

const char *i4_class_name(enum i4_class cost)
{
    static const char *const names[] = {"move", "add", "mul", "div", "mem",
                                        "mode", "hop", "cu",  "wait"};
    return names[cost];
}

int i4_opcode_find(const char *mnemonic)
{
    for (int code = 0; code < I4_OPCODES; code++)
        if (i4_opcodes[code].mnemonic && i4_strcasecmp(i4_opcodes[code].mnemonic, mnemonic) == 0)
            return code;
    return -1;
}

#define KIND(name) (1U << I4_OPERAND_##name)

bool i4_slot_takes(enum i4_slot slot, enum i4_operand_kind kind)
{
    enum {
        MEMORY = KIND(ROW) | KIND(ROW_X) | KIND(ROW_S),
        LITERAL = KIND(INTEGER) | KIND(FLOAT),
        CU_PLACE = KIND(ACAR) | KIND(BUFFER),
        WORD = MEMORY | KIND(REGISTER) | KIND(PE) | CU_PLACE | LITERAL,
    };
    static const unsigned kinds[] = {
        [I4_SLOT_NONE] = KIND(NONE),
        [I4_SLOT_WORD] = WORD,
        [I4_SLOT_MEMORY] = MEMORY,
        [I4_SLOT_ROW] = KIND(ROW),
        [I4_SLOT_SOURCE] = KIND(ROW) | KIND(REGISTER),
        [I4_SLOT_REGISTER] = KIND(REGISTER),
        [I4_SLOT_COUNT] = KIND(INTEGER),
        [I4_SLOT_INDEX] = KIND(INTEGER),
        [I4_SLOT_CU_WORD] = CU_PLACE | LITERAL,
        [I4_SLOT_CU_PLACE] = CU_PLACE,
        [I4_SLOT_ACAR] = KIND(ACAR),
        [I4_SLOT_LITERAL] = LITERAL,
        [I4_SLOT_CONDITION] = KIND(CONDITION),
        [I4_SLOT_MASK] = KIND(MASK),
        [I4_SLOT_TEXT] = KIND(TEXT),
        [I4_SLOT_OUTPUT] = WORD | KIND(TEXT),
        [I4_SLOT_LABEL] = KIND(LABEL),
    };
    return kind < I4_OPERAND_KINDS && (kinds[slot] >> kind & 1);
}

uint64_t i4_condition_pack(struct i4_condition condition)
{
    return condition.bits[0] | (uint64_t)condition.negated[0] << 3 | condition.bits[1] << 4 |
           (uint64_t)condition.negated[1] << 7 | (uint64_t)condition.either << 8;
}

uint64_t i4_address_mask_pack(struct i4_address_mask mask)
{
    return mask.care | (uint64_t)mask.wanted << 24 | (uint64_t)mask.inverted << 48;
}
