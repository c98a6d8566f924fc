/* The first pass: expands macros, blocks and includes, and defines every symbol.
 *
 * No text is copied or substituted. A macro call makes a scope that binds each parameter to the
 * argument's expression, and each statement of the body becomes an item: the statement and that
 * scope. After `M MACRO a` / `LDA a` / `ENDM`, the call `M X+1` gives the item (LDA a, {a: X+1}).
 * Later passes look `a` up in the scope, and evaluate X+1 in the caller's. */
#include <inttypes.h>

#include "asm/context.h"

/* Calls, passes and conditions allowed for each statement allowed. */
enum { EXPANSIONS_PER_STATEMENT = 4 };

/* The statements still to be expanded in one file, block or macro. */
struct range {
    struct statement *next;
    struct statement *end;
    const struct scope *scope;
};

static void expand_range(struct assembler *as, struct range range);

void i4_asm_too_many_statements(struct assembler *as, struct site site)
{
    i4_asm_limit(as, site,
                 "the program is too long: the limit is %" PRIu32 " statements after expansion",
                 as->max_statements);
}

static void count_expansion(struct assembler *as, const struct item *item, uint64_t count)
{
    as->expansions += count;
    i4_asm_count_work(as, WORK_PER_STATEMENT * I4_MIN(count, 1024U));
    if (as->expansions > (uint64_t)as->max_statements * EXPANSIONS_PER_STATEMENT)
        i4_asm_too_many_statements(as, mnemonic_site(item));
}

static void count_statement(struct assembler *as, const struct item *item)
{
    as->expansions--;
    if (++as->statements > as->max_statements)
        i4_asm_too_many_statements(as, mnemonic_site(item));
}

static bool is_valid(struct assembler *as, const struct item *item)
{
    if (item->statement->extras->syntax_error)
        i4_asm_report_syntax_error(as, item);
    return !item->statement->extras->syntax_error;
}

bool i4_asm_takes(struct assembler *as, const struct item *item, uint32_t min, uint32_t max)
{
    const struct statement *statement = item->statement;
    const uint32_t count = statement->operand_count;
    if (!is_valid(as, item))
        return false;
    if (count >= min && count <= max && !statement->has_leading_comma)
        return true;
    const struct item *home = item;
    const struct name *name = i4_asm_substitute(statement->mnemonic.name, &home);
    i4_asm_error(as, count > max ? operand_site(item, max) : mnemonic_site(item), "%s; write: %s",
                 count > max ? "too many operands" : "an operand is missing",
                 i4_asm_directive_syntax(name->directive ? name->directive
                                                         : statement->mnemonic.name->directive));
    return false;
}

const char *i4_asm_text(struct assembler *as, const struct item *item, size_t operand)
{
    const struct item *home = item;
    struct name *name = expression_name(&item->statement->operands[operand]);
    name = name ? i4_asm_substitute(name, &home) : NULL;
    const struct scope *scope = home->scope;
    const bool is_bare = name && !i4_asm_binding(&scope, name) && !i4_asm_lookup(as, home, name);
    const struct value value =
        is_bare ? integer_value(0) : i4_asm_evaluate(as, item, operand, WANT_EXACT);
    if (value.kind == VALUE_TEXT && !value.negated)
        return value.text;
    const struct site site = operand_site(item, operand);
    if (value.kind != VALUE_BAD)
        i4_asm_error(as, site, "text in quotes is needed here, as in \"%.*s\"", QUOTE(site));
    return NULL;
}

static void define_label(struct assembler *as, struct item *item)
{
    struct symbol *label =
        item->statement->label.name ? i4_asm_define(as, item, SYMBOL_LABEL) : NULL;
    item->anchor = as->anchor;
    if (!label)
        return;
    label->state = RESOLVED;
    label->value = integer_value((int64_t)as->instructions.count);
    label->value.address = CODE_ADDRESS;
    label->value.base = label;
    APPEND(as, as->bare_labels, label);
}

static bool has_name(struct assembler *as, const struct item *item, enum directive directive)
{
    if (!item->statement->label.name)
        i4_asm_error(as, mnemonic_site(item), "the name is missing; write: %s",
                     i4_asm_directive_syntax(directive));
    return item->statement->label.name != NULL;
}

static void define_constant(struct assembler *as, const struct item *item)
{
    const bool valid = i4_asm_takes(as, item, 1, 1);
    struct symbol *constant =
        has_name(as, item, DIRECTIVE_EQU) ? i4_asm_define(as, item, SYMBOL_CONSTANT) : NULL;
    if (constant && !valid)
        constant->state = RESOLVED;
}

static enum directive directive_of(const struct name *name)
{
    return name && !name->macro ? name->directive : NO_DIRECTIVE;
}

