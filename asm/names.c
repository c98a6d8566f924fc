/* The assembler's memory, and its table of words. */
#include <stdlib.h>

#include "asm/context.h"
#include "asm/reference.h"
#include "base/random.h"
#include "base/suggest.h"
#include "base/unicode.h"

void *i4_asm_alloc(struct assembler *as, size_t size)
{
    void *memory = i4_arena_alloc(&as->arena, size);
    if (!memory)
        i4_asm_out_of_memory(as);
    return memory;
}

void *i4_asm_keep(struct assembler *as, size_t size)
{
    void *memory = i4_arena_alloc(&as->program->arena, size);
    if (!memory)
        i4_asm_out_of_memory(as);
    return memory;
}

const char *i4_asm_keep_text(struct assembler *as, const char *text)
{
    const size_t size = strlen(text) + 1;
    return memcpy(i4_asm_keep(as, size), text, size);
}

char *i4_asm_copy(struct assembler *as, const void *bytes, size_t size)
{
    char *copy = i4_arena_copy(&as->arena, bytes, size);
    if (!copy)
        i4_asm_out_of_memory(as);
    return copy;
}

const char *i4_asm_copy_scratch(struct assembler *as)
{
    if (as->scratch.failed)
        i4_asm_out_of_memory(as);
    return i4_asm_copy(as, as->scratch.bytes, as->scratch.length);
}

const char *i4_asm_format(struct assembler *as, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    i4_text_truncate(&as->scratch, 0);
    i4_text_vprintf(&as->scratch, format, arguments);
    va_end(arguments);
    return i4_asm_copy_scratch(as);
}

static void grow_table(struct assembler *as, struct table *table)
{
    const size_t capacity = table->capacity ? table->capacity * 2 : 1024;
    struct table_slot *slots = calloc(capacity, sizeof *slots);
    if (!slots)
        i4_asm_out_of_memory(as);
    table->count = 0;
    for (size_t i = 0; i < table->capacity; i++) {
        if (!table->slots[i].entry)
            continue;
        size_t at = table->slots[i].hash & (capacity - 1);
        while (slots[at].entry)
            at = (at + 1) & (capacity - 1);
        slots[at] = table->slots[i];
        table->count++;
    }
    free(table->slots);
    table->slots = slots;
    table->capacity = capacity;
}

void **i4_asm_table_slot(struct assembler *as, struct table *table, uint64_t hash,
                         bool (*matches)(const void *entry, const void *key), const void *key)
{
    if (table->count * 2 >= table->capacity)
        grow_table(as, table);
    for (size_t at = hash & (table->capacity - 1);; at = (at + 1) & (table->capacity - 1)) {
        struct table_slot *slot = &table->slots[at];
        if (!slot->entry) {
            table->count += slot->hash == 0;
            slot->hash = hash;
            return &slot->entry;
        }
        if (slot->hash == hash && (!matches || matches(slot->entry, key)))
            return &slot->entry;
    }
}

/* FNV-1a. */
uint64_t i4_asm_hash(const char *bytes, size_t length)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001B3U;
    return i4_random_mix(hash);
}

static bool has_key(const void *entry, const void *key)
{
    return strcmp(((const struct name *)entry)->key, key) == 0;
}

struct name *i4_asm_name(struct assembler *as, const char *text, size_t length)
{
    struct i4_text *key = &as->scratch;
    i4_text_truncate(key, 0);
    i4_utf8_add_key(key, text, length);
    if (key->failed)
        i4_asm_out_of_memory(as);
    void **slot = i4_asm_table_slot(as, &as->names, i4_asm_hash(key->bytes, key->length), has_key,
                                    key->bytes);
    if (!*slot) {
        struct name *name = i4_asm_alloc(as, sizeof *name);
        name->key = i4_asm_copy(as, key->bytes, key->length);
        name->spelling = i4_asm_copy(as, text, length);
        name->bit = -1;
        *slot = name;
    }
    return *slot;
}

static struct name *name_of(struct assembler *as, const char *text)
{
    return i4_asm_name(as, text, strlen(text));
}

static void add_ask_alias(struct assembler *as, const char *alias, enum i4_opcode opcode)
{
    struct name *name = name_of(as, alias);
    name->opcode = (uint8_t)opcode;
    name->is_ask_alias = true;
}

void i4_asm_add_builtins(struct assembler *as)
{
    static const char *const reserved[] = {"RGA",   "RGB",   "RGR",   "RGS", "RGX", "RGD", "ACAR0",
                                           "ACAR1", "ACAR2", "ACAR3", "mod", "div", "xor"};
    for (size_t code = 0; code < I4_OPCODES; code++)
        if (i4_opcodes[code].mnemonic)
            name_of(as, i4_opcodes[code].mnemonic)->opcode = (uint8_t)code;
    add_ask_alias(as, "ILE", I4_OP_IEQ);
    add_ask_alias(as, "JLE", I4_OP_JEQ);
    for (size_t i = 0; i4_directives[i].name; i++)
        name_of(as, i4_directives[i].name)->directive = (enum directive)(i + 1);
    for (size_t i = 0; i4_builtin_words[i].name; i++)
        name_of(as, i4_builtin_words[i].name)->builtin = (enum builtin)(i + 1);
    for (size_t i = 0; i < I4_COUNT(reserved); i++)
        name_of(as, reserved[i])->is_reserved = true;
    for (size_t i = 0; i < I4_BITS; i++)
        name_of(as, i4_bit_names[i])->bit = (int8_t)i;
}

const char *i4_asm_directive_syntax(enum directive directive)
{
    return i4_directives[directive - 1].syntax;
}

const char *i4_asm_nearest(const struct assembler *as, const char *typed,
                           bool (*wanted)(const struct name *name))
{
    /* A search for each of a thousand errors, or among a million names, would take long. */
    enum { MAX_SEARCHED = 1 << 16, MAX_HELPED = 50, MAX_TYPED = 64 };
    if (strlen(typed) > MAX_TYPED)
        return NULL;
    struct i4_suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < as->names.capacity && i < MAX_SEARCHED && as->errors < MAX_HELPED; i++) {
        const struct name *name = as->names.slots[i].entry;
        if (name && wanted(name))
            i4_suggestion_consider(&suggestion, name->spelling);
    }
    return suggestion.best;
}
