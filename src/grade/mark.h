/* Marking submissions. */
#ifndef I4_GRADE_MARK_H
#define I4_GRADE_MARK_H

#include "grade/compare.h"
#include "grade/confine.h"
#include "grade/similar.h"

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

/* How one trial went. */
struct i4_outcome {
    enum i4_verdict verdict;
    struct i4_stats stats;
    struct i4_mismatch mismatch; /* if the verdict is wrong */
    struct i4_text message;      /* one line; empty for a pass */
};

/* Judges a machine that has stopped. The caller frees the message. */
struct i4_outcome i4_trial_judge(const struct i4_lab *part, const struct i4_binding *binding,
                                 size_t trial, const struct i4_machine *machine, enum i4_stop stop);

struct i4_mark {
    const struct i4_submission *submission; /* NULL for work that holds no program */
    const char *path;
    const char *includer; /* the program whose helper this is, so that it has no result; or NULL */
    enum i4_verdict verdict;
    size_t passed;          /* trials */
    size_t over_budget;     /* likewise */
    struct i4_text message; /* one line; empty for a pass */
    struct i4_text details; /* the first of the assembler's diagnostics, with their carets */
    struct i4_text mistake; /* the message without what is particular to this student */
    bool is_unreadable;     /* it is not a text or an image at all */
    bool has_code;          /* it assembled, to at least one instruction */
    bool has_run;           /* it has all the places of the lab, too */
    double effort;          /* 1 is all that a submission may use */

    /* Unless the verdict is error: the first trial to meet it or, for a pass, the slowest. */
    size_t trial;
    struct i4_stats stats;
    struct i4_mismatch mismatch; /* if the verdict is wrong */

    struct i4_outcome *outcomes; /* of the trials that were reached, if they are wanted */
    size_t outcome_count;
    struct i4_fingerprint fingerprint; /* if it is wanted */
};

/* From 0 to 1. */
double i4_mark_score(const struct i4_lab *lab, const struct i4_mark *mark);
double i4_mark_points(const struct i4_lab *lab, const struct i4_mark *mark);

struct i4_marking {
    const struct i4_lab *lab;
    unsigned jobs; /* 0 for one on each core */
    bool keeps_outcomes;
    bool keeps_fingerprints;
};

/* Fills the zeroed *mark, which is to be freed either way. Whatever a submission does gets a
 * verdict: this fails only if the host is out of memory or the call is cancelled. */
bool i4_mark_submission(const struct i4_marking *marking, struct i4_confinement *confinement,
                        const struct i4_submission *submission, struct i4_mark *mark,
                        struct i4_error *error);
void i4_mark_free(struct i4_mark *mark);

/* ---- batch.c ---- */

/* Finds the student's programs, marks each, and chooses the best. It fails as the above does. */
bool i4_mark_student(const struct i4_marking *marking, struct i4_student *student,
                     struct i4_error *error);
void i4_student_free_marks(struct i4_student *student);

/* Either may be NULL, which is the worst. */
bool i4_mark_is_better(const struct i4_lab *lab, const struct i4_mark *mark,
                       const struct i4_mark *other);

/* Adds the names of the first few files, with the reason for any that was not read. */
void i4_student_add_files(const struct i4_student *student, struct i4_text *out);

/* Marks them all, with the same results for any number of jobs, and notes the files that were
 * skipped. After an interruption it returns true, and only some students are marked. */
bool i4_mark_class(const struct i4_marking *marking, struct i4_class_work *work,
                   struct i4_diagnostics *diagnostics, struct i4_error *error);

#endif
