/* Matching students to the rows of a roster: first all who can be matched by id, then the rest by
 * name. Names are compared without case, spaces or punctuation, and may begin at any word, so
 * "Ann Marie Lee", "Lee, Ann Marie" and Canvas's "leeannmarie" are one name. A key that two rows
 * share matches neither. */
#include "base/file.h"
#include "base/unicode.h"
#include "grade/mark.h"
#include "grade/roster.h"

enum { NO_ROW = -1, SEVERAL_ROWS = -2, MAX_NAME_WORDS = 8 };

/* A key begins with one of these. */
enum key_kind {
    ANY_ID = 'i',
    MOODLE_ID = 'p',
    UNIVERSITY_ID = 'u',
    EXACT_NAME = 'n',
    TURNED_NAME = 't'
};

struct matcher {
    struct i4_roster *roster;
    json_t *rows; /* by key */
    struct i4_text key;
    bool out_of_memory;
};

/* Starts at word `first`, and wraps round. Returns the number of words. */
static size_t make_key(struct matcher *matcher, enum key_kind kind, const char *text, size_t first)
{
    struct i4_text folded = {0};
    struct i4_text head = {0};
    size_t words = 0;
    bool in_word = false;
    /* Excel drops an id's leading zeros, and other programs write 51 as 51.0. */
    const bool is_id = kind != EXACT_NAME && kind != TURNED_NAME;
    while (is_id && text[0] == '0' && text[1])
        text++;
    const bool has_point = is_id && i4_path_has_suffix(text, ".0");
    i4_utf8_add_key(&folded, text, strlen(text) - (has_point ? strlen(".0") : 0));
    i4_text_truncate(&matcher->key, 0);
    i4_text_printf(&matcher->key, "%c", kind);
    for (size_t at = 0; at < folded.length;) {
        const int32_t character = i4_char_fold(i4_utf8_next(folded.bytes, folded.length, &at));
        const bool is_letter = character > 0 && i4_char_is_wordlike(character);
        words += is_letter && !in_word;
        in_word = is_letter;
        if (is_letter)
            i4_utf8_add(words > first ? &matcher->key : &head, character);
    }
    i4_text_add(&matcher->key, i4_text_string(&head));
    matcher->out_of_memory |= folded.failed || head.failed || matcher->key.failed;
    i4_text_free(&folded);
    i4_text_free(&head);
    return words;
}

static json_int_t row_at_key(const struct matcher *matcher)
{
    const json_t *row = json_object_get(matcher->rows, i4_text_string(&matcher->key));
    return row ? json_integer_value(row) : NO_ROW;
}

static json_int_t find(struct matcher *matcher, enum key_kind kind, const char *text)
{
    return text && make_key(matcher, kind, text, 0) > 0 ? row_at_key(matcher) : NO_ROW;
}

static void add_keys(struct matcher *matcher, enum key_kind kind, const char *text, json_int_t row)
{
    const size_t turns = kind == TURNED_NAME ? MAX_NAME_WORDS : 1;
    for (size_t first = 0; first < turns && first < make_key(matcher, kind, text, first); first++) {
        const json_int_t old = row_at_key(matcher);
        matcher->out_of_memory |=
            json_object_set_new_nocheck(
                matcher->rows, i4_text_string(&matcher->key),
                json_integer(old == NO_ROW || old == row ? row : SEVERAL_ROWS)) != 0;
    }
}

static void index_rows(struct matcher *matcher)
{
    const struct i4_roster *roster = matcher->roster;
    for (size_t i = 0; i < roster->count; i++) {
        const struct i4_roster_row *row = &roster->rows[i];
        const char *participant = i4_roster_cell(roster, row, I4_COLUMN_PARTICIPANT);
        add_keys(matcher, ANY_ID, i4_roster_cell(roster, row, I4_COLUMN_ID), (json_int_t)i);
        add_keys(matcher, MOODLE_ID, participant + strcspn(participant, "0123456789"),
                 (json_int_t)i);
        add_keys(matcher, UNIVERSITY_ID, i4_roster_cell(roster, row, I4_COLUMN_NUMBER),
                 (json_int_t)i);
        add_keys(matcher, EXACT_NAME, row->name, (json_int_t)i);
        add_keys(matcher, TURNED_NAME, row->name, (json_int_t)i);
    }
}

