/* The reads, writes and faults in isa.def, checked against what the reference interpreter does.
 *
 * Each instruction runs with random operands on random states. It may change only what it writes,
 * and a change to a part that it does not read must not alter the result. Each part and each fault
 * in its row must also be seen at least once, so that a row cannot claim too much. */
#include "base/array.h"
#include "base/random.h"
#include "support/test.h"

enum { PES = 4, ROWS = 4, SHARED_WORDS = 8, TRIALS = 400, LENGTH = 4 };

struct state {
    uint64_t registers[I4_REGISTERS][PES];
    uint64_t modes[I4_BITS];
    uint64_t acars[I4_ACARS];
    uint64_t buffer[I4_BUFFER_WORDS];
    uint64_t memory[ROWS][PES];
    uint64_t shared[SHARED_WORDS];
    uint64_t masks[2]; /* a stack is its depth and its first entry */
    uint64_t calls[2];
    uint64_t traps[2]; /* whether they are on, and the label */
    uint64_t pc;
    uint64_t output;
    uint64_t raised;
};

struct part {
    uint64_t *words;
    size_t count;
};

#define PART(array) ((struct part){(uint64_t *)&(array), sizeof(array) / (sizeof(uint64_t))})

static struct part part_of(struct state *state, uint32_t member)
{
    if (member & I4_STATE_REGISTERS)
        return PART(state->registers[i4_state_register(member)]);
    if (member & I4_STATE_MODES)
        return PART(state->modes[i4_state_bit(member)]);
    if (member & I4_STATE_ACARS)
        return PART(state->acars[__builtin_ctz(member / I4_STATE_C0)]);
    const struct part others[] = {PART(state->buffer), PART(state->memory), PART(state->shared),
                                  PART(state->masks),  PART(state->calls),  PART(state->traps),
                                  PART(state->pc),     PART(state->output)};
    return others[__builtin_ctz(member / I4_STATE_BUFFER)];
}

static uint32_t differences(struct state *a, struct state *b)
{
    uint32_t set = 0;
    for (uint32_t member = 1; member < I4_STATE_OPERAND; member <<= 1) {
        const struct part part = part_of(a, member);
        if (memcmp(part.words, part_of(b, member).words, part.count * sizeof *part.words) != 0)
            set |= member;
    }
    return set;
}

static uint64_t random_word(struct i4_random *random)
{
    const uint64_t words[] = {UINT64_MAX, i4_float_word(1.7e308), i4_float_word(-1.7e308),
                              i4_random_next(random)};
    const uint32_t pick = i4_random_below(random, 8);
    return pick < I4_COUNT(words) ? words[pick] : i4_random_below(random, PES);
}

static void randomize(struct state *state, uint32_t member, struct i4_random *random)
{
    const struct part part = part_of(state, member);
    for (size_t i = 0; i < part.count; i++)
        part.words[i] =
            member == I4_STATE_RGX ? (uint16_t)random_word(random) : random_word(random);
    if (member & I4_STATE_MODES)
        *part.words = i4_random_below(random, 2) ? (1U << PES) - 1 : *part.words % (1U << PES);
    if (member & (I4_STATE_MASK_STACK | I4_STATE_CALL_STACK | I4_STATE_TRAP_HANDLER)) {
        const uint32_t depths[] = {0, 1, 1,
                                   member == I4_STATE_MASK_STACK   ? I4_MASK_DEPTH
                                   : member == I4_STATE_CALL_STACK ? I4_CALL_DEPTH
                                                                   : 1};
        part.words[0] = depths[i4_random_below(random, I4_COUNT(depths))];
        part.words[1] = i4_random_below(random, LENGTH);
    }
}

static void copy(void *in_machine, void *in_state, size_t size, bool to_machine)
{
    memcpy(to_machine ? in_machine : in_state, to_machine ? in_state : in_machine, size);
}

