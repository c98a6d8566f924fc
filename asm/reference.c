#include "asm/reference.h"

#include <string.h>

#include "base/array.h"
#include "base/ascii.h"

const struct i4_language_word i4_directives[] = {
#define DIRECTIVE(name, syntax, meaning) {#name, syntax, meaning},
#include "asm/directives.def"
    {0},
};

const struct i4_language_word i4_builtin_words[] = {
#define BUILTIN(id, name, syntax, meaning) {#name, syntax, meaning},
#include "asm/builtins.def"
    {0},
};

const struct i4_language_word i4_register_words[] = {
    {"RGA", "$A", "each PE's accumulator"},
    {"RGB", "$B", "a second register in each PE; it changes in disabled PEs too"},
    {"RGR", "$R", "the routing register, where a route arrives; it changes in disabled PEs too"},
    {"RGS", "$S", "a spare register in each PE; #X, GET and SEND use it as an index"},
    {"RGX", "$X", "each PE's 16-bit index register, which *X adds to the address"},
    {"$PE", "$PE", "each PE's number, as an integer"},
    {"ACAR", "$Cn", "one of the control unit's four registers, ACAR0 to ACAR3"},
    {"$I", "$In", "the index field of ACARn alone"},
    {"$D", "$Dn", "one of the 64 words of the control unit's buffer"},
    {0},
};

const char *i4_opcode_group(enum i4_opcode opcode)
{
    static const struct {
        const char *title;
        unsigned opcode;
    } rows[] = {
#define I4_GROUP(title) {title, 0},
#define I4_INSTRUCTION(mnemonic, code, ...) {NULL, code},
#include "isa/isa.def"
    };
    const char *title = NULL;
    for (size_t i = 0; i < I4_COUNT(rows) && rows[i].opcode != opcode; i++)
        title = rows[i].title ? rows[i].title : title;
    return title;
}

void i4_opcode_add_syntax(enum i4_opcode opcode, struct i4_text *out)
{
    const struct i4_form *form = i4_opcodes[opcode].form;
    i4_text_printf(out, "%s%s%s%s", i4_opcodes[opcode].mnemonic,
                   form->unit == I4_UNIT_ACAR ? "(n)" : "", *form->syntax ? " " : "", form->syntax);
}

/* The next line of the opening comment that lists a macro, or NULL. */
static const char *next_entry(const char *from)
{
    static const char indent[] = "\n;       ";
    const char *end = strstr(from, "\n\n");
    for (const char *at = strstr(from, indent); at && at < end; at = strstr(at + 1, indent))
        if (at[strlen(indent)] != ' ')
            return at + strlen(indent);
    return NULL;
}

const struct i4_builtin *i4_standard_file_next(const struct i4_builtin *file)
{
    for (file = file ? file + 1 : i4_builtins; file->path; file++)
        if (strncmp(file->path, "lib/", strlen("lib/")) == 0)
            return file;
    return NULL;
}

bool i4_standard_macro_next(struct i4_standard_macro *macro)
{
    macro->source = macro->source ? macro->source : i4_standard_file_next(NULL);
    for (const char *from = macro->syntax; macro->source;
         macro->source = i4_standard_file_next(macro->source), from = NULL) {
        const char *entry = next_entry(from ? from : macro->source->text);
        if (!entry)
            continue;
        const char *gap = strstr(entry, "  ");
        macro->file = i4_standard_file_name(macro->source);
        macro->syntax = entry;
        macro->name_length = (int)strcspn(entry, " ");
        macro->syntax_length = (int)(gap - entry);
        macro->meaning = gap + strspn(gap, " ");
        macro->meaning_length = (int)strcspn(macro->meaning, "\n");
        return true;
    }
    return false;
}

bool i4_standard_macro_find(const char *name, struct i4_standard_macro *macro)
{
    for (*macro = (struct i4_standard_macro){0}; i4_standard_macro_next(macro);)
        if (i4_strncasecmp(name, macro->syntax, (size_t)macro->name_length) == 0 &&
            !name[macro->name_length])
            return true;
    return false;
}
