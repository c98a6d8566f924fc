/* MPI programs for the benchmark: workload NAME REPEATS BYTES. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

/* There are no globals, so that SMPI can run without its copies of them. */
static int own_rank(void)
{
    int rank = 0;
    MPI_Comm_rank(WORLD, &rank);
    return rank;
}

static void ping_pong(char *data, int bytes)
{
    const int rank = own_rank();
    for (int turn = 0; turn < 2; turn++) {
        if (rank == turn)
            MPI_Send(data, bytes, MPI_BYTE, 1 - rank, 0, WORLD);
        else
            MPI_Recv(data, bytes, MPI_BYTE, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

static void swap_halos(char *data, int bytes, int size)
{
    const int rank = own_rank();
    static const int distances[] = {1, -1, 8, -8};
    MPI_Request requests[8];
    for (int i = 0; i < 4; i++) {
        char *halo = data + (size_t)(1 + i) * (size_t)bytes;
        MPI_Irecv(halo, bytes, MPI_BYTE, (rank + size - distances[i]) % size, i, WORLD,
                  &requests[i]);
    }
    for (int i = 0; i < 4; i++)
        MPI_Isend(data, bytes, MPI_BYTE, (rank + size + distances[i]) % size, i, WORLD,
                  &requests[4 + i]);
    MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
}

/* A figure of a process from Linux's /proc, in kB; 0 on other hosts. */
static long kilobytes(pid_t process, const char *file, const char *label)
{
    char line[256];
    long figure = 0;
    snprintf(line, sizeof line, "/proc/%ld/%s", (long)process, file);
    FILE *stream = fopen(line, "r");
    while (stream && fgets(line, sizeof line, stream))
        if (strncmp(line, label, strlen(label)) == 0)
            figure = strtol(line + strlen(label), NULL, 10);
    if (stream)
        fclose(stream);
    return figure;
}

/* Each rank's share of its pages, its page tables, and the scheduler's peak. */
static void print_memory(void)
{
    long sum = 0;
    const long own =
        kilobytes(getpid(), "smaps_rollup", "Pss:") + kilobytes(getpid(), "status", "VmPTE:");
    MPI_Reduce(&own, &sum, 1, MPI_LONG, MPI_SUM, 0, WORLD);
    if (own_rank() == 0)
        printf("%ld MB\n", (sum + kilobytes(getppid(), "status", "VmHWM:")) / 1000);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int size = 0;
    MPI_Comm_size(WORLD, &size);
    const long repeats = strtol(argv[2], NULL, 10);
    const int bytes = (int)strtol(argv[3], NULL, 10);
    const size_t half = (size_t)(size + 4) * (size_t)bytes;
    char *data = calloc(2, half);
    for (long i = 0; i < repeats; i++) {
        if (strcmp(argv[1], "allreduce") == 0)
            MPI_Allreduce(data, data + half, bytes / 8, MPI_DOUBLE, MPI_SUM, WORLD);
        else if (strcmp(argv[1], "alltoall") == 0)
            MPI_Alltoall(data, bytes, MPI_BYTE, data + half, bytes, MPI_BYTE, WORLD);
        else if (strcmp(argv[1], "halo") == 0)
            swap_halos(data, bytes, size);
        else
            ping_pong(data, bytes);
    }
    if (argc > 4)
        print_memory();
    free(data);
    return MPI_Finalize();
}
