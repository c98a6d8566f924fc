/* Help for one word of the language. */
#include <inttypes.h>

#include "asm/reference.h"
#include "base/array.h"
#include "base/ascii.h"

/* A meaning such as "the same with integers" needs the one above it. */
static bool refers_back(const char *meaning)
{
    return strncmp(meaning, "the same ", strlen("the same ")) == 0 && !strstr(meaning, " as ");
}

static void add_sentence(struct i4_text *out, const char *meaning, int length)
{
    i4_text_printf(out, "\n%c%.*s.\n", i4_to_upper((unsigned char)*meaning), length - 1,
                   meaning + 1);
}

static void explain_cost(struct i4_text *out, const struct i4_opcode_info *info,
                         const struct i4_config *config)
{
    if (!i4_class_is_array(info->cost)) {
        i4_text_printf(out, "Runs in the control unit%s.\n",
                       info->cost == I4_CLASS_WAIT ? ", once the array has caught up" : "");
        return;
    }
    const uint32_t clocks = config->costs[info->cost];
    i4_text_printf(out, "Runs in the array; cost class %s, here %" PRIu32 " clock%s%s.\n",
                   i4_class_name(info->cost), clocks, i4_plural(clocks),
                   info->cost == I4_CLASS_HOP   ? " a route step"
                   : info->cost == I4_CLASS_MEM ? " a bank cycle"
                                                : "");
}

static void explain_operands(struct i4_text *out, const struct i4_form *form)
{
    static const char *const notes[I4_SLOT_LABEL + 1] = {
        [I4_SLOT_WORD] = "x: a row (X+1, X(n), *X, #X), a register ($A), $PE, $Cn, $In, $Dn or =5",
        [I4_SLOT_MEMORY] = "m: a row, written X+1, [5], X(n), *X or #X",
        [I4_SLOT_ROW] = "X: a row, written X+1, [5] or X(n)",
        [I4_SLOT_REGISTER] = "r: $A, $B, $R, $S or $X",
        [I4_SLOT_COUNT] = "k: a count, written 5, 5(n), $In or $Cn",
        [I4_SLOT_CU_WORD] = "w: $Cn, $In, $Dn, $D0(n) or a literal",
        [I4_SLOT_CONDITION] = "b: a mode bit (E E1 F F1 G H I J), -b, b.AND.b or b.OR.b",
    };
    if (form->unit == I4_UNIT_ACAR)
        i4_text_add(out, "  (n): the ACAR, 0 to 3, whose word, index or limit is meant\n");
    if (form->unit == I4_UNIT_REGISTER)
        i4_text_add(out, "  r: $A, $B, $R (the default), $S or $X; the result lands in RGR\n");
    for (size_t i = 0; i < I4_COUNT(form->slots); i++) {
        const enum i4_slot slot = form->slots[i] == I4_SLOT_INDEX    ? I4_SLOT_COUNT
                                  : form->slots[i] == I4_SLOT_OUTPUT ? I4_SLOT_WORD
                                                                     : form->slots[i];
        if (notes[slot] && (i == 0 || form->slots[i] != form->slots[0]))
            i4_text_printf(out, "  %s\n", notes[slot]);
    }
}

static void explain_instruction(enum i4_opcode opcode, const struct i4_config *config,
                                struct i4_text *out)
{
    const struct i4_opcode_info *info = &i4_opcodes[opcode];
    for (unsigned code = opcode - refers_back(info->meaning); code <= opcode; code++) {
        i4_opcode_add_syntax(code, out);
        add_sentence(out, i4_opcodes[code].meaning, (int)strlen(i4_opcodes[code].meaning));
    }
    explain_operands(out, info->form);
    explain_cost(out, info, config);
    if (info->ours)
        i4_text_add(out, "It is our addition to the ILLIAC IV's instructions.\n");
}

static const struct i4_language_word *find(const struct i4_language_word *word, const char *name)
{
    while (word->name && i4_strcasecmp(word->name, name) != 0 &&
           i4_strcasecmp(word->syntax, name) != 0)
        word++;
    return word->name ? word : NULL;
}

static void explain_entry(const struct i4_language_word *word, const char *kind,
                          struct i4_text *out)
{
    if (!word)
        return;
    for (const struct i4_language_word *at = word - refers_back(word->meaning); at <= word; at++) {
        i4_text_add(out, at->syntax);
        add_sentence(out, at->meaning, (int)strlen(at->meaning));
    }
    i4_text_add(out, kind);
}

bool i4_explain_word(const char *name, const struct i4_config *config, struct i4_text *out)
{
    const size_t start = out->length;
    const int opcode = i4_opcode_find(name);
    struct i4_standard_macro macro;
    if (opcode >= 0)
        explain_instruction((enum i4_opcode)opcode, config, out);
    explain_entry(find(i4_directives, name),
                  "It is a directive to the assembler, and takes no step.\n", out);
    explain_entry(find(i4_builtin_words, name), "The assembler evaluates it in expressions.\n",
                  out);
    explain_entry(find(i4_register_words, name), "", out);
    if (i4_standard_macro_find(name, &macro)) {
        i4_text_printf(out, "%.*s", macro.syntax_length, macro.syntax);
        add_sentence(out, macro.meaning, macro.meaning_length);
        i4_text_printf(out,
                       "It is a standard macro: write INCLUDE \"%s\" above it.\n"
                       "'illiac examples lib/%s -o -' shows its details.\n",
                       macro.file, macro.file);
    }
    return out->length > start || out->failed;
}

void i4_suggest_word(struct i4_suggestion *suggestion)
{
    for (size_t code = 0; code < I4_OPCODES; code++)
        if (i4_opcodes[code].mnemonic)
            i4_suggestion_consider(suggestion, i4_opcodes[code].mnemonic);
    for (const struct i4_language_word *word = i4_directives; word->name; word++)
        i4_suggestion_consider(suggestion, word->name);
}
