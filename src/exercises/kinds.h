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
uint32_t i4_pick(struct i4_picker *picker, size_t count);

/* One of the bits that are set in *choices, which loses it. */
uint32_t i4_pick_bit(struct i4_picker *picker, uint64_t *choices);

enum { I4_REPLY_WORDS = 64 };

/* An answer as typed, and its words: at least one, cut at spaces, commas, brackets and arrows. */
struct i4_reply {
    const char *text;
    const char *words[I4_REPLY_WORDS];
    size_t count;
};

bool i4_reply_number(const struct i4_reply *reply, size_t index, uint32_t *number,
                     struct i4_error *error);

struct i4_quiz_kind {
    const char *names[3]; /* its own, and others that are understood */
    bool (*make)(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error);
    bool (*check)(const struct i4_quiz *quiz, const struct i4_reply *reply, struct i4_error *error);
    bool has_parts; /* so that an answer may carry their labels, (a) to (c) */
};

extern const struct i4_quiz_kind i4_quiz_function, i4_quiz_path, i4_quiz_staran, i4_quiz_omega,
    i4_quiz_metrics, i4_quiz_latency;

#endif
