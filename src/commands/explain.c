/* illiac explain */
#include "asm/reference.h"
#include "commands/request.h"
#include "config/config.h"

enum { SYNTAX_WIDTH = 36 };

/* Takes over the three values. */
static json_t *entry_of(struct i4_request *request, json_t *name, json_t *syntax, json_t *meaning,
                        const struct i4_config *config)
{
    struct i4_text help = {0};
    if (name)
        i4_explain_word(json_string_value(name), config, &help);
    json_t *entry = json_pack("{so so so so}", "name", name, "syntax", syntax, "meaning", meaning,
                              "help", json_string(i4_text_string(&help)));
    request->out.failed |= help.failed;
    i4_text_free(&help);
    return entry;
}

static json_t *instructions(struct i4_request *request, const struct i4_config *config)
{
    json_t *list = json_array();
    for (unsigned code = 0; code < I4_OPCODES; code++) {
        const struct i4_opcode_info *info = &i4_opcodes[code];
        struct i4_text syntax = {0};
        if (!info->mnemonic)
            continue;
        i4_opcode_add_syntax(code, &syntax);
        json_t *entry =
            entry_of(request, json_string(info->mnemonic), json_string(i4_text_string(&syntax)),
                     json_string(info->meaning), config);
        json_object_update_new(entry, json_pack("{ss ss sb sb si}", "group", i4_opcode_group(code),
                                                "class", i4_class_name(info->cost), "array",
                                                i4_class_is_array(info->cost), "ours", info->ours,
                                                "code", (int)code));
        json_array_append_new(list, entry);
        request->out.failed |= syntax.failed;
        i4_text_free(&syntax);
    }
    return list;
}

static json_t *words(struct i4_request *request, const struct i4_language_word *word,
                     const struct i4_config *config)
{
    json_t *list = json_array();
    for (; word->name; word++)
        json_array_append_new(list,
                              entry_of(request, json_string(word->name), json_string(word->syntax),
                                       json_string(word->meaning), config));
    return list;
}

static json_t *macros(struct i4_request *request, const struct i4_config *config)
{
    json_t *list = json_array();
    for (struct i4_standard_macro macro = {0}; i4_standard_macro_next(&macro);) {
        json_t *entry = entry_of(request, json_stringn(macro.syntax, (size_t)macro.name_length),
                                 json_stringn(macro.syntax, (size_t)macro.syntax_length),
                                 json_stringn(macro.meaning, (size_t)macro.meaning_length), config);
        json_object_set_new(entry, "file", json_string(macro.file));
        json_array_append_new(list, entry);
    }
    return list;
}

static enum i4_exit explain_word(struct i4_request *request, const char *word,
                                 const struct i4_config *config)
{
    struct i4_text help = {0};
    struct i4_suggestion suggestion = {.typed = word};
    const bool is_known = i4_explain_word(word, config, &help);
    i4_answer_set(request, "help", is_known ? i4_json_text(i4_text_string(&help)) : json_null());
    request->out.failed |= help.failed;
    i4_text_free(&help);
    if (is_known)
        return I4_EXIT_OK;
    i4_suggest_word(&suggestion);
    return suggestion.best
               ? i4_refuse(request, "unknown word '%s'; did you mean %s?", word, suggestion.best)
               : i4_refuse(request, "unknown word '%s'; 'illiac explain' lists them", word);
}

static enum i4_exit run(struct i4_request *request)
{
    struct i4_config config;
    struct i4_error error;
    if (!i4_config_size(&(struct i4_layers){0}, &config, &error))
        return i4_request_fail(request, &error);
    if (request->argument_count > 0)
        return explain_word(request, request->arguments[0], &config);
    i4_answer_set(request, "instructions", instructions(request, &config));
    i4_answer_set(request, "directives", words(request, i4_directives, &config));
    i4_answer_set(request, "builtins", words(request, i4_builtin_words, &config));
    i4_answer_set(request, "registers", words(request, i4_register_words, &config));
    i4_answer_set(request, "macros", macros(request, &config));
    return I4_EXIT_OK;
}

/* Instructions have headings of their own. */
static void render_list(struct i4_request *request, const json_t *list, const char *title)
{
    const char *heading = "";
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        const char *own = title ? title : i4_json_string_of(entry, "group");
        if (strcmp(own, heading) != 0)
            i4_print_styled(request, I4_STYLE_BOLD, "%s%s\n", i || title ? "\n" : "", own);
        heading = own;
        i4_print(request, "  ");
        i4_style(request, I4_STYLE_ACCENT);
        i4_text_add_padded(&request->out, i4_json_string_of(entry, "syntax"), SYNTAX_WIDTH);
        i4_style(request, I4_STYLE_PLAIN);
        i4_print(request, " %s\n", i4_json_string_of(entry, "meaning"));
    }
}

static void render(struct i4_request *request, const json_t *answer)
{
    i4_print(request, "%s", i4_json_string_of(answer, "help"));
    render_list(request, json_object_get(answer, "instructions"), NULL);
    render_list(request, json_object_get(answer, "directives"), "Directives");
    render_list(request, json_object_get(answer, "builtins"), "Constants and functions");
    render_list(request, json_object_get(answer, "registers"), "Registers");
    render_list(request, json_object_get(answer, "macros"), "Standard macros");
}

const struct i4_command i4_explain_command = {
    .name = "explain",
    .arguments = "[WORD]",
    .summary = "explain an instruction, a directive or a standard macro, or list them all",
    .details = "'illiac help WORD' does the same. Clocks are those of the default machine.",
    .example = "illiac explain RTL",
    .max_arguments = 1,
    .run = run,
    .render = render,
};
