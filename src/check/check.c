#include "check/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "machine/router.h"

enum mistake { UNWRITTEN = 1, OUTSIDE_NAME = 2, DROPPED_BITS = 4, STALE = 8, MIXED_FLOATS = 16 };

/* A stale word that the last route brought to an enabled PE. */
struct arrival {
    bool is_stale;
    enum i4_register r;
    uint32_t sender;
    uint32_t receiver;
};

struct i4_checker {
    const struct i4_machine *machine;
    struct i4_diagnostics *warnings;
    uint8_t *warned;    /* for each instruction, the mistakes already reported */
    bool *loaded;       /* the rows that held data at the start */
    uint64_t **written; /* for each other row, NULL or a mask of the PEs that have stored there */
    uint64_t *shared_written;
    struct arrival arrival;
    bool rgr_loaded;
    /* For each register, the PEs that were disabled during a load and have stayed disabled. */
    uint64_t *stale;
};

struct i4_checker *i4_checker_new(const struct i4_machine *machine, struct i4_diagnostics *warnings)
{
    const struct i4_program *program = machine->program;
    struct i4_checker *checker = malloc(sizeof *checker);
    if (!checker)
        return NULL;
    *checker = (struct i4_checker){
        .machine = machine,
        .warnings = warnings,
        .warned = calloc((size_t)program->length + 1, sizeof *checker->warned),
        .loaded = calloc(machine->config.memory, sizeof *checker->loaded),
        .written = calloc(machine->config.memory, sizeof *checker->written),
        .shared_written = calloc(program->shared_words / 64 + 1, sizeof(uint64_t)),
        .stale = calloc(I4_REGISTERS * machine->mask_words, sizeof(uint64_t)),
    };
    if (!checker->warned || !checker->loaded || !checker->written || !checker->shared_written ||
        !checker->stale) {
        i4_checker_free(checker);
        return NULL;
    }
    for (uint32_t row = 0; row < machine->config.memory; row++)
        checker->loaded[row] = machine->row_flags[row] & I4_ROW_TOUCHED;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++)
        checker->rgr_loaded |= machine->registers[I4_RGR][pe] != 0;
    for (uint32_t word = 0; word < program->shared_words; word++)
        i4_mask_set(checker->shared_written, word,
                    machine->page_flags[word / I4_SHARED_PAGE] & I4_ROW_TOUCHED);
    return checker;
}

void i4_checker_free(struct i4_checker *checker)
{
    if (!checker)
        return;
    for (uint32_t row = 0; checker->written && row < checker->machine->config.memory; row++)
        free(checker->written[row]);
    free(checker->warned);
    free(checker->loaded);
    free(checker->written);
    free(checker->shared_written);
    free(checker->stale);
    free(checker);
}

static bool has_warned(const struct i4_checker *checker, enum mistake mistake)
{
    return checker->warned[checker->machine->control.pc] & mistake;
}

I4_PRINTF(3, 4)
static void warn(struct i4_checker *checker, enum mistake mistake, const char *format, ...)
{
    const struct i4_machine *machine = checker->machine;
    if (has_warned(checker, mistake))
        return;
    checker->warned[machine->control.pc] |= (uint8_t)mistake;
    va_list arguments;
    va_start(arguments, format);
    i4_diagnostics_vadd(checker->warnings, I4_SEVERITY_WARNING,
                        i4_program_locate(machine->program, machine->control.pc), format,
                        arguments);
    va_end(arguments);
    i4_program_note_caller(machine->program, machine->control.pc, checker->warnings);
}

static void check_extent(struct i4_checker *checker, uint32_t pe, uint32_t row)
{
    const struct i4_program *program = checker->machine->program;
    const uint32_t pc = checker->machine->control.pc;
    const struct i4_operand *operand = program->code[pc].operands;
    const uint32_t name = program->origins[pc].name;
    if (!name || (!operand->indexed && operand->kind == I4_OPERAND_ROW) ||
        has_warned(checker, OUTSIDE_NAME))
        return;
    const struct i4_symbol *base = &program->symbols[name - 1];
    if (row - base->address < base->size)
        return;
    const struct i4_symbol *other = i4_program_name_at(program, I4_SPACE_ROWS, row);
    warn(checker, OUTSIDE_NAME,
         "the index takes PE %" PRIu32 " to %s%+" PRId64 ", but %s has %" PRIu32
         " row%s; that is %s%s",
         pe, base->name, (int64_t)row - base->address, base->name, base->size,
         i4_plural(base->size), other ? "a row of " : "a row with no name",
         other ? other->name : "");
}

