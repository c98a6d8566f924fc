#include "unit/engine/random.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "machine/plain.h"

enum { ROWS = 12, BUSY_ROWS = 4, LONGEST = 300 };

struct writer {
    struct i4_random *random;
    struct i4_program *program;
    uint32_t at;
    uint32_t wild;    /* the chance in 1,000 of a choice that may well fault */
    uint32_t indexed; /* in 100, of an ACAR's index on an operand */
    uint32_t weights[I4_OPCODES];
    uint32_t total;
};

static const char *strings[] = {"shuffle", "(0)", "unshuffle", "butterfly", "reverse", "(0 5 2)"};

static uint32_t below(const struct writer *writer, uint32_t bound)
{
    return i4_random_below(writer->random, bound);
}

static bool is_wild(const struct writer *writer)
{
    return below(writer, 1000) < writer->wild;
}

uint64_t random_word(struct i4_random *random)
{
    static const double floats[] = {0.0, -0.0, 1, -1, 0.5, 1e308, -1e308, 5e-324, 0x1p63, -0x1p63};
    static const uint64_t words[] = {
        UINT64_MAX,         INT64_MAX,          1ULL << 63,         0x7FF0000000000000,
        0xFFF0000000000000, 0x7FF8000000000001, 0xFFF0000000000002, 0xFFFF};
    const uint64_t word = i4_random_next(random);
    switch (i4_random_below(random, 8)) {
    case 0:
        return i4_float_word(floats[word % I4_COUNT(floats)]);
    case 1:
        return words[word % I4_COUNT(words)];
    case 2:
        return word;
    case 3:
        return (uint64_t)((int64_t)word >> i4_random_below(random, 64));
    case 4:
    case 5:
        return i4_float_word(i4_random_unit(random) * 8 - 3);
    default:
        return word % 7 + 1;
    }
}

static uint64_t random_count(const struct writer *writer, enum i4_opcode opcode)
{
    const uint32_t pes = writer->program->config.pes;
    if (is_wild(writer))
        return below(writer, 2) ? random_word(writer->random) : pes;
    if (opcode == I4_OP_CUBE)
        return below(writer, (uint32_t)__builtin_ctz(pes) + (pes % 2));
    if (opcode == I4_OP_BCAST || opcode == I4_OP_FETCH || opcode == I4_OP_PUT)
        return below(writer, pes);
    if (opcode == I4_OP_LDV || opcode == I4_OP_STV || i4_opcodes[opcode].cost == I4_CLASS_CU)
        return below(writer, 3);
    if (opcode == I4_OP_SHAL || opcode == I4_OP_SHAR)
        return below(writer, 66);
    return below(writer, 2) ? (uint64_t)below(writer, 5) - 2 : (uint64_t)below(writer, 2 * pes) - 1;
}

static uint64_t random_value(const struct writer *writer, enum i4_opcode opcode, enum i4_slot slot,
                             enum i4_operand_kind kind)
{
    const uint32_t near = writer->at + below(writer, 24);
    const uint64_t bits = i4_random_next(writer->random);
    const uint32_t care = (uint32_t)(bits & bits >> 16 & bits >> 32) % (1 << 14);
    switch (kind) {
    case I4_OPERAND_REGISTER:
        return below(writer, 3) ? (uint64_t)I4_RGR * below(writer, 2) : below(writer, I4_REGISTERS);
    case I4_OPERAND_ACAR:
        return below(writer, I4_ACARS);
    case I4_OPERAND_BUFFER:
        return is_wild(writer) ? I4_BUFFER_WORDS - 1 : below(writer, 4);
    case I4_OPERAND_INTEGER:
        return slot == I4_SLOT_COUNT || slot == I4_SLOT_INDEX ? random_count(writer, opcode)
                                                              : random_word(writer->random);
    case I4_OPERAND_FLOAT:
        return random_word(writer->random);
    case I4_OPERAND_CONDITION:
        return below(writer, 512) | (below(writer, 2) ? 0x66U : 0);
    case I4_OPERAND_MASK:
        return i4_address_mask_pack(
            (struct i4_address_mask){care, care & below(writer, 1 << 14), below(writer, 2)});
    case I4_OPERAND_TEXT:
        return below(writer, I4_COUNT(strings));
    case I4_OPERAND_LABEL:
        return near >= 8 && near - 8 <= writer->program->length ? near - 8 : writer->at + 1;
    case I4_OPERAND_NONE:
    case I4_OPERAND_PE:
        return 0;
    default:
        return is_wild(writer) ? (below(writer, 2 * ROWS) - 2) % I4_ADDRESS_SPACE
                               : below(writer, BUSY_ROWS);
    }
}

