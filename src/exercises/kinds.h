/* What the kinds of quiz share. Students' marks rest on the questions, so the tables that a kind
 * picks from, and the order of its picks, never change. */
#ifndef I4_EXERCISES_KINDS_H
#define I4_EXERCISES_KINDS_H

#include "exercises/quiz.h"
#include "net/notation.h"

/* Spends the seed like the digits of a number, so that near seeds never pick all alike. */
struct i4_picker {
    uint64_t rest;
    uint64_t history;
};

/* From 0 to count - 1. */
uint32_t i4_picker_next(struct i4_picker *picker, size_t count);

/* One of the bits that are set in *choices, which loses it. */
uint32_t i4_picker_next_bit(struct i4_picker *picker, uint64_t *choices);

/* Adds to the question or the working, in the quiz's language. Both formats take the same values.
 */
#define I4_SAY(quiz, member, english, ...) I4_SAY_IN(quiz, member, english, __VA_ARGS__, "")
#define I4_SAY_IN(quiz, member, english, chinese, ...)                                             \
    i4_text_printf(&(quiz)->member, I4_WORDS(quiz, english "%s", chinese "%s"), __VA_ARGS__)
#define I4_WORDS(quiz, english, chinese) ((quiz)->language == I4_CHINESE ? (chinese) : (english))

/* The tolerance for an answer to three figures. */
#define I4_QUIZ_ROUNDING 0.005

struct i4_quiz_blank *i4_quiz_add_blank(struct i4_quiz *quiz, const char *label, double value,
                                        double tolerance);

/* Adds a blank, and adds the number to the answer. */
void i4_quiz_answer_number(struct i4_quiz *quiz, const char *label, double value, double tolerance);

enum { I4_REPLY_WORDS = 64 };

/* An answer as typed, and its words: at least one, cut at spaces, commas, brackets and arrows. */
struct i4_quiz_reply {
    const char *text;
    const char *words[I4_REPLY_WORDS];
    size_t count;
};

bool i4_reply_number(const struct i4_quiz_reply *reply, size_t index, uint32_t *number,
                     struct i4_error *error);

/* The check of a kind whose answer is a number for each blank. */
bool i4_quiz_check_numbers(const struct i4_quiz *quiz, const struct i4_quiz_reply *reply,
                           struct i4_error *error);

struct i4_quiz_kind {
    const char *names[3]; /* its own, and others that are understood */
    bool (*make)(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error);
    bool (*check)(const struct i4_quiz *quiz, const struct i4_quiz_reply *reply,
                  struct i4_error *error);
    bool has_parts; /* so that an answer may carry their labels, (a) to (d) */
};

extern const struct i4_quiz_kind i4_quiz_function, i4_quiz_path, i4_quiz_staran, i4_quiz_omega,
    i4_quiz_metrics, i4_quiz_latency, i4_quiz_trace, i4_quiz_clocks, i4_quiz_speedup, i4_quiz_skew;

#endif