static void check_read(struct i4_checker *checker, uint32_t pe, uint32_t row)
{
    if (checker->loaded[row] || (checker->written[row] && i4_mask_get(checker->written[row], pe)) ||
        has_warned(checker, UNWRITTEN))
        return;
    const struct i4_symbol *name =
        i4_program_name_at(checker->machine->program, I4_SPACE_ROWS, row);
    warn(checker, UNWRITTEN,
         "PE %" PRIu32 " reads %s%s%" PRIu32 ", which was never written or loaded, and so gets 0",
         pe, name ? name->name : "row", name ? "+" : " ", name ? row - name->address : row);
}

static void note_write(struct i4_checker *checker, uint32_t pe, uint32_t row)
{
    if (!checker->written[row])
        checker->written[row] = calloc(checker->machine->mask_words, sizeof(uint64_t));
    if (checker->written[row])
        i4_mask_set(checker->written[row], pe, true);
    else
        checker->warnings->failed = true;
}

static void inspect_memory(struct i4_checker *checker, const struct i4_instruction *instruction)
{
    const struct i4_machine *machine = checker->machine;
    const enum i4_opcode opcode = instruction->opcode;
    const bool writes = i4_opcode_writes(opcode, I4_STATE_OPERAND);
    const bool one_pe = instruction->operands[1].kind == I4_OPERAND_INTEGER;
    const int64_t chosen = i4_machine_count(machine, &instruction->operands[1]);
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        const uint32_t row = i4_machine_address(machine, instruction->operands, pe);
        if (row >= machine->config.memory ||
            !(one_pe ? pe == chosen : i4_machine_is_enabled(machine, pe)))
            continue;
        check_extent(checker, pe, row);
        if (writes)
            note_write(checker, pe, row);
        else
            check_read(checker, pe, row);
    }
}

static void inspect_shared(struct i4_checker *checker, const struct i4_instruction *instruction)
{
    const struct i4_machine *machine = checker->machine;
    const uint64_t first = (uint64_t)i4_machine_count(machine, instruction->operands);
    const uint64_t stride = (uint64_t)i4_machine_count(machine, &instruction->operands[1]);
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        const uint64_t word = first + pe * stride;
        if (word >= machine->program->shared_words || !i4_machine_is_enabled(machine, pe))
            continue;
        if (instruction->opcode == I4_OP_STV)
            i4_mask_set(checker->shared_written, word, true);
        else if (!i4_mask_get(checker->shared_written, word))
            warn(checker, UNWRITTEN,
                 "PE %" PRIu32 " reads shared word %" PRIu64
                 ", which was never written or loaded, and so gets 0",
                 pe, word);
    }
}

/* 0 where the instruction will fault. */
static uint64_t operand_value(const struct i4_machine *machine, const struct i4_operand *operand,
                              uint32_t pe)
{
    const uint64_t count = (uint64_t)i4_machine_count(machine, operand);
    const uint32_t row =
        i4_operand_is_memory(operand) ? i4_machine_address(machine, operand, pe) : 0;
    switch (operand->kind) {
    case I4_OPERAND_REGISTER:
        return machine->registers[count][pe];
    case I4_OPERAND_PE:
        return pe;
    case I4_OPERAND_ACAR:
        return machine->control.acars[count];
    case I4_OPERAND_BUFFER:
        return count < I4_BUFFER_WORDS ? machine->control.buffer[count] : 0;
    case I4_OPERAND_INTEGER:
    case I4_OPERAND_FLOAT:
        return count;
    default:
        return row < machine->config.memory ? i4_machine_row(machine, row)[pe] : 0;
    }
}

/* A small negative offset is correct, since addresses wrap at 16 bits. */
static void inspect_ldx(struct i4_checker *checker, const struct i4_operand *operand)
{
    const struct i4_machine *machine = checker->machine;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        const int64_t value = (int64_t)operand_value(machine, operand, pe);
        if (i4_machine_is_enabled(machine, pe) && (value < INT16_MIN || value > UINT16_MAX))
            warn(checker, DROPPED_BITS,
                 "LDX keeps 16 bits, so PE %" PRIu32 " gets %u from 0x%016" PRIx64
                 "; a float needs FIX first",
                 pe, (unsigned)(uint16_t)value, (uint64_t)value);
    }
}

/* Words have no type, but integers and bit patterns rarely fall in this range as floats. */
static bool looks_like_float(uint64_t word)
{
    const double size = fabs(i4_word_float(word));
    return size > 1e-30 && size < 1e30;
}

