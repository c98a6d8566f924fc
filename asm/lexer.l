/* The scanner. Its text is UTF-8 with full-width forms folded, and it ends in a newline.
 * No rule may use trailing context or REJECT: with either, flex limits a token to 16 KB.
 * Nor may a rule match to the end of the line and give text back: that takes quadratic time. */
%top{
#include "asm/parse.h"
#include "parser.h"
}

%option reentrant bison-bridge bison-locations prefix="i4_asm_yy" extra-type="struct parser *"
%option 8bit full caseless nodefault never-interactive noyywrap noinput nounput warn
%option noyyalloc noyyrealloc noyyfree

%{
#define YYSTYPE I4_ASM_YYSTYPE
#define YYLTYPE I4_ASM_YYLTYPE
#define YY_FATAL_ERROR(message) i4_asm_out_of_memory(i4_asm_yyget_extra(yyscanner)->as)

#define LENGTH ((size_t)yyleng)
#define PLACE() (*yylloc = i4_parser_token(yyextra, yytext, LENGTH))
#define WORD() (*yylval = i4_parser_word(yyextra, yytext, LENGTH))
#define TOKEN(token) do { PLACE(); BEGIN(OPERANDS); return (token); } while (0)
#define VALUE(token, good) do { \
        PLACE(); BEGIN(OPERANDS); yyextra->after_value = true; \
        return (good) ? (token) : BAD_TOKEN; \
    } while (0)
#define FAIL(...) do { i4_parser_syntax_error(yyextra, PLACE(), __VA_ARGS__); TOKEN(BAD_TOKEN); } while (0)
#define END_STATEMENT(state) do { \
        PLACE(); BEGIN(state); yyextra->at_end = true; return END_OF_STATEMENT; \
    } while (0)
%}

/* INITIAL is the start of a statement, LABELLED follows a label, and SECOND the mnemonic. */
%s LABELLED SECOND OPERANDS
%x NEW_LINE COMMENT AFTER_SEMICOLON

blank     [ \t\f\v]
letter    [a-z_\x80-\xff]
name      @?{letter}({letter}|[0-9])*|@[0-9]({letter}|[0-9])*
number    \.?[0-9]({letter}|[0-9.])*
exponent  \.?[0-9][0-9.]*e[+-][0-9]({letter}|[0-9.])*
register  RG[ABRSX]|ACAR[0-3]

%%

<NEW_LINE>.|\n { i4_parser_new_line(yyextra, yytext); yyless(0); BEGIN(INITIAL); }
<COMMENT>[^\n]+ ;
<*>\n          { END_STATEMENT(NEW_LINE); }
{blank}+       ;

<INITIAL>"%"|"//"|"#" { BEGIN(COMMENT); }
";"            {
    if (yyextra->file->is_ask)
        END_STATEMENT(INITIAL);
    BEGIN(AFTER_SEMICOLON);
}
<AFTER_SEMICOLON>[^\n]+ {
    const uint32_t start = (uint32_t)(yytext - yyextra->line_text);
    if (memchr(yytext, ';', LENGTH))
        yyextra->comment = (struct span){start, start + (uint32_t)yyleng};
}
"%"            {
    if (!yyextra->file->is_ask)
        FAIL("'%%' is not an operator: write ';' to open a comment, or 'mod' for a remainder");
    BEGIN(COMMENT);
}
"//"           { FAIL("'//' is not an operator: write ';' to open a comment, or 'div' to divide"); }
"/*"           { FAIL("a comment opens with ';' and runs to the end of the line"); }
"&&"|"||"|"!"  { FAIL("'%s' is not an operator: join comparisons with & or |, and negate one with == 0", yytext); }
"^"|"**"       {
    FAIL("'%s' is not an operator: write 'xor' for exclusive or, or 1 << n for a power of two", yytext);
}

<INITIAL,LABELLED>({name}){blank}*":" {
    yyleng = (int)strcspn(yytext, " \t\f\v:");
    PLACE();
    BEGIN(LABELLED);
    return WORD() ? LABEL : BAD_TOKEN;
}
<INITIAL,LABELLED>{name} {
    PLACE();
    BEGIN(SECOND);
    return WORD() ? MNEMONIC : BAD_TOKEN;
}
<SECOND>"("    {
    const bool touches = yytext == yyextra->line_text + yyextra->token.end;
    i4_parser_open_bracket(yyextra);
    TOKEN(touches ? UNIT_OPEN : '(');
}
<SECOND>(EQU|MACRO){blank}* {
    const char next = yyg->yy_hold_char;
    yyless((int)strcspn(yytext, " \t\f\v"));
    if (i4_parser_is_definer(WORD(), next))
        TOKEN(DEFINER);
    VALUE(ATOM, i4_parser_name(yyextra, yytext, LENGTH));
}

"mod"          { TOKEN(MOD); }
"div"          { TOKEN(DIV); }
"xor"          { TOKEN(XOR); }
".AND."        { TOKEN(BOTH_BITS); }
".OR."         { TOKEN(EITHER_BIT); }
"<<"           { TOKEN(SHIFT_LEFT); }
">>"           { TOKEN(SHIFT_RIGHT); }
"=="           { TOKEN(EQUAL); }
"!="           { TOKEN(UNEQUAL); }
"<="           { TOKEN(AT_MOST); }
">="           { TOKEN(AT_LEAST); }
[-+*/&|~<>=#,] { TOKEN(yytext[0]); }
[(\[]          { i4_parser_open_bracket(yyextra); TOKEN(yytext[0]); }
[)\]]          { yyextra->brackets -= yyextra->brackets > 0; VALUE(yytext[0], true); }

{register}|"$"[a-z0-9]* { VALUE(ATOM, i4_parser_register(yyextra, yytext)); }
{name}                  { VALUE(ATOM, i4_parser_name(yyextra, yytext, LENGTH)); }
{number}|{exponent}     { VALUE(ATOM, i4_parser_number(yyextra, yytext)); }
\"([^"\\\n]|\\.)*\"     { VALUE(ATOM, i4_parser_string(yyextra, yytext, LENGTH)); }
\"([^"\\\n]|\\.)*       { FAIL("this text has no closing quote"); }
"'"                     { FAIL("text goes between double quotes"); }
.                       { TOKEN(BAD_TOKEN); }

%%

/* The scanner's memory comes from the arena, so that a longjmp out of it leaks nothing. */
void *i4_asm_yyalloc(yy_size_t size, yyscan_t scanner)
{
    return i4_asm_alloc(i4_asm_yyget_extra(scanner)->as, size);
}

/* Only a stack of buffers or a refilled one would grow, and the whole text is scanned in place. */
void *i4_asm_yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    (void)memory;
    (void)size;
    i4_asm_out_of_memory(i4_asm_yyget_extra(scanner)->as);
}

void i4_asm_yyfree(void *memory, yyscan_t scanner)
{
    (void)memory;
    (void)scanner;
}

void i4_asm_scan_and_parse(struct parser *parser, char *text, size_t length)
{
    yyscan_t scanner = NULL;
    i4_asm_yylex_init_extra(parser, &scanner);
    i4_asm_yy_scan_buffer(text, length + 2, scanner);
    if (i4_asm_yyparse(scanner, parser) != 0)
        i4_parser_too_deep(parser);
}
