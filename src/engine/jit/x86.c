#include "engine/jit/x86.h"

#include <string.h>
#include <sys/mman.h>

#include "base/array.h"
#include "base/bytes.h"

enum { LONGEST = 16, VECTOR_BYTES = 64, PAGE_BYTES = 4096 };

static bool make_room(struct i4_x86 *code)
{
    code->failed = code->failed || !I4_RESERVE(code->bytes, code->capacity, code->size + LONGEST);
    return !code->failed;
}

static void put_byte(struct i4_x86 *code, unsigned byte)
{
    code->bytes[code->size++] = (uint8_t)byte;
}

static void put_number(struct i4_x86 *code, int64_t number, unsigned bytes)
{
    i4_bytes_store((char *)code->bytes + code->size, (uint64_t)number, bytes);
    code->size += bytes;
}

static unsigned bit(unsigned number, unsigned place)
{
    return number >> place & 1;
}

/* The bits R, X and B, which extend the three register numbers. */
static unsigned extensions(const struct x86_instruction *in)
{
    if (in->opcode & BARE)
        return bit(in->reg, 3);
    const unsigned x = in->rm.memory ? bit(in->rm.index, 3) : bit(in->rm.reg, 4);
    return bit(in->reg, 3) << 2 | x << 1 | bit(in->rm.reg, 3);
}

static void put_prefixes(struct i4_x86 *code, const struct x86_instruction *in)
{
    static const uint8_t legacy[] = {0, 0x66, 0xF3, 0xF2};
    const unsigned map = in->opcode / MAP_0F % 4;
    const unsigned prefix = in->opcode / PREFIX_66 % 4;
    const unsigned wide = in->opcode / WIDE % 2;
    const unsigned is_long = in->opcode / LONG % 2;
    const unsigned first = (~extensions(in) & 7) << 5 | map;
    const unsigned second = wide << 7 | (~in->source & 15) << 3 | prefix;
    if (in->opcode & EVEX) {
        const unsigned high_source = bit(in->source | in->rm.index, 4);
        put_byte(code, 0x62);
        put_byte(code, first | bit(~in->reg, 4) << 4);
        put_byte(code, second | 4);
        put_byte(code, (unsigned)in->zeroing << 7 | is_long << 6 | (unsigned)in->rm.splat << 4 |
                           (high_source ^ 1) << 3 | in->mask);
    } else if (in->opcode & VEX) {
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
static int32_t offset_unit(const struct x86_instruction *in)
{
    return in->opcode & EVEX ? VECTOR_BYTES : 1;
}

static unsigned offset_bytes(const struct x86_instruction *in)
{
    const int32_t unit = offset_unit(in);
    const int32_t offset = in->rm.offset;
    if (offset == 0 && in->rm.reg % 8 != RBP)
        return 0;
    const bool counts = offset == 0 || !(in->rm.splat || (in->opcode & PARTIAL));
    return counts && offset % unit == 0 && offset / unit == (int8_t)(offset / unit) ? 1 : 4;
}

static void put_operands(struct i4_x86 *code, const struct x86_instruction *in)
{
    const struct place rm = in->rm;
    const unsigned field = (in->opcode / DIGIT | in->reg % 8) << 3;
    if (!rm.memory) {
        put_byte(code, 0xC0 | field | rm.reg % 8U);
        return;
    }
    const unsigned bytes = offset_bytes(in);
    const bool has_sib = rm.scale || rm.reg % 8 == RSP;
    put_byte(code, (bytes == 4 ? 2 : bytes) << 6 | field | (has_sib ? RSP : rm.reg % 8U));
    if (rm.scale)
        put_byte(code, (unsigned)__builtin_ctz(rm.scale) << 6 | rm.index % 8U << 3 | rm.reg % 8U);
    else if (has_sib)
        put_byte(code, RSP << 3 | RSP);
    put_number(code, bytes == 1 ? rm.offset / offset_unit(in) : rm.offset, bytes);
}

void i4_x86_put(struct i4_x86 *code, const struct x86_instruction *in)
{
    if (!make_room(code))
        return;
    /* Arithmetic on an immediate has a form for small ones, two opcodes further on. */
    const bool shortens =
        (in->opcode & (IMM32 | 0xFF)) == (IMM32 | 0x81) && in->immediate == (int8_t)in->immediate;
    put_prefixes(code, in);
    if (in->opcode & BARE) {
        put_byte(code, in->opcode + in->reg % 8);
    } else {
        put_byte(code, in->opcode + (shortens ? 2 : 0));
        put_operands(code, in);
    }
    if (in->opcode == X_SET_64)
        put_number(code, in->immediate, 8);
    else if (in->opcode & (IMM8 | IMM32))
        put_number(code, in->immediate, shortens || (in->opcode & IMM8) ? 1 : 4);
}

size_t i4_x86_jump(struct i4_x86 *code, enum x86_condition condition)
{
    if (!make_room(code))
        return code->size;
    if (condition < ALWAYS)
        put_number(code, 0x800F | condition << 8, 2);
    else
        put_byte(code, condition == ALWAYS ? 0xE9 : 0xE8);
    put_number(code, 0, 4);
    return code->size;
}

void i4_x86_aim(struct i4_x86 *code, size_t jump, size_t target)
{
    const size_t size = code->size;
    if (code->failed)
        return;
    code->size = jump - 4;
    put_number(code, (int64_t)target - (int64_t)jump, 4);
    code->size = size;
}

void i4_x86_align(struct i4_x86 *code, size_t alignment)
{
    enum { MAX_PREFIXES = 3 };
    while (code->size % alignment != 0 && make_room(code)) {
        for (int i = 0; i < MAX_PREFIXES && (code->size + 1) % alignment != 0; i++)
            put_byte(code, 0x66);
        put_byte(code, 0x90);
    }
}

void i4_x86_landing(struct i4_x86 *code)
{
    if (make_room(code))
        put_number(code, 0xFA1E0FF3, 4); /* ENDBR64 */
}

bool i4_x86_install(const struct i4_x86 *code, struct i4_pages *pages)
{
    if (code->failed)
        return false;
    const size_t size = (code->size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return false;
    memcpy(start, code->bytes, code->size);
    *pages = (struct i4_pages){start, size};
    if (mprotect(start, size, PROT_READ | PROT_EXEC) == 0)
        return true;
    i4_pages_free(pages);
    return false;
}

void i4_pages_free(struct i4_pages *pages)
{
    if (pages->start)
        munmap(pages->start, pages->size);
    *pages = (struct i4_pages){0};
}
