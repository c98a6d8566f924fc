/* Finds the separator of a table. Each line of numbers has a vote. */
#include "data/reader.h"

enum { MAX_GROUPS = 3 }; /* of thousands; a line of more is a row of values */

enum vote { VOTE_COMMA, VOTE_SEMICOLON, VOTE_TAB, VOTE_SPACE, VOTE_NONE, VOTES };

/* What lies between the cells of a line. */
struct gaps {
    size_t semicolons, tabs, commas, spaces;
    size_t tight_commas; /* with a digit on each side */
    size_t digit_spaces; /* runs of spaces between two numbers */
    bool has_groups;     /* one of those comes before exactly three digits, as in 1 234 */
    bool commas_in_a_row;
    bool tight_in_a_row;
    bool ends_in_comma;
    bool was_comma, was_tight;
};

/* How a line of digits with commas among them could be one number. */
enum pair {
    PAIR_NOT,
    PAIR_HUNDREDS, /* 100,200,300, which is more likely three */
    PAIR_PLAIN,    /* 1,5 */
    PAIR_GROUPED,  /* 1,234 or 1,234,567 */
    PAIR_DECIMAL,  /* 1,05 */
    PAIRS,
};

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static void add_gap(struct gaps *gaps, const char *gap, size_t length, bool after_digit)
{
    const bool is_semicolon = memchr(gap, ';', length);
    const bool is_comma = !is_semicolon && memchr(gap, ',', length);
    const bool is_tight = is_comma && length == 1 && after_digit && i4_is_digit(gap[1]);
    if (is_semicolon) {
        gaps->semicolons++;
    } else if (is_comma) {
        gaps->commas++;
        gaps->tight_commas += is_tight;
    } else if (memchr(gap, '\t', length)) {
        gaps->tabs++;
    } else {
        gaps->spaces++;
        gaps->digit_spaces += after_digit && !i4_is_letter(gap[length]);
        gaps->has_groups |= after_digit && length == 1 && count_digits(gap + 1) == 3;
    }
    gaps->commas_in_a_row |= is_comma && gaps->was_comma;
    gaps->tight_in_a_row |= is_tight && gaps->was_tight;
    gaps->was_comma = is_comma;
    gaps->was_tight = is_tight;
}

static struct gaps find_gaps(const struct line *line)
{
    struct gaps gaps = {0};
    const char *first = i4_skip_blanks(line->text);
    for (const char *at = first; *at;) {
        const size_t length = strspn(at, " \t,;");
        const char *quote = *at == '"' ? strchr(at + 1, '"') : NULL;
        if (length > 0 && at[length])
            add_gap(&gaps, at, length, at > first && i4_is_digit(at[-1]));
        gaps.ends_in_comma = memchr(at, ',', length) != NULL;
        at = quote ? quote + 1 : at + (length ? length : 1);
    }
    return gaps;
}

static enum vote vote_of(const struct line *line)
{
    const struct gaps gaps = find_gaps(line);
    if (gaps.semicolons)
        return VOTE_SEMICOLON;
    if (gaps.tabs)
        return gaps.digit_spaces && !gaps.has_groups ? VOTE_SPACE : VOTE_TAB;
    /* In "1,5 2,5" the commas are decimal. */
    if (gaps.commas && (!gaps.digit_spaces || gaps.tight_commas < gaps.commas ||
                        gaps.commas_in_a_row || strpbrk(line->text, ".:")))
        return VOTE_COMMA;
    if (gaps.spaces)
        return VOTE_SPACE;
    return gaps.ends_in_comma ? VOTE_COMMA : VOTE_NONE;
}

static bool is_numeric(const struct line *line)
{
    size_t digits = 0;
    size_t letters = 0;
    for (const char *at = line->text; *at; at++) {
        digits += i4_is_digit(*at);
        letters += i4_is_letter(*at);
    }
    return digits > letters;
}

