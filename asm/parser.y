/* The grammar. It knows no mnemonic, and its actions only record what they see. */
%require "3.0"
%define api.pure full
%define api.prefix {i4_asm_yy}
%define api.value.type {struct name *}
%define api.location.type {struct span}
%locations
%param {void *scanner}
%parse-param {struct parser *parser}

%code requires {
#include "asm/parse.h"
}

%code {
/* The stack never moves to the heap, where a longjmp would leak it. This is room for the deepest
 * brackets allowed, with an operator of each precedence waiting inside every one. */
#define YYINITDEPTH (MAX_BRACKETS * 24)
#define YYMAXDEPTH YYINITDEPTH

#define YYLLOC_DEFAULT(whole, parts, count) \
    ((whole) = (struct span){(count) ? YYRHSLOC(parts, 1).start : YYRHSLOC(parts, 0).end, \
                             YYRHSLOC(parts, count).end})

#define OPERATOR(kind, span) i4_parser_operator(parser, TERM_##kind, span)

int i4_asm_yylex(I4_ASM_YYSTYPE *value, struct span *span, void *scanner);

static void i4_asm_yyerror(const struct span *span, void *scanner, struct parser *parser,
                           const char *message)
{
    (void)span;
    (void)scanner;
    (void)message;
    i4_parser_unexpected(parser);
}
}

%token LABEL MNEMONIC DEFINER UNIT_OPEN ATOM END_OF_STATEMENT BAD_TOKEN

%nonassoc BOTH_BITS EITHER_BIT
%left '|'
%left XOR
%left '&'
%left EQUAL UNEQUAL
%left '<' '>' AT_MOST AT_LEAST
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' DIV MOD
%precedence UNARY
%precedence '('

%%

file
    : %empty
    | file LABEL                      { i4_parser_label(parser, (struct word){$2, @2}); }
    | file statement END_OF_STATEMENT { i4_parser_end_statement(parser); }
    | file error END_OF_STATEMENT     { i4_parser_end_statement(parser); yyerrok; }
    ;

statement
    : %empty
    | mnemonic operands
    | mnemonic unit operands
    | mnemonic definer operands
    ;

mnemonic
    : MNEMONIC { parser->statement.mnemonic = (struct word){$1, @1}; }
    ;

definer
    : DEFINER { i4_parser_definition(parser, (struct word){$1, @1}); }
    ;

unit
    : UNIT_OPEN operand ')' { parser->statement.has_unit = true; parser->after_value = false; }
    ;

operands
    : %empty
    | list
    | ',' list { parser->statement.has_leading_comma = true; }
    ;

list
    : operand
    | list ',' operand
    ;

operand
    : prefixed { i4_parser_end_operand(parser); }
    ;

prefixed
    : expression
    | '=' expression { OPERATOR(LITERAL, @$); }
    | '*' expression { OPERATOR(BY_RGX, @$); }
    | '#' expression { OPERATOR(BY_RGS, @$); }
    ;

expression
    : ATOM                              { i4_parser_leaf(parser); }
    | '(' expression ')'                { OPERATOR(GROUP, @$); }
    | '[' expression ']'                { OPERATOR(ROW, @$); }
    | expression '(' expression ')'     { OPERATOR(APPLY, @$); }
    | '+' expression %prec UNARY
    | '-' expression %prec UNARY        { OPERATOR(NEGATE, @$); }
    | '~' expression %prec UNARY        { OPERATOR(INVERT, @$); }
    | expression '*' expression         { OPERATOR(MULTIPLY, @$); }
    | expression '/' expression         { OPERATOR(DIVIDE, @$); }
    | expression DIV expression         { OPERATOR(DIV, @$); }
    | expression MOD expression         { OPERATOR(MOD, @$); }
    | expression '+' expression         { OPERATOR(ADD, @$); }
    | expression '-' expression         { OPERATOR(SUBTRACT, @$); }
    | expression SHIFT_LEFT expression  { OPERATOR(SHIFT_LEFT, @$); }
    | expression SHIFT_RIGHT expression { OPERATOR(SHIFT_RIGHT, @$); }
    | expression '<' expression         { OPERATOR(LESS, @$); }
    | expression AT_MOST expression     { OPERATOR(AT_MOST, @$); }
    | expression '>' expression         { OPERATOR(GREATER, @$); }
    | expression AT_LEAST expression    { OPERATOR(AT_LEAST, @$); }
    | expression EQUAL expression       { OPERATOR(EQUAL, @$); }
    | expression UNEQUAL expression     { OPERATOR(UNEQUAL, @$); }
    | expression '&' expression         { OPERATOR(AND, @$); }
    | expression XOR expression         { OPERATOR(XOR, @$); }
    | expression '|' expression         { OPERATOR(OR, @$); }
    | expression BOTH_BITS expression   { OPERATOR(BOTH_BITS, @$); }
    | expression EITHER_BIT expression  { OPERATOR(EITHER_BIT, @$); }
    ;
