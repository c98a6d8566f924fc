/* Declared storage: the rows and shared words that each name gets, and the data in them.
 *
 * Each data directive makes a block. A block's address and size are symbols, so they are resolved
 * on demand like constants, and a size may depend on a name that is declared further down:
 *
 *     T: BLK    extent(A)     address 0          size = A's size
 *     A: MATRIX 10, 10        address 0 + 2      size = ceil(100 / 64) = 2 */
#include <inttypes.h>
#include <stdlib.h>

#include "asm/context.h"
#include "host/memory.h"

/* Words of data allowed for each statement allowed: about a gigabyte in all. */
enum { WORDS_PER_STATEMENT = 34 };

static bool is_list(enum directive directive)
{
    return directive == DIRECTIVE_DATA || directive == DIRECTIVE_INT;
}

static bool is_fill(enum directive directive)
{
    return directive == DIRECTIVE_FILL || directive == DIRECTIVE_IFILL;
}

static bool is_matrix(enum directive directive)
{
    return directive == DIRECTIVE_MATRIX || directive == DIRECTIVE_IMATRIX;
}

static enum i4_type block_type(const struct block *block)
{
    const enum directive directive = block->directive;
    return directive == DIRECTIVE_IBLK || directive == DIRECTIVE_ISHARED ||
                   directive == DIRECTIVE_INT || directive == DIRECTIVE_IFILL ||
                   directive == DIRECTIVE_IMATRIX
               ? I4_TYPE_INT
               : I4_TYPE_FLOAT;
}

enum i4_type i4_asm_symbol_type(const struct symbol *symbol)
{
    return symbol->block ? block_type(symbol->block) : I4_TYPE_FLOAT;
}

static struct block *new_block(struct assembler *as, const struct item *item,
                               enum directive directive)
{
    struct block *block = i4_asm_alloc(as, sizeof *block);
    *block = (struct block){
        .directive = directive,
        .address = {.kind = SYMBOL_ADDRESS, .definition = *item, .block = block},
        .size = {.kind = SYMBOL_SIZE, .definition = *item, .block = block},
        .head = block,
    };
    return block;
}

static struct block *add_block(struct assembler *as, const struct item *item,
                               enum directive directive)
{
    struct block **last = is_shared(directive) ? &as->last_shared : &as->last_rows;
    struct block *block = new_block(as, item, directive);
    block->previous = *last;
    if (*last)
        (*last)->next = block;
    *last = block;
    APPEND(as, as->blocks, block);
    return block;
}

static void name_block(struct assembler *as, struct symbol *symbol, struct block *block)
{
    APPEND(as, as->computed, symbol);
    symbol->kind = SYMBOL_DATA;
    symbol->state = UNRESOLVED;
    symbol->block = block;
    block->name = symbol->name;
}

static bool has_right_operands(struct assembler *as, const struct item *item,
                               enum directive directive)
{
    if (!is_matrix(directive))
        return i4_asm_takes(as, item, 1, is_list(directive) ? UINT32_MAX : 1);
    if (!item->statement->label.name && as->bare_labels.count == 0) {
        i4_asm_error(as, mnemonic_site(item), "the name is missing; write: %s",
                     i4_asm_directive_syntax(directive));
        return false;
    }
    return i4_asm_takes(as, item, item->statement->operand_count ? 2 : 0, 2);
}

void i4_asm_declare(struct assembler *as, const struct item *item, enum directive directive)
{
    const bool valid = has_right_operands(as, item, directive);
    const bool labelled = item->statement->label.name != NULL;
    struct block *block = is_shared(directive) ? as->last_shared : as->last_rows;
    const struct block *continued =
        !labelled && !as->bare_labels.count && block && block->directive == directive ? block
                                                                                      : NULL;
    if (!continued || !is_list(directive))
        block = add_block(as, item, directive);
    if (continued)
        block->head = continued->head;
    block->values += valid ? item->statement->operand_count : 0;

    struct symbol *symbol = labelled ? i4_asm_define(as, item, SYMBOL_DATA) : NULL;
    if (symbol)
        name_block(as, symbol, block);
    /* A label on a line of its own names the data below it, unless that has a name already. */
    for (size_t i = 0; i < as->bare_labels.count && !labelled; i++)
        name_block(as, as->bare_labels.items[i], block);
    as->bare_labels.count = 0;
    if (!is_list(directive) && (!valid || (is_matrix(directive) && !block->name)))
        block->size.state = RESOLVED;
    if (valid && (is_list(directive) || is_fill(directive)))
        APPEND(as, as->data_lines, ((struct data_line){*item, block}));
}

