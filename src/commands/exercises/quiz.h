/* What illiac quiz and illiac exam share. */
#ifndef I4_COMMANDS_QUIZ_H
#define I4_COMMANDS_QUIZ_H

#include "commands/request.h"
#include "exercises/quiz.h"

/* ---- quiz.c ---- */

/* Reads --lang. It reports a failure itself. */
bool i4_option_language(struct i4_request *request, enum i4_language *language);

/* Sets "kind", "question" and, for a question with a figure, "network". With the answer, it also
 * sets "answer", "working" and "blanks". */
void i4_json_set_quiz(json_t *object, const struct i4_quiz *quiz, bool with_answer);

/* Adds the SVG of a quiz's figure. */
bool i4_quiz_draw(const struct i4_quiz *quiz, struct i4_text *svg, struct i4_error *error);

/* ---- papers.c: from the answer of illiac exam ---- */

void i4_format_papers(const json_t *answer, struct i4_text *out);
void i4_format_key(const json_t *answer, struct i4_text *out);
void i4_format_moodle(const json_t *answer, struct i4_text *out);

#endif
