/* Declared storage: the rows and shared words that each name gets, and the data in them. */
#include <inttypes.h>
#include <stdlib.h>

#include "asm/context.h"
#include "base/pages.h"

/* Words of data allowed for each statement allowed: about a gigabyte in all. */
enum { WORDS_A_STATEMENT = 34 };

static bool is_list(enum directive directive)
{
    return directive == DIRECTIVE_DATA || directive == DIRECTIVE_INT;
}

static bool is_fill(enum directive directive)
{
    return directive == DIRECTIVE_FILL || directive == DIRECTIVE_IFILL;
}

enum i4_type i4_asm_symbol_type(const struct symbol *symbol)
{
    const enum directive directive = symbol->directive;
    return directive == DIRECTIVE_IBLK || directive == DIRECTIVE_ISHARED ||
                   directive == DIRECTIVE_INT || directive == DIRECTIVE_IFILL
               ? I4_TYPE_INT
               : I4_TYPE_FLOAT;
}

static struct symbol *add_block(struct assembler *as, const struct item *item,
                                enum directive directive)
{
    struct symbol **last = is_shared(directive) ? &as->last_shared : &as->last_rows;
    struct symbol *block = i4_asm_symbol_new(as, SYMBOL_BLOCK, item);
    block->directive = directive;
    block->block = *last;
    block->head = block;
    *last = block;
    APPEND(as, as->blocks, block);
    return block;
}

static void name_block(struct assembler *as, struct symbol *symbol, struct symbol *block)
{
    APPEND(as, as->computed, symbol);
    symbol->kind = SYMBOL_DATA;
    symbol->state = UNRESOLVED;
    symbol->block = block;
    symbol->directive = block->directive;
}

void i4_asm_declare(struct assembler *as, const struct item *item, enum directive directive)
{
    const bool sound = i4_asm_takes(as, item, 1, is_list(directive) ? UINT32_MAX : 1);
    const bool labelled = item->statement->label.name != NULL;
    struct symbol *block = is_shared(directive) ? as->last_shared : as->last_rows;
    struct symbol *continued =
        !labelled && !as->bare_labels.count && block && block->directive == directive ? block
                                                                                      : NULL;
    if (!continued || !is_list(directive))
        block = add_block(as, item, directive);
    if (continued)
        block->head = continued->head;
    block->values += sound ? item->statement->operand_count : 0;

    struct symbol *symbol = labelled ? i4_asm_define(as, item, SYMBOL_DATA) : NULL;
    if (symbol)
        name_block(as, symbol, block);
    /* A label on a line of its own names the data below it, unless that has a name already. */
    for (size_t i = 0; i < as->bare_labels.count && !labelled; i++)
        name_block(as, as->bare_labels.items[i], block);
    as->bare_labels.count = 0;
    if (sound && (is_list(directive) || is_fill(directive)))
        APPEND(as, as->data_lines, ((struct data_line){*item, block}));
}

/* In rows or shared words; 0 if it is in error or awaits a symbol. */
static int64_t block_size(struct assembler *as, const struct symbol *block)
{
    if (is_list(block->directive))
        return (int64_t)((block->values + i4_asm_size(as)->pes - 1) / i4_asm_size(as)->pes);
    if (is_fill(block->directive) || block->values == 0)
        return (int64_t)block->values;
    const bool shared = is_shared(block->directive);
    const struct site site = operand_site(&block->definition, 0);
    struct value size = i4_asm_attempt(as, &block->definition, 0, WANT_EXACT);
    const bool good =
        i4_asm_number(as, site, &size) &&
        i4_asm_within(as, site, &size, 0, shared ? I4_MAX_SHARED_WORDS : I4_ADDRESS_SPACE,
                      shared ? "the number of words" : "the number of rows");
    return good ? size.integer : 0;
}

struct value i4_asm_block_address(struct assembler *as, struct symbol *block)
{
    struct symbol *before = block->block;
    struct value address = integer_value(0);
    if (before) {
        address = i4_asm_await(as, before, mnemonic_site(&block->definition));
        if (address.kind == VALUE_BAD)
            return address;
        address.integer += block_size(as, before);
    }
    address.address = is_shared(block->directive) ? SHARED_ADDRESS : ROW_ADDRESS;
    return address;
}

static void report_overflow(struct assembler *as, const struct symbol *block, int64_t end)
{
    const struct site site = mnemonic_site(&block->definition);
    if (is_shared(block->directive))
        i4_asm_error(as, site, "this brings shared memory to %" PRId64 " words: the limit is %d",
                     end, I4_MAX_SHARED_WORDS);
    else
        i4_asm_error(as, site,
                     "this brings the data to %" PRId64 " rows, but a PE has %" PRIu32
                     " words; MEMORY or --memory gives it up to 65536",
                     end, as->program->config.memory);
}

