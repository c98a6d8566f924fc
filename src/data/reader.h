/* What the parts of the table reader share. A file passes through a piece at a time:
 *
 *     reader.c  bytes   →  lines.c  non-empty lines  →  rows.c or brackets.c  values
 *               ↳ npy.c, png.c,     ↳ the first are held back until separator.c and layout.c
 *                 pgm.c               have told from them how the table is written
 *
 * Each function that returns false has filled the reader's error. */
#ifndef I4_DATA_READER_H
#define I4_DATA_READER_H

#include "base/array.h"
#include "base/file.h"
#include "data/numeral.h"
#include "data/table.h"

enum { I4_HELD_LINES = 1000 }; /* from which the layout is found */

/* Folded to ASCII where it can be, without any comment, and ended by a NUL. */
struct line {
    const char *text;
    size_t length;
    uint32_t number;
};

/* A part of a line, without the spaces and quotes around it. */
struct cell {
    const char *text;
    size_t length;
    bool quoted;
};

struct layout {
    bool bracketed;
    char separator; /* ' ' is any run of spaces and tabs */
    size_t first;   /* the first of the held lines that has values */
    size_t margin;  /* empty cells that begin each row */
    size_t skipped; /* the margin, and a label if the rows have one */
    size_t width;   /* cells in a row, those included */
};

/* Where something was first seen. */
struct first_seen {
    uint32_t line;
    char text[I4_NUMBER_SIZE];
};

struct marks {
    struct first_seen comma, point;
    bool sure_comma, sure_point; /* one was seen that cannot be a thousands separator */
    bool unmarked;               /* a number had neither */
};

struct brackets {
    uint32_t depth;
    uint32_t opened_at; /* the line */
    uint32_t short_row; /* the line of one that is allowed only if it is the last */
    size_t in_row;
    bool started;
    bool has_rows;                /* by semicolons or inner brackets */
    bool after_comma;             /* or after an opening bracket: no value has come since */
    bool tight_comma, bare_space; /* what has separated the values of this row */
};

struct octave {
    bool is_announced; /* by the first line that Octave writes */
    bool has_variable;
    uint32_t name_line;
};

struct reader {
    const char *name;
    const char *encoding;
    struct i4_table *table;
    size_t capacity;
    struct i4_diagnostics *diagnostics;
    struct i4_error *error;

    struct i4_input input;
    size_t offset;

    struct line *held;
    size_t held_count;
    size_t held_capacity;
    size_t held_bytes;
    struct i4_arena arena;
    bool settled; /* the layout is known */
    struct layout layout;
    uint32_t first_line; /* that has values */
    bool has_header;
    bool may_be_one_column; /* the two that are read, if its commas are decimal */
    struct marks marks;
    struct brackets brackets;
    struct octave octave;
    struct first_seen total; /* the first of the last rows, if they are all labelled as totals */

    bool has_colour; /* of a picture; each gets one note */
    bool has_transparency;
};

/* ---- reader.c ---- */

/* Adds up to `count` bytes of the file to *bytes; fewer means that it has ended. */
bool i4_reader_fetch(struct reader *reader, size_t count, struct i4_text *bytes);

/* The most values that will be kept. */
size_t i4_reader_max_values(const struct reader *reader);

bool i4_reader_add(struct reader *reader, uint64_t word);

/* `line` may be NULL, and so may `cell`. */
void i4_reader_report(struct reader *reader, enum i4_severity severity, const struct line *line,
                      const struct cell *cell, const char *format, ...) I4_PRINTF(5, 6);

#define i4_reader_refuse(reader, ...)                                                              \
    (i4_reader_report(reader, I4_SEVERITY_ERROR, __VA_ARGS__), i4_failure())
#define i4_reader_note(reader, at, ...)                                                            \
    i4_reader_report(reader, I4_SEVERITY_NOTE, &(struct line){.number = (at)}, NULL, __VA_ARGS__)

/* ---- lines.c, npy.c: each is given the first bytes of the file ---- */

bool i4_lines_read(struct reader *reader, struct i4_text *bytes);

bool i4_npy_is(const struct i4_text *bytes);
bool i4_npy_read(struct reader *reader, struct i4_text *bytes);
void i4_npy_add_header(const struct i4_table_source *table, struct i4_text *out);

/* ---- octave.c ---- */

/* Is given each line with its comment. Refuses what Octave did not save as a plain table. */
bool i4_octave_check(struct reader *reader, const struct line *line);

/* ---- totals.c ---- */

void i4_totals_check_header(struct reader *reader, const struct line *line);
void i4_totals_see_label(struct reader *reader, const struct line *line, const struct cell *label);
void i4_totals_finish(struct reader *reader);

/* ---- cells.c ---- */

struct splitter {
    const char *at; /* NULL after the last cell */
    const char *end;
    char separator;
};

struct splitter i4_cells_of(const struct line *line, char separator);
bool i4_cells_next(struct splitter *splitter, struct cell *cell);

/* Reads the cell as the next value of the table. */
bool i4_cell_take(struct reader *reader, const struct line *line, const struct cell *cell);

/* Refuses a table whose decimal marks leave a doubt. */
bool i4_cells_finish(struct reader *reader);

/* ---- separator.c, layout.c: they look at the held lines ---- */

bool i4_separator_find(struct reader *reader);

/* Whether two values with only a comma between them would be taken for one number. */
bool i4_separator_is_doubtful(const char *text, size_t length);

/* Whether the row shows that commas separate the values, in the whole table. */
bool i4_separator_is_clear(const char *text, size_t length);

bool i4_layout_find(struct reader *reader);

/* ---- rows.c, brackets.c ---- */

bool i4_rows_take(struct reader *reader, const struct line *line);
bool i4_rows_finish(struct reader *reader);

/* The bracket with which the line opens an array, or NULL. */
const char *i4_brackets_opening(const struct line *line);
bool i4_brackets_take(struct reader *reader, const struct line *line);
bool i4_brackets_finish(struct reader *reader);

static inline bool i4_is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline const char *i4_skip_blanks(const char *text)
{
    while (i4_is_blank(*text))
        text++;
    return text;
}

#endif