/* False after an error, or if the operand awaits a symbol. */
static bool size_operand(struct assembler *as, const struct item *item, size_t operand, int64_t min,
                         int64_t max, const char *what, uint32_t *size)
{
    const struct site site = operand_site(item, operand);
    struct value value = i4_asm_attempt(as, item, operand, WANT_EXACT);
    if (!i4_asm_number(as, site, &value) || !i4_asm_within(as, site, &value, min, max, what))
        return false;
    *size = (uint32_t)value.integer;
    return true;
}

static bool find_loaded_shape(struct assembler *as, struct block *block)
{
    const struct i4_asm_options *options = as->options;
    const char *name = block->name->spelling;
    if (options->find_shape && !options->find_shape(options->shape_context, block->name->key,
                                                    block_type(block), &block->shape, as->error))
        longjmp(as->escape, 1);
    if (block->shape.rows == 0)
        i4_asm_error(as, mnemonic_site(&block->size.definition),
                     "%s has no shape; give it a file with --load %s=FILE, or write its rows and "
                     "columns here, as in MATRIX 4, 3",
                     name, name);
    return block->shape.rows > 0;
}

static bool find_shape(struct assembler *as, struct block *block)
{
    const struct item *item = &block->size.definition;
    struct i4_dimensions *shape = &block->shape;
    if (block->values == 0)
        return find_loaded_shape(as, block);
    if (!size_operand(as, item, 0, 1, I4_MAX_ELEMENTS, "the number of rows", &shape->rows) ||
        !size_operand(as, item, 1, 1, I4_MAX_ELEMENTS, "the number of columns", &shape->columns))
        return false;
    if (i4_dimensions_count(*shape) <= I4_MAX_ELEMENTS)
        return true;
    i4_asm_error(as, mnemonic_site(item), "the matrix is too large: the limit is %d elements",
                 I4_MAX_ELEMENTS);
    return false;
}

static struct value rows_for(struct assembler *as, uint64_t words)
{
    const uint32_t pes = i4_asm_size(as)->pes;
    return integer_value((int64_t)((words + pes - 1) / pes));
}

struct value i4_asm_block_size(struct assembler *as, struct block *block)
{
    const bool shared = is_shared(block->directive);
    uint32_t size = 1;
    if (is_list(block->directive))
        return rows_for(as, block->values);
    if (is_matrix(block->directive))
        return find_shape(as, block) ? rows_for(as, i4_dimensions_count(block->shape))
                                     : bad_value();
    if (!is_fill(block->directive) &&
        !size_operand(as, &block->size.definition, 0, 0,
                      shared ? I4_MAX_SHARED_WORDS : I4_ADDRESS_SPACE,
                      shared ? "the number of words" : "the number of rows", &size))
        return bad_value();
    return integer_value(size);
}

/* The size of a list is not kept, since later lines may add to it. */
static struct value await_size(struct assembler *as, struct block *block, struct site site)
{
    return is_list(block->directive) ? i4_asm_block_size(as, block)
                                     : i4_asm_await(as, &block->size, site);
}

/* A size that is in error counts as 0, so that the names after it can still be checked. */
struct value i4_asm_block_address(struct assembler *as, struct block *block)
{
    struct block *previous = block->previous;
    const struct site site = mnemonic_site(&block->address.definition);
    struct value address = integer_value(0);
    if (previous) {
        address = i4_asm_await(as, &previous->address, site);
        if (address.kind == VALUE_BAD)
            return address;
        const bool is_circular = previous->size.state == RESOLVING;
        const struct item *blamed = &previous->size.definition;
        address.integer +=
            await_size(as, previous, is_circular ? operand_site(blamed, 0) : site).integer;
    }
    address.address = is_shared(block->directive) ? SHARED_ADDRESS : ROW_ADDRESS;
    return address;
}

static struct value extent_of(struct assembler *as, struct site site, struct block *head)
{
    struct value extent = integer_value(0);
    for (struct block *block = head; block && block->head == head; block = block->next) {
        const struct value size = await_size(as, block, site);
        extent.integer += size.integer;
        extent.kind = size.kind == VALUE_BAD ? VALUE_BAD : extent.kind;
        as->terms_evaluated++;
    }
    return extent.kind == VALUE_BAD ? bad_value() : extent;
}

