#include "base/host.h"

#include <time.h>
#include <unistd.h>

#include "base/number.h"

#if defined(__linux__)
#include <sys/syscall.h>
#endif

static uint32_t allowed_cores(void)
{
#if defined(__linux__)
    uint64_t allowed[16] = {0};
    int count = 0;
    if (syscall(SYS_sched_getaffinity, 0, sizeof allowed, allowed) > 0)
        for (size_t word = 0; word < 16; word++)
            count += __builtin_popcountll(allowed[word]);
    if (count > 0)
        return (uint32_t)count;
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

uint32_t i4_host_cores(uint32_t most)
{
    const uint32_t cores = allowed_cores();
    return I4_MIN(cores, most);
}

uint64_t i4_host_memory(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    const long size = sysconf(_SC_PAGESIZE);
    return pages > 0 && size > 0 ? (uint64_t)pages * (uint64_t)size : UINT64_MAX;
}

double i4_host_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
