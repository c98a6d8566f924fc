/* Translating work instructions and routes, with copy propagation.
 *
 * Every write is emitted, and the translator notes what the register then equals. Later ops read
 * that source instead, and a write that nothing reads is dropped at the end (i4_ops_find_dead):
 *
 *     LDR  U          RGR equals row U                   dropped
 *     RTL  1          RGR equals row U, shifted by 1     dropped
 *     ADRN $R                                            ADRN row U, routed
 *     LDR  V          RGR equals row V                   LDB row V → RGR */
#include "engine/translate/translation.h"
#include "machine/arithmetic.h"

static const struct i4_op_input unknown = {.known = false};
static const struct i4_op_input rga = {.known = true, .access = I4_FROM_RGA};

static struct i4_op_input from_line(struct i4_value line)
{
    return (struct i4_op_input){.known = true, .access = I4_FROM_LINE, .x = line};
}

static struct i4_op_input from_scalar(struct i4_value word)
{
    return (struct i4_op_input){.known = true, .access = I4_FROM_SCALAR, .x = word};
}

static bool is_plain_line(struct i4_op_input input)
{
    return input.known && input.access == I4_FROM_LINE;
}

static bool all_enabled(const struct i4_translation *t)
{
    return t->context & I4_ALL_ENABLED;
}

static bool is_row(struct i4_value line)
{
    return line.producer || (line.constant >= I4_LINE_ROWS && line.constant != I4_LINE_BUFFER);
}

static uint8_t use_of(struct i4_value line)
{
    if (is_row(line))
        return 0;
    return line.constant == I4_LINE_BUFFER ? I4_USE_BUFFER : (uint8_t)(1U << line.constant);
}

static bool may_read(struct i4_op_input input, struct i4_value line)
{
    if (!input.known || (input.access != I4_FROM_LINE && input.access != I4_FROM_ROUTE))
        return false;
    return input.x.producer || line.producer ? is_row(input.x) && is_row(line)
                                             : input.x.constant == line.constant;
}

static void forget_line(struct i4_translation *t, struct i4_value line)
{
    for (size_t r = 0; r < I4_REGISTERS; r++)
        if (may_read(t->copies[r], line))
            t->copies[r] = unknown;
}

/* What a register equals once it has been loaded from `input`. */
static struct i4_op_input copy_of(const struct i4_translation *t, struct i4_op_input input)
{
    if (input.access == I4_FROM_RGA)
        return t->copies[I4_RGA];
    return may_read(input, i4_constant(I4_LINE_BUFFER)) ? unknown : input;
}

static struct i4_op *emit_reading(struct i4_translation *t, enum i4_block_part part, unsigned code,
                                  struct i4_op_input input)
{
    struct i4_op *op = i4_emit(t, part, code);
    op->run = t->fast->path->handlers[code][input.access];
    op->access = (uint8_t)input.access;
    i4_bind(t, op, &op->x, input.x);
    if (input.access == I4_FROM_ROUTE) {
        i4_bind(t, op, &op->z, input.plan);
        op->traits |= I4_READS_FAR | I4_ROUTES;
    }
    if (input.access == I4_FROM_RGA) {
        op->reads = I4_USE_RGA;
    } else if (input.access != I4_FROM_SCALAR) {
        op->reads = use_of(input.x);
        op->traits |= I4_READS_LINE;
    }
    return op;
}

/* The rarer forms have no handlers of their own, and take their operand through the buffer. */
static struct i4_op *emit_op(struct i4_translation *t, enum i4_block_part part, unsigned code,
                             struct i4_op_input input)
{
    if (!t->fast->path->handlers[code][input.access]) {
        struct i4_op *op = emit_reading(t, part, I4_OP_LDB, input);
        op->y = I4_LINE_BUFFER;
        op->writes = I4_USE_BUFFER;
        input = from_line(i4_constant(I4_LINE_BUFFER));
    }
    return emit_reading(t, part, code, input);
}

/* For an op of this code that writes `target`, which a route must then not be reading. */
static struct i4_op_input read_register(const struct i4_translation *t, enum i4_register r,
                                        unsigned code, struct i4_value target)
{
    const struct i4_op_input copy = t->copies[r];
    if (r == I4_RGA)
        return rga;
    if (copy.known && (copy.access != I4_FROM_ROUTE ||
                       (t->fast->path->handlers[code][I4_FROM_ROUTE] && !may_read(copy, target))))
        return copy;
    return from_line(i4_constant(r));
}

