/* Conditions compiled to the machine's own instructions. For `watch X if X > 100`, in a program
 * that uses neither J nor H:
 *
 *     STA X     becomes     STA X
 *                           JAG =100
 *                           SETH H.OR.J
 *
 * Only RGA can be compared. Another register is first loaded into it, with all PEs enabled, while
 * RGA waits in a register that the program does not read, or in a row added after the last.
 *
 * A check may raise a false alarm, but must never miss a word that passes. Only array
 * instructions are added, and they leave all that the program reads as it was. */
#include "debug/instrument.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "debug/effects.h"
#include "machine/arithmetic.h"

enum { MAX_ADDED = 1 << 20 };

static const double INTEGER_REACH = (double)(1ULL << 50); /* see i4_word_looks_integer */

struct writer {
    struct i4_instrumented *out;
    size_t capacity;
    bool failed;
    uint32_t read;                  /* the parts of the state that the program or a test reads */
    enum i4_bit saves[I4_BITS];     /* a spare bit for each of I, J and E, or I4_BITS */
    struct i4_instruction save_rga; /* its opcode is I4_OP_NOP if there is no room */
    struct i4_instruction restore_rga;
    enum i4_bit result; /* I or J */
};

static void add(struct writer *writer, struct i4_instruction instruction)
{
    struct i4_program *program = &writer->out->program;
    writer->failed |= !I4_RESERVE(program->code, writer->capacity, (size_t)program->length + 1);
    if (!writer->failed)
        program->code[program->length++] = instruction;
}

static void set_bit(struct writer *writer, enum i4_bit bit, struct i4_condition condition)
{
    static const uint8_t opcodes[I4_BITS] = {I4_OP_SETE, I4_OP_SETE1, I4_OP_SETF, I4_OP_SETF1,
                                             I4_OP_SETG, I4_OP_SETH,  I4_OP_SETI, I4_OP_SETJ};
    const struct i4_operand operand = {i4_condition_pack(condition), .kind = I4_OPERAND_CONDITION};
    add(writer, (struct i4_instruction){opcodes[bit], .operands = {operand}});
}

/* Saves I, J or E before a check, or restores it afterwards, if the program reads it. */
static void keep_bit(struct writer *writer, enum i4_bit bit, bool restores)
{
    const enum i4_bit spare = writer->saves[bit];
    const enum i4_bit from = restores ? spare : bit;
    if (!(writer->read & i4_state_of_bit(bit)))
        return;
    writer->failed |= spare == I4_BITS;
    if (spare != I4_BITS)
        set_bit(writer, restores ? bit : spare, (struct i4_condition){.bits = {from, from}});
}

/* `opcode` is a test into I. */
static void compare(struct writer *writer, enum i4_bit into, enum i4_opcode opcode, uint64_t value)
{
    const bool is_float = i4_opcodes[opcode].takes == I4_TAKES_FLOAT;
    const struct i4_operand operand = {value,
                                       .kind = is_float ? I4_OPERAND_FLOAT : I4_OPERAND_INTEGER};
    add(writer,
        (struct i4_instruction){(uint8_t)((int)opcode + (into == I4_J ? I4_TEST_INTO_J : 0)),
                                .operands = {operand}});
}

static void raise_if(struct writer *writer, enum i4_bit bit, bool negated)
{
    const enum i4_bit alarm = writer->out->alarm;
    set_bit(writer, alarm, (struct i4_condition){{alarm, bit}, {false, negated}, .either = true});
}

static void raise_always(struct writer *writer)
{
    raise_if(writer, writer->out->alarm, true);
}

static void check(struct writer *writer, enum i4_opcode opcode, uint64_t value, bool negated)
{
    compare(writer, writer->result, opcode, value);
    raise_if(writer, writer->result, negated);
}

/* A relation of two or three members is the opposite of one with a single member. `opcodes` are for
 * less, equal and greater. */
static void check_relation(struct writer *writer, const enum i4_opcode opcodes[3],
                           const struct i4_test *test)
{
    const unsigned wanted = test->relation & ~(unsigned)I4_UNORDERED;
    const bool negated = wanted & (wanted - 1);
    const unsigned single = negated ? ~wanted & (I4_LESS | I4_EQUAL | I4_GREATER) : wanted;
    check(writer, opcodes[single / 2], test->value, negated);
}

static void check_integers_from(struct writer *writer, double min)
{
    const enum i4_bit other = writer->result == I4_I ? I4_J : I4_I;
    keep_bit(writer, other, false);
    compare(writer, other, I4_OP_ING, (uint64_t)((int64_t)min - 1));
    compare(writer, writer->result, I4_OP_INL, (uint64_t)INTEGER_REACH);
    set_bit(writer, writer->result, (struct i4_condition){.bits = {I4_I, I4_J}});
    raise_if(writer, writer->result, false);
    keep_bit(writer, other, true);
}

/* In a register, a word that looks like an integer is compared as one. To a float test, a positive
 * one is almost 0 and a negative one is a NaN, which passes every negated test. */
