/* FILL and IFILL.
 *
 * First the parts that do not depend on PE are folded: sin(2*PI*PE/NPE) becomes sin(6.28…*PE/64).
 * The evaluator then computes PE 0, which shows that the expression is a number. The other PEs are
 * computed in batches, one operator at a time. A batch with an overflow or any other special case
 * is computed again by the evaluator, which reports the errors. */
#include <inttypes.h>

#include "asm/numbers.h"

enum { BATCH = 128, MAX_TERMS = 512, MAX_PENDING = 16 };

/* A folded expression in which each macro argument is written out. */
struct formula {
    const struct term *terms[MAX_TERMS];
    size_t count;
    size_t pending; /* the values that the terms so far leave on the stack */
    struct number stack[MAX_PENDING][BATCH];
};

bool i4_asm_data_word(struct assembler *as, struct site site, struct value value, enum i4_type type,
                      uint64_t *word)
{
    if (!i4_asm_number(as, site, &value) ||
        (type == I4_TYPE_INT && !i4_asm_whole(as, site, &value)))
        return false;
    *word = type == I4_TYPE_INT ? (uint64_t)value.integer : i4_float_word(value_real(&value));
    return true;
}

static uint32_t values_taken(const struct term *term)
{
    return term->kind >= TERM_APPLY ? 2 : term->kind >= TERM_NEGATE;
}

static void *allocate(struct assembler *as, size_t size)
{
    void *memory = i4_arena_alloc(&as->fill_arena, size);
    if (!memory)
        i4_asm_out_of_memory(as);
    return memory;
}

static struct term constant_term(struct assembler *as, struct span span, struct value value)
{
    struct value *kept = allocate(as, sizeof *kept);
    *kept = value;
    return (struct term){.kind = TERM_VALUE, .span = span, .value = kept};
}

/* The expression with all that does not depend on PE worked out. */
static struct expression fold(struct assembler *as, const struct item *item,
                              const struct expression *whole, enum wanted wanted)
{
    struct term *terms = allocate(as, whole->count * sizeof *terms);
    uint32_t count = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        const struct term *term = &whole->terms[i];
        const uint32_t taken = values_taken(term);
        bool is_constant = true;
        for (uint32_t back = 1; back <= taken; back++)
            is_constant &= terms[count - back].kind == TERM_VALUE;
        terms[count++] = *term;
        if (!is_constant)
            continue;
        const struct scope *scope = item->scope;
        const uint64_t uses = as->pe_uses;
        struct term *part = &terms[count - 1 - taken];
        const struct value value =
            i4_asm_evaluate_for(as, item, &(struct expression){part, taken + 1}, wanted, 0);
        if (as->pe_uses == uses) {
            *part = constant_term(as, term->span, value);
            count -= taken;
        } else if (term->name->builtin == BUILTIN_PE && !i4_asm_binding(&scope, term->name)) {
            *part = constant_term(as, term->span, value);
            part->kind = TERM_PE;
        }
    }
    return (struct expression){terms, count};
}

/* False if the formula would be too long or too deep. */
static bool add_terms(struct assembler *as, const struct item *item, struct expression folded,
                      enum wanted wanted)
{
    struct formula *formula = as->formula;
    for (const struct term *term = folded.terms; term < folded.terms + folded.count; term++) {
        if (term->kind == TERM_NAME) {
            /* The only names that folding leaves are parameters. */
            const struct scope *scope = item->scope;
            const struct expression *argument = i4_asm_binding(&scope, term->name)->argument;
            if (!add_terms(as, &scope->opener, fold(as, &scope->opener, argument, wanted), wanted))
                return false;
            continue;
        }
        formula->pending = formula->pending + 1 - values_taken(term);
        if (formula->count == MAX_TERMS || formula->pending > MAX_PENDING)
            return false;
        formula->terms[formula->count++] = term;
    }
    return true;
}

static bool make_formula(struct assembler *as, const struct item *item, struct expression folded,
                         enum wanted wanted)
{
    if (!as->formula)
        as->formula = i4_asm_alloc(as, sizeof *as->formula);
    as->formula->count = as->formula->pending = 0;
    return add_terms(as, item, folded, wanted);
}

static inline bool each_binary(enum term_kind kind, enum wanted wanted, struct number *left,
                               const struct number *right, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!number_binary(kind, wanted, &left[i], right[i]))
            return false;
    return true;
}

/* Naming the commonest operators gives each a loop of its own. */
static bool batch_binary(enum term_kind kind, enum wanted wanted, struct number *left,
                         const struct number *right, size_t count)
{
    switch (kind) {
    case TERM_ADD:
        return each_binary(TERM_ADD, wanted, left, right, count);
    case TERM_SUBTRACT:
        return each_binary(TERM_SUBTRACT, wanted, left, right, count);
    case TERM_MULTIPLY:
        return each_binary(TERM_MULTIPLY, wanted, left, right, count);
    default:
        return each_binary(kind, wanted, left, right, count);
    }
}