/* For an op that reads the register at its own line. */
static void pin(struct i4_op *op, enum i4_register r)
{
    op->reads |= (uint8_t)(1U << r);
    op->pins |= (uint8_t)(1U << r);
}

/* Gives an op the address of *X or #X. */
static void address_rows(struct i4_translation *t, struct i4_op *op,
                         const struct i4_operand *operand, struct i4_value base)
{
    op->z = operand->kind == I4_OPERAND_ROW_X ? I4_RGX : I4_RGS;
    pin(op, (enum i4_register)op->z);
    i4_bind(t, op, &op->y, base);
}

static struct i4_value probe_rows(struct i4_translation *t,
                                  const struct i4_instruction *instruction)
{
    const struct i4_value base = i4_count_value(t, instruction->operands);
    if (!i4_bounds_prove(t, instruction))
        address_rows(t, i4_emit(t, I4_PROBES, I4_DO_PROBE_ROWS), instruction->operands, base);
    return base;
}

/* What the control unit contributes to the operand. */
static struct i4_value resolve(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const struct i4_operand *operand = instruction->operands;
    if (operand->kind == I4_OPERAND_ROW)
        return i4_row_value(t, operand);
    if (i4_operand_is_memory(operand))
        return probe_rows(t, instruction);
    return i4_operand_is_scalar(operand) ? i4_scalar_value(t, instruction) : i4_constant(0);
}

/* An op that fills the buffer comes just before the one that reads it. */
static struct i4_op_input read_operand(struct i4_translation *t, enum i4_block_part part,
                                       const struct i4_operand *operand, struct i4_value resolved,
                                       unsigned code, struct i4_value target)
{
    struct i4_op *op = NULL;
    switch (operand->kind) {
    case I4_OPERAND_ROW:
        return from_line(resolved);
    case I4_OPERAND_REGISTER:
        return read_register(t, (enum i4_register)operand->value, code, target);
    case I4_OPERAND_PE:
        op = i4_emit(t, part, I4_DO_NUMBER_PES);
        break;
    case I4_OPERAND_ROW_X:
    case I4_OPERAND_ROW_S:
        op = i4_emit(t, part, I4_DO_GATHER);
        op->x = part == I4_BODY;
        address_rows(t, op, operand, resolved);
        break;
    default:
        return from_scalar(resolved);
    }
    op->writes = I4_USE_BUFFER;
    return from_line(i4_constant(I4_LINE_BUFFER));
}

static void writes_line(struct i4_translation *t, struct i4_op *op, struct i4_value line,
                        bool whole)
{
    i4_bind(t, op, &op->y, line);
    op->traits |= I4_WRITES_LINE;
    op->writes |= use_of(line);
    op->reads |= whole ? 0 : use_of(line);
    t->changed |= use_of(line);
    forget_line(t, line);
    if (!is_row(line) && line.constant < I4_REGISTERS)
        t->copies[line.constant] = unknown;
}

static void writes_rga(struct i4_translation *t, struct i4_op *op, bool replaces)
{
    op->writes |= I4_USE_RGA;
    op->reads |= replaces && all_enabled(t) ? 0 : I4_USE_RGA;
    t->copies[I4_RGA] = unknown;
    t->pe_bits.kept = 0;
}

/* `code` is LDB for a write in every PE, and LDS or STA for one under the mask. */
static void put(struct i4_translation *t, unsigned code, struct i4_value line,
                struct i4_op_input input)
{
    const bool whole = code == I4_OP_LDB || all_enabled(t);
    struct i4_op *op = emit_op(t, I4_BODY, code, input);
    writes_line(t, op, line, whole);
    if (!whole)
        return;
    if (!is_row(line) && line.constant < I4_REGISTERS && !may_read(input, line))
        t->copies[line.constant] = copy_of(t, input);
    if (input.access == I4_FROM_RGA) {
        op->traits |= I4_COPIES_RGA;
        if (!t->copies[I4_RGA].known || t->copies[I4_RGA].access == I4_FROM_ROUTE)
            t->copies[I4_RGA] = from_line(line);
    }
}

