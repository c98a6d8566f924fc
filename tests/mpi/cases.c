/* Small MPI programs, most of them faulty, for test_runs.c. The argument names one. */
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

static int value;
static int data[40000];

static void send(int count, int to)
{
    MPI_Send(data, count, MPI_INT, to, 7, WORLD);
}

static int receive(int count, int from)
{
    MPI_Status status;
    MPI_Recv(data, count, MPI_INT, from, 7, WORLD, &status);
    return status.MPI_SOURCE;
}

/* Rank r prints at (size - r) ms, between a send and more work, neither of which needs a reply. */
static void ordered(void)
{
    illiac_compute(600e3 * (size - rank));
    printf("%d:%d ", rank, ++value);
    send(1, rank);
    illiac_compute(600e6 * rank);
    receive(1, rank);
}

/* Rank 1 sends first, but rank 2's shorter message arrives first. */
static void race(void)
{
    if (rank > 0) {
        illiac_compute(600.0 * rank);
        send(rank == 1 ? 10000 : 1, 0);
    } else {
        const int first = receive(10000, MPI_ANY_SOURCE);
        printf("%d %d", first, receive(10000, MPI_ANY_SOURCE));
    }
}

/* Rank 0 computes for 1 ms and sends 10,000 bytes; rank 1 then computes for 2 ms. */
static void relay(void)
{
    if (rank == 0) {
        illiac_compute(600e3);
        send(2500, 1);
    } else if (rank == 1) {
        receive(2500, 0);
        illiac_compute(1200e3);
    }
}

static void polls(void)
{
    int flag = 0;
    if (rank == 0) {
        sleep(3);
        send(1, 1);
        return;
    }
    while (!flag)
        MPI_Iprobe(0, 7, WORLD, &flag, IGNORE);
    receive(1, 0);
    while (MPI_Wtime() < 5)
        continue;
    printf("%ld", (long)time(NULL) - 946684800);
}

static void polls_for_ever(void)
{
    for (int flag = 0; rank == 1 && !flag;)
        MPI_Iprobe(0, 7, WORLD, &flag, IGNORE);
}

static void echo(void)
{
    char line[32] = "none";
    printf("%s", fgets(line, sizeof line, stdin) ? line : "-");
}

static void spins(void)
{
    if (rank == size - 1 && fork() != 0) {
        fclose(fopen("spinning", "w"));
        puts("last words");
    }
    while (rank == size - 1)
        pause();
}

static void run(const char *name)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Win window = MPI_WIN_NULL;
#define CASE(word, ...)                                                                            \
    if (strcmp(name, word) == 0) {                                                                 \
        __VA_ARGS__;                                                                               \
        return;                                                                                    \
    }
    CASE("ordered", ordered())
    CASE("race", race())
    CASE("relay", relay())
    CASE("polls", polls())
    CASE("polls-for-ever", polls_for_ever())
    CASE("echo", echo())
    CASE("spins", spins())
    CASE("burns", for (volatile long i = 0; i < 20000000; i++) continue)
    CASE("cycle", receive(1, rank == 0 ? 1 : rank % (size - 1) + 1))
    CASE("synchronous", MPI_Ssend(data, 1, MPI_INT, 1 - rank, 7, WORLD))
    CASE("truncate", rank == 0 ? send(3, 1) : (void)receive(2, 0))
    CASE("bad-rank", send(1, rank - 1))
    CASE("swapped", MPI_Send(data, 1, WORLD, 0, 0, WORLD))
    CASE("abort", if (rank == 1) MPI_Abort(WORLD, 9))
    CASE("crash", printf("%d", rank); if (rank == 1) raise(SIGSEGV))
    CASE("killed", if (rank == 1) raise(SIGKILL))
    CASE("exit", if (rank == 1) exit(3))
    CASE("no-finalize", printf("%d", rank); exit(0))
    CASE("garbage", value = (int)write(3, "\x30\0\0\0\0\0\0\0", 8); memset(data, 0xff, 64);
         value = (int)write(3, data, 64); pause())
    CASE("lacking", MPI_Win_fence(0, window))
    CASE("other-call", rank == 0 ? MPI_Barrier(WORLD) : MPI_Bcast(data, 1, MPI_INT, 0, WORLD))
    CASE("other-root", MPI_Bcast(data, 1, MPI_INT, rank, WORLD))
    CASE("other-op", MPI_Allreduce(&rank, data, 1, MPI_INT, rank ? MPI_MAX : MPI_SUM, WORLD))
    CASE("other-count", MPI_Gatherv(data, 2 - rank, MPI_INT, data + 8, (int[]){2, 2}, (int[]){0, 2},
                                    MPI_INT, 0, WORLD))
    CASE("absent", if (rank == 1) MPI_Reduce(&rank, data, 1, MPI_INT, MPI_SUM, 0, WORLD))
    CASE("unreceived", if (rank == 0) send(5, 1))
    CASE("unwaited", MPI_Isend(data, 1, MPI_INT, rank, 7, WORLD, &request); receive(1, rank))
    CASE("other-type", if (rank) receive(1, 0); else MPI_Send(data, 1, MPI_FLOAT, 1, 7, WORLD))
    CASE("floods", while (rank == 0) send(16000, 1))
    CASE("babbles", for (;;) printf("%09999d", 0))
    check(0, "the name is known", __LINE__);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    run(argv[1]);
    return MPI_Finalize();
}
