#include "host/system.h"

#include <locale.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

#include "host/cgroup.h"

#if defined(__linux__)
#include <sys/syscall.h>
#elif defined(__APPLE__)
#include <xlocale.h>
#endif

static struct i4_cgroup_limits own_limits(void)
{
    return i4_cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

static long allowed_cores(void)
{
#if defined(__linux__)
    uint64_t allowed[16] = {0};
    long count = 0;
    if (syscall(SYS_sched_getaffinity, 0, sizeof allowed, allowed) > 0)
        for (size_t word = 0; word < 16; word++)
            count += __builtin_popcountll(allowed[word]);
    if (count > 0)
        return count;
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

uint32_t i4_host_cores(uint32_t max)
{
    const double cores = fmin((double)allowed_cores(), ceil(own_limits().cores));
    return (uint32_t)fmax(1, fmin(cores, max));
}

uint64_t i4_host_memory(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    const double physical = pages > 0 ? (double)pages * (double)sysconf(_SC_PAGESIZE) : INFINITY;
    const double bytes = fmin(physical, own_limits().bytes);
    return bytes < 0x1p63 ? (uint64_t)bytes : UINT64_MAX;
}

double i4_host_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void *i4_host_use_c_locale(void)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void *i4_host_use_utf8_locale(void)
{
    /* The second name is macOS's. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    utf8 = utf8 ? utf8 : newlocale(LC_CTYPE_MASK, "UTF-8", (locale_t)0);
    return utf8 ? uselocale(utf8) : NULL;
}

void i4_host_restore_locale(void *saved)
{
    if (saved)
        freelocale(uselocale(saved));
}
