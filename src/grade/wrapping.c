#include "grade/wrapping.h"

#include "asm/assembler.h"
#include "base/array.h"
#include "base/number.h"
#include "base/unicode.h"
#include "isa/image.h"

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static bool is_keyword(const char *word, size_t length)
{
    static const char *const directives[] = {
#define DIRECTIVE(name, ...) #name,
#include "asm/directives.def"
    };
    char copy[16] = {0};
    if (length == 0 || length >= sizeof copy)
        return false;
    memcpy(copy, word, length);
    for (size_t i = 0; i < I4_COUNT(directives); i++)
        if (i4_strcasecmp(copy, directives[i]) == 0)
            return true;
    return i4_opcode_find(copy) >= 0;
}

/* A keyword comes first, or after a label. Prose such as "Add the two rows" has words in a row. */
static bool is_statement(const char *line)
{
    static const char ends[] = " \t:(;\r\n";
    const size_t first = strcspn(line, ends);
    const char *next = line + first + strspn(line + first, " \t:");
    const size_t second = strcspn(next, ends);
    const char *third = next + second + strspn(next + second, " \t");
    if (is_keyword(line, first))
        return !(second > 0 && i4_is_alpha(next[second - 1]) && i4_is_alpha(*third));
    return is_keyword(next, second) && (line[first] == ':' || !i4_is_lower(*next));
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static bool is_fence(const char *line)
{
    line += strspn(line, " \t");
    return strncmp(line, "```", 3) == 0 || strncmp(line, "~~~", 3) == 0;
}

struct line_counts {
    size_t statements;
    size_t others;
};

/* Counts the lines up to a fence or the end, and returns where it stopped. */
static const char *count_lines(const char *line, struct line_counts *counts)
{
    for (; *line && !is_fence(line); line = next_line(line)) {
        const char *start = line + strspn(line, " \t\r");
        if (*start && !strchr(";%\n", *start))
            ++*(is_statement(start) ? &counts->statements : &counts->others);
    }
    return line;
}

bool i4_source_looks_like_program(const char *text)
{
    struct line_counts counts = {0};
    count_lines(text, &counts);
    return counts.statements > 0 && counts.statements >= counts.others;
}

/* Text outside the fences stays only if they are not in pairs. */
static void add_fenced(struct i4_text *out, const char *text, size_t fences)
{
    for (size_t passed = 0; *text; passed++) {
        struct line_counts counts = {0};
        const char *end = count_lines(text, &counts);
        const bool keeps =
            counts.statements > 0 && (fences % 2 ? counts.statements >= counts.others : passed % 2);
        if (keeps)
            i4_text_append(out, text, (size_t)(end - text));
        for (; !keeps && text < end; text = next_line(text))
            i4_text_add(out, "\n");
        i4_text_add(out, *end ? "\n" : "");
        text = next_line(end);
    }
}

static size_t count_fences(const char *text)
{
    size_t fences = 0;
    for (; *text; text = next_line(text))
        fences += is_fence(text);
    return fences;
}

void i4_source_unwrap(struct i4_text *out, const char *bytes, size_t size, const char *encoding)
{
    const bool is_utf8 = i4_utf8_is_valid(bytes, size) && !memchr(bytes, 0, size);
    const bool may_be_fenced =
        !i4_image_is(bytes, size) && (memchr(bytes, '`', size) || memchr(bytes, '~', size));
    struct i4_text decoded = {0};
    struct i4_error error = {0};
    if (may_be_fenced)
        i4_text_append(&decoded, bytes, size);
    const bool is_decoded =
        decoded.length > 0 && i4_source_decode(&decoded, is_utf8 ? NULL : encoding, false, &error);
    const size_t fences = is_decoded ? count_fences(i4_text_string(&decoded)) : 0;
    if (fences || (encoding && is_utf8 && size > 0 && strncmp(bytes, byte_order_mark, 3) != 0))
        i4_text_add(out, byte_order_mark);
    if (fences)
        add_fenced(out, decoded.bytes, fences);
    else
        i4_text_append(out, bytes, size);
    out->failed |= decoded.failed || error.kind == I4_ERROR_MEMORY;
    i4_text_free(&decoded);
}
