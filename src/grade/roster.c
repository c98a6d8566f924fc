#include "grade/roster.h"

#include <csv.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/decode.h"
#include "base/unicode.h"

/* Without spaces or underscores. They are those of Moodle, Canvas and Chinese class lists. */
static const char *const headings[I4_COLUMNS][7] = {
    [I4_COLUMN_NAME] = {"name", "fullname", "student", "studentname", "姓名", "学生姓名"},
    [I4_COLUMN_FIRST_NAME] = {"firstname"},
    [I4_COLUMN_LAST_NAME] = {"lastname", "surname"},
    [I4_COLUMN_ID] = {"id"},
    [I4_COLUMN_PARTICIPANT] = {"identifier"},
    [I4_COLUMN_NUMBER] = {"idnumber", "sisuserid", "studentid", "studentnumber", "学号",
                          "学号/工号"},
    [I4_COLUMN_EMAIL] = {"email", "emailaddress"},
    [I4_COLUMN_SECTION] = {"section"},
    [I4_COLUMN_STATUS] = {"status"},
    [I4_COLUMN_GRADE] = {"grade"},
    [I4_COLUMN_MAX_GRADE] = {"maximumgrade"},
    [I4_COLUMN_COMMENTS] = {"feedbackcomments"},
};

struct roster_reader {
    struct i4_roster *roster;
    struct i4_strings cells; /* of the current row */
    struct i4_text scratch;
    bool out_of_memory;
};

const char *i4_roster_cell(const struct i4_roster *roster, const struct i4_roster_row *row,
                           enum i4_roster_column column)
{
    const size_t number = roster->columns[column];
    return number > 0 && number <= row->cell_count ? row->cells[number - 1] : "";
}

static void *keep(struct roster_reader *reader, const void *bytes, size_t size)
{
    void *copy = i4_arena_copy(&reader->roster->arena, bytes, size);
    reader->out_of_memory |= !copy || reader->scratch.failed;
    return copy;
}

static void take_cell(void *bytes, size_t size, void *context)
{
    struct roster_reader *reader = context;
    struct i4_strings *cells = &reader->cells;
    const char *cell = size ? keep(reader, bytes, size) : "";
    reader->out_of_memory |= !I4_RESERVE(cells->items, cells->capacity, cells->count + 1);
    if (!reader->out_of_memory)
        cells->items[cells->count++] = cell;
}

static void find_column(struct roster_reader *reader, const char *heading, size_t number)
{
    struct i4_text *key = &reader->scratch;
    i4_text_truncate(key, 0);
    for (const char *at = heading; *at; at++)
        if (*at != ' ' && *at != '_')
            i4_text_append(key, at, 1);
    for (size_t column = 0; column < I4_COLUMNS; column++)
        for (const char *const *known = headings[column]; *known; known++)
            if (!reader->roster->columns[column] && i4_strcasecmp(i4_text_string(key), *known) == 0)
                reader->roster->columns[column] = number;
}

/* The rows before the header, such as a title, are skipped. */
static void try_header(struct roster_reader *reader, const struct i4_roster_row *row)
{
    struct i4_roster *roster = reader->roster;
    memset(roster->columns, 0, sizeof roster->columns);
    for (size_t i = 0; i < row->cell_count; i++)
        find_column(reader, row->cells[i], i + 1);
    for (size_t column = 0; column <= I4_COLUMN_NUMBER; column++)
        if (roster->columns[column])
            roster->header = *row;
}

static const char *name_of(struct roster_reader *reader, const struct i4_roster_row *row)
{
    const char *first = i4_roster_cell(reader->roster, row, I4_COLUMN_FIRST_NAME);
    const char *last = i4_roster_cell(reader->roster, row, I4_COLUMN_LAST_NAME);
    if (reader->roster->columns[I4_COLUMN_NAME])
        return i4_roster_cell(reader->roster, row, I4_COLUMN_NAME);
    i4_text_truncate(&reader->scratch, 0);
    i4_text_printf(&reader->scratch, "%s%s%s", first, *first && *last ? " " : "", last);
    return keep(reader, i4_text_string(&reader->scratch), reader->scratch.length);
}

