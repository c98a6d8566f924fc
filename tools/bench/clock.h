/* The benchmarks' clock. */
#ifndef I4_BENCH_CLOCK_H
#define I4_BENCH_CLOCK_H

#include <time.h>

/* Wall time, from an arbitrary start. */
static inline double bench_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
