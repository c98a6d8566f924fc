/* Messages of different lengths, up to the argument, that start at different times and share links.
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
    const int bytes = (int)strtol(argv[1], NULL, 10);
    char *data = calloc(2, (size_t)bytes);
    illiac_compute(30000.0 * rank);
    MPI_Sendrecv(data, bytes - rank * (bytes / 2 / size), MPI_BYTE, (rank + size / 2) % size, 0,
                 data + bytes, bytes, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    free(data);
    return MPI_Finalize();
}
