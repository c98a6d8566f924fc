/* The values of operands and symbols.
 *
 * A symbol is resolved when it is first needed. An evaluation that meets unresolved ones lists them
 * and is tried again after them, so that no chain of forward references can exhaust the stack. With
 * A EQU B+1 and B EQU 2, the list of awaited symbols goes [A], [A B], [A], []. A symbol that is
 * needed while it is on the list is a cycle.
 *
 * Expressions are in postfix order, and are evaluated on a stack of values. */
#include <math.h>

#include "asm/context.h"

struct evaluation {
    struct assembler *as;
    enum wanted wanted;
    int64_t pe;
    uint64_t stamp;
};

static struct value evaluate(const struct evaluation *evaluation, const struct item *item,
                             const struct expression *expression);

struct value i4_asm_await(struct assembler *as, struct symbol *symbol, struct site site)
{
    if (symbol->state == RESOLVED)
        return symbol->value;
    if (symbol->state == UNRESOLVED)
        APPEND(as, as->awaited, symbol);
    else
        i4_asm_error(as, site, "'%.*s' is defined in terms of itself", QUOTE(site));
    return bad_value();
}

static struct value attempt_symbol(struct assembler *as, struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_CONSTANT)
        return i4_asm_attempt(as, &symbol->definition, 0, WANT_EXACT);
    if (symbol->kind == SYMBOL_ADDRESS)
        return i4_asm_block_address(as, symbol->block);
    if (symbol->kind == SYMBOL_SIZE)
        return i4_asm_block_size(as, symbol->block);
    const struct site site = label_site(&symbol->definition);
    struct value address = i4_asm_await(as, &symbol->block->address, site);
    address.base = symbol;
    return address;
}

static void resolve_awaited(struct assembler *as)
{
    while (as->awaited.count > 0) {
        const size_t depth = as->awaited.count;
        struct symbol *symbol = as->awaited.items[depth - 1];
        if (symbol->state != RESOLVED) {
            symbol->state = RESOLVING;
            symbol->value = attempt_symbol(as, symbol);
        }
        if (as->awaited.count == depth) {
            symbol->state = RESOLVED;
            as->awaited.count--;
        }
    }
}

void i4_asm_resolve(struct assembler *as, struct symbol *symbol)
{
    APPEND(as, as->awaited, symbol);
    resolve_awaited(as);
}

static struct value builtin_value(const struct evaluation *evaluation, struct site site,
                                  struct name *name)
{
    struct assembler *as = evaluation->as;
    name->was_builtin |= !as->is_expanded && !site.item->statement->file->is_standard;
    switch (name->builtin) {
    case BUILTIN_NPE:
        return integer_value(i4_asm_size(as)->pes);
    case BUILTIN_LOGN:
        return integer_value(i4_log2_ceil(i4_asm_size(as)->pes));
    case BUILTIN_WIDTH:
        return integer_value(i4_asm_size(as)->width);
    case BUILTIN_HEIGHT:
        return integer_value(i4_asm_size(as)->pes / i4_asm_size(as)->width);
    case BUILTIN_PI:
        return float_value(M_PI);
    case BUILTIN_PE:
        as->pe_uses++;
        if (evaluation->pe != NO_PE)
            return integer_value(evaluation->pe);
        i4_asm_error(as, site, "PE has a value only in FILL and IFILL; an instruction takes $PE");
        return bad_value();
    default:
        return (struct value){.kind = VALUE_FUNCTION, .integer = name->builtin};
    }
}

/* An argument is evaluated once for each use of the macro's body, or nested macros that each use
 * theirs twice would take exponential time. */
static struct value binding_value(const struct evaluation *evaluation, const struct scope *scope,
                                  struct binding *binding)
{
    if (binding->argument && binding->stamp != evaluation->stamp) {
        binding->value = evaluate(evaluation, &scope->opener, binding->argument);
        binding->value.sealed = true;
        binding->stamp = evaluation->stamp;
    }
    return binding->value;
}

/* If nrows, ncols or extent is waiting for this name of data, its symbol. The name's address is not
 * evaluated then, since it may depend on the size that is being asked for. */
static const struct symbol *measured_symbol(struct assembler *as, const struct item *item,
                                            struct name *name)
{
    const struct value *top = as->stack.count ? &as->stack.items[as->stack.count - 1] : NULL;
    if (!top || top->kind != VALUE_FUNCTION || top->integer < BUILTIN_NROWS)
        return NULL;
    name = i4_asm_substitute(name, &item);
    const struct scope *scope = item->scope;
    const struct symbol *symbol =
        i4_asm_binding(&scope, name) ? NULL : i4_asm_lookup(as, item, name);
    return symbol && symbol->kind == SYMBOL_DATA ? symbol : NULL;
}

