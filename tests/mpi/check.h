/* For MPI programs that test themselves. They use only standard MPI, so a real one can run them
 * too. */
#ifndef I4_TESTS_MPI_CHECK_H
#define I4_TESTS_MPI_CHECK_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define CHECK(condition) check(condition, #condition, __LINE__)

enum { MAX_RANKS = 32 };

static int rank, size;

static void check(int holds, const char *condition, int line)
{
    if (holds)
        return;
    fprintf(stderr, "rank %d of %d, line %d: %s\n", rank, size, line, condition);
    MPI_Abort(WORLD, 1);
}

static inline int run_all(void (*const *tests)(void))
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    CHECK(size <= MAX_RANKS);
    for (; *tests; tests++) {
        (*tests)();
        MPI_Barrier(WORLD);
    }
    if (rank == 0)
        puts("passed");
    return MPI_Finalize();
}

#endif
