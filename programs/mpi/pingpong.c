/* Two ranks bounce a message to and fro, to measure a network's latency and bandwidth.
 *
 * A message of n bytes takes about t0 + n / r. Short messages show t0, and long ones show r. At
 * which length does a message reach half the bandwidth? Does the distance matter?
 *
 *     illiac mpi run programs/mpi/pingpong.c -n 2 --net dawning1000
 *     illiac mpi run programs/mpi/pingpong.c -n 32 --net dawning1000 --quiet
 */
#include <mpi.h>
#include <stdio.h>

enum { LONGEST = 1 << 16, TRIPS = 2 };

int main(int argc, char **argv)
{
    static unsigned char message[LONGEST];
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2) {
        fprintf(stderr, "pingpong needs at least 2 ranks\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    /* The first rank plays against the last. The others go straight to MPI_Finalize. */
    const int last = size - 1;
    for (int bytes = 1; bytes <= LONGEST; bytes *= 16) {
        const double start = MPI_Wtime();
        for (int trip = 0; trip < TRIPS; trip++) {
            if (rank == 0) {
                MPI_Send(message, bytes, MPI_BYTE, last, 0, MPI_COMM_WORLD);
                MPI_Recv(message, bytes, MPI_BYTE, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            } else if (rank == last) {
                MPI_Recv(message, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
                message[0]++;
                MPI_Send(message, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
            }
        }
        const double one_way = (MPI_Wtime() - start) / (2 * TRIPS);
        if (rank == 0)
            printf("time for %5d bytes: %7.1f us, %6.2f MB/s\n", bytes, one_way * 1e6,
                   bytes / one_way / 1e6);
    }
    if (rank == 0)
        printf("the message came back %d times\n", message[0]);
    MPI_Finalize();
    return 0;
}
