/* What a name means at a place: a parameter, a local label or a global symbol. */
#include "asm/context.h"
#include "base/random.h"

struct binding *i4_asm_binding(const struct scope **scope, const struct name *name)
{
    for (const struct scope *at = *scope; at; at = at->parent) {
        for (uint32_t i = 0; i < at->binding_count; i++) {
            if (at->bindings[i].name == name) {
                *scope = at;
                return &at->bindings[i];
            }
        }
    }
    return NULL;
}

struct name *i4_asm_substitute(struct name *name, const struct item **item)
{
    for (;;) {
        const struct scope *scope = (*item)->scope;
        const struct binding *binding = i4_asm_binding(&scope, name);
        if (!binding || !binding->argument || !expression_name(binding->argument))
            return name;
        name = expression_name(binding->argument);
        *item = &scope->opener;
    }
}

struct symbol *i4_asm_symbol_new(struct assembler *as, enum symbol_kind kind,
                                 const struct item *definition)
{
    struct symbol *symbol = i4_asm_alloc(as, sizeof *symbol);
    symbol->kind = kind;
    symbol->definition = *definition;
    return symbol;
}

static bool is_same_local(const void *entry, const void *key)
{
    const struct symbol *symbol = entry;
    const struct symbol *wanted = key;
    return symbol->name == wanted->name && symbol->owner == wanted->owner;
}

static void **local_slot(struct assembler *as, struct name *name, const void *owner)
{
    const struct symbol key = {.name = name, .owner = owner};
    const uint64_t hash = i4_random_mix(i4_random_mix((uintptr_t)name) ^ (uintptr_t)owner);
    return i4_asm_table_slot(as, &as->locals, hash, is_same_local, &key);
}

static bool is_local(const struct name *name)
{
    return name->key[0] == '@';
}

/* Each pass of a REPEAT has its own @names, and sees those around it. A macro sees only its own. */
struct symbol *i4_asm_lookup(struct assembler *as, const struct item *item, struct name *name)
{
    if (!is_local(name))
        return name->symbol;
    for (const struct scope *scope = item->scope; scope; scope = scope->parent) {
        struct symbol *symbol = *local_slot(as, name, scope);
        if (symbol || scope->kind == SCOPE_MACRO)
            return symbol;
    }
    return *local_slot(as, name, item->anchor);
}

static const void *local_owner(const struct item *item)
{
    const struct scope *scope = item->scope;
    while (scope && scope->kind == SCOPE_INCLUDE)
        scope = scope->parent;
    return scope ? (const void *)scope : (const void *)item->anchor;
}

static void report_duplicate(struct assembler *as, struct site site, const struct symbol *first)
{
    const struct statement *earlier = first->definition.statement;
    if (earlier == site.item->statement) {
        i4_asm_error(as, site,
                     "'%s' is defined again each time this line is expanded; write @%s to make it "
                     "local",
                     first->name->spelling, first->name->spelling);
        return;
    }
    i4_asm_error(as, site, "'%.*s' is already defined", QUOTE(site));
    i4_asm_note(as, label_site(&first->definition), "the first definition is here");
}

static bool is_included_again(const struct symbol *first, const struct item *item)
{
    return first->definition.statement == item->statement && item->scope &&
           item->scope->kind == SCOPE_INCLUDE && !item->scope->binding_count;
}

struct symbol *i4_asm_define(struct assembler *as, const struct item *item, enum symbol_kind kind)
{
    const struct site site = label_site(item);
    const struct item *home = item;
    struct name *name = i4_asm_substitute(item->statement->label.name, &home);
    const void *owner = is_local(name) ? local_owner(home) : NULL;
    void **slot = is_local(name) ? local_slot(as, name, owner) : NULL;
    struct symbol *first = slot ? *slot : name->symbol;
    if (first && kind == SYMBOL_CONSTANT && (first->overrides || is_included_again(first, item))) {
        first->overrides = false;
        name->is_mentioned = true;
        return NULL;
    }
    if (first) {
        report_duplicate(as, site, first);
        return NULL;
    }
    struct symbol *symbol = i4_asm_symbol_new(as, kind, item);
    symbol->name = name;
    symbol->owner = owner;
    if (slot)
        *slot = symbol;
    else
        name->symbol = symbol;
    if (kind == SYMBOL_CONSTANT) {
        APPEND(as, as->computed, symbol);
    } else if (!slot) {
        APPEND(as, as->exported, symbol);
        as->anchor = symbol;
    }
    if (name->was_builtin)
        i4_asm_error(as, site,
                     "an earlier REPEAT, IF or PES has used the built-in '%.*s'; define yours "
                     "before that line",
                     QUOTE(site));
    return symbol;
}