static void copy_words(struct i4_machine *machine, struct state *state, bool to_machine)
{
    for (size_t r = 0; r < I4_REGISTERS; r++)
        copy(machine->registers[r], state->registers[r], sizeof *state->registers, to_machine);
    for (size_t bit = 0; bit < I4_BITS; bit++)
        copy(machine->modes[bit], &state->modes[bit], sizeof *state->modes, to_machine);
    for (size_t row = 0; row < ROWS; row++)
        copy(i4_machine_row(machine, row), state->memory[row], sizeof *state->memory, to_machine);
    copy(machine->control.acars, state->acars, sizeof state->acars, to_machine);
    copy(machine->control.buffer, state->buffer, sizeof state->buffer, to_machine);
    copy(machine->shared, state->shared, sizeof state->shared, to_machine);
    copy(machine->mask_stack, &state->masks[1], sizeof *state->masks, to_machine);
}

/* Runs the program's first instruction. `pc` and `output` are 0 if it goes on and prints nothing.
 */
static struct state step(struct i4_machine *machine, struct state state)
{
    struct i4_control *control = &machine->control;
    *control = (struct i4_control){.mask_depth = (uint32_t)state.masks[0],
                                   .call_depth = (uint32_t)state.calls[0],
                                   .calls = {(uint32_t)state.calls[1]},
                                   .traps_on = state.traps[0],
                                   .trap_label = (uint32_t)state.traps[1]};
    copy_words(machine, &state, true);
    i4_text_truncate(&machine->output, 0);
    if (i4_machine_run(machine, 1) == I4_STOP_FAULT) {
        state.raised = 1U << machine->fault.kind;
        return state;
    }
    copy_words(machine, &state, false);
    if (state.traps[0] && !control->traps_on && control->call_depth > state.calls[0])
        state.raised = I4_RAISES_TRAP;
    state.masks[0] = control->mask_depth;
    state.calls[0] = control->call_depth;
    state.calls[1] = control->calls[0];
    state.traps[0] = control->traps_on;
    state.traps[1] = control->trap_label;
    state.pc = control->pc ^ 1;
    for (size_t i = 0; i < machine->output.length; i++)
        state.output = 31 * state.output + (uint8_t)i4_text_string(&machine->output)[i];
    return state;
}

static struct i4_operand random_operand(enum i4_slot slot, struct i4_random *random)
{
    struct i4_operand operand = {.acar = (uint8_t)i4_random_below(random, I4_ACARS)};
    do
        operand.kind = (uint8_t)i4_random_below(random, I4_OPERAND_KINDS);
    while (!i4_slot_takes(slot, operand.kind));
    operand.value = i4_random_below(random, operand.kind == I4_OPERAND_CONDITION  ? 512
                                            : operand.kind == I4_OPERAND_REGISTER ? I4_REGISTERS
                                            : operand.kind == I4_OPERAND_TEXT     ? 2
                                                                                  : 4);
    operand.indexed = (i4_operand_is_memory(&operand) || operand.kind == I4_OPERAND_BUFFER ||
                       operand.kind == I4_OPERAND_INTEGER) &&
                      i4_random_below(random, 3) == 0;
    return operand;
}

static struct i4_instruction random_instruction(uint8_t opcode, struct i4_random *random)
{
    const struct i4_form *form = i4_opcodes[opcode].form;
    const uint32_t units = form->unit == I4_UNIT_ACAR ? I4_ACARS : I4_REGISTERS;
    return (struct i4_instruction){
        opcode,
        (uint8_t)(form->unit == I4_UNIT_NONE ? 0 : i4_random_below(random, units)),
        {random_operand(form->slots[0], random), random_operand(form->slots[1], random)}};
}

/* What has been seen of one opcode. */
struct evidence {
    uint32_t reads;
    uint32_t writes;
    uint32_t raises;
};

/* The parts whose old contents may show through a write. */
static uint32_t written_in_part(const struct i4_instruction *instruction,
                                const struct state *before)
{
    const bool reaches_all =
        before->modes[I4_E] == (1U << PES) - 1 && instruction->opcode != I4_OP_SEND;
    return ~(uint32_t)(I4_STATE_MODES | I4_STATE_ACARS | (reaches_all ? I4_STATE_REGISTERS : 0));
}

