/* What a student probably meant by a word that the assembler does not know. */

#include "asm/context.h"
#include "asm/reference.h"
#include "base/ascii.h"
#include "base/suggest.h"

/* Mnemonics of other machines, each between spaces, and ours for the same job. */
static const char *const foreign[][2] = {
    {" mov move ", "LDA or STA"},
    {" load ld lw li ", "LDA"},
    {" store st sw ", "STA"},
    {" addf fadd ", "ADRN"},
    {" subf fsub ", "SBRN"},
    {" mulf fmul ", "MLRN"},
    {" divf fdiv ", "DVRN"},
    {" fabs absf ", "SAP"},
    {" fneg negf fchs ", "CHSA"},
    {" fsqrt ", "SQRT"},
    {" fmax ", "MAX"},
    {" fmin ", "MIN"},
    {" neg ", "CHSA or INEG"},
    {" abs ", "SAP or IABS"},
    {" xor ", "EOR"},
    {" not ", "COMPA"},
    {" shl sll ", "SHAL"},
    {" shr srl ", "SHAR"},
    {" inc dec ", "ADD, or ALIT for an ACAR"},
    {" cmp fcmp ", "IAG or IAL"},
    {" jmp goto br bra ", "JUMP"},
    {" jsr bl ", "CALL"},
    {" rts return ", "RET"},
    {" hlt stop exit ", "HALT"},
    {" jz bz beqz ", "ZERT (a branch on an ACAR) or NONE (on the PEs)"},
    {" jnz bnz bnez ", "ZERF (a branch on an ACAR) or ANY (on the PEs)"},
    {" beq je ", "WEQLT (a branch on an ACAR) or ANY (on the PEs)"},
    {" bne jne ", "WEQLF (a branch on an ACAR) or NONE (on the PEs)"},
    {" blt jl jlt ", "WLEST (a branch on an ACAR) or ANY (on the PEs)"},
    {" bge jge ", "WLESF (a branch on an ACAR) or NONE (on the PEs)"},
    {" bgt jg jgt ", "WGRTT (a branch on an ACAR) or ANY (on the PEs)"},
    {" ble ", "WGRTF (a branch on an ACAR) or NONE (on the PEs)"},
    {" djnz dbra ", "TXLTM"},
};

static bool is_statement(const struct name *name)
{
    return (name->opcode && !name->is_ask_alias) || name->directive || name->macro;
}

static const char *nearest_statement(struct assembler *as, const struct name *name)
{
    const char *spaced = i4_asm_format(as, " %.8s ", name->key);
    for (size_t i = 0; i < I4_COUNT(foreign); i++)
        if (strstr(foreign[i][0], spaced))
            return foreign[i][1];
    return i4_asm_nearest(as, name->spelling, is_statement);
}

const char *i4_asm_standard_file_like(const char *name)
{
    for (const struct i4_builtin *file = NULL; (file = i4_standard_file_next(file));) {
        const char *standard = i4_standard_file_name(file);
        struct i4_suggestion suggestion = {.typed = name};
        const size_t stem = strcspn(standard, ".");
        i4_suggestion_consider(&suggestion, standard);
        if (suggestion.best ||
            (strcspn(name, ".") == stem && !i4_strncasecmp(name, standard, stem)))
            return standard;
    }
    return NULL;
}

const struct name *i4_asm_second_word(const struct statement *statement)
{
    if (statement->extras->syntax_error)
        return statement->extras->syntax_error->second_word;
    return statement->operand_count ? expression_name(statement->operands) : NULL;
}

static bool looks_like_assignment(const struct statement *statement)
{
    const char *rest = statement->text + statement->mnemonic.span.end;
    return strncmp(rest + strspn(rest, " \t"), "= ", 2) == 0;
}

void i4_asm_report_unknown(struct assembler *as, const struct item *item)
{
    const struct statement *statement = item->statement;
    const struct site site = mnemonic_site(item);
    if (i4_asm_was_reported(as, site))
        return;
    const struct item *home = item;
    const struct name *name = i4_asm_substitute(statement->mnemonic.name, &home);
    const struct name *second = i4_asm_second_word(statement);
    const char *nearest = nearest_statement(as, name);
    struct i4_standard_macro standard;
    const char *word =
        name == statement->mnemonic.name ? i4_asm_format(as, "%.*s", QUOTE(site)) : name->spelling;
    if (name->macro) {
        i4_asm_error(as, site, "the macro %s is used before it is defined", word);
        i4_asm_note(as, mnemonic_site(&name->macro->definition), "it is defined here");
    } else if (i4_standard_macro_find(name->key, &standard)) {
        i4_asm_error(as, site, "%s is a standard macro; write INCLUDE \"%s\" above this line", word,
                     standard.file);
    } else if (looks_like_assignment(statement) || (second && second->directive == DIRECTIVE_EQU)) {
        i4_asm_error(as, site, "'%s' is not an instruction; for a constant, write: %s EQU value",
                     word, word);
    } else if (second && is_statement(second) && !second->symbol) {
        i4_asm_error(as, site, "'%s' is not an instruction; if it is a label, write '%s:'", word,
                     word);
    } else if (!statement->operand_count && !statement->extras->syntax_error &&
               (name->symbol || !nearest)) {
        i4_asm_error(as, site,
                     "'%s' is not an instruction; an operand goes on the same line as its "
                     "instruction, and a label ends in ':'",
                     word);
    } else if (nearest) {
        i4_asm_error(as, site, "unknown instruction '%s'; did you mean %s?", word, nearest);
    } else {
        i4_asm_error(as, site, "unknown instruction '%s'", word);
    }
}

