/* The values of tokens: names, numbers, registers and text. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "asm/parse.h"
#include "base/unicode.h"

/* The scanner takes any character beyond ASCII for a letter; here the others are found. */
static bool is_all_wordlike(struct parser *parser, const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        const size_t start = at;
        const int32_t character = i4_utf8_next(text, length, &at);
        if (character < 0x80 || i4_char_is_wordlike(character))
            continue;
        const uint32_t offset = (uint32_t)(text - parser->line_text);
        i4_parser_flaw(parser, (struct span){offset + (uint32_t)start, offset + (uint32_t)at},
                       "the character '%.*s' (U+%04X) has no meaning here", (int)(at - start),
                       text + start, (unsigned)character);
        return false;
    }
    return true;
}

bool i4_parser_name(struct parser *parser, const char *text, size_t length, struct term *term)
{
    if (!is_all_wordlike(parser, text, length))
        return false;
    *term = (struct term){.kind = TERM_NAME, .name = i4_asm_name(parser->as, text, length)};
    return true;
}

static bool malformed(struct parser *parser, const char *text, const char *cause)
{
    i4_parser_flaw(parser, parser->token, "'%s' %s", text, cause);
    return false;
}

static bool read_bits(struct parser *parser, const char *text, int base, struct term *term)
{
    char *end = NULL;
    errno = 0;
    *term = (struct term){.kind = TERM_BITS, .integer = (int64_t)strtoull(text + 2, &end, base)};
    if (*end || end == text + 2 || tolower((unsigned char)text[3]) == 'x')
        return malformed(parser, text, "is not a number");
    return errno != ERANGE || malformed(parser, text, "does not fit in 64 bits");
}

bool i4_parser_number(struct parser *parser, const char *text, struct term *term)
{
    if (!is_all_wordlike(parser, text, strlen(text)))
        return false;
    const int letter = text[0] == '0' ? tolower((unsigned char)text[1]) : 0;
    if (letter == 'x' || letter == 'b' || letter == 'o')
        return read_bits(parser, text, letter == 'x' ? 16 : letter == 'b' ? 2 : 8, term);
    char *end = NULL;
    errno = 0;
    const uint64_t whole = strtoull(text, &end, 10);
    const bool is_whole = !*end;
    if (is_whole && errno != ERANGE && whole <= (uint64_t)INT64_MAX + 1) {
        *term = whole <= INT64_MAX ? (struct term){.kind = TERM_INTEGER, .integer = (int64_t)whole}
                                   : (struct term){.kind = TERM_TWO_TO_63, .real = 0x1p63};
        return true;
    }
    *term = (struct term){.kind = is_whole ? TERM_HUGE : TERM_FLOAT, .real = strtod(text, &end)};
    if (*end)
        return malformed(parser, text, "is not a number, and a name cannot begin with a digit");
    return isfinite(term->real) || malformed(parser, text, "is too large for a float");
}

static bool numbered_register(struct parser *parser, const char *text, struct term *term)
{
    const int letter = toupper((unsigned char)text[1]);
    const unsigned long most = letter == 'D' ? I4_BUFFER_WORDS - 1 : I4_ACARS - 1;
    char *end = NULL;
    const unsigned long number = strtoul(text + 2, &end, 10);
    if (*end || end == text + 2 || number > most) {
        i4_parser_flaw(parser, parser->token,
                       "there is no register %s; these run from $%c0 to $%c%lu", text, letter,
                       letter, most);
        return false;
    }
    term->reg.kind = letter == 'C'   ? I4_OPERAND_ACAR
                     : letter == 'D' ? I4_OPERAND_BUFFER
                                     : I4_OPERAND_INTEGER;
    term->reg.number = (uint8_t)number;
    return true;
}

bool i4_parser_register(struct parser *parser, const char *text, struct term *term)
{
    static const char letters[] = "ABRSX";
    const size_t length = strlen(text);
    const int last = toupper((unsigned char)text[length - 1]);
    const char *letter = strchr(letters, last);
    *term = (struct term){.kind = TERM_REGISTER};
    if (letter && (length == 2 || text[0] != '$')) {
        term->reg.kind = I4_OPERAND_REGISTER;
        term->reg.number = (uint8_t)(letter - letters);
    } else if (text[0] != '$') {
        term->reg.kind = I4_OPERAND_ACAR;
        term->reg.number = (uint8_t)(last - '0');
    } else if (strcasecmp(text, "$PE") == 0) {
        term->reg.kind = I4_OPERAND_PE;
    } else if (length > 1 && strchr("CDI", toupper((unsigned char)text[1]))) {
        return numbered_register(parser, text, term);
    } else {
        return malformed(parser, text,
                         "is no register; there are $A $B $R $S $X, $PE, $C0–$C3, $I0–$I3 and "
                         "$D0–$D63");
    }
    return true;
}

/* A backslash before any other character stands for itself, as in a Windows path. */
void i4_parser_string(struct parser *parser, const char *text, size_t length, struct term *term)
{
    static const char escapes[] = "nt\"\\";
    static const char meanings[] = "\n\t\"\\";
    char *string = i4_asm_alloc(parser->as, length);
    *term = (struct term){.kind = TERM_TEXT, .text = string};
    for (size_t at = 1; at + 1 < length; at++) {
        const char *escape = text[at] == '\\' ? strchr(escapes, text[at + 1]) : NULL;
        if (escape) {
            *string++ = meanings[escape - escapes];
            at++;
        } else {
            *string++ = text[at];
        }
    }
}

bool i4_parser_is_definer(const struct name *name, char next)
{
    if (name->is_label)
        return !strchr("\n;,+-(", next);
    return name->directive == DIRECTIVE_MACRO || !strchr("\n;,", next);
}
