/* The lab file's reader; and then the marking of the two programs in course/, under that lab. */
#include <stdio.h>

#include "base/scope.h"
#include "fuzz/fuzz.h"
#include "support/marking.h"

enum { MAX_TRIALS = 2, MAX_STEPS = 100 };

/* These are all the files that a lab can see. */
static void read_course(struct i4_store *store)
{
    static const char *const names[] = {"reference.asm", "student.asm", "y.csv"};
    const char *root = getenv("ILLIAC_ROOT");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[4096];
        struct i4_text text = {0};
        struct i4_error error;
        snprintf(path, sizeof path, "%s/tests/fuzz/course/%s", root ? root : ".", names[i]);
        fuzz_require(i4_file_read(path, I4_MAX_LAB_BYTES, "a file", &text, &error) &&
                     i4_store_put(store, names[i], &text));
    }
}

static void make_small(struct i4_lab *lab)
{
    struct i4_error error;
    lab->reference = "reference.asm";
    lab->trials = I4_MIN(lab->trials, (uint64_t)MAX_TRIALS);
    lab->max_steps = lab->max_steps ? I4_MIN(lab->max_steps, (uint64_t)MAX_STEPS) : MAX_STEPS;
    fuzz_require(i4_setup_set(&lab->setup, "pes", "8", &error) &&
                 i4_setup_set(&lab->setup, "memory", "16", &error));
    for (size_t i = 0; i < lab->case_count; i++)
        make_small(&lab->cases[i]);
}

static enum i4_verdict verdict_of(const struct i4_lab *lab, const char *name)
{
    struct i4_mark mark = {0};
    fuzz_require(test_mark(lab, i4_store_seek(i4_scope()->files, name)->bytes, &mark));
    const enum i4_verdict verdict = mark.verdict;
    const bool passes = verdict == I4_VERDICT_PASS;
    fuzz_require(passes == (mark.passed == i4_lab_trial_count(lab)) &&
                 passes == (mark.message.length == 0));
    i4_mark_free(&mark);
    return verdict;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct i4_store store = {0};
    read_course(&store);
    struct i4_scope scope = {.files = &store, .no_disk = true};
    i4_scope_enter(&scope);
    struct i4_lab lab = {0};
    struct i4_text text = {0};
    struct i4_diagnostics diagnostics = {0};
    struct i4_error error = {0};
    i4_text_append(&text, data, size);
    if (i4_lab_parse(&lab, "lab.json", &text, &diagnostics, &error)) {
        fuzz_require(lab.reference && lab.place_count > lab.input_count &&
                     lab.trials <= I4_MAX_TRIALS);
        make_small(&lab);
        if (i4_lab_prepare(&lab, &diagnostics, &error)) {
            fuzz_require(verdict_of(&lab, lab.reference) >= I4_VERDICT_OVER_BUDGET ||
                         json_object_get(lab.json, "forbid"));
            verdict_of(&lab, "student.asm");
        }
    } else {
        fuzz_require(error.kind != I4_ERROR_NONE);
    }
    i4_lab_free(&lab);
    i4_diagnostics_free(&diagnostics);
    i4_text_free(&text);
    i4_scope_leave(&scope);
    i4_store_free(&store);
    return 0;
}
