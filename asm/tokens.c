/* The values of tokens: names, numbers, registers and text. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "asm/parse.h"
#include "base/ascii.h"
#include "base/unicode.h"

/* The scanner takes any character beyond ASCII for a letter; here the others are found. */
static bool is_all_wordlike(struct parser *parser, const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        const size_t start = at;
        if ((unsigned char)text[at] < 0x80) {
            at++;
            continue;
        }
        const int32_t character = i4_utf8_next(text, length, &at);
        if (i4_char_is_wordlike(character))
            continue;
        const uint32_t offset = (uint32_t)(text - parser->line_text);
        i4_parser_syntax_error(parser,
                               (struct span){offset + (uint32_t)start, offset + (uint32_t)at},
                               "the character '%.*s' (U+%04X) has no meaning here",
                               (int)(at - start), text + start, (unsigned)character);
        return false;
    }
    return true;
}

static struct term *new_leaf(struct parser *parser, enum term_kind kind)
{
    return i4_parser_term(parser, kind, parser->token);
}

struct name *i4_parser_word(struct parser *parser, const char *text, size_t length)
{
    return is_all_wordlike(parser, text, length) ? i4_asm_name(parser->as, text, length) : NULL;
}

bool i4_parser_name(struct parser *parser, const char *text, size_t length)
{
    struct name *name = i4_parser_word(parser, text, length);
    new_leaf(parser, TERM_NAME)->name = name;
    return name != NULL;
}

static bool malformed(struct parser *parser, const char *text, const char *cause)
{
    i4_parser_syntax_error(parser, parser->token, "'%s' %s", text, cause);
    return false;
}

static bool read_bits(struct parser *parser, const char *text, int base)
{
    char *end = NULL;
    errno = 0;
    const uint64_t bits = strtoull(text + 2, &end, base);
    const bool fits = errno != ERANGE;
    new_leaf(parser, TERM_BITS)->integer = (int64_t)bits;
    if (*end || end == text + 2 || i4_to_lower((unsigned char)text[3]) == 'x')
        return malformed(parser, text, "is not a number");
    return fits || malformed(parser, text, "does not fit in 64 bits");
}

bool i4_parser_number(struct parser *parser, const char *text)
{
    if (!is_all_wordlike(parser, text, strlen(text)))
        return false;
    const int letter = text[0] == '0' ? i4_to_lower((unsigned char)text[1]) : 0;
    if (letter == 'x' || letter == 'b' || letter == 'o')
        return read_bits(parser, text, letter == 'x' ? 16 : letter == 'b' ? 2 : 8);
    char *end = NULL;
    errno = 0;
    const uint64_t whole = strtoull(text, &end, 10);
    const bool is_whole = !*end;
    if (is_whole && errno != ERANGE && whole <= (uint64_t)INT64_MAX + 1) {
        if (whole <= INT64_MAX)
            new_leaf(parser, TERM_INTEGER)->integer = (int64_t)whole;
        else
            new_leaf(parser, TERM_TWO_TO_63)->real = 0x1p63;
        return true;
    }
    struct term *term = new_leaf(parser, is_whole ? TERM_HUGE : TERM_FLOAT);
    term->real = i4_float_read(text, &end);
    if (*end)
        return malformed(parser, text, "is not a number, and a name cannot begin with a digit");
    return isfinite(term->real) || malformed(parser, text, "is too large for a float");
}

static bool numbered_register(struct parser *parser, const char *text, struct term *term)
{
    const int letter = i4_to_upper((unsigned char)text[1]);
    const unsigned long max = letter == 'D' ? I4_BUFFER_WORDS - 1 : I4_ACARS - 1;
    char *end = NULL;
    const unsigned long number = strtoul(text + 2, &end, 10);
    if (*end || end == text + 2 || number > max) {
        i4_parser_syntax_error(parser, parser->token,
                               "there is no register %s; these run from $%c0 to $%c%lu", text,
                               letter, letter, max);
        return false;
    }
    term->reg.kind = letter == 'C'   ? I4_OPERAND_ACAR
                     : letter == 'D' ? I4_OPERAND_BUFFER
                                     : I4_OPERAND_INTEGER;
    term->reg.number = (uint8_t)number;
    return true;
}

bool i4_parser_register(struct parser *parser, const char *text)
{
    static const char letters[] = "ABRSX";
    const size_t length = strlen(text);
    const int last = i4_to_upper((unsigned char)text[length - 1]);
    const char *letter = strchr(letters, last);
    struct term *term = new_leaf(parser, TERM_REGISTER);
    if (letter && (length == 2 || text[0] != '$')) {
        term->reg.kind = I4_OPERAND_REGISTER;
        term->reg.number = (uint8_t)(letter - letters);
    } else if (text[0] != '$') {
        term->reg.kind = I4_OPERAND_ACAR;
        term->reg.number = (uint8_t)(last - '0');
    } else if (i4_strcasecmp(text, "$PE") == 0) {
        term->reg.kind = I4_OPERAND_PE;
    } else if (length > 1 && strchr("CDI", i4_to_upper((unsigned char)text[1]))) {
        return numbered_register(parser, text, term);
    } else {
        return malformed(parser, text,
                         "is not a register; there are $A $B $R $S $X, $PE, $C0–$C3, $I0–$I3 and "
                         "$D0–$D63");
    }
    return true;
}

/* A backslash before any other character stands for itself, as in a Windows path. */
bool i4_parser_string(struct parser *parser, const char *text, size_t length)
{
    static const char escapes[] = "nt\"\\";
    static const char meanings[] = "\n\t\"\\";
    char *string = i4_asm_alloc(parser->as, length);
    new_leaf(parser, TERM_TEXT)->text = string;
    for (size_t at = 1; at + 1 < length; at++) {
        const char *escape = text[at] == '\\' ? strchr(escapes, text[at + 1]) : NULL;
        if (escape) {
            *string++ = meanings[escape - escapes];
            at++;
        } else {
            *string++ = text[at];
        }
    }
    return true;
}

bool i4_parser_is_definer(const struct name *name, char next)
{
    if (name->is_label)
        return !strchr("\n;,+-(", next);
    return name->directive == DIRECTIVE_MACRO || !strchr("\n;,", next);
}
