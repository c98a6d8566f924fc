/* WebAssembly in a browser: one thread, no generated code, and at most 2 GB of memory. */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "host/memory.h"
#include "host/system.h"
#include "host/threads.h"

enum { PAGE = 4096 };

static const uint64_t MAX_MEMORY = 2ULL << 30;

/* Reading a page that was never written costs the browser no memory; writing it would. */
static void clear_page(uint64_t *page)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < PAGE / sizeof *page; i++)
        bits |= page[i];
    if (bits != 0)
        memset(page, 0, PAGE);
}

/* Emscripten's mmap would write zeros to every page. Memory that the heap has just grown by is zero
 * already, so only what lies below the old end of the heap needs clearing. */
void *i4_pages_reserve(uint64_t size)
{
    if (size >= MAX_MEMORY - PAGE)
        return NULL;
    const uintptr_t fresh = (uintptr_t)sbrk(0);
    const size_t pages = (size_t)size / PAGE + 1;
    uint64_t(*block)[PAGE / sizeof(uint64_t)] = aligned_alloc(PAGE, pages * PAGE);
    for (size_t i = 0; block && i < pages; i++)
        if ((uintptr_t)block[i] <= fresh + PAGE || i + 1 == pages)
            clear_page(block[i]);
    return block;
}

void i4_pages_release(void *pages, uint64_t size)
{
    (void)size;
    free(pages);
}

bool i4_pages_make_executable(void *pages, size_t size)
{
    (void)pages, (void)size;
    return false;
}

void *i4_aligned_alloc(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}

void i4_aligned_free(void *block)
{
    free(block);
}

void i4_pages_expect(void *block, size_t size)
{
    (void)block, (void)size;
}

void i4_pages_discard(void *bytes, size_t size)
{
    (void)bytes, (void)size;
}

void i4_pages_trim(void)
{
}

uint32_t i4_host_cores(uint32_t max)
{
    (void)max;
    return 1;
}

uint64_t i4_host_memory(void)
{
    return MAX_MEMORY;
}

double i4_host_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Nothing in the module sets another locale. */
void *i4_host_use_c_locale(void)
{
    return NULL;
}

void i4_host_restore_locale(void *saved)
{
    (void)saved;
}

/* No thread starts, so a lock has nothing to guard against. */

struct i4_thread *i4_thread_start(void (*run)(void *context), void *context)
{
    (void)run, (void)context;
    return NULL;
}

void i4_thread_join(struct i4_thread *thread)
{
    (void)thread;
}

void i4_thread_yield(void)
{
}

struct i4_lock *i4_lock_new(void)
{
    return malloc(1);
}

void i4_lock_free(struct i4_lock *lock)
{
    free(lock);
}

void i4_lock_acquire(struct i4_lock *lock)
{
    (void)lock;
}

void i4_lock_release(struct i4_lock *lock)
{
    (void)lock;
}

void i4_lock_wait(struct i4_lock *lock, unsigned milliseconds)
{
    (void)lock, (void)milliseconds;
}

void i4_lock_wake_all(struct i4_lock *lock)
{
    (void)lock;
}
