/* Reads a function. However it is bracketed, a composition names its stages from the last to act to
 * the first, so brackets need only be counted, and any depth is safe. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/number.h"
#include "base/suggest.h"
#include "net/network.h"
#include "net/notation.h"
#include "net/stage.h"

enum { MAX_STAGES = 1 << 20, MAX_POWER = 64, MAX_COMPACT_SIZE = 16, NAME_SIZE = 32 };

struct reader {
    const char *at;
    struct i4_function *function;
    size_t stage_capacity;
    size_t point_capacity;
    struct i4_error *error;
};

static bool add_stage(struct reader *reader, struct i4_stage stage)
{
    struct i4_function *function = reader->function;
    if (function->stage_count == MAX_STAGES)
        return i4_fail(reader->error, "it composes more than the limit of %d (2^20) functions",
                       MAX_STAGES);
    if (!I4_RESERVE(function->stages, reader->stage_capacity, function->stage_count + 1))
        return i4_fail_memory(reader->error);
    function->stages[function->stage_count++] = stage;
    return true;
}

/* ---- Cycles ---- */

/* The end of what can stand between a cycle's brackets. */
static const char *cycle_body_end(const char *bracket)
{
    return bracket + 1 + strspn(bracket + 1, "0123456789abcdefxo ,");
}

static bool is_cycle(const char *at)
{
    if (!i4_notation_accept(&at, "("))
        return false;
    const char *end = cycle_body_end(at - 1);
    at += strspn(at, " ");
    return i4_is_digit((unsigned char)*at) || (*end == ')' && *at != 'x');
}

/* Whether no cycle of the run has a separator, as in "(07642)(13)". */
static bool is_compact(const char *at)
{
    while (is_cycle(at)) {
        i4_notation_accept(&at, "(");
        at += strspn(at, " ");
        at += strspn(at, "0123456789abcdef");
        if (!i4_notation_accept(&at, ")"))
            return false;
    }
    return true;
}

static bool read_point(struct reader *reader, bool compact, uint32_t *point)
{
    const uint32_t size = reader->function->size;
    const unsigned char first = (unsigned char)*reader->at;
    if (size > MAX_COMPACT_SIZE || !i4_is_xdigit(first) ||
        (!compact && i4_is_alnum((unsigned char)reader->at[1])))
        return i4_notation_number(&reader->at, size, point, reader->error);
    *point = (uint32_t)(i4_is_digit(first) ? first - '0' : first - 'a' + 10);
    reader->at++;
    return *point < size || i4_fail(reader->error, "%c is outside the range 0 to %" PRIu32,
                                    i4_to_upper(first), size - 1);
}

/* Among spaced cycles a lone word is one point, unless it is too large to be one. */
static bool is_run_of_digits(const struct reader *reader)
{
    char *end = NULL;
    const char *after = reader->at + strspn(reader->at, " ");
    const unsigned long value = strtoul(after, &end, 10);
    after += strspn(after, "0123456789abcdef");
    const bool has_letter = end < after;
    return i4_notation_accept(&after, ")") && (has_letter || value >= reader->function->size);
}

static bool read_cycle(struct reader *reader, bool compact)
{
    struct i4_function *function = reader->function;
    const size_t first = function->point_count;
    i4_notation_accept(&reader->at, "(");
    compact = compact || is_run_of_digits(reader);
    while (!i4_notation_accept(&reader->at, ")")) {
        if (!i4_is_alnum((unsigned char)*reader->at))
            return i4_fail_expected(reader->error, reader->at, "a point or ')'");
        if (!I4_RESERVE(function->points, reader->point_capacity, function->point_count + 1))
            return i4_fail_memory(reader->error);
        if (!read_point(reader, compact, &function->points[function->point_count++].point))
            return false;
        i4_notation_accept(&reader->at, ",");
    }
    struct i4_cycle_point *points = function->points;
    for (size_t i = first; i < function->point_count; i++) {
        const size_t next = i + 1 < function->point_count ? i + 1 : first;
        points[i].to[0] = points[next].point;
        points[next].to[1] = points[i].point;
    }
    return true;
}