static void find_closer(struct assembler *as, struct statement *opener, const struct statement *end,
                        enum directive opens, enum directive closes)
{
    size_t depth = 0;
    struct statement *last = opener;
    for (struct statement *at = opener + 1; at < end && !opener->extras->closer; at++) {
        const enum directive directive = directive_of(at->mnemonic.name);
        i4_asm_count_work(as, 1);
        if (directive == opens)
            depth++;
        else if (directive == closes && depth-- == 0)
            i4_asm_extras(as, opener)->closer = at;
        else if (directive == DIRECTIVE_ELSE && opens == DIRECTIVE_IF && !depth)
            last = i4_asm_extras(as, last)->middle = at;
    }
}

/* Takes the body of the block just opened out of `range`, and leaves its closer for the caller. */
static struct range take_block(struct assembler *as, const struct item *item, struct range *range,
                               enum directive opens, enum directive closes)
{
    struct statement *opener = range->next - 1;
    struct range body = *range;
    find_closer(as, opener, range->end, opens, closes);
    struct statement *closer = opener->extras->closer;
    if (closer && closer < range->end) {
        body.end = closer;
        range->next = closer + 1;
        i4_asm_takes(as, &(struct item){closer, item->scope, item->anchor}, 0, 0);
    } else {
        /* The search is made again each time that this line is expanded. */
        count_expansion(as, item, (uint64_t)(range->end - opener) / 4);
        i4_asm_error(as, mnemonic_site(item), "this %.*s has no %s", QUOTE(mnemonic_site(item)),
                     i4_asm_directive_syntax(closes));
        range->next = range->end;
    }
    return body;
}

/* A label on a block's closing line belongs to the end of its body. */
static void expand_body(struct assembler *as, struct range body, const struct statement *file_end)
{
    expand_range(as, body);
    if (body.end < file_end)
        define_label(as, &(struct item){body.end, body.scope, as->anchor});
}

static const struct statement *end_of_file(const struct item *item)
{
    return item->statement->file->statements + item->statement->file->count;
}

static struct scope *open_scope(struct assembler *as, enum scope_kind kind, const struct item *item,
                                uint32_t binding_count)
{
    struct scope *scope = i4_asm_alloc(as, sizeof *scope);
    *scope = (struct scope){.kind = kind,
                            .binding_count = binding_count,
                            .bindings = i4_asm_alloc(as, binding_count * sizeof *scope->bindings),
                            .parent = item->scope,
                            .opener = *item};
    return scope;
}

static bool names_parameters(struct assembler *as, const struct item *item, uint32_t first)
{
    const struct statement *statement = item->statement;
    for (uint32_t i = first; i < statement->operand_count; i++) {
        const struct name *name = expression_name(&statement->operands[i]);
        bool repeated = false;
        for (uint32_t j = first; j < i; j++)
            repeated |= name == expression_name(&statement->operands[j]);
        if (!name || repeated) {
            i4_asm_error(as, operand_site(item, i), "%s",
                         name ? "two parameters have this name" : "a plain name is needed here");
            return false;
        }
    }
    return true;
}

static void define_macro(struct assembler *as, const struct item *item, struct range *range)
{
    const struct range body = take_block(as, item, range, DIRECTIVE_MACRO, DIRECTIVE_ENDM);
    if (item->statement->operand_count > MAX_PARAMETERS)
        i4_asm_limit(as, operand_site(item, MAX_PARAMETERS), "too many parameters: the limit is %d",
                     MAX_PARAMETERS);
    count_expansion(as, item, item->statement->operand_count);
    const bool valid = i4_asm_takes(as, item, 0, MAX_PARAMETERS) && names_parameters(as, item, 0);
    if (!has_name(as, item, DIRECTIVE_MACRO))
        return;
    const struct item *home = item;
    struct name *name = i4_asm_substitute(item->statement->label.name, &home);
    /* A file that is included twice defines its macros once, and a user's own comes before a
     * standard one. */
    const struct item *first = name->macro ? &name->macro->definition : NULL;
    if (first && (first->statement == item->statement || item->statement->file->is_standard))
        return;
    if (first && !first->statement->file->is_standard) {
        i4_asm_error(as, label_site(item), "the macro %s is already defined", name->spelling);
        i4_asm_note(as, label_site(first), "the first definition is here");
        return;
    }
    struct macro *macro = i4_asm_alloc(as, sizeof *macro);
    *macro = (struct macro){*item, valid ? body.next : NULL, body.end};
    if (!first)
        APPEND(as, as->macros, name);
    name->macro = macro;
}

static void enter_call(struct assembler *as, const struct item *item)
{
    if (++as->call_depth > MAX_CALLS)
        i4_asm_limit(as, mnemonic_site(item),
                     "macros and includes are nested too deeply: the limit is %d; does this one "
                     "use itself?",
                     MAX_CALLS);
}