static bool same_value(struct i4_value a, struct i4_value b)
{
    return a.producer == b.producer && a.constant == b.constant;
}

static void compute(struct i4_translation *t, unsigned code, struct i4_op_input input)
{
    const struct i4_op_input held = t->copies[I4_RGA];
    const bool loads = code == I4_OP_LDA;
    if (loads && (input.access == I4_FROM_RGA ||
                  (is_plain_line(held) && is_plain_line(input) && same_value(held.x, input.x))))
        return;
    struct i4_pe_bits bits = t->pe_bits;
    writes_rga(t, emit_op(t, I4_BODY, code, input), loads);
    if (!all_enabled(t))
        return;
    i4_pe_bits_follow(&bits, code, input);
    t->pe_bits = bits;
    if (loads)
        t->copies[I4_RGA] = copy_of(t, input);
}

/* A line that equals the register and that other tiles can read; not RGR's, if `spares_rgr`. RGA
 * goes through I4_LINE_TEMP even if a register has a copy: the next write to that register would
 * end a phase, but I4_LINE_TEMP has two places. */
static struct i4_value far_line(struct i4_translation *t, enum i4_register r, bool spares_rgr)
{
    const struct i4_op_input copy = t->copies[r];
    const bool may_use_copy =
        is_plain_line(copy) && (r != I4_RGA || i4_is_one_tile(t->fast) ||
                                copy.x.constant == I4_LINE_TEMP || is_row(copy.x));
    const struct i4_op_input input = may_use_copy  ? copy
                                     : r == I4_RGA ? rga
                                                   : from_line(i4_constant(r));
    if (input.access == I4_FROM_LINE && !(spares_rgr && may_read(input, i4_constant(I4_RGR))))
        return input.x;
    if (r == I4_RGA && is_plain_line(copy) && !is_row(copy.x))
        t->copies[I4_RGA] = unknown; /* so that put() notes the new copy */
    put(t, I4_OP_LDB, i4_constant(I4_LINE_TEMP), r == I4_RGA ? rga : input);
    return i4_constant(I4_LINE_TEMP);
}

static void broadcast(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const struct i4_operand *source = instruction->operands;
    const struct i4_value pe = i4_pe_value(t, &instruction->operands[1]);
    const struct i4_value line = source->kind == I4_OPERAND_ROW
                                     ? i4_row_value(t, source)
                                     : far_line(t, (enum i4_register)source->value, false);
    struct i4_op *op = emit_op(t, I4_BODY, I4_OP_BCAST, from_line(line));
    i4_bind(t, op, &op->y, pe);
    op->traits |= I4_READS_FAR;
    writes_rga(t, op, true);
}

static void store(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const enum i4_register r = i4_opcode_source(instruction->opcode);
    const struct i4_value place = resolve(t, instruction);
    if (instruction->operands->kind == I4_OPERAND_ROW) {
        put(t, I4_OP_STA, place, read_register(t, r, I4_OP_STA, place));
        return;
    }
    /* The block ends here, so nothing that is known need be forgotten. */
    struct i4_op *op = emit_op(t, I4_BODY, I4_DO_SCATTER, r ? from_line(i4_constant(r)) : rga);
    address_rows(t, op, instruction->operands, place);
    op->traits |= I4_SCATTERS;
}

static void swap(struct i4_translation *t)
{
    struct i4_op *op = i4_emit(t, I4_BODY, I4_OP_SWAP);
    writes_line(t, op, i4_constant(I4_RGB), false);
    writes_rga(t, op, false);
}

static bool divides(enum i4_opcode opcode)
{
    return i4_opcodes[opcode].raises & I4_RAISES_DIVIDE;
}

bool i4_probes_values(const struct i4_translation *t, const struct i4_instruction *instruction)
{
    const enum i4_opcode opcode = instruction->opcode;
    if (divides(opcode))
        return !i4_operand_is_scalar(instruction->operands);
    return (t->context & I4_TRAPS_ON) && i4_opcode_may_trap(opcode);
}