static int compare_points(const void *a, const void *b)
{
    const uint32_t left = ((const struct i4_cycle_point *)a)->point;
    const uint32_t right = ((const struct i4_cycle_point *)b)->point;
    return (left > right) - (left < right);
}

static bool read_cycles(struct reader *reader, struct i4_stage *stage)
{
    struct i4_function *function = reader->function;
    const bool compact = is_compact(reader->at);
    *stage = (struct i4_stage){.kind = I4_STAGE_CYCLES, .first = function->point_count};
    while (is_cycle(reader->at))
        if (!read_cycle(reader, compact))
            return false;
    stage->count = function->point_count - stage->first;
    if (stage->count == 0)
        return true;
    struct i4_cycle_point *points = function->points + stage->first;
    qsort(points, stage->count, sizeof *points, compare_points);
    for (size_t i = 1; i < stage->count; i++)
        if (points[i].point == points[i - 1].point)
            return i4_fail(reader->error,
                           "%" PRIu32 " appears twice, so the cycles are not a permutation",
                           points[i].point);
    return true;
}

/* ---- Tables: "3 0 1 2" lists the outputs, and "(0 1 2 3; 3 0 1 2)" the inputs above them ---- */

static bool is_table(const char *at)
{
    at += strspn(at, " ");
    return i4_is_digit(*at) || *at == '[' || (*at == '(' && strchr(at, ';'));
}

/* Reads a number for each terminal into the `to[side]` of the points, in the order written. */
static bool read_row(struct reader *reader, unsigned side)
{
    struct i4_function *function = reader->function;
    size_t count = 0;
    for (; i4_is_digit(reader->at[strspn(reader->at, " ")]); count++) {
        uint32_t number = 0;
        if (!i4_notation_number(&reader->at, function->size, &number, reader->error))
            return false;
        i4_notation_accept(&reader->at, ",");
        if (count >= function->size)
            continue;
        if (!I4_RESERVE(function->points, reader->point_capacity, count + 1))
            return i4_fail_memory(reader->error);
        function->points[count].to[side] = number;
    }
    return count == function->size ||
           i4_fail(reader->error,
                   "a list of outputs needs %" PRIu32 " numbers, not %zu; write a pair as 1->5, "
                   "and a cycle as (1 5)",
                   function->size, count);
}

/* Each point holds an input in to[0] and its output in to[1]. Sorts them by input, and links each
 * to its output and to the input that reaches it. */
static bool link_table(struct i4_function *function, struct i4_error *error)
{
    struct i4_cycle_point *points = function->points;
    for (uint32_t i = 0; i < function->size; i++)
        points[i] = (struct i4_cycle_point){points[i].to[0], {points[i].to[1], I4_NO_NODE}};
    qsort(points, function->size, sizeof *points, compare_points);
    for (uint32_t i = 0; i < function->size; i++) {
        struct i4_cycle_point *output = &points[points[i].to[0]];
        if ((i > 0 && points[i].point == points[i - 1].point) || output->to[1] != I4_NO_NODE)
            return i4_fail(error, "%" PRIu32 " appears twice in a row, so it is not a permutation",
                           output->to[1] != I4_NO_NODE ? points[i].to[0] : points[i].point);
        output->to[1] = i;
    }
    function->point_count = function->size;
    return true;
}

static bool read_table(struct reader *reader)
{
    struct i4_function *function = reader->function;
    const bool has_inputs = strchr(reader->at, ';');
    const char *closing = i4_notation_accept(&reader->at, "[")   ? "]"
                          : i4_notation_accept(&reader->at, "(") ? ")"
                                                                 : "";
    if (has_inputs && !read_row(reader, 0))
        return false;
    if (has_inputs && !i4_notation_accept(&reader->at, ";"))
        return i4_fail_expected(reader->error, reader->at, "';'");
    if (!read_row(reader, 1))
        return false;
    if (!i4_notation_accept(&reader->at, closing) || reader->at[strspn(reader->at, " ")])
        return i4_fail_expected(reader->error, reader->at, *reader->at ? "the end" : closing);
    for (uint32_t i = 0; !has_inputs && i < function->size; i++)
        function->points[i].to[0] = i;
    return link_table(function, reader->error) &&
           add_stage(reader, (struct i4_stage){.kind = I4_STAGE_CYCLES, .count = function->size});
}

