/* The words of the language with their meanings, for help, the manual and editors. */
#ifndef I4_ASM_REFERENCE_H
#define I4_ASM_REFERENCE_H

#include "base/builtin.h"
#include "base/suggest.h"
#include "isa/program.h"

struct i4_language_word {
    const char *name;
    const char *syntax;
    const char *meaning;
};

/* Each ends with a NULL name. The first two are in the order of their .def files. */
extern const struct i4_language_word i4_directives[];
extern const struct i4_language_word i4_builtin_words[];
extern const struct i4_language_word i4_register_words[];

/* The heading above an instruction in isa.def. */
const char *i4_opcode_group(enum i4_opcode opcode);

/* Adds the way to write an instruction, such as "RTL [r,] k". */
void i4_opcode_add_syntax(enum i4_opcode opcode, struct i4_text *out);

/* The file of standard macros after `file`, or after NULL the first; NULL after the last. */
const struct i4_builtin *i4_standard_file_next(const struct i4_builtin *file);

/* As INCLUDE names it. */
static inline const char *i4_standard_file_name(const struct i4_builtin *file)
{
    return file->path + strlen("lib/");
}

/* A standard macro, as the opening comment of its file lists it:
 *
 *     ;       REDUCE op     combine the RGA of all PEs
 *
 * Two spaces or more end the syntax. The texts point into the file, and have no NUL. */
struct i4_standard_macro {
    const char *file; /* as INCLUDE names it */
    const char *syntax;
    int name_length; /* the name begins the syntax */
    int syntax_length;
    const char *meaning;
    int meaning_length;
    const struct i4_builtin *source;
};

/* Moves to the next one, or from a zeroed one to the first. False after the last. */
bool i4_standard_macro_next(struct i4_standard_macro *macro);

/* In any case. */
bool i4_standard_macro_find(const char *name, struct i4_standard_macro *macro);

/* ---- explain.c ---- */

/* Adds a few lines about a word of any of these kinds, in any case. False if there is no such word.
 * Clocks are those of *config. */
bool i4_explain_word(const char *name, const struct i4_config *config, struct i4_text *out);

/* Considers every instruction and directive. */
void i4_suggest_word(struct i4_suggestion *suggestion);

#endif