/* Canvas puts the family name first, whatever the roster does. */
static json_int_t find_by_name(struct matcher *matcher, const struct i4_student *student)
{
    const json_int_t row =
        student->platform == I4_PLATFORM_CANVAS ? NO_ROW : find(matcher, EXACT_NAME, student->name);
    return row == NO_ROW ? find(matcher, TURNED_NAME, student->name) : row;
}

static json_int_t find_id(struct matcher *matcher, const struct i4_student *student, const char *id)
{
    const json_int_t row = student->platform == I4_PLATFORM_MOODLE ? find(matcher, MOODLE_ID, id)
                           : student->platform                     ? NO_ROW
                                               : find(matcher, UNIVERSITY_ID, id);
    return row == NO_ROW ? find(matcher, ANY_ID, id) : row;
}

/* An id that is too short for owner.h to be sure of is tried too: the whole name, or its start. */
static json_int_t find_by_id(struct matcher *matcher, const struct i4_student *student)
{
    if (student->id || student->platform)
        return find_id(matcher, student, student->id);
    struct i4_text start = {0};
    i4_text_append(&start, student->name, strcspn(student->name, "-_ +"));
    json_int_t row = find_id(matcher, student, student->name);
    row = row == NO_ROW ? find_id(matcher, student, start.bytes) : row;
    matcher->out_of_memory |= start.failed;
    i4_text_free(&start);
    return row;
}

static void match_by_id(struct matcher *matcher, const struct i4_lab *lab,
                        struct i4_student *student)
{
    const json_int_t found = find_by_id(matcher, student);
    const json_int_t named = find_by_name(matcher, student);
    if (found == SEVERAL_ROWS)
        student->doubt = "the roster has this id more than once";
    else if (found >= 0 && named >= 0 && named != found)
        student->doubt = "the id is one student's on the roster, and the name another's";
    if (found < 0 || student->doubt)
        return;
    struct i4_roster_row *row = &matcher->roster->rows[found];
    student->row = row;
    if (row->student && !i4_mark_is_better(lab, student->best, row->student->best)) {
        student->is_superseded = true;
        return;
    }
    if (row->student)
        row->student->is_superseded = true;
    row->student = student;
}

/* `claims` counts, for each row, the students who have its name. */
static void match_by_name(struct matcher *matcher, struct i4_student *student, const size_t *claims)
{
    const json_int_t found = find_by_name(matcher, student);
    struct i4_roster_row *row = found >= 0 ? &matcher->roster->rows[found] : NULL;
    if (!row) {
        student->doubt =
            found == NO_ROW ? "not on the roster" : "the roster has this name more than once";
    } else if (row->student || claims[found] > 1) {
        student->doubt = "more than one submission has this name";
    } else {
        student->row = row;
        row->student = student;
    }
}

static bool is_unmatched(const struct i4_student *student)
{
    return !student->is_left_out && !student->row && !student->doubt;
}

bool i4_roster_match(struct i4_roster *roster, const struct i4_lab *lab, struct i4_class_work *work)
{
    struct matcher matcher = {.roster = roster, .rows = json_object()};
    struct i4_student *const end = work->students + work->count;
    size_t *claims = i4_arena_alloc(&roster->arena, (roster->count + 1) * sizeof *claims);
    index_rows(&matcher);
    for (struct i4_student *student = work->students; claims && student < end; student++) {
        if (is_unmatched(student))
            match_by_id(&matcher, lab, student);
        const json_int_t named = is_unmatched(student) ? find_by_name(&matcher, student) : NO_ROW;
        if (named >= 0)
            claims[named]++;
    }
    for (struct i4_student *student = work->students; claims && student < end; student++)
        if (is_unmatched(student))
            match_by_name(&matcher, student, claims);
    json_decref(matcher.rows);
    i4_text_free(&matcher.key);
    return claims && !matcher.out_of_memory;
}