/* ---- Names ---- */

static const struct name {
    const char *text;
    enum i4_stage_kind kind;
    bool inverse;
} names[] = {
    {"identity", I4_STAGE_IDENTITY, false},
    {"cube", I4_STAGE_CUBE, false},
    {"exchange", I4_STAGE_CUBE, false},
    {"pm", I4_STAGE_PM2, false},
    {"shift", I4_STAGE_SHIFT, false},
    {"shuffle", I4_STAGE_SHUFFLE, false},
    {"perfectshuffle", I4_STAGE_SHUFFLE, false},
    {"unshuffle", I4_STAGE_SHUFFLE, true},
    {"inverseshuffle", I4_STAGE_SHUFFLE, true},
    {"butterfly", I4_STAGE_BUTTERFLY, false},
    {"reverse", I4_STAGE_REVERSE, false},
    {"reversal", I4_STAGE_REVERSE, false},
    {"bitrev", I4_STAGE_REVERSE, false},
    {"bitreverse", I4_STAGE_REVERSE, false},
    {"bitreversal", I4_STAGE_REVERSE, false},
    {"transpose", I4_STAGE_TRANSPOSE, false},
    {"gray", I4_STAGE_GRAY, false},
    {"bitcomp", I4_STAGE_COMPLEMENT, false},
    {"bitcomplement", I4_STAGE_COMPLEMENT, false},
    {"complement", I4_STAGE_COMPLEMENT, false},
};

static bool moves_bits(enum i4_stage_kind kind)
{
    return kind == I4_STAGE_SHUFFLE || kind == I4_STAGE_BUTTERFLY || kind == I4_STAGE_REVERSE;
}

/* Takes letters, and drops what joins them in "bit-reversal" or "perfect shuffle". */
static void read_word(struct reader *reader, char word[NAME_SIZE])
{
    size_t length = 0;
    while (i4_is_lower((unsigned char)*reader->at) && length + 1 < NAME_SIZE) {
        word[length++] = *reader->at++;
        if (*reader->at && strchr("-_ ", *reader->at) && i4_is_lower((unsigned char)reader->at[1]))
            reader->at++;
    }
    word[length] = '\0';
    i4_notation_accept(&reader->at, "_");
}

static bool find_name(const char *word, struct i4_stage *stage, struct i4_error *error)
{
    const char *base = word;
    stage->field = i4_notation_accept(&base, "sub")     ? I4_FIELD_SUB
                   : i4_notation_accept(&base, "super") ? I4_FIELD_SUPER
                                                        : I4_FIELD_ALL;
    struct i4_suggestion suggestion = {.typed = base};
    for (size_t i = 0; i < I4_COUNT(names); i++) {
        if (stage->field != I4_FIELD_ALL && !moves_bits(names[i].kind))
            continue;
        stage->kind = names[i].kind;
        stage->inverse = names[i].inverse;
        if (strcmp(base, names[i].text) == 0)
            return true;
        i4_suggestion_consider(&suggestion, names[i].text);
    }
    if (suggestion.best)
        return i4_fail(error, "unknown name '%s'; did you mean '%.*s%s'?", word, (int)(base - word),
                       word, suggestion.best);
    return i4_fail(error,
                   "unknown name '%s'; the functions are identity, cubeK, pm2±K, shift±M, shuffle, "
                   "unshuffle, butterfly, reverse (those four also as sub…K and super…K), "
                   "transpose, gray, bitcomp, and cycles such as (0 2 1)",
                   word);
}

