/* Finding source files, and folding pasted punctuation before they are parsed. */
#include <errno.h>
#include <stdlib.h>

#include "asm/context.h"
#include "asm/reference.h"
#include "base/file.h"
#include "base/unicode.h"

/* For what the assembler adds to a source of the greatest size: a newline, and each -D. */
enum { SOURCE_SLACK = 4096 };

enum quoting { UNQUOTED, PLAIN_QUOTES, FANCY_QUOTES, ESCAPED_PLAIN, ESCAPED_FANCY };

struct line_cursor {
    size_t at;
    size_t folded;
    uint32_t column;
    enum quoting quoting;
};

/* Text between quotes is the user's own, and stays as it is. */
static int32_t fold(int32_t character, enum quoting *quoting)
{
    const int32_t folded = i4_char_fold(character);
    if (character == '\n') {
        *quoting = UNQUOTED;
    } else if (*quoting == UNQUOTED) {
        if (folded == '"')
            *quoting = character == '"' ? PLAIN_QUOTES : FANCY_QUOTES;
        return folded;
    } else if (*quoting >= ESCAPED_PLAIN) {
        *quoting = *quoting == ESCAPED_PLAIN ? PLAIN_QUOTES : FANCY_QUOTES;
    } else if (character == '\\') {
        *quoting = *quoting == PLAIN_QUOTES ? ESCAPED_PLAIN : ESCAPED_FANCY;
    } else if (character == '"' || (folded == '"' && *quoting == FANCY_QUOTES)) {
        *quoting = UNQUOTED;
        return '"';
    }
    return character;
}

/* Folds the character at *at into `out`, if given, and returns the bytes that it takes there. */
static size_t fold_next(const char *text, size_t length, size_t *at, enum quoting *quoting,
                        char *out)
{
    const size_t start = *at;
    const int32_t folded = fold(i4_utf8_next(text, length, at), quoting);
    if (folded == I4_CHAR_DROPPED)
        return 0;
    const bool plain = folded >= 0 && folded < 0x80;
    if (out && plain)
        *out = (char)folded;
    else if (out)
        memcpy(out, text + start, *at - start);
    return plain ? 1 : *at - start;
}

/* Moves along a line to the character that was folded to `offset`. */
static void seek(const char *line, size_t length, uint32_t offset, struct line_cursor *cursor)
{
    for (; cursor->at < length && cursor->folded < offset; cursor->column++)
        cursor->folded += fold_next(line, length, &cursor->at, &cursor->quoting, NULL);
}

/* Finding a column takes time in proportion to it. So that many places on one very long line do not
 * take quadratic time, the far ones lose their column once a budget is spent. */
struct i4_location i4_asm_locate(struct assembler *as, const struct statement *statement,
                                 struct span span)
{
    enum { NEAR = 1000, BUDGET = 4 << 20 };
    const struct i4_source *source = &statement->file->source;
    struct i4_location location = {.file = source->name, .line = statement->line};
    if (span.start > NEAR && as->located_bytes > BUDGET)
        return location;
    as->located_bytes += span.start > NEAR ? span.start : 0;
    size_t length = 0;
    struct line_cursor cursor = {.column = 1};
    location.text = i4_source_line(source, statement->line, &length);
    seek(location.text, length, span.start, &cursor);
    location.column = cursor.column;
    seek(location.text, length, I4_MIN(span.end, span.start + NEAR), &cursor);
    location.span = cursor.column - location.column;
    return location;
}

struct file *i4_asm_add_file(struct assembler *as, const char *name, const char *text,
                             size_t length, bool is_ask)
{
    struct file *file = i4_asm_alloc(as, sizeof *file);
    file->number = as->files ? as->files->number + 1 : 0;
    file->is_ask = is_ask;
    file->previous = as->files;
    as->files = file;
    as->source_bytes += length;
    if (!i4_source_init(&file->source, &as->program->arena, name, text, length))
        i4_asm_out_of_memory(as);
    char *folded = i4_asm_alloc(as, length + 2);
    size_t used = 0;
    enum quoting quoting = UNQUOTED;
    const bool is_ascii = i4_utf8_count(text, length) == length;
    if (is_ascii)
        memcpy(folded, text, used = length);
    for (size_t at = 0; at < length && !is_ascii;)
        used += fold_next(text, length, &at, &quoting, folded + used);
    i4_asm_parse(as, file, folded, used);
    return file;
}

static bool has_identity(const void *file, const void *identity)
{
    return strcmp(((const struct file *)file)->identity, identity) == 0;
}

static void **loaded_slot(struct assembler *as, const char *identity)
{
    return i4_asm_table_slot(as, &as->loaded, i4_asm_hash(identity, strlen(identity)), has_identity,
                             identity);
}

