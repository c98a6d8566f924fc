/* The instruction reference, and the syntax files of editors. */
#include "asm/reference.h"
#include "manual/manual.h"

static void add_table(struct i4_text *out, const char *title, const char *heading,
                      const struct i4_language_word *word)
{
    i4_text_printf(out, "\n## %s\n\n| %s |\n|---|---|\n", title, heading);
    for (; word->name; word++)
        i4_text_printf(out, "| `%s` | %s |\n", word->syntax, word->meaning);
}

void manual_instructions_page(struct i4_text *out)
{
    i4_text_add(
        out,
        "# Instructions and directives\n\n"
        "<!-- Written from the .def files: ninja -C build update-docs -->\n\n"
        "[The language](language.md) explains the operands `x`, `m`, `r`, `k`, `w` and `b`, and\n"
        "[the machine](machine.md) the masks, faults and cost classes. The class `wait` costs "
        "`cu`, once\n"
        "the array has caught up. The code is the one stored in images.\n\n"
        "† marks our own additions. Course texts vouch for only LDA, ADRN and STA. The rest are\n"
        "those of ASK, the original assembler, from memory and **unchecked against Burroughs'\n"
        "manual**.\n");
    const char *group = NULL;
    for (unsigned code = 0; code < I4_OPCODES; code++) {
        const struct i4_opcode_info *info = &i4_opcodes[code];
        if (!info->mnemonic)
            continue;
        if (i4_opcode_group(code) != group)
            i4_text_printf(
                out, "\n## %s\n\n| Instruction | Effect | Class | Code |\n|---|---|---|---|\n",
                group = i4_opcode_group(code));
        i4_text_add(out, "| `");
        i4_opcode_add_syntax(code, out);
        i4_text_printf(out, "`%s | %s | %s | %02x |\n", info->ours ? " †" : "", info->meaning,
                       i4_class_name(info->cost), code);
    }
    add_table(out, "Directives", "Directive | Effect", i4_directives);
    add_table(out, "Constants and functions", "Name | Value", i4_builtin_words);
}

static void add_mnemonics(struct i4_text *out, bool of_array, const char *separator)
{
    const char *before = "";
    for (size_t code = 0; code < I4_OPCODES; code++) {
        if (i4_opcodes[code].mnemonic && i4_class_is_array(i4_opcodes[code].cost) == of_array) {
            i4_text_printf(out, "%s%s", before, i4_opcodes[code].mnemonic);
            before = separator;
        }
    }
}

static void add_names(struct i4_text *out, const struct i4_language_word *words,
                      const char *separator)
{
    for (size_t i = 0; words[i].name; i++)
        i4_text_printf(out, "%s%s", i ? separator : "", words[i].name);
}

static void add_macros(struct i4_text *out, const char *separator)
{
    const char *before = "";
    for (struct i4_standard_macro macro = {0}; i4_standard_macro_next(&macro); before = separator)
        i4_text_printf(out, "%s%.*s", before, macro.name_length, macro.syntax);
}

void manual_vim(struct i4_text *out)
{
    i4_text_add(out, "\" Vim syntax for illiac's assembly language\n"
                     "if exists('b:current_syntax')\n  finish\nendif\n"
                     "syntax case ignore\nsyntax keyword illiacArray ");
    add_mnemonics(out, true, " ");
    i4_text_add(out, "\nsyntax keyword illiacControl ");
    add_mnemonics(out, false, " ");
    i4_text_add(out, "\nsyntax keyword illiacBuiltin ");
    add_names(out, i4_builtin_words, " ");
    i4_text_add(out, "\nsyntax keyword illiacMacro ");
    add_macros(out, " ");
    i4_text_add(out, "\nsyntax keyword illiacDirective ");
    add_names(out, i4_directives, " ");
    i4_text_add(out,
                "\nsyntax match illiacRegister /\\$\\w\\+\\|\\<RG[ABRSX]\\>\\|\\<ACAR[0-3]\\>/\n"
                "syntax match illiacNumber /\\<\\d[0-9a-z.]*/\n"
                "syntax match illiacLabel /^\\s*@\\=\\k\\+\\s*:/\n"
                "syntax region illiacString start=/\"/ skip=/\\\\./ end=/\"/ oneline\n"
                "if expand('%:e') ==? 'ask'\n"
                "  syntax match illiacComment /%.*/\n"
                "else\n"
                "  syntax match illiacComment /[;；].*\\|^\\s*\\(%\\|#\\|\\/\\/\\).*/\n"
                "endif\n"
                "highlight default link illiacArray Statement\n"
                "highlight default link illiacControl Type\n"
                "highlight default link illiacDirective PreProc\n"
                "highlight default link illiacBuiltin Constant\n"
                "highlight default link illiacMacro Macro\n"
                "highlight default link illiacRegister Identifier\n"
                "highlight default link illiacNumber Number\n"
                "highlight default link illiacLabel Function\n"
                "highlight default link illiacString String\n"
                "highlight default link illiacComment Comment\n"
                "let b:current_syntax = 'illiac'\n");
}

static void add_pattern(json_t *patterns, const char *name, const char *match)
{
    json_array_append_new(patterns, json_pack("{ss+ ss}", "name", name, ".illiac", "match", match));
}

/* Empties the list of words, once it has made a pattern of them. */
static void add_words(json_t *patterns, const char *name, struct i4_text *words)
{
    json_array_append_new(patterns, json_pack("{ss+ ss++}", "name", name, ".illiac", "match",
                                              "(?i)\\b(", i4_text_string(words), ")\\b"));
    i4_text_truncate(words, 0);
}

void manual_vscode(struct i4_text *out)
{
    json_t *patterns = json_array();
    struct i4_text words = {0};
    add_pattern(patterns, "string.quoted.double", "\"([^\"\\\\]|\\\\.)*\"");
    add_pattern(patterns, "comment.line", "[;；].*|^\\s*(%|#|//).*");
    add_pattern(patterns, "entity.name.function", "^\\s*@?\\w+\\s*:");
    add_pattern(patterns, "variable.language", "(?i)\\$\\w+|\\b(RG[ABRSX]|ACAR[0-3])\\b");
    add_pattern(patterns, "constant.numeric", "\\b\\d[\\w.]*");
    add_mnemonics(&words, true, "|");
    add_words(patterns, "keyword.other", &words);
    add_mnemonics(&words, false, "|");
    add_words(patterns, "keyword.control", &words);
    add_names(&words, i4_directives, "|");
    add_words(patterns, "storage.type", &words);
    add_names(&words, i4_builtin_words, "|");
    add_words(patterns, "support.constant", &words);
    add_macros(&words, "|");
    add_words(patterns, "support.function", &words);
    json_t *grammar = json_pack("{ss ss so}", "name", "illiac", "scopeName", "source.illiac",
                                "patterns", patterns);
    i4_json_format(grammar, out);
    i4_text_add(out, "\n");
    out->failed |= words.failed;
    json_decref(grammar);
    i4_text_free(&words);
}
