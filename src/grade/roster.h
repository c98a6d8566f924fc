/* A class list, and finding each student on it. */
#ifndef I4_GRADE_ROSTER_H
#define I4_GRADE_ROSTER_H

#include "grade/class.h"
#include "grade/lab.h"

enum { I4_MAX_ROSTER_BYTES = 32 << 20 };

enum i4_roster_column {
    I4_COLUMN_NAME,
    I4_COLUMN_FIRST_NAME,
    I4_COLUMN_LAST_NAME,
    I4_COLUMN_ID,          /* whatever the download has */
    I4_COLUMN_PARTICIPANT, /* Moodle's number for a student in one assignment */
    I4_COLUMN_NUMBER,      /* the university's, which no platform puts in a download */
    I4_COLUMN_EMAIL,
    I4_COLUMN_SECTION,
    I4_COLUMN_STATUS,
    I4_COLUMN_GRADE,
    I4_COLUMN_MAX_GRADE,
    I4_COLUMN_COMMENTS,
    I4_COLUMNS,
};

struct i4_roster_row {
    const char **cells;
    size_t cell_count;
    const char *name;           /* "" if there is none */
    const char *id;             /* likewise */
    struct i4_student *student; /* once matched; NULL if nothing was handed in */
};

/* A zeroed one is empty. */
struct i4_roster {
    const char *path; /* borrowed */
    struct i4_roster_row header;
    size_t columns[I4_COLUMNS]; /* from 1; 0 if there is no such column */
    struct i4_roster_row *rows;
    size_t count;
    size_t capacity;
    struct i4_arena arena;
};

/* `encoding` is for a file that is not UTF-8, and may be NULL. Free the roster either way. */
bool i4_roster_read(struct i4_roster *roster, const char *path, const char *encoding,
                    struct i4_error *error);
void i4_roster_free(struct i4_roster *roster);

/* Never NULL. */
const char *i4_roster_cell(const struct i4_roster *roster, const struct i4_roster_row *row,
                           enum i4_roster_column column);

/* ---- match.c ---- */

/* Gives each marked student a row or a doubt. Of two with one id, the better is kept. False when
 * out of memory. */
bool i4_roster_match(struct i4_roster *roster, const struct i4_lab *lab,
                     struct i4_class_work *work);

#endif
