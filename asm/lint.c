/* Warnings about programs that assemble but are unlikely to mean what they say. Words have no type,
 * so most checks use a type that is inferred for each register, by reading the instructions in
 * order and forgetting everything after a jump:
 *
 *     LDA  $PE     RGA holds an integer
 *     ADRN =1      warning: ADRN works on floats
 */
#include <inttypes.h>

#include "asm/encode.h"

static const struct holding unknown = {.kind = HOLDS_UNKNOWN};

/* A large integer may be the bits of a float, and zero is the same in both types. */
static bool is_plainly_integer(const struct i4_operand *operand)
{
    const int64_t value = (int64_t)operand->value;
    return operand->indexed || (value != 0 && value > -(1LL << 48) && value < 1LL << 48);
}

static struct holding operand_holding(const struct lint *lint, const struct encoding *encoding)
{
    const struct i4_operand *operand = encoding->instruction.operands;
    const struct site site = encoding->sites[0];
    const struct symbol *base = encoding->bases[0];
    if (base)
        return (struct holding){
            i4_asm_symbol_type(base) == I4_TYPE_INT ? HOLDS_INTEGER : HOLDS_FLOAT, site};
    if (operand->kind == I4_OPERAND_REGISTER && operand->value == I4_RGX)
        return (struct holding){HOLDS_INTEGER, site};
    if (operand->kind == I4_OPERAND_ACAR && lint->acars[operand->value].kind <= HOLDS_FLOAT)
        return lint->acars[operand->value];
    if (operand->kind == I4_OPERAND_BUFFER && !operand->indexed)
        return lint->buffer[operand->value];
    if (operand->kind == I4_OPERAND_REGISTER)
        return lint->registers[operand->value];
    if (operand->kind == I4_OPERAND_PE ||
        (operand->kind == I4_OPERAND_INTEGER && is_plainly_integer(operand) &&
         encoding->info->takes != I4_TAKES_FLOAT))
        return (struct holding){HOLDS_INTEGER, site};
    if (operand->kind == I4_OPERAND_FLOAT && operand->value != 0)
        return (struct holding){HOLDS_FLOAT, site};
    return unknown;
}

static const char *counterpart(enum i4_opcode opcode)
{
    static const enum i4_opcode pairs[][2] = {
        {I4_OP_ADD, I4_OP_ADRN},     {I4_OP_SUB, I4_OP_SBRN}, {I4_OP_MUL, I4_OP_MLRN},
        {I4_OP_DIV, I4_OP_DVRN},     {I4_OP_IMAX, I4_OP_MAX}, {I4_OP_IMIN, I4_OP_MIN},
        {I4_OP_ING, I4_OP_IAG},      {I4_OP_INL, I4_OP_IAL},  {I4_OP_JNG, I4_OP_JAG},
        {I4_OP_JNL, I4_OP_JAL},      {I4_OP_IABS, I4_OP_SAP}, {I4_OP_INEG, I4_OP_CHSA},
        {I4_OP_IPRINT, I4_OP_PRINT},
    };
    for (size_t i = 0; i < I4_COUNT(pairs); i++)
        if (pairs[i][0] == opcode || pairs[i][1] == opcode)
            return i4_opcodes[pairs[i][pairs[i][0] == opcode]].mnemonic;
    return NULL;
}

static bool warn_of_type(struct assembler *as, const struct encoding *encoding,
                         struct holding holding, struct site site)
{
    const bool floating = encoding->info->takes == I4_TAKES_FLOAT;
    if (holding.kind != (floating ? HOLDS_INTEGER : HOLDS_FLOAT))
        return false;
    const char *other = counterpart(encoding->instruction.opcode);
    i4_asm_warn(as, site, "%s works on %s, but '%.*s' gives %s; %s%s%s", encoding->info->mnemonic,
                floating ? "floats" : "integers", QUOTE(holding.origin),
                floating ? "an integer" : "a float",
                floating ? "convert with FLT, write a literal as 1.0"
                         : "convert with FIX, declare the row with IBLK",
                other ? ", or use " : "", other ? other : "");
    if (holding.origin.item != site.item)
        i4_asm_note(as, holding.origin, "it comes from here");
    return true;
}

static bool works_on_rga(const struct encoding *encoding)
{
    return i4_opcode_reads(encoding->instruction.opcode, I4_STATE_RGA) ||
           i4_opcode_writes(encoding->instruction.opcode, I4_STATE_REGISTERS & ~I4_STATE_RGX);
}