static void check_untyped(struct writer *writer, const struct i4_test *test)
{
    const double y = i4_word_float(test->value);
    const bool is_strict = !(test->relation & I4_EQUAL);
    const bool is_near = fabs(y) <= INTEGER_REACH;
    if (test->relation & I4_UNORDERED || test->relation == I4_EQUAL) {
        check(writer, I4_OP_IAE, test->value, test->relation != I4_EQUAL);
        if (test->relation == I4_EQUAL && is_near && y != 0)
            check(writer, I4_OP_IEQ, (uint64_t)(int64_t)y, false);
    } else if (test->relation & I4_LESS) {
        check(writer, I4_OP_IAG, i4_float_word(is_strict ? nextafter(y, -INFINITY) : y), true);
    } else {
        check(writer, I4_OP_IAL, i4_float_word(is_strict ? nextafter(y, INFINITY) : y), true);
        if (is_near && y > 0)
            check_integers_from(writer, ceil(y));
    }
}

static void check_rga(struct writer *writer, const struct i4_test *test)
{
    static const enum i4_opcode opcodes[][3] = {
        [I4_TYPE_FLOAT] = {I4_OP_IAL, I4_OP_IAE, I4_OP_IAG},
        [I4_TYPE_INT] = {I4_OP_INL, I4_OP_IEQ, I4_OP_ING},
        [I4_TYPE_HEX] = {I4_OP_ILL, I4_OP_IEQ, I4_OP_ILG},
    };
    const enum i4_type type = test->selection.place.type;
    const int class = type == I4_TYPE_FLOAT ? fpclassify(i4_word_float(test->value)) : FP_NORMAL;
    keep_bit(writer, writer->result, false);
    if (class == FP_SUBNORMAL || (class == FP_NAN && test->relation != I4_EQUAL))
        raise_always(writer);
    else if (class == FP_NAN)
        check(writer, I4_OP_IAG, i4_float_word(-INFINITY), true);
    else if (i4_selection_is_untyped(&test->selection))
        check_untyped(writer, test);
    else
        check_relation(writer, opcodes[type], test);
    keep_bit(writer, writer->result, true);
}

static struct i4_instruction load_from(enum i4_opcode opcode, enum i4_register source)
{
    return (struct i4_instruction){(uint8_t)opcode,
                                   .operands = {{source, .kind = I4_OPERAND_REGISTER}}};
}

/* `source` is I4_REGISTERS if the word came from elsewhere. */
static void check_register(struct writer *writer, const struct i4_test *test,
                           enum i4_register source)
{
    if (source == I4_RGA) {
        check_rga(writer, test);
    } else if (source == I4_REGISTERS || writer->save_rga.opcode == I4_OP_NOP ||
               writer->saves[I4_E] == I4_BITS) {
        /* Registers change so often that running ahead would gain nothing. */
        writer->failed |= test->selection.place.kind == I4_PLACE_REGISTER;
        raise_always(writer);
    } else {
        keep_bit(writer, I4_E, false);
        set_bit(writer, I4_E, (struct i4_condition){{I4_E, I4_E}, {false, true}, .either = true});
        add(writer, writer->save_rga);
        add(writer, load_from(I4_OP_LDA, source));
        check_rga(writer, test);
        add(writer, writer->restore_rga);
        keep_bit(writer, I4_E, true);
    }
}

static void check_bit(struct writer *writer, const struct i4_test *test)
{
    if (test->relation & (test->value ? I4_LESS : I4_EQUAL))
        raise_if(writer, test->selection.bit, true);
    if (test->relation & (test->value ? I4_EQUAL : I4_GREATER))
        raise_if(writer, test->selection.bit, false);
}

bool i4_test_can_be_compiled(const struct i4_test *test)
{
    if (test->relation && test->selection.part == I4_PART_BIT)
        return test->selection.place.type != I4_TYPE_FLOAT && test->value <= 1;
    return test->relation &&
           i4_selection_state(&test->selection) & (I4_STATE_REGISTERS | I4_STATE_MEMORY);
}

/* Adds what comes before instruction `pc`. A trap jumps away from the check of its own result, so a
 * handler begins with one. */
static void add_checks(struct writer *writer, const struct i4_machine *machine,
                       const struct i4_breakpoint *point, uint32_t pc, bool is_handler)
{
    const struct i4_test *test = &point->test;
    const struct i4_instruction *last = pc > 0 ? &machine->program->code[pc - 1] : NULL;
    const enum i4_register tested = i4_state_register(i4_selection_state(&test->selection));
    if (!i4_test_can_be_compiled(test)) {
        if (i4_point_concerns(machine, point, pc))
            raise_always(writer);
    } else if (test->selection.part == I4_PART_BIT) {
        if (is_handler || (last && i4_effect_may_write(machine, last, &test->selection)))
            check_bit(writer, test);
    } else if (last && i4_effect_may_write(machine, last, &test->selection)) {
        check_register(writer, test,
                       tested != I4_REGISTERS ? tested : i4_opcode_source(last->opcode));
    } else if (tested == I4_RGA && is_handler) {
        check_rga(writer, test);
    }
}

