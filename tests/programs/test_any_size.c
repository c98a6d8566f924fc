/* matrix.inc, and the programs whose data need not match the number of PEs. */
#include <math.h>
#include <stdio.h>

#include "example.h"

struct layout {
    int rows;
    int columns;
    int pes;
};

/* Rows shorter than the array, as long, and longer; with and without padding. */
static const struct layout layouts[] = {{1, 1, 1}, {1, 7, 3},  {7, 1, 3},  {2, 2, 64}, {4, 4, 4},
                                        {5, 7, 1}, {5, 7, 16}, {6, 8, 16}, {9, 11, 7}, {3, 20, 6}};

static double element(const double *matrix, struct layout layout, int i, int j)
{
    const bool exists = i >= 0 && i < layout.rows && j >= 0 && j < layout.columns;
    return exists ? matrix[i * layout.columns + j] : 0;
}

static bool is_inside(struct layout layout, int v)
{
    const int i = v / layout.columns;
    const int j = v % layout.columns;
    return i > 0 && i < layout.rows - 1 && j > 0 && j < layout.columns - 1;
}

static size_t count_of(struct layout layout)
{
    return (size_t)layout.rows * (size_t)layout.columns;
}

/* Runs the lines for each element of a random A, and stores RGA in C. Memory ends with C, and A
 * begins it, so that a stray address faults. */
static struct test_program run_on_elements(const char *lines, struct layout layout, double *a)
{
    char source[512];
    require(snprintf(source, sizeof source,
                     "PES %d\nINCLUDE \"matrix.inc\"\nA: IMATRIX %d, %d\n"
                     "C: IMATRIX nrows(A), ncols(A)\nMEMORY 2 * extent(A)\n"
                     "BODY MACRO\n%s\nSTA C(1)\nENDM\nEACH_ELEMENT 1, A, BODY\n",
                     layout.pes, layout.rows, layout.columns, lines) < (int)sizeof source);
    struct test_program test = test_start(source, "");
    assert_int_equal(test.diagnostics.count, 0);
    example_randomize(&test, "A", a, count_of(layout), 1, 999);
    example_finish(&test);
    assert_int_equal(test.machine->control.mask_depth, 0);
    return test;
}

static void neighbours_are_right_for_every_shape(void **state)
{
    (void)state;
    for (const struct layout *layout = layouts; layout < layouts + I4_COUNT(layouts); layout++) {
        for (int offset = 0; offset < 25; offset++) {
            const int down = offset / 5 - 2;
            const int right = offset % 5 - 2;
            char lines[64];
            double a[MAX_VALUES];
            double c[MAX_VALUES];
            snprintf(lines, sizeof lines, "LDA =1000\nNEIGHBOUR 1, A, %d, %d\nADD $R", down, right);
            struct test_program test = run_on_elements(lines, *layout, a);
            for (int v = 0; v < layout->rows * layout->columns; v++)
                c[v] = 1000 +
                       element(a, *layout, v / layout->columns + down, v % layout->columns + right);
            example_expect(&test, "C", c, count_of(*layout), 0);
            test_close(&test);
        }
    }
}

static void masks_leave_out_the_padding_and_the_border(void **state)
{
    (void)state;
    for (const struct layout *layout = layouts; layout < layouts + I4_COUNT(layouts); layout++) {
        double a[MAX_VALUES];
        double c[MAX_VALUES] = {0};
        char rows[16];
        struct test_program test =
            run_on_elements("ELEMENT_ROW 1, A\nMUL =100\nLDS $A\nELEMENT_COLUMN 1, A\nADD $S\n"
                            "WHERE_INSIDE 1, A\nINEG\nENDWHERE\nADD =1",
                            *layout, a);
        for (int v = 0; v < layout->rows * layout->columns; v++) {
            const int place = v / layout->columns * 100 + v % layout->columns;
            c[v] = 1 + (is_inside(*layout, v) ? -place : place);
        }
        const uint32_t extent = test.program->rows / 2;
        snprintf(rows, sizeof rows, "C:%u", extent);
        example_expect(&test, rows, c, (size_t)extent * (size_t)layout->pes, 0);
        test_close(&test);
    }
}