static void check_types(struct assembler *as, const struct lint *lint,
                        const struct encoding *encoding)
{
    const struct i4_opcode_info *info = encoding->info;
    if ((info->takes != I4_TAKES_FLOAT && info->takes != I4_TAKES_INT) ||
        info->form->unit == I4_UNIT_ACAR)
        return;
    if (!warn_of_type(as, encoding, operand_holding(lint, encoding), encoding->sites[0]) &&
        works_on_rga(encoding))
        warn_of_type(as, encoding, lint->registers[I4_RGA], mnemonic_site(encoding->item));
}

/* These work on bits of either type, but not on a mixture, nor to make an index of a float. */
static void check_mixture(struct assembler *as, const struct lint *lint,
                          const struct encoding *encoding)
{
    const enum i4_opcode opcode = encoding->instruction.opcode;
    const struct holding rga = lint->registers[I4_RGA];
    const struct holding x = operand_holding(lint, encoding);
    const bool compares = encoding->info->takes == I4_TAKES_BITS && i4_opcode_is_test(opcode);
    if (compares && rga.kind != HOLDS_UNKNOWN && x.kind != HOLDS_UNKNOWN && rga.kind != x.kind)
        i4_asm_warn(as, encoding->sites[0],
                    "%s compares bits, but one side is an integer and the other a float; "
                    "IAE, IAG and IAL compare floats",
                    encoding->info->mnemonic);
    if (opcode == I4_OP_LDX && x.kind == HOLDS_FLOAT)
        warn_of_type(as, encoding, x, encoding->sites[0]);
    if ((opcode == I4_OP_CHSA || opcode == I4_OP_SAP) && rga.kind == HOLDS_INTEGER)
        i4_asm_warn(as, mnemonic_site(encoding->item),
                    "%s changes only the sign bit; for an integer, use %s",
                    encoding->info->mnemonic, counterpart(opcode));
}

static void check_store(struct assembler *as, const struct lint *lint,
                        const struct encoding *encoding)
{
    const struct holding stored = lint->registers[i4_opcode_source(encoding->instruction.opcode)];
    const struct symbol *row = encoding->bases[0];
    if (!row || row->implicit || stored.kind == HOLDS_UNKNOWN ||
        stored.kind == operand_holding(lint, encoding).kind)
        return;
    if (stored.kind == HOLDS_INTEGER)
        i4_asm_warn(as, encoding->sites[0],
                    "%s holds floats, but '%.*s' gives an integer; convert with FLT, write a "
                    "literal as 1.0, or declare the row with IBLK",
                    row->name->spelling, QUOTE(stored.origin));
    else
        i4_asm_warn(as, encoding->sites[0],
                    "%s holds integers, but '%.*s' gives a float; convert with FIX, or declare "
                    "the row with BLK",
                    row->name->spelling, QUOTE(stored.origin));
}

static void check_fields(struct assembler *as, const struct lint *lint,
                         const struct encoding *encoding)
{
    const struct i4_instruction *instruction = &encoding->instruction;
    const struct i4_operand *operand = instruction->operands;
    const enum i4_slot slot = encoding->info->form->slots[0];
    if ((slot == I4_SLOT_WORD || slot == I4_SLOT_OUTPUT) && operand->kind == I4_OPERAND_ACAR &&
        lint->acars[operand->value].kind == HOLDS_LOOP_WORD &&
        (works_on_rga(encoding) || slot == I4_SLOT_OUTPUT))
        i4_asm_warn(as, encoding->sites[0],
                    "this is the whole loop word, with its limit and increment; $I%" PRIu64
                    " is the index alone",
                    operand->value);
    if (encoding->info->takes == I4_TAKES_INDEX && operand->kind == I4_OPERAND_INTEGER &&
        (int64_t)operand->value != i4_acar_index(operand->value))
        i4_asm_warn(as, encoding->sites[0], "only the low 24 bits count, which make %" PRId32,
                    i4_acar_index(operand->value));
    const bool needs_64 = instruction->opcode == I4_OP_LEADO ||
                          instruction->opcode == I4_OP_ONEST || instruction->opcode == I4_OP_ONESF;
    if (needs_64 && lint->acars[instruction->unit].kind == HOLDS_PATTERN &&
        as->program->config.pes != 64)
        i4_asm_warn(as, mnemonic_site(encoding->item),
                    "a pattern has 64 places, but there are %" PRIu32 " PEs; %s is right for any "
                    "number",
                    as->program->config.pes,
                    instruction->opcode == I4_OP_LEADO ? "FIRST" : "NONE or ANY");
}

