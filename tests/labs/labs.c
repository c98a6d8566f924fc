/* The ready labs: each reference is right by a calculation in C, and passes; no starter does. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/builtin.h"
#include "support/marking.h"
#include "support/test.h"

enum { MAX_WORDS = 1024 };

/* Value i of the outputs on n PEs, from the inputs in the order of their names. */
typedef double answer(const double *in, size_t n, size_t i);

static double matrix_add(const double *in, size_t n, size_t i)
{
    return in[i] + in[n + i];
}

static double masks(const double *in, size_t n, size_t i)
{
    (void)n;
    return in[i] > 0 ? in[i] * in[i] : -in[i] / 2;
}

static double sum(const double *in, size_t n, size_t i)
{
    return n ? in[n - 1] + sum(in, n - 1, i) : 0;
}

static double prefix_sum(const double *in, size_t n, size_t i)
{
    return in[n + i] + (i > 0 && in[i] == 0 ? prefix_sum(in, n, i - 1) : 0);
}

static double turn(const double *in, size_t n, size_t i)
{
    const size_t side = (size_t)sqrt((double)n);
    return in[(i % side ^ (size_t)in[n]) * side + i / side];
}

static double matrix_multiply(const double *in, size_t n, size_t i)
{
    double total = 0;
    for (size_t k = 0; k < n; k++)
        total += in[i / n * n + k] * in[n * n + k * n + i % n];
    return total;
}

static double sort(const double *in, size_t n, size_t i)
{
    for (size_t j = 0; j < n; j++) {
        size_t before = 0;
        for (size_t k = 0; k < n; k++)
            before += in[k] < in[j] || (in[k] == in[j] && k < j);
        if (before == i % n)
            return in[i / n * n + j];
    }
    return NAN;
}

static double inverse_fourier(const double *in, size_t n, size_t i)
{
    const double *im = in;
    const double *re = in + n;
    double total = 0;
    for (size_t pe = 0; pe < n; pe++) {
        size_t k = 0;
        for (size_t bit = 1; bit < n; bit *= 2)
            k = 2 * k + ((pe & bit) != 0);
        const double angle = 2 * M_PI * (double)(k * i % n) / (double)n;
        total += i < n ? re[pe] * cos(angle) - im[pe] * sin(angle)
                       : re[pe] * sin(angle) + im[pe] * cos(angle);
    }
    return total / (double)n;
}

static const struct ready_lab {
    const char *folder;
    answer *right;
} ready_labs[] = {
    {"1-matrix-add", matrix_add},
    {"2-masks", masks},
    {"3-sum", sum},
    {"4-prefix-sum", prefix_sum},
    {"5-transpose", turn},
    {"6-matrix-multiply", matrix_multiply},
    {"7-sort", sort},
    {"8-fft", inverse_fourier},
};

/* It lasts until the next call. */
static const char *path_of(const struct ready_lab *ready, const char *file)
{
    char relative[100];
    snprintf(relative, sizeof relative, "programs/labs/%s/%s", ready->folder, file);
    return test_source_path(relative);
}

static void check_answers(const struct i4_lab *lab, size_t trial, answer *right)
{
    const struct i4_lab *part = i4_lab_part(lab, &trial);
    double values[MAX_WORDS] = {0};
    require(part->trial_words <= I4_COUNT(values));
    for (size_t p = 0; p < part->place_count; p++) {
        const struct i4_lab_place *place = &part->places[p];
        const uint64_t *words = i4_trial_words(part, trial, p);
        for (size_t i = 0; i < place->place.words; i++)
            values[place->offset + i] = place->place.type == I4_TYPE_INT ? (double)(int64_t)words[i]
                                                                         : i4_word_float(words[i]);
    }
    const size_t first = part->places[part->input_count].offset;
    for (size_t i = first; i < part->trial_words; i++)
        assert_true(fabs(values[i] - right(values, part->config.pes, i - first)) < 1e-10);
}

static void check_mark(const struct i4_lab *lab, const char *source, enum i4_verdict verdict)
{
    struct i4_mark mark = {0};
    assert_true(test_mark(lab, source, &mark));
    assert_string_equal(i4_verdict_name(mark.verdict), i4_verdict_name(verdict));
    assert_int_equal(mark.passed, verdict == I4_VERDICT_PASS ? i4_lab_trial_count(lab) : 0);
    assert_string_equal(i4_text_string(&mark.details), "");
    i4_mark_free(&mark);
}