static struct i4_operand random_operand(const struct writer *writer, enum i4_opcode opcode,
                                        enum i4_slot slot)
{
    struct i4_operand operand = {.acar = (uint8_t)below(writer, is_wild(writer) ? I4_ACARS : 2)};
    do {
        const uint32_t usual = below(writer, 3) ? I4_OPERAND_REGISTER : I4_OPERAND_ROW;
        operand.kind = (uint8_t)(below(writer, 3)   ? below(writer, I4_OPERAND_KINDS)
                                 : below(writer, 2) ? usual
                                                    : I4_OPERAND_ROW);
    } while (
        !i4_slot_takes(slot, operand.kind) ||
        (operand.kind == I4_OPERAND_TEXT && slot == I4_SLOT_OUTPUT) ||
        (operand.kind >= I4_OPERAND_ROW_X && operand.kind <= I4_OPERAND_ROW_S && below(writer, 4)));
    operand.value = random_value(writer, opcode, slot, operand.kind);
    operand.indexed = (i4_operand_is_memory(&operand) || operand.kind == I4_OPERAND_BUFFER ||
                       operand.kind == I4_OPERAND_INTEGER) &&
                      below(writer, 100) < writer->indexed;
    return operand;
}

static void add(struct writer *writer, struct i4_instruction instruction)
{
    if (writer->at < writer->program->length)
        writer->program->code[writer->at++] = instruction;
}

static void add_simple(struct writer *writer, uint8_t opcode, uint8_t kind, uint64_t value)
{
    add(writer,
        (struct i4_instruction){.opcode = opcode, .operands = {{.value = value, .kind = kind}}});
}

/* Arithmetic whose bounds the translator follows, and which may or may not keep below `bound`. */
static void add_near_index(struct writer *writer, uint32_t bound)
{
    static const uint8_t opcodes[] = {I4_OP_AND, I4_OP_AND, I4_OP_MOD, I4_OP_DIV, I4_OP_ADD,
                                      I4_OP_MUL, I4_OP_EOR, I4_OP_OR,  I4_OP_SHAR};
    if (below(writer, 2))
        add_simple(writer, I4_OP_LDA, I4_OPERAND_PE, 0);
    for (uint32_t left = 1 + below(writer, 3); left > 0; left--)
        add_simple(writer, opcodes[below(writer, I4_COUNT(opcodes))], I4_OPERAND_INTEGER,
                   1 + below(writer, 2 * bound));
}

/* Loads RGX or RGS with numbers below `bound`, in most PEs different ones. */
static void add_index(struct writer *writer, uint8_t load, uint32_t bound)
{
    if (below(writer, 4) == 0) {
        add_simple(writer, load, I4_OPERAND_INTEGER, below(writer, bound));
        return;
    }
    if (below(writer, 4) == 0) {
        add_near_index(writer, bound);
    } else {
        add_simple(writer, I4_OP_ADD, I4_OPERAND_PE, 0);
        add_simple(writer, I4_OP_SAP, I4_OPERAND_NONE, 0);
        add_simple(writer, I4_OP_MOD, I4_OPERAND_INTEGER, bound);
        if (below(writer, 2)) /* it changes nothing, but leaves a probe to be made */
            add_simple(writer, I4_OP_IABS, I4_OPERAND_NONE, 0);
    }
    add_simple(writer, load, I4_OPERAND_REGISTER, I4_RGA);
}

