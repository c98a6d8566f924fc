#include "host/system.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "host/windows/win32.h"

uint32_t i4_host_cores(uint32_t max)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    /* The mask is empty for a process that spans more than 64 cores. */
    const uint32_t cores = allowed ? (uint32_t)__builtin_popcountll(allowed)
                                   : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return cores < 1 ? 1 : min(cores, max);
}

uint64_t i4_host_memory(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : UINT64_MAX;
}

double i4_host_seconds(void)
{
    LARGE_INTEGER now;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

struct saved_locale {
    int mode;
    char name[];
};

void *i4_host_use_c_locale(void)
{
    const char *name = setlocale(LC_ALL, NULL);
    struct saved_locale *saved = malloc(sizeof *saved + strlen(name) + 1);
    if (!saved)
        return NULL;
    memcpy(saved->name, name, strlen(name) + 1);
    saved->mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    setlocale(LC_ALL, "C");
    return saved;
}

/* libarchive is built to use the process's code page, and the manifest makes that UTF-8. */
void *i4_host_use_utf8_locale(void)
{
    return NULL;
}

void i4_host_restore_locale(void *saved)
{
    const struct saved_locale *outer = saved;
    if (!outer)
        return;
    setlocale(LC_ALL, outer->name);
    _configthreadlocale(outer->mode);
    free(saved);
}