static void check_sheets(const struct i4_lab *lab, const struct ready_lab *ready)
{
    static const char *const sheets[] = {"README.md", "README.zh.md"};
    static const struct {
        const char *statistic;
        const char *units[I4_COUNT(sheets)];
    } budgets[] = {{"clocks", {"clocks", "个时钟周期"}},
                   {"routes", {"routing instructions", "条寻径指令"}},
                   {"route_steps", {"route steps", "个寻径步"}}};
    for (size_t which = 0; which < I4_STATISTICS; which++) {
        if (!isfinite(lab->budget[which].max))
            continue;
        size_t row = 0;
        while (strcmp(budgets[row].statistic, i4_statistic_names[which]) != 0)
            require(++row < I4_COUNT(budgets));
        for (size_t i = 0; i < I4_COUNT(sheets); i++) {
            char phrase[64];
            snprintf(phrase, sizeof phrase, "%g %s", lab->budget[which].max, budgets[row].units[i]);
            assert_contains(test_read(path_of(ready, sheets[i])), phrase);
        }
    }
}

/* The labs are opened in turn, and `check` is given each. */
static void for_each_lab(void (*check)(const struct i4_lab *lab, const struct ready_lab *ready))
{
    for (const struct ready_lab *ready = ready_labs; ready < ready_labs + I4_COUNT(ready_labs);
         ready++) {
        struct i4_lab lab = {0};
        struct i4_diagnostics diagnostics = {0};
        struct i4_error error;
        char *path = strdup(path_of(ready, "lab.json"));
        require(path && i4_lab_read(&lab, path, &diagnostics, &error) &&
                i4_lab_prepare(&lab, &diagnostics, &error));
        assert_int_equal(diagnostics.count, 0);
        check(&lab, ready);
        i4_lab_free(&lab);
        free(path);
    }
}

static void check_programs(const struct i4_lab *lab, const struct ready_lab *ready)
{
    for (size_t trial = 0; trial < i4_lab_trial_count(lab); trial++)
        check_answers(lab, trial, ready->right);
    check_mark(lab, test_read(path_of(ready, "reference.asm")), I4_VERDICT_PASS);
    check_mark(lab, test_read(path_of(ready, "starter.asm")), I4_VERDICT_WRONG);
}

static void each_reference_is_right_and_passes_and_no_starter_does(void **state)
{
    (void)state;
    for_each_lab(check_programs);
}

static void both_sheets_state_the_budget(void **state)
{
    (void)state;
    for_each_lab(check_sheets);
}

static void check_serial(const struct i4_lab *lab, const struct ready_lab *ready)
{
    if (ready->right == matrix_add)
        check_mark(lab, "LIT(0) 1,63,0\nL: ENABLE $I0, $I0\nLDA A\nADRN B\nSTA C\nTXLTM(0) ,L\n",
                   I4_VERDICT_OVER_BUDGET);
}

static void a_serial_matrix_add_is_over_the_budget(void **state)
{
    (void)state;
    for_each_lab(check_serial);
}

static void check_examples(const struct i4_lab *lab, const struct ready_lab *ready)
{
    for (const struct i4_builtin *file = i4_builtins; file->path && ready != ready_labs; file++) {
        struct i4_mark mark = {0};
        if (strchr(file->path, '/') || !i4_path_has_suffix(file->path, ".asm"))
            continue;
        assert_true(test_mark(lab, file->text, &mark));
        if (i4_mark_score(lab, &mark) > 0)
            fail_msg("%s earns points in lab %s", file->path, ready->folder);
        i4_mark_free(&mark);
    }
}

static void no_example_earns_points_after_the_first_lab(void **state)
{
    (void)state;
    for_each_lab(check_examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reference_is_right_and_passes_and_no_starter_does),
        cmocka_unit_test(no_example_earns_points_after_the_first_lab),
        cmocka_unit_test(both_sheets_state_the_budget),
        cmocka_unit_test(a_serial_matrix_add_is_over_the_budget),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