static void add_random(struct writer *writer)
{
    uint32_t opcode = 0;
    for (uint32_t pick = below(writer, writer->total); pick >= writer->weights[opcode];)
        pick -= writer->weights[opcode++];
    const struct i4_form *form = i4_opcodes[opcode].form;
    struct i4_instruction instruction = {.opcode = (uint8_t)opcode};
    /* ACAR0 and ACAR1 mostly stay small, to serve as indices. */
    if (form->unit == I4_UNIT_ACAR)
        instruction.unit =
            (uint8_t)(below(writer, 2) + (opcode == I4_OP_SLIT || is_wild(writer) ? 0 : 2));
    if (form->unit == I4_UNIT_REGISTER)
        instruction.unit =
            (uint8_t)random_value(writer, opcode, I4_SLOT_REGISTER, I4_OPERAND_REGISTER);
    for (size_t i = 0, count = below(writer, 2) ? form->required : 2; i < count; i++)
        instruction.operands[i] = random_operand(writer, opcode, form->slots[i]);
    if (instruction.operands->kind == I4_OPERAND_ROW_X && !is_wild(writer))
        add_index(writer, I4_OP_LDX, ROWS / 2);
    if (instruction.operands->kind == I4_OPERAND_ROW_S && !is_wild(writer))
        add_index(writer, I4_OP_LDS, ROWS / 2);
    if ((opcode == I4_OP_GET || opcode == I4_OP_SEND) && !is_wild(writer))
        add_index(writer, I4_OP_LDS, writer->program->config.pes);
    add(writer, instruction);
}

/* The translator turns some of these into masks. */
static void add_pe_test(struct writer *writer)
{
    static const uint8_t steps[] = {I4_OP_SHAL, I4_OP_SHAR, I4_OP_AND};
    static const uint8_t tests[] = {I4_OP_ISN, I4_OP_JSN, I4_OP_ILZ, I4_OP_JLZ};
    add_simple(writer, I4_OP_LDA, I4_OPERAND_PE, 0);
    for (uint32_t left = below(writer, 4); left > 0; left--) {
        const uint8_t opcode = steps[below(writer, I4_COUNT(steps))];
        const bool far = opcode == I4_OP_SHAL && below(writer, 2);
        add_simple(writer, opcode, I4_OPERAND_INTEGER,
                   far ? 54 + below(writer, 12) : below(writer, opcode == I4_OP_AND ? 256 : 8));
        if (below(writer, 8) == 0)
            add_random(writer);
    }
    if (below(writer, 3))
        add_simple(writer, tests[below(writer, I4_COUNT(tests))], I4_OPERAND_NONE, 0);
    else
        add_simple(writer, I4_OP_IEQ, I4_OPERAND_INTEGER, below(writer, 5));
}

/* A counted loop. The translator unrolls the short ones, and the long ones get hot. */
static void add_loop(struct writer *writer)
{
    const uint8_t acar = (uint8_t)below(writer, I4_ACARS);
    const uint64_t limit = below(writer, acar < 2 ? 4 : 60);
    add(writer,
        (struct i4_instruction){I4_OP_LIT,
                                acar,
                                {{(uint64_t)1 << I4_INCREMENT_SHIFT | limit << I4_LIMIT_SHIFT,
                                  I4_OPERAND_INTEGER, false, 0}}});
    const uint32_t start = writer->at;
    for (uint32_t left = 1 + below(writer, 10); left > 0; left--)
        (below(writer, 20) ? add_random : add_loop)(writer);
    add(writer, (struct i4_instruction){I4_OP_TXLTM, acar, {{start, I4_OPERAND_LABEL, false, 0}}});
}

