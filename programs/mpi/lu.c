/* Solve n linear equations by LU factorisation with partial pivoting, as Linpack does.
 *
 * The columns are cut into panels, which are dealt to the ranks in turn, so that all ranks still
 * have work when only a corner of the matrix is left. For each panel, its owner factorises it and
 * broadcasts it, and every rank then updates its own later columns. The right-hand side is column
 * n. The work grows as n^3 and the messages as n^2, so a larger system runs nearer to the peak
 * speed.
 * With -D TIME_ONLY the innermost loop is left out: the answer is wrong, the simulated time is the
 * same, and a large system no longer takes minutes of real time.
 *
 *     illiac mpi run programs/mpi/lu.c -n 8 --net dawning1000 --timeline lu.svg -- 128
 *     illiac mpi run programs/mpi/lu.c -n 1,2,4,8,16,32 --net dawning1000 --model formula -- 512
 */
#include <math.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Only illiac has this call. It tells the simulator how much arithmetic the rank has done. */
#ifndef ILLIAC_MPI
#define illiac_compute(flops) ((void)0)
#endif

enum { WIDTH = 16 }; /* of a panel */

static int rank, size, n;
static double *columns; /* this rank's, one after another */

static int owner(int j)
{
    return j / WIDTH % size;
}

static double *column(int j)
{
    return columns + (size_t)(j / WIDTH / size * WIDTH + j % WIDTH) * (size_t)n;
}

/* A random-looking matrix whose elements any rank can compute, from -0.5 to 0.5. */
static double element(int i, int j)
{
    uint64_t bits = ((uint64_t)i << 32 | (uint64_t)j) + 1;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15U;
    return (double)(bits >> 11) / 0x1p53 - 0.5;
}

/* The right-hand side is the sum of the columns, so every unknown should come out as 1. */
static void fill(void)
{
    columns = calloc((size_t)(n / WIDTH / size + 1) * WIDTH * (size_t)n, sizeof *columns);
    for (int j = 0; j < n; j++) {
        for (int i = 0; owner(j) == rank && i < n; i++)
            column(j)[i] = element(i, j);
        for (int i = 0; owner(n) == rank && i < n; i++)
            column(n)[i] += element(i, j);
    }
}

/* A panel holds, for each of its columns, the pivot's row and then the multipliers below the
 * diagonal. This applies the first `count` of those eliminations to a column. */
static void eliminate(double *restrict target, const double *restrict panel, int first, int count)
{
    for (int k = first; k < first + count; k++) {
        const int pivot = (int)panel[0];
        const double factor = target[pivot];
        target[pivot] = target[k];
        target[k] = factor;
#ifndef TIME_ONLY
        for (int i = 1; i < n - k; i++)
            target[k + i] -= panel[i] * factor;
#endif
        panel += n - k;
    }
    illiac_compute(2.0 * count * (n - first - (count + 1) / 2.0));
}

static void factorise(double *panel, int first, int count)
{
    double *next = panel;
    for (int k = first; k < first + count; k++) {
        double *own = column(k);
        eliminate(own, panel, first, k - first);
        int pivot = k;
        for (int i = k + 1; i < n; i++)
            pivot = fabs(own[i]) > fabs(own[pivot]) ? i : pivot;
        const double largest = own[pivot];
        own[pivot] = own[k];
        own[k] = largest;
        next[0] = pivot;
        for (int i = 1; i < n - k; i++)
            next[i] = own[k + i] / largest;
        next += n - k;
        illiac_compute(2.0 * (n - k));
    }
}

static void triangulate(void)
{
    double *panel = calloc((size_t)n * WIDTH, sizeof *panel);
    for (int first = 0; first < n; first += WIDTH) {
        const int count = n - first < WIDTH ? n - first : WIDTH;
        if (owner(first) == rank)
            factorise(panel, first, count);
        const int length = count * (n - first) - count * (count - 1) / 2;
        MPI_Bcast(panel, length, MPI_DOUBLE, owner(first), MPI_COMM_WORLD);
        for (int j = first + count; j <= n; j++)
            if (owner(j) == rank)
                eliminate(column(j), panel, first, count);
    }
    free(panel);
}

/* Back substitution. The vector goes from owner to owner, last column first, and ends on rank 0. */
static void substitute(double *x)
{
    if (owner(n) == rank)
        memcpy(x, column(n), (size_t)n * sizeof *x);
    for (int j = n - 1; j >= 0; j--) {
        const int from = owner(j + 1), to = owner(j);
        if (from != to && rank == from)
            MPI_Send(x, n, MPI_DOUBLE, to, 0, MPI_COMM_WORLD);
        if (from != to && rank == to)
            MPI_Recv(x, n, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank != to)
            continue;
        const double *upper = column(j);
        x[j] /= upper[j];
        for (int i = 0; i < j; i++)
            x[i] -= upper[i] * x[j];
        illiac_compute(2.0 * j + 1);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 200;
    if (n < 1 || n > 30000) {
        fprintf(stderr, "n must be from 1 to 30000\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    double *x = calloc((size_t)n, sizeof *x);
    fill();

    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    triangulate();
    substitute(x);
    const double time = MPI_Wtime() - start;

    if (rank == 0) {
        int wrong = 0;
        for (int i = 0; i < n; i++)
            wrong += !(fabs(x[i] - 1) < 1e-6);
        printf("%d equations solved, and %d unknowns are wrong\n", n, wrong);
        printf("time: %.4g s, %.3f Gflops\n", time, (2.0 / 3 * n + 2) * n * n / time / 1e9);
    }
    free(x);
    free(columns);
    MPI_Finalize();
    return 0;
}
