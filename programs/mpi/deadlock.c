/* A deadlock to fix: each rank passes a list to the next one round a ring.
 *
 * This works with a short list, and hangs with a long one. MPI_Send may copy a short message and
 * return, but for a long one it waits until the receiver has called MPI_Recv. Here every rank sends
 * first, so none ever receives. The argument is the length of the list.
 *
 *     illiac mpi run programs/mpi/deadlock.c -n 4 -- 100
 *     illiac mpi run programs/mpi/deadlock.c -n 4
 *
 * Fix it in three ways: let the even ranks receive first; use MPI_Sendrecv; use MPI_Irecv and
 * MPI_Wait. Which is slowest, and why? A correct program also works with --eager 0.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int length = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 100000;
    const int next = (rank + 1) % size, previous = (rank + size - 1) % size;

    int *mine = calloc((size_t)length, sizeof *mine);
    int *theirs = calloc((size_t)length, sizeof *theirs);
    for (int i = 0; i < length; i++)
        mine[i] = rank;

    MPI_Send(mine, length, MPI_INT, next, 0, MPI_COMM_WORLD);
    MPI_Recv(theirs, length, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    if (rank == 0 && length > 0)
        printf("rank 0 got the list of rank %d\n", theirs[length - 1]);
    free(mine);
    free(theirs);
    MPI_Finalize();
    return 0;
}
