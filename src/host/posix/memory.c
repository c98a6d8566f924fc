#include "host/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { MIN_EXPECTED = 2 << 20 };

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *i4_pages_reserve(uint64_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    void *pages = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void i4_pages_release(void *pages, uint64_t size)
{
    if (pages)
        munmap(pages, (size_t)size);
}

bool i4_pages_make_executable(void *pages, size_t size)
{
    return mprotect(pages, size, PROT_READ | PROT_EXEC) == 0;
}

void *i4_aligned_alloc(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}

void i4_aligned_free(void *block)
{
    free(block);
}

/* The advice includes the partial pages at both ends. Otherwise it would split the block's mapping,
 * and realloc would have to copy the block instead of moving it. */
void i4_pages_expect(void *block, size_t size)
{
    if (!block || size < MIN_EXPECTED)
        return;
#ifdef MADV_HUGEPAGE
    const size_t before = (uintptr_t)block % page_size();
    madvise((char *)block - before, before + size, MADV_HUGEPAGE);
#endif
}

void i4_pages_discard(void *bytes, size_t size)
{
    const size_t page = page_size();
    const size_t skipped = (page - (uintptr_t)bytes % page) % page;
    if (size >= skipped + page)
        madvise((char *)bytes + skipped, (size - skipped) / page * page, MADV_DONTNEED);
}

void i4_pages_trim(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