/* The first that the program neither reads nor writes, which it takes; or I4_BITS. */
static enum i4_bit take_spare(uint32_t *used)
{
    static const enum i4_bit spares[] = {I4_H, I4_G, I4_F1, I4_E1};
    for (size_t i = 0; i < I4_COUNT(spares); i++) {
        if (!(*used & i4_state_of_bit(spares[i]))) {
            *used |= i4_state_of_bit(spares[i]);
            return spares[i];
        }
    }
    return I4_BITS;
}

/* If the program reaches the added row, the real machine stops there with a fault. */
static void find_room_for_rga(struct writer *writer)
{
    static const enum i4_opcode loads[] = {
        [I4_RGB] = I4_OP_LDB, [I4_RGR] = I4_OP_LDR, [I4_RGS] = I4_OP_LDS};
    struct i4_config *config = &writer->out->program.config;
    const enum i4_register spare =
        i4_state_register(~writer->read & (I4_STATE_RGB | I4_STATE_RGR | I4_STATE_RGS));
    writer->save_rga.opcode = I4_OP_NOP;
    if (spare != I4_REGISTERS) {
        writer->save_rga = load_from(loads[spare], I4_RGA);
        writer->restore_rga = load_from(I4_OP_LDA, spare);
    } else if (config->memory < I4_ADDRESS_SPACE) {
        const struct i4_operand row = {config->memory++, .kind = I4_OPERAND_ROW};
        writer->save_rga = (struct i4_instruction){I4_OP_STA, .operands = {row}};
        writer->restore_rga = (struct i4_instruction){I4_OP_LDA, .operands = {row}};
    }
}

/* Chooses the spares, and leaves a 1 in `starts` at each trap handler. */
static void survey(struct writer *writer, const struct i4_points *points)
{
    const struct i4_program *program = points->machine->program;
    for (size_t i = 0; i < points->count; i++)
        if (i4_test_can_be_compiled(&points->items[i].test))
            writer->read |= i4_selection_state(&points->items[i].test.selection);
    uint32_t used = writer->read;
    for (const struct i4_instruction *at = program->code; at < program->code + program->length;
         at++) {
        writer->read |= i4_instruction_reads(at);
        used |= i4_instruction_reads(at) | i4_instruction_writes(at);
        if (i4_opcode_writes(at->opcode, I4_STATE_TRAP_HANDLER) &&
            at->operands->kind == I4_OPERAND_LABEL)
            writer->out->starts[at->operands->value] = 1;
    }
    writer->out->alarm = take_spare(&used);
    writer->result = writer->read & I4_STATE_J ? I4_I : I4_J;
    writer->saves[I4_I] = writer->read & I4_STATE_I ? take_spare(&used) : I4_BITS;
    writer->saves[I4_J] = writer->read & I4_STATE_J ? take_spare(&used) : I4_BITS;
    writer->saves[I4_E] = take_spare(&used);
    find_room_for_rga(writer);
    writer->failed = writer->out->alarm == I4_BITS;
}

static void move_labels(struct i4_instrumented *out)
{
    for (uint32_t pc = 0; pc < out->program.length; pc++)
        for (size_t i = 0; i < 2; i++)
            if (out->program.code[pc].operands[i].kind == I4_OPERAND_LABEL)
                out->program.code[pc].operands[i].value =
                    out->starts[out->program.code[pc].operands[i].value];
}

bool i4_instrument(struct i4_instrumented *instrumented, const struct i4_points *points)
{
    const struct i4_program *program = points->machine->program;
    const struct i4_breakpoint *end = points->items + points->count;
    struct writer writer = {.out = instrumented};
    bool is_useful = false;
    for (const struct i4_breakpoint *point = points->items; point < end; point++)
        is_useful |= !point->disabled && i4_test_can_be_compiled(&point->test);
    *instrumented = (struct i4_instrumented){
        .program = {.config = points->machine->config,
                    .shared_words = program->shared_words,
                    .string_count = program->string_count,
                    .strings = program->strings},
        .starts = is_useful ? calloc((size_t)program->length + 1, sizeof(uint32_t)) : NULL};
    if (!instrumented->starts)
        return false;
    survey(&writer, points);
    for (uint32_t pc = 0; pc < program->length && !writer.failed; pc++) {
        const bool is_handler = instrumented->starts[pc];
        instrumented->starts[pc] = instrumented->program.length;
        for (const struct i4_breakpoint *point = points->items; point < end; point++)
            if (!point->disabled)
                add_checks(&writer, points->machine, point, pc, is_handler);
        add(&writer, program->code[pc]);
        writer.failed |= instrumented->program.length > pc + MAX_ADDED;
    }
    instrumented->starts[program->length] = instrumented->program.length;
    if (!writer.failed)
        move_labels(instrumented);
    return !writer.failed;
}

void i4_instrumented_free(struct i4_instrumented *instrumented)
{
    free(instrumented->program.code);
    free(instrumented->starts);
}