/* Finds the parts on which the result depends, by changing one at a time. */
static uint32_t find_reads(struct i4_machine *machine, const struct state *before,
                           struct state *after, struct i4_random *random)
{
    const struct i4_instruction *instruction = machine->program->code;
    const uint32_t replaced =
        after->raised & ~(uint64_t)I4_RAISES_TRAP
            ? 0
            : i4_instruction_writes(instruction) & ~written_in_part(instruction, before);
    uint32_t reads = 0;
    for (uint32_t member = 1; member < I4_STATE_PC; member <<= 1) {
        struct state other = *before;
        randomize(&other, member, random);
        other = step(machine, other);
        if (other.raised != after->raised || (differences(after, &other) & (~member | replaced)))
            reads |= member;
    }
    return reads;
}

static void try_once(struct i4_machine *machine, struct i4_random *random, struct evidence *seen)
{
    const struct i4_instruction *instruction = machine->program->code;
    const bool may_trap = i4_opcode_may_trap(instruction->opcode);
    const uint32_t of_trap = may_trap ? I4_STATE_OF_TRAP : 0;
    struct state before = {0};
    for (uint32_t member = 1; member < I4_STATE_PC; member <<= 1)
        randomize(&before, member, random);
    struct state after = step(machine, before);
    const uint32_t writes = differences(&before, &after);
    const uint32_t reads = find_reads(machine, &before, &after, random);
    const uint32_t extra_reads = reads & ~(i4_instruction_reads(instruction) | of_trap);
    const uint32_t extra_writes = writes & ~(i4_instruction_writes(instruction) | of_trap);
    const uint32_t extra_raises = (uint32_t)after.raised & ~(i4_instruction_raises(instruction) |
                                                             (may_trap ? I4_RAISES_STACK : 0));
    if (extra_reads || extra_writes || extra_raises)
        fail_msg("%s also reads %#x, writes %#x and raises %#x",
                 i4_opcodes[instruction->opcode].mnemonic, extra_reads, extra_writes, extra_raises);
    seen->reads |= reads;
    seen->writes |= writes;
    seen->raises |= (uint32_t)after.raised;
}

static void check_nothing_is_unseen(const struct i4_opcode_info *info, struct evidence seen)
{
    const uint32_t concrete = I4_STATE_OPERAND - 1;
    const uint32_t stacks = info->writes & (I4_STATE_MASK_STACK | I4_STATE_CALL_STACK);
    const uint32_t reads = info->reads & concrete & ~(seen.reads | stacks);
    const uint32_t writes = info->writes & concrete & ~seen.writes;
    const uint32_t raises = info->raises & ~seen.raises;
    if (reads || writes || raises)
        fail_msg("%s never reads %#x, writes %#x or raises %#x", info->mnemonic, reads, writes,
                 raises);
}

static void rows_agree_with_the_interpreter(void **state)
{
    (void)state;
    struct test_program test =
        test_start("M: SHARED 8; ROUTE \"shuffle\"; PRINT \"no function\"; NOP; NOP",
                   "ask pes=4 memory=4 engine=plain");
    struct i4_random random = {1};
    for (unsigned opcode = 0; opcode < I4_OPCODES; opcode++) {
        struct evidence seen = {0};
        for (int trial = 0; i4_opcodes[opcode].mnemonic && trial < TRIALS; trial++) {
            *test.program->code = random_instruction((uint8_t)opcode, &random);
            try_once(test.machine, &random, &seen);
        }
        check_nothing_is_unseen(&i4_opcodes[opcode], seen);
    }
    test_close(&test);
}

static void operands_add_what_they_name(void **state)
{
    (void)state;
    struct test_program test = test_assemble("A: BLK 1; ADRN *A(1); EXCHL(2) $D3", "ask");
    const struct i4_instruction *code = test.program->code;
    assert_int_equal(i4_instruction_reads(code), I4_STATE_RGA | I4_STATE_MEMORY | I4_STATE_RGX |
                                                     i4_state_of_acar(1) | I4_STATE_E);
    assert_int_equal(i4_instruction_writes(code), I4_STATE_RGA);
    assert_int_equal(i4_instruction_raises(code), I4_RAISES_ADDRESS | I4_RAISES_TRAP);
    assert_int_equal(i4_instruction_writes(code + 1), i4_state_of_acar(2) | I4_STATE_BUFFER);
    assert_int_equal(i4_instruction_raises(code + 1), 0);
    test_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_agree_with_the_interpreter),
        cmocka_unit_test(operands_add_what_they_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
