/* What the scanner and the grammar's actions call. */
#ifndef I4_ASM_PARSE_H
#define I4_ASM_PARSE_H

#include "asm/context.h"

struct parser {
    struct assembler *as;
    struct file *file;
    const char *line_text;
    uint32_t line;
    struct statement statement;
    struct span comment;
    struct syntax_error syntax_error;
    size_t first_term; /* of the operand being read */

    /* The scanner's memory of the statement so far. */
    struct span token;
    struct span previous_token;
    unsigned brackets;
    bool after_value;
    bool previous_after_value;
    bool at_end;
};

/* Defined by the scanner and the grammar. */
void i4_asm_scan_and_parse(struct parser *parser, char *text, size_t length);

/* Notes a token's place. */
static inline struct span i4_parser_token(struct parser *parser, const char *text, size_t length)
{
    const uint32_t start = (uint32_t)(text - parser->line_text);
    parser->previous_token = parser->token;
    parser->previous_after_value = parser->after_value;
    parser->token = (struct span){start, start + (uint32_t)length};
    parser->after_value = false;
    return parser->token;
}

void i4_parser_open_bracket(struct parser *parser);

/* The first syntax error of a statement is the one that is kept. */
void i4_parser_syntax_error(struct parser *parser, struct span span, const char *format, ...)
    I4_PRINTF(3, 4);
void i4_parser_unexpected(struct parser *parser);
_Noreturn void i4_parser_too_deep(struct parser *parser);

/* NULL, after recording the error, for a malformed name. */
struct name *i4_parser_word(struct parser *parser, const char *text, size_t length);

/* Each begins a term for the last token, which i4_parser_leaf then takes. They return false, after
 * recording the error, for a malformed token. */
bool i4_parser_name(struct parser *parser, const char *text, size_t length);
bool i4_parser_number(struct parser *parser, const char *text);
bool i4_parser_register(struct parser *parser, const char *text);
bool i4_parser_string(struct parser *parser, const char *text, size_t length);

/* A term in the first free place of the list, not yet counted. */
static inline struct term *i4_parser_term(struct parser *parser, enum term_kind kind,
                                          struct span span)
{
    struct assembler *as = parser->as;
    if (!I4_RESERVE(as->terms.items, as->terms.capacity, as->terms.count + 1))
        i4_asm_out_of_memory(as);
    as->terms.items[as->terms.count] = (struct term){.kind = kind, .span = span};
    return &as->terms.items[as->terms.count];
}

/* Whether EQU or MACRO, as a statement's second word, defines the first. `next` follows it. */
bool i4_parser_is_definer(const struct name *name, char next);

void i4_parser_label(struct parser *parser, struct word label);
void i4_parser_definition(struct parser *parser, struct word definer);
void i4_parser_leaf(struct parser *parser);
void i4_parser_operator(struct parser *parser, enum term_kind kind, struct span span);
void i4_parser_end_operand(struct parser *parser);
void i4_parser_end_statement(struct parser *parser);

/* Begins a line once the statement before it has been recorded. */
void i4_parser_new_line(struct parser *parser, const char *text);

#endif
