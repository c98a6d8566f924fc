#include "base/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { MIN_EXPECTED = 4 << 20 };

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* The advice takes in the part pages at both ends. Otherwise it would split the block's mapping,
 * and realloc would have to copy what it can now move. */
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
