/* Heat spreads over a square plate. Each rank has a tile, and swaps its edges with its neighbours.
 *
 * In each step a cell moves towards the mean of its four neighbours. The cells on a tile's edge
 * need values from the next tile, so each tile has a rim of extra cells, the halo, which holds
 * copies. Work grows with a tile's area and messages only with its edge, so larger tiles are more
 * efficient. The arguments are the side of the plate and the number of steps.
 *
 *     illiac mpi run programs/mpi/heat.c -n 16 --net dawning1000 --timeline heat.svg -- 256 4
 *     illiac mpi run programs/mpi/heat.c -n 16 --net mesh/ring/bus
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* Only illiac has this call. It tells the simulator how much arithmetic the rank has done. */
#ifndef ILLIAC_MPI
#define illiac_compute(flops) ((void)0)
#endif

#define RATE 0.2

/* Rows and columns count from 1. Those numbered 0, and one past the last, are the halo. */
struct tile {
    int rows, columns;
    int top, left; /* where it lies on the plate */
    double *cells;
};

static double *at(const struct tile *tile, int row, int column)
{
    return &tile->cells[(size_t)row * (size_t)(tile->columns + 2) + (size_t)column];
}

/* A hot square in the middle of a cold plate. Beyond the plate's edge it stays cold. */
static struct tile make_tile(int side, const int tiles[2], const int place[2])
{
    struct tile tile = {.top = side * place[0] / tiles[0], .left = side * place[1] / tiles[1]};
    tile.rows = side * (place[0] + 1) / tiles[0] - tile.top;
    tile.columns = side * (place[1] + 1) / tiles[1] - tile.left;
    tile.cells = calloc((size_t)(tile.rows + 2) * (size_t)(tile.columns + 2), sizeof(double));
    for (int i = 1; i <= tile.rows; i++)
        for (int j = 1; j <= tile.columns; j++)
            if (abs(tile.top + i - side / 2) < side / 16 + 1 &&
                abs(tile.left + j - side / 2) < side / 16 + 1)
                *at(&tile, i, j) = 100;
    return tile;
}

/* All eight transfers start at once, so their order cannot cause a deadlock. At the plate's edge
 * the neighbour is MPI_PROC_NULL, and the transfer does nothing. */
static void swap_halos(const struct tile *tile, MPI_Datatype column, MPI_Comm grid)
{
    const int rows = tile->rows, columns = tile->columns;
    int up, down, left, right;
    MPI_Cart_shift(grid, 0, 1, &up, &down);
    MPI_Cart_shift(grid, 1, 1, &left, &right);
    MPI_Request requests[8];
    MPI_Status statuses[8];
    MPI_Irecv(at(tile, 0, 1), columns, MPI_DOUBLE, up, 0, grid, &requests[0]);
    MPI_Irecv(at(tile, rows + 1, 1), columns, MPI_DOUBLE, down, 0, grid, &requests[1]);
    MPI_Irecv(at(tile, 1, 0), 1, column, left, 0, grid, &requests[2]);
    MPI_Irecv(at(tile, 1, columns + 1), 1, column, right, 0, grid, &requests[3]);
    MPI_Isend(at(tile, 1, 1), columns, MPI_DOUBLE, up, 0, grid, &requests[4]);
    MPI_Isend(at(tile, rows, 1), columns, MPI_DOUBLE, down, 0, grid, &requests[5]);
    MPI_Isend(at(tile, 1, 1), 1, column, left, 0, grid, &requests[6]);
    MPI_Isend(at(tile, 1, columns), 1, column, right, 0, grid, &requests[7]);
    MPI_Waitall(8, requests, statuses);
}

/* Gives the highest new temperature. */
static double step(const struct tile *old, const struct tile *next)
{
    double hottest = 0;
    for (int i = 1; i <= old->rows; i++) {
        for (int j = 1; j <= old->columns; j++) {
            const double around =
                *at(old, i - 1, j) + *at(old, i + 1, j) + *at(old, i, j - 1) + *at(old, i, j + 1);
            const double value = (1 - 4 * RATE) * *at(old, i, j) + RATE * around;
            *at(next, i, j) = value;
            hottest = value > hottest ? value : hottest;
        }
    }
    illiac_compute(6.0 * old->rows * old->columns);
    return hottest;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int side = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 128;
    const int steps = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 40;

    /* Arrange the ranks in a grid that is as square as their number allows. */
    int tiles[2] = {0, 0}, wraps[2] = {0, 0}, place[2];
    MPI_Comm grid;
    MPI_Dims_create(size, 2, tiles);
    MPI_Cart_create(MPI_COMM_WORLD, 2, tiles, wraps, 0, &grid);
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_coords(grid, rank, 2, place);
    if (side < tiles[0]) {
        fprintf(stderr, "the plate's side must be at least %d\n", tiles[0]);
        MPI_Abort(grid, 1);
    }
    struct tile tile[2] = {make_tile(side, tiles, place), make_tile(side, tiles, place)};

    /* A column's cells are not next to each other in memory. This datatype says where they are. */
    MPI_Datatype column;
    MPI_Type_vector(tile[0].rows, 1, tile[0].columns + 2, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);

    double own = 0, hottest = 0;
    const double start = MPI_Wtime();
    for (int i = 0; i < steps; i++) {
        swap_halos(&tile[i % 2], column, grid);
        own = step(&tile[i % 2], &tile[1 - i % 2]);
    }
    MPI_Reduce(&own, &hottest, 1, MPI_DOUBLE, MPI_MAX, 0, grid);
    if (rank == 0) {
        printf("after %d steps the hottest cell is at %.6f degrees\n", steps, hottest);
        printf("time: %.3f ms\n", (MPI_Wtime() - start) * 1e3);
    }

    MPI_Type_free(&column);
    MPI_Comm_free(&grid);
    free(tile[0].cells);
    free(tile[1].cells);
    MPI_Finalize();
    return 0;
}
