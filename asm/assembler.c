/* Runs the passes, and hands their results to the program. */
#include <stdlib.h>

#include "asm/context.h"
#include "base/file.h"
#include "base/scope.h"

/* Arithmetic allowed for each statement allowed: enough to FILL a gigabyte. */
enum { TERMS_PER_STATEMENT = 256 };

/* Each -D is a one-line source, so that its value is an expression with the usual messages. */
static void add_define(struct assembler *as, const char *define)
{
    const char *equals = strchr(define, '=');
    const char *line = NULL;
    if (equals && !strchr(define, '\n'))
        line = i4_asm_format(as, "%.*s EQU %s\n", (int)(equals - define), define, equals + 1);
    const struct file *file = line ? i4_asm_add_file(as, "-D", line, strlen(line), false) : NULL;
    const struct statement *statement = file && file->count == 1 ? file->statements : NULL;
    if (!statement || statement->extras->syntax_error || !statement->label.name ||
        !statement->mnemonic.name || statement->mnemonic.name->directive != DIRECTIVE_EQU ||
        statement->operand_count != 1) {
        i4_fail(as->error, "-D %s: write NAME=value, such as -D N=8", define);
        longjmp(as->escape, 1);
    }
    struct name *name = statement->label.name;
    name->symbol = NULL; /* of two for one name, the later wins */
    struct symbol *symbol =
        i4_asm_define(as, &(struct item){.statement = statement}, SYMBOL_CONSTANT);
    if (symbol)
        symbol->overrides = true;
}

static void warn_of_unused_defines(struct assembler *as)
{
    for (size_t i = 0; i < as->options->define_count && i < as->computed.count; i++) {
        const struct symbol *symbol = as->computed.items[i];
        if (symbol->overrides && symbol->name->builtin && symbol->name->builtin <= BUILTIN_HEIGHT)
            i4_asm_warn(
                as, label_site(&symbol->definition),
                "this hides the built-in %s, and does not change the machine; --pes and --width do",
                symbol->name->spelling);
        else if (symbol->overrides && !symbol->name->is_mentioned)
            i4_asm_warn(as, label_site(&symbol->definition), "the program never uses '%s'",
                        symbol->name->spelling);
    }
}

static enum i4_space space_of(const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_LABEL)
        return I4_SPACE_CODE;
    return is_shared(symbol->block->directive) ? I4_SPACE_SHARED : I4_SPACE_ROWS;
}

const char *i4_asm_spelling(const struct name *name, const struct statement *definition,
                            size_t *length)
{
    const bool is_written = definition && definition->label.name == name;
    const struct span span = is_written ? definition->label.span : (struct span){0};
    *length = is_written ? span.end - span.start : strlen(name->spelling);
    return is_written ? definition->text + span.start : name->spelling;
}

static struct i4_symbol export_symbol(struct assembler *as, const struct symbol *symbol)
{
    size_t length = 0;
    const char *spelling = i4_asm_spelling(symbol->name, symbol->definition.statement, &length);
    return (struct i4_symbol){
        .name = memcpy(i4_asm_keep(as, length + 1), spelling, length),
        .space = space_of(symbol),
        .type = i4_asm_symbol_type(symbol),
        .implicit = symbol->implicit,
        .address = (uint32_t)symbol->value.integer,
        .size = symbol->block ? symbol->block->extent : 0,
        .shape = symbol->block ? symbol->block->shape : (struct i4_dimensions){0},
    };
}

static void export_symbols(struct assembler *as)
{
    struct i4_program *program = as->program;
    uint32_t counts[I4_SPACE_SHARED + 1] = {0};
    for (size_t i = 0; i < as->exported.count; i++)
        counts[space_of(as->exported.items[i])]++;
    uint32_t next[I4_COUNT(counts)];
    for (size_t space = 0; space < I4_COUNT(counts); space++) {
        next[space] = program->symbol_count;
        program->symbol_count += counts[space];
    }
    program->symbols = i4_asm_keep(as, program->symbol_count * sizeof *program->symbols);
    for (size_t i = 0; i < as->exported.count; i++) {
        struct symbol *symbol = as->exported.items[i];
        symbol->number = ++next[space_of(symbol)];
        program->symbols[symbol->number - 1] = export_symbol(as, symbol);
    }
}

