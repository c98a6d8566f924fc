/* The marks as files for spreadsheets and platforms. */
#include <csv.h>
#include <math.h>

#include "base/array.h"
#include "base/csv.h"
#include "base/xml.h"
#include "commands/grade/grade.h"
#include "data/numeral.h"

/* A verdict is one of our own words, and so needs no quotes. */
static void add_cell(struct i4_text *out, const char *key, const json_t *value)
{
    char number[I4_NUMBER_SIZE];
    if (json_is_number(value))
        i4_text_add(out, i4_float_format(json_number_value(value), number));
    else if (json_is_boolean(value))
        i4_text_add(out, json_is_true(value) ? "true" : "false");
    else if (json_is_string(value) && strcmp(key, "verdict") == 0)
        i4_text_add(out, json_string_value(value));
    else if (json_is_string(value))
        i4_csv_add_text(out, json_string_value(value));
}

/* A key is looked for in the entry, and then in its statistics. */
static void add_table(struct i4_text *out, const json_t *entries, const char *const *keys,
                      size_t count)
{
    for (size_t k = 0; k < count; k++)
        i4_text_printf(out, "%s%s", keys[k], k + 1 < count ? "," : "\n");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        for (size_t k = 0; k < count; k++) {
            const json_t *value = json_object_get(entry, keys[k]);
            add_cell(out, keys[k],
                     value ? value : json_object_get(json_object_get(entry, "stats"), keys[k]));
            i4_text_add(out, k + 1 < count ? "," : "\n");
        }
    }
    i4_csv_finish(out);
}

void i4_format_marks(const json_t *answer, struct i4_text *out)
{
    enum { LEADING = 6 };
    const char *keys[LEADING + I4_STATISTICS + 1] = {"file",   "verdict", "score",
                                                     "points", "passed",  "trials"};
    memcpy(keys + LEADING, i4_statistic_names, sizeof i4_statistic_names);
    keys[LEADING + I4_STATISTICS] = "message";
    add_table(out, json_object_get(answer, "results"), keys, I4_COUNT(keys));
}

void i4_format_gradebook(const json_t *answer, struct i4_text *out)
{
    static const char *const keys[] = {"student", "id",    "file",    "verdict", "points",
                                       "late",    "email", "message", "doubt"};
    add_table(out, json_object_get(answer, "students"), keys, I4_COUNT(keys));
}

static bool is_moodle_worksheet(const struct i4_roster *roster)
{
    return roster->columns[I4_COLUMN_PARTICIPANT] && roster->columns[I4_COLUMN_GRADE];
}

bool i4_roster_is_uploadable(const struct i4_roster *roster)
{
    return is_moodle_worksheet(roster) ||
           (roster->columns[I4_COLUMN_ID] &&
            roster->columns[I4_COLUMN_SECTION] > roster->columns[I4_COLUMN_ID]);
}

/* Moodle keeps five decimals. */
static void add_grade(struct i4_text *out, double grade)
{
    char number[I4_NUMBER_SIZE];
    i4_text_add(out, i4_float_format(round(grade * 1e5) / 1e5, number));
}

/* Moodle shows a comment as HTML. One that the teacher has written goes back byte for byte. */
static void add_comment(struct i4_text *out, const char *written, const char *message)
{
    if (*written) {
        const size_t size = csv_write(NULL, 0, written, strlen(written));
        i4_text_repeat(out, ' ', size);
        if (!out->failed)
            csv_write(out->bytes + out->length - size, size, written, strlen(written));
        return;
    }
    struct i4_text html = {0};
    i4_xml_add_text(&html, message);
    i4_csv_add_text(out, i4_text_string(&html));
    out->failed |= html.failed;
    i4_text_free(&html);
}