static struct value name_value(const struct evaluation *evaluation, struct site site,
                               struct name *name)
{
    const struct symbol *measured = measured_symbol(evaluation->as, site.item, name);
    if (measured)
        return (struct value){.kind = VALUE_NAME, .base = measured};
    const bool may_be_bit = evaluation->wanted == WANT_CONDITION && name->bit >= 0;
    const struct scope *scope = site.item->scope;
    struct binding *binding = i4_asm_binding(&scope, name);
    if (binding) {
        const struct value value = binding_value(evaluation, scope, binding);
        if (!may_be_bit || value.kind == VALUE_CONDITION)
            return value;
    }
    if (may_be_bit) {
        const enum i4_bit bit = (enum i4_bit)name->bit;
        const struct i4_condition alone = {.bits = {bit, bit}};
        return (struct value){.kind = VALUE_CONDITION,
                              .integer = (int64_t)i4_condition_pack(alone)};
    }
    /* The standard macros mean the built-in, whatever the user has named alike. */
    const bool is_builtin = name->builtin && site.item->statement->file->is_standard;
    struct symbol *symbol = is_builtin ? NULL : i4_asm_lookup(evaluation->as, site.item, name);
    if (symbol) {
        struct value value = i4_asm_await(evaluation->as, symbol, site);
        value.sealed = true;
        return value;
    }
    if (name->builtin)
        return builtin_value(evaluation, site, name);
    i4_asm_report_undefined(evaluation->as, site, name, evaluation->wanted);
    return bad_value();
}

static struct value register_value(const struct term *term)
{
    if (term->reg.kind != I4_OPERAND_INTEGER)
        return (struct value){
            .kind = VALUE_REGISTER, .register_kind = term->reg.kind, .integer = term->reg.number};
    return (struct value){.kind = VALUE_INTEGER,
                          .prefix = '=',
                          .indexed = true,
                          .sealed = true,
                          .acar = term->reg.number};
}

static struct value leaf_value(const struct evaluation *evaluation, struct site site,
                               const struct term *term)
{
    switch (term->kind) {
    case TERM_INTEGER:
        return integer_value(term->integer);
    case TERM_FLOAT:
        return float_value(term->real);
    case TERM_VALUE:
        return *term->value;
    case TERM_PE:
        return integer_value(evaluation->pe);
    case TERM_BITS:
        return (struct value){.kind = VALUE_INTEGER, .integer = term->integer, .is_bits = true};
    case TERM_NAME:
        return name_value(evaluation, site, term->name);
    case TERM_TEXT:
        return (struct value){.kind = VALUE_TEXT, .text = term->text};
    case TERM_REGISTER:
        return register_value(term);
    default:
        if (evaluation->wanted == WANT_FLOAT)
            return float_value(term->real);
        i4_asm_error(evaluation->as, site,
                     "%.*s does not fit in a signed 64-bit integer; add .0 for a float",
                     QUOTE(site));
        return bad_value();
    }
}

static struct value negate_condition(struct value value)
{
    struct i4_condition condition = i4_condition_unpack((uint64_t)value.integer);
    const bool alone =
        condition.bits[0] == condition.bits[1] && condition.negated[0] == condition.negated[1];
    condition.negated[0] = !condition.negated[0];
    condition.negated[1] = !condition.negated[1];
    condition.either = !alone && !condition.either;
    value.integer = (int64_t)i4_condition_pack(condition);
    return value;
}

static struct value mark(struct assembler *as, struct site site, enum term_kind kind,
                         struct value value)
{
    static const char prefixes[] = {[TERM_LITERAL] = '=', [TERM_BY_RGX] = '*', [TERM_BY_RGS] = '#'};
    const char prefix = prefixes[kind];
    const bool is_number = value.kind == VALUE_INTEGER || value.kind == VALUE_FLOAT;
    if (value.kind == VALUE_BAD)
        return value;
    if (!is_number || (value.prefix && prefix && value.prefix != prefix)) {
        i4_asm_error(as, site, "'%c' cannot stand before this operand", prefix ? prefix : '[');
        return bad_value();
    }
    if (kind == TERM_BY_RGS && !value.address)
        i4_asm_warn(as, site,
                    "'#' indexes a row by RGS; write '=' for a literal, or #[n] if row n is meant");
    value.prefix = prefix;
    if (kind == TERM_ROW || (kind != TERM_LITERAL && !value.address))
        value.address = ROW_ADDRESS;
    return value;
}

static struct value unary_value(struct assembler *as, struct site site, enum term_kind kind,
                                struct value value)
{
    if (kind == TERM_GROUP) {
        value.sealed = true;
        return value;
    }
    if (kind > TERM_GROUP)
        return mark(as, site, kind, value);
    if (kind == TERM_NEGATE && value.kind == VALUE_CONDITION)
        return negate_condition(value);
    if (kind == TERM_NEGATE && value.kind == VALUE_TEXT) {
        value.negated = !value.negated;
        return value;
    }
    return i4_asm_unary(as, site, kind, value);
}

