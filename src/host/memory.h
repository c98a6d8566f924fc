/* Large blocks of memory, and pages for generated code. */
#ifndef I4_HOST_MEMORY_H
#define I4_HOST_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed pages that cost memory only once they are written. NULL if the host has no room. */
void *i4_pages_reserve(uint64_t size);
void i4_pages_release(void *pages, uint64_t size);

/* Makes reserved pages executable and read-only. False if the host refuses. */
bool i4_pages_make_executable(void *pages, size_t size);

/* `size` is a multiple of `alignment`. Only i4_aligned_free may free the block. */
void *i4_aligned_alloc(size_t alignment, size_t size);
void i4_aligned_free(void *block);

/* The rest is advice, which a host may ignore. */

/* The block will be filled, so huge pages will save page faults. Ignores NULL and small blocks. */
void i4_pages_expect(void *block, size_t size);

/* The caller no longer needs these bytes. Afterwards each is either unchanged or zero. */
void i4_pages_discard(void *bytes, size_t size);

/* Returns freed memory to the host; the allocator would otherwise keep it. */
void i4_pages_trim(void);

#endif