static bool read_signed(struct reader *reader, struct i4_stage *stage)
{
    const bool power = stage->kind == I4_STAGE_PM2;
    if (power && i4_notation_accept(&reader->at, "2")) {
        i4_notation_accept(&reader->at, "i");
        i4_notation_accept(&reader->at, "_");
    }
    const bool bracketed = i4_notation_accept(&reader->at, "(");
    stage->inverse = i4_notation_accept(&reader->at, "-");
    if (!stage->inverse && !i4_notation_accept(&reader->at, "+") && power)
        return i4_fail(reader->error, "pm2 needs a sign and a power, as in pm2+0 or pm2-3");
    if (!i4_notation_number(&reader->at, UINT32_MAX, &stage->number, reader->error))
        return false;
    if (bracketed && !i4_notation_accept(&reader->at, ")"))
        return i4_fail_expected(reader->error, reader->at, "')'");
    return !power || stage->number < reader->function->bits ||
           i4_fail(reader->error, "2^%" PRIu32 " is not less than the size, %" PRIu32,
                   stage->number, reader->function->size);
}

/* "shuffle2" and "shuffle^(2)" mean different things in different books. */
static bool check_unnumbered(const struct reader *reader, const char *word)
{
    const char *number = reader->at + (strncmp(reader->at, "^(", 2) == 0 ? 2 : 0);
    const int digits = (int)I4_MIN(strspn(number, "0123456789"), 9);
    return digits == 0 ||
           i4_fail(reader->error,
                   "write sub%s%.*s for the lowest bits, super%s%.*s for the highest, or %s^%.*s "
                   "for a power",
                   word, digits, number, word, digits, number, word, digits, number);
}

/* Reads the K of cubeK, sub…K and super…K, and checks that the size has the bits for it. */
static bool read_bits(struct reader *reader, const char *word, struct i4_stage *stage)
{
    const uint32_t size = reader->function->size;
    const uint32_t bits = reader->function->bits;
    const bool cube = stage->kind == I4_STAGE_CUBE;
    if (size != 1U << bits)
        return i4_fail(reader->error,
                       "%s works on bits, so the size must be a power of two, not %" PRIu32, word,
                       size);
    if (stage->kind == I4_STAGE_TRANSPOSE && bits % 2)
        return i4_fail(reader->error,
                       "transpose needs an even number of bits, and a size of %" PRIu32
                       " has %" PRIu32,
                       size, bits);
    stage->number = cube ? 0 : bits;
    /* Textbooks write subshuffle2 as σ with a subscript "(2)". */
    const bool subscript = moves_bits(stage->kind) && stage->field == I4_FIELD_ALL &&
                           reader->at[-1] == '_' && reader->at[0] == '(' &&
                           i4_is_digit(reader->at[1]);
    if (subscript) {
        stage->field = I4_FIELD_SUB;
        reader->at++;
    }
    if (!cube && stage->field == I4_FIELD_ALL)
        return !moves_bits(stage->kind) || check_unnumbered(reader, word);
    if (!i4_is_digit((unsigned char)*reader->at) && strcmp(word, "exchange") != 0)
        return i4_fail(reader->error, "%s needs a number, as in %s2", word, word);
    if (i4_is_digit((unsigned char)*reader->at) &&
        !i4_notation_number(&reader->at, UINT32_MAX, &stage->number, reader->error))
        return false;
    if (subscript && !i4_notation_accept(&reader->at, ")"))
        return i4_fail_expected(reader->error, reader->at, "')'");
    if (cube ? stage->number < bits : stage->number >= 1 && stage->number <= bits)
        return true;
    return i4_fail(
        reader->error,
        "there is no %s%" PRIu32 " at a size of %" PRIu32 ", which has %" PRIu32 " bit%s%s", word,
        stage->number, size, bits, i4_plural(bits), cube ? ", counted from 0" : "");
}

static bool read_named(struct reader *reader, struct i4_stage *stage)
{
    char word[NAME_SIZE];
    if (!i4_is_lower((unsigned char)*reader->at))
        return i4_fail_expected(reader->error, reader->at, "a function");
    read_word(reader, word);
    if (!find_name(word, stage, reader->error))
        return false;
    if (stage->kind == I4_STAGE_PM2 || stage->kind == I4_STAGE_SHIFT)
        return read_signed(reader, stage);
    return stage->kind == I4_STAGE_IDENTITY || read_bits(reader, word, stage);
}

/* ---- Compositions ---- */

