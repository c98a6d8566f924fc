/* The ready labs: each reference is right by a calculation in C, and passes; no starter does. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "grade/mark.h"
#include "support/test.h"

enum { N = 64, SIDE = 8 };

/* Value i of the outputs, from the inputs in the order of their names. */
typedef double answer(const double *in, size_t i);

static double matrix_add(const double *in, size_t i)
{
    return in[i] + in[N + i];
}

static double masks(const double *in, size_t i)
{
    return in[i] > 0 ? in[i] * in[i] : -in[i] / 2;
}

static double prefix_sum(const double *in, size_t i)
{
    return in[i] + (i ? prefix_sum(in, i - 1) : 0);
}

static double sum(const double *in, size_t i)
{
    (void)i;
    return prefix_sum(in, N - 1);
}

static double transpose(const double *in, size_t i)
{
    return in[i % SIDE * SIDE + i / SIDE];
}

static double matrix_multiply(const double *in, size_t i)
{
    double total = 0;
    for (size_t k = 0; k < SIDE; k++)
        total += in[i / SIDE * SIDE + k] * in[N + k * SIDE + i % SIDE];
    return total;
}

static double sort(const double *in, size_t i)
{
    for (size_t j = 0; j < N; j++) {
        size_t below = 0;
        for (size_t k = 0; k < N; k++)
            below += in[k] < in[j];
        if (below == i)
            return in[j];
    }
    return NAN;
}

static double fourier(const double *in, size_t i)
{
    const double *im = in;
    const double *re = in + N;
    double total = 0;
    for (size_t j = 0; j < N; j++) {
        const double angle = -2 * M_PI * (double)(j * i % N) / N;
        total += i < N ? re[j] * cos(angle) - im[j] * sin(angle)
                       : re[j] * sin(angle) + im[j] * cos(angle);
    }
    return total;
}

static const struct ready_lab {
    const char *folder;
    answer *right;
} ready_labs[] = {
    {"1-matrix-add", matrix_add},
    {"2-masks", masks},
    {"3-sum", sum},
    {"4-prefix-sum", prefix_sum},
    {"5-transpose", transpose},
    {"6-matrix-multiply", matrix_multiply},
    {"7-sort", sort},
    {"8-fft", fourier},
};

/* It lasts until the next call. */
static const char *path_of(const struct ready_lab *ready, const char *file)
{
    char relative[100];
    snprintf(relative, sizeof relative, "programs/labs/%s/%s", ready->folder, file);
    return test_source_path(relative);
}

static void check_answers(const struct i4_lab *lab, answer *right)
{
    double values[4 * N] = {0};
    const size_t first = lab->places[lab->input_count].offset;
    require(lab->trial_words <= I4_COUNT(values));
    for (size_t i = 0; i < lab->trial_words; i++)
        values[i] = lab->places->place.type == I4_TYPE_INT ? (double)(int64_t)lab->words[i]
                                                           : i4_word_float(lab->words[i]);
    for (size_t i = first; i < lab->trial_words; i++)
        assert_true(fabs(values[i] - right(values, i - first)) < 1e-10);
}

static void check_mark(const struct i4_lab *lab, const char *path, enum i4_verdict verdict)
{
    struct i4_mark mark = {0};
    struct i4_error error;
    assert_true(i4_mark_submission(lab, &(struct i4_submission){.path = path}, &mark, &error));
    assert_string_equal(i4_verdict_name(mark.verdict), i4_verdict_name(verdict));
    assert_int_equal(mark.passed, verdict == I4_VERDICT_PASS ? lab->trials : 0);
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
        if (!isfinite(lab->budget[which].most))
            continue;
        size_t row = 0;
        while (strcmp(budgets[row].statistic, i4_statistic_names[which]) != 0)
            require(++row < I4_COUNT(budgets));
        for (size_t i = 0; i < I4_COUNT(sheets); i++) {
            char phrase[64];
            snprintf(phrase, sizeof phrase, "%g %s", lab->budget[which].most,
                     budgets[row].units[i]);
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
    check_answers(lab, ready->right);
    check_mark(lab, path_of(ready, "reference.asm"), I4_VERDICT_PASS);
    check_mark(lab, path_of(ready, "starter.asm"), I4_VERDICT_WRONG);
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
        check_mark(lab, "serial.asm", I4_VERDICT_OVER_BUDGET);
}

static void a_serial_matrix_add_is_over_the_budget(void **state)
{
    (void)state;
    test_write("serial.asm",
               "LIT(0) 1,63,0\nL: ENABLE $I0, $I0\nLDA A\nADRN B\nSTA C\nTXLTM(0) ,L\n");
    for_each_lab(check_serial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reference_is_right_and_passes_and_no_starter_does),
        cmocka_unit_test(both_sheets_state_the_budget),
        cmocka_unit_test(a_serial_matrix_add_is_over_the_budget),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