static bool has_value(const struct name *name)
{
    return name->symbol || name->builtin;
}

static const char *hint_for_name(struct assembler *as, const struct item *item,
                                 const struct name *name)
{
    const struct name *mnemonic = item->statement->mnemonic.name;
    const struct i4_form *form = i4_opcodes[mnemonic->opcode].form;
    const char *nearest = i4_asm_nearest(as, name->spelling, has_value);
    if (name->bit >= 0 && mnemonic->directive == DIRECTIVE_IF)
        return "IF chooses lines to assemble; WHERE chooses PEs, and ANY branches on a mode bit";
    if (!as->is_expanded)
        return "REPEAT, IF and PES can only use a name that is defined above them";
    if (name->key[0] == '@')
        return "an @name is local to its macro, or to the lines under one ordinary label";
    if (nearest)
        return i4_asm_format(as, "did you mean %s?", nearest);
    if (form && (form->unit == I4_UNIT_REGISTER || form->slots[0] == I4_SLOT_REGISTER) &&
        !name->key[1] && strchr("abrsx", name->key[0]))
        return i4_asm_format(as, "the register is $%s", name->spelling);
    if (form && (form->slots[0] == I4_SLOT_LABEL || form->slots[1] == I4_SLOT_LABEL))
        return i4_asm_format(as, "a label is written '%s:' before its instruction", name->spelling);
    return "declare it with a label, BLK or EQU, or name it with --load, --dump or -D";
}

void i4_asm_report_undefined(struct assembler *as, struct site site, const struct name *name,
                             enum wanted wanted)
{
    if (name->lacks_colon || i4_asm_was_reported(as, site))
        return;
    if (wanted == WANT_CONDITION)
        i4_asm_error(as, site, "'%.*s' is not a mode bit; they are E E1 F F1 G H I J", QUOTE(site));
    else
        i4_asm_error(as, site, "'%.*s' is not defined; %s", QUOTE(site),
                     hint_for_name(as, site.item, name));
}

/* The form of an instruction often explains a syntax error better than the place where it broke. */
void i4_asm_report_syntax_error(struct assembler *as, const struct item *item)
{
    const struct statement *statement = item->statement;
    const struct name *mnemonic = statement->mnemonic.name;
    const struct i4_form *form =
        mnemonic && !mnemonic->macro ? i4_opcodes[mnemonic->opcode].form : NULL;
    const struct site site = {item, statement->extras->syntax_error->span};
    const char *rest = statement->text + statement->mnemonic.span.end;
    rest += strspn(rest, " \t");
    if (form && form->unit == I4_UNIT_ACAR && !statement->has_unit && *rest == '(' &&
        rest > statement->text + statement->mnemonic.span.end)
        i4_asm_error(as, mnemonic_site(item),
                     "no space may come between %.*s and the (n) that names its ACAR",
                     QUOTE(mnemonic_site(item)));
    else if (form && form->slots[0] == I4_SLOT_MASK && strspn(rest, "01Xx") > 0)
        i4_asm_error(as, site, "an address mask goes in quotes, as in MASK \"1X0\"");
    else if (form && form->slots[0] == I4_SLOT_CONDITION &&
             !strchr("%/#", statement->text[site.span.start]))
        i4_asm_error(as, site,
                     "a condition is one mode bit or two, such as I, -I, I.AND.J or I.OR.-J");
    else if (mnemonic && mnemonic->directive == DIRECTIVE_INCLUDE && *rest != '"')
        i4_asm_error(as, site, "a file's name goes in quotes, as in INCLUDE \"reduce.inc\"");
    else if (mnemonic && mnemonic->directive == DIRECTIVE_MACRO && !statement->label.name)
        i4_asm_error(as, mnemonic_site(item), "the name comes first; write: NAME MACRO a, b");
    else
        i4_asm_error(as, site, "%s", statement->extras->syntax_error->message);
}