static const struct file *include_standard(struct assembler *as, const char *path)
{
    for (const struct i4_builtin *entry = NULL; (entry = i4_standard_file_next(entry));) {
        if (strcmp(entry->path, path) != 0 && strcmp(i4_standard_file_name(entry), path) != 0)
            continue;
        const char *identity = i4_asm_format(as, "\n%s", entry->path); /* unlike any real path */
        const struct file *loaded = *loaded_slot(as, identity);
        if (loaded)
            return loaded;
        struct file *file =
            i4_asm_add_file(as, entry->path, entry->text, strlen(entry->text), false);
        file->identity = identity;
        file->is_standard = true;
        *loaded_slot(as, identity) = file;
        return file;
    }
    return NULL;
}

static bool read_bytes(const struct i4_include_provider *provider, const char *path,
                       struct i4_text *text, struct i4_error *error)
{
    if (!provider)
        return i4_file_read(path, I4_MAX_SOURCE_BYTES, "a source", text, error);
    return (provider->read(provider->context, path, text) || i4_fail(error, "it is refused")) &&
           (!text->failed || i4_fail_memory(error));
}

static const struct file *read_included(struct assembler *as, struct site site, const char *path,
                                        const char *real_path)
{
    struct i4_error error;
    struct i4_text *text = &as->included;
    i4_text_free(text);
    if (!read_bytes(as->options->provider, real_path, text, &error) ||
        !i4_source_decode(text, as->options->encoding, i4_source_is_ask(as->options, path),
                          &error)) {
        if (error.kind == I4_ERROR_MEMORY)
            i4_asm_out_of_memory(as);
        i4_asm_error(as, site, "cannot include %s: %s", path, error.message);
        return NULL;
    }
    if (as->source_bytes + text->length > I4_MAX_SOURCE_BYTES + (size_t)SOURCE_SLACK)
        i4_asm_limit(as, site, "too much is included: the limit for all sources is 64 MB");
    struct file *file =
        i4_asm_add_file(as, path, text->bytes, text->length, i4_source_is_ask(as->options, path));
    file->identity = real_path;
    *loaded_slot(as, real_path) = file;
    return file;
}

static const char *path_beside(struct assembler *as, const struct file *from, const char *name)
{
    i4_text_truncate(&as->scratch, 0);
    i4_path_add_beside(&as->scratch, from->source.name, name);
    return i4_asm_copy_scratch(as);
}

/* NULL, with errno set, if there is no such file. */
static const char *find_real_path(struct assembler *as, const char *path)
{
    char *found = i4_file_real_path(path);
    const int cause = errno;
    const char *copy = found ? i4_arena_copy(&as->arena, found, strlen(found)) : NULL;
    const bool is_out_of_memory = found ? !copy : cause == ENOMEM;
    free(found);
    if (is_out_of_memory)
        i4_asm_out_of_memory(as);
    errno = cause;
    return copy;
}

static const struct file *include_provided(struct assembler *as, struct site site, const char *name,
                                           const char *path)
{
    const struct i4_include_provider *provider = as->options->provider;
    const char *found =
        site.item->statement->file->is_standard ? NULL : provider->find(provider->context, path);
    const struct file *file = found ? *loaded_slot(as, found) : include_standard(as, name);
    if (file || found)
        return file ? file : read_included(as, site, found, found);
    if (i4_asm_standard_file_like(name))
        i4_asm_error(as, site, "cannot include %s; did you mean the standard \"%s\"?", name,
                     i4_asm_standard_file_like(name));
    else
        i4_asm_error(as, site,
                     "cannot include %s: it was not handed in, and only your own files and the "
                     "standard macros may be included",
                     name);
    return NULL;
}

const struct file *i4_asm_include(struct assembler *as, struct site site, const char *name)
{
    const struct i4_asm_options *options = as->options;
    const struct file *from = site.item->statement->file;
    const char *path = path_beside(as, from, name);
    if (options->provider)
        return include_provided(as, site, name, path);
    errno = ENOENT;
    const char *real_path = from->is_standard ? NULL : find_real_path(as, path);
    const bool exists = real_path != NULL;
    const int cause = errno;
    const struct file *file = exists ? *loaded_slot(as, real_path) : include_standard(as, name);
    if (file)
        return file;
    if (!exists && i4_asm_standard_file_like(name))
        i4_asm_error(as, site, "cannot include %s: %s; did you mean the standard \"%s\"?", path,
                     strerror(cause), i4_asm_standard_file_like(name));
    else if (!exists)
        i4_asm_error(as, site, "cannot include %s: %s", path, strerror(cause));
    else if (!i4_file_is(real_path, I4_FILE_REGULAR))
        i4_asm_error(as, site, "cannot include %s: it is not a regular file", path);
    else
        return read_included(as, site, path, real_path);
    return NULL;
}
