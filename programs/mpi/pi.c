/* Compute pi as the area under 4 / (1 + x * x) from 0 to 1, with one broadcast and one reduction.
 *
 * The work is shared evenly and needs no messages, so the speed-up is nearly ideal, until a rank's
 * share takes no longer than the two collectives. The argument is the number of strips.
 *
 *     illiac mpi run programs/mpi/pi.c -n 1,2,4,8,16,32 --net dawning1000
 *     illiac mpi run programs/mpi/pi.c -n 1,2,4,8,16,32 --net dawning1000 -- 10000
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* Only illiac has this call. It tells the simulator how much arithmetic the rank has done. */
#ifndef ILLIAC_MPI
#define illiac_compute(flops) ((void)0)
#endif

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* Rank 0 reads the input. Every rank must call MPI_Bcast: the root sends, and the rest receive.
     */
    long strips = 0;
    if (rank == 0)
        strips = argc > 1 ? strtol(argv[1], NULL, 10) : 1000000;
    MPI_Bcast(&strips, 1, MPI_LONG, 0, MPI_COMM_WORLD);

    /* Rank r takes strips r, r + size, r + 2 size, and so on. */
    const double width = 1.0 / (double)strips;
    double sum = 0;
    long done = 0;
    for (long i = rank; i < strips; i += size, done++) {
        const double x = ((double)i + 0.5) * width;
        sum += 4 / (1 + x * x);
    }
    illiac_compute(6.0 * (double)done);

    double total = 0;
    MPI_Reduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("pi is about %.10f\n", total * width);
    MPI_Finalize();
    return 0;
}
