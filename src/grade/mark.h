/* Marking submissions. */
#ifndef I4_GRADE_MARK_H
#define I4_GRADE_MARK_H

#include "grade/compare.h"
#include "grade/submissions.h"

enum { I4_MAX_JOBS = 256 };

/* Of those that the trials meet, the first in this order is the submission's. */
enum i4_verdict {
    I4_VERDICT_ERROR,
    I4_VERDICT_FAULT,
    I4_VERDICT_LIMIT,
    I4_VERDICT_WRONG,
    I4_VERDICT_OVER_BUDGET,
    I4_VERDICT_PASS,
    I4_VERDICTS,
};

const char *i4_verdict_name(enum i4_verdict verdict);

struct i4_mark {
    const struct i4_submission *submission; /* NULL if it was not marked */
    enum i4_verdict verdict;
    size_t passed;          /* trials */
    struct i4_text message; /* one line; empty for a pass */
    struct i4_text details; /* the first of the assembler's diagnostics, with their carets */
    struct i4_file_ids included;
    bool has_run; /* it assembled, and has all the places of the lab */

    /* Unless the verdict is error: the first trial to meet it or, for a pass, the slowest. */
    size_t trial;
    struct i4_stats stats;
    struct i4_mismatch mismatch; /* if the verdict is wrong */
};

/* Fills the zeroed *mark, which is to be freed either way. Whatever a submission does gets a
 * verdict: this fails only if the host is out of memory or the lab's interrupt is raised. */
bool i4_mark_submission(const struct i4_lab *lab, const struct i4_submission *submission,
                        struct i4_mark *mark, struct i4_error *error);
void i4_mark_free(struct i4_mark *mark);

/* Set the first four and zero the rest. */
struct i4_batch {
    const struct i4_lab *lab;
    const struct i4_submissions *submissions;
    size_t jobs;
    void (*progress)(size_t done, size_t total); /* or NULL; called by one thread at a time */
    struct i4_mark *marks;                       /* in the order of the submissions */
    size_t count;
};

/* Marks them all, with the same results for any number of jobs. A source that only serves as
 * another's include gets no mark, but a note. After an interruption it returns true, with the marks
 * that were finished. */
bool i4_batch_mark(struct i4_batch *batch, struct i4_diagnostics *diagnostics,
                   struct i4_error *error);
void i4_batch_free(struct i4_batch *batch);

#endif