struct value i4_asm_measure(struct assembler *as, struct site site, enum builtin function,
                            struct value argument)
{
    const struct symbol *symbol = argument.base;
    if (argument.kind == VALUE_BAD)
        return argument;
    if (!symbol || !symbol->block || argument.indexed ||
        (argument.kind != VALUE_NAME && argument.integer != symbol->value.integer)) {
        i4_asm_error(as, site, "nrows, ncols and extent take the name of data, as in extent(A)");
        return bad_value();
    }
    struct block *block = symbol->block;
    if (function == BUILTIN_EXTENT)
        return extent_of(as, site, block);
    if (!is_matrix(block->directive)) {
        i4_asm_error(as, site, "%s has no shape; declare it with MATRIX or IMATRIX",
                     symbol->name->spelling);
        return bad_value();
    }
    if (i4_asm_await(as, &block->size, site).kind == VALUE_BAD)
        return bad_value();
    return integer_value(function == BUILTIN_NROWS ? block->shape.rows : block->shape.columns);
}

/* Returns the row or shared word after the block, or -1 after an error. */
static int64_t resolve_block(struct assembler *as, struct block *block)
{
    i4_asm_resolve(as, &block->address);
    i4_asm_resolve(as, &block->size);
    block->head->extent += (uint32_t)block->size.value.integer;
    return block->address.value.kind == VALUE_BAD
               ? -1
               : block->address.value.integer + block->size.value.integer;
}

/* Assembly stops here, since every later address would be reported too. */
static _Noreturn void report_overflow(struct assembler *as, const struct block *block, int64_t end)
{
    const struct site site = mnemonic_site(&block->address.definition);
    if (is_shared(block->directive))
        i4_asm_limit(as, site, "this brings shared memory to %" PRId64 " words: the limit is %d",
                     end, I4_MAX_SHARED_WORDS);
    const int64_t total = I4_MAX(end, resolve_block(as, as->last_rows));
    const char *remedy =
        total > I4_ADDRESS_SPACE
            ? i4_asm_format(as,
                            "all the data needs %" PRId64 ", and the limit is %d, so use more PEs",
                            total, I4_ADDRESS_SPACE)
            : i4_asm_format(as, "for all the data, write MEMORY %" PRId64 " or use --memory",
                            total);
    i4_asm_limit(as, site,
                 "this brings the data to %" PRId64 " rows, but a PE has %" PRIu32 " words; %s",
                 end, as->program->config.memory, remedy);
}

static void place_block(struct assembler *as, struct block *block)
{
    const bool shared = is_shared(block->directive);
    const int64_t end = resolve_block(as, block);
    if (end > (shared ? I4_MAX_SHARED_WORDS : as->program->config.memory))
        report_overflow(as, block, end);
    if (end >= 0)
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
        at->block = new_block(as, &at->definition, DIRECTIVE_BLK);
        at->block->extent = share;
        at->block->size.state = RESOLVED;
        at->block->size.value = integer_value(share);
        program->rows += share;
    }
}

void i4_asm_lay_out(struct assembler *as)
{
    for (size_t i = 0; i < as->blocks.count; i++)
        place_block(as, as->blocks.items[i]);
    add_implicit_names(as);
    for (size_t i = 0; i < as->computed.count; i++)
        i4_asm_resolve(as, as->computed.items[i]);
}

static struct i4_segment *add_segment(struct assembler *as, const struct data_line *line,
                                      uint64_t *total)
{
    struct i4_program *program = as->program;
    const struct block *block = line->block;
    const uint64_t count = is_fill(block->directive) ? program->config.pes : block->values;
    const uint64_t max_words = (uint64_t)as->max_statements * WORDS_PER_STATEMENT;
    *total += count;
    if (*total > max_words)
        i4_asm_limit(as, mnemonic_site(&line->item),
                     "too much data is declared: the limit is %" PRIu64 " words", max_words);
    struct i4_segment *segment = &program->segments[program->segment_count++];
    *segment = (struct i4_segment){.row = (uint32_t)block->address.value.integer,
                                   .type = block_type(block),
                                   .words = calloc((size_t)count, sizeof *segment->words)};
    if (!segment->words)
        i4_asm_out_of_memory(as);
    i4_pages_expect(segment->words, (size_t)count * sizeof *segment->words);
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
        if (!segment || line->block != line[-1].block)
            segment = add_segment(as, line, &total);
        if (is_fill(line->block->directive))
            i4_asm_fill_row(as, &line->item, segment);
        else
            add_values(as, line, segment);
    }
}