/* Moodle's worksheet writes "Participant 512". */
static const char *id_of(const struct i4_roster *roster, const struct i4_roster_row *row)
{
    const char *id = i4_roster_cell(roster, row, I4_COLUMN_ID);
    const char *participant = i4_roster_cell(roster, row, I4_COLUMN_PARTICIPANT);
    participant += strcspn(participant, "0123456789");
    return *id ? id : *participant ? participant : i4_roster_cell(roster, row, I4_COLUMN_NUMBER);
}

/* False for a line such as "-----", and for a Markdown fence. */
static bool has_word(const char *cell)
{
    return cell[strspn(cell, " -=_`~*")] != '\0';
}

static void take_row(int terminator, void *context)
{
    struct roster_reader *reader = context;
    struct i4_roster *roster = reader->roster;
    struct i4_roster_row row = {.cell_count = reader->cells.count};
    (void)terminator;
    reader->cells.count = 0;
    row.cells = i4_arena_alloc(&roster->arena, (row.cell_count + 1) * sizeof *row.cells);
    reader->out_of_memory |= !row.cells;
    if (reader->out_of_memory)
        return;
    memcpy(row.cells, reader->cells.items, row.cell_count * sizeof *row.cells);
    if (!roster->header.cells) {
        try_header(reader, &row);
        return;
    }
    row.name = name_of(reader, &row);
    row.id = id_of(roster, &row);
    reader->out_of_memory |= !I4_RESERVE(roster->rows, roster->capacity, roster->count + 1);
    /* Canvas has one or two rows about the assignments. */
    if (!reader->out_of_memory &&
        (has_word(row.id) || (has_word(row.name) && !strstr(row.name, "Points Possible"))))
        roster->rows[roster->count++] = row;
}

/* Excel writes semicolons where the comma is the decimal mark. */
static unsigned char commonest_separator(const struct i4_text *text)
{
    size_t counts[256] = {0};
    for (size_t i = 0; i < text->length; i++)
        counts[(unsigned char)text->bytes[i]]++;
    const unsigned char other = counts['\t'] > counts[';'] ? '\t' : ';';
    return counts[other] > counts[','] ? other : ',';
}

static bool parse(struct i4_roster *roster, const struct i4_text *text, struct i4_error *error)
{
    struct roster_reader reader = {.roster = roster};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, commonest_separator(text));
    const size_t used = csv_parse(&parser, text->bytes, text->length, take_cell, take_row, &reader);
    const bool is_whole =
        used == text->length && csv_fini(&parser, take_cell, take_row, &reader) == 0;
    reader.out_of_memory |= csv_error(&parser) == CSV_ENOMEM;
    csv_free(&parser);
    free(reader.cells.items);
    i4_text_free(&reader.scratch);
    size_t line = 1;
    for (size_t i = 0; i + 1 < used; i++)
        line += text->bytes[i] == '\n';
    if (reader.out_of_memory)
        return i4_fail_memory(error);
    if (!is_whole)
        return i4_fail(error, "line %zu: a double quote is misplaced or not closed", line);
    if (!roster->header.cells)
        return i4_fail(error, "a roster needs a header with a column \"name\", \"id\" or both");
    return (roster->count > 0 || i4_fail(error, "it lists no student")) &&
           (roster->count <= I4_MAX_STUDENTS ||
            i4_fail(error, "it lists too many students: the limit is %d", I4_MAX_STUDENTS));
}

bool i4_roster_read(struct i4_roster *roster, const char *path, const char *encoding,
                    struct i4_error *error)
{
    struct i4_text text = {0};
    roster->path = path;
    bool good = i4_file_read(path, I4_MAX_ROSTER_BYTES, "a roster", &text, error);
    if (good) {
        good = i4_text_decode(&text, i4_utf8_is_valid(text.bytes, text.length) ? NULL : encoding,
                              error) &&
               parse(roster, &text, error);
        if (!good)
            i4_error_prefix(error, "%s", path);
    }
    i4_text_free(&text);
    return good;
}

void i4_roster_free(struct i4_roster *roster)
{
    free(roster->rows);
    i4_arena_free(&roster->arena);
    *roster = (struct i4_roster){0};
}
