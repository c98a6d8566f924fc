/* Encoding x86-64 instructions: legacy, VEX or EVEX prefixes, opcode, ModRM and immediate. */
#include "engine/jit/x86.h"

#include "base/array.h"
#include "base/bytes.h"

enum { MAX_BYTES = 32, ZMM_BYTES = 64, LOOP_ALIGNMENT = 32 };

/* As a base, these numbers modulo 8 have special meanings. */
enum { NEEDS_SIB = 4, NEEDS_OFFSET = 5 };

static bool make_room(struct i4_machine_code *code)
{
    code->failed = code->failed || !I4_RESERVE(code->bytes, code->capacity, code->size + MAX_BYTES);
    return !code->failed;
}

static void put_byte(struct i4_machine_code *code, unsigned byte)
{
    code->bytes[code->size++] = (uint8_t)byte;
}

static void put_number(struct i4_machine_code *code, int64_t number, unsigned bytes)
{
    i4_bytes_store((char *)code->bytes + code->size, (uint64_t)number, bytes);
    code->size += bytes;
}

static unsigned bit(unsigned number, unsigned place)
{
    return number >> place & 1;
}

/* The bits R, X and B, which extend the register numbers. */
static unsigned extensions(const struct i4_x86_instruction *in)
{
    const unsigned rm = in->rm.kind == I4_IN_CONSTANTS ? 0 : in->rm.reg;
    return in->opcode & X86_BARE ? bit(in->reg, 3) : bit(in->reg, 3) << 2 | rm >> 3;
}

static void put_prefixes(struct i4_machine_code *code, const struct i4_x86_instruction *in)
{
    static const uint8_t legacy[] = {0, 0x66, 0xF3, 0xF2};
    const unsigned map = in->opcode / X86_0F % 4;
    const unsigned prefix = in->opcode / X86_66 % 4;
    const unsigned wide = in->opcode / X86_WIDE % 2;
    const unsigned is_long = in->opcode / X86_LONG % 2;
    const unsigned first = (~extensions(in) & 7) << 5 | map;
    const unsigned second = wide << 7 | (~in->source & 15) << 3 | prefix;
    if (in->opcode & X86_EVEX) {
        put_byte(code, 0x62);
        put_byte(code, first | bit(~in->reg, 4) << 4);
        put_byte(code, second | 4);
        put_byte(code, is_long << 6 | bit(~in->source, 4) << 3 | in->mask);
    } else if ((in->opcode & X86_VEX) && (first & 0x7F) == 0x61 && !wide) {
        put_byte(code, 0xC5);
        put_byte(code, (first & 0x80) | second | is_long << 2);
    } else if (in->opcode & X86_VEX) {
        put_byte(code, 0xC4);
        put_byte(code, first);
        put_byte(code, second | is_long << 2);
    } else {
        if (prefix)
            put_byte(code, legacy[prefix]);
        if (wide || extensions(in))
            put_byte(code, 0x40 | wide << 3 | extensions(in));
        if (map)
            put_byte(code, 0x0F);
    }
}

/* EVEX counts a short offset in operands, not in bytes. */
static void put_address(struct i4_machine_code *code, const struct i4_x86_instruction *in,
                        unsigned field)
{
    const int64_t unit = in->opcode & X86_EVEX ? ZMM_BYTES : 1;
    const int64_t offset = in->rm.offset;
    const unsigned base = in->rm.reg % 8;
    const bool is_short = offset % unit == 0 && offset / unit == (int8_t)(offset / unit) &&
                          !(in->opcode & X86_PARTIAL);
    const unsigned mode = offset == 0 && base != NEEDS_OFFSET ? 0 : is_short ? 1 : 2;
    I4_ASSERT(offset == (int32_t)offset);
    put_byte(code, mode << 6 | field | base);
    if (base == NEEDS_SIB)
        put_byte(code, NEEDS_SIB << 3 | NEEDS_SIB);
    put_number(code, mode == 1 ? offset / unit : offset, mode == 2 ? 4 : mode);
}

/* Four bytes that will count from the instruction's end, which is `rest` bytes after them. */
static void put_distance(struct i4_machine_code *code, uint32_t label, int64_t offset,
                         unsigned rest)
{
    i4_code_patch_later(code, code->size, label);
    put_number(code, offset - (int64_t)(code->size + 4 + rest), 4);
}

void i4_x86_put(struct i4_machine_code *code, const struct i4_x86_instruction *in)
{
    if (!make_room(code))
        return;
    /* Arithmetic on an immediate has a form for small ones, two opcodes further on. */
    const bool shortens = (in->opcode & (X86_IMM32 | 0xFF)) == (X86_IMM32 | 0x81) &&
                          in->immediate == (int8_t)in->immediate;
    const unsigned immediate_bytes = shortens || (in->opcode & X86_IMM8) ? 1
                                     : in->opcode & X86_IMM32            ? 4
                                     : in->opcode & X86_IMM64            ? 8
                                                                         : 0;
    const unsigned field = (in->opcode / X86_DIGIT | in->reg % 8) << 3;
    put_prefixes(code, in);
    put_byte(code, in->opcode + (in->opcode & X86_BARE ? in->reg % 8 : shortens ? 2 : 0));
    if (in->rm.kind == I4_IN_REGISTER) {
        put_byte(code, 0xC0 | field | in->rm.reg % 8);
    } else if (in->rm.kind == I4_IN_MEMORY) {
        put_address(code, in, field);
    } else if (in->rm.kind == I4_IN_CONSTANTS) {
        put_byte(code, field | NEEDS_OFFSET);
        put_distance(code, 0, in->rm.offset, immediate_bytes);
    } else {
        I4_ASSERT(in->opcode & X86_BARE);
    }
    put_number(code, in->immediate, immediate_bytes);
}

void i4_x86_jump(struct i4_machine_code *code, unsigned opcode, uint32_t label)
{
    X86_PUT(code, X86_BARE | opcode);
    if (!code->failed)
        put_distance(code, label, 0, 0);
}

void i4_x86_bind_label(struct i4_machine_code *code, uint32_t label, enum i4_label_use use)
{
    enum { MAX_PREFIXES = 3 };
    while (use == I4_LABEL_LOOP && code->size % LOOP_ALIGNMENT != 0 && make_room(code)) {
        for (int i = 0; i < MAX_PREFIXES && (code->size + 1) % LOOP_ALIGNMENT != 0; i++)
            put_byte(code, 0x66);
        put_byte(code, 0x90);
    }
    if (!make_room(code))
        return;
    code->labels[label] = code->size;
    if (use == I4_LABEL_ENTRY)
        put_number(code, 0xFA1E0FF3, 4); /* ENDBR64, for hosts that check indirect jumps */
}