static bool read_stage(struct reader *reader)
{
    struct i4_stage stage = {0};
    if (!(is_cycle(reader->at) ? read_cycles(reader, &stage) : read_named(reader, &stage)))
        return false;
    uint32_t power = 1;
    if (i4_notation_accept(&reader->at, "^")) {
        const bool bracketed = i4_notation_accept(&reader->at, "(");
        stage.inverse ^= i4_notation_accept(&reader->at, "-");
        if (!i4_notation_number(&reader->at, MAX_POWER + 1, &power, reader->error)) {
            i4_error_prefix(reader->error, "the power");
            return false;
        }
        if (bracketed && !i4_notation_accept(&reader->at, ")"))
            return i4_fail_expected(reader->error, reader->at, "')'");
    }
    /* shuffle(12) would otherwise be read as a shuffle after the cycle (1 2). */
    if (is_cycle(reader->at))
        return i4_fail(reader->error, "an input goes after the function, not in brackets; cycles "
                                      "inside a function need their own, as in shuffle((0 1))");
    if (power == 0)
        return add_stage(reader, (struct i4_stage){.kind = I4_STAGE_IDENTITY});
    while (power-- > 0)
        if (!add_stage(reader, stage))
            return false;
    return true;
}

/* The "(x)" that may follow the innermost function. */
static bool accept_argument(struct reader *reader)
{
    const char *at = reader->at;
    if (!i4_notation_accept(&at, "(") || !i4_notation_accept(&at, "x") ||
        !i4_notation_accept(&at, ")"))
        return false;
    reader->at = at;
    return true;
}

static bool read_composition(struct reader *reader)
{
    size_t depth = 0;
    do {
        while (!is_cycle(reader->at) && i4_notation_accept(&reader->at, "("))
            depth++;
        reader->at += strspn(reader->at, " ");
        if (!read_stage(reader))
            return false;
        reader->at += strspn(reader->at, " ");
        if (!accept_argument(reader) && *reader->at == '(')
            continue;
        while (depth > 0 && i4_notation_accept(&reader->at, ")"))
            depth--;
        if (!i4_notation_accept(&reader->at, "*"))
            break;
    } while (true);
    if (*reader->at == ',' && is_cycle(reader->at + 1))
        return i4_fail(reader->error, "write cycles with no commas between them, as (0 5)(1 4)");
    if (depth > 0 || *reader->at)
        return i4_fail_expected(reader->error, reader->at, depth ? "')'" : "the end");
    return true;
}

/* Drops the braces of TeX's PM2_{+3} and shuffle^{-1}. */
static void drop_braces(char *text)
{
    char *kept = text;
    for (; *text; text++)
        if (*text != '{' && *text != '}')
            *kept++ = *text;
    *kept = '\0';
}

static bool read_function(struct i4_function *function, const char *text, struct i4_error *error)
{
    struct i4_text plain = {0};
    bool read = i4_notation_normalise(text, &plain, error);
    if (read) {
        struct reader reader = {.at = plain.bytes, .function = function, .error = error};
        drop_braces(plain.bytes);
        read = is_table(reader.at) ? read_table(&reader) : read_composition(&reader);
    }
    i4_text_free(&plain);
    if (!read) {
        i4_notation_blame(error, "function", text);
        return false;
    }
    /* The stages were read from the last to act. Reversing also inverts each, so undo that. */
    i4_function_reverse(function);
    for (size_t i = 0; i < function->stage_count; i++)
        function->stages[i].inverse = !function->stages[i].inverse;
    return true;
}

struct i4_function *i4_function_new(const char *text, uint32_t size, struct i4_error *error)
{
    if (size < 1 || size > I4_MAX_TERMINALS) {
        i4_fail(error, "a function has 1 to %d (2^24) terminals, not %" PRIu32, I4_MAX_TERMINALS,
                size);
        return NULL;
    }
    struct i4_function *function = malloc(sizeof *function);
    if (!function) {
        i4_fail_memory(error);
        return NULL;
    }
    *function = (struct i4_function){.size = size, .bits = i4_log2_ceil(size)};
    if (read_function(function, text, error))
        return function;
    i4_function_free(function);
    return NULL;
}