static void guard(struct i4_translation *t, const struct i4_instruction *instruction,
                  struct i4_value resolved)
{
    const unsigned code = divides(instruction->opcode) ? I4_DO_PROBE_DIVISORS : I4_DO_PROBE_TRAP;
    if (i4_probes_values(t, instruction)) {
        const struct i4_op_input input =
            read_operand(t, I4_PROBES, instruction->operands, resolved, code, i4_constant(0));
        struct i4_op *op = emit_op(t, I4_PROBES, code, input);
        op->y = instruction->opcode;
        op->reads |= code == I4_DO_PROBE_TRAP ? I4_USE_RGA : 0;
    } else if (divides(instruction->opcode) && resolved.producer) {
        /* It is the producer's first user, and so has the word at once. */
        struct i4_op *op = i4_emit(t, I4_PROLOGUE, I4_DO_CHECK_DIVISOR);
        i4_bind(t, op, &op->x, resolved);
    }
}

/* Instructions that are others with a fixed operand. */
static const struct synonym {
    uint8_t opcode;
    uint64_t word;
} synonyms[I4_OPCODES] = {
    [I4_OP_CLRA] = {I4_OP_LDA, 0},
    [I4_OP_COMPA] = {I4_OP_EOR, UINT64_MAX},
    [I4_OP_CHSA] = {I4_OP_EOR, I4_SIGN_BIT},
    [I4_OP_SAP] = {I4_OP_AND, ~I4_SIGN_BIT},
    [I4_OP_SAN] = {I4_OP_OR, I4_SIGN_BIT},
    [I4_OP_ILZ] = {I4_OP_IEQ, 0},
    [I4_OP_ISN] = {I4_OP_INL, 0},
};

static void test(struct i4_translation *t, unsigned code, struct i4_op_input input, enum i4_bit bit)
{
    if (i4_translate_pe_test(t, code, input, bit))
        return;
    struct i4_op *op = emit_op(t, I4_BODY, code, input);
    op->y = bit * t->machine->mask_words;
    pin(op, i4_opcode_source(code));
}

static void operate(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const bool is_test = i4_opcode_is_test(instruction->opcode);
    const unsigned opcode =
        is_test ? i4_opcode_test_into_i(instruction->opcode) : instruction->opcode;
    const struct synonym *synonym = &synonyms[opcode];
    const unsigned code = synonym->opcode       ? synonym->opcode
                          : opcode == I4_OP_LDR ? I4_OP_LDB
                                                : opcode;
    const struct i4_value target = i4_constant(is_test ? I4_RGA : i4_opcode_target(opcode));
    const struct i4_value resolved =
        synonym->opcode ? i4_constant(synonym->word) : resolve(t, instruction);
    guard(t, instruction, resolved);
    const struct i4_op_input input =
        read_operand(t, I4_BODY, instruction->operands, resolved, code, target);
    if (is_test)
        test(t, code, input, i4_opcode_target_bit(instruction->opcode));
    else if (target.constant == I4_RGA)
        compute(t, code, input);
    else if (target.constant == I4_RGX)
        writes_line(t, emit_op(t, I4_BODY, code, input), target,
                    opcode == I4_OP_LDX && all_enabled(t));
    else
        put(t, code, target, input);
    if (opcode == I4_OP_LDA && instruction->operands->kind == I4_OPERAND_PE && all_enabled(t))
        t->pe_bits =
            (struct i4_pe_bits){.kept = ((uint64_t)1 << i4_log2_ceil(t->machine->config.pes)) - 1};
}

void i4_translate_work(struct i4_translation *t, const struct i4_instruction *instruction)
{
    if (i4_opcode_is_store(instruction->opcode))
        store(t, instruction);
    else if (instruction->opcode == I4_OP_BCAST)
        broadcast(t, instruction);
    else if (instruction->opcode == I4_OP_SWAP)
        swap(t);
    else
        operate(t, instruction);
}

void i4_translate_or(struct i4_translation *t, enum i4_register r)
{
    emit_op(t, I4_BODY, I4_DO_OR_ENABLED, read_register(t, r, I4_DO_OR_ENABLED, i4_constant(0)));
}

/* Only where routes cost nothing. */
static void get(struct i4_translation *t, const struct i4_instruction *instruction)
{
    const enum i4_register r = instruction->unit;
    if (!i4_bounds_prove(t, instruction))
        pin(i4_emit(t, I4_PROBES, I4_DO_PROBE_PARTNERS), I4_RGS);
    struct i4_op *op = emit_op(t, I4_BODY, I4_OP_GET, from_line(far_line(t, r, true)));
    pin(op, I4_RGS);
    op->traits |= I4_READS_FAR;
    writes_line(t, op, i4_constant(I4_RGR), all_enabled(t));
}