/* Each program has tastes of its own, so that some have long blocks and some never mask a PE. */
static void choose_weights(struct writer *writer)
{
    const uint32_t masks = below(writer, 3);
    const uint32_t breaks = below(writer, 3);
    const uint32_t moves = 4U << below(writer, 5);
    for (uint32_t opcode = 0; opcode < I4_OPCODES; opcode++) {
        const enum i4_class class = i4_opcodes[opcode].cost;
        uint32_t weight = 4;
        if (!i4_opcodes[opcode].mnemonic)
            weight = 0;
        else if (class == I4_CLASS_MODE)
            weight = masks * (opcode >= I4_OP_WHERE || opcode == I4_OP_ENABLE ? 12 : 1);
        else if (opcode >= I4_OP_JUMP || class == I4_CLASS_MEM || opcode == I4_OP_SEND)
            weight = breaks * (opcode == I4_OP_CALL || opcode == I4_OP_RET ? 3 : 1);
        else if (opcode <= I4_OP_BCAST || (opcode >= I4_OP_RTL && opcode <= I4_OP_GRID))
            weight = moves;
        else if (opcode == I4_OP_LDL || opcode == I4_OP_SLIT || opcode == I4_OP_ROUTE ||
                 opcode == I4_OP_ADRN)
            weight = 12;
        writer->weights[opcode] = weight;
        writer->total += weight;
    }
}

static void choose_moves(struct writer *writer)
{
    for (uint32_t opcode = I4_OP_LDA; opcode <= I4_OP_GET; opcode++)
        if (opcode <= I4_OP_BCAST || opcode >= I4_OP_RTL || opcode == I4_OP_ENABLE)
            writer->weights[opcode] = below(writer, 2);
    writer->weights[I4_OP_STR] = writer->weights[I4_OP_RTL] = 8;
    writer->weights[I4_OP_ADD] = writer->weights[I4_OP_CUBE] = 16;
    for (uint32_t opcode = 0; opcode < I4_OPCODES; opcode++)
        writer->total += writer->weights[opcode];
    writer->wild = 0;
}

static struct i4_config random_config(struct i4_random *random, uint32_t pes)
{
    struct i4_config config = {.network = "illiac", .pes = pes, .memory = ROWS, .banks = 5};
    config.width = (uint32_t)ceil(sqrt(pes));
    if (i4_random_below(random, 4) == 0)
        config.width = 1 + i4_random_below(random, pes < 300 ? pes : 300);
    while (pes % config.width != 0)
        config.width++;
    for (size_t class = 0; class < I4_COSTS; class ++)
        config.costs[class] = i4_random_below(random, 9);
    config.costs[I4_CLASS_HOP] *= i4_random_below(random, 2);
    return config;
}

struct i4_program *random_program(struct i4_random *random, uint32_t pes, bool moves_only)
{
    struct i4_program *program = calloc(1, sizeof *program);
    require(program);
    struct writer writer = {.random = random, .program = program};
    program->config = random_config(random, pes);
    program->shared_words = 2 * pes + 2;
    program->strings = strings;
    program->string_count = I4_COUNT(strings);
    program->length = 2 + below(&writer, below(&writer, 2) ? LONGEST : LONGEST / 10);
    program->code = i4_arena_alloc(&program->arena, program->length * sizeof *program->code);
    require(program->code);
    writer.wild = below(&writer, 2) ? 2 : 60;
    writer.indexed = below(&writer, 3) * 20;
    (moves_only ? choose_moves : choose_weights)(&writer);
    while (writer.at + 1 < program->length) {
        const uint32_t choice = below(&writer, 40);
        (choice == 0 ? add_pe_test : choice == 1 ? add_loop : add_random)(&writer);
    }
    if (below(&writer, 4))
        add_simple(&writer, I4_OP_JUMP, I4_OPERAND_LABEL, 0);
    add_random(&writer);
    return program;
}
