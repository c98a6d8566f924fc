/* The parts of illiac grade. answer.c turns the marks into JSON, and the rest work from that. */
#ifndef I4_COMMANDS_GRADE_H
#define I4_COMMANDS_GRADE_H

#include "commands/request.h"
#include "grade/mark.h"
#include "grade/roster.h"

/* A zeroed one is empty. */
struct i4_grading {
    struct i4_lab lab;
    struct i4_roster roster; /* without rows if none was given */
    struct i4_class_work work;
};

/* ---- replay.c ---- */

/* Reads and prepares a lab, under the request's --seed and --encoding. */
enum i4_exit i4_request_open_lab(struct i4_request *request, const char *path, struct i4_lab *lab);

/* Adds a word so that a shell reads it back as it is. */
void i4_add_shell_word(struct i4_text *out, const char *word);

/* ---- answer.c: these set members of request->answer ---- */

void i4_answer_marks(struct i4_request *request, const struct i4_grading *grading);
enum i4_exit i4_answer_similar(struct i4_request *request, struct i4_grading *grading);

/* The entry of "results" that counts for a student, or NULL. */
const json_t *i4_result_of(const json_t *answer, const json_t *student);

/* ---- the text, and the files ---- */

void i4_render_marks(struct i4_request *request, const json_t *answer);

void i4_format_marks(const json_t *answer, struct i4_text *out);
void i4_format_gradebook(const json_t *answer, struct i4_text *out);
void i4_format_gradescope(const json_t *answer, struct i4_text *out);
void i4_format_report(const json_t *answer, struct i4_text *out);

/* Whether the roster is one that its platform will take back with marks in it. */
bool i4_roster_is_uploadable(const struct i4_roster *roster);
void i4_format_upload(const json_t *answer, const struct i4_roster *roster, struct i4_text *out);

/* Adds the verdict of a result, what went wrong, and how to see it again. */
void i4_add_result(const json_t *result, struct i4_text *out);

/* Adds the name of a student's feedback file. `taken` holds the names given so far. */
void i4_add_feedback_name(struct i4_text *out, const struct i4_student *student, const char *name,
                          const char *id, json_t *taken);
bool i4_write_feedback(const json_t *answer, const char *folder, struct i4_error *error);

#endif
