/* The programs that keep one cell of a picture in each PE. */
#include <complex.h>
#include <math.h>
#include <string.h>

#include "example.h"

struct grid {
    int height;
    int width;
};

static const struct grid grids[] = {{3, 3}, {8, 8}, {5, 7}, {12, 4}, {9, 16}};

static size_t cells(struct grid grid)
{
    return (size_t)grid.height * (size_t)grid.width;
}

static struct test_program start(const char *name, struct grid grid, const char *options)
{
    return example_start(name, "pes=%zu width=%d %s", cells(grid), grid.width, options);
}

/* Moves each cell off the rim by `rate` times the sum of its differences from its neighbours, and
 * returns the largest change. */
static double diffuse(struct grid grid, double *t, double rate)
{
    double old[MAX_VALUES];
    double largest = 0;
    memcpy(old, t, cells(grid) * sizeof *t);
    for (int row = 1; row < grid.height - 1; row++) {
        for (int at = row * grid.width + 1; at < (row + 1) * grid.width - 1; at++) {
            const double around =
                old[at - grid.width] + old[at + grid.width] + old[at - 1] + old[at + 1];
            t[at] += rate * (around - 4 * old[at]);
            largest = fmax(largest, fabs(t[at] - old[at]));
        }
    }
    return largest;
}

static void laplace_stops_at_the_first_sweep_that_changes_little(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(grids); i++) {
        struct test_program example = start("laplace", grids[i], "");
        double u[MAX_VALUES];
        unsigned sweeps = 1;
        example_randomize(&example, "U", u, cells(grids[i]), -100, 100);
        while (diffuse(grids[i], u, 0.25) > 1e-6)
            sweeps++;
        example_finish(&example);
        example_expect(&example, "U", u, cells(grids[i]), 1e-10);
        assert_int_equal(test_word(&example, "ACAR0", 0), sweeps);
        test_close(&example);
    }
}

static void heat_diffuses_inside_a_fixed_rim(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(grids); i++) {
        struct test_program example = start("heat", grids[i], "define=STEPS=9 define=RATE=0.15");
        double t[MAX_VALUES];
        example_randomize(&example, "T", t, cells(grids[i]), 0, 100);
        for (int step = 0; step < 9; step++)
            diffuse(grids[i], t, 0.15);
        example_finish(&example);
        example_expect(&example, "T", t, cells(grids[i]), 1e-10);
        test_close(&example);
    }
}

/* `flows` holds the flow through each cell's east side, and then through its south side. */
static void ripple(struct grid grid, double *h, double flows[2][MAX_VALUES])
{
    const int count = grid.height * grid.width;
    for (int at = 0; at < count; at++) {
        if ((at + 1) % grid.width != 0)
            flows[0][at] += (h[at] - h[at + 1]) / 2;
        if (at + grid.width < count)
            flows[1][at] += (h[at] - h[at + grid.width]) / 2;
    }
    for (int at = 0; at < count; at++) {
        const double west = at % grid.width > 0 ? flows[0][at - 1] : 0;
        const double north = at >= grid.width ? flows[1][at - grid.width] : 0;
        h[at] += (west - flows[0][at] + north - flows[1][at]) / 2;
    }
}

static void shallow_water_reflects_from_all_four_walls(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(grids); i++) {
        struct test_program example = start("shallow_water", grids[i], "define=STEPS=25");
        double h[MAX_VALUES];
        double flows[2][MAX_VALUES] = {{0}};
        example_randomize(&example, "H", h, cells(grids[i]), -9, 9);
        for (int step = 0; step < 25; step++)
            ripple(grids[i], h, flows);
        example_finish(&example);
        example_expect(&example, "H", h, cells(grids[i]), 1e-10);
        test_close(&example);
    }
}

static void breed(struct grid grid, double *alive)
{
    double old[MAX_VALUES];
    memcpy(old, alive, cells(grid) * sizeof *alive);
    for (int at = 0; at < grid.height * grid.width; at++) {
        int neighbours = 0;
        for (int near = 0; near < 9; near++) {
            const int row = (at / grid.width + near / 3 - 1 + grid.height) % grid.height;
            const int column = (at % grid.width + near % 3 - 1 + grid.width) % grid.width;
            neighbours += near != 4 && old[row * grid.width + column] > 0;
        }
        alive[at] = neighbours == 3 || (neighbours == 2 && old[at] > 0);
    }
}

static void life_follows_conways_rule_on_a_torus(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(grids); i++) {
        struct test_program example = start("life", grids[i], "define=GENERATIONS=3");
        double alive[MAX_VALUES];
        example_randomize(&example, "CELLS", alive, cells(grids[i]), 0, 1);
        for (int generation = 0; generation < 3; generation++)
            breed(grids[i], alive);
        example_finish(&example);
        example_expect(&example, "CELLS", alive, cells(grids[i]), 0);
        test_close(&example);
    }
}

static void glider_moves_one_cell_diagonally_in_four_generations(void **state)
{
    (void)state;
    static const double moved[64] = {[10] = 1, [19] = 1, [25] = 1, [26] = 1, [27] = 1};
    struct test_program example =
        example_start("life", "pes=64 define=GENERATIONS=4 load=CELLS=programs/data/glider.csv");
    example_finish(&example);
    example_expect(&example, "CELLS", moved, I4_COUNT(moved), 0);
    test_close(&example);
}

static int passes_of(double complex c)
{
    int passes = 0;
    for (double complex z = 0; passes < 30 && cabs(z) <= 2; z = z * z + c)
        passes++;
    return passes;
}

static void mandelbrot_counts_the_passes_of_each_point(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(grids); i++) {
        const struct grid grid = grids[i];
        struct test_program example = start("mandelbrot", grid, "define=LIMIT=30");
        const double step = 2.75 / grid.width;
        const double complex corner =
            -0.75 - step * (grid.width - 1) / 2 + I * step * (grid.height - 1) / 2;
        double passes[MAX_VALUES];
        for (int row = 0; row < grid.height; row++)
            for (int column = 0; column < grid.width; column++)
                passes[row * grid.width + column] =
                    passes_of(corner + step * column - I * step * row);
        example_finish(&example);
        example_expect(&example, "PASSES", passes, cells(grid), 0);
        test_close(&example);
    }
}

int test_grids(void)
{
    const struct CMUnitTest pictures[] = {
        cmocka_unit_test(laplace_stops_at_the_first_sweep_that_changes_little),
        cmocka_unit_test(heat_diffuses_inside_a_fixed_rim),
        cmocka_unit_test(shallow_water_reflects_from_all_four_walls),
        cmocka_unit_test(life_follows_conways_rule_on_a_torus),
        cmocka_unit_test(glider_moves_one_cell_diagonally_in_four_generations),
        cmocka_unit_test(mandelbrot_counts_the_passes_of_each_point),
    };
    return cmocka_run_group_tests(pictures, NULL, NULL);
}
