/* The names that a source defines, and where, for editors. It is made after a failure too. */
#include <stdlib.h>

#include "asm/context.h"

static const char *keep(struct i4_outline *outline, const char *text, size_t length)
{
    const char *copy = i4_arena_copy(&outline->arena, text, length);
    outline->failed |= !copy;
    return copy ? copy : "";
}

/* NULL for a name that the user did not write, and when out of memory. */
static struct i4_definition *add(struct assembler *as, const struct name *name,
                                 const struct item *item, enum i4_definition_kind kind)
{
    struct i4_outline *outline = as->options->outline;
    const struct statement *statement = item->statement;
    if (!statement || statement->file->is_standard || name->key[0] == '@')
        return NULL;
    if (!I4_RESERVE(outline->items, outline->capacity, outline->count + 1)) {
        outline->failed = true;
        return NULL;
    }
    struct i4_location location = i4_asm_locate(as, statement, statement->label.span);
    location.file = keep(outline, location.file, strlen(location.file));
    location.text = NULL;
    size_t length = 0;
    const char *spelling = i4_asm_spelling(name, statement, &length);
    outline->items[outline->count] = (struct i4_definition){
        .name = keep(outline, spelling, length), .kind = kind, .location = location};
    return &outline->items[outline->count++];
}

static void add_symbol(struct assembler *as, const struct symbol *symbol)
{
    const struct block *block = symbol->block;
    const enum i4_definition_kind kind = symbol->kind == SYMBOL_CONSTANT ? I4_DEFINES_CONSTANT
                                         : !block                        ? I4_DEFINES_LABEL
                                         : is_shared(block->directive)   ? I4_DEFINES_SHARED
                                                                         : I4_DEFINES_ROWS;
    struct i4_definition *definition = add(as, symbol->name, &symbol->definition, kind);
    if (!definition)
        return;
    const struct value *value = &symbol->value;
    definition->has_value = symbol->state == RESOLVED && !value->indexed &&
                            (value->kind == VALUE_INTEGER || value->kind == VALUE_FLOAT);
    definition->value = (uint64_t)value->integer;
    definition->type = block                        ? i4_asm_symbol_type(symbol)
                       : value->kind == VALUE_FLOAT ? I4_TYPE_FLOAT
                                                    : I4_TYPE_INT;
    definition->size = block ? block->extent : 0;
    if (block && block->size.value.kind == VALUE_INTEGER)
        definition->shape = block->shape;
}

static void add_macro(struct assembler *as, const struct name *name)
{
    const struct statement *statement = name->macro->definition.statement;
    struct i4_definition *definition = add(as, name, &name->macro->definition, I4_DEFINES_MACRO);
    const uint32_t count = statement->operand_count;
    const uint32_t start = count ? expression_span(statement->operands).start : 0;
    const uint32_t end = count ? expression_span(&statement->operands[count - 1]).end : 0;
    if (definition)
        definition->parameters = keep(as->options->outline, statement->text + start, end - start);
}

void i4_asm_outline(struct assembler *as)
{
    for (size_t i = 0; i < as->computed.count; i++)
        if (as->computed.items[i]->kind == SYMBOL_CONSTANT)
            add_symbol(as, as->computed.items[i]);
    for (size_t i = 0; i < as->exported.count; i++)
        add_symbol(as, as->exported.items[i]);
    for (size_t i = 0; i < as->macros.count; i++)
        add_macro(as, as->macros.items[i]);
}

void i4_outline_free(struct i4_outline *outline)
{
    free(outline->items);
    i4_arena_free(&outline->arena);
    *outline = (struct i4_outline){0};
}
