#include "isa/program.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/unicode.h"

void i4_preloads_free(struct i4_preload *list)
{
    for (struct i4_preload *next = NULL; list; list = next) {
        next = list->next;
        free(list->words);
        free(list);
    }
}

void i4_program_free(struct i4_program *program)
{
    if (!program)
        return;
    for (uint32_t i = 0; i < program->segment_count; i++)
        free(program->segments[i].words);
    i4_preloads_free(program->preloads);
    i4_arena_free(&program->arena);
    free(program);
}

static void explain_missing(const struct i4_program *program, const char *name,
                            struct i4_error *error)
{
    struct i4_suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < program->symbol_count; i++)
        i4_suggestion_consider(&suggestion, program->symbols[i].name);
    if (suggestion.best)
        i4_fail(error, "the program has no name '%s'; did you mean %s?", name, suggestion.best);
    else
        i4_fail(error, "the program has no name '%s'", name);
}

const struct i4_symbol *i4_program_find(const struct i4_program *program, const char *name,
                                        struct i4_error *error)
{
    const struct i4_symbol *found = NULL;
    struct i4_text wanted = {0};
    struct i4_text key = {0};
    i4_utf8_add_key(&wanted, name, strlen(name));
    for (uint32_t i = 0; i < program->symbol_count && !found; i++) {
        const struct i4_symbol *symbol = &program->symbols[i];
        i4_text_truncate(&key, 0);
        i4_utf8_add_key(&key, symbol->name, strlen(symbol->name));
        if (strcmp(i4_text_string(&key), i4_text_string(&wanted)) == 0)
            found = symbol;
    }
    if (wanted.failed || key.failed) {
        found = NULL;
        i4_fail_memory(error);
    } else if (!found) {
        explain_missing(program, name, error);
    }
    i4_text_free(&wanted);
    i4_text_free(&key);
    return found;
}

const struct i4_symbol *i4_program_name_at(const struct i4_program *program, enum i4_space space,
                                           uint32_t address)
{
    uint32_t after = 0;
    for (uint32_t end = program->symbol_count; after < end;) {
        const uint32_t middle = after + (end - after) / 2;
        const struct i4_symbol *symbol = &program->symbols[middle];
        if (symbol->space < space || (symbol->space == space && symbol->address <= address))
            after = middle + 1;
        else
            end = middle;
    }
    const struct i4_symbol *symbol = after > 0 ? &program->symbols[after - 1] : NULL;
    if (!symbol || symbol->space != space)
        return NULL;
    return address - symbol->address < (space == I4_SPACE_CODE ? 1 : symbol->size) ? symbol : NULL;
}

static struct i4_location locate(const struct i4_source *source, uint32_t line)
{
    size_t length = 0;
    return (struct i4_location){
        .file = source->name, .line = line, .text = i4_source_line(source, line, &length)};
}

struct i4_location i4_program_locate(const struct i4_program *program, uint32_t pc)
{
    return locate(&program->sources[program->origins[pc].source], program->origins[pc].line);
}

void i4_program_note_caller(const struct i4_program *program, uint32_t pc,
                            struct i4_diagnostics *diagnostics)
{
    const struct i4_origin *origin = &program->origins[pc];
    if (origin->source != 0 || origin->line != origin->outer_line)
        i4_diagnostics_add(diagnostics, I4_SEVERITY_NOTE,
                           locate(program->sources, origin->outer_line), "reached from this line");
}

bool i4_source_init(struct i4_source *source, struct i4_arena *arena, const char *name,
                    const char *text, size_t length)
{
    uint32_t lines = 0;
    for (size_t at = 0; at < length; at++)
        lines += text[at] == '\n';
    uint32_t *starts = i4_arena_alloc(arena, ((size_t)lines + 1) * sizeof *starts);
    *source = (struct i4_source){.name = i4_arena_copy(arena, name, strlen(name)),
                                 .text = i4_arena_copy(arena, text, length),
                                 .line_count = lines,
                                 .line_starts = starts};
    if (!starts || !source->name || !source->text)
        return false;
    for (uint32_t line = 0; line < lines; line++) {
        const char *end = memchr(text + starts[line], '\n', length - starts[line]);
        starts[line + 1] = (uint32_t)(end - text) + 1;
    }
    return true;
}

const char *i4_source_line(const struct i4_source *source, uint32_t line, size_t *length)
{
    *length = source->line_starts[line] - source->line_starts[line - 1] - 1;
    return source->text + source->line_starts[line - 1];
}