static void call_macro(struct assembler *as, const struct item *item, const struct macro *macro)
{
    const struct statement *definition = macro->definition.statement;
    const uint32_t count = definition->operand_count;
    if (!is_valid(as, item) || !macro->first)
        return;
    if (item->statement->operand_count != count) {
        i4_asm_error(as, mnemonic_site(item),
                     "the macro %s takes %" PRIu32 " argument%s, not %" PRIu32,
                     definition->label.name->spelling, count, i4_plural(count),
                     item->statement->operand_count);
        i4_asm_note(as, label_site(&macro->definition), "it is defined here");
        return;
    }
    count_expansion(as, item, count / 4);
    struct scope *scope = open_scope(as, SCOPE_MACRO, item, count);
    scope->parent = macro->definition.scope;
    for (uint32_t i = 0; i < count; i++)
        scope->bindings[i] = (struct binding){.name = expression_name(&definition->operands[i]),
                                              .argument = &item->statement->operands[i]};
    enter_call(as, item);
    expand_body(as, (struct range){macro->first, macro->end, scope},
                end_of_file(&macro->definition));
    as->call_depth--;
}

static void expand_repeat(struct assembler *as, const struct item *item, struct range *range)
{
    struct range body = take_block(as, item, range, DIRECTIVE_REPEAT, DIRECTIVE_ENDR);
    const bool counts = item->statement->operand_count == 2;
    if (!i4_asm_takes(as, item, 1, 2) || !names_parameters(as, item, 1))
        return;
    struct value passes = i4_asm_evaluate(as, item, 0, WANT_EXACT);
    if (!i4_asm_number(as, operand_site(item, 0), &passes) ||
        !i4_asm_whole(as, operand_site(item, 0), &passes))
        return;
    if (passes.integer < 0) {
        i4_asm_error(as, operand_site(item, 0), "cannot repeat %" PRId64 " times", passes.integer);
        return;
    }
    count_expansion(as, item, (uint64_t)passes.integer);
    for (int64_t pass = 0; pass < passes.integer; pass++) {
        struct scope *scope = open_scope(as, SCOPE_REPEAT, item, counts);
        if (counts)
            *scope->bindings =
                (struct binding){.name = expression_name(&item->statement->operands[1]),
                                 .value = integer_value(pass)};
        body.scope = scope;
        expand_body(as, body, end_of_file(item));
    }
}

static void expand_if(struct assembler *as, const struct item *item, struct range *range)
{
    struct range body = take_block(as, item, range, DIRECTIVE_IF, DIRECTIVE_ENDIF);
    struct statement *middle = item->statement->extras->middle;
    if (middle && middle >= body.end)
        middle = NULL;
    if (middle)
        i4_asm_takes(as, &(struct item){middle, item->scope, item->anchor}, 0, 0);
    if (middle && middle->extras->middle)
        i4_asm_error(
            as, mnemonic_site(&(struct item){middle->extras->middle, item->scope, item->anchor}),
            "an IF has only one ELSE");
    if (!i4_asm_takes(as, item, 1, 1))
        return;
    const struct value condition = i4_asm_evaluate(as, item, 0, WANT_EXACT);
    if (!i4_asm_number(as, operand_site(item, 0), &condition))
        return;
    const struct statement *closer = body.end;
    if (value_real(&condition) != 0)
        body.end = middle ? middle : body.end;
    else
        body.next = middle ? middle + 1 : body.end;
    expand_range(as, body);
    if (closer < range->end)
        define_label(as, &(struct item){closer, item->scope, as->anchor});
}

static void expand_include(struct assembler *as, const struct item *item)
{
    const char *path = i4_asm_takes(as, item, 1, 1) ? i4_asm_text(as, item, 0) : NULL;
    if (!path || i4_asm_was_reported(as, operand_site(item, 0)))
        return;
    /* Looking for a file takes as long as many other expansions. */
    count_expansion(as, item, 64);
    const struct file *file = i4_asm_include(as, operand_site(item, 0), path);
    if (!file || file->count == 0)
        return;
    enter_call(as, item);
    expand_range(as, (struct range){file->statements, file->statements + file->count,
                                    open_scope(as, SCOPE_INCLUDE, item, 0)});
    as->call_depth--;
}

static void end_file(struct assembler *as, const struct item *item, struct range *range)
{
    if (i4_asm_takes(as, item, 0, 1) && item->statement->operand_count == 1)
        as->entry = *item;
    if (range->end != end_of_file(item)) {
        i4_asm_error(as, mnemonic_site(item),
                     "END ends a file; a block ends with ENDM, ENDR, ENDIF or ENDWHERE");
    } else if (range->next < range->end) {
        const struct item ignored = {range->next, item->scope, item->anchor};
        i4_asm_warn(as, mnemonic_site(&ignored), "what follows END is not assembled");
        range->next = range->end;
    }
}

