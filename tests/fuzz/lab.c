/* The lab file's reader; and then the marking of the two programs in course/, under that lab. */
#include "grade/lab.h"

#include <limits.h>
#include <stdio.h>

#include "fuzz/fuzz.h"
#include "grade/mark.h"

enum { MAX_TRIALS = 2, MAX_STEPS = 100 };

static const char *in_course(const char *name, char path[PATH_MAX])
{
    const char *root = getenv("ILLIAC_ROOT");
    snprintf(path, PATH_MAX, "%s/tests/fuzz/course/%s", root ? root : ".", name);
    return path;
}

/* Makes the lab small, and returns false if it would still read a file outside course/. */
static bool confine(struct i4_lab *lab)
{
    struct i4_error error;
    lab->reference = "reference.asm";
    lab->handout_count = 0;
    lab->trials = I4_MIN(lab->trials, (uint64_t)MAX_TRIALS);
    lab->max_steps = lab->max_steps ? I4_MIN(lab->max_steps, (uint64_t)MAX_STEPS) : MAX_STEPS;
    fuzz_require(i4_setup_set(&lab->setup, "pes", "8", &error) &&
                 i4_setup_set(&lab->setup, "memory", "16", &error));
    for (size_t i = 0; i < lab->input_count; i++) {
        const char *file = json_string_value(json_object_get(lab->places[i].input, "file"));
        if (file && strcmp(file, "y.csv") != 0)
            return false;
    }
    return !lab->machine || !strpbrk(lab->machine, "./");
}

static enum i4_verdict verdict_of(const struct i4_lab *lab, const char *name)
{
    char path[PATH_MAX];
    const struct i4_submission submission = {.path = in_course(name, path)};
    struct i4_mark mark = {0};
    struct i4_error error = {0};
    fuzz_require(i4_mark_submission(lab, &submission, &mark, &error));
    const enum i4_verdict verdict = mark.verdict;
    const bool passes = verdict == I4_VERDICT_PASS;
    fuzz_require(passes == (mark.passed == lab->trials) && passes == (mark.message.length == 0));
    i4_mark_free(&mark);
    return verdict;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[PATH_MAX];
    struct i4_lab lab = {0};
    struct i4_text text = {0};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error = {0};
    i4_text_append(&text, data, size);
    if (i4_lab_parse(&lab, in_course("lab.json", path), &text, &diagnostics, &error)) {
        fuzz_require(lab.reference && lab.place_count > lab.input_count &&
                     lab.trials <= I4_MAX_TRIALS);
        if (confine(&lab) && i4_lab_prepare(&lab, &diagnostics, &error)) {
            fuzz_require(verdict_of(&lab, lab.reference) >= I4_VERDICT_OVER_BUDGET);
            verdict_of(&lab, "student.asm");
        }
    } else {
        fuzz_require(error.kind != I4_ERROR_NONE);
    }
    i4_lab_free(&lab);
    i4_diagnostics_free(&diagnostics);
    i4_text_free(&text);
    return 0;
}