static void gather_fetches_any_element_and_refuses_others(void **state)
{
    (void)state;
    for (const struct layout *layout = layouts; layout < layouts + I4_COUNT(layouts); layout++) {
        double a[MAX_VALUES];
        double c[MAX_VALUES];
        struct test_program test =
            run_on_elements("LDA A(1)\nMOD =nrows(A) * ncols(A)\nGATHER 2, A", *layout, a);
        for (size_t v = 0; v < count_of(*layout); v++)
            c[v] = a[(size_t)a[v] % count_of(*layout)];
        example_expect(&test, "C", c, count_of(*layout), 0);
        test_close(&test);
    }
    struct test_program test =
        test_run("INCLUDE \"matrix.inc\"\nA: MATRIX 2, 3\nLDA $PE\nGATHER 0, A\n", "pes=8");
    assert_int_equal(test.stop, I4_STOP_FAULT);
    assert_int_equal(test.machine->fault.pe, 6);
    test_close(&test);
}

static void matrices_of_any_size_are_added_and_multiplied(void **state)
{
    (void)state;
    enum { INNER = 5 };
    for (const struct layout *layout = layouts; layout < layouts + I4_COUNT(layouts); layout++) {
        const size_t columns = (size_t)layout->columns;
        double a[MAX_VALUES];
        double b[MAX_VALUES];
        double c[MAX_VALUES] = {0};
        struct test_program test =
            example_start("matrix_multiply_any", "pes=%d shape=A:%dx%d shape=B:%dx%d", layout->pes,
                          layout->rows, INNER, INNER, layout->columns);
        example_randomize(&test, "A", a, (size_t)layout->rows * INNER, -99, 99);
        example_randomize(&test, "B", b, INNER * columns, -99, 99);
        for (size_t v = 0; v < count_of(*layout); v++)
            for (size_t k = 0; k < INNER; k++)
                c[v] += a[v / columns * INNER + k] * b[k * columns + v % columns];
        example_finish(&test);
        example_expect(&test, "C", c, count_of(*layout), 0);
        test_close(&test);

        test = example_start("matrix_add_any", "pes=%d shape=A:%dx%d shape=B:%dx%d", layout->pes,
                             layout->rows, layout->columns, layout->rows, layout->columns);
        example_randomize(&test, "A", a, count_of(*layout), -99, 99);
        example_randomize(&test, "B", b, count_of(*layout), -99, 99);
        for (size_t v = 0; v < count_of(*layout); v++)
            c[v] = a[v] + b[v];
        example_finish(&test);
        example_expect(&test, "C", c, count_of(*layout), 0);
        test_close(&test);
    }
}

static double sobel(const double *picture, struct layout layout, int i, int j)
{
    double down = 0;
    double across = 0;
    for (int di = -1; di <= 1; di++) {
        for (int dj = -1; dj <= 1; dj++) {
            down += di * (dj ? 1 : 2) * element(picture, layout, i + di, j + dj);
            across += dj * (di ? 1 : 2) * element(picture, layout, i + di, j + dj);
        }
    }
    return fabs(down) + fabs(across);
}

static void edges_are_sobels(void **state)
{
    (void)state;
    for (const struct layout *layout = layouts; layout < layouts + I4_COUNT(layouts); layout++) {
        double picture[MAX_VALUES];
        double edges[MAX_VALUES];
        struct test_program test = example_start("edges", "pes=%d shape=PICTURE:%dx%d", layout->pes,
                                                 layout->rows, layout->columns);
        example_randomize(&test, "PICTURE", picture, count_of(*layout), 0, 255);
        for (int v = 0; v < layout->rows * layout->columns; v++)
            edges[v] = is_inside(*layout, v)
                           ? sobel(picture, *layout, v / layout->columns, v % layout->columns)
                           : 0;
        example_finish(&test);
        example_expect(&test, "EDGES", edges, count_of(*layout), 0);
        test_close(&test);
    }
}

/* The right-hand side is made from a known solution. */
static void conjugate_gradients_find_the_solution(void **state)
{
    (void)state;
    for (const struct layout *layout = layouts; layout < layouts + I4_COUNT(layouts); layout++) {
        double x[MAX_VALUES];
        double b[MAX_VALUES];
        struct test_program test = example_start("conjugate_gradients", "pes=%d shape=B:%dx%d",
                                                 layout->pes, layout->rows, layout->columns);
        example_randomize(&test, "B", x, count_of(*layout), -9, 9);
        for (int v = 0; v < layout->rows * layout->columns; v++) {
            const int i = v / layout->columns;
            const int j = v % layout->columns;
            b[v] = 4 * x[v] - element(x, *layout, i - 1, j) - element(x, *layout, i + 1, j) -
                   element(x, *layout, i, j - 1) - element(x, *layout, i, j + 1);
        }
        example_load(&test, "B", b, count_of(*layout));
        example_finish(&test);
        example_expect(&test, "X", x, count_of(*layout), 1e-7);
        assert_in_range(test_word(&test, "ACAR1", 0), 0, count_of(*layout));
        test_close(&test);
    }
}

