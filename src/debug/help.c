/* `help` and completion, both from the tables of commands, instructions and directives. */
#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/suggest.h"
#include "debug/commands.h"

enum { ALIAS_WIDTH = 4, USAGE_WIDTH = 29, WORD_SIZE = 64 };

static const struct directive {
    const char *name;
    const char *syntax;
    const char *meaning;
} directives[] = {
#define DIRECTIVE(name, syntax, meaning) {#name, syntax, meaning},
#include "asm/directives.def"
};

static void list_commands(struct i4_text *out)
{
    for (const struct i4_console_command *command = i4_console_commands; command->name; command++) {
        char usage[WORD_SIZE];
        snprintf(usage, sizeof usage, "%s %s", command->name, command->arguments);
        i4_text_add_padded(out, command->aliases[0] ? command->aliases[0] : "", ALIAS_WIDTH);
        i4_text_add_padded(out, usage, USAGE_WIDTH);
        i4_text_printf(out, " %s\n", command->summary);
    }
    i4_text_add(out, "An empty line repeats a move. 'help break' or 'help RTL' says more.\n");
}

static void explain_command(struct i4_text *out, const struct i4_console_command *command)
{
    i4_text_printf(out, "%s%s%s\n%c%s.\n%s", command->name, *command->arguments ? " " : "",
                   command->arguments, i4_to_upper((unsigned char)*command->summary),
                   command->summary + 1, command->details ? command->details : "");
    for (size_t i = 0; i < I4_COUNT(command->aliases) && command->aliases[i]; i++)
        i4_text_printf(out, "%s%s", i ? ", " : "Also written: ", command->aliases[i]);
    i4_text_add(out, command->aliases[0] ? "\n" : "");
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
        [I4_SLOT_COUNT] = "k: a count, written 5, 5(n), $In or $Cn",
        [I4_SLOT_CU_WORD] = "w: $Cn, $In, $Dn, $D0(n) or a literal",
        [I4_SLOT_CONDITION] = "b: a mode bit (E E1 F F1 G H I J), -b, b.AND.b or b.OR.b",
    };
    if (form->unit == I4_UNIT_REGISTER)
        i4_text_add(out, "  r: $A, $B, $R (the default), $S or $X; the result lands in RGR\n");
    for (size_t i = 0; i < I4_COUNT(form->slots); i++)
        if (notes[form->slots[i]] && (i == 0 || form->slots[i] != form->slots[0]))
            i4_text_printf(out, "  %s\n", notes[form->slots[i]]);
}

static void explain_instruction(struct i4_text *out, const struct i4_opcode_info *info,
                                const struct i4_config *config)
{
    const struct i4_form *form = info->form;
    i4_text_printf(out, "%s%s%s%s\n%c%s.\n", info->mnemonic,
                   form->unit == I4_UNIT_ACAR ? "(n)" : "", *form->syntax ? " " : "", form->syntax,
                   i4_to_upper((unsigned char)*info->meaning), info->meaning + 1);
    explain_operands(out, form);
    explain_cost(out, info, config);
    if (info->ours)
        i4_text_add(out, "It is our addition to the ILLIAC IV's instructions.\n");
}

static const struct directive *find_directive(const char *name)
{
    for (size_t i = 0; i < I4_COUNT(directives); i++)
        if (i4_strcasecmp(directives[i].name, name) == 0)
            return &directives[i];
    return NULL;
}

/* A meaning such as "the same with integers" leans on the row before it. */
static void explain_directive(struct i4_text *out, const struct directive *directive)
{
    const struct directive *first = directive;
    while (first > directives && strncmp(first->meaning, "the same", strlen("the same")) == 0)
        first--;
    for (; first <= directive; first++)
        i4_text_printf(out, "%s\n%c%s.\n", first->syntax,
                       i4_to_upper((unsigned char)*first->meaning), first->meaning + 1);
    i4_text_add(out, "It is a directive to the assembler, and takes no step.\n");
}

