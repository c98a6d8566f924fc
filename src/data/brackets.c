/* Arrays as MATLAB, NumPy, Python, JSON and C write them. */
#include "data/reader.h"

static const char breaks[] = " \t,;[]{}";

/* Only a name or a call may stand between "=" and the bracket: in "A = 2 * [" something else
 * would be done to the values. */
static bool may_precede(const char *start, const char *bracket)
{
    const char *at = bracket;
    while (at > start && i4_is_blank(at[-1]))
        at--;
    if (at > start && at[-1] == '(')
        while (at > start &&
               (i4_is_letter(at[-1]) || i4_is_digit(at[-1]) || strchr("(._ ", at[-1])))
            at--;
    return at == start || at[-1] == '=';
}

const char *i4_brackets_opening(const struct line *line)
{
    for (const char *at = strpbrk(line->text, "[{"); at; at = strpbrk(at + 1, "[{")) {
        if (!may_precede(line->text, at))
            continue;
        const char *value = at + strspn(at, "[{ \t");
        const size_t length = strcspn(value, breaks);
        const bool is_values =
            length ? i4_numeral_kind(value, length) != I4_NUMERAL_WORD : *value != ',';
        return is_values ? at : NULL;
    }
    return NULL;
}

static bool refuse_at(struct reader *reader, const struct line *line, const char *at,
                      const char *message)
{
    return i4_reader_refuse(reader, line, &(struct cell){.text = at, .length = 1}, "%s", message);
}

static bool refuse_ragged(struct reader *reader, const struct line *line)
{
    return i4_reader_refuse(reader, line, NULL,
                            "this row is not as long as the first, which has %zu values; make "
                            "them equally long",
                            reader->table->columns);
}

/* NumPy wraps a plain list over several lines, of which the last may be short. */
static bool end_row(struct reader *reader, const struct line *line, bool may_be_short)
{
    struct brackets *state = &reader->brackets;
    struct i4_table *table = reader->table;
    const size_t count = state->in_row;
    const bool is_mixed = state->tight_comma && state->bare_space;
    state->in_row = 0;
    state->tight_comma = state->bare_space = false;
    if (count == 0)
        return true;
    if (is_mixed)
        return i4_reader_refuse(reader, line, NULL,
                                "both commas and spaces separate the values of this row; between "
                                "brackets use one or the other, and decimal points");
    if (state->short_row)
        return refuse_ragged(reader, &(struct line){.number = state->short_row});
    table->columns = table->columns ? table->columns : count;
    if (count < table->columns && may_be_short && !state->has_rows)
        state->short_row = line->number;
    return count == table->columns || state->short_row || refuse_ragged(reader, line);
}

static bool take_mark(struct reader *reader, const struct line *line, const char *at)
{
    struct brackets *state = &reader->brackets;
    if (*at == ',') {
        if (state->after_comma)
            return i4_cell_take(reader, line, &(struct cell){.text = at});
        state->tight_comma |= at > line->text && i4_is_digit(at[-1]) && i4_is_digit(at[1]);
        return state->after_comma = true;
    }
    const bool opens = *at == '[' || *at == '{';
    if (opens && state->depth++ == 0)
        state->opened_at = line->number;
    state->has_rows |= *at == ';' || state->depth > 1;
    state->after_comma = opens || *at == ';';
    state->depth -= *at == ']' || *at == '}';
    return end_row(reader, line, state->depth == 0 && state->opened_at != line->number);
}

static bool take_value(struct reader *reader, const struct line *line, struct cell cell)
{
    struct brackets *state = &reader->brackets;
    state->bare_space |= state->in_row > 0 && !state->after_comma;
    state->after_comma = false;
    state->in_row++;
    if (cell.length > 2 && strchr("\"'", cell.text[0]) &&
        cell.text[cell.length - 1] == cell.text[0])
        cell = (struct cell){cell.text + 1, cell.length - 2, true};
    return i4_cell_take(reader, line, &cell);
}

/* NumPy also prints "..." after three values, for those that it leaves out. */
static bool is_continuation(const struct reader *reader, const char *at)
{
    const struct brackets *state = &reader->brackets;
    return strncmp(at, "...", 3) == 0 && !*i4_skip_blanks(at + 3) && state->depth == 1 &&
           (state->has_rows ? state->in_row > 0 || reader->table->count == 0
                            : reader->table->count != 3);
}

/* What may follow an array: the end of a call or a statement, and NumPy's dtype. */
static const char *skip_closing(const char *at)
{
    at += strspn(at, " \t),;");
    if (strncmp(at, "dtype", 5) != 0)
        return at;
    at += strcspn(at, ")");
    return at + strspn(at, " \t),;");
}

bool i4_brackets_take(struct reader *reader, const struct line *line)
{
    struct brackets *state = &reader->brackets;
    const char *at = state->started ? line->text : i4_brackets_opening(line);
    state->started = true;
    while (*(at = state->depth ? i4_skip_blanks(at) : skip_closing(at))) {
        const size_t length = strcspn(at, breaks);
        if (state->depth == 0 && *at != '[' && *at != '{')
            return refuse_at(reader, line, at,
                             "this comes after the array's last bracket; a file holds one array, "
                             "with nothing done to it");
        if (is_continuation(reader, at))
            return true;
        if (length ? !take_value(reader, line, (struct cell){.text = at, .length = length})
                   : !take_mark(reader, line, at))
            return false;
        at += length ? length : 1;
    }
    /* In MATLAB a line is a row; within inner brackets or after a comma it is only wrapped. */
    return state->depth != 1 || state->after_comma || end_row(reader, line, true);
}

bool i4_brackets_finish(struct reader *reader)
{
    const struct brackets *state = &reader->brackets;
    struct i4_table *table = reader->table;
    const struct line opening = {.number = state->opened_at};
    if (state->depth > 0)
        return i4_reader_refuse(reader, &opening, NULL,
                                "a bracket of this array is never closed; was the file cut short?");
    if (state->short_row)
        table->columns = table->count;
    return table->count > 0 || i4_reader_refuse(reader, &opening, NULL, "the array has no values");
}
