/* PES, WIDTH, MEMORY, BANKS, MACHINE and NETWORK: the machine that a program asks for. */
#include <inttypes.h>

#include "asm/context.h"

static struct item *given(struct assembler *as, enum directive directive)
{
    return &as->settings[directive - DIRECTIVE_PES];
}

typedef bool resolver(const struct i4_layers *layers, struct i4_config *config,
                      struct i4_error *error);

static bool is_in_force(const struct assembler *as, enum directive directive)
{
    const struct i4_settings *source = &as->layers.of[I4_LAYER_SOURCE];
    const struct i4_config *config = &as->program->config;
    return directive == DIRECTIVE_WIDTH ? source->width == config->width
                                        : strcmp(source->network, config->network) == 0;
}

/* The error is reported at the directive if it also occurs without the options. */
static void resolve(struct assembler *as, resolver *attempt, enum directive suspect)
{
    if (attempt(&as->layers, &as->program->config, as->error))
        return;
    struct i4_layers alone = as->layers;
    struct i4_config config;
    struct i4_error cause;
    alone.of[I4_LAYER_OPTIONS] = alone.of[I4_LAYER_MACHINE] = (struct i4_settings){0};
    if (as->error->kind != I4_ERROR_MEMORY && is_in_force(as, suspect) &&
        !attempt(&alone, &config, &cause)) {
        as->error->kind = I4_ERROR_NONE;
        i4_asm_limit(as, operand_site(given(as, suspect), 0), "%s", cause.message);
    }
    longjmp(as->escape, 1);
}

const struct i4_config *i4_asm_size(struct assembler *as)
{
    if (!as->is_sized)
        resolve(as, i4_config_size, DIRECTIVE_WIDTH);
    as->is_sized = true;
    return &as->program->config;
}

void i4_asm_settle_machine(struct assembler *as)
{
    i4_asm_size(as);
    resolve(as, i4_config_resolve, DIRECTIVE_NETWORK);
}

static const char *word_or_text(struct assembler *as, const struct item *item)
{
    const struct item *home = item;
    struct name *name = expression_name(item->statement->operands);
    name = name ? i4_asm_substitute(name, &home) : NULL;
    const struct scope *scope = home->scope;
    if (name && !i4_asm_binding(&scope, name) &&
        !(name->symbol && name->symbol->kind == SYMBOL_CONSTANT))
        return name->key;
    return i4_asm_text(as, item, 0);
}

static const char *number_text(struct assembler *as, const struct item *item)
{
    struct value value = i4_asm_evaluate(as, item, 0, WANT_EXACT);
    const struct site site = operand_site(item, 0);
    if (!i4_asm_number(as, site, &value) || !i4_asm_whole(as, site, &value))
        return NULL;
    return i4_asm_format(as, "%" PRId64, value.integer);
}

static bool apply(struct assembler *as, enum directive directive, const char *text,
                  struct i4_error *error)
{
    static const char *const keys[] = {"pes", "width", "memory", "banks", NULL, "net"};
    if (directive != DIRECTIVE_MACHINE)
        return i4_settings_set(&as->layers.of[I4_LAYER_SOURCE], keys[directive - DIRECTIVE_PES],
                               text, error);
    const struct i4_preset *preset = i4_preset_find(text, error);
    if (preset)
        as->layers.of[I4_LAYER_SOURCE_MACHINE] = preset->settings;
    return preset != NULL;
}

/* Lines already expanded may have relied on the size, so it cannot change under them. */
static void keep_size(struct assembler *as, const struct item *item)
{
    const struct i4_config *relied = &as->program->config;
    struct i4_config now;
    struct i4_error error;
    if (!as->is_sized)
        return;
    if (!i4_config_size(&as->layers, &now, &error))
        i4_asm_limit(as, operand_site(item, 0), "%s", error.message);
    if (now.pes != relied->pes || now.width != relied->width)
        i4_asm_limit(as, mnemonic_site(item),
                     "the machine's size has already been used; move this line above the first "
                     "use of NPE, LOGN, WIDTH or HEIGHT in a REPEAT, IF or setting");
}

void i4_asm_set(struct assembler *as, const struct item *item, enum directive directive)
{
    struct item *first = given(as, directive);
    if (!i4_asm_takes(as, item, 1, 1) || i4_asm_was_reported(as, operand_site(item, 0)))
        return;
    if (first->statement) {
        i4_asm_error(as, mnemonic_site(item), "%.*s is given twice", QUOTE(mnemonic_site(item)));
        i4_asm_note(as, mnemonic_site(first), "the first is here");
        return;
    }
    /* WIDTH NPE, a single line of PEs, relies on the number of PEs but not yet on the width. */
    const bool was_sized = as->is_sized;
    const char *text =
        directive >= DIRECTIVE_MACHINE ? word_or_text(as, item) : number_text(as, item);
    struct i4_error error;
    if (!text)
        return;
    if (!apply(as, directive, text, &error)) {
        i4_asm_error(as, operand_site(item, 0), "%s", error.message);
        return;
    }
    *first = *item;
    if (directive == DIRECTIVE_WIDTH && as->is_sized && !was_sized) {
        as->is_sized = false;
        i4_asm_size(as);
    }
    keep_size(as, item);
}
