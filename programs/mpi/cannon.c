/* Multiply two n x n matrices by Cannon's method, on a square number of ranks.
 *
 * Each rank holds one block of A, of B and of C. First row i of A's blocks moves i places left, and
 * column j of B's blocks moves j places up, which gives every rank a matching pair. Then all of A
 * moves one place left and all of B one place up, until each rank has seen every pair that it
 * needs. programs/cannon.asm does the same on the SIMD array, with blocks of one element. The
 * argument is n.
 *
 *     illiac mpi run programs/mpi/cannon.c -n 16 --net torus/mesh/hypercube
 *     illiac mpi run programs/mpi/cannon.c -n 64 -- 8
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* Only illiac has this call. It tells the simulator how much arithmetic the rank has done. */
#ifndef ILLIAC_MPI
#define illiac_compute(flops) ((void)0)
#endif

enum { DOWN, ACROSS }; /* the grid's dimensions */

/* Moves every block back along a dimension. The grid wraps round, so all ranks send and receive. If
 * each called MPI_Send first, they could deadlock; MPI_Sendrecv_replace cannot. */
static void shift(double *block, int side, int dimension, int distance, MPI_Comm grid)
{
    int from, to;
    if (distance == 0)
        return;
    MPI_Cart_shift(grid, dimension, -distance, &from, &to);
    MPI_Sendrecv_replace(block, side * side, MPI_DOUBLE, to, 0, from, 0, grid, MPI_STATUS_IGNORE);
}

static void multiply_and_add(double *c, const double *a, const double *b, int side)
{
    for (int i = 0; i < side; i++)
        for (int k = 0; k < side; k++)
            for (int j = 0; j < side; j++)
                c[i * side + j] += a[i * side + k] * b[k * side + j];
    illiac_compute(2.0 * side * side * side);
}

int main(int argc, char **argv)
{
    int rank, size, width = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 120;
    while (width * width < size)
        width++;
    if (width * width != size || n < 1 || n % width != 0) {
        fprintf(stderr, "the ranks must be a square, such as 16, whose root divides n = %d\n", n);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    int sizes[2] = {width, width}, wraps[2] = {1, 1}, place[2];
    MPI_Comm grid;
    MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, wraps, 0, &grid);
    MPI_Cart_coords(grid, rank, 2, place);

    /* A[i,j] = i + j and B[i,j] = i - j. */
    const int side = n / width;
    const size_t cells = (size_t)side * (size_t)side;
    double *a = calloc(3 * cells, sizeof *a), *b = a + cells, *c = b + cells;
    for (int i = 0; i < side; i++) {
        for (int j = 0; j < side; j++) {
            const int row = place[DOWN] * side + i, column = place[ACROSS] * side + j;
            a[i * side + j] = row + column;
            b[i * side + j] = row - column;
        }
    }

    MPI_Barrier(grid);
    const double start = MPI_Wtime();
    for (int step = 0; step < width; step++) {
        shift(a, side, ACROSS, step == 0 ? place[DOWN] : 1, grid);
        shift(b, side, DOWN, step == 0 ? place[ACROSS] : 1, grid);
        multiply_and_add(c, a, b, side);
    }
    const double own_time = MPI_Wtime() - start;

    double own_sum = 0, sum = 0, time = 0;
    for (size_t i = 0; i < cells; i++)
        own_sum += c[i];
    MPI_Reduce(&own_sum, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, grid);
    MPI_Reduce(&own_time, &time, 1, MPI_DOUBLE, MPI_MAX, 0, grid);
    if (rank == 0) {
        printf("C[0,0] is %.0f, and the sum of C is %.0f\n", c[0], sum);
        printf("time: %.1f us, %.1f Mflops\n", time * 1e6, 2.0 * n * n * n / time / 1e6);
    }
    free(a);
    MPI_Comm_free(&grid);
    MPI_Finalize();
    return 0;
}