/* Zeros do not disturb an OR, so a single float among zeros is safe. */
static void inspect_ldc(struct i4_checker *checker, enum i4_register r)
{
    const struct i4_machine *machine = checker->machine;
    const uint64_t *words = machine->registers[r];
    int64_t first = I4_NO_PE;
    int64_t other = I4_NO_PE;
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        if (!i4_machine_is_enabled(machine, pe) || words[pe] == 0)
            continue;
        if (!looks_like_float(words[pe]))
            return;
        if (first == I4_NO_PE)
            first = pe;
        else if (other == I4_NO_PE && words[pe] != words[first])
            other = pe;
    }
    if (other != I4_NO_PE)
        warn(checker, MIXED_FLOATS,
             "LDC ORs the bits of different floats, from PE %" PRId64 " and PE %" PRId64
             "; combine them with REDUCE first, or enable only one PE",
             first, other);
}

/* A stale word is a mistake only if it is used under the mask that made it stale. */
static void inspect_use(struct i4_checker *checker, const struct i4_instruction *instruction)
{
    const bool reads_rgr = (i4_instruction_reads(instruction) & I4_STATE_RGR) &&
                           i4_opcodes[instruction->opcode].cost != I4_CLASS_HOP;
    if (checker->arrival.is_stale && reads_rgr)
        warn(checker, STALE,
             "PE %" PRIu32 " uses a stale %s routed from PE %" PRIu32
             ", which was disabled when it was loaded; load it before masking, or load RGR",
             checker->arrival.receiver, i4_register_names[checker->arrival.r],
             checker->arrival.sender);
    if (reads_rgr || instruction->opcode == I4_OP_LDR ||
        i4_opcodes[instruction->opcode].cost == I4_CLASS_MODE)
        checker->arrival.is_stale = false;
}

static bool has_stale(const struct i4_checker *checker, enum i4_register r)
{
    const size_t words = checker->machine->mask_words;
    for (size_t word = 0; word < words; word++)
        if (checker->stale[r * words + word])
            return true;
    return false;
}

static void inspect_route(struct i4_checker *checker, const struct i4_instruction *instruction)
{
    struct i4_transfer transfer;
    if (instruction->unit == I4_RGR && !checker->rgr_loaded)
        warn(checker, STALE,
             "this routes RGR, which was never loaded; name the register, as in %s $A, …",
             i4_opcodes[instruction->opcode].mnemonic);
    checker->arrival.is_stale = false;
    if (!has_stale(checker, instruction->unit))
        return;
    /* The step itself must raise any fault, so this one is recorded in a copy of the machine. */
    struct i4_machine copy = *checker->machine;
    if (!i4_router_transfer(&copy, instruction, &transfer))
        return;
    const uint64_t *stale = checker->stale + instruction->unit * copy.mask_words;
    for (size_t i = transfer.count; i-- > 0;)
        if (i4_mask_get(stale, transfer.sources[i]) &&
            i4_machine_is_enabled(&copy, transfer.destinations[i]))
            checker->arrival = (struct arrival){true, instruction->unit, transfer.sources[i],
                                                transfer.destinations[i]};
}

/* The register that an instruction replaces in the enabled PEs only, or I4_REGISTERS. */
static enum i4_register loaded_register(enum i4_opcode opcode)
{
    const enum i4_register target = i4_opcode_target(opcode);
    const bool replaces = !i4_opcode_reads(opcode, I4_STATE_REGISTERS);
    return replaces && i4_register_is_masked(target) ? target : I4_REGISTERS;
}

/* A PE that is enabled again was meant to keep its old value, as after ENDWHERE. */
static void forget_enabled(struct i4_checker *checker)
{
    const size_t words = checker->machine->mask_words;
    for (size_t i = 0; i < I4_REGISTERS * words; i++)
        checker->stale[i] &= ~checker->machine->modes[I4_E][i % words];
}

void i4_checker_inspect(struct i4_checker *checker)
{
    const struct i4_machine *machine = checker->machine;
    const struct i4_instruction *instruction = &machine->program->code[machine->control.pc];
    const enum i4_class class = i4_opcodes[instruction->opcode].cost;
    forget_enabled(checker);
    inspect_use(checker, instruction);
    if (i4_operand_is_memory(instruction->operands))
        inspect_memory(checker, instruction);
    if (class == I4_CLASS_MEM)
        inspect_shared(checker, instruction);
    if (class == I4_CLASS_HOP)
        inspect_route(checker, instruction);
    checker->rgr_loaded |= i4_opcode_writes(instruction->opcode, I4_STATE_RGR);
    if (instruction->opcode == I4_OP_LDX)
        inspect_ldx(checker, instruction->operands);
    if (instruction->opcode == I4_OP_LDC)
        inspect_ldc(checker, (enum i4_register)instruction->operands->value);
    const enum i4_register loaded = loaded_register(instruction->opcode);
    for (uint32_t pe = 0; loaded != I4_REGISTERS && pe < machine->config.pes; pe++)
        i4_mask_set(checker->stale + (size_t)loaded * machine->mask_words, pe,
                    !i4_machine_is_enabled(machine, pe));
}
