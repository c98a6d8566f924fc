/* Records statements for the grammar, and builds the messages for syntax errors. */
#include "asm/parse.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/unicode.h"

static struct site current_site(struct parser *parser, struct item *item)
{
    struct statement *statement = i4_asm_alloc(parser->as, sizeof *statement);
    *statement = (struct statement){.file = parser->file,
                                    .text = parser->line_text,
                                    .line = parser->line,
                                    .extras = &parser->as->no_extras};
    *item = (struct item){.statement = statement};
    return (struct site){item, parser->token};
}

void i4_parser_too_deep(struct parser *parser)
{
    struct item item;
    i4_asm_limit(parser->as, current_site(parser, &item),
                 "the expression is nested too deeply: the limit is %d brackets", MAX_BRACKETS);
}

void i4_parser_open_bracket(struct parser *parser)
{
    if (++parser->brackets > MAX_BRACKETS)
        i4_parser_too_deep(parser);
}

void i4_parser_syntax_error(struct parser *parser, struct span span, const char *format, ...)
{
    if (parser->syntax_error.message)
        return;
    va_list arguments;
    va_start(arguments, format);
    i4_text_truncate(&parser->as->scratch, 0);
    i4_text_vprintf(&parser->as->scratch, format, arguments);
    va_end(arguments);
    parser->syntax_error.message = i4_asm_copy_scratch(parser->as);
    parser->syntax_error.span = span;
}

void i4_parser_unexpected(struct parser *parser)
{
    const struct span token = parser->token;
    const struct span before = parser->previous_token;
    const char *text = parser->line_text + token.start;
    const int length = (int)(token.end - token.start);
    if (!parser->statement.mnemonic.name)
        i4_parser_syntax_error(
            parser, token,
            "a statement begins with a mnemonic or a label, not '%.*s'; an operand "
            "goes on the same line as its instruction%s",
            length, text, i4_is_digit(*text) || *text == '(' ? ", and lines are not numbered" : "");
    else if (parser->at_end && parser->previous_after_value)
        i4_parser_syntax_error(parser, (struct span){before.end, before.end},
                               "a closing bracket is missing");
    else if (parser->at_end)
        i4_parser_syntax_error(parser, before, "a value is missing after '%.*s'",
                               (int)(before.end - before.start), parser->line_text + before.start);
    else if (parser->previous_after_value && *text == '=')
        i4_parser_syntax_error(parser, token,
                               "unexpected '='; compare with ==, or put a comma before a literal");
    else if (parser->previous_after_value && *text == '[')
        i4_parser_syntax_error(
            parser, token,
            "unexpected '['; write X+1 for the next row, or X(0) to add an ACAR's index");
    else if (*text == ',' && parser->brackets > 0)
        i4_parser_syntax_error(
            parser, token, "unexpected ','; a bracket is open, and a function takes one argument");
    else if (parser->previous_after_value && *text == '#')
        i4_parser_syntax_error(parser, token,
                               "after a statement, a comment opens with ';', not '#'");
    else if (parser->previous_after_value && parser->after_value && !strchr(")]", *text))
        i4_parser_syntax_error(
            parser, token,
            "unexpected '%.*s'; put a comma between operands, or ';' before a comment", length,
            text);
    else if (!i4_char_is_printable((unsigned char)*text) && length == 1)
        i4_parser_syntax_error(parser, token, "unexpected control character 0x%02X",
                               (unsigned char)*text);
    else
        i4_parser_syntax_error(parser, token, "unexpected '%.*s'", length, text);
}

void i4_parser_label(struct parser *parser, struct word label)
{
    if (parser->statement.label.name)
        i4_parser_end_statement(parser);
    parser->statement.label = label;
    label.name->is_label = true;
    if (label.name->is_reserved)
        i4_parser_syntax_error(
            parser, label.span,
            "'%.*s' is reserved for a register or an operator; choose another name",
            (int)(label.span.end - label.span.start), parser->line_text + label.span.start);
}

void i4_parser_definition(struct parser *parser, struct word definer)
{
    const struct word name = parser->statement.mnemonic;
    parser->statement.mnemonic.name = NULL;
    i4_parser_label(parser, name);
    parser->statement.mnemonic = definer;
}

void i4_parser_leaf(struct parser *parser)
{
    const struct term *term = &parser->as->terms.items[parser->as->terms.count++];
    if (term->kind == TERM_NAME)
        term->name->is_mentioned = true;
}

