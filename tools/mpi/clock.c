/* Timers. The C library's clocks and sleeps are replaced too, so that a program that uses them sees
 * simulated time and repeats exactly. They are weak symbols: a program's own definitions win. */
#include <errno.h>
#include <poll.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "runtime.h"

#define WEAK __attribute__((weak))

/* Every run starts on 1 January 2000, plus the seed, so that --seed changes srand(time(NULL)). */
static time_t calendar_seconds(uint64_t now)
{
    return (time_t)(946684800 + i4_rank.seed % 1000000000 + now / I4_MPI_SECOND);
}

double MPI_Wtime(void)
{
    return (double)i4_rank_read_clock() / (double)I4_MPI_SECOND;
}

double MPI_Wtick(void)
{
    return 1 / (double)I4_MPI_SECOND;
}

/* The C library's headers give the parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

WEAK time_t time(time_t *result)
{
    const time_t now = calendar_seconds(i4_rank_read_clock());
    if (result)
        *result = now;
    return now;
}

WEAK clock_t clock(void)
{
    return (clock_t)(i4_rank_read_clock() / (I4_MPI_SECOND / CLOCKS_PER_SEC));
}

WEAK int clock_gettime(clockid_t which, struct timespec *result)
{
    const uint64_t now = i4_rank_read_clock();
    result->tv_sec =
        which == CLOCK_REALTIME ? calendar_seconds(now) : (time_t)(now / I4_MPI_SECOND);
    result->tv_nsec = (long)(now % I4_MPI_SECOND / 1000);
    return 0;
}

WEAK int gettimeofday(struct timeval *restrict result, void *restrict zone)
{
    (void)zone;
    const uint64_t now = i4_rank_read_clock();
    result->tv_sec = calendar_seconds(now);
    result->tv_usec = (suseconds_t)(now % I4_MPI_SECOND / 1000000);
    return 0;
}

/* Only the main thread has simulated time. */
static void pass(double seconds)
{
    if (i4_rank_is_main_thread())
        i4_rank_work(seconds);
    else
        poll(NULL, 0, seconds < 1e6 ? (int)(seconds * 1000) : -1);
}

WEAK unsigned sleep(unsigned seconds)
{
    pass(seconds);
    return 0;
}

WEAK int usleep(useconds_t microseconds)
{
    pass(microseconds / 1e6);
    return 0;
}

WEAK int nanosleep(const struct timespec *length, struct timespec *left)
{
    (void)left;
    if (length->tv_sec < 0 || length->tv_nsec < 0) {
        errno = EINVAL;
        return -1;
    }
    pass((double)length->tv_sec + (double)length->tv_nsec / 1e9);
    return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
