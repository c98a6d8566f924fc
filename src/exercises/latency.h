/* The textbook formulas for the time that a message takes. */
#ifndef I4_EXERCISES_LATENCY_H
#define I4_EXERCISES_LATENCY_H

#include "base/text.h"

enum i4_latency_term {
    /* A message of bits */
    I4_LATENCY_BANDWIDTH,
    I4_LATENCY_LENGTH,
    I4_LATENCY_HEADER,
    I4_LATENCY_DISTANCE,
    I4_LATENCY_SPEED,
    I4_LATENCY_SEND,
    I4_LATENCY_RECEIVE,
    /* A message of words */
    I4_LATENCY_TS,
    I4_LATENCY_TH,
    I4_LATENCY_TW,
    I4_LATENCY_WORDS,
    /* Either */
    I4_LATENCY_INTERMEDIATE,
    I4_LATENCY_LINKS,
    I4_LATENCY_SWITCHING,
    I4_LATENCY_TERMS
};

/* "bandwidth", as its option is called. */
const char *i4_latency_term_name(enum i4_latency_term term);

struct i4_latency {
    double time;
    bool by_words;
    bool in_seconds; /* or else in whatever unit ts, th and tw share */
};

/* Takes each term as typed, or NULL, and chooses the formula by those given. Adds the formula, and
 * then the same with the numbers put in, to `working`, a line each. */
bool i4_latency_solve(const char *const terms[I4_LATENCY_TERMS], struct i4_latency *latency,
                      struct i4_text *working, struct i4_error *error);

#endif