enum { BODIES = 11 };

struct bodies {
    double position[2][BODIES];
    double velocity[2][BODIES];
    double mass[BODIES];
};

static void move_bodies(struct bodies *bodies)
{
    for (size_t i = 0; i < BODIES; i++) {
        for (size_t j = 0; j < BODIES; j++) {
            const double d[2] = {bodies->position[0][j] - bodies->position[0][i],
                                 bodies->position[1][j] - bodies->position[1][i]};
            const double cube = pow(d[0] * d[0] + d[1] * d[1] + 0.01, 1.5);
            for (size_t axis = 0; axis < 2; axis++)
                bodies->velocity[axis][i] += 0.01 * bodies->mass[j] * d[axis] / cube;
        }
    }
    for (size_t axis = 0; axis < 2; axis++)
        for (size_t i = 0; i < BODIES; i++)
            bodies->position[axis][i] += 0.01 * bodies->velocity[axis][i];
}

static void bodies_move_as_in_a_serial_loop(void **state)
{
    (void)state;
    for (int pes = 1; pes <= 16; pes += 3) {
        struct bodies bodies = {0};
        struct test_program test = example_start("n_body", "pes=%d define=BODIES=%d", pes, BODIES);
        example_randomize(&test, "X", bodies.position[0], BODIES, -9, 9);
        example_randomize(&test, "Y", bodies.position[1], BODIES, -9, 9);
        example_randomize(&test, "VX", bodies.velocity[0], BODIES, -3, 3);
        example_randomize(&test, "MASS", bodies.mass, BODIES, 1, 9);
        for (int step = 0; step < 5; step++)
            move_bodies(&bodies);
        example_finish(&test);
        example_expect(&test, "X", bodies.position[0], BODIES, 1e-10);
        example_expect(&test, "Y", bodies.position[1], BODIES, 1e-10);
        test_close(&test);
    }
}

/* Bellman and Ford's method. Unreached vertices get -1. */
static void find_distances(const double *lengths, size_t n, size_t source, double *distances)
{
    for (size_t v = 0; v < n; v++)
        distances[v] = v == source ? 0 : -1;
    for (size_t pass = 0; pass < n; pass++) {
        for (size_t edge = 0; edge < n * n; edge++) {
            const double through = distances[edge / n] + lengths[edge];
            double *best = &distances[edge % n];
            if (lengths[edge] > 0 && distances[edge / n] >= 0 && (*best < 0 || through < *best))
                *best = through;
        }
    }
}

static void shortest_paths_are_found_without_routes(void **state)
{
    (void)state;
    for (size_t n = 1; n <= 32; n++) {
        double lengths[MAX_VALUES];
        double distances[MAX_VALUES];
        struct test_program test =
            example_start("shortest_path", "pes=%zu net=ring define=SOURCE=%zu", n, n / 2);
        example_randomize(&test, "LENGTH", lengths, n * n, -600, 99);
        find_distances(lengths, n, n / 2, distances);
        example_finish(&test);
        example_expect(&test, "DISTANCE", distances, n, 0);
        for (size_t v = 0; v < n; v++) {
            const size_t from = (size_t)test_word(&test, "PREVIOUS", v);
            assert_true(distances[v] <= 0
                            ? from == SIZE_MAX
                            : from < n && distances[from] + lengths[from * n + v] == distances[v]);
        }
        assert_int_equal(test.machine->counters.routes, 0);
        test_close(&test);
    }
}

int test_any_size(void)
{
    const struct CMUnitTest any_size[] = {
        cmocka_unit_test(neighbours_are_right_for_every_shape),
        cmocka_unit_test(masks_leave_out_the_padding_and_the_border),
        cmocka_unit_test(gather_fetches_any_element_and_refuses_others),
        cmocka_unit_test(matrices_of_any_size_are_added_and_multiplied),
        cmocka_unit_test(edges_are_sobels),
        cmocka_unit_test(conjugate_gradients_find_the_solution),
        cmocka_unit_test(bodies_move_as_in_a_serial_loop),
        cmocka_unit_test(shortest_paths_are_found_without_routes),
    };
    return cmocka_run_group_tests(any_size, NULL, NULL);
}