static void export_texts(struct assembler *as)
{
    struct i4_program *program = as->program;
    program->strings = i4_asm_keep(as, as->strings.count * sizeof *program->strings);
    for (size_t i = 0; i < as->strings.count; i++)
        program->strings[program->string_count++] = i4_asm_keep_text(as, as->strings.items[i]);

    program->source_count = as->files->number + 1;
    program->sources = i4_asm_keep(as, program->source_count * sizeof *program->sources);
    for (const struct file *file = as->files; file; file = file->previous)
        program->sources[file->number] = file->source;
}

bool i4_source_is_ask(const struct i4_asm_options *options, const char *path)
{
    return options->ask || i4_path_has_suffix(path, ".ask");
}

static void run_passes(struct assembler *as, const char *name, const struct i4_text *text)
{
    if (setjmp(as->escape))
        return;
    i4_asm_add_builtins(as);
    const struct file *file = i4_asm_add_file(as, name, i4_text_string(text), text->length,
                                              i4_source_is_ask(as->options, name));
    for (size_t i = 0; i < as->options->define_count; i++)
        add_define(as, as->options->defines[i]);
    i4_asm_expand(as, file);
    as->is_expanded = true;
    i4_asm_settle_machine(as);
    i4_asm_lay_out(as);
    i4_asm_fill_data(as);
    export_symbols(as);
    i4_asm_encode(as);
    warn_of_unused_defines(as);
    if (as->errors == 0)
        export_texts(as);
}

static void free_assembler(struct assembler *as)
{
    void *const lists[] = {
        as->terms.items,        as->operands.items,    as->comment_file.statements,
        as->names.slots,        as->locals.slots,      as->bare_labels.items,
        as->strings.items,      as->stack.items,       as->data_lines.items,
        as->instructions.items, as->awaited.items,     as->reports.items,
        as->reported.slots,     as->open_wheres.items, as->texts.slots,
        as->blocks.items,       as->computed.items,    as->exported.items,
        as->macros.items,       as->loaded.slots,
    };
    for (size_t i = 0; i < I4_COUNT(lists); i++)
        free(lists[i]);
    for (const struct file *file = as->files; file; file = file->previous)
        free(file->statements);
    i4_text_free(&as->scratch);
    i4_text_free(&as->included);
    i4_arena_free(&as->fill_arena);
    i4_arena_free(&as->arena);
}

struct i4_program *i4_assemble(const char *name, const struct i4_text *text,
                               const struct i4_asm_options *options,
                               struct i4_diagnostics *diagnostics, struct i4_error *error)
{
    struct assembler as = {
        .options = options,
        .program = calloc(1, sizeof *as.program),
        .error = error,
        .layers = options->layers,
        .max_statements = options->max_statements ? options->max_statements : I4_MAX_STATEMENTS,
    };
    as.max_terms = (uint64_t)as.max_statements * TERMS_PER_STATEMENT;
    *error = (struct i4_error){0};
    if (!as.program) {
        i4_fail_memory(error);
        return NULL;
    }
    run_passes(&as, name, text);
    if (as.has_shown_progress)
        i4_progress("assembling", 1, 1);
    i4_asm_deliver(&as, diagnostics);
    if (options->share_used)
        *options->share_used = I4_MAX((double)as.statements / as.max_statements,
                                      (double)as.terms_evaluated / (double)as.max_terms);
    if (options->outline)
        i4_asm_outline(&as);
    free_assembler(&as);
    if (diagnostics->failed || (options->outline && options->outline->failed))
        i4_fail_memory(error);
    if (error->kind == I4_ERROR_NONE && as.errors > 0)
        i4_error_set(error, I4_ERROR_SOURCE, "%s does not assemble: %zu error%s", name, as.errors,
                     i4_plural(as.errors));
    if (error->kind == I4_ERROR_NONE)
        return as.program;
    i4_program_free(as.program);
    return NULL;
}