static bool negate(struct number *number)
{
    if (!number->is_float)
        return exact_result(TERM_SUBTRACT, 0, number->integer, &number->integer);
    number->real = -number->real;
    return true;
}

/* Brackets and prefixes leave a number as it is. */
static bool batch_unary(enum term_kind kind, struct number *numbers, size_t count)
{
    bool good = true;
    for (size_t i = 0; i < count && kind == TERM_NEGATE; i++)
        good &= negate(&numbers[i]);
    for (size_t i = 0; i < count && kind == TERM_INVERT; i++) {
        good &= !numbers[i].is_float;
        numbers[i].integer = ~numbers[i].integer;
    }
    return good;
}

static bool make_whole(struct number *number)
{
    if (number->is_float && is_whole_real(number->real))
        *number = (struct number){.integer = (int64_t)number->real};
    return !number->is_float;
}

static bool call(enum builtin function, struct number *number)
{
    const double real = number_real(*number);
    if (function == BUILTIN_ABS)
        return !signbit(real) || negate(number);
    if (function != BUILTIN_FLOOR) {
        *number = (struct number){.real = real_function(function, real), .is_float = true};
        return isfinite(number->real);
    }
    if (number->is_float)
        number->real = floor(real);
    return make_whole(number);
}

/* The results replace the functions, which lie on the stack as their numbers. */
static bool batch_call(struct number *functions, const struct number *arguments, size_t count)
{
    const enum builtin function = (enum builtin)functions->integer;
    bool good = true;
    for (size_t i = 0; i < count; i++) {
        functions[i] = arguments[i];
        good &= call(function, &functions[i]);
    }
    return good;
}

static void batch_leaf(const struct term *term, uint32_t first, struct number *numbers,
                       size_t count)
{
    const struct number constant = number_of(term->value);
    for (size_t i = 0; i < count; i++)
        numbers[i] =
            term->kind == TERM_PE ? (struct number){.integer = (int64_t)(first + i)} : constant;
}

static bool fill_batch(struct formula *formula, struct i4_segment *segment, uint32_t first,
                       size_t count)
{
    struct number(*top)[BATCH] = formula->stack;
    bool good = true;
    for (size_t i = 0; i < formula->count && good; i++) {
        const struct term *term = formula->terms[i];
        if (values_taken(term) == 0) {
            batch_leaf(term, first, *top++, count);
        } else if (values_taken(term) == 1) {
            good = batch_unary(term->kind, top[-1], count);
        } else {
            top--;
            good = term->kind == TERM_APPLY
                       ? batch_call(top[-1], *top, count)
                       : batch_binary(term->kind, wanted_in(segment), top[-1], *top, count);
        }
    }
    for (size_t i = 0; i < count && good; i++) {
        struct number number = formula->stack[0][i];
        good = segment->type == I4_TYPE_FLOAT || make_whole(&number);
        segment->words[first + i] = segment->type == I4_TYPE_FLOAT
                                        ? i4_float_word(number_real(number))
                                        : (uint64_t)number.integer;
    }
    return good;
}

static bool fill_singly(struct assembler *as, const struct item *item, struct expression folded,
                        struct i4_segment *segment, uint32_t first, size_t count)
{
    const struct site site = operand_site(item, 0);
    for (uint32_t pe = first; pe < first + count; pe++) {
        const size_t errors = as->errors;
        const struct value value = i4_asm_evaluate_for(as, item, &folded, wanted_in(segment), pe);
        if (i4_asm_data_word(as, site, value, segment->type, &segment->words[pe]))
            continue;
        if (as->errors > errors && pe > 0)
            i4_asm_note(as, mnemonic_site(item), i4_asm_format(as, "first in PE %" PRIu32, pe));
        return false;
    }
    return true;
}

void i4_asm_fill_row(struct assembler *as, const struct item *item, struct i4_segment *segment)
{
    const uint32_t pes = as->program->config.pes;
    i4_arena_free(&as->fill_arena);
    const struct expression folded = fold(as, item, item->statement->operands, wanted_in(segment));
    const uint64_t before = as->terms_evaluated;
    segment->count = pes;
    if (!fill_singly(as, item, folded, segment, 0, 1))
        return;
    const uint64_t terms_per_pe = as->terms_evaluated - before;
    const bool has_formula = make_formula(as, item, folded, wanted_in(segment));
    for (uint32_t first = 1; first < pes; first += BATCH) {
        const size_t count = I4_MIN(pes - first, (uint32_t)BATCH);
        const uint64_t after = as->terms_evaluated + count * terms_per_pe;
        i4_asm_count_work(as, count * terms_per_pe / 8);
        if (has_formula && after <= as->max_terms && fill_batch(as->formula, segment, first, count))
            as->terms_evaluated = after;
        else if (!fill_singly(as, item, folded, segment, first, count))
            return;
    }
}
