/* Exercises made from a student's number, with their worked answers. */
#ifndef I4_EXERCISES_QUIZ_H
#define I4_EXERCISES_QUIZ_H

#include "base/text.h"

enum { I4_QUIZ_FACTS = 16, I4_QUIZ_BLANKS = 8 };

enum i4_language { I4_ENGLISH, I4_CHINESE };

/* One part of an answer, for a form that a machine can mark. */
struct i4_quiz_blank {
    const char *label;
    char words[32]; /* any one of these is right; empty if the answer is a number */
    double value;
    double tolerance; /* as a share of the value */
};

struct i4_quiz_kind;

/* The question and the working are whole lines. A kind and a seed give the same exercise for ever,
 * and any 4,000 seeds in a row give different ones. */
struct i4_quiz {
    const struct i4_quiz_kind *kind;
    const char *name; /* of the kind */
    enum i4_language language;
    const char *figure; /* the network to draw beside the question, or NULL */
    struct i4_text question;
    struct i4_text answer; /* one that i4_quiz_check accepts */
    struct i4_text working;
    struct i4_quiz_blank blanks[I4_QUIZ_BLANKS]; /* none if there are many right answers */
    size_t blank_count;
    uint32_t facts[I4_QUIZ_FACTS]; /* what the kind keeps for checking */
};

/* Decimal digits are their own number, modulo 2⁶⁴. Any other name, such as "s1234", is hashed. */
uint64_t i4_quiz_seed(const char *student);

/* Free the quiz either way. */
bool i4_quiz_make(const char *kind, uint64_t seed, enum i4_language language, struct i4_quiz *quiz,
                  struct i4_error *error);
void i4_quiz_free(struct i4_quiz *quiz);

/* False for a wrong or unreadable answer, with the reason in *error, which does not give the right
 * one away; and when out of memory, which the error's kind tells apart. */
bool i4_quiz_check(const struct i4_quiz *quiz, const char *answer, struct i4_error *error);

#endif