/* The grade is scaled to the assignment's maximum. The header has no student. */
static void add_moodle_row(struct i4_text *out, const struct i4_roster *roster,
                           const struct i4_roster_row *row, const json_t *student)
{
    const char *maximum = i4_roster_cell(roster, row, I4_COLUMN_MAX_GRADE);
    struct i4_numeral numeral;
    const bool is_scaled = !i4_numeral_read(maximum, strlen(maximum), I4_TYPE_FLOAT, &numeral);

    for (size_t i = 0; i < roster->header.cell_count; i++) {
        i4_text_add(out, i ? "," : "");
        if (student && i + 1 == roster->columns[I4_COLUMN_GRADE])
            add_grade(out, is_scaled
                               ? i4_json_float_of(student, "score") * i4_word_float(numeral.word)
                               : i4_json_float_of(student, "points"));
        else if (student && i + 1 == roster->columns[I4_COLUMN_COMMENTS])
            add_comment(out, i4_roster_cell(roster, row, I4_COLUMN_COMMENTS),
                        i4_json_string_of(student, "message"));
        else
            i4_csv_add_text(out, i < row->cell_count ? row->cells[i] : "");
    }
    i4_text_add(out, "\n");
}

/* Canvas needs the columns up to Section, and takes each later one for an assignment. */
static void add_canvas_cells(struct i4_text *out, const struct i4_roster *roster,
                             const struct i4_roster_row *row)
{
    for (size_t i = 0; i < roster->columns[I4_COLUMN_SECTION]; i++) {
        i4_csv_add_text(out, i < row->cell_count ? row->cells[i] : "");
        i4_text_add(out, ",");
    }
}

static void add_canvas_header(struct i4_text *out, const struct i4_roster *roster,
                              const json_t *lab)
{
    add_canvas_cells(out, roster, &roster->header);
    i4_csv_add_text(out, i4_json_string_of(lab, "title"));
    i4_text_add(out, "\nPoints Possible");
    i4_text_repeat(out, ',', roster->columns[I4_COLUMN_SECTION]);
    add_grade(out, i4_json_float_of(lab, "points"));
    i4_text_add(out, "\n");
}

/* The first entries of "students" are the roster's rows. */
void i4_format_upload(const json_t *answer, const struct i4_roster *roster, struct i4_text *out)
{
    const bool is_moodle = is_moodle_worksheet(roster);
    if (is_moodle)
        add_moodle_row(out, roster, &roster->header, NULL);
    else
        add_canvas_header(out, roster, json_object_get(answer, "lab"));
    for (size_t i = 0; i < roster->count; i++) {
        const json_t *student = json_array_get(json_object_get(answer, "students"), i);
        /* An empty cell might erase a mark that was given by hand. */
        if (!json_is_number(json_object_get(student, "points")))
            continue;
        if (is_moodle) {
            add_moodle_row(out, roster, &roster->rows[i], student);
        } else {
            add_canvas_cells(out, roster, &roster->rows[i]);
            add_grade(out, i4_json_float_of(student, "points"));
            i4_text_add(out, "\n");
        }
    }
}

static json_t *gradescope_test(const json_t *result, double max_score)
{
    struct i4_text output = {0};
    i4_add_result(result, &output);
    json_t *test = json_pack(
        "{sO ss sO sf ss so ss}", "name", json_object_get(result, "file"), "name_format", "text",
        "score", json_object_get(result, "points"), "max_score", max_score, "status",
        strcmp(i4_json_string_of(result, "verdict"), "pass") == 0 ? "passed" : "failed", "output",
        output.failed ? NULL : i4_json_text(i4_text_string(&output)), "output_format", "text");
    i4_text_free(&output);
    return test;
}

/* Gradescope would add up the tests, and so reward handing in copies; the best one counts. */
void i4_format_gradescope(const json_t *answer, struct i4_text *out)
{
    const json_t *results = json_object_get(answer, "results");
    const double max_score = i4_json_float_of(json_object_get(answer, "lab"), "points");
    json_t *tests = json_array();
    double best = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        out->failed |= json_array_append_new(
                           tests, gradescope_test(json_array_get(results, i), max_score)) != 0;
        best = fmax(best, i4_json_float_of(json_array_get(results, i), "points"));
    }
    json_t *whole = json_pack("{sf so}", "score", best, "tests", tests);
    i4_json_format(whole, out);
    i4_text_add(out, "\n");
    json_decref(whole);
}