/* The control unit has no floating-point arithmetic, and these see only the low 24 bits. */
static void check_index(struct assembler *as, const struct lint *lint,
                        const struct encoding *encoding)
{
    const enum i4_opcode opcode = encoding->instruction.opcode;
    if (encoding->info->takes != I4_TAKES_INDEX && opcode != I4_OP_ALIT)
        return;
    const struct holding own = lint->acars[encoding->instruction.unit];
    const struct holding holding = own.kind == HOLDS_FLOAT ? own : operand_holding(lint, encoding);
    if (holding.kind != HOLDS_FLOAT)
        return;
    i4_asm_warn(as, mnemonic_site(encoding->item),
                "%s works on 24-bit integers, but '%.*s' gives a float; %s",
                encoding->info->mnemonic, QUOTE(holding.origin),
                i4_opcode_is_acar_branch(opcode) ? "FEQLT, FGRTT and FLEST compare floats"
                                                 : "add floats in the PEs, with ADRN");
    i4_asm_note(as, holding.origin, "it comes from here");
}

/* A loop may have an increment of 0 if its body changes the index in another way. */
static void check_increment(struct assembler *as, const struct lint *lint,
                            const struct encoding *encoding)
{
    const struct i4_instruction *instruction = &encoding->instruction;
    const struct counter *counter = &lint->counters[instruction->unit];
    const uint64_t target = instruction->operands->value;
    if (i4_opcode_is_loop_branch(instruction->opcode) && counter->has_no_increment &&
        (target <= encoding->pc ? counter->last_change <= target : counter->is_loop_word))
        i4_asm_warn(as, mnemonic_site(encoding->item),
                    "the increment of ACAR%d is 0, so %s never changes the index; set it with "
                    "LIT(%d) increment, limit, index",
                    instruction->unit, encoding->info->mnemonic, instruction->unit);
}

static void follow_counters(struct lint *lint, const struct encoding *encoding)
{
    const struct i4_instruction *instruction = &encoding->instruction;
    const enum i4_opcode opcode = instruction->opcode;
    const bool keeps_increment = encoding->info->takes == I4_TAKES_INDEX ||
                                 encoding->info->form->slots[0] == I4_SLOT_INDEX ||
                                 opcode == I4_OP_INCRXC || i4_opcode_is_loop_branch(opcode);
    const bool is_constant = opcode == I4_OP_CLC || opcode == I4_OP_LIT;
    for (unsigned n = 0; n < I4_ACARS; n++) {
        struct counter *counter = &lint->counters[n];
        if (!(i4_instruction_writes(instruction) & i4_state_of_acar(n)))
            continue;
        counter->last_change = encoding->pc + 1;
        if (keeps_increment)
            continue;
        counter->has_no_increment =
            is_constant && i4_acar_increment(instruction->operands->value) == 0;
        counter->is_loop_word = encoding->is_loop_word;
    }
}

/* Finds the first route of RGR, and warns if nothing can have loaded RGR before it. */
static void check_first_route(struct assembler *as)
{
    const struct i4_program *program = as->program;
    bool is_straight = !as->entry.statement;
    uint32_t route = program->length;
    for (uint32_t pc = 0; pc < program->length && !(is_straight && route < pc); pc++) {
        const struct i4_instruction *instruction = &program->code[pc];
        if (i4_opcode_reads(instruction->opcode, I4_STATE_ROUTED) && instruction->unit == I4_RGR)
            route = I4_MIN(route, pc);
        else if (i4_opcode_writes(instruction->opcode, I4_STATE_RGR))
            return;
        is_straight &= !i4_opcode_writes(instruction->opcode, I4_STATE_PC);
    }
    if (route < program->length)
        i4_asm_warn(as, mnemonic_site(&as->instructions.items[route].item),
                    "this routes RGR, which was never loaded; name the register, as in %s $A, …",
                    i4_opcodes[program->code[route].opcode].mnemonic);
}

/* What an instruction that computes on RGA leaves there. */
static struct holding result_holding(struct holding rga, const struct encoding *encoding)
{
    const enum i4_opcode opcode = encoding->instruction.opcode;
    const enum i4_operand_type takes = encoding->info->takes;
    const struct site site = mnemonic_site(encoding->item);
    if (opcode == I4_OP_CHSA || opcode == I4_OP_SAP || opcode == I4_OP_SAN)
        return rga;
    if (opcode == I4_OP_FIX)
        return (struct holding){HOLDS_INTEGER, site};
    if (opcode == I4_OP_FLT || takes == I4_TAKES_FLOAT)
        return (struct holding){HOLDS_FLOAT, site};
    if (takes == I4_TAKES_INT && rga.kind == HOLDS_INTEGER)
        return (struct holding){HOLDS_INTEGER, site};
    return unknown;
}