static void measure(struct assembler *as, struct symbol *block)
{
    const bool shared = is_shared(block->directive);
    const int64_t room = shared ? I4_MAX_SHARED_WORDS : as->program->config.memory;
    i4_asm_resolve(as, block);
    if (!is_list(block->directive) && !is_fill(block->directive) && block->values > 0)
        i4_asm_evaluate(as, &block->definition, 0, WANT_EXACT);
    const int64_t size = block_size(as, block);
    const int64_t end = block->value.integer + size;
    if (block->value.kind == VALUE_BAD || block->value.integer > room)
        return;
    if (end > room) {
        report_overflow(as, block, end);
        return;
    }
    block->head->size += (uint32_t)size;
    *(shared ? &as->program->shared_words : &as->program->rows) = (uint32_t)end;
}

/* Names that only the command line knows share the free rows equally. */
static void add_implicit_names(struct assembler *as)
{
    const struct i4_asm_options *options = as->options;
    const size_t first = as->exported.count;
    for (size_t i = 0; i < options->place_name_count; i++) {
        const char *text = options->place_names[i];
        struct name *name = i4_asm_name(as, text, strlen(text));
        if (name->symbol || !name->is_mentioned || name->was_builtin || name->key[0] == '@')
            continue;
        name->symbol = i4_asm_symbol_new(as, SYMBOL_DATA, &(struct item){0});
        name->symbol->name = name;
        name->symbol->implicit = true;
        APPEND(as, as->exported, name->symbol);
    }
    const uint32_t count = (uint32_t)(as->exported.count - first);
    struct i4_program *program = as->program;
    const uint32_t share = count ? (program->config.memory - program->rows) / count : 0;
    for (size_t i = first; i < as->exported.count; i++) {
        struct symbol *at = as->exported.items[i];
        if (share == 0) {
            i4_fail(as->error, "no row of memory is free for '%s'; raise --memory",
                    at->name->spelling);
            longjmp(as->escape, 1);
        }
        at->state = RESOLVED;
        at->value = integer_value(program->rows);
        at->value.address = ROW_ADDRESS;
        at->value.base = at;
        at->size = share;
        program->rows += share;
    }
}

void i4_asm_lay_out(struct assembler *as)
{
    for (size_t i = 0; i < as->blocks.count; i++)
        measure(as, as->blocks.items[i]);
    add_implicit_names(as);
    for (size_t i = 0; i < as->computed.count; i++)
        i4_asm_resolve(as, as->computed.items[i]);
}

static struct i4_segment *add_segment(struct assembler *as, const struct data_line *line,
                                      uint64_t *total)
{
    struct i4_program *program = as->program;
    const struct symbol *block = line->block;
    const uint64_t count = is_fill(block->directive) ? program->config.pes : block->values;
    const uint64_t most = (uint64_t)as->max_statements * WORDS_A_STATEMENT;
    *total += count;
    if (*total > most)
        i4_asm_limit(as, mnemonic_site(&line->item),
                     "too much data is declared: the limit is %" PRIu64 " words", most);
    struct i4_segment *segment = &program->segments[program->segment_count++];
    *segment = (struct i4_segment){.row = (uint32_t)block->value.integer,
                                   .type = i4_asm_symbol_type(block),
                                   .words = calloc(count, sizeof *segment->words)};
    if (!segment->words)
        i4_asm_out_of_memory(as);
    i4_pages_expect(segment->words, count * sizeof *segment->words);
    return segment;
}

static void add_values(struct assembler *as, const struct data_line *line,
                       struct i4_segment *segment)
{
    const struct item *item = &line->item;
    for (size_t i = 0; i < item->statement->operand_count; i++)
        i4_asm_data_word(as, operand_site(item, i),
                         i4_asm_evaluate(as, item, i, wanted_in(segment)), segment->type,
                         &segment->words[segment->count++]);
    if (line->block->values == 1 && as->program->config.pes > 1 && segment->words[0] != 0)
        i4_asm_warn(as, mnemonic_site(item),
                    "only PE 0 gets this value, and the others 0; %s gives it to every PE",
                    segment->type == I4_TYPE_INT ? "IFILL" : "FILL");
}

void i4_asm_fill_data(struct assembler *as)
{
    struct i4_program *program = as->program;
    program->segments = i4_asm_keep(as, as->data_lines.count * sizeof *program->segments);
    struct i4_segment *segment = NULL;
    uint64_t total = 0;
    for (size_t i = 0; i < as->data_lines.count; i++) {
        const struct data_line *line = &as->data_lines.items[i];
        if (line->block->value.integer >= program->config.memory)
            break;
        if (!segment || line->block != line[-1].block)
            segment = add_segment(as, line, &total);
        if (is_fill(line->block->directive))
            i4_asm_fill_row(as, &line->item, segment);
        else
            add_values(as, line, segment);
    }
}