static struct value apply(struct assembler *as, struct site site, struct value base,
                          struct value argument)
{
    if (base.kind == VALUE_FUNCTION && base.integer >= BUILTIN_NROWS)
        return i4_asm_measure(as, site, (enum builtin)base.integer, argument);
    if (base.kind == VALUE_FUNCTION)
        return i4_asm_call(as, site, (enum builtin)base.integer, argument);
    if (base.kind == VALUE_BAD || !i4_asm_acar(as, site, &argument))
        return bad_value();
    const bool is_buffer = base.kind == VALUE_REGISTER && base.register_kind == I4_OPERAND_BUFFER;
    if (base.indexed || (base.kind != VALUE_INTEGER && !is_buffer)) {
        i4_asm_error(as, site, "only an address, an integer or $Dn can be indexed, and only once");
        return bad_value();
    }
    base.indexed = true;
    base.sealed = false;
    base.acar = (uint8_t)argument.integer;
    return base;
}

static struct value join_bits(struct assembler *as, struct site site, bool either,
                              struct value left, struct value right)
{
    if (left.kind == VALUE_BAD || right.kind == VALUE_BAD)
        return bad_value();
    const struct i4_condition a = i4_condition_unpack((uint64_t)left.integer);
    const struct i4_condition b = i4_condition_unpack((uint64_t)right.integer);
    if (left.kind != VALUE_CONDITION || right.kind != VALUE_CONDITION || a.bits[0] != a.bits[1] ||
        b.bits[0] != b.bits[1] || a.negated[0] != a.negated[1] || b.negated[0] != b.negated[1]) {
        i4_asm_error(as, site, ".AND. and .OR. join two mode bits, as in I.AND.-J");
        return bad_value();
    }
    left.integer = (int64_t)i4_condition_pack(
        (struct i4_condition){{a.bits[0], b.bits[0]}, {a.negated[0], b.negated[0]}, either});
    return left;
}

static struct value binary_value(const struct evaluation *evaluation, struct site site,
                                 enum term_kind kind, struct value left, struct value right)
{
    if (kind == TERM_APPLY)
        return apply(evaluation->as, site, left, right);
    if (kind == TERM_BOTH_BITS || kind == TERM_EITHER_BIT)
        return join_bits(evaluation->as, site, kind == TERM_EITHER_BIT, left, right);
    return i4_asm_binary(evaluation->as, site, kind, evaluation->wanted, left, right);
}

static struct value evaluate(const struct evaluation *evaluation, const struct item *item,
                             const struct expression *expression)
{
    struct assembler *as = evaluation->as;
    as->terms_evaluated += expression->count;
    i4_asm_count_work(as, expression->count);
    if (as->terms_evaluated > as->max_terms)
        i4_asm_limit(as, (struct site){item, expression_span(expression)},
                     "too much arithmetic: the limit is %llu operations",
                     (unsigned long long)as->max_terms);
    if (!I4_RESERVE(as->stack.items, as->stack.capacity, as->stack.count + expression->count))
        i4_asm_out_of_memory(as);
    for (uint32_t i = 0; i < expression->count; i++) {
        const struct term *term = &expression->terms[i];
        struct value *top = as->stack.items + as->stack.count;
        if (term->kind < TERM_NEGATE) {
            /* An argument's own evaluation may move the stack. */
            const struct value value =
                leaf_value(evaluation, (struct site){item, term->span}, term);
            as->stack.items[as->stack.count++] = value;
        } else if (term->kind < TERM_APPLY) {
            if (term->kind != TERM_GROUP || top[-1].indexed)
                top[-1] = unary_value(as, (struct site){item, term->span}, term->kind, top[-1]);
        } else {
            top[-2] = binary_value(evaluation, (struct site){item, term->span}, term->kind, top[-2],
                                   top[-1]);
            as->stack.count--;
        }
    }
    return as->stack.items[--as->stack.count];
}

struct value i4_asm_evaluate_for(struct assembler *as, const struct item *item,
                                 const struct expression *expression, enum wanted wanted,
                                 int64_t pe)
{
    const struct evaluation evaluation = {as, wanted, pe, ++as->stamp};
    return evaluate(&evaluation, item, expression);
}

struct value i4_asm_attempt(struct assembler *as, const struct item *item, size_t operand,
                            enum wanted wanted)
{
    return i4_asm_evaluate_for(as, item, &item->statement->operands[operand], wanted, NO_PE);
}

struct value i4_asm_evaluate(struct assembler *as, const struct item *item, size_t operand,
                             enum wanted wanted)
{
    for (;;) {
        const struct value value = i4_asm_attempt(as, item, operand, wanted);
        if (as->awaited.count == 0)
            return value;
        resolve_awaited(as);
    }
}

bool i4_asm_acar(struct assembler *as, struct site site, struct value *value)
{
    if (value->kind == VALUE_REGISTER && value->register_kind == I4_OPERAND_ACAR)
        return true;
    return i4_asm_number(as, site, value) &&
           i4_asm_within(as, site, value, 0, I4_ACARS - 1, "the number of an ACAR");
}