static void follow_array(struct lint *lint, const struct encoding *encoding)
{
    const enum i4_opcode opcode = encoding->instruction.opcode;
    const enum i4_register target = i4_opcode_target(opcode);
    struct holding *registers = lint->registers;
    if (target == I4_REGISTERS || target == I4_RGX)
        return;
    if (i4_opcode_is_load(opcode) || opcode == I4_OP_BCAST)
        registers[target] = operand_holding(lint, encoding);
    else if (i4_opcode_reads(opcode, I4_STATE_ROUTED))
        registers[target] = registers[encoding->instruction.unit];
    else if (opcode == I4_OP_SWAP)
        registers[I4_RGA] = registers[I4_RGB] = unknown;
    else
        registers[target] = result_holding(registers[target], encoding);
}

/* STL and EXCHL. Only a float is followed to its new place. */
static void follow_store(struct lint *lint, const struct i4_operand *place, struct holding stored)
{
    stored = stored.kind == HOLDS_FLOAT ? stored : unknown;
    if (place->kind == I4_OPERAND_ACAR)
        lint->acars[place->value] = stored;
    else if (place->indexed)
        memset(lint->buffer, 0, sizeof lint->buffer);
    else
        lint->buffer[place->value] = stored;
}

static void follow_control(struct lint *lint, const struct encoding *encoding)
{
    struct holding *acar = &lint->acars[encoding->instruction.unit];
    if (encoding->info->form->slots[0] == I4_SLOT_CU_PLACE)
        follow_store(lint, encoding->instruction.operands, *acar);
    switch (encoding->instruction.opcode) {
    case I4_OP_JUMP:
    case I4_OP_SKIP:
    case I4_OP_CALL:
    case I4_OP_RET:
    case I4_OP_HALT:
        *lint = (struct lint){0};
        break;
    case I4_OP_SETC:
        acar->kind = HOLDS_PATTERN;
        break;
    case I4_OP_LIT:
    case I4_OP_LDL:
        *acar = operand_holding(lint, encoding);
        if (acar->kind != HOLDS_FLOAT)
            acar->kind = encoding->is_loop_word ? HOLDS_LOOP_WORD : HOLDS_UNKNOWN;
        break;
    case I4_OP_LEADO:
    case I4_OP_COUNT:
    case I4_OP_FIRST:
        *acar = (struct holding){HOLDS_INTEGER, mnemonic_site(encoding->item)};
        break;
    case I4_OP_LDC:
    case I4_OP_FETCH:
        *acar = operand_holding(lint, encoding);
        break;
    case I4_OP_CLC:
    case I4_OP_EXCHL:
    case I4_OP_CAND:
    case I4_OP_CSHL:
    case I4_OP_CSHR:
        *acar = unknown;
        break;
    default:
        break;
    }
}

struct lint i4_asm_lint_start(const struct assembler *as)
{
    struct lint lint = {0};
    for (size_t n = 0; n < I4_ACARS; n++)
        lint.counters[n].has_no_increment = !as->entry.statement && !as->options->loads_registers;
    return lint;
}

void i4_asm_lint(struct assembler *as, struct lint *lint, const struct encoding *encoding)
{
    const enum i4_opcode opcode = encoding->instruction.opcode;
    check_types(as, lint, encoding);
    check_mixture(as, lint, encoding);
    check_fields(as, lint, encoding);
    check_index(as, lint, encoding);
    check_increment(as, lint, encoding);
    follow_counters(lint, encoding);
    if (i4_opcode_is_store(opcode) && i4_opcode_source(opcode) != I4_RGX)
        check_store(as, lint, encoding);
    if (opcode == I4_OP_WHERE)
        APPEND(as, as->open_wheres, *encoding->item);
    if (opcode == I4_OP_ENDWHERE && as->open_wheres.count > 0)
        as->open_wheres.count--;
    if (i4_class_is_array(encoding->info->cost))
        follow_array(lint, encoding);
    else
        follow_control(lint, encoding);
}

void i4_asm_lint_end(struct assembler *as)
{
    if (as->errors == 0 && !as->options->loads_registers)
        check_first_route(as);
    for (size_t i = 0; i < as->open_wheres.count; i++)
        i4_asm_warn(as, mnemonic_site(&as->open_wheres.items[i]),
                    "this WHERE is never closed by ENDWHERE");
}
