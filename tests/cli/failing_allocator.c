/* The linker sends our own calls of malloc and related functions here. The one that FAIL_ALLOCATION
 * numbers fails, and says so on standard error. */
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static atomic_long calls;

/* A coverage build allocates as it exits, and does not check. */
static void stand_down(void)
{
    calls = LONG_MIN;
}

static bool fails(void)
{
    const char *chosen = getenv("FAIL_ALLOCATION");
    const long call = ++calls;
    if (call == 1)
        atexit(stand_down);
    if (!chosen || call != strtol(chosen, NULL, 10))
        return false;
    fputs("(an allocation failed)\n", stderr);
    errno = ENOMEM;
    return true;
}

#define WRAP(name, failure, parameters, arguments)                                                 \
    void *real_##name parameters __asm__("__real_" #name);                                         \
    void *wrap_##name parameters __asm__("__wrap_" #name);                                         \
    void *wrap_##name parameters                                                                   \
    {                                                                                              \
        return fails() ? (failure) : real_##name arguments;                                        \
    }

WRAP(malloc, NULL, (size_t size), (size))
WRAP(calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(realloc, NULL, (void *memory, size_t size), (memory, size))
WRAP(aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, NULL, (const char *text), (text))
WRAP(strndup, NULL, (const char *text, size_t size), (text, size))
WRAP(mmap, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t offset),
     (at, size, access, flags, file, offset))
WRAP(mmap64, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t offset),
     (at, size, access, flags, file, offset))