void i4_parser_operator(struct parser *parser, enum term_kind kind, struct span span)
{
    struct assembler *as = parser->as;
    struct term *last = &as->terms.items[as->terms.count - 1];
    if (kind == TERM_NEGATE && last->kind == TERM_TWO_TO_63) {
        *last = (struct term){.kind = TERM_INTEGER, .span = span, .integer = INT64_MIN};
    } else {
        i4_parser_term(parser, kind, span);
        as->terms.count++;
    }
}

void i4_parser_end_operand(struct parser *parser)
{
    struct assembler *as = parser->as;
    const size_t count = as->terms.count - parser->first_term;
    struct term *terms = i4_asm_alloc(as, count * sizeof *terms);
    memcpy(terms, as->terms.items + parser->first_term, count * sizeof *terms);
    parser->first_term = as->terms.count;
    APPEND(as, as->operands, ((struct expression){terms, (uint32_t)count}));
}

struct extras *i4_asm_extras(struct assembler *as, struct statement *statement)
{
    if (statement->extras == &as->no_extras)
        statement->extras = i4_asm_alloc(as, sizeof *statement->extras);
    return statement->extras;
}

static void keep_statement(struct parser *parser)
{
    struct assembler *as = parser->as;
    struct statement *statement = &parser->statement;
    struct file *file = parser->file;
    statement->extras = &as->no_extras;
    if (parser->comment.end > 0)
        i4_asm_extras(as, statement)->comment = parser->comment;
    if (parser->syntax_error.message) {
        struct syntax_error *syntax_error = i4_asm_alloc(as, sizeof *syntax_error);
        *syntax_error = parser->syntax_error;
        if (as->terms.count > 0 && as->terms.items->kind == TERM_NAME)
            syntax_error->second_word = as->terms.items->name;
        i4_asm_extras(as, statement)->syntax_error = syntax_error;
    } else if (as->operands.count > 0) {
        const size_t size = as->operands.count * sizeof *statement->operands;
        statement->operands = memcpy(i4_asm_alloc(as, size), as->operands.items, size);
        statement->operand_count = (uint32_t)as->operands.count;
    }
    statement->file = file;
    statement->text = parser->line_text;
    statement->line = parser->line;
    if (file->count == as->max_statements * (size_t)4) {
        struct item item;
        i4_asm_too_many_statements(as, current_site(parser, &item));
    }
    if (!I4_RESERVE(file->statements, file->capacity, file->count + 1))
        i4_asm_out_of_memory(as);
    file->statements[file->count++] = *statement;
}

void i4_parser_end_statement(struct parser *parser)
{
    i4_asm_count_work(parser->as, WORK_PER_STATEMENT + parser->as->terms.count);
    if (parser->statement.label.name || parser->statement.mnemonic.name ||
        parser->syntax_error.message)
        keep_statement(parser);
    parser->statement = (struct statement){0};
    parser->comment = (struct span){0};
    parser->syntax_error = (struct syntax_error){0};
    parser->as->terms.count = parser->as->operands.count = parser->first_term = 0;
    parser->brackets = 0;
    parser->at_end = false;
}

void i4_parser_new_line(struct parser *parser, const char *text)
{
    parser->line_text = text;
    parser->line++;
}

static int hidden_definers(struct assembler *as)
{
    return i4_asm_name(as, "EQU", 3)->is_label + i4_asm_name(as, "MACRO", 5)->is_label;
}

/* "JUMP MACRO" reads as a definition until a label MACRO is seen, so such a file is read twice. */
void i4_asm_parse(struct assembler *as, struct file *file, char *text, size_t length)
{
    for (int hidden = -1; hidden != hidden_definers(as);) {
        struct parser parser = {.as = as, .file = file, .line_text = text, .line = 1};
        hidden = hidden_definers(as);
        file->count = 0;
        i4_asm_scan_and_parse(&parser, text, length);
    }
}

bool i4_asm_comment_is_code(struct assembler *as, const struct statement *statement)
{
    /* A comment this short cannot reach a limit of the parser, which would be fatal. */
    const size_t length = statement->extras->comment.end - statement->extras->comment.start;
    if (length == 0 || length >= MAX_BRACKETS)
        return false;
    char *text = i4_asm_alloc(as, length + 3);
    memcpy(text, statement->text + statement->extras->comment.start, length);
    text[length] = '\n';
    as->comment_file.is_ask = true;
    i4_asm_parse(as, &as->comment_file, text, length + 1);
    for (size_t i = 0; i < as->comment_file.count; i++) {
        const struct name *mnemonic = as->comment_file.statements[i].mnemonic.name;
        if (as->comment_file.statements[i].extras->syntax_error || !mnemonic ||
            !(mnemonic->opcode || mnemonic->macro || mnemonic->directive))
            return false;
    }
    return as->comment_file.count > 0;
}