static void raise_error(struct assembler *as, const struct item *item)
{
    const char *message = i4_asm_takes(as, item, 1, 1) ? i4_asm_text(as, item, 0) : NULL;
    if (message)
        i4_asm_limit(as, mnemonic_site(item), "%s", message);
}

static void expand_directive(struct assembler *as, const struct item *item, struct range *range,
                             enum directive directive)
{
    switch (directive) {
    case DIRECTIVE_REPEAT:
        expand_repeat(as, item, range);
        break;
    case DIRECTIVE_IF:
        expand_if(as, item, range);
        break;
    case DIRECTIVE_INCLUDE:
        expand_include(as, item);
        break;
    case DIRECTIVE_ERROR:
        raise_error(as, item);
        break;
    case DIRECTIVE_BEGIN:
        i4_asm_takes(as, item, 0, 0);
        break;
    case DIRECTIVE_END:
        end_file(as, item, range);
        break;
    case DIRECTIVE_ELSE:
    case DIRECTIVE_ENDIF:
        i4_asm_error(as, mnemonic_site(item), "this %s belongs to no IF; after WHERE, write %s",
                     i4_asm_directive_syntax(directive),
                     directive == DIRECTIVE_ELSE ? "ELSEWHERE" : "ENDWHERE");
        break;
    case DIRECTIVE_ENDM:
    case DIRECTIVE_ENDR:
        i4_asm_error(as, mnemonic_site(item), "this %s belongs to no %s",
                     i4_asm_directive_syntax(directive),
                     directive == DIRECTIVE_ENDM ? "MACRO" : "REPEAT");
        break;
    default:
        i4_asm_set(as, item, directive);
    }
}

/* A parameter that stands for an instruction or a macro may be used as one. */
static const struct name *mnemonic_of(const struct item *item)
{
    struct name *written = item->statement->mnemonic.name;
    const struct name *meant = written ? i4_asm_substitute(written, &item) : NULL;
    return meant && (meant->opcode || meant->macro) ? meant : written;
}

/* After "X DATA 1", each use of X would otherwise be a second error. */
static void note_missing_colon(const struct item *item, const struct name *mnemonic)
{
    const struct name *second =
        mnemonic && !mnemonic->opcode ? i4_asm_second_word(item->statement) : NULL;
    if (second && (second->opcode || second->directive))
        item->statement->mnemonic.name->lacks_colon = true;
}

static void expand_statement(struct assembler *as, struct item *item, struct range *range)
{
    const struct name *mnemonic = mnemonic_of(item);
    /* The standard macros mean the built-in instructions, whatever the user has named alike. */
    const bool is_hidden = mnemonic && mnemonic->macro &&
                           !(mnemonic->opcode && item->statement->file->is_standard &&
                             mnemonic == item->statement->mnemonic.name);
    const enum directive directive = directive_of(mnemonic);
    count_expansion(as, item, 1);
    if (directive == DIRECTIVE_MACRO) {
        define_macro(as, item, range);
    } else if (directive == DIRECTIVE_EQU) {
        count_statement(as, item);
        define_constant(as, item);
    } else if (directive && directive <= DIRECTIVE_SHARED) {
        count_statement(as, item);
        i4_asm_declare(as, item, directive);
    } else {
        define_label(as, item);
        if (directive) {
            expand_directive(as, item, range, directive);
        } else if (is_hidden) {
            call_macro(as, item, mnemonic->macro);
        } else if (mnemonic || item->statement->extras->syntax_error) {
            count_statement(as, item);
            APPEND(as, as->instructions, ((struct code_line){*item, mnemonic}));
            note_missing_colon(item, mnemonic);
            as->bare_labels.count = 0;
        }
    }
}

static void check_comment(struct assembler *as, const struct item *item,
                          struct statement *statement)
{
    if (statement->extras->comment.end == 0)
        return;
    if (statement->mnemonic.name && i4_asm_comment_is_code(as, statement))
        i4_asm_warn(as, (struct site){item, statement->extras->comment},
                    "this is a comment, and is not assembled; for statements that end in ';', "
                    "name the file *.ask or use --ask");
    statement->extras->comment = (struct span){0};
}

static void expand_range(struct assembler *as, struct range range)
{
    as->block_depth++;
    while (range.next < range.end) {
        struct statement *statement = range.next++;
        struct item item = {statement, range.scope, as->anchor};
        if (as->block_depth > MAX_BLOCKS + 1)
            i4_asm_limit(as, mnemonic_site(&item), "blocks are nested too deeply: the limit is %d",
                         MAX_BLOCKS);
        check_comment(as, &item, statement);
        expand_statement(as, &item, &range);
    }
    as->block_depth--;
}

void i4_asm_expand(struct assembler *as, const struct file *file)
{
    if (file->count > 0)
        expand_range(as, (struct range){file->statements, file->statements + file->count, NULL});
}