static bool refuse_topic(const struct i4_call *call)
{
    struct i4_suggestion suggestion = {.typed = call->words};
    for (const struct i4_console_command *command = i4_console_commands; command->name; command++)
        i4_suggestion_consider(&suggestion, command->name);
    for (size_t code = 0; code < I4_OPCODES; code++)
        if (i4_opcodes[code].mnemonic)
            i4_suggestion_consider(&suggestion, i4_opcodes[code].mnemonic);
    for (size_t i = 0; i < I4_COUNT(directives); i++)
        i4_suggestion_consider(&suggestion, directives[i].name);
    if (suggestion.best)
        return i4_fail(call->error, "unknown command or mnemonic '%s'; did you mean %s?",
                       call->words, suggestion.best);
    return i4_fail(call->error, "unknown command or mnemonic '%s'", call->words);
}

bool i4_command_help(const struct i4_call *call)
{
    struct i4_text *out = &call->reply->text;
    call->reply->kind = I4_REPLY_TEXT;
    if (!*call->words) {
        list_commands(out);
        return true;
    }
    const int opcode = i4_opcode_find(call->words);
    const struct i4_console_command *command = i4_command_find(call->words, call->error);
    const struct directive *directive = find_directive(call->words);
    if (command && ((opcode < 0 && !directive) || strcmp(command->name, call->words) == 0))
        explain_command(out, command);
    else if (opcode >= 0)
        explain_instruction(out, &i4_opcodes[opcode], &call->machine->config);
    else if (directive)
        explain_directive(out, directive);
    else
        return refuse_topic(call);
    return true;
}

struct completion {
    const char *begun;
    struct i4_text *words;
};

static void offer(const struct completion *completion, const char *word)
{
    if (word && i4_strncasecmp(word, completion->begun, strlen(completion->begun)) == 0)
        i4_text_printf(completion->words, "%s\n", word);
}

static void offer_names(const struct completion *completion, const struct i4_program *program,
                        bool labels)
{
    static const char *const others[] = {"RGD", "ACAR0", "ACAR1", "ACAR2", "ACAR3",
                                         "$I0", "$I1",   "$I2",   "$I3",   "mask"};
    for (uint32_t i = 0; i < program->symbol_count; i++)
        if ((program->symbols[i].space == I4_SPACE_CODE) == labels)
            offer(completion, program->symbols[i].name);
    for (size_t r = 0; r < I4_REGISTERS && !labels; r++)
        offer(completion, i4_register_names[r]);
    for (size_t i = 0; i < I4_COUNT(others) && !labels; i++)
        offer(completion, others[i]);
}

static void offer_commands(const struct completion *completion)
{
    for (const struct i4_console_command *command = i4_console_commands; command->name; command++)
        offer(completion, command->name);
}

static void offer_topic(const struct completion *completion, const struct i4_program *program,
                        enum i4_topic topic)
{
    if (topic == I4_TOPIC_PLACE || topic == I4_TOPIC_LABEL)
        offer_names(completion, program, topic == I4_TOPIC_LABEL);
    for (size_t i = 0; topic == I4_TOPIC_INFO && i4_info_subjects[i].name; i++)
        offer(completion, i4_info_subjects[i].name);
    if (topic == I4_TOPIC_HELP)
        offer_commands(completion);
    for (size_t code = 0; topic == I4_TOPIC_HELP && code < I4_OPCODES; code++)
        offer(completion, i4_opcodes[code].mnemonic);
    for (size_t i = 0; topic == I4_TOPIC_HELP && i < I4_COUNT(directives); i++)
        offer(completion, directives[i].name);
}

size_t i4_console_complete(const struct i4_console *console, const char *line,
                           struct i4_text *words)
{
    const char *first = line + strspn(line, " ");
    const char *space = strrchr(first, ' ');
    const struct completion completion = {space ? space + 1 : first, words};
    char name[WORD_SIZE];
    struct i4_error error;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(first, " "), first);
    const struct i4_console_command *command = i4_command_find(name, &error);
    if (!space)
        offer_commands(&completion);
    else if (command)
        offer_topic(&completion, console->debugger->machine->program,
                    strstr(first, " if ") ? I4_TOPIC_PLACE : command->topic);
    return (size_t)(completion.begun - line);
}