static enum pair pair_of(const char *text, size_t length)
{
    const char *end = text + length;
    text = i4_skip_blanks(text);
    const bool negative = *text == '-';
    text += negative;
    const size_t before = count_digits(text);
    if (before == 0 || text[before] != ',')
        return PAIR_NOT;
    const char *second = text + before + 1;
    const size_t after = count_digits(second);
    const char *rest = second + after;
    size_t groups = 1;
    for (; after == 3 && groups < MAX_GROUPS && *rest == ',' && count_digits(rest + 1) == 3;
         groups++)
        rest += 4;
    const bool has_point = *rest == '.';
    rest += has_point ? 1 + count_digits(rest + 1) : 0;
    if (after == 0 || rest + strspn(rest, " \t;") < end || (text[0] == '0' && before > 1))
        return PAIR_NOT;
    if (after == 3 && before <= 3 && text[0] != '0')
        return groups > 1 && before == 3 ? PAIR_HUNDREDS : PAIR_GROUPED;
    if (has_point || groups > 1)
        return PAIR_NOT;
    return (second[0] == '0' && after > 1) || (negative && text[0] == '0') ? PAIR_DECIMAL
                                                                           : PAIR_PLAIN;
}

bool i4_separator_is_doubtful(const char *text, size_t length)
{
    return pair_of(text, length) >= PAIR_GROUPED;
}

bool i4_separator_is_clear(const char *text, size_t length)
{
    return pair_of(text, length) == PAIR_NOT && is_numeric(&(struct line){text, length, 0});
}

/* If no line has more than a comma between digits, there may be two columns or one. */
static bool settle_pairs(struct reader *reader)
{
    const struct line *first[PAIRS] = {0};
    for (size_t i = 0; i < reader->held_count; i++) {
        const struct line *line = &reader->held[i];
        const char *comma = strchr(line->text, ',');
        if (!is_numeric(line) && comma && i4_is_letter(comma[1 + (comma[1] == '"')]))
            return true; /* a header names the columns */
        const enum pair pair = pair_of(line->text, line->length);
        if (comma && is_numeric(line) && !first[pair])
            first[pair] = line;
    }
    if (first[PAIR_NOT])
        return true;
    if (first[PAIR_DECIMAL])
        reader->layout.separator = ';';
    else if (first[PAIR_GROUPED] && !first[PAIR_PLAIN])
        return i4_reader_refuse(
            reader, first[PAIR_GROUPED], NULL,
            "this could be several values, or one with a thousands separator or a decimal comma; "
            "put a space after each comma that separates values, and write numbers without any");
    else
        reader->may_be_one_column = reader->table->type == I4_TYPE_FLOAT;
    if (first[PAIR_PLAIN] && reader->may_be_one_column)
        i4_reader_note(reader, first[PAIR_PLAIN]->number,
                       "commas were read as separators; if they are decimal commas, put "
                       "the line sep=; above the table");
    return true;
}

/* "1,5, 2,5" and "1,234, 5,678". */
static bool check_spacing(struct reader *reader)
{
    const struct line *last = &reader->held[reader->held_count - 1];
    for (const struct line *line = reader->held; line <= last; line++) {
        const struct gaps gaps = find_gaps(line);
        if (is_numeric(line) &&
            (gaps.tight_in_a_row || gaps.tight_commas < 2 ||
             gaps.commas != 2 * gaps.tight_commas - 1 || strchr(line->text, '.')))
            return true;
    }
    return !is_numeric(last) ||
           i4_reader_refuse(reader, last, NULL,
                            "every other comma seems to be inside a number; write numbers without "
                            "commas in them, or space all the commas alike");
}

bool i4_separator_find(struct reader *reader)
{
    size_t votes[2][VOTES] = {{0}};
    bool any_numeric = false;
    if (reader->layout.separator)
        return true;
    for (size_t i = 0; i < reader->held_count; i++) {
        const bool numeric = is_numeric(&reader->held[i]);
        votes[numeric][vote_of(&reader->held[i])]++;
        any_numeric |= numeric;
    }
    const size_t *counted = votes[any_numeric];
    size_t winner = VOTE_SPACE;
    for (size_t vote = VOTE_SPACE; vote-- > 0;)
        if (counted[vote] > 0 && counted[vote] >= counted[winner])
            winner = vote;
    winner = winner == VOTE_TAB && counted[VOTE_SPACE] > 0 ? VOTE_SPACE : winner;
    reader->layout.separator = ",;\t "[winner];
    return winner != VOTE_COMMA || (settle_pairs(reader) && check_spacing(reader));
}