static struct i4_value find_plan(struct i4_translation *t, const struct i4_instruction *instruction)
{
    if (instruction->opcode != I4_OP_GRID)
        return i4_find(t, instruction->opcode == I4_OP_RTL ? I4_DO_FIND_SHIFT : I4_DO_FIND_CUBE,
                       instruction->operands);
    const struct i4_value right = i4_count_value(t, &instruction->operands[1]);
    const struct i4_value plan = i4_find(t, I4_DO_FIND_GRID, instruction->operands);
    i4_bind(t, plan.producer, &plan.producer->y, right);
    return plan;
}

/* Two shifts, or two moves on the grid, make one. */
static bool composes(struct i4_op_input first, struct i4_op_input second)
{
    const enum i4_opcode opcode = second.pattern.opcode;
    return first.known && first.access == I4_FROM_ROUTE && !first.plan.producer &&
           !second.plan.producer && first.pattern.opcode == opcode && i4_is_shift(opcode) &&
           !may_read(first, i4_constant(I4_RGR));
}

/* A guess at whether this block will; only speed depends on it. */
static bool is_rgr_replaced_soon(const struct i4_translation *t)
{
    enum { LOOKAHEAD = 64 };
    const struct i4_program *program = t->machine->program;
    if (t->block->steps < t->unrolled_steps)
        return true;
    for (uint64_t pc = t->next_pc; pc < t->next_pc + (uint64_t)LOOKAHEAD && pc < program->length;
         pc++) {
        const enum i4_opcode opcode = program->code[pc].opcode;
        if (i4_opcode_writes(opcode, I4_STATE_RGR))
            return true;
        if (i4_ends_block(opcode))
            break;
    }
    return false;
}

/* A route is a load of RGR through a plan. One tile can do that in place. */
static void move_register(struct i4_translation *t, enum i4_register r, struct i4_op_input moved)
{
    struct i4_plans *plans = &t->fast->plans;
    const struct i4_op_input copy = t->copies[r];
    if (copy.known && copy.access == I4_FROM_SCALAR) {
        put(t, I4_OP_LDB, i4_constant(I4_RGR), copy);
        return;
    }
    if (composes(copy, moved)) {
        moved.x = copy.x;
        moved.pattern.k = i4_pattern_destination(t->machine, moved.pattern, copy.pattern.k);
    } else {
        moved.x = far_line(t, r, !i4_is_one_tile(t->fast));
    }
    const struct i4_known_pattern *known =
        moved.plan.producer ? NULL : i4_plans_find(plans, t->machine, moved.pattern, false);
    moved.plan.constant = known ? known->plan : 0;
    put(t, I4_OP_LDB, i4_constant(I4_RGR), moved);
    /* If RGR is going to be written anyway, it is the cheapest place to read. Wide vectors
     * fetch single words slowly, and so do that only once. */
    if ((i4_is_one_tile(t->fast) && !is_rgr_replaced_soon(t)) ||
        (known && plans->lanes > 2 && i4_plan_kind(plans->pool[known->plan]) == I4_PLAN_WORDS))
        t->copies[I4_RGR] = unknown;
}

struct i4_value i4_translate_route(struct i4_translation *t,
                                   const struct i4_instruction *instruction)
{
    const struct i4_operand *counts = instruction->operands;
    struct i4_op_input moved = {.known = true, .access = I4_FROM_ROUTE};
    struct i4_value steps = {0};
    if (instruction->opcode == I4_OP_GET) {
        get(t, instruction);
        return steps;
    }
    if (counts[0].indexed || counts[1].indexed) {
        steps = moved.plan = find_plan(t, instruction);
    } else {
        moved.pattern = i4_pattern_of(&t->machine->config, instruction->opcode,
                                      (int64_t)counts[0].value, (int64_t)counts[1].value);
        i4_pattern_steps(t->machine, moved.pattern, &steps.constant);
    }
    move_register(t, instruction->unit, moved);
    return steps;
}
